"""Writes a model file to start from. It changes nothing until a line is edited or uncommented."""

import json
import re
from collections.abc import Iterable, Iterator

from askgraph.graph.schema import Attribute, EntityType, Relation, Schema

_INTRODUCTION = """\
# A model corrects what askgraph inferred, and teaches it your words. See docs/model.md.
# The comments show what was inferred. To change a line, remove its "# " and edit it.
version: 1

# dates: day-first       # or month-first: how to read 01/02/2024
# decimal: point         # or comma: how to read 1.234
# blanks: [unknown]      # cell texts that stand for a blank
"""
_TEACHING = """\
# Any type may also have:
#   words: [client, account]               other nouns for it
#   hide: [internal_notes]                 or `hide: true` for the whole type
#   date: order.order_date                 its default date; likewise `place` and `size`
#   measures: {revenue: price * quantity}
#   conditions: {late: shipped_date > due_date}
#   adjectives: {expensive: price, cheap: -price}

verbs:
  # - {words: [buy], event: order_lines, subject: order.customer, object: product}

aliases:
  # United Kingdom: [UK, Britain]
"""


def starter_model(schema: Schema) -> str:
    lines = [_INTRODUCTION]
    if schema.notes:
        lines += [*(f"# Note: {_one_line(note)}" for note in schema.notes), ""]
    lines.append("types:")
    for entity in schema.types:
        lines += [*_type_lines(entity, schema), ""]
    return "\n".join([*lines, _TEACHING])


def _type_lines(entity: EntityType, schema: Schema) -> Iterator[str]:
    yield f"  {_scalar(entity.name)}:  # {entity.rows:,} {'row' if entity.rows == 1 else 'rows'}"
    yield f"    # label: {_scalar(entity.label)}"
    yield f"    # key: {_list(entity.key)}"
    yield f"    # name: {_list(entity.name_parts or filter(None, [entity.naming]))}"
    yield "    attributes:"
    for attribute in entity.attributes:
        if not (entity.name_parts and attribute.name == entity.naming):
            yield f"      # {_scalar(attribute.name)}: {_attribute(attribute)}"
    if relations := [each for each in schema.relations if each.source == entity.name]:
        yield "    relations:"
        yield from (f"      # {_scalar(each.name)}: {_relation(each)}" for each in relations)


def _attribute(attribute: Attribute) -> str:
    settings = [f"kind: {attribute.kind}"]
    if attribute.identifier:
        settings.append("identifier: true")
    if attribute.unit:
        settings.append(f"unit: {_scalar(attribute.unit)}")
    if attribute.unit_from:
        settings.append(f"unit_from: {_scalar(attribute.unit_from)}")
    return f"{{{', '.join(settings)}}}"


def _relation(relation: Relation) -> str:
    return (
        f"{{to: {_scalar(relation.target)}, columns: {_list(relation.columns)}, "
        f"target_columns: {_list(relation.target_columns)}}}"
    )


def _list(names: Iterable[str]) -> str:
    return f"[{', '.join(map(_scalar, names))}]"


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[^\W\d][\w.]*( \w+)*", text)
    if plain and text.lower() not in ("true", "false", "null"):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
