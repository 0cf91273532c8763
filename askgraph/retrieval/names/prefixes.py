"""Finds the names that some typed words could be the start of, without a pass over them all.

The commonest names are held in a sorted list. Where a snapshot has more, a sorted table of them all
is written to the cache when it is first needed, so that loading never pays for it.
"""

from bisect import bisect_left
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import duckdb

from askgraph.errors import SourceError
from askgraph.graph.cache import SETTINGS, cached
from askgraph.graph.schema import Schema
from askgraph.graph.snapshot import Snapshot
from askgraph.retrieval.names.lookup import Match

HELD = 20_000
_LONGEST = 100  # characters; a longer text is prose
_FROM_LIST = 2_000  # starts, of which the best are chosen
_FROM_TABLE = 50
_FORMAT = 1  # of the table in the cache


class Start(NamedTuple):
    text: str  # a name's key, from one of its words on
    inner: bool  # not from the first
    match: Match

    def rank(self) -> tuple[bool, int, int, Match]:
        return self.inner, -self.match.rows, len(self.match.value), self.match


def index_name(snapshot_id: str) -> str:
    """What the cache knows a snapshot's table by."""
    return f"{snapshot_id} starts {_FORMAT}"


def _naming(schema: Schema) -> dict[tuple[str, str], tuple[int, int]]:
    """The attributes whose values are known by their later words too, with their places."""
    return {
        (entity.name, each.name): (owner, place)
        for owner, entity in enumerate(schema.types)
        for place, each in enumerate(entity.attributes)
        if each.name == entity.naming or "name" in each.label.split()
    }


class HeldPrefixes:
    def __init__(self, schema: Schema, names: Iterable[tuple[str, Match]]) -> None:
        naming, starts = _naming(schema), []
        for key, match in names:
            words = key.split() if len(key) <= _LONGEST else []
            firsts = range(len(words)) if match[:2] in naming else range(len(words))[:1]
            starts += [Start(" ".join(words[at:]), at > 0, match) for at in firsts]
        self._starts = sorted(starts)

    def starting(self, key: str) -> list[Start]:
        """The first few in alphabetical order, so those with the key as whole words come first."""
        first = bisect_left(self._starts, key, key=lambda each: each.text)
        later = self._starts[first : first + _FROM_LIST]
        return list(takewhile(lambda each: each.text.startswith(key), later))


class Prefixes(HeldPrefixes):
    """Of a snapshot. Safe to share between threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._types = snapshot.schema.types
        with snapshot.cursor() as cursor:
            rows = cursor.execute(
                f"SELECT key, type, attribute, value, rows FROM _names "
                f"WHERE length(key) <= {_LONGEST} "
                f"ORDER BY rows DESC, key, type, attribute, value LIMIT {HELD + 1}"
            ).fetchall()
        super().__init__(snapshot.schema, ((key, self._match(*rest)) for key, *rest in rows))
        self._table: duckdb.DuckDBPyConnection | None = None
        self._lock = Lock()
        self._stored = lru_cache(256)(self._read)
        if len(rows) > HELD:
            with suppress(SourceError):  # a read-only cache leaves the commonest names
                path = cached(index_name(snapshot.id), partial(_write, snapshot))
                self._table = duckdb.connect(path, True, {**SETTINGS, "threads": 1}).cursor()

    def _match(self, owner: int, place: int, value: str, rows: int) -> Match:
        return Match(
            self._types[owner].name, self._types[owner].attributes[place].name, value, rows
        )

    def starting(self, key: str) -> list[Start]:
        return super().starting(key) + self._stored(key)

    def _read(self, key: str) -> list[Start]:
        if self._table is None:
            return []
        with self._lock:
            rows = self._table.execute(
                f"SELECT * FROM starts WHERE start >= ? AND start < ? LIMIT {_FROM_TABLE}",
                [key, key + "\U0010ffff"],
            ).fetchall()
        return [Start(text, inner, self._match(*rest)) for text, inner, *rest in rows]


def _write(snapshot: Snapshot, target: Path) -> None:
    with snapshot.cursor() as cursor:
        here = "SELECT path FROM duckdb_databases() WHERE database_name = current_database()"
        [(source,)] = cursor.execute(here).fetchall()
    places = _naming(snapshot.schema).values()
    naming = f"[type, attribute] IN {[list(each) for each in places]}" if places else "false"
    with duckdb.connect(config=SETTINGS | {"temp_directory": f"{target}.tmp"}) as database:
        old, new = (str(path).replace("'", "''") for path in (source, target))
        database.execute(
            f"SET enable_progress_bar = false; ATTACH '{old}' AS snapshot (READ_ONLY); "
            f"ATTACH '{new}' AS made (ROW_GROUP_SIZE 8192); "
            "CREATE TABLE made.starts AS "
            "SELECT array_to_string(words[first:], ' ') AS start, first > 1 AS later, "
            "type, attribute, value, rows FROM (SELECT *, string_split(key, ' ') AS words, "
            f"unnest(range(1, 1 + if({naming}, len(words), 1))) AS first "
            f"FROM snapshot._names WHERE length(key) <= {_LONGEST}) ORDER BY ALL"
        )
