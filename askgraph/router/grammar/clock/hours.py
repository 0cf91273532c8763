"""Times of day as restrictions: "after 9pm", "between 9 and 5pm", "in the morning"."""

from decimal import Decimal
from typing import NamedTuple

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get, Operator, Plan
from askgraph.router.composing.conditions import attribute_of, equals, joint
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import along, bound
from askgraph.router.grammar.categories import OBJECT, PREFIX
from askgraph.router.grammar.clock.cycles import clock_of, part_of, tells_the_time
from askgraph.router.grammar.frames.slots import TIMING
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import Condition, Head, Limit, Measure, Value, where
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed

_DAY, _NOON = 24 * 60, 12 * 60


class Hours(NamedTuple):
    """From one minute of the day until just before another, perhaps across midnight."""

    start: int
    end: int


OCLOCK = Category[int]("OCLOCK")  # 9pm, noon
HOURS = Category[Hours]("HOURS")  # after 9pm, in the morning

OCLOCK.includes("TIME", "How many rides started after 9pm?")


@OCLOCK.rule("$oclock", "How many rides started before noon?")
def named_time(c: Context, minutes: str) -> int:
    return int(minutes)


@HOURS.rule(
    "$before|compare OCLOCK",
    "How many rides started after 9pm?",
    "!How many rides started after midnight?",
)
@HOURS.rule("'at|from? time=OCLOCK operator=or_more", "number of rides from 17:30 onwards")
def one_side(c: Context, operator: Operator, time: Phrase[int]) -> Hours:
    minutes = time()
    require(operator[0] in "<>", "it is no side of a time")
    require(minutes % _DAY, "every time is on both sides of midnight")
    return Hours(minutes, _DAY) if operator[0] == ">" else Hours(0, minutes)


@HOURS.rule("between|from? OCLOCK 'and|until|- OCLOCK", "number of rides between 10pm and 6am")
def between(c: Context, first: Phrase[int], last: Phrase[int]) -> Hours:
    require(typed(c).opens("between") or not typed(c).has("'and"), "two times are no range")
    return Hours(first() % _DAY, last() or _DAY)


@HOURS.rule("between|from? NUMBER 'and|until|- OCLOCK", "number of rides between 6 and 9am")
def sharing_a_half(c: Context, digits: Phrase[Value], last: Phrase[int]) -> Hours:
    """The first time is the latest such hour that comes before the second."""
    hour, end = digits().number, last() or _DAY
    require(hour in range(1, 13), "the number is no hour")
    require(typed(c).opens("between") or not typed(c).has("'and"), "two times are no range")
    start = int(hour or 0) * 60 % _NOON
    return Hours(start + _NOON if start + _NOON < end else start, end)


@HOURS.rule("'at|'in|'during OCLOCK 'hour?", "number of rides at 8am")
def at_time(c: Context, time: Phrase[int]) -> Hours:
    minutes = time() % _DAY
    return Hours(minutes, minutes + (1 if minutes % 60 else 60))


@HOURS.rule("'in|'at|'during|'on|'for? $hours", "number of rides in the afternoon")
def part_of_day(c: Context, hours: str) -> Hours:
    start, end = (int(each) * 60 for each in hours.split())
    return Hours(start, end)


def _test(c: Context, hours: Hours, owner: str, name: str) -> Plan:
    require(hours.start != hours.end, "the hours are empty")
    hour = part_of(c, "hour", owner, name)

    def side(minutes: int, later: bool) -> Plan:
        whole, rest = (Const((Decimal(each),)) for each in divmod(minutes, 60))
        operator: Operator = ">=" if later else "<"
        if not minutes % 60:
            return Apply(operator, (hour, whole))
        require(not isinstance(hour, Get), "the data has only the hour")
        within = Apply(operator, (Apply("minute", (Get(THIS, name),)), rest))
        beyond = Apply(">" if later else "<", (hour, whole))
        return Apply("or", (beyond, Apply("and", (equals(hour, whole), within))))

    ends = [f"{minutes // 60}:{minutes % 60:02}" for minutes in hours]
    c.mark(Remark("assumed_hours", f"The time is from {ends[0]} until just before {ends[1]}."))
    if not hours.start % 60 and hours.end - hours.start == 60:
        return equals(hour, Const((Decimal(hours.start // 60),)))
    sides = [side(hours.start, True)] if hours.start else []
    sides += [side(hours.end, False)] if hours.end < _DAY else []
    require(sides, "it is the whole day")
    return joint("and" if hours.start < hours.end else "or", sides)


@TIMING.rule("HOURS", "How many rides started after 9pm?")
@PREFIX.rule("HOURS", "number of morning rides", cost=costs.UNUSUAL)
def in_hours(c: Context, head: Head, hours: Phrase[Hours]) -> Limit:
    path, name = clock_of(c, head)
    test = _test(c, hours(), end_of(path, head.type), name)
    return Limit((Condition(path, test, period=True),))


@OBJECT.rule("its? FIELD be|'of? HOURS", "number of rides with an end time before 9:30")
@TIMING.rule("FIELD be? HOURS", "number of rides, end time before 9:30")
def field_in_hours(c: Context, head: Head, field: Phrase[Measure], hours: Phrase[Hours]) -> Limit:
    measure = bound(c, head, field())
    if not isinstance(measure, Measure) or not isinstance(measure.value, Get):
        decline("it is no stored time")
    owner, name = measure.thing.type, attribute_of(measure.value) or ""
    require(tells_the_time(c, owner, name), "it has no time of day")
    rows = limited(c, measure.thing, where(_test(c, hours(), owner, name)))
    return replace(along(c, head, measure.path or (), rows), head=None)
