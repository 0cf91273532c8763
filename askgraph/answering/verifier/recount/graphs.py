"""Graph operations worked out again, by plain relaxation and with no use of networkx."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from askgraph.answering.verifier.recount.cells import Cells, TooLargeError
from askgraph.answering.verifier.recount.sums import Row
from askgraph.reasoning.algebra.plan import Explore, Plan

Arrows = dict[Row, dict[Row, tuple[Fraction, Row]]]  # the lightest link from each node to each


class Exploration:
    def __init__(self, plan: Explore, cells: Cells, of: Callable[[Plan, Any], list[Any]]) -> None:
        self._plan, self._cells, self._of = plan, cells, of
        self._onward: Arrows = defaultdict(dict)
        self._behind: Arrows = defaultdict(dict)
        self._known: dict[tuple[frozenset[Row], int], dict[Row, Fraction]] = {}
        for arcs in plan.arcs:
            for link in of(arcs.of, None):
                weights = of(arcs.weight, link) if arcs.weight else [Fraction(1)]
                for tail, head, weight in zip(
                    of(arcs.tail, link), of(arcs.head, link), weights, strict=False
                ):
                    lightest = min((weight, link), self._onward[tail].get(head, (weight, link)))
                    self._onward[tail][head] = self._behind[head][tail] = lightest

    def of(self, row: Row) -> list[Any]:
        operation = self._plan.operation
        terms = [self._of(each, None) for each in self._plan.terms]
        match operation:
            case "reach" | "within" | "exactly":
                far = self._lengths([row], self._onward)
                most = terms[0][0] if terms else None
                near = {x for x, length in far.items() if most is None or length <= most}
                return [x for x in near - {row} if operation != "exactly" or far[x] == most]
            case "distance":
                return [self._lengths(terms[0], self._onward).get(row)]
            case "eccentricity":
                return [max(self._lengths([row], self._onward).values())]
            case "component":
                return list(self._component(row))
            case "representative":
                return [min(self._component(row))]
            case "component_size":
                return [Fraction(len(self._component(row)))]
            case "cyclic":
                return [row] * self._is_cyclic(row)
            case "depth":
                return [self._depths.get(row, Fraction(0))]
            case "stops" | "stop_number" | "so_far" | "legs" | "leg_number":
                return [self._along_route.get(row)]
        raise TooLargeError(f"a {operation.replace('_', ' ')} is not worked out again")

    def _lengths(self, starts: Iterable[Row], arrows: Arrows) -> dict[Row, Fraction]:
        key = frozenset(starts), id(arrows)
        if key not in self._known:
            far = self._known[key] = dict.fromkeys(key[0], Fraction(0))
            waiting = deque(far)
            while waiting:
                node = waiting.popleft()
                self._cells.spend(1 + len(arrows[node]))
                for other, (weight, _) in arrows[node].items():
                    if other not in far or far[node] + weight < far[other]:
                        far[other] = far[node] + weight
                        waiting.append(other)
        return self._known[key]

    @cached_property
    def _components(self) -> dict[Row, set[Row]]:
        components: dict[Row, set[Row]] = {}
        for start in list(self._onward):
            members, waiting = {start}, [start] * (start not in components)
            for node in waiting:
                components[node] = members
                fresh = {*self._onward[node], *self._behind[node]} - members
                members |= fresh
                waiting += fresh
        return components

    def _component(self, row: Row) -> set[Row]:
        return self._components.get(row, {row})

    def _is_cyclic(self, row: Row) -> bool:
        """Where links run both ways, the way back must be by another link."""
        arcs = self._plan.arcs
        mutual = all(each.back() in arcs for each in arcs)
        for first in self._onward[row]:
            seen, waiting = {first}, [first]
            for node in waiting:
                self._cells.spend(1 + len(self._onward[node]))
                fresh = (
                    self._onward[node].keys()
                    - seen
                    - ({row} if mutual and node == first else set())
                )
                seen |= fresh
                waiting += fresh
                if row in seen:
                    return True
        return False

    @cached_property
    def _depths(self) -> dict[Row, Fraction]:
        left = {node: len(self._onward[node]) for node in {*self._onward, *self._behind}}
        depths = {node: Fraction(0) for node, links in left.items() if not links}
        settled = list(depths)
        for node in settled:
            for tail, (weight, _) in self._behind[node].items():
                depths[tail] = max(depths.get(tail, Fraction(0)), depths[node] + weight)
                left[tail] -= 1
                settled += [tail] * (not left[tail])
        return depths

    @cached_property
    def _along_route(self) -> dict[Row, Any]:
        stops: list[Row] = []
        for starts, ends in pairwise(self._of(each, None) for each in self._plan.terms):
            part = self._route(stops[-1:] or starts, ends)
            if not part:
                return {}
            stops += part[bool(stops) :]
        legs = [self._onward[tail][head] for tail, head in pairwise(stops)]
        totals = accumulate((weight for weight, _ in legs), initial=Fraction(0))
        results: dict[str, Iterable[tuple[Row, Any]]] = {
            "stops": ((stop, stop) for stop in stops),
            "stop_number": ((stop, Fraction(at)) for at, stop in enumerate(stops)),
            "so_far": zip(stops, totals, strict=True),
            "legs": ((link, link) for _, link in legs),
            "leg_number": ((link, Fraction(at)) for at, (_, link) in enumerate(legs, 1)),
        }
        return dict(results[self._plan.operation])

    def _route(self, starts: list[Row], ends: list[Row]) -> list[Row]:
        """Of the shortest routes, one with the fewest legs, and of those the first in key order."""
        far = self._lengths(starts, self._onward)
        reached = sorted((far[each], each) for each in ends if each in far)
        level = {end: [end] for _, end in reached[:1]}
        seen = set(level)
        while level and level.keys().isdisjoint(starts):
            earlier: dict[Row, list[Row]] = {}
            for node in sorted(level):
                for tail, (weight, _) in self._behind[node].items():
                    if tail not in seen and tail in far and far[tail] + weight == far[node]:
                        self._cells.spend(len(level[node]))
                        earlier[tail] = [tail, *level[node]]
                        seen.add(tail)
            level = earlier
        return min((level[each] for each in starts if each in level), default=[])
