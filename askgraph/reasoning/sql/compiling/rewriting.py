"""What the shape of a plan says about how to compile it."""

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Explore,
    Filter,
    Follow,
    Group,
    Key,
    Members,
    Plan,
    Rank,
    This,
    bound_parts,
    free_parts,
    is_closed,
    map_free,
    walk,
)
from askgraph.reasoning.scopes import conjuncts


def split_at_fan_out(plan: Plan, schema: Schema) -> tuple[Plan, Plan]:
    """A lead to one entity, and the rest of the plan as a plan of that entity.

    All the orders of one customer share "the customer's orders": read for each order it would be
    quadratic, so it is read for each customer.
    """
    if isinstance(plan, This | All | Apply | Combine) or is_closed(plan):
        return THIS, plan
    if isinstance(plan, Aggregate) and plan.within:
        return THIS, plan
    of = next(free_parts(plan))
    if of != THIS and _leads_to_one(of, schema) and not isinstance(plan, Members | Key):
        return of, map_free(plan, lambda _: THIS)
    lead, rest = split_at_fan_out(of, schema)
    return lead, plan if lead == THIS else map_free(plan, lambda _: rest)


def _leads_to_one(plan: Plan, schema: Schema) -> bool:
    match plan:
        case Follow(of, hop, False) if not schema.to_many(hop):
            return of in (THIS, Key(THIS), Key(THIS, 1)) or _leads_to_one(of, schema)
        case Filter(Follow() as of):
            return _leads_to_one(of, schema)
    return False


def starts_with_hop(plan: Plan) -> bool:
    """Whether a plan says by itself which type its current element has."""
    while isinstance(plan, Follow | Filter | Rank):
        if plan.of == THIS:
            return isinstance(plan, Follow)
        plan = plan.of
    return False


def grouping_of(plan: Plan) -> Group | None:
    while isinstance(plan, Filter | Rank):
        plan = plan.of
    return plan if isinstance(plan, Group) else None


def member_conditions(plan: Plan) -> list[Plan] | None:
    """The conditions, if the plan is just those members of the current group that meet them."""
    conditions: list[Plan] = []
    while isinstance(plan, Filter):
        conditions.append(plan.where)
        plan = plan.of
    return conditions if plan == Members(THIS) else None


def narrowing(domain: Plan | None) -> Plan | None:
    """The closed set, if it is likely to be much less than a whole type."""
    if domain and any(isinstance(each, Filter | Rank) for each in (domain, *walk(domain))):
        return domain
    return None


def covers(wide: Plan | None, narrow: Plan | None) -> bool:
    """Whether one closed set plainly holds another. None is a whole type."""
    if wide is None or wide == narrow:
        return True
    if isinstance(wide, Filter) and isinstance(narrow, Filter) and wide.of == narrow.of:
        return set(conjuncts(wide.where)) <= set(conjuncts(narrow.where))
    return isinstance(narrow, Filter | Rank) and covers(wide, narrow.of)


def fans_out(plan: Plan, schema: Schema) -> bool:
    """Whether a plan of the current element reads more than a row or two for it."""
    if is_closed(plan):
        return False
    if isinstance(plan, Aggregate | Rank | Members | Combine | Explore):
        return True
    if isinstance(plan, Follow) and (plan.deep or schema.to_many(plan.hop)):
        return True
    return any(fans_out(part, schema) for part in (*free_parts(plan), *bound_parts(plan)))
