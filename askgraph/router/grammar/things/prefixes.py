"""What may stand before a noun: a value, another noun, a condition, a flag or a participle."""

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.router.composing.attributes import has_flags, is_flag
from askgraph.router.composing.clauses import clause
from askgraph.router.composing.limits import alone, coordinated
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.testing import present, tested
from askgraph.router.grammar.categories import ARGUMENT, PREFIX
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Test,
    Thing,
    Value,
    Verb,
    negated,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said


@PREFIX.rule("NAMED", "List the French customers")
def value_before(c: Context, head: Head, named: Phrase[Thing]) -> Limit:
    return relate(c, replace(head, near=False), named())


@PREFIX.rule(
    "NOUN",
    "How many French customer orders are there?",
    "!List the customer products",
    cost=costs.UNUSUAL,
)
def noun_before(c: Context, head: Head, noun: Phrase[Thing]) -> Limit:
    thing = noun()
    require(
        head.spoken and thing.facet is None and thing.limit.ranking is None and not thing.plural,
        "only a singular, unranked type stands before a noun",
    )
    path = way(c, head, thing)
    # "Train stations" are a kind of station, and not just those that have a train.
    require(
        thing.limit != NO_LIMIT or len(path) <= 2 - c.world.joins.to_many(path),
        "the noun before names a kind, and is too far to be a link",
    )
    return along(c, head, path, thing)


@PREFIX.rule("NUMBER ATTRIBUTE", "List the 2 tier parcels", "!List the 2 tiers parcels")
@PREFIX.rule("field=ATTRIBUTE NUMBER", "List the tier 2 parcels", cost=costs.UNUSUAL)
def amount_before(c: Context, head: Head, digits: Phrase[Value], field: Phrase[Measure]) -> Limit:
    """ "Five star hotels", "2 bedroom flats"."""
    measure = field()
    require(
        head.spoken and not measure.thing.plural and not measure.generic,
        "the attribute is plural or vague, or no noun follows",
    )
    return tested(c, replace(head, near=False), measure, Test("=", (digits(),)))


@PREFIX.rule("CONDITION", "List the late orders", "!List the late customers")
@ARGUMENT.rule("CONDITION", "Which orders shipped late?")
def named_condition(c: Context, head: Head, condition: Phrase[Thing]) -> Limit:
    thing = condition()
    path = way(c, replace(head, link="", near=False), thing)
    require(
        not c.world.joins.to_many(path), "the condition is of something that the noun has many of"
    )
    return along(c, head, path, thing)


@PREFIX.rule("ATTRIBUTE", "List the discontinued products", needs=has_flags)
def flag(c: Context, head: Head, field: Phrase[Measure]) -> Limit:
    measure = field()
    require(is_flag(c, measure), "the attribute is not yes/no")
    path = way(c, replace(head, link="", near=False), measure.thing)
    require(
        not c.world.joins.to_many(path), "the attribute is of something that the noun has many of"
    )
    return present(c, head, replace(measure, path=path))


@PREFIX.rule("VERB", "How many shipped orders are there?", cost=costs.UNUSUAL)
def participle(c: Context, head: Head, word: Phrase[Verb]) -> Limit:
    verb = word()
    if (
        verb.base in listed("grammar", "on_record")
        and verb.form == "past"
        and verb.frame.event is None
    ):
        require(not verb.links, "the verb leads to something else")
        return NO_LIMIT
    require(
        verb.form == "past" and verb.frame.event is not None,
        "the verb is not the past participle of an event",
    )
    return alone(clause(c, head, verb, "object", (), denied=False))


@PREFIX.rule(
    "UNDONE",
    "How many unhired employees are there?",
    "!How many unsupplied products are there?",
    cost=costs.UNUSUAL,
)
def undone(c: Context, head: Head, word: Phrase[Verb]) -> Limit:
    verb = word()
    require(
        verb.frame.event == head.type and verb.form == "past",
        "the verb is not a past participle about this type",
    )
    require(verb.frame.state or verb.frame.attributes, "nothing records whether it was done")
    return negated(alone(participle(c, head, Said(word.span, lambda _: verb))))


@PREFIX.rule("NAMED VERB", "List the Kirishima Leaf supplied products")
def done_by(c: Context, head: Head, named: Phrase[Thing], word: Phrase[Verb]) -> Limit:
    verb = word()
    require(verb.form == "past", "the verb is not a past participle")
    doer = Said(named.span, lambda event: relate(c, event, named()))
    return clause(c, head, verb, "object", [(doer, "subject")], denied=False)


@PREFIX.rule("non PREFIX", "List the non-French customers")
def non(c: Context, head: Head, prefix: Phrase[Limit]) -> Limit:
    return negated(alone(prefix(head)))


@PREFIX.rule("PREFIX or PREFIX", "How many late or unshipped orders are there?", cost=costs.UNUSUAL)
def either_prefix(c: Context, head: Head, first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    one, other = first(head), second(head)
    timed = {any(x.period for x in side.conditions) for side in (one, other)}
    require(len(timed) == 1, "a period is no alternative to a value")
    return coordinated(c, one, "or", other, head.grouped)
