"""Where a phrase stands: the current element, and the traits of a plan that a rule may ask for."""

from collections.abc import Callable
from typing import Any

from askgraph.frozen import frozen
from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.exploring import SIGNATURES, is_number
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
    Plan,
    Project,
    Rank,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import PlanError, Shape, shape
from askgraph.reasoning.wording.views import Member, listing


@frozen
class Scope:
    schema: Schema
    this: Shape | None = None
    many: bool = False  # the current elements were spoken of in the plural

    def shape(self, plan: Plan) -> Shape:
        return shape(plan, self.schema, self.this)

    def inside(self, elements: Shape | None, many: bool = False) -> "Scope":
        return Scope(self.schema, elements and elements.one(), many)

    def over(self, source: Plan | Project | tuple[Plan, ...], many: bool = False) -> "Scope":
        """The scope of a set's elements, a query's rows, or what several aggregates read."""
        of: Plan | None
        if isinstance(source, tuple):
            if not isinstance(source[0], Aggregate):
                raise PlanError("an aggregate is needed")
            of = source[0].of
        else:
            of = source.of if isinstance(source, Project) else source
        return self.inside(None if of is None else self.shape(of), many)

    def plural(self, plan: Plan) -> bool:
        """Whether English would take the plan for several things, ties and namesakes aside."""
        if self.shape(plan).single:
            return False
        match plan:
            case Rank(of, count=count, nth=nth, within=within):
                return (bool(within) or (count > 1 and not nth)) and self.plural(of)
            case Filter(of, _):
                return self.name_in(plan) is None and self.plural(of)
            case Follow(of, hop, deep):
                return deep or self.schema.to_many(hop) or self.plural(of)
            case Explore(operation, of) if SIGNATURES[operation].gives != "nodes":
                return self.plural(of)
            case Get(of) | Key(of) | Defined(of):
                return self.plural(of)
            case Apply(_, operands):
                return any(map(self.plural, operands))
        return True

    def name_in(self, plan: Plan) -> str | None:
        """The name, where the plan picks an entity by it and by nothing else."""
        match plan:
            case Filter(All(owner), Apply("=", (Get(of, attribute), Const((str(name),))))):
                if of == THIS and attribute == self.schema.by_name[owner].naming:
                    return name
        return None


def _is_verdict(plan: Plan, scope: Scope) -> bool:
    return isinstance(plan, Apply | Defined) and scope.shape(plan).kind == "boolean"


def _is_path(plan: Plan, scope: Scope) -> bool:
    """Whether the plan is a chain of members from the current element."""
    if not isinstance(plan, Member) or _is_verdict(plan, scope):
        return False
    return plan.of == THIS or (_is_path(plan.of, scope) and not scope.plural(plan.of))


def _is_noun(plan: Plan, scope: Scope) -> bool:
    if isinstance(plan, Explore):
        return not is_number(plan)
    is_set = isinstance(plan, All | Filter | Rank | Combine | Group | Member)
    return is_set and not _is_verdict(plan, scope)


def _may_repeat(plan: Plan, scope: Scope) -> bool:
    """Whether an English reader might count one element twice, once for each way to it."""
    while isinstance(plan, Filter):
        plan = plan.of
    if isinstance(plan, Follow) and not plan.hop.inverse and not plan.deep:
        return scope.plural(plan.of)
    return scope.shape(plan).sort == "value"


def _is_participle(plan: Plan, scope: Scope) -> bool:
    attribute = scope.shape(plan).attribute
    return attribute is not None and attribute.label.endswith("ed")


def _is_identified(query: Project, scope: Scope) -> bool:
    """Whether the columns say whose each row is, as far as its type has a name to say it by."""
    this = scope.over(query).this
    entity = scope.schema.by_name[str(this and this.type)]
    keys = (each.name for each in entity.attributes if each.unique and each.identifier)
    names = {Get(THIS, name) for name in (entity.naming, *entity.name_parts, *keys) if name}
    return entity.naming is None or not names.isdisjoint(query.columns)


def _operator(plan: Plan) -> str | None:
    return plan.operator if isinstance(plan, Apply) else None


TRAITS: dict[str, Callable[[Any, Scope], bool]] = {
    "plural": lambda plan, scope: scope.plural(plan),
    "given": lambda plan, _: plan is not None,
    "closed": lambda plan, _: is_closed(plan),
    "dated": lambda plan, scope: scope.shape(plan).dated,
    "value": lambda plan, scope: scope.shape(plan).sort == "value",
    "entity": lambda plan, scope: scope.shape(plan).sort == "entity",
    "verdict": _is_verdict,
    "path": _is_path,
    "possessive": lambda plan, scope: _is_path(plan, scope) and plan.of != THIS,
    "noun": _is_noun,
    "repeating": _may_repeat,
    "participle": _is_participle,
    "member": lambda plan, _: isinstance(plan, Member),
    "aggregate": lambda plan, _: isinstance(plan, Aggregate),
    "ranked": lambda plan, _: isinstance(plan, Rank),
    "filtered": lambda plan, _: isinstance(plan, Filter | Rank),
    "joined": lambda plan, _: _operator(plan) in ("and", "or") and len(plan.operands) > 1,
    "infix": lambda plan, _: _operator(plan) in ("+", "-", "*", "/", "percent"),
    "constant": lambda plan, _: isinstance(plan, Const),
    "identified": _is_identified,
    "wide": lambda query, _: len(query.columns) > 1,
    "listing": lambda query, _: listing.split(query) is not None,
    "one": lambda count, _: count == 1,
    "equality": lambda operator, _: operator == "=",
}
