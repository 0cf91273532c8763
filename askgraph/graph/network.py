"""A snapshot as a networkx graph."""

from typing import Any

import networkx as nx

from askgraph.graph.snapshot import Snapshot


def build_network(snapshot: Snapshot) -> "nx.MultiDiGraph[Any]":
    """A node is `(type, row id)`, and its `values` hold its attributes that are not blank.

    An edge leads from the row that refers to the row referred to; its key is the relation's name.
    """
    schema, layout = snapshot.schema, snapshot.layout
    graph: nx.MultiDiGraph[Any] = nx.MultiDiGraph()
    nodes = {each.name: [(each.name, row) for row in range(each.rows)] for each in schema.types}
    tables = {each.name: snapshot.columns(each.name) for each in schema.types}
    for entity in schema.types:
        own = tables[entity.name]
        columns = [(x, snapshot.marked(own[layout.column(entity.name, x)])) for x in entity.by_name]
        graph.add_nodes_from(
            (node, {"values": {name: at[row] for name, at in columns if at[row] is not None}})
            for row, node in enumerate(nodes[entity.name])
        )
    for relation in schema.relations:
        links = tables[relation.source][layout.link(relation.source, relation.name)]
        for source, target in zip(nodes[relation.source], links, strict=True):
            if target is not None:
                graph.add_edge(source, nodes[relation.target][target], relation.name)
    return graph
