"""Questions in the order of a statement, whose question word comes at the end."""

from askgraph.frozen import replace
from askgraph.router.composing.attributes import counted
from askgraph.router.composing.clauses import clause
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.things import anyone
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.limits.modifiers import together
from askgraph.router.grammar.limits.sameness import alike
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.values import Limit, Request, Thing, Verb, head_of, is_named
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


def _whoever(c: Context) -> Thing:
    return anyone(c, person=typed(c).ends("who"))


@ASKED.rule(
    "OBJECT 'both|'each? aux? VERB $prep? what|who THING?",
    "Molen Markt bought which products?",
    "Sencha and Matcha both belong to which category?",
    "Sencha is supplied by whom?",
)
def which_last(
    c: Context,
    doer: Phrase[Limit],
    word: Phrase[Verb],
    link: str | None,
    things: Phrase[Thing] | None,
) -> Request:
    verb, thing = word(), things() if things else _whoever(c)
    passive = verb.form == "past" and typed(c, doer).after.until(word).ends("passive")
    role = "subject" if link == "by" else link or "object"
    said = clause(
        c, head_of(thing), verb, role, [(doer, "object" if passive else "subject")], False
    )
    return asking(limited(c, thing, said))


@ASKED.rule(
    "OBJECT aux? VERB $prep? TYPE",
    "The supplier of Sencha also supplies products",
    "!The supplier of Sencha supplies products",
    cost=costs.UNLIKELY,
)
def which_unsaid(
    c: Context, doer: Phrase[Limit], word: Phrase[Verb], link: str | None, things: Phrase[Thing]
) -> Request:
    """A statement with "also" that ends in a bare noun asks which ones."""
    require("also" in c.setting.floats, 'a statement asks nothing without "also"')
    return which_last(c, doer, word, link, things)


@ASKED.rule("THING VERB ARGUMENTS? with who", "Molen Markt also bought products with whom?")
def with_whom(
    c: Context, things: Phrase[Thing], word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Request:
    head = Thing(things().type)
    parts = [(rest, "object"), (Said(c.span, lambda event: together(c, event, things)), "")]
    return asking(limited(c, head, clause(c, head_of(head), word(), "subject", parts, False)))


@ASKED.rule("THING 'both? be 'both? prep what THING", "Molen Markt is in which city?")
def is_in_which(c: Context, first: Phrase[Thing], things: Phrase[Thing]) -> Request:
    thing = things()
    return asking(limited(c, thing, replace(relate(c, head_of(thing), first()), head=None)))


@ASKED.rule(
    "THING have|share same NOUN as|with what THING",
    "Maison Perrault has the same city as which customers?",
)
def same_as_which(
    c: Context, first: Phrase[Thing], noun: Phrase[Thing], things: Phrase[Thing]
) -> Request:
    thing = things()
    return asking(limited(c, thing, alike(c, head_of(thing), noun(), first())))


@ASKED.rule(
    "THING be NOUN of|for what|who THING?",
    "Tomas Reyl is the manager of which employees?",
    "Tomas Reyl is the manager of whom?",
    "!Sencha is the manager of which employees?",
)
def is_role_of(
    c: Context, named: Phrase[Thing], noun: Phrase[Thing], things: Phrase[Thing] | None
) -> Request:
    thing, role, filler = things() if things else _whoever(c), noun(), named()
    require(role.type == filler.type, "the role is of another type than its holder")
    require(role.facet is None and filler.facet is None, "a column fills no role")
    require(
        "other" not in c.setting.floats or thing.type == role.type, '"other" needs two of one type'
    )
    path = way(c, head_of(thing), role) if "other" not in c.setting.floats else ()
    if thing.type == role.type and "other" in c.setting.floats:
        path = back(way(c, head_of(role), thing))
    require(
        path[-1:] == (role.role,) or not role.role or thing.type != role.type,
        "the way found is not that role",
    )
    return asking(limited(c, thing, along(c, head_of(thing), path, filler)))


@ASKED.rule("OBJECT aux? VERB $prep? 'how many THING", "Luc Ferrand handled how many orders?")
def how_many_last(
    c: Context, doer: Phrase[Limit], word: Phrase[Verb], link: str | None, things: Phrase[Thing]
) -> Request:
    thing = which_last(c, doer, word, link, things).subject
    require(thing.facet is None and not is_named(thing), "a column or a named thing is not counted")
    return figure(c, counted(thing))
