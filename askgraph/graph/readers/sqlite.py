"""Reads a SQLite file: its tables, with the keys and relations that they declare."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

from askgraph.english.lists import cues
from askgraph.errors import SourceError
from askgraph.graph.building.draft import Column, Draft, ForeignKey, Origin, Table, distinct_name
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import decode
from askgraph.graph.readers.sqlite_dates import Speller, moments
from askgraph.graph.schema import Kind

_DECLARED: tuple[tuple[str, Kind], ...] = (
    ("BOOL|^BIT", "boolean"),
    ("DATE|TIMESTAMP", "date"),
    ("INT|REAL|FLOA|DOUB|NUM|DEC|MONEY", "number"),
    ("CHAR|CLOB|TEXT", "text"),
)
_WRITE_AHEAD = 2  # in the header's byte 18


def read(path: Path, draft: Draft, model: Model) -> None:
    try:
        with closing(_connect(path.resolve())) as database:
            database.text_factory = lambda x: x.decode() if x.isascii() else decode(x).text
            database.execute("BEGIN")
            for name in _table_names(database, draft):
                try:
                    draft.tables.append(_read_table(database, name, draft, model))
                except sqlite3.OperationalError as error:
                    # It needs a collation or a function of the program that made it.
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_ERROR:
                        raise
                    draft.notes.append(f"{name} was skipped: it cannot be read: {error}.")
    except (sqlite3.Error, UnicodeError) as error:
        raise SourceError(f"Cannot read the SQLite database {path}: {error}.") from None


def _connect(path: Path) -> sqlite3.Connection:
    with path.open("rb") as file:
        logged = file.read(19)[18:] == bytes([_WRITE_AHEAD])
    # Even a reader would create the log's files beside a database that is at rest.
    at_rest = logged and not Path(f"{path}-wal").exists()
    return sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={int(at_rest)}", uri=True)


def _table_names(database: sqlite3.Connection, draft: Draft) -> Iterator[str]:
    for name, sort in database.execute(
        "SELECT name, t.type FROM sqlite_master AS m JOIN pragma_table_list AS t USING (name) "
        "WHERE m.type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_' ORDER BY m.rowid"
    ).fetchall():
        if sort == "table":
            yield name
        elif sort != "shadow":
            what = "a view" if sort == "view" else "a virtual table"
            draft.notes.append(f"{name} was skipped: it is {what}.")


def _read_table(database: sqlite3.Connection, name: str, draft: Draft, model: Model) -> Table:
    info = database.execute("SELECT name, type, pk FROM pragma_table_xinfo(?)", [name]).fetchall()
    info = [row for row in info if _is_readable(database, name, row[0], draft)]
    binary = _binary_columns(database, name, [row[0] for row in info])
    draft.notes += [f"{name}.{column} was skipped: it holds binary data." for column in binary]
    kept = [row for row in info if row[0] not in binary]
    unique = distinct_name(name, (table.name for table in draft.tables))
    table = draft.new_table(unique, (row[0] for row in kept), Origin(name, "row", by_key=True))
    for column, (_, declared, _) in zip(table.columns, kept, strict=True):
        kinds = (kind for pattern, kind in _DECLARED if re.search(pattern, declared.upper()))
        column.declared = next(kinds, None)
    table.declared_key = tuple(row[0] for row in sorted(info, key=lambda row: row[2]) if row[2])
    table.foreign_keys = list(_foreign_keys(database, name))

    spellers = [repr, *(_speller(database, name, each, draft, model) for each in table.columns)]
    cells = "".join(f", {_quoted(column.name)}" for column in table.columns)
    try:
        rows = database.execute(f"SELECT _rowid_{cells} FROM {_quoted(name)} ORDER BY 1")
    except sqlite3.OperationalError:  # a table WITHOUT ROWID
        rows = database.execute(f"SELECT row_number() OVER (){cells} FROM {_quoted(name)}")
    draft.stage(table, (list(map(_text, row, spellers)) for row in rows))
    return table


def _is_readable(database: sqlite3.Connection, table: str, column: str, draft: Draft) -> bool:
    """A generated column may call a function that only its own program has."""
    try:
        database.execute(f"SELECT {_quoted(column)} FROM {_quoted(table)} LIMIT 1")
    except sqlite3.OperationalError as error:
        if "function" not in str(error):
            raise
        draft.notes.append(f"{table}.{column} was skipped: it cannot be read: {error}.")
        return False
    return True


def _speller(
    database: sqlite3.Connection, table: str, column: Column, draft: Draft, model: Model
) -> Speller:
    """How the column's stored numbers are written: as dates, if that is what they are."""
    declared = column.declared == "date"
    named = len(column.words) > 1 and column.words[-1] in ("at", "on")
    named = named or bool(cues("moment").intersection(column.words[-1:] + column.words[:1]))
    if not (declared or named) or model.attribute(table, column.name).kind in ("number", "text"):
        return repr
    name = _quoted(column.name)
    lowest, highest = database.execute(
        f"SELECT min(+{name} COLLATE BINARY), max(+{name} COLLATE BINARY) FROM {_quoted(table)} "
        f"WHERE typeof({name}) IN ('integer', 'real') AND {name} != 0"
    ).fetchone()
    found = None if lowest is None else moments(lowest, highest, declared)
    if found is None:
        return repr
    spell, what = found
    column.declared = "date"
    draft.notes.append(f"{table}.{column.name} is read as {what}. A 0 is a blank.")
    return lambda number: spell(number) if number else ""


def _binary_columns(database: sqlite3.Connection, table: str, columns: list[str]) -> list[str]:
    """Those with a blob that is not text. Sixteen bytes are taken for a key, and read as hex."""
    tests = ", ".join(f"max(typeof({_quoted(column)}) = 'blob')" for column in columns)
    found = database.execute(f"SELECT {tests} FROM {_quoted(table)}").fetchone()
    binary = []
    for column in (column for column, blobs in zip(columns, found, strict=True) if blobs):
        name = _quoted(column)
        blobs = database.execute(f"SELECT {name} FROM {_quoted(table)} WHERE typeof({name})='blob'")
        if any(len(blob) != 16 and _decoded(blob) is None for (blob,) in blobs):
            binary.append(column)
    return binary


def _foreign_keys(database: sqlite3.Connection, table: str) -> Iterator[ForeignKey]:
    rows = database.execute(
        'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq',
        [table],
    )
    for (_, target), group in groupby(rows, lambda row: row[:2]):
        pairs = list(group)
        far = tuple(row[3] for row in pairs if row[3] is not None)
        yield ForeignKey(tuple(row[2] for row in pairs), target, far)


def _text(cell: str | float | bytes | None, spell: Speller) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    if isinstance(cell, bytes):
        text = _decoded(cell)
        return cell.hex() if text is None else text
    return spell(cell)


def _decoded(blob: bytes) -> str | None:
    try:
        text = blob.decode()
    except UnicodeDecodeError:
        return None
    return text if "".join(text.split()).isprintable() else None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
