"""One total for so many of another: per thousand, per head, per event."""

from askgraph.english.lists import header_words, listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Aggregate, Const, Follow
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.router.composing.attributes import adds_up, counted, is_event
from askgraph.router.composing.figures import applied, summed
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import along
from askgraph.router.composing.measuring import amounts_of, converted, durations
from askgraph.router.composing.paths import way
from askgraph.router.grammar.amounts.functions import function_of
from askgraph.router.grammar.categories import AMOUNT, FIELD, FORMULA, REQUEST
from askgraph.router.grammar.frames.frames import FRAME
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.units import unit_named
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Fixed,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    Value,
    head_of,
    is_named,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed

RATE = Category[Quantity]("RATE")  # lines per order


def _total(c: Context, stuff: Phrase[Quantity]) -> Measure:
    total = settled(summed(c, stuff(), always=True))
    if not isinstance(total, Measure) or total.function not in ("sum", "count"):
        decline("only a total or a count is a part of a rate")
    require(total.thing.facet is None or total.value is None, "a kind of value is no total")
    return total


def _quotient(c: Context, above: Measure, below: Measure, size: Phrase[Value] | None) -> Quantity:
    """What narrows the part narrows the whole too, unless it says what the part is."""
    require(above != below, "both are the same figure")
    heads = c.world.words(below.thing.type, _name(below)) if _name(below) else frozenset()
    places = above.value is None and above.thing.type == below.thing.type
    require(
        not (places and heads & listed("measures", "heads")), "the rows are places, and no events"
    )
    same = above.thing.type == below.thing.type and above.value != below.value
    if same and below.thing.limit == NO_LIMIT and above.value is not None:
        below = replace(below, thing=replace(below.thing, limit=above.thing.limit))
    if size is None:
        return Calculation("/", (above, below))
    said = size()
    require(said.number and said.number > 1 and not said.unit, "it is no number of things")
    scaled = Calculation("*", (Fixed(Const((said.number or decline("it is no number"),))), above))
    return Calculation("/", (scaled, below))


@FORMULA.rule(
    "STUFF 'per|for_every NUMBER STUFF",
    "late orders per hundred orders",
    "late orders for every 100 orders",
)
def per_so_many(
    c: Context, above: Phrase[Quantity], size: Phrase[Value], below: Phrase[Quantity]
) -> Quantity:
    whole = _total(c, below)
    require(not whole.thing.modified, "what follows is said of both")
    return _quotient(c, _total(c, above), whole, size)


@FORMULA.rule("STUFF per_head", "bicycles per capita", cost=costs.UNUSUAL)
@FORMULA.rule("per_head STUFF", "per capita bicycles", cost=costs.UNUSUAL)
@FORMULA.rule("STUFF 'per NUMBER heads?", "bicycles per 1000 people")
def per_head(c: Context, above: Phrase[Quantity], size: Phrase[Value] | None) -> Quantity:
    part, heads = _total(c, above), listed("measures", "heads")
    options = [
        replace(each, function="sum")
        for each in amounts_of(c, part.thing.type)
        if _name(each) and (words := c.world.words(each.thing.type, _name(each)))
        if words & heads and words <= heads | listed("measures", "beside heads")
    ]
    own = c.world.words(part.thing.type, _name(part)) if _name(part) and not size else None
    for each in c.schema.by_name[part.thing.type].attributes if own else ():
        stored = each.figure == "rate" and own and own < c.world.words(part.thing.type, each.name)
        require(
            not (stored and each.label.endswith(tuple(header_words("per head")))),
            "the data has it per head",
        )
    return _quotient(c, part, c.choose(options, "the rows have no population"), size)


def _name(measure: Measure) -> str:
    return getattr(measure.value, "attribute", "")


AMOUNT.includes("RATE", "order lines per order in 2024")


@FRAME.rule("ask? ask|opening? RATE SLOTS?", "order lines per order")
def rate_alone(c: Context, rate: Phrase[Quantity], slots: Phrase[Limit] | None) -> Request:
    """Its "per" is no split, so it comes before the frame that would take it for one."""
    return figure(c, applied(c, rate(), slots) if slots else rate())


@RATE.rule("STUFF 'per NOUN", "German freight per order", "order lines per order")
def per_event(c: Context, above: Phrase[Quantity], noun: Phrase[Thing]) -> Quantity:
    """Events have no names to list, so "per order" is what one comes to on average."""
    events, said = noun(), above()
    require(events.facet is None and events.spoken and not events.plural, "it is no one event")
    require(not is_named(events) and not events.limit.ranking, "it is no one event")
    require(is_event(c, events.type), "named things are listed")
    require(
        not typed(c).before.ends("function|percentile|quartile|decile 'of? the?"),
        "the function says how to combine it",
    )
    if not isinstance(said, Measure) or said.function == "sum":
        decline("a total that was asked for is one for each")
    require(said.function or said.implied or adds_up(c, said), "it does not add up")
    part = _total(c, above)
    require(part.value is not None or part.thing.type != events.type, "each is one of itself")
    path = way(c, replace(head_of(part.thing), spoken=False), events)
    require(not c.world.joins.to_many(path), "the amount is not the event's")
    if part.thing.limit != NO_LIMIT:
        own = along(c, head_of(events), back(path), replace(part.thing, spoken=False))
        events = limited(c, events, replace(own, head=None))
    return Calculation("/", (part, counted(events)))


@REQUEST.rule("STUFF", "orders per employee on average")
def on_average(c: Context, stuff: Phrase[Quantity]) -> Request:
    require(c.floating("average"), "no average is asked for")
    total = _total(c, stuff)
    require(any(x.rate for x in total.thing.limit.splits), "it is not per anything")
    require(not typed(c).opens("function"), "it has a function of its own")
    return figure(c, function_of(c, "average", total))


@FIELD.rule("NOUN FIELD 'total|'totals?", "average order quantity total")
def of_a_whole_event(c: Context, noun: Phrase[Thing], field: Phrase[Measure]) -> Measure:
    """ "The average order value" is that of an order's lines together."""
    events, part = noun(), field()
    require(
        typed(c).before.ends("function|extreme|percentile|quartile|decile 'of? the?"),
        "nothing is asked of each event",
    )
    require(typed(c).ends("whole_worth"), "it may be the amount of one line")
    require(events.spoken and not events.facet and is_event(c, events.type), "it is no event")
    require(part.thing.limit == NO_LIMIT and not is_pooled(part.value), "it is no plain amount")
    require(part.implied == "sum" or adds_up(c, part), "it does not add up")
    hops = [x for x in c.schema.hops(events.type) if x.end == part.thing.type != events.type]
    hop = c.choose(list(filter(c.schema.to_many, hops)), "the amount is not that of its parts")
    return Measure(events, Aggregate("sum", Follow(THIS, hop), part.value))


@FORMULA.rule("STUFF 'per UNIT", "total distance per minute", cost=costs.LOOSE)
def per_time_taken(c: Context, above: Phrase[Quantity], unit: Phrase[str]) -> Quantity:
    """A longer unit after "per" is likelier a period to split by."""
    require(unit_named(unit()) in ("seconds", "minutes"), "it is no short unit of time")
    part = _total(c, above)
    taken = c.choose(durations(c, part.thing.type), "nothing says how long the rows took")
    return _quotient(c, part, replace(converted(c, taken, unit()), function="sum"), None)
