"""Places in an order of merit, where one column holds them: "came third", "the top-ranked".

Beside a place, a verb such as "finish" is light, so the rules for clauses do the rest.
"""

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Operator
from askgraph.router.composing.attributes import attribute, is_number, number
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.ranking import count_of, ranked
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import ARGUMENT, ASKED, OBJECT, PREFIX, VALUE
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
from askgraph.router.mentions.sheet import has_places, places_of
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed

PLACE = Category[Test]("PLACE")  # third, 3rd place or better, the top 5


def _place(c: Context, head: Head) -> Measure:
    """The column of places, where the words before or in the phrase say that it is meant."""
    words = typed(c)
    said = words.has("in_place|ranks") or words.before.ends("placed 'in|'at? the?")
    said = said or (words.opens("'top") and words.before.ends("'in|'within the?"))
    require(said, "nothing says that it is a place")
    name = places_of(c.schema.by_name[head.type]) or decline("no one column holds their places")
    c.mark(Taken((c.span[0], c.span[0]), f"the attribute {name}"))
    return attribute(head.type, name, ())


def _at(operator: Operator, place: int) -> Test:
    return Test(operator, (number(place),))


@PLACE.rule(
    "ORDINAL in_place|ranks? $or_so?",
    "Fenland_Regatta: Which club finished third?",
    "Fenland_Regatta: Which clubs placed 2nd or worse?",
    needs=has_places,
)
@PLACE.rule(
    "operator=ahead_of ORDINAL in_place?",
    "Fenland_Regatta: How many clubs finished better than 3rd place?",
    needs=has_places,
)
def nth(c: Context, place: Phrase[int], operator: Operator | None) -> Test:
    return _at(operator or "=", place())


@PLACE.rule(
    "ORDINAL ,|'or PLACE", "Fenland_Regatta: Which clubs came 1st or 3rd?", needs=has_places
)
def one_or_another(c: Context, place: Phrase[int], others: Phrase[Test]) -> Test:
    rest = others()
    require(rest.operator in ("=", "or"), "the others are no single places")
    return Test("or", tests=(_at("=", place()), *(rest.tests or (rest,))))


@PLACE.rule(
    "'top NUMBER in_place?",
    "Fenland_Regatta: total gold of the clubs in the top 2 places",
    needs=has_places,
)
def among_the_first(c: Context, digits: Phrase[Value]) -> Test:
    require(not c.is_followed_by("by", "TYPE", "ATTRIBUTE"), "it goes on to say of what")
    return _at("<=", count_of(digits()))


@OBJECT.rule("PLACE", "Fenland_Regatta: Which club is in second place?")
@ARGUMENT.rule("PLACE", "Fenland_Regatta: Which clubs did not finish first?")
@PREFIX.rule("PLACE", "Fenland_Regatta: What is the gold of the third place club?")
def came_nth(c: Context, head: Head, place: Phrase[Test]) -> Limit:
    return tested(c, head, _place(c, head), place())


@ARGUMENT.rule(
    "'in? $standing in_place?", "Fenland_Regatta: Which club came in last?", needs=has_places
)
@OBJECT.rule(
    "$standing in_place", "Fenland_Regatta: Which club is in last place?", needs=has_places
)
@PREFIX.rule(
    "$standing ranks|in_place", "Fenland_Regatta: What is the top-ranked club?", needs=has_places
)
def came_at_an_end(c: Context, head: Head, end: str) -> Limit:
    require(not typed(c).ends("'top") or not c.is_followed_by("NUMBER"), "a number follows")
    return ranked(c, head, _place(c, head), end == "-")


@PREFIX.rule("'top NUMBER", "Fenland_Regatta: Which are the top 2 clubs?", needs=has_places)
def the_first_few(c: Context, head: Head, digits: Phrase[Value]) -> Limit:
    """A table that opens with places has said by what."""
    entity = c.schema.by_name[head.type]
    opening = set(entity.attributes[0].label.split())
    require(opening <= listed("grammar", "a_place"), "it opens with no places")
    require(head.spoken and head.facet is None, "no rows are named")
    said = typed(c).after.has("by|prep|describing|have|most|extreme")
    require(not said and not typed(c).before.has("by|most|extreme"), "it may say by what")
    name = places_of(entity) or decline("no one column holds their places")
    c.mark(Taken((c.span[0], c.span[0]), f"the attribute {name}"))
    return tested(c, head, attribute(head.type, name, ()), _at("<=", count_of(digits())))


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
