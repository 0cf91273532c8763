"""Links as things, and as the means of travel: "roads out of X", "by ferry"."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Const,
    Follow,
    Get,
    Plan,
)
from askgraph.reasoning.scopes import substitute
from askgraph.router.composing import sets
from askgraph.router.composing.conditions import equals, joint
from askgraph.router.composing.ties import (
    among,
    from_head,
    is_plain_head,
    is_role,
    nodes_of,
    thing_of,
)
from askgraph.router.grammar.categories import (
    ADJUNCT,
    ASKED,
    PREDICATE,
)
from askgraph.router.grammar.graphs.categories import LINKS, MEANS
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import (
    graphs_of,
    has_edge_list,
    restricted_to,
)
from askgraph.router.meaning.ties import (
    Links,
    Tie,
    link_type,
    merged,
    network,
    sides,
    union,
)
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Request,
    Thing,
    Value,
    head_of,
    is_named,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


@MEANS.rule("TIE_LINKS", "isles: Can I get from Arvik to Elvan using only routes?")
def kind_of_link(c: Context, noun: Phrase[Links]) -> Tie:
    return noun().tie


@MEANS.rule("TIE_NAME", "isles: What are the road neighbours of Dunmore?", cost=costs.MENTION)
def named_links(c: Context, name: Phrase[Tie]) -> Tie:
    tie = name()
    require(tie.repeats, "the links do not join things of one type")
    return tie


@MEANS.rule(
    "NAME",
    "isles: What is the shortest route from Arvik to Elvan on the Coast line?",
    cost=costs.UNUSUAL,
)
def with_value(c: Context, name: Phrase[Value]) -> Tie:
    """The links that have a value: one airline's, or one line's."""
    match = c.pick(name().matches)
    ties = [
        x.tie
        for x in graphs_of(c.schema).all
        if x.tie.repeats and not x.part and link_type(x.tie.arcs[0]) == match.type != x.tie.start
    ]
    require((match.type, match.attribute) not in c.world.references, "the value is a node's")
    tie = c.choose(ties, "no link has that value")
    return tie.along(equals(Get(THIS, match.attribute), Const((match.value,))))


@MEANS.rule("MEANS and|or|, MEANS", "isles: Can I get from Arvik to Farra by road or ferry?")
def either_means(c: Context, first: Phrase[Tie], second: Phrase[Tie]) -> Tie:
    one, other = first(), second()
    tests = [test for each in (one, other) if (test := restricted_to(each))]
    owners = {link_type(arc) for arc in one.arcs + other.arcs}
    require(one.start == other.start, "the links join things of different types")
    if len(tests) < 2 or len(owners) > 1:
        return merged([one, other])
    step = tuple(replace(arc, of=All(link_type(arc))) for arc in one.arcs)
    return replace(one, steps=(step,)).along(joint("or", tests))


@LINKS.rule(
    "$outward? TIE_LINKS $outward?",
    "isles: Which port has the most outgoing routes?",
    "isles: Which ports have more than 2 routes out?",
)
def seen_from(c: Context, before: str | None, noun: Phrase[Links], after: str | None) -> Links:
    require(not (before and after), "two directions are given")
    links, side = noun(), before or after
    if c.floating("either_way") or not side:
        return links
    require(not (typed(c).ends("'in|'out") and c.is_followed_by("NAMED")), "a name follows")
    return links._replace(side="out" if side == "out" else "in")


def _edge_list(c: Context, head: Head) -> Tie:
    found = [x.tie for x in graphs_of(c.schema).all if x.name == head.type and not x.part]
    require(is_plain_head(head), "the head is a value, or a verb's event")
    return c.choose([x for x in found if link_type(x.arcs[0]) == head.type], "the head is no link")


def _at(c: Context, tie: Tie, side: str, thing: Thing) -> Plan:
    """That the current link has one of the things at that end."""
    arcs = network(tie) if tie.mutual or side == "any" else tie.arcs
    ends = [x.head for x in arcs] if side == "in" else [x.tail for x in arcs]
    ends += [x.head for x in arcs] if side == "any" and not tie.mutual else []
    fits = [end for end in ends if isinstance(end, Follow) and end.hop.end == thing.type]
    require(fits, "no such thing is at that end of the link")
    nodes = nodes_of(c, thing, thing.type)
    return joint("or", [equals(end, nodes) for end in fits])


@ADJUNCT.rule(
    "$at_end THING",
    "isles: What is the total km of the routes out of Arvik?",
    needs=has_edge_list,
)
@PREDICATE.rule("do? $passing THING", "isles: How many routes leave Arvik?", needs=has_edge_list)
def at_one_end(c: Context, head: Head, side: str, things: Phrase[Thing]) -> Limit:
    tie, thing = _edge_list(c, head), things()
    require(side != "any" or (tie.repeats and is_named(thing)), "the thing may be at neither end")
    noun = "".join(typed(c).before.words[-1:])
    require(not (is_role(c, noun) and typed(c).opens("'of|'for")), "the noun is of nodes")
    return where(_at(c, tie, side, thing))


@ADJUNCT.rule(
    "'from|between THING 'to|'and THING",
    "isles: What is the total fare of the routes from Arvik to Elvan?",
    "isles: How many routes run between Arvik and Brenna?",
    needs=has_edge_list,
)
def at_both_ends(c: Context, head: Head, first: Phrase[Thing], second: Phrase[Thing]) -> Limit:
    tie, ends = _edge_list(c, head), (first(), second())
    c.charge(costs.UNUSUAL * (not head.spoken))  # "km from A to B" are those of a whole route
    arcs = network(tie.either_way() if typed(c).has("between") and tie.repeats else tie)
    nodes = nodes_of(c, ends[0], tie.start), nodes_of(c, ends[1], tie.end)
    ways = [joint("and", [equals(x.tail, nodes[0]), equals(x.head, nodes[1])]) for x in arcs]
    return where(joint("or", ways))


@PREDICATE.rule(
    "do THING $passing", "isles: Which ports does a ferry leave from?", needs=has_edge_list
)
def end_of_links(c: Context, head: Head, things: Phrase[Thing], side: str) -> Limit:
    links = things()
    tie = _edge_list(c, head_of(links))
    from_head(c, head, tie if side == "out" else tie.back())
    return among(_ends(c, tie, links, side))


def _ends(c: Context, tie: Tie, links: Thing, side: str) -> Plan:
    rows = sets.elements(c, links)
    return union(
        [substitute(x.tail, rows) for x in sides(Links(tie, "in" if side == "in" else "out"))]
    )


@ASKED.rule("'where do THING heading", "isles: Where do the ferries from Dunmore go?")
@ASKED.rule("THING ,? 'where do we heading", "isles: roads out of Calder, where do they go?")
def where_they_go(c: Context, things: Phrase[Thing]) -> Request:
    links = things()
    tie = _edge_list(c, head_of(links))
    require(not tie.mutual, "a link that runs both ways leads to both its ends")
    return asking(thing_of(tie.end, _ends(c, tie, links, "in")))
