"""Questions that ask for a count or an amount."""

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.english.spelling import figure_of
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Const, Get
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    counted,
    in_years,
    is_dated,
    is_number,
    is_tally,
    is_uncountable,
    is_worth_of,
)
from askgraph.router.composing.clauses import amounts, clause
from askgraph.router.composing.conditions import attribute_of, equals
from askgraph.router.composing.figures import (
    applied,
    per_spoken,
    quantities,
    so_many,
    summed,
    worth,
)
from askgraph.router.composing.limits import limited, merge, narrowed
from askgraph.router.composing.linking import relate
from askgraph.router.composing.ranking import scaled
from askgraph.router.grammar.amounts.fields import is_kind
from askgraph.router.grammar.amounts.functions import function_of
from askgraph.router.grammar.amounts.units import in_unit
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions.which import said_of
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Scale,
    Split,
    Thing,
    Value,
    Verb,
    bare,
    head_of,
    is_named,
    leaves,
    map_leaves,
    where,
)
from askgraph.router.mentions.verbs import form_of
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@ASKED.rule("how 'much be AMOUNT", "How much is the average salary?", cost=costs.UNUSUAL)
def how_much_is(c: Context, amount: Phrase[Quantity]) -> Request:
    return figure(c, summed(c, amount()))


@ASKED.rule("how 'much be LIMIT", "How much was refunded in 2024?")
def how_much_was(c: Context, predicate: Phrase[Limit]) -> Request:
    thing = Thing(c.choose([each.name for each in c.schema.types]))
    measure = c.choose(worth(c, thing, money_only=False))
    limit, first = predicate(head_of(thing)), typed(c, predicate).words[0]
    require(
        not any(each.path and each.where is None and not each.pinned for each in limit.conditions),
        "the phrase names a related thing and says nothing of it",
    )
    require(
        form_of(first) == "past" and first not in nouns("function word"),
        'no participle follows "how much was"',
    )
    return figure(c, replace(narrowed(c, measure, limit), function="sum"))


@ASKED.rule("how 'much be THING", "How much is Sencha?", cost=costs.UNUSUAL)
@ASKED.rule("how 'much be THING 'per TEXT", "How much is Sencha per unit?", cost=costs.UNUSUAL)
def price_of(c: Context, things: Phrase[Thing], unit: Phrase[Value] | None) -> Request:
    thing = things()
    require(thing.facet is None, "a column has no price")
    measure, _ = c.pick(scaled(c, head_of(thing), Scale("expensive", True)))
    if unit:
        own = c.world.words(measure.thing.type, attribute_of(measure.value) or "")
        require(
            singular(typed(c, unit).words[0]) in own | nouns("each"),
            "the price is not for that unit",
        )
    return Request(thing, (measure,))


def figure(c: Context, quantity: Quantity) -> Request:
    if isinstance(quantity, Measure) and quantity.function == "count" and c.floating("average"):
        each = quantity if quantity.thing.limit.splits else per_spoken(c, quantity)
        quantity = function_of(c, "average", each)
    elif isinstance(quantity, Measure) and _is_a_rate(quantity) and c.floating("average"):
        # "On average, how many units do we sell per day?" is an average of totals.
        quantity = function_of(c, "average", replace(quantity, function="sum", implied=None))
    first = next(leaves(quantity), None)
    owner = first.thing.type if first else c.schema.types[0].name
    own = map_leaves(quantity, lambda x: replace(x, path=() if x.thing.type == owner else None))
    return Request(Thing(owner, spoken=False), (own,))


def _is_a_rate(measure: Measure) -> bool:
    added = measure.implied == "sum" and not measure.function
    return added and any(x.rate for x in measure.thing.limit.splits)


@ASKED.rule(
    "$prep? how_many of? THING PREDICATE?",
    "How many customers are in France?",
    "!How much of the customers are in France?",
)
@ASKED.rule("'there be how_many things=THING", "There are how many customers in France?")
def how_many(
    c: Context, word: str | None, things: Phrase[Thing], predicate: Phrase[Limit] | None
) -> Request:
    thing = head = things()
    require(not is_named(thing) or thing.plural, "one named thing is not counted")
    opener = typed(c).until(things)
    if opener.has("much"):  # "how much of the stock" asks for no count
        require(
            (thing.plural or not thing.spoken) and not opener.has("of"),
            '"how much" of this asks for no count',
        )
    if thing.facet is not None and not thing.distinct:
        require(not is_tally(c, thing), "the column holds counts, so its values are not counted")

    thing = said_of(c, thing, predicate, word) if predicate else thing
    measure = so_many(c, replace(thing, distinct=False), head)
    require(
        head.plural or measure.value or not opener.has("much"),
        '"how much" of one thing with no amount',
    )
    return figure(c, measure)


@ASKED.rule(
    "how_many AMOUNT PREDICATE?",
    "How much revenue did we make in Germany?",
    "!How much hire date is there?",
)
def how_much(c: Context, amount: Phrase[Quantity], predicate: Phrase[Limit] | None) -> Request:
    quantity = amount()
    require(not any(is_dated(c, x) for x in leaves(quantity)), "a date is no amount")
    if typed(c).until(amount).has("many"):
        require(
            not any(is_worth_of(c, x, typed(c, amount).words) for x in leaves(quantity)),
            '"how many" asks for no sum of money',
        )
        c.charge(costs.UNLIKELY * is_uncountable(c, quantity))
        itself = predicate and (typed(c, predicate).opens("be compare") or typed(c).ends("'times"))
        require(not itself, "it counts the values that pass the test, and adds none up")
    quantity = summed(c, quantity, always=True)
    return figure(c, applied(c, quantity, predicate) if predicate else quantity)


@ASKED.rule(
    "how_many UNIT? of? THING be|aux there|we? have? prep FIELD",
    "How much Sencha do we have in stock?",
    cost=costs.UNUSUAL,
)
def how_much_of(
    c: Context, unit: Phrase[str] | None, things: Phrase[Thing], field: Phrase[Measure]
) -> Request:
    thing, measure = things(), field()
    require(
        measure.thing.type == thing.type and (unit or is_named(thing)),
        "the field is not of a named thing of that type",
    )
    require(unit is None or unit() in nouns("each"), "the unit is not a count of units")
    return figure(c, summed(c, narrowed(c, measure, thing.limit), always=True))


def whole_event(
    c: Context, doer: Phrase[Limit], word: Phrase[Verb], rest: Phrase[Limit] | None
) -> tuple[Head, Thing]:
    """The events that a whole clause tells of."""
    frame = word().frame
    head = Head(frame.event or decline("the verb tells of no event"), spoken=False, frame=frame)
    role = c.choose(["subject", "object"] if frame.roles else ["subject"])
    c.charge(costs.MENTION * (role == "object"))
    limit = doer(replace(head, link=role))
    if frame.state is not None:
        limit = merge(c, limit, where(equals(Get(THIS, frame.state[0]), Const(frame.state[1:]))))
    if rest:
        limit = merge(c, limit, rest(replace(head, link="object" if role == "subject" else "")))
    return head, limited(c, Thing(head.type, spoken=False), limit)


@ASKED.rule("how_many|what money? aux OBJECT aux? VERB ARGUMENTS?", "How much does Sencha cost?")
def how_much_done(
    c: Context, doer: Phrase[Limit], word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Request:
    head, thing = whole_event(c, doer, word, rest)
    what = typed(c).opens("'what")
    require(not (what and word().base in nouns("dealing")), '"what" asks for the goods')
    c.charge(costs.LOOSE * what)
    measure = c.choose(amounts(c, head))
    require(not measure.path, "the amount is not of the event itself")
    entire = bool(head.frame and head.frame.entire)
    if is_named(thing) and not (entire or measure.implied or thing.limit.splits):
        return Request(thing, (measure,))
    return figure(c, summed(c, replace(measure, thing=thing), always=entire))


@ASKED.rule(
    "number_of times that|aux? OBJECT aux? VERB ARGUMENTS?",
    "How many times was Sencha ordered?",
    "number of times Sencha was ordered",
)
def how_often(
    c: Context, doer: Phrase[Limit], word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Request:
    head, thing = whole_event(c, doer, word, rest)
    require(
        head.frame and (head.frame.taught or head.frame.entire) and not is_named(thing),
        "the verb tells of no repeated event",
    )
    return figure(c, counted(thing))


@ASKED.rule("how PLAIN be THING", "How expensive is Sencha?")
def how_adjective(c: Context, adjective: Phrase[Scale], things: Phrase[Thing]) -> Request:
    thing = things()
    measure, _ = in_years(c, *c.pick(scaled(c, head_of(thing), adjective())))
    require(is_number(c, measure) and not is_dated(c, measure), "the adjective measures no number")
    for name in c.schema.by_name[measure.thing.type].by_name:  # "3:05" says more than 185
        if measure.value == Get(THIS, figure_of(name)):
            return Request(thing, (replace(measure, value=Get(THIS, name)),))
    return Request(thing, (measure,))


@ASKED.rule(
    "ASKED in square? UNIT",
    "What is the price of Sencha in euros?",
    "!What is the price of Sencha in dollars?",
)
def in_its_unit(c: Context, asked: Phrase[Request], unit: Phrase[str]) -> Request:
    request = asked()
    word, last, ranking = unit(), request.columns[-1], request.subject.limit.ranking
    if ranking and ranking.by and getattr(last, "value", None) == THIS:
        limit = replace(
            request.subject.limit, ranking=replace(ranking, by=in_unit(c, ranking.by, word))
        )
        return replace(request, subject=replace(request.subject, limit=limit))
    same = [x.value for x in leaves(last)][:1]
    alike = [x for x in request.columns if [leaf.value for leaf in leaves(x)][:1] == same]
    columns = (in_unit(c, each, word) if each in alike else each for each in request.columns)
    return replace(request, columns=tuple(columns))


@ASKED.rule("what|how_many aux AMOUNT add_up up? to", "What do the salaries add up to?")
def adding_up(c: Context, amount: Phrase[Quantity]) -> Request:
    return figure(c, summed(c, amount(), always=True))


@ASKED.rule(
    "ASKED including|include TYPE? ones|anaphor? with none|zero|no TYPE?",
    "Count the orders of each employee, including employees with none",
    "!Count the orders of each employee, including suppliers with none",
    "Count the orders of each employee, including those with no orders",
)
def including_empty(
    c: Context, asked: Phrase[Request], keys: Phrase[Thing] | None, things: Phrase[Thing] | None
) -> Request:
    """Says what holds anyway, provided that it speaks of the rows and of what they total."""
    request = asked()
    fact = next(leaves(request.columns[-1]), None) or decline("the last column is no figure")
    require(fact.function or fact.implied, "the last column is no total")
    splits = fact.thing.limit.splits + request.subject.limit.splits
    rows = {split.key.type for split in splits if split.key.facet is None}
    require(
        rows and (keys is None or keys().type in rows), "the rows are not split by those things"
    )
    require(things is None or things().type == fact.thing.type, "those are not the things totalled")
    return request


@ASKED.rule("prep THING how_many PREDICATE", "Of the shop customers, how many have a phone?")
def how_many_among(c: Context, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return figure(c, counted(said_of(c, things(), predicate)))


@ASKED.rule(
    "what? be? number_of NOUN 'and NOUN PREDICATE|LIMIT?",
    "How many customers and suppliers are in Germany?",
)
def how_many_of_each(
    c: Context, first: Phrase[Thing], second: Phrase[Thing], predicate: Phrase[Limit] | None
) -> Request:
    things = first(), second()
    require(
        all(each.plural and each.spoken and each.limit == NO_LIMIT for each in things),
        "each noun must be a bare plural",
    )
    require(bare(things[0]) != bare(things[1]), "the two nouns are the same")
    require(
        all(x.facet is None or (things[0].distinct and not is_tally(c, x)) for x in things),
        "a column is counted only by its different values",
    )
    counts = (counted(said_of(c, x, predicate) if predicate else x) for x in things)
    return Request(Thing(things[0].type, spoken=False), tuple(counts))


@ASKED.rule("prep 'each NOUN 'how many of? them? be there", "For each segment, how many are there?")
def how_many_for_each(c: Context, noun: Phrase[Thing]) -> Request:
    kind = noun()
    require(
        kind.facet is not None and sets.is_plain(kind) and is_kind(c, kind),
        "the noun is no plain column of kinds",
    )
    return figure(c, counted(Thing(kind.type, Limit(splits=(Split((), kind),)))))


@ASKED.rule(
    "how_many NAMED aux doer=OBJECT? aux? VERB ARGUMENTS?",
    "How much Sencha was bought in 2024?",
    cost=costs.UNUSUAL,
)
def how_many_of_it(
    c: Context,
    named: Phrase[Thing],
    doer: Phrase[Limit] | None,
    word: Phrase[Verb],
    rest: Phrase[Limit] | None,
) -> Request:
    """Of one product, "how many were sold" adds up the quantities on its lines."""
    goods, verb = named(), word()
    require(
        is_named(goods) and (verb.frame.entire or verb.frame.taught) and verb.frame.state is None,
        "needs a named thing and a verb of its events",
    )
    lines = [hop.end for hop in c.schema.hops(goods.type) if c.schema.to_many(hop)]
    measure = c.choose([each for owner in lines for each in quantities(c, Thing(owner))])
    head = head_of(measure.thing)
    parents = [hop.end for hop in c.schema.hops(head.type) if not hop.inverse]
    require(verb.frame.event in (head.type, *parents), "the verb is not about those lines")
    measure = narrowed(c, measure, replace(relate(c, head, goods), head=None))
    said = clause(c, head, verb, "", [(doer, "subject"), (rest, "")], denied=False)
    return figure(c, narrowed(c, measure, replace(said, head=None)))


@ASKED.rule("how 'much do we VERB 'in THING", "How much did we make in refunds in 2024?")
def how_much_in(c: Context, word: Phrase[Verb], things: Phrase[Thing]) -> Request:
    thing, frame = things(), word().frame
    require(
        frame.event is None or (frame.entire and frame.event == thing.type and not frame.state),
        "the verb is about other events",
    )
    return figure(c, replace(c.choose(worth(c, thing)), function="sum"))
