"""The ways in which English divides a plan, where they differ from the plan's own nodes."""

from decimal import Decimal
from typing import Any

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Defined,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Percentile,
    Plan,
    Project,
    Rank,
)
from askgraph.reasoning.algebra.shapes import PlanError
from askgraph.reasoning.wording.patterns import View

Member = Get | Follow | Defined | Key | Members
Parts = tuple[Any, ...] | None


def _split_step(plan: Any) -> Parts:
    return (plan.of, replace(plan, of=THIS)) if isinstance(plan, Member) else None


def _split_chain(plan: Any) -> Parts:
    if not isinstance(plan, Member) or plan.of == THIS:
        return None
    if isinstance(plan.of, Member) and plan.of.of == THIS:
        return plan.of, replace(plan, of=THIS)
    inner = _split_chain(plan.of)
    return inner and (inner[0], replace(plan, of=inner[1]))


def _join_chain(first: Plan, rest: Plan) -> Plan:
    return replace(rest, of=_join_chain(first, rest.of)) if isinstance(rest, Member) else first


def identity(of: Plan | None) -> tuple[Plan, ...]:
    """The columns that tell which element a row is for: itself, or a group's keys.

    Where elements are ranked among their peers, the keys that make them peers come first.
    """
    peers = of.within if isinstance(of, Rank) else ()
    while isinstance(of, Filter | Rank):
        of = of.of
    if isinstance(of, Group):
        return tuple(Key(THIS, index) for index in range(len(of.keys)))
    return (*peers, THIS)


def _split_listing(query: Any) -> Parts:
    if not isinstance(query, Project) or query.of is None or query.order or query.distinct:
        return None
    first = identity(query.of)
    return (query.of, query.columns[len(first) :]) if query.columns[: len(first)] == first else None


def _join_listing(of: Plan, more: tuple[Plan, ...]) -> Project:
    return Project(of, identity(of) + more)


def _split_ranking(query: Any) -> Parts:
    parts = _split_listing(query)
    if parts and isinstance(parts[0], Rank) and parts[1] == (parts[0].by,):
        return parts[:1]
    return None


def _join_ranking(of: Plan) -> Project:
    if not isinstance(of, Rank):
        raise PlanError("the set is not ranked")
    return _join_listing(of, (of.by,))


def _split_totals(query: Any) -> Parts:
    parts = _split_listing(query)
    if not parts or not isinstance(parts[0], Group) or not parts[1]:
        return None
    group, totals = parts
    if all(isinstance(t, Aggregate) and t.of == Members(THIS) and not t.within for t in totals):
        return group.keys, tuple(replace(total, of=group.of) for total in totals)
    return None


def _join_totals(keys: tuple[Plan, ...], totals: tuple[Aggregate, ...]) -> Project:
    columns = tuple(replace(total, of=Members(THIS)) for total in totals)
    return _join_listing(Group(totals[0].of, keys), columns)


def _split_sorted(query: Any) -> Parts:
    return (replace(query, order=()), query.order) if isinstance(query, Project) else None


def _split_distinct(query: Any) -> Parts:
    distinct = isinstance(query, Project) and query.distinct
    return (replace(query, distinct=False),) if distinct else None


def _split_percentile(function: Any) -> Parts:
    whole = isinstance(function, Percentile) and function.percent in range(1, 101)
    return (int(function.percent),) if whole else None


# (a percentile that has an ordinal)
whole_percentile = View(_split_percentile, lambda place: Percentile(Decimal(place)))
# (a set, a member of its elements), where a member is one node on `THIS`.
step = View(_split_step, lambda of, member: replace(member, of=of))
# (the first member of a chain from `THIS`, the rest of the chain as seen from there)
chain = View(_split_chain, _join_chain)
# (a tuple's first item, the others)
items = View(lambda each: (each[0], each[1:]) if each else None, lambda first, rest: (first, *rest))
# (a set, the columns after its identity)
listing = View(_split_listing, _join_listing)
# (a ranked set, which is shown with the value it was ranked by)
ranking = View(_split_ranking, _join_ranking)
# (a grouping's keys, its aggregates as they would be over the whole set)
totals = View(_split_totals, _join_totals)
# (a ranking's terms, with no keys to rank within)
without_keys = View(lambda terms: ((*terms, ()),), lambda terms: terms[:-1])
# (a query, its order)
sorted_by = View(_split_sorted, lambda query, order: replace(query, order=order))
# (a query as it would be with its repeated rows)
distinct = View(_split_distinct, lambda query: replace(query, distinct=True))
