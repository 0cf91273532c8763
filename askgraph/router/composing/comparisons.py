"""Completes a test with the quantity that it is about."""

from datetime import date
from decimal import Decimal

from askgraph.english.folding import fold, split_identifier
from askgraph.english.lists import cues, listed, nouns
from askgraph.english.morphology import scales
from askgraph.frozen import replace
from askgraph.graph.schema import Attribute
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Function,
    Get,
    Operator,
    Plan,
)
from askgraph.reasoning.algebra.shapes import (
    ORDERINGS,
    TEXT_TESTS,
    PlanError,
    Shape,
    comparable,
    shape,
)
from askgraph.reasoning.algebra.values import day_of
from askgraph.router.composing import linking, paths, sets
from askgraph.router.composing.conditions import (
    at,
    exists,
    filtered,
    follow,
    holds,
    joint,
    negation,
)
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.measuring import in_unit_of, is_quotient
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Fault, Remark, Taken
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Head,
    Limit,
    Measure,
    Operand,
    Other,
    Quantity,
    Subject,
    Test,
    Thing,
    Typical,
    Value,
    bare,
    head_of,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.text.numerals import SCALES
from askgraph.router.text.periods import Period, in_year


def _shape(c: Context, plan: Plan, head: Thing) -> Shape:
    this = Shape("entity", head.type)
    if head.facet is not None:
        this = Shape("group", head.type, keys=(c.world.shape(head.facet, head.type),))
    try:
        return shape(plan, c.schema, this)
    except PlanError:
        decline("the tested value does not fit its head")


def judge(c: Context, test: Test, subject: Subject) -> Plan:
    operator = test.operator
    if operator in ("and", "or", "not"):
        parts = [judge(c, each, subject) for each in test.tests]
        return negation(parts[0]) if operator == "not" else joint(operator, parts)
    if operator == "exists":
        return exists(subject.plan)
    own = _shape(c, subject.plan, subject.head)
    if test.about and test.about not in nouns("vague"):
        words = c.world.words(own.type, own.attribute.name) if own.type and own.attribute else ()
        require(
            any(word in words for word in scales().get(test.about, ())),
            "the adjective does not measure this",
        )
    if operator in ORDERINGS:
        check_order(c, own)
    periods = [each.period for each in test.operands if isinstance(each, Value) and each.period]
    if periods:
        require(
            len(periods) == len(test.operands), "a period is compared with something that is none"
        )
        return _in_time(c, operator, subject.plan, own, periods)
    operands = [_operand(c, operator, each, subject, own) for each in _with_one_unit(test)]
    require(subject.plan not in operands, "it is compared with itself")
    require(
        all(comparable(own, _shape(c, each, subject.head)) for each in operands),
        "the two sides are of different kinds",
    )
    require(
        operator not in ORDERINGS or (own.sort == "value" and own.kind != "boolean"),
        "it has no order",
    )
    if operator == "between" and all(isinstance(each, Const) for each in operands):
        operands.sort(key=lambda each: getattr(each, "values"))  # noqa: B009
    plan = Apply("=" if operator == "!=" else operator, (subject.plan, *operands))
    if operator == "!=":
        return negation(plan) if isinstance(operands[0], Const) else replace(plan, operator="!=")
    return plan


def _with_one_unit(test: Test) -> tuple[Operand, ...]:
    """In "between 1 and 2 hours", the unit is said of both."""
    match test.operands:
        case Value(unit=None) as low, Value() as high:
            return replace(low, unit=high.unit), high
    return test.operands


def check_order(c: Context, found: Shape) -> None:
    """Text that looks like numbers or dates would be put in an order that nobody means."""
    if found.attribute and found.attribute.doubt and not found.attribute.order:
        message = (
            f"The {found.attribute.label} is text, so it has no order: {found.attribute.doubt}"
        )
        c.mark(Fault("type_mismatch", message, c.span))


def _in_time(c: Context, operator: Operator, plan: Plan, own: Shape, periods: list[Period]) -> Plan:
    require(operator not in TEXT_TESTS, "a period is not text")
    periods = [_in_the_data(c, own, each) if each.yearless else each for each in periods]
    first, last = periods[0].first, periods[-1].last
    require(first <= last, "the period ends before it begins")
    for period in periods:
        if period.yearless:
            message = f"No year was given, so {period.first} to {period.last} was taken."
            c.mark(Remark("assumed_year", message))
    ends: tuple[date | Decimal, ...] = (periods[0].moment or first, periods[-1].moment or last)
    if not own.dated:
        whole = (first.month, first.day, last.month, last.day) == (1, 1, 12, 31)
        yearly = own.attribute and own.type and c.world.is_year(own.type, own.attribute.name)
        require(whole and (yearly or own.period == "year"), "it is neither a date nor a year")
        ends = Decimal(first.year), Decimal(last.year)
    low, high = (Const((end,)) for end in ends)
    if operator in ("=", "!=", "between"):
        inside = Apply("=", (plan, low)) if low == high else Apply("between", (plan, low, high))
        return negation(inside) if operator == "!=" else inside
    return Apply(operator, (plan, low if operator in ("<", ">=") else high))


def _in_the_data(c: Context, own: Shape, period: Period) -> Period:
    """In data that ended in an earlier year, "March" is a March of its own."""
    extent = own.type and own.attribute and c.world.lookup.extent(own.type, own.attribute.name)
    first, last = (day_of(x) if isinstance(x, date) else None for x in extent or (None, None))
    if not (first and last and period.grain) or last.year >= period.first.year:
        return period
    years = (in_year(period, year) for year in range(first.year, last.year + 1))
    held = [each for each in years if each.first <= last and first <= each.last]
    if len(held) > 1:
        message = f"The data runs from {first} to {last}. Say which year is meant."
        c.mark(Fault("ambiguous", message, c.span))
    return held[-1]._replace(yearless=True) if held else period


def _operand(
    c: Context, operator: Operator, operand: Operand, subject: Subject, own: Shape
) -> Plan:
    if isinstance(operand, Value):
        return _constant(c, operator, operand, subject, own)
    require(operator not in TEXT_TESTS, "only text is searched for in text")
    if isinstance(operand, Typical):
        typical = _typical(c, operand, subject, own)
        return typical if operand.factor == 1 else Apply("*", (Const((operand.factor,)), typical))
    if isinstance(operand, Other):
        return _of_other(c, operator, operand, subject)
    require(
        subject.head.facet is None or is_total(operand),
        "a group is compared with a value of one row",
    )
    if is_total(operand):
        return sets.closed(c, operand)
    if all(leaf.thing.limit == NO_LIMIT or leaf.thing.role for leaf in leaves(operand)):
        bound = linking.bound(c, Head(subject.head.type, spoken=False), operand)
        require(
            not any(c.world.joins.to_many(leaf.path or ()) for leaf in leaves(bound)),
            "each row has many such values",
        )
        return sets.value_for(c, bound, THIS)
    return _one_value(c, operator, operand, "one")


def _one_value(c: Context, operator: Operator, quantity: Quantity, quantifier: str) -> Plan:
    """The value of something else. To exceed several values may be to exceed any, or all."""

    def single(leaf: Measure) -> Measure:
        ranking = leaf.thing.limit.ranking
        if leaf.function or is_named(leaf.thing) or (ranking and ranking.count == 1):
            return leaf
        if leaf.implied or operator not in ORDERINGS:
            return replace(leaf, function=leaf.implied)
        ends: tuple[Function, ...] = ("maximum", "minimum")
        ends = ends if operator[0] == ">" else ends[::-1]
        options = {"all": ends[:1], "any": ends[1:]}.get(
            leaf.thing.quantifier if quantifier == "one" else quantifier, ends
        )
        return replace(leaf, function=c.choose(options))

    return sets.closed(c, map_leaves(quantity, single))


def _of_other(c: Context, operator: Operator, other: Other, subject: Subject) -> Plan:
    thing, head = other.thing, subject.head
    if other.quantifier == "own":
        path = paths.way(c, head_of(replace(head, spoken=True)), thing)
        require(
            head.facet is None and thing.type == head.type and not c.world.joins.to_many(path),
            "the head has no one such thing of its own",
        )
        return at(subject.plan, follow(c, THIS, path))
    require(thing.limit != NO_LIMIT, "it does not say which other thing")
    if beside := _cell_beside(c, thing, subject):
        return beside
    inside = c.schema.by_name[thing.type].drawn_from and not is_named(thing)
    require(thing.type == head.type or not inside, "its own cells are no other thing")
    if is_total(subject.quantity) and other.quantifier != "one":
        require(
            bare(thing) == bare(head) and operator in ORDERINGS, "the things compared are not alike"
        )
        highest = (operator[0] == ">") == (other.quantifier == "all")
        return Aggregate("maximum" if highest else "minimum", sets.elements(c, thing), subject.plan)
    if is_total(subject.quantity):
        require(
            not thing.plural and thing.type == head.type,
            "a total is compared with that of one like thing",
        )

    def of_thing(leaf: Measure) -> Measure:
        if leaf.function is None:
            leaf = replace(leaf, thing=Thing(leaf.thing.type, spoken=False))
        return narrowed(c, leaf, linking.relate(c, head_of(leaf.thing), thing))

    return _one_value(c, operator, map_leaves(subject.quantity, of_thing), other.quantifier)


def _cell_beside(c: Context, thing: Thing, subject: Subject) -> Plan | None:
    """Where months are columns, "lower in March than that in July" is within one row."""
    own, source = thing.limit.conditions, c.schema.by_name[thing.type].drawn_from
    hops = [x for x in c.schema.hops(thing.type) if x.end == source and not c.schema.to_many(x)]
    cells = bare(thing) == bare(subject.head) and not is_total(subject.quantity)
    if not (hops and cells and thing.limit == Limit(own)) or any(x.path or x.named for x in own):
        return None
    row = follow(c, THIS, (hops[0], hops[0].back()))
    return Aggregate("maximum", filtered(c, row, holds(c, own)), subject.plan)


def _typical(c: Context, typical: Typical, subject: Subject, own: Shape) -> Plan:
    require(
        own.kind == "number" and not (own.attribute and own.attribute.identifier),
        "only an amount has an average",
    )
    require(
        typical.of is None or [typical.of] == [x.value for x in leaves(subject.quantity)],
        "the average is of something else",
    )
    head = subject.head
    among = typical.among or bare(head)
    require(bare(among) == bare(head), "the average is over other things")
    figure, overall = subject.quantity, typical.peers is None and typical.among is None
    if overall and isinstance(figure, Measure) and figure.function == typical.function:
        return sets.closed(c, figure)  # an average is set against the overall one
    if typical.peers is None:
        return Aggregate(typical.function, sets.elements(c, among), subject.plan)
    path = paths.way(c, head_of(head), typical.peers)
    require(
        head.facet is None and not c.world.joins.to_many(path), "the head has no one group of peers"
    )
    key = at(typical.peers.facet or THIS, follow(c, THIS, path))
    return Aggregate(typical.function, sets.elements(c, among), subject.plan, (key,))


def _constant(c: Context, operator: Operator, value: Value, subject: Subject, own: Shape) -> Plan:
    if operator in TEXT_TESTS:
        require(own.kind == "text" and value.text, "it is not text")
        c.mark(Taken(value.span, f"the text {value.text!r}"))
        return Const((value.text,))
    if own.kind == "number":
        c.mark(Taken(value.span, f"the number {value.number}"))
        figure = _measured_by(subject.quantity)
        converted = figure and value.unit and in_unit_of(c, value, figure)
        return converted or Const((_in_units(c, value, subject, own),))
    if own.kind == "boolean":
        word = value.text.lower()
        require(word in nouns("true") | nouns("false"), "the value is neither yes nor no")
        return Const((word in nouns("true"),))
    if own.kind != "text" or own.attribute is None or own.type is None:
        decline("the value is of another kind")
    if labels := [
        x for x in (*own.attribute.order, *own.attribute.flag) if fold(x) == fold(value.text)
    ]:
        c.mark(Taken(value.span, f"the {own.attribute.label} {labels[0]!r}"))
        return Const((labels[0],))
    require(not (own.attribute.order and operator in ORDERINGS), "it has no place in the order")
    require(operator not in ORDERINGS or value.quoted, "text is put in order only if quoted")
    here = own.type, own.attribute.name
    alike = c.world.alike(*here)
    options = [(m.value, cost) for m, cost in value.matches if m[:2] == here]
    like = costs.LIKE_ATTRIBUTE
    options = options or [(m.value, cost + like) for m, cost in value.matches if m[:2] in alike]
    if options or operator in ORDERINGS:
        text = c.pick(options or [(value.text, 0.0)])
        c.mark(Taken(value.span, f"the {own.attribute.label} {text!r}"))
        return Const((text,))
    c.charge(costs.UNKNOWN_VALUE * bool(value.matches or value.number is not None))
    label = c.schema.by_name[own.type].label
    message = f"No {label} has the {own.attribute.label} {value.text!r}."
    c.mark(Fault("unknown_entity", message, value.span, own.type))
    return Const((value.text,))


def _measured_by(quantity: Quantity) -> Measure | None:
    """The measure whose unit a quantity is in: a difference is in that of its terms."""
    while isinstance(quantity, Calculation) and quantity.operator in ("+", "-", "abs"):
        quantity = quantity.operands[0]
    return quantity if isinstance(quantity, Measure) else None


def _in_units(c: Context, value: Value, subject: Subject, own: Shape) -> Decimal:
    """The number, checked against the unit of what it is compared with."""
    if value.number is None:
        decline("the value is not a number")
    yearly = own.attribute and own.type and c.world.is_year(own.type, own.attribute.name)
    require(
        not yearly or value.number >= 100, "it is too small for a year"
    )  # "opened at least 2" counts something
    leaf = next(leaves(subject.quantity), None)
    source = _shape(c, leaf.value, bare(leaf.thing)) if leaf and leaf.value else own
    words: set[str] = set()
    if source.attribute and source.type:
        words = {*c.world.words(source.type, source.attribute.name)}
        words.update(split_identifier(source.attribute.unit or ""))
    stored = source.attribute if leaf and isinstance(leaf.value, Get) else None
    scaled = _scaled(c, value.number, value.unit, stored) if stored and stored.scale else None
    if scaled is not None:
        return scaled
    scale = next((SCALES[word] for word in sorted(words) if len(word) > 2 and word in SCALES), 1)
    number = value.number / scale if value.number >= scale else value.number
    if value.unit is not None:
        said = linking.same_units(value.unit)
        counted = leaf is not None and leaf.value is None and isinstance(subject.quantity, Measure)
        require(
            not counted and (_units_of(c, source) or said) <= said,
            "a count, or an amount of several units, takes no unit",
        )
        if not said & words:
            require(value.unit in nouns("unit") | {"jpy"}, "the unit is not known")
            require(not (words & nouns("unit")) - {*SCALES, "unit"}, "the data has another unit")
            if (
                not (value.unit == "year" and words & listed("columns", "age"))
                and value.unit != "percent"
            ):
                message = f"The data states no unit here, so {number} was taken as it stands."
                c.mark(Remark("assumed_unit", message))
            fractions = source.attribute and source.type and _is_fraction(c, source)
            fractions = fractions or is_quotient(c, subject.quantity)
            return number / 100 if value.unit == "percent" and fractions else number
    return number


def _units_of(c: Context, source: Shape) -> set[str]:
    """The units that another column gives its rows. "?" stands for too many to tell."""
    column = source.attribute.unit_from if source.attribute else None
    if column is None or source.type is None:
        return set()
    own = column in c.schema.by_name[source.type].by_name
    units = c.world.lookup.few_values(source.type, column) if own else ()
    return {str(each).lower() for each in units} or {"?"}


def _scaled(c: Context, number: Decimal, unit: str | None, attribute: Attribute) -> Decimal | None:
    """Money in the cents or thousands of its column. A small bare number is in those already."""
    scale = Decimal(attribute.scale or 1)
    money = unit is not None and not linking.same_units(unit).isdisjoint(cues("currency code"))
    if not money and (unit is not None or scale <= 1 or number < scale):
        return None
    if unit and attribute.unit in (None, "$"):
        require(not attribute.unit_from, "an amount of several units takes no unit")
    elif unit:
        require(
            linking.same_units(unit) & {str(attribute.unit).lower()}, "the data has another unit"
        )
    stored = Decimal(f"{number / scale:f}")
    message = f"One {attribute.label} stands for {scale:,}, so {number:,} was taken as {stored:,}."
    c.mark(Remark("assumed_unit", message))
    return stored


def _is_fraction(c: Context, source: Shape) -> bool:
    extent = c.world.lookup.extent(source.type or "", getattr(source.attribute, "name", ""))
    return extent is not None and isinstance(extent[1], Decimal) and extent[1] <= 1
