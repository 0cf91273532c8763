"""A snapshot as a networkx graph."""

from typing import Any

import networkx as nx

from askgraph.graph.layout import ROW
from askgraph.graph.snapshot import Snapshot


def build_network(snapshot: Snapshot) -> "nx.MultiDiGraph[Any]":
    """A node is `(type, row id)`, and its `values` hold its attributes that are not blank.

    An edge leads from the row that refers to the row referred to; its key is the relation's name.
    """
    schema, layout = snapshot.schema, snapshot.layout
    graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph()
    nodes = {each.name: [(each.name, row) for row in range(each.rows)] for each in schema.types}
    with snapshot.cursor() as cursor:

        def read(type_name: str, columns: list[str]) -> list[Any]:
            names = "".join(f'"{column}", ' for column in columns)
            table = layout.table(type_name)
            return cursor.execute(f'SELECT {names}{ROW} FROM "{table}" ORDER BY {ROW}').fetchall()

        for entity in schema.types:
            names = list(entity.by_name)
            rows = read(entity.name, [layout.column(entity.name, name) for name in names])
            graph.add_nodes_from(
                (
                    node,
                    {"values": {n: v for n, v in zip(names, row, strict=False) if v is not None}},
                )
                for node, row in zip(nodes[entity.name], rows, strict=True)
            )
        for relation in schema.relations:
            sources, targets = nodes[relation.source], nodes[relation.target]
            for target, row in read(relation.source, [layout.link(relation.source, relation.name)]):
                if target is not None:
                    graph.add_edge(sources[row], targets[target], relation.name)
    return graph
