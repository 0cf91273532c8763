"""A draft whose tables stay on a server, so that the inference for files serves for it too.

Inference sees a sample of each table, which is held in memory until the schema is settled. Where
the sample is not the whole table, whatever an answer could rest on is checked on the server.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress

from duckdb import DuckDBPyConnection

from askgraph.graph.building.draft import Column, Draft, ForeignKey, Link, Origin, Table
from askgraph.graph.inference.conversion import convert
from askgraph.graph.inference.dates import DATES
from askgraph.graph.inference.numbers import NUMBERS
from askgraph.graph.inference.roles import is_code
from askgraph.graph.live.catalogue import Entry
from askgraph.graph.live.connection import QueryFailed, QueryTimeout, Row, Server
from askgraph.graph.live.forms import folded, is_dated, stored, value, written
from askgraph.graph.live.tables import CHECKED, COUNTED, LiveColumn, LiveTable, quoted
from askgraph.graph.model.shape import Model
from askgraph.graph.schema import Schema
from askgraph.graph.snapshot import spelled

SAMPLE = 1_000  # rows of a table
_CHECK_SECONDS = 30
_LONGEST = 200  # characters of a sampled text
_TRIED = 10_000  # distinct values to judge an overlap by
_MOSTLY = 0.6
_PROSE = 3  # spaces in the usual value of a column that is no key and no name
_MOMENT = re.compile(r"(?!0000)\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{1,6})?)?(?!.*BC)")
_PLACES = Decimal("1e-9")


@dataclass(frozen=True)
class Survey:
    """All that loading finds out."""

    schema: Schema
    tables: dict[str, LiveTable]  # by type
    distinct: dict[str, dict[str, int]]  # roughly how many values, by type and attribute
    complete: bool  # the server answered every statement


class LiveDraft(Draft):
    keeps_apart = False  # the server folds each text by itself

    def __init__(self, database: DuckDBPyConnection, server: Server) -> None:
        super().__init__(database)
        self.entries: dict[Table, Entry] = {}
        self.stored: dict[Column, LiveColumn] = {}
        self.complete = True
        self._server = server
        self._counts: dict[Table, Row | None] = {}  # of sampled tables: rows, then filled cells
        self._checks: dict[str, list[Row] | None] = {}

    def add(self, name: str, entry: Entry, names: dict[tuple[str, ...], str]) -> None:
        """`names` gives the type of each table's path."""
        table = self.new_table(name, entry.columns, Origin(name, "row", by_key=True))
        self.entries[table] = entry
        for column in table.columns:
            self.stored[column] = entry.columns[column.name]
            column.declared, column.fixed = self.stored[column].kind, True
        table.declared_key = entry.primary_key
        table.foreign_keys = [
            ForeignKey(each.columns, names[each.target], each.target_columns)
            for each in entry.references
        ]
        try:
            self.stage(table, self._sample(table))
            self._find_endless(table)
        except (QueryFailed, QueryTimeout) as error:
            self.notes.append(f"{name} was skipped. {error}")
            self.complete = False
        else:
            self.tables.append(table)

    def _sample(self, table: Table) -> list[list[int | str | None]]:
        entry = self.entries[table]
        columns = list(entry.columns.values())
        cells = ", ".join(
            f"substr(CAST({written(each, 't')} AS varchar), 1, {_LONGEST})" for each in columns
        )
        select = f"SELECT {cells} FROM {entry.sql} AS t"
        rows = self._server.rows(f"{select} LIMIT {SAMPLE + 1}")
        if len(rows) > SAMPLE:
            self._counts[table] = counts = self._count(table)
            # The same rows each time, so that the same data gives the same schema.
            order = ", ".join(f"t.{quoted(name)}" for name in entry.primary_key or entry.columns)
            if counts or entry.primary_key:
                rows = self._check(f"{select} ORDER BY {order} LIMIT {SAMPLE}") or rows
        rows.sort(key=lambda row: [cell or "" for cell in row])
        return [[place, *map(_plain, columns, row)] for place, row in enumerate(rows, 1)]

    def _find_endless(self, table: Table) -> None:
        """To read infinity as a blank costs a column its index, so it is done only where needed."""
        dated = [each for each in table.columns if self.stored[each].kind in ("date", "datetime")]
        if not dated or self._server.dialect != "postgres":
            return
        source = self.entries[table].sql
        tests = (
            f"EXISTS (SELECT FROM {source} WHERE NOT {is_dated(quoted(x.name))})" for x in dated
        )
        [found] = self._check(f"SELECT {', '.join(tests)}") or [(False,) * len(dated)]
        for column in compress(dated, found):
            self.stored[column] = replace(self.stored[column], endless=True, nullable=True)
            self.notes.append(f"{table.name}.{column.name} has infinity, which is read as a blank.")

    def _count(self, table: Table) -> Row | None:
        entry = self.entries[table]
        outputs = ", ".join(f"t.{quoted(name)} AS c{at}" for at, name in enumerate(entry.columns))
        filled = "".join(f", count(c{at})" for at in range(len(entry.columns)))
        found = self._check(
            f"SELECT count(*){filled} "
            f"FROM (SELECT {outputs} FROM {entry.sql} AS t LIMIT {CHECKED + 1}) AS t"
        )
        if found and found[0][0] <= CHECKED:
            return found[0]
        self.notes.append(
            f"{table.name} is too large to count: it has over {CHECKED:,} rows, or takes over "
            f"{_CHECK_SECONDS} seconds. A key that the server or the model gives is taken on trust."
        )
        return None

    def _check(self, query: str) -> list[Row] | None:
        """The rows, unless the server takes too long or cannot say."""
        if query not in self._checks:
            try:
                self._checks[query] = self._server.rows(query, _CHECK_SECONDS)
            except (QueryFailed, QueryTimeout):
                self._checks[query], self.complete = None, False
        return self._checks[query]

    def settle_columns(self) -> None:
        """Finds what each column holds. Its kind is the server's, whatever the sample suggests."""
        convert(self.tables, self, Model(version=1))
        self._doubt_texts()
        for table in self.tables:
            for place, column in enumerate(table.columns, 1):
                column.kind = self.stored[column].kind
                if table in self._counts:
                    self._scale(table, column, place)
            if table in self._counts:
                table.rows = (self._counts[table] or (CHECKED,))[0]
                for column in table.columns:
                    column.unique = self._is_unique_column(table, column)

    def _scale(self, table: Table, column: Column, place: int) -> None:
        counts, seen = self._counts[table], column.filled
        rows = counts[0] if counts else CHECKED
        # The server counts an empty text as filled, so the sample's blanks are believed too.
        whole = counts[place] if counts else rows
        column.filled = whole if seen == table.rows else min(whole, rows * seen // table.rows or 1)
        if 2 * column.distinct > seen:
            column.distinct = column.distinct * column.filled // seen

    def distinct(self, table: Table, column: Column) -> int:
        """Roughly how many values it has. A sample cannot tell a thousand from a million."""
        doubtful = column.kind == "text" and COUNTED < column.distinct < column.filled
        if not (doubtful and self._counts.get(table)):
            return column.distinct
        cell = stored(self._server.dialect, self.stored[column], "t")
        some = (
            f"SELECT DISTINCT {cell} AS x FROM {self.entries[table].sql} AS t LIMIT {COUNTED + 1}"
        )
        found = self._check(f"SELECT count(*) FROM ({some}) AS t")
        return int(found[0][0]) if found and found[0][0] <= COUNTED else column.distinct

    def _is_unique_column(self, table: Table, column: Column) -> bool:
        if not column.unique or column.scale:
            return False
        if column.kind == "text" and not column.name.lower().endswith(("name", "title")):
            [(spaces,)] = self.run(
                f"SELECT median(len(string_split({column.compared}, ' '))) - 1 FROM {table.typed}"
            )
            if spaces >= _PROSE:
                return False
        return self._never_repeats(table, [column]) is True

    def _never_repeats(self, table: Table, columns: Sequence[Column]) -> bool | None:
        entry = self.entries[table]
        if entry.is_unique({column.name for column in columns}):
            return True
        if self._counts[table] is None:
            return None
        cells = [self._compared(column, "t") for column in columns]
        found = self._check(
            f"SELECT 1 FROM {entry.sql} AS t WHERE {_filled(cells)} "
            f"GROUP BY {', '.join(cells)} HAVING count(*) > 1 LIMIT 1"
        )
        return None if found is None else not found

    def _doubt_texts(self) -> None:
        """Numbers and dates that are stored as text would sort as text, so they have no order."""
        texts = {
            column.number: (table, column)
            for table in self.tables
            for column in table.columns
            if column.kind == "text" and column.filled and not is_code(column)
        }
        numbers, dates = (", ".join(f"'{x}'" for x in sorted(each)) for each in (NUMBERS, DATES))
        for number, numeric, dated in self.gather(
            [
                f"SELECT {number}, avg((form IN ({numbers}))::INT), avg((form IN ({dates}))::INT) "
                f"FROM (SELECT form_of({column.value}) AS form FROM {table.typed} "
                f"WHERE {column.value} NOTNULL) HAVING NOT bool_or(form = 'padded')"
                for number, (table, column) in texts.items()
            ]
        ):
            if max(numeric, dated) >= _MOSTLY:
                table, column = texts[number]
                kind = "numbers" if numeric > dated else "dates"
                column.doubt = f"the server stores these {kind} as text. Cast them in a view"
                self.notes.append(f"{table.name}.{column.name} is read as text: {column.doubt}.")

    def settle_names(self) -> None:
        """Describes the names that inference has joined from several columns."""
        for table in self.tables:
            if table.naming and table.name_parts:
                parts = tuple(self.stored[part] for part in table.name_parts)
                made = LiveColumn(table.naming.name, "text", "text", "text", parts=parts)
                self.stored[table.naming] = made
                if table in self._counts:
                    table.naming.unique = self._is_unique_column(table, table.naming)

    def is_sampled(self, table: Table) -> bool:
        return table in self._counts

    def is_unique(self, table: Table, columns: Sequence[Column]) -> bool:
        if self.entries[table].is_unique({column.name for column in columns}):
            return True
        if not self.is_sampled(table) or (
            len(columns) > 1 and not super().is_unique(table, columns)
        ):
            return super().is_unique(table, columns)
        found = self._never_repeats(table, columns)
        return tuple(columns) == table.key if found is None else found

    def is_guaranteed(self, link: Link) -> bool:
        near, far = (tuple(x.name for x in each) for each in (link.columns, link.target_columns))
        target = self.entries[link.target].path
        return (near, target, far, True) in self.entries[link.source].references

    def overlap(self, link: Link) -> float | None:
        if self.is_guaranteed(link):
            return 1
        if not (self.is_sampled(link.source) or self.is_sampled(link.target)):
            return None
        source = self.entries[link.source].sql
        if self.is_sampled(link.source) and self._counts[link.source] is None:
            names = ", ".join(quoted(column.name) for column in link.columns)
            source = f"(SELECT {names} FROM {source} LIMIT {_TRIED})"
        near, far = [], []
        for one, other in zip(link.columns, link.target_columns, strict=True):
            as_text = "text" in (one.kind, other.kind)
            near.append(self._compared(one, "t", as_text))
            far.append(self._compared(other, "t", as_text))
        names = ", ".join(f"c{at}" for at in range(len(near)))
        found = self._check(
            f"SELECT count(*), count(far.found) FROM (SELECT DISTINCT {', '.join(near)} "
            f"FROM {source} AS t WHERE {_filled(near)} ORDER BY 1 LIMIT {_TRIED}) AS near({names}) "
            f"LEFT JOIN (SELECT DISTINCT {', '.join(far)}, 1 "
            f"FROM {self.entries[link.target].sql} AS t) AS far({names}, found) USING ({names})"
        )
        return None if found is None else float(found[0][1] / max(found[0][0], 1))

    def _compared(self, column: Column, alias: str, as_text: bool = False) -> str:
        dialect = self._server.dialect
        cell = value(dialect, self.stored[column], alias)
        if column.kind == "text":
            return folded(dialect, cell, False, self._server.encoding)
        return f"CAST({cell} AS varchar)" if as_text else cell


def _filled(cells: list[str]) -> str:
    return " AND ".join(f"{cell} IS NOT NULL" for cell in cells)


def _plain(column: LiveColumn, text: str | None) -> str | None:
    """A sampled cell in a form that inference can hold. What it cannot hold is left out."""
    if text is None or column.kind in ("text", "boolean"):
        return text
    if column.kind == "number":
        number = Decimal(text)
        if not number.is_finite() or number.adjusted() > 18:
            return None
        return spelled(number.quantize(_PLACES))
    moment = _MOMENT.match(text)
    return moment[0] if moment else None
