"""Arithmetic on amounts: sums, products and rates."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Const, Operator
from askgraph.router.composing.attributes import adds_up, is_measurement, is_tally
from askgraph.router.composing.figures import summed
from askgraph.router.composing.sides import pair
from askgraph.router.grammar.categories import AMOUNT, FORMULA
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Fixed,
    Limit,
    Measure,
    Quantity,
    Value,
    leaves,
    map_leaves,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed

AMOUNT.includes("FORMULA", "2025 German revenue minus 2024 German revenue")


@FORMULA.rule(
    "AMOUNT $arithmetic|divides AMOUNT",
    "2025 German revenue minus 2024 German revenue",
    "total list price over total stock",
)
def calculation(
    c: Context, left: Phrase[Quantity], operator: Operator, right: Phrase[Quantity]
) -> Quantity:
    if typed(c, right).before.ends("divides the?"):
        totals = all(typed(c, each).opens("function|number_of") for each in (left, right))
        require(totals and not typed(c).before.has("with|where|have|whose"), "it compares them")
    return calculated(c, operator, left(), right())


def calculated(c: Context, operator: Operator, left: Quantity, right: Quantity) -> Quantity:
    operands = summed(c, left), summed(c, right)
    first, second = ([leaf.thing.limit for leaf in leaves(each)] for each in operands)
    require(operands[0] != operands[1], "both operands are the same figure")
    if first and second and not any(leaf.whole for leaf in leaves(operands[1])):
        modified = any(leaf.thing.modified for leaf in leaves(operands[1]))
        periods = [
            any(x.period for limit in each for x in limit.conditions) for each in (first, second)
        ]
        # In "revenue minus freight in May", May is likelier said of both.
        last_only = modified and first[0] == NO_LIMIT and second[0] != NO_LIMIT
        c.charge(costs.UNSHARED * last_only)
        c.charge(costs.UNSHARED * (periods[0] != periods[1]))
    if any(leaf.function for each in operands for leaf in leaves(each)):
        operands = (settled(operands[0]), settled(operands[1]))
    return Calculation(operator, tuple(map_leaves(each, _unmodified) for each in operands))


def _unmodified(leaf: Measure) -> Measure:
    return replace(leaf, thing=replace(leaf.thing, modified=False))


@FORMULA.rule(
    "SIDE operator=arithmetic SIDE amount=AMOUNT", "German minus French revenue", cost=costs.UNUSUAL
)
@FORMULA.rule(
    "SIDE 's amount=AMOUNT operator=arithmetic SIDE 's", "What is Reyl's salary minus Ferrand's?"
)
def of_sides(
    c: Context,
    operator: Operator,
    amount: Phrase[Quantity],
    first: Phrase[Limit],
    second: Phrase[Limit],
) -> Quantity:
    return Calculation(operator, pair(c, amount(), first, second))


@FORMULA.rule(
    "NUMBER 'times AMOUNT", "List the products with a stock over 2 times the average stock"
)
def multiple(c: Context, factor: Phrase[Value], amount: Phrase[Quantity]) -> Quantity:
    return Calculation(
        "*",
        (
            Fixed(Const((factor().number or decline("the factor is zero or no number"),))),
            summed(c, amount()),
        ),
    )


@FORMULA.rule("$factor of? AMOUNT", "List the products with a stock over twice the average stock")
def twice(c: Context, factor: str, amount: Phrase[Quantity]) -> Quantity:
    return Calculation("*", (Fixed(Const((Decimal(factor),))), summed(c, amount())))


@FORMULA.rule("AMOUNT 'per FIELD", "German revenue per quantity", "!highest salary per stock")
def rate(c: Context, left: Phrase[Quantity], right: Phrase[Measure]) -> Quantity:
    above, below = left(), right()
    values = replace(below.thing, facet=below.value)
    require(
        below.implied or adds_up(c, below) or is_tally(c, values) or is_measurement(c, values),
        "what follows 'per' is no quantity to divide by",
    )
    for leaf in (below, *leaves(above)):
        found = c.world.shape(leaf.value or THIS, leaf.thing.type).attribute
        figure = found.figure if found and not leaf.function else None
        require(figure not in ("code", "rank"), "a code or a rank has no total")
        splits = figure in ("reading", "rate") and not is_measurement(c, values)
        require(not (splits and leaf != below), "a reading 'per' a kind is split by it")
    below = replace(below, implied=below.implied or "sum")
    require(
        all(leaf.function in (None, "sum", "count") for leaf in leaves(above)),
        "only a total or a count is divided by what follows 'per'",
    )
    same_rows = below.thing.limit == NO_LIMIT
    if same_rows and isinstance(above, Measure) and above.thing.type == below.thing.type:
        below = replace(below, thing=above.thing)

    return calculated(c, "/", settled(summed(c, above, always=True)), below)
