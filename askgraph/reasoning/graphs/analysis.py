"""The meaning of each `Explore`, by networkx."""

from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import networkx as nx

from askgraph.reasoning.algebra.exploring import DAMPING, PLACES, on_links
from askgraph.reasoning.algebra.plan import All, Const, Explore
from askgraph.reasoning.graphs import walks
from askgraph.reasoning.graphs.network import Networks, Source
from askgraph.reasoning.outcome import Unanswerable

MAX_PAIRS = 20_000_000  # nodes times edges, for what starts a search from every node
MAX_RANKED = 200_000  # edges, for PageRank
MAX_REACHED = 1_000_000  # nodes, in all, for what is reached from each of many
_FEW = 10  # searches of the whole graph that its size does not limit

Result = int | Decimal  # a row id, or a number


class Analysis:
    """One operation on one graph. `owner` is the type of the elements that it is read for."""

    def __init__(
        self, plan: Explore, owner: str, nodes: str, networks: Networks, source: Source
    ) -> None:
        self._plan, self._owner, self._source = plan, owner, source
        self._graph = networks.of(plan.arcs, All(nodes), source)
        self._weighted = plan.arcs[0].weight is not None
        self._searches = self._reached = 0

    def domain(self) -> Iterable[int]:
        """Every element for which it may give something."""
        if self._plan.operation in _FROM_EACH:
            self._limit_pairs(self._plan.operation == "eccentricity")
            return list(self._graph)
        return list(self._table)

    def of(self, elements: Collection[int]) -> set[Result]:
        """All that it gives for the elements between them."""
        operation, graph = self._plan.operation, self._graph
        if operation == "reach":
            return self._counted(walks.reached(graph, elements, self._source.spend))
        if operation == "component":
            leaders = {self._leaders[each] for each in elements}
            return {node for leader in leaders for node in self._components[leader]}
        if operation in _FROM_EACH:
            self._searches += len(elements)
            self._limit_pairs(operation == "eccentricity" and self._searches > _FEW)
            return {each for start in elements for each in self._from(start)}
        if operation == "distance" and len(elements) == 1 and self._is_first_pair():
            found = walks.length(graph, self._sets[0][0], min(elements), self._weighted)
            return set() if found is None else {Decimal(found)}
        table = self._table
        return {table[each] for each in elements if each in table}

    def _counted(self, nodes: set[int]) -> set[Result]:
        self._searches += 1
        self._reached += len(nodes)
        if self._searches > _FEW and self._reached > MAX_REACHED:
            message = f"The question needs more than the limit of {MAX_REACHED:,} pairs of nodes."
            raise Unanswerable("over_budget", message)
        return set(nodes)

    def _is_first_pair(self) -> bool:
        """One pair is searched from both its ends. After that, it is quicker to search for all."""
        self._searches += 1
        return self._searches == 1 and len(self._sets[0]) == 1 and "_table" not in vars(self)

    @cached_property
    def _sets(self) -> list[Sequence[int]]:
        return [self._source.ids(each) for each in self._plan.terms]

    def _from(self, start: int) -> Iterable[Result]:
        plan, most = self._plan, None
        if plan.terms and isinstance(plan.terms[0], Const):
            most = Decimal(str(plan.terms[0].values[0]))
        far = walks.lengths(self._graph, [start], self._weighted, most)
        self._source.spend(len(far))
        if plan.operation == "eccentricity":
            return [Decimal(max(far.values()))]
        exact = plan.operation == "exactly"
        return [node for node, each in far.items() if node != start and (each == most or not exact)]

    @cached_property
    def _table(self) -> dict[int, Result]:
        """The one result of each element that has any."""
        graph = self._graph
        match self._plan.operation:
            case "distance":
                return _numbers(walks.lengths(graph, self._sets[0], self._weighted))
            case "representative":
                return dict(self._leaders)
            case "component_size":
                return _numbers({x: len(self._components[y]) for x, y in self._leaders.items()})
            case "cyclic":
                return {node: node for node in self._on_cycles()}
            case "depth":
                return _numbers(self._depths())
            case "pagerank" | "betweenness" | "closeness":
                scores = self._centrality()
                return {node: round(Decimal(score), PLACES) for node, score in scores.items()}
        return self._along_route()

    def _along_route(self) -> dict[int, Result]:
        operation = self._plan.operation
        # An answer reads one route in several ways, so the graph keeps the last that was found.
        asked, last = (self._plan.arcs, self._sets), self._graph.graph.get("route")
        if last is None or last[0] != asked:
            last = asked, walks.route(self._graph, self._sets, self._weighted)
            self._graph.graph["route"] = last
        stops, rivals = last[1]
        legs = [self._graph[tail][head] for tail, head in pairwise(stops)]
        if operation == "so_far":
            totals = accumulate((leg["weight"] for leg in legs), initial=0)
            return _numbers(dict(zip(stops, totals, strict=False)))
        places = {stop: place for place, stop in enumerate(stops)}
        if on_links(self._plan):
            links = enumerate((leg["link"] for leg in legs), 1)
            places = {row: place for place, (owner, row) in links if owner == self._owner}
        if operation in ("stop_number", "leg_number"):
            return _numbers(places)
        return {each: each for each in (rivals if operation == "rival_stops" else places)}

    @cached_property
    def _components(self) -> dict[int, set[int]]:
        return {min(each): each for each in nx.weakly_connected_components(self._graph)}

    @cached_property
    def _leaders(self) -> dict[int, int]:
        return {node: leader for leader, nodes in self._components.items() for node in nodes}

    def _on_cycles(self) -> set[int]:
        """Where every link runs both ways, there and back along one is no cycle."""
        graph, arcs = self._graph, self._plan.arcs
        parts: Iterable[set[int]]
        if all(each.back() in arcs for each in arcs):
            blocks: Any = nx.biconnected_components(graph.to_undirected(as_view=True))
            parts = (each for each in blocks if len(each) > 2)
        else:
            parts = (each for each in nx.strongly_connected_components(graph) if len(each) > 1)
        return set(nx.nodes_with_selfloops(graph)).union(*parts)

    def _depths(self) -> dict[int, walks.Length]:
        graph, depths = self._graph, dict[int, walks.Length]()
        try:
            for node in reversed(list(nx.topological_sort(graph))):
                onward = (depths[head] + leg["weight"] for head, leg in graph[node].items())
                depths[node] = max(onward, default=0)
        except nx.NetworkXUnfeasible:
            message = "The links run in a cycle, so no chain of them is the longest."
            raise Unanswerable("unsupported", message) from None
        return depths

    def _centrality(self) -> dict[int, float]:
        """By the links alone: a weight may be a length or a strength, which pull opposite ways."""
        operation, graph = self._plan.operation, self._graph
        if operation == "pagerank":
            if graph.graph["size"] > MAX_RANKED:
                message = f"PageRank is worked out for up to {MAX_RANKED:,} links."
                raise Unanswerable("over_budget", message)
            return _pagerank(graph)
        self._limit_pairs(True)
        measure: Callable[..., dict[int, float]] = (
            nx.betweenness_centrality if operation == "betweenness" else nx.closeness_centrality
        )
        return measure(graph)

    def _limit_pairs(self, applies: bool) -> None:
        graph: Any = self._graph
        if applies and len(graph) * graph.graph["size"] > MAX_PAIRS:
            raise Unanswerable(
                "over_budget",
                "The question needs a search from every node, and nodes times links is over the "
                f"limit of {MAX_PAIRS:,}.",
            )


_FROM_EACH = ("reach", "within", "exactly", "component", "eccentricity")


def _pagerank(graph: Any) -> dict[int, float]:
    """It is Katz centrality, where each node shares its score among its links, scaled to add to 1.

    `nx.pagerank` needs SciPy, whose sums may differ in their last digits between machines.
    """
    shared: Any = nx.DiGraph()
    shared.add_nodes_from(graph)
    shared.add_weighted_edges_from((x, y, 1 / len(ys)) for x, ys in graph.adjacency() for y in ys)
    scores = nx.katz_centrality(shared, DAMPING, tol=1e-9, normalized=False, weight="weight")
    total = sum(scores.values())
    return {node: score / total for node, score in scores.items()}


def _numbers(found: dict[int, Any]) -> dict[int, Result]:
    return {node: Decimal(number) for node, number in found.items()}
