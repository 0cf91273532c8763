"""What verbs are asked besides: how it was done, how much a year, and whether it rained."""

from askgraph.english.lists import listed, nouns
from askgraph.frozen import replace
from askgraph.router.composing.attributes import attribute
from askgraph.router.composing.clauses import amounts, clause
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import worth
from askgraph.router.composing.ranking import taught_measure
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import ARGUMENT, ASKED, PREDICATE
from askgraph.router.grammar.questions.how_many import how_much_done
from askgraph.router.meaning.values import Head, Limit, Request, Test, Thing, Verb
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said


@ASKED.rule("'how aux THING VERB", "till: how was receipt 3 paid")
def in_what_way(c: Context, things: Phrase[Thing], word: Phrase[Verb]) -> Request:
    thing, frame = things(), word().frame
    require(frame.event == thing.type and thing.facet is None, "the verb is not of these things")
    ways = [
        name
        for name in frame.attributes
        if c.schema.attribute(thing.type, name).kind == "text"
        if c.world.words(thing.type, name) & nouns("manner")
        or len(c.world.words(thing.type, name)) == 1
    ]
    return Request(thing, (attribute(thing.type, c.choose(ways, "no column says how"), ()),))


@ASKED.rule("what|how_many be THING 'worth", "till: what was receipt 3 worth")
def what_it_came_to(c: Context, things: Phrase[Thing]) -> Request:
    thing = things()
    require(thing.facet is None, "a kind of value has no worth")
    amounts = [
        replace(each, thing=Thing(thing.type, spoken=False), path=())
        for each in worth(c, thing, money_only=False)
    ]
    if not amounts and (thing.type, "value") in c.world.definitions:
        amounts = [taught_measure(c, thing.type, "value")]
    return Request(thing, (c.choose(amounts, "nothing says what it came to"),))


@PREDICATE.rule("aux? 'it VERB ARGUMENTS?", "skies: how many days did it rain in May 2025")
def of_weather(c: Context, head: Head, word: Phrase[Verb], rest: Phrase[Limit] | None) -> Limit:
    verb = word()
    require(verb.frame.some and verb.base in nouns("falling"), "the verb is not of the weather")
    return clause(c, replace(head, link=""), verb, "subject", [(rest, "")], denied=False)


@ASKED.rule("how 'much aux 'it VERB ARGUMENTS?", "skies: how much did it rain in May 2025")
def how_much_fell(c: Context, word: Phrase[Verb], rest: Phrase[Limit] | None) -> Request:
    require(word().base in nouns("falling"), "the verb is not of the weather")
    return how_much_done(c, Said(word.span, lambda _: Limit()), word, rest)


@ARGUMENT.rule("TEST 'per? $grain", "wages: how many employees earn over 40000 a year")
def so_much_a_period(c: Context, head: Head, test: Phrase[Test], grain: str) -> Limit:
    """The period only repeats what the name of the amount says."""
    measure = c.choose(amounts(c, head), "the verb has no amount")
    said = c.world.words(head.type, attribute_of(measure.value) or "")
    require(said & listed("grammar", f"periodic:{grain}"), "the amount is not for that period")
    return tested(c, head, measure, test())
