"""Reads a networkx graph that is passed in Python."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import networkx as nx

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.graphs.property_graph import (
    EDGE_TYPE,
    NODE_TYPE,
    Place,
    PropertyGraph,
    take_type,
)


class GraphSource:
    model: Path | None = None

    def __init__(self, graph: Any) -> None:
        if not isinstance(graph, nx.Graph):
            raise SourceError(
                "A source is a path or a networkx graph, or else data frames by name, "
                f"not {type(graph).__name__}."
            )
        if not graph:
            raise SourceError("The graph is empty: it has no nodes.")
        self._graph = PropertyGraph()
        self._directed = graph.is_directed()
        for node, data in graph.nodes(data=True):
            sort, values = self._typed(data, NODE_TYPE, "node")
            self._graph.add_node(node, _identity(node), sort, values, Place())
        for start, end, name, data in _edges(graph):
            sort, values = self._typed(data, EDGE_TYPE, name)
            self._graph.add_edge((start, end), sort, values, Place(), self._directed)

    def _typed(
        self, data: Mapping[Any, Any], keys: tuple[str, ...], default: str
    ) -> tuple[str, dict[str, str | None]]:
        values: dict[str, str | None] = {}
        for key, value in data.items():
            if value is None or isinstance(value, str | Real | Decimal | date):
                values[str(key)] = None if value is None else str(value)
            else:
                note = f"Values of {key} that are not text, numbers or dates were skipped."
                self._graph.notes[note] = None
        named = tuple(key for key in keys if isinstance(data.get(key), str))
        return take_type(values, named, default), values

    def digest(self) -> bytes:
        graph = self._graph
        content = [graph.nodes, list(graph.edges.items()), graph.notes, self._directed]
        return hashlib.sha256(json.dumps(content).encode()).digest()

    def read(self, draft: Draft, model: Model) -> None:
        self._graph.stage(draft)


def _edges(graph: Any) -> Iterator[tuple[Any, Any, str, Mapping[Any, Any]]]:
    if not graph.is_multigraph():
        return ((start, end, "edge", data) for start, end, data in graph.edges(data=True))
    return (
        (start, end, key if isinstance(key, str) and key else "edge", data)
        for start, end, key, data in graph.edges(keys=True, data=True)
    )


def _identity(node: object) -> str:
    if isinstance(node, tuple):
        return ", ".join(map(_identity, node))
    if isinstance(node, frozenset):
        return ", ".join(sorted(map(_identity, node)))
    if type(node).__str__ is object.__str__ and type(node).__repr__ is object.__repr__:
        raise SourceError(f"A node of class {type(node).__name__} has no text to be known by.")
    return str(node)
