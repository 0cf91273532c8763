"""Brings a finished query into line with what the model says of the rows and values that it reads.

Rows that the model leaves out are filtered away, ordered labels go by their order, and spending
that is stored as negative goes by its size. A query that is in line already is not changed.
"""

from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from askgraph.english.folding import fold
from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.graph.schema import Attribute, Scalar, Schema
from askgraph.reasoning.algebra.plan import (
    BOUND,
    FREE,
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Filter,
    Follow,
    Function,
    Get,
    Group,
    Key,
    Members,
    Plan,
    Project,
    Query,
    Rank,
    Sort,
    walk,
)
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.scopes import conjuncts, restrict

Node = TypeVar("Node", bound=Plan | Query)
_PASSES: dict[str, Callable[[int, int], bool]] = {
    "<": int.__lt__, "<=": int.__le__, ">": int.__gt__, ">=": int.__ge__,
}  # fmt: skip


class Conventions:
    def __init__(self, schema: Schema, definitions: Mapping[tuple[str, str], Defined]) -> None:
        self._schema = schema
        self._left_out = {
            entity.name: [definitions[entity.name, label] for label in entity.leave_out]
            for entity in schema.types
            if entity.leave_out
        }
        attributes = (each for entity in schema.types for each in entity.attributes)
        self._needed = bool(self._left_out) or any(
            x.order_by or x.order or x.outgoing for x in attributes
        )

    def applied(self, query: Query) -> Query:
        return self._visit(query, None, query) if self._needed else query

    def _visit(self, node: Node, this: Shape | None, query: Query, filtered: bool = False) -> Node:
        """`filtered`: the node is what a filter reads, and that filter leaves rows out for it."""
        if isinstance(node, Defined):
            return node
        changes = {
            field: each_part(part, lambda x: self._visit(x, this, query, isinstance(node, Filter)))
            for field in FREE[type(node)]
            if (part := getattr(node, field))
        }
        of = getattr(node, "of", None)
        inner = shape(of, self._schema, this) if of and type(node) in BOUND else this
        for field in BOUND.get(type(node), ()):
            if part := getattr(node, field):
                changes[field] = each_part(part, lambda x: self._visit(x, inner, query))
        made: Any = self._by_size(self._in_order(replace(node, **changes), this, inner), inner)
        result: Node = made if filtered else self._without_left_out(made, query)
        return result

    def _attribute(self, plan: Plan | None, this: Shape | None) -> Attribute | None:
        return shape(plan, self._schema, this).attribute if isinstance(plan, Get) else None

    # Ordered labels

    def _in_order(self, node: Any, this: Shape | None, inner: Shape | None) -> Any:
        match node:
            case Apply(operator, (value, *ends)) if operator in (*_PASSES, "between"):
                attribute = self._attribute(value, this)
                passing = _passing(attribute.order, operator, ends) if attribute else ()
                return Apply("=", (value, Const(passing))) if passing else node
            case Rank():
                return replace(node, by=self._level(node.by, inner))
            case Project():
                order = (replace(x, by=self._level(x.by, inner)) for x in node.order)
                return replace(node, order=tuple(order))
            case Aggregate("maximum" | "minimum", of, Get(_, name) as value, ()):
                level = self._level(value, inner)
                if level != value and value.of == THIS:
                    return Get(Rank(of, level, node.function == "maximum"), name)
        return node

    def _level(self, plan: Plan, this: Shape | None) -> Plan:
        """The place in its order of an ordered label. Any other plan stays as it is."""
        attribute = self._attribute(plan, this)
        if not (attribute and attribute.order_by and isinstance(plan, Get)):
            return plan
        if isinstance(plan.of, Rank):  # the highest label of several
            end: Function = "maximum" if plan.of.descending else "minimum"
            if plan.of.by == Get(THIS, attribute.order_by):
                return Aggregate(end, plan.of.of, plan.of.by)
        return Get(plan.of, attribute.order_by)

    # Spending

    def _by_size(self, node: Any, inner: Shape | None) -> Any:
        if not isinstance(node, Rank | Filter | Aggregate) or inner is None or not inner.type:
            return node
        tests = [*_tests(node.of), *(_tests(node) if isinstance(node, Filter) else ())]
        for attribute in self._schema.by_name[inner.type].attributes:
            if any(_pins(test, *pair) for pair in attribute.outgoing for test in tests):
                return _unsigned(node, Get(THIS, attribute.name), inner.sort == "group")
        return node

    # Rows that are left out

    def _without_left_out(self, node: Any, query: Query) -> Any:
        rows = node
        while isinstance(rows, Filter):
            rows = rows.of
        many = isinstance(rows, Follow) and self._schema.to_many(rows.hop)
        owner = rows.hop.end if many else rows.type if isinstance(rows, All) else ""
        unasked = [
            Apply("not", (condition,))
            for condition in self._left_out.get(owner, ())
            if not self._is_asked(owner, condition, _tests(node), query)
            if not (many and Follow(THIS, rows.hop.back()) in walk(condition))  # its row is chosen
        ]
        return restrict(node, *unasked)

    def _is_asked(self, owner: str, condition: Defined, tests: list[Plan], query: Query) -> bool:
        """Whether the query speaks of such rows, or picks its rows by name."""
        entity = self._schema.by_name[owner]
        picked = {name for test in tests for name in _picked_by(test)}
        if entity.key and picked >= {*entity.key}:
            return True
        if any(_speaks_of(test, condition) for test in tests):
            return True
        body: Plan = condition
        while isinstance(body, Defined):
            body = body.body
        match body:
            case Apply("=", (Get(_, name), Const(labels))) if not _is_yes(labels[0]):
                keyed = (x.operands for x in walk(query) if isinstance(x, Apply))
                named = (b for a, b, *_ in filter(lambda x: x[1:], keyed) if isinstance(a, Key))
                return name in picked or any(_among(each, labels) for each in named)
        read = {each.attribute for each in walk(condition) if isinstance(each, Get)}
        return any(isinstance(each, Get) and each.attribute in read for each in walk(query))


def each_part(part: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(part, Sort):
        return replace(part, by=change(part.by))
    return tuple(each_part(x, change) for x in part) if isinstance(part, tuple) else change(part)


def _tests(rows: Plan) -> list[Plan]:
    """What all the rows of a set, or of its groups, are known to pass."""
    if isinstance(rows, Filter):
        return [*conjuncts(rows.where), *_tests(rows.of)]
    return _tests(rows.of) if isinstance(rows, Group | Rank) else []


def _speaks_of(test: Plan, condition: Defined) -> bool:
    """Whether the condition is said of the tested row, and not of one that it is compared with."""
    others = (x for x in walk(test) if isinstance(x, Filter) and isinstance(x.of, All))
    elsewhere = any(Apply("not", (condition,)) in walk(each) for each in others)
    return condition in (test, *walk(test)) and not elsewhere


def _picked_by(test: Plan) -> Iterator[str]:
    """The attribute that a test sets equal to a constant, on each side of an "or"."""
    match test:
        case Apply("=", (Get(_, name), Const())):
            yield name
        case Apply("exists", (Filter(_, inner),)):
            yield from (name for part in conjuncts(inner) for name in _picked_by(part))
        case Apply("or", parts):
            yield from set.intersection(*({*_picked_by(part)} for part in parts))


def _is_yes(value: Scalar) -> bool:
    return str(value).lower() in nouns("true")


def _among(plan: Plan, labels: tuple[Any, ...]) -> bool:
    known = {fold(str(label)) for label in labels}
    return isinstance(plan, Const) and any(fold(str(each)) in known for each in plan.values)


def _pins(test: Plan, name: str, labels: tuple[str, ...]) -> bool:
    match test:
        case Apply("=", (Get(of, attribute), Const(values))) if (of, attribute) == (THIS, name):
            return all(_among(Const((value,)), labels) for value in values)
    return False


def _unsigned(node: Rank | Filter | Aggregate, amount: Get, grouped: bool) -> Plan:
    """The node, going by the size of an amount that is negative in all of its rows."""
    size = Apply("abs", (amount,))

    def sized(plan: Plan) -> Plan:
        if grouped and isinstance(plan, Aggregate) and plan.of == Members(THIS):
            return replace(plan, value=size) if plan.value == amount else plan
        return size if plan == amount else plan

    def tested(test: Plan) -> Plan:
        if not isinstance(test, Apply) or test.operator not in (*_PASSES, "between", "="):
            return test
        value, *ends = test.operands
        numbers = [x.values[0] for x in ends if isinstance(x, Const)]
        positive = numbers and all(isinstance(x, Decimal) and x > 0 for x in numbers)
        return replace(test, operands=(sized(value), *ends)) if positive else test

    if isinstance(node, Rank):
        return replace(node, by=sized(node.by))
    if isinstance(node, Filter):
        return restrict(node.of, *map(tested, conjuncts(node.where)))
    extreme = node.function in ("maximum", "minimum") and node.value == amount
    return replace(node, value=size) if extreme else node


def _passing(order: tuple[str, ...], operator: str, ends: list[Plan]) -> tuple[str, ...]:
    """The labels that pass a test against others of their order."""
    places = {fold(label): place for place, label in enumerate(order)}
    bounds = [places.get(fold(str(x.values[0]))) if isinstance(x, Const) else None for x in ends]
    known = [bound for bound in bounds if bound is not None]
    if len(known) < len(bounds):
        return ()
    if operator == "between":
        return order[min(known) : max(known) + 1]
    return tuple(label for at, label in enumerate(order) if _PASSES[operator](at, known[0]))
