"""Checks for a reading that takes a time for an amount, or for another time."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.reasoning.algebra.plan import Apply, Const, Get, walk
from askgraph.reasoning.algebra.shapes import ORDERINGS, shape
from askgraph.reasoning.algebra.values import MONTHS_IN
from askgraph.router.planning.finished import Finished
from askgraph.router.text.periods import is_year

_LONG = 50  # years
# Whether each constant of a test is the first day of its period, and not the last.
_OPENS = {"between": (True, False), "<": (True,), ">=": (True,), "<=": (False,), ">": (False,)}
_DAILY = ("=", "day", "week", "weekday")
_FINER = {"month": {*_DAILY}, "quarter": {*_DAILY, "month", "month_of_year"}}


def year_as_amount(f: Finished) -> Iterator[str]:
    """In "2015 takings" and "the most games from 2010 to 2019", the numbers are years."""
    said = {Decimal(x.word): at for at, x in enumerate(f.mentions.tokens) if is_year(x.text)}
    for site in f.sites if said else ():
        match site.plan:
            case Apply(operator, (value, Const((Decimal() as number,)), *_)) if number in said:
                found = shape(value, f.world.schema, site.this)
                owner, own = found.type or "", found.attribute
                if operator not in ("=", "between", *ORDERINGS) or found.dated or found.period:
                    continue
                ends = (f.world.lookup.extent(owner, own.name) if own else None) or ()
                years = ends and all(is_year(str(x).partition(".")[0]) for x in ends)
                if years or (own and (own.identifier or f.world.is_dated(owner, own.name))):
                    continue
                beyond = any(isinstance(x, Decimal) and x < 1000 for x in ends[1:])
                if _is_said_as_year(f, said[number], beyond):
                    yield f"{number} is a year, and what it tests is not"


def _is_said_as_year(f: Finished, at: int, beyond: bool) -> bool:
    """By the word before it, or else by being one of the data's and compared with nothing.

    `beyond`: no value that it would test comes near it.
    """
    mentions, token = f.mentions, f.mentions.tokens[at]
    before = f.question[: token.start].lower().split()[-1:]
    dating = listed("grammar", "of_a_year", *["of_years"] * beyond)
    if dating.intersection(before) and f.world.stands_alone(f.world.schema.types[0].name):
        return True
    counted = mentions.ends(at, "VERB") and not mentions.ends(at, "ATTRIBUTE")
    owned = listed("grammar", "prep:of").intersection(before)
    amount = (
        (counted and before == [mentions.tokens[at - 1].word])  # no article between
        or (owned and not mentions.starts(at + 1, "ATTRIBUTE"))
        or mentions.ends(at, "compare", "than", "be", "have")
        or listed("grammar", "before_an_amount").intersection(before)
        or mentions.starts(at + 1, "or_more")
        or any(singular(x.word) in nouns("unit") for x in mentions.tokens[at + 1 : at + 2])
    )
    years = _years(f)
    return not amount and bool(years) and min(years) <= int(token.word) <= max(years)


def amount_as_year(f: Finished) -> Iterator[str]:
    """ "Flight 1545" is of no year, where the data begins centuries later."""
    for start, end in f.taken_for("DATE"):
        word = f.mentions.tokens[start].word
        bare = word.isdigit() and end == start + 1 and f.mentions.ends(start, "TYPE", "ATTRIBUTE")
        years = _years(f) if bare else []
        if years and not min(years) - _LONG <= int(word) <= max(years) + _LONG:
            yield f"{f.quote(start, end)} is far from any year of the data"


def _years(f: Finished) -> list[int]:
    """Those in which each date of the rows begins and ends."""
    dates = [(x.name, name) for x in f.world.schema.types for name, _ in f.world.dates(x.name)]
    ends = (end for each in dates for end in f.world.lookup.extent(*each) or ())
    return [
        x.year if isinstance(x, date) else int(x) for x in ends if isinstance(x, date | Decimal)
    ]


def by_then(f: Finished) -> Iterator[str]:
    """ "By June" is up to then, and not in it."""
    for start, end in f.taken_for("DATE"):
        by = start and f.mentions.tokens[start - 1].word in listed("grammar", "prep:by")
        last = by and end == len(f.mentions.tokens)
        if last and not any(isinstance(x, Apply) and x.operator == "<=" for x in walk(f.query)):
            yield f"it is not up to {f.quote(start, end)}"


def finer_than_its_dates(f: Finished) -> Iterator[str]:
    """A date that was made of a month or a quarter knows no part of one."""
    for site in f.sites if any(x.every in _FINER for x in f.world.schema.types) else ():
        match site.plan:
            case Apply(operator, (Get() as value, *ends)):
                found = shape(value, f.world.schema, site.this)
                made = found.dated and found.attribute and found.attribute.prominence == "none"
                every = f.world.schema.by_name[found.type or ""].every if made else None
                days = [y for x in ends if isinstance(x, Const) for y in x.values]
                bounds = zip(days, _OPENS.get(operator, ()), strict=False)
                if every in _FINER and (
                    operator in _FINER[every] or not all(_bounds(every, *x) for x in bounds)
                ):
                    yield f"the data is by {every}"


def _bounds(period: str, day: object, opens: bool) -> bool:
    """Whether the day is the first of such a period, or else the last."""
    first = day + timedelta(not opens) if isinstance(day, date) else date.min
    return first.day == 1 and (first.month - 1) % MONTHS_IN[period] == 0
