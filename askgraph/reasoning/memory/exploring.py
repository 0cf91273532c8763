"""The memory engine's side of a graph operation: its edge lists, and its elements."""

from collections.abc import Callable, Iterator, Sequence

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.exploring import is_number
from askgraph.reasoning.algebra.plan import Arcs, Explore, Plan
from askgraph.reasoning.algebra.shapes import node_type
from askgraph.reasoning.graphs.analysis import Analysis
from askgraph.reasoning.graphs.network import MAX_LINKS, Edge, Networks, too_large
from askgraph.reasoning.memory.operators import Element, Elements

Reader = Callable[[Element], Elements]


class Explorer:
    def __init__(
        self,
        schema: Schema,
        networks: Networks,
        reader: Callable[[Plan], Reader],
        spend: Callable[[int], None],
    ) -> None:
        self._schema, self._networks, self._reader = schema, networks, reader
        self._spend = spend

    def transform(self, plan: Explore) -> Callable[[Elements], Elements]:
        analyses: dict[str, Analysis] = {}
        nodes = node_type(plan, self._schema)

        def explored(elements: Elements) -> Elements:
            if not elements:
                return ()
            owner = elements[0][0]
            if owner not in analyses:
                analyses[owner] = Analysis(plan, owner, nodes, self._networks, self)
            found = sorted(analyses[owner].of([row for _, row in elements]))
            self._spend(1 + len(found))
            return tuple(found if is_number(plan) else [(owner, row) for row in found])

        return explored

    def spend(self, work: int) -> None:
        self._spend(work)

    def ids(self, plan: Plan) -> Sequence[int]:
        return [row for _, row in self._reader(plan)(None)]

    def edges(self, arcs: Arcs) -> Iterator[Edge]:
        links = self._reader(arcs.of)(None)
        if len(links) > MAX_LINKS:
            raise too_large()
        tails, heads = self._reader(arcs.tail), self._reader(arcs.head)
        weights = self._reader(arcs.weight) if arcs.weight else lambda _: ()
        for link in links:
            if (tail := tails(link)) and (head := heads(link)):
                yield tail[0][1], head[0][1], link, next(iter(weights(link)), None)
