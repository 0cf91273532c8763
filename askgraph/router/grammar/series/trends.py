"""The words for an operation over time, and the figure that they are said of."""

from dataclasses import fields
from typing import NamedTuple, cast

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Get, WindowFunction
from askgraph.router.composing.figures import applied, counted_or_summed
from askgraph.router.composing.ranking import count_of
from askgraph.router.composing.timelines import main_figures
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Taken
from askgraph.router.meaning.values import Limit, Measure, Quantity, Thing, Value
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.series import GRAINS, OWN, Trend


class Traced(NamedTuple):
    trend: Trend
    quantity: Quantity


STRETCH = Category[Trend]("STRETCH")  # 7 day, 30 trading days
TREND = Category[Trend]("TREND")  # running total, month on month, percentage drop
TRENDS = Category[Trend]("TRENDS")
TRACED = Category[Traced]("TRACED")  # the running total of revenue by month
_UNSAID = Trend()


def merged(*trends: Trend | None) -> Trend:
    """All that the phrases say, which must agree. A change "in percent" is growth."""
    found = _UNSAID
    for trend in filter(None, trends):
        if {found.kind, trend.kind} == {"change", "growth"}:
            found, trend = replace(found, kind="growth"), replace(trend, kind="growth")
        for name in (each.name for each in fields(Trend)):
            old, new, unsaid = (getattr(x, name) for x in (found, trend, _UNSAID))
            require(unsaid in (old, new) or old == new, "two operations are asked for")
            found = found if new == unsaid else replace(found, **{name: new})
    return found


def grain_said(grain: str | None) -> str:
    require(grain in (None, OWN, *GRAINS), "such periods do not follow one another")
    return grain or ""


@TRENDS.rule("TREND ,? TRENDS?", "year over year percent change in the number of orders by month")
def trends(c: Context, first: Phrase[Trend], rest: Phrase[Trend] | None) -> Trend:
    require(not typed(c).ends(","), "a comma ends no phrase")
    c.mark(Taken(first.span, "an operation over time"))
    return merged(first(), rest() if rest else None)


@TREND.rule("cumulative|running", "cumulative number of orders by month in 2024")
def running(c: Context) -> Trend:
    return Trend("running", plain=typed(c).opens("cumulative"))


@TREND.rule("$so_far", "running maximum of the number of orders by quarter")
def so_far(c: Context, function: WindowFunction) -> Trend:
    return Trend("running", function)


@TREND.rule("$periodic", "quarterly running total of quantity")
def each_period(c: Context, grain: str) -> Trend:
    return Trend(grain=grain_said(grain))


@STRETCH.rule("NUMBER -? $grain", "3 month moving average of the number of orders in 2025")
@STRETCH.rule(
    "NUMBER -? days=recorded", "cocoa: moving average of the price over the last 5 trading days"
)
def stretch(c: Context, number: Phrase[Value], grain: str | None, days: str | None) -> Trend:
    step, span = grain_said(grain or days), count_of(replace(number(), unit=None))
    return Trend("moving", step=step, span=span, recorded=bool(days))


@TREND.rule(
    "moving? STRETCH moving? $function|moving_average?",
    "3 month moving average of the number of orders in 2025",
)
@TREND.rule("moving $function STRETCH?", "rolling total of quantity by quarter over 2 quarters")
def moving(c: Context, first: Phrase[Trend] | str, second: Phrase[Trend] | str | None) -> Trend:
    said = next((x for x in (first, second) if isinstance(x, str)), "sum")
    function = "average" if said == "moving_average" else said
    require(typed(c).has("moving|moving_average") or function == "average", "nothing moves")
    require(not typed(c).reads("running|so_far"), "with no span, it runs from the start")
    require(function in ("sum", "average", "minimum", "maximum"), "no window has that function")
    spans = (x() for x in (first, second) if x and not isinstance(x, str))
    return merged(Trend("moving", cast(WindowFunction, function)), *spans)


@TREND.rule(
    "'over|'of|'for|'with|'using last=last|past|latest|previous? STRETCH window?",
    "rolling total of quantity by quarter over 2 quarters",
    cost=costs.MENTION,
)
def over_stretch(c: Context, last: str | None, said: Phrase[Trend]) -> Trend:
    require(typed(c).before.has("moving"), "nothing moves")
    return replace(said(), latest=bool(last))


@TREND.rule("$on_previous", "quarter on quarter growth in quantity")
@TREND.rule("in? $one_step", "What was the biggest one-month rise in quantity?")
@TREND.rule(
    "versus|'from|'over|'on|'than previous|prior|preceding $grain",
    "change in quantity from the previous quarter",
)
@TREND.rule(
    "versus|'from|'over|'on|'than $grain 'before|earlier",
    "quantity by month in 2025 compared with a year earlier",
)
@TREND.rule(
    "'from 'one? $grain 'to grain|'next",
    "growth in quantity from quarter to quarter",
    "change in quantity from one quarter to the next",
)
def on_previous(c: Context, grain: str) -> Trend:
    moved = typed(c).whole.has("move|grow") or not typed(c).ends("one_step")
    require(moved, "nothing moves in that one period")
    return Trend(step=grain_said(grain))


@TREND.rule(
    "versus|'from|'over|'on|'than 'same $grain|'period|'time of|in? last|previous|prior 'year",
    "number of orders in 2025 against the same month last year",
)
@TREND.rule(
    "versus|'from|'over|'on|'than 'same $grain|'period|'time 'year 'before|earlier|ago",
    "quarterly quantity compared with the same quarter a year earlier",
)
def on_last_year(c: Context, grain: str) -> Trend:
    split = typed(c).whole.has("periodic") or typed(c).whole.has("per grain")
    require(split or grain in GRAINS, "one period is set against another")
    return Trend(step="year", grain=grain if grain in GRAINS else "")


@TREND.rule("$relatively|absolutely? $move", "quarter on quarter growth in quantity")
def move(c: Context, manner: str | None, word: str) -> Trend:
    relative = manner == "relatively" or (word == "growth" and not manner)
    return Trend("growth" if relative else "change", sign=word if word in "+-" else "")


@TREND.rule("$in_percent|in_absolute", "quarterly change in quantity, in percent")
def manner(c: Context, word: str) -> Trend:
    require(typed(c).before.has("move|grow|on_previous"), "no change is spoken of")
    return Trend("growth" if word == "in_percent" else "change")


def figure_said(
    c: Context, stuff: Phrase[Quantity] | str | None, *slots: Phrase[Limit] | None
) -> Quantity:
    """The figure within its slots. Unsaid, or as "it", it is the main one of a series."""
    quantity = stuff() if stuff and not isinstance(stuff, str) else None
    if quantity is None:
        owners = [x.name for x in c.schema.types if x.series]
        quantity = _main_figure(c, Thing(c.choose(owners, "no figure is named"), spoken=False))
    elif isinstance(quantity, Measure) and quantity.value is None and not typed(c).has("count"):
        thing = quantity.thing
        listed = c.schema.by_name[thing.type].series and thing.facet is None
        quantity = _main_figure(c, thing) if listed else counted_or_summed(c, thing)
    for slot in filter(None, slots):
        quantity = applied(c, quantity, slot)
    return quantity


def _main_figure(c: Context, thing: Thing) -> Measure:
    """A series has a row for each date, so it is never the number of its rows that moves."""
    names = main_figures(c, c.schema.by_name[thing.type])
    return Measure(replace(thing, spoken=False), Get(THIS, c.choose(names, "no figure is named")))


@TRACED.rule(
    "first=TRENDS 'of|'in|'for? stuff=STUFF early=SLOTS? ,? second=TRENDS? late=SLOTS?",
    "cumulative number of orders by month in 2024",
)
@TRACED.rule(
    "stuff=STUFF early=SLOTS? ,|'as|'with|'and? its? second=TRENDS late=SLOTS?",
    "number of orders by quarter, cumulative",
)
@TRACED.rule(
    "first=TRENDS early=SLOTS 'of|'in|'for stuff=STUFF late=SLOTS?",
    "running total by quarter of quantity",
    cost=costs.LOOSE,
)
@TRACED.rule(
    "first=TRENDS early=SLOTS? second=TRENDS?",
    "cocoa: biggest daily rise in 2024",
    cost=costs.LOOSE,
)
def traced(
    c: Context, first: Phrase[Trend] | None, stuff: Phrase[Quantity] | None,
    early: Phrase[Limit] | None, second: Phrase[Trend] | None, late: Phrase[Limit] | None,
) -> Traced:  # fmt: skip
    trend = merged(first() if first else None, second() if second else None)
    require(trend.kind or trend.step, "no operation is asked for")
    return Traced(trend, figure_said(c, stuff, early, late))
