"""What a plan is made of, in the terms that a question can be held against."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from askgraph.graph.schema import Scalar, Schema
from askgraph.reasoning.algebra.plan import (
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Follow,
    Get,
    Group,
    Passage,
    Path,
    Plan,
    Project,
    Query,
    Rank,
    bound_parts,
    free_parts,
)
from askgraph.reasoning.algebra.shapes import (
    ARITHMETIC,
    FISCAL,
    ORDERINGS,
    PARTS,
    PERIODS,
    TESTS,
    Shape,
    column_shapes,
    shape,
)

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


class Use(NamedTuple):
    """A constant, and what the plan does with it."""

    value: Scalar
    role: str  # a test with the constant on its right, "arithmetic", "rank" or "other"
    against: Shape | None = None  # what it is tested against
    negated: bool = False  # the test stands under an odd number of negations

    @property
    def effect(self) -> str:
        return _OPPOSITE.get(self.role, self.role) if self.negated else self.role


@dataclass
class Contents:
    types: set[str] = field(default_factory=set)
    members: set[tuple[str, str]] = field(default_factory=set)  # attributes and definitions
    implied: set[tuple[str, str]] = field(default_factory=set)  # by a definition, a name or a hop
    operations: set[str] = field(default_factory=set)
    uses: list[Use] = field(default_factory=list)
    negations: int = 0
    numeric: bool = False  # some column is a number


def contents_of(query: Query, schema: Schema) -> Contents:
    found = Contents(numeric=any(each.kind == "number" for each in column_shapes(query, schema)))
    _visit(query, None, False, schema, found)
    for name in found.types:
        entity = schema.by_name[name]
        found.implied |= {(name, x) for x in (entity.naming, *entity.name_parts) if x}
    return found


def _visit(
    node: Plan | Query, this: Shape | None, negated: bool, schema: Schema, found: Contents
) -> None:
    found.operations |= _operations(node)
    match node:
        case All(name):
            found.types.add(name)
        case Follow(_, hop):
            found.types.add(hop.end)
            relation = schema.relation(hop)
            found.implied |= {(relation.source, name) for name in relation.columns}
        case Get(of, name):
            found.members.add((shape(of, schema, this).type or "", name))
        case Defined(of, label, body):
            owner, inner = shape(of, schema, this), Contents()
            _visit(body, owner.one(), False, schema, inner)
            found.members.add((owner.type or "", label))
            found.implied |= inner.members | inner.implied
            return _visit(of, this, negated, schema, found)
        case Const(values):
            found.uses += [Use(value, "other") for value in values]
        case Rank(count=count) if count != 1:
            found.uses.append(Use(Decimal(count), "rank"))
        case Passage(_, words):
            found.uses += [Use(word, "other") for word in words]
        case Combine("difference", left, right):
            found.negations += 1
            _visit(left, this, negated, schema, found)
            return _visit(right, this, not negated, schema, found)
        case Apply(operator, operands):
            found.negations += operator in ("not", "!=")
            negated ^= operator == "not"
            plain = [each for each in operands if not isinstance(each, Const)]
            against = shape(plain[0], schema, this) if plain and operator in TESTS else None
            for place, operand in enumerate(operands):
                if isinstance(operand, Const):
                    role = _role(operator, place) if plain else "other"
                    found.uses += [Use(value, role, against, negated) for value in operand.values]
                else:
                    _visit(operand, this, negated, schema, found)
            return None
    for part in free_parts(node):
        _visit(part, this, negated, schema, found)
    over = getattr(node, "of", None)
    for part in bound_parts(node):
        _visit(part, shape(over, schema, this).one() if over else None, negated, schema, found)
    return None


def _role(operator: str, place: int) -> str:
    if operator == "between":
        return ("other", ">=", "<=")[place]
    if operator in TESTS:
        return operator if place else _MIRRORED.get(operator, operator)
    return "arithmetic" if operator in ARITHMETIC else "other"


def _operations(node: Plan | Query) -> set[str]:
    match node:
        case Aggregate(function):
            names = {"maximum": "highest", "minimum": "lowest", "pooled": "sum"}
            return {names.get(str(function), str(function))}
        case Rank(descending=descending):
            return {"highest" if descending else "lowest"}
        case Project(order=order):
            return {"descending" if each.descending else "ascending" for each in order}
        case Apply(operator) if operator in ORDERINGS:
            return {"comparison"}
        case Apply(operator) if operator in ARITHMETIC:
            return {"arithmetic"}
        case Apply(operator) if operator in (*PERIODS, *PARTS, *FISCAL, "band"):
            return {operator}
        case Group():
            return {"grouping"}
        case Path():
            return {"path"}
    return set()
