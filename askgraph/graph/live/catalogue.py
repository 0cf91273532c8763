"""Reads what a server's catalogue declares: tables, views, columns, keys and foreign keys."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from askgraph.errors import SourceError
from askgraph.graph.live.connection import Server
from askgraph.graph.live.tables import LiveColumn, Storage, literal, quoted
from askgraph.graph.schema import Kind

_TYPES: tuple[tuple[str, Storage, Kind], ...] = (
    ("text|varchar|character varying", "text", "text"),
    ("char|character|bpchar", "padded", "text"),
    ("enum|uuid|(.*\\.)?citext|name|inet|ipaddress|time( without time zone)?", "label", "text"),
    ("tinyint|smallint|integer|bigint", "integer", "number"),
    ("numeric|decimal", "decimal", "number"),
    ("real|double( precision)?", "float", "number"),
    ("boolean", "boolean", "boolean"),
    ("date", "date", "date"),
    ("timestamp( without time zone)?", "timestamp", "datetime"),
    ("timestamp with time zone", "instant", "datetime"),
)
_DIGITS = {"tinyint": 3, "smallint": 5, "integer": 10, "bigint": 19}
_SIZE = re.compile(r"\((\d+)(?:, ?(-?\d+))?\)")

# A partition is read through its parent. A parent by inheritance gives its children's rows too,
# which its constraints do not cover.
_POSTGRES_COLUMNS = """
WITH RECURSIVE domains AS (
    SELECT oid, typbasetype AS base, typtypmod AS size FROM pg_catalog.pg_type WHERE typtype = 'd'
    UNION ALL
    SELECT d.oid, t.typbasetype, greatest(d.size, t.typtypmod)
    FROM domains d JOIN pg_catalog.pg_type t ON t.oid = d.base AND t.typtype = 'd'
), bases AS (
    SELECT d.* FROM domains d JOIN pg_catalog.pg_type t ON t.oid = d.base AND t.typtype != 'd'
)
SELECT c.oid, n.nspname, c.relname, c.relkind IN ('v', 'f') OR c.relrowsecurity,
    c.relkind = 'r' AND c.relhassubclass, a.attnum, a.attname,
    CASE t.typtype WHEN 'e' THEN 'enum' ELSE format_type(t.oid, coalesce(b.size, a.atttypmod)) END,
    a.attnotnull AND c.relkind != 'f',
    has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT'),
    ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum WHERE enumtypid = t.oid
        ORDER BY enumsortorder)
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
LEFT JOIN bases b ON b.oid = a.atttypid
JOIN pg_catalog.pg_type t ON t.oid = coalesce(b.base, a.atttypid)
WHERE n.nspname = ANY ({schemas}) AND c.relkind IN ('r', 'p', 'v', 'm', 'f')
    AND NOT c.relispartition AND NOT EXISTS (
        SELECT FROM pg_catalog.pg_depend
        WHERE classid = 'pg_catalog.pg_class'::regclass AND objid = c.oid AND deptype = 'e')
ORDER BY array_position({schemas}, n.nspname), c.relname COLLATE "C", a.attnum
"""
_POSTGRES_KEYS = """
SELECT indrelid, indisprimary, (indkey::int2[])[0:indnkeyatts - 1] FROM pg_catalog.pg_index
WHERE indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL ORDER BY 1, 2 DESC, 3
"""
_POSTGRES_REFERENCES = """
SELECT conrelid, conkey, confrelid, confkey, convalidated FROM pg_catalog.pg_constraint
WHERE contype = 'f' ORDER BY 1, 2, 3, 4
"""


class Reference(NamedTuple):
    columns: tuple[str, ...]
    target: tuple[str, ...]  # its path
    target_columns: tuple[str, ...]
    guaranteed: bool


@dataclass
class Entry:
    """A table or view, with those of its columns that can be read."""

    path: tuple[str, ...]
    is_view: bool
    columns: dict[str, LiveColumn] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # why, by column
    primary_key: tuple[str, ...] = ()
    unique: list[tuple[str, ...]] = field(default_factory=list)  # as the server enforces
    references: list[Reference] = field(default_factory=list)

    @property
    def sql(self) -> str:
        return ".".join(map(quoted, self.path))

    def is_unique(self, names: set[str]) -> bool:
        return any(names.issuperset(each) for each in self.unique)

    def add(self, name: str, server_type: str, nullable: bool, labels: Sequence[str] = ()) -> None:
        plain, size = _SIZE.sub("", server_type), _SIZE.search(server_type)
        for pattern, storage, kind in _TYPES:
            if re.fullmatch(pattern, plain):
                width, scale = _DIGITS.get(plain), 0 if storage == "integer" else None
                if storage == "decimal" and size:
                    # PostgreSQL lets a scale be negative, or larger than the precision.
                    scale = max(int(size[2] or 0), 0)
                    width = max(int(size[1]) - min(int(size[2] or 0), 0), scale)
                column = LiveColumn(
                    name, server_type, storage, kind, nullable, width, scale, tuple(labels)
                )
                self.columns[name] = column
                return
        self.skipped[name] = f"its type, {server_type}, cannot be read"


def read_catalogue(server: Server) -> list[Entry]:
    entries = _postgres(server) if server.dialect == "postgres" else _trino(server)
    if not entries:
        remedy = "Name its schema with ?schema=NAME" if server.dialect == "postgres" else (
            "Check the names of the catalog and the schema"
        )  # fmt: skip
        raise SourceError(f"No tables were found in {server.address}. {remedy}.")
    return entries


def _postgres(server: Server) -> list[Entry]:
    schemas = "current_schemas(false)"
    if given := server.address.options.get("schema"):
        schemas = f"ARRAY[{', '.join(map(literal, given.split(',')))}]::name[]"
        known = {name for (name,) in server.rows("SELECT nspname FROM pg_catalog.pg_namespace")}
        if missing := [name for name in given.split(",") if name not in known]:
            raise SourceError(f"There is no schema {missing[0]!r} in {server.address}.")
    entries: dict[int, Entry] = {}
    names: dict[tuple[int, int], str] = {}
    parents = set()
    for row in server.rows(_POSTGRES_COLUMNS.format(schemas=schemas)):
        oid, schema, table, is_view, inherited, place, name, kind, filled, allowed, labels = row
        entry = entries.setdefault(oid, Entry((schema, table), is_view))
        if inherited:
            parents.add(oid)
        if allowed:
            entry.add(name, kind, not filled or inherited, labels)
        else:
            entry.skipped[name] = "the user may not read it"
        if name in entry.columns:
            names[oid, place] = name

    def named(oid: int, places: list[int]) -> tuple[str, ...]:
        found = tuple(names[oid, place] for place in places if (oid, place) in names)
        return found if len(found) == len(places) else ()

    for oid, primary, places in server.rows(_POSTGRES_KEYS):
        if columns := named(oid, places):
            if primary:
                entries[oid].primary_key = columns
            if oid not in parents:
                entries[oid].unique.append(columns)
    for oid, places, far_oid, far_places, valid in server.rows(_POSTGRES_REFERENCES):
        if (columns := named(oid, places)) and (far := named(far_oid, far_places)):
            target = entries[far_oid]
            # A policy may hide the row that is referred to.
            sure = valid and not target.is_view and not parents & {oid, far_oid}
            entries[oid].references.append(Reference(columns, target.path, far, sure))
    return list(entries.values())


def _trino(server: Server) -> list[Entry]:
    """Trino declares no keys, and cannot say whether a table has changed."""
    catalog, schema = (part.lower() for part in server.address.path)
    entries: dict[str, Entry] = {}
    for table, name, kind, nullable in server.rows(
        "SELECT table_name, column_name, data_type, is_nullable "
        f"FROM {quoted(catalog)}.information_schema.columns "
        f"WHERE table_schema = {literal(schema)} ORDER BY table_name, ordinal_position"
    ):
        entry = entries.setdefault(table, Entry((catalog, schema, table), is_view=True))
        entry.add(name, kind, nullable != "NO")
    return list(entries.values())
