"""Amounts: attributes and measures, counts, and functions of them."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Aggregate,
    Apply,
    Function,
    Get,
    Operator,
)
from askgraph.retrieval.english import nouns
from askgraph.router import costs, sets
from askgraph.router.conditions import (
    attribute_of,
    equals,
)
from askgraph.router.context import Context, decline, require
from askgraph.router.grammar.categories import (
    AMOUNT,
    AMOUNTS,
    FIELD,
    FUNCTIONS,
    STUFF,
)
from askgraph.router.grouping import Grouping
from askgraph.router.layout import identifies
from askgraph.router.limits import narrowed
from askgraph.router.linking import relate
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Fixed,
    Limit,
    Measure,
    Quantity,
    Thing,
    is_named,
    is_total,
    leaves,
    map_leaves,
    site_of,
    where,
)
from askgraph.router.phrases import (
    applied,
    direction_of,
    first_word,
    is_in_unit,
    per_spoken,
    skipping,
    summed,
)
from askgraph.router.rules import Phrase
from askgraph.router.senses import Scale, Verb
from askgraph.router.traits import (
    attribute,
    counted,
    is_number,
    is_tally,
    totalled,
)


@FIELD.rule("ATTRIBUTE", "What is the price of Sencha?")
@AMOUNT.rule("FIELD", "What is the price of Sencha?")
@AMOUNT.rule("all AMOUNT", "List all the prices of products", cost=costs.MENTION)
@STUFF.rule("AMOUNT", "Which German customer has the most revenue?")
def unchanged(c: Context, quantity: Phrase[Quantity]) -> Quantity:
    return quantity()


@FIELD.rule("ATTRIBUTE SUFFIX", "What is the phone number of Molen Markt?", cost=costs.UNUSUAL)
def with_suffix(c: Context, field: Phrase[Measure], suffix: Phrase[str]) -> Measure:
    measure, word = field(), suffix()
    require((not measure.generic or c.said(field.span).lower() == "total") and (word in nouns("figure")) == is_number(c, measure) or word in ("number", "level"))
    require(word != "name" or c.world.shape(measure.value or THIS, measure.thing.type).kind == "text")
    return measure


@FIELD.rule("SUFFIX of ATTRIBUTE", "What are the names of the cities of the suppliers?", cost=costs.LOOSE)
def suffix_first(c: Context, suffix: Phrase[str], field: Phrase[Measure]) -> Measure:
    return with_suffix(c, field, suffix)


@FIELD.rule("FIELD in UNIT", "What is the price in euros of Sencha?")
def in_unit(c: Context, field: Phrase[Measure], unit: Phrase[str]) -> Measure:
    measure = field()
    require(is_in_unit(c, measure, unit()))
    return measure


@FIELD.rule("PREFIX FIELD", "What is the 2024 German revenue?")
def prefixed(c: Context, prefix: Phrase[Limit], field: Phrase[Measure]) -> Measure:
    measure = field()
    limit = prefix(replace(site_of(measure.thing), near=measure.generic))
    require(limit.ranking is None)
    return narrowed(c, measure, limit)


def _of(c: Context, measure: Measure, thing: Thing) -> Measure:
    require(thing.facet is None)
    near = measure.generic and not measure.thing.spoken
    site = replace(site_of(measure.thing, "of"), near=near)
    return narrowed(c, measure, relate(c, site, thing))


@FIELD.rule("NOUN FIELD", "What is the total order freight in Germany?", cost=costs.MENTION)
def compound(c: Context, noun: Phrase[Thing], field: Phrase[Measure]) -> Measure:
    thing, measure = noun(), field()
    require((thing.spoken or " " in c.said(noun.span)) and not measure.thing.spoken)
    c.charge(costs.LOOSE * 2 * (thing.limit.ranking is not None))
    if thing.limit == NO_LIMIT and thing.type != measure.thing.type:
        ways = c.world.joins.ways(thing.type, measure.thing.type)
        require(measure.implied or any(len(path) == 1 for path, _ in ways))
    return _of(c, measure, thing)


@FIELD.rule("$grain when|that? we aux? VERB", "What is the date they were hired for the Sales Managers?", cost=costs.UNUSUAL)
def moment_of(c: Context, grain: Operator, word: Phrase[Verb]) -> Measure:
    frame = word().frame
    owner = frame.event or decline()
    column = c.choose([name for name in frame.attributes if c.world.is_dated(owner, name)])
    measure = attribute(owner, column)
    dated = c.world.shape(Get(THIS, column), owner).dated
    return replace(measure, value=Apply(grain, (Get(THIS, column),))) if dated and grain != "day" else measure


@AMOUNT.rule("THING 's AMOUNT", "What is Luc Ferrand's salary?")
def possessed(c: Context, owner: Phrase[Thing], amount: Phrase[Quantity]) -> Quantity:
    thing = owner()
    return map_leaves(amount(), lambda leaf: _of(c, leaf, thing))


@AMOUNT.rule("AMOUNT LIMIT", "What is the revenue in Germany?")
def modified(c: Context, amount: Phrase[Quantity], modifier: Phrase[Limit]) -> Quantity:
    quantity = amount()
    c.charge(skipping(c, modifier) * any(leaf.thing.modified for leaf in leaves(quantity)))
    before, quantity = quantity, applied(c, quantity, modifier)
    having = first_word(c, modifier) in ("that", "which", "with", "having", "shared", "who", "without", "where")
    if isinstance(before, Measure) and isinstance(quantity, Measure) and (having or not quantity.thing.spoken) and not before.thing.spoken and before.function is None and not before.implied:
        # "The city with the most shops" is about cities, and not about the rows that have one.
        limit, name = quantity.thing.limit, attribute_of(before.value)
        both = any(x.joiner in ("and", "both") and not x.named for x in limit.conditions)
        counts = both or limit.clauses or (limit.ranking and limit.ranking.by and is_total(limit.ranking.by))
        owner = before.thing.type
        require(not counts or identifies(c, before) or is_number(c, before))
        require((owner, name) not in c.world.references or first_word(c, modifier) not in ("who", "that", "without"))
    return map_leaves(quantity, lambda leaf: replace(leaf, thing=replace(leaf.thing, modified=True)))


def is_kind(c: Context, thing: Thing) -> bool:
    """Whether the values are of a kind that repeats: cities, not phone numbers."""
    found = c.world.shape(thing.facet or THIS, thing.type).attribute
    return found is not None and not found.identifier and not found.unique


@AMOUNT.rule("number_of THING", "What is the number of suppliers?")
@AMOUNT.rule("amount of THING", "What is the amount of suppliers?", cost=costs.LOOSE * 2)
@AMOUNT.rule("NOUN count", "supplier count", cost=costs.MENTION)
@STUFF.rule("THING", "Which supplier has the most products?")
def count(c: Context, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(not is_named(thing) or thing.plural)
    if thing.facet is not None and not thing.distinct:
        require(things.span[1] == c.span[1] or is_kind(c, thing))
        # "The number of seats" is an amount, where the data has one.
        require(not is_tally(c, thing))
    return counted(replace(thing, distinct=False))


@AMOUNT.rule("headcount", "headcount by city")
def headcount(c: Context) -> Quantity:
    staff = [each.name for each in c.schema.types if c.world.type_words(each.name) & nouns("staff")]
    return counted(Thing(c.choose(staff)))


@AMOUNT.rule("amount of FIELD", "What is the amount of stock of Sencha?", cost=costs.UNUSUAL)
@AMOUNT.rule("number_of FIELD", "What is the amount of stock of Sencha?", cost=costs.MENTION)
def amount_of(c: Context, field: Phrase[Measure]) -> Quantity:
    measure = field()
    require(not c.world.is_dated(measure.thing.type, attribute_of(measure.value) or ""))
    c.charge(costs.LOOSE * (isinstance(measure.value, Get) and not is_tally(c, replace(measure.thing, facet=measure.value))))
    return summed(c, measure, always=True)


def _of_totals(c: Context, function: Function, quantity: Quantity) -> Quantity:
    """ "The average number of orders per customer": one figure, from a total for each."""
    quantity = map_leaves(quantity, lambda leaf: replace(leaf, function=leaf.function or leaf.implied))
    require(is_total(quantity) and function != "sum")
    grouping = Grouping(c, [quantity])
    value = grouping.value(quantity)
    if grouping.keys != [THIS]:
        return Fixed(Aggregate(function, grouping.of, value))
    key = Thing(grouping.things[0].type, where(equals(THIS, grouping.of)))
    return Measure(key, value, function)


def function_of(c: Context, function: Function, quantity: Quantity) -> Quantity:
    splits = [split for leaf in leaves(quantity) for split in leaf.thing.limit.splits]
    if isinstance(quantity, Measure) and quantity.function is None:
        if not (quantity.implied and function != "sum" and any(s.rate and s.path for s in splits)):
            return totalled(c, function, quantity, c.span)
    elif isinstance(quantity, Measure) and function == "sum" and quantity.function == "count":
        return quantity
    elif isinstance(quantity, Calculation) and not any(x.function for x in leaves(quantity)):
        things = {leaf.thing for leaf in leaves(quantity)}
        require(len(things) == 1)
        row = map_leaves(quantity, lambda leaf: Measure(Thing(leaf.thing.type), leaf.value))
        return Measure(things.pop(), sets.value_for(c, row, THIS), function)
    if not splits and isinstance(quantity, Measure):
        quantity = per_spoken(c, quantity)
    return _of_totals(c, function, quantity)


@AMOUNT.rule("$function AMOUNT", "What is the average salary?", "What is the average number of orders per customer?")
def function_first(c: Context, function: Function, amount: Phrase[Quantity]) -> Quantity:
    return function_of(c, function, amount())


@AMOUNT.rule("PREFIX $function FIELD", "Tea average price", cost=costs.MENTION)
def function_within(c: Context, prefix: Phrase[Limit], function: Function, field: Phrase[Measure]) -> Quantity:
    return function_of(c, function, prefixed(c, prefix, field))


@AMOUNT.rule("FIELD $function", "salary average", cost=costs.UNUSUAL)
def function_last(c: Context, field: Phrase[Measure], function: Function) -> Quantity:
    return function_of(c, function, field())


@AMOUNT.rule("$function NOUN", "total orders in 2024", cost=costs.LOOSE)
def total_things(c: Context, function: Function, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(function == "sum" and thing.facet is None and thing.plural)
    return counted(thing)


@AMOUNT.rule("average THING", "average orders per customer", cost=costs.LOOSE)
def average_things(c: Context, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(thing.plural and any(split.rate for split in thing.limit.splits))
    return _of_totals(c, "average", counted(thing))


@FUNCTIONS.rule("$latest", "What are the earliest and latest order date?", cost=costs.LOOSE)
@FUNCTIONS.rule("$extreme", "What are the lowest and highest price?")
def end_of_scale(c: Context, end: str) -> tuple[Function, ...]:
    return ("maximum" if end == "+" else "minimum",)


@AMOUNT.rule("$extreme|latest AMOUNT", "What is the highest salary?")
def extreme(c: Context, end: str, amount: Phrase[Quantity]) -> Quantity:
    quantity = amount()
    if isinstance(quantity, Measure) and quantity.function is None:
        require(c.world.shape(quantity.value or THIS, quantity.thing.type).kind != "text")
        require(not quantity.implied or quantity.thing.limit.splits or isinstance(quantity.value, Get))
    return function_of(c, end_of_scale(c, end)[0], quantity)


@AMOUNT.rule("GREATEST AMOUNT", "What is the cheapest price?", cost=costs.MENTION)
def measured_extreme(c: Context, adjective: Phrase[Scale], amount: Phrase[Quantity]) -> Quantity:
    quantity = amount()
    return function_of(c, "maximum" if direction_of(c, adjective(), quantity) else "minimum", quantity)


@FUNCTIONS.rule("$function", "What are the minimum and maximum price?")
def one_function(c: Context, function: Function) -> tuple[Function, ...]:
    return (function,)


@FUNCTIONS.rule("FUNCTIONS and|, FUNCTIONS", "What are the lowest, average and highest price?")
def functions(c: Context, first: Phrase[tuple[Function, ...]], rest: Phrase[tuple[Function, ...]]) -> tuple[Function, ...]:
    return first() + rest()


@AMOUNTS.rule("FUNCTIONS AMOUNT", "What are the lowest and highest price?")
def several_functions(c: Context, names: Phrase[tuple[Function, ...]], amount: Phrase[Quantity]) -> tuple[Quantity, ...]:
    each = names()
    require(len(each) > 1)
    quantity = amount()
    return tuple(function_of(c, function, quantity) for function in each)


@AMOUNTS.rule("$function FIELD and FIELD", "What is the average price and stock?", cost=-costs.UNUSUAL)
def shared_function(c: Context, function: Function, first: Phrase[Measure], second: Phrase[Measure]) -> tuple[Quantity, ...]:
    fields = first(), second()
    require(all(is_number(c, each) for each in fields) and fields[0].thing.type == fields[1].thing.type)
    return tuple(function_of(c, function, each) for each in fields)


@AMOUNTS.rule("AMOUNT", "What is the average salary?")
def one_amount(c: Context, amount: Phrase[Quantity]) -> tuple[Quantity, ...]:
    return (amount(),)
