"""The networkx graph of some arcs, built from an engine's edge lists and kept between questions."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from threading import Lock
from typing import Any, Protocol

from askgraph.reasoning.algebra.plan import Arcs, Plan
from askgraph.reasoning.outcome import Unanswerable

MAX_LINKS = 1_000_000  # rows of one edge list
_KEPT_EDGES = 2_000_000  # in all the graphs that wait for another question
_KEPT = 16

Link = tuple[str, int]  # the row that makes an edge
Edge = tuple[int, int, Link, Decimal | None]  # tail, head, link and weight


class Source(Protocol):
    """What an engine supplies. An entity is its row id, which rises in key order."""

    def ids(self, plan: Plan) -> Sequence[int]: ...

    def edges(self, arcs: Arcs) -> Iterable[Edge]:
        """Those that have both their ends. Raises `too_large` past `MAX_LINKS`."""

    def spend(self, work: int) -> None: ...


def too_large() -> Unanswerable:
    message = f"The graph has more links than the limit of {MAX_LINKS:,}."
    return Unanswerable("over_budget", message)


class Networks:
    """Safe to share between threads, since a graph's nodes and edges never change."""

    def __init__(self) -> None:
        self._graphs: dict[frozenset[Arcs], Any] = {}
        self._lock = Lock()

    def of(self, arcs: tuple[Arcs, ...], nodes: Plan, source: Source) -> Any:
        key, turned = frozenset(arcs), frozenset(each.back() for each in arcs)
        with self._lock:
            if key in self._graphs:
                self._graphs[key] = self._graphs.pop(key)  # the last used is the last dropped
                return self._graphs[key]
            if turned in self._graphs:
                return self._graphs[turned].reverse(copy=False)
        graph = _built(arcs, source.ids(nodes), source)
        with self._lock:
            while self._graphs and (
                len(self._graphs) >= _KEPT
                or sum(x.graph["size"] for x in (graph, *self._graphs.values())) > _KEPT_EDGES
            ):
                del self._graphs[next(iter(self._graphs))]
            self._graphs[key] = graph
        return graph


def _built(arcs: tuple[Arcs, ...], nodes: Sequence[int], source: Source) -> Any:
    """Of parallel links the lightest stands for all. Edges go in by order, whatever the rows'."""
    import networkx as nx  # here, since the SQL engine mostly does without it

    lightest: dict[tuple[int, int], dict[str, Any]] = {}
    read: set[Arcs] = set()
    for each in arcs:
        if each in read:
            continue
        mutual = each.back() in arcs
        read.update((each, each.back()))
        for tail, head, link, weight in source.edges(each):
            if each.weight is None:
                weight = 1  # type: ignore[assignment]
            elif weight is None or weight < 0:
                message = "A link's weight is blank or negative, so no route has a least total."
                raise Unanswerable("unsupported", message)
            elif weight == int(weight):
                weight = int(weight)  # type: ignore[assignment]
            known = lightest.get((tail, head))
            if known is None or (weight, link) < (known["weight"], known["link"]):
                lightest[tail, head] = {"weight": weight, "link": link}
                if mutual:
                    lightest[head, tail] = lightest[tail, head]
    graph: Any = nx.DiGraph(size=len(lightest))
    graph.add_nodes_from(sorted(nodes))
    graph.add_edges_from((*ends, lightest.pop(ends)) for ends in sorted(lightest))
    return graph
