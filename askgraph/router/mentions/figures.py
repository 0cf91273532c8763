"""Mentions that hold a number and are no plain number: percentiles, times of day, "5km"."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.reasoning.algebra.clock import MonthOfYear
from askgraph.reasoning.algebra.plan import Percentile
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Applied, Candidate, Fault, Mark, Taken
from askgraph.router.meaning.units import unit_named
from askgraph.router.meaning.values import Value
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions
from askgraph.router.text.clock import place, time_at
from askgraph.router.text.fiscal import Fiscal, fiscal_periods
from askgraph.router.text.numerals import ordinal

Found = Iterator[tuple[str, int, Candidate[Any]]]

NO_FISCAL_YEAR = "Nothing says when the fiscal year starts. Set `fiscal_year_start` in the model."

_PERCENTS = {"percentile": 1, "quartile": 25, "decile": 10, "quantile": 100}  # in one of each
_WITH_UNIT = re.compile(r"(\d+(?:\.\d+)?)([a-z]+)")
_LINKS = ("and", ",", "%")


def percentiles(mentions: Mentions, start: int) -> Found:
    """ "95th percentile", "p95", "third quartile", and the "25th" of "25th and 75th percentile"."""
    words = [token.word for token in mentions.tokens[start:]] + ["", ""]
    for length, percent in _percents(words):
        if 0 <= percent <= 100:
            for end in {start + length, start + length + (words[length] == "of")}:
                taken = Taken(mentions.span(start, end), f"the percentile {percent:f}")
                function = Percentile(Decimal(f"{percent.normalize():f}"))
                yield "function", end, Candidate(function, 0.0, (taken,))


def _percents(words: list[str]) -> Iterator[tuple[int, Decimal]]:
    for percent in (25, 75):
        if " ".join(words[:2]) in listed("grammar", f"quartile_at:{percent}"):
            yield 2, Decimal(percent)
    if words[0] in listed("grammar", "percentile") and (after := place(words[1])) is not None:
        yield 2, after
    number = _place(words[0])
    if number is None:
        return
    if words[0][0] == "p":
        yield 1, number
    at = 1
    while words[at] in _LINKS or _place(words[at]) is not None:
        at += 1
    for name, size in _PERCENTS.items():
        if words[at] in listed("grammar", name):
            own = words[1:at] in ([], ["%"])
            # Past 1, a quantile is given in percent.
            yield at + 1 if own else 1, number * (1 if size == 100 and number > 1 else size)


def _place(word: str) -> Decimal | None:
    spelt = ordinal(word)
    return place(word) if spelt is None else Decimal(spelt)


def times_of_day(mentions: Mentions, question: str, start: int) -> Found:
    tokens = mentions.tokens
    inside = question[: tokens[start].start].endswith(":")
    if (
        tokens[start].kind != "date"
        and not inside
        and (found := time_at(question, tokens[start].start))
    ):
        stop, minutes = found
        end = sum(token.start < stop for token in tokens)
        taken = Taken(mentions.span(start, end), f"the time {minutes // 60}:{minutes % 60:02}")
        yield "TIME", end, Candidate(minutes, costs.MENTION, (taken,))


def measurements(mentions: Mentions, start: int) -> Found:
    """ "5km". A lone "m" is likelier a million, which is the numerals' to find."""
    token = mentions.tokens[start]
    found = _WITH_UNIT.fullmatch(token.word)
    if found and found[2] != "m" and unit_named(found[2]):
        span = mentions.span(start, start + 1)
        value = Value(token.text, span, Decimal(found[1]), singular(found[2]))
        yield "NUMBER", start + 1, Candidate(value)


def figures(world: World, question: str, mentions: Mentions, start: int, today: date) -> Found:
    yield from percentiles(mentions, start)
    yield from times_of_day(mentions, question, start)
    yield from measurements(mentions, start)
    yield from fiscal_dates(world, mentions, start, today)


def fiscal_dates(world: World, mentions: Mentions, start: int, today: date) -> Found:
    """Where nothing says when the fiscal year starts, it is never taken for the calendar's."""
    fiscal, words = fiscal_of(world), [token.word for token in mentions.tokens[start:]]
    for length, period in fiscal_periods(words, fiscal or Fiscal(1), today):
        span = mentions.span(start, start + length)
        marks: list[Mark] = [Taken(span, f"the period {period.first} to {period.last}")]
        marks += [Applied("today")] if period.relative else []
        marks += [] if fiscal else [Fault("unsupported", NO_FISCAL_YEAR, span)]
        value = Value(mentions.tokens[start].text, span, period=period)
        cost = costs.MENTION if fiscal else costs.UNLIKELY
        yield "DATE", start + length, Candidate(value, cost, tuple(marks))


def fiscal_of(world: World) -> Fiscal | None:
    schema = world.schema
    month = schema.fiscal_year_start and MonthOfYear(schema.fiscal_year_start).place
    return Fiscal(month, schema.fiscal_year_named_for == "start") if month else None
