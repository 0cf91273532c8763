"""The time between two dates or timestamps, and ages at a date."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.conversion import DIMENSION_OF
from askgraph.reasoning.algebra.plan import THIS, Apply, Get
from askgraph.router.composing.attributes import attribute, has_births
from askgraph.router.composing.conditions import at, follow
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.linking import date_of, relate
from askgraph.router.composing.measuring import converted
from askgraph.router.composing.paths import way
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.testing import tested
from askgraph.router.composing.timelines import has_dates
from askgraph.router.grammar.categories import AMOUNT, ARGUMENT, FIELD, MOMENT, PREDICATE
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Fault, Remark
from askgraph.router.meaning.units import unit_named
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Head,
    Limit,
    Measure,
    Quantity,
    Test,
    Thing,
    Value,
    Verb,
    head_of,
)
from askgraph.router.meaning.world import ages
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


def in_time_unit(c: Context, days_: Measure, word: str | None) -> Measure:
    """The time between the same two ends. With no unit, it is in hours between timestamps."""
    ends = getattr(days_.value, "operands", ())
    timed = any(c.world.shape(end, days_.thing.type).kind == "datetime" for end in ends)
    unit = unit_named(word) if word else "hours" if timed else "days"
    require(DIMENSION_OF.get(unit or "") == "time", "it is no unit of time")
    if unit in ("years", "months"):
        c.mark(Remark("whole_units", f"Only whole {unit} are counted, as for an age."))
        return replace(days_, value=Apply("years" if unit == "years" else "months", ends))
    return converted(c, days_, unit or "")


@FIELD.rule(
    "number_of|time_in? UNIT elapsed? from|between MOMENT until|'and MOMENT",
    "What is the average number of days between order date and shipped date?",
    "What is the average number of weeks between order date and shipped date?",
)
@FIELD.rule(
    "time_between from|between first=MOMENT until|'and last=MOMENT",
    "What is the average time from start time to end time?",
)
def time_between(
    c: Context, unit: Phrase[str] | None, first: Phrase[Measure], last: Phrase[Measure]
) -> Measure:
    return in_time_unit(c, days_between(c, first(), last()), unit() if unit else None)


@FIELD.rule(
    "number_of|time_in? UNIT elapsed? to MOMENT",
    "What is the average weeks to ship?",
    "What is the average days to end?",
    needs=has_dates,
)
@FIELD.rule("time_between 'to|until end=MOMENT", "What is the median time to end?", needs=has_dates)
@FIELD.rule(
    "end=MOMENT time_between",
    "What is the average end duration?",
    cost=costs.UNUSUAL,
    needs=has_dates,
)
def time_to(c: Context, unit: Phrase[str] | None, end: Phrase[Measure]) -> Measure:
    last = end()
    if typed(c).ends("time_between"):  # a timestamp's time is no length of time
        dated = c.world.shape(last.value or THIS, last.thing.type).kind == "date"
        require(
            dated or typed(c).before.ends("function|extreme 'of? the?"), "it may be a time of day"
        )
    return in_time_unit(c, days_to(c, Said(end.span, lambda _: last)), unit() if unit else None)


@FIELD.rule(
    "'age|'ages 'at|'when|'on|'upon we? aux? MOMENT",
    "What is the average age at hire?",
    needs=has_births,
)
def age_at(c: Context, moment: Phrase[Measure]) -> Measure:
    then = moment()
    age = c.choose(ages(c.world, then.thing.type, c.setting.today), "it has no date of birth")
    birth = replace(age, value=getattr(age.value, "operands", (THIS,))[0])
    lived = days_between(c, birth, then)
    return replace(lived, value=Apply("years", getattr(lived.value, "operands", ())))


def days_to(c: Context, end: Phrase[Measure]) -> Measure:
    last = end()
    path, column = date_of(c, head_of(last.thing))
    require(not path, "the rows have no date of their own to count from")
    return days_between(c, attribute(last.thing.type, column), last)


MOMENT.includes("FIELD", "What is the average number of days between order date and shipped date?")


@MOMENT.rule("EVENT", "What is the average days from order date to shipment?", cost=costs.UNUSUAL)
@MOMENT.rule("VERB", "What is the average days to end?", cost=costs.UNUSUAL)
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
    measure = in_time_unit(c, measure, "days" if typed(c).has("days") else None)
    return narrowed(c, measure, thing.limit)


@ARGUMENT.rule("within VALUE", "How many orders shipped within 3 days?", needs=has_dates)
@ARGUMENT.rule(
    "'in|'after test=TEST",
    "How many orders shipped in more than 10 days?",
    "How many orders shipped in under a week?",
    "!How many orders shipped in 3 days?",
    needs=has_dates,
)
def so_soon(c: Context, head: Head, most: Phrase[Value] | None, test: Phrase[Test] | None) -> Limit:
    """The time is counted from the row's own date to the verb's."""
    require(head.frame and head.frame.event, "no verb says which date the time runs to")
    found = test() if test else Test("<=", ((most or decline("no time is given"))(),))
    unit = next((x.unit for x in found.operands if isinstance(x, Value) and x.unit), None)
    require(DIMENSION_OF.get(unit_named(unit) or "") == "time", "it is no length of time")
    path, column = date_of(c, head)
    require(not path, "the verb's date is not the row's own")
    measure = days_to(c, Said(c.span, lambda _: attribute(head.type, column)))
    if found.operator == "=":
        message = f"{c.said(c.span)!r} may be exactly that long, or at most. Say 'within'."
        c.mark(Fault("unsupported", message, c.span))
    short = unit_named(unit) in ("seconds", "minutes", "hours")
    measure = converted(c, measure, unit if unit and short else "days")
    return tested(c, head, replace(measure, path=()), found)


@PREDICATE.rule("aux? VERB NOUN? $soonest", "Which employee ships orders fastest?", needs=has_dates)
@PREDICATE.rule(
    "aux? take end=extreme|most 'time? to be|'get? VERB NOUN?",
    "Which employee takes longest to ship orders?",
    needs=has_dates,
)
def soonest(
    c: Context, head: Head, word: Phrase[Verb], noun: Phrase[Thing] | None, end: str
) -> Limit:
    """By the average time from each row's own date to the verb's."""
    require(typed(c).has("soonest|'longest|'shortest|'time"), "it does not say that time ranks")
    measure = in_time_unit(c, days_to(c, Said(c.span, lambda _: moment_of_verb(c, word))), None)
    if noun:
        thing = noun()
        require(thing.type == measure.thing.type and not thing.facet, "the verb dates other things")
        measure = narrowed(c, measure, thing.limit)
    own = head.type == measure.thing.type and head.facet is None
    return ranked(c, head, replace(measure, function=None if own else "average"), end == "+")


@AMOUNT.rule(
    "how_many|number_of? UNIT elapsed? be? there? from|between first=latest one=NOUN? until|'and "
    "last=latest other=NOUN? slots=SLOTS?",
    "days between the first and the last order",
)
@AMOUNT.rule(
    "how_many|number_of? UNIT elapsed? be? there? from|between owner=NAMED 's first=latest "
    "one=NOUN? until|'and its? last=latest other=NOUN? slots=SLOTS?",
    "days between Molen Markt's first and last order",
)
def first_to_last(
    c: Context, unit: Phrase[str], owner: Phrase[Thing] | None, first: str,
    one: Phrase[Thing] | None, last: str, other: Phrase[Thing] | None, slots: Phrase[Limit] | None,
) -> Quantity:  # fmt: skip
    things = {each() for each in (one, other) if each}
    require(len(things) == 1 and (first, last) == ("-", "+"), "they are no two ends of one set")
    thing = things.pop()
    require(thing.facet is None and not thing.limit.ranking, "they are no events")
    path, column = date_of(c, head_of(thing))
    require(not path, "they have no date of their own")
    dates = Measure(thing, Get(THIS, column))
    if owner:
        dates = narrowed(c, dates, replace(relate(c, head_of(thing, "of"), owner()), head=None))
    ends = (replace(dates, function="minimum"), replace(dates, function="maximum"))
    if c.world.is_year(thing.type, column):
        require(unit() == "year", "a column of years has no finer grain")
        span = Calculation("-", ends[::-1])
    else:
        require(unit() == "day", "only days are counted between two ends")
        span = Calculation("days", ends)
    return applied(c, span, slots) if slots else span
