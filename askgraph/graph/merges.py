"""What a snapshot keeps of its merged types: the original records, the matches, the differences."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from duckdb import DuckDBPyConnection

Verdict = Literal["merged", "possible", "apart"]
# Of a record's value: the entity has it; it is that value spelt otherwise; the model prefers the
# source of that value; or nothing says which of the two is right.
Standing = Literal["kept", "respelt", "outranked", "rival"]

# Each also starts with the type's name. `entity` is its row id, and `cells` a JSON object.
TABLES = {
    "_records": "record INTEGER, entity INTEGER, owner TEXT, key TEXT, name TEXT, source TEXT, "
    "locator TEXT, cells TEXT",
    "_matches": "one INTEGER, other INTEGER, verdict TEXT, reason TEXT",
    "_differences": "attribute TEXT, record INTEGER, value TEXT, standing TEXT",
}
_RECORD = "{0}.owner, {0}.key, {0}.name, {0}.source, {0}.locator, {0}.cells"


class Record(NamedTuple):
    """One row of one source, as it was before merging."""

    table: str
    key: str  # or its locator, where it has none
    name: str | None
    source: str
    locator: str
    cells: dict[str, str]  # by attribute of the merged type, blanks left out


class Match(NamedTuple):
    verdict: Verdict
    reason: str
    rows: tuple[int, int]
    records: tuple[Record, Record]


class Side(NamedTuple):
    """What one record says of an attribute."""

    value: str
    standing: Standing
    record: Record


class Merges:
    """Only for a type that has `sources`. Safe to share between threads."""

    def __init__(self, cursor: Callable[[], DuckDBPyConnection]) -> None:
        self._cursor = cursor
        self.differences = cache(self._differences)
        self.possible = cache(lambda type_name: self.matches(type_name, "possible"))

    def records(self, type_name: str, row_ids: Sequence[int]) -> list[list[Record]]:
        """The records of each entity, in the order of their sources."""
        found: dict[int, list[Record]] = {row: [] for row in row_ids}
        wanted = ", ".join(str(int(row)) for row in found) or "NULL"
        for row, *record in self._fetch(
            f"SELECT entity, {_RECORD.format('r')} FROM _records AS r "
            f"WHERE type = ? AND entity IN ({wanted}) ORDER BY record",
            type_name,
        ):
            found[row].append(_record(record))
        return [found[row] for row in row_ids]

    def others(self, type_name: str, row_ids: Sequence[int]) -> list[tuple[str, str]]:
        """The source and locator of each record that `Snapshot.cite` leaves out."""
        found = self.records(type_name, row_ids)
        return [(each.source, each.locator) for records in found for each in records[1:]]

    def matches(self, type_name: str, verdict: Verdict) -> list[Match]:
        rows = self._fetch(
            f"SELECT reason, a.entity, b.entity, {_RECORD.format('a')}, {_RECORD.format('b')} "
            "FROM _matches AS m JOIN _records AS a ON (a.type, a.record) = (m.type, one) "
            "JOIN _records AS b ON (b.type, b.record) = (m.type, other) "
            "WHERE m.type = ? AND verdict = ? ORDER BY one, other",
            type_name,
            verdict,
        )
        return [Match(verdict, x[0], x[1:3], (_record(x[3:9]), _record(x[9:]))) for x in rows]

    def _differences(self, type_name: str, attribute: str) -> dict[int, list[Side]]:
        """By row id, the sides of each entity whose records differ, the kept one first."""
        found: dict[int, list[Side]] = {}
        for row, value, standing, *record in self._fetch(
            f"SELECT entity, value, standing, {_RECORD.format('r')} "
            "FROM _differences JOIN _records AS r USING (type, record) "
            "WHERE type = ? AND attribute = ? ORDER BY entity, standing != 'kept', record",
            type_name,
            attribute,
        ):
            found.setdefault(row, []).append(Side(value, standing, _record(record)))
        return found

    def _fetch(self, sql: str, *parameters: str) -> list[Any]:
        with self._cursor() as cursor:
            return cursor.execute(sql, parameters).fetchall()


def _record(row: Sequence[Any]) -> Record:
    return Record._make((*row[:5], json.loads(row[5])))
