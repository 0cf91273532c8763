"""Writes a model file to start from. It changes nothing until a line is edited or uncommented."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from typing import Any

from askgraph.graph.schema import EntityType, Inference, Schema

_SECTIONS = ("attributes", "relations", "measures", "conditions", "adjectives")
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

verbs:"""
_EXAMPLES = """\
  # - {words: [buy], event: order_lines, subject: order.customer, object: product}

aliases:
  # United Kingdom: [UK, Britain]
"""


def starter_model(schema: Schema) -> str:
    lines = [_INTRODUCTION]
    if schema.notes:
        lines += [*(f"# Note: {_one_line(note)}" for note in schema.notes), ""]
    for each in schema.inferences:
        if len(each.place) == 1 and each.place != ("verbs",):
            lines.append(_line("", each.place[0], json.loads(each.value), [each]))
    lines.append("types:")
    for entity in schema.types:
        lines += [*_type_lines(entity, schema), ""]
    verbs = [
        f"  # - {flow(json.loads(each.value))}  # {_one_line(each.evidence)}"
        for each in schema.inferences
        if each.place == ("verbs",)
    ]
    return "\n".join([*lines, _TEACHING, *verbs, _EXAMPLES])


def _type_lines(entity: EntityType, schema: Schema) -> Iterator[str]:
    settings = _settings(entity, schema)
    reasons: dict[tuple[str, ...], list[Inference]] = defaultdict(list)
    for each in schema.inferences:
        if each.place[:2] == ("types", entity.name):
            *path, last = each.place[2:]
            reasons[each.place[2:4]].append(each)
            reduce(lambda held, key: held.setdefault(key, {}), path, settings)[last] = json.loads(
                each.value
            )
    yield f"  {_scalar(entity.name)}:  # {entity.rows:,} {'row' if entity.rows == 1 else 'rows'}"
    for name, value in settings.items():
        if name not in _SECTIONS:
            yield _line("    ", name, value, reasons[name,])
    for name in filter(settings.get, _SECTIONS):
        yield f"    {name}:"
        for key, value in settings[name].items():
            yield _line("      ", key, value, reasons[name, key])


def _settings(entity: EntityType, schema: Schema) -> dict[str, Any]:
    """What was read off the tables themselves."""
    return {
        "label": entity.label,
        "key": entity.key,
        "name": entity.name_parts or tuple(filter(None, [entity.naming])),
        "attributes": {
            each.name: {"kind": each.kind}
            | {x: getattr(each, x) for x in ("identifier", "unit", "unit_from") if getattr(each, x)}
            for each in entity.attributes
            if not (entity.name_parts and each.name == entity.naming)
        },
        "relations": {
            x.name: {"to": x.target, "columns": x.columns, "target_columns": x.target_columns}
            for x in schema.relations
            if x.source == entity.name
            if not (entity.drawn_from or schema.by_name[x.target].drawn_from)
        },
    }


def _line(indent: str, key: str, value: Any, reasons: list[Inference]) -> str:
    why = "; ".join(dict.fromkeys(_one_line(each.evidence) for each in reasons))
    return f"{indent}# {_scalar(key)}: {flow(value)}{f'  # {why}' if why else ''}"


def flow(value: Any) -> str:
    """A value as YAML on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_scalar(k)}: {flow(each)}" for k, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    return _scalar(value) if isinstance(value, str) else json.dumps(value)


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[^\W\d][\w.]*( \w+)*", text)
    if plain and text.lower() not in ("true", "false", "null"):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
