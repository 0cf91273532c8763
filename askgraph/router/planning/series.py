"""Lays a figure out over time: a group for each period, and a window along them."""

from datetime import date, timedelta
from typing import cast

from askgraph.frozen import frozen, replace
from askgraph.graph.schema import ADDED
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Function,
    Gaps,
    Get,
    Group,
    Operator,
    Plan,
    Window,
    WindowFunction,
)
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.reasoning.algebra.values import day_of, period_of, span_of
from askgraph.router.composing.attributes import adds_up, is_number
from askgraph.router.composing.conditions import attribute_of, equals, filtered, joint
from askgraph.router.composing.limits import narrowed
from askgraph.router.composing.linking import date_of
from askgraph.router.composing.timelines import figure_of, is_standing, periods_named
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    Condition,
    Limit,
    Measure,
    Quantity,
    Split,
    Thing,
    head_of,
    leaves,
    map_leaves,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.planning.grouping import Grouping, with_limit

GRAINS = ("day", "week", "month", "quarter", "year")
OWN = "own"  # as a grain: whatever the table's rows are apart
_IN_ONE = {
    ("year", "quarter"): 4, ("year", "month"): 12, ("year", "week"): 52, ("quarter", "month"): 3,
    ("week", "day"): 7,
}  # fmt: skip


@frozen
class Trend:
    """An operation over time, as far as its words have said."""

    kind: str = ""  # "running", "moving", "change" or "growth"
    function: WindowFunction = "sum"
    grain: str = ""  # of the rows
    step: str = ""  # the period that is looked back by, or that the span counts
    span: int = 0
    recorded: bool = False  # periods with no rows are passed over
    sign: str = ""  # of a rise or a fall
    latest: bool = False  # only the last period is wanted
    plain: bool = False  # with no split in time, it is just the total


def grain_of(c: Context, split: Split) -> str | None:
    """The period that a split is by, if it is one of those that follow one another."""
    facet, entity = split.key.facet, c.schema.by_name[split.key.type]
    if isinstance(facet, Apply):
        return {"fiscal_year": "year"}.get(
            facet.operator, facet.operator if facet.operator in GRAINS else None
        )
    if not isinstance(facet, Get) or facet.of != THIS:
        return None
    if c.world.is_dated(entity.name, facet.attribute):
        return "year" if entity.by_name[facet.attribute].kind == "number" else "day"
    counts = entity.by_name[facet.attribute].kind == "number"
    words = c.world.words(entity.name, facet.attribute)
    return next((each for each in (*GRAINS, "round", "season") if counts and each in words), None)


def is_split_in_time(c: Context, quantity: Quantity) -> bool:
    return any(grain_of(c, x) for leaf in leaves(quantity) for x in leaf.thing.limit.splits)


def sole_period(c: Context, quantity: Quantity) -> str | None:
    """The grain of the one calendar period that the figure is restricted to, if it is."""
    tests = {x.where for y in leaves(quantity) for x in y.thing.limit.conditions if x.period}
    match list(tests) if len(periods_named(c)) == 1 else []:
        case [Apply("between", (_, Const((date() as first,)), Const((date() as last,))))]:
            days = day_of(first), day_of(last)
            return next((x for x in GRAINS if span_of(x, period_of(x, first)) == days), None)
        case [Apply("=", (_, Const((value,))))]:
            return "day" if isinstance(value, date) else "year"
    return None


def firsts(events: str, whose: Plan, when: Plan) -> Limit:
    """That an event is on the first date of those with the same `whose`."""
    return where(equals(when, Aggregate("minimum", All(events), when, (whose,))))


def per_period(c: Context, leaf: Measure, alone: bool = True) -> Measure:
    """The measure with the function that gives one value for a period.

    `alone`: nothing more will be said of it, so any split that it needs is added now.
    """
    require(is_number(c, leaf), "it is not a number")
    figure = figure_of(c, leaf)
    require(figure != "code" or leaf.function, "a code does not rise or fall")
    if leaf.function or leaf.implied:
        return replace(leaf, function=leaf.function or leaf.implied)
    options: list[Function] = ["average"] if figure else ["average", "sum"]
    added = figure in ADDED or adds_up(c, leaf)
    if added:
        return replace(leaf, function="sum")
    function = c.choose(options)
    if function == "average":
        c.mark(Remark("over_time", "Where a period has several rows, their average is taken."))
        leaf = narrowed(c, leaf, Limit(splits=_things_left_open(c, leaf) if alone else ()))
    return replace(leaf, function=function)


def _things_left_open(c: Context, leaf: Measure) -> tuple[Split, ...]:
    """Prices of different things are not averaged unasked: each has its own series."""
    thing, limit = leaf.thing, leaf.thing.limit
    if any(x.path or not grain_of(c, x) for x in limit.splits):
        return ()
    if any(x.path and not x.period for x in limit.conditions):
        return ()
    said = {attribute_of(x.where) for x in limit.conditions if not x.parts}
    names = [x for x in c.schema.by_name[thing.type].series[:-1] if x not in said]
    return tuple(Split((), Thing(thing.type, facet=Get(THIS, name))) for name in names)


class Series:
    """A figure for each period and each other key.

    With `looks_back`, a period that restricts the figure only picks which groups are shown, so
    that the first of them still has its past.
    """

    def __init__(self, c: Context, quantity: Quantity, trend: Trend, looks_back: bool) -> None:
        self._c, self._trend = c, trend
        require(any(leaves(quantity)), "a fixed value has no periods")
        require(not any(x.thing.limit.ranking for x in leaves(quantity)), "the rows are ranked")
        periods = {tuple(x for x in y.thing.limit.conditions if x.period) for y in leaves(quantity)}
        require(len(periods) == 1, "it sets one period against another already")
        quantity = map_leaves(quantity, self._timed)
        self.measures = list(leaves(quantity))
        self._fact = self.measures[0]
        self._split = self._time_split(self._fact)
        self.grain = grain_of(c, self._split) or ""
        self._shown: list[Plan] = []
        if looks_back:
            quantity = map_leaves(quantity, self._unbounded)
        elif trend.kind == "running" and trend.function == "sum":
            quantity = map_leaves(quantity, self._added_once)
        grouping = Grouping(c, [quantity])
        self._groups = cast(Group, grouping.of)
        self.keys, self.value = grouping.keys, grouping.value(quantity)
        self.along = self.keys[grouping.things.index(self._split.key)]
        self.others = tuple(key for key in self.keys if key != self.along)
        self._flows = quantity == next(leaves(quantity)) and self._is_flow(self._fact)

    def groups(self, *tests: Plan) -> Plan:
        """Those that are shown, and pass the tests."""
        return filtered(self._c, self._groups, [*self._bounds(), *tests])

    def while_shown(self, test: Plan) -> Plan:
        return joint("and", [*self._bounds(), test])

    @property
    def counts_gaps(self) -> bool:
        return self._gaps(stepwise=True) == "zero"

    def _bounds(self) -> list[Plan]:
        return [self._of_key(each) for each in dict.fromkeys(self._shown)]

    def window(self, function: WindowFunction, span: int = 0, value: Plan | None = None) -> Plan:
        gaps = self._gaps(stepwise=function in ("previous", "streak"))
        if function == "streak" or (function == "sum" and not span):
            gaps = "skipped" if gaps == "skipped" and function == "streak" else "blank"
        elif gaps != "blank":
            said = "counts as 0" if gaps == "zero" else "is passed over"
            self._c.mark(Remark("over_time", f"Any {self.grain} with no rows {said}."))
        return Window(THIS, function, value or self.value, self.along, span, gaps)

    def periods_in_step(self) -> int:
        step = self._trend.step
        if step in ("", OWN, self.grain):
            return 1
        return _IN_ONE.get((step, self.grain)) or decline("the one period is no run of the other")

    def previous(self) -> Plan:
        return self.window("previous", self.periods_in_step())

    def change(self, relative: bool) -> Plan:
        before = self.previous()
        return (
            Apply("growth", (before, self.value)) if relative else Apply("-", (self.value, before))
        )

    def _gaps(self, stepwise: bool) -> Gaps:
        """In a log, no rows mean that nothing happened. In a series, that nothing was recorded."""
        entity = self._c.schema.by_name[self._fact.thing.type]
        listed = bool(entity.series) and self.grain == (entity.every or "day")
        if self._trend.recorded:
            return "skipped"
        if self._flows and not listed and isinstance(self._split.key.facet, Apply):
            return "zero"
        unsaid = self._trend.step in ("", OWN) and not self._trend.grain
        daily = self.grain == "day" and self.periods_in_step() == 1
        passed_over = (daily or unsaid) and bool(self._trend.kind or self._trend.step)
        return "skipped" if stepwise and passed_over else "blank"

    def _is_flow(self, leaf: Measure) -> bool:
        stands = figure_of(self._c, leaf) not in ("flow", None)
        return leaf.function in ("count", "sum") and not (stands or is_pooled(leaf.value))

    def _time_split(self, leaf: Measure) -> Split:
        """Of several, the finest: by year and month runs along the months."""
        timed = {grain_of(self._c, x): x for x in leaf.thing.limit.splits}
        split = next(timed[x] for x in (*GRAINS, "round", "season") if x in timed)
        others = [x for grain, x in timed.items() if grain and x != split]
        restarts = self._trend.kind == "running" or not isinstance(split.key.facet, Apply)
        require(restarts or not others, "it is split by two periods")
        require(not self._c.world.joins.to_many(split.path), "each of them has many dates")
        self._check_one_cycle(leaf, split)
        return split

    def _check_one_cycle(self, leaf: Measure, split: Split) -> None:
        """Months or weeks that are only numbered follow one another within one year."""
        c, facet, owner = self._c, split.key.facet, split.key.type
        if not isinstance(facet, Get) or c.world.is_dated(owner, facet.attribute):
            return
        limit = leaf.thing.limit
        told = {attribute_of(x.key.facet) for x in limit.splits if x != split}
        told |= {attribute_of(x.where) for x in limit.conditions if x.where}
        years = [
            x.name for x in c.schema.by_name[owner].attributes if c.world.is_year(owner, x.name)
        ]
        require(not years or not told.isdisjoint(years), "it comes round again each year")

    def _timed(self, leaf: Measure) -> Measure:
        """The measure of each period, split by the one that is said or else by the table's own."""
        c, trend = self._c, self._trend
        require(not leaf.whole, "a share has no one series")
        leaf = per_period(c, leaf)
        leaf = with_limit(leaf, replace(leaf.thing.limit, splits=tuple(
            self._by_day(replace(each, rate=False)) for each in leaf.thing.limit.splits
        )))  # fmt: skip
        said = [grain for x in leaf.thing.limit.splits if (grain := grain_of(c, x))]
        if said:
            require(trend.grain in ("", OWN, *said) or trend.step, "two periods are named")
            return leaf
        path, column = date_of(c, head_of(leaf.thing))
        entity = c.schema.by_name[end_of(path, leaf.thing.type)]
        facet: Plan = Get(THIS, column)
        grain, within = trend.grain or trend.step or OWN, sole_period(c, leaf)
        if not trend.grain and (trend.step, within) in _IN_ONE and trend.kind != "moving":
            grain = within or grain  # year on year, in March
        own = entity.every or "day"
        if entity.by_name[column].kind == "number":
            require(grain in ("year", OWN), "a column of years has no finer grain")
        else:
            grain = own if grain == OWN else grain
            require(GRAINS.index(grain) >= GRAINS.index(own), "the dates are further apart")
            facet = Apply(cast(Operator, grain), (facet,))
        return narrowed(c, leaf, Limit(splits=(Split(path, Thing(entity.name, facet=facet)),)))

    def _by_day(self, split: Split) -> Split:
        facet = split.key.facet
        if isinstance(facet, Get) and self._c.world.shape(facet, split.key.type).kind == "datetime":
            return replace(split, key=replace(split.key, facet=Apply("day", (facet,))))
        return split

    def _unbounded(self, leaf: Measure) -> Measure:
        column = attribute_of(self._split.key.facet) or ""

        def bounds(each: Condition) -> bool:
            return each.period and each.path == self._split.path and _bounds(each.where, column)

        conditions = leaf.thing.limit.conditions
        self._shown += [x.where for x in conditions if bounds(x) and x.where]
        rest = tuple(x for x in conditions if not bounds(x))
        return with_limit(leaf, replace(leaf.thing.limit, conditions=rest))

    def _added_once(self, leaf: Measure) -> Measure:
        """A running count of different values counts each in the period when it first comes."""
        c, thing = self._c, leaf.thing
        require(self._is_flow(leaf) and not is_standing(c, leaf), "only a flow accumulates")
        if thing.facet is None or leaf.value is not None:
            return leaf
        require(not self._split.path, "the values have no date of their own")
        when = Get(THIS, attribute_of(self._split.key.facet) or "")
        first = firsts(thing.type, thing.facet, when)
        plain = not thing.limit.conditions and len(thing.limit.splits) == 1
        known = first.conditions[0] in thing.limit.conditions
        require(plain or known, "a value may come again in a later period")
        return leaf if known else narrowed(c, leaf, first)

    def _of_key(self, test: Plan) -> Plan:
        """A test of the date, as one of the period that holds it."""
        assert isinstance(test, Apply)
        operator, facet = test.operator, self._split.key.facet
        if operator in ("and", "or"):
            return Apply(operator, tuple(map(self._of_key, test.operands)))
        if not isinstance(facet, Apply):
            return Apply(operator, (self.along, *test.operands[1:]))
        require(facet.operator in GRAINS, "a fiscal year is not bounded by days")
        days = [cast(date, x) for each in test.operands[1:] for x in cast(Const, each).values]
        spans = {span_of(self.grain, period_of(self.grain, day)) for day in days}
        whole = spans == {(day_of(days[0]), day_of(days[-1]))}
        require(
            whole or len(spans) > 1 or operator not in ("=", "between"), "it is part of a period"
        )
        shift = timedelta({">": 1, "<": -1}.get(operator, 0))
        ends = (
            Const(tuple(period_of(self.grain, cast(date, x) + shift) for x in each.values))
            for each in cast(tuple[Const, ...], test.operands[1:])
        )
        inclusive: dict[str, Operator] = {">": ">=", "<": "<="}
        return Apply(inclusive.get(operator, operator), (self.along, *ends))


def _bounds(test: Plan | None, column: str) -> bool:
    """Whether all that it does is to set the column against constants."""
    match test:
        case Apply("and" | "or", parts):
            return all(_bounds(each, column) for each in parts)
        case Apply("=" | "<" | "<=" | ">" | ">=" | "between", (value, *ends)):
            return value == Get(THIS, column) and all(isinstance(x, Const) for x in ends)
    return False
