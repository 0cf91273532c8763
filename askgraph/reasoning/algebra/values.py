"""The values that engines give, the periods that dates lie in, and how both are shown."""

from calendar import monthrange
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from askgraph.graph.schema import EntityType, Scalar
from askgraph.reasoning.algebra.arithmetic import shown
from askgraph.reasoning.algebra.clock import Weekday

Value = Scalar | Fraction
Cell = bool | int | Decimal | str | None

MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}


@dataclass(frozen=True)
class Entity:
    type: str
    row: int
    name: Scalar | None  # its name, else its key; with neither it shows as its locator


def entity_of(entity: EntityType, row: int, values: Mapping[str, Scalar | None]) -> Entity:
    name = values.get(entity.naming) if entity.naming else None
    if name is None:
        key = [value for part in entity.key if (value := values.get(part)) is not None]
        name = (
            ", ".join(spell(cell(part)) for part in key) if len(key) > 1 else next(iter(key), None)
        )
    return Entity(entity.name, row, name)


def as_edge(link: Entity, entity: EntityType, ends: Sequence[Entity | None]) -> Entity:
    """The link, called by the names at its ends if both have one: "Arvik -> Brenna"."""
    names = [spell(cell(end.name)) for end in ends if end and end.name is not None]
    sign = " -> " if entity.directed else " -- "
    return Entity(link.type, link.row, sign.join(names)) if len(names) == 2 else link


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def period_of(period: str, moment: date) -> Scalar:
    day = day_of(moment)
    match period:
        case "year":
            return Decimal(day.year)
        case "quarter":
            return f"{day.year:04}-Q{(day.month + 2) // 3}"
        case "month":
            return f"{day.year:04}-{day.month:02}"
        case "week":
            return day - timedelta(day.weekday())
        case "weekday":
            return Weekday.at(day.isoweekday())
    return day


def span_of(period: str, value: Scalar) -> tuple[date, date] | None:
    """The first and last day of a period, if the value names one."""
    try:
        if isinstance(value, date):
            return day_of(value), day_of(value) + timedelta(6 if period == "week" else 0)
        if period == "year" and isinstance(value, Decimal):
            year, month = int(value), 1
        elif period in MONTHS_IN and isinstance(value, str):
            year, number = map(int, value.upper().replace("Q", "").split("-"))
            month = (number - 1) * MONTHS_IN[period] + 1
        else:
            return None
        last = month + MONTHS_IN[period] - 1
        return date(year, month, 1), date(year, last, monthrange(year, last)[1])
    except (ValueError, OverflowError):
        return None


def cell(value: Value | None) -> Cell:
    if isinstance(value, Decimal | Fraction):
        return shown(value)
    if isinstance(value, date):
        return value.isoformat()
    return str(value) if isinstance(value, str) else value


def spell(value: Cell) -> str:
    """A cell inside a sentence."""
    if value is None:
        return "blank"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def listed(words: Sequence[str], most: int) -> str:
    """As in "a, b and c", or "a, b and 7 more" where there are over `most`."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
