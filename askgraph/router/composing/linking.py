"""Links a phrase to its head by choosing the path between them."""

from functools import cache

from askgraph.english.folding import split_identifier
from askgraph.english.lists import nouns, table
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Function, Get, Plan
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing import sets
from askgraph.router.composing.conditions import (
    attribute_of,
    behind,
    equality,
    equals,
    meets_again,
    spared,
)
from askgraph.router.composing.paths import is_near, way
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, joined
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Head,
    Limit,
    Measure,
    Quantity,
    Ranking,
    Split,
    Thing,
    map_leaves,
    where,
)
from askgraph.router.parser.context import Context, require


@cache
def same_units(unit: str) -> frozenset[str]:
    groups = ({heading, *others} for heading, others in table("units").items())
    return frozenset(next((group for group in groups if unit in group), {unit}))


def relate(c: Context, head: Head, thing: Thing) -> Limit:
    """That the head is, or is linked to, one of the things."""
    like = _like_attribute(c, head, thing)
    if like is not None and c.pick([(False, 0.0), (True, costs.SAME_VALUE)]):
        return like
    path = way(c, head, thing)
    own = _owning_best(c, head, path, thing)
    if own is not None and c.pick([(True, 0.0), (False, costs.UNUSUAL)]):
        return own
    return along(c, head, path, thing)


def _owning_best(c: Context, head: Head, path: Hops, thing: Thing) -> Limit | None:
    """ "Which French customer has the largest order" compares the French customers' orders."""
    ranking, whole = thing.limit.ranking, joined(head.taken, path)
    by = ranking.by if ranking and ranking.count == 1 and not thing.limit.splits else None
    owned = c.world.joins.owns(whole)
    if not (ranking and by and owned and head.link in ("object", "with") and thing.facet is None):
        return None
    rest = replace(thing, limit=replace(thing.limit, ranking=None))
    function: Function = "maximum" if ranking.descending else "minimum"
    best = Measure(rest, sets.value_for(c, by, THIS), function, path=path)
    return Limit(ranking=Ranking(best, ranking.descending))


def best_of_each(c: Context, path: Hops, thing: Thing) -> Thing:
    """ "Whose first order...": the thing is ranked among those of each head, and not among all."""
    if thing.limit.ranking is None or not c.world.joins.to_many(path):
        return thing
    require(
        not c.world.joins.to_many(back(path)) and thing.facet is None,
        "the things to rank belong to no one head",
    )
    each = Split(back(path), Thing(path[0].start))
    ranked = replace(thing, limit=replace(thing.limit, splits=(each,)))
    return replace(thing, limit=where(equals(THIS, sets.elements(c, ranked))))


def along(c: Context, head: Head, path: Hops, thing: Thing) -> Limit:
    if not path and not head.grouped and not head.taken and thing.facet is None:
        return replace(thing.limit, head=replace(thing, limit=Limit()) if thing.spoken else None)
    if thing.facet is not None and head.facet == thing.facet and not path:
        return thing.limit
    if not path and not head.grouped and _only_describes(c, thing):
        c.mark(spared(attribute_of(thing.facet)))
        return thing.limit
    inner = sets.conditions_of(c, thing)
    if thing.facet is not None and not path and sets.is_plain(thing):
        c.charge(costs.LOOSE)  # rows that have the same value as some others of their type
    if head.grouped and head.link in ("object", "with", "subject"):
        inner = [
            replace(x, joiner="both") if x.joiner == "and" and not x.path else x for x in inner
        ]
    if not head.spoken and not head.frame:
        inner = [each if each.named else replace(each, pinned=None) for each in inner]
    home = back(joined(head.taken, path))
    inner = [  # "films written by the writer of Alien": Alien is another film
        replace(x, firm=True) if head.taken and meets_again(x, home) else x for x in inner
    ]
    if thing.facet is not None:
        require(inner or thing.limit.splits, "a kind of value alone says nothing of the head")
    conditions = [behind(c, path, each, thing.spoken) for each in (Condition(()), *inner)]
    splits = tuple(replace(each, path=joined(path, each.path)) for each in thing.limit.splits)
    said = tuple(x for x in conditions if x.path or x.where is not None)
    return Limit(said or (Condition(()),), splits=splits)


def _only_describes(c: Context, thing: Thing) -> bool:
    """In one sheet, "from trade customers" are the rows that say Trade, whoever else is on them."""
    own = thing.limit.conditions
    valued = own and all(equality(x.where) and not (x.path or x.named or x.period) for x in own)
    before = thing.facet is not None and not thing.modified and thing.limit == Limit(own)
    return bool(valued and before) and c.world.stands_alone(thing.type)


def _like_attribute(c: Context, head: Head, thing: Thing) -> Limit | None:
    """The link through equal values: "countries with suppliers", said of customers' countries."""
    mine, theirs = attribute_of(head.facet), attribute_of(thing.facet)
    plan: Plan | None = None
    owner, name = (head.type, mine) if mine else (thing.type, theirs)
    if name and c.schema.attribute(owner, name).unique and not c.world.is_place(owner, name):
        return None
    if mine and thing.spoken and thing.facet is None and thing.type != head.type:
        names = [name for owner, name in c.world.alike(head.type, mine) if owner == thing.type]
        if names and head.facet is not None:
            plan = equals(head.facet, Get(sets.elements(c, thing), names[0]))
    elif theirs and thing.type != head.type and thing.limit != NO_LIMIT:
        names = [name for owner, name in c.world.alike(thing.type, theirs) if owner == head.type]
        if names:
            plan = equals(Get(THIS, names[0]), sets.values(c, thing))
    return Limit((Condition((), plan),)) if plan and not thing.limit.splits else None


def bound(c: Context, head: Head, quantity: Quantity) -> Quantity:
    """The quantity, with a path to each of its measures from the head that it is read for."""
    paths: dict[tuple[str, object], Hops] = {}

    def bind(leaf: Measure) -> Measure:
        if leaf.whole:
            return leaf
        key = leaf.thing.type, leaf.thing.role
        if key not in paths:
            paths[key] = _way_to(c, head, leaf)
        return replace(leaf, path=paths[key])

    return map_leaves(quantity, bind)


def _way_to(c: Context, head: Head, leaf: Measure) -> Hops:
    thing = leaf.thing
    distinct = thing.role is not None and thing.role != head.role
    counted = leaf.value is None and thing.facet is None and head.link != "column"
    seen_from = replace(
        head, spoken=(distinct or counted) and head.facet is None and not head.frame, near=False
    )
    if not (head.frame and leaf.value is None):
        seen_from = replace(seen_from, link="")
    path = way(c, seen_from, replace(thing, spoken=distinct or counted), attribute_of(leaf.value))
    # "For each port, the ships that left the port" has said how they are linked.
    told = {back(x.path) for x in thing.limit.conditions if x.where is None and x.pinned}
    told = {each for each in told if each[0].start == head.type != thing.type}
    c.charge(costs.ROLE_MISSED * bool(told and path not in told))
    require(
        thing.spoken or not leaf.generic or is_near(c, path),
        "so common a word belongs to a nearer thing",
    )
    require(
        not distinct or path[-1:] == (thing.role,) or thing.type != head.type,
        "the path does not end in that role",
    )
    return path


def _passes_over(c: Context, owner: str, name: str) -> bool:
    """Whether the question speaks of another of the type's dates, and not of this one."""
    spoken = {each for other, each in c.setting.dates if other == owner}
    return bool(spoken) and name not in spoken


def date_of(c: Context, head: Head) -> tuple[Hops, str]:
    """Chooses the date that a period beside the head is about."""
    frame, entity = head.frame, c.schema.by_name[head.type]
    if c.setting.dating is not None:
        owner, name = c.setting.dating
        c.mark(Applied("dating"))
        return c.pick(c.world.joins.ways(head.type, owner)), name
    if isinstance(head.facet, Get) and c.world.is_year(head.type, head.facet.attribute):
        return (), head.facet.attribute  # "the 2011 season"
    named = (
        [name for name in frame.attributes if c.world.is_dated(head.type, name)] if frame else []
    )
    default = (frame.date if frame else None) or (None if named else entity.date)
    if default is not None:
        hops, column = c.schema.resolve(head.type, default)
        return hops, column or ""
    if named:
        ends = [name for name in named if c.world.words(head.type, name) & nouns("to")]
        ends += [name for name in named if split_identifier(name)[-1] == "to"]
        return (), c.pick(
            (name, costs.NOT_DEFAULT * (name in ends and named != ends)) for name in named
        )
    return c.pick(
        ((path, name), cost + more + costs.UNUSUAL * _passes_over(c, other.name, name))
        for other in c.schema.types
        for name, more in c.world.dates(other.name)
        for path, cost in c.world.joins.ways(head.type, other.name)
        if cost <= costs.LONGEST_JOIN
    )
