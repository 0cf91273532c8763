"""Turns records that hold objects and lists into flat tables.

An object's fields become columns (`address_city`). A list becomes a type with a row for each item,
and a relation to the record that holds it. The two are joined by hidden serial numbers.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from askgraph.english.inflection import singular
from askgraph.errors import SourceError
from askgraph.graph.building.draft import MAX_COLUMNS, Draft, ForeignKey, Table, distinct_name
from askgraph.graph.inference.roles import type_words
from askgraph.graph.readers.staging import Row, stage_rows

MAX_DEPTH = 100
_HIDDEN = _SERIAL, _HOLDER, _ABOVE = (
    "#",
    "##",
    "###",
)  # with no words, so that inference makes nothing of them

Field = tuple[str, ...]


class Item(NamedTuple):
    """Its leaves are text, booleans and None."""

    value: Any
    locator: str
    holder: int = 0
    above: int | None = None  # the item of its own kind that it is nested in


def stage_items(
    name: str, items: list[Item], source: str, draft: Draft, parent: Table | None = None
) -> Table | None:
    """`name` is also what a bare value's column is called."""
    own = singular(name) if parent else "value"
    if parent:
        items = _unfolded(name, items)
    else:
        check_depth([item.value for item in items], source)
    tree = any(item.above is not None for item in items)
    records = [dict(_fields(item.value, own)) for item in items]
    fields = dict.fromkeys(field for record in records for field in record)
    if len(fields) > MAX_COLUMNS:
        raise SourceError(
            f"{source}: {name} has more than the limit of {MAX_COLUMNS:,} fields. "
            "Where an object's keys are data, write it as a list of records."
        )
    # One tag may be written bare where several are a list.
    lists = dict.fromkeys(f for r in records for f, value in r.items() if isinstance(value, list))
    # A null in place of an object is no column of its own.
    objects = {field[:end] for field in fields for end in range(1, len(field))}
    columns: dict[Field, str] = {}
    for field in fields:
        hollow = field in objects and all(record.get(field) is None for record in records)
        if field not in lists and not hollow:
            wanted = "_".join(field).strip() or "column"
            columns[field] = distinct_name(wanted, (*_HIDDEN, *columns.values()))
    if not columns and not lists:
        draft.notes.append(f"{source}: {name} was skipped: it is empty.")
        return None
    rows = []
    for serial, (item, record) in enumerate(zip(items, records, strict=True)):
        cells = {column: _text(record.get(field)) for field, column in columns.items()}
        cells |= {_SERIAL: str(serial)} if lists or tree else {}
        cells |= {_HOLDER: str(item.holder)} if parent else {}
        cells |= {} if item.above is None else {_ABOVE: str(item.above)}
        rows.append(Row(cells, source, item.locator))
    holder = type_words(parent.short_name or parent.name)[-3:] if parent else ()
    table = stage_rows("_".join((*holder, name)), rows, "record", draft)
    # A list of objects is a kind of thing. A list of tags only ties tags to their holder.
    if parent and any(isinstance(item.value, dict) for item in items):
        table.short_name = name.encode(errors="replace").decode()
    for column in table.columns:
        if column.name in _HIDDEN:
            column.declared, column.fixed, column.hidden = "number", True, True
    if parent:
        role = "_".join(holder) or "holder"
        table.foreign_keys.append(ForeignKey((_HOLDER,), parent.name, (_SERIAL,), role, "nesting"))
    if tree:
        key = ForeignKey((_ABOVE,), table.name, (_SERIAL,), "parent", "nesting")
        table.foreign_keys.append(key)
    for field in lists:
        inner = [
            Item(value, f"{item.locator}{_step(item.locator)}{'.'.join(field)}[{at}]", serial)
            for serial, (item, record) in enumerate(zip(items, records, strict=True))
            for at, value in enumerate(_listed(record.get(field)))
            if value is not None
        ]
        stage_items("_".join(field), inner, source, draft, table)
    return table


def shorten_names(draft: Draft) -> None:
    """An order's `lines` are called just that, once it is known that nothing else is."""
    names = Counter(type_words(table.short_name or table.name) for table in draft.tables)
    renamed = {}
    for table in draft.tables:
        if table.short_name and names[type_words(table.short_name)] == 1:
            renamed[table.name] = table.short_name
            table.name = table.short_name
    for table in draft.tables:
        table.foreign_keys = [
            key._replace(target=renamed.get(key.target, key.target)) for key in table.foreign_keys
        ]


def _unfolded(name: str, items: list[Item]) -> list[Item]:
    """Replies to replies are replies too, so a list within its own kind joins the same type."""
    items = list(items)
    for serial, item in enumerate(items):  # it grows meanwhile
        if isinstance(item.value, dict) and isinstance(inner := item.value.get(name), list):
            items[serial] = item._replace(value={k: v for k, v in item.value.items() if k != name})
            items += (
                Item(value, f"{item.locator}.{name}[{at}]", item.holder, serial)
                for at, value in enumerate(inner)
                if value is not None
            )
    return items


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
