"""How far a search goes, what is nearest, and where one can get to."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Explore
from askgraph.router.composing.conditions import equals, negation
from askgraph.router.composing.limits import limited
from askgraph.router.composing.ties import (
    any_graph,
    from_head,
    nodes_of,
    ranking,
    tie_of,
    tied_to,
    usual_weight,
    whole,
)
from askgraph.router.grammar.categories import COMPLEMENT, PREDICATE, THING
from askgraph.router.grammar.graphs.categories import BOUND
from askgraph.router.grammar.graphs.clauses import within
from askgraph.router.grammar.graphs.roles import restricted
from askgraph.router.meaning.ties import Tie, link_type, network
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Thing,
    Value,
    head_of,
    is_named,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@BOUND.rule(
    "'within|'in|'at? operator=compare? NUMBER MEANS? TRIP_FIGURE travelling? after=or_more?",
    "isles: Which ports are within 25 km of Arvik?",
    "isles: Which ports are exactly 2 hops from Arvik?",
)
def bound(
    c: Context, operator: str | None, digits: Phrase[Value], means: Phrase[Tie] | None,
    figure: Phrase[str | Measure], after: str | None,
) -> Tie:  # fmt: skip
    tie, said, value = any_graph(c), figure(), digits()
    tie, most = restricted(tie, means()) if means else tie, value.number or Decimal(0)
    require(value.unit is None and most > 0, "the bound is no plain positive number")
    operator = operator or after or ("<=" if typed(c).opens("'within|'in") else "=")
    if isinstance(said, Measure):
        require({link_type(arc) for arc in tie.arcs} == {said.thing.type}, "the links lack it")
        require(operator == "<=", "a weight is bounded by 'within' or 'at most'")
        return replace(tie.weighing(said.value), bound=("within", most))
    require(operator in ("<", "<=", "=") and most == int(most), "hops are whole, and have a most")
    return replace(
        tie, bound=("exactly" if operator == "=" else "within", most - (operator == "<"))
    )


@PREDICATE.rule(
    "$going BOUND? 'from THING late=BOUND?",
    "isles: Which ports can I reach from Brenna in at most 2 hops?",
)
def can_get_to(
    c: Context, head: Head, how: str, bound: Phrase[Tie] | None, things: Phrase[Thing],
    late: Phrase[Tie] | None,
) -> Limit:  # fmt: skip
    """ "Go" is one link unless a bound says more, and "get to" any number."""
    require(not (bound and late), "there are two bounds")
    tie = replace(whole(c, head.type), depth="deep" if how == "far" else "one")
    if most := bound or late:
        tie = within(tie, most())
    return tied_to(c, tie_of(from_head(c, head, tie.back())), things())


@THING.rule(
    "$nearness NOUN 'to|'from THING 'by|'in? TRIP_FIGURE?",
    "isles: What is the nearest port to Arvik by minutes?",
)
def nearest_noun(
    c: Context, end: str, noun: Phrase[Thing], things: Phrase[Thing],
    figure: Phrase[str | Measure] | None,
) -> Thing:  # fmt: skip
    thing = noun()
    return limited(c, thing, nearest(c, head_of(thing), end, things, figure))


@COMPLEMENT.rule(
    "$nearness away? 'to|'from THING 'by|'in? TRIP_FIGURE?",
    "isles: Which port is farthest from Arvik?",
)
def nearest(
    c: Context, head: Head, end: str, things: Phrase[Thing], figure: Phrase[str | Measure] | None
) -> Limit:
    tie, thing = whole(c, head.type), things()
    from_head(c, head, tie)
    require(is_named(thing) and not thing.plural, "no one place is named")
    said = figure() if figure else None
    weight = said.value if isinstance(said, Measure) else None if said else usual_weight(c, tie)
    origin = nodes_of(c, thing, tie.start)
    far = Explore("distance", THIS, network(tie.weighing(weight)), (origin,))
    others = where(negation(equals(THIS, origin))).conditions
    return replace(ranking(head.type, far, end == "+"), conditions=others)
