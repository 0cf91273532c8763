"""Turns records that hold objects and lists into flat tables.

An object's fields become columns (`address_city`). A list becomes a type with a row for each item,
and a relation to the record that holds it. The two are joined by hidden serial numbers.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from askgraph.errors import SourceError
from askgraph.graph.draft import Draft, ForeignKey, Table, distinct_name
from askgraph.graph.inference.roles import type_words
from askgraph.graph.inflection import singular
from askgraph.graph.readers.staging import Row, stage_rows

MAX_DEPTH = 100
_SERIAL, _HOLDER = "#", "##"  # with no words, so that inference makes nothing of them

Field = tuple[str, ...]


class Item(NamedTuple):
    """Its leaves are text, booleans and None."""

    value: Any
    locator: str
    holder: int = 0


def stage_items(
    name: str, items: list[Item], source: str, draft: Draft, parent: Table | None = None
) -> Table | None:
    """`name` is also what a bare value's column is called."""
    own = singular(name) if parent else "value"
    if not parent:
        check_depth([item.value for item in items], source)
    records = [dict(_fields(item.value, own)) for item in items]
    fields = dict.fromkeys(field for record in records for field in record)
    # One tag may be written bare where several are a list.
    lists = dict.fromkeys(f for r in records for f, value in r.items() if isinstance(value, list))
    # A null in place of an object is no column of its own.
    objects = {field[:end] for field in fields for end in range(1, len(field))}
    columns: dict[Field, str] = {}
    for field in fields:
        hollow = field in objects and all(record.get(field) is None for record in records)
        if field not in lists and not hollow:
            wanted = "_".join(field).strip() or "column"
            columns[field] = distinct_name(wanted, (_SERIAL, _HOLDER, *columns.values()))
    if not columns and not lists:
        draft.notes.append(f"{source}: {name} was skipped: it is empty.")
        return None
    rows = []
    for serial, (item, record) in enumerate(zip(items, records, strict=True)):
        cells = {column: _text(record.get(field)) for field, column in columns.items()}
        cells |= {_SERIAL: str(serial)} if lists else {}
        cells |= {_HOLDER: str(item.holder)} if parent else {}
        rows.append(Row(cells, source, item.locator))
    table = stage_rows(_table_name(name, items, parent, draft), rows, "record", draft)
    for column in table.columns:
        if column.name in (_SERIAL, _HOLDER):
            column.declared, column.fixed, column.hidden = "number", True, True
    if parent:
        role = "_".join(type_words(parent.name)) or "holder"
        table.foreign_keys.append(ForeignKey((_HOLDER,), parent.name, (_SERIAL,), role, "nesting"))
    for field in lists:
        inner = [
            Item(value, f"{item.locator}{_step(item.locator)}{'.'.join(field)}[{at}]", serial)
            for serial, (item, record) in enumerate(zip(items, records, strict=True))
            for at, value in enumerate(_listed(record.get(field)))
            if value is not None
        ]
        stage_items("_".join(field), inner, source, draft, table)
    return table


def _table_name(name: str, items: list[Item], parent: Table | None, draft: Draft) -> str:
    """A list of objects is a kind of thing. A list of tags only ties tags to their holder."""
    things = any(isinstance(item.value, dict) for item in items)
    if not parent or (things and not draft.table(name)):
        return name
    return "_".join((*type_words(parent.name)[-3:], name))


def _step(locator: str) -> str:
    return "." if locator.startswith("$") or locator.endswith("]") else ", "


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _fields(value: Any, own: str, path: Field = ()) -> Iterator[tuple[Field, Any]]:
    if not isinstance(value, dict):
        yield path or (own,), value
    elif len(value) == 1 and path and next(iter(value)).startswith("$"):
        # MongoDB wraps ids and dates: {"$date": "..."}.
        yield from _fields(next(iter(value.values())), own, path)
    else:
        for key, inner in value.items():
            yield from _fields(inner, own, (*path, key))


def check_depth(level: list[Any], where: str) -> None:
    for _ in range(MAX_DEPTH):
        holders = (each for each in level if isinstance(each, dict | list))
        level = [v for each in holders for v in (each.values() if isinstance(each, dict) else each)]
        if not level:
            return
    raise too_deep(where)


def too_deep(where: str) -> SourceError:
    return SourceError(f"{where} nests deeper than the limit of {MAX_DEPTH} levels.")


def _text(value: str | bool | None) -> str | None:
    return str(value).lower() if isinstance(value, bool) else value
