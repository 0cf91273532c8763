"""Links a phrase to its head by choosing the path between them."""

from collections.abc import Iterator

from askgraph.frozen import replace
from askgraph.graph.text import split_identifier
from askgraph.reasoning.plan import THIS, Function, Get, Plan
from askgraph.retrieval.english import nouns, table
from askgraph.retrieval.lexicon import content
from askgraph.retrieval.verbs import Frame, Route
from askgraph.router import costs, sets
from askgraph.router.conditions import attribute_of, behind, equals, meets_again
from askgraph.router.context import Applied, Context, require
from askgraph.router.joins import Way, back, end_of, joined, shared
from askgraph.router.meanings import (
    NO_LIMIT,
    Condition,
    Limit,
    Measure,
    Quantity,
    Ranking,
    Site,
    Split,
    Thing,
    map_leaves,
    where,
)


def same_units(unit: str) -> frozenset[str]:
    groups = ({heading, *others} for heading, others in table("units").items())
    return frozenset(next((group for group in groups if unit in group), {unit}))


def attribute_in(thing: Thing) -> str | None:
    """The attribute that a value or a kind of value stands for: `country` for "French"."""
    if thing.facet is not None:
        return attribute_of(thing.facet)
    own = [each.where for each in thing.limit.conditions if not each.path]
    return attribute_of(own[0]) if own and not thing.spoken else None


def way(c: Context, site: Site, thing: Thing, attribute: str | None = None) -> Route:
    """Chooses the path from the head to the thing."""
    require(not (site.near and thing.facet is not None))  # a value's name is itself
    attribute = attribute or attribute_in(thing)
    options = list(_by_role(c, site, thing))
    itself = site.link in ("be", "among") or site.facet or thing.facet
    if thing.spoken and not itself and (site.spoken or site.link == "through"):
        options = [(path, cost) for path, cost in options if path]
    elif site.link == "be" and thing.spoken and site.facet is None:
        options = [(path, cost) for path, cost in options if not path]
    if site.taken and thing.spoken and thing.facet is None:
        options = [(path, cost) for path, cost in options if joined(site.taken, path)]
    if c.world.joins.has_loops:
        options = [each for each in options if _is_spoken_of(site, thing, each[0])]
    if "other" in c.setting.floats and not (site.role or thing.role or site.frame):
        options = [each for each in options if len(each[0]) != 1 or site.type != thing.type]
    if site.near:
        options = [each for each in options if _is_near(c, back(each[0]))]
    if site.role or thing.role or site.frame:
        options = _preferring(options, [p for p, _ in options if _takes_role(site, thing, p)])
    if thing.spoken and thing.type in c.world.joins.links and not site.role:
        options = [(p, x + costs.ROLE_MISSED * _is_as_namesake(c, p)) for p, x in options]
    if site.link in ("from", "to"):
        options = [(p, x + _misdirected(c, site, p, thing.type, attribute)) for p, x in options]
    if attribute is not None and c.world.is_place(thing.type, attribute):
        options = _by_default_place(c, site, thing.type, attribute, options)
    if thing.role:
        if thing.type == site.type:  # one who has a role is not reached by way of another
            options = [
                (path, cost)
                for path, cost in options
                if path[-1:] in ((), (thing.role,)) or len(path) == 1
            ]
        options = [
            (path, cost + costs.UNUSUAL * (bool(path) and path[-1] != thing.role))
            for path, cost in options
        ]
    if site.role and thing.spoken and site.link in ("of", "for"):
        # "The neighbours of X" is about that role.
        options = [
            (path, cost + costs.ROLE_MISSED * (path[:1] != (site.role.back(),)))
            for path, cost in options
        ]
    return c.pick(option for option in options if option[1] <= costs.LONGEST_JOIN)


def _is_spoken_of(site: Site, thing: Thing, path: Route) -> bool:
    """A relation within one type, such as to a manager, is never taken unasked."""
    within = {hop.relation for hop in path if hop.start == hop.end}
    both_named = site.type == thing.type and site.spoken and thing.spoken
    if not within or (both_named and len(path) == 1 and site.link):
        return True
    frame = site.frame or Frame()
    named = [hop for hop in (site.role, thing.role) if hop]
    named += dict(frame.roles).get(site.link, ())
    return within <= {*frame.relations, *(hop.relation for hop in named)}


def _is_as_namesake(c: Context, path: Route) -> bool:
    """A course's prerequisites are not the links in which it is itself the `prerequisite`."""
    if not path or not path[-1].inverse:
        return False
    role = set(content(c.schema.relation(path[-1]).label.split()))
    return role <= c.world.type_words(path[-1].end) - c.world.type_words(path[-1].start)


def _is_near(c: Context, path: Route) -> bool:
    """Whether a "name" or an "id" at the end of the path may count as that of its start."""
    if not path:
        return True
    relation = c.schema.relation(path[0])
    start = c.schema.by_name[path[0].start]
    named = start.naming or any(
        "name" in c.world.words(start.name, x.name) for x in start.attributes
    )
    # A link stands for the side that it is named after: "party hosts" are hosts.
    side = start.label.split()[-1] in c.world.type_words(path[0].end)
    nameless = not named and (start.name not in c.world.joins.links or side)
    return len(path) == 1 and (relation.one_to_one or (nameless and not path[0].inverse))


def _by_role(c: Context, site: Site, thing: Thing) -> Iterator[Way]:
    """The ways to the thing. Where a verb has a role for it, those that take the role are free."""
    ways = c.world.joins.ways
    roles = dict(site.frame.roles) if site.frame else {}
    peers = thing.type == site.type and thing.spoken
    if peers and site.role and site.role.start in c.world.joins.links:
        for hop in c.schema.hops(site.role.start) if c.floating("other") else ():  # "co-authors of"
            if hop.end != site.type:
                yield (site.role.back(), hop, hop.back(), site.role), 0.0
    if site.link == "object" and "object" not in roles and roles.get("subject") == ():
        roles["object"] = ()  # "a signed-up account": the verb's only party
    if site.link not in roles:
        yield from ways(site.type, thing.type)
        return
    role = roles[site.link]
    filler = end_of(role, site.type)
    if filler == thing.type:
        yield role, 0.0
        return
    players = {path: end_of(path, site.type) for path in roles.values()}
    if thing.spoken and len(players) > 1 and set(players.values()) == {site.type}:
        return  # a verb between two of one type takes no other
    others = [path for path, player in players.items() if player == thing.type]
    if others and thing.spoken:  # "the film starred Ann", as well as "Ann starred in the film"
        yield from ((path, costs.ROLE_MISSED) for path in others)
        return
    if role and thing.spoken and site.link in ("subject", "object"):
        # What stands for the role's filler is something that it belongs to: a product's category.
        near = [
            (path, cost)
            for path, cost in ways(filler, thing.type)
            if not c.world.joins.to_many(path[:2]) or len(path) == 1
        ]
        yield from ((role + path, cost) for path, cost in near if not shared(back(role), path))
        direct = ways(site.type, thing.type)
        yield from (
            (p, cost + costs.ROLE_CROSSED) for p, cost in direct if not c.world.joins.to_many(p)
        )
        return
    for path, cost in ways(filler, thing.type):
        if not shared(back(role), path):
            yield role + path, cost
    if site.link != "subject" or not thing.spoken:
        yield from ((path, cost + costs.ROLE_MISSED) for path, cost in ways(site.type, thing.type))
    elif "object" in roles:
        yield from ((p, cost + costs.ROLE_CROSSED) for p, cost in ways(site.type, thing.type))


def _takes_role(site: Site, thing: Thing, path: Route) -> bool:
    relations = site.frame.relations if site.frame else ()
    return bool(path) and (
        (site.role is not None and path[0] == site.role.back())
        or path[-1] == thing.role
        or (not path[0].inverse and path[0].relation in relations)
    )


def _preferring(options: list[Way], preferred: list[Route]) -> list[Way]:
    shortest = min(map(len, preferred), default=costs.MAX_PATH + 1)
    return [
        (path, cost + costs.ROLE_MISSED * (path not in preferred and len(path) >= shortest))
        for path, cost in options
    ]


def _misdirected(c: Context, site: Site, path: Route, owner: str, attribute: str | None) -> float:
    """ "From" leads to an origin and not to a destination, and "to" the other way."""
    words = {word for hop in path for word in split_identifier(hop.relation)}
    words |= c.world.words(owner, attribute) if attribute else set()
    opposite = nouns("to" if site.link == "from" else "from")
    return costs.ROLE_CROSSED * bool(words & opposite)


def _by_default_place(
    c: Context, site: Site, owner: str, attribute: str, options: list[Way]
) -> list[Way]:
    if site.frame and site.frame.attributes and site.link not in ("subject", "object"):
        named = [name for name in site.frame.attributes if c.world.is_place(site.type, name)]
        if named and site.link == "to":
            fits = owner == site.type and attribute in named
            return [(p, cost + costs.NOT_DEFAULT * (not fits or bool(p))) for p, cost in options]
    default = c.schema.by_name[site.type].place
    words = c.world.words(owner, attribute)
    if default is None or any(words == c.world.type_words(each.name) for each in c.schema.types):
        return options
    hops, name = c.schema.resolve(site.type, default)
    options = [(path, cost + costs.NOT_DEFAULT) for path, cost in options]
    fits = owner == end_of(hops, site.type) and name in (None, attribute)
    return [(hops, 0.0), *options] if fits else options


def relate(c: Context, site: Site, thing: Thing) -> Limit:
    """That the head is, or is linked to, one of the things."""
    like = _like_attribute(c, site, thing)
    if like is not None and c.pick([(False, 0.0), (True, costs.SAME_VALUE)]):
        return like
    path = way(c, site, thing)
    own = _owning_best(c, site, path, thing)
    if own is not None and c.pick([(True, 0.0), (False, costs.UNUSUAL)]):
        return own
    return along(c, site, path, thing)


def _owning_best(c: Context, site: Site, path: Route, thing: Thing) -> Limit | None:
    """ "Which French customer has the largest order" compares the French customers' orders."""
    ranking, whole = thing.limit.ranking, joined(site.taken, path)
    by = ranking.by if ranking and ranking.count == 1 and not thing.limit.splits else None
    owned = c.world.joins.owns(whole)
    if not (ranking and by and owned and site.link in ("object", "with") and thing.facet is None):
        return None
    rest = replace(thing, limit=replace(thing.limit, ranking=None))
    function: Function = "maximum" if ranking.descending else "minimum"
    best = Measure(rest, sets.value_for(c, by, THIS), function, path=path)
    return Limit(ranking=Ranking(best, ranking.descending))


def best_of_each(c: Context, path: Route, thing: Thing) -> Thing:
    """ "Whose first order...": the thing is ranked among those of each head, and not among all."""
    if thing.limit.ranking is None or not c.world.joins.to_many(path):
        return thing
    require(not c.world.joins.to_many(back(path)) and thing.facet is None)
    each = Split(back(path), Thing(path[0].start))
    ranked = replace(thing, limit=replace(thing.limit, splits=(each,)))
    return replace(thing, limit=where(equals(THIS, sets.elements(c, ranked))))


def along(c: Context, site: Site, path: Route, thing: Thing) -> Limit:
    if not path and not site.grouped and not site.taken and thing.facet is None:
        return replace(thing.limit, head=replace(thing, limit=Limit()) if thing.spoken else None)
    if thing.facet is not None and site.facet == thing.facet and not path:
        return thing.limit
    inner = sets.conditions_of(c, thing)
    if thing.facet is not None and not path and sets.is_plain(thing):
        c.charge(costs.LOOSE)  # rows that have the same value as some others of their type
    if site.grouped and site.link in ("object", "with", "subject"):
        inner = [
            replace(x, joiner="both") if x.joiner == "and" and not x.path else x for x in inner
        ]
    if not site.spoken and not site.frame:
        inner = [each if each.named else replace(each, pinned=None) for each in inner]
    home = back(joined(site.taken, path))
    inner = [  # "films written by the writer of Alien": Alien is another film
        replace(x, firm=True) if site.taken and meets_again(x, home) else x for x in inner
    ]
    if thing.facet is not None:
        require(inner or thing.limit.splits)
    conditions = [behind(c, path, each, thing.spoken) for each in (Condition(()), *inner)]
    splits = tuple(replace(each, path=joined(path, each.path)) for each in thing.limit.splits)
    said = tuple(x for x in conditions if x.path or x.where is not None)
    return Limit(said or (Condition(()),), splits=splits)


def _like_attribute(c: Context, site: Site, thing: Thing) -> Limit | None:
    """The link through equal values: "countries with suppliers", said of customers' countries."""
    mine, theirs = attribute_of(site.facet), attribute_of(thing.facet)
    plan: Plan | None = None
    owner, name = (site.type, mine) if mine else (thing.type, theirs)
    if name and c.schema.attribute(owner, name).unique and not c.world.is_place(owner, name):
        return None
    if mine and thing.spoken and thing.facet is None and thing.type != site.type:
        names = [name for owner, name in c.world.alike(site.type, mine) if owner == thing.type]
        if names and site.facet is not None:
            plan = equals(site.facet, Get(sets.elements(c, thing), names[0]))
    elif theirs and thing.type != site.type and thing.limit != NO_LIMIT:
        names = [name for owner, name in c.world.alike(thing.type, theirs) if owner == site.type]
        if names:
            plan = equals(Get(THIS, names[0]), sets.values(c, thing))
    return Limit((Condition((), plan),)) if plan and not thing.limit.splits else None


def bound(c: Context, site: Site, quantity: Quantity) -> Quantity:
    """The quantity, with a path to each of its measures from the head that it is read for."""
    paths: dict[tuple[str, object], Route] = {}

    def bind(leaf: Measure) -> Measure:
        if leaf.whole:
            return leaf
        key = leaf.thing.type, leaf.thing.role
        if key not in paths:
            paths[key] = _way_to(c, site, leaf)
        return replace(leaf, path=paths[key])

    return map_leaves(quantity, bind)


def _way_to(c: Context, site: Site, leaf: Measure) -> Route:
    thing = leaf.thing
    distinct = thing.role is not None and thing.role != site.role
    counted = leaf.value is None and thing.facet is None and site.link != "column"
    seen_from = replace(
        site, spoken=(distinct or counted) and site.facet is None and not site.frame, near=False
    )
    if not (site.frame and leaf.value is None):
        seen_from = replace(seen_from, link="")
    path = way(c, seen_from, replace(thing, spoken=distinct or counted), attribute_of(leaf.value))
    # "For each port, the ships that left the port" has said how they are linked.
    told = {back(x.path) for x in thing.limit.conditions if x.where is None and x.pinned}
    told = {each for each in told if each[0].start == site.type != thing.type}
    c.charge(costs.ROLE_MISSED * bool(told and path not in told))
    require(thing.spoken or not leaf.generic or _is_near(c, path))
    require(not distinct or path[-1:] == (thing.role,) or thing.type != site.type)
    return path


def _passes_over(c: Context, owner: str, name: str) -> bool:
    """Whether the question speaks of another of the type's dates, and not of this one."""
    spoken = {each for other, each in c.setting.dates if other == owner}
    return bool(spoken) and name not in spoken


def date_of(c: Context, site: Site) -> tuple[Route, str]:
    """Chooses the date that a period beside the head is about."""
    frame, entity = site.frame, c.schema.by_name[site.type]
    if c.setting.dating is not None:
        owner, name = c.setting.dating
        c.mark(Applied("dating"))
        return c.pick(c.world.joins.ways(site.type, owner)), name
    named = (
        [name for name in frame.attributes if c.world.is_dated(site.type, name)] if frame else []
    )
    default = (frame.date if frame else None) or (None if named else entity.date)
    if default is not None:
        hops, column = c.schema.resolve(site.type, default)
        return hops, column or ""
    if named:
        ends = [name for name in named if c.world.words(site.type, name) & nouns("to")]
        ends += [name for name in named if split_identifier(name)[-1] == "to"]
        return (), c.pick(
            (name, costs.NOT_DEFAULT * (name in ends and named != ends)) for name in named
        )
    return c.pick(
        ((path, name), cost + more + costs.UNUSUAL * _passes_over(c, other.name, name))
        for other in c.schema.types
        for name, more in c.world.dates(other.name)
        for path, cost in c.world.joins.ways(site.type, other.name)
        if cost <= costs.LONGEST_JOIN
    )
