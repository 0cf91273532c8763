"""Writes a snapshot as GraphML: a node for each row, and an edge for each reference."""

import re
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from askgraph.graph.building.draft import distinct_name
from askgraph.graph.schema import Attribute, EntityType
from askgraph.graph.snapshot import Snapshot, spelled
from askgraph.graph.storage import ROW

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # in XML, even as escapes
_CONTROL = re.compile("[\r\x7f-\x9f]")
_BATCH = 10_000


def graphml_lines(snapshot: Snapshot) -> Iterator[str]:
    """A node's `type` is its type's name, and an edge's `relation` its relation's."""
    schema, layout = snapshot.schema, snapshot.layout
    declared: dict[tuple[str, str], str] = {}
    keys = {
        entity.name: [
            declared.setdefault(_declaration(entity, each, snapshot), f"a{len(declared)}")
            for each in entity.attributes
        ]
        for entity in schema.types
    }
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    yield '  <key id="type" for="node" attr.name="type" attr.type="string"/>'
    yield '  <key id="relation" for="edge" attr.name="relation" attr.type="string"/>'
    for (name, sort), key in declared.items():
        yield f'  <key id="{key}" for="node" attr.name={_quoted(name)} attr.type="{sort}"/>'
    yield '  <graph edgedefault="directed">'
    for entity in schema.types:
        table, sort = layout.table(entity.name), _data("type", entity.name)
        columns = [layout.column(entity.name, each.name) for each in entity.attributes]
        for row, *values in _rows(snapshot, table, columns):
            pairs = zip(keys[entity.name], values, strict=True)
            data = "".join(_data(key, spelled(value)) for key, value in pairs if value is not None)
            yield f'    <node id="{table}.{row}">{sort}{data}</node>'
    for relation in schema.relations:
        near, far = layout.table(relation.source), layout.table(relation.target)
        data = _data("relation", relation.name)
        for row, target in _rows(snapshot, near, [layout.link(relation.source, relation.name)]):
            if target is not None:
                yield f'    <edge source="{near}.{row}" target="{far}.{target}">{data}</edge>'
    yield "  </graph>"
    yield "</graphml>"


def _declaration(entity: EntityType, attribute: Attribute, snapshot: Snapshot) -> tuple[str, str]:
    name = attribute.name
    if name == "type":
        name = distinct_name(f"{entity.label} type".replace(" ", "_"), entity.by_name)
    if attribute.kind != "number":
        return name, "boolean" if attribute.kind == "boolean" else "string"
    facts = snapshot.layout.statistics(entity.name, attribute.name)
    return name, "double" if facts.scale else "long" if facts.width <= 18 else "string"


def _rows(snapshot: Snapshot, table: str, columns: list[str]) -> Iterator[tuple[Any, ...]]:
    names = "".join(f', "{column}"' for column in columns)
    with snapshot.cursor() as cursor:
        cursor.execute(f'SELECT {ROW}{names} FROM "{table}" ORDER BY {ROW}')
        while rows := cursor.fetchmany(_BATCH):
            yield from rows


def _data(key: str, text: str) -> str:
    return f'<data key="{key}">{_safe(escape(text))}</data>'


def _quoted(text: str) -> str:
    return _safe(quoteattr(text))


def _safe(text: str) -> str:
    return _CONTROL.sub(lambda found: f"&#{ord(found[0])};", _ILLEGAL.sub("\ufffd", text))
