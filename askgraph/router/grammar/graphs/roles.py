"""A relation as a noun: "the dependents of X", "X's parent's spouse", "friends in common"."""

from functools import reduce

from askgraph.english.folding import split_identifier
from askgraph.english.graph_kinds import graph_class
from askgraph.english.inflection import singular
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Combine,
    Const,
    Explore,
    Filter,
    Follow,
    Plan,
    Rank,
    walk,
)
from askgraph.reasoning.scopes import conjuncts, restrict
from askgraph.router.composing.attributes import counted
from askgraph.router.composing.limits import limited
from askgraph.router.composing.ties import (
    among,
    each_named,
    from_head,
    nodes_of,
    settled,
    shared_by,
    thing_of,
    tie_of,
    tied_to,
)
from askgraph.router.grammar.categories import ASKED, NOUN, PREDICATE, THING
from askgraph.router.grammar.graphs.categories import ROLE
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.graphs import (
    graphs_of,
    has_hierarchy,
)
from askgraph.router.meaning.ties import Tie, is_reference, onward, union
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Head,
    Limit,
    Request,
    Thing,
    is_named,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


@ROLE.rule(
    "TIE_NOUN TYPE?",
    "isles: What are the dependencies of Dredging?",
    "isles: What are the dependent tasks of Survey?",
)
def by_noun(c: Context, word: Phrase[Tie], noun: Phrase[Thing] | None) -> Tie:
    tie = word()
    if noun:
        thing = noun()
        require(not _is_plural(c, word) and thing.limit == NO_LIMIT, "they are two nouns")
        require(thing.type == tie.end and not thing.role, "the relation leads to no such things")
    return tie


@ROLE.rule("TIE_NOUN 'of TIE_NOUN", "isles: List Garth's neighbours of neighbours")
def twice_over(c: Context, last: Phrase[Tie], first: Phrase[Tie]) -> Tie:
    """ "Friends of friends" leave out the person whose friends they are."""
    outer, inner = last(), first()
    require(outer == inner and inner.repeats and inner.depth == "one", "the two nouns differ")
    return replace(inner, steps=inner.steps * 2, others=True)


@ROLE.rule("MEANS TIE_NOUN", "isles: What are the ferry destinations from Arvik?")
def by_means(c: Context, means: Phrase[Tie], noun: Phrase[Tie]) -> Tie:
    return restricted(noun(), means())


def restricted(tie: Tie, means: Tie) -> Tie:
    """The tie, by just the links that `means` goes along."""
    rows = {(arc.tail, arc.head): arc.of for arc in (*means.arcs, *means.back().arcs)}
    own = [(x, rows[x.tail, x.head]) for x in tie.arcs if (x.tail, x.head) in rows]
    step = tuple(
        replace(x, of=restrict(x.of, *conjuncts(of.where)) if isinstance(of, Filter) else x.of)
        if of != x.of
        else x
        for x, of in own
    )
    require(step and len(tie.steps) == 1, "the relation is not made of such links")
    return replace(tie, steps=(step,))


Chains = tuple[
    tuple[Tie, ...], ...
]  # an uncle is a parent's brother, or a parent's sister's husband


def _words_of_names(nodes: Plan) -> list[str]:
    names = {name for x in walk(nodes) if isinstance(x, Const) for name in x.values}
    return [word for name in names for word in split_identifier(str(name))]


def _is_plural(c: Context, role: Phrase[object]) -> bool:
    return any(singular(word) != word for word in typed(c, role).words)


@THING.rule(
    "ROLE|TIE_CHAINS 'of|'for|'from|'in THING",
    "isles: What are the dependents of Survey?",
    "kin: Who is the uncle of Kai Lind?",
)
@THING.rule(
    "owner=THING 's ROLE|TIE_CHAINS",
    "isles: List Garth's neighbours",
    "isles: Which of Arvik's neighbours have a population over 1000?",
    "kin: Who is Arne Holt's mother-in-law?",
)
@NOUN.rule("owner=NAMED ROLE", "isles: Survey dependents", cost=costs.UNUSUAL)
def of_owner(c: Context, role: Phrase[Tie | Chains], owner: Phrase[Thing]) -> Thing:
    said, thing = role(), owner()
    chains = ((settled(c, said),),) if isinstance(said, Tie) else said
    tie = chains[0][0]
    if typed(c, role).after.until(owner).reads("'from"):
        require(tie.kind == "routes", "only a destination is 'from' somewhere")
    if typed(c, role).after.until(owner).reads("'in"):
        require(tie.kind in graph_class("within_work"), "the noun is not 'in' what has it")
    twice = typed(c, owner).opens("'" + typed(c, role).words[-1]) and _is_plural(c, role)
    c.charge(costs.LOOSE * twice)  # "friends of friends" is one noun
    owners = nodes_of(c, thing, tie.start)
    if owner.span < role.span and not is_named(thing):
        plain = typed(c, owner).words.count("of") <= _words_of_names(owners).count("of")
        require(plain, "\"the child of Ann's husband\" is the husband's")
    nodes = union([reduce(lambda last, link: onward(link, last), x, owners) for x in chains])
    found = thing_of(chains[0][-1].end, nodes, _is_plural(c, role) or thing.plural)
    # What follows "the children of people" is said of the people.
    return replace(found, modified=role.span < owner.span and not is_named(thing))


@NOUN.rule("ROLE", "isles: How many tasks are prerequisites?", cost=costs.UNUSUAL)
def anyones(c: Context, role: Phrase[Tie]) -> Thing:
    """All that are some node's: "the singers"."""
    tie = role()
    require(not typed(c).after.opens("'of|'for"), "the noun is of what follows")
    require(not typed(c).before.ends("'s|its|'whose"), "the noun is of what went before")
    (arc, *more), plural = tie.arcs, _is_plural(c, role)
    asked = typed(c).before.reads("what") and typed(c).after.opens("be") and not plural
    c.charge(costs.UNUSUAL * asked)  # "which nationality is Ann" asks for hers
    plain = not (more or tie.after or tie.steps[1:] or is_reference(arc))
    if plain and isinstance(arc.head, Follow) and isinstance(arc.of, All):
        links = Condition((arc.head.hop.back(),), firm=True)
        return Thing(tie.end, Limit((links,)), role=arc.head.hop, plural=plural)
    return Thing(
        tie.end, tied_to(c, replace(tie.back(), depth="one"), Thing(tie.start)), plural=plural
    )


@THING.rule(
    "held_in_common ROLE 'of|'for|between THING",
    "isles: What are the common neighbours of Brenna and Calder?",
    "!isles: What are the common neighbours of Brenna?",
)
@THING.rule(
    "ROLE shared|held_in_common 'of|'to|between? THING",
    "isles: List the dependencies shared by Pilings and Breakwater",
)
@THING.rule(
    "ROLE that? THING having_in_common", "isles: List the neighbours Brenna and Calder share"
)
def in_common(c: Context, role: Phrase[Tie], owners: Phrase[Thing]) -> Thing:
    tie = settled(c, role())
    return thing_of(tie.end, shared_by(c, tie, owners()))


@ASKED.rule(
    "$what|how_many shared=held_in_common? ROLE do THING verb=have|having_in_common",
    "isles: Which dependencies does Opening have?",
    "isles: Which dependencies do Pilings and Breakwater have in common?",
    "isles: How many mutual neighbours do Brenna and Calder have?",
)
@ASKED.rule("$what ROLE be THING 'in?", "kin: Which nationality is Liv Holt?")
def which_it_has(
    c: Context,
    word: str,
    role: Phrase[Tie],
    owner: Phrase[Thing],
    shared: str | None,
    verb: str | None,
) -> Request:
    if shared or verb == "having_in_common":
        return listed_or_counted(c, word, in_common(c, role, owner))
    tie, thing = settled(c, role()), owner()
    require(not tie.joins_peers or typed(c).ends("'have"), "that asks which of them it is")
    c.charge(costs.UNUSUAL * typed(c).ends("'in"))  # that may be a relation of its own
    require(len(each_named(thing)) == 1, "several things may have them apart or in common")
    require(is_named(thing) or not thing.plural, "each of many things has its own")
    return listed_or_counted(c, word, thing_of(tie.end, onward(tie, nodes_of(c, thing, tie.start))))


def listed_or_counted(c: Context, word: str, thing: Thing) -> Request:
    return figure(c, counted(thing)) if word == "how_many" else asking(thing)


@THING.rule(
    "lowest_common ROLE 'of|'for|between THING",
    "isles: What is the lowest common ancestor of Skerries and Saltmarsh?",
)
def lowest_common(c: Context, role: Phrase[Tie], owners: Phrase[Thing]) -> Thing:
    """One of the things may itself be above the others."""
    tie = replace(role(), depth="deep")
    require(tie.repeats and not tie.mutual, "the relation is no hierarchy")
    starts = [nodes_of(c, each, tie.start) for each in each_named(owners())]
    require(starts[1:], "only two or more things have an ancestor in common")
    common, *rest = (Combine("union", each, onward(tie, each)) for each in starts)
    for each in rest:
        common = Combine("intersection", common, each)
    return thing_of(tie.end, Rank(common, Explore("depth", THIS, tie.arcs)), plural=False)


@PREDICATE.rule(
    "be|'appear 'as? both? ROLE 'and ROLE",
    "isles: Which tasks are both a dependency and a dependent?",
)
def in_both_roles(c: Context, head: Head, first: Phrase[Tie], second: Phrase[Tie]) -> Limit:
    ties = [tie_of(from_head(c, head, each().back())) for each in (first, second)]
    return Limit(tuple(x for tie in ties for x in tied_to(c, tie, Thing(tie.end)).conditions))


@THING.rule("NOUN 'of THING", "isles: List the districts of Mainland", needs=has_hierarchy)
def members_below(c: Context, noun: Phrase[Thing], owner: Phrase[Thing]) -> Thing:
    """In a hierarchy, the things of a kind that are "of" another are anywhere below it."""
    thing, top = noun(), owner()
    require(thing.type == top.type and is_named(top), "the two are not of one hierarchy")
    require(thing.limit.conditions and not (is_named(thing) or thing.role), "no kind is named")
    tie = settled(c, upward(c, thing.type))
    return limited(c, thing, among(onward(tie.back(), nodes_of(c, top, tie.end))))


def upward(c: Context, owner: str) -> Tie:
    return graphs_of(c.schema).upward.get(owner) or decline("things of that type form no hierarchy")
