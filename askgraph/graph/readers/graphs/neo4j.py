"""Reads Neo4j's lists of nodes and edges: those for its import tool, and APOC's exports."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import head_of, lines_of
from askgraph.graph.readers.graphs.labels import Labels, Value, declare, listed, split_labels, typed
from askgraph.graph.readers.graphs.property_graph import Place, PropertyGraph
from askgraph.graph.readers.json_file import values_of
from askgraph.graph.readers.sheet import Record, records
from askgraph.graph.readers.staging import column_names, file_name
from askgraph.graph.readers.suffixes import SUFFIXES

_MARK = re.compile(r':(ID|START_ID)(\([^()]*\))?(\{[^{}]*\})?"?([,;\t|]|\s*$)')
_APOC = re.compile(r'"?_id(:id)?"?[,;\t|]"?_labels\b.*\b_start\b.*\b_end\b.*\b_type\b')
_APOC_JSON = re.compile(r'\[?\{"type": ?"node", ?"id": ?"[^"]*", ?"(labels|properties)"')
_APOC_ROLES = {
    "_id": "ID",
    "_labels": "LABEL",
    "_start": "START_ID",
    "_end": "END_ID",
    "_type": "TYPE",
}
_FIELD = re.compile(r"(.*?)(?::([A-Za-z_]+)(\[\])?(?:\(([^()]*)\))?(?:\{(.*)\})?)?", re.DOTALL)
_LABEL_OPTION = re.compile(r"\blabel *: *['\"]?([^,'\"]+)")
_SEPARATORS = ",;\t|"
_HEADER = re.compile(r"(?i)(?<=.)[-_.]headers?$|^headers?[-_.](?=.)")
_NUMBER = r"([-_.]?part[-_]?\d+|[-_.]\d+)"
_PART = re.compile(rf"(?i)(?<=.){_NUMBER}$")
_ROLES = ("ID", "START_ID", "END_ID", "LABEL", "TYPE", "IGNORE")

Id = tuple[str, ...]  # the space, and then each part


class _Field(NamedTuple):
    name: str
    role: str  # one of _ROLES, or nothing for a property
    sort: str
    many: bool
    space: str
    label: str


class _Entry(NamedTuple):
    ids: dict[str, Id]  # for ID, START_ID and END_ID
    sorts: list[str]
    values: dict[str, Value]
    place: Place


def find_lists(paths: list[Path], model: Model) -> dict[Path, Path]:
    """For each of these files that is such a list, the file that has its header."""
    found = {}
    for path in paths:
        first = next(iter(head_of(path, model)), "")
        is_json = SUFFIXES.get(path.suffix.lower()) == "json"
        if _APOC_JSON.match(first) if is_json else _MARK.search(first) or _APOC.match(first):
            found[path] = path
    for header in list(found):
        # Only the first of a list's files has the header, whether or not it has rows too.
        numbers = r"([-_.]?(part)?[-_]?\d+)?" if _HEADER.search(header.stem) else _NUMBER
        part = re.compile(re.escape(_base(header)) + numbers, re.IGNORECASE)
        like = (p for p in paths if p.suffix == header.suffix and part.fullmatch(p.stem))
        found |= {p: header for p in like if p not in found}
    return found


def read(lists: dict[Path, Path], draft: Draft, model: Model) -> None:
    sorts: dict[str, str] = {}
    entries = [each for pair in lists.items() for each in _entries(*pair, sorts, draft, model)]
    nodes = [each for each in entries if "ID" in each.ids]
    labels, graph, known = Labels(node.sorts for node in nodes), PropertyGraph(), len(draft.tables)
    # An edge may give an id of several parts as one text.
    joined: dict[Id, Id] = {
        (key[0], "".join(key[1:])): key for key in (node.ids["ID"] for node in nodes)
    }
    for node in nodes:
        key, sort = node.ids["ID"], labels.take(node.sorts, node.values)
        graph.add_node(key, ", ".join(key[1:]), sort, node.values, node.place)
    for edge in entries:
        if "ID" not in edge.ids:
            start, end = (edge.ids[role] for role in ("START_ID", "END_ID"))
            ends = joined.get(start, start), joined.get(end, end)
            graph.add_edge(ends, edge.sorts[0], edge.values, edge.place, True)
    graph.stage(draft)
    declare(draft.tables[known:], sorts, draft)


def _base(path: Path) -> str:
    return _PART.sub("", _HEADER.sub("", Path(file_name(path)).stem))


def _entries(
    path: Path, header: Path, sorts: dict[str, str], draft: Draft, model: Model
) -> Iterator[_Entry]:
    """Adds the declared type of each property to `sorts`."""
    if SUFFIXES.get(path.suffix.lower()) == "json":
        yield from _json_entries(path, draft, model)
        return
    lines = lines_of(path, model, draft.notes)
    first = (lines if path == header else lines_of(header, model))[0]
    separator, exported = max(_SEPARATORS, key=first.count), bool(_APOC.match(first))
    fields = _fields(next(records(header, [first], separator)).cells, exported)
    ends = {field.role for field in fields if field.role.endswith("ID")}
    if not exported and ends not in ({"ID"}, {"START_ID", "END_ID"}):
        raise SourceError(f"{header}, line 1: a header needs one :ID, or :START_ID and :END_ID.")
    sorts |= {field.name: field.sort for field in fields if not field.role}
    for record in records(path, lines, separator, skip=int(path == header)):
        if record.filled:
            entry = _entry(record, fields, exported, path)
            if not entry.sorts:
                entry.sorts.append(entry.ids.get("ID", ("",))[0] or _base(header))
            yield entry


def _fields(cells: list[str], exported: bool) -> list[_Field]:
    found = [each.groups("") for cell in cells if (each := _FIELD.fullmatch(cell.strip()))]
    # An export has the nodes' properties and then the edges', which may share their names.
    names = [name for name, *_ in found]
    fields = []
    for name, (given, sort, many, space, options) in zip(
        names if exported else column_names(names), found, strict=True
    ):
        role = _APOC_ROLES.get(given, "") if exported else sort.upper() * (sort.upper() in _ROLES)
        kept = not role or (role == "ID" and not exported and given.lower() not in ("", "id"))
        label = _LABEL_OPTION.search(options)
        fields.append(
            _Field(name * kept, role, sort, bool(many), space, label[1].strip() if label else "")
        )
    return fields


def _entry(record: Record, fields: list[_Field], exported: bool, path: Path) -> _Entry:
    if len(record.cells) != len(fields):
        raise SourceError(
            f"{path}, line {record.line}: the row has {len(record.cells)} fields "
            f"where the header has {len(fields)}."
        )
    entry = _Entry({}, [], {}, Place(file_name(path), f"line {record.line}"))
    for field, cell in zip(fields, record.cells, strict=True):
        if exported and not cell:
            continue
        items = [item.strip() for item in cell.split(";") if item.strip()]
        if field.role.endswith("ID"):
            entry.ids[field.role] = *entry.ids.get(field.role, (field.space,)), cell.strip()
        if field.role in ("LABEL", "TYPE"):
            entry.sorts.extend(split_labels(cell) if cell.startswith(":") else items)
        elif field.name and exported:
            entry.values[field.name] = listed(typed(cell, field.sort))
        elif field.name:
            entry.values[field.name] = items if field.many else typed(cell, field.sort)
    if "ID" not in entry.ids and len(entry.ids) < 2:
        raise SourceError(f"{path}, line {record.line}: the row has no _id, or _start and _end.")
    if not entry.sorts:
        entry.sorts.extend(field.label for field in fields if field.label)
    return entry


def _json_entries(path: Path, draft: Draft, model: Model) -> Iterator[_Entry]:
    for line, value in values_of(path, model, draft.notes):
        place = Place(file_name(path), f"line {line}")
        for item in value if isinstance(value, list) else [value]:
            try:
                values = {k: _value(v) for k, v in item.get("properties", {}).items()}
                if item["type"] == "node":
                    labels = list(map(str, item.get("labels") or ["node"]))
                    yield _Entry({"ID": ("", str(item["id"]))}, labels, values, place)
                else:
                    start, end = ("", str(item["start"]["id"])), ("", str(item["end"]["id"]))
                    ends: dict[str, Id] = {"START_ID": start, "END_ID": end}
                    yield _Entry(ends, [str(item["label"])], values, place)
            except (AttributeError, KeyError, TypeError):
                raise SourceError(
                    f"{path}, line {line}: this is no node or relationship."
                ) from None


def _value(held: Any) -> Value:
    if isinstance(held, list):
        return [each if isinstance(each, str) else json.dumps(each) for each in held]
    return held if held is None or isinstance(held, str) else json.dumps(held)
