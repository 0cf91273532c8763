"""Periods as tests and as modifiers, and time as something to group by."""

from datetime import date

from askgraph.english.inflection import singular
from askgraph.english.morphology import is_participle
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get, Operator, Plan
from askgraph.router.composing.attributes import has_births, is_dated, spreads
from askgraph.router.composing.conditions import attribute_of, exists
from askgraph.router.composing.linking import date_of
from askgraph.router.composing.paths import way
from askgraph.router.composing.testing import in_time, tested
from askgraph.router.composing.timelines import periods_named
from askgraph.router.grammar.categories import (
    ADJUNCT,
    FIELD,
    KEYS,
    NOUN,
    OBJECT,
    PREFIX,
    QUALITY,
    WHEN,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.values import (
    Condition,
    Head,
    Limit,
    Measure,
    Operand,
    Other,
    Split,
    Test,
    Thing,
    Value,
    head_of,
)
from askgraph.router.meaning.world import ages
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import in_year

_LIFETIME = range(150)


@WHEN.rule("during? DATE", "How many orders were placed in 2024?")
def period(c: Context, when: Phrase[Value]) -> Test:
    require(
        not (typed(c).opens("over") and c.said(when.span).isdigit()),
        "'over' before a number compares",
    )
    words = typed(c)
    opens = not words.before.words or words.before.reads("opening|ask? 'the?")
    picked = opens and words.reads("'last grain") and words.after.opens("'with|that|where")
    require(not picked, "'the last year with...' is the latest such year")
    return Test("=", (when(),))


def _with_one_year(first: Value, last: Value) -> tuple[Value, Value]:
    if first.period and last.period and first.period.yearless and not last.period.yearless:
        year = last.period.first.year
        year -= in_year(first.period, year).first > last.period.last
        return replace(first, period=in_year(first.period, year)), last
    return first, last


@WHEN.rule(
    "between DATE 'and|until|- DATE", "How many orders were placed between March and June 2024?"
)
@WHEN.rule(
    "during? DATE until|- DATE", "How many orders were placed from 2024-01-01 to 2024-03-31?"
)
def date_range(c: Context, first: Phrase[Value], last: Phrase[Value]) -> Test:
    return Test("between", _with_one_year(first(), last()))


@WHEN.rule("$before DATE", "How many orders were placed before March 2024?")
def before(c: Context, operator: Operator, when: Phrase[Value]) -> Test:
    return Test(operator, (when(),))


@WHEN.rule("'by DATE", "How many orders had shipped by 15 March 2024?")
def by_then(c: Context, when: Phrase[Value]) -> Test:
    before = typed(c).before
    require(before.has("have|be") and is_participle(before.words[-1]), "nothing was done by then")
    return Test("<=", (when(),))


@WHEN.rule("during? DATE $or_more", "How many orders were placed in 2025 or later?")
def or_later(c: Context, when: Phrase[Value], operator: Operator) -> Test:
    if typed(c).ends("older|younger"):
        operator = "<=" if operator == ">=" else ">="
    return Test(operator, (when(),))


@WHEN.rule(
    "during? $both|either? DATE $and|or|,|versus WHEN",
    "Which customers ordered in both 2024 and 2025?",
)
def several_periods(
    c: Context, both: str | None, first: Phrase[Value], joiner: str, rest: Phrase[Test]
) -> Test:
    others = rest()
    require(others.operator in ("=", "or"), "the rest of the list is not of periods")
    tests = others.tests or (others,)
    last = tests[-1].operands[0]
    value = (
        _with_one_year(first(), last)[0]
        if isinstance(last, Value)
        else decline("the last of the list is not a period")
    )
    joiner = "both" if both == "both" else others.joiner or ("and" if joiner == "," else joiner)
    return Test("or", tests=(Test("=", (value,)), *tests), joiner=joiner)


@ADJUNCT.rule("WHEN", "How many orders were placed last year?")
@PREFIX.rule("WHEN 's?", "How many 2024 orders were late?")
def in_period(c: Context, head: Head, when: Phrase[Test]) -> Limit:
    return in_time(c, head, when())


@ADJUNCT.rule("$before OPERAND", "List the orders after order 1070", cost=costs.UNUSUAL)
def before_another(c: Context, head: Head, operator: Operator, other: Phrase[Operand]) -> Limit:
    operand = other()
    require(
        isinstance(operand, Other) and typed(c).opens("in_sequence"),
        "only another thing is before or after",
    )
    return in_time(c, head, Test(operator, (operand,)))


def _has_its_own(c: Context, owner: str, column: str) -> bool:
    """Whether "month" is a column that tells the same periods apart, or made the date."""
    entity, word = c.schema.by_name[owner], singular(typed(c).words[-1])
    if not any(x.label == word and x.name != column for x in entity.attributes):
        return False
    ends = c.world.lookup.extent(owner, column) or ()
    years = {x.year for x in ends if isinstance(x, date)}
    years = {day.year for x in periods_named(c) for day in (x.first, x.last)} or years
    return len(years) == 1 or entity.by_name[column].prominence == "none"


def _buckets(c: Context, grain: Operator, owner: str, column: str) -> Thing:
    facet: Plan = Get(THIS, column)
    if c.schema.attribute(owner, column).kind == "number":
        require(grain == "year", "a column of years has no finer grain")
    else:
        c.charge(costs.UNUSUAL * _has_its_own(c, owner, column))
        facet = Apply(grain, (facet,))
    return Thing(owner, facet=facet)


@NOUN.rule("$grain", "Which month had the most orders?", cost=costs.FACET + costs.UNUSUAL)
def time_bucket(c: Context, grain: Operator) -> Thing:
    options = [
        ((each.name, name), cost)
        for each in c.schema.types
        for name, cost in c.world.dates(each.name)
    ]
    options += [(spoken, costs.MENTION) for spoken in sorted(c.setting.dates)]
    return _buckets(c, grain, *c.pick(options))


@NOUN.rule("NOUN 'of 'data|'records|'history", "metals: How many years of data do we have?")
def periods_covered(c: Context, noun: Phrase[Thing]) -> Thing:
    periods = noun()
    require(is_dated(c, Measure(periods, periods.facet)), "they are no periods")
    return periods


@FIELD.rule("ATTRIBUTE $grain", "How many employees are there per hire year?")
@FIELD.rule("grain=grain of ATTRIBUTE", "How many employees are there per year of hire date?")
def part_of_date(c: Context, field: Phrase[Measure], grain: Operator) -> Measure:
    measure = field()
    if grain == "year" and c.world.holds_years(
        measure.thing.type, attribute_of(measure.value) or ""
    ):
        return measure
    found = c.world.shape(measure.value or decline("a count has no date part"), measure.thing.type)
    require(found.dated, "the column holds no dates")
    if grain == "day":  # "date" is a word for that grain too, but only "day" cuts off the time
        require(
            found.kind == "datetime" and typed(c).has("day"),
            "only 'day' cuts the time off a timestamp",
        )
    return replace(measure, value=Apply(grain, (measure.value or THIS,)))


@KEYS.rule("$grain", "How many orders are there by month?", cost=costs.FACET + costs.MENTION)
@PREFIX.rule("$periodic", "monthly revenue in Germany in 2024")
@ADJUNCT.rule("'each|'every $grain", "number of orders each year", cost=costs.RARE)
@ADJUNCT.rule("$periodic", "revenue in Germany in 2024, month by month")
def by_period(c: Context, head: Head, grain: Operator) -> Limit:
    path, column = date_of(c, head)
    key = _buckets(c, grain, end_of(path, head.type), column)
    split = Split(path, key, head.link == "per" or typed(c).reads("as_a_rate"))
    # "Closed each month" has no row for those that are not closed.
    named = head.frame is not None and column in head.frame.attributes and not path
    blanks = named and not c.world.lookup.is_filled(head.type, column)
    return Limit((Condition((), exists(Get(THIS, column))),) if blanks else (), splits=(split,))


@OBJECT.rule(
    "its? $latest NOUN be|VERB? WHEN",
    "Which customers placed their first order in 2024?",
)
def first_time(c: Context, head: Head, end: str, noun: Phrase[Thing], when: Phrase[Test]) -> Limit:
    thing = noun()
    path, column = date_of(c, head_of(thing))
    require(not path, "the things have no date of their own")
    measure = Measure(thing, Get(THIS, column), "maximum" if end == "+" else "minimum")
    route = way(c, head, thing)
    require(spreads(c, head, route), "the head has at most one of them")
    return tested(c, head, replace(measure, path=route), when())


@QUALITY.rule(
    "aged? TEST 'of? age?",
    "How many employees are over 40?",
    "List the employees aged over 40",
    cost=costs.UNUSUAL,
    needs=has_births,
)
def aged(c: Context, head: Head, test: Phrase[Test]) -> Limit:
    """A bare number that could be an age is one, for those who have a date of birth."""
    age, found = c.choose(ages(c.world, head.type, c.setting.today)), test()
    numbers = [x.number if isinstance(x, Value) else None for x in found.operands]
    require(numbers and all(number in _LIFETIME for number in numbers), "the number is no age")
    c.mark(Applied("today"))
    return tested(c, head, replace(age, path=()), found)
