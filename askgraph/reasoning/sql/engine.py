"""The SQL engine's answers to requests."""

from collections.abc import Sequence

from askgraph.reasoning.algebra.plan import THIS, Path, Plan, Project, Sort, Tabular, walk
from askgraph.reasoning.algebra.values import Entity
from askgraph.reasoning.engine import Request, Sample, Select, Table
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.catalog import Catalog
from askgraph.reasoning.sql.compiling.chains import Chains
from askgraph.reasoning.sql.compiling.compiler import Compiler
from askgraph.reasoning.sql.compiling.known import FEW
from askgraph.reasoning.sql.compiling.projection import Projection
from askgraph.reasoning.sql.session import Session, TooWide


class SqlRun:
    def __init__(self, catalog: Catalog, session: Session) -> None:
        self._catalog = catalog
        self._session = session
        self._begin_again(in_python=False)

    def close(self) -> None:
        self._session.close()

    def script(self, query: Tabular) -> str:
        """The statements that give a query's rows. Later ones hold results of earlier ones."""
        self.fetch([Select(query, FEW)])
        return "\n".join(f"{each};" for each in self._session.script())

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        try:
            return self._tables(requests)
        except TooWide:
            if self._compiler.numbers.in_python:
                name = self._session.dialect.name
                message = f"A value is beyond the limit of what {name}'s types can hold."
                raise Unanswerable("over_budget", message) from None
            self._begin_again(in_python=True)
            return self.fetch(requests)

    def _begin_again(self, in_python: bool) -> None:
        """Forgets the stored steps, since on a server one that failed would fail again."""
        self._compiler = Compiler(self._catalog, self._session)
        self._compiler.numbers.in_python = in_python
        self._projection = Projection(self._compiler)

    def _tables(self, requests: Sequence[Request]) -> list[Table]:
        for request in requests:
            self._compiler.aggregates.expect(_node(request))
        # Inner sets first: one that proves to be small is a list of ids to those around it.
        order = sorted(requests, key=lambda request: sum(1 for _ in walk(_node(request))))
        tables = {
            request: self._sample(request) if isinstance(request, Sample) else self._select(request)
            for request in order
        }
        return [tables[request] for request in requests]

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
        found = compiler.shape(plan)
        if request.limit and found.sort == "entity":
            size, first = compiler.known.summary(plan)
            if len(first) < min(size, request.limit):
                first = compiler.known.lowest(plan, request.limit)
            ids = first[: request.limit]
            return Table(tuple((Entity(found.type or "", row, None),) for row in ids), size)
        size = compiler.known.size(plan)
        if not (request.limit and size) or found.sort == "group":
            return Table((), size)
        if found.single:
            return Table(((compiler.known.value(plan),),), size)
        ordered = Project(plan, (THIS,), (Sort(THIS),))
        return Table(self._projection.table(ordered, request.limit).rows, size)


def _node(request: Request) -> Plan | Tabular:
    return request.plan if isinstance(request, Sample) else request.query
