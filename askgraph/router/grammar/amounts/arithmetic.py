"""Arithmetic on amounts: differences, ratios, shares, growth and days between dates."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Const, Operator
from askgraph.router.composing.attributes import adds_up, is_measurement, is_tally
from askgraph.router.composing.figures import summed
from askgraph.router.composing.limits import alone
from askgraph.router.composing.linking import relate
from askgraph.router.composing.sides import pair
from askgraph.router.grammar.categories import AMOUNT, FORMULA, SIDE
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Columns,
    Fixed,
    Head,
    Limit,
    Measure,
    Quantity,
    Thing,
    Value,
    leaves,
    map_leaves,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase


@SIDE.rule("ADJUNCT", "What is the growth in German revenue from 2024 to 2025?")
def side(c: Context, head: Head, adjunct: Phrase[Limit]) -> Limit:
    return alone(adjunct(head))


@SIDE.rule("THING", "What is the difference in price between Matcha and Sencha?")
def side_thing(c: Context, head: Head, thing: Phrase[Thing]) -> Limit:
    return alone(relate(c, replace(head, near=False), thing()))


AMOUNT.includes("FORMULA", "2025 German revenue minus 2024 German revenue")


@FORMULA.rule("AMOUNT $arithmetic AMOUNT", "2025 German revenue minus 2024 German revenue")
def calculation(
    c: Context, left: Phrase[Quantity], operator: Operator, right: Phrase[Quantity]
) -> Quantity:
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
    "SIDE 's amount=AMOUNT operator=arithmetic SIDE 's", "What is Reyl's salary minus Ferrand's?"
)
@FORMULA.rule(
    "$ratio of|between SIDE 's amount=AMOUNT to|'and SIDE 's",
    "What is the ratio of Reyl's salary to Ferrand's?",
)
@FORMULA.rule(
    "$ratio of PREFIX to PREFIX amount=STUFF", "What is the ratio of French to German customers?"
)
@FORMULA.rule(
    "$ratio of AMOUNT SIDE to|versus that_of|'that? SIDE",
    "What is the ratio of revenue in Germany to France?",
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


@FORMULA.rule(
    "ratio of|between STUFF to|'and|versus STUFF",
    "What is the ratio of customers to suppliers?",
    "!What is the ratio of customers to customers?",
)
@FORMULA.rule("STUFF to STUFF ratio", "customer to supplier ratio")
def ratio(c: Context, left: Phrase[Quantity], right: Phrase[Quantity]) -> Quantity:
    operands = left(), right()
    require(
        all(x.thing.spoken or x.value is not None for each in operands for x in leaves(each)),
        "a side of the ratio is neither an amount nor things that were spoken of",
    )
    return calculated(c, "/", *operands)


@FORMULA.rule("AMOUNT 'per FIELD", "German revenue per quantity", "!highest salary per stock")
def rate(c: Context, left: Phrase[Quantity], right: Phrase[Measure]) -> Quantity:
    above, below = left(), right()
    values = replace(below.thing, facet=below.value)
    require(
        below.implied or adds_up(c, below) or is_tally(c, values) or is_measurement(c, values),
        "what follows 'per' is no quantity to divide by",
    )
    below = replace(below, implied=below.implied or "sum")
    require(
        all(leaf.function in (None, "sum", "count") for leaf in leaves(above)),
        "only a total or a count is divided by what follows 'per'",
    )
    same_rows = below.thing.limit == NO_LIMIT
    if same_rows and isinstance(above, Measure) and above.thing.type == below.thing.type:
        below = replace(below, thing=above.thing)

    return calculated(c, "/", settled(summed(c, above, always=True)), below)


@FORMULA.rule(
    "difference between|of AMOUNT 'and AMOUNT",
    "What is the difference between German revenue and French revenue?",
)
def difference(c: Context, left: Phrase[Quantity], right: Phrase[Quantity]) -> Quantity:
    return Calculation("abs", (calculated(c, "-", left(), right()),))


@FORMULA.rule(
    "difference between AMOUNTS",
    "What is the difference between the highest and lowest salary?",
    "!What is the difference between the lowest, average and highest salary?",
)
def spread(c: Context, both: Phrase[Columns]) -> Quantity:
    operands = both()
    require(len(operands) == 2, "a difference needs just two amounts")
    return Calculation("abs", (Calculation("-", operands),))


@FORMULA.rule(
    "difference in|of STUFF between SIDE 'and SIDE",
    "What is the difference in price between Matcha and Sencha?",
)
@FORMULA.rule(
    "STUFF difference between SIDE 'and SIDE", "price difference between Matcha and Sencha"
)
@FORMULA.rule(
    "difference between AMOUNT SIDE 'and that_of|'that? SIDE",
    "What is the difference between the revenue in Germany and in France?",
)
@FORMULA.rule(
    "difference between PREFIX 'and PREFIX amount=AMOUNT",
    "What is the difference between Tea and Coffee average price?",
)
def difference_of_sides(
    c: Context, amount: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit]
) -> Quantity:
    return Calculation("abs", (Calculation("-", pair(c, amount(), first, second)),))
