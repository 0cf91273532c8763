"""Staged columns of which the format itself says more than their text: durations and units."""

import re
from decimal import Decimal

from askgraph.graph.building.draft import Column, Draft, Table, distinct_name

_CLOCK = r"(-?)(\d{1,12}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?"
_ISO = re.compile(
    r"(-?)P(?:0Y)?(?:0M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+\.?\d*)S)?)?"
)
# A unit's seconds, and what a duration must be a multiple of to have few decimals in that unit.
_UNITS = {"hours": (3600, 180), "minutes": (60, 60)}


def clock(seconds: Decimal) -> str:
    """A duration as H:MM:SS, which is how `as_durations` takes it."""
    whole, fraction = divmod(abs(seconds), 1)
    minutes, rest = divmod(int(whole), 60)
    decimals = f"{fraction:f}".rstrip("0")[1:].rstrip(".")
    return f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}:{rest:02}{decimals}"


def iso_clock(text: str) -> str:
    """PT1H30M as a clock. A duration in months has no fixed length, and is left as it is."""
    found = _ISO.fullmatch(text.strip())
    if not found or not any(map(str.isdigit, text)) or len(text) > 40:
        return text
    sign, *parts = found.groups("0")
    sizes = (604_800, 86_400, 3600, 60, 1)
    seconds = sum((Decimal(x) * size for x, size in zip(parts, sizes, strict=True)), Decimal())
    return clock(-seconds if sign == "-" else seconds)


def as_durations(table: Table, column: Column, draft: Draft, *units: str) -> None:
    """Clocks become numbers: in the first of these units that is exact for all, or in seconds.

    A column that holds anything else is left as text.
    """
    cell = f"c{column.number}"
    text = f"nullif(trim({cell}), '')"
    sign, hours, minutes, rest = (f"regexp_extract({text}, '^{_CLOCK}$', {n})" for n in range(1, 5))
    seconds = (
        f"(try_cast({hours} AS BIGINT) * 3600 + try_cast({minutes} AS BIGINT) * 60 "
        f"+ coalesce(try_cast({rest} AS DECIMAL(11, 9)), 0))"
    )
    tests = "".join(f", bool_and({seconds} % {_UNITS[unit][1]} = 0)" for unit in units)
    [(clocks, *exact)] = draft.run(
        f"SELECT bool_and(regexp_full_match({text}, '{_CLOCK}')){tests} FROM {table.raw}"
    )
    if not clocks:
        return
    unit = next((unit for unit, fits in zip(units, exact, strict=True) if fits), "seconds")
    if unit in _UNITS:
        seconds = f"({seconds}::BIGINT * 100 // {_UNITS[unit][0]} * 0.01)"
    draft.run(f"UPDATE {table.raw} SET {cell} = {sign} || rtrim(rtrim({seconds}::TEXT, '0'), '.')")
    column.declared, column.decimal, column.unit = "number", "point", unit


def as_units(table: Table, column: Column, holder: Column, draft: Draft) -> None:
    """`holder` is staged with the unit that the format gives each of the column's numbers.

    One unit becomes the column's own, and the holder goes. Several stay, so that none is ever
    taken for another.
    """
    cell, held = f"c{column.number}", f"c{holder.number}"
    draft.run(
        f"UPDATE {table.raw} SET {held} = CASE WHEN regexp_full_match({held}, currency()) "
        f"THEN unit_of({held}) ELSE coalesce({held}, unit_of({cell})) END"
    )
    units = draft.run(f"SELECT DISTINCT {held} FROM {table.raw} WHERE {held} NOTNULL LIMIT 2")
    if len(units) > 1:
        others = (each.name for each in table.columns if each is not holder)
        column.unit_from = holder.name = distinct_name(holder.name, others)
        holder.declared, holder.fixed, holder.made_from = "text", True, column
    else:
        table.columns.remove(holder)
        column.unit = units[0][0] if units else column.unit
