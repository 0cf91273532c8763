"""The SQL engine on a live source, and the citations of its rows."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from decimal import Decimal

from askgraph.errors import ServerError
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.schema import Scalar
from askgraph.reasoning.engine import Request, Table
from askgraph.reasoning.sql.dialects.postgres import POSTGRES
from askgraph.reasoning.sql.dialects.trino import TRINO
from askgraph.reasoning.sql.engine import SqlRun
from askgraph.reasoning.sql.live.catalog import Hints, LiveCatalog
from askgraph.reasoning.sql.live.floats import Outgrown
from askgraph.reasoning.sql.live.identity import key_of
from askgraph.reasoning.sql.session import Budget
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame
from askgraph.reasoning.sql.statements.terms import read_all

_DIALECTS = {"postgres": POSTGRES, "trino": TRINO}


class LiveEngine:
    def __init__(self, snapshot: LiveSnapshot, budget: Budget | None = None) -> None:
        self._snapshot = snapshot
        self._budget = budget or Budget()
        self._hints = Hints()

    def start(self) -> SqlRun:
        return _Run(self._catalog(), self._hints)

    def sharing(self) -> AbstractContextManager[object]:
        """A transaction sends each statement only once."""
        return self._snapshot.server.transaction()

    def cite(self, type_name: str, row_ids: Sequence[int]) -> list[tuple[str, str]]:
        """The table and locator of each row."""
        table = self._snapshot.tables[type_name]
        keys = [key_of(table, row) for row in row_ids]
        if None not in keys:
            spelt = [tuple(map(Decimal, key or ())) for key in keys]
            return self._snapshot.cite_keys(type_name, spelt)
        names = {column: name for name, column in table.columns.items()}
        shown = [names[column] for column in table.identity if column in names]
        found = self._cells(type_name, row_ids, shown)
        cells = [[row.get(names.get(column, "")) for column in table.identity] for row in found]
        return self._snapshot.cite_keys(type_name, cells)

    def _cells(
        self, type_name: str, row_ids: Sequence[int], names: Sequence[str]
    ) -> list[dict[str, Scalar | None]]:
        """These attributes of each row, with text in that row's own spelling."""
        catalog = self._catalog()
        with closing(catalog.session) as session:
            frame, row = Frame.of_table(session, catalog.table(type_name))
            frame.keep(sql.among(row.key, [sql.integer(each) for each in row_ids]))
            try:
                terms = [row, *(catalog.attribute(frame, row, name) for name in names)]
                rows = session.fetch(frame.select([x for term in terms for x in term.columns]))
            except Outgrown:
                self._hints.float_sizes.clear()
                raise _changed() from None
        found = {row: values for row, *values in (read_all(terms, each) for each in rows)}
        if not found.keys() >= set(row_ids):
            raise _changed()
        return [dict(zip(names, map(_trimmed, found[row]), strict=True)) for row in row_ids]

    def _catalog(self) -> LiveCatalog:
        dialect = _DIALECTS[self._snapshot.server.dialect]
        return LiveCatalog(self._snapshot, dialect, self._budget, self._hints)


class _Run(SqlRun):
    def __init__(self, catalog: LiveCatalog, hints: Hints) -> None:
        super().__init__(catalog, catalog.session)
        self._hints = hints

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        for _ in range(2):
            try:
                return super().fetch(requests)
            except Outgrown:
                self._hints.float_sizes.clear()
                self._begin_again(self._compiler.numbers.in_python)
        raise _changed()


def _trimmed(value: Scalar | None) -> Scalar | None:
    return value.strip() if isinstance(value, str) else value


def _changed() -> ServerError:
    return ServerError("The data changed while the question was being answered. Ask it again.")
