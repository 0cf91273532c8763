"""Ranges, quartiles, modes and slices such as "the top 10%"."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Function, Percentile
from askgraph.router.composing.attributes import counted, is_dated, is_number
from askgraph.router.composing.figures import one_figure
from askgraph.router.composing.limits import limited
from askgraph.router.composing.measuring import amounts_of
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.amounts.functions import function_of
from askgraph.router.grammar.categories import (
    AMOUNT,
    AMOUNTS,
    FUNCTIONS,
    NOUN,
    OBJECT,
    TEST,
    THING,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    Calculation,
    Columns,
    Head,
    Limit,
    Measure,
    Quantity,
    Test,
    Thing,
    Typical,
    Value,
    bare,
    head_of,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase, Said
from askgraph.router.parser.typed import typed

SLICE = Category[Test]("SLICE")  # top 10%, bottom quartile

_LOWER, _UPPER = Percentile(Decimal(25)), Percentile(Decimal(75))


@FUNCTIONS.rule("'quartiles 'of|'for?", "What are the quartiles of salary?")
def quartiles(c: Context) -> tuple[Function, ...]:
    return _LOWER, "median", _UPPER


@FUNCTIONS.rule("summary 'of|'for|'on", "summary statistics for salary")
def summary(c: Context) -> tuple[Function, ...]:
    return "minimum", *quartiles(c), "maximum", "average", "deviation"


@AMOUNTS.rule("FIELD summary", "salary stats")
def summary_after(c: Context, field: Phrase[Measure]) -> Columns:
    return tuple(function_of(c, each, _number(c, field)) for each in summary(c))


def _number(c: Context, field: Phrase[Measure]) -> Measure:
    measure = field()
    require(is_number(c, measure) and not measure.function, "only a plain number has a spread")
    return replace(measure, implied=None) if not measure.thing.limit.splits else measure


def _gap(c: Context, measure: Measure, high: Function, low: Function) -> Calculation:
    return Calculation("-", (function_of(c, high, measure), function_of(c, low, measure)))


@AMOUNT.rule(
    "range 'of|'in FIELD", "Which category has the largest range of list price?", cost=costs.UNUSUAL
)
@AMOUNT.rule("FIELD range", "Which category has the largest list price range?", cost=costs.UNUSUAL)
@AMOUNT.rule(
    "difference between high 'and low FIELD",
    "gap between the high and the low list price",
    cost=costs.UNUSUAL,
)
def width(c: Context, field: Phrase[Measure]) -> Quantity:
    return _gap(c, _number(c, field), "maximum", "minimum")


@AMOUNT.rule(
    "difference between high 'and low",
    "gap between the high and the low for refunds",
    cost=costs.UNUSUAL,
)
def width_of_the_figure(c: Context) -> Quantity:
    """Where a table has one figure, it goes without saying."""
    every = ([x for x in amounts_of(c, t.name) if not is_dated(c, x)] for t in c.schema.types)
    figure = c.choose([own[0] for own in every if len(own) == 1], "no table has just one figure")
    return _gap(c, figure, "maximum", "minimum")


@AMOUNTS.rule("range 'of|'in FIELD", "What is the range of salaries?")
@AMOUNTS.rule("FIELD range", "salary range", "order date range")
def ends(c: Context, field: Phrase[Measure]) -> Columns:
    """A range is asked for as its ends as often as for its width, so it gives both."""
    measure = field()
    require(not typed(c).before.ends("per"), "a range to split by is a band")
    if is_dated(c, measure):
        return function_of(c, "minimum", measure), function_of(c, "maximum", measure)
    gap = _gap(c, _number(c, Said(field.span, lambda _: measure)), "maximum", "minimum")
    return *reversed(gap.operands), gap


@AMOUNT.rule("interquartile 'of|'for|'in? FIELD", "What is the interquartile range of salary?")
@AMOUNT.rule("FIELD interquartile", "salary IQR")
def interquartile(c: Context, field: Phrase[Measure]) -> Quantity:
    return _gap(c, _number(c, field), _UPPER, _LOWER)


@AMOUNT.rule("variation 'of|'for|'in FIELD", "coefficient of variation of salary")
def variation(c: Context, field: Phrase[Measure]) -> Quantity:
    measure = _number(c, field)
    parts = function_of(c, "deviation", measure), function_of(c, "average", measure)
    return Calculation("/", parts)


@AMOUNT.rule("'typical AMOUNT", "What is the typical salary of Sales Managers?")
def typical(c: Context, amount: Phrase[Quantity]) -> Quantity:
    """It is answered only where the two agree."""
    middles: list[Function] = ["median", "average"]
    return function_of(c, c.choose(middles), amount())


@AMOUNT.rule("'how spread_out be FIELD", "How spread out are salaries?")
@AMOUNT.rule("'how 'much do FIELD 'vary", "How much does salary vary?")
def how_spread(c: Context, field: Phrase[Measure]) -> Quantity:
    c.mark(Remark("assumed_spread", "The spread is given as the standard deviation."))
    return function_of(c, "deviation", _number(c, field))


@OBJECT.rule("$varying FIELD", "Which category has the most volatile list price?")
def most_varying(c: Context, head: Head, end: str, field: Phrase[Measure]) -> Limit:
    return ranked(c, head, function_of(c, "deviation", _number(c, field)), end == "+")


@NOUN.rule("mode 'of|'for? NOUN", "What is the mode of salary?", cost=costs.UNUSUAL)
def mode(c: Context, noun: Phrase[Thing]) -> Thing:
    values = noun()
    require(values.facet is not None, "only a kind of value has a mode")
    require(not values.limit.ranking, "the values are ranked already")
    rows = replace(counted(Thing(values.type, spoken=False)), path=())
    return limited(c, values, ranked(c, head_of(values), rows, True))


@SLICE.rule("$top NUMBER 'percent?", "Which products have a list price in the top 10%?")
@SLICE.rule("$top part=slice", "Which products have a list price in the bottom quartile?")
def slice_of(c: Context, end: str, digits: Phrase[Value] | None, part: str | None) -> Test:
    """Those at or beyond the percentile that cuts the slice off."""
    said = digits() if digits else None
    require(not said or said.unit == "percent" or typed(c).ends("'percent"), "it is no percentage")
    size = (said.number if said else Decimal(part or 0)) or decline("the slice is empty")
    require(0 < size < 100, "a slice is less than the whole")
    cut = Percentile(100 - size if end == "+" else size)
    return Test(">=" if end == "+" else "<=", (Typical(cut),))


TEST.includes("'in|'within SLICE", "Which products have a list price in the top 10%?")


@THING.rule("SLICE 'of? NOUN by STUFF", "top 25% of customers by number of orders")
@THING.rule(
    "noun=NOUN that? be? 'in cut=SLICE by|'for STUFF", "products in the top quartile by list price"
)
def sliced(c: Context, cut: Phrase[Test], noun: Phrase[Thing], by: Phrase[Quantity]) -> Thing:
    thing, test = noun(), cut()
    require(thing.spoken and not thing.limit.ranking, "only plain things are sliced")
    require(not c.is_followed_by("WHEN"), "a period after it is said of the figure")
    figure = by() if thing.facet is None else settled(one_figure(c, by()))
    if isinstance(figure, Measure) and figure.thing.type == thing.type and not figure.function:
        thing = limited(c, thing, figure.thing.limit)  # those left out are no part of the whole
    [typical] = test.operands
    if isinstance(typical, Typical) and thing.limit != bare(thing).limit:
        test = replace(test, operands=(replace(typical, among=thing),))
    return limited(c, thing, tested(c, head_of(thing), figure, test))
