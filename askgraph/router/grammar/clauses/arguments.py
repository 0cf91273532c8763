"""What follows a verb: its object, and how much, how often or how lately it was done."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Get, Operator
from askgraph.router.composing.attachment import compares_with_total
from askgraph.router.composing.attributes import attribute, counted, is_unique, number, spreads
from askgraph.router.composing.clauses import amounts
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import how_many_each, quantities
from askgraph.router.composing.limits import alone, firm, merge, narrowed
from askgraph.router.composing.linking import date_of, relate
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.sheets import figures_of_sheet
from askgraph.router.composing.sides import across
from askgraph.router.composing.testing import beyond, in_time, tested
from askgraph.router.grammar.categories import ARGUMENT, ARGUMENTS, COMPLEMENT
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.values import (
    Calculation,
    Head,
    Limit,
    Measure,
    Test,
    Thing,
    head_of,
    is_named,
    negated,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import is_month, is_year


@ARGUMENT.rule(
    "$not? OBJECT",
    "Which customers bought Sencha?",
    "Which customers bought Sencha but not Matcha?",
)
def verb_object(c: Context, head: Head, denied: str | None, thing: Phrase[Limit]) -> Limit:
    require(head.link == "object", "the verb takes no object here")
    return negated(alone(thing(head))) if denied else thing(head)


@ARGUMENT.rule("ADJUNCT", "Which customers ordered in 2024?")
@COMPLEMENT.rule("PREFIX one|ones", "Which product is the cheapest one?")
@ARGUMENTS.rule("ARGUMENT", "Which customers ordered in 2024?")
@COMPLEMENT.rule(
    "ADJUNCT|PREFIX|QUALITY", "Which customers are in France?", "Which orders are late?"
)
def adjunct(c: Context, head: Head, modifier: Phrase[Limit]) -> Limit:
    someone = c.span != modifier.span and typed(c).ends("people")
    require(not (someone and head.facet), "a value is not a person")
    if head.frame is not None:
        # ", excluding returns" is about the whole question, and not the verb before it.
        words = typed(c, modifier)
        c.charge(costs.UNLIKELY * (words.before.ends(",") and words.opens("except|'not")))
    return modifier(head)


@ARGUMENT.rule(
    "'among|'amongst those|ones LIMIT",
    "Which customer has the lowest credit limit among those with at least 5 orders?",
)
def among_those(c: Context, head: Head, modifier: Phrase[Limit]) -> Limit:
    require(not head.taken, "they may be the verb's events")
    return firm(modifier(replace(head, link="", frame=None)))


@ARGUMENTS.rule("ARGUMENT ARGUMENTS", "Which customers bought Sencha in 2024?")
def arguments(c: Context, head: Head, first: Phrase[Limit], rest: Phrase[Limit]) -> Limit:
    one = first(head)
    nested = compares_with_total(one)
    c.charge(costs.HIGH_ATTACHMENT * (nested or head.frame is None or head.frame.event is None))
    dating = is_year(typed(c, rest).words[0]) and typed(c, first).has("but|or")
    c.charge(costs.HIGH_OF * dating)  # "in autumn 2024 but not in spring 2025"
    bare = one.conditions and all(x.where is None for x in one.conditions) and not one.clauses
    c.charge(costs.UNUSUAL * bool(bare and typed(c, rest).opens("'with")))  # "an order with..."
    return merge(c, one, rest(replace(head, link="")))


@ARGUMENT.rule(
    "at|for|in? TEST", "Which employees earn at least 60000?", "!Which customers bought in 2024?"
)
def how_much(c: Context, head: Head, test: Phrase[Test]) -> Limit:
    found, frame = test(), head.frame or decline("there is no verb to measure")
    require(
        frame.event and not any(getattr(x, "period", None) for x in found.operands),
        "the verb has no event, or a period is no amount",
    )
    if typed(c).opens("in"):  # "in" gives a value, where the verb is an attribute's
        require(
            found.operator == "=" and not (frame.taught or frame.entire),
            "a value after 'in' is not how much",
        )
    c.charge(costs.LOOSE * (found.operator in ("=", "or") and not frame.attributes))
    before = typed(c).before.words[-1:]
    if found.operator in ("=", "or") and typed(c, test).before.ends("in|for"):
        require(not is_year(typed(c, test).words[0]), "a year is not an amount")
    require(not any(map(is_month, before)), "the number is a day of the month")  # "April 30"
    if typed(c).words[0].isdigit() and any(map(c.world.names_a_type, before)):
        c.charge(costs.UNLIKELY * (found.operator == "="))  # "order 7" is one order
    years = [word for word in typed(c, test).words if word[0].isdigit()]
    spans = len(years) == 2 and all(map(is_year, years)) and min(years) > "1800"
    require(not typed(c, test).opens("'since|'until|'till"), "it is a time, and no amount")
    c.charge(costs.UNLIKELY * bool(spans and c.world.dates(head.type)))  # "between 2010 and 2019"
    if typed(c, test).opens("in_sequence"):
        return in_time(c, head, found)
    texts = [
        attribute(head.type, name, ())
        for name in frame.attributes
        if c.schema.attribute(head.type, name).kind == "text"
    ]
    return tested(c, head, c.choose(amounts(c, head) + texts, "the verb has no amount"), found)


@ARGUMENT.rule(
    "COUNT|most|extreme number_of? TYPE|people",
    "halls: Which hall seats the most people?",
)
def so_many_people(
    c: Context, head: Head, count: Phrase[Test] | str, kind: Phrase[Thing] | str
) -> Limit:
    """The verb's own figure counts them, and no row stands for each."""
    require(isinstance(kind, str) or c.world.is_person(kind().type), "they are not people")
    measure = c.choose(
        [x for x in amounts(c, head) if _counts_people(c, x)], "no figure counts them"
    )
    if isinstance(count, str):
        return ranked(c, head, measure, count == "+")
    return tested(c, head, measure, count())


def _counts_people(c: Context, measure: Measure) -> bool:
    words = c.world.words(measure.thing.type, attribute_of(measure.value) or "")
    return bool(words & listed("columns", "of people"))


@ARGUMENT.rule("$more SIDES", "Which customers bought more in 2025 than in 2024?")
def more_then(c: Context, head: Head, sign: str, sides: Phrase[tuple[Limit, Limit]]) -> Limit:
    require(typed(c, sides).has("'than"), "nothing says 'than'")
    measure = c.choose(amounts(c, head) or [events(c, head)])
    return tested(c, head, Calculation("-", across(c, measure, sides)), beyond(sign, number(0)))


def events(c: Context, head: Head) -> Measure:
    """How many times the verb's event happened."""
    if head.frame and head.frame.event:
        require(spreads(c, head, ()), "the event happens once to each")
        for hop in c.schema.hops(head.type):  # an order of three lines was placed once
            whole = c.schema.by_name[hop.end]
            first, _, last = c.schema.by_name[head.type].label.rpartition(" ")
            lines = first == whole.label and last in listed("columns", "line")
            if (
                lines
                and (whole.drawn_from or hop.back() in head.taken)
                and (hop.back(),) != head.taken
            ):
                return replace(counted(Thing(hop.end)), path=(hop,))
        return replace(counted(Thing(head.type)), path=())
    dated = attribute_of(head.facet) in c.schema.by_name[head.type].series
    if head.grouped and (dated or not is_unique(c, head)):
        return how_many_each(c, head)
    hops = [hop for hop in c.schema.hops(head.type) if c.schema.to_many(hop)]
    said = set(map(singular, typed(c).after.words))  # "the commonest school among the pupils"
    named = [hop for hop in hops if c.world.type_words(hop.end) <= said]
    hop = c.choose(named or hops, "it has no rows to count")
    for figure in figures_of_sheet(c):
        if figure.thing.type == hop.end:  # the cells of a row's years are not counted
            return replace(figure, function="sum", path=(hop,))
    return replace(counted(Thing(hop.end)), path=(hop,))


def how_often(c: Context, head: Head) -> Measure:
    names = head.frame.attributes if head.frame else ()
    kept = [
        name
        for name in names
        if c.world.words(head.type, name) & listed("columns", "occasions")
        and c.schema.attribute(head.type, name).kind == "number"
    ]
    return attribute(head.type, kept[0], ()) if kept else events(c, head)


@ARGUMENT.rule("for? COUNT times", "Which products were ordered more than 10 times?")
def times(c: Context, head: Head, count: Phrase[Test]) -> Limit:
    return tested(c, head, how_often(c, head), count())


@ARGUMENT.rule(
    "$compare? $so_often",
    "Which products were ordered more than once?",
    "Which customers ordered more than twice?",
)
def once(c: Context, head: Head, operator: Operator | None, count: str) -> Limit:
    return tested(c, head, events(c, head), Test(operator or "=", (number(int(count)),)))


@ARGUMENT.rule("$often", "Which product was ordered most often?")
def most_often(c: Context, head: Head, end: str) -> Limit:
    return ranked(c, head, how_often(c, head), end == "+")


@ARGUMENT.rule("$most|more", "Which product sold the most?", "Which sold more, Sencha or Matcha?")
def the_most(c: Context, head: Head, end: str) -> Limit:
    require(not typed(c).ends("'of"), "what is counted follows")
    c.charge(costs.LOOSE * typed(c).reads("more"))
    after = typed(c).after.words  # "the most in payments" is what they came to
    require(
        not (
            typed(c).after.opens("'in") and nouns("money").intersection(map(singular, after[1:2]))
        ),
        "the money that follows is the measure",
    )
    measured = amounts(c, head) if head.frame and head.frame.event else []
    return ranked(c, head, c.choose(measured or [events(c, head)]), end == "+")


@ARGUMENT.rule("$most NAMED", "Who sold the most Sencha?", cost=costs.MENTION)
def most_of_it(c: Context, head: Head, end: str, named: Phrase[Thing]) -> Limit:
    """ "The most diesel" is an amount of it, and no number of rows."""
    require(
        head.link == "object" and head.frame and head.frame.event, "the verb takes no object here"
    )
    goods = named()
    last = typed(c, named).words[-1]
    require(is_named(goods) or singular(last) == last, "a plural is counted, not measured")
    lines = {hop.end for hop in c.schema.hops(goods.type) if is_named(goods) and hop.inverse}
    own = {head.type} | {hop.end for hop in c.schema.hops(head.type) if hop.inverse}
    counts = [x for each in sorted(own & lines) for x in quantities(c, Thing(each, spoken=False))]
    measure = c.choose(
        counts or quantities(c, Thing(head.type, spoken=False)) or amounts(c, head),
        "the event has no quantity",
    )
    of_goods = relate(c, Head(measure.thing.type, spoken=False), goods)
    measure = narrowed(c, measure, replace(of_goods, head=None))
    return ranked(c, head, replace(measure, function="sum"), end == "+")


@ARGUMENT.rule("$extreme", "Which product costs the highest?", cost=costs.UNUSUAL)
def to_the_extreme(c: Context, head: Head, end: str) -> Limit:
    require(not c.is_followed_by("NUMBER"), "the number that follows is a count")
    return ranked(c, head, c.choose(amounts(c, head), "the verb has no amount"), end == "+")


@ARGUMENT.rule("at|on? $latest time|date?", "Which employee was hired last?")
def latest(c: Context, head: Head, end: str) -> Limit:
    path, column = date_of(c, head)
    return ranked(c, head, attribute(end_of(path, head.type), column, path), end == "+")


@ARGUMENT.rule("THING $latest", "Which employee has a late order most recently?")
def had_last(c: Context, head: Head, things: Phrase[Thing], end: str) -> Limit:
    require(
        head.link == "object" and head.frame and head.frame.event is None,
        "only a light verb leaves the date to its object",
    )
    thing = things()
    path, column = date_of(c, head_of(thing))
    require(not path, "the things have no date of their own")
    return ranked(c, head, Measure(thing, Get(THIS, column)), end == "+")
