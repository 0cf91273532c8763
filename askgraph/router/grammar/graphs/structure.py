"""Questions about a graph as a whole: its cycles, its components, and how far across it is."""

from decimal import Decimal
from typing import cast

from askgraph.english.graph_kinds import has_trait
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Combine,
    Const,
    Explore,
    GraphOperation,
    Plan,
    Project,
    Query,
)
from askgraph.router.composing.conditions import equals, exists, negation
from askgraph.router.composing.ties import (
    among,
    any_graph,
    each_named,
    from_head,
    nodes_of,
    whole,
)
from askgraph.router.grammar.categories import ADJUNCT, PREDICATE, QUESTION
from askgraph.router.grammar.graphs.categories import GRAPH
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark, Taken
from askgraph.router.meaning.ties import Tie, network, onward
from askgraph.router.meaning.values import NO_LIMIT, Head, Limit, Thing, where
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@GRAPH.rule("MEANS? graph_word", "isles: Is the route network connected?")
def graph(c: Context, means: Phrase[Tie] | None) -> Tie:
    tie = means() if means else any_graph(c)
    return tie.either_way() if c.floating("either_way") else tie


@GRAPH.rule("all? TYPE", "isles: Are there any cycles among the tasks?", cost=costs.MENTION)
def graph_of_nodes(c: Context, noun: Phrase[Thing]) -> Tie:
    thing = noun()
    require(thing.plural and thing.limit == NO_LIMIT, "the noun is not all the nodes")
    return whole(c, thing.type)


@GRAPH.rule("MEANS", "isles: Are there cycles in the ferries?", cost=costs.UNUSUAL)
def graph_of_links(c: Context, means: Phrase[Tie]) -> Tie:
    return graph(c, means)


def _meant(c: Context, said: Phrase[Tie] | None) -> Tie:
    c.mark(Taken(c.span, "the graph as a whole"))
    return said() if said else any_graph(c)


def _all(operation: GraphOperation, tie: Tie) -> Plan:
    return Explore(operation, All(tie.start), network(tie))


def _each(operation: GraphOperation, tie: Tie) -> Plan:
    return Explore(operation, THIS, network(tie))


def _one(value: Plan) -> Query:
    return Project(None, (value,))


@QUESTION.rule(
    "be|do? there|we? have? any? cycle_word prep? GRAPH?",
    "isles: Is there a loop in the regions?",
    "isles: Do we have cycles in the routes?",
)
def has_cycles(c: Context, said: Phrase[Tie] | None) -> Query:
    require(typed(c).opens("be|do|any"), "nothing asks whether")
    return _one(exists(_all("cyclic", _meant(c, said))))


@QUESTION.rule(
    "be|do GRAPH have|'contain? any? $graph_trait|cycle_word",
    "isles: Is the dependencies graph acyclic?",
    "isles: Do the roads have a cycle?",
    "isles: Are the regions all connected?",
)
def is_such(c: Context, said: Phrase[Tie], trait: str) -> Query:
    tie = _meant(c, said)
    if trait == "connected":
        return _one(equals(_components(_joined(c, tie)), Const((Decimal(1),))))
    found = exists(_all("cyclic", tie))
    return _one(negation(found) if trait == "acyclic" else found)


@ADJUNCT.rule(
    "taking_part|'with any? cycle_word",
    "isles: Which ports are on a cycle?",
    "isles: List the ports in a loop",
)
@PREDICATE.rule("have|'form any? cycle_word", "isles: Which ports form a cycle?")
def on_cycle(c: Context, head: Head) -> Limit:
    tie = whole(c, head.type)
    from_head(c, head, tie)
    return among(_all("cyclic", tie))


def _components(tie: Tie) -> Plan:
    return Aggregate("count", _all("representative", tie))


@QUESTION.rule(
    "ask|what? be? number_of component_word be|do? there? prep? GRAPH? have|'form?",
    "isles: How many connected components are there among the ports?",
    "isles: How many clusters does the route network have?",
)
def how_many_components(c: Context, said: Phrase[Tie] | None) -> Query:
    return _one(_components(_joined(c, _meant(c, said))))


def _joined(c: Context, tie: Tie) -> Tie:
    if not tie.mutual:
        c.mark(Remark("assumed_direction", "Links count whichever way they run."))
    return tie


@QUESTION.rule("be THING trait=graph_trait", "isles: Are Garth and Calder connected?")
@QUESTION.rule(
    "be THING 'in same component_word",
    "isles: Are Arvik and Ivara in the same component?",
)
def are_joined(c: Context, things: Phrase[Thing], trait: str | None) -> Query:
    require(trait in (None, "connected"), "only a whole graph is that")
    pair = each_named(things())
    require(len(pair) == 2, "two things are connected")
    tie = whole(c, pair[0].type).either_way()
    one, other = (nodes_of(c, each, tie.start) for each in pair)
    if typed(c).has("same") or not c.floating("direct"):
        return _one(equals(other, Explore("component", one, network(tie))))
    return _one(equals(other, onward(tie, one)))


@ADJUNCT.rule(
    "taking_part|'of $extreme component_word",
    "isles: How many ports are in the largest component?",
    "isles: List the ports of the smallest cluster",
)
def in_extreme_component(c: Context, head: Head, end: str) -> Limit:
    tie = _joined(c, whole(c, head.type))
    from_head(c, head, tie)
    sizes = Aggregate(
        "maximum" if end == "+" else "minimum", All(tie.start), _each("component_size", tie)
    )
    return where(equals(_each("component_size", tie), sizes))


@QUESTION.rule(
    "ask|what? be? how_large be? $extreme component_word prep? GRAPH?",
    "isles: How big is the largest component of the route network?",
)
def size_of_component(c: Context, end: str, said: Phrase[Tie] | None) -> Query:
    tie = _joined(c, _meant(c, said))
    sizes = _each("component_size", tie)
    return _one(Aggregate("maximum" if end == "+" else "minimum", All(tie.start), sizes))


@ADJUNCT.rule(
    "'in same component_word 'as THING",
    "isles: Which ports are in the same component as Ivara?",
    "isles: List the ports in the same cluster as Jorvik",
)
def in_same_component(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    tie = _joined(c, whole(c, head.type))
    from_head(c, head, tie)
    nodes = nodes_of(c, things(), tie.start)
    return among(Combine("difference", Explore("component", nodes, network(tie)), nodes))


@QUESTION.rule(
    "ask|what? be? how_large? be? $extent prep? GRAPH?",
    "isles: What is the diameter of the route network?",
    "isles: How deep are the regions?",
)
@QUESTION.rule(
    "how_many hop_word 'long|'deep? be 'in? $extent prep? GRAPH?",
    "isles: How many steps long is the longest chain of tasks?",
)
def extent(c: Context, operation: str, said: Phrase[Tie] | None) -> Query:
    tie = _meant(c, said)
    if operation == "eccentricity":
        c.mark(Remark("assumed_direction", "It is in hops, between nodes that a path joins."))
        tie = tie.either_way() if has_trait(tie.kind, "upward") else tie
    else:
        require(not tie.mutual, "links that run both ways form no chain")
    return _one(Aggregate("maximum", All(tie.start), _each(cast(GraphOperation, operation), tie)))
