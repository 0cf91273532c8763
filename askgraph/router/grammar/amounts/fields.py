"""Amounts: attributes and measures, counts, and functions of them."""

from askgraph.english.lists import listed, nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get, Operator
from askgraph.router.composing import sets
from askgraph.router.composing.attachment import has_antecedent, skipping
from askgraph.router.composing.attributes import (
    adds_up,
    attribute,
    counted,
    is_dated,
    is_flag,
    is_in_unit,
    is_measurement,
    is_number,
    is_takings,
    is_tally,
    is_uncountable,
    is_worth_of,
    totalled,
)
from askgraph.router.composing.conditions import attribute_of, spared
from askgraph.router.composing.figures import applied, so_many, summed
from askgraph.router.composing.limits import limited, narrowed
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.measuring import in_a_like_unit
from askgraph.router.composing.paths import way
from askgraph.router.composing.sheets import figures_of_sheet
from askgraph.router.grammar.amounts.arithmetic import rate
from askgraph.router.grammar.categories import AMOUNT, FIELD, FORMULA, OPERAND, STUFF
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.marks import Taken
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Limit,
    Measure,
    Quantity,
    Thing,
    Verb,
    head_of,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import Typed, typed
from askgraph.router.planning.requests import identifies
from askgraph.router.text.periods import is_month

FIELD.includes("ATTRIBUTE", "What is the price of Sencha?")
AMOUNT.includes("FIELD", "What is the price of Sencha?")
AMOUNT.includes("all AMOUNT", "List all the prices of products", cost=costs.MENTION)
STUFF.includes("AMOUNT", "What is the ratio of German revenue to French revenue?")


@FIELD.rule(
    "ATTRIBUTE SUFFIX",
    "What is the stock level of Sencha?",
    cost=costs.UNUSUAL,
)
def with_suffix(c: Context, field: Phrase[Measure], suffix: Phrase[str]) -> Measure:
    measure, word = field(), suffix()
    require(not typed(c, suffix).reads("summary"), "it asks for a summary of the attribute")
    entity, name = c.schema.by_name[measure.thing.type], attribute_of(measure.value) or ""
    column = entity.by_name.get(name)
    if column and nouns("goods").intersection((column.label, *column.synonyms)):
        for own in (x for x in entity.attributes if x.label == word != "name"):
            c.mark(spared(name))  # "product type", beside a `product` and a `type`
            return replace(measure, value=Get(THIS, own.name))
    # The word is likelier itself, where the data has an attribute of just that name.
    c.charge(costs.UNUSUAL * (word not in ("name", "number") and c.world.names_an_attribute(word)))
    require(
        not identifies(c, measure) or word in listed("grammar", "naming_suffix"),
        "the suffix does not suit what identifies a thing",
    )
    if word not in listed("grammar", "any_suffix"):
        require(
            not measure.generic or typed(c, field).reads("'total"),
            "many types have this attribute, so a suffix does not settle it",
        )
        require(
            (word in nouns("figure")) == is_number(c, measure),
            "the suffix and the attribute are not both figures, or both not",
        )
    if word == "name":
        require(
            c.world.shape(measure.value or THIS, measure.thing.type).kind == "text",
            "only text is a name",
        )
    return measure


@FIELD.rule(
    "SUFFIX of ATTRIBUTE", "What are the names of the cities of the suppliers?", cost=costs.UNUSUAL
)
def suffix_first(c: Context, suffix: Phrase[str], field: Phrase[Measure]) -> Measure:
    require(
        suffix() not in listed("grammar", "counting_suffix"),
        "the word before 'of' asks for a count",
    )
    measure = with_suffix(c, field, suffix)
    share = suffix() == "percentage" and (measure.implied or adds_up(c, measure))
    require(not share, "a percentage of an amount is a share of it")
    return measure


@FORMULA.rule("AMOUNT 'per UNIT", "total stock per euro", cost=costs.UNUSUAL)
def per_unit(c: Context, amount: Phrase[Quantity], unit: Phrase[str]) -> Quantity:
    """ "Per kg" is per the attribute that is in kg."""
    above = amount()
    owner = (
        above.thing.type
        if isinstance(above, Measure)
        else decline("a calculation has no type whose attribute could have the unit")
    )
    measures = [attribute(owner, each.name) for each in c.schema.by_name[owner].attributes]
    below = c.choose(
        [each for each in measures if is_in_unit(c, each, unit())], "no attribute has that unit"
    )
    return rate(
        c, Said(c.span, lambda _: above), Said(c.span, lambda _: replace(below, implied="sum"))
    )


@FORMULA.rule("AMOUNT 'per NOUN", "Molen Markt's credit limit per order")
def per_thing(c: Context, amount: Phrase[Quantity], noun: Phrase[Thing]) -> Quantity:
    """ "A shop's rent per employee": the amount belongs to something that has many of them."""
    above, thing = amount(), noun()
    if not isinstance(above, Measure):
        decline("a calculation belongs to no one type")
    require(
        thing.facet is None and not thing.plural and not is_named(thing),
        "what follows 'per' is not one unnamed thing",
    )
    require(above.function in (None, "sum"), "only a plain or total amount is shared among things")
    path = way(c, head_of(above.thing), thing)
    require(c.world.joins.owns(path), "the amount's owner does not have many of those things")
    owners = along(c, head_of(thing), back(path), replace(above.thing, spoken=False))
    below = counted(limited(c, thing, owners) if above.thing.limit != NO_LIMIT else thing)
    return Calculation("/", (totalled(c, "sum", above, c.span), below))


@FIELD.rule("UNIT", "How many kilos are there?", "!How many kilo are there?", cost=costs.RARE)
def measured_in(c: Context, unit: Phrase[str]) -> Measure:
    word = unit()
    every = [
        attribute(entity.name, each.name)
        for entity in c.schema.types
        for each in entity.attributes
        if each.kind == "number"
    ]
    stored = [each for each in every if is_in_unit(c, each, word)]
    if not stored and typed(c).is_plural and typed(c).before.ends("function|how_many 'of?"):
        return replace(in_a_like_unit(c, word), implied="sum")
    measure = c.choose(stored, "no attribute has that unit")
    require(word in nouns("unit") and is_number(c, measure), "the word is no unit of a number")
    # A price per kg is no number of them.
    require(
        not c.world.is_intensive(measure.thing.type, attribute_of(measure.value) or ""),
        "an amount per unit is no number of those units",
    )
    require(word not in nouns("calendar"), "a unit of the calendar is likelier a period")
    require(typed(c).is_plural or word in nouns("symbol"), "one unit is no amount")
    c.mark(Taken(c.span, f"the attribute in {word}"))
    return replace(measure, implied="sum")


@FIELD.rule("PREFIX FIELD", "What is the 2024 German revenue?")
def prefixed(c: Context, prefix: Phrase[Limit], field: Phrase[Measure]) -> Measure:
    measure = field()
    head = replace(head_of(measure.thing), near=measure.generic)
    yearly = c.world.is_year(head.type, attribute_of(measure.value) or "")
    limit = prefix(replace(head, facet=measure.value) if yearly else head)
    require(limit.ranking is None, "a ranking cannot stand before an attribute")
    return narrowed(c, measure, limit)


def _of(c: Context, measure: Measure, thing: Thing) -> Measure:
    require(thing.facet is None, "a value has no attributes")
    near = measure.generic and not measure.thing.spoken
    head = replace(head_of(measure.thing, "of"), near=near)
    return narrowed(c, measure, relate(c, head, thing))


@FIELD.rule("NOUN FIELD", "What is the total order freight in Germany?", cost=costs.MENTION)
def compound(c: Context, noun: Phrase[Thing], field: Phrase[Measure]) -> Measure:
    thing, measure = noun(), field()
    require(
        (thing.spoken or len(typed(c, noun).words) > 1) and not measure.thing.spoken,
        "the noun was not spoken, or the attribute has its owner already",
    )
    # "Runs failed inspection" is a clause, and names no inspections.
    require(
        not (thing.plural and measure.thing.limit.conditions and not is_number(c, measure)),
        "a plural before a condition is likelier a clause",
    )
    require(thing.spoken or not thing.limit.ranking, "a value is not ranked")
    c.charge(costs.UNLIKELY * (thing.limit.ranking is not None))
    c.charge(costs.UNUSUAL * (thing.plural and is_dated(c, measure)))  # "invoices due" are invoices
    if thing.limit == NO_LIMIT and thing.type != measure.thing.type:
        ways = c.world.joins.ways(thing.type, measure.thing.type)
        require(
            measure.implied or any(len(path) == 1 for path, _ in ways),
            "the noun is too far from the attribute's type",
        )
    return _of(c, measure, thing)


@FIELD.rule(
    "$grain|time when|that|where? we aux? VERB",
    "What is the date they were hired for the Sales Managers?",
    cost=costs.UNUSUAL,
)
def moment_of(c: Context, grain: Operator, word: Phrase[Verb]) -> Measure:
    frame = word().frame
    owner = frame.event or decline("the verb has no event to date")
    column = c.choose(
        [name for name in frame.attributes if c.world.is_dated(owner, name)],
        "the verb names no date",
    )
    measure = attribute(owner, column)
    dated = c.world.shape(Get(THIS, column), owner).dated
    return (
        replace(measure, value=Apply(grain, (Get(THIS, column),)))
        if dated and grain not in ("day", "time")
        else measure
    )


@AMOUNT.rule("THING 's AMOUNT", "What is Luc Ferrand's salary?")
def possessed(c: Context, owner: Phrase[Thing], amount: Phrase[Quantity]) -> Quantity:
    thing, quantity = owner(), amount()
    if isinstance(quantity, Measure) and not (quantity.function or quantity.implied):
        c.charge(costs.UNUSUAL * (quantity.thing.type != thing.type))  # likelier the owner's own
    return map_leaves(quantity, lambda leaf: _of(c, leaf, thing))


@AMOUNT.rule("each KEYS 's AMOUNT", "each category's highest list price")
def of_every(c: Context, keys: Phrase[Limit], amount: Phrase[Quantity]) -> Quantity:
    quantity = amount()
    require(is_total(quantity), "a plain column is listed")
    return applied(c, quantity, keys)


@AMOUNT.rule("AMOUNT LIMIT", "What is the revenue in Germany?")
def modified(c: Context, amount: Phrase[Quantity], modifier: Phrase[Limit]) -> Quantity:
    before = amount()
    c.charge(skipping(c, modifier) * any(leaf.thing.modified for leaf in leaves(before)))
    after = applied(c, before, modifier)
    if isinstance(before, Measure) and not before.thing.spoken:
        words = typed(c, modifier)
        # In "the city whose name is...", the name is the city's, and not its row's.
        own_name = words.opens("whose|with a? name|names") and not identifies(c, before)
        c.charge(costs.UNLIKELY * own_name)
        plain = before.function is None and not before.implied
        if plain and isinstance(after, Measure):
            require(
                not _is_about_values(c, before, after, words),
                "the modifier is about the values, not about the rows that have them",
            )
    return map_leaves(after, lambda leaf: replace(leaf, thing=replace(leaf.thing, modified=True)))


def _is_about_values(c: Context, before: Measure, after: Measure, modifier: Typed) -> bool:
    """ "The city with the most shops" is about cities, and not about the rows that have one."""
    if after.thing.spoken and not modifier.opens("describing|shared"):
        return False
    refers = (before.thing.type, attribute_of(before.value)) in c.world.references
    if refers and modifier.opens("who|'that|'without"):
        return True
    limit = after.thing.limit
    both = any(x.joiner in ("and", "both") and not x.named for x in limit.conditions)
    by_total = limit.ranking and limit.ranking.by and is_total(limit.ranking.by)
    compared = [limit.ranking.by] if limit.ranking else []
    compared += [
        attribute(after.thing.type, name)
        for x in limit.conditions
        if not x.path and (name := attribute_of(x.where))
    ]
    sheet = c.world.stands_alone(after.thing.type) or "total" in c.setting.floats
    totalled = adds_up if sheet else is_takings
    takings = any(isinstance(x, Measure) and totalled(c, x) for x in compared)
    counts = bool(both or limit.clauses or by_total or takings)
    return (
        counts and not identifies(c, before) and (is_dated(c, before) or not is_number(c, before))
    )


def is_kind(c: Context, thing: Thing) -> bool:
    """Whether the values are of a kind that repeats: cities, not phone numbers."""
    found = c.world.shape(thing.facet or THIS, thing.type).attribute
    return found is not None and not found.identifier and not found.unique


@AMOUNT.rule(
    "number_of THING", "What is the number of suppliers?", "!What is the number of Sencha?"
)
@AMOUNT.rule("amount of THING", "What is the amount of suppliers?", cost=costs.RARE)
@AMOUNT.rule("NOUN count", "supplier count", cost=costs.MENTION)
@STUFF.rule("THING", "Which supplier has the most products?")
def count(c: Context, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(not is_named(thing) or thing.plural, "one named thing is not counted")
    require(things.span[1] == c.span[1] or not thing.limit.ranking, "the count is what ranks")
    worth = typed(c).until(things).reads("amount of")
    require(not (worth and c.world.worth(thing.type, False)), "the things come to an amount")
    if c.span == things.span and not (thing.spoken or typed(c).is_plural):
        traced = len(figures_of_sheet(c)) == 1 and bool(c.world.dates(thing.type))
        c.charge(costs.UNLIKELY * traced)  # "did Peru grow" is about its figure, and not its rows
    series = bool(c.schema.by_name[thing.type].series)
    require(not (series and typed(c).ends("'volume")), "a series has no events to be a volume of")
    if typed(c).ends("'number|'numbers") and not thing.plural:  # "invoice numbers" name them
        entity = c.schema.by_name[thing.type]
        require(
            not any(
                x.name.lower().rstrip(".").endswith(("#", *nouns("serial")))
                for x in entity.attributes
                if x.unique
            ),
            "the things have an attribute that is their number",
        )
    if thing.facet is not None and not thing.distinct:
        require(
            things.span[1] == c.span[1] or is_kind(c, thing),
            "values that never repeat are not counted by a word after them",
        )
        charted = "chart" in c.setting.floats and things.span[1] != c.span[1]
        c.charge(costs.UNUSUAL * charted)  # likelier the count of each value
        # "The number of seats" is an amount, where the data has one.
        require(not is_tally(c, thing), "the data holds this number as an amount")
        require(c.span != things.span or not is_measurement(c, thing), "a measurement is no count")
        rated = typed(c).before.ends("higher_end") or typed(c).after.opens("be? higher_end")
        rated = rated and c.span == things.span and is_flag(c, Measure(thing, thing.facet))
        require(not rated, "what is higher is its rate")
    return so_many(c, replace(thing, distinct=False))


@AMOUNT.rule(
    "number_of times that? we aux? aux? VERB",
    "Show each product and the number of times it was ordered",
)
def times_done(c: Context, word: Phrase[Verb]) -> Quantity:
    frame = word().frame
    require(
        has_antecedent(c) and (frame.entire or frame.taught),
        "nothing earlier is what was done, or the verb is only guessed",
    )
    return counted(Thing(frame.event or decline("the verb has no event to count")))


@AMOUNT.rule("headcount", "headcount by city")
def headcount(c: Context) -> Quantity:
    staff = [each.name for each in c.schema.types if c.world.type_words(each.name) & nouns("staff")]
    return counted(Thing(c.choose(staff, "no type is staff")))


@AMOUNT.rule("amount of FIELD", "amount of stock of Sencha", cost=costs.UNUSUAL)
@AMOUNT.rule(
    "number_of FIELD",
    "number of quantity sold in 2024",
    cost=costs.MENTION,
)
def amount_of(c: Context, field: Phrase[Measure]) -> Quantity:
    measure = field()
    require(not is_dated(c, measure), "a date is no amount")
    require(
        typed(c).opens("amount") or not is_worth_of(c, measure, typed(c, field).words),
        "what things came to is not the number of them",
    )
    c.charge(costs.LOOSE * (is_uncountable(c, measure)))
    return summed(c, measure, always=True)


@OPERAND.rule("'that? 'in|for ATTRIBUTE", "List the visits whose Feb is lower than that in January")
def month(c: Context, field: Phrase[Measure]) -> Measure:
    require(is_month(" ".join(typed(c, field).words)), "the attribute is not named for a month")
    measure = field()
    require(is_number(c, measure), "the month's column is no number")
    return measure


@FIELD.rule("THING 'in|for ATTRIBUTE", "What are the total visits in March?")
def in_month(c: Context, things: Phrase[Thing], field: Phrase[Measure]) -> Measure:
    measure, thing = month(c, field), things()
    require(
        thing.type == measure.thing.type and thing.spoken,
        "the things are not the rows that have the month's column",
    )
    require(
        thing.facet is None and thing.role is None and sets.is_plain(thing),
        "the things are not plain rows",
    )
    return replace(
        measure, thing=replace(thing, spoken=False), implied="sum" if thing.plural else None
    )
