"""An amount in the unit that is asked for: as it is stored, or converted."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.conversion import DIMENSION_OF
from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.composing.attributes import is_in_unit
from askgraph.router.composing.measuring import converted
from askgraph.router.grammar.categories import AMOUNT, VALUE
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Fault
from askgraph.router.meaning.units import dimensions_named, unit_named, unit_of
from askgraph.router.meaning.values import Calculation, Measure, Quantity, Value, leaves
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def in_unit(c: Context, quantity: Quantity, unit: str) -> Quantity:
    """Of a quotient, the unit is that of what is divided."""
    if isinstance(quantity, Calculation) and quantity.operator in ("+", "-", "abs", "/"):
        first, *rest = quantity.operands
        rest = rest if quantity.operator == "/" else [in_unit(c, each, unit) for each in rest]
        return replace(quantity, operands=(in_unit(c, first, unit), *rest))
    if not isinstance(quantity, Measure):
        stored = all(is_in_unit(c, leaf, unit) for leaf in leaves(quantity))
        return quantity if stored and any(leaves(quantity)) else decline("it has no such unit")
    if unit_named(unit) and unit_of(c.world, quantity.thing.type, quantity.value):
        return converted(c, quantity, unit)
    if not is_in_unit(c, quantity, unit):
        found = c.world.shape(quantity.value or THIS, quantity.thing.type).attribute
        if (
            not found
            or found.unit
            or DIMENSION_OF.get(unit_named(unit) or "") not in dimensions_named(found)
        ):
            decline("the attribute is not in that unit")
        c.charge(costs.UNLIKELY)
        message = (
            f"The data does not say what unit the {found.label} is in, so it is not converted."
        )
        c.mark(Fault("unsupported", f"{message} Give it a `unit` in the model.", c.span))
    return quantity


@AMOUNT.rule(
    "AMOUNT in UNIT",
    "total distance of rides in miles by zone",
    "What is the price in euros of Sencha?",
    "What is the weight in pounds of Matcha?",
    "!What is the price in dollars of Sencha?",
    cost=costs.MENTION,
)
def amount_in_unit(c: Context, amount: Phrase[Quantity], unit: Phrase[str]) -> Quantity:
    return in_unit(c, amount(), unit())


@VALUE.rule("half=half? 'of? UNIT", "How many rides took more than half an hour?")
def one_unit(c: Context, unit: Phrase[str], half: str | None) -> Value:
    """The article of "an hour" is a number."""
    require(typed(c, unit).before.ends("'a|'an") and unit_named(unit()), "it is no one unit")
    return Value(c.said(c.span), c.span, Decimal("0.5" if half else 1), unit())
