"""Where each type lives on a server, for whoever writes SQL against it.

The data may change at any time, so only what the server itself enforces is stated here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from askgraph.graph.schema import Kind

CHECKED = 10_000_000  # rows; in a larger table, only a constraint makes a column unique
COUNTED = 20_000  # distinct texts; a column that may have no more is not judged by its sample
BRANCHES = 16  # of one `union`, since Trino limits the stages of a query

# How a column is stored. `padded` is CHAR(n); `label` is a type that is read by a cast to text,
# such as an enum or a UUID; `instant` is a timestamp with a time zone, and is read in UTC.
Storage = Literal[
    "text",
    "padded",
    "label",
    "integer",
    "decimal",
    "float",
    "boolean",
    "date",
    "timestamp",
    "instant",
]


@dataclass(frozen=True)
class LiveColumn:
    name: str  # on the server, unquoted
    server_type: str  # as the catalogue spells it: "numeric(10,2)"
    storage: Storage
    kind: Kind
    nullable: bool = True  # a text that is never NULL may still be empty, and so blank
    width: int | None = None  # digits in all, where the type bounds them
    scale: int | None = None
    labels: tuple[str, ...] = ()  # an enum's, in order; for a number, those whose place it is
    endless: bool = False  # it was seen to hold infinity, or another date that Python has not
    parts: tuple["LiveColumn", ...] = ()  # if any, it is not stored: it is these, joined by spaces

    @property
    def is_made(self) -> bool:
        return bool(self.parts or (self.labels and self.kind == "number"))


@dataclass(frozen=True)
class LiveLink:
    """A relation, from columns of its source to as many of its target."""

    columns: tuple[LiveColumn, ...]
    target: str  # a type's name
    target_columns: tuple[LiveColumn, ...]
    guaranteed: bool  # a validated foreign key: with no NULL, exactly one target is equal as stored


@dataclass(frozen=True)
class LiveTable:
    path: tuple[str, ...]  # its qualified name, unquoted
    columns: Mapping[str, LiveColumn]  # by attribute
    key: tuple[LiveColumn, ...]  # empty where there is none; it may hold a hidden column
    key_guaranteed: bool  # by a constraint; otherwise it was only seen to be unique and filled
    links: Mapping[str, LiveLink]  # by relation
    is_view: bool = False  # or any other table whose rows may change without a transaction

    @property
    def identity(self) -> tuple[LiveColumn, ...]:
        """What a row is cited by: its key, or else all its cells."""
        return self.key or tuple(each for each in self.columns.values() if not each.is_made)

    @property
    def sql(self) -> str:
        return ".".join(map(quoted, self.path))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """Neither server treats a backslash as special. PostgreSQL's text can hold no NUL."""
    return "'" + text.replace("'", "''").replace("\0", "\ufffd") + "'"


def union(selects: Iterable[str]) -> str:
    return " UNION ALL ".join(f"({each})" for each in selects)
