"""A column of counts, spoken of by its plural: "as many wins as", "a total of 3 goals"."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Function, Operator
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import adds_up, is_number, is_tally, is_unique, totalled
from askgraph.router.composing.conditions import equals, negation
from askgraph.router.composing.figures import added_up, applied
from askgraph.router.composing.limits import merge, narrowed
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.testing import tested
from askgraph.router.composing.things import each_of
from askgraph.router.grammar.categories import ADJUNCT, ASKED, OBJECT, PREDICATE, SIDES
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Other,
    Quantity,
    Request,
    Test,
    Thing,
    Value,
    Verb,
    is_named,
    where,
)
from askgraph.router.mentions.sheet import is_a_sheet
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase


@OBJECT.rule(
    "as_many STUFF 'as THING do|have?",
    "Fenland_Regatta: Which club won the same number of gold medals as Ely?",
    "Which suppliers have the same number of products as Kirishima Leaf?",
)
def as_many_as(c: Context, head: Head, stuff: Phrase[Quantity], things: Phrase[Thing]) -> Limit:
    other = things()
    require(
        other.type == head.type and other.limit != NO_LIMIT and not (other.facet or head.taken),
        "it is not compared with another of its kind",
    )
    alike = head.facet in (None, each_of(other).facet) or is_unique(c, head)
    require(alike, "the other is a value of another column")
    c.floating("other")
    same = tested(c, head, added_up(c, stuff()), Test("=", (Other(other),)))
    return merge(c, same, where(negation(equals(THIS, sets.elements(c, other)))))


@OBJECT.rule(
    "$more STUFF than 'any|'every|'all NOUN?",
    "Fenland_Regatta: Which club won more bronze medals than any other?",
)
def more_than_any(
    c: Context, head: Head, end: str, stuff: Phrase[Quantity], noun: Phrase[Thing] | None
) -> Limit:
    require(c.floating("other"), "no 'other' leaves the head itself out")
    if noun:
        peers = noun()
        require(
            (peers.type, peers.facet, peers.limit) == (head.type, head.facet, NO_LIMIT),
            "the others are not all of its kind",
        )
    return ranked(c, head, added_up(c, stuff()), end == "+")


@OBJECT.rule("'total 'of TEST FIELD", "Fenland_Regatta: Which club has a total of 3 silver medals?")
def a_total_of(c: Context, head: Head, test: Phrase[Test], field: Phrase[Measure]) -> Limit:
    measure = field()
    require(is_number(c, measure) and not measure.function, "it is no amount")
    return tested(c, head, replace(measure, implied=measure.implied or "sum"), test())


@ASKED.rule(
    "opening $most amount|'number? 'of? FIELD LIMIT?",
    "Fenland_Regatta: What is the most gold medals won?",
    cost=costs.UNUSUAL,
)
def the_most_of(
    c: Context, end: str, field: Phrase[Measure], modifier: Phrase[Limit] | None
) -> Request:
    measure = field()
    counts = is_tally(c, replace(measure.thing, facet=measure.value))
    require(counts and not measure.function, "it is no column of counts")
    function: Function = "maximum" if end == "+" else "minimum"
    most = totalled(c, function, replace(measure, implied=None), c.span)
    limited = applied(c, most, modifier) if modifier else most
    require(
        isinstance(limited, Measure)
        and not (limited.thing.limit.splits or limited.thing.spoken)
        and all(x.where and not x.path for x in limited.thing.limit.conditions),
        "the most that each of some things has may be a total",
    )
    return figure(c, limited)


@ADJUNCT.rule("$compare ATTRIBUTE 'of VALUE", "lamps: How many lamps are under the price of 30?")
def under_the_age_of(
    c: Context, head: Head, operator: Operator, field: Phrase[Measure], value: Phrase[Value]
) -> Limit:
    bound = value()
    require(bound.number is not None, "what follows is whose it is, and no number")
    return tested(c, head, field(), Test(operator, (bound,)))


@ASKED.rule("THING VERB how_many FIELD", "Fenland_Regatta: Ely and Manea won how many gold medals?")
@ASKED.rule("THING VERB FIELD 'of only? how_many|what", "Fenland_Regatta: Ely has a rank of what?")
def how_much_last(
    c: Context, things: Phrase[Thing], word: Phrase[Verb], field: Phrase[Measure]
) -> Request:
    thing, measure = things(), field()
    require(word().frame.event is None, "the verb says more than 'have'")
    require((thing.type, thing.facet) == (measure.thing.type, None), "they do not have it")
    if is_named(thing) and not (thing.plural or measure.function):
        return Request(thing, (replace(measure, path=()),))
    require(adds_up(c, measure), "it is no count")
    return figure(c, replace(narrowed(c, measure, thing.limit), function="sum"))


@SIDES.rule(
    "between|'for|'in|from ATTRIBUTE NUMBER 'and|until|versus NUMBER",
    "Fenland_Regatta: What is the difference in silver between rank 1 and 2?",
    needs=is_a_sheet,
)
def two_numbered(
    c: Context, head: Head, field: Phrase[Measure], first: Phrase[Value], second: Phrase[Value]
) -> tuple[Limit, Limit]:
    column = field()
    require(is_unique(c, replace(column.thing, facet=column.value)), "it does not number the rows")
    one, other = (tested(c, head, column, Test("=", (x(),))) for x in (first, second))
    return one, other


@PREDICATE.rule(
    "have|be TITLE 'been? 'in|'on|'at? ARGUMENTS?",
    "Otters_season: How many games have the Otters been in?",
    needs=is_a_sheet,
)
def was_in(c: Context, head: Head, title: Phrase[str], rest: Phrase[Limit] | None) -> Limit:
    """The sheet's subject is in every row."""
    title()
    return rest(replace(head, link="")) if rest else Limit()
