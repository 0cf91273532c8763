"""Reads lists of nodes and edges whose CSV headers have the form of Neo4j's import tool."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import encoding_of, lines_of, note_encoding
from askgraph.graph.readers.property_graph import Place, PropertyGraph
from askgraph.graph.readers.sheet import Record, records
from askgraph.graph.readers.staging import column_names, file_name

_MARK = re.compile(r':(ID|START_ID)(\([^()]*\))?(\{[^{}]*\})?"?([,;\t|]|\s*$)')
_FIELD = re.compile(r"(.*?)(?::([A-Za-z_]+)(\[\])?(?:\(([^()]*)\))?(?:\{.*\})?)?", re.DOTALL)
_HEADER_FILE = re.compile(r"(.+?)[-_.]headers?", re.IGNORECASE)
_ROLES = ("ID", "START_ID", "END_ID", "LABEL", "TYPE", "IGNORE")


class _Entry(NamedTuple):
    ids: dict[str, tuple[str, str]]  # for ID, START_ID and END_ID: the space and the id
    sorts: list[str]
    values: dict[str, str | list[str] | None]
    place: Place


def find_lists(paths: list[Path], model: Model) -> dict[Path, Path]:
    """For each of these files that is such a list, the file that has its header."""
    found = {}
    for path in paths:
        with suppress(SourceError):  # it is raised again when the file is read as a table
            if _MARK.search(_first_line(path, model)):
                found[path] = path
    for header in list(found):
        if base := _HEADER_FILE.fullmatch(header.stem):
            part = re.compile(rf"{re.escape(base[1])}([-_.]?(part)?[-_]?\d+)?")
            found |= {p: header for p in paths if part.fullmatch(p.stem) and p not in found}
    return found


def read(lists: dict[Path, Path], draft: Draft, model: Model) -> None:
    entries = [each for pair in lists.items() for each in _entries(*pair, draft, model)]
    nodes = [each for each in entries if "ID" in each.ids]
    uses = Counter(label for node in nodes for label in node.sorts)
    graph = PropertyGraph()
    for node in nodes:
        # The widest label is the type, so that every Person is one, whatever else they are.
        sort = max(node.sorts, key=uses.__getitem__)
        if others := [label for label in node.sorts if label != sort]:
            node.values["labels"] = others
        graph.add_node(node.ids["ID"], node.ids["ID"][1], sort, node.values, node.place)
    for edge in entries:
        if "ID" not in edge.ids:
            ends = edge.ids["START_ID"], edge.ids["END_ID"]
            graph.add_edge(ends, edge.sorts[0], edge.values, edge.place, True)
    graph.stage(draft)


def _first_line(path: Path, model: Model) -> str:
    return next(lines_of(path, encoding_of(path, model)), "")


def _entries(path: Path, header: Path, draft: Draft, model: Model) -> Iterator[_Entry]:
    first = _first_line(header, model)
    separator = max(",;\t|", key=first.count)
    cells = next(records(header, [first], separator)).cells
    fields = [found.groups("") for cell in cells if (found := _FIELD.fullmatch(cell.strip()))]
    roles = [role.upper() if role.upper() in _ROLES else "" for _, role, _, _ in fields]
    if sorted(role for role in roles if role.endswith("ID")) not in (
        ["ID"],
        ["END_ID", "START_ID"],
    ):
        raise SourceError(f"{header}, line 1: a header needs one :ID, or :START_ID and :END_ID.")
    names = column_names([name for name, *_ in fields])
    base = _HEADER_FILE.fullmatch(header.stem)
    for record in _rows(path, path == header, separator, len(fields), draft, model):
        entry = _Entry({}, [], {}, Place(file_name(path), f"line {record.line}"))
        for name, role, (given, _, many, space), cell in zip(
            names, roles, fields, record.cells, strict=True
        ):
            items = [item.strip() for item in cell.split(";") if item.strip()]
            if role.endswith("ID"):
                entry.ids[role] = space, cell.strip()
            if role in ("LABEL", "TYPE"):
                entry.sorts.extend(items)
            elif not role or (role == "ID" and given and given.lower() != "id"):
                entry.values[name] = items if many else cell
        if not entry.sorts:
            space = entry.ids.get("ID", ("", ""))[0]
            entry.sorts.append(space or (base[1] if base else Path(file_name(path)).stem))
        yield entry


def _rows(
    path: Path, headed: bool, separator: str, width: int, draft: Draft, model: Model
) -> Iterator[Record]:
    encoding = encoding_of(path, model)
    note_encoding(path, encoding, draft)
    for record in records(path, lines_of(path, encoding), separator):
        if record.filled and not (headed and record.line == 1):
            if len(record.cells) != width:
                raise SourceError(
                    f"{path}, line {record.line}: the row has {len(record.cells)} fields "
                    f"where the header has {width}."
                )
            yield record
