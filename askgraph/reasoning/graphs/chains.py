"""The first shortest chain between rows of any types, by hop order and then key order."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import networkx as nx

from askgraph.graph.schema import Hop, Schema

Node = tuple[str, int]
Link = tuple[Node, Hop, Node]


def every_link(schema: Schema, pairs: Callable[[Hop], Iterable[tuple[Node, Node]]]) -> Any:
    """Each link both ways, with the first hop that makes it. `pairs` are in key order."""
    graph: Any = nx.DiGraph()
    for hop in (hop for name in schema.by_name for hop in schema.hops(name)):
        graph.add_edges_from([pair for pair in pairs(hop) if not graph.has_edge(*pair)], hop=hop)
    return graph


def first_chain(
    graph: Any, starts: Collection[Node], ends: Collection[Node], spend: Callable[[int], None]
) -> list[Link]:
    linked: Any = sorted(each for each in starts if each in graph)
    far = nx.multi_source_dijkstra_path_length(graph, linked) if linked else {}
    spend(len(far))
    met = {node: place for place, node in enumerate(far)}  # ties are searched in turn
    node = min((each for each in ends if far.get(each)), key=met.__getitem__, default=None)
    links: list[Link] = []
    while node and far[node]:
        before = min(graph[node], key=met.__getitem__)
        links.append((before, graph[before][node]["hop"], node))
        node = before
    return links[::-1]
