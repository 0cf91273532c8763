"""Questions a few words away from a refused one, the likeliest first. None is checked here."""

from collections.abc import Sequence

from askgraph.answering.refusing.stand_ins import NOUNS, Edit, Gap, StandIns
from askgraph.english.inflection import singular
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions

_KEPT = 8  # choices for a gap, and whole repairs
_GAPS = 4


def edited(question: str, edits: Sequence[Edit]) -> str:
    for _, (start, end), text, *_ in sorted(edits, key=lambda edit: edit.span, reverse=True):
        question = f"{question[:start]}{text}{question[end:]}"
    return " ".join(question.split())


def filled(
    world: World, question: str, mentions: Mentions, gaps: Sequence[Gap]
) -> list[tuple[Edit, ...]]:
    """Ways to replace or leave out every run of unknown words."""
    if len(gaps) > _GAPS:
        return []
    stand_ins = StandIns(world, mentions)
    ranked = [stand_ins.ranked(gap)[:_KEPT] for gap in gaps]
    if not all(ranked):
        return []
    # The surest guess may name a type, which tells what the other words are about.
    surest = min((choices[0] for choices in ranked), default=None)
    if surest and len(gaps) > 1 and stand_ins.suppose(surest.text):
        ranked = [
            x if singular(x[0].text) == singular(surest.text) else stand_ins.ranked(gap)[:_KEPT]
            for gap, x in zip(gaps, ranked, strict=True)
        ]
    repairs: list[tuple[Edit, ...]] = [()]
    for choices in ranked:
        longer = [(*x, edit) for x in repairs for edit in choices if _agree(question, x, edit)]
        repairs = sorted(longer, key=lambda each: sum(edit.doubt for edit in each))[:_KEPT]
    # Two guesses that nothing speaks for make a question about something else.
    return [each for each in repairs if sum(x.named and not x.akin for x in each) < 2]


def _agree(question: str, earlier: Sequence[Edit], edit: Edit) -> bool:
    """One word is replaced alike throughout, and two words by two others."""

    def clashes(other: Edit) -> bool:
        said = {singular(question[slice(*x.span)].lower()) for x in (other, edit)}
        alike = singular(other.text) == singular(edit.text)
        return not alike if len(said) == 1 else alike and edit.named

    return all(other.span[1] <= edit.span[0] and not clashes(other) for other in earlier)


def thinned(mentions: Mentions, stuck: int) -> list[Edit]:
    """Single words to leave out, where all are known and reading stops at `stuck`."""
    edits, starts, ends = [], mentions.starts, mentions.ends
    for at, token in enumerate(mentions.tokens):
        if token.kind != "word" or starts(at, "not", "no", "without", "NUMBER", "compare"):
            continue
        if not at or ends(at + 1, "how_many") or token.word == "than":
            continue  # the question's shape hangs on these
        if starts(at, "prep", "per", "'of") and not starts(at + 1, "DATE"):
            continue
        if starts(at, "SUFFIX", "UNIT") and ends(at, *NOUNS, "NAME", "NUMBER"):
            doubt = 0.0
        elif starts(at, "VERB") and not starts(at, *NOUNS, "have"):
            doubt = 0.5
        elif starts(at, "aux", "we", "both", "all"):
            doubt = 1.5
        elif starts(at, *NOUNS) and ends(at, *NOUNS, "NAME"):
            doubt = 1.0
        elif starts(at, "NAME") and not starts(at, *NOUNS):
            continue
        else:
            doubt = 2.0
        doubt += min(abs(at - stuck - 0.25) / 2, 1.5) if stuck else 0.0
        edits.append(Edit(doubt, (token.start, token.end), ""))
    return sorted(edits)
