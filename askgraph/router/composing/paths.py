"""Chooses the path between a head and a thing that is said of it."""

from collections.abc import Iterator
from typing import NamedTuple

from askgraph.english.folding import split_identifier
from askgraph.english.lists import nouns
from askgraph.english.spelling import content
from askgraph.retrieval.schema_words.verbs import Frame, Hops
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import graphs_of
from askgraph.router.meaning.joins import Way, back, end_of, joined, shared
from askgraph.router.meaning.values import (
    Head,
    Thing,
    is_named,
)
from askgraph.router.parser.context import Context, require


def attribute_in(thing: Thing) -> str | None:
    """The attribute that a value or a kind of value stands for: `country` for "French"."""
    if thing.facet is not None:
        return attribute_of(thing.facet)
    own = [each.where for each in thing.limit.conditions if not each.path]
    return attribute_of(own[0]) if own and not thing.spoken else None


class _Link(NamedTuple):
    """What a path is sought between."""

    head: Head
    thing: Thing
    attribute: str | None


def way(c: Context, head: Head, thing: Thing, attribute: str | None = None) -> Hops:
    """Chooses the path from the head to the thing."""
    require(not (head.near and thing.facet is not None), "a value's name is itself")
    link = _Link(head, thing, attribute or attribute_in(thing))
    options = list(_by_role(c, head, thing))
    reason = "no relation links them"
    for preference, objection in _PREFERENCES:
        reason = objection if options else reason
        options = preference(c, link, options)
    return c.pick(options, reason)


def _apart_or_same(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, _ = link
    itself = head.link in ("be", "among") or head.facet or thing.facet
    if thing.spoken and not itself and (head.spoken or head.link == "through"):
        return [(path, cost) for path, cost in options if path]
    if head.link == "be" and thing.spoken and head.facet is None:
        return [(path, cost) for path, cost in options if not path]
    return options


def _not_back(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, _ = link
    if head.taken and thing.spoken and thing.facet is None:
        return [(path, cost) for path, cost in options if joined(head.taken, path)]
    return options


def _loops_by_name(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    if not c.world.joins.has_loops:
        return options
    worded = graphs_of(c.schema).words.get((link.head.link,), ())
    if any(x.tie.depth == "soft" and x.tie.kind != "staff" for x in worded):  # "in", at any depth
        options = [x for x in options if all(hop.start != hop.end for hop in x[0])]
    return [each for each in options if _is_spoken_of(link.head, link.thing, each[0])]


def _not_itself(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    (head, thing, name), graphs = link, graphs_of(c.schema)
    nodes = (
        graphs.upward if head.link == "in" else graphs.whole if head.link in ("from", "to") else {}
    )
    if head.type != thing.type or head.type not in nodes or head.facet or thing.facet:
        return options
    column = c.schema.by_name[thing.type].by_name.get(name or "")
    return (
        [x for x in options if x[0]] if is_named(thing) or (column and column.unique) else options
    )


def _facts_by_name(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    bare = graphs_of(c.schema).bare
    if not bare or link.head.type != link.thing.type:
        return options
    return [each for each in options if not any(hop.end in bare for hop in each[0])]


def _others_are_peers(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, _ = link
    if "other" in c.setting.floats and not (head.role or thing.role or head.frame):
        return [each for each in options if len(each[0]) != 1 or head.type != thing.type]
    return options


def _generic_is_near(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    return [x for x in options if is_near(c, back(x[0]))] if link.head.near else options


def _by_named_role(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, _ = link
    if head.role or thing.role or head.frame:
        return _preferring(options, [p for p, _ in options if _takes_role(head, thing, p)])
    return options


def _not_as_namesake(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, _ = link
    if thing.spoken and thing.type in c.world.joins.links and not head.role:
        return [(p, x + costs.ROLE_MISSED * _is_as_namesake(c, p)) for p, x in options]
    return options


def _by_either_end(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    """A node's links, and a link's nodes, are those of both ends unless one is named."""
    head, thing, _ = link
    if head.role or thing.role or head.link in ("from", "to") or (head.frame and head.frame.event):
        return options
    ends = graphs_of(c.schema).ends
    return [(p, x + costs.ROLE_MISSED * (len(p) == 1 and p[0] in ends)) for p, x in options]


def _by_direction(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, attribute = link
    if head.link in ("from", "to"):
        return [(p, x + _misdirected(c, head, p, thing.type, attribute)) for p, x in options]
    return options


def _by_place(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    head, thing, attribute = link
    if attribute is not None and c.world.is_place(thing.type, attribute):
        return _by_default_place(c, head, thing.type, attribute, options)
    return options


def _ending_in_role(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    role = link.thing.role
    if role is None:
        return options
    if link.thing.type == link.head.type:
        options = [(p, x) for p, x in options if p[-1:] in ((), (role,)) or len(p) == 1]
    return [(p, x + costs.UNUSUAL * (bool(p) and p[-1] != role)) for p, x in options]


def _starting_in_role(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    """ "The neighbours of X" is about that role."""
    head, thing, _ = link
    if head.role and thing.spoken and head.link in ("of", "for"):
        return [(p, x + costs.ROLE_MISSED * (p[:1] != (head.role.back(),))) for p, x in options]
    return options


def _short(c: Context, link: _Link, options: list[Way]) -> list[Way]:
    return [each for each in options if each[1] <= costs.LONGEST_JOIN]


# In the order that they apply, each with what `explain` says if it leaves no path.
_PREFERENCES = (
    (_apart_or_same, 'two nouns are two things, unless "is" joins them'),
    (_not_back, "the only path leads back to the verb's own subject"),
    (_loops_by_name, "a relation within one type is taken only where it is named"),
    (_not_itself, 'no node is "in", "from" or "to" itself'),
    (_facts_by_name, "a bare link between like nodes is taken only where it is named"),
    (_others_are_peers, '"other" is never one step within a type'),
    (_generic_is_near, "so common a word belongs to a nearer thing"),
    (_by_named_role, "no path takes the role that was named"),
    (_not_as_namesake, "the only path takes the thing as its own namesake"),
    (_by_either_end, "no end of the link is named"),
    (_by_direction, 'no path suits "from" or "to"'),
    (_by_place, "no path leads to the default place"),
    (_ending_in_role, "one who has a role is not reached by way of another"),
    (_starting_in_role, "no path starts with the head's role"),
    (_short, "so long a join must be spelt out"),
)


def _is_spoken_of(head: Head, thing: Thing, path: Hops) -> bool:
    """A relation within one type, such as to a manager, is never taken unasked."""
    within = {hop.relation for hop in path if hop.start == hop.end}
    both_named = head.type == thing.type and head.spoken and thing.spoken
    if not within or (both_named and len(path) == 1 and head.link):
        return True
    frame = head.frame or Frame()
    named = [hop for hop in (head.role, thing.role) if hop]
    named += dict(frame.roles).get(head.link, ())
    return within <= {*frame.relations, *(hop.relation for hop in named)}


def _is_as_namesake(c: Context, path: Hops) -> bool:
    """A course's prerequisites are not the links in which it is itself the `prerequisite`."""
    if not path or not path[-1].inverse:
        return False
    role = set(content(c.schema.relation(path[-1]).label.split()))
    return role <= c.world.type_words(path[-1].end) - c.world.type_words(path[-1].start)


def is_near(c: Context, path: Hops) -> bool:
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


def _by_role(c: Context, head: Head, thing: Thing) -> Iterator[Way]:
    """The ways to the thing. Where a verb has a role for it, those that take the role are free."""
    ways = c.world.joins.ways
    roles = dict(head.frame.roles) if head.frame else {}
    peers = thing.type == head.type and thing.spoken
    if peers and head.role and head.role.start in c.world.joins.links:
        for hop in c.schema.hops(head.role.start) if c.floating("other") else ():  # "co-authors of"
            if hop.end != head.type:
                yield (head.role.back(), hop, hop.back(), head.role), 0.0
    if head.link == "object" and "object" not in roles and roles.get("subject") == ():
        roles["object"] = ()  # "a signed-up account": the verb's only party
    if head.link not in roles:
        yield from ways(head.type, thing.type)
        return
    role = roles[head.link]
    filler = end_of(role, head.type)
    if filler == thing.type:
        yield role, 0.0
        return
    players = {path: end_of(path, head.type) for path in roles.values()}
    if thing.spoken and len(players) > 1 and set(players.values()) == {head.type}:
        return  # a verb between two of one type takes no other
    others = [path for path, player in players.items() if player == thing.type]
    if others and thing.spoken:  # "the film starred Ann", as well as "Ann starred in the film"
        yield from ((path, costs.ROLE_MISSED) for path in others)
        return
    if role and thing.spoken and head.link in ("subject", "object"):
        # What stands for the role's filler is something that it belongs to: a product's category.
        near = [
            (path, cost)
            for path, cost in ways(filler, thing.type)
            if not c.world.joins.to_many(path[:2]) or len(path) == 1
        ]
        yield from ((role + path, cost) for path, cost in near if not shared(back(role), path))
        direct = ways(head.type, thing.type)
        yield from (
            (p, cost + costs.ROLE_CROSSED) for p, cost in direct if not c.world.joins.to_many(p)
        )
        return
    for path, cost in ways(filler, thing.type):
        if not shared(back(role), path):
            yield role + path, cost
    if head.link != "subject" or not thing.spoken:
        yield from ((path, cost + costs.ROLE_MISSED) for path, cost in ways(head.type, thing.type))
    elif "object" in roles:
        yield from ((p, cost + costs.ROLE_CROSSED) for p, cost in ways(head.type, thing.type))


def _takes_role(head: Head, thing: Thing, path: Hops) -> bool:
    relations = head.frame.relations if head.frame else ()
    return bool(path) and (
        (head.role is not None and path[0] == head.role.back())
        or path[-1] == thing.role
        or (not path[0].inverse and path[0].relation in relations)
    )


def _preferring(options: list[Way], preferred: list[Hops]) -> list[Way]:
    shortest = min(map(len, preferred), default=costs.MAX_PATH + 1)
    return [
        (path, cost + costs.ROLE_MISSED * (path not in preferred and len(path) >= shortest))
        for path, cost in options
    ]


def _misdirected(c: Context, head: Head, path: Hops, owner: str, attribute: str | None) -> float:
    """ "From" leads to an origin and not to a destination, and "to" the other way."""
    words = {word for hop in path for word in split_identifier(hop.relation)}
    words |= c.world.words(owner, attribute) if attribute else set()
    opposite = nouns("to" if head.link == "from" else "from")
    return costs.ROLE_CROSSED * bool(words & opposite)


def _by_default_place(
    c: Context, head: Head, owner: str, attribute: str, options: list[Way]
) -> list[Way]:
    if head.frame and head.frame.attributes and head.link not in ("subject", "object"):
        named = [name for name in head.frame.attributes if c.world.is_place(head.type, name)]
        if named and head.link == "to":
            fits = owner == head.type and attribute in named
            return [(p, cost + costs.NOT_DEFAULT * (not fits or bool(p))) for p, cost in options]
    default = c.schema.by_name[head.type].place
    words = c.world.words(owner, attribute)
    if default is None or any(words == c.world.type_words(each.name) for each in c.schema.types):
        return options
    hops, name = c.schema.resolve(head.type, default)
    options = [(path, cost + costs.NOT_DEFAULT) for path, cost in options]
    fits = owner == end_of(hops, head.type) and name in (None, attribute)
    return [(hops, 0.0), *options] if fits else options
