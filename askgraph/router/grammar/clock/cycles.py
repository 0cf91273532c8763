"""The parts of time that come round again, as things to split or rank by."""

from decimal import Decimal
from typing import cast

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.clock import time_of
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get, Operator, Plan
from askgraph.reasoning.algebra.shapes import FISCAL, TIMES_OF_DAY
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.attributes import attribute
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.linking import date_of
from askgraph.router.grammar.categories import FIELD, KEYS, NOUN, PREFIX
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Fault, Remark
from askgraph.router.meaning.values import Head, Limit, Measure, Split, Thing
from askgraph.router.mentions.figures import NO_FISCAL_YEAR, fiscal_of
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed

_YEARS_IN = {"decade": Decimal(10), "century": Decimal(100)}
_PARTS_OF_DAY = (
    "Night is from 0:00, morning from 6:00, afternoon from 12:00 and evening from 18:00."
)


def tells_the_time(c: Context, owner: str, name: str) -> bool:
    """Whether the attribute is a timestamp, text such as "9:05", or the number of an hour."""
    kind, words = c.schema.attribute(owner, name).kind, c.world.words(owner, name)
    if kind not in ("text", "number"):
        return kind == "datetime"
    if not words & listed("timelines", "clock") or words & listed("timelines", "timed"):
        return False
    ends = c.world.lookup.extent(owner, name) or ()
    if kind == "text":
        return bool(ends) and all(time_of(str(end)) for end in ends)
    plain = c.schema.attribute(owner, name).label.split()[-1] in listed("timelines", "hour number")
    return plain and bool(ends) and all(end in range(25) for end in ends)


def clock_of(c: Context, head: Head) -> tuple[Hops, str]:
    """Chooses the attribute that a time of day beside the head is about."""
    own = [x.name for x in c.schema.by_name[head.type].attributes]
    timed = [name for name in own if tells_the_time(c, head.type, name)]
    if timed and not any(c.world.is_dated(head.type, name) for name in timed):
        return (), c.choose(timed)
    path, name = date_of(c, head)
    if not tells_the_time(c, end_of(path, head.type), name):
        require(not timed, "another of its dates has the time")
        label = c.schema.attribute(end_of(path, head.type), name).label
        c.charge(costs.UNLIKELY)
        c.mark(Fault("unsupported", f"The {label} has no time of day.", c.span))
    return path, name


def part_of(c: Context, cycle: str, owner: str, name: str) -> Plan:
    """That part of the attribute."""
    value, kind = Get(THIS, name), c.schema.attribute(owner, name).kind
    if cycle in _YEARS_IN:
        require(c.world.is_dated(owner, name), "it is no date or year")
        year = value if kind == "number" else Apply("year", (value,))
        return Apply("band", (year, Const((_YEARS_IN[cycle],))))
    if cycle == "hour" and kind == "number":
        return value
    require(kind.startswith("date") or (kind == "text" and cycle in TIMES_OF_DAY), "it is no date")
    if cycle == "part_of_day":
        c.mark(Remark("assumed_hours", _PARTS_OF_DAY))
    if cycle not in FISCAL:
        return Apply(cast(Operator, cycle), (value,))
    fiscal = fiscal_of(c.world)
    if fiscal is None:
        c.charge(costs.UNLIKELY)
        c.mark(Fault("unsupported", NO_FISCAL_YEAR, c.span))
        return Apply("year", (value,))
    part = Apply(cast(Operator, cycle), (value, Const((Decimal(fiscal.month),))))
    early = cycle == "fiscal_year" and fiscal.named_for_start and fiscal.month > 1
    return Apply("-", (part, Const((Decimal(1),)))) if early else part


@KEYS.rule("$cycle", "number of rides by hour of day", cost=costs.FACET + costs.MENTION)
@PREFIX.rule("$hourly", "number of hourly rides")
def by_cycle(c: Context, head: Head, word: str) -> Limit:
    cycle = "hour" if word == "hourly" else word
    spellings = ["hour", "hourly"] if typed(c).reads("'hour|'hourly") else []
    require(not (spellings and c.world.lookup.whole(spellings)), "the data has it as a value")
    path, name = clock_of(c, head) if cycle in TIMES_OF_DAY else date_of(c, head)
    owner = end_of(path, head.type)
    cycles = ("fiscal_year", cycle) if cycle == "fiscal_quarter" else (cycle,)
    # "Per hour" may be a rate over hours that passed, which this is not.
    rated = head.link == "per" and typed(c).reads("'hour") and _has_hours(c, head.type)
    require(not rated, "per hour is a rate here")
    keys = (Thing(owner, facet=part_of(c, each, owner, name)) for each in cycles)
    return Limit(splits=tuple(Split(path, key) for key in keys))


def _has_hours(c: Context, owner: str) -> bool:
    return any(
        listed("measures", "hours spent").intersection(x.label.split())
        for x in c.schema.by_name[owner].attributes
    )


@NOUN.rule("$cycle", "Which hour has the most rides?", cost=costs.FACET + costs.UNUSUAL)
def cycle_itself(c: Context, cycle: str) -> Thing:
    require(cycle != "fiscal_quarter", "a fiscal quarter is two keys")
    options = [
        ((each.name, name), cost)
        for each in c.schema.types
        for name, cost in c.world.dates(each.name)
    ]
    options += [(spoken, costs.MENTION) for spoken in sorted(c.setting.dates)]
    if cycle in TIMES_OF_DAY:
        every = [(t.name, x.name) for t in c.schema.types for x in t.attributes]
        options += [(each, costs.MENTION) for each in every if not c.world.is_dated(*each)]
        options = [(each, cost) for each, cost in options if tells_the_time(c, *each)]
    owner, name = c.pick(options, "nothing has such a time")
    return Thing(owner, facet=part_of(c, cycle, owner, name))


@FIELD.rule("ATTRIBUTE $cycle", "number of employees by hire decade")
@FIELD.rule("cycle=cycle 'of ATTRIBUTE", "number of rides by hour of end time")
def cycle_of_date(c: Context, field: Phrase[Measure], cycle: str) -> Measure:
    measure = field()
    owner, name = measure.thing.type, attribute_of(measure.value) or ""
    require(measure.value == attribute(owner, name).value, "it is no stored date")
    require(cycle not in TIMES_OF_DAY or tells_the_time(c, owner, name), "it has no time of day")
    require(cycle != "fiscal_quarter", "a fiscal quarter is two keys")
    return replace(measure, value=part_of(c, cycle, owner, name))
