"""Which entities of a merged type each part of a query is read for."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from itertools import product

from askgraph.graph.schema import Kind, Scalar, Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Apply,
    Const,
    Filter,
    Get,
    Plan,
    Project,
    Query,
    Rank,
    Window,
    bound_parts,
    free_parts,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.algebra.values import Entity
from askgraph.reasoning.engine import Inquiry, Select, table
from askgraph.reasoning.memory.operators import TESTS
from askgraph.reasoning.scopes import Site, along, conjuncts, lift, restrict

_PARSERS: dict[Kind, Callable[[str], Scalar]] = {
    "text": str,
    "number": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "boolean": lambda text: text == "true",
}


def parsed(text: str, kind: Kind) -> Scalar:
    """A record's cell as a value of its attribute."""
    return _PARSERS[kind](text)


def reads(query: Query, schema: Schema, doubted: Callable[[Site], bool]) -> list[Site]:
    """Every sub-plan, and the reading of the unit of each amount.

    Unlike in `sites`, no two doubted conditions narrow each other's domain: an entity that would
    pass both by the values that lost would then be seen by neither. `kept` is the nearest filter
    or ranking of the current element, or else its domain.
    """
    visit = partial(_visit, schema, doubted)
    found = [each for part in free_parts(query) for each in visit(Site(part, query))]
    if isinstance(query, Project):
        this = shape(query.of, schema) if query.of else None
        for part in bound_parts(query):
            found += visit(Site(part, query, this, query.of, query.of))
    return found


def owner_of(site: Site, plan: Plan, schema: Schema) -> str:
    """The type of the entities that a plan gives at a site, or nothing where it gives none."""
    found = shape(plan, schema, site.this)
    return found.type or "" if found.sort == "entity" else ""


def rows_of(plan: Plan, domain: Plan | None, owner: str, schema: Schema) -> Inquiry[Container[int]]:
    """The row ids that a plan gives for the elements of `domain`, and perhaps more."""
    closed, size = lift(plan, domain), schema.by_name[owner].rows
    if closed is None or isinstance(closed, All):
        return range(size)
    found = yield from table(Select(Project(closed, (THIS,)), None))
    return {item.row for (item,) in found.rows if isinstance(item, Entity)}


def condition_on(site: Site) -> Callable[[Scalar], bool] | None:
    """The test of this value against constants, if that is all that it is read for.

    "!=" counts as "=", so that in either case to pass is to be the value that was asked about.
    """
    parent = site.parent
    if not isinstance(parent, Apply) or parent.operands[0] != site.plan:
        return None
    if parent.operator == "exists":
        return lambda _: True
    limits: Sequence[Plan] = parent.operands[1:]
    constants = [each.values for each in limits if isinstance(each, Const)]
    if parent.operator not in TESTS or len(constants) < len(limits):
        return None
    holds = TESTS["=" if parent.operator == "!=" else parent.operator]
    return lambda value: any(holds(value, *choice) for choice in product(*constants))


def _visit(schema: Schema, doubted: Callable[[Site], bool], site: Site) -> Iterator[Site]:
    plan, visit = site.plan, partial(_visit, schema, doubted)
    yield site
    for part in free_parts(plan):
        yield from visit(Site(part, plan, site.this, site.domain, site.kept))
    if isinstance(plan, Get):
        owner = owner_of(site, plan.of, schema)
        path = schema.attribute(owner, plan.attribute).unit_from
        hops, last = schema.resolve(owner, path or "")
        if last:
            unit = Site(Get(along(plan.of, hops), last), plan, site.this, site.domain, site.kept)
            yield from (
                unit,
                *visit(replace(unit, plan=along(plan.of, hops), parent=unit.plan)),
            )
    if not any(bound_parts(plan)):
        return
    of = next(free_parts(plan))
    this, domain = shape(of, schema, site.this), lift(of, site.domain)
    kept = site.kept if of == THIS else domain
    if isinstance(plan, Window):
        kept = domain = this.grouping
    if isinstance(plan, Filter | Rank):
        kept = lift(plan, site.domain)
    if not isinstance(plan, Filter):
        for part in bound_parts(plan):
            yield from visit(Site(part, plan, this, domain, kept))
        return
    parts = conjuncts(plan.where)
    sure = [x for x in parts if not any(map(doubted, visit(Site(x, plan, this))))]
    parts = [*sure, *(part for part in parts if part not in sure)]
    for place, part in enumerate(parts):
        guarded = domain and restrict(domain, *parts[:place])
        yield from visit(Site(part, plan, this, guarded, kept))
