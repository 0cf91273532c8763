"""The row ids of a server's table: whole numbers that rise in key order.

An id is made from the key wherever it can be, so that it costs no sorting and stays the same as
the table changes. A key of one integer is its own id, and so keeps its index.
"""

from askgraph.graph.live import forms
from askgraph.graph.live.address import Dialect
from askgraph.graph.live.tables import LiveColumn, LiveTable, quoted

_BITS = {"tinyint": 8, "smallint": 16, "integer": 32}
_MOST_BITS = 128  # near enough to 38 digits; a key whose id has more fails its query


def id_sql(dialect: Dialect, table: LiveTable, alias: str, encoding: str) -> str:
    cells = [f"{alias}.{quoted(column.name)}" for column in table.key]
    if _is_packed(table):
        holder = "DECIMAL(38, 0)" if is_wide(dialect, table) else "BIGINT"
        packed = cells[0] if len(cells) == 1 else f"CAST({cells[0]} AS {holder})"
        for column, cell in zip(table.key[1:], cells[1:], strict=True):
            span = 1 << _bits(column)
            factor = span if span < 1 << 63 else f"DECIMAL '{span}'"
            packed = f"({packed} * {factor} + {cell})"
        return packed
    if _is_uuid(dialect, table):
        digits = f"replace(CAST({cells[0]} AS TEXT), '-', '')"
        return " + ".join(
            f"CAST(CAST('x' || lpad(substr({digits}, {start + 1}, {length}), 16, '0') AS BIT(64)) "
            f"AS BIGINT) * DECIMAL '{16 ** (32 - start - length)}'"
            for start, length in ((0, 15), (15, 15), (30, 2))
        )
    order = []
    for column in table.identity:
        cell = forms.stored(dialect, column, alias)
        order += [forms.folded(dialect, cell, encoding=encoding)] * (column.kind == "text")
        order.append(cell)
    return f"row_number() OVER (ORDER BY {', '.join(order) or 'TRUE'})"


def is_wide(dialect: Dialect, table: LiveTable) -> bool:
    """Whether an id may need more than a BIGINT."""
    several = _is_packed(table) and len(table.key) > 1
    return _is_uuid(dialect, table) or (several and sum(map(_bits, table.key)) >= 64)


def is_own_id(table: LiveTable) -> bool:
    return len(table.key) == 1 and _is_packed(table)


def key_of(table: LiveTable, row: int) -> tuple[int, ...] | None:
    """The key of a row, where its id spells it out."""
    if not _is_packed(table):
        return None
    parts: list[int] = []
    for column in reversed(table.key[1:]):
        half = 1 << _bits(column) - 1
        row, part = divmod(row + half, 2 * half)
        parts.insert(0, part - half)
    return row, *parts


def _is_packed(table: LiveTable) -> bool:
    integers = all(column.storage == "integer" for column in table.key)
    return bool(table.key) and integers and sum(map(_bits, table.key)) <= _MOST_BITS


def _is_uuid(dialect: Dialect, table: LiveTable) -> bool:
    return dialect == "postgres" and [column.server_type for column in table.key] == ["uuid"]


def _bits(column: LiveColumn) -> int:
    return _BITS.get(column.server_type, 64)
