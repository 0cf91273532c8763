"""A snapshot: the gathered data and its schema, immutable and named by what it was made from."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from askgraph.english.folding import Exact
from askgraph.errors import ModelError, SourceError
from askgraph.graph.cache import SETTINGS, cached
from askgraph.graph.live.address import is_url, parse_address
from askgraph.graph.merges import Merges
from askgraph.graph.readers.source import find_source
from askgraph.graph.schema import Scalar
from askgraph.graph.storage import ROW, Layout
from askgraph.graph.stored_schema import Catalog

# Raise it whenever the same source would give another snapshot: a change to the layout, to
# `text.fold`, to a reader or to inference. Cached snapshots are then rebuilt.
FORMAT = 11
_HELD = 10_000  # rows; up to this many, a query costs more than holding the table
_MAX_MODEL = 4 << 20  # bytes

Columns = Mapping[str, Sequence[Any]]


class Snapshot:
    def __init__(self, snapshot_id: str, path: Path) -> None:
        self.id = snapshot_id
        self._database = duckdb.connect(
            path, read_only=True, config={**SETTINGS, "enable_external_access": False}
        )
        [(text,)] = self._database.execute("SELECT json FROM _catalog").fetchall()
        self.schema, statistics, self._origins = Catalog.from_json(text)
        self.layout = Layout(self.schema, statistics)
        self.merges = Merges(self._database.cursor)
        self._held: dict[str, Columns] = {}
        self._stored: dict[tuple[str, str], dict[int, str]] = {}
        self.apart = frozenset(x for (x,) in self._database.execute("FROM _apart").fetchall())
        listing = self._database.execute("SELECT DISTINCT type, attribute FROM _stored")
        self.respelt: frozenset[tuple[str, str]] = frozenset(listing.fetchall())

    def cursor(self) -> duckdb.DuckDBPyConnection:
        """A read-only connection for one thread. `layout.py` describes the tables."""
        cursor = self._database.cursor()
        cursor.execute("SET enable_progress_bar = false")
        return cursor

    def columns(self, type_name: str) -> Columns:
        """A type's whole table, in the order of its row ids."""
        if type_name in self._held:
            return self._held[type_name]
        with self.cursor() as cursor:
            cursor.execute(f'SELECT * FROM "{self.layout.table(type_name)}" ORDER BY {ROW}')
            names, rows = [each[0] for each in cursor.description], cursor.fetchall()
        columns = {name: [row[at] for row in rows] for at, name in enumerate(names)}
        if self.is_small(type_name):
            self._held[type_name] = columns
        return columns

    def is_small(self, type_name: str) -> bool:
        """Whether `columns` keeps the table, and so is quicker than a query."""
        return self.schema.by_name[type_name].rows <= _HELD

    def values(self, type_name: str, attribute: str, row_ids: Sequence[int]) -> dict[int, Scalar]:
        """An attribute of some rows, by row id, blanks left out."""
        names = [ROW, self.layout.column(type_name, attribute)]
        rows = self._rows(type_name, names, row_ids) if row_ids else []
        return {row: value for row, value in rows if value is not None}

    def as_stored(self, type_name: str, attribute: str) -> Mapping[int, str]:
        """By row id, the cells that the source does not have in their commonest spelling."""
        key = type_name, attribute
        if key in self.respelt and key not in self._stored:
            with self._database.cursor() as cursor:
                cursor.execute(
                    "SELECT row, text FROM _stored WHERE (type, attribute) = (?, ?)", key
                )
                self._stored[key] = dict(cursor.fetchall())
        return self._stored.get(key, {})

    def marked(self, cells: Sequence[Any]) -> Sequence[Any]:
        """With each text that is kept apart marked as such, for code that compares by `fold`."""
        return [Exact(x) if x in self.apart else x for x in cells] if self.apart else cells

    def cite(self, type_name: str, row_ids: Sequence[int]) -> list[tuple[str, str]]:
        """The source and locator of each row: a file and its line, or a table and its key."""
        if not row_ids:
            return []
        if self.schema.by_name[type_name].sources:
            return [(x.source, x.locator) for x, *_ in self.merges.records(type_name, row_ids)]
        origins = self._origins[type_name]
        key = self.schema.by_name[type_name].key if origins[0].by_key else ()
        names = [ROW, "_origin", "_place", *(self.layout.column(type_name, part) for part in key)]
        rows = self._rows(type_name, names, row_ids)
        cited = self._listed({row[0]: (origins[row[1]].listed, row[2]) for row in rows})
        for row, origin, place, *values in rows:
            source, word, *_ = origins[origin]
            if values and None not in values:
                parts = zip(key, map(spelled, values), strict=True)
                cited[row] = source, ", ".join(f"{name} {value}" for name, value in parts)
            else:
                cited.setdefault(row, (source, f"{word} {place}"))
        return [cited[row] for row in row_ids]

    def _rows(self, type_name: str, names: list[str], row_ids: Sequence[int]) -> list[Any]:
        if self.is_small(type_name):
            columns = self.columns(type_name)
            return [[columns[name][row] for name in names] for row in row_ids]
        wanted = ", ".join(f'"{name}"' for name in names)
        with self._database.cursor() as cursor:
            return cursor.execute(
                f'SELECT {wanted} FROM "{self.layout.table(type_name)}" '
                f"WHERE {ROW} IN ({', '.join(str(int(row)) for row in row_ids)})"
            ).fetchall()

    def _listed(self, places: dict[int, tuple[int | None, int]]) -> dict[int, tuple[str, str]]:
        wanted = {row: place for row, place in places.items() if place[0] is not None}
        if not wanted:
            return {}
        lists, numbers = (", ".join(map(str, set(x))) for x in zip(*wanted.values(), strict=True))
        with self._database.cursor() as cursor:
            where = f"list IN ({lists}) AND place IN ({numbers})"
            rows = cursor.execute(f"SELECT * FROM _locators WHERE {where}").fetchall()
        found = {row[:2]: row[2:] for row in rows}
        return {row: found[place] for row, place in wanted.items()}


def open_snapshot(source: Any, model: str | os.PathLike[str] | None = None) -> Snapshot:
    """Opens the snapshot of a source, building it if the cache has none.

    Raises `SourceError` or `ModelError`.
    """
    if is_url(source):
        raise SourceError(
            f"{parse_address(source)} is a live source, whose rows are not copied, so it cannot "
            "be exported or matched."
        )
    found = find_source(source)
    path = found.model if model is None else Path(model)
    model_file = None if path is None else (read_model(path), path.name)
    digest = hashlib.sha256(f"askgraph snapshot {FORMAT}\0".encode() + found.digest())
    if model_file:
        digest.update(os.fsencode(model_file[1]) + b"\0" + model_file[0])

    def build_at(target: Path) -> None:
        from askgraph.graph.building.build import build

        build(found, model_file, target)

    return Snapshot(digest.hexdigest(), cached(digest.hexdigest(), build_at))


def read_model(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_MODEL + 1)
    except OSError as error:
        raise ModelError(f"Cannot read the model {path}: {error.strerror}.") from None
    if len(content) > _MAX_MODEL:
        raise ModelError(f"The model {path} is over the limit of {_MAX_MODEL >> 20} MB.")
    return content


def spelled(value: Scalar) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Decimal):
        text = f"{value:f}"
        return text.rstrip("0").rstrip(".") if "." in text else text
    return value.isoformat() if isinstance(value, date) else str(value)
