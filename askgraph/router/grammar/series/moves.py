"""Rises and falls: the biggest, when they came, how long they went on, and compound growth."""

from decimal import Decimal
from functools import partial

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Operator,
    Plan,
    Project,
    Query,
    Rank,
    map_free,
)
from askgraph.router.composing.comparisons import judge
from askgraph.router.composing.figures import applied
from askgraph.router.composing.ranking import count_of
from askgraph.router.composing.testing import in_time
from askgraph.router.composing.timelines import is_standing
from askgraph.router.grammar.categories import FORMULA, PREDICATE
from askgraph.router.grammar.comparing.changes import grew
from askgraph.router.grammar.comparing.sides import Sides
from askgraph.router.grammar.series.trends import Traced, figure_said, grain_said, merged
from askgraph.router.grammar.series.windows import OVER_TIME, within
from askgraph.router.meaning.values import (
    Calculation,
    Fixed,
    Head,
    Limit,
    Quantity,
    Subject,
    Test,
    Thing,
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

MOVED = Category[Traced]("MOVED")  # [when] did revenue fall in 2024
LEVEL = Category[Test]("LEVEL")  # reach 100, go above 100
_ZERO = Const((Decimal(0),))


def _series(c: Context, traced: Traced) -> Series:
    """With no period of its own, a change "in 2020" is from 2019, where it is things that move."""
    trend, quantity = traced
    require(trend.kind in ("change", "growth"), "it is no rise or fall")
    if not (trend.grain or trend.step or is_split_in_time(c, quantity)):
        regular = all(c.schema.by_name[x.thing.type].series for x in leaves(quantity))
        if splits_in([quantity]):
            trend = replace(trend, step=sole_period(quantity) or decline("it names no one period"))
        else:
            require(regular, "it does not say from what period to what")
    return Series(c, quantity, trend, looks_back=True)


def _moves(series: Series, sign: str) -> Plan:
    return Apply("<" if sign == "-" else ">", (series.value, series.previous()))


def _greatest(c: Context, traced: Traced, count: int = 1) -> Query:
    series, trend = _series(c, traced), traced.trend
    by = change = series.change(relative=trend.kind == "growth")
    if not trend.sign and not typed(c).has("'growth"):
        by = Apply("abs", (change,))
    tests = [_moves(series, trend.sign)] if trend.sign else []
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
    "stuff=STUFF early=SLOTS? aux? sign=grow by_most|fastest? trend=TRENDS? late=SLOTS? "
    "again=TRENDS?",
    "In which months did quantity fall?",
)
@MOVED.rule(
    "sign=grow by_most|fastest? 'in|its|'by? stuff=STUFF by_most|fastest? trend=TRENDS? "
    "late=SLOTS?",
    "Which category grew the most in quantity in April 2025?",
)
def moved(
    c: Context, stuff: Phrase[Quantity], early: Phrase[Limit] | None, sign: str,
    trend: Phrase[Trend] | None, late: Phrase[Limit] | None, again: Phrase[Trend] | None,
) -> Traced:  # fmt: skip
    require(not typed(c).has("'change|changed"), "a change may be either way")
    own = Trend("growth" if typed(c).has("fastest") else "change", sign=sign)
    return Traced(
        merged(own, trend and trend(), again and again()), figure_said(c, stuff, early, late)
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
    series = _series(c, traced)
    found = series.groups(_moves(series, traced.trend.sign))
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
    series = _series(c, traced)
    once = sole_period(traced.quantity) == series.grain and len(series.others) == 1
    require(once or not series.others, "it would count periods and things together")
    return Project(None, (Aggregate("count", series.groups(_moves(series, traced.trend.sign))),))


def _longest(series: Series, holds: Plan) -> Query:
    """The streak's last period, and its length. It is counted within the periods that are shown."""
    length = series.window("streak", value=series.while_shown(holds))
    return Project(Rank(series.groups(holds), length), (*series.keys, length))


@OVER_TIME.rule(
    "'longest streak 'of on_end? grain=grain? 'of|with? sign=heading stuff=STUFF slots=SLOTS?",
    "longest run of months of rising quantity",
)
@OVER_TIME.rule(
    "'longest streak 'of on_end? grain=grain? 'of|with? said=TRACED",
    "longest streak of monthly falls in quantity",
)
@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? grain=grain on_end? where|that? said=MOVED",
    "most consecutive months that quantity rose",
)
def longest_move(
    c: Context, grain: str | None, sign: str | None, stuff: Phrase[Quantity] | None,
    slots: Phrase[Limit] | None, said: Phrase[Traced] | None,
) -> Query:  # fmt: skip
    require(typed(c).has("streak|on_end"), "nothing says that they follow one another")
    trend, quantity = said() if said else (Trend("change"), figure_said(c, stuff, slots))
    trend = merged(trend, Trend(grain=grain_said(grain), sign=sign or ""))
    require(trend.sign or trend.kind == "growth", "a change may be either way")
    series = _series(c, Traced(trend, quantity))
    return _longest(series, _moves(series, trend.sign))


def _passes(c: Context, series: Series, value: Plan, test: Test) -> Plan:
    fact = series.measures[0]
    own = fact.value or Aggregate("count", THIS)  # of one row, which says what its unit is

    def of_period(plan: Plan) -> Plan:
        return value if plan == own else map_free(plan, of_period)

    return of_period(judge(c, test, Subject(own, Thing(fact.thing.type), fact)))


@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? $grain on_end? with|where|that STUFF be? LEVEL? "
    "SLOTS?",
    "longest streak of months with quantity over 80",
)
def longest_spell(
    c: Context, grain: str, stuff: Phrase[Quantity], level: Phrase[Test] | None,
    slots: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    require(typed(c).has("streak|on_end"), "nothing says that they follow one another")
    series = Series(c, figure_said(c, stuff, slots), Trend(grain=grain_said(grain)), False)
    require(
        not series.counts_gaps or not level or level().operator in (">", ">="), "a gap may pass"
    )
    holds = (
        _passes(c, series, series.value, level()) if level else Apply(">", (series.value, _ZERO))
    )
    return _longest(series, holds)


@LEVEL.rule("get_to? TEST", "When did monthly quantity first go above 150?")
def level(c: Context, test: Phrase[Test]) -> Test:
    found = test()
    numbers = all(isinstance(x, Value) and x.number is not None for x in found.operands)
    require(found.operator in ("<", "<=", ">", ">=") and numbers, "it is no bound on a number")
    return found


@LEVEL.rule("$reach VALUE", "When did cumulative quantity reach 500?")
def reaching(c: Context, operator: Operator, value: Phrase[Value]) -> Test:
    require(value().number is not None, "it is no number")
    return Test(operator, (value(),))


@OVER_TIME.rule(
    "'when aux trend=TRENDS? 'of? stuff=STUFF early=SLOTS? end=latest? test=LEVEL "
    "again=first_time? late=SLOTS?",
    "When did monthly quantity first go above 150?",
    "When did cumulative quantity reach 500?",
)
@OVER_TIME.rule(
    "prep? what grain=grain aux trend=TRENDS? 'of? stuff=STUFF early=SLOTS? end=latest? test=LEVEL "
    "again=first_time? late=SLOTS?",
    "In which month did quantity first exceed 150?",
)
@OVER_TIME.rule(
    "'when? be? end=latest grain=grain|'time where|that|with? trend=TRENDS? stuff=STUFF "
    "early=SLOTS? be? test=LEVEL late=SLOTS?",
    "What was the last month when quantity was over 150?",
)
def first_passed(
    c: Context, grain: str | None, trend: Phrase[Trend] | None, stuff: Phrase[Quantity],
    early: Phrase[Limit] | None, end: str | None, test: Phrase[Test], again: str | None,
    late: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    asked = Trend(grain=grain_said(None if grain == "time" else grain))
    said, quantity = merged(asked, trend and trend()), figure_said(c, stuff, early, late)
    running = said.kind == "running"
    require(running or not (said.kind or said.step), "only a total or a running total is tested")
    require(end or again or running or typed(c, test).opens("reach"), "it asks for every time")
    regular = all(c.schema.by_name[x.thing.type].series for x in leaves(quantity))
    timed = said.grain or is_split_in_time(c, quantity)
    require(running or regular or timed, "it does not say in what period")
    series = Series(c, quantity, said, looks_back=False)
    value = series.window(said.function) if running else series.value
    passing = series.groups(_passes(c, series, value, test()))
    found = Rank(passing, series.along, (end or again) == "+", within=series.others)
    return Project(found, (*series.keys, value))


@FORMULA.rule(
    "cagr 'of|'in|'for? STUFF 'from|between|'over? DATE until|'and|- DATE",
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
    quantity = map_leaves(figure_said(c, stuff), partial(per_period, c))
    sides = (
        applied(c, quantity, Said(c.span, partial(in_time, c, test=Test("=", (each,)))))
        for each in ends
    )
    return Calculation("compound", (*sides, Fixed(Const((Decimal(years),)))))


@PREDICATE.rule(
    "put_on by_most STUFF SIDES",
    "tanks: Which depot added the most stock from January to February?",
)
def added_most(c: Context, head: Head, stuff: Phrase[Quantity], sides: Phrase[Sides]) -> Limit:
    """Of a flow in a log, "added" would speak of the total."""
    for leaf in leaves(stuff()):
        listed = leaf.value is not None and c.schema.by_name[leaf.thing.type].series
        require(listed, "only a figure that is given for each date is added to")
        require(typed(c).opens("'added") or is_standing(c, leaf), "what is gained may be a total")
    return grew(c, head, "+", "by_most", stuff, sides, None)
