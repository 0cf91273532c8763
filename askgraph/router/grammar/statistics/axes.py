"""A figure and its split in the words of a chart: "against", "on the x axis", "over time"."""

from datetime import date
from math import inf

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get, Operator
from askgraph.reasoning.algebra.shapes import PERIODS
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_measurement,
    is_number,
    is_tally,
)
from askgraph.router.composing.figures import applied, counted_or_summed
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import date_of
from askgraph.router.grammar.categories import AMOUNT, ASKED, KEYS, REQUEST
from askgraph.router.grammar.frames.slots import SLOT
from askgraph.router.grammar.limits.splits import key
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Split,
    Thing,
    is_total,
    leaves,
    map_leaves,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import is_year

# Each with the most days that it is used for.
_GRAINS: tuple[tuple[Operator, float], ...] = (("day", 62), ("month", 3 * 366), ("year", inf))


def _figure(c: Context, stuff: Phrase[Quantity]) -> Quantity:
    """What is drawn for each key: an amount is added up, and any other number is averaged."""

    def drawn(leaf: Measure) -> Measure:
        require(is_number(c, leaf), "only a number is drawn")
        kinds = leaf.value is None and leaf.thing.facet is not None
        require(not kinds or typed(c, stuff).has("number_of|count"), "the values are no figure")
        if leaf.value is None and leaf.thing.facet is None:
            return (
                leaf if typed(c, stuff).has("number_of|count") else counted_or_summed(c, leaf.thing)
            )
        if leaf.function or adds_up(c, leaf):
            return replace(leaf, function=leaf.function or "sum")
        c.mark(Remark("assumed_average", "The number does not add up, so it is averaged."))
        return replace(leaf, function="average")

    inside = typed(c).before.ends("function 'of? the? ,?") and not typed(c, stuff).opens("function")
    require(not inside, "the function before it says what is drawn")
    found = settled(stuff())
    counts = [x for x in leaves(found) if x.value is None and x.thing.facet is not None]
    require(
        not any(is_number(c, Measure(x.thing, x.thing.facet)) for x in counts), "it is an amount"
    )
    return map_leaves(found, drawn)


def _along(c: Context, figure: Quantity, keys: Phrase[Limit]) -> Quantity:
    def split(head: Head) -> Limit:
        limit = keys(head)
        for each in limit.splits:
            require(each.key.limit == NO_LIMIT, "an axis has every value")
            require(not is_measurement(c, each.key), "a measurement is no kind to split by")
            require(each.path or each.key.facet, "each row would be its own group")
        return limit

    return applied(c, figure, Said(keys.span, split))


@AMOUNT.rule(
    "STUFF versus|based_on|'over|'to|with|'per its? KEYS",
    "average salary vs city",
    "Plot average salary against city",
    cost=costs.UNUSUAL,
)
@AMOUNT.rule(
    "keys=KEYS versus|'by|'and stuff=STUFF", "Plot city by average salary", cost=costs.UNUSUAL
)
@AMOUNT.rule(
    "'compare|relationship between? STUFF with|'and KEYS",
    "Show the relationship between average salary and city",
    cost=costs.UNUSUAL,
)
def against(c: Context, stuff: Phrase[Quantity], keys: Phrase[Limit]) -> Quantity:
    charted, figure = "chart" in c.setting.floats, stuff()
    first, second = sorted((stuff, keys), key=lambda each: each.span)
    link = typed(c, first).after.until(second)
    stated = is_total(figure) and typed(c, stuff).has("function|number_of|count")
    require(stated or (charted and first is stuff), "it may be set beside another figure")
    loose = link.has("'to|'by|'and|with") and not link.has("based_on|versus")
    require(charted or not loose or typed(c).opens("'compare|relationship"), "no chart has axes")
    plain = any(x.value and not (x.implied or adds_up(c, x)) for x in leaves(figure))
    paired = plain and not stated and link.has("versus|'to|with")
    require(not paired, "two plain numbers are set side by side")
    drawn = _along(c, _figure(c, Said(stuff.span, lambda _: figure)), keys)
    splits = [split for leaf in leaves(drawn) for split in leaf.thing.limit.splits]
    if link.has("'per"):  # any other "per" splits by its own rule, or divides
        tallies = is_tally(c, splits[-1].key) and not adds_up(c, next(leaves(figure)))
        require(tallies and all(x.function == "average" for x in leaves(figure)), "it is a rate")
    amounts = (Measure(x.key, x.key.facet) for x in splits if isinstance(x.key.facet, Get))
    both = any(adds_up(c, x) for x in amounts) and any(
        x.function != "average" for x in leaves(figure)
    )
    require(charted or link.has("'per|based_on") or not both, "both may be totals")
    return drawn


@AMOUNT.rule(
    "with? axis on_axis? keys=KEYS 'and? axis on_axis? stuff=STUFF",
    "Bar chart, x axis city, y axis average salary",
)
@AMOUNT.rule(
    "with? axis on_axis? STUFF 'and? axis on_axis? KEYS",
    "Bar chart, y axis average salary, x axis city",
)
@AMOUNT.rule(
    "keys=KEYS 'on|'as axis 'and? stuff=STUFF 'on|'as axis",
    "Bar chart with city on the x axis and average salary on the y axis",
)
@AMOUNT.rule(
    "STUFF 'on|'as axis 'and? KEYS 'on|'as axis",
    "Bar chart with average salary on the y axis and city on the x axis",
)
@AMOUNT.rule(
    "'how aux STUFF evolve by|with|'across|'over|'between KEYS",
    "How does the average salary vary by city?",
)
def on_axes(c: Context, stuff: Phrase[Quantity], keys: Phrase[Limit]) -> Quantity:
    return _along(c, _figure(c, stuff), keys)


@AMOUNT.rule("KEYS 'count|'counts", "Bar chart of segment count")
def count_of_each(c: Context, keys: Phrase[Limit]) -> Quantity:
    """One count is no chart, so it is that of each value."""
    require("chart" in c.setting.floats, "only a chart counts each value")
    require(not typed(c).after.opens("'by|'per|versus") and not typed(c).before.has("per|versus"),
            "the count has another split")  # fmt: skip
    owner = c.choose([each.name for each in c.schema.types])
    limit = keys(Head(owner))
    require(all(x.key.facet and not x.path for x in limit.splits), "it is no value of the rows")
    return _along(c, counted(Thing(owner)), Said(keys.span, lambda _: limit))


@SLOT.rule("KEYS 'wise", "number of orders currency wise", "year-wise German revenue")
def wise(c: Context, head: Head, keys: Phrase[Limit]) -> Limit:
    return keys(head)


@ASKED.rule("ASKED 'histogram", "average salary by city histogram")
@ASKED.rule("ask? 'histogram 'of ASKED", "histogram of average salary by city")
def as_bars(c: Context, asked: Phrase[Request]) -> Request:
    """Many say "histogram" for any chart of bars."""
    request = asked()
    require(
        typed(c, asked).has("function|count|number_of"), "it may be the values that are counted"
    )
    figures = [leaf for each in request.columns for leaf in leaves(each) if leaf.function]
    require(any(x.thing.limit.splits for x in figures), "one figure is no chart")
    return request


@KEYS.rule("number_of NOUN", "average list price by number of weight kg", cost=costs.UNUSUAL)
def so_many_of(c: Context, head: Head, noun: Phrase[Thing]) -> Limit:
    """ "By number of rooms" is by the column that holds that number."""
    values = noun()
    few = values.facet is not None and is_tally(c, values) and not is_measurement(c, values)
    require(few, "it is no count that many rows share")
    return key(c, head, Said(noun.span, lambda _: values))


def _time_axis(c: Context, head: Head) -> Limit:
    """By day, month or year, whichever gives a line of a readable length."""
    entity = c.schema.by_name[head.type]
    years = [
        x.name for x in entity.attributes if x.label.split()[-1] in listed("timelines", "year name")
    ]
    undated = not any(c.world.dates(each.name) for each in c.schema.types) and years
    path, name = ((), c.choose(years)) if undated else date_of(c, head)
    owner, facet = end_of(path, head.type), Get(THIS, name)
    first, last = c.world.lookup.extent(owner, name) or decline("it has no dates")
    if not (isinstance(first, date) and isinstance(last, date)):
        return Limit(splits=(Split(path, Thing(owner, facet=facet)),))
    narrowed = c.is_followed_by("WHEN") or typed(c).whole.has("'last|'this|'past")
    length = min((last - first).days, 366) if narrowed or _has_year(c) else (last - first).days
    grain = next(grain for grain, most in _GRAINS if length <= most)
    c.mark(Remark("assumed_grain", f"It is given by {grain}. Name another period to change that."))
    return Limit(splits=(Split(path, Thing(owner, facet=Apply(grain, (facet,)))),))


def _has_year(c: Context) -> bool:
    words = typed(c).whole
    return sum(map(is_year, words.words)) == 1 and not words.has("before|or_more")


@AMOUNT.rule("STUFF over_time|trend", "number of orders over time", "German revenue trend")
@AMOUNT.rule("trend 'of|'in|'for STUFF over_time?", "trend of German revenue")
@AMOUNT.rule("'how aux? STUFF evolve over_time", "How has German revenue changed over time?")
def over_time(c: Context, stuff: Phrase[Quantity]) -> Quantity:
    figure = _figure(c, stuff)
    splits = (x.key.facet for leaf in leaves(figure) for x in leaf.thing.limit.splits)
    if any(isinstance(facet, Apply) and facet.operator in PERIODS for facet in splits):
        return figure  # "monthly sales over time"
    require(not typed(c).after.has("per grain"), "a period of its own follows")
    return applied(c, figure, Said(c.span, lambda head: _time_axis(c, head)))


@AMOUNT.rule("STUFF trend|over_time 'by|'per KEYS", "German revenue trend by quarter")
def trend_by(c: Context, stuff: Phrase[Quantity], keys: Phrase[Limit]) -> Quantity:
    require(typed(c, keys).has("grain"), "it does not say by what period")
    return on_axes(c, stuff, keys)


@REQUEST.rule(
    "with? axis on_axis? FIELD 'and? axis on_axis? FIELD",
    "Scatter plot, x axis stock, y axis list price",
    cost=costs.UNUSUAL,
)
@REQUEST.rule(
    "y=FIELD versus|'by|'and x=FIELD per? series=KEYS?",
    "Scatter plot of list price against stock",
    "Scatter plot of list price vs stock, coloured by category",
)
def points(
    c: Context, x: Phrase[Measure], y: Phrase[Measure], series: Phrase[Limit] | None
) -> Request:
    """A row for each point."""
    fields = x(), y()
    require(not series or typed(c, series).before.ends("per"), "nothing says that it is a series")
    require(not typed(c).ends("per"), "no series is named")
    require("chart" in c.setting.floats, "only a chart has points")
    require(all(is_number(c, each) and not each.function for each in fields), "they are no numbers")
    measured = all(is_measurement(c, replace(each.thing, facet=each.value)) for each in fields)
    versus = measured and typed(c).has("versus") and not typed(c).has("per grain")
    require("scatter" in c.setting.floats or versus, "it may be a chart of totals")
    owner = fields[0].thing.type
    require(fields[1].thing.type == owner, "they are of different rows")
    rows = limited(c, replace(fields[0].thing, spoken=True), fields[1].thing.limit)
    own = Thing(owner, spoken=False)
    columns = [Measure(own, each.value, path=()) for each in fields]
    for split in series(Head(owner)).splits if series else ():
        columns.append(
            Measure(replace(own, type=split.key.type), split.key.facet or THIS, path=split.path)
        )
    each = Limit(splits=(Split((), Thing(owner)),))
    return Request(limited(c, rows, each), tuple(columns))
