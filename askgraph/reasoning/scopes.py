"""Turns plans of the current element into closed ones, so that they can be counted and cited."""

from collections.abc import Iterable
from dataclasses import dataclass

from askgraph.graph.schema import Hop, Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Combine,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Key,
    Members,
    Plan,
    Project,
    Query,
    Rank,
    This,
    Window,
    bound_parts,
    free_parts,
    is_closed,
    map_free,
)
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.engine import Inquiry, count, scalars


@dataclass(frozen=True)
class Site:
    """A sub-plan, where it stands in its query."""

    plan: Plan
    parent: Plan | Query
    this: Shape | None = None
    domain: Plan | None = None  # a closed set that holds every element the plan is read for
    kept: Plan | None = None  # just those that the filter or ranking around it keeps, if known


def exists(plan: Plan) -> Plan:
    return Apply("exists", (plan,))


def missing(plan: Plan) -> Plan:
    return Apply("not", (exists(plan),))


def substitute(plan: Plan, this: Plan) -> Plan:
    """The plan with `this` in place of its current element."""
    if isinstance(plan, This):
        return this
    return map_free(plan, lambda part: substitute(part, this))


def distributes(plan: Plan) -> bool:
    """Whether reading the plan for a whole set gives just what its elements give between them."""
    if isinstance(plan, This) or is_closed(plan):
        return True
    if isinstance(plan, Combine):
        apart = plan.operator == "union" or is_closed(plan.right)
        return apart and distributes(plan.left) and distributes(plan.right)
    return isinstance(
        plan, Get | Follow | Filter | Members | Key | Defined | Explore
    ) and distributes(plan.of)


def lift(plan: Plan, domain: Plan | None) -> Plan | None:
    """A set that holds all that the plan gives for any element of `domain`, if there is one.

    It holds nothing else where the plan `distributes`.
    """
    if is_closed(plan):
        return plan
    if domain is None:
        return None
    if distributes(plan):
        return substitute(plan, domain)
    if isinstance(plan, Aggregate | Apply | Window):
        return None
    if isinstance(plan, Rank):
        return lift(plan.of, domain)
    if isinstance(plan, Combine) and plan.operator != "union":
        return lift(plan.left, domain)
    parts = {part: lift(part, domain) for part in free_parts(plan)}
    return map_free(plan, lambda part: parts[part] or part) if all(parts.values()) else None


def conjuncts(condition: Plan) -> list[Plan]:
    if isinstance(condition, Apply) and condition.operator == "and":
        return [each for operand in condition.operands for each in conjuncts(operand)]
    return [condition]


def restrict(of: Plan, *conditions: Plan) -> Plan:
    """`of` with more conditions, in the one filter that it may already have."""
    if not conditions:
        return of
    if isinstance(of, Filter):
        conditions = (*conjuncts(of.where), *conditions)
        of = of.of
    return Filter(of, conditions[0] if len(conditions) == 1 else Apply("and", conditions))


def each_of(of: Plan, plan: Plan) -> Plan:
    """All that a plan of the current element gives for the elements of `of`."""
    if of == THIS:
        return plan
    return (
        substitute(plan, of) if distributes(plan) and not is_closed(plan) else Defined(of, "", plan)
    )


def along(of: Plan, hops: Iterable[Hop]) -> Plan:
    for hop in hops:
        of = Follow(of, hop)
    return of


def sites(query: Query, schema: Schema) -> list[Site]:
    """Every sub-plan of a query, each after its own parts."""
    found: list[Site] = []
    for part in free_parts(query):
        _visit(Site(part, query), schema, found)
    if isinstance(query, Project):
        this = shape(query.of, schema) if query.of else None
        for part in bound_parts(query):
            _visit(Site(part, query, this, query.of, query.of), schema, found)
    return found


def _visit(site: Site, schema: Schema, found: list[Site]) -> None:
    plan = site.plan
    for part in free_parts(plan):
        _visit(Site(part, plan, site.this, site.domain, site.kept), schema, found)
    if any(bound_parts(plan)):
        of = next(free_parts(plan))
        this, domain = shape(of, schema, site.this), lift(of, site.domain)
        kept = site.kept if of == THIS and isinstance(plan, Defined) else None
        if is_closed(plan):
            kept = plan if isinstance(plan, Filter | Rank) else of
        if isinstance(plan, Window):
            domain = this.grouping
        if isinstance(plan, Filter):
            parts = conjuncts(plan.where)
            for place, part in enumerate(parts):
                guards = [*parts[:place], *filter(_is_plain_choice, parts[place + 1 :])]
                guarded = domain and restrict(domain, *guards)
                _visit(Site(part, plan, this, guarded, kept), schema, found)
        else:
            for part in bound_parts(plan):
                _visit(Site(part, plan, this, domain, kept), schema, found)
    found.append(site)


def holds_anywhere(condition: Plan, domain: Plan | None) -> Inquiry[bool]:
    """Whether a condition is true for some element of `domain`, or by itself if it is closed."""
    if is_closed(condition):
        return (yield from scalars(condition))[0] is True
    return domain is not None and (yield from count(Filter(domain, condition))) > 0


def _is_plain_choice(condition: Plan) -> bool:
    match condition:
        case Apply("=", (Get() | Key(), Const())):
            return True
    return False
