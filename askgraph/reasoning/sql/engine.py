"""The SQL engine's answers to requests."""

from collections.abc import Sequence
from contextlib import closing

from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.engine import Request, Sample, Select, Table
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.plan import THIS, Path, Plan, Project, Sort, Tabular, walk
from askgraph.reasoning.sql.catalog import Catalog
from askgraph.reasoning.sql.chains import Chains
from askgraph.reasoning.sql.compiler import Compiler
from askgraph.reasoning.sql.known import FEW, SAMPLE
from askgraph.reasoning.sql.projection import Projection
from askgraph.reasoning.sql.session import Budget, Session, TooWide
from askgraph.reasoning.values import Entity

_MEGABYTES_A_THREAD = 350


class SqlEngine:
    def __init__(self, snapshot: Snapshot, budget: Budget | None = None) -> None:
        self._snapshot = snapshot
        self._catalog = Catalog(snapshot)
        with closing(snapshot.cursor()) as cursor:
            [(threads,)] = cursor.execute("SELECT current_setting('threads')").fetchall()
            # Each thread builds hash tables of its own.
            self._budget = budget or Budget(megabytes=_MEGABYTES_A_THREAD * max(2, threads))
            # The limit belongs to the database, so questions that run at once share it.
            cursor.execute(f"SET memory_limit = '{self._budget.megabytes:d}MB'")

    def start(self) -> "SqlRun":
        return SqlRun(Compiler(self._catalog, Session(self._snapshot.cursor(), self._budget)))

    def script(self, query: Tabular) -> str:
        """The statements that give a query's rows. Later ones hold results of earlier ones."""
        with closing(self.start()) as run:
            run.fetch([Select(query, FEW)])
            return "\n".join(f"{each.sql('duckdb', pretty=True)};" for each in run.statements)


class SqlRun:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._projection = Projection(compiler)
        self.statements = compiler.session.statements

    def close(self) -> None:
        self._compiler.session.close()

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        for request in requests:
            self._compiler.aggregates.expect(_node(request))
        # Inner sets first: one that proves to be small is a list of ids to those around it.
        order = sorted(requests, key=lambda request: sum(1 for _ in walk(_node(request))))
        tables = {request: self._table(request) for request in order}
        return [tables[request] for request in requests]

    def _table(self, request: Request) -> Table:
        try:
            return self._sample(request) if isinstance(request, Sample) else self._select(request)
        except TooWide:
            if self._compiler.numbers.in_python:
                message = "A value is beyond the limit of what DuckDB's types can hold."
                raise Unanswerable("over_budget", message) from None
            self._compiler.numbers.in_python = True
            return self._table(request)

    def _select(self, request: Select) -> Table:
        query, compiler = request.query, self._compiler
        if isinstance(query, Path):
            return Chains(compiler).table(query, request.limit)
        if query.of is None and not query.distinct:
            shapes = map(compiler.shape, query.columns)
            if all(each.single and each.sort == "value" for each in shapes):
                row = tuple(map(compiler.known.value, query.columns))
                return Table((row,)[: request.limit], 1)
        return self._projection.table(query, request.limit)

    def _sample(self, request: Sample) -> Table:
        compiler, plan = self._compiler, request.plan
        found, size = compiler.shape(plan), compiler.known.size(plan)
        if not (request.limit and size) or found.sort == "group":
            return Table((), size)
        if found.sort == "entity":
            assert request.limit <= SAMPLE
            ids = compiler.known.summary(plan).first[: request.limit]
            return Table(tuple((Entity(found.type or "", row, None),) for row in ids), size)
        if found.single:
            return Table(((compiler.known.value(plan),),), size)
        ordered = Project(plan, (THIS,), (Sort(THIS),))
        return Table(self._projection.table(ordered, request.limit).rows, size)


def _node(request: Request) -> Plan | Tabular:
    return request.plan if isinstance(request, Sample) else request.query
