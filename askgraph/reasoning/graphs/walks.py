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
    try:
        found: Any = nx.shortest_path_length(graph, start, end, "weight" if weighted else None)
    except nx.NetworkXNoPath:
        return None
    return Decimal(found)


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
    most = None
    if len(starts) == len(ends) == 1:
        most = length(graph, min(starts), min(ends), weighted)
        if most is None:
            return Route([], set())
    far = lengths(graph, starts, weighted, most)
    end = min((each for each in ends if each in far), key=lambda x: (far[x], x), default=None)
    if end is None:
        return Route([], set())

    def is_tight(tail: int, head: int) -> bool:
        known = tail in far and head in far
        return known and far[tail] + graph[tail][head]["weight"] == far[head]

    tight = nx.subgraph_view(graph, filter_edge=is_tight)
    left = dict(nx.single_target_shortest_path_length(tight, end))
    stops = [min((each for each in starts if each in left), key=lambda x: (left[x], x))]
    while togo := left[stops[-1]]:
        stops.append(min(each for each in tight[stops[-1]] if left.get(each) == togo - 1))
    return Route(stops, set(left))
