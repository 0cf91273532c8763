"""Days of the week, a month of any year, and a week that is named by one of its days."""

from datetime import timedelta
from typing import NamedTuple

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.clock import MonthOfYear, Weekday
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get, Plan
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.conditions import equals
from askgraph.router.composing.linking import date_of
from askgraph.router.grammar.categories import ADJUNCT, KEYS, PREFIX, WHEN
from askgraph.router.grammar.clock.cycles import part_of
from askgraph.router.grammar.frames.slots import SLOT, TIMING
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.values import Condition, Head, Limit, Split, Test, Thing, Value
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import Period, containing

_WEEK = Weekday.names


class Days(NamedTuple):
    """One or more stretches of the week, and the word that joined them."""

    parts: tuple[tuple[str, ...], ...]
    joiner: str = ""

    @property
    def halves_the_week(self) -> bool:
        return set(self.parts) == {_WEEK[:5], _WEEK[5:]}


DAYS = Category[Days]("DAYS")  # Mondays, Monday to Friday, weekdays versus weekends


@DAYS.rule("$days_of_week", "How many orders were placed on a Monday?")
def days(c: Context, names: str) -> Days:
    return Days((tuple(names.split()),))


@DAYS.rule("$days_of_week until|- $days_of_week", "number of orders from Friday to Monday")
def run_of_days(c: Context, first: str, last: str) -> Days:
    require(first in _WEEK and last in _WEEK, "a run is from one day to another")
    twice = (_WEEK * 2)[_WEEK.index(first) :]
    return Days((twice[: twice.index(last) + 1],))


@DAYS.rule(
    "$days_of_week $or|and|,|versus 'on|'at? DAYS",
    "How many orders were placed on a Monday or Friday?",
    "number of orders on weekdays vs weekends",
)
def several_days(c: Context, names: str, joiner: str, rest: Phrase[Days]) -> Days:
    others = rest()
    both = Days((tuple(names.split()), *others.parts), others.joiner or joiner)
    return both._replace(joiner="versus") if both.halves_the_week else both


def _named_days(c: Context, owner: str) -> list[tuple[str, dict[str, str]]]:
    """Each attribute that holds days' names, whole or cut short, with its spelling of each."""
    found = []
    for each in c.schema.by_name[owner].attributes:
        dayed = each.kind == "text" and c.world.words(owner, each.name) & listed(
            "timelines", "day name"
        )
        values = list(map(str, c.world.lookup.few_values(owner, each.name))) if dayed else []
        spelt = {x: v for v in values for x in _WEEK if x.lower().startswith(v.lower()) and v[1:]}
        if values and len(spelt) == len(values):
            found.append((each.name, spelt))
    return found


@ADJUNCT.rule(
    "'on|'at|'over|'during|'for|'in|from|'every? DAYS",
    "How many orders were placed on a Monday?",
    cost=costs.UNUSUAL,
)
@SLOT.rule("'on|'at|'over|'during|'for|'in|from DAYS", "number of orders by currency at weekends")
@PREFIX.rule("DAYS", "number of weekend orders", cost=costs.UNUSUAL)
def on_days(c: Context, head: Head, said: Phrase[Days]) -> Limit:
    found = said()
    require(not typed(c).before.ends("per|what|latest|'this|'next"), "it is no day of every week")
    key: Plan
    path: Hops
    if (named := _named_days(c, head.type)) and not c.world.dates(head.type):
        path, (name, spelt) = (), c.choose(named)
        key = Get(THIS, name)
    else:
        (path, name), spelt = date_of(c, head), {day: day for day in _WEEK}
        key = part_of(c, "weekday", end_of(path, head.type), name)

    def among(names: tuple[str, ...]) -> Plan:
        values = tuple(dict.fromkeys(spelt.get(day, day) for day in names))
        return equals(key, Const(values))

    test = among(sum(found.parts, ()))
    if found.joiner != "versus":
        return Limit((Condition(path, test, period=True),))
    if found.halves_the_week and isinstance(key, Apply):
        half = Thing(end_of(path, head.type), facet=replace(key, operator="part_of_week"))
        return Limit(splits=(Split(path, half),))
    require(all(len(part) == 1 for part in found.parts), "the sides are no single days")
    parts = tuple(map(among, found.parts))
    return Limit((Condition(path, test, period=True, parts=parts, joiner="versus", key=key),))


@KEYS.rule("DAYS", "number of orders by weekday vs weekend")
def halves_of_week(c: Context, head: Head, said: Phrase[Days]) -> Limit:
    require(said().halves_the_week, "only the two parts of the week split it")
    path, name = date_of(c, head)
    owner = end_of(path, head.type)
    return Limit(splits=(Split(path, Thing(owner, facet=part_of(c, "part_of_week", owner, name))),))


@TIMING.rule("during? DATE any_year", "number of orders in March of any year")
@TIMING.rule("during? 'any|'every DATE", "number of orders in any March")
def month_of_any_year(c: Context, head: Head, when: Phrase[Value]) -> Limit:
    period = when().period
    if period is None or not period.yearless or period.grain != "month":
        decline("it is no month without a year")
    path, name = date_of(c, head)
    month = part_of(c, "month_of_year", end_of(path, head.type), name)
    named = Const((MonthOfYear.names[period.first.month - 1],))
    return Limit((Condition(path, equals(month, named), period=True),))


@WHEN.rule(
    "during? $week_from|week_until DATE", "number of orders in the week starting 4 March 2024"
)
@WHEN.rule("during? 'week 'of when=DATE", "number of orders in the week of 6 March 2024")
def week(c: Context, end: str | None, when: Phrase[Value]) -> Test:
    value = when()
    if value.period is None or value.period.grain != "day":
        decline("a week is named by one of its days")
    day, rest = value.period.first, timedelta(6)
    ends = {"week_from": (day, day + rest), "week_until": (day - rest, day)}
    whole = Period(*ends[end]) if end else containing(day, "week")
    return Test("=", (replace(value, period=whole._replace(yearless=value.period.yearless)),))
