"""Rises and falls: the biggest, when they came, and compound growth."""

from datetime import timedelta
from decimal import Decimal
from functools import partial
from typing import cast

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    Aggregate,
    Apply,
    Const,
    Plan,
    Project,
    Query,
    Rank,
)
from askgraph.router.composing.figures import applied
from askgraph.router.composing.ranking import count_of
from askgraph.router.composing.testing import in_time
from askgraph.router.composing.timelines import has_series, is_standing, latest_period
from askgraph.router.grammar.categories import FORMULA, PREDICATE, SIDES
from askgraph.router.grammar.comparing.changes import grew
from askgraph.router.grammar.comparing.sides import Sides
from askgraph.router.grammar.series.trends import Traced, figure_said, merged
from askgraph.router.grammar.series.windows import OVER_TIME, within
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Calculation,
    Fixed,
    Head,
    Limit,
    Measure,
    Operand,
    Quantity,
    Test,
    Value,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import splits_in
from askgraph.router.planning.series import (
    Series,
    Trend,
    is_split_in_time,
    per_period,
    sole_period,
)
from askgraph.router.text.periods import moved as shifted

_DAY = timedelta(1)
MOVED = Category[Traced]("MOVED")  # [when] did revenue fall in 2024


def moving_series(c: Context, traced: Traced) -> Series:
    """With no period of its own, a change "in 2020" is from 2019, where it is things that move."""
    trend, quantity = traced
    require(trend.kind in ("change", "growth"), "it is no rise or fall")
    if not (trend.grain or trend.step or is_split_in_time(c, quantity)):
        regular = all(c.schema.by_name[x.thing.type].series for x in leaves(quantity))
        if splits_in([quantity]):
            trend = replace(
                trend, step=sole_period(c, quantity) or decline("it names no one period")
            )
        else:
            require(regular, "it does not say from what period to what")
    return Series(c, quantity, trend, looks_back=True)


def moves(series: Series, sign: str) -> Plan:
    return Apply("<" if sign == "-" else ">", (series.value, series.previous()))


def _greatest(c: Context, traced: Traced, count: int = 1) -> Query:
    series, trend = moving_series(c, traced), traced.trend
    by = change = series.change(relative=trend.kind == "growth")
    if not trend.sign and not typed(c).has("'growth"):
        by = Apply("abs", (change,))
    tests = [moves(series, trend.sign)] if trend.sign else []
    ranked = Rank(series.groups(*tests), by, trend.sign != "-", count)
    return Project(ranked, (*series.keys, change))


@OVER_TIME.rule(
    "top? count=NUMBER? sharpest said=TRACED",
    "What was the biggest one-month rise in quantity?",
    "!What was the biggest rise in quantity?",
)
@OVER_TIME.rule(
    "early=SLOTS? ,? prep? what count=NUMBER? keys=KEYS slots=SLOTS? aux? we? "
    "have|saw|see|showed|posted sharpest said=TRACED",
    "Which month had the biggest drop in quantity?",
    "Which category had the biggest rise in quantity in April 2025?",
)
@OVER_TIME.rule(
    "count=NUMBER? keys=KEYS slots=SLOTS? with sharpest said=TRACED",
    "month with the highest growth in quantity",
)
@OVER_TIME.rule(
    "'when aux we? have|see? sharpest said=TRACED", "When was the biggest monthly fall in quantity?"
)
def biggest(
    c: Context, early: Phrase[Limit] | None, count: Phrase[Value] | None,
    keys: Phrase[Limit] | None, slots: Phrase[Limit] | None, said: Phrase[Traced],
) -> Query:  # fmt: skip
    traced = within(c, said, keys, slots, early)
    words = typed(c).until(said)
    require(not words.ends("'worst") or traced.trend.sign == "-", "only a fall is the worst")
    require(not (splits_in([said().quantity]) and keys), "it is split twice")
    if not keys:
        plain = all(is_split_in_time(c, x) for x in leaves(traced.quantity) if x.thing.limit.splits)
        require(plain, "it may ask for the biggest of each")
    if words.ends("'fastest"):
        traced = traced._replace(trend=replace(traced.trend, kind="growth"))
    return _greatest(c, traced, count_of(count()) if count else 1)


@MOVED.rule(
    "stuff=STUFF|it early=SLOTS? aux? sign=grow by_most|fastest? trend=TRENDS? late=SLOTS? "
    "again=TRENDS?",
    "In which months did quantity fall?",
)
@MOVED.rule(
    "sign=grow by_most|fastest? 'in|its|'by? stuff=STUFF by_most|fastest? trend=TRENDS? "
    "late=SLOTS?",
    "Which category grew the most in quantity in April 2025?",
)
@MOVED.rule(
    "sign=grow by_most|fastest trend=TRENDS? late=SLOTS?",
    "cocoa: Which day fell the most in 2025?",
    cost=costs.LOOSE,
)
def moved(
    c: Context, stuff: Phrase[Quantity] | str | None, early: Phrase[Limit] | None, sign: str,
    trend: Phrase[Trend] | None, late: Phrase[Limit] | None, again: Phrase[Trend] | None,
) -> Traced:  # fmt: skip
    require(not typed(c).has("'change|changed"), "a change may be either way")
    own = Trend("growth" if typed(c).has("fastest") else "change", sign=sign)
    return Traced(
        merged(own, trend() if trend else None, again() if again else None),
        figure_said(c, stuff, early, late),
    )


@OVER_TIME.rule(
    "prep? what keys=KEYS slots=SLOTS? 's|aux|saw? said=MOVED",
    "In which months did quantity fall?",
    "In which quarter did quantity grow fastest?",
)
@OVER_TIME.rule(
    "keys=KEYS slots=SLOTS? where|whose|that said=MOVED", "quarters when the number of orders rose"
)
@OVER_TIME.rule("'when aux last=latest? said=MOVED", "When did quantity fall quarter on quarter?")
def when_moved(
    c: Context, keys: Phrase[Limit] | None, slots: Phrase[Limit] | None, said: Phrase[Traced],
    last: str | None,
) -> Query:  # fmt: skip
    traced = within(c, said, keys, slots)
    if typed(c, said).has("by_most|fastest"):
        return _greatest(c, traced)
    series = moving_series(c, traced)
    found = series.groups(moves(series, traced.trend.sign))
    change = series.change(relative=traced.trend.kind == "growth")
    return Project(
        Rank(found, series.along, last == "+") if last else found, (*series.keys, change)
    )


@OVER_TIME.rule(
    "prep? how_many|number_of keys=KEYS slots=SLOTS? aux|where|whose|saw? said=MOVED",
    "In how many months in 2024 did quantity go up?",
)
@OVER_TIME.rule(
    "how_many|how times|'often aux said=MOVED", "How many times did quantity fall month on month?"
)
def how_often_moved(
    c: Context, keys: Phrase[Limit] | None, slots: Phrase[Limit] | None, said: Phrase[Traced]
) -> Query:
    traced = within(c, said, keys, slots)
    require(not typed(c, said).has("by_most|fastest"), "a ranking is not counted")
    series = moving_series(c, traced)
    once = sole_period(c, traced.quantity) == series.grain and len(series.others) == 1
    require(once or not series.others, "it would count periods and things together")
    return Project(None, (Aggregate("count", series.groups(moves(series, traced.trend.sign))),))


@FORMULA.rule(
    "cagr 'of|'in|'for? STUFF 'from|between|'over? DATE until|'and|- DATE in_percent?",
    "compound annual growth rate of quantity from 2024 to 2025",
    "!compound annual growth rate of quantity from March 2024 to May 2024",
)
@FORMULA.rule(
    "STUFF cagr 'from|between|'over? DATE until|'and|- DATE", "quantity CAGR 2024 to 2025"
)
def compound(
    c: Context, stuff: Phrase[Quantity], first: Phrase[Value], last: Phrase[Value]
) -> Quantity:
    ends = first(), last()
    start, end = (x.period or decline("it is no period") for x in ends)
    years = end.first.year - start.first.year
    alike = start.grain == end.grain and start.first.month == end.first.month
    require(alike and start.grain and years > 0, "the periods are not whole years apart")
    quantity = map_leaves(figure_said(c, stuff), partial(per_period, c, alone=False))
    sides = (
        applied(c, quantity, Said(c.span, partial(in_time, c, test=Test("=", (each,)))))
        for each in ends
    )
    return Calculation("compound", (*sides, Fixed(Const((Decimal(years),)))))


@PREDICATE.rule(
    "put_on by_most STUFF SIDES",
    "tanks: Which depot added the most stock from January to February?",
    needs=has_series,
)
def added_most(c: Context, head: Head, stuff: Phrase[Quantity], sides: Phrase[Sides]) -> Limit:
    """Of a flow in a log, "added" would speak of the total."""
    for leaf in leaves(stuff()):
        listed = leaf.value is not None and c.schema.by_name[leaf.thing.type].series
        require(listed, "only a figure that is given for each date is added to")
        require(typed(c).opens("'added") or is_standing(c, leaf), "what is gained may be a total")
    return grew(c, head, "+", "by_most", stuff, sides, None)


@PREDICATE.rule(
    "$grow $by_most|fastest unit=in_percent? SIDES",
    "quotes: Which symbol rose the most from January 2025 to March 2025?",
    cost=costs.LOOSE,
    needs=has_series,
)
def grew_unsaid(
    c: Context, head: Head, sign: str, most: str, sides: Phrase[Sides], unit: str | None
) -> Limit:
    stuff = Said(c.span, lambda _: per_period(c, cast(Measure, figure_said(c, None)), alone=False))
    return grew(c, head, sign, most, stuff, sides, unit)


@SIDES.rule(
    "WHEN versus|over|from same_stretch of|in? last|previous|prior 'year",
    "change in quantity in March 2025 against the same period last year",
)
@SIDES.rule(
    "WHEN versus|over|from same_stretch 'year 'before|earlier|ago",
    "growth in quantity from January to March 2025 compared with the same period a year earlier",
)
def against_a_year_before(c: Context, head: Head, when: Phrase[Test]) -> Sides:
    test = when()
    require(test.operator in ("=", "between"), "it is no one stretch of time")
    earlier = replace(test, operands=tuple(map(_a_year_before, test.operands)))
    return in_time(c, head, test), in_time(c, head, earlier)


def _a_year_before(value: Operand) -> Value:
    if not isinstance(value, Value) or value.period is None:
        decline("it is no period")
    first, after = (shifted(x, "year", -1) for x in (value.period.first, value.period.last + _DAY))
    return replace(value, period=value.period._replace(first=first, last=after - _DAY))


@SIDES.rule(
    "'since DATE",
    "quotes: How much has the ACME price changed since January 2025?",
    needs=has_series,
)
def since(c: Context, head: Head, when: Phrase[Value]) -> Sides:
    """From that period to the latest like it. In a log, the latest may be only part of one."""
    value = when()
    grain = value.period.grain if value.period else None
    require(typed(c).whole.has("grow|move"), "nothing changes")
    require(c.schema.by_name[head.type].series, "the latest period may not be whole")
    now = replace(value, period=latest_period(c, head, grain or decline("it is no one period")))
    return in_time(c, head, Test("=", (value,))), in_time(c, head, Test("=", (now,)))
