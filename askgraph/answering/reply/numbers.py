"""Numbers as people read them. JSON and CSV have every digit."""

from decimal import Decimal

from askgraph.answering.reply.model import Cell
from askgraph.english.lists import table
from askgraph.reasoning.algebra.values import spell

_PLACES = 4  # decimal places that are still shown in full
_GROUPED = 10_000  # below it a number may be a year, so it gets no separator


def is_quantity(name: str) -> bool:
    """Whether the column's numbers are amounts, unlike a code or a postcode."""
    return name.rpartition(" ")[2] not in table("replies")["code"]


def is_rounded(value: Cell) -> bool:
    return isinstance(value, Decimal) and len(spell(value).partition(".")[2]) > _PLACES


def legible(value: Cell, quantity: bool = True) -> str:
    """With separators, and a long fraction rounded. Without `quantity`, as for a code, in full."""
    if isinstance(value, bool) or not isinstance(value, int | Decimal) or not quantity:
        return spell(value)
    number = Decimal(value)
    comma = "," * (abs(number) >= _GROUPED)
    if not is_rounded(number):
        return f"{number:{comma}f}"
    return f"{number:{comma}.2f}" if abs(number) >= 1 else f"{Decimal(f'{number:.3g}'):f}"
