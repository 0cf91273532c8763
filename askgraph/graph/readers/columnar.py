"""Reads what DuckDB can: its own database files, data frames, and the rows of a query."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from askgraph.errors import SourceError
from askgraph.graph.building.draft import (
    MAX_COLUMNS,
    Draft,
    ForeignKey,
    Origin,
    Table,
    distinct_name,
)
from askgraph.graph.cache import SETTINGS
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.declared import as_durations
from askgraph.graph.readers.nested import Item, stage_items
from askgraph.graph.readers.staging import column_names
from askgraph.graph.schema import Kind

# The columns in which a query may say where each of its rows came from.
ORIGIN, PLACE = "askgraph origin", "askgraph place"
_NESTED = ("list", "array", "struct", "map")
_BINARY = ("blob", "geometry", "bit")
_DECLARED: tuple[tuple[str, Kind], ...] = (
    ("boolean", "boolean"),
    ("date|timestamp.*", "date"),
    (".*int|.*integer|decimal|float|double", "number"),
    ("varchar|enum", "text"),
)


def read_duckdb(path: Path, draft: Draft, model: Model) -> None:
    try:
        draft.run(f"ATTACH {literal(str(path.resolve()))} AS source (TYPE duckdb, READ_ONLY)")
        here = "WHERE database_name = 'source'"
        for (view,) in draft.run(f"SELECT view_name FROM duckdb_views() {here} ORDER BY 1"):
            draft.notes.append(f"{view} was skipped: it is a view.")
        found = draft.run(
            f"SELECT schema_name, table_name FROM duckdb_tables() {here} ORDER BY ALL"
        )
        bare = [name for _, name in found]
        tables = {}
        for schema, name in found:
            shown = name if bare.count(name) == 1 else f"{schema}_{name}"
            rows = f"source.{quoted(schema)}.{quoted(name)}"
            tables[schema, name] = stage_query(shown, rows, [Origin(shown, "row", True)], draft)
        for schema, name, sort, columns, target, far in draft.run(
            "SELECT schema_name, table_name, constraint_type, constraint_column_names, "
            f"referenced_table, referenced_column_names FROM duckdb_constraints() {here} "
            "ORDER BY schema_name, table_name, constraint_index"
        ):
            table, parent = tables[schema, name], tables.get((schema, target))
            if table and sort == "PRIMARY KEY":
                table.declared_key = tuple(columns)
            elif table and parent and sort == "FOREIGN KEY":
                table.foreign_keys.append(ForeignKey(tuple(columns), parent.name, tuple(far)))
        draft.run("DETACH source")
    except (duckdb.Error, UnicodeError) as error:
        raise failure(f"the DuckDB database {path}", error) from None


class FrameSource:
    """Data frames by name: those of pandas, and any that offer Arrow's stream, as Polars' do."""

    model: Path | None = None

    def __init__(self, frames: Mapping[Any, Any]) -> None:
        if not frames:
            raise SourceError("The mapping is empty: it has no data frames.")
        self._notes: list[str] = []
        self._columns: dict[str, dict[str, DuckDBPyType]] = {}
        # A copy, so that the snapshot is of what was hashed, even if a frame is changed meanwhile.
        self._items = {str(name): self._copy(str(name), frame) for name, frame in frames.items()}

    def _copy(self, name: str, frame: Any) -> list[Item]:
        if not is_frame(frame):
            raise SourceError(f"{name} is not a data frame, but a {type(frame).__name__}.")
        if any(each is not None for each in getattr(getattr(frame, "index", None), "names", ())):
            frame = frame.reset_index(allow_duplicates=True)
        try:
            with duckdb.connect(config={**SETTINGS, "pandas_analyze_sample": 1 << 40}) as database:
                pandas = hasattr(frame, "iloc")
                database.register("frame", frame if pandas else _Stream(frame))
                columns = self._columns[name] = _columns(name, "frame", database, self._notes)
                return _items("frame", columns, database)
        except (duckdb.Error, ImportError) as error:
            raise failure(f"the data frame {name}", error) from None

    def digest(self) -> bytes:
        kinds = [str(kind) for columns in self._columns.values() for kind in columns.values()]
        return hashlib.sha256(json.dumps([self._items, self._notes, kinds]).encode()).digest()

    def read(self, draft: Draft, model: Model) -> None:
        draft.notes += self._notes
        for name, items in self._items.items():
            _typed(stage_items(name, items, name, draft), self._columns[name], draft)
        if not draft.tables:
            raise SourceError("The data frames are empty: they have no rows.")


class _Stream:
    """Hides a frame's class, for which DuckDB would want pyarrow to be installed."""

    def __init__(self, frame: Any) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def is_frame(source: Any) -> bool:
    return hasattr(source, "__arrow_c_stream__") or hasattr(source, "iloc")


def stage_query(name: str, rows: str, origins: Sequence[Origin], draft: Draft) -> Table | None:
    columns = _columns(name, rows, draft.database, draft.notes)
    placed = columns.pop(ORIGIN, None) is not None and columns.pop(PLACE, None) is not None
    if not columns:
        return None
    position = f"{quoted(ORIGIN)}, {quoted(PLACE)}"
    if any(kind.id in _NESTED for kind in columns.values()):
        if placed:
            rows = f"(FROM {rows} ORDER BY {position})"
        items, source = _items(rows, columns, draft.database), origins[0].source
        if len(origins) > 1:
            places = zip(items, draft.run(f"SELECT {position} FROM {rows}"), strict=True)
            items = [Item(x.value, f"{origins[at].source}, row {n}") for x, (at, n) in places]
            source = name
        return _typed(stage_items(name, items, source, draft), columns, draft)
    name = distinct_name(name, (table.name for table in draft.tables))
    table = draft.new_table(name, column_names(list(columns)), *origins)
    cells = [f"{quoted(ORIGIN)} AS origin", f"{quoted(PLACE)} AS place"] if placed else []
    for column, (held, kind) in zip(table.columns, columns.items(), strict=True):
        fitting = (ours for pattern, ours in _DECLARED if re.fullmatch(pattern, kind.id))
        column.declared = next(fitting, None)
        cells.append(f"{_spelled(held, kind)} AS c{column.number}")
    draft.run(f"CREATE TABLE {table.raw} AS SELECT {', '.join(cells)} FROM {rows}")
    if not placed:
        table.position = "0 AS origin, rowid + 1 AS place"
    draft.tables.append(table)
    return _typed(table, columns, draft)


def _typed(table: Table | None, columns: dict[str, DuckDBPyType], draft: Draft) -> Table | None:
    for name, kind in columns.items():
        if table and (column := table.column(name)):
            if kind.id == "interval":
                as_durations(table, column, draft)
            elif kind.id == "varchar":
                column.declared = "text"
    return table


def _spelled(name: str, kind: DuckDBPyType) -> str:
    cell = quoted(name)
    if kind.id in ("float", "double"):
        return f"CASE WHEN NOT isnan({cell}) THEN {cell}::VARCHAR END"
    if re.fullmatch("date|timestamp.*", kind.id):  # infinity is never
        return f"CASE WHEN isfinite({cell}) THEN {cell}::VARCHAR END"
    if kind.id == "interval":  # in hours, unless it has months, whose length is not fixed
        fixed = f"datepart('year', {cell}) = 0 AND datepart('month', {cell}) = 0"
        return f"(CASE WHEN {fixed} THEN to_microseconds(epoch_us({cell})) ELSE {cell} END)::TEXT"
    return f"{cell}::{_as_text(kind)}"


def _columns(
    name: str, rows: str, database: duckdb.DuckDBPyConnection, notes: list[str]
) -> dict[str, DuckDBPyType]:
    database.execute("SET TimeZone = 'UTC'")
    found = database.sql(f"SELECT * FROM {rows}")
    if len(found.columns) > MAX_COLUMNS:
        raise SourceError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
    columns = {}
    for column, kind in zip(found.columns, found.types, strict=True):
        leaves = set(_leaves(kind))
        if leaves.intersection(_BINARY):
            notes.append(f"{name}.{column} was skipped: it holds binary data.")
            continue
        if "timestamp with time zone" in leaves:
            notes.append(f"{name}.{column} has time zones, and is read in UTC.")
        columns[column] = kind
    return columns


def _items(
    rows: str, columns: dict[str, DuckDBPyType], database: duckdb.DuckDBPyConnection
) -> list[Item]:
    cells = ", ".join(_spelled(name, kind) for name, kind in columns.items())
    found = database.execute(f"SELECT {cells} FROM {rows}").fetchall() if columns else []
    return [Item(dict(zip(columns, r, strict=True)), f"row {n}") for n, r in enumerate(found, 1)]


def _inner(kind: DuckDBPyType) -> list[tuple[str, DuckDBPyType]]:
    children = kind.children if kind.id in _NESTED else []
    return [(name, child) for name, child in children if isinstance(child, DuckDBPyType)]


def _leaves(kind: DuckDBPyType) -> Iterator[str]:
    yield kind.id
    for _, child in _inner(kind):
        yield from _leaves(child)


def _as_text(kind: DuckDBPyType) -> str:
    """The same shape with text for every leaf, so that no number passes through a Python float."""
    inner = [(name, _as_text(child)) for name, child in _inner(kind)]
    if kind.id == "struct":
        return f"STRUCT({', '.join(f'{quoted(name)} {child}' for name, child in inner)})"
    if kind.id == "map":
        return f"MAP(VARCHAR, {inner[1][1]})"
    return f"{inner[0][1]}[]" if inner else "VARCHAR"


def failure(what: str, error: Exception) -> SourceError:
    return SourceError(f"Cannot read {what}: {str(error).strip().splitlines()[0]}")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
