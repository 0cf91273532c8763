"""The facts that a graph holds of a node: where, when and how, and whose work it is."""

from askgraph.english.graph_kinds import has_trait, sorts_at
from askgraph.english.inflection import singular
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Apply,
    Combine,
    Const,
    Filter,
    Operator,
    Project,
    Query,
    free_parts,
    walk,
)
from askgraph.router.composing.limits import limited
from askgraph.router.composing.ties import (
    among,
    from_head,
    nodes_of,
    settled,
    thing_of,
    tie_of,
    tied_to,
)
from askgraph.router.grammar.categories import ADJUNCT, ASKED, PREDICATE, QUESTION, THING
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import (
    graphs_of,
    has_graph,
    has_works,
)
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.ties import Tie, onward, union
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
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


def _led_to(c: Context, tie: Tie, owner: Thing) -> Request:
    return asking(thing_of(tie.end, onward(tie, nodes_of(c, owner, tie.start))))


@ASKED.rule("'where aux THING TIE_PLACE", "kin: Where was Tova Lind's spouse born?")
@ASKED.rule("'how|'why aux? THING TIE_MANNER", "kin: How did Arne Holt die?")
def where_it_was(c: Context, owner: Phrase[Thing], place: Phrase[Tie]) -> Request:
    tie = place()
    require(not tie.steps[1:], "the nearest place is asked for")
    return _led_to(c, tie.exact(), owner())


@ASKED.rule(
    "what THING aux THING TIE_PLACE", "kin: What country was Arne Holt born?", cost=costs.UNUSUAL
)
def which_place(
    c: Context, kind: Phrase[Thing], owner: Phrase[Thing], place: Phrase[Tie]
) -> Request:
    return in_which(c, place, kind, owner)


@THING.rule("TIE_OPENING THING 's TIE_CLOSING", "kin: What is the place of Arne Holt's birth?")
def parted(c: Context, opening: Phrase[Tie], owner: Phrase[Thing], closing: Phrase[Tie]) -> Thing:
    tie = opening()
    require(tie == closing(), "the two words are of different nouns")
    return thing_of(tie.end, onward(tie, nodes_of(c, owner(), tie.start)), plural=False)


@ASKED.rule("be THING NAMED 'or NAMED", "kin: Is Sigrid Lind male or female?", needs=has_graph)
def one_or_other(
    c: Context, owner: Phrase[Thing], first: Phrase[Thing], second: Phrase[Thing]
) -> Request:
    graphs, thing, one = graphs_of(c.schema), owner(), first()
    ends = thing.type, one.type
    ties = [x.tie for x in graphs.all if x.name in graphs.bare and (x.tie.start, x.tie.end) == ends]
    require(len(ties) == 1 and thing.type != one.type == second().type, "no one fact has the two")
    return _led_to(c, ties[0], thing)


@ASKED.rule(
    "'where aux THING STATE|TIE_VERB",
    "kin: Where is Liv Holt from?",
    "kin: Where does Liv Holt come from?",
)
def where_from(c: Context, owner: Phrase[Thing], word: Phrase[Tie]) -> Request:
    require(typed(c).ends("'from"), "no origin is asked for")
    return _led_to(c, word().exact(), owner())


@QUESTION.rule(
    "what_time aux THING TIE_TIME 'in?",
    "kin: When was Holt Marine founded?",
    "kin: What year was Holt Marine founded?",
)
def when_it_was(c: Context, owner: Phrase[Thing], time: Phrase[Tie]) -> Query:
    tie = time()
    require(not (tie.end and typed(c).has("'year")), "what is recorded may be more than a year")
    return Project(onward(tie, nodes_of(c, owner(), tie.start)), (THIS,))


@ADJUNCT.rule(
    "TIE_TIME $in_time NUMBER",
    "kin: Which companies were founded before 1970?",
    "kin: List the companies founded in 1962",
)
def at_that_time(
    c: Context, head: Head, time: Phrase[Tie], operator: Operator, year: Phrase[Value]
) -> Limit:
    tie, number = time(), year().number
    require(not tie.end, "what is recorded is no number")
    from_head(c, head, tie)
    return where(Apply(operator, (onward(tie, THIS), Const((number or decline("no year"),)))))


@ASKED.rule("prep ASKED", "kin: To whom is Arne Holt married?", needs=has_graph)
def fronted(c: Context, asked: Phrase[Request]) -> Request:
    request = asked()
    require(c.has(Applied("fronted")), "the preposition is no relation's")
    return request


@ASKED.rule("TIE_STATE what THING be THING", "kin: In which country is Bergen?")
def in_which(c: Context, state: Phrase[Tie], kind: Phrase[Thing], owner: Phrase[Thing]) -> Request:
    tie, thing = settled(c, state()), kind()
    require(thing.type == tie.end, "the relation does not lead to such things")
    return asking(limited(c, thing, among(onward(tie, nodes_of(c, owner(), tie.start)))))


@ASKED.rule(
    "THING be? STATE|TIE_VERB who|what THING?",
    "kin: Holt Marine was founded by whom?",
    "kin: Tova Lind wrote which books?",
)
@ASKED.rule("THING be ROLE 'of who|what THING?", "kin: Tova Lind is the author of which books?")
def asked_last(
    c: Context, owner: Phrase[Thing], word: Phrase[Tie], kind: Phrase[Thing] | None
) -> Request:
    tie = settled(c, word().back() if typed(c, word).after.opens("'of") else word())
    starts = nodes_of(c, owner(), tie.start)
    found = onward(tie if kind else tie.exact(), starts)
    if typed(c).has("'also"):  # the author of Salt also wrote others than Salt
        known = [x for x in walk(starts) if isinstance(x, Filter) and x.of == All(tie.end)]
        known = [x for x in known if any(isinstance(y, Const) for y in free_parts(x.where))]
        found = Combine("difference", found, union(known)) if known else found
    thing = kind() if kind else Thing(tie.end, plural=True)
    require(thing.type == tie.end and thing.facet is None, "the relation leads to no such things")
    return asking(limited(c, thing, among(found)))


@PREDICATE.rule(
    "have|share same? ROLE as|'of|'with THING",
    "kin: Who has the same parents as Tova Lind?",
    "kin: Who shares a parent with Tova Lind?",
)
def alike(c: Context, head: Head, role: Phrase[Tie], other: Phrase[Thing]) -> Limit:
    require(typed(c).until(role).has("same") or typed(c).opens("share"), "nothing is shared")
    tie = tie_of(from_head(c, head, role().exact()))
    known = nodes_of(c, other(), tie.start)
    return among(Combine("difference", onward(tie.back(), onward(tie, known)), known))


@ASKED.rule("'whose TIE_NOUN be THING", "kin: Whose child is Liv Holt?")
def whose(c: Context, role: Phrase[Tie], owner: Phrase[Thing]) -> Request:
    thing = owner()
    require(is_named(thing), "what follows may describe the role")
    return _led_to(c, settled(c, role()).back(), thing)


@ADJUNCT.rule(
    "'in|'of|'with NAMED TIE_NOUN",
    "kin: Which companies are in the shipping industry?",
    "kin: List the companies of the aviation sector",
)
def with_fact(c: Context, head: Head, named: Phrase[Thing], role: Phrase[Tie]) -> Limit:
    tie = role()
    require(not tie.joins_peers, "the noun may be of the thing that is named")
    from_head(c, head, tie)
    return tied_to(c, tie, named())


def _authorship(c: Context, works: str) -> Tie:
    return c.choose([x for x in graphs_of(c.schema).works if x.start == works], "nothing made them")


@THING.rule("owner=THING 's NOUN", "kin: List Tova Lind's books", needs=has_works)
def works_of(c: Context, owner: Phrase[Thing], noun: Phrase[Thing]) -> Thing:
    thing = noun()
    tie = _authorship(c, thing.type)
    require(_is_work(c, noun), "the noun is no kind of work")
    made = onward(tie.back(), nodes_of(c, owner(), tie.end))
    return replace(limited(c, thing, among(made)), modified=False)


@ASKED.rule("'whose NOUN PREDICATE", "kin: Whose books are set in Bergen?", needs=has_works)
def whose_works(c: Context, noun: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    require(_is_work(c, noun), "the noun is no kind of work")
    thing = noun()
    return _led_to(c, _authorship(c, thing.type), limited(c, thing, predicate(head_of(thing))))


def _is_work(c: Context, noun: Phrase[Thing]) -> bool:
    graphs = graphs_of(c.schema)
    sorts = {label for _, label in graphs.sorts.get((singular(typed(c, noun).words[-1]),), ())}
    made = (x.kind for x in graphs.all if x.kind and has_trait(x.kind, "made"))
    return any(sorts & sorts_at(kind, "tails") for kind in made)
