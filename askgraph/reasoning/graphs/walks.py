"""What lies onward from some nodes of a networkx graph, and the shortest routes through it."""

from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

import networkx as nx

from askgraph.reasoning.outcome import Unanswerable

N = TypeVar("N")
Spend = Callable[[int], None]
Length = int | Decimal


def reached(graph: Any, starts: Collection[N], spend: Spend) -> set[N]:
    """All that some start other than itself leads to, in one step or more."""
    starts = {each for each in starts if each in graph}
    found = {node for layer in nx.bfs_layers(graph, list(starts)) for node in layer}
    spend(len(found))
    if len(starts) < 2:
        return found - starts
    behind, unmet = graph.reverse(copy=False).subgraph(found), set()
    for start in starts:
        for layer in islice(nx.bfs_layers(behind, [start]), 1, None):
            spend(len(layer))
            if not starts.isdisjoint(layer):
                break
        else:
            unmet.add(start)
    return found - unmet


def lengths(
    graph: Any, starts: Collection[int], weighted: bool, most: Length | None = None
) -> dict[int, Length]:
    """From the nearest start to each node that is no further than `most`."""
    if not starts:
        return {}
    if weighted:
        search: Any = nx.multi_source_dijkstra_path_length  # it adds decimals as well as floats
        return dict(search(graph, set(starts), most))
    layers = islice(nx.bfs_layers(graph, list(starts)), None if most is None else int(most) + 1)
    return {node: hops for hops, layer in enumerate(layers) for node in layer}


def length(graph: Any, start: int, end: int, weighted: bool) -> Length | None:
    """Searched from both ends."""
    try:
        if weighted:
            return Decimal(nx.bidirectional_dijkstra(graph, start, end)[0])
        return int(nx.shortest_path_length(graph, start, end))
    except nx.NetworkXNoPath:
        return None


class Route(NamedTuple):
    stops: list[int]
    rivals: set[int]  # the stops of every route that is as short


def route(graph: Any, waypoints: Sequence[Collection[int]], weighted: bool) -> Route:
    """Of the shortest routes, one with the fewest legs, and of those the first in key order."""
    stops: list[int] = []
    rivals: set[int] = set()
    for starts, ends in pairwise(waypoints):
        part = _part(graph, stops[-1:] or starts, ends, weighted)
        if not part.stops:
            return part
        stops += part.stops[bool(stops) :]
        rivals |= part.rivals
    if len(set(stops)) < len(stops):
        message = "The route passes through a stop twice. Ask for each part of it in turn."
        raise Unanswerable("unsupported", message)
    return Route(stops, rivals)


def _part(graph: Any, starts: Collection[int], ends: Collection[int], weighted: bool) -> Route:
    if len(starts) == len(ends) == 1:
        far = _from_both_ends(graph, min(starts), min(ends), weighted)
    else:
        far = lengths(graph, starts, weighted)
    end = min((each for each in ends if each in far), key=lambda x: (far[x], x), default=None)
    if end is None:
        return Route([], set())
    tight: Any = nx.DiGraph()
    tight.add_node(end)
    tight.add_edges_from(
        (tail, head)
        for tail, so_far in far.items()
        for head, leg in graph[tail].items()
        if head in far and far[head] == so_far + leg["weight"]
    )
    left = dict(nx.single_target_shortest_path_length(tight, end))
    firsts = [each for each in starts if each in left]
    stops = [min(firsts, key=lambda x: (left[x], x))]
    while togo := left[stops[-1]]:
        stops.append(min(each for each in tight[stops[-1]] if left.get(each) == togo - 1))
    rivals = {node for layer in nx.bfs_layers(tight.subgraph(left), firsts) for node in layer}
    return Route(stops, rivals)


def _from_both_ends(graph: Any, start: int, end: int, weighted: bool) -> dict[int, Length]:
    """How far along each node would be, which is exact for those on a shortest route.

    Each of those is within half the route of one end or the other, so few nodes are visited.
    """
    total = length(graph, start, end, weighted)
    if total is None:
        return {}
    half = Decimal(total) / 2
    behind = lengths(graph.reverse(copy=False), [end], weighted, half)
    ahead = lengths(graph, [start], weighted, half)
    return {node: total - left for node, left in behind.items()} | ahead
