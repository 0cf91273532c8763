"""Finds the joins that a question leaves unspoken, as cheap paths in the schema."""

import heapq
from collections import defaultdict
from functools import lru_cache

from askgraph.graph.schema import Hop, Schema
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.meaning import costs

Way = tuple[Hops, float]
_WAYS_TO_EACH = 5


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
        self._from: dict[str, dict[str, list[Way]]] = {}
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
        if start not in self._from:
            self._from[start] = self._search(start)
        return self._from[start].get(end, [])

    def cost(self, route: Hops) -> float:
        return sum(self._step(route[:at], hop) for at, hop in enumerate(route))

    def _step(self, route: Hops, hop: Hop) -> float:
        many = self._schema.to_many(hop)
        cost = (costs.TO_MANY if many else costs.TO_ONE) + costs.ROLE_MISSED * self._is_aside(hop)
        types = self._schema.by_name
        if hop.start == types[hop.end].drawn_from or hop.end == types[hop.start].drawn_from:
            cost -= costs.MARGIN if many else costs.UNUSUAL  # to their owner, they are one sheet
        if route and route[-1].inverse and not hop.inverse and hop.start in self.links:
            cost += costs.THROUGH_LINK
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

    def _search(self, start: str) -> dict[str, list[Way]]:
        found: dict[str, list[Way]] = defaultdict(list)
        queue: list[tuple[float, Hops]] = [(0.0, ())]
        while queue:
            cost, route = heapq.heappop(queue)
            here = route[-1].end if route else start
            if len(found[here]) >= _WAYS_TO_EACH:
                continue
            found[here].append((route, cost))
            if len(route) == costs.MAX_PATH or (route and here == start):
                continue
            seen = {hop.end for hop in route}
            for hop in self._schema.hops(here):
                returns = hop.end == start and (len(route) > 1 or route[-1:] == (hop.back(),))
                if hop.end not in seen and not returns:
                    heapq.heappush(queue, (cost + self._step(route, hop), (*route, hop)))
        return found
