"""The kind of question, read off the plan's shape so that the two cannot disagree."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from askgraph.graph.schema import Schema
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
    Passage,
    Path,
    Plan,
    Project,
    Query,
    Rank,
    bound_parts,
    free_parts,
    is_closed,
    walk,
)
from askgraph.reasoning.algebra.shapes import ARITHMETIC, column_shapes
from askgraph.reasoning.wording.headings import noun
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.vocabulary import hop_forms

Kind = Literal[
    "passage", "path", "yes_no", "compare", "calculate", "rank", "group", "aggregate", "count",
    "traverse", "lookup", "list",
]  # fmt: skip

_WORKINGS = {
    "+": "a sum", "-": "a difference", "*": "a product", "/": "a ratio", "abs": "an absolute value",
    "percent": "a percentage", "compound": "a compound growth",
    "growth": "a rate of growth", "days": "the days between two dates",
    "years": "the whole years between two dates", "seconds": "the time between two moments",
    "months": "the whole months between two dates", "convert": "an amount in another unit",
}  # fmt: skip


class Route(NamedTuple):
    kind: Kind
    reason: str


def route(query: Query, schema: Schema) -> Route:
    """The first kind that fits, in the order of `Kind`."""
    if isinstance(query, Passage):
        return Route("passage", "It asks what the documents say.")
    if isinstance(query, Path):
        return Route("path", "It asks for the chain of relations between two things.")
    if isinstance(query.of, Explore) and query.of.operation == "stops":
        return Route("path", "It asks for the stops of a shortest route.")
    scope = Scope(schema)
    return (
        _yes_no(query, scope)
        or _compare(query, scope)
        or _calculate(query)
        or _rank(query, scope)
        or _group(query, scope)
        or _aggregate(query, scope)
        or _traverse(query, scope)
        or _list(query, scope)
    )


def _yes_no(query: Project, scope: Scope) -> Route | None:
    shapes = column_shapes(query, scope.schema)
    if query.of is None and all(each.kind == "boolean" for each in shapes):
        return Route("yes_no", "It asks whether something is true.")
    return None


def _compare(query: Project, scope: Scope) -> Route | None:
    if query.of is None:
        last = query.columns[-1]
        worked_out = len(query.columns) > 2 and isinstance(last, Apply)
        for sides in (_difference(last), () if worked_out else query.columns[:2]):
            names = {noun(side, scope).one for side in sides}
            if len(sides) == 2 and len(names) == 1:
                return Route("compare", f"It sets one {names.pop()} against another.")
    elif isinstance(query.of, Rank) and _named(query.of.of, scope) > 1:
        things, by = _elements(query.of.of, scope), noun(query.of.by, scope.over(query.of)).one
        return Route("compare", f"It sets named {things} against each other by {by}.")
    return None


def _difference(plan: Plan) -> tuple[Plan, ...]:
    match plan:
        case Apply("abs", (inner,)):
            return _difference(inner)
        case Apply("-", operands):
            return operands
    return ()


def _named(plan: Plan, scope: Scope) -> int:
    """How many things the plan picks out by name or key, or by value if they are groups."""
    match plan:
        case Combine("union", left, right):
            counts = _named(left, scope), _named(right, scope)
            return sum(counts) if all(counts) else 0
        case Filter(All(owner), where):
            entity = scope.schema.by_name[owner]
            names = {entity.naming, *(each.name for each in entity.attributes if each.unique)}
            return max((_choices(where, Get(THIS, name)) for name in names if name), default=0)
        case Group(Filter(_, where), (key,)):
            return _choices(where, key)
    return 0


def _choices(condition: Plan, subject: Plan) -> int:
    """To how many constants the condition holds `subject`, if it does."""
    match condition:
        case Apply("=", (tested, Const(values))) if tested == subject:
            return len(values)
        case Apply("and", operands):
            return max(_choices(operand, subject) for operand in operands)
        case Apply("or", operands):
            counts = [_choices(operand, subject) for operand in operands]
            return sum(counts) if all(counts) else 0
    return 0


def _calculate(query: Project) -> Route | None:
    ranked_by = query.of.by if isinstance(query.of, Rank) else None
    for column in reversed(query.columns):
        if isinstance(column, Apply) and column.operator in ARITHMETIC and column != ranked_by:
            return Route("calculate", f"It works out {_WORKINGS[column.operator]}.")
    return None


def _sources(query: Project) -> Iterator[Plan]:
    """The sets that the rows are drawn from, each before those that it is drawn from in turn."""
    waiting = list(query.columns if query.of is None else (query.of,))
    while waiting:
        plan = waiting.pop(0)
        yield plan
        if not isinstance(plan, Aggregate):
            waiting += free_parts(plan)


def _elements(plan: Plan, scope: Scope) -> str:
    if isinstance(plan, Group) and len(plan.keys) == 1:
        return noun(plan.keys[0], scope.over(plan.of)).many
    return noun(plan, scope).many


def _rank(query: Project, scope: Scope) -> Route | None:
    for plan in _sources(query):
        if isinstance(plan, Rank):
            by = noun(plan.by, scope.over(plan.of)).one
            return Route("rank", f"It ranks {_elements(plan.of, scope)} by {by}.")
    return None


def _group(query: Project, scope: Scope) -> Route | None:
    for plan in _sources(query):
        if isinstance(plan, Group):
            keys = " and ".join(noun(key, scope.over(plan.of)).one for key in plan.keys)
            return Route("group", f"It groups {noun(plan.of, scope).many} by {keys}.")
    if query.of is not None and scope.plural(query.of):
        for column in query.columns:
            if (total := _total(column)) and not is_closed(total):
                name, each = noun(column, scope.over(query)).one, noun(query.of, scope).one
                return Route("group", f"It gives the {name} for each {each}.")
    return None


def _total(column: Plan) -> Aggregate | None:
    if isinstance(column, Defined):
        return _total(column.body)
    return column if isinstance(column, Aggregate) else None


def _aggregate(query: Project, scope: Scope) -> Route | None:
    inside = scope.over(query)
    totals = [(column, total) for column in query.columns if (total := _total(column))]
    for column, total in totals:
        if total.function != "count":
            return Route("aggregate", f"It reduces many rows to the {noun(column, inside).one}.")
    for column, _ in totals:
        return Route("count", f"It asks for the {noun(column, inside).one}.")
    return None


def _follows(node: Plan | Query) -> Iterator[Follow]:
    """The hops that the question takes. Those inside a definition are the model's."""
    for part in (*free_parts(node), *(() if isinstance(node, Defined) else bound_parts(node))):
        yield from _follows(part)
    if isinstance(node, Follow):
        yield node


def _traverse(query: Project, scope: Scope) -> Route | None:
    schema = scope.schema
    links = dict.fromkeys(
        f"from {schema.by_name[each.hop.start].label} to "
        f"{hop_forms(schema, each.hop)[schema.to_many(each.hop)]}"
        for each in _follows(query)
    )
    if not links and any(isinstance(each, Explore) for each in walk(query)):
        return Route("traverse", "It searches a graph.")
    if not links:
        return None
    count = "a relation" if len(links) == 1 else f"{len(links)} relations"
    return Route("traverse", f"It follows {count}: {', '.join(links)}.")


def _list(query: Project, scope: Scope) -> Route:
    for plan in _sources(query):
        if isinstance(plan, Filter | Combine) and _named(plan, scope):
            return Route("lookup", f"It looks up a named {noun(plan, scope).one}.")
    of = query.of or query.columns[0]
    which = "that meet a condition" if isinstance(of, Filter | Combine) else "with no condition"
    return Route("list", f"It lists {noun(of, scope).many} {which}.")
