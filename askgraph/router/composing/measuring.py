"""Amounts in another unit than the data's, and how long a thing took."""

from decimal import Decimal
from fractions import Fraction

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.arithmetic import multiply, shown
from askgraph.reasoning.algebra.conversion import DIMENSION_OF, factor, is_approximate
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Defined, Get, Plan, walk
from askgraph.reasoning.definitions.compiler import find_definition
from askgraph.router.meaning.marks import Fault, Remark
from askgraph.router.meaning.units import dimensions_named, unit_named, unit_of
from askgraph.router.meaning.values import Calculation, Measure, Quantity, Thing, Value
from askgraph.router.meaning.world import defined_measure
from askgraph.router.parser.context import Context, decline, require

# Nobody keeps times in a unit in which the longest would be more than this.
_MOST = {"minutes": 3000, "hours": 200, "days": 20_000, "weeks": 600, "months": 1000, "years": 150}
_MOST_SERVED = 55  # years of a tenure or a stay


def _remark_on(c: Context, source: str, target: str) -> None:
    if is_approximate(source, target):
        message = "A year was taken as 365.25 days, and a month as a twelfth of that."
        c.mark(Remark("converted", message))


def converted(c: Context, measure: Measure, word: str) -> Measure:
    """The measure in the unit that the word names."""
    value, target = measure.value, unit_named(word)
    if isinstance(value, Apply) and value.operator == "days":
        value = elapsed(c, measure.thing.type, *value.operands)  # whole days would hide the hours
    source = unit_of(c.world, measure.thing.type, value)
    if value is None or source is None or target is None or factor(source, target) is None:
        decline("the amount is in no unit that converts to that one")
    require(measure.function not in ("variance", "correlation"), "the statistic has no such unit")
    if isinstance(value, Apply) and value.operator == "convert" and source != target:
        value = value.operands[0]
        source = unit_of(c.world, measure.thing.type, value)
    _remark_on(c, source or "", target)
    if source == target or source is None:
        return replace(measure, value=value)
    return replace(measure, value=Apply("convert", (value, Const((source,)), Const((target,)))))


def in_unit_of(c: Context, said: Value, measure: Measure) -> Plan | None:
    """A number with a unit of time, length or mass, in the measure's unit if that is known."""
    source, owner = unit_named(said.unit), measure.thing.type
    target = unit_of(c.world, owner, measure.value)
    if source is None or said.number is None or measure.function == "variance":
        return None
    if source == "lb" and DIMENSION_OF.get(target or "") != "mass":
        return None  # pounds are money too
    if target is None:
        _check_plausible(c, said, source, measure)
        return None
    ratio = factor(source, target) or decline("the units measure different things")
    exact, digits = Fraction(said.number) * ratio, Decimal(shown(Fraction(said.number) * ratio))
    if ratio != 1:
        _remark_on(c, source, target)
        about = f"{digits:f}" if digits == exact else f"about {digits:.4f}"
        c.mark(Remark("converted", f"{said.number:f} {source} is {about} {target}."))
    if digits == exact:
        return Const((said.number if ratio == 1 else digits,))
    above = Decimal(shown(multiply(said.number, Decimal(ratio.numerator))))
    return Apply("/", (Const((above,)), Const((Decimal(ratio.denominator),))))


def _check_plausible(c: Context, said: Value, unit: str, measure: Measure) -> None:
    """Where the data states no unit, the one that was said must at least suit the column."""
    found = c.world.shape(measure.value or THIS, measure.thing.type)
    if found.attribute is None or found.type is None or found.attribute.unit:
        return
    named = dimensions_named(found.attribute)
    require(not named or DIMENSION_OF[unit] in named, "the unit measures something else")
    extent = c.world.lookup.extent(found.type, found.attribute.name)
    served = unit == "years" and listed("measures", "duration") & {*found.attribute.label.split()}
    most = _MOST_SERVED if served else _MOST.get(unit)
    if extent and isinstance(extent[1], Decimal) and most and extent[1] > most:
        label = found.attribute.label
        message = f"The {label} goes up to {extent[1]:f}, so it is hardly in {unit}, and the data"
        message += f" does not say what it is in. Give it a `unit` in the model, or drop {unit!r}."
        c.mark(Fault("unsupported", message, said.span))


def is_quotient(c: Context, quantity: Quantity) -> bool:
    """Whether it is one number over another and no percentage, so that 5% of it is 0.05."""
    if isinstance(quantity, Calculation):
        return quantity.operator == "/" and all(isinstance(x, Measure) for x in quantity.operands)
    value = quantity.value if isinstance(quantity, Measure) else None
    if not isinstance(quantity, Measure) or not isinstance(value, Defined):
        return False
    definition = find_definition(c.schema, quantity.thing.type, value.label)
    scaled = any(each == Const((Decimal(100),)) for each in walk(value))
    plain = definition is not None and definition.unit is None and not scaled
    return plain and getattr(value.body, "operator", "") == "/"


def elapsed(c: Context, owner: str, start: Plan, end: Plan) -> Plan:
    """The time from one to the other: days between dates, and seconds between timestamps."""
    ends = [c.world.shape(each, owner) for each in (start, end)]
    if all(each.kind == "date" for each in ends):
        return Apply("days", (start, end))
    seconds = Apply("seconds", (start, end))
    offsets = [
        Get(plan.of, found.attribute.offset)
        for plan, found in zip((end, start), ends[::-1], strict=True)
        if isinstance(plan, Get) and found.attribute and found.attribute.offset
    ]
    if len(offsets) < 2:
        return seconds
    shift = Apply("-", tuple(offsets)), Const(("minutes",)), Const(("seconds",))
    return Apply("-", (seconds, Apply("convert", shift)))


def amounts_of(c: Context, owner: str) -> list[Measure]:
    """Each number that a row of the type has, stored or defined."""
    entity = c.schema.by_name[owner]
    stored = [x for x in entity.attributes if x.kind == "number" and not x.identifier]
    return [
        *(Measure(Thing(owner, spoken=False), Get(THIS, each.name)) for each in stored),
        *(defined_measure(c.world, owner, each.label) for each in entity.measures),
    ]


def measuring(c: Context, owner: str, dimension: str) -> list[Measure]:
    """The type's amounts that are known to be a length, a mass, or the time that a row took."""
    if dimension == "time":
        return durations(c, owner)
    return [x for x in amounts_of(c, owner) if _dimension(c, x) == dimension]


def named_for(c: Context, owner: str, dimension: str) -> list[Measure]:
    """The type's columns that state no unit, but are a length or a mass by their names."""
    stored = (x for x in amounts_of(c, owner) if isinstance(x.value, Get) and not _dimension(c, x))
    columns = ((x, c.schema.attribute(owner, getattr(x.value, "attribute", ""))) for x in stored)
    return [x for x, column in columns if dimensions_named(column) == {dimension}]


def in_a_like_unit(c: Context, word: str) -> Measure:
    """ "Total miles", where the data has one length, in kilometres."""
    dimension = DIMENSION_OF.get(unit_named(word) or "")
    require(dimension and dimension != "time", "it is no unit of length or mass")
    options = [x for each in c.schema.types for x in measuring(c, each.name, dimension or "")]
    return converted(c, c.choose(options, "no attribute has such a unit"), word)


def durations(c: Context, owner: str) -> list[Measure]:
    """What says how long a row took: by its name, or else by being a time and no age."""
    every = [(each, _words(c, each)) for each in amounts_of(c, owner)]

    def called(heading: str) -> list[Measure]:
        return [each for each, words in every if words & listed("measures", heading)]

    other = listed("measures", "not a duration") | listed("figures", "age")
    timed = [each for each, words in every if _dimension(c, each) == "time" and not words & other]
    vague = [each for each in called("vague duration") if each not in called("time of day")]
    return called("plain duration") or called("duration") or timed or vague


def _dimension(c: Context, measure: Measure) -> str | None:
    return DIMENSION_OF.get(unit_of(c.world, measure.thing.type, measure.value) or "")


def _words(c: Context, measure: Measure) -> frozenset[str]:
    owner, value = measure.thing.type, measure.value
    if isinstance(value, Defined):
        return frozenset(value.label.split())
    name = getattr(value, "attribute", "")
    return c.world.words(owner, name).union(c.schema.attribute(owner, name).words)
