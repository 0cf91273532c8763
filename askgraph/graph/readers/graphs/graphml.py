"""Reads GraphML, as networkx, Gephi, yEd, TinkerPop and Neo4j write it."""

from dataclasses import dataclass, field
from pathlib import Path

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.graphs.labels import Labels, Value, declare, listed, split_labels, typed
from askgraph.graph.readers.graphs.property_graph import (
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
        self._sorts: dict[str, str] = {}
        self.lists: set[str] = set()
        self.defaults: dict[str, dict[str, str | None]] = {"node": {}, "edge": {}}
        self.found: dict[str, list[_Element]] = {"node": [], "edge": [], "hyperedge": []}

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        if not self._open and tag != "graphml":
            raise SourceError(f"{self._title} is not GraphML: it starts with <{tag}>.")
        element = _Element(tag, attributes, line)
        if tag == "key":
            key = attributes.get("id", "")
            self._names[key] = attributes.get("attr.name", key)
            self._sorts[key] = attributes.get("attr.type", "")
            self.lists.update([self._names[key]] if "attr.list" in attributes else [])
        elif tag in self.found and self._open[-1].tag == "graph":
            undirected = self._open[-1].attributes.get("edgedefault") == "undirected"
            attributes.setdefault("directed", str(not undirected).lower())
            self.found[tag].append(element)
        self._open.append(element)

    def end(self, tag: str, text: str) -> None:
        element = self._open.pop()
        if not self._open:
            return
        holder = self._open[-1]
        if tag == "data":
            key = element.attributes.get("key", "")
            name = self._names.get(key, key)
            if text.strip():
                holder.values[name] = typed(text, self._sorts.get(key, ""))
            elif name in self.defaults.get(holder.tag, ()):  # a blank was given, so no default
                holder.values[name] = None
        elif not text.strip():
            return
        elif tag == "default" and holder.tag == "key":
            key = holder.attributes.get("id", "")
            for sort, defaults in self.defaults.items():
                if holder.attributes.get("for", "all") in (sort, "all"):
                    defaults[self._names[key]] = typed(text, self._sorts[key])
        elif tag in ("NodeLabel", "EdgeLabel"):  # yEd keeps them in the drawing
            for owner in [each for each in self._open if each.tag in self.defaults][-1:]:
                owner.values.setdefault("label", text)

    @property
    def sorts(self) -> dict[str, str]:
        return {self._names[key]: sort for key, sort in self._sorts.items()}


def read(path: Path, draft: Draft, model: Model) -> None:
    file, document, graph = file_name(path), _Document(str(path)), PropertyGraph()
    with path.open("rb") as content:
        parse_xml(content, str(path), document.start, document.end)
    nodes = [(node, *_labelled(node, document)) for node in document.found["node"]]
    labels, known = Labels(own for _, own, _ in nodes), len(draft.tables)
    for node, own, held in nodes:
        key, place = node.attributes.get("id", ""), Place(file, f"line {node.line}")
        graph.add_node(key, key, labels.take(own, held), held, place)
    for edge in document.found["edge"]:
        values, given = document.defaults["edge"] | edge.values, edge.attributes
        if "label" in given:  # APOC's, beside which `type` is a property like any other
            values["label"] = given["label"]
        sort = take_type(values, ("label",) if "label" in given else ("labelE", *EDGE_TYPE), "edge")
        ends = given.get("source", ""), given.get("target", "")
        place = Place(file, f"line {edge.line}")
        graph.add_edge(ends, sort, values, place, given["directed"] in ("true", "1"))
    for edge in document.found["hyperedge"]:
        draft.notes.append(f"{file}, line {edge.line} was skipped: it is a hyperedge.")
    graph.stage(draft)
    declare(draft.tables[known:], document.sorts, draft)


def _labelled(node: _Element, document: _Document) -> tuple[list[str], dict[str, Value]]:
    values = document.defaults["node"] | node.values
    if "labels" in node.attributes:
        values.setdefault("labels", node.attributes["labels"])
    sort = take_type(values, ("labelV", "labels", *NODE_TYPE), "node")
    several = sort.startswith(":") or "::" in sort  # as APOC and TinkerPop join them
    held = {n: listed(v) if v and n in document.lists else v for n, v in values.items()}
    return (split_labels(sort) if several else [sort]) or ["node"], held
