"""Follow-ups that only put one thing in another's place: "and in 2025?", "what about Spain?".

They are read by rewriting the earlier words, so all else that was said stays just as it was, and
any question that the grammar has can be followed up.
"""

from collections.abc import Sequence
from typing import NamedTuple

from askgraph.answering.dialogue.slots import Slot, slots
from askgraph.english.lists import listed
from askgraph.router.follow_ups.cues import narrows, opens_with
from askgraph.router.meaning.world import World
from askgraph.router.parser.typed import Typed
from askgraph.router.parser.word_classes import spellings
from askgraph.router.text.tokens import Span, tokenize
from askgraph.router.understand import Understanding

_DIRECTED = ("from", "to", "by")  # another such word asks something else of the value
_BETWEEN = ("prep", "during", "ones", "and", "only", "',", "'or")
_COUNTING = ("how_many", "be", "there")  # said again after a count: "how many were there in May?"

Said = tuple[str, Sequence[Slot]]  # a turn's words, and its slots


class Swap(NamedTuple):
    turn: int
    span: Span
    text: str


def swaps(
    world: World, turns: Sequence[Said], question: str, asked: Understanding, any_word: bool
) -> list[list[Swap]] | None:
    """For each thing that the follow-up says, the places in earlier turns that it could take.

    None if the follow-up says anything else, or replaces nothing. Without `any_word`, only values,
    periods, numbers and nouns are swapped.
    """
    if opens_with(question, "every", "any", "everything"):  # that widens
        return None
    turns = _with_last_ranking(turns)
    new = [x for x in slots(world, asked, None) if any_word or x.sort != "word"]
    earlier = {_plain(text, x) for text, own in turns for x in own}
    # In "what about orders in Spain?", "orders" is only said again.
    fresh = [x for x in new if _plain(question, x) not in earlier]
    fresh = [x for x in fresh if not _labels(world, question, x, new)]
    words = Typed(question, (0, len(question)))
    adds = words.has("too") or words.opens("cue? 'or|taking_in")  # "Spain too" keeps France
    beside = opens_with(question, "versus", "comparing")  # "vs Spain" stands right after France
    nouns = [x for x in fresh if x.sort in ("type", "amount")]
    joinable = ("value", "period") if beside else ("value",)
    adds = adds or beside
    if not fresh or (adds and any(slot.sort not in joinable for slot in fresh)):
        return None
    if any(x.lead in ("with", "by", "per") for x in nouns) and not any_word:
        return None
    if len(nouns) > 1 or (nouns and narrows(question)):  # "active contracts only" narrows
        return None
    targets = [_targets(turns, slot, words) for slot in fresh]
    spoken = [x for x in new if x in fresh or x.sort != "word"]
    covered = {at for x in spoken for at in range(*x.run)} | _idle(turns, asked, fresh, adds)
    for slot, found in zip(fresh, targets, strict=True):
        left, right = _anchors(found[0][1], slot) if found else (0, 0)
        covered.update(range(slot.run[0] - left, slot.run[1] + right))
    floats = set(asked.mentions.floats) - {"total", "also"}
    if floats or not any(targets) or not covered.issuperset(range(len(asked.mentions.tokens))):
        return None
    places = []
    for at, (slot, found) in enumerate(zip(fresh, targets, strict=True)):
        said = question[slice(*slot.span)]
        if adds:
            open_ = [x for x in found if not (x[1].is_denied and words.has("taking_in"))]
            said = question[slice(*slot.cores[0])] if len(slot.cores) == 1 else said
            text = f" {'vs' if beside else 'or'} {said}"
            places.append([Swap(turn, (old.span[1],) * 2, text) for turn, old in open_])
        elif found:
            places.append([_swap(turn, turns[turn][0], old, question, slot) for turn, old in found])
        elif slot.sort in ("value", "period") and slot.lead not in _DIRECTED:
            # In "and Spain in 2025?", a part that replaces nothing narrows, in a turn of its own.
            places.append([Swap(len(turns) + at, (0, 0), f"only {said}")])
        else:
            return None
    return places if all(places) else None


def _with_last_ranking(turns: Sequence[Said]) -> list[Said]:
    """After "bottom 3", the "top 3" of an earlier turn is no longer there to be replaced."""
    ends = [at for at, (_, own) in enumerate(turns) if any(x.sort == "end" for x in own)]

    def ranks(slot: Slot) -> bool:
        return slot.sort == "end" or (slot.sort == "number" and (slot.lead,) in spellings("top"))

    return [
        (text, [x for x in own if not (at in ends[:-1] and ranks(x))])
        for at, (text, own) in enumerate(turns)
    ]


def _plain(text: str, slot: Slot) -> str:
    return text[slice(*slot.span)].lower().removesuffix("s")


def _targets(turns: Sequence[Said], new: Slot, words: Typed) -> list[tuple[int, Slot]]:
    """The earlier slots that are most like the new one, and have most of its words around them."""
    only = narrows(words.question)
    free = new.lead not in _DIRECTED or opens_with(words.question, "versus", "comparing")
    for kinds in new.kinds[:1] if only else new.kinds:
        like = [
            (at, old)
            for at, (_, own) in enumerate(turns)
            for old in own
            if (
                any(kinds & each for each in old.kinds)
                and (free or new.lead == old.lead or len(old.cores) == 2)
                and not (only and old.is_denied)
                # A year is no small number, though a number may look like one.
                and (old.sort, new.sort) != ("number", "period")
            )
            or _is_like_in_size(turns[at][0], old, new, kinds)
        ]
        if like:
            most = max(sum(_anchors(old, new)) for _, old in like)
            like = [each for each in like if sum(_anchors(each[1], new)) == most]
            # A new noun stands for the first that was said, which is the one that was asked about.
            return like[:1] if new.sort == "type" else like
    return []


def _is_like_in_size(text: str, old: Slot, new: Slot, kinds: object) -> bool:
    large = any(end - start > 2 for start, end in old.cores)
    return kinds == {"number"} and old.sort == "number" and large and new.span in new.cores


def _anchors(old: Slot, new: Slot) -> tuple[int, int]:
    """How many words on each side of the two are the same."""

    def same(first: Sequence[str], second: Sequence[str]) -> int:
        pairs = list(zip(first, second, strict=False))
        return next((at for at, (one, other) in enumerate(pairs) if one != other), len(pairs))

    return same(old.before, new.before), same(old.after, new.after)


def _idle(turns: Sequence[Said], asked: Understanding, fresh: list[Slot], adds: bool) -> set[int]:
    """The positions of the words that only join the follow-up's parts."""
    counted = opens_with(turns[0][0], "how_many") and all(x.sort != "type" for x in fresh)
    counted = counted and not any(opens_with(text, "what") for text, _ in turns[1:])
    classes = _BETWEEN + _COUNTING * counted + ("taking_in", "versus") * adds
    words = [token.word for token in asked.mentions.tokens]
    opening = (len(x) for x in spellings("comparing") if tuple(words[: len(x)]) == x)
    idle = {at for symbol, a, b in asked.mentions.found if symbol in classes for at in range(a, b)}
    return idle.union(range(max(opening, default=0)))


def _labels(world: World, question: str, slot: Slot, others: Sequence[Slot]) -> bool:
    """Whether a noun only says what a value beside it is: "the Leeds branch", "branch B"."""
    words = question[slice(*slot.span)].lower().split()
    terms = {found.sense for _, each in world.lexicon.find(words) for found in each}
    columns = {column for x in others if x.sort == "value" for column in x.kinds[0]}
    named = {x.name for x in world.schema.types if (x.name, x.naming) in columns}
    return slot.sort in ("type", "word") and any(
        (x.type, x.name) in columns if x.kind == "attribute" else x.type in named for x in terms
    )


def _like_part(text: str, old: Slot, said: str) -> Span:
    """Of a long phrase, "somewhat often" replaces "very often", and leaves the rest."""
    own = [x for x in tokenize(text) if old.span[0] <= x.start < old.span[1]]
    new = [x.word for x in tokenize(said)]
    ends = [at for at, x in enumerate(own) if x.word == new[-1] and at + 1 >= len(new) > 1]
    if old.sort != "word" or len(own) <= len(new) + 2 or len(ends) != 1:
        return old.span
    return own[ends[0] + 1 - len(new)].start, own[ends[0]].end


def _swap(turn: int, text: str, old: Slot, question: str, new: Slot) -> Swap:
    said = question[slice(*new.span)]
    if len(new.cores) != 1 or not old.cores:
        return Swap(turn, _like_part(text, old, said), said)
    core = question[slice(*new.cores[0])]
    opening = question[new.span[0] : new.cores[0][0]].strip().lower() or new.lead
    if len(old.cores) == 2 and opening in listed("grammar", "until", "starting"):  # one of its ends
        return Swap(turn, old.cores[opening in listed("grammar", "until")], core)
    # A date or a number alone keeps the earlier test: "before 2024", "and 2025?".
    alone = said.lower() in (core.lower(), f"for {core}".lower(), f"of {core}".lower())
    bare = len(old.cores) == 1 and text[old.span[0] : old.cores[0][0]].strip() == ""
    keeps = len(old.cores) == 1 and (bare or not narrows(question))
    if keeps and (alone or (bare and said.lower() == f"in {core}".lower())):
        return Swap(turn, old.cores[0], core)
    return Swap(turn, old.span, f"in {core}" if alone and new.sort == "period" else said)


def exchanged(turns: Sequence[Said]) -> list[Swap]:
    """ "The other way round": the two values of one kind change places."""
    values = [(at, x) for at, (_, own) in enumerate(turns) for x in own if x.sort == "value"]
    pairs = [(a, b) for a in values for b in values if a != b and a[1].kinds[0] & b[1].kinds[0]]
    if len(pairs) != 2:
        return []
    return [Swap(at, old.span, turns[to][0][slice(*new.span)]) for (at, old), (to, new) in pairs]
