"""How long things take: asked for, tested and ranked by."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.conversion import DIMENSION_OF
from askgraph.reasoning.algebra.plan import Function
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.linking import relate
from askgraph.router.composing.measuring import converted, durations, measuring, named_for
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import (
    AMOUNT,
    ARGUMENT,
    COMPLEMENT,
    FIELD,
    LIMIT,
    PREDICATE,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark, Taken
from askgraph.router.meaning.units import unit_named
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Quantity,
    Test,
    Thing,
    Value,
    head_of,
    is_named,
    negated,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def _duration_near(c: Context, owner: str) -> Measure:
    """The type's own duration, or else that of its nearest kin."""
    options = [
        (measure, cost)
        for other in c.schema.types
        for _, cost in c.world.joins.ways(owner, other.name)[:1]
        for measure in durations(c, other.name)
    ]
    c.mark(Taken(c.span, "how long it took"))
    return c.pick(options, "nothing says how long it took")


def _in_unit(c: Context, measure: Measure, unit: Phrase[str] | None) -> Measure:
    if unit is None:
        return measure
    require(DIMENSION_OF.get(unit_named(unit()) or "") == "time", "it is no unit of time")
    return converted(c, measure, unit())


@FIELD.rule(
    "rows=TYPE? 'time spent|under_way?",
    "average time of rides by zone",
    "average time in progress by zone",
)
@FIELD.rule(
    "UNIT spent|under_way?", "average minutes by zone", "average minutes in progress by zone"
)
def time_taken(c: Context, unit: Phrase[str] | None, rows: Phrase[Thing] | None) -> Measure:
    require(unit is None or typed(c, unit).is_plural, "one unit is no amount")
    opens = typed(c).before.ends("function|extreme|most|percentile 'of? the?")
    require(opens or typed(c).ends("spent|under_way"), "a bare unit is likelier a period")
    c.charge(costs.UNUSUAL if typed(c).ends("under_way") else costs.RARE)
    thing = rows() if rows else None
    require(not thing or (thing.limit == NO_LIMIT and not thing.plural), "they are no plain rows")
    owners = [thing.type] if thing else [entity.name for entity in c.schema.types]
    options = [each for owner in owners for each in durations(c, owner)]
    measure = _in_unit(c, c.choose(options, "nothing says how long it took"), unit)
    c.mark(Taken(c.span, "how long it took"))
    return measure


@AMOUNT.rule(
    "how_long aux typically? THING typically? take|under_way typically?",
    "How long do rides take?",
    "How long was ride 3 in progress?",
)
@AMOUNT.rule(
    "how_many unit=UNIT aux typically? THING typically? take|under_way typically?",
    "How many hours did ride 3 last?",
    "How many hours was ride 3 in progress?",
)
def how_long(c: Context, things: Phrase[Thing], unit: Phrase[str] | None) -> Quantity:
    thing = things()
    require(thing.facet is None or thing.limit.splits, "a kind of value takes no time")
    measure = _in_unit(c, _duration_near(c, thing.type), unit)
    measure = narrowed(c, measure, relate(c, head_of(measure.thing, "of"), thing))
    function: Function | None = None
    usual = typed(c).has("typically") or typed(c).until(things).has("'do|'does")
    one = (is_named(thing) or thing.limit.ranking) and thing.type == measure.thing.type
    if c.floating("total"):
        function = "sum"
    elif c.floating("average") or (usual and not one and not typed(c).has("'each")):
        function = "average"
        if "average" not in c.setting.floats:
            c.mark(Remark("assumed_average", "How long it takes was taken to mean on average."))
    return replace(measure, function=function)


@AMOUNT.rule(
    "'total? unit=UNIT|time that? who=THING have? spent",
    "total hours Harbour spent on rides",
)
@AMOUNT.rule("how_long aux who=THING spent", "How much time did Harbour spend on rides?")
@AMOUNT.rule("how_many unit=UNIT aux who=THING spent", "How many hours did Uptown spend?")
def time_spent(c: Context, who: Phrase[Thing], unit: Phrase[str] | str | None) -> Quantity:
    thing = who()
    measure = _in_unit(c, _duration_near(c, thing.type), None if isinstance(unit, str) else unit)
    limit = relate(c, replace(head_of(measure.thing), spoken=False), thing)
    measure = narrowed(c, measure, replace(limit, head=None))
    return replace(measure, function="average" if c.floating("average") else "sum")


def _units_in(test: Test) -> set[str | None]:
    own = {unit_named(x.unit) for x in test.operands if isinstance(x, Value) and x.unit}
    return own.union(*map(_units_in, test.tests))


@PREDICATE.rule("aux? $not? take 'for? TEST", "How many rides took longer than 1 hour?")
@LIMIT.rule("$not? take 'for? TEST", "List the rides lasting under 20 minutes", cost=costs.MENTION)
@ARGUMENT.rule("'for test=TEST", "How many rides went for over an hour?", cost=costs.UNUSUAL)
@COMPLEMENT.rule("$not? under_way 'for? TEST", "Which rides were in progress for over an hour?")
def taking(c: Context, head: Head, denied: str | None, test: Phrase[Test]) -> Limit:
    found = test()
    dimensions = {DIMENSION_OF.get(unit or "") for unit in _units_in(found)}
    typical = not dimensions and not any(isinstance(x, Value) for x in found.operands)
    require(dimensions == {"time"} or (typical and typed(c).has("take")), "it is no length of time")
    limit = tested(c, head, _duration_near(c, head.type), found)
    return negated(limit) if denied else limit


@LIMIT.rule("'of? TEST 'long?", "List the rides of over 3 miles", cost=costs.UNUSUAL)
@COMPLEMENT.rule("TEST 'long?", "Which rides were over 3 miles?", cost=costs.UNUSUAL)
def by_its_unit(c: Context, head: Head, test: Phrase[Test]) -> Limit:
    """The unit says what is compared, where the type has one amount that it could be of."""
    found = test()
    [dimension, *others] = {DIMENSION_OF.get(unit or "") for unit in _units_in(found)} or {None}
    if dimension is None or others or head.facet is not None or not head.spoken:
        decline("no unit says what is compared")
    require(found.operator != "=" and not found.about, "it is no plain comparison")
    options = measuring(c, head.type, dimension)
    options = options or (named_for(c, head.type, dimension) if dimension != "time" else [])
    c.charge(costs.UNUSUAL)
    measure = c.choose(options, "the type has no amount in such a unit")
    return tested(c, head, replace(measure, path=()), found)


@PREDICATE.rule(
    "aux? take $extreme|most 'amount? 'of? 'time?",
    "Which zone takes longest on average?",
    "Which ride took the least amount of time?",
)
@PREDICATE.rule("be under_way 'for? $extreme", "Which ride was in progress the longest?")
def taking_longest(c: Context, head: Head, end: str) -> Limit:
    require(typed(c).has("longest|shortest|time"), "it does not say that time ranks")
    return ranked(c, head, _duration_near(c, head.type), end == "+")
