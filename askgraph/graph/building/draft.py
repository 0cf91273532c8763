"""A snapshot in the making: the tables that readers stage, and what inference learns of them."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, islice
from typing import Any, Literal, NamedTuple

from duckdb import DuckDBPyConnection

from askgraph.english.folding import split_identifier
from askgraph.graph.schema import Kind

Mark = Literal["point", "comma"]
Order = Literal["day-first", "month-first"]

PROGRESS = logging.getLogger("askgraph.progress")
MAX_COLUMNS = 2000
_BATCH_CELLS = 200_000
_BRANCHES = 100  # of one UNION ALL, which DuckDB parses recursively


class Origin(NamedTuple):
    """Where rows come from. A locator is the word and the row's place: "line 7"."""

    source: str
    word: str
    by_key: bool = False  # the source has no places that a person could look up, so cite the key
    listed: int | None = None  # the number of the list in `locators` that has each place's own


class ForeignKey(NamedTuple):
    """A relation as the source declares it, perhaps wrongly."""

    columns: tuple[str, ...]
    target: str
    target_columns: tuple[str, ...] = ()
    name: str | None = None
    basis: str = "declared"
    words: tuple[str, ...] = ()
    inverse_words: tuple[str, ...] = ()


@dataclass(eq=False)
class Column:
    name: str
    number: int  # unique in the draft: `c7` holds its text, then `v7` its value and `f7` its fold
    declared: Kind | None = None  # what the source says, which the values may overrule
    fixed: bool = False  # the declared kind is certain
    decimal: Mark | None = None  # the mark of its numbers, where the source stores them as such
    kind: Kind = "text"
    filled: int = 0
    distinct: int = 0
    width: int = 0
    scale: int = 0
    longest: int = 0  # in characters
    unit: str | None = None
    unit_from: str | None = None
    doubt: str | None = None
    hidden: bool = False
    secret: bool = False  # the model hides it, so no note or error may quote its cells
    made_from: "Column | None" = None  # it is hidden if that one is
    unique: bool = False

    @cached_property
    def words(self) -> tuple[str, ...]:
        return split_identifier(self.name)

    @property
    def value(self) -> str:
        return f"v{self.number}"

    @property
    def compared(self) -> str:
        return f"f{self.number}" if self.kind == "text" else self.value

    @property
    def spelled(self) -> str:
        """SQL for the compared form as text, in which a number can equal a text."""
        if self.kind == "text":
            return self.compared
        text = f"{self.value}::VARCHAR"
        return f"rtrim(rtrim({text}, '0'), '.')" if self.scale else text


@dataclass(eq=False)
class Table:
    """In DuckDB, `raw` holds its cells as text, until `typed` replaces it."""

    name: str
    number: int
    columns: list[Column]
    origins: tuple[Origin, ...]
    declared_key: tuple[str, ...] = ()
    short_name: str | None = None  # what it is called if no other table is
    declared_name: str | None = None
    words: tuple[str, ...] = ()  # other nouns for it that the source gives
    foreign_keys: list[ForeignKey] = field(default_factory=list)
    separator: str | None = None  # of its text file, or "sheet": people typed these cells
    position: str = "origin, place"  # SQL over `raw` for where each row came from
    undirected: bool = False  # the source says that its links run both ways
    rows: int = 0
    key: tuple[Column, ...] = ()
    key_basis: str = ""
    naming: Column | None = None
    name_parts: tuple[Column, ...] = ()
    sources: tuple[str, ...] = ()  # the tables that were merged into it

    @property
    def raw(self) -> str:
        return f"raw{self.number}"

    @property
    def placed(self) -> str:
        """SQL for the raw rows, each with its `origin` and `place`."""
        cells = "".join(f", c{column.number}" for column in self.columns)
        return f"(SELECT {self.position}{cells} FROM {self.raw})"

    @property
    def typed(self) -> str:
        return f"typed{self.number}"

    def column(self, name: str) -> Column | None:
        """The column of that name, or else of that name in another case."""
        exact = (column for column in self.columns if column.name == name)
        loose = (column for column in self.columns if column.name.lower() == name.lower())
        return next(exact, None) or next(loose, None)


@dataclass(eq=False)
class Link:
    """A relation between staged tables."""

    name: str
    source: Table
    columns: tuple[Column, ...]
    target: Table
    target_columns: tuple[Column, ...]
    basis: str
    words: tuple[str, ...] = ()  # nouns that the source gives, as in `Relation`
    inverse_words: tuple[str, ...] = ()

    def condition(self, source: str, target: str) -> str:
        """SQL that joins the two tables, given their aliases."""
        return " AND ".join(
            f"{source}.{near.compared} = {target}.{far.compared}"
            if near.kind == far.kind or {near.kind, far.kind} == {"date", "datetime"}
            else f"{_qualified(near, source)} = {_qualified(far, target)}"
            for near, far in zip(self.columns, self.target_columns, strict=True)
        )


def _qualified(column: Column, alias: str) -> str:
    return column.spelled.replace(column.compared, f"{alias}.{column.compared}")


class Part(NamedTuple):
    """Columns of a staged table that supply rows to a made one, by their new names."""

    table: Table
    columns: dict[str, Column]


class Draft:
    keeps_apart = True  # whether texts of one folded form may count as different

    def __init__(self, database: DuckDBPyConnection) -> None:
        self.database = database
        self.tables: list[Table] = []
        self.recipes: dict[str, list[Part]] = {}  # the types to make from distinct rows
        self.links: list[Link] = []
        self.notes: list[str] = []
        self.has_locators = False
        self._numbers = count()

    def report(self, step: str) -> None:
        """Says what a build has reached, for whoever shows progress."""
        PROGRESS.info("%s", step)

    def run(self, sql: str, *parameters: object) -> list[Any]:
        return self.database.execute(sql, parameters).fetchall()

    def gather(self, selects: Sequence[str], into: str | None = None) -> list[Any]:
        """Runs many like queries as few, since on small data the cost is in each round trip."""
        start = f"INSERT INTO {into} " if into else ""
        return [
            row
            for batch in batches(selects, _BRANCHES)
            for row in self.run(start + " UNION ALL ".join(f"({each})" for each in batch))
        ]

    def new_column(self, name: str) -> Column:
        return Column(name, next(self._numbers))

    def new_table(self, name: str, columns: Iterable[str], *origins: Origin) -> Table:
        return Table(name, next(self._numbers), list(map(self.new_column, columns)), origins)

    def stage(self, table: Table, rows: Iterable[Sequence[int | str | None]]) -> None:
        """Fills the table's `raw` from rows that each hold a place and then the cells."""
        names = "".join(f", c{column.number} VARCHAR" for column in table.columns)
        self.run(f"CREATE OR REPLACE TABLE {table.raw} (origin INTEGER, place BIGINT{names})")
        cells = "".join(f", cells[{place + 2}]" for place in range(len(table.columns)))
        self.insert(table.raw, f"0, cells[1]{cells}", rows, len(table.columns) + 1)

    def list_locators(self, table: Table, places: Iterable[tuple[str, str]]) -> None:
        """The source and locator of the places 1, 2, 3..., where a number alone would not do."""
        self.run(
            "CREATE TABLE IF NOT EXISTS locators "
            "(list INTEGER, place BIGINT, source TEXT, locator TEXT)"
        )
        rows = ((place, *each) for place, each in enumerate(places, 1))
        self.insert("locators", f"{table.number}, cells[1], cells[2], cells[3]", rows, 3)
        self.has_locators = True

    def insert(self, name: str, select: str, rows: Iterable[Sequence[object]], width: int) -> None:
        """Sends rows as JSON, which DuckDB takes a hundred times faster than parameters."""
        for batch in batches(rows, max(1, _BATCH_CELLS // width)):
            self.run(
                f"INSERT INTO {name} SELECT {select} "
                """FROM (SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells)""",
                json.dumps(batch, ensure_ascii=False).encode(errors="replace").decode(),
            )

    def table(self, name: str) -> Table | None:
        exact = (table for table in self.tables if table.name == name)
        loose = (table for table in self.tables if table.name.lower() == name.lower())
        return next(exact, None) or next(loose, None)

    def links_from(self, table: Table) -> list[Link]:
        return [link for link in self.links if link.source is table]

    def is_sampled(self, table: Table) -> bool:
        """Whether only some of its rows are staged, as for a large table on a server."""
        return False

    def overlap(self, link: Link) -> float | None:
        """The share of a link's values that are in its target, where staged rows cannot tell."""
        return None

    def is_unique(self, table: Table, columns: Sequence[Column]) -> bool:
        """No two rows share these values, rows with a blank among them aside."""
        if any(column.unique for column in columns) or len(columns) == 1:
            return any(column.unique or not column.filled for column in columns)
        names = [column.compared for column in columns]
        filled = " AND ".join(f"{name} IS NOT NULL" for name in names)
        return not self.run(
            f"SELECT 1 FROM {table.typed} WHERE {filled} "
            f"GROUP BY {', '.join(names)} HAVING count(*) > 1 LIMIT 1"
        )


def batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def distinct_name(name: str, taken: Iterable[str], joiner: str = "_") -> str:
    """The name, numbered if it is taken in any case."""
    used = {each.lower() for each in taken}
    choices = (name if number == 1 else f"{name}{joiner}{number}" for number in count(1))
    return next(choice for choice in choices if choice.lower() not in used)
