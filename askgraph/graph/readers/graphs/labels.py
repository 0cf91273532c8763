"""Nodes that have several labels, as Neo4j's do, and values whose types a graph file declares."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from askgraph.graph.building.draft import Draft, Table
from askgraph.graph.readers.declared import as_durations, iso_clock

Value = str | list[str] | None

_NUMBERS = ("byte", "short", "int", "integer", "long", "float", "double")


class Labels:
    """The widest label is a node's type, so that every Person is one, whatever else they are."""

    def __init__(self, nodes: Iterable[Sequence[str]]) -> None:
        self._uses = Counter(label for labels in nodes for label in labels)

    def take(self, labels: Sequence[str], values: dict[str, Value]) -> str:
        """Gives the type, and adds the other labels to the values."""
        sort = max(labels, key=self._uses.__getitem__)
        if others := [label for label in labels if label != sort]:
            values["labels"] = others
        return sort


def split_labels(text: str) -> list[str]:
    """`:Actor:Person`, as APOC writes them."""
    found = re.findall(r"`([^`]+)`|([^:`]+)", text)
    return [label for parts in found if (label := "".join(parts).strip())]


def typed(text: str, sort: str) -> str:
    """A value of a declared type, spelt as a cell of that kind would be."""
    sort, bare = sort.lower(), text.strip()
    if sort == "boolean":
        return {"1": "true", "0": "false"}.get(bare, bare.lower())
    if sort in _NUMBERS:
        bare = re.sub(r"^\+?(-?)0*(?=\d)", r"\1", bare)
        return re.sub(r"[eE](?=\d)", "e+", re.sub(r"(?<=\d)\.(?!\d)", "", bare))
    if sort == "datetime":
        return re.sub(r"\[[\w/+-]+\]$", "", bare)
    return iso_clock(bare) if sort == "duration" else text


def listed(text: str) -> Value:
    """APOC writes a list as JSON."""
    if not (text.startswith("[") and text.endswith("]")) or "[" in text[1:]:
        return text
    try:
        items = json.loads(text, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return text
    flat = all(isinstance(item, str) for item in items)
    return items if flat else text


def declare(tables: Iterable[Table], sorts: Mapping[str, str], draft: Draft) -> None:
    """Tells the staged columns of the types that were declared for their names."""
    for table in tables:
        for column in table.columns:
            sort = "" if column.fixed else sorts.get(column.name, "").lower()
            if sort == "duration":
                as_durations(table, column, draft)
            elif sort == "string":
                column.declared = "text"
