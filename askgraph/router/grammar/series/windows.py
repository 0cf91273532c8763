"""A figure with its change, its running total or its moving average, and its share or rank."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Function,
    Plan,
    Project,
    Query,
    Rank,
    Sort,
    Window,
)
from askgraph.router.composing.conditions import exists
from askgraph.router.composing.figures import applied, summed
from askgraph.router.composing.timelines import is_standing, names_neighbours, periods_named
from askgraph.router.grammar.categories import QUESTION
from askgraph.router.grammar.frames.frames import FRAMED
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.questions.which import question
from askgraph.router.grammar.series.trends import Traced, figure_said, merged
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import Limit, Measure, Quantity, leaves, map_leaves
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Category, Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import Grouping, splits_in
from askgraph.router.planning.series import Series, Trend, is_split_in_time, per_period, sole_period

OVER_TIME = Category[Query]("OVER_TIME")  # a whole question, less the words that open it
QUESTION.includes("lead? ask|what? be? OVER_TIME", "Show the quarterly running total of quantity")
FRAMED.includes("lead? ask|what? be? OVER_TIME", "Show the quarterly running total of quantity")


def within(c: Context, said: Phrase[Traced], *slots: Phrase[Limit] | None) -> Traced:
    trend, quantity = said()
    for slot in filter(None, slots):
        quantity = applied(c, quantity, slot)
    return Traced(trend, quantity)


def _changes(c: Context, traced: Traced) -> tuple[Series, Plan]:
    trend, quantity = traced
    split = is_split_in_time(c, quantity)
    if not (split or trend.grain or trend.step):
        trend = replace(trend, step=sole_period(c, quantity) or "")
    require(split or trend.grain or trend.step, "it does not say from what period to what")
    series = Series(c, quantity, trend, looks_back=True)
    one = sole_period(c, quantity) == series.grain and not (split or trend.recorded)
    one = one and trend.step in ("", series.grain)
    c.charge(costs.UNLIKELY * bool(one and trend.kind))  # a single figure says it better
    pair = names_neighbours(c) and periods_named(c)[0].grain == series.grain
    require(split or not pair, "the change between two periods is a single figure")
    change = series.change(relative=trend.kind != "change")
    return series, change


@OVER_TIME.rule(
    "TRACED",
    "quarter on quarter growth in quantity",
    "!running total of the average freight by month",
)
@OVER_TIME.rule(
    "before=SLOTS ,? ask|what? be? TRACED", "In 2025, show the monthly change in quantity"
)
def table(c: Context, said: Phrase[Traced], before: Phrase[Limit] | None) -> Query:
    traced = within(c, said, before)
    trend = traced.trend
    if trend.kind == "running":
        return _running(c, traced)
    if trend.kind == "moving":
        return _moving(c, traced)
    require(trend.sign != "-", "a fall is ranked or tested, and not listed")
    series, change = _changes(c, traced)
    shown = (series.value, change) if trend.kind else (series.value, series.previous(), change)
    return Project(series.groups(exists(series.previous())), (*series.keys, *shown))


def _running(c: Context, traced: Traced) -> Query:
    trend, quantity = traced
    require(not trend.step, "a running total looks back all the way")
    if trend.plain and not trend.grain and not is_split_in_time(c, quantity):
        require(isinstance(quantity, Measure), "a share or a ratio does not accumulate")
        require(not any(is_standing(c, x) for x in leaves(quantity)), "only a flow accumulates")
        return question(c, Said(c.span, lambda _: figure(c, summed(c, quantity, always=True))))
    series = Series(c, quantity, trend, looks_back=False)
    return Project(series.groups(), (*series.keys, series.value, series.window(trend.function)))


def _moving(c: Context, traced: Traced) -> Query:
    trend, quantity = traced
    require(trend.span > 1, "it does not say over how many periods")
    series = Series(c, quantity, trend, looks_back=True)
    require(
        trend.function != "sum" or all(x.function in ("sum", "count") for x in series.measures),
        "only a flow has a moving total",
    )
    window = series.window(trend.function, trend.span * series.periods_in_step())
    c.mark(Remark("over_time", "Each window ends at its own period, and is shorter at the start."))
    if trend.latest and not (trend.grain or is_split_in_time(c, quantity)):
        last = Rank(series.groups(), series.along, within=series.others)
        return Project(last, (*series.keys, window))
    return Project(series.groups(), (*series.keys, series.value, window))


@OVER_TIME.rule("$function TRACED", "average quarter on quarter growth in quantity")
def typical_change(c: Context, function: Function, said: Phrase[Traced]) -> Query:
    traced = said()
    require(function in ("average", "median"), "changes have only an average or a median")
    require(traced.trend.kind in ("change", "growth") and traced.trend.sign != "-", "no change")
    series, change = _changes(c, traced)
    require(not series.others, "each series has its own average")
    return Project(None, (Aggregate(function, series.groups(), change),))


@OVER_TIME.rule(
    "what=percent|ranks|ranking of|'by? stuff=STUFF slots=SLOTS? ,? 'within each|its? outer=KEYS "
    "late=SLOTS?",
    "share of quantity by product within each category",
)
@OVER_TIME.rule(
    "each? inner=KEYS 's? what=percent|ranks of|'by|'in stuff=STUFF 'within|'in each|its "
    "outer=KEYS late=SLOTS?",
    "each product's share of quantity within its category",
)
@OVER_TIME.rule(
    "what=ranks|ranking of? each? inner=KEYS 'by stuff=STUFF 'within each|its? outer=KEYS "
    "late=SLOTS?",
    "rank products by quantity within each category",
)
def among_peers(
    c: Context, what: str, stuff: Phrase[Quantity], slots: Phrase[Limit] | None,
    inner: Phrase[Limit] | None, outer: Phrase[Limit], late: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    quantity = figure_said(c, stuff, slots, inner, late)
    own = {split.key for split in splits_in([quantity])}
    require(len(own) == 1, "it needs one key to vary")
    quantity = map_leaves(applied(c, quantity, outer), lambda leaf: per_period(c, leaf))
    grouping = Grouping(c, [quantity])
    require(len(grouping.keys) > 1, "both keys are the same")
    along, value = grouping.keys[grouping.things.index(own.pop())], grouping.value(quantity)
    keys = [key for key in grouping.keys if key != along]
    found: Plan = Window(THIS, "rank", value, along)
    if what == "percent":
        adds = isinstance(value, Aggregate) and value.function in ("sum", "count")
        require(adds and not typed(c, stuff).has("distinct"), "only a total has shares")
        found = Apply("percent", (value, Window(THIS, "total", value, along)))
    order = (*map(Sort, keys), Sort(value, True))
    return Project(grouping.of, (*keys, along, value, found), order)


@OVER_TIME.rule(
    "how|how_many aux stuff=STUFF|it early=SLOTS? sign=evolve|grow trend=TRENDS? late=SLOTS?",
    "How did quantity change quarter on quarter?",
)
def how_it_moved(
    c: Context, stuff: Phrase[Quantity] | str, early: Phrase[Limit] | None, sign: str,
    trend: Phrase[Trend] | None, late: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    said, quantity = trend() if trend else Trend(), figure_said(c, stuff, early, late)
    require(sign != "-" and not typed(c).has("'over 'time"), "it asks for no list of changes")
    require(said.step or (sign == "+" and not typed(c).has("evolve")), "it asks for the values")
    growth = Trend("growth" if typed(c).has("'grow|grown") else "change")
    return table(c, Said(c.span, lambda _: Traced(merged(growth, said), quantity)), None)
