"""Graph operations in SQL: networkx is handed the edge list, and its result is joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from askgraph.reasoning.algebra.exploring import SIGNATURES, is_number
from askgraph.reasoning.algebra.plan import THIS, All, Arcs, Explore, Plan, is_closed
from askgraph.reasoning.algebra.shapes import node_type
from askgraph.reasoning.graphs.network import MAX_LINKS, Edge, too_large
from askgraph.reasoning.scopes import lift
from askgraph.reasoning.sql.compiling.known import FEW, Summary
from askgraph.reasoning.sql.session import over
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation, Rows, Scope
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import MAX_WIDTH, Size, Term

if TYPE_CHECKING:
    from askgraph.reasoning.graphs.analysis import Analysis, Result
    from askgraph.reasoning.sql.compiling.compiler import Compiler

MAX_VISITS = 10_000_000  # nodes that the searches of one question visit
MAX_RESULTS = 1_000_000  # pairs that go back to the database


class Explorer:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._catalog = compiler.catalog
        self._session = compiler.session
        self._networks = compiler.catalog.networks()
        self._visits = 0
        self._results: dict[Explore, list[Result]] = {}
        self._paired: dict[tuple[Explore, Plan], list[tuple[int, Result]]] = {}
        self._relations: dict[tuple[Explore, Plan | None], Relation] = {}

    def rows(self, plan: Explore, scope: Scope | None) -> Rows:
        owner = self._compiler.shape(plan.of, scope).type or ""
        if is_closed(plan):
            if (plan, None) not in self._relations:
                pairs = [(0, each) for each in self.results(plan)]
                self._relations[plan, None] = self._uploaded(plan, owner, pairs)
            frame, (_, result) = self._relations[plan, None].open(self._session)
            return Rows(frame, result)
        domain = lift(plan.of, scope.domain if scope else None) or All(owner)
        if (plan, domain) not in self._relations:
            self._relations[plan, domain] = self._uploaded(plan, owner, self._pairs(plan, domain))
        rows = self._compiler.sets.distinct(plan.of, scope)
        _, result = rows.frame.join(self._relations[plan, domain], [rows.element], outer=False)
        return Rows(rows.frame, result, rows.owner, self._compiler.shape(plan.of, scope).single)

    def written_out(self, plan: Explore, scope: Scope) -> Term | None:
        """A number of the current element as one expression, if few elements have one."""
        if not is_number(plan) or plan.of != THIS:
            return None
        pairs = self._pairs(plan, scope.domain or All(scope.shape.type or ""))
        if not 0 < len(pairs) <= FEW:
            return None
        texts = {element: sql.text(f"{Decimal(number):f}") for element, number in pairs}
        found = _number(sql.looked_up(scope.this.key, texts), [each for _, each in pairs])
        return replace(found, nullable=True)

    def results(self, plan: Explore) -> "list[Result]":
        """Of a closed plan, in order."""
        if plan not in self._results:
            analysis = self._analysis(plan, self._compiler.shape(plan.of).type or "")
            elements = list(analysis.domain()) if isinstance(plan.of, All) else self.ids(plan.of)
            self._results[plan] = sorted(analysis.of(elements))
        return self._results[plan]

    def summary(self, plan: Explore) -> Summary:
        found = self.results(plan)
        return Summary(len(found), [int(each) for each in found[:FEW]])

    def _pairs(self, plan: Explore, domain: Plan) -> "list[tuple[int, Result]]":
        if (plan, domain) in self._paired:
            return self._paired[plan, domain]
        analysis = self._analysis(plan, self._compiler.shape(domain).type or "")
        pairs: list[tuple[int, Result]] = []
        for element in analysis.domain() if isinstance(domain, All) else self.ids(domain):
            pairs += [(element, each) for each in sorted(analysis.of([element]))]
            if len(pairs) > MAX_RESULTS and SIGNATURES[plan.operation].gives == "nodes":
                raise over(f"{MAX_RESULTS:,} pairs of nodes")
        self._paired[plan, domain] = pairs
        return pairs

    def _analysis(self, plan: Explore, owner: str) -> "Analysis":
        # networkx takes a fifth of a second to import, and most questions do without it.
        from askgraph.reasoning.graphs.analysis import Analysis

        nodes = node_type(plan, self._catalog.schema)
        return Analysis(plan, owner, nodes, self._networks, self)

    def _uploaded(self, plan: Explore, owner: str, pairs: "list[tuple[int, Result]]") -> Relation:
        """An upload holds one value for each id, so the two sides of a pair are joined by place."""
        session, table = self._session, self._catalog.table(owner)
        lefts, rights = (
            session.upload(
                {at: f"{Decimal(pair[side]):f}" for at, pair in enumerate(pairs)} or _NONE
            )
            for side in (0, 1)
        )
        frame = Frame(session, lambda alias: sql.table(lefts, alias))
        place = sql.column(frame.alias, "id")
        aliases: list[str] = []

        def same_place(alias: str) -> Sql:
            aliases.append(alias)
            return sql.binary(sql.column(alias, "id"), "=", place)

        frame.join_table(rights, same_place, outer=False)
        frame.keep(sql.binary(place, ">=", sql.integer(0)))
        element, result = (sql.column(each, "value") for each in (frame.alias, *aliases))

        def row(value: Sql) -> Term:
            cell = sql.cast(value, self._catalog.id_type(table))
            return Term("row", (cell,), table=table, nullable=False)

        found = _number(result, [each for _, each in pairs]) if is_number(plan) else row(result)
        return frame.relation([row(element), found]).stored(session)

    def spend(self, work: int) -> None:
        self._visits += work
        if self._visits > MAX_VISITS:
            raise over(f"{MAX_VISITS:,} nodes visited")

    def ids(self, plan: Plan) -> Sequence[int]:
        if isinstance(plan, All) and (size := self._catalog.size(plan.type)) is not None:
            return range(size)
        if isinstance(plan, Explore):
            return [int(each) for each in self.results(plan)]
        if (few := self._compiler.known.ids(plan)) is not None:
            return few
        rows = self._compiler.sets.distinct(plan, None)
        return sorted(int(x) for (x,) in self._session.fetch(rows.frame.select([rows.element.key])))

    def edges(self, arcs: Arcs) -> Iterator[Edge]:
        compiler = self._compiler
        if compiler.known.size(arcs.of) > MAX_LINKS:
            raise too_large()
        owner = compiler.shape(arcs.of).type or ""
        rows, scope = compiler.sets.each(arcs.of, None)
        ends = [compiler.scalars.term(each, rows.frame, scope) for each in (arcs.tail, arcs.head)]
        weight = arcs.weight and compiler.scalars.term(arcs.weight, rows.frame, scope)
        for end in ends:
            rows.frame.keep(end.present)
        columns = [
            rows.element.key,
            *(end.key for end in ends),
            *(weight.columns if weight else ()),
        ]
        for link, tail, head, *rest in self._session.fetch(rows.frame.select(columns)):
            yield int(tail), int(head), (owner, int(link)), weight.read(rest) if weight else None


_NONE = {-1: "0"}  # an upload cannot be empty


def _number(text: Sql, values: "list[Result]") -> Term:
    numbers = [f"{abs(Decimal(each)):f}".partition(".") for each in values] or [("0", "", "")]
    scale = max(len(fraction) for _, _, fraction in numbers)
    width = scale + max(len(whole) for whole, _, _ in numbers)
    if width > MAX_WIDTH:
        raise over(f"{MAX_WIDTH} digits in a route's total")
    cell = sql.cast(text, f"DECIMAL({width}, {scale})")
    return Term("number", (cell,), (Size(width, scale),), nullable=False)
