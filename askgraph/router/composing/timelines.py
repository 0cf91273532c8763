"""Rows as they stand at one time: the last of each series, and those that are under way."""

from datetime import date, timedelta
from decimal import Decimal

from askgraph.english.lists import listed
from askgraph.graph.schema import EntityType, Figure
from askgraph.reasoning.algebra.plan import THIS, All, Apply, Const, Filter, Get, Plan, Rank
from askgraph.reasoning.algebra.values import day_of
from askgraph.router.composing.conditions import equals, joint, negation
from askgraph.router.composing.linking import date_of
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Applied, Remark, Taken
from askgraph.router.meaning.values import Head, Limit, Measure, Test, Value, where
from askgraph.router.meaning.world import World
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.text.periods import Period, containing, periods
from askgraph.router.text.tokens import tokenize


def figure_of(c: Context, measure: Measure) -> Figure | None:
    value = measure.value
    if not isinstance(value, Get) or value.of != THIS:
        return None
    return c.schema.attribute(measure.thing.type, value.attribute).figure


def is_standing(c: Context, measure: Measure) -> bool:
    """Whether it is a level or a running total that is given again for each date."""
    series = c.schema.by_name[measure.thing.type].series
    return bool(series) and figure_of(c, measure) in ("level", "running")


def ends_of_series(entity: EntityType, rows: Plan, last: bool = True) -> Rank:
    """Of the rows, each thing's last or first."""
    *things, when = (Get(THIS, name) for name in entity.series)
    return Rank(rows, when, last, within=tuple(things))


def moment(entity: EntityType, column: str, day: date) -> Const:
    """The day, as that column would hold it."""
    return Const((Decimal(day.year) if entity.by_name[column].kind == "number" else day,))


def as_it_stood(entity: EntityType, first: date | None, last: date) -> Plan:
    """Each thing's last row up to a day, or between two."""
    column = entity.series[-1]
    ends = tuple(moment(entity, column, day) for day in (first, last) if day)
    test = Apply("between" if first else "<=", (Get(THIS, column), *ends))
    return ends_of_series(entity, Filter(All(entity.name), test))


def how_it_lasts(entity: EntityType) -> Remark:
    labels = (entity.by_name[name].label for name in entity.lasts)
    message = "Each {} lasts from its {} to its {}, both included, or goes on if that is blank."
    return Remark("over_time", message.format(entity.label, *labels))


def under_way(c: Context, entity: EntityType, first: date, last: date) -> Plan:
    c.mark(how_it_lasts(entity))
    c.mark(Taken(c.span, f"the {entity.plural} that had begun and not ended"))
    return overlapping(c.world, entity, first, last)


def overlapping(world: World, entity: EntityType, first: date, last: date) -> Plan:
    """That a row had begun by the last day, and had not ended before the first."""
    start, end = entity.lasts
    begun = Apply("<=", (Get(THIS, start), moment(entity, start, last)))
    ended = Apply("<", (Get(THIS, end), moment(entity, end, first)))
    return joint("and", [begun, negation(ended), *_not_ended_in_words(world, entity, end)])


def _not_ended_in_words(world: World, entity: EntityType, end: str) -> list[Plan]:
    """Words in place of the end date leave the row going on only if they say that it does."""
    remark, going_on = f"{end} remark", listed("timelines", "going on")
    said = world.lookup.few_values(entity.name, remark) if remark in entity.by_name else ()
    ended = tuple(x for x in said if going_on.isdisjoint(str(x).lower().split()))
    return [negation(equals(Get(THIS, remark), Const(ended)))] if ended else []


def on_that_day(c: Context, head: Head, test: Test) -> Limit | None:
    """With no verb to say otherwise, things that last are "on 3 May" if they were under way."""
    entity, frame = c.schema.by_name[head.type], head.frame
    value = test.operands[0] if test.operator == "=" and test.operands else None
    period = value.period if isinstance(value, Value) else None
    if not (entity.lasts and period and period.grain == "day") or c.setting.dating:
        return None
    start = entity.by_name[entity.lasts[0]]
    named = frame and (frame.date or frame.taught or set(frame.attributes) & {*entity.lasts})
    opens = c.world.words(entity.name, start.name) | {*start.label.split()}
    if named or start.kind != "date" or opens.isdisjoint(listed("timelines", "opens")):
        return None
    if period.relative:
        c.mark(Applied("today"))
    return where(under_way(c, entity, period.first, period.last))


def periods_named(c: Context) -> list[Period]:
    """Those that the question has anywhere, in order."""
    tokens, found, at = tokenize(c.setting.question), [], 0
    while at < len(tokens):
        ends = periods(tokens, at, c.setting.today)
        at, period = max(ends, key=lambda each: each[0]) if ends else (at + 1, None)
        found += [period] if period else []
    return found


def names_neighbours(c: Context) -> bool:
    """Whether the question names just two periods, of which one follows the other."""
    found = sorted(periods_named(c), key=lambda each: each.first)
    if len(found) != 2 or found[0].grain != found[1].grain:
        return False
    after = found[0].last + timedelta(1)
    yearless = any(each.yearless for each in found)
    return after == found[1].first or (
        yearless and abs(found[0].first.month - found[1].first.month) == 1
    )


def main_figures(c: Context, entity: EntityType) -> list[str]:
    """What a series is understood to be of where no column is named: its one number, or a close."""
    names = [
        x.name
        for x in entity.attributes
        if entity.series and x.kind == "number" and not (x.identifier or x.flag)
        if x.figure != "code"
    ]
    headline = listed("timelines", "headline")
    return [x for x in names if entity.by_name[x].label in headline or len(names) == 1]


def latest_period(c: Context, head: Head, grain: str) -> Period:
    """The calendar period that holds the last date in the data."""
    path, column = date_of(c, head)
    extent = c.world.lookup.extent(end_of(path, head.type), column)
    last = extent[1] if extent else decline("the last date is not known")
    if not isinstance(last, date):
        require(grain == "year", "a column of years has no finer grain")
        last = date(int(last), 1, 1)
    period = containing(day_of(last), grain)
    message = f"The latest {grain} in the data is from {period.first} to {period.last}."
    c.mark(Remark("over_time", message))
    return period


def has_series(world: World) -> bool:
    return any(entity.series for entity in world.schema.types)


def has_lifetimes(world: World) -> bool:
    return any(entity.lasts for entity in world.schema.types)


def has_dates(world: World) -> bool:
    return any(world.is_dated(x.name, name) for x in world.schema.types for name in x.by_name)
