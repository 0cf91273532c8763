"""Stages a property graph: a type for each kind of node, and a link type for each kind of edge."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from askgraph.english.folding import fold
from askgraph.english.inflection import singular
from askgraph.errors import SourceError
from askgraph.graph.building.draft import Column, Draft, ForeignKey, Table, distinct_name
from askgraph.graph.readers.staging import Row, stage_rows

Values = Mapping[str, str | list[str] | None]

NODE_TYPE = ("type", "kind")
EDGE_TYPE = ("type", "relation", "kind", "label")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,30}")


class Place(NamedTuple):
    source: str = ""
    locator: str = ""


class PropertyGraph:
    def __init__(self) -> None:
        self.nodes: dict[str, list[Row]] = defaultdict(list)
        self.edges: dict[tuple[str, str, str], list[Row]] = defaultdict(list)
        self.notes: dict[str, None] = {}
        self._lists: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._known: dict[Hashable, tuple[str, str]] = {}
        self._doubled: set[str] = set()

    def add_node(self, node: Hashable, key: str, sort: str, values: Values, place: Place) -> None:
        """Edges know the node as `node`, and people by its `key`."""
        if node in self._known:
            raise SourceError(f"{', '.join(place)}: another node has the id {key!r}.")
        self._known[node] = sort, key
        single = {name: value for name, value in values.items() if not isinstance(value, list)}
        self.nodes[sort].append(_row({"id": key}, single, place))
        for name, items in values.items():
            if isinstance(items, list):
                rows = (_row({"subject": key}, {singular(name): each}, place) for each in items)
                self._lists[sort, name] += rows

    def add_edge(
        self,
        ends: tuple[Hashable, Hashable],
        sort: str,
        values: Values,
        place: Place,
        directed: bool,
    ) -> None:
        for end in ends:
            if end not in self._known:
                shown = end[-1] if isinstance(end, tuple) else end
                raise SourceError(f"{', '.join(place)}: there is no node with the id {shown!r}.")
        start, end = (self._known[each] for each in ends)
        if not directed and start[0] > end[0]:
            start, end = end, start
        both = not directed and start[0] == end[0]
        if both:
            self._doubled.add(sort)
        single = {n: "; ".join(v) if isinstance(v, list) else v for n, v in values.items()}
        for near, far in ((start, end), (end, start))[: 1 + (both and ends[0] != ends[1])]:
            row = _row({"subject": near[1], "object": far[1]}, single, place)
            self.edges[sort, near[0], far[0]].append(row)

    def stage(self, draft: Draft) -> None:
        tables = {sort: _stage_nodes(sort, rows, draft) for sort, rows in self.nodes.items()}
        uses = Counter(relation for relation, _, _ in self.edges)
        for (relation, start, end), rows in self.edges.items():
            name = relation if uses[relation] == 1 else f"{start}_{relation}_{end}"
            table = stage_rows(name, rows, "edge", draft)
            _refer(table, table.columns[0], tables[start])
            _refer(table, table.columns[1], tables[end])
            if relation in self._doubled and start == end:
                table.undirected = True
                draft.notes.append(f"{name} has two rows for each edge, one in each direction.")
        for (sort, name), rows in self._lists.items():
            if rows:
                table = stage_rows(f"{sort}_{name}", rows, "item", draft)
                _refer(table, table.columns[0], tables[sort])
        draft.notes += self.notes


def take_type(values: dict[str, str | None], keys: tuple[str, ...], default: str) -> str:
    """Removes the first of these values that is there, and gives it."""
    named = next((key for key in keys if values.get(key) is not None), None)
    return (values.pop(named) or "").strip() or default if named else default


def _row(own: dict[str, str | None], values: Mapping[str, str | None], place: Place) -> Row:
    return Row(own | {distinct_name(name, own): value for name, value in values.items()}, *place)


def _stage_nodes(sort: str, rows: list[Row], draft: Draft) -> Table:
    keys = [row.cells["id"] or "" for row in rows]
    [(key, count)] = Counter(map(fold, keys)).most_common(1)
    if count > 1 or not all(map(str.strip, keys)):
        raise SourceError(
            f"The nodes of type {sort!r} need ids that are not blank and differ in more "
            f"than case, accents and spacing; see {key!r}."
        )
    table = stage_rows(sort, rows, "node", draft)
    table.declared_key = ("id",)
    numbered = all(map(_INTEGER.fullmatch, keys))
    table.columns[0].declared, table.columns[0].fixed = "number" if numbered else "text", True
    return table


def _refer(table: Table, column: Column, target: Table) -> None:
    """Ids are read alike at every end, even where some look like dates or blanks."""
    table.foreign_keys.append(ForeignKey((column.name,), target.name, ("id",), column.name))
    column.declared, column.fixed = target.columns[0].declared, True
