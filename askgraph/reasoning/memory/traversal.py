"""Moving through a snapshot's rows: values, hops, closures, chains and look-ups by value."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.values import Entity, as_edge, entity_of
from askgraph.reasoning.graphs.network import Networks
from askgraph.reasoning.memory.operators import Element, Elements, identity
from askgraph.reasoning.memory.readers import Reader

if TYPE_CHECKING:
    from askgraph.reasoning.graphs.chains import Link

Node = tuple[str, int]  # a type, and a row id
Nodes = tuple[Node, ...]
Spend = Callable[[int], None]


class _Values(dict[Node, Elements]):
    """What each node has of the attribute of one name. A type is read when first asked for."""

    def __init__(self, column: Callable[[str], Iterable[tuple[Node, Element]]]) -> None:
        self._column = column

    def __missing__(self, node: Node) -> Elements:
        self.update({at: () if x is None else (x,) for at, x in self._column(node[0])})
        return self[node]


class Traversal:
    """Tables and indexes are read on first use and stored only when whole, so threads need no
    lock. networkx is slow to import, and waits for a question that needs it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.schema = snapshot.schema
        self.networks = Networks()
        self._snapshot = snapshot
        self._table = cache(snapshot.columns)
        self.all = cache(self._all)
        self.values = cache(self._values)
        self.neighbours = cache(self._neighbours)
        self.holders = cache(self._holders)
        self._along = cache(self._graph_of)

    def _all(self, type_name: str) -> Nodes:
        return tuple((type_name, row) for row in range(self.schema.by_name[type_name].rows))

    def _column(self, type_name: str, attribute: str) -> Iterable[tuple[Node, Element]]:
        cells = self._table(type_name)[self._snapshot.layout.column(type_name, attribute)]
        return zip(self.all(type_name), self._snapshot.marked(cells), strict=True)

    def _values(self, attribute: str) -> Reader:
        """From a node to its value, or to nothing for a blank."""
        return _Values(lambda type_name: self._column(type_name, attribute)).__getitem__

    def _neighbours(self, hop: Hop) -> dict[Node, Nodes]:
        """Where a hop leads from each node that has it, in key order."""
        source, target = (hop.end, hop.start) if hop.inverse else (hop.start, hop.end)
        links, targets = (
            self._table(source)[self._snapshot.layout.link(source, hop.relation)],
            self.all(target),
        )
        pairs = zip(self.all(source), links, strict=True)
        edges = ((node, targets[row]) for node, row in pairs if row is not None)
        return _gather(each[::-1] for each in edges) if hop.inverse else _gather(edges)

    def _holders(self, type_name: str, attribute: str) -> dict[Element, Nodes]:
        """The nodes that hold each value of an attribute."""
        column = self._column(type_name, attribute)
        return _gather((identity(value), node) for node, value in column if value is not None)

    def closure(self, starts: Nodes, hop: Hop, spend: Spend) -> Nodes:
        """All that a hop, repeated, reaches from some start other than itself."""
        from askgraph.reasoning.graphs.walks import reached

        return tuple(sorted(reached(self._along(hop), starts, spend)))

    def _graph_of(self, hop: Hop) -> Any:
        import networkx as nx

        return nx.DiGraph(self.neighbours(hop))

    def chain(self, starts: Nodes, ends: Nodes, spend: Spend) -> "list[Link]":
        from askgraph.reasoning.graphs.chains import first_chain

        return first_chain(self._everything, starts, ends, spend)

    @cached_property
    def _everything(self) -> Any:
        from askgraph.reasoning.graphs.chains import every_link

        return every_link(
            self.schema, lambda hop: ((x, y) for x, ys in self.neighbours(hop).items() for y in ys)
        )

    def entity(self, node: Node) -> Entity:
        owner = self.schema.by_name[node[0]]
        naming = (name for name in (owner.naming, *owner.key) if name)
        found = entity_of(owner, node[1], {x: y for x in naming for y in self.values(x)(node)})
        hops = self.schema.edges.get(owner.name, ())
        ends = [self.entity(end) for hop in hops for end in self.neighbours(hop).get(node, ())]
        return as_edge(found, owner, ends) if ends else found


def _gather(pairs: Iterable[tuple[Element, Node]]) -> dict[Element, Nodes]:
    gathered: dict[Element, list[Node]] = defaultdict(list)
    for key, node in pairs:
        gathered[key].append(node)
    return {key: tuple(nodes) for key, nodes in gathered.items()}
