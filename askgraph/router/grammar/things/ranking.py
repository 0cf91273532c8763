"""Superlatives and top-N lists."""

from askgraph.english.lists import listed, nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    adds_up,
    attribute,
    is_dated,
    is_grade,
    is_measurement,
    is_unique,
    spreads,
)
from askgraph.router.composing.clauses import amounts, event_of
from askgraph.router.composing.conditions import attribute_of, equals, exists, joint
from askgraph.router.composing.figures import added_up, quantities
from askgraph.router.composing.limits import lifted, limited
from askgraph.router.composing.linking import bound, date_of
from askgraph.router.composing.ranking import NO_SCALE, count_of, direction_of, ranked, scaled
from askgraph.router.composing.things import anyone, own_value
from askgraph.router.grammar.categories import (
    ARGUMENT,
    COMPLEMENT,
    GREATER,
    GREATEST,
    NOUN,
    OBJECT,
    PREDICATE,
    PREFIX,
    THING,
)
from askgraph.router.grammar.clauses.arguments import events
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Quantity,
    Ranking,
    Scale,
    Thing,
    Value,
    Verb,
    head_of,
    leaves,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import Typed, typed

GREATEST.includes("MOST", "What is the cheapest product?")
GREATER.includes("MORE", "Which products are cheaper than Sencha?")


@GREATEST.rule("$most PLAIN", "What is the most expensive product?")
@GREATER.rule("$more PLAIN", "Which products are more expensive than Sencha?")
def graded(c: Context, sign: str, adjective: Phrase[Scale]) -> Scale:
    scale = adjective()
    c.charge(costs.LOOSE * (len(c.said(adjective.span)) < 6))  # a short one has forms of its own
    return scale._replace(rising=scale.rising == (sign == "+"))


@PREFIX.rule(
    "GREATEST",
    "What is the cheapest product?",
    "!What is the biggest supplier?",
    "!What is the cheapest employee?",
)
@COMPLEMENT.rule("GREATER", "Which is cheaper, Sencha or Matcha?", cost=costs.LOOSE)
def superlative(c: Context, head: Head, adjective: Phrase[Scale]) -> Limit:
    scale = adjective()
    options = scaled(c, head, scale)
    if head.facet is not None and scale.adjective in nouns("vague") and is_measurement(c, head):
        c.charge(costs.UNUSUAL)
        return ranked(c, head, own_value(head), scale.rising)  # "the second highest salary"
    if not options or (head.facet is not None and scale.adjective in nouns("vague")):
        require(scale.adjective in nouns("vague"), NO_SCALE)
        c.charge(costs.UNUSUAL)
        return Limit(ranking=Ranking(None, scale.rising, vague=adjective.span))
    measure, rising = c.pick(options)
    figure = measure.implied or adds_up(c, measure) or is_dated(c, measure)
    if head.grouped and not is_unique(c, head) and not figure:
        # One dear house does not make the dearest street.
        measure = c.choose([measure, replace(measure, function="average")])
    limit = ranked(c, head, measure, rising)
    return replace(
        limit,
        ranking=replace(
            limit.ranking or decline("the adjective gives no ranking"), vague=adjective.span
        ),
    )


@THING.rule(
    "PREFIX|extreme|most 'and PREFIX THING",
    "What are the cheapest and most expensive products?",
    "Show the most and least expensive Tea products",
    "!What are the cheapest and heaviest products?",
    cost=costs.UNUSUAL,
)
def both_ends(
    c: Context, first: Phrase[Limit] | str, second: Phrase[Limit], things: Phrase[Thing]
) -> Thing:
    thing = things()
    limit = second(head_of(thing))
    ranking = limit.ranking or decline("the second word does not rank")
    other = replace(limit, ranking=replace(ranking, descending=not ranking.descending))
    require(ranking.by and thing.facet is None and not thing.limit.splits, "no things are ranked")
    if isinstance(first, str):  # "the highest and lowest paid"
        opposite = typed(c, second).opens("most|extreme") and (first == "+") != _is_more(c, second)
    else:
        said = first(head_of(thing)).ranking
        opposite = bool(said and (said.by, said.descending) == (ranking.by, not ranking.descending))
    require(opposite, "the two are not the ends of one scale")
    ends = [equals(THIS, sets.elements(c, limited(c, thing, each))) for each in (other, limit)]
    return Thing(thing.type, where(joint("or", ends)), plural=True, modified=True)


def _is_more(c: Context, superlative: Phrase[Limit]) -> bool:
    return typed(c, superlative).words[0] in listed("grammar", "most:+", "extreme:+")


@PREFIX.rule("$latest", "What is the latest order?", "!What is the latest segment?")
def latest(c: Context, head: Head, end: str) -> Limit:
    if head.facet is not None:
        own = own_value(head)
        require(
            c.world.is_dated(head.type, attribute_of(head.facet) or ""), "the value is not a date"
        )
        require(
            not isinstance(head.facet, Apply) or not typed(c).reads("last"),
            "'last' before a unit of time is a period",
        )
        return ranked(c, head, own, end == "+")
    path, column = date_of(c, head)
    c.charge(costs.LOOSE * c.world.joins.to_many(path))
    return ranked(c, head, attribute(end_of(path, head.type), column, path), end == "+")


@PREFIX.rule("$common", "What is the most common segment?")
def commonest(c: Context, head: Head, end: str) -> Limit:
    limit = ranked(c, head, events(c, head), end == "+")
    return replace(
        limit,
        ranking=replace(limit.ranking or decline("nothing is counted to rank by"), vague=c.span),
    )


@PREFIX.rule("$extreme|most VERB", "What is the best selling product?")
def best_doing(c: Context, head: Head, end: str, word: Phrase[Verb]) -> Limit:
    verb = word()
    # "With the most registered students" counts them.
    c.charge(costs.UNLIKELY * (typed(c).opens("'most") and typed(c).before.ends("with|have the?")))
    require(
        verb.form != "plain" and verb.frame.event and verb.frame.state is None,
        "the verb is not a participle of an event",
    )
    event = event_of(c, head, verb.frame, c.choose(["object", "subject"]))
    measured = amounts(c, event)
    if typed(c).opens("'most|'least") and not (verb.frame.measure or verb.frame.attributes):
        measured = quantities(c, Thing(event.type, spoken=False))  # "most booked" is how often
    measure = c.choose(measured or [events(c, event)])
    if is_grade(c, measure) and spreads(c, event, ()):  # one good review does not make the best
        measure = replace(measure, function="average")
    limit = lifted(c, event.taken, ranked(c, event, measure, end == "+"))
    ranking = limit.ranking or decline("the verb has no amount to rank by")
    return replace(limit, ranking=replace(ranking, vague=c.span))  # "by units" may follow


@NOUN.rule("$extreme NUMBER? AGENT", "Who is the top seller?")
def top_doer(c: Context, end: str, digits: Phrase[Value] | None, word: Phrase[Verb]) -> Thing:
    frame = word().frame
    thing = anyone(c, person=True)
    event = event_of(c, head_of(thing), frame, "subject")
    measure = c.choose(amounts(c, event), "the verb has no amount")
    limit = lifted(c, event.taken, ranked(c, event, measure, end == "+"))
    ranking = replace(
        limit.ranking or decline("the verb has no amount to rank by"),
        count=count_of(digits()) if digits else 1,
        vague=c.span,
    )
    return limited(c, thing, replace(limit, ranking=ranking))


@PREFIX.rule("$extreme FIELD", "What is the highest revenue German customer?", cost=costs.UNUSUAL)
def highest_valued(c: Context, head: Head, end: str, field: Phrase[Measure]) -> Limit:
    require(head.spoken, "no noun follows to be ranked")
    return ranked(c, head, field(), end == "+")


@PREFIX.rule("NUMBER", "Which 3 products have the highest price?")
def how_many(c: Context, head: Head, digits: Phrase[Value]) -> Limit:
    return Limit(ranking=Ranking(None, count=count_of(digits())))


@PREFIX.rule(
    "$top NUMBER?", "top 3 products by price", "Who is the top employee by number of orders?"
)
def top_n(c: Context, head: Head, end: str, digits: Phrase[Value] | None) -> Limit:
    count = count_of(digits()) if digits else 1
    return Limit(ranking=Ranking(None, end == "+", count, vague=c.span))


@PREFIX.rule(
    "ORDINAL PREFIX", "What is the second cheapest product?", "!What is the second French customer?"
)
@OBJECT.rule("ORDINAL OBJECT", "Which product has the second highest price?")
@ARGUMENT.rule("ORDINAL ARGUMENT", "Which product sold the second most?")
def nth(c: Context, head: Head, place: Phrase[int], superlative: Phrase[Limit]) -> Limit:
    limit, count = superlative(head), place()
    ranking = limit.ranking or decline("an ordinal needs a superlative")
    require(
        ranking.count == 1 and count > 1,
        "'first' is no later place, or the ranking has a count already",
    )
    return replace(limit, ranking=replace(ranking, count=count, nth=True))


@OBJECT.rule("top? NUMBER OBJECT", "Which products have the 3 highest prices?", cost=costs.UNUSUAL)
def first_n(c: Context, head: Head, digits: Phrase[Value], superlative: Phrase[Limit]) -> Limit:
    limit = superlative(head)
    ranking = limit.ranking or decline("a count needs a superlative")
    require(
        ranking.count == 1 and not limit.head,
        "the ranking has a count already, or ranks something else",
    )
    return replace(limit, ranking=replace(ranking, count=count_of(digits())))


@OBJECT.rule("$extreme NUMBER AMOUNT", "Which products have the top 3 prices?")
def top_n_values(
    c: Context, head: Head, end: str, digits: Phrase[Value], amount: Phrase[Quantity]
) -> Limit:
    limit = ranked(c, head, amount(), end == "+")
    return replace(
        limit,
        ranking=replace(
            limit.ranking or decline("the amount gives no ranking"), count=count_of(digits())
        ),
    )


@THING.rule("THING by|in|for STUFF", "top 3 products by price")
def ranked_by(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Thing:
    thing = things()
    said = thing.limit.ranking or decline("nothing before 'by' is ranked")
    require(said.by is None or said.vague, "the ranking has its figure already")
    require(
        not typed(c, things).after.until(stuff).reads("of|on"),
        "the figure belongs to the phrase before it",
    )
    figure = added_up(c, stuff())
    counts = any(leaf.value is None for leaf in leaves(figure))
    valued = not any(leaf.thing.spoken for leaf in leaves(figure))  # "the hottest day in Oslo"
    require(not (counts and valued and typed(c, things).after.opens("'for")), "it says whose")
    placed = typed(c, things).after.opens("'in") and not typed(c, stuff).opens("number_of")
    require(
        not (counts and placed and (valued or typed(c, stuff).before.ends("the"))),
        "it says where they are",
    )
    limit = ranked(c, head_of(thing), figure, said.descending)
    count = said.count
    top = said.vague and Typed(c.setting.question, said.vague).reads("top")
    if top and count == 1 and thing.plural:
        count = 10
        c.mark(Remark("assumed_count", "No number was given, so the first 10 are shown."))
    ranking = replace(
        limit.ranking or decline("the figure gives no ranking"), count=count, nth=said.nth
    )
    unranked = replace(thing, limit=replace(thing.limit, ranking=None), modified=True)
    return limited(c, unranked, replace(limit, ranking=ranking))


@OBJECT.rule("$most STUFF", "Which supplier has the most products?")
@OBJECT.rule("$most 'in AMOUNT", "Which product has the most in quantity?", cost=costs.UNUSUAL)
@OBJECT.rule("$extreme|latest AMOUNT", "Which product has the highest price?")
@OBJECT.rule("$more|higher STUFF", "Who handled more orders, Reyl or Ferrand?", cost=costs.LOOSE)
def having_most(c: Context, head: Head, end: str, stuff: Phrase[Quantity]) -> Limit:
    words = typed(c)
    compares = words.opens("more|higher") and words.after.has("'than")
    require(not compares, "it is compared with what follows 'than'")
    quantity = stuff()
    if words.opens("latest"):
        require(
            all(is_dated(c, leaf) for leaf in leaves(quantity)), "only a date can be the latest"
        )
    elif words.opens("most|more|'higher|lower"):
        require(
            not any(x.value and is_dated(c, x) for x in leaves(quantity)), "a date is no amount"
        )
        quantity = added_up(c, _as_events(c, quantity))
    elif words.opens("best|worst"):
        quantity = _on_the_whole(c, head, quantity)
    return ranked(c, replace(head, near=False), quantity, end == "+")


def _as_events(c: Context, quantity: Quantity) -> Quantity:
    """ "The most releases" are the rows, though the word names their date."""
    if not (isinstance(quantity, Measure) and isinstance(quantity.thing.facet, Get)):
        return quantity
    values = quantity.thing
    dates = c.schema.attribute(values.type, quantity.thing.facet.attribute).kind.startswith("date")
    if not dates or typed(c).has("grain|distinct|'dates|'times"):
        return quantity
    return replace(
        quantity, thing=limited(c, replace(values, facet=None), where(exists(quantity.thing.facet)))
    )


def _on_the_whole(c: Context, head: Head, quantity: Quantity) -> Quantity:
    """One good review does not make the best."""
    if not isinstance(quantity, Measure) or quantity.function or quantity.implied:
        return quantity
    own = bound(c, head, quantity)
    if isinstance(own, Measure) and spreads(c, head, own.path):
        return replace(own, function="sum" if adds_up(c, own) else "average")
    return own


@OBJECT.rule("GREATEST AMOUNT", "Which product has the cheapest list price?")
def having_extreme(
    c: Context, head: Head, adjective: Phrase[Scale], amount: Phrase[Quantity]
) -> Limit:
    quantity = amount()
    return ranked(c, head, quantity, direction_of(c, adjective(), quantity))


@PREDICATE.rule("be|comes|ranks ORDINAL in|by|for STUFF", "Which product ranks third by price?")
@COMPLEMENT.rule(
    "in|among end=top NUMBER in|by|for STUFF", "Which products are in the top 3 by price?"
)
def placed(
    c: Context, head: Head, place: Phrase[int | Value], stuff: Phrase[Quantity], end: str | None
) -> Limit:
    limit, said = ranked(c, head, stuff(), end != "-"), place()
    count = said if isinstance(said, int) else count_of(said)
    ranking = limit.ranking or decline("the figure gives no ranking")
    return replace(limit, ranking=replace(ranking, count=count, nth=not end and count > 1))


@PREDICATE.rule("ranks $extreme in|by|for STUFF", "Which product ranks highest by price?")
@COMPLEMENT.rule("$extreme in|by AMOUNT", "Which product is highest in price?")
@OBJECT.rule("AMOUNT be end=extreme|most", "List the product whose price is the highest")
def highest_in(c: Context, head: Head, end: str, amount: Phrase[Quantity]) -> Limit:
    return ranked(c, head, amount(), end == "+")
