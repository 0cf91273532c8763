"""Days between dates."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply
from askgraph.router.composing.attributes import attribute
from askgraph.router.composing.conditions import at, follow
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.linking import date_of
from askgraph.router.composing.paths import way
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import ARGUMENT, FIELD, MOMENT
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
    head_of,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed


def days_between(c: Context, first: Measure, last: Measure) -> Measure:
    if first.thing.type != last.thing.type:
        swap = c.choose([False, True])
        near, far = (last, first) if swap else (first, last)
        path = way(c, Head(near.thing.type, spoken=False), far.thing)
        require(
            not c.world.joins.to_many(path) and far.thing.limit == NO_LIMIT,
            "the other date is not one plain date for each row",
        )
        far = replace(near, value=at(far.value or THIS, follow(c, THIS, path)))
        first, last = (far, near) if swap else (near, far)
    ends = first.value or THIS, last.value or THIS
    require(
        ends[0] != ends[1] and all(c.world.shape(end, first.thing.type).dated for end in ends),
        "the two ends are not two different dates",
    )
    return replace(narrowed(c, first, last.thing.limit), value=Apply("days", ends), generic=False)


@FIELD.rule(
    "days from|between MOMENT until|'and MOMENT",
    "What is the average number of days between order date and shipped date?",
)
def days(c: Context, first: Phrase[Measure], last: Phrase[Measure]) -> Measure:
    return days_between(c, first(), last())


@FIELD.rule("days to MOMENT", "What is the average days to ship?")
def days_to(c: Context, end: Phrase[Measure]) -> Measure:
    last = end()
    path, column = date_of(c, head_of(last.thing))
    require(not path, "the rows have no date of their own to count from")
    return days_between(c, attribute(last.thing.type, column), last)


MOMENT.includes("FIELD", "What is the average number of days between order date and shipped date?")


@MOMENT.rule("EVENT", "What is the average days from order date to shipment?", cost=costs.UNUSUAL)
@MOMENT.rule("VERB", "What is the average days to ship?", cost=costs.UNUSUAL)
def moment_of_verb(c: Context, word: Phrase[Verb]) -> Measure:
    frame = word().frame
    path, column = date_of(
        c, Head(frame.event or decline("the verb has no event to date"), frame=frame)
    )
    require(not c.world.joins.to_many(path), "one row has many such dates")
    return attribute(path[-1].end if path else frame.event or "", column)


@FIELD.rule(
    "days|time it? take|takes|took? to VERB THING",
    "What is the average time to ship an order?",
    "!What is the average time to ship a supplier?",
)
def days_to_do(c: Context, word: Phrase[Verb], things: Phrase[Thing]) -> Measure:
    measure, thing = days_to(c, Said(c.span, lambda _: moment_of_verb(c, word))), things()
    require(
        thing.type == measure.thing.type and thing.facet is None,
        "the things are not those that the verb dates",
    )
    if typed(c).opens("time") and not typed(c).has("days"):  # whole days would hide the hours
        ends = getattr(measure.value, "operands", ())
        require(
            all(c.world.shape(end, thing.type).kind == "date" for end in ends),
            "whole days would hide the hours between timestamps",
        )
    return narrowed(c, measure, thing.limit)


@ARGUMENT.rule("within NUMBER 'days|'day", "How many orders shipped within 3 days?")
@ARGUMENT.rule("'in count=COUNT 'days", "How many orders shipped in more than 10 days?")
def so_soon(
    c: Context, head: Head, digits: Phrase[Value] | None, count: Phrase[Test] | None
) -> Limit:
    """The days are counted from the row's own date to the verb's."""
    require(head.frame and head.frame.event, "no verb says which date the days run to")
    test = count() if count else Test("<=", ((digits or decline("no number of days is given"))(),))
    require(
        test.operator != "=", "so many days may be exactly that many, or at most"
    )  # "in 3 days" may be exactly, or at most
    path, column = date_of(c, head)
    require(not path, "the verb's date is not the row's own")
    measure = days_to(c, Said(c.span, lambda _: attribute(head.type, column)))
    return tested(c, head, replace(measure, path=()), test)
