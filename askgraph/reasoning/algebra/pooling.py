"""A rate over many rows is worked out from the totals of its parts, never from the rows' rates."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Filter,
    Get,
    Plan,
    Query,
    map_free,
    walk,
)

Node = TypeVar("Node", bound=Plan | Query)


def is_pooled(measure: Plan | None) -> bool:
    """Whether it is a measure of the current element that is defined as a formula of totals."""
    return isinstance(measure, Defined) and measure.of == THIS and is_of_totals(measure.body)


def is_of_totals(formula: Plan) -> bool:
    """Whether all that it reads are totals over the current element alone."""
    match formula:
        case Apply("+" | "-" | "*" | "/" | "abs" | "percent" | "growth", operands):
            parts = [each for each in operands if not isinstance(each, Const)]
            return bool(parts) and all(map(is_of_totals, parts))
        case Aggregate(_, of, _, ()):
            while isinstance(of, Filter | Get):
                of = of.of
            return of == THIS
    return False


def pooled(measure: Plan, rows: Plan) -> Plan:
    """The measure's formula, with each of its totals taken over the rows."""
    if isinstance(measure, Defined):
        return pooled(measure.body, rows)
    return rows if measure == THIS else map_free(measure, lambda part: pooled(part, rows))


def _pools(plan: Plan | Query) -> bool:
    return isinstance(plan, Aggregate) and plan.function == "pooled"


def spelt_out(node: Node) -> Node:
    """With each "pooled" replaced by its formula, which is all that an engine sees of it."""
    found: Node = _spelt_out(node) if any(map(_pools, (node, *walk(node)))) else node
    return found


def _spelt_out(node: Any) -> Any:
    if type(node) is tuple:
        return tuple(map(_spelt_out, node))
    if not is_dataclass(node) or isinstance(node, type):
        return node
    node = replace(node, **{x.name: _spelt_out(getattr(node, x.name)) for x in fields(node)})
    return pooled(node.value, node.of) if _pools(node) else node
