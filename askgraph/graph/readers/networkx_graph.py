"""Reads a networkx graph: a type for each kind of node, and a link type for each kind of edge."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from numbers import Real
from pathlib import Path
from typing import Any

import networkx as nx

from askgraph.errors import SourceError
from askgraph.graph.draft import (
    MAX_COLUMNS,
    Column,
    Draft,
    ForeignKey,
    Origin,
    Table,
    distinct_name,
)
from askgraph.graph.model import Model
from askgraph.graph.text import fold

Row = dict[str, str | None]

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")
_NODE_TYPE = ("type", "kind")
_EDGE_TYPE = ("type", "relation", "kind", "label")


class GraphSource:
    model: Path | None = None

    def __init__(self, graph: Any) -> None:
        if not isinstance(graph, nx.Graph):
            raise SourceError(
                f"A source is a path or a networkx graph, not {type(graph).__name__}."
            )
        if not graph:
            raise SourceError("The graph is empty: it has no nodes.")
        self._nodes: dict[str, list[Row]] = defaultdict(list)
        self._edges: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
        self._left_out: set[str] = set()
        self._directed = graph.is_directed()
        types = {}
        for node, data in graph.nodes(data=True):
            types[node], row = self._row(data, _NODE_TYPE, "node", {"id": _identity(node)})
            self._nodes[types[node]].append(row)
        for start, end, name, data in _edges(graph):
            if not self._directed and types[start] > types[end]:
                start, end = end, start
            both = not self._directed and types[start] == types[end] and start != end
            for near, far in ((start, end), (end, start))[: 1 + both]:
                ends: Row = {"subject": _identity(near), "object": _identity(far)}
                relation, row = self._row(data, _EDGE_TYPE, name, ends)
                self._edges[relation, types[near], types[far]].append(row)

    def _row(
        self, data: Mapping[Any, Any], type_keys: tuple[str, ...], default: str, row: Row
    ) -> tuple[str, Row]:
        named = next((key for key in type_keys if isinstance(data.get(key), str)), None)
        own = list(row)
        for key, value in data.items():
            if value is None or isinstance(value, str | Real | Decimal | date):
                if key != named:
                    row[distinct_name(str(key), own)] = None if value is None else str(value)
            else:
                self._left_out.add(str(key))
        return (data[named].strip() if named else "") or default, row

    def digest(self) -> bytes:
        content = [self._nodes, list(self._edges.items()), sorted(self._left_out), self._directed]
        return hashlib.sha256(json.dumps(content).encode()).digest()

    def read(self, draft: Draft, model: Model) -> None:
        names, numbered = {}, {}
        for name, rows in self._nodes.items():
            [(key, count)] = Counter(fold(row["id"] or "") for row in rows).most_common(1)
            if count > 1 or not all((row["id"] or "").strip() for row in rows):
                raise SourceError(
                    f"The nodes of type {name!r} need ids that are not blank and differ in more "
                    f"than case, accents and spacing; see {key!r}."
                )
            table = _stage(name, rows, "node", draft)
            table.declared_key = ("id",)
            names[name] = table.name
            numbered[name] = all(_INTEGER.fullmatch(row["id"] or "") for row in rows)
            _fix_kind(table.columns[0], numbered[name])
        uses = Counter(relation for relation, _, _ in self._edges)
        for (relation, start, end), rows in self._edges.items():
            name = relation if uses[relation] == 1 else f"{start}_{relation}_{end}"
            table = _stage(name, rows, "edge", draft)
            table.foreign_keys = [
                ForeignKey((side,), names[target], ("id",), side)
                for side, target in (("subject", start), ("object", end))
            ]
            _fix_kind(table.columns[0], numbered[start])
            _fix_kind(table.columns[1], numbered[end])
            if not self._directed and start == end:
                draft.notes.append(f"{name} has two rows for each edge, one in each direction.")
        for key in sorted(self._left_out):
            draft.notes.append(f"Values of {key} that are not text, numbers or dates were skipped.")


def _fix_kind(column: Column, numbered: bool) -> None:
    """Ids are read alike at every end, even where some look like dates or blanks."""
    column.declared, column.fixed = "number" if numbered else "text", True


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


def _stage(name: str, rows: list[Row], word: str, draft: Draft) -> Table:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if len(columns) > MAX_COLUMNS:
        raise SourceError(f"{name} has more than the limit of {MAX_COLUMNS:,} attributes.")
    name = distinct_name(name, (table.name for table in draft.tables))
    table = draft.new_table(name, columns, Origin(name, word, by_key=True))
    draft.stage(table, ([place, *map(row.get, columns)] for place, row in enumerate(rows, 1)))
    draft.tables.append(table)
    return table
