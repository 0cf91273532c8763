"""How long something went on, and when a figure first passed a mark."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Members,
    Operator,
    Plan,
    Project,
    Query,
    Rank,
    map_free,
)
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import counted
from askgraph.router.composing.comparisons import judge
from askgraph.router.composing.conditions import attribute_of, filtered
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import alone
from askgraph.router.composing.testing import tested
from askgraph.router.composing.timelines import figure_of, has_series
from askgraph.router.grammar.categories import PREDICATE
from askgraph.router.grammar.series.moves import moves, moving_series
from askgraph.router.grammar.series.trends import Traced, figure_said, grain_said, merged
from askgraph.router.grammar.series.windows import OVER_TIME
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Taken
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Quantity,
    Subject,
    Test,
    Thing,
    Value,
    head_of,
    is_total,
    leaves,
    negated,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.series import (
    Series,
    Trend,
    is_split_in_time,
)

LEVEL = Category[Test]("LEVEL")  # reach 100, go above 100
_ZERO = Const((Decimal(0),))


def _longest(series: Series, holds: Plan) -> Query:
    """The streak's last period, and its length. It is counted within the periods that are shown."""
    length = series.window("streak", value=series.while_shown(holds))
    return Project(Rank(series.groups(holds), length), (*series.keys, length))


@OVER_TIME.rule(
    "'longest streak 'of on_end? grain=grain? 'of|with? sign=heading stuff=STUFF slots=SLOTS?",
    "longest run of months of rising quantity",
)
@OVER_TIME.rule(
    "'longest streak 'of on_end? grain=grain? 'of|with? said=TRACED",
    "longest streak of monthly falls in quantity",
)
@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? grain=grain on_end? where|that? said=MOVED",
    "most consecutive months that quantity rose",
)
def longest_move(
    c: Context, grain: str | None, sign: str | None, stuff: Phrase[Quantity] | None,
    slots: Phrase[Limit] | None, said: Phrase[Traced] | None,
) -> Query:  # fmt: skip
    require(typed(c).has("streak|on_end"), "nothing says that they follow one another")
    trend, quantity = said() if said else (Trend("change"), figure_said(c, stuff, slots))
    trend = merged(trend, Trend(grain=grain_said(grain), sign=sign or ""))
    require(trend.sign or trend.kind == "growth", "a change may be either way")
    series = moving_series(c, Traced(trend, quantity))
    return _longest(series, moves(series, trend.sign))


def _passes(c: Context, series: Series, value: Plan, test: Test) -> Plan:
    fact = series.measures[0]
    own = fact.value or Aggregate("count", THIS)  # of one row, which says what its unit is

    def of_period(plan: Plan) -> Plan:
        return value if plan == own else map_free(plan, of_period)

    return of_period(judge(c, test, Subject(own, Thing(fact.thing.type), fact)))


@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? $grain on_end? with|where|that STUFF be? LEVEL? "
    "SLOTS?",
    "longest streak of months with quantity over 80",
)
def longest_spell(
    c: Context, grain: str, stuff: Phrase[Quantity], level: Phrase[Test] | None,
    slots: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    require(typed(c).has("streak|on_end"), "nothing says that they follow one another")
    series = Series(c, figure_said(c, stuff, slots), Trend(grain=grain_said(grain)), False)
    require(
        not series.counts_gaps or not level or level().operator in (">", ">="), "a gap may pass"
    )
    holds = (
        _passes(c, series, series.value, level()) if level else Apply(">", (series.value, _ZERO))
    )
    return _longest(series, holds)


@LEVEL.rule("get_to? TEST", "When did monthly quantity first go above 150?")
def level(c: Context, test: Phrase[Test]) -> Test:
    found = test()
    numbers = all(isinstance(x, Value) and x.number is not None for x in found.operands)
    require(found.operator in ("<", "<=", ">", ">=") and numbers, "it is no bound on a number")
    return found


@LEVEL.rule("$reach VALUE", "When did cumulative quantity reach 500?")
def reaching(c: Context, operator: Operator, value: Phrase[Value]) -> Test:
    require(value().number is not None, "it is no number")
    return Test(operator, (value(),))


@OVER_TIME.rule(
    "'when aux trend=TRENDS? 'of? stuff=STUFF|it early=SLOTS? end=latest? "
    "test=LEVEL again=first_time? late=SLOTS?",
    "When did monthly quantity first go above 150?",
    "When did cumulative quantity reach 500?",
)
@OVER_TIME.rule(
    "prep? what grain=grain aux trend=TRENDS? 'of? stuff=STUFF|it early=SLOTS? "
    "end=latest? test=LEVEL again=first_time? late=SLOTS?",
    "In which month did quantity first exceed 150?",
)
@OVER_TIME.rule(
    "'when? be? end=latest grain=grain|'time where|that|with? trend=TRENDS? "
    "stuff=STUFF|it early=SLOTS? be? test=LEVEL late=SLOTS?",
    "What was the last month when quantity was over 150?",
)
def first_passed(
    c: Context, grain: str | None, trend: Phrase[Trend] | None,
    stuff: Phrase[Quantity] | str | None, early: Phrase[Limit] | None, end: str | None,
    test: Phrase[Test], again: str | None, late: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    asked = Trend(grain=grain_said(None if grain == "time" else grain))
    said, quantity = merged(asked, trend() if trend else None), figure_said(c, stuff, early, late)
    running = said.kind == "running"
    require(running or not (said.kind or said.step), "only a total or a running total is tested")
    require(end or again or running or typed(c, test).opens("reach"), "it asks for every time")
    regular = all(c.schema.by_name[x.thing.type].series for x in leaves(quantity))
    timed = said.grain or is_split_in_time(c, quantity)
    require(running or regular or timed, "it does not say in what period")
    if typed(c, test).opens("reach|get_to") and not (running or is_total(quantity)):
        quantity = _at_its_furthest(c, quantity, test())
    series = Series(c, quantity, said, looks_back=False)
    value = series.window(said.function) if running else series.value
    passing = series.groups(_passes(c, series, value, test()))
    found = Rank(passing, series.along, (end or again) == "+", within=series.others)
    return Project(found, (*series.keys, value))


def _at_its_furthest(c: Context, quantity: Quantity, test: Test) -> Quantity:
    """A price "went over" 100 in any year in which one of its rows did."""
    if not isinstance(quantity, Measure) or figure_of(c, quantity) not in ("reading", "rate"):
        return quantity
    return replace(quantity, function="maximum" if test.operator[0] == ">" else "minimum")


def _events(c: Context) -> Thing:
    dated = [x.name for x in c.schema.types if c.world.dates(x.name)]
    require(len(dated) == 1, "it does not say of what")
    return Thing(dated[0], spoken=False)


@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? kind=PREFIX? grain=grain on_end? slots=SLOTS?",
    "games: longest run of Win days",
    cost=costs.UNUSUAL,
)
def longest_of_kind(
    c: Context, kind: Phrase[Limit] | None, grain: str, slots: Phrase[Limit] | None
) -> Query:
    """Periods on end that each have such a row."""
    require(typed(c).has("streak|on_end") and (kind or slots), "it is no streak of anything")
    quantity: Quantity = counted(_events(c))
    for each in filter(None, (kind, slots)):
        quantity = applied(c, quantity, each)
    entity = c.schema.by_name[_events(c).type]
    amounts = {x.name for x in entity.attributes if x.kind == "number" and x.figure != "code"}
    tested = {attribute_of(x.where) for y in leaves(quantity) for x in y.thing.limit.conditions}
    require(amounts.isdisjoint(tested), "it is the period's figure that is tested")
    require(not typed(c).has("no|without|not") or entity.series, "a period with none has no row")
    c.mark(Taken(c.span, "an operation over time"))
    series = Series(c, quantity, Trend(grain=grain_said(grain)), looks_back=False)
    return _longest(series, Apply(">", (series.value, _ZERO)))


@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? grain=grain on_end? without|'with no? "
    "stuff=FIELD slots=SLOTS?",
    "games: longest run of days without goals",
    needs=has_series,
)
def longest_without(
    c: Context, grain: str, stuff: Phrase[Quantity], slots: Phrase[Limit] | None
) -> Query:
    require(typed(c).has("streak|on_end"), "nothing says that they follow one another")
    series = Series(c, figure_said(c, stuff, slots), Trend(grain=grain_said(grain)), False)
    listed = all(c.schema.by_name[x.thing.type].series for x in series.measures)
    require(listed, "a period with none has no row")
    c.mark(Taken(c.span, "an operation over time"))
    none = typed(c).until(stuff).has("without|no")
    return _longest(series, Apply("=" if none else ">", (series.value, _ZERO)))


@OVER_TIME.rule("'longest kind=PREFIX 'streak|'run slots=SLOTS?", "games: longest Win streak")
@OVER_TIME.rule(
    "'longest|most streak|number_of? 'of? on_end? kind=PREFIX on_end? slots=SLOTS?",
    "games: most consecutive Win",
    cost=costs.UNUSUAL,
)
def longest_in_a_row(c: Context, kind: Phrase[Limit], slots: Phrase[Limit] | None) -> Query:
    """Dates on end, of those that have rows, on which every row is of the kind."""
    require(typed(c).has("streak|on_end"), "nothing says that they follow one another")
    events = _events(c)
    said = kind(head_of(events))
    require(said.conditions and not (said.ranking or said.splits), "it is no kind of event")
    many = any(c.world.joins.to_many(x.path) for x in said.conditions)
    require(not many and not any(x.period for x in said.conditions), "a period is no kind of event")
    quantity = applied(c, counted(events), slots) if slots else counted(events)
    series = Series(c, quantity, Trend(recorded=True), looks_back=False)
    c.mark(Taken(c.span, "an operation over time"))
    passing = filtered(c, Members(THIS), sets.tests(c, events, said))
    return _longest(series, Apply("=", (Aggregate("count", passing), series.value)))


@PREDICATE.rule(
    "aux amount=AMOUNT test=LEVEL",
    "cocoa: How many days did the price go over 44?",
    cost=costs.UNUSUAL,
)
@PREDICATE.rule(
    "aux? $not? test=LEVEL amount=AMOUNT",
    "Which products never dropped below 20 stock?",
    cost=costs.UNUSUAL,
)
def passing(
    c: Context, head: Head, denied: str | None, amount: Phrase[Quantity], test: Phrase[Test]
) -> Limit:
    """A bound that is said with a verb."""
    require(typed(c, test).opens("reach|get_to"), "a plain test has a rule of its own")
    require(not typed(c, test).opens("'close|'closed|'trade|'traded"), "the verb may name a column")
    limit = tested(c, head, amount(), test())
    return negated(alone(limit)) if denied else limit
