"""The SQL engine on a snapshot, in the DuckDB that holds it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TypeVar

import duckdb
import sqlglot

from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import Snapshot
from askgraph.graph.storage import NAME_KEY, NAME_LENGTH
from askgraph.reasoning.engine import Request, Table
from askgraph.reasoning.sql.catalog import Catalog
from askgraph.reasoning.sql.dialects.duckdb import DUCKDB
from askgraph.reasoning.sql.dialects.writer import Writer
from askgraph.reasoning.sql.engine import SqlRun
from askgraph.reasoning.sql.session import Budget, Need, Row, Session, TooWide, over
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Form, Size, Term

T = TypeVar("T")

_MEGABYTES_A_THREAD = 350
_BATCH = 10_000  # rows fetched between checks of the budget
_AGAIN = 0.05  # seconds between interruptions
_MANY_TEXTS = 100_000  # from which finding one among the names is quicker than reading its column
_SLOT_BITS = 20  # DuckDB groups by up to 2**20 ids in an array, which its memory limit leaves out
_SLOT_AGGREGATES = 4


class SqlEngine:
    def __init__(self, snapshot: Snapshot, budget: Budget | None = None) -> None:
        self._snapshot = snapshot
        self._catalog = _Catalog(snapshot)
        self._thread = threading.local()
        with closing(snapshot.cursor()) as cursor:
            [(threads,)] = cursor.execute("SELECT current_setting('threads')").fetchall()
            # Each thread builds hash tables of its own.
            self._budget = budget or Budget(megabytes=_MEGABYTES_A_THREAD * max(2, threads))
            # The limit belongs to the database, so questions that run at once share it.
            cursor.execute(f"SET memory_limit = '{self._budget.megabytes:d}MB'")

    def start(self) -> SqlRun:
        idle: list[_Run] | None = getattr(self._thread, "idle", None)
        if idle:
            run = idle.pop()
            run.session.begin()
            return run
        return _Run(self._catalog, _Session(self._snapshot.cursor(), self._budget), idle)

    @contextmanager
    def sharing(self) -> Iterator[None]:
        """Within it, each of the thread's runs has the steps of those before, and a new budget."""
        if hasattr(self._thread, "idle"):
            yield
            return
        self._thread.idle = idle = list[_Run]()
        try:
            yield
        finally:
            del self._thread.idle
            for run in idle:
                run.session.close()


class _Run(SqlRun):
    def __init__(self, catalog: Catalog, session: "_Session", idle: list["_Run"] | None) -> None:
        super().__init__(catalog, session)
        self.session = session
        self._idle = idle  # where it waits to be used again, if it may be

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        # A run that failed may hold half a step, and one that went over to Python would stay slow.
        idle, self._idle = self._idle, None
        tables = super().fetch(requests)
        self._idle = None if self._compiler.numbers.in_python else idle
        return tables

    def close(self) -> None:
        if self._idle is None:
            self.session.close()
        else:
            self.session.end()
            self._idle.append(self)


class _Catalog(Catalog):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._layout = snapshot.layout
        self._total: dict[tuple[str, str], bool] = {}
        super().__init__(snapshot.schema)

    def table(self, type_name: str) -> str:
        return self._layout.table(type_name)

    def size(self, type_name: str) -> int:
        return self.schema.by_name[type_name].rows

    def id_type(self, table: str) -> str:
        return "INT"

    def is_total(self, hop: Hop) -> bool:
        relation = self.schema.relation(hop)
        key = relation.source, relation.name
        if key not in self._total:
            source = sql.table(self.table(relation.source), "source")
            blank = sql.is_null(sql.column("source", self._link(hop)))
            query = sql.select([sql.integer(1)], source, where=[blank], limit=1)
            with closing(self._snapshot.cursor()) as cursor:
                self._total[key] = not cursor.execute(Writer(DUCKDB).write(query)).fetchall()
        return self._total[key]

    def is_filled(self, owner: str, attribute: str) -> bool:
        return self._layout.statistics(owner, attribute).filled == self.size(owner)

    def span(self, owner: str, attribute: str, folded: str) -> tuple[int, int] | None:
        many = self._layout.statistics(owner, attribute).distinct >= _MANY_TEXTS
        if not many or len(folded) > NAME_LENGTH:
            return None
        entity, key = self.schema.by_name[owner], Writer(DUCKDB).write(sql.text(folded))
        with closing(self._snapshot.cursor()) as cursor:
            [(first, last)] = cursor.execute(
                "SELECT min(first_row), max(last_row) FROM _names "
                f"WHERE hash = hash({NAME_KEY.format(key)}) "
                f"AND type = {list(self.schema.by_name).index(owner)} "
                f"AND attribute = {list(entity.by_name).index(attribute)}"
            ).fetchall()
        return None if first is None else (first, last)

    def attribute(self, frame: Frame, row: Term, name: str) -> Term:
        owner, alias = self.types[row.table].name, frame.row(row)
        kind, statistics = (
            self.schema.attribute(owner, name).kind,
            self._layout.statistics(owner, name),
        )
        parts = [sql.column(alias, self._layout.column(owner, name))]
        if kind == "text":
            parts.insert(0, sql.column(alias, self._layout.folded(owner, name)))
        sizes = (Size(statistics.width, statistics.scale),) if kind == "number" else ()
        nullable = row.nullable or not self.is_filled(owner, name)
        return Term(kind, tuple(parts), sizes, nullable=nullable).only_where(row.guard)

    def target(self, frame: Frame, row: Term, hop: Hop, checked: bool = True) -> Term:
        link = sql.column(frame.row(row), self._link(hop))
        nullable = row.nullable or not self.is_total(hop)
        return Term("row", (link,), table=self.table(hop.end), nullable=nullable, guard=row.guard)

    def referrers(self, frame: Frame, row: Term, hop: Hop, outer: bool = False) -> Term:
        def on(alias: str) -> Sql:
            return sql.binary(sql.column(alias, self._link(hop)), "=", row.key)

        return frame.join_table(self.table(hop.end), on, outer)

    def _link(self, hop: Hop) -> str:
        """The column that holds a relation, in the table of its source."""
        return self._layout.link(hop.end if hop.inverse else hop.start, hop.relation)


class _Session(Session):
    keeps_steps = True  # as temporary tables

    def __init__(self, cursor: duckdb.DuckDBPyConnection, budget: Budget) -> None:
        self._statements: list[str] = []
        self._cursor = cursor
        self._writer = Writer(DUCKDB)
        super().__init__(DUCKDB, budget)

    def begin(self) -> None:
        super().begin()
        self._ended = threading.Event()
        self._watch = threading.Thread(target=self._interrupt_when_late, daemon=True)
        self._watch.start()

    def end(self) -> None:
        self._ended.set()
        self._watch.join()

    def close(self) -> None:
        self.end()
        self._cursor.close()

    def script(self) -> list[str]:
        return [
            sqlglot.parse_one(each, "duckdb").sql("duckdb", pretty=True)
            for each in self._statements
        ]

    def fetch(self, query: Sql) -> list[Row]:
        self._execute(self._writer.write(query))
        rows: list[Row] = []
        while batch := self._guarded(lambda: self._cursor.fetchmany(_BATCH)):
            rows += batch
            self._count_cells(batch)
            if len(batch) < _BATCH:
                break
        return rows

    def store(self, query: Sql, forms: Sequence[Form], need: Need) -> tuple[str, int]:
        name = self._step_name()
        self._execute(f'CREATE TEMPORARY TABLE "{name}" AS {self._writer.write(query)}')
        return name, self._guarded(self._cursor.fetchall)[0][0]

    @contextmanager
    def for_every_row(self, aggregates: int) -> Iterator[None]:
        if aggregates <= _SLOT_AGGREGATES:
            self._guarded(lambda: self._cursor.execute(f"SET perfect_ht_threshold = {_SLOT_BITS}"))
        yield
        self._guarded(lambda: self._cursor.execute("RESET perfect_ht_threshold"))

    def upload(self, values: dict[int, str]) -> str:
        # Two long strings load far faster than a row at a time.
        ids, texts = (
            sql.call("unnest", sql.call("string_split", sql.text(joined), sql.text(",")))
            for joined in (",".join(map(str, values)) or "-1", ",".join(values.values()))
        )
        query = sql.select([sql.named(sql.cast(ids, "BIGINT"), "id"), sql.named(texts, "value")])
        return self.store(query, ("number", "big"), "reading")[0]

    def _execute(self, statement: str) -> None:
        self._guarded(lambda: self._cursor.execute(statement))
        self._statements.append(statement)

    def _guarded(self, action: Callable[[], T]) -> T:
        self.check_time()
        try:
            return action()
        except duckdb.OutOfMemoryException:
            raise over(f"{self._budget.megabytes:,} MB of memory") from None
        except (duckdb.OutOfRangeException, duckdb.ConversionException) as error:
            raise TooWide(str(error)) from None
        except duckdb.Error:
            # An interruption surfaces as one of several errors, by where it lands.
            self.check_time()
            raise

    def _interrupt_when_late(self) -> None:
        wait = self._budget.seconds
        # An interruption that falls between two statements is lost, so it is repeated.
        while not self._ended.wait(wait):
            self._cursor.interrupt()
            wait = _AGAIN
