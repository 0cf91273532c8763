"""Finds the joins that a question leaves unspoken, as cheap paths in the schema."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import Any

from askgraph.graph.schema import Hop, Schema
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.meaning import costs

Way = tuple[Hops, float]
_WAYS_TO_EACH = 5
_PRICED = 40  # routes between two types: no longer ones are sought


def end_of(path: Hops, start: str) -> str:
    """The type that the path leads to."""
    return path[-1].end if path else start


@lru_cache(10_000)
def back(route: Hops) -> Hops:
    return tuple(hop.back() for hop in reversed(route))


def shared(left: Hops, right: Hops) -> int:
    """How many hops the routes begin with in common."""
    count = 0
    while count < len(left) and count < len(right) and left[count] == right[count]:
        count += 1
    return count


def joined(first: Hops, then: Hops) -> Hops:
    """One route after the other, less any stretch that is walked there and back."""
    count = shared(back(first), then) if first and then else 0
    return first[: len(first) - count] + then[count:]


class Joins:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._ways: dict[tuple[str, str], list[Way]] = {}
        self._distances: dict[str, dict[str, float]] = {}
        self.to_many = lru_cache(10_000)(self._to_many)
        self.has_loops = any(each.source == each.target for each in schema.relations)
        self.links = frozenset(entity.name for entity in schema.types if self._links(entity.name))

    def _links(self, name: str) -> bool:
        """Whether the type's rows do little but join two others."""
        hops = list(self._schema.hops(name))
        parents = sum(not hop.inverse for hop in hops)
        entity = self._schema.by_name[name]
        slight = len(entity.attributes) <= parents + 3 and entity.naming is None
        return parents >= 2 and parents == len(hops) and slight

    def _to_many(self, route: Hops) -> bool:
        return any(self._schema.to_many(hop) for hop in route)

    def owns(self, path: Hops) -> bool:
        """Whether the path leads to many rows, each of which belongs to just one at its start."""
        return self.to_many(path) and not self.to_many(back(path))

    def ways(self, start: str, end: str) -> list[Way]:
        """The cheapest routes, cheapest first. A type's ways to itself include the empty one."""
        if (start, end) not in self._ways:
            routes = self._round_trips(start) if start == end else self._routes(start, end)
            priced = sorted((self.cost(route), route) for route in routes)
            self._ways[start, end] = [(route, cost) for cost, route in priced[:_WAYS_TO_EACH]]
        return self._ways[start, end]

    def distance(self, start: str, end: str) -> float | None:
        """What the routes of fewest hops cost at least. For many ends it is quicker than `ways`."""
        if start == end:
            return 0.0
        if start not in self._distances:
            import networkx as nx

            self._distances[start] = {
                name: min(self.cost(route) for types in paths for route in self._along(types))
                for name, paths in nx.single_source_all_shortest_paths(self._graph, start)
                if len(paths[0]) - 1 <= costs.MAX_PATH
            }
        return self._distances[start].get(end)

    def cost(self, route: Hops) -> float:
        return sum(self._step(route[:at], hop) for at, hop in enumerate(route))

    def _step(self, route: Hops, hop: Hop) -> float:
        many = self._schema.to_many(hop)
        through = route and route[-1].inverse and not hop.inverse and hop.start in self.links
        types = self._schema.by_name
        if hop.start == types[hop.end].drawn_from or hop.end == types[hop.start].drawn_from:
            cost = costs.MANY_IN_SHEET if many else 0.0 if through else costs.ONE_IN_SHEET
        else:
            cost = costs.TO_MANY if many else costs.OUT_OF_LINK if through else costs.TO_ONE
        cost += costs.ROLE_MISSED * self._is_aside(hop)
        if route and many and not route[-1].inverse and not self._is_side(route):
            cost += costs.SHARED_PARENT
        return cost

    def _is_aside(self, hop: Hop) -> bool:
        """A team's results are its own, and not those of the teams whose `opponent` it was."""
        relation, types = self._schema.relation(hop), self._schema.by_name
        target = types[relation.target]
        drawn = types[relation.source].drawn_from and target.drawn_from
        return bool(drawn) and relation.label != target.label

    def _is_side(self, route: Hops) -> bool:
        """Whether the last hop only left a link, or one half of a one-to-one pair."""
        last = route[-1]
        through = len(route) > 1 and last.start in self.links
        return through or self._schema.relation(last).one_to_one

    def _round_trips(self, start: str) -> list[Hops]:
        """No hop, one within the type, or out by one relation and back by another."""
        routes: list[Hops] = [()]
        for out in self._schema.hops(start):
            if out.end == start:
                routes.append((out,))
            else:
                home = (x for x in self._schema.hops(out.end) if x.end == start)
                routes += [(out, hop) for hop in home if hop != out.back()]
        return routes

    @cached_property
    def _graph(self) -> Any:
        """The types, with the hops from one to another on each edge."""
        import networkx as nx  # only where it is needed: it is slow, and one table has no joins

        graph: Any = nx.DiGraph()
        graph.add_nodes_from(self._schema.by_name)
        for hop in (hop for name in self._schema.by_name for hop in self._schema.hops(name)):
            known = graph.get_edge_data(hop.start, hop.end, {"hops": ()})["hops"]
            graph.add_edge(hop.start, hop.end, hops=(*known, hop))
        return graph

    def _routes(self, start: str, end: str) -> list[Hops]:
        """Those of the fewest hops that visit no type twice. A hop's cost depends on the hops
        before it, so networkx finds routes by length, and they are priced afterwards."""
        import networkx as nx

        routes: list[Hops] = []
        with suppress(nx.NetworkXNoPath):
            for types in nx.shortest_simple_paths(self._graph, start, end):
                if len(types) - 1 > costs.MAX_PATH or len(routes) >= _PRICED:
                    break
                routes += self._along(types)
        return routes

    def _along(self, types: list[str]) -> Iterator[Hops]:
        return product(*(self._graph.edges[pair]["hops"] for pair in pairwise(types)))
