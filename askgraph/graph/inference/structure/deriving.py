"""Adds columns and tables that are worked out from the typed ones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from askgraph.english.folding import fold
from askgraph.graph.building.draft import Column, Draft, Link, Origin, Part, Table, distinct_name
from askgraph.graph.inference.roles import type_words
from askgraph.graph.inference.structure.sheet import Sheet, literal
from askgraph.graph.schema import Kind

_TYPES = {"text": "VARCHAR", "date": "DATE", "datetime": "TIMESTAMP", "boolean": "BOOLEAN"}


class Cell(NamedTuple):
    """SQL for a value and, for a text, its folded form."""

    value: str
    folded: str = "NULL"

    @staticmethod
    def of(column: Column) -> "Cell":
        return Cell(column.value, column.compared)

    @staticmethod
    def text(text: str) -> "Cell":
        return Cell(literal(text), literal(fold(text)))

    @staticmethod
    def choice(*cases: tuple[str, "Cell"]) -> "Cell":
        """The cell of the first test that holds, or a blank."""
        arms = (" ".join(f"WHEN {test} THEN {cell[at]}" for test, cell in cases) for at in (0, 1))
        return Cell(*(f"CASE {each} END" for each in arms))


def fresh(draft: Draft, name: str, kind: Kind, width: int = 18) -> Column:
    column = draft.new_column(name)
    column.kind, column.width = kind, width * (kind == "number")
    return column


def like(draft: Draft, name: str, *others: Column) -> Column:
    """A new column that can hold the values of all the others."""
    scale = max(each.scale for each in others)
    whole = max(each.width - each.scale for each in others)
    first = next((each for each in others if each.filled), others[0])
    kinds = {each.kind for each in others if each.filled}
    return replace(
        first,
        name=name,
        number=draft.new_column(name).number,
        kind="datetime" if kinds == {"date", "datetime"} else first.kind,
        width=min(whole + scale, 38),
        scale=scale,
        unit_from=None,
    )


def add_column(sheet: Sheet, column: Column, cell: Cell) -> Column:
    table = sheet.table
    column.name = distinct_name(column.name, (each.name for each in table.columns))
    parts = _stored(column, cell)
    for name, kind, _ in parts:
        sheet.draft.run(f"ALTER TABLE {table.typed} ADD COLUMN {name} {kind}")
    sheet.draft.run(f"UPDATE {table.typed} SET {', '.join(f'{x} = {y}' for x, _, y in parts)}")
    table.columns.append(column)
    count(sheet.draft, table, [column])
    return column


def add_table(
    sheet: Sheet,
    name: str,
    columns: Sequence[Column],
    branches: Sequence[tuple[Sequence[Cell], str]],
    origins: Sequence[Origin] = (),
) -> Sheet:
    """Each branch is a cell for every column, and the SQL after FROM that gives them.

    That SQL must give an `origin` and a `place` too, which are cited for the new rows.
    """
    draft = sheet.draft
    name = distinct_name(name.replace(".", "_"), (each.name for each in draft.tables))
    table = draft.new_table(name, (), *(origins or sheet.table.origins))
    table.origins = tuple(origin._replace(by_key=False) for origin in table.origins)
    table.columns = list(columns)
    shape = (f", {x} {kind}" for column in columns for x, kind, _ in _stored(column, Cell("")))
    draft.run(f"CREATE TABLE {table.typed} (origin INTEGER, place BIGINT{''.join(shape)})")
    for cells, source in branches:
        pairs = zip(columns, cells, strict=True)
        outputs = ", ".join(sql for pair in pairs for *_, sql in _stored(*pair))
        draft.run(f"INSERT INTO {table.typed} SELECT origin, place, {outputs} FROM {source}")
    count(draft, table, columns)
    draft.tables.append(table)
    made = Sheet(draft, sheet.model, table)
    if not origins:
        draft.recipes[name] = [Part(sheet.table, {})]
        made.state(
            None, "drawn_from", sheet.table.name, "its rows are worked out from that table's"
        )
    return made


def respell(sheet: Sheet, column: Column) -> None:
    """Gives texts that came from several places one spelling for each folded form."""
    value, folded, typed = column.value, column.compared, sheet.table.typed
    sheet.draft.run(
        f"UPDATE {typed} SET {value} = best FROM ("
        f"SELECT {folded} AS form, first({value} ORDER BY n DESC, {value}) AS best "
        f"FROM (SELECT {folded}, {value}, count(*) AS n FROM {typed} GROUP BY ALL) "
        f"GROUP BY ALL HAVING count(*) > 1) WHERE {folded} = form"
    )


def row_number(sheet: Sheet) -> Column:
    """A hidden column that tells the rows apart, for derived rows to refer to."""
    known = next((x for x in sheet.table.columns if x.name == "_row" and x.hidden), None)
    column = known or add_column(sheet, fresh(sheet.draft, "_row", "number"), Cell("rowid"))
    column.hidden = True
    return column


def link(name: str, source: Sheet, near: Column, target: Sheet, far: Column, basis: str) -> None:
    name = distinct_name(
        name.replace(".", "_"), (x.name for x in source.draft.links_from(source.table))
    )
    source.draft.links.append(Link(name, source.table, (near,), target.table, (far,), basis))


def count(draft: Draft, table: Table, columns: Sequence[Column]) -> None:
    """Brings the counts of the table and these columns up to date."""
    outputs = "".join(
        f", count({x.value}), count(DISTINCT {x.compared}), "
        + (f"coalesce(max(length({x.value})), 0)" if x.kind == "text" else "0")
        for x in columns
    )
    [(table.rows, *facts)] = draft.run(f"SELECT count(*){outputs} FROM {table.typed}")
    for at, column in enumerate(columns):
        column.filled, column.distinct, column.longest = facts[3 * at : 3 * at + 3]
        column.unique = 0 < column.filled == column.distinct


def _stored(column: Column, cell: Cell) -> list[tuple[str, str, str]]:
    """The name, SQL type and content of each column of DuckDB's that holds it."""
    kind = _TYPES.get(column.kind) or f"DECIMAL({column.width or 1}, {column.scale})"
    folded = [(column.compared, "VARCHAR", cell.folded)] if column.kind == "text" else []
    return [(column.value, kind, cell.value), *folded]


def noun_of(sheet: Sheet) -> str:
    """A name for a relation that leads to the sheet's rows."""
    return "_".join(type_words(sheet.table.name)) or "row"
