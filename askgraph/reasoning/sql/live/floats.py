"""A float as its shortest decimal spelling, on a server that cannot spell it so itself.

Most floats are prices and the like. Where `n / 10**scale` gives the float back and `n` has no more
digits than a float always keeps, that decimal is its shortest spelling. A column's digits are
measured once, and every query checks each value against them. Other columns go through Python.
"""

import struct
from decimal import Decimal

from askgraph.graph.live.forms import written
from askgraph.graph.live.tables import LiveColumn
from askgraph.reasoning.algebra.arithmetic import Number
from askgraph.reasoning.sql.statements.terms import Size

OUTGROWN = "askgraph met a float with more digits"


class Outgrown(Exception):
    """A column has changed since its digits were measured."""


def measuring(column: LiveColumn, cell: str, source: str) -> str:
    """A query for the cells that `size_from` reads."""
    scales = range(_digits(column) + 1)
    least = " ".join(f"WHEN {_comes_back(column, 'x', scale)} THEN {scale}" for scale in scales)
    return (
        f"SELECT max(CASE {least} ELSE {len(scales)} END), max(abs(x)) "
        f"FROM (SELECT CAST({cell} AS DOUBLE) AS x FROM {source}) AS f WHERE x IS NOT NULL"
    )


def size_from(column: LiveColumn, scale: int | None, largest: float | None) -> Size | None:
    scale = scale or 0
    width = len(str(int(largest or 0)).lstrip("0")) + scale
    return Size(min(width + 1, _digits(column)), scale) if width <= _digits(column) else None


def as_decimal(column: LiveColumn, alias: str, size: Size) -> str:
    """Infinity and NaN are blank."""
    cell = f"CAST({written(column, alias)} AS DOUBLE)"
    whole = f"round({cell} * 1e{size.scale})"
    unit = f"DECIMAL '{Decimal(1).scaleb(-size.scale):f}'"
    exact = f"CAST(CAST({whole} AS BIGINT) AS DECIMAL({size.width}, 0)) * {unit}"
    return (
        f"CAST(CASE WHEN abs({whole}) < 1e{size.width} AND {_comes_back(column, cell, size.scale)} "
        f"THEN {exact} WHEN is_finite({cell}) THEN fail('{OUTGROWN}') END "
        f"AS DECIMAL({size.width}, {size.scale}))"
    )


def shortest(column: LiveColumn, number: Number) -> Decimal:
    """The shortest spelling of the float whose exact value this is."""
    value = float(number)
    if not _is_single(column):
        return Decimal(repr(value))
    spellings = (f"{value:.{digits}g}" for digits in range(1, 10))
    return Decimal(next(each for each in spellings if _single(float(each)) == value))


def _comes_back(column: LiveColumn, cell: str, scale: int) -> str:
    back = f"round({cell} * 1e{scale}) / 1e{scale}"
    return f"{f'CAST({back} AS REAL)' if _is_single(column) else back} = {cell}"


def _digits(column: LiveColumn) -> int:
    return 6 if _is_single(column) else 15


def _is_single(column: LiveColumn) -> bool:
    return column.server_type == "real"


def _single(value: float) -> float | None:
    try:
        rounded: float = struct.unpack("f", struct.pack("f", value))[0]
    except OverflowError:
        return None
    return rounded
