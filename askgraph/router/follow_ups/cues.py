"""The words by which a follow-up leans on the question before it: cues, and pronouns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.english.morphology import is_participle
from askgraph.router.meaning.marks import Applied, Candidate, Earlier
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.typed import Typed
from askgraph.router.parser.word_classes import spellings
from askgraph.router.text.tokens import Span, Token, tokenize

LEANS = Applied("earlier")
_NOUNS = ("TYPE", "NAME", "ATTRIBUTE")


@cache
def _by_first_word(classes: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    index = defaultdict(list)
    for run in (run for name in classes for run in spellings(name)):
        index[run[0]].append(run)
    return dict(index)


def phrase_ends(words: Sequence[str], start: int, *classes: str) -> list[int]:
    """Where each phrase of the classes that starts here ends."""
    runs = _by_first_word(classes).get(words[start], ()) if start < len(words) else ()
    return [start + len(run) for run in runs if tuple(words[start : start + len(run)]) == run]


def _narrowing(words: Sequence[str], start: int) -> list[int]:
    """Where "filter that list to show" ends."""
    verbs = phrase_ends(words, start, "narrowing")
    objects = verbs + [end for at in verbs for end in phrase_ends(words, at, "narrowed")]
    return [end for at in objects for end in phrase_ends(words, at, "onto")]


def _opening(words: Sequence[str]) -> tuple[int, bool]:
    """How many words open the question and add nothing, and whether a cue is among them."""
    start, cued = 0, False
    while True:
        cues = phrase_ends(words, start, "cue") + _narrowing(words, start)
        cues += [
            x
            for x in phrase_ends(words, start, "asking_again")
            if phrase_ends(words, x, "prep", "per")
        ]
        if not (ends := cues + phrase_ends(words, start, "lead", "',", "'please")):
            return start, cued
        start, cued = max(ends), cued or bool(cues)


def without_cues(tokens: list[Token]) -> list[Token]:
    """ "And what about France instead?" says no more than "France"."""
    words = [token.word for token in tokens]
    start = _opening(words)[0]
    idle = {
        at for first in range(len(words)) for end in phrase_ends(words, first, "instead")
        for at in range(first, end)
    }  # fmt: skip
    return [token for at, token in enumerate(tokens) if at >= start and at not in idle]


def narrows(question: str) -> bool:
    words = [token.word for token in tokenize(question)]
    return any(phrase_ends(words, at, "only") or _narrowing(words, at) for at in range(len(words)))


def restated(question: str) -> str:
    """What is left of a follow-up without its cues, to be tried as a whole question."""
    tokens = without_cues(tokenize(question))
    tokens = tokens[max(phrase_ends([x.word for x in tokens], 0, "only"), default=0) :]
    return question[tokens[0].start : tokens[-1].end] if tokens else ""


def without_contrast(question: str, earlier: Sequence[str]) -> str:
    """ "The highest instead of the average" says no more than "the highest instead"."""
    tokens = tokenize(question)
    words = [token.word for token in tokens]
    for at in range(1, len(words)):
        for end in phrase_ends(words, at, "rather"):
            old = content_words(question[tokens[end - 1].end :])
            if old and old <= content_words(" ".join(earlier)):
                return f"{question[: tokens[at].start]}instead"
    return question


def content_words(text: str) -> set[str]:
    words = {singular(x.word or x.text.lower()) for x in tokenize(text) if x.kind != "sign"}
    idle = {run[0] for name in ("cue", "only", "ones", "those", "ask") for run in spellings(name)}
    return words - idle - nouns("function word")


def opens_with(question: str, *classes: str) -> bool:
    return bool(
        phrase_ends([token.word for token in without_cues(tokenize(question))], 0, *classes)
    )


def is_cued(question: str) -> bool:
    """Whether it says outright that it follows another: "and...", "... instead"."""
    words = [token.word for token in tokenize(question)]
    return _opening(words)[1] or words[-2:] == ["instead", "."] or words[-1:] == ["instead"]


def has_cue(question: str) -> bool:
    tokens = tokenize(question)
    words = [token.word for token in tokens if token.kind != "sign" and token.word != "please"]
    trailing = any(len(words) in phrase_ends(words, at, "too") for at in range(len(words)))
    opening = opens_with(question, "only", "too", "regardless", "taking_in", "back_to", "not")
    opening |= opens_with(question, "versus", "comparing") and len(words) < 9 and "and" not in words
    asks = any(
        phrase_ends(words, at, "what", "who", "how_many", "ask") for at in range(1, len(words))
    )
    opening |= opens_with(question, "per", "prep") and not asks and "," not in question
    opening |= bool(phrase_ends(words, 1, "only")) and opens_with(question, "ask", "'count")
    opening |= opens_with(question, "leaving_out", "except", "'or") and "," not in question
    every = [token.word for token in tokens]
    again = "also" in every[: _opening(every)[0] + 1]
    again |= any(phrase_ends(every, at, "instead") for at in range(len(every)))
    return _opening(every)[1] or again or trailing or opening


def names_things(mentions: Mentions) -> bool:
    """Whether it says what it is about, as "show the prices" does not."""
    return any(symbol in ("TYPE", "NAME", "DATE") for symbol, _, _ in mentions.found)


def names_both(mentions: Mentions) -> bool:
    """Whether it names a thing and, in other words, a column: all that a whole question needs."""
    things = [(a, b) for symbol, a, b in mentions.found if symbol in ("TYPE", "NAME")]
    columns = [(a, b) for symbol, a, b in mentions.found if symbol == "ATTRIBUTE"]
    return any(b <= x or y <= a for a, b in things for x, y in columns if (x, y) not in things)


def names_nothing(mentions: Mentions) -> bool:
    """Whether it has no noun at all: "who had the most?"."""
    naming = ("TYPE", "NAME", "ATTRIBUTE", "CONDITION", "AGENT")
    verbs = (x.value for key, each in mentions.found.items() if key[0] == "VERB" for x in each)
    unknown = len(mentions.known) < len(mentions.tokens)
    return (
        not unknown
        and not any(key[0] in naming for key in mentions.found)
        and not any(x.frame.event for x in verbs)
    )


def pronouns(mentions: Mentions) -> list[tuple[str, int, int]]:
    """Those that nothing earlier in their own question can stand for."""
    words = [token.word for token in mentions.tokens]
    ends = [end for symbol, _, end in mentions.found if symbol in ("TYPE", "NAME")]
    first_noun = min(ends, default=len(words))
    clause = next(
        (at for at in range(first_noun, len(words)) if phrase_ends(words, at, "clause")), len(words)
    )
    pointing = [at for at in range(clause) if not phrase_ends(words, at, "dummy")]
    found = [("THOSE", at, end) for at in pointing for end in phrase_ends(words, at, "those")]
    pointers = (x for x in range(len(words)) if _points_at_noun(mentions, x) or _is_each(words, x))
    found += [("THOSE", at, at + 1) for at in pointers]
    found += [
        ("THEIR", at, end) for at in range(first_noun) for end in phrase_ends(words, at, "its")
    ]
    return found + list(_compared_with(words))


def _is_each(words: Sequence[str], at: int) -> bool:
    """ "For each of them", where no earlier clause has things to share out."""
    ends = list(words[max(at - 2, 0) : at]) == ["each", "of"] and bool(
        phrase_ends(words, at, "those")
    )
    return ends and {"and", ",", "."}.isdisjoint(words[:at]) and not words[at + 1 :]


def _points_at_noun(mentions: Mentions, at: int) -> bool:
    """ "Of that shop", where no shop was spoken of. After a noun, "that" opens a clause."""
    words = [token.word for token in mentions.tokens]

    named = {key: x for key, x in mentions.found.items() if key[0] in ("TYPE", "ATTRIBUTE")}

    def types(start: int, end: int) -> set[object]:
        """The things and columns that are named there, but not as a part of a longer name."""
        return {
            sense.value.type if symbol == "TYPE" else sense.value.value
            for (symbol, a, b), senses in named.items()
            if start <= a < end
            and not any(x <= a and b <= y and y - x > b - a for _, x, y in named)
            for sense in senses
        }

    if words[at] not in ("this", "that", "these", "those") or not types(at + 1, at + 2):
        return False
    opens = words[at] != "that" or not at or bool(phrase_ends(words, at - 1, "prep", "aux"))
    opens |= _is_no_clause(mentions.tokens[at:])
    described = any(
        phrase_ends(words, x, "describing") for x in range(at + 2, min(at + 4, len(words)))
    )
    dated = any(key[:2] == ("DATE", at) for key in mentions.found)
    earlier = types(0, at - 2 if at and words[at - 1] == "of" else at)  # "the name of" is a part
    return opens and not (described or dated) and earlier.isdisjoint(types(at + 1, at + 2))


def _is_no_clause(closing: Sequence[Token]) -> bool:
    """In "the year that shop opened", a clause would need an article: "that a shop opened"."""
    if len(closing) != 3:
        return False
    pointer, noun, verb = closing
    bare = noun.start == pointer.end + 1 and singular(noun.word) == noun.word
    return bare and is_participle(verb.word)


def _compared_with(words: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """ "Above this", "more than that amount": the earlier figure."""
    for at in range(1, len(words)):
        compared = words[at - 1] == "than" or at in phrase_ends(words, at - 1, "compare")
        if compared and words[at] in ("this", "that", "it"):
            end = max(phrase_ends(words, at + 1, "that_figure"), default=at + 1)
            if words[end : end + 1] in ([], ["."], [","]) or phrase_ends(words, end, "prep"):
                yield "THAT", at, end


def as_pointed(question: str, mentions: Mentions) -> str | None:
    """With "that" for the "the" of "the shop", or "those" for that of a closing "of the shops"."""
    for symbol, start, end in mentions.found:
        before, word = question[: mentions.tokens[start].start], mentions.tokens[end - 1].word
        if symbol != "TYPE" or not before.lower().endswith(" the "):
            continue
        rest = question[len(before) :]
        closes = end == len(mentions.tokens) and before.lower().endswith(" of the ")
        after = [x.word for x in mentions.tokens[end:]]
        owns = after[:1] == ["'s"] or (len(after) < 2 and all(map(is_participle, after)))
        if singular(word) == word and (closes or owns):
            return f"{before[:-4]}that {rest}"
        columns = question[mentions.tokens[end - 1].end :].strip(" ?.!'")
        if columns and Typed(question, (0, len(before))).reads("cue? what 'are|'were 'the"):
            return f"{before}{columns} of those {word}"  # "what are the shop names?"
        if closes:
            return f"{before[:-4]}those {rest}"
    return None


def dangling(mentions: Mentions) -> Span | None:
    """A pronoun that must stand for an earlier answer, as nothing in its own question can."""
    words = [token.word for token in mentions.tokens]
    for symbol, start, end in pronouns(mentions):
        before = [key for key in mentions.found if key[0] in _NOUNS and key[2] <= start]
        if symbol == "THEIR" and not before:
            return mentions.span(start, end)
        if symbol != "THOSE":
            continue
        first = not any(
            phrase_ends(words, at, "clause", "',", "'.", "per") for at in range(1, start)
        )
        # In "the songs they sang", the songs are not who sang.
        lone = first and {last for kind, _, last in before if kind != "ATTRIBUTE"} == {start}
        if _is_each(words, start) or (lone and phrase_ends(words, start, "doer")):
            return mentions.span(start, end)
        closes = len(words) - end == 1 and ("TYPE", end, end + 1) in mentions.found
        far = first and words[start] in ("that", "these")  # "this shop" may be the data's own
        if (closes or far) and _points_at_noun(mentions, start):
            return mentions.span(start, end + 1)
        if first and not before and counting(mentions, start):
            return mentions.span(start, end + 1)
    return None


def of_all(question: str, span: Span) -> tuple[str, ...]:
    """With "the shops" for "these shops", which a refusal can offer."""
    pointer, *noun = tokenize(question[slice(*span)])
    plural = noun and singular(noun[-1].word) != noun[-1].word
    return (f"{question[: span[0]]}the{question[span[0] + pointer.end :]}",) if plural else ()


def counting(mentions: Mentions, at: int) -> bool:
    """Whether a number follows the pointer, as in "those 3" or "these four shops"."""
    return mentions.tokens[at].word in ("these", "those") and mentions.starts(at + 1, "NUMBER")


def after_earlier(mentions: Mentions, earlier: Earlier) -> Mentions:
    """The mentions, behind one more token that stands for the earlier question.

    A rule takes that token as `LAST` to build on the request, or as `AFTER` to pass it by.
    """
    found = {
        (symbol, a + 1, b + 1): each
        for (symbol, a, b), each in mentions.found.items()
        # As a mere article, "these" would give a cheaper reading that ignores the earlier question.
        if not (symbol in ("all", "anaphor") and _points_at_noun(mentions, a))
    }
    request = [Candidate(earlier.request, 0.0, (LEANS,))]
    found |= {(symbol, a + 1, b + 1): request for symbol, a, b in pronouns(mentions)}
    found |= {("LAST", 0, 1): request, ("AFTER", 0, 1): [Candidate(None)]}
    # It stands after the cues, so that a rule sees what its own words open with.
    starts = [x.start for x in mentions.tokens] + [start for start, _ in mentions.floats.values()]
    place = min(starts, default=0)
    tokens = [Token("sign", "", "", place, place), *mentions.tokens]
    known = {0, *(at + 1 for at in mentions.known)}
    return Mentions(tokens, mentions.floats, mentions.dating or earlier.dating, found, known)
