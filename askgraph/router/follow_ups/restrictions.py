"""The restrictions in force in a request, which a follow-up may drop, reverse or replace."""

from collections.abc import Collection, Hashable, Iterator
from datetime import date
from typing import Any, NamedTuple

from askgraph.frozen import rebuilt, replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Defined, Get, Plan, free_parts
from askgraph.reasoning.algebra.values import day_of
from askgraph.reasoning.definitions.compiler import scope_of
from askgraph.router.composing.conditions import equality
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.values import (
    Condition,
    Limit,
    Logic,
    Quantity,
    Request,
    Tally,
    Thing,
    leaves,
)
from askgraph.router.meaning.world import World
from askgraph.router.planning.idle_plans import leave_no_room

Topic = tuple[str, str]  # a type, and its attribute or definition; "" for the entity itself


class Restriction(NamedTuple):
    owner: str  # the type that it is said of
    item: Condition | Logic | Tally

    @property
    def key(self) -> Hashable:
        """The same wherever in a request it stands."""
        item = self.item
        if isinstance(item, Condition):
            return end_of(item.path, self.owner), item.where
        if isinstance(item, Logic):
            return item.operator, tuple(x.key for x in self.parts)
        return item.test, tuple((x.thing.type, x.value) for x in leaves(item.quantity))

    @property
    def parts(self) -> list["Restriction"]:
        limits = self.item.limits if isinstance(self.item, Logic) else ()
        return [each for limit in limits for each in _of_limit(self.owner, limit)]

    @property
    def conditions(self) -> list[tuple[str, Condition]]:
        """Those at any depth, each with the type that it tests."""
        if isinstance(self.item, Condition):
            return [(end_of(self.item.path, self.owner), self.item)]
        return [each for part in self.parts for each in part.conditions]

    @property
    def is_period(self) -> bool:
        return any(each.period for _, each in self.conditions)

    def topics(self, world: World) -> frozenset[Topic]:
        if isinstance(self.item, Tally):
            figures = leaves(self.item.quantity)
            return frozenset((x.thing.type, name) for x in figures for name in _read(x.value))
        found = [(owner, name) for owner, x in self.conditions for name in _read(x.where)]
        return frozenset((owner, _or_entity(world, owner, name)) for owner, name in found)


def _unfolded(test: Plan | None) -> Plan | None:
    """A defined condition that only picks values of a column is that test: "nonsmoker"."""
    simple = isinstance(test, Defined) and test.of == THIS and _choice(test.body)
    return test.body if isinstance(test, Defined) and simple else test


def _read(plan: Plan | None) -> list[str]:
    plan = _unfolded(plan)
    if isinstance(plan, Get | Defined) and plan.of == THIS:
        return [plan.attribute if isinstance(plan, Get) else plan.label]
    parts = free_parts(plan) if isinstance(plan, Apply) else ()
    return [name for part in parts for name in _read(part) if name] or [""]


def _or_entity(world: World, owner: str, name: str) -> str:
    entity = world.schema.by_name[owner]
    return (
        "" if name == entity.naming or name in entity.name_parts or (name,) == entity.key else name
    )


def _of_limit(owner: str, limit: Limit) -> Iterator[Restriction]:
    """A bare link restricts only where nothing more is said of what it leads to."""
    for each in limit.conditions:
        further = (x for x in limit.conditions if x != each and x.path[:1] == each.path[:1])
        if each.where is not None or (each.path and each.path[0].inverse and not any(further)):
            yield Restriction(owner, each)
    for clause in limit.clauses:
        yield Restriction(owner, clause)


def _of_quantity(quantity: Quantity) -> list[Restriction]:
    """What holds of all its sides. The rest is what the figure is: the part of a share."""
    sides = []
    for leaf in leaves(quantity):
        own = scope_of(leaf.value) if isinstance(leaf.value, Defined) else None
        said = _of_limit(leaf.thing.type, leaf.thing.limit)
        sides.append([x for x in said if own is None or getattr(x.item, "where", None) != own])
    keys = [{each.key for each in side} for side in sides]
    return [each for side in sides[:1] for each in side if all(each.key in x for x in keys)]


def in_force(request: Request) -> list[Restriction]:
    limit = request.subject.limit
    figures = [*request.columns, *(x.quantity for x in limit.clauses if isinstance(x, Tally))]
    figures += [limit.ranking.by] if limit.ranking and limit.ranking.by else []
    found = list(_of_limit(request.subject.type, limit))
    found += [each for figure in figures for each in _of_quantity(figure)]
    return list({each.key: each for each in reversed(found)}.values())[::-1]


def without(world: World, request: Request, gone: Collection[Restriction]) -> Request:
    keys = {each.key for each in gone}

    def less(thing: Any) -> Any:
        if not isinstance(thing, Thing):
            return thing
        limit = thing.limit
        lost = [x for x in limit.conditions if Restriction(thing.type, x).key in keys]
        kept = [x for x in limit.conditions if x not in lost]
        # "Customers with orders in May" still have orders, in whatever month.
        kept += [Condition(x.path) for x in lost if x.where and world.joins.to_many(x.path)]
        clauses = tuple(x for x in limit.clauses if Restriction(thing.type, x).key not in keys)
        if not lost and clauses == limit.clauses:
            return thing
        limit = replace(limit, conditions=tuple(dict.fromkeys(kept)), clauses=clauses)
        return replace(thing, limit=limit)

    return rebuilt(request, less)


def reversed_in(world: World, request: Request, one: Restriction) -> Request:
    """The request for just the rows that the restriction kept out."""

    def turned(thing: Any) -> Any:
        said = _of_limit(thing.type, thing.limit) if isinstance(thing, Thing) else ()
        item = next((each.item for each in said if each.key == one.key), None)
        if item is None:
            return thing
        conditions, clauses = thing.limit.conditions, thing.limit.clauses
        if isinstance(item, Condition):
            # What is said of the same many rows goes with it: "did not buy tea in May".
            many = world.joins.to_many(item.path)
            along = tuple(
                x for x in conditions if x == item or (many and x.path[:1] == item.path[:1])
            )
            new = Limit(clauses=(Logic("not", (Limit(along),)),))
            conditions = tuple(x for x in conditions if x not in along)
        elif isinstance(item, Logic) and item.operator == "not":
            new = item.limits[0]
        else:
            new = Limit(clauses=(Logic("not", (Limit(clauses=(item,)),)),))
        clauses = (*(x for x in clauses if x != item), *new.clauses)
        limit = replace(thing.limit, conditions=conditions + new.conditions, clauses=clauses)
        return replace(thing, limit=limit)

    return rebuilt(request, turned)


class Choice(NamedTuple):
    """A restriction that only lets some values in, or only keeps some out."""

    values: frozenset[object]
    wanted: bool


def choice_of(world: World, one: Restriction) -> Choice | None:
    if isinstance(one.item, Logic) and one.item.operator == "not" and len(one.parts) == 1:
        inner = choice_of(world, one.parts[0])
        return inner and inner._replace(wanted=not inner.wanted)
    if not isinstance(one.item, Condition) or world.joins.to_many(one.item.path):
        return None
    return _choice(one.item.where)


def _choice(test: Plan | None) -> Choice | None:
    test = _unfolded(test)
    if pair := equality(test):
        return Choice(frozenset(pair[1].values), True)
    match test:
        case Defined() | Apply("exists", (Get(),)):
            return Choice(frozenset({test}), True)
        case Apply("!=", (Get(), Const(values))):
            return Choice(frozenset(values), False)
        case Apply("not", (inner,)):
            found = _choice(inner)
            return found and found._replace(wanted=not found.wanted)
        case Apply("and", (Apply("exists"), inner)):  # a flag that says no
            return _choice(inner)
    return None


def days_of(one: Restriction) -> tuple[date, date] | None:
    match getattr(one.item, "where", None):
        case Apply("between", (Get(), Const((date() as first,)), Const((date() as last,)))):
            return day_of(first), day_of(last)
    return None


def displaces(world: World, new: Restriction, old: Restriction) -> bool:
    """Whether the new one is said in place of the old, as no row could meet both."""
    if new.topics(world) != old.topics(world):
        return False
    if leave_no_room(getattr(new.item, "where", None), getattr(old.item, "where", None)):
        return True
    if (days := days_of(new)) and (earlier := days_of(old)):
        within = earlier[0] <= days[0] and days[1] <= earlier[1]
        return within or days[1] < earlier[0] or earlier[1] < days[0]
    mine, theirs = choice_of(world, new), choice_of(world, old)
    if not (mine and theirs):
        return False
    if mine.wanted:
        return theirs.wanted or not mine.values.isdisjoint(theirs.values)
    return theirs.wanted and theirs.values <= mine.values


def label_of(world: World, topic: Topic) -> str:
    entity = world.schema.by_name[topic[0]]
    found = entity.by_name.get(topic[1])
    return found.label if found else topic[1] or entity.label


def names_of(world: World, gone: Collection[Restriction]) -> str:
    labels = (label_of(world, topic) for each in gone for topic in sorted(each.topics(world)))
    return " and ".join(dict.fromkeys(labels))
