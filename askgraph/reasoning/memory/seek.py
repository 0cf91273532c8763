"""Narrows a filter over a whole type to the few nodes that could pass it, through indexes."""

from collections.abc import Callable
from datetime import datetime

from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Apply,
    Const,
    Filter,
    Follow,
    Get,
    Plan,
    This,
    is_closed,
)
from askgraph.reasoning.memory.operators import Elements, identity
from askgraph.reasoning.memory.traversal import Nodes, Traversal


class Seeker:
    """Every result is a superset, in key order, or None where only a scan will do."""

    def __init__(
        self,
        graph: Traversal,
        evaluate: Callable[[Plan], Elements],
        follow: Callable[[Nodes, Hop, bool], Nodes],
    ) -> None:
        self._graph = graph
        self._evaluate = evaluate
        self._follow = follow

    def candidates(self, type_name: str, condition: Plan) -> Nodes | None:
        match condition:
            case Apply("and", operands):
                found = (self.candidates(type_name, operand) for operand in operands)
                return next((nodes for nodes in found if nodes is not None), None)
            case Apply("=", (left, right)):
                path, wanted = (right, left) if is_closed(left) else (left, right)
                if is_closed(wanted):
                    return self._equal(type_name, path, wanted)
            case Apply("exists", (Filter(path, where),)) if end := _end(type_name, path):
                targets = self.candidates(end, where)
                return None if targets is None else self._origins(path, targets)
        return None

    def _equal(self, type_name: str, path: Plan, wanted: Plan) -> Nodes | None:
        if _end(type_name, path):
            return self._origins(path, tuple(sorted(self._evaluate(wanted))))
        if not isinstance(path, Get) or not (owner := _end(type_name, path.of)):
            return None
        values = self._evaluate(wanted)
        timed = self._graph.schema.attribute(owner, path.attribute).kind == "datetime"
        if values and timed != isinstance(values[0], datetime):
            return None
        holders = self._graph.holders(owner, path.attribute)
        nodes = sorted(node for value in values for node in holders.get(identity(value), ()))
        return self._origins(path.of, tuple(nodes))

    def _origins(self, path: Plan, targets: Nodes) -> Nodes:
        while isinstance(path, Follow | Filter):
            if isinstance(path, Follow):
                targets = self._follow(targets, path.hop.back(), path.deep)
            path = path.of
        return targets


def _end(start: str, path: Plan) -> str | None:
    """The type that a plan leads to, if it only follows and filters from the current element."""
    if isinstance(path, This):
        return start
    if isinstance(path, Follow | Filter) and (end := _end(start, path.of)):
        return path.hop.end if isinstance(path, Follow) else end
    return None


def from_far_end(test: Apply) -> Apply:
    """A test of what lies at any depth, as one search back from there and not one for each row."""
    match test:
        case Apply("exists", (Filter(Follow(This(), hop, True), where),)):
            return Apply("=", (THIS, Follow(Filter(All(hop.end), where), hop.back(), deep=True)))
        case Apply("=", (Get(Follow(This(), _, True) as far, name), Const() as value)):
            where = Apply("=", (Get(THIS, name), value))
            return from_far_end(Apply("exists", (Filter(far, where),)))
    return test
