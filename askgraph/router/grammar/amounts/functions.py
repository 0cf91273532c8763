"""Totals, averages and extremes of an amount."""

from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Aggregate, Function, Get
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_dated,
    is_number,
    totalled,
)
from askgraph.router.composing.conditions import attribute_of, equals, exists
from askgraph.router.composing.figures import per_spoken, worth
from askgraph.router.composing.frame import figures_within
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import along, bound
from askgraph.router.composing.ranking import direction_of, scaled
from askgraph.router.composing.timelines import figure_of
from askgraph.router.grammar.categories import AMOUNT, AMOUNTS, FUNCTIONS
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Columns,
    Condition,
    Fixed,
    Limit,
    Measure,
    Quantity,
    Scale,
    Thing,
    head_of,
    is_total,
    leaves,
    map_leaves,
    settled,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import Grouping, with_limit
from askgraph.router.planning.rates import is_of_totals, is_per_period

ALSO = Category[Measure]("ALSO")  # [the average price] and stock


def _of_totals(c: Context, function: Function, quantity: Quantity) -> Quantity:
    """ "The average number of orders per customer": one figure, from a total for each."""
    quantity = settled(quantity)
    require(
        is_total(quantity) and function != "sum",
        "only a total for each group has an average or extreme, and totals have no total",
    )
    if function == "average" and (mean := _mean_of_totals(c, quantity)):
        return mean
    grouping = Grouping(c, [quantity])
    value = grouping.value(quantity)
    if grouping.keys != [THIS]:
        message = f"The {function} is over the groups that have rows. One with none is not counted."
        c.mark(Remark("empty_groups", message))
        return Fixed(Aggregate(function, grouping.of, value))
    key = Thing(grouping.things[0].type, where(equals(THIS, grouping.of)))
    return Measure(key, value, function)


def _mean_of_totals(c: Context, total: Quantity) -> Quantity | None:
    """The average of each day's total, as the whole total over the number of days.

    In that form it can be split, narrowed and ranked like any other figure.
    """
    if not isinstance(total, Measure) or total.function not in ("sum", "count"):
        return None
    thing, splits = total.thing, total.thing.limit.splits
    rates = [each for each in splits if each.rate]
    if len(rates) != 1 or thing.facet is not None or not sets.is_plain(thing):
        return None
    [rate], rest = rates, tuple(each for each in splits if not each.rate)
    listed = rate.key.facet is None and not rest  # then those with no rows count too
    pooled = is_pooled(total.value) or sets.pooled_rate(c, total)
    if listed or pooled or c.world.joins.to_many(rate.path) or not (rate.path or rate.key.facet):
        return None
    key, name = sets.key_plan(c, rate), attribute_of(rate.key.facet)
    linked = all(c.world.lookup.always_leads(x.start, x.relation) for x in rate.path)
    filled = linked and (
        not rate.key.facet or (name and c.world.lookup.is_filled(rate.key.type, name))
    )
    conditions = [*sets.key_conditions(c, rate), *([] if filled else [Condition((), exists(key))])]
    rows = limited(
        c, replace(thing, limit=replace(thing.limit, splits=rest)), Limit(tuple(conditions))
    )
    message = "The average is over the groups that have rows. One with none is not counted."
    c.mark(Remark("empty_groups", message))
    return Calculation("/", (replace(total, thing=rows), counted(replace(rows, facet=key))))


def in_one_row(c: Context, formula: Calculation) -> Measure:
    """Arithmetic on the values of one row, and of those that it refers to."""
    thing = Thing(
        c.choose(list(dict.fromkeys(x.thing.type for x in leaves(formula)))), spoken=False
    )
    head = head_of(thing)
    row = bound(c, head, formula)
    if len({leaf.thing.type for leaf in leaves(row)}) == 1:  # unlike limits are about unlike rows
        require(
            len({leaf.thing.limit for leaf in leaves(row)} - {NO_LIMIT}) <= 1,
            "the operands are limited to unlike rows",
        )
    for leaf in leaves(row):
        require(
            not c.world.joins.to_many(leaf.path or ()), "an operand has many values for one row"
        )
        if leaf.thing.limit != NO_LIMIT:
            thing = limited(c, thing, along(c, head, leaf.path or (), leaf.thing))
    return Measure(
        thing, sets.value_for(c, map_leaves(row, lambda x: with_limit(x, NO_LIMIT)), THIS)
    )


def _is_a_rate(quantity: Quantity) -> bool:
    totals = all((leaf.function or leaf.implied) in ("sum", "count") for leaf in leaves(quantity))
    return isinstance(quantity, Calculation) and quantity.operator == "/" and totals


def function_of(c: Context, function: Function, quantity: Quantity) -> Quantity:
    splits = [split for leaf in leaves(quantity) for split in leaf.thing.limit.splits]
    if isinstance(quantity, Measure) and quantity.function is None:
        which = is_dated(c, quantity) or figure_of(c, quantity) == "code"
        require(not (which and typed(c).opens("which_one")), "no date or code is the better one")
        if function == "average" and (is_pooled(quantity.value) or sets.pooled_rate(c, quantity)):
            return totalled(c, function, quantity, c.span)
        rates = [split for split in splits if split.rate and function != "sum"]
        timed = any(is_per_period(c, split) for split in rates)
        unknown = isinstance(quantity.value, Get) and figure_of(c, quantity) is None
        by_name = timed and unknown and not quantity.implied and typed(c).has("periodic")
        series = c.schema.by_name[quantity.thing.type].series
        require(series or not by_name, "'monthly' may say what kind of amount it is")
        if rates and is_of_totals(c, quantity):
            quantity = replace(quantity, implied="sum")
        elif timed and function in ("deviation", "variance") and not adds_up(c, quantity):
            quantity = replace(quantity, implied=quantity.implied or "average")
        elif timed and adds_up(c, quantity):
            # "Average monthly pay" is of each month's total. "Average pay per month" may not be.
            options: list[Function | None] = ["sum"] if typed(c).has("periodic") else ["sum", None]
            quantity = replace(quantity, implied=quantity.implied or c.choose(options))
        if not (quantity.implied and any(x.path or x.key.facet for x in rates)):
            return totalled(c, function, quantity, c.span)
    elif isinstance(quantity, Measure) and function == "sum" and quantity.function == "count":
        return quantity
    elif isinstance(quantity, Calculation) and not any(x.function for x in leaves(quantity)):
        return replace(in_one_row(c, quantity), function=function)
    elif _is_a_rate(quantity) and function == "average" and not any(x.rate for x in splits):
        return quantity  # "the average cost per click" is the cost per click
    inner = getattr(quantity, "function", None)
    c.charge(costs.UNUSUAL * (inner in ("minimum", "maximum") or inner == function))
    if not splits and isinstance(quantity, Measure):
        quantity = per_spoken(c, quantity)
    return _of_totals(c, function, quantity)


@AMOUNT.rule(
    "$function AMOUNT", "What is the average salary?", "average number of orders per customer"
)
@AMOUNT.rule("FIELD function=function", "salary average")
def function_first(c: Context, function: Function, amount: Phrase[Quantity]) -> Quantity:
    require(
        not (typed(c).ends("'summed|'averaged") and typed(c).after.opens("'over")),
        "the function belongs with 'over'",
    )
    c.charge(costs.UNUSUAL * c.is_followed_by("ALSO"))  # it is likelier said of both
    return function_of(c, function, amount())


@AMOUNT.rule("'total NOUN", "total orders in 2024", "!total refunds in 2024", cost=costs.LOOSE)
def total_things(c: Context, things: Phrase[Thing]) -> Quantity:
    thing = things()
    words = c.world.type_words(thing.type)
    require(
        thing.facet is None and thing.plural and not words & nouns("money"),
        "the total is not a count of these things",
    )
    require(not c.schema.by_name[thing.type].series, "a series is not totalled by its rows")
    amounts = worth(c, thing, money_only=False) if words & nouns("billed") else []
    return c.choose([counted(thing), *(replace(each, function="sum") for each in amounts)])


@AMOUNT.rule("$function THING", "sum of refunds in 2024", cost=costs.LOOSE)
def total_worth(c: Context, function: Function, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(
        thing.spoken and function not in ("minimum", "maximum"),
        "things have no highest or lowest amount",
    )
    # "Total orders" and "average orders" are about how many, unless the things are money.
    may_count = typed(c).opens("total") or (thing.plural and function != "sum")
    measure = c.choose(worth(c, thing, money_only=may_count), "the things come to no amount")
    if any(split.rate and split.path for split in thing.limit.splits):
        measure = replace(measure, implied=c.choose(["sum"] if thing.plural else ["sum", None]))
    return function_of(c, function, measure)


@AMOUNT.rule("average THING", "average orders per customer", "!average orders", cost=costs.UNUSUAL)
def average_things(c: Context, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(not worth(c, thing), "the things come to an amount, which is likelier meant")
    require(
        thing.plural and any(split.rate for split in thing.limit.splits),
        "things have an average number only per something",
    )
    return _of_totals(c, "average", counted(thing))


@FUNCTIONS.rule("$latest", "What are the earliest and latest order date?", cost=costs.LOOSE)
@FUNCTIONS.rule("$extreme", "What are the lowest and highest salary?")
def end_of_scale(c: Context, end: str) -> tuple[Function, ...]:
    return ("maximum" if end == "+" else "minimum",)


@AMOUNT.rule(
    "$extreme|latest AMOUNT",
    "What is the highest salary?",
    "!What is the last salary?",
)
def extreme(c: Context, end: str, amount: Phrase[Quantity]) -> Quantity:
    quantity = amount()
    if isinstance(quantity, Measure) and quantity.function is None:
        found = c.world.shape(quantity.value or THIS, quantity.thing.type)
        require(
            found.kind != "text" or (found.attribute and found.attribute.order),
            "text has no highest or lowest",
        )
        dated = is_dated(c, quantity)
        require(dated or not typed(c).opens("first|last"), "only a date is first or last")
        counts_on = typed(c, amount).has("in_series") or not is_number(c, quantity)
        require(dated or counts_on or not typed(c).opens("latest"), "the latest is not the highest")
        if quantity.implied:  # "the highest revenue" needs something to be the revenue of
            require(
                quantity.thing.limit.splits or isinstance(quantity.value, Get),
                "a total has no extreme unless it is split",
            )
    shared = typed(c).opens("function") and c.is_followed_by("ALSO")
    c.charge(costs.UNUSUAL * shared)
    return function_of(c, end_of_scale(c, end)[0], quantity)


@AMOUNT.rule("GREATEST AMOUNT", "What is the cheapest list price?")
def measured_extreme(c: Context, adjective: Phrase[Scale], amount: Phrase[Quantity]) -> Quantity:
    quantity = amount()
    dated = all(is_dated(c, leaf) for leaf in leaves(quantity))
    require(dated or not typed(c).opens("latest"), "the latest is not the highest")
    scale = adjective()
    for leaf in (x for x in leaves(quantity) if not dated and x.value and not x.function):
        require(figure_of(c, leaf) != "code", "the adjective says which, and measures no code")
        noun = typed(c).words[-1]
        rows = (c.world.names_a_type(noun) or noun in nouns("person")) and not typed(c).opens(
            "extreme"
        )
        own = [x.value for (x, _), _ in scaled(c, head_of(leaf.thing), scale)]
        require(leaf.value in own or not rows, "it is said of the rows")
    return function_of(c, "maximum" if direction_of(c, scale, quantity) else "minimum", quantity)


@FUNCTIONS.rule("$function", "What are the median and average salary?")
def one_function(c: Context, function: Function) -> tuple[Function, ...]:
    return (function,)


@FUNCTIONS.rule("FUNCTIONS and|, FUNCTIONS", "What are the lowest, average and highest salary?")
def functions(
    c: Context, first: Phrase[tuple[Function, ...]], rest: Phrase[tuple[Function, ...]]
) -> tuple[Function, ...]:
    return first() + rest()


@AMOUNTS.rule("FUNCTIONS AMOUNT", "What are the lowest and highest salary?")
def several_functions(
    c: Context, names: Phrase[tuple[Function, ...]], amount: Phrase[Quantity]
) -> Columns:
    each = names()
    require(len(each) > 1, "one function is a single amount")
    quantity = amount()
    return tuple(function_of(c, function, quantity) for function in each)


ALSO.includes("and FIELD", "What is the average price and stock?")


@AMOUNTS.rule(
    "$function FIELD ALSO LIMIT?",
    "What is the average price and stock?",
    "What is the average list price and stock in Tea?",
)
def shared_function(
    c: Context, function: Function, first: Phrase[Measure], second: Phrase[Measure],
    modifier: Phrase[Limit] | None,
) -> Columns:  # fmt: skip
    fields = first(), second()
    require(
        all(is_number(c, each) for each in fields) and fields[0].thing.type == fields[1].thing.type,
        "the two are not numbers of the same rows",
    )
    both = tuple(function_of(c, function, each) for each in fields)
    return figures_within(c, both, modifier) if modifier else both


@AMOUNTS.rule("AMOUNT", "What is the average salary?")
def one_amount(c: Context, amount: Phrase[Quantity]) -> Columns:
    return (amount(),)
