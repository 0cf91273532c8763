"""What follows a verb: its object, and how much, how often or how lately it was done."""

from askgraph.frozen import replace
from askgraph.graph.inflection import singular
from askgraph.reasoning.plan import THIS, Get, Operator
from askgraph.retrieval.english import nouns
from askgraph.router import costs
from askgraph.router.context import Context, decline, require
from askgraph.router.frames import amounts
from askgraph.router.grammar.categories import ARGUMENT, ARGUMENTS, COMPLEMENT
from askgraph.router.joins import end_of
from askgraph.router.limits import alone, merge, narrowed
from askgraph.router.linking import date_of, relate
from askgraph.router.meanings import (
    Calculation,
    Limit,
    Measure,
    Site,
    Test,
    Thing,
    is_named,
    negated,
    site_of,
)
from askgraph.router.periods import is_month, is_year
from askgraph.router.phrases import beyond, compares_with_total, pair, quantities
from askgraph.router.rules import Phrase
from askgraph.router.traits import (
    attribute,
    counted,
    in_time,
    is_unique,
    number,
    ranked,
    spreads,
    tested,
)
from askgraph.router.typed import typed


@ARGUMENT.rule("OBJECT", "Which customers bought Sencha?")
def verb_object(c: Context, site: Site, thing: Phrase[Limit]) -> Limit:
    require(site.link == "object")
    return thing(site)


@ARGUMENT.rule("not OBJECT", "Which customers bought Sencha but not Matcha?")
def not_object(c: Context, site: Site, thing: Phrase[Limit]) -> Limit:
    return negated(alone(verb_object(c, site, thing)))


@ARGUMENT.rule("ADJUNCT", "Which customers ordered in 2024?")
@COMPLEMENT.rule("PREFIX one|ones", "Which product is the cheapest one?")
@ARGUMENTS.rule("ARGUMENT", "Which customers ordered in 2024?")
@COMPLEMENT.rule("ADJUNCT|PREFIX", "Which customers are in France?", "Which orders are late?")
def adjunct(c: Context, site: Site, modifier: Phrase[Limit]) -> Limit:
    if site.frame is not None:
        # ", excluding returns" is about the whole question, and not the verb before it.
        words = typed(c, modifier)
        c.charge(costs.UNLIKELY * (words.before.ends(",") and words.opens("except|'not")))
    return modifier(site)


@ARGUMENTS.rule("ARGUMENT ARGUMENTS", "Which customers bought Sencha in 2024?")
def arguments(c: Context, site: Site, first: Phrase[Limit], rest: Phrase[Limit]) -> Limit:
    one = first(site)
    nested = compares_with_total(one)
    c.charge(costs.HIGH_ATTACHMENT * (nested or site.frame is None or site.frame.event is None))
    return merge(c, one, rest(replace(site, link="")))


@ARGUMENT.rule("at|for|in? TEST", "Which employees earn at least 60000?")
def how_much(c: Context, site: Site, test: Phrase[Test]) -> Limit:
    found, frame = test(), site.frame or decline()
    require(frame.event and not any(getattr(x, "period", None) for x in found.operands))
    if typed(c).opens("in"):  # "in" gives a value, where the verb is an attribute's
        require(found.operator == "=" and not (frame.taught or frame.entire))
    c.charge(costs.LOOSE * (found.operator in ("=", "or") and not frame.attributes))
    before = typed(c).before.words[-1:]
    if found.operator in ("=", "or") and typed(c).opens("in|for"):
        require(not is_year(typed(c, test).words[0]))
    require(not any(map(is_month, before)))  # "April 30"
    if typed(c).words[0].isdigit() and any(map(c.world.names_a_type, before)):
        c.charge(costs.UNLIKELY * (found.operator == "="))  # "order 7" is one order
    if typed(c, test).opens("in_sequence"):
        return in_time(c, site, found)
    texts = [
        attribute(site.type, name, ())
        for name in frame.attributes
        if c.schema.attribute(site.type, name).kind == "text"
    ]
    return tested(c, site, c.choose(amounts(c, site) + texts), found)


@ARGUMENT.rule("$more SIDE than we? aux? SIDE", "Which customers bought more in 2025 than in 2024?")
def more_then(
    c: Context, site: Site, sign: str, first: Phrase[Limit], second: Phrase[Limit]
) -> Limit:
    gap = Calculation("-", pair(c, c.choose(amounts(c, site) or [events(c, site)]), first, second))
    return tested(c, site, gap, beyond(sign, number(0)))


def events(c: Context, site: Site) -> Measure:
    """How many times the verb's event happened."""
    if site.frame and site.frame.event:
        require(spreads(c, site, ()))
        return replace(counted(Thing(site.type)), path=())
    if site.grouped and not is_unique(c, site):
        return replace(counted(Thing(site.type)), path=())
    hop = c.choose([hop for hop in c.schema.hops(site.type) if c.schema.to_many(hop)])
    return replace(counted(Thing(hop.end)), path=(hop,))


def how_often(c: Context, site: Site) -> Measure:
    names = site.frame.attributes if site.frame else ()
    kept = [
        name
        for name in names
        if c.world.words(site.type, name) & {"count", "number", "time"}
        and c.schema.attribute(site.type, name).kind == "number"
    ]
    return attribute(site.type, kept[0], ()) if kept else events(c, site)


@ARGUMENT.rule("for? COUNT times", "Which products were ordered more than 10 times?")
def times(c: Context, site: Site, count: Phrase[Test]) -> Limit:
    return tested(c, site, how_often(c, site), count())


@ARGUMENT.rule("$compare? $so_often", "Which products were ordered more than once?")
def once(c: Context, site: Site, operator: Operator | None, count: str) -> Limit:
    return tested(c, site, events(c, site), Test(operator or "=", (number(int(count)),)))


@ARGUMENT.rule("$often", "Which product was ordered most often?")
def most_often(c: Context, site: Site, end: str) -> Limit:
    return ranked(c, site, how_often(c, site), end == "+")


@ARGUMENT.rule("$most", "Which product sold the most?")
@ARGUMENT.rule("$more", "Which sold more, Sencha or Matcha?", cost=costs.LOOSE)
def the_most(c: Context, site: Site, end: str) -> Limit:
    after = typed(c).after.words  # "the most in payments" is what they came to
    require(not (after[:1] == ["in"] and nouns("money").intersection(map(singular, after[1:2]))))
    measured = amounts(c, site) if site.frame and site.frame.event else []
    return ranked(c, site, c.choose(measured or [events(c, site)]), end == "+")


@ARGUMENT.rule("$most NAMED", "Who sold the most Sencha?", cost=costs.MENTION)
def most_of_it(c: Context, site: Site, end: str, named: Phrase[Thing]) -> Limit:
    """ "The most diesel" is an amount of it, and no number of rows."""
    require(site.link == "object" and site.frame and site.frame.event)
    goods = named()
    last = typed(c, named).words[-1]
    require(is_named(goods) or singular(last) == last)
    lines = {hop.end for hop in c.schema.hops(goods.type) if is_named(goods) and hop.inverse}
    own = {site.type} | {hop.end for hop in c.schema.hops(site.type) if hop.inverse}
    counts = [x for each in sorted(own & lines) for x in quantities(c, Thing(each, spoken=False))]
    measure = c.choose(counts or quantities(c, Thing(site.type, spoken=False)) or amounts(c, site))
    of_goods = relate(c, Site(measure.thing.type, spoken=False), goods)
    measure = narrowed(c, measure, replace(of_goods, head=None))
    return ranked(c, site, replace(measure, function="sum"), end == "+")


@ARGUMENT.rule("$extreme", "Which product costs the highest?", cost=costs.UNUSUAL)
def to_the_extreme(c: Context, site: Site, end: str) -> Limit:
    require(not c.is_followed_by("NUMBER"))
    return ranked(c, site, c.choose(amounts(c, site)), end == "+")


@ARGUMENT.rule("at|on? $latest time|date?", "Which employee was hired last?")
def latest(c: Context, site: Site, end: str) -> Limit:

    path, column = date_of(c, site)
    return ranked(c, site, attribute(end_of(path, site.type), column, path), end == "+")


@ARGUMENT.rule("THING $latest", "Which employee has a late order most recently?")
def had_last(c: Context, site: Site, things: Phrase[Thing], end: str) -> Limit:
    require(site.link == "object" and site.frame and site.frame.event is None)
    thing = things()
    path, column = date_of(c, site_of(thing))
    require(not path)
    return ranked(c, site, Measure(thing, Get(THIS, column)), end == "+")
