"""Follow-ups that only put one thing in another's place: "and in 2025?", "what about Spain?".

They are read by rewriting the earlier words, so all else that was said stays just as it was.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.follow_ups.cues import opens_with
from askgraph.router.meaning.marks import Mark, Taken
from askgraph.router.meaning.values import Measure
from askgraph.router.meaning.world import World
from askgraph.router.parser.typed import Typed
from askgraph.router.text.tokens import Span
from askgraph.router.understand import Understanding

_DIRECTED = ("from", "to", "by")  # another such word asks something else of the value
_BETWEEN = ("prep", "during", "ones", "and", "only", "',", "'or")

_COUNTING = ("how_many", "be", "there")  # said again after a count: "how many were there in May?"


class Slot(NamedTuple):
    """Words that others of their kind could replace."""

    kind: str  # "period", "test", "value", "condition", "type" or "amount"
    span: Span  # the whole phrase: "before 2024"
    core: Span | None  # its one date or number, where it has just one
    owners: frozenset[object] = frozenset()  # a like slot has one of these too, if any
    lead: str = ""  # the word before it


class Swap(NamedTuple):
    turn: int
    span: Span
    text: str


def slots(world: World, understanding: Understanding, marks: Sequence[Mark] | None) -> list[Slot]:
    """Those of a reading with these marks or, for None, all that the words might be."""
    mentions, chart = understanding.mentions, understanding.chart
    taken = None if marks is None else {x.span for x in marks if isinstance(x, Taken)}

    def found(symbol: str) -> Iterator[tuple[int, int, list[Any]]]:
        for (other, start, end), readings in mentions.found.items():
            meant = other == symbol and (taken is None or mentions.span(start, end) in taken)
            if meant and readings and mentions.tokens[start].word != ",":
                yield start, end, [each.value for each in readings]

    def widest(symbol: str, start: int, end: int) -> tuple[int, int]:
        around = [(a, b) for a, b in chart.spans(symbol) if a <= start and end <= b]
        return max(around, key=lambda each: each[1] - each[0], default=(start, end))

    result: list[tuple[int, int, Slot]] = []

    def add(kind: str, run: tuple[int, int], core: Span | None, owners: set[object]) -> None:
        start, end = run
        if not any(a < end and start < b for a, b, _ in result):
            lead = mentions.tokens[start - 1].word if start else ""
            result.append((*run, Slot(kind, chart.span(*run), core, frozenset(owners), lead)))

    def longest_first(symbol: str) -> list[tuple[int, int, list[Any]]]:
        return sorted(found(symbol), key=lambda each: each[0] - each[1])

    for kind, symbol, phrase in (("period", "DATE", "WHEN"), ("test", "NUMBER", "TEST")):
        cores = longest_first(symbol)
        for start, end, _ in cores:
            a, b = widest(phrase, start, end)
            others = any(a <= x and y <= b and (y <= start or end <= x) for x, y, _ in cores)
            add(kind, (a, b), None if others else mentions.span(start, end), set())
    for start, end, values in longest_first("NAME"):
        held = {match[:2] for value in values for match, _ in value.matches}
        owners = {*held, *(other for each in held for other in world.alike(*each))}
        add("value", widest("NAMED", start, end), None, set(owners))
    for start, end, things in longest_first("CONDITION"):
        add("condition", (start, end), None, {thing.type for thing in things})
    nouns = [(*x, "type") for x in found("TYPE")] + [(*x, "amount") for x in found("ATTRIBUTE")]
    for start, end, values, kind in sorted(nouns, key=lambda each: each[0] - each[1]):
        if kind == "type" or any(_is_amount(world, each) for each in values):
            add(kind, (start, end), None, set())
    return [slot for _, _, slot in sorted(result, key=lambda each: each[0])]


def _is_amount(world: World, measure: Measure) -> bool:
    found = world.shape(measure.value or THIS, measure.thing.type)
    return found.kind == "number" and not (found.attribute and found.attribute.identifier)


def swaps(
    turns: Sequence[tuple[str, Sequence[Slot]]], question: str, asked: Understanding, world: World
) -> list[list[Swap]] | None:
    """For each thing that the follow-up says, the places in earlier turns that it could take.

    None if the follow-up says anything else, or replaces nothing.
    """
    new = slots(world, asked, None)
    earlier = {text[slice(*x.span)].lower().removesuffix("s") for text, own in turns for x in own}
    # In "what about orders in Spain?", "orders" is only said again.
    fresh = [x for x in new if question[slice(*x.span)].lower().removesuffix("s") not in earlier]
    fresh = [x for x in fresh if not _labels(world, question, x, new)]
    counted = opens_with(turns[0][0], "how_many") and not any(
        opens_with(x, "what") for x, _ in turns[1:]
    )
    counted = counted and all(
        slot.kind != "type" for slot in fresh
    )  # that is a question of its own
    if not fresh or not _is_covered(asked, new, _BETWEEN + _COUNTING * counted):
        return None
    nouns = [x for x in fresh if x.kind in ("type", "amount")]
    if any(x.lead in ("with", "by", "per") for x in nouns) or len(nouns) > 1:
        return None
    words = Typed(question, (0, len(question)))
    if nouns and words.has("only"):  # "active contracts only" narrows, and asks for no contracts
        return None
    adds = words.has("too") or words.opens("cue? 'or")  # "Spain too" keeps France
    if adds and any(slot.kind != "value" for slot in fresh):
        return None
    places = [
        [
            _added(at, old, question, slot) if adds else _swap(at, text, old, question, slot)
            for at, (text, own) in enumerate(turns)
            for old in own
            if _is_like(old, slot)
        ]
        for slot in fresh
    ]
    # A new noun stands for the first that was said, which is the one that was asked about.
    places = [x[:1] if slot.kind == "type" else x for x, slot in zip(places, fresh, strict=True)]
    if not any(places):
        return None
    # In "and Spain in 2025?", a part that replaces nothing narrows, in a turn of its own.
    for at, slot in enumerate(fresh):
        if not places[at] and slot.kind in ("value", "period") and slot.lead not in _DIRECTED:
            places[at] = [Swap(len(turns) + at, (0, 0), f"only {question[slice(*slot.span)]}")]
    return places if all(places) else None


def _labels(world: World, question: str, slot: Slot, others: Sequence[Slot]) -> bool:
    """Whether a noun only says what a name beside it is: "the Leeds branch"."""
    senses = world.lexicon.find(question[slice(*slot.span)].lower().split())
    types = {found.sense.type for _, each in senses for found in each}
    owners = {owner for x in others if x.kind == "value" for owner in x.owners}
    named = {x.name for x in world.schema.types if (x.name, x.naming) in owners}
    return slot.kind == "type" and bool(types & named)


def _is_covered(asked: Understanding, new: Sequence[Slot], classes: Sequence[str]) -> bool:
    mentions = asked.mentions
    idle = {at for symbol, a, b in mentions.found if symbol in classes for at in range(a, b)}
    return not set(mentions.floats) - {"total", "also"} and all(
        at in idle or any(x.span[0] <= token.start < x.span[1] for x in new)
        for at, token in enumerate(mentions.tokens)
    )


def _is_like(old: Slot, new: Slot) -> bool:
    turned = new.lead in _DIRECTED and new.lead != old.lead
    shared = not old.owners or bool(old.owners & new.owners)
    return old.kind == new.kind and shared and not turned


def _added(turn: int, old: Slot, question: str, new: Slot) -> Swap:
    return Swap(turn, (old.span[1], old.span[1]), f" or {question[slice(*new.span)]}")


def _swap(turn: int, text: str, old: Slot, question: str, new: Slot) -> Swap:
    said = question[slice(*new.span)]
    if new.core is None:
        return Swap(turn, old.span, said)
    core = question[slice(*new.core)]
    # A date or a number alone keeps the earlier test: "before 2024", "and 2025?".
    alone = said.lower() in (core.lower(), f"for {core}".lower(), f"of {core}".lower())
    same = old.core is not None and text[old.span[0] : old.core[0]].strip() == ""
    if old.core is not None and (alone or (same and said.lower() == f"in {core}".lower())):
        return Swap(turn, old.core, core)
    return Swap(turn, old.span, f"in {core}" if alone and new.kind == "period" else said)
