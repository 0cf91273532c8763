"""Moving through the networkx graph: hops, closures, shortest chains and look-ups by value."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import networkx as nx

from askgraph.graph.schema import Hop, Scalar, Schema
from askgraph.reasoning.algebra.values import Entity, as_edge, entity_of
from askgraph.reasoning.graphs.chains import Link, every_link, first_chain
from askgraph.reasoning.graphs.network import Networks
from askgraph.reasoning.graphs.walks import reached
from askgraph.reasoning.memory.operators import Element, identity

Node = tuple[str, int]
Nodes = tuple[Node, ...]
Spend = Callable[[int], None]


class Traversal:
    """Indexes are built on first use and stored only when whole, so threads need no lock."""

    def __init__(self, graph: Any, schema: Schema) -> None:
        self.schema = schema
        self.values: dict[Node, dict[str, Scalar]] = dict(graph.nodes(data="values"))
        self._successors = dict(graph.adjacency())
        self._nodes: dict[str, list[Node]] = {entity.name: [] for entity in schema.types}
        for node in sorted(graph):
            self._nodes[node[0]].append(node)
        self._neighbours: dict[Hop, dict[Node, Nodes]] = {}
        self._graphs: dict[Hop, Any] = {}
        self.networks = Networks()
        self._holders: dict[tuple[str, str], dict[Element, Nodes]] = {}

    def all(self, type_name: str) -> Nodes:
        return tuple(self._nodes[type_name])

    def neighbours(self, hop: Hop) -> dict[Node, Nodes]:
        """Where a hop leads from each node that has it, in key order."""
        if hop not in self._neighbours:
            edges = (
                (target, source) if hop.inverse else (source, target)
                for source in self._nodes[hop.end if hop.inverse else hop.start]
                for target, relations in self._successors[source].items()
                if hop.relation in relations
            )
            self._neighbours[hop] = _gather(edges)
        return self._neighbours[hop]

    def holders(self, type_name: str, attribute: str) -> dict[Element, Nodes]:
        """The nodes that hold each value of an attribute."""
        if (type_name, attribute) not in self._holders:
            self._holders[type_name, attribute] = _gather(
                (identity(self.values[node][attribute]), node)
                for node in self._nodes[type_name]
                if attribute in self.values[node]
            )
        return self._holders[type_name, attribute]

    def closure(self, starts: Nodes, hop: Hop, spend: Spend) -> Nodes:
        """All that a hop, repeated, reaches from some start other than itself."""
        return tuple(sorted(reached(self._along(hop), starts, spend)))

    def _along(self, hop: Hop) -> Any:
        if hop not in self._graphs:
            self._graphs[hop] = nx.DiGraph(self.neighbours(hop))
        return self._graphs[hop]

    def chain(self, starts: Nodes, ends: Nodes, spend: Spend) -> list[Link]:
        return first_chain(self._everything, starts, ends, spend)

    @cached_property
    def _everything(self) -> Any:
        return every_link(
            self.schema, lambda hop: ((x, y) for x, ys in self.neighbours(hop).items() for y in ys)
        )

    def entity(self, node: Node) -> Entity:
        owner = self.schema.by_name[node[0]]
        found = entity_of(owner, node[1], self.values[node])
        hops = self.schema.edges.get(owner.name, ())
        ends = [self.entity(end) for hop in hops for end in self.neighbours(hop).get(node, ())]
        return as_edge(found, owner, ends) if ends else found


def _gather(pairs: Iterable[tuple[Element, Node]]) -> dict[Element, Nodes]:
    gathered: dict[Element, list[Node]] = defaultdict(list)
    for key, node in pairs:
        gathered[key].append(node)
    return {key: tuple(nodes) for key, nodes in gathered.items()}
