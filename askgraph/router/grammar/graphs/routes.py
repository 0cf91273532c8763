"""Questions about the way from one node to another, whose parts come in any order."""

from dataclasses import fields
from functools import reduce
from itertools import pairwise
from typing import Any

from askgraph.english.graph_kinds import graph_class, has_trait
from askgraph.frozen import frozen, replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Arcs,
    Explore,
    Get,
    Plan,
    Project,
    Query,
    Sort,
)
from askgraph.reasoning.scopes import restrict
from askgraph.router.composing.conditions import equals, exists, joint, negation
from askgraph.router.composing.ties import each_named, nodes_of, usual_weight, weights, whole
from askgraph.router.grammar.categories import QUESTION
from askgraph.router.grammar.frames.frames import FRAMED
from askgraph.router.grammar.graphs.roles import restricted, upward
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import (
    graphs_of,
    has_network,
    restricted_to,
)
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.ties import Tie, is_reference, link_type, network
from askgraph.router.meaning.values import Measure, Thing, is_named
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed


@frozen
class Trip:
    """What has been said so far. A figure is "hops", a sense such as "time", or a link's column."""

    start: Thing | None = None
    end: Thing | None = None
    via: Thing | None = None
    avoided: Thing | None = None
    means: Tie | None = None
    barred: Tie | None = None
    way: str | None = None  # "between", or "up" or "down" a hierarchy
    best: str | None = None  # "least", or the sense that it names
    figure: str | Measure | None = None
    by: str | Measure | None = None  # the figure that follows "fewest" or "by"
    asked: str | None = None  # "stops" or "whether"
    noun: bool = False


PART = Category[Trip]("TRIP_PART", needs=has_network)
TRIP = Category[Trip]("TRIP")
FIGURE = Category[str | Measure]("TRIP_FIGURE", needs=has_network)


def _place(c: Context, things: Phrase[Thing]) -> Thing:
    thing = things()
    require(thing.type in graphs_of(c.schema).whole, "no links join things of that type")
    require(thing.facet is None and thing.limit.conditions, "no place in particular is named")
    vague = costs.RARE if thing.plural else costs.UNUSUAL * thing.spoken
    c.charge(vague * (not is_named(thing)) + costs.UNLIKELY * thing.modified)
    return thing


@PART.rule(
    "$trip_place THING",
    "isles: fewest hops from Arvik to Garth",
    "isles: How do I get to Farra from Brenna?",
    "isles: shortest route from Arvik to Elvan via Calder",
    "isles: shortest route from Arvik to Garth avoiding Brenna",
)
def place(c: Context, slot: str, things: Phrase[Thing]) -> Trip:
    said: dict[str, Any] = {slot: _place(c, things)}
    return Trip(**said)


@PART.rule("NAMED 'to THING", "isles: Arvik to Farra, cheapest route", cost=costs.UNUSUAL)
@PART.rule("be end=THING 'from start=THING", "isles: How far is Garth from Arvik?")
def both_ends(c: Context, start: Phrase[Thing], end: Phrase[Thing]) -> Trip:
    return Trip(_place(c, start), _place(c, end))


@PART.rule(
    "between|'separate|'are THING 'and THING", "isles: How many hops between Arvik and Garth?"
)
def between(c: Context, start: Phrase[Thing], end: Phrase[Thing]) -> Trip:
    return Trip(_place(c, start), _place(c, end), way="between")


@PART.rule("$below_by end=THING be start=THING", "isles: How many levels below Realm is Skerries?")
@PART.rule("be start=THING $below_by end=THING", "isles: How many levels is Realm above Skerries?")
def in_hierarchy(c: Context, way: str, start: Phrase[Thing], end: Phrase[Thing]) -> Trip:
    return Trip(_place(c, start), _place(c, end), way=way)


@PART.rule(
    "$trip_place MEANS",
    "isles: fastest route from Arvik to Elvan without flights",
)
def without_means(c: Context, slot: str, means: Phrase[Tie]) -> Trip:
    require(slot == "avoided", "a means of travel is no place")
    return Trip(barred=means())


@PART.rule("only? MEANS only?", "isles: How far is it from Arvik to Elvan using only roads?")
def by_means(c: Context, means: Phrase[Tie]) -> Trip:
    """ "The cheapest ferry from A to B" is one link, and no chain of them."""
    before = [x for x in typed(c).before.words if x not in graph_class("unsaid")]
    marked = typed(c).has("only") or not graph_class("by_means").isdisjoint(before[-1:])
    marked = marked or before[-1:] == ["of"] or c.is_followed_by("trip_word", "hop_word")
    require(marked, "the noun is one link, and no means of travel")
    return Trip(means=means())


@PART.rule(
    "$asks_for|trip_word",
    "isles: How long is the fastest route from Arvik to Farra?",
    "isles: Is there a path from Calder to Farra?",
)
def asked(c: Context, wanted: str) -> Trip:
    counted = typed(c).before.ends("how_many|number_of|most")
    require(not (counted and wanted == "stops"), "the stops are counted, not listed")
    if wanted == "trip_word":
        return Trip(noun=True)
    return Trip(asked=wanted) if wanted in ("stops", "whether") else Trip(figure=wanted)


@FIGURE.rule("hop_word", "isles: How many legs is the shortest route from Arvik to Garth?")
def hops(c: Context) -> str | Measure:
    if typed(c).reads("'stop|'stops"):
        require(typed(c).before.ends("how_many|number_of|most|extreme"), "the stops are listed")
        c.mark(Remark("doubt", "Every stop after the first was counted, the last included."))
    return "hops"


@FIGURE.rule("ATTRIBUTE", "isles: How many km is the cheapest route from Arvik to Elvan?")
def column(c: Context, field: Phrase[Measure]) -> str | Measure:
    measure = field()
    found = c.world.shape(measure.value or THIS, measure.thing.type)
    require(c.schema.by_name[measure.thing.type].ends, "the column is not a link's")
    require(isinstance(measure.value, Get) and found.kind == "number", "the column is no number")
    return Measure(Thing(measure.thing.type), measure.value)


@PART.rule("$best", "isles: What is the cheapest way from Arvik to Elvan?")
def best(c: Context, sense: str) -> Trip:
    require(sense != "least" or not c.is_followed_by("TRIP_FIGURE"), "it is the least of that")
    return Trip(best=sense)


@PART.rule(
    "$best|'by? TRIP_FIGURE",
    "isles: How many minutes from Arvik to Dunmore?",
    "isles: Which route from Arvik to Farra has the fewest hops?",
)
def figure(c: Context, sense: str | None, said: Phrase[str | Measure]) -> Trip:
    require(sense in (None, "least") or typed(c).opens("'by"), "the adjective has its own figure")
    require(sense or not typed(c).before.ends("'by"), "the route is chosen by it")
    return Trip(by=said()) if sense else Trip(figure=said())


@TRIP.rule(
    "TRIP_PART TRIP?",
    "isles: distance from Arvik to Garth",
    "isles: quickest route from Brenna to Farra, list the stops",
)
def joined(c: Context, first: Phrase[Trip], rest: Phrase[Trip] | None) -> Trip:
    one, other, both = first(), rest() if rest else Trip(), {}
    for name in (each.name for each in fields(Trip)):
        mine, theirs = getattr(one, name), getattr(other, name)
        if name == "figure" and mine and theirs:
            mine = theirs = _one_figure(mine, theirs)
        require(not (mine and theirs) or mine == theirs, "two parts say different things")
        both[name] = mine or theirs
    return Trip(**both)


def _one_figure(one: str | Measure, other: str | Measure) -> str | Measure:
    """ "The distance in km": a column or "hops" says more than a sense does."""
    exact = [x for x in (one, other) if x not in ("length", "distance", "time", "cost")]
    require(len(set(exact)) == 1 or one == other or "length" in (one, other), "two figures differ")
    return exact[0] if exact else other if one == "length" else one


@PART.rule(
    "route_glue|,|have", "isles: What would be the best way to get from Arvik to Garth?", cost=0.1
)
def glue(c: Context) -> Trip:
    return Trip()


@FRAMED.rule("TRIP", "isles: Can you get from Arvik to Ivara?")
def trip_question(c: Context, said: Phrase[Trip]) -> Query:
    trip = said()
    require("direct" not in c.setting.floats, "a direct link is no chain of them")
    if trip.start is None or trip.end is None:
        decline("a route has two ends")
    require(trip.noun or trip.asked or trip.figure or trip.by, "nothing is asked of the route")
    chosen = trip.best or trip.by or trip.noun or trip.asked or trip.via or trip.avoided
    require(chosen or not typed(c).has("'total|'average"), "that adds up links")
    c.floating("deep")
    tie = _tie(c, trip, trip.start.type)
    if isinstance(trip.figure, Measure) and not chosen:  # "passengers from A to B" are one link's
        lengths = [
            x for sense in ("distance", "time", "cost", "weight") for x in weights(c, tie, sense)
        ]
        require(trip.figure.value in lengths, "the figure does not add up along a route")
    return _query(c, trip, tie, trip.start, trip.end)


@FRAMED.rule(
    "ask? how be|do THING connected|'connect|'relate 'to|'with? THING",
    "isles: How is Garth connected to Calder?",
    needs=has_network,
)
@FRAMED.rule(
    "ask? how be THING 'and THING 'connected|'related|'linked 'up?",
    "isles: How are Garth and Calder connected?",
    needs=has_network,
)
def how_connected(c: Context, first: Phrase[Thing], second: Phrase[Thing]) -> Query:
    start, end = _place(c, first), _place(c, second)
    tie = whole(c, start.type).either_way()
    require(not is_reference(tie.arcs[0]), "a chain of references is shown link by link")
    return _query(c, Trip(asked="stops", by="hops"), tie, start, end)


@QUESTION.rule("how|'why do THING TIE_VERB THING", "isles: How does Opening depend on Survey?")
def by_what_chain(
    c: Context, first: Phrase[Thing], word: Phrase[Tie], second: Phrase[Thing]
) -> Query:
    tie = word()
    require(tie.repeats, "the relation forms no chain")
    return _query(c, Trip(asked="stops", by="hops"), tie, _place(c, first), _place(c, second))


def _tie(c: Context, trip: Trip, owner: str) -> Tie:
    tie = whole(c, owner)
    if trip.way in ("up", "down"):
        tie = upward(c, owner) if trip.way == "up" else upward(c, owner).back()
    elif has_trait(tie.kind, "upward") or len({link_type(arc) for arc in tie.arcs}) > 1:
        tie = tie if trip.means and not has_trait(tie.kind, "upward") else tie.either_way()
    elif trip.way == "between" and tie.kind != "routes" and not trip.means:
        tie = c.choose([tie, tie.either_way()]) if trip.asked == "whether" else tie.either_way()
    if trip.means:
        tie = restricted(tie, trip.means)
    if trip.barred:
        test = restricted_to(trip.barred) or decline("that would leave no links")
        require(
            len({link_type(x) for x in tie.arcs + trip.barred.arcs}) == 1, "they are other links"
        )
        tie = tie.along(negation(test))
    if trip.avoided:
        off = nodes_of(c, trip.avoided, owner)
        tie = replace(tie, steps=(tuple(_clear_of(arc, off) for arc in tie.arcs),))
    return tie


def _clear_of(arc: Arcs, nodes: Plan) -> Arcs:
    """The tests are in one order, so that an arc and its reverse still read the same links."""
    tests = sorted((negation(equals(end, nodes)) for end in (arc.tail, arc.head)), key=repr)
    return replace(arc, of=restrict(arc.of, *tests))


def _weight(c: Context, tie: Tie, figure: str | Measure) -> Plan | None:
    if isinstance(figure, Measure):
        require({link_type(arc) for arc in tie.arcs} == {figure.thing.type}, "the links lack it")
        return figure.value
    if figure == "hops":
        return None
    if figure in ("least", "length"):
        return usual_weight(c, tie)
    found = weights(c, tie, figure)
    if not found and figure == "distance":
        return usual_weight(c, tie) if usual_weight(c, tie) in weights(c, tie, "weight") else None
    found = found or (weights(c, tie, "weight") if figure == "cost" else [])
    return c.choose(found, f"the links have no {figure}")


def _query(c: Context, trip: Trip, tie: Tie, start: Thing, end: Thing) -> Query:
    places = [start, *([trip.via] if trip.via else []), end]
    require(all(len(each_named(x)) == 1 for x in places), "a route has one place at each end")
    ends = tuple(nodes_of(c, each, tie.start) for each in places)
    if trip.asked == "whether":
        require(
            not (trip.by or trip.best) and trip.figure in (None, "hops"),
            "a yes or no has no figure",
        )
        if ends[0] == ends[-1] and not trip.via:
            return Project(None, (exists(Explore("cyclic", ends[0], network(tie))),))
        parts = (exists(Explore("distance", b, network(tie), (a,))) for a, b in pairwise(ends))
        return Project(None, (joint("and", list(parts)),))
    require(ends[0] != ends[-1] or trip.via, "the route ends where it starts")
    shown = trip.figure or (None if trip.noun or trip.asked else trip.by)
    if shown == "length" and trip.best in (None, "least") and typed(c).has("'take|'takes"):
        shown = "time"
    named = trip.best if trip.best != "least" else None
    chosen = (
        trip.by or named or (shown if trip.best is None or shown != "hops" else None) or "least"
    )
    if shown == "hops" and not (trip.by or named):
        chosen = "hops" if not trip.noun else c.choose(["hops", "least"])
    weight = _weight(c, tie, chosen)
    if chosen == "least" and weight is None and weights(c, tie, "weight"):
        c.mark(Remark("doubt", "The route has the fewest hops. Add 'by weight' for the lightest."))
    arcs = network(tie.weighing(weight))
    if shown is None or trip.asked == "stops":
        stops = Explore("stops", All(tie.start), arcs, ends)
        place, total = Explore("stop_number", THIS, arcs, ends), Explore("so_far", THIS, arcs, ends)
        return Project(stops, (THIS, total), (Sort(place),))
    value = weight if shown == "length" else _weight(c, tie, shown)
    if value == weight:
        totals: list[Plan] = [Explore("distance", b, arcs, (a,)) for a, b in pairwise(ends)]
        return Project(None, (reduce(lambda a, b: Apply("+", (a, b)), totals),))
    if value is None:
        return Project(None, (Explore("stop_number", ends[-1], arcs, ends),))
    legs = Explore("legs", All(link_type(arcs[0])), arcs, ends)
    # With no route the sum would be 0, so it is read for the end that the route reaches.
    return Project(Explore("stops", ends[-1], arcs, ends), (Aggregate("sum", legs, value),))
