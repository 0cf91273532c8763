"""One question's queries to a server, which keeps nothing between them.

A stored step is a common table of each statement that reads it. A small one is fetched once and
spelt out as VALUES. A large one stays a query, which each of those statements works out again.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from askgraph.graph.live.connection import QueryFailed, QueryTimeout, Server
from askgraph.graph.live.forms import UNFOLDABLE
from askgraph.graph.live.tables import quoted
from askgraph.graph.storage import ROW
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.dialects.writer import Dialect, Writer, quoted_text
from askgraph.reasoning.sql.live.floats import OUTGROWN, Outgrown
from askgraph.reasoning.sql.session import Budget, Need, Row, Session, TooWide, over
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import FILLERS, MAX_WIDTH, Form

SMALL = 1_000  # rows

_TYPES = {
    bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE PRECISION", str: "VARCHAR",
    date: "DATE", datetime: "TIMESTAMP(6)",
}  # fmt: skip


class _Step(NamedTuple):
    text: str
    reads: frozenset[str] = frozenset()  # other steps, directly or not


class LiveSession(Session):
    keeps_steps = False

    def __init__(
        self, server: Server, dialect: Dialect, budget: Budget, view: Callable[[str, str], str]
    ) -> None:
        """`view` gives the sub-select that stands for a type's table under an alias."""
        super().__init__(dialect, budget)
        self._open = ExitStack()
        self._transaction = self._open.enter_context(server.transaction())
        self._view = view
        self._writer = Writer(dialect, self._source)
        self._steps: dict[str, _Step] = {}
        self._read: set[str] = set()
        self._sent: list[str] = []

    def close(self) -> None:
        self._open.close()

    def script(self) -> list[str]:
        return self._sent

    def fetch(self, query: Sql) -> list[Row]:
        step = self._written(sql.sorted_afterwards(query))
        if not query.args.get("limit"):
            # The server stops at the budget, where the driver would hold every row.
            most = (self._budget.cells - self._cells) // len(query.expressions) + 1
            step = step._replace(text=f"{step.text} LIMIT {most}")
        return self._fetch(step)

    def rows(self, text: str) -> list[Row]:
        """The rows of a statement. In one transaction, as for rival readings, it is sent once."""
        self.check_time()
        self._sent.append(text)
        memo, key = self._transaction.memo, (LiveSession, text)
        if key not in memo:
            try:
                memo[key] = self._transaction.rows(text, self._deadline - time.monotonic())
            except QueryTimeout:
                raise self._late() from None
            except QueryFailed as error:
                raise self._meaning(error) from None
        rows: list[Row] = memo[key]
        self._count_cells(rows)
        return rows

    def store(self, query: Sql, forms: Sequence[Form], need: Need) -> tuple[str, int | None]:
        step, size = self._written(query), None
        if need != "reading":
            most = SMALL if need == "size" else self.dialect.most_rows + 1
            counted = f"SELECT *, count(*) OVER () FROM ({step.text}) AS s LIMIT {most}"
            rows = self._fetch(step._replace(text=counted))
            size = rows[0][-1] if rows else 0
            if size == len(rows) or need == "sameness":
                step = self._values(query.named_selects, forms, [row[:-1] for row in rows])
        return self._named(step), size

    def define(self, text: str) -> str:
        """A name for the rows of a query in the server's own words."""
        return self._named(_Step(text))

    def upload(self, values: dict[int, str]) -> str:
        return self._named(self._values(("id", "value"), ("number", "big"), list(values.items())))

    def recursive(self, name: str, seed: Sql, step: Sql, query: Sql, forms: Sequence[Form]) -> Sql:
        if self.dialect.recursion:
            return super().recursive(name, seed, step, query, forms)
        names = seed.named_selects
        reached = level = dict.fromkeys(self.fetch(seed))
        while level:
            self._steps[name] = self._values(names, forms, list(level))
            level = {row: None for row in self.fetch(step) if row not in reached}
            reached = reached | level
        self._steps[name] = self._values(names, forms, list(reached))
        return query

    def _named(self, step: _Step) -> str:
        name = self._step_name()
        self._steps[name] = step
        return name

    def _written(self, query: Sql) -> _Step:
        self._read = set()
        return _Step(self._writer.write(query), frozenset(self._read))

    def _source(self, name: str, alias: str) -> str:
        if name in self._steps:
            self._read |= {name, *self._steps[name].reads}
            return quoted(name)
        # A recursive query names itself, and no type's name starts so.
        return quoted(name) if name.startswith("_") else self._view(name, alias)

    def _fetch(self, query: _Step) -> list[Row]:
        common = ",\n".join(
            f"{quoted(name)} AS ({step.text})"
            for name, step in self._steps.items()
            if name in query.reads
        )
        return self.rows(f"WITH {common}\n{query.text}" if common else query.text)

    def _values(self, names: Sequence[str], forms: Sequence[Form], rows: Sequence[Row]) -> _Step:
        dialect = self.dialect
        if len(rows) > dialect.most_rows:
            raise over(f"{dialect.most_rows:,} rows that can be sent to {dialect.name}")
        columns = []
        for place, name in enumerate(names):
            filler = 0 if name == ROW else FILLERS[forms[place]]
            cells = [row[place] for row in rows if row[place] is not None] or [filler]
            typed = f"CAST(v{place} AS {self._type(cells)})"
            column = dialect.text.format(typed) if isinstance(cells[0], str) else typed
            columns.append(f"{column} AS {quoted(name)}")
        spelt = (f"({', '.join(map(_cell, row))})" for row in rows or [(None,) * len(names)])
        heading = ", ".join(f"v{place}" for place in range(len(names)))
        text = f"SELECT {', '.join(columns)} FROM (VALUES {', '.join(spelt)}) AS v ({heading})"
        return _Step(text if rows else f"{text} WHERE FALSE")

    def _type(self, cells: Sequence[Any]) -> str:
        if isinstance(cells[0], Decimal):
            scale = max(-int(cell.as_tuple().exponent) for cell in cells)
            return self.dialect.decimal.format(MAX_WIDTH, max(scale, 0))
        return _TYPES[type(cells[0])]

    def _meaning(self, error: QueryFailed) -> Exception:
        dialect = self.dialect
        if OUTGROWN in str(error):
            return Outgrown()
        if UNFOLDABLE in str(error):
            text = str(error).partition(UNFOLDABLE)[2].strip(' ".')
            message = f'{dialect.name} cannot fold the case and accents of the text "{text}".'
            return Unanswerable("unsupported", message)
        if error.code in dialect.overflows:
            return TooWide(str(error))
        if error.code in dialect.limits:
            return over(f"{dialect.limits[error.code]} on {dialect.name}")
        return error


def _cell(value: Any) -> str:
    if value is None:
        return "NULL"
    return quoted_text(f"{value:f}" if isinstance(value, Decimal) else str(value))
