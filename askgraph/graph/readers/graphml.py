"""Reads GraphML, as networkx, Gephi, yEd, TinkerPop and Neo4j write it."""

from dataclasses import dataclass, field
from pathlib import Path

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.property_graph import (
    EDGE_TYPE,
    NODE_TYPE,
    Place,
    PropertyGraph,
    take_type,
)
from askgraph.graph.readers.staging import file_name
from askgraph.graph.readers.xml_file import parse_xml


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    values: dict[str, str | None] = field(default_factory=dict)


class _Document:
    def __init__(self, title: str) -> None:
        self._title = title
        self._open: list[_Element] = []
        self._names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str | None]] = {"node": {}, "edge": {}}
        self.found: dict[str, list[_Element]] = {"node": [], "edge": [], "hyperedge": []}

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if not self._open and tag != "graphml":
            raise SourceError(f"{self._title} is not GraphML: it starts with <{tag}>.")
        element = _Element(tag, attributes, line)
        if tag == "key":
            key = attributes.get("id", "")
            self._names[key] = attributes.get("attr.name", key)
        elif tag in self.found and self._open[-1].tag == "graph":
            undirected = self._open[-1].attributes.get("edgedefault") == "undirected"
            attributes.setdefault("directed", str(not undirected).lower())
            self.found[tag].append(element)
        self._open.append(element)

    def end(self, tag: str, text: str) -> None:
        element = self._open.pop()
        if not text.strip() or not self._open:
            return
        holder = self._open[-1]
        if tag == "data":
            key = element.attributes.get("key", "")
            holder.values[self._names.get(key, key)] = text
        elif tag == "default" and holder.tag == "key":
            for sort, defaults in self.defaults.items():
                if holder.attributes.get("for", "all") in (sort, "all"):
                    defaults[self._names[holder.attributes.get("id", "")]] = text
        elif tag in ("NodeLabel", "EdgeLabel"):  # yEd keeps them in the drawing
            for owner in [each for each in self._open if each.tag in self.defaults][-1:]:
                owner.values.setdefault("label", text)


def read(path: Path, draft: Draft, model: Model) -> None:
    file, document, graph = file_name(path), _Document(str(path)), PropertyGraph()
    with path.open("rb") as content:
        parse_xml(content, str(path), document.start, document.end)
    for node in document.found["node"]:
        values, key = document.defaults["node"] | node.values, node.attributes.get("id", "")
        sort = take_type(values, ("labelV", "labels", *NODE_TYPE), "node")
        sort = sort.split(":")[1] or "node" if sort.startswith(":") else sort
        graph.add_node(key, key, sort, values, Place(file, f"line {node.line}"))
    for edge in document.found["edge"]:
        values, given = document.defaults["edge"] | edge.values, edge.attributes
        sort = take_type(values, ("labelE", *EDGE_TYPE), "edge")
        ends = given.get("source", ""), given.get("target", "")
        place = Place(file, f"line {edge.line}")
        graph.add_edge(ends, sort, values, place, given["directed"] in ("true", "1"))
    for edge in document.found["hyperedge"]:
        draft.notes.append(f"{file}, line {edge.line} was skipped: it is a hyperedge.")
    graph.stage(draft)
