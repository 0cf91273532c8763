"""How many links or neighbours a node has, and its other scores: "the most dependents"."""

from decimal import Decimal
from typing import cast

from askgraph.english.graph_kinds import graph_class
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Explore,
    Function,
    GraphOperation,
    Plan,
    Project,
    Query,
)
from askgraph.reasoning.scopes import substitute
from askgraph.router.composing.limits import alone, limited
from askgraph.router.composing.ties import (
    count_tied,
    from_head,
    is_plain_head,
    is_role,
    measure,
    nodes_of,
    passing,
    ranking,
    tie_of,
    tied_to,
    whole,
)
from askgraph.router.grammar.categories import (
    FIELD,
    NOUN,
    OBJECT,
    PREFIX,
    QUESTION,
    THING,
)
from askgraph.router.grammar.graphs.categories import DEGREE
from askgraph.router.grammar.graphs.roles import upward
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import (
    graphs_of,
    has_hierarchy,
)
from askgraph.router.meaning.marks import Remark, Taken
from askgraph.router.meaning.ties import (
    Links,
    Tie,
    count_of_links,
    network,
    onward,
)
from askgraph.router.meaning.values import (
    Determiner,
    Head,
    Limit,
    Measure,
    Ranking,
    Thing,
    head_of,
    is_named,
    negated,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@DEGREE.rule("LINKS", "isles: Which port has the most routes?")
def of_links(c: Context, head: Head, said: Phrase[Links]) -> Plan:
    links = said()
    from_head(c, head, links.tie)
    require(links.side != "any" or not is_role(c, typed(c).words[-1]), "the noun is of nodes")
    return count_of_links(links)


@DEGREE.rule(
    "distinct? ROLE linked_word? LIMIT?",
    "isles: Which task has the most dependents?",
    "isles: Which tasks have no dependents with a crew over 5?",
)
def of_role(c: Context, head: Head, role: Phrase[Tie], modifier: Phrase[Limit] | None) -> Plan:
    require(not typed(c).after.opens("describing"), "what follows narrows those that are counted")
    tie = tie_of(from_head(c, head, role()))
    if modifier is None:
        return count_tied(c, tie, None)
    require(not typed(c, modifier).opens("'of|'for|'to|'from|'by"), "that is the role's owner")
    thing = Thing(tie.end)
    return count_tied(c, tie, limited(c, thing, alone(modifier(head_of(thing)))))


@DEGREE.rule(
    "NOUN", "isles: Which province has the most districts?", cost=costs.MENTION, needs=has_hierarchy
)
def of_members(c: Context, head: Head, noun: Phrase[Thing]) -> Plan:
    """In a hierarchy, a thing has those of a kind that are below it."""
    thing = noun()
    require(thing.type == head.type and thing.limit.conditions, "no kind of the head's is named")
    require(not thing.role and not is_named(thing) and thing.plural, "no kind is named")
    return count_tied(c, tie_of(from_head(c, head, upward(c, head.type).back())), thing)


@DEGREE.rule("NOUN STATE 'them|'it|'him|'her", "isles: Which region has the most regions under it?")
def in_state_with(c: Context, head: Head, noun: Phrase[Thing], state: Phrase[Tie]) -> Plan:
    return count_tied(c, tie_of(from_head(c, head, state().back())), noun())


def _had(head: Head) -> Head:
    require(head.link in ("with", "object") and is_plain_head(head), "the head does not have them")
    return Head(head.type)


@OBJECT.rule(
    "$most|extreme number_of? DEGREE",
    "isles: Which task has the fewest dependents?",
    "isles: Which task has the highest number of dependents?",
)
def the_most(c: Context, head: Head, end: str, degree: Phrase[Plan]) -> Limit:
    require(typed(c).opens("most") or typed(c).has("number_of"), "it may be the greatest of them")
    return ranking(head.type, degree(_had(head)), end == "+")


@OBJECT.rule(
    "DETERMINER? $at_all? DEGREE",
    "isles: Which tasks have at least 2 dependents?",
    "isles: Which ports have no routes?",
    "isles: List the regions with nothing broader",
)
def so_many(
    c: Context,
    head: Head,
    determiner: Phrase[Determiner] | None,
    sign: str | None,
    degree: Phrase[Plan],
) -> Limit:
    said, count = determiner() if determiner else Determiner("some"), degree(_had(head))
    require(said.kind in ("some", "no", "count") and not (determiner and sign), "that is no number")
    if said.count:
        return passing(c, head.type, count, said.count)
    if isinstance(count, Aggregate):
        limit = where(Apply("exists", (count.of,)))
    else:
        limit = where(Apply(">", (count, Const((Decimal(0),)))))
    return negated(limit) if said.kind == "no" or sign == "-" else limit


@OBJECT.rule("LINKS $at_end TARGET", "isles: Which ports have a route into Dunmore?")
def linked(c: Context, head: Head, said: Phrase[Links], side: str, target: Phrase[Limit]) -> Limit:
    """A link to X leads from the head, and one from X leads to it."""
    tie = said().tie
    require(typed(c, said).after.opens("'with") or side != "any", "the link is of something else")
    tie = tie if side == "in" else tie.back() if side == "out" else tie.either_way()
    return target(from_head(c, _had(head), tie))


@OBJECT.rule("TARGET 'as its? ROLE", "isles: Which tasks have Survey as a dependency?")
@OBJECT.rule("role=ROLE be|'of? TARGET", "kin: Who has the nationality Norway?")
def in_role(c: Context, head: Head, target: Phrase[Limit], role: Phrase[Tie]) -> Limit:
    tie, owner = role(), replace(head, link="with") if head.link == "whose" else head
    require(not (tie.repeats and typed(c, role).after.opens("'of")), "that is another's role")
    return target(from_head(c, _had(owner), tie))


@OBJECT.rule("ROLE PREDICATE", "kin: List those whose spouse was born in Bergen")
def whose_role(c: Context, head: Head, role: Phrase[Tie], predicate: Phrase[Limit]) -> Limit:
    require(head.link == "whose", "a statement needs 'whose'")
    require(not typed(c).before.ends("'s"), "the role is of the thing before it")
    tie = tie_of(from_head(c, replace(head, link=""), role()))
    thing = Thing(tie.end)
    return tied_to(c, tie, limited(c, thing, alone(predicate(head_of(thing)))))


@THING.rule("THING 'by number_of? DEGREE", "isles: top 2 ports by number of routes")
def ranked_by(c: Context, things: Phrase[Thing], degree: Phrase[Plan]) -> Thing:
    thing = things()
    said = thing.limit.ranking or decline("nothing before 'by' is ranked")
    require((said.by is None and said.count > 1) or not thing.plural, "the ranking has no count")
    by = measure(thing.type, degree(Head(thing.type)))
    order = Ranking(by, said.descending, said.count)
    return replace(thing, limit=replace(thing.limit, ranking=order), modified=True)


@QUESTION.rule(
    "ask|what? be? $function? number_of? DEGREE per|'of each? THING",
    "isles: What is the average number of dependencies per task?",
    "isles: number of routes out per port",
)
@QUESTION.rule(
    "how_many degree=DEGREE do|be each? function=average? THING have",
    "isles: How many routes does Arvik have?",
    "isles: How many dependents does each task have?",
    "isles: How many neighbours does the average port have?",
)
def how_many_had(
    c: Context, function: Function | None, degree: Phrase[Plan], things: Phrase[Thing]
) -> Query:
    """For one node, for each, or over them all."""
    require(function or typed(c).has("number_of"), "no number is asked for")
    thing, each = things(), typed(c, degree).after.has("per|each")
    require(not thing.role, "the noun says at which end the links are counted")
    nodes, count = nodes_of(c, thing, thing.type), degree(Head(thing.type))
    if is_named(thing):
        require(not (function or each or thing.plural), "no one thing is named")
        return Project(None, (substitute(count, nodes),))
    if function:
        return Project(None, (Aggregate(function, nodes, count),))
    require(each or not typed(c).ends("have"), "it may be for each, or for all together")
    return Project(nodes, (THIS, count))


@FIELD.rule("$score", "isles: Which port has the highest in-degree?", cost=costs.MENTION)
def score(c: Context, name: str) -> Measure:
    tie = whole(c, c.choose(list(graphs_of(c.schema).whole), "no links join things of one type"))
    c.mark(Taken(c.span, f"the {c.said(c.span)} of each node"))
    return replace(measure(tie.start, _score(c, name, tie)), path=None)


def _score(c: Context, name: str, tie: Tie) -> Plan:
    if name in ("degree", "in", "out"):
        return count_of_links(
            Links(tie, "any" if name == "degree" else "in" if name == "in" else "out")
        )
    if name == "depth":
        return Explore("depth", THIS, upward(c, tie.start).arcs)
    return Explore(cast(GraphOperation, name), THIS, network(tie))


@PREFIX.rule(
    "$well_connected",
    "isles: What is the most connected port?",
    "isles: What is the most central port?",
)
def best_connected(c: Context, head: Head, end: str) -> Limit:
    if typed(c).words[-1] in graph_class("vaguely_connected"):
        c.mark(Remark("doubt", "It goes by neighbours. Ask for betweenness or PageRank by name."))
    tie = tie_of(from_head(c, head, whole(c, head.type).either_way()))
    return ranking(head.type, Aggregate("count", onward(tie, THIS)), end == "+")


@PREFIX.rule("TIE_LACK", "isles: Which ports are isolated?")
def lacking(c: Context, head: Head, word: Phrase[Tie]) -> Limit:
    tie = word()
    from_head(c, head, tie)
    return negated(tied_to(c, tie, Thing(tie.end)))


@NOUN.rule("TIE_END", "isles: List the dead ends")
def without_tie(c: Context, word: Phrase[Tie]) -> Thing:
    tie = word()
    return Thing(tie.start, lacking(c, Head(tie.start), word), plural=typed(c).is_plural)
