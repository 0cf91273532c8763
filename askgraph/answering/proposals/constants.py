"""Holds a plan's constants against the names, numbers and periods of a question."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal

from askgraph.answering.proposals.contents import Use
from askgraph.answering.proposals.wants import Want, Wants
from askgraph.english.folding import name_key
from askgraph.english.lists import nouns
from askgraph.reasoning.algebra.shapes import TEXT_TESTS
from askgraph.reasoning.algebra.values import day_of
from askgraph.router.meaning.world import World
from askgraph.router.text.periods import Period, containing

_DAY = timedelta(days=1)


def is_given(use: Use, wants: Wants) -> bool:
    """Whether the question gives the constant."""
    if any(_spells(use, sense) for sense in wants.senses):
        return True
    if isinstance(use.value, str) and name_key(use.value) in wants.texts:
        return True
    said = {x for sense in wants.senses for each in sense.periods for x in (each.first, each.last)}
    ends = [day for day in _days(use) if day]
    return use.value == wants.today or (bool(ends) and _is_edge(ends, said))


def _is_edge(ends: Sequence[date], said: set[date]) -> bool:
    return all(any(abs(end - day) <= _DAY for day in said) for end in ends)


def is_neutral(use: Use, world: World) -> bool:
    """Whether it is a constant that words imply and do not spell: none, yes, no, or a scale."""
    if isinstance(use.value, bool) or use.value == 0:
        return True
    if isinstance(use.value, str):
        return name_key(use.value) in nouns("true") | nouns("false")
    tested = use.against
    if use.value == 1 and tested and tested.type and tested.attribute:
        return world.yes(tested.type, tested.attribute.name) is not None
    return use.role == "arithmetic" and use.value in (1, 100)


def is_denial(use: Use) -> bool:
    """Whether it tests for a no or for none."""
    no = name_key(use.value) in nouns("false") if isinstance(use.value, str) else not use.value
    return no and use.role in ("=", "<=")


def is_used(sense: Want, uses: Sequence[Use], wants: Wants, world: World) -> bool:
    """Whether the plan uses the name, number or period as the words beside it say."""
    if sense.periods:
        return any(_is_bounded(sense, period, uses, wants) for period in sense.periods)
    found = [use for use in uses if _spells(use, sense)]
    if sense.matches:
        said = name_key(wants.question[slice(*wants.span(sense.start, sense.end))])
        return any(_is_placed(use, sense, world) for use in found) or any(
            use.role in (*TEXT_TESTS, "other") and said in name_key(str(use.value)) for use in uses
        )
    test = wants.test_of(sense)
    return any(test in (None, use.role, use.effect) or use.role == "arithmetic" for use in found)


def _spells(use: Use, sense: Want) -> bool:
    value = use.value
    if isinstance(value, str):
        digits = value.isascii() and value.isdigit()
        return (digits and Decimal(value) in sense.numbers) or any(
            name_key(value) == name_key(match.value) for match in sense.matches
        )
    return isinstance(value, Decimal) and value in sense.numbers


def _is_placed(use: Use, sense: Want, world: World) -> bool:
    """A value tested against an attribute that could not hold it would just find nothing."""
    if not (use.against and use.against.attribute and use.role in ("=", "!=")):
        return True
    place = use.against.type, use.against.attribute.name
    return any(place == x[:2] or place in world.alike(x.type, x.attribute) for x in sense.matches)


def _is_bounded(sense: Want, period: Period, uses: Sequence[Use], wants: Wants) -> bool:
    if period.moment:
        return any(use.value == period.moment for use in uses)
    ranges = [each for use in uses for each in _ranges(use)]
    firsts, lasts = ({None, *(each[side] for each in ranges)} for side in (0, 1))
    return any(first in firsts and last in lasts for first, last in wants.bounds(sense, period))


def _ranges(use: Use) -> Iterator[tuple[date | None, date | None]]:
    """The first and last day that a test lets in, both as written and with its negation."""
    first, last = _days(use)
    if first and last:
        for test in (use.role, use.effect):
            with suppress(OverflowError):
                if test in ("<", ">"):
                    yield (None, first - _DAY) if test == "<" else (last + _DAY, None)
                else:
                    yield None if test == "<=" else first, None if test == ">=" else last


def _days(use: Use) -> tuple[date | None, date | None]:
    """The first and last day of what a constant stands for, if it is a time."""
    value, grain = use.value, use.against.period if use.against else None
    with suppress(ValueError, OverflowError):
        if isinstance(value, date):
            day = day_of(value) if isinstance(value, datetime) else value
            return containing(day, "week")[:2] if grain == "week" else (day, day)
        if isinstance(value, Decimal) and value == int(value) and 1000 <= value < 9999:
            return containing(date(int(value), 1, 1), "year")[:2]
        if isinstance(value, str) and grain in ("month", "quarter"):
            year, _, part = value.upper().partition("-")
            month = int(part) if grain == "month" else 3 * int(part.removeprefix("Q"))
            return containing(date(int(year), month, 1), grain)[:2]
    return None, None
