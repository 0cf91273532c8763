"""Bands of a number, and how many rows fall in each."""

from decimal import Decimal
from itertools import count

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get
from askgraph.router.composing.attributes import adds_up, counted, is_number, number
from askgraph.router.composing.conditions import attribute_of, exists
from askgraph.router.composing.limits import limited
from askgraph.router.composing.measuring import amounts_of, converted
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import AMOUNT, COMPLEMENT, LIMIT, NOUN
from askgraph.router.grammar.frames.slots import SLOT
from askgraph.router.meaning.marks import Applied, Remark
from askgraph.router.meaning.units import unit_named, unit_of
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Head,
    Limit,
    Measure,
    Quantity,
    Split,
    Test,
    Thing,
    Value,
)
from askgraph.router.meaning.world import ages
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed

_MOST_BANDS = 12  # where no width is given
_MOST_VALUES = 20  # that a histogram shows one by one


def _in_bands(c: Context, measure: Measure, width: Decimal) -> Thing:
    require(is_number(c, measure) and not measure.function, "only a plain number has bands")
    value = Apply("band", (measure.value or THIS, Const((width,))))
    c.mark(Remark("bands", f"Each band is {width:f} wide, and is named by its lower edge."))
    return replace(measure.thing, facet=value, spoken=True)


@NOUN.rule("FIELD banded? band width VALUE", "number of products by list price in bands of 20")
@NOUN.rule("FIELD banded VALUE 'wide? band", "number of products by weight in 2 kg bands")
@NOUN.rule("size=VALUE 'wide? field=FIELD band", "number of employees by 10 year age bands")
@NOUN.rule(
    "band width size=VALUE 'of|'in|'for field=FIELD", "number of products by bands of 50 of stock"
)
def banded(c: Context, field: Phrase[Measure], size: Phrase[Value]) -> Thing:
    measure, said = field(), size()
    width = said.number or decline("a band needs a width")
    require(width > 0, "a band needs a width")
    # "In 5 bands" says how many there are, where "in 5 kg bands" says how wide.
    wide = said.unit or typed(c, size).before.ends("width") or typed(c, size).after.opens("'wide")
    require(wide, "the number may be how many bands there are")
    require(said.unit != "percent", "a width in percent may be of a fraction")
    if unit_named(said.unit) and unit_of(c.world, measure.thing.type, measure.value):
        measure = converted(c, measure, said.unit or "")
    return _in_bands(c, measure, width)


@SLOT.rule("'in|'into NOUN", "number of products in list price bands of 20")
def into_bands(c: Context, head: Head, noun: Phrase[Thing]) -> Limit:
    bands = noun()
    require(getattr(bands.facet, "operator", "") == "band", "they are no bands")
    require(bands.type == head.type and bands.limit == NO_LIMIT, "they are not the rows' own")
    return Limit(splits=(Split((), Thing(bands.type, facet=bands.facet)),))


def _handy_width(c: Context, measure: Measure) -> Decimal:
    """The least of 1, 2, 5, 10, 20 and so on that covers the values in a few bands."""
    owner, value = measure.thing.type, measure.value
    if unit_of(c.world, owner, value) == "years" and not isinstance(value, Get):
        return Decimal(10)
    extent = c.world.lookup.extent(owner, value.attribute) if isinstance(value, Get) else None
    low, high = extent or decline("the values have no known extent, so a band needs a width")
    if not (isinstance(low, Decimal) and isinstance(high, Decimal) and low < high):
        decline("the values are no range of numbers")
    powers = count((high - low).adjusted() - 2)
    widths = (Decimal(f"{Decimal(step).scaleb(power):f}") for power in powers for step in (1, 2, 5))
    return next(width for width in widths if high - low < width * _MOST_BANDS)


@NOUN.rule("FIELD band", "number of products by list price band")
def in_handy_bands(c: Context, field: Phrase[Measure]) -> Thing:
    measure = field()
    opens = typed(c).before.ends("per|each|what|'and|histogram 'of?")
    require(opens or not typed(c).ends("range"), "a range that splits nothing has no bands")
    require(not typed(c).after.opens("'by|width"), "it is another phrase's first word")
    require(is_number(c, measure), "only a number has bands")
    return _in_bands(c, measure, _handy_width(c, measure))


def _counted_by(c: Context, values: Thing) -> Quantity:
    """The rows for each of the values. A blank is in no band."""
    require(not values.limit.splits, "it is no value of each row")
    owner, facet = values.type, values.facet or THIS
    name = attribute_of(facet)
    filled = name and c.world.lookup.is_filled(owner, name)
    present = () if filled else (Condition((), exists(Get(THIS, name) if name else facet)),)
    split = Split((), Thing(owner, facet=facet))
    return counted(limited(c, replace(values, facet=None), Limit(present, splits=(split,))))


@AMOUNT.rule("histogram 'of|'for? FIELD", "histogram of list price")
@AMOUNT.rule("FIELD histogram", "list price distribution")
@AMOUNT.rule("'how be FIELD distributed", "How is the list price distributed?")
def histogram(c: Context, field: Phrase[Measure]) -> Quantity:
    measure = field()
    require(is_number(c, measure) or typed(c).has("'histogram"), "a kind has a breakdown")
    broken_down = typed(c).after.opens("per") and not typed(c).has("'histogram")
    amount = measure.implied or adds_up(c, measure)
    require(not (broken_down and amount), "an amount's distribution by a key is its breakdown")
    owner, value = measure.thing.type, measure.value
    values = c.world.lookup.few_values(owner, value.attribute) if isinstance(value, Get) else ()
    few = 0 < len(values) <= min(_MOST_VALUES, c.schema.by_name[owner].rows // 2)
    if few or not is_number(c, measure):
        return _counted_by(c, replace(measure.thing, facet=value))
    return _counted_by(c, _in_bands(c, measure, _handy_width(c, measure)))


@AMOUNT.rule("histogram 'of|'for? NOUN", "histogram of stock in bands of 100")
@AMOUNT.rule("field=FIELD histogram banded? band width size=VALUE", "stock histogram, bin size 100")
@AMOUNT.rule("field=FIELD histogram banded size=VALUE 'wide? band", "weight histogram in 2 kg bins")
def histogram_in_bands(
    c: Context, noun: Phrase[Thing] | None, field: Phrase[Measure], size: Phrase[Value]
) -> Quantity:
    bands = noun() if noun else banded(c, field, size)
    require(getattr(bands.facet, "operator", "") == "band", "no width is given")
    return _counted_by(c, bands)


@LIMIT.rule("'in its $decade_of_life", "List the employees in their 40s")
@COMPLEMENT.rule("'in its $decade_of_life", "How many employees are in their fifties?")
def in_a_decade_of_life(c: Context, head: Head, first: str) -> Limit:
    stored = [
        x
        for x in amounts_of(c, head.type)
        if getattr(x.value, "attribute", "").lower() in listed("figures", "age")
    ]
    age = c.choose(stored or ages(c.world, head.type, c.setting.today), "it has no age")
    if not stored:
        c.mark(Applied("today"))
    ends = Test(">=", (number(int(first)),)), Test("<", (number(int(first) + 10),))
    return tested(c, head, replace(age, path=()), Test("and", tests=ends))
