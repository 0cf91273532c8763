"""Plans as JSON, and back. Each node is an object whose "node" names its kind."""

from dataclasses import fields
from datetime import date, datetime
from decimal import Decimal
from typing import Any, cast, get_args

from askgraph.graph.schema import Hop, Scalar
from askgraph.reasoning.algebra.plan import (
    Aggregate,
    Apply,
    Arcs,
    Combine,
    Const,
    Explore,
    Gaps,
    GraphOperation,
    NamedFunction,
    Operator,
    Percentile,
    Plan,
    Query,
    SetOperator,
    Sort,
    Window,
    WindowFunction,
)
from askgraph.reasoning.algebra.shapes import PlanError, kind_of

_NODES = {node.__name__.lower(): node for node in (*get_args(Plan), *get_args(Query), Sort, Arcs)}
_CHOICES = {
    (Aggregate, "function"): get_args(NamedFunction),
    (Window, "function"): get_args(WindowFunction),
    (Explore, "operation"): get_args(GraphOperation),
    (Window, "gaps"): get_args(Gaps),
    (Apply, "operator"): get_args(Operator),
    (Combine, "operator"): get_args(SetOperator),
}
_PLAIN = {
    **dict.fromkeys(("type", "attribute", "label"), str),
    **dict.fromkeys(("deep", "descending", "nth", "distinct"), bool),
    **dict.fromkeys(("index", "count", "span"), int),
}
_OPTIONAL = (
    ("Project", "of"),
    ("Aggregate", "value"),
    ("Aggregate", "against"),
    ("Passage", "about"),
    ("Arcs", "weight"),
)
_LISTS = {
    **dict.fromkeys(("keys", "within", "operands", "columns", "terms"), get_args(Plan)),
    "order": (Sort,),
    "arcs": (Arcs,),
}


def to_json(node: Plan | Query | Sort | Arcs) -> dict[str, Any]:
    """Numbers are written as text, so that no JSON reader can round them."""
    if isinstance(node, Const):
        values = [_scalar_to_json(value) for value in node.values]
        return {"node": "const", "kind": kind_of(node.values[0]), "values": values}
    written: dict[str, Any] = {"node": type(node).__name__.lower()}
    for field in fields(node):
        part = getattr(node, field.name)
        if part == field.default:
            continue
        if isinstance(part, Hop):
            part = part._asdict()
        elif isinstance(part, Percentile):
            part = {"percentile": _scalar_to_json(part.percent)}
        elif field.name == "words":
            part = list(part)
        elif isinstance(part, tuple):
            part = [to_json(each) for each in part]
        elif not isinstance(part, str | int | None):
            part = to_json(part)
        written[field.name] = part
    return written


def from_json(data: Any) -> Plan | Query:
    """Raises `PlanError` if the data is no plan. Whether it fits a schema is for `shape` to say."""
    try:
        node: Plan | Query = _node(data, (*get_args(Plan), *get_args(Query)))
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise PlanError(f"not a plan: {error!r}") from error
    return node


def _scalar_to_json(value: Scalar) -> str | bool:
    if isinstance(value, Decimal):
        # Equal plans give equal bytes, so 1.50 and 1.5 have one spelling.
        digits = f"{value:f}" if value else "0"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    return value.isoformat() if isinstance(value, date) else value


def _scalar(kind: str, value: Any) -> Scalar:
    if kind == "boolean":
        return bool(_typed(value, bool))
    text: str = _typed(value, str)
    if kind == "number":
        if not Decimal(text).is_finite():
            raise ValueError(f"{text!r} is no finite number")
        return Decimal(text)
    if kind == "text":
        return text
    return {"date": date, "datetime": datetime}[kind].fromisoformat(text)


def _typed(value: Any, expected: type) -> Any:
    if type(value) is not expected:
        raise TypeError(f"expected {expected.__name__}, found {type(value).__name__}")
    return value


def _node(data: Any, allowed: tuple[type, ...]) -> Any:
    node = _NODES[_typed(data, dict)["node"]]
    if node not in allowed:
        raise ValueError(f"a {data['node']} is out of place")
    if node is Const:
        if not _typed(data["values"], list):
            raise ValueError("a constant has no value")
        return Const(tuple(_scalar(data["kind"], value) for value in data["values"]))
    return node(**{name: _field(node, name, part) for name, part in data.items() if name != "node"})


def _field(node: type, name: str, part: Any) -> Any:
    if (node, name) == (Aggregate, "function") and isinstance(part, dict) and len(part) == 1:
        return Percentile(cast(Decimal, _scalar("number", part["percentile"])))
    if (node, name) in _CHOICES:
        if part not in _CHOICES[node, name]:
            raise ValueError(f"unknown {name} {part!r}")
        return part
    if name in _PLAIN:
        return _typed(part, _PLAIN[name])
    if name in _LISTS:
        return tuple(_node(each, _LISTS[name]) for each in _typed(part, list))
    if name == "words":
        return tuple(_typed(each, str) for each in _typed(part, list))
    if name == "hop":
        return Hop(*map(_typed, Hop(**part), (str, str, str, bool)))
    if part is None and (node.__name__, name) in _OPTIONAL:
        return None
    return _node(part, get_args(Plan))
