"""What kind of value an attribute holds, as rules ask it."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import is_participle
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Function, Get
from askgraph.reasoning.algebra.shapes import SPANS
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.comparisons import check_order
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.linking import same_units
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import joined
from askgraph.router.meaning.marks import Applied, Fault
from askgraph.router.meaning.values import Head, Measure, Quantity, Thing, Value
from askgraph.router.meaning.world import World, ages
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.typed import typed
from askgraph.router.text.tokens import Span


def counted(thing: Thing) -> Measure:
    return Measure(thing, None, "count")


def number(value: int) -> Value:
    return Value(str(value), (0, 0), Decimal(value))


def attribute(owner: str, name: str, path: Hops | None = None) -> Measure:
    return Measure(Thing(owner, spoken=False), Get(THIS, name), path=path)


def spreads(c: Context, head: Head, path: Hops | None) -> bool:
    """Whether one head has many rows at the end of the path."""
    return head.grouped or c.world.joins.to_many(joined(head.taken, path or ()))


def is_unique(c: Context, head: Head | Thing) -> bool:
    """Whether the head is a value that no two rows share."""
    facet = head.facet
    return (
        isinstance(facet, Get)
        and facet.of == THIS
        and c.schema.attribute(head.type, facet.attribute).unique
    )


def adds_up(c: Context, measure: Measure) -> bool:
    value = measure.value
    if isinstance(value, Apply) and value.operator == "convert":
        value = value.operands[0]
    name = attribute_of(value) if isinstance(value, Get) else None
    owner = measure.thing.type
    return name is not None and c.world.adds_up(owner, c.schema.attribute(owner, name))


def is_takings(c: Context, measure: Measure) -> bool:
    words = c.world.words(measure.thing.type, attribute_of(measure.value) or "")
    return adds_up(c, measure) and not measure.thing.spoken and bool(words & nouns("takings"))


def is_grade(c: Context, measure: Measure) -> bool:
    """Whether it is what a rating came to. Those are averaged, and not added up."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    return name is not None and bool(c.world.words(owner, name) & listed("columns", "grade"))


def is_dated(c: Context, measure: Measure) -> bool:
    """Whether it is a date or a part of one, as an age or a duration is not."""
    value = measure.value
    while isinstance(value, Apply):
        if value.operator in SPANS:
            return False
        value = value.operands[0]
    return c.world.is_dated(measure.thing.type, attribute_of(measure.value) or "")


def is_number(c: Context, measure: Measure) -> bool:
    if measure.value is None:
        return True
    found = c.world.shape(measure.value, measure.thing.type)
    return found.kind == "number" and not (found.attribute and found.attribute.identifier)


def is_measurement(c: Context, head: Head | Thing) -> bool:
    """Whether the head is a kind of value that few rows share, as a price and unlike a grade."""
    own = Measure(Thing(head.type), head.facet)
    measured = head.facet is not None and is_number(c, own) and not is_dated(c, own)
    measured = measured and getattr(head.facet, "operator", "") != "band"
    return measured and c.world.is_continuous(head.type, attribute_of(head.facet))


def totalled(c: Context, function: Function, measure: Measure, span: Span) -> Measure:
    """The function of a measure's values, or the fault that it has none."""
    if measure.value is None:
        decline("a count has no values to total")
    found = c.world.shape(measure.value, measure.thing.type)
    require(found.sort == "value", "entities have no total")
    if function in ("minimum", "maximum"):
        check_order(c, found)
    if function not in ("minimum", "maximum") and not is_number(c, measure):
        label = found.attribute.label if found.attribute else c.said(span)
        kind = "an identifier" if found.kind == "number" else f"of type {found.kind}"
        c.charge(costs.UNKNOWN_VALUE)
        c.mark(Fault("type_mismatch", f"The {label} is {kind}, so it has no {function}.", span))
        function = "maximum"
    return replace(measure, function=function)


def is_flag(c: Context, measure: Measure) -> bool:
    if not isinstance(measure.value, Get) or measure.function is not None:
        return False
    kind = c.world.shape(measure.value, measure.thing.type).kind
    return kind == "boolean" or yes_value(c, measure) is not None


def yes_value(c: Context, measure: Measure) -> Value | None:
    """The value that means yes, in an attribute that holds only yes and no."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    return c.world.yes(owner, name) if name and isinstance(measure.value, Get) else None


def is_tally(c: Context, thing: Thing) -> bool:
    """Whether "how many" of this kind of value is an amount ("seats") or a count ("grades")."""
    measure, name = Measure(thing, thing.facet), attribute_of(thing.facet)
    if not is_number(c, measure) or c.world.is_dated(thing.type, name or ""):
        return False
    if name is None or adds_up(c, measure):
        return True
    if c.schema.attribute(thing.type, name).figure == "code":
        return False
    label = c.schema.attribute(thing.type, name).label.split()
    named_as_type = c.world.words(thing.type, name) == c.world.type_words(thing.type)
    if named_as_type and c.world.is_summary(thing.type):
        return True
    if label[-1] in nouns("person") or is_participle(label[-1]):  # `graduate`, `injured`
        extent = c.world.lookup.extent(thing.type, name)  # a code for someone is never so low
        return extent is not None and extent[0] in range(10)
    return any(singular(word) != word or word in listed("columns", "headcount") for word in label)


def is_worth_of(c: Context, measure: Measure, said: Sequence[str]) -> bool:
    """Whether it is what the things that were said came to: a `refund_amount` counts no refunds."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    if name is None or " of " in c.schema.attribute(owner, name).label:  # "amount of sales"
        return False
    money = c.world.words(owner, name) & (nouns("currency") | listed("columns", "came to"))
    return bool(money) and money.isdisjoint(map(singular, said))


def is_in_unit(c: Context, measure: Measure, unit: str) -> bool:
    """Whether the unit is the very one that the data has."""
    found = c.world.shape(measure.value or THIS, measure.thing.type).attribute
    if found is None:
        return False
    stated = {singular(word) for word in split_identifier(found.unit or "")}
    return bool(stated.union(c.world.words(measure.thing.type, found.name)) & same_units(unit))


def is_uncountable(c: Context, quantity: Quantity) -> bool:
    """Whether it is an attribute that "how many" does not suit: a price, unlike seats."""
    if not isinstance(quantity, Measure) or not isinstance(quantity.value, Get):
        return False
    label = c.schema.attribute(quantity.thing.type, quantity.value.attribute).label.split()
    words = typed(c).words
    named = not set(map(singular, label)).isdisjoint(words)
    said = quantity.thing.plural or named or not nouns("unit").isdisjoint(map(singular, words))
    return not (said and is_tally(c, replace(quantity.thing, facet=quantity.value)))


def in_years(c: Context, measure: Measure, rising: bool) -> tuple[Measure, bool]:
    """What an adjective measures, as a number: "old" orders by birth, but "how old" is an age."""
    for age in ages(c.world, measure.thing.type, c.setting.today):
        if isinstance(age.value, Apply) and age.value.operands[0] == measure.value:
            c.mark(Applied("today"))
            return replace(measure, value=age.value), not rising
    return measure, rising


def is_event(c: Context, owner: str) -> bool:
    """Whether its rows are known by number alone, as orders are and customers are not."""
    lasting = c.schema.by_name[owner].label in listed("measures", "lasting")
    return c.schema.by_name[owner].naming is None and not (lasting or c.world.is_person(owner))


def has_flags(world: World) -> bool:
    columns = ((entity.name, x) for entity in world.schema.types for x in entity.attributes)
    return any(x.kind == "boolean" or world.yes(owner, x.name) for owner, x in columns)


def has_births(world: World) -> bool:
    return any(ages(world, each.name, date.min) for each in world.schema.types)
