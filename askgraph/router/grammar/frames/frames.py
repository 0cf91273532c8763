"""A head with slots on either side of it."""

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Aggregate, Apply, Query, walk
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_dated,
    is_event,
    is_flag,
    is_number,
    is_unique,
)
from askgraph.router.composing.conditions import attribute_of, spared
from askgraph.router.composing.figures import (
    counted_or_summed,
    end_of_many,
    names_events,
    one_figure,
    so_many,
)
from askgraph.router.composing.frame import (
    YIELDS,
    figures_within,
    ranked_within,
)
from askgraph.router.composing.limits import limited, narrowed
from askgraph.router.composing.testing import in_time
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.frames.slots import both
from askgraph.router.grammar.questions.how_many import how_much
from askgraph.router.grammar.questions.which import question
from askgraph.router.grammar.requests.requests import asking_for, things
from askgraph.router.grammar.requests.sorting import ordered
from askgraph.router.grammar.things.ranking import ranked_by
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Calculation,
    Columns,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Split,
    Test,
    Thing,
    head_of,
    is_named,
    leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase, Said
from askgraph.router.parser.typed import Typed, typed
from askgraph.router.planning.requests import asking

FIGURES = Category[Columns]("FIGURES")  # total revenue, how many orders
RANKED = Category[Thing]("RANKED")  # top 3 customers by revenue, which shop had the most orders
FRAME = Category[Request]("FRAME")
FRAMED = Category[Query]("FRAMED")  # a question that is a frame and nothing else

_FEW = 8  # values of a column that are counted, and not listed, beside a split

ASKED.includes("FRAME", "orders including late ones", cost=costs.LOOSE)
FRAME.rule("FRAME SORT", "number of orders by currency in 2024, highest first")(ordered)


@FRAMED.rule("FRAME", "number of orders by employee in 2024")
def framed(c: Context, frame: Phrase[Request]) -> Query:
    query = question(c, frame)
    if not any(isinstance(x, Aggregate) for x in walk(query)):
        c.mark(YIELDS)
    return query


def _slots(c: Context, *said: Phrase[Limit] | None) -> Phrase[Limit]:
    require(any(said), "it has no slot")
    return Said(c.span, lambda head: both(c, head, *said))


@FRAME.rule("SLOTS? ask? ask|opening? FIGURES SLOTS?", "number of orders by employee in 2024")
def of_figures(
    c: Context, before: Phrase[Limit] | None, head: Phrase[Columns], after: Phrase[Limit] | None
) -> Request:
    slots, said = _slots(c, before, after), head()
    figures = tuple(_for_each_part(c, each) for each in figures_within(c, said, slots))
    for leaf in (leaf for each in figures for leaf in leaves(each)):
        rates = [x for x in leaf.thing.limit.splits if x.rate]
        events = [x for x in rates if x.path and not x.key.facet and is_event(c, x.key.type)]
        timed = any(isinstance(x.key.facet, Apply) for x in rates)
        if (timed or (events and adds_up(c, leaf))) and leaf.function not in (None, "sum", "count"):
            c.mark(YIELDS)  # "the average sales per day" may be of the days' totals
    return asking_for(c, figures, terse=not typed(c, head).before.has("ask|opening"))


def _for_each_part(c: Context, figure: Quantity) -> Quantity:
    """A bare column that is split "by" something asks for one figure a part, and not for rows."""
    if not isinstance(figure, Measure) or figure.function or figure.implied:
        return figure
    thing = figure.thing
    periods = [x.where for x in thing.limit.conditions if x.period]
    days = any(getattr(x, "operator", "") != "=" for x in periods)
    if days and not (thing.plural or thing.limit.splits) and (end := end_of_many(c, figure)):
        return replace(figure, function=end)
    keys = [x.key for x in thing.limit.splits if not x.path and not is_unique(c, x.key)]
    opposed = any(x.joiner == "versus" and not x.named for x in thing.limit.conditions)
    if not (opposed or (keys and typed(c).has("'by|'per|periodic"))) or figure.value == THIS:
        return figure
    if is_number(c, figure) and not is_dated(c, figure) and not is_flag(c, figure):
        return one_figure(c, figure)
    kind = Thing(thing.type, facet=figure.value)
    name = attribute_of(figure.value)
    if name is None or typed(c).has("ask"):
        return figure
    events = names_events(c, figure)
    if (
        c.world.tells_apart(thing.type, name) and not events
    ):  # "titles per year" has one for each row
        each = any(x.rate or is_dated(c, Measure(x.key, x.key.facet)) for x in thing.limit.splits)
        rows = c.world.type_words(thing.type).union(c.schema.by_name[thing.type].synonyms)
        own = c.world.words(thing.type, name) - nouns("generic")
        spelt = nouns("generic").intersection(map(singular, typed(c).words))  # "permit numbers"
        if thing.plural and own and own <= rows and not spelt:
            c.mark(spared(name))
            return counted(thing)
        filled = c.world.lookup.is_filled(thing.type, name)
        return (
            counted(thing if filled else replace(thing, facet=figure.value))
            if each and thing.plural
            else figure
        )
    few = len(c.world.lookup.few_values(thing.type, name)) <= _FEW
    rated = thing.plural and any(x.rate for x in thing.limit.splits)
    if rated and (events or not few):
        return so_many(c, replace(thing, facet=figure.value))  # "storms per year"
    return narrowed(c, counted(thing), Limit(splits=(Split((), kind),))) if few else figure


@FRAME.rule(
    "SLOTS? ask? ask|opening? RANKED SLOTS?",
    "Which employee had the most orders in 2024 excluding late orders?",
)
def of_ranking(
    c: Context, before: Phrase[Limit] | None, head: Phrase[Thing], after: Phrase[Limit] | None
) -> Request:
    thing = head()
    return asking(ranked_within(c, thing, _slots(c, before, after)) if before or after else thing)


@FRAME.rule("SLOTS? ask? NOUN SLOTS", "orders by employee in 2024 excluding late orders")
def of_things(
    c: Context, before: Phrase[Limit] | None, noun: Phrase[Thing], after: Phrase[Limit]
) -> Request:
    thing = noun()
    opposed = any(x.joiner == "versus" for x in thing.limit.conditions)
    require(thing.spoken or opposed, "a value alone is a slot")
    require(thing.facet is None and not is_named(thing), "it is no set of events")
    require(not thing.limit.ranking or thing.limit.ranking.by, "it does not say what ranks")
    within = ranked_within(c, thing, _slots(c, before, after))
    if "chart" in c.setting.floats and within.limit.splits and not within.limit.ranking:
        return asking_for(c, (counted_or_summed(c, within),), terse=True)  # a chart draws no list
    if typed(c, noun).before.ends("ask all? the?") and not typed(c).has("grain|periodic"):
        c.mark(YIELDS)  # "list the shops by town" may count nothing
    return things(c, Said((noun.span[0], c.span[1]), lambda _: replace(within, modified=True)))


@FIGURES.rule("AMOUNTS", "number of orders by employee in 2024")
@FIGURES.rule("AMOUNTS and|, FIGURES", "number of orders and revenue in Germany by year")
def figures(c: Context, first: Phrase[Columns], rest: Phrase[Columns] | None) -> Columns:
    found = first()
    require(not typed(c).opens("'most") or typed(c).opens("latest"), "'most' opens a ranking")
    for each in found:
        _check_closed(each, typed(c, first))
    if rest is None:
        return found
    found += rest()
    require(all(is_number(c, x) for each in found for x in leaves(each)), "not all are figures")
    require(len(set(found)) == len(found), "a figure is asked for twice")
    return found


def _check_closed(figure: Quantity, words: Typed) -> None:
    """A figure is a head only where nothing that follows it could belong to a part of it."""
    if isinstance(figure, Calculation) or any(isinstance(x.value, Apply) for x in leaves(figure)):
        require(not words.has("percent of"), "what follows a share may say what its part is")
        require(not words.has("'in|'for|'from|'at|'on|'by|'with"), "a part has a modifier")
    for leaf in leaves(figure):
        require(
            not leaf.thing.modified and not isinstance(leaf.value, Aggregate), "it has a modifier"
        )


@FIGURES.rule("how_many FIELD", "How much freight did we have by year in Germany?")
@FIGURES.rule("'how 'much ours 'in FIELD", "How much did we get in freight in Germany?")
def added(c: Context, field: Phrase[Measure]) -> Columns:
    return how_much(c, field, None).columns


@RANKED.rule(
    "NOUN own=SLOTS? when=WHEN? by|'in|'for STUFF",
    "top 3 employees by number of orders in 2024 excluding late orders",
    "top 3 employees in 2024 by number of orders",
)
def top_by(
    c: Context,
    noun: Phrase[Thing],
    stuff: Phrase[Quantity],
    own: Phrase[Limit] | None,
    when: Phrase[Test] | None,
) -> Thing:
    thing = ranked_by(c, Said(noun.span, lambda _: _with_own(c, noun(), own)), stuff)
    return _ranked_in(c, thing, typed(c, stuff), when)


@RANKED.rule(
    "what? NOUN own=SLOTS? when=WHEN? that? have|with|got|made|saw? have? OBJECT",
    "Which employee had the most orders in 2024 excluding late orders?",
)
def with_most(
    c: Context,
    noun: Phrase[Thing],
    most: Phrase[Limit],
    own: Phrase[Limit] | None,
    when: Phrase[Test] | None,
) -> Thing:
    words = typed(c, most)
    require(words.has("most|extreme"), "it does not rank")
    require(words.before.ends("have|with|got|made|saw the?"), "nothing links it to the noun")
    thing = _with_own(c, noun(), own)
    require(thing.spoken and not is_named(thing), "only a kind of thing is ranked")
    limit = most(head_of(thing, "with"))
    require(limit.ranking and not limit.clauses and not limit.head, "it does not just rank")
    require(not (thing.limit.ranking and thing.limit.ranking.by), "it is ranked already")
    return _ranked_in(c, limited(c, thing, limit), words, when)


def _with_own(c: Context, thing: Thing, own: Phrase[Limit] | None) -> Thing:
    """A restriction that stands between a noun and its ranking is the noun's."""
    require(not any(x.period for x in thing.limit.conditions), "a period is the events'")
    if own is None:
        return thing
    limit = own(head_of(thing))
    require(not limit.head and not typed(c, own).opens("'of"), "it names whose the values are")
    require(not any(x.period for x in limit.conditions), "a period is the events'")
    return limited(c, thing, limit)


def _ranked_in(c: Context, thing: Thing, words: Typed, when: Phrase[Test] | None) -> Thing:
    ranking = thing.limit.ranking or decline("it does not rank")
    _check_closed(ranking.by or decline("it does not say what ranks"), words)

    def period(head: Head) -> Limit:
        return in_time(c, head, when()) if when else Limit()

    return ranked_within(c, thing, Said(c.span, period)) if when else thing
