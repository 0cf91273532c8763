"""A relation as a verb or a state, from either end, and what it may lead to."""

from askgraph.english.graph_kinds import has_trait
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Aggregate, All, Plan, Project, Query
from askgraph.reasoning.scopes import restrict, substitute
from askgraph.router.composing.conditions import equals
from askgraph.router.composing.limits import alone, limited, merge
from askgraph.router.composing.ties import (
    count_tied,
    each_named,
    from_head,
    nodes_of,
    passing,
    ranking,
    tie_of,
    tied_to,
    weights,
)
from askgraph.router.grammar.categories import (
    ADJUNCT,
    ASKED,
    COMPLEMENT,
    LIMIT,
    PREDICATE,
    PREFIX,
    QUESTION,
    THING,
)
from askgraph.router.grammar.graphs.categories import BOUND, STATE, TARGET
from askgraph.router.grammar.graphs.roles import listed_or_counted, restricted, upward
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import (
    has_graph,
)
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.ties import Tie, TieHead, is_reference, links_from
from askgraph.router.meaning.values import (
    Determiner,
    Head,
    Limit,
    Request,
    Test,
    Thing,
    head_of,
    negated,
)
from askgraph.router.mentions.graphs import nodes_spoken_of
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@TARGET.rule(
    "DETERMINER? THING",
    "isles: Which tasks depend on Survey?",
    "isles: Which tasks depend on both Survey and Permit?",
    "isles: Which tasks depend on no tasks?",
    "isles: Which tasks depend on more than 1 task?",
)
def determined(
    c: Context, head: Head, determiner: Phrase[Determiner] | None, things: Phrase[Thing]
) -> Limit:
    """ "A and B" is both of them."""
    said, thing, tie = determiner() if determiner else Determiner("some"), things(), tie_of(head)
    require(said.kind not in ("every", "only"), f"{said.kind!r} is more than some")
    if said.count:
        return passing(c, head.type, count_tied(c, tie, thing), said.count)
    if said.kind == "no":
        return negated(tied_to(c, tie, thing))
    require(thing.quantifier != "all" or not thing.plural, "'all' is more than some")
    require(not (typed(c).opens("any") and each_named(thing)[1:]), "'any of' is not both")
    parts = [tied_to(c, tie, each) for each in each_named(thing)]
    require(parts[1:] or said.kind != "both", "'both' needs two things")
    return Limit(tuple(x for part in parts for x in part.conditions))


@TARGET.rule(
    "$at_all",
    "isles: Which tasks depend on anything?",
    "isles: Which tasks does nothing depend on?",
)
def at_all(c: Context, head: Head, sign: str) -> Limit:
    return _said(tied_to(c, tie_of(head), Thing(tie_of(head).end)), sign == "-")


@TARGET.rule("COUNT others_word?", "isles: Which tasks need at least 2 others?", cost=costs.MENTION)
def so_many(c: Context, head: Head, count: Phrase[Test]) -> Limit:
    return passing(c, head.type, count_tied(c, tie_of(head), None), count())


@TARGET.rule(
    "$most THING? others_word?",
    "isles: Which task depends on the most tasks?",
    "isles: Which task is needed by the most others?",
)
def the_most(c: Context, head: Head, end: str, things: Phrase[Thing] | None) -> Limit:
    value = count_tied(c, tie_of(head), things() if things else None)
    return ranking(head.type, value, end == "+")


@TARGET.rule(
    "TARGET but not 'on|'to|'by|'with|'in|'of|'from? TARGET",
    "isles: Which tasks depend on Survey but not on Permit?",
)
def one_but_not(c: Context, head: Head, first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    return merge(c, first(head), negated(alone(second(head))))


BOUND.includes(
    "only? by_means only? MEANS only?",
    "isles: Which ports can Arvik reach by road only?",
    "isles: Which ports can reach Elvan only by road?",
)


@BOUND.rule("BOUND BOUND", "isles: Which ports can Arvik reach by road within 2 hops?")
def both_bounds(c: Context, first: Phrase[Tie], second: Phrase[Tie]) -> Tie:
    means, bound = sorted((first(), second()), key=lambda each: bool(each.bound))
    require(bound.bound and not means.bound, "one is not a means and the other a bound")
    return within(means, bound)


@TARGET.rule("TARGET BOUND", "isles: Which ports can reach Garth within 2 hops?")
def bounded(c: Context, head: Head, target: Phrase[Limit], bound: Phrase[Tie]) -> Limit:
    return target(TieHead(head.type, tie=within(tie_of(head), bound())))


def within(tie: Tie, bound: Tie) -> Tie:
    """The tie, no further than the bound and by the links that it counts."""
    require(
        tie.repeats and not tie.bound and bound.start == tie.start, "the relation cannot repeat"
    )
    narrower = restricted(tie, bound)
    return replace(narrower.weighing(bound.arcs[0].weight), bound=bound.bound)


def _said(limit: Limit, denied: object) -> Limit:
    return negated(alone(limit)) if denied else limit


@PREDICATE.rule(
    "do|have|'can? $not? TIE_VERB TARGET",
    "isles: Which tasks do not depend on Survey?",
)
def as_subject(
    c: Context, head: Head, denied: str | None, word: Phrase[Tie], target: Phrase[Limit]
) -> Limit:
    require(not head.link, "a preposition leaves the head no subject")
    return _said(target(from_head(c, head, word())), denied)


@PREDICATE.rule(
    "do|have|'can? TARGET do|have|'can? $not? TIE_VERB BOUND?",
    "isles: What does Opening depend on?",
)
@LIMIT.rule(
    "TARGET do|have|'can? $not? TIE_VERB BOUND?",
    "isles: List the tasks Opening needs",
    cost=costs.UNUSUAL,
)
def as_object(
    c: Context, head: Head, subject: Phrase[Limit], denied: str | None, word: Phrase[Tie],
    bound: Phrase[Tie] | None,
) -> Limit:  # fmt: skip
    require(not head.link, "the head has a preposition of its own")
    tie = within(word(), bound()) if bound else word()
    return _said(subject(from_head(c, head, _for_any(c, tie).back())), denied)


def _for_any(c: Context, tie: Tie) -> Tie:
    """ "What is X part of" asks for the next one up, and "which era" for the one of that kind."""
    if not typed(c).before.ends("what|who"):
        return tie
    require(not tie.around_at or not tie.steps[1:], "no kind of place is asked for")
    next_up = tie.depth == "soft" and tie.kind != "dependencies"
    return replace(tie.exact(), depth="one") if next_up else tie.exact()


STATE.includes(
    "TIE_STATE", "isles: Is Skerries part of Realm?", "isles: Which counties are part of Realm?"
)


STATE.includes("TIE_DONE 'by", "isles: Which tasks are required by Opening?")


@STATE.rule(
    "BOUND away? $below_by|'of|'from",
    "isles: Which ports are within 2 hops of Calder?",
    "isles: Which regions are 2 levels below Realm?",
)
def so_far_off(c: Context, bound: Phrase[Tie], way: str) -> Tie:
    """Links are followed from the thing that is named, and both ways in a hierarchy."""
    tie = bound()
    require(tie.bound, "no distance is given")
    if way in ("up", "down"):
        tie = replace(upward(c, tie.start), bound=tie.bound)
        return tie if way == "up" else tie.back()
    return tie.either_way() if has_trait(tie.kind, "upward") else tie.back()


@STATE.rule(
    "'reachable|'accessible|'reached BOUND 'from",
    "isles: Which ports are reachable by road from Arvik?",
)
def reachable(c: Context, bound: Phrase[Tie]) -> Tie:
    return replace(bound(), depth="deep").back()


@ADJUNCT.rule(
    "STATE TARGET",
    "isles: Which tasks are dependent on Permit?",
    "isles: List the ports reachable from Dunmore",
    "isles: List the tasks depending on Permit",
    "isles: Is Pilings depending on Survey?",
)
@PREDICATE.rule(
    "might_be STATE TARGET",
    "isles: Which ports can be reached by Elvan?",
    "isles: What would be affected by Permit?",
)
def in_state(c: Context, head: Head, state: Phrase[Tie], target: Phrase[Limit]) -> Limit:
    tie = state()
    require(head.link in ("", "be"), "the head has a preposition of its own")
    return target(from_head(c, head, tie))


@PREDICATE.rule("be? TARGET be? $not? STATE", "isles: Which province is Skerries in?")
def state_of_other(
    c: Context, head: Head, subject: Phrase[Limit], denied: str | None, state: Phrase[Tie]
) -> Limit:
    require(not head.link and typed(c).until(state).has("be"), "the clause has no 'is'")
    return _said(subject(from_head(c, head, _for_any(c, state()).back())), denied)


@ASKED.rule(
    "$what|who|how_many|'where PREDICATE",
    "isles: What depends on Permit?",
    "kin: How many are married to Arne Holt?",
    "isles: Where can I go from Dunmore?",
    cost=costs.MENTION,
    needs=has_graph,
)
def which_nodes(c: Context, word: str, predicate: Phrase[Limit]) -> Request:
    """A relation's own words say what type is asked for."""
    require(word != "where" or typed(c, predicate).opens("'can|'could"), "no journey follows")
    c.charge(costs.LIGHT_VERB * (word == "how_many"))
    return listed_or_counted(c, word, all_nodes(c, predicate))


@THING.rule(
    "everyone|'everything|ones LIMIT",
    "isles: List everything that depends on Survey",
    needs=has_graph,
)
def all_nodes(c: Context, modifier: Phrase[Limit]) -> Thing:
    owners = nodes_spoken_of(c.world, c.setting.question)
    thing = Thing(c.choose(owners, "no relation of a graph is named"), plural=True)
    limit = modifier(head_of(thing))
    require(
        c.has(Applied(f"tie from {thing.type}")),
        "nothing is said of a relation from such things",
    )
    return replace(limited(c, thing, limit), modified=True)


@PREFIX.rule("$most TIE_DONE", "isles: What are the top 2 most needed tasks?")
@COMPLEMENT.rule(
    "word=TIE_DONE $most|often?",
    "isles: Which task is required the most?",
    "isles: Which tasks are never required?",
)
def done_to(c: Context, head: Head, end: str | None, word: Phrase[Tie]) -> Limit:
    require(end or not typed(c).after.opens("'by"), "the verb has a subject")
    tie = tie_of(from_head(c, head, word()))
    if end:
        return ranking(head.type, count_tied(c, tie, None), end == "+")
    c.charge(costs.MENTION)
    return tied_to(c, tie, Thing(tie.end))


def _times(c: Context, tie: Tie, starts: Plan, ends: Plan) -> Plan:
    """How often the tie joins them: the links' count or, where they have one, their strength."""
    require(len(tie.arcs) == len(tie.steps) == 1, "more than one kind of link is counted")
    require(not is_reference(tie.arcs[0]), "the link is there or not")
    arc, strengths = tie.arcs[0], weights(c, tie, "strength")
    links = restrict(links_from(arc, starts), equals(substitute(arc.head, THIS), ends))
    return Aggregate("sum", links, c.choose(strengths)) if strengths else Aggregate("count", links)


@PREDICATE.rule(
    "$often? TIE_VERB THING $often?",
    "isles: Which port most often links to Arvik?",
    "isles: Which port links to Arvik most often?",
)
def most_often(
    c: Context,
    head: Head,
    early: str | None,
    word: Phrase[Tie],
    things: Phrase[Thing],
    late: str | None,
) -> Limit:
    require(bool(early) != bool(late), "it is not said once how often")
    tie, thing = tie_of(from_head(c, head, word())), things()
    times = _times(c, tie, THIS, nodes_of(c, thing, tie.end))
    most = ranking(head.type, times, "+" in (early, late))
    return replace(tied_to(c, tie, thing), ranking=most.ranking)


@QUESTION.rule(
    "how_many times aux THING TIE_VERB|STATE THING",
    "isles: How many times does Arvik link to Elvan?",
    "isles: How many times is Survey needed by Pilings?",
)
@QUESTION.rule(
    "how_many times aux THING be? TIE_DONE", "isles: How many times has Survey been required?"
)
def how_often(
    c: Context, first: Phrase[Thing], word: Phrase[Tie], second: Phrase[Thing] | None
) -> Query:
    require(second or typed(c).has("be"), "the verb is not passive")
    tie = word()
    starts = nodes_of(c, first(), tie.start)
    ends = nodes_of(c, second(), tie.end) if second else All(tie.end)
    return Project(None, (_times(c, tie, starts, ends),))
