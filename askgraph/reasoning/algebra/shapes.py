"""The type of a plan: what its elements are, and whether there can be more than one."""

from dataclasses import field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from askgraph.errors import AskgraphError
from askgraph.frozen import frozen, memory, replace
from askgraph.graph.schema import Attribute, Kind, Scalar, Schema
from askgraph.reasoning.algebra.conversion import factor
from askgraph.reasoning.algebra.exploring import SIGNATURES, on_links
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Passage,
    Path,
    Percentile,
    Plan,
    Query,
    Rank,
    This,
    Window,
    is_closed,
)
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.reasoning.algebra.windows import TIMELESS, is_ordered

ORDERINGS = ("<", "<=", ">", ">=", "between")
TEXT_TESTS = ("contains", "starts_with", "ends_with")
TESTS = ("=", "!=", *ORDERINGS, *TEXT_TESTS)
LOGIC = ("and", "or", "not", "exists")
SPANS = ("days", "years", "seconds", "months")  # from one date to another
ARITHMETIC = ("+", "-", "*", "/", "abs", "percent", "growth", "compound", "convert", *SPANS)
# The kind of constant that each period is compared with.
PERIODS: dict[str, Kind] = {
    "year": "number", "quarter": "text", "month": "text",
    "week": "date", "day": "date", "weekday": "text",
}  # fmt: skip
# The same for the parts of a moment that come round again.
PARTS: dict[str, Kind] = {
    "hour": "number", "minute": "number", "part_of_day": "text", "part_of_week": "text",
    "day_of_month": "number", "month_of_year": "text", "quarter_of_year": "number",
}  # fmt: skip
TIMES_OF_DAY = ("hour", "minute", "part_of_day")
FISCAL = ("fiscal_year", "fiscal_quarter")
_ARITY = {
    **dict.fromkeys(("between", "convert", "compound"), 3),
    **dict.fromkeys(("not", "exists", "abs", *PERIODS, *PARTS), 1),
}


class PlanError(AskgraphError):
    """A plan that is malformed, or does not fit the schema."""


@frozen
class Shape:
    sort: Literal["entity", "group", "value"]
    type: str | None = None  # of the entities, a group's members, or the owner of `attribute`
    kind: Kind | None = None  # values only
    # Where the values are this attribute's, unchanged.
    attribute: Attribute | None = field(default=None, hash=False)
    period: str | None = None  # the operator, where the values are periods
    keys: tuple["Shape", ...] = ()  # groups only
    single: bool = False  # at most one element, whatever the data
    grouping: Group | None = field(default=None, compare=False)  # groups only: what made them

    def one(self) -> "Shape":
        """The shape of one element, which is what `This` has where the set binds it."""
        return self if self.single else replace(self, single=True)

    @property
    def dated(self) -> bool:
        return self.kind in ("date", "datetime")


def kind_of(value: Scalar) -> Kind:
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, Decimal):
        return "number"
    if isinstance(value, datetime):
        return "datetime"
    if isinstance(value, date):
        return "date"
    _require(isinstance(value, str), f"a constant cannot be of type {type(value).__name__}")
    return "text"


def comparable(left: Shape, right: Shape) -> bool:
    if left.sort == right.sort == "value":
        return left.kind == right.kind or (left.dated and right.dated)
    return left.sort == right.sort == "entity" and left.type == right.type


def shape(plan: Plan, schema: Schema, this: Shape | None = None) -> Shape:
    """The shape of a plan whose current element is one of `this`. Raises `PlanError`."""
    if isinstance(plan, This):
        if this is None:
            raise PlanError("the plan uses the current element where there is none")
        return this.one()
    if isinstance(plan, Const):
        kinds = set(map(kind_of, plan.values))
        _require(len(kinds) == 1, "a constant needs values of exactly one kind")
        return Shape("value", kind=kinds.pop(), single=len(plan.values) == 1)
    known, key = memory(plan), (schema, this, this and this.grouping)
    found: Shape | None = known.get(key)
    if found is None:
        found = known[key] = _from_parts(plan, schema, this)
    return found


def _from_parts(plan: Plan, schema: Schema, this: Shape | None) -> Shape:
    assert not isinstance(plan, This | Const)
    if isinstance(plan, All):
        _require(plan.type in schema.by_name, f"there is no type {plan.type!r}")
        return Shape("entity", plan.type)
    if isinstance(plan, Apply):
        return _apply(plan, [shape(operand, schema, this) for operand in plan.operands])
    if isinstance(plan, Combine):
        return _combine(plan, shape(plan.left, schema, this), shape(plan.right, schema, this))

    of = shape(plan.of, schema, this)
    match plan:
        case Get(_, name):
            attribute = schema.by_name[_entity_type(of)].by_name.get(name)
            if attribute is None:
                raise PlanError(f"type {of.type!r} has no attribute {name!r}")
            return Shape("value", of.type, attribute.kind, attribute, single=of.single)
        case Follow(_, hop, deep):
            known = hop in schema.hops(_entity_type(of))
            _require(known, f"no relation {hop.relation!r} leads from {of.type!r} to {hop.end!r}")
            _require(not deep or hop.start == hop.end, "only a hop within one type can repeat")
            return Shape("entity", hop.end, single=of.single and not (deep or schema.to_many(hop)))
        case Filter(_, where):
            _require(shape(where, schema, of).kind == "boolean", "a filter needs a condition")
            return _sized(of, of.single or _picks_one(where, of, schema))
        case Group(_, keys):
            _require(is_closed(plan.of) and bool(keys), "a grouping needs a closed set and a key")
            return Shape("group", _entity_type(of), keys=_keys(keys, schema, of), grouping=plan)
        case Members():
            _require(of.sort == "group", "only a group has members")
            return Shape("entity", of.type)
        case Key(_, index):
            _require(0 <= index < len(of.keys), f"there is no group key {index}")
            return _sized(of.keys[index], of.single)
        case Aggregate():
            return _aggregate(plan, of, schema, this)
        case Rank():
            _require(shape(plan.by, schema, of).sort == "value", "a ranking needs a value")
            _require(plan.count >= 1, "a ranking needs a count of at least 1")
            _keys(plan.within, schema, of)
            return of
        case Explore():
            return _explore(plan, of, schema)
        case Window():
            return _window(plan, of, schema)
        case Defined():
            # With no label it is the reasoner's own way to read a plan for each element of a set.
            if plan.label:
                _entity_type(of)
            body = shape(plan.body, schema, of)
            return _sized(body, body.single and of.single)


def column_shapes(query: Query, schema: Schema) -> tuple[Shape, ...]:
    """Checks a whole query, and gives the shape of each column, or of each set that it reads."""
    if isinstance(query, Passage):
        worded = bool(query.words) and all(isinstance(each, str) for each in query.words)
        _require(worded, "a passage is found by words")
        about = (shape(query.about, schema),) if query.about else ()
        _require(all(each.sort == "entity" for each in about), "a passage is about entities")
        return about
    if isinstance(query, Path):
        ends = (shape(query.start, schema), shape(query.end, schema))
        _require(all(end.sort == "entity" for end in ends), "a path joins two sets of entities")
        return ends
    _require(bool(query.columns), "a query needs a column")
    this = None if query.of is None else shape(query.of, schema)
    _keys(tuple(sort.by for sort in query.order), schema, this)
    return _keys(query.columns, schema, this)


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise PlanError(problem)


def _sized(base: Shape, single: bool) -> Shape:
    return base if base.single == single else replace(base, single=single)


def _entity_type(of: Shape) -> str:
    if of.sort != "entity" or of.type is None:
        raise PlanError(f"entities are needed where the plan has {of.sort}s")
    return of.type


def _keys(plans: tuple[Plan, ...], schema: Schema, this: Shape | None) -> tuple[Shape, ...]:
    shapes = tuple(shape(plan, schema, this) for plan in plans)
    _require(all(each.sort != "group" for each in shapes), "a group cannot be a key or a column")
    return shapes


def _picks_one(where: Plan, of: Shape, schema: Schema) -> bool:
    match where:
        case Apply("and", operands):
            return any(_picks_one(operand, of, schema) for operand in operands)
        case Apply("=", (Get(This(), name), Const((_,)))):
            attribute = schema.attribute(_entity_type(of), name)
            # A date matches every datetime of its day.
            return attribute.unique and attribute.kind != "datetime"
    return False


def _combine(plan: Combine, left: Shape, right: Shape) -> Shape:
    alike = comparable(left, right) and left.kind == right.kind
    _require(alike, f"the {plan.operator} needs two sets of one type of entity or value")
    if left.sort == "value" and (left.type, left.attribute) != (right.type, right.attribute):
        left = replace(left, type=None, attribute=None)
    return _sized(left, left.single and plan.operator != "union")


def _aggregate(plan: Aggregate, of: Shape, schema: Schema, this: Shape | None) -> Shape:
    if plan.within:
        peers = this is not None and (comparable(this, of) or this.one() == of.one())
        _require(
            peers and is_closed(plan.of), "`within` needs a closed set like the current element"
        )
        _keys(plan.within, schema, of)
    _require((plan.function == "count") == (plan.value is None), "only a count has no value")
    paired = plan.function == "correlation"
    _require(paired == (plan.against is not None), "only a correlation has a second value")
    if plan.value is None:
        return Shape("value", kind="number", single=True)
    value = shape(plan.value, schema, of)
    if plan.against is not None:
        other = shape(plan.against, schema, of)
        _require(
            _is_quantity(other) and value.single and other.single and not plan.within,
            "a correlation needs one pair of quantities for each element",
        )
    if isinstance(plan.function, Percentile):
        _require(0 <= plan.function.percent <= 100, "a percentile is from 0 to 100")
    if plan.function == "pooled":
        pools = is_pooled(plan.value) and not plan.within
        _require(pools, "only a measure that is a formula of totals can be pooled")
    if plan.function in ("minimum", "maximum"):
        _require(value.sort == "value", f"entities have no {plan.function}")
        return value.one()
    _require(_is_quantity(value), f"the {plan.function} needs quantities")
    return Shape("value", kind="number", single=True)


def node_type(plan: Explore, schema: Schema) -> str:
    """The type that its arcs join."""
    _require(bool(plan.arcs), "a graph operation needs arcs")
    ends = set()
    for arcs in plan.arcs:
        link = shape(arcs.of, schema)
        _entity_type(link)
        found = [shape(each, schema, link) for each in (arcs.tail, arcs.head)]
        weight = arcs.weight and shape(arcs.weight, schema, link)
        _require(all(each.single for each in found), "an arc has one tail and one head")
        _require(not weight or (weight.single and _is_quantity(weight)), "a weight is one quantity")
        ends |= {(_entity_type(each), weight is None) for each in found}
    _require(len(ends) == 1, "arcs join things of one type, and all or none have a weight")
    return ends.pop()[0]


def _explore(plan: Explore, of: Shape, schema: Schema) -> Shape:
    nodes, (gives, takes) = node_type(plan, schema), SIGNATURES[plan.operation]
    owners = [shape(each.of, schema).type for each in plan.arcs] if on_links(plan) else [nodes]
    _require(_entity_type(of) in owners, f"the arcs do not join things of type {of.type!r}")
    terms = [shape(each, schema) for each in plan.terms]
    if takes == "bound":
        bound = plan.terms[0].values if terms and isinstance(plan.terms[0], Const) else ()
        fits = len(terms) == len(bound) == 1 and isinstance(bound[0], Decimal) and bound[0] >= 0
    else:
        fits = len(terms) > 1 if takes == "waypoints" else len(terms) == (takes == "starts")
        fits = fits and all(each.sort == "entity" and each.type == nodes for each in terms)
    _require(fits, f"{plan.operation!r} takes {takes or 'no terms'}")
    if gives == "number":
        return Shape("value", kind="number", single=of.single)
    return Shape("entity", of.type, single=of.single and gives != "nodes")


def _window(plan: Window, of: Shape, schema: Schema) -> Shape:
    grouped = plan.of == THIS and isinstance(plan.along, Key) and plan.along.of == THIS
    _require(grouped, "a window runs along a key of the current group")
    key, value = shape(plan.along, schema, of), shape(plan.value, schema, of)
    fits = value.kind == "boolean" if plan.function == "streak" else _is_quantity(value)
    _require(fits and value.single, f"a window's {plan.function} cannot read that value")
    if plan.function in TIMELESS:
        _require(plan.gaps == "blank", f"a window's {plan.function} has no gaps")
    else:
        _require(is_ordered(key.kind, key.period), "a window runs along periods or numbers")
    spanless = plan.function in (*TIMELESS, "streak")
    spanned = plan.span == 0 if spanless else plan.span >= (plan.function == "previous")
    _require(spanned, f"a window's {plan.function} cannot have that span")
    return Shape("value", kind="number", single=True)


def _is_quantity(value: Shape) -> bool:
    return value.kind == "number" and not (value.attribute and value.attribute.identifier)


def _suits_its_constants(plan: Apply, first: Shape) -> bool:
    """For the operators whose later operands say how they work, and so cannot vary."""
    match plan.operator, plan.operands[1:]:
        case "band", (Const((Decimal() as width,)),):
            return first.kind == "number" and width > 0
        case "convert", (Const((str(source),)), Const((str(target),))):
            return first.kind == "number" and factor(source, target) is not None
        case "fiscal_year" | "fiscal_quarter", (Const((Decimal() as month,)),):
            return first.dated and month in range(1, 13)
    return False


def _apply(plan: Apply, operands: list[Shape]) -> Shape:
    operator = plan.operator
    counted = (
        bool(operands) if operator in ("and", "or") else len(operands) == _ARITY.get(operator, 2)
    )
    _require(counted, f"{operator!r} cannot take {len(operands)} operands")
    if operator in TEXT_TESTS:
        fits = all(each.kind == "text" for each in operands)
    elif operator in TESTS:
        fits = all(comparable(operands[0], each) for each in operands[1:])
        fits = fits and (operator not in ORDERINGS or operands[0].sort == "value")
    elif operator in LOGIC:
        fits = operator == "exists" or all(each.kind == "boolean" for each in operands)
    elif operator in ("band", "convert", *FISCAL):
        fits = _suits_its_constants(plan, operands[0])
    elif operator in TIMES_OF_DAY:
        fits = operands[0].dated or operands[0].kind == "text"
    elif operator in SPANS or operator in PERIODS or operator in PARTS:
        fits = all(each.dated for each in operands)
    else:
        fits = operator in ARITHMETIC and all(each.kind == "number" for each in operands)
    if not fits:
        given = " and ".join(each.kind or f"{each.type} {each.sort}" for each in operands)
        raise PlanError(f"{operator!r} does not apply to {given}")
    if operator in TESTS or operator in LOGIC:
        return Shape("value", kind="boolean", single=True)
    single = all(each.single for each in operands)
    if operator in PERIODS:
        return Shape("value", kind=PERIODS[operator], period=operator, single=single)
    if operator in PARTS or operator in FISCAL:
        return Shape("value", kind=PARTS.get(operator, "number"), period=operator, single=single)
    return Shape("value", kind="number", single=single)
