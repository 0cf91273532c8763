"""Things as they stand at one time: the latest, at the end of a period, as of a date."""

from datetime import date

from askgraph.english.inflection import singular
from askgraph.frozen import replace
from askgraph.graph.schema import ADDED, EntityType
from askgraph.reasoning.algebra.plan import THIS, All, Apply, Get, Operator
from askgraph.router.composing.attributes import attribute, counted, is_dated, is_number
from askgraph.router.composing.conditions import attribute_of, equals, exists
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import limited, narrowed
from askgraph.router.composing.linking import date_of
from askgraph.router.composing.ranking import count_of, ranked
from askgraph.router.composing.testing import in_time
from askgraph.router.composing.timelines import (
    as_it_stood,
    ends_of_series,
    figure_of,
    has_lifetimes,
    has_series,
    is_standing,
    latest_period,
    moment,
    periods_named,
    under_way,
)
from askgraph.router.grammar.categories import (
    AMOUNT,
    FIELD,
    OBJECT,
    PREDICATE,
    PREFIX,
    THING,
)
from askgraph.router.grammar.frames.slots import TIMING
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Applied, Taken
from askgraph.router.meaning.values import (
    Condition,
    Head,
    Limit,
    Measure,
    Quantity,
    Ranking,
    Split,
    Test,
    Thing,
    Value,
    head_of,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.series import GRAINS
from askgraph.router.text.periods import Period, containing

INSTANT = Category[Period]("INSTANT")  # at the end of 2023, as of 1 May


@INSTANT.rule(
    "$as_of|at_end|at_start|'by DATE",
    "How many orders did we have by the end of March 2024?",
    "How many orders did we have by March 2024?",
)
def instant(c: Context, word: str, when: Phrase[Value]) -> Period:
    """Its last day is the day meant. Its first is the earliest that may stand in for that."""
    period = when().period or decline("it is no period")
    require(word != "by" or not c.is_followed_by("ATTRIBUTE", "TYPE"), "it describes what follows")
    if period.relative:
        c.mark(Applied("today"))
    if word == "at_start":
        return period._replace(first=date.min, last=period.first)
    return period._replace(first=date.min) if word != "at_end" else period


def _speaks_of_a_daily_flow(c: Context, entity: EntityType) -> bool:
    said = set(map(singular, typed(c).whole.words))
    flows = (x for x in entity.attributes if x.figure == "flow")
    return not entity.every and any(c.world.words(entity.name, x.name) & said for x in flows)


@TIMING.rule("INSTANT", "List the employees as of 2018")
def as_of(c: Context, head: Head, said: Phrase[Period]) -> Limit:
    """What was under way then, or each thing's last row, or all that had happened by then."""
    period, entity = said(), c.schema.by_name[head.type]
    ends = [
        x
        for name, _ in c.world.dates(head.type)
        for x in c.world.lookup.extent(head.type, name) or ()
    ]
    ended = ends and all(isinstance(x, date) and x.year < period.last.year for x in ends)
    require(not (period.yearless and ended), "it does not say in which year of the data")
    verbed = head.frame is not None and any(
        c.world.is_dated(head.type, name) for name in head.frame.attributes
    )
    if entity.lasts and not verbed and not typed(c).opens("'by|'up|'through"):
        return where(under_way(c, entity, period.last, period.last))
    if typed(c).before.has("moving"):  # the window that ends then
        day = Value(c.said(c.span), c.span, period=containing(period.last, entity.every or "day"))
        return in_time(c, head, Test("=", (day,)))
    if entity.series and not _speaks_of_a_daily_flow(c, entity):
        first = None if period.first == date.min else period.first
        return where(equals(THIS, as_it_stood(entity, first, period.last)))
    counted = typed(c).before.has("how_many|number_of") and head.spoken
    require(counted or typed(c).opens("as_of"), "the end of a period has no total")
    path, column = date_of(c, head)
    owner = c.schema.by_name[end_of(path, head.type)]
    test = Apply("<=", (Get(THIS, column), moment(owner, column, period.last)))
    return Limit((Condition(path, test, period=not c.world.joins.to_many(path)),))


def _days(c: Context, test: Test) -> tuple[date, date]:
    periods = [x.period for x in test.operands if isinstance(x, Value) and x.period]
    require(periods and test.operator in ("=", "between"), "it is no one stretch of time")
    return periods[0].first, periods[-1].last


@TIMING.rule(
    "under_way when=WHEN? at=INSTANT?",
    "leases: total rent by floor in force in January 2025",
    "leases: How many leases were active on 15 March 2025?",
    needs=has_lifetimes,
)
@PREDICATE.rule(
    "aux? serve when=WHEN? at=INSTANT?",
    "leases: Which leases served in January 2024?",
    needs=has_lifetimes,
)
def active(c: Context, head: Head, when: Phrase[Test] | None, at: Phrase[Period] | None) -> Limit:
    entity, today = c.schema.by_name[head.type], c.setting.today
    require(entity.lasts, "it has no start and end")
    require(not (when and at), "two times are named")
    if when:
        return where(under_way(c, entity, *_days(c, when())))
    if at:
        return where(under_way(c, entity, at().last, at().last))
    require(not typed(c).has("'served|'worked|'held"), "it does not say when")
    if typed(c).after.has("'as 'of|'at|'on") or typed(c).after.has("at_end"):
        return Limit((Condition(()),))  # the instant that follows says so itself
    require(not periods_named(c), "the time that is named says when")
    states = (x for name in entity.status for x in c.world.lookup.few_values(entity.name, name))
    require(typed(c).words[-1] not in {str(x).lower() for x in states}, "a status has that name")
    c.charge(costs.LOOSE)
    c.mark(Applied("today"))
    c.floating("now")
    return where(under_way(c, entity, today, today))


@PREFIX.rule("under_way", "leases: How many active leases are there?", needs=has_lifetimes)
def active_now(c: Context, head: Head) -> Limit:
    return active(c, head, None, None)


@THING.rule(
    "under_way NOUN we? aux? we? have|there? when=WHEN? at=INSTANT?",
    "leases: active leases in January 2025",
    needs=has_lifetimes,
)
def active_then(
    c: Context, noun: Phrase[Thing], when: Phrase[Test] | None, at: Phrase[Period] | None
) -> Thing:
    require(when or at, "it names no time")
    thing = noun()
    return limited(c, thing, active(c, head_of(thing), when, at))


def _at_one_end(c: Context, measure: Measure, last: bool, *splits: Split) -> Measure:
    """The value on the last row that has one, or on the first."""
    thing = measure.thing
    require(measure.value and not (measure.function or measure.implied), "a total has no last row")
    require(not is_dated(c, measure) and not thing.limit.ranking, "it is ranked in its own right")
    path, column = date_of(c, head_of(thing))
    require(not c.world.joins.to_many(path), "the row has many dates")
    name = attribute_of(measure.value)
    filled = name is not None and c.world.lookup.is_filled(thing.type, name)
    conditions = () if filled else (Condition((), exists(measure.value or THIS)),)
    ranking = Ranking(attribute(end_of(path, thing.type), column, path), last)
    return narrowed(c, measure, Limit(conditions, ranking=ranking, splits=splits))


@AMOUNT.rule(
    "$newest FIELD figure? SLOTS?",
    "What is the latest freight?",
    "What is the latest unit price of Sencha?",
    "!What is the current salary of Tomas Reyl?",
)
def latest(c: Context, end: str, field: Phrase[Measure], slots: Phrase[Limit] | None) -> Quantity:
    """The latest of the rows that the slots leave, and not the latest of all if it is one."""
    found = _latest(c, end, field())
    return applied(c, found, slots) if slots else found


def _latest(c: Context, end: str, measure: Measure) -> Quantity:
    entity = c.schema.by_name[measure.thing.type]
    if typed(c).opens("'current|'present") and entity.lasts:
        today = c.setting.today
        c.mark(Applied("today"))
        return narrowed(c, measure, where(under_way(c, entity, today, today)))
    require(is_number(c, measure) or entity.series, "only a figure has a latest value")
    require(entity.series or not entity.naming, "each of these things has one value")
    name = attribute_of(measure.value) or ""
    counts = figure_of(c, measure) in ADDED and singular(name.lower()) != name.lower()
    event = counts and end == "-" and not measure.thing.plural  # "the first death"
    require(not event, "it asks when the first one came")
    stands = figure_of(c, measure) in ("level", "running")
    require(stands or not typed(c).opens("'closing|'opening|'ending|'starting"), "it is no level")
    return _at_one_end(c, measure, end == "+")


@AMOUNT.rule(
    "FIELD SLOTS? at_end DATE", "unit price for Sencha at the end of 2024", cost=costs.LOOSE
)
def at_the_end(
    c: Context, field: Phrase[Measure], slots: Phrase[Limit] | None, when: Phrase[Value]
) -> Quantity:
    """In a log, the figure on the period's last row."""
    measure = field()
    entity = c.schema.by_name[measure.thing.type]
    require(not (entity.series or entity.lasts or entity.naming), "it is no log")
    require(figure_of(c, measure) not in ("flow", "code", None), "a flow has no last value")
    [by_then] = in_time(c, head_of(measure.thing), Test("<=", (when(),))).conditions
    measure = _at_one_end(c, narrowed(c, measure, where(by_then.where, by_then.path)), True)
    return applied(c, measure, slots) if slots else measure


@AMOUNT.rule("$period_end FIELD", "quarter-end unit price of Sencha")
@AMOUNT.rule("FIELD at_end 'each|'every grain=grain", "unit price at the end of each year")
@AMOUNT.rule("FIELD 'at 'each|'every? grain=period_end", "unit price at year end")
def at_each_end(c: Context, grain: Operator, field: Phrase[Measure]) -> Quantity:
    measure = field()
    owner = measure.thing.type
    require(figure_of(c, measure) != "flow" and is_number(c, measure), "a flow has no last value")
    path, column = date_of(c, head_of(measure.thing))
    dated = c.schema.attribute(end_of(path, owner), column).kind != "number"
    require(dated, "a year has no last day")
    split = Split(path, Thing(end_of(path, owner), facet=Apply(grain, (Get(THIS, column),))))
    if is_standing(c, measure):
        return narrowed(c, replace(measure, implied="sum"), Limit(splits=(split,)))
    things = (Thing(owner, facet=Get(THIS, x)) for x in c.schema.by_name[owner].series[:-1])
    return _at_one_end(c, measure, True, split, *(Split((), each) for each in things))


@AMOUNT.rule(
    "'current? headcount",
    "leases: headcount by floor on 1 January 2025",
    "leases: What is the current headcount?",
    cost=costs.UNUSUAL,
    needs=has_lifetimes,
)
def headcount(c: Context) -> Quantity:
    """With no time named, it is today's."""
    entity = c.choose([x for x in c.schema.types if x.lasts], "nothing has a start and an end")
    thing = Thing(entity.name)
    c.mark(Taken(c.span, f"the number of {entity.plural}"))
    named = periods_named(c)
    instant = all(x.grain == "day" for x in named) or typed(c).whole.has("as_of|at_end|at_start")
    require(instant and not typed(c).whole.has("grain|periodic"), "a headcount is of one day")
    return counted(thing if named else limited(c, thing, active(c, head_of(thing), None, None)))


@TIMING.rule("WHEN alone", "tanks: total deliveries in February 2025 alone")
def in_period_alone(c: Context, head: Head, when: Phrase[Test]) -> Limit:
    return in_time(c, head, when())


@TIMING.rule("during? newest_period $grain", "number of orders by currency in the latest quarter")
def in_the_latest(c: Context, head: Head, grain: str) -> Limit:
    """The latest in the data, where "last month" goes by today."""
    require(grain in GRAINS and typed(c).before.words, "it is what is asked for")
    require(
        not typed(c).before.ends("be|ask|with|have the?"), "it is what is asked for or ranked by"
    )
    c.mark(Taken(c.span, f"the latest {grain} in the data"))
    period = latest_period(c, head, grain)
    return in_time(c, head, Test("=", (Value(c.said(c.span), c.span, period=period),)))


@TIMING.rule(
    "during? $latest NUMBER recorded",
    "cocoa: average price over the last 3 trading days",
    needs=has_series,
)
def last_records(c: Context, head: Head, end: str, number: Phrase[Value]) -> Limit:
    entity = c.schema.by_name[head.type]
    require(entity.series and not typed(c).whole.has("moving"), "it is no series of records")
    require(not periods_named(c), "they may be the last of that period")
    rows = ends_of_series(entity, All(entity.name), end == "+")
    return where(equals(THIS, replace(rows, count=count_of(number()))))


@OBJECT.rule(
    "$extreme newest FIELD", "quotes: Which symbol has the highest current price?", needs=has_series
)
def highest_latest(c: Context, head: Head, end: str, field: Phrase[Measure]) -> Limit:
    measure = field()
    entity = c.schema.by_name[measure.thing.type]
    require(entity.series and is_number(c, measure), "it is no figure of a series")
    require(
        typed(c).has("'current|latest") and not typed(c).has("'first|earliest"), "it is not now"
    )
    rows = ends_of_series(entity, All(entity.name))
    return ranked(c, head, narrowed(c, measure, where(equals(THIS, rows))), end == "+")


@FIELD.rule(
    "newcomer FIELD", "tanks: new deliveries in February 2025", cost=costs.MENTION, needs=has_series
)
def added_to(c: Context, field: Phrase[Measure]) -> Measure:
    """What a running total comes to in a period is what was new in it."""
    measure = field()
    require(figure_of(c, measure) == "running", "it is no running total")
    require(
        periods_named(c) and all(x.grain != "day" for x in periods_named(c)), "it has no period"
    )
    return replace(measure, implied="sum")
