"""Where each link has a row for each direction, a figure over the links reads each once."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

from askgraph.frozen import replace
from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Filter,
    Follow,
    Get,
    Plan,
    Query,
    walk,
)

Node = TypeVar("Node", bound=Plan | Query)


def one_direction(schema: Schema, links: str) -> Plan | None:
    """A test that one row of each link passes, if the type has two for each."""
    ends = _end_columns(schema, links) if schema.by_name[links].doubled else []
    return Apply("<=", tuple(Get(THIS, each) for each in ends)) if len(ends) == 2 else None


def undoubled(node: Node, schema: Schema) -> Node:
    """With that test in each aggregate of such links that does not itself tell their ends apart."""
    found: Node = _undoubled(node, schema) if any(x.doubled for x in schema.types) else node
    return found


def _end_columns(schema: Schema, links: str) -> list[str]:
    return [x for hop in schema.ends(links) for x in schema.relation(hop).columns[:1]]


def _undoubled(node: Any, schema: Schema) -> Any:
    if type(node) is tuple:
        return tuple(_undoubled(each, schema) for each in node)
    if not is_dataclass(node) or isinstance(node, type):
        return node
    node = replace(
        node, **{x.name: _undoubled(getattr(node, x.name), schema) for x in fields(node)}
    )
    match node:
        case Aggregate(_, All(links) | Filter(All(links))) if test := one_direction(schema, links):
            hops, columns = schema.ends(links), _end_columns(schema, links)
            sided = {*(Follow(THIS, x) for x in hops), *(Get(THIS, x) for x in columns)}
            if sided.isdisjoint(walk(node)):
                return replace(node, of=Filter(node.of, test))
    return node
