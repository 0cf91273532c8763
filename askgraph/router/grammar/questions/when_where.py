"""Questions that ask for a time, a length of time or a place."""

from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.composing.attributes import attribute
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import limited, narrowed
from askgraph.router.composing.linking import date_of, relate
from askgraph.router.grammar.amounts.durations import (
    days_between,
    days_to,
    in_time_unit,
    moment_of_verb,
)
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions.how_many import whole_event
from askgraph.router.grammar.things.nouns import possessed
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.values import (
    Limit,
    Measure,
    Request,
    Thing,
    Verb,
    head_of,
    is_named,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


@ASKED.rule(
    "'when aux OBJECT aux? $latest? VERB ARGUMENTS? $latest?",
    "When did order 1001 ship?",
    "When did Molen Markt last place an order?",
)
def when(
    c: Context,
    doer: Phrase[Limit],
    before: str | None,
    word: Phrase[Verb],
    rest: Phrase[Limit] | None,
    after: str | None,
) -> Request:
    head, thing = whole_event(c, doer, word, rest)
    path, column = date_of(c, head)
    frame = head.frame or decline("the verb has no event")
    require(
        frame.taught or frame.entire or column in frame.attributes,
        "the verb has no date of its own",
    )
    moment = attribute(end_of(path, head.type), column, path)
    if end := before or after:
        moment = replace(moment, function="maximum" if end == "+" else "minimum")
    return Request(thing, (moment,), distinct=not (is_named(thing) or thing.spoken))


@ASKED.rule(
    "'when aux NOUN VERB LIMIT",
    "When did the orders ship whose customer is in Spain?",
    cost=costs.UNUSUAL,
)
def when_those(
    c: Context, noun: Phrase[Thing], word: Phrase[Verb], later: Phrase[Limit]
) -> Request:
    thing = noun()
    require(typed(c, later).opens("that|whose"), "what follows is no relative clause")
    thing = limited(c, thing, later(head_of(thing)))
    return when(c, Said(noun.span, lambda head: relate(c, head, thing)), None, word, None, None)


@ASKED.rule("'when aux THING VERB its NOUN", "When did Molen Markt have its first order?")
def when_had(c: Context, owner: Phrase[Thing], word: Phrase[Verb], noun: Phrase[Thing]) -> Request:
    require(word().frame.event is None, 'the verb says more than "have"')
    return when_was(c, Said(c.span, lambda _: possessed(c, owner, noun)), None)


@ASKED.rule("'when aux THING VERB?", "When was the latest order?", cost=costs.UNUSUAL)
def when_was(c: Context, things: Phrase[Thing], word: Phrase[Verb] | None) -> Request:
    thing = things()
    require(
        thing.facet is None and (word is None or word().frame.idle),
        "a column, or a verb with a date of its own",
    )
    path, column = date_of(c, head_of(thing))
    require(not c.world.joins.to_many(path), "the thing has many dates")
    return Request(thing, (attribute(end_of(path, thing.type), column, path),))


@ASKED.rule(
    "'where be REQUEST",
    "Where is the city of Molen Markt?",
    "!Where is the credit limit of Molen Markt?",
    cost=costs.UNUSUAL,
)
def which_place(c: Context, wanted: Phrase[Request]) -> Request:
    request = wanted()
    for column in request.columns:
        name = attribute_of(column.value) if isinstance(column, Measure) else None
        require(
            isinstance(column, Measure) and name and c.world.is_place(column.thing.type, name),
            "a column asked for is no place",
        )
    return request


@ASKED.rule("'where aux THING VERB? prep?", "Where is Molen Markt based?")
def where_is(c: Context, things: Phrase[Thing], word: Phrase[Verb] | None) -> Request:
    thing = things()
    require(
        thing.facet is None and (word is None or word().frame.event is None),
        'a column, or a verb that says more than "is"',
    )
    entity = c.schema.by_name[thing.type]
    hops, column = c.schema.resolve(thing.type, entity.place or "")
    owner = c.schema.by_name[hops[-1].end] if hops else entity
    names = [
        x.name
        for x in owner.attributes
        if c.world.is_place(owner.name, x.name) and x.kind == "text" and x.name != owner.naming
    ]
    said = any(each.path == hops and each.named for each in thing.limit.conditions)
    if hops and said and thing.limit.ranking:
        return asking(thing)  # "where is the deepest lake in Peru": the country has been said
    if column is None and hops and c.world.type_words(owner.name) & nouns("place"):
        return Request(thing, (Measure(Thing(owner.name, spoken=False), THIS, path=hops),))
    require(column or names, "the thing has no place")
    return Request(
        thing, tuple(attribute(owner.name, name, hops) for name in ([column] if column else names))
    )


@ASKED.rule(
    "how_many|how 'days|long aux it? take to VERB THING",
    "How many days did it take to ship order 1003?",
)
@ASKED.rule(
    "how_many|how 'days|long aux THING take to be|get? word=VERB",
    "How long did order 1003 take to ship?",
    "!How long did Sencha take to ship?",
)
def how_long_to(c: Context, word: Phrase[Verb], things: Phrase[Thing]) -> Request:
    measure, thing = days_to(c, Said(c.span, lambda _: moment_of_verb(c, word))), things()
    require(thing.type == measure.thing.type, "the verb is about other things")
    measure = measure if typed(c).has("'days") else in_time_unit(c, measure, None)
    return Request(thing, (replace(measure, path=()),))


@ASKED.rule(
    "how_many 'days aux? dummy|there|elapsed? from|between MOMENT until|'and MOMENT LIMIT?",
    "How many days are there between the order date and the shipped date of order 1003?",
)
def how_many_days(
    c: Context, first: Phrase[Measure], last: Phrase[Measure], rest: Phrase[Limit] | None
) -> Request:
    measure = days_between(c, first(), last())
    measure = narrowed(c, measure, rest(head_of(measure.thing))) if rest else measure
    own = Measure(Thing(measure.thing.type, spoken=False), measure.value, path=())
    return Request(measure.thing, (own,))
