"""Checks for a reading that rests on a guess, where its words or the data speak against that."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Get,
    Group,
    Members,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.algebra.values import MONTHS_IN
from askgraph.retrieval.schema_words.terms import Fit
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.planning.finished import Finished

_FAR = 100  # times the highest value


def _taken(f: Finished, *symbols: str) -> Iterator[tuple[int, int]]:
    """The runs of words that the reading took for such a mention."""
    for (symbol, start, end), senses in f.mentions.found.items():
        if symbol in symbols and any(f.taken.intersection(x.marks) for x in senses):
            yield start, end


def year_as_amount(f: Finished) -> Iterator[str]:
    """In "2015 takings" and "the most games from 2010 to 2019", the numbers are years."""
    numbers = {mark.span for mark in f.taken if mark.meaning.startswith("the number")}
    words = [token.word for token in f.mentions.tokens]
    for symbol, start, end in f.mentions.found:
        if symbol != "DATE" or f.mentions.span(start, end) not in numbers:
            continue
        before = words[start - 1] if start else ""
        of_a_column = before == "of" and not f.mentions.starts(end, "ATTRIBUTE")
        dated = before in ("", *listed("grammar", "during")) and before != "over"
        if dated and not of_a_column and _is_in_the_data(f, words[start]):
            yield f"{f.quote(start, end)} is a year of the data, and no amount"


def _is_in_the_data(f: Finished, year: str) -> bool:
    """Whether the rows' dates reach to the year, and it is no column of years that is tested."""
    world = f.world
    for element, tests in f.filters:
        for test in (x for x in tests if Const((Decimal(year),)) in walk(x)):
            if element.type and world.holds_years(element.type, attribute_of(test) or ""):
                return False
    dates = [(x.name, name) for x in world.schema.types for name, _ in world.dates(x.name)]
    extents = filter(None, (world.lookup.extent(*each) for each in dates))
    return any(str(low)[:4] <= year <= str(high)[:4] for low, high in extents)


def half_a_noun(f: Finished) -> Iterator[str]:
    """Bird strikes are not "birds"."""
    for start, end in _taken(f, "TYPE"):
        word = f.mentions.tokens[start].word
        if end > start + 1 or singular(word) == word:
            continue
        senses = [x for _, each in f.world.lexicon.find([word]) for x in each]
        types = [x for x in senses if x.sense.kind in ("type", "role")]
        if types and all(x.fit == Fit.PIECE and f.world.stands_alone(x.sense.type) for x in types):
            rows = f.world.schema.by_name[types[0].sense.type].plural
            if word != rows.split()[-1]:
                yield f"{f.quote(start, end)} is only a part of {rows!r}"


def out_of_range(f: Finished) -> Iterator[str]:
    """A column that no word names is not tested against a number far beyond all that it holds."""
    named = {
        attribute_of(x.value.value)
        for start, end in _taken(f, "ATTRIBUTE")
        for x in f.mentions.found["ATTRIBUTE", start, end]
    }
    for element, tests in f.filters if not f.edits else ():
        for test in tests if element.sort == "entity" and element.type else ():
            match test:
                case Apply(_, (Get(of, name), Const((Decimal() as number,)), *_)) if of == THIS:
                    _, high = f.world.lookup.extent(element.type or "", name) or (None, None)
                    if name not in named and isinstance(high, Decimal) and 0 < _FAR * high < number:
                        yield f"no {name} is anywhere near {number}"


def by_any_one(f: Finished) -> Iterator[str]:
    """ "The most goals by a team" is one figure, and none for each team."""
    pairs = [(a, b) for a, b in pairwise(f.question.lower().split()) if a == "by"]
    said = [b in listed("grammar", "just_one") for _, b in pairs]
    split = isinstance(getattr(f.query, "of", None), Group)
    if said and all(said) and split and not f.says("each", "per:per", "periodic:month"):
        yield "'by' any one of them splits nothing"


def rows_as_size(f: Finished) -> Iterator[str]:
    """Each thing of a series has a row for each date, so their number makes none the largest."""
    for site in f.sites:
        match site.plan:
            case Rank(_, Aggregate("count", Members(), None)) if not f.edits:
                groups = shape(site.plan.of, f.world.schema, site.this)
                series = f.world.schema.by_name[groups.type or ""].series
                keys = groups.grouping.keys if groups.grouping else ()
                whole = len(keys) == 1 and attribute_of(keys[0]) in series[:-1]
                counts = {"most", "often", "common", "count", "number_of", "more", "TYPE"}
                if whole and counts.isdisjoint(symbol for symbol, _, _ in f.mentions.found):
                    yield "nothing asks for the rows of a series"


def stated_condition(f: Finished) -> Iterator[str]:
    """A verb is no mere link where the data defines it: customers who "stayed"."""
    conditions = {(a, b) for symbol, a, b in f.mentions.found if symbol == "CONDITION"}
    links = {mark.span for mark in f.taken if mark.meaning.endswith("as a link")}
    for start, end in conditions:
        if f.mentions.span(start, end) in links:
            yield f"{f.quote(start, end)} is a condition of this data"


def finer_than_a_quarter(f: Finished) -> Iterator[str]:
    """A date that was made of a quarter knows no month."""
    for site in f.sites:
        match site.plan:
            case Apply(operator, (Get() as value, *ends)):
                found = shape(value, f.world.schema, site.this)
                made = found.dated and found.attribute and found.attribute.prominence == "none"
                if made and f.world.schema.by_name[found.type or ""].every == "quarter":
                    days = [y for x in ends if isinstance(x, Const) for y in x.values]
                    whole = operator in _OPENS and all(map(_bounds_quarter, days, _OPENS[operator]))
                    if not whole and operator not in ("quarter", "quarter_of_year", "year"):
                        yield "the data is by quarter"


# Whether each constant of a test is the first day of its period, and not the last.
_OPENS = {"between": (True, False), "<": (True,), ">=": (True,), "<=": (False,), ">": (False,)}


def _bounds_quarter(day: object, opens: bool) -> bool:
    first = day + timedelta(not opens) if isinstance(day, date) else date.min
    return first.day == 1 and first.month % MONTHS_IN["quarter"] == 1


GUESSES: dict[str, Callable[[Finished], Iterator[str]]] = {
    "by any one": by_any_one,
    "finer than a quarter": finer_than_a_quarter,
    "half a noun": half_a_noun,
    "out of range": out_of_range,
    "rows as size": rows_as_size,
    "stated condition": stated_condition,
    "year as amount": year_as_amount,
}
