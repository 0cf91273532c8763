"""Places in an order of merit, where one column holds them: "came third", "the top-ranked"."""

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Operator
from askgraph.router.composing.attributes import attribute, is_number, number
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.ranking import count_of, ranked
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import ADJUNCT, ASKED, PREDICATE, PREFIX, VALUE
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Taken
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Request,
    Test,
    Thing,
    Value,
    head_of,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def _place(c: Context, head: Head) -> Measure:
    names = [
        x.name
        for x in c.schema.by_name[head.type].attributes
        if x.kind == "number" and set(x.label.split()) <= listed("grammar", "a_place")
    ]
    require(len(names) == 1, "no one column holds their places")
    c.mark(Taken((c.span[0], c.span[0]), f"the attribute {names[0]}"))
    return attribute(head.type, names[0], ())


@PREDICATE.rule("aux? placed 'in? ORDINAL in_place?", "Fenland_Regatta: Which club finished third?")
@ADJUNCT.rule("'in ORDINAL in_place", "Fenland_Regatta: Which club is in second place?")
@PREFIX.rule("ORDINAL in_place|ranks", "Fenland_Regatta: What is the gold of the third place club?")
def came_nth(c: Context, head: Head, place: Phrase[int]) -> Limit:
    return tested(c, head, _place(c, head), Test("=", (number(place()),)))


@PREDICATE.rule("aux? placed 'in? $standing in_place?", "Fenland_Regatta: Which club came in last?")
@PREFIX.rule("$standing ranks|in_place", "Fenland_Regatta: What is the top-ranked club?")
def came_at_an_end(c: Context, head: Head, end: str) -> Limit:
    return ranked(c, head, _place(c, head), end == "-")


@PREDICATE.rule(
    "aux? placed 'in 'top NUMBER in_place?", "Fenland_Regatta: Which clubs finished in the top 2?"
)
@ADJUNCT.rule(
    "'in 'top NUMBER in_place?", "Fenland_Regatta: total gold of the clubs in the top 3 places"
)
def among_the_first(c: Context, head: Head, digits: Phrase[Value]) -> Limit:
    require(not c.is_followed_by("by", "TYPE", "ATTRIBUTE"), "it goes on to say of what")
    return tested(c, head, _place(c, head), Test("<=", (number(count_of(digits())),)))


@PREFIX.rule("'top NUMBER", "Fenland_Regatta: Which are the top 2 clubs?")
def the_first_few(c: Context, head: Head, digits: Phrase[Value]) -> Limit:
    """A table that opens with places has said by what."""
    first = c.schema.by_name[head.type].attributes[0]
    require(set(first.label.split()) <= listed("grammar", "a_place"), "it opens with no places")
    require(head.spoken and head.facet is None, "no rows are named")
    said = typed(c).after.has("by|prep|describing|have|most|extreme")
    require(not said and not typed(c).before.has("by|most|extreme"), "it may say by what")
    return tested(c, head, _place(c, head), Test("<=", (number(count_of(digits())),)))


@ASKED.rule(
    "what NOUN be|comes 'right|'immediately|'just? $next_to NUMBER",
    "Fenland_Regatta: What rank comes after 2?",
)
def the_next(c: Context, noun: Phrase[Thing], operator: Operator, digits: Phrase[Value]) -> Request:
    values = noun()
    own = Measure(replace(values, facet=None), values.facet)
    require(values.facet and is_number(c, own) and not typed(c, noun).is_plural, "it is no number")
    beyond = tested(c, head_of(own.thing), replace(own, path=()), Test(operator, (digits(),)))
    nearest = replace(
        narrowed(c, own, beyond), function="minimum" if operator == ">" else "maximum"
    )
    return figure(c, nearest)


@VALUE.rule("'# NUMBER", "Fenland_Regatta: Which club has the rank #2?", cost=costs.MENTION)
def numbered(c: Context, digits: Phrase[Value]) -> Value:
    require(typed(c, digits).words[0].isdigit(), "it is no place")
    return digits()
