"""Checks for a reading that rests on a guess, where its words or the data speak against that."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Filter,
    Get,
    Group,
    Members,
    Project,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.algebra.values import MONTHS_IN
from askgraph.reasoning.scopes import conjuncts
from askgraph.retrieval.schema_words.terms import Fit
from askgraph.router.composing.conditions import attribute_of, equality
from askgraph.router.meaning.marks import Named
from askgraph.router.planning.finished import Finished

_LONG = 50  # years
_FAR = 100  # times the highest value


def _taken(f: Finished, *symbols: str) -> Iterator[tuple[int, int]]:
    """The runs of words that the reading took for such a mention."""
    for (symbol, start, end), senses in f.mentions.found.items():
        if symbol in symbols and any(f.taken.intersection(x.marks) for x in senses):
            yield start, end


def year_as_amount(f: Finished) -> Iterator[str]:
    """In "2015 takings" and "the most games from 2010 to 2019", the numbers are years."""
    numbers = {str(y) for x in walk(f.query) if isinstance(x, Const) for y in x.values}
    periods = {mark.span for mark in f.taken if not mark.meaning.startswith("the number")}
    words = [token.word for token in f.mentions.tokens]
    for symbol, start, end in f.mentions.found:
        if (
            symbol != "DATE"
            or words[start] not in numbers
            or any(a <= f.mentions.tokens[start].start < b for a, b in periods)
        ):
            continue
        if not _is_said_as_amount(f, start, end) and _is_in_the_data(f, words[start]):
            yield f"{f.quote(start, end)} is a year of the data, and no amount"


def _is_said_as_amount(f: Finished, start: int, end: int) -> bool:
    """Whether the words around a number compare it, or say that something is so much."""
    mentions = f.mentions
    before = f.question[: mentions.tokens[start].start].lower().split()[-1:]
    counted = mentions.ends(start, "VERB") and not mentions.ends(start, "ATTRIBUTE")
    counted = counted and before == [mentions.tokens[start - 1].word]  # no article between
    owned = not listed("grammar", "prep:of").isdisjoint(before) and not mentions.starts(
        end, "ATTRIBUTE"
    )
    compared = mentions.ends(start, "compare", "than", "be", "have")
    compared = compared or not listed("grammar", "before_an_amount").isdisjoint(before)
    return counted or owned or compared or mentions.starts(end, "or_more", "UNIT")


def _is_in_the_data(f: Finished, year: str) -> bool:
    """Whether the rows' dates reach to the year, and it is no column of years that is tested."""
    world = f.world
    for element, tests in f.filters:
        for test in (x for x in tests if Const((Decimal(year),)) in walk(x)):
            if element.type and world.holds_years(element.type, attribute_of(test) or ""):
                return False
    years = _years(f)
    return bool(years) and min(years) <= int(year) <= max(years)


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


def amount_as_year(f: Finished) -> Iterator[str]:
    """ "Flight 1545" is of no year, where the data begins centuries later."""
    for start, end in _taken(f, "DATE"):
        word, years = f.mentions.tokens[start].word, _years(f)
        bare = word.isdigit() and end == start + 1 and f.mentions.ends(start, "TYPE", "ATTRIBUTE")
        if bare and years and not min(years) - _LONG <= int(word) <= max(years) + _LONG:
            yield f"{f.quote(start, end)} is far from any year of the data"


def _years(f: Finished) -> list[int]:
    """Those in which each date of the rows begins and ends."""
    dates = [(x.name, name) for x in f.world.schema.types for name, _ in f.world.dates(x.name)]
    ends = (end for each in dates for end in f.world.lookup.extent(*each) or ())
    return [
        x.year if isinstance(x, date) else int(x) for x in ends if isinstance(x, date | Decimal)
    ]


def against_a_code(f: Finished) -> Iterator[str]:
    """ "Sales over the years" are not those that exceed their year."""
    for element, tests in f.filters:
        for test in tests if element.sort == "entity" and element.type else ():
            match test:
                case Apply("<" | ">", (Get(of, one), Get(same, other))) if of == same == THIS:
                    figures = {
                        f.world.schema.attribute(element.type or "", x).figure for x in (one, other)
                    }
                    if "code" in figures and figures & {"flow", "level", "rate", "reading"}:
                        yield "an amount is compared with a code"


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
                    code = f.world.schema.attribute(element.type or "", name).figure == "code"
                    far = isinstance(high, Decimal) and 0 < high * (2 if code else _FAR) < number
                    if far and (code or name not in named):
                        yield f"no {name} is anywhere near {number}"


def against_itself(f: Finished) -> Iterator[str]:
    for node in walk(f.query):
        match node:
            case Apply("/" | "-" | "growth" | "percent", (one, other)) if one == other:
                yield "it sets a figure against itself"


def side_of_either(f: Finished) -> Iterator[str]:
    """A team's "home games" are not those that it played at either ground."""
    sides = listed("structure", "home", "away")
    for element, tests in f.filters:
        owner = element.type or ""
        either = [
            x
            for x in tests
            if isinstance(x, Apply) and x.operator == "or" and owner
            if all(f.world.words(owner, attribute_of(y) or "") & sides for y in x.operands)
        ]
        rest = list(walk(f.query)) if either else []
        labels = {x.label for x in rest if isinstance(x, Defined)}
        values = {str(y).lower() for x in rest if isinstance(x, Const) for y in x.values}
        if sides & values.union(label.split()[0] for label in labels):
            yield "it takes one side's games for a team on either side"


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


def rows_of_things(f: Finished) -> Iterator[str]:
    """ "How many members" are not the rows that they have, one for each year."""
    for site in f.sites if not (f.edits or any(_taken(f, "TYPE")) or f.says("times")) else ():
        match site.plan:
            case Aggregate("count", Filter(All(owner), test), None) if site.parent == f.query:
                *things, when = f.world.schema.by_name[owner].series or ("",)
                read = {x.attribute for x in (test, *walk(test)) if isinstance(x, Get)}
                if things and read.isdisjoint((*things, when)) and not f.says("rows"):
                    yield "each thing would be counted again for each date"


def average_of_one(f: Finished) -> Iterator[str]:
    """ "The average per country in 2019" is one figure, where each has one row a year."""
    groups = getattr(f.query, "of", None)
    if not (
        isinstance(groups, Group)
        and f.says("per:per")
        and f.says("average")
        and isinstance(f.query, Project)
    ):
        return
    series = f.world.schema.by_name[shape(groups, f.world.schema).type or ""].series
    tests = conjuncts(groups.of.where) if isinstance(groups.of, Filter) else []
    pinned = [x for x, values in filter(None, map(equality, tests)) if len(values.values) == 1]
    averaged = any(getattr(x, "function", "") == "average" for x in f.query.columns)
    fixed = {x.attribute for x in (*pinned, *groups.keys) if isinstance(x, Get)}
    if series[1:] and averaged and fixed.issuperset(series):
        yield "each average would be of one row"


def values_of_a_flag(f: Finished) -> Iterator[str]:
    """ "Attrition for those under 30" is no list of yes and no, nor "the biggest win" a 1."""
    for site in f.sites:
        match site.plan:
            case Aggregate("maximum", _, Get(of, name)) if of == THIS and site.parent == f.query:
                owner = shape(site.plan.of, f.world.schema, site.this).type or ""
                if {*f.world.lookup.few_values(owner, name)} == {0, 1}:
                    yield f"the {name} is only ever 0 or 1"
    match f.query:
        case Project(Filter() as rows, (Get(of, name),), (), True) if of == THIS:
            owner = shape(rows, f.world.schema).type or ""
            named = any(isinstance(mark, Named) for mark in f.marks)
            terse = not f.says("what", "ask", "distinct") and f.world.stands_alone(owner)
            if terse and not named and f.world.yes(owner, name):
                yield f"the {name} is only ever yes or no"


def idle_verb(f: Finished) -> Iterator[str]:
    """A verb is no mere link where the data defines it, or has it as a value: "are open"."""
    links = {mark.span for mark in f.taken if mark.meaning.endswith("as a link")}
    for start, end in _taken(f, "VERB"):
        defined = ("CONDITION", start, end) in f.mentions.found
        stated = ("NAME", start, end) in f.mentions.found and f.mentions.ends(start, "be")
        if (defined and f.mentions.span(start, end) in links) or (stated and not f.filters):
            yield f"it has no use for {f.quote(start, end)}"


def by_then(f: Finished) -> Iterator[str]:
    """ "By June" is up to then, and not in it."""
    tests = [x.operator for x in walk(f.query) if isinstance(x, Apply)]
    for start, end in _taken(f, "DATE"):
        by = start and f.mentions.tokens[start - 1].word in listed("grammar", "prep:by")
        if by and "<=" not in tests and end == len(f.mentions.tokens):
            yield f"it is not up to {f.quote(start, end)}"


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
    "against a code": against_a_code,
    "against itself": against_itself,
    "amount as year": amount_as_year,
    "average of one": average_of_one,
    "by then": by_then,
    "finer than a quarter": finer_than_a_quarter,
    "half a noun": half_a_noun,
    "idle verb": idle_verb,
    "out of range": out_of_range,
    "rows as size": rows_as_size,
    "rows of things": rows_of_things,
    "side of either": side_of_either,
    "values of a flag": values_of_a_flag,
    "year as amount": year_as_amount,
}
