"""Works a plan out from the cells, one element at a time. It is meant to be plain, not quick."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from askgraph.answering.verifier.recount.cells import Cells
from askgraph.answering.verifier.recount.graphs import Exploration
from askgraph.answering.verifier.recount.measures import OPERATORS, statistic
from askgraph.answering.verifier.recount.series import Series
from askgraph.answering.verifier.recount.sums import (
    Bunch,
    Row,
    distinct,
    holds,
    order,
    same,
)
from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import (
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Path,
    Plan,
    Project,
    Rank,
    Sort,
    Tabular,
    This,
    Window,
    is_closed,
)

Line = tuple[Any, ...]


class Evaluator:
    """Raises `TooLargeError`.

    A table too large to scan is filtered among the rows that `shortlist` gives for the filter.
    Each of those is tested, but a row left out goes unseen, so `unscanned` names the type.
    """

    def __init__(self, cells: Cells, shortlist: Callable[[Plan], Sequence[int]]) -> None:
        self.cells = cells
        self.unscanned: dict[str, None] = {}
        self._shortlist = shortlist
        self._closed: dict[Plan, bool] = {}
        self._known: dict[Plan, list[Any]] = {}
        self._identities: dict[Plan, set[Any]] = {}
        self._peers: dict[tuple[Aggregate, tuple[Line, ...]], list[Any]] = {}
        self._explorations: dict[Explore, Exploration] = {}
        self._series: dict[tuple[Window, Plan], Series] = {}
        self._groups: dict[Aggregate, dict[Line, list[Any]]] = {}

    def table(self, query: Tabular) -> list[Line]:
        if isinstance(query, Path):
            return self._chain(self.of(query.start), set(self.of(query.end)))
        elements = [None] if query.of is None else self.of(query.of)
        lines = [(each, line) for each in elements for line in self._choices(query.columns, each)]
        for sort in reversed(query.order):
            keyed = [(self._sort_key(query, sort, *pair), pair) for pair in lines]
            filled = [each for each in keyed if each[0] is not None]
            filled.sort(key=lambda each: each[0], reverse=sort.descending)
            lines = [pair for _, pair in filled] + [pair for key, pair in keyed if key is None]
        if not query.distinct:
            return [line for _, line in lines]
        unique = {tuple(map(same, line)): line for _, line in lines}
        return [line for line in unique.values() if any(each is not None for each in line)]

    def of(self, plan: Plan, this: Any = None) -> list[Any]:
        """The plan's elements, in key order unless it is a ranking."""
        if (found := self._known.get(plan)) is None:
            found = self._work_out(plan, this)
            self.cells.spend(1 + len(found))
            if plan not in self._closed:
                self._closed[plan] = is_closed(plan)
            if self._closed[plan]:
                self._known[plan] = found
        return found

    def _work_out(self, plan: Plan, this: Any) -> list[Any]:
        match plan:
            case This():
                return list(this) if isinstance(this, list) else [this]  # a list is being pooled
            case Get(of, name):
                return self._each(of, this, lambda row: [self.cells.value(row, name)])
            case Apply():
                return self._apply(plan, this)
            case Follow(of, hop, False):
                return self._each(of, this, lambda row: self.cells.neighbours(row, hop))
            case Follow(of, hop):
                return self._each(of, this, lambda row: self._reach(row, hop))
            case All(name):
                return self.cells.all(name)
            case Const(values):
                return distinct(Fraction(x) if isinstance(x, Decimal) else x for x in values)
            case Filter(_, where):
                return [each for each in self._tried(plan, this) if True in self.of(where, each)]
            case Defined(of, _, body):
                return self._each(of, this, lambda each: self.of(body, each))
            case Members(of):
                return self._each(of, this, lambda group: group.members)
            case Key(of, index):
                return self._each(of, this, lambda group: [group.keys[index]])
            case Group(of, keys):
                return [x._replace(grouping=plan) for x in self._group(self.of(of, this), keys)]
            case Explore(_, of):
                if plan not in self._explorations:
                    self._explorations[plan] = Exploration(plan, self.cells, self.of)
                return self._each(of, this, self._explorations[plan].of)
            case Window():
                return self._window(plan, this)
            case Combine("union", left, right):
                return distinct([*self.of(left, this), *self.of(right, this)])
            case Combine(operator, left, right):
                others, kept = self._set(right, this), operator == "intersection"
                self.cells.spend(len(elements := self.of(left, this)))
                return distinct(each for each in elements if (same(each) in others) == kept)
            case Aggregate("count", All(name), None, ()):
                return [Fraction(self.cells.schema.by_name[name].rows)]
            case Aggregate() if plan.within:
                return self._among_peers(plan, this)
            case Aggregate():
                return self._aggregate(plan, self.of(plan.of, this))
            case Rank():
                return self._rank(plan, self.of(plan.of, this))

    def _each(self, of: Plan, this: Any, read: Callable[[Any], list[Any]]) -> list[Any]:
        found = [x for each in self.of(of, this) for x in read(each) if x is not None]
        self.cells.spend(len(found))
        return distinct(found) if len(found) > 1 else found

    def _set(self, plan: Plan, this: Any) -> set[Any]:
        if (found := self._identities.get(plan)) is None:
            found = set(map(same, self.of(plan, this)))
            if self._closed[plan]:
                self._identities[plan] = found
        return found

    def _tried(self, plan: Filter, this: Any) -> list[Any]:
        if isinstance(plan.of, All) and not self.cells.is_whole(plan.of.type):
            rows = self.cells.rows(plan.of.type, self._shortlist(plan))
            self.unscanned[plan.of.type] = None
            return rows
        self.cells.spend(len(elements := self.of(plan.of, this)))
        return elements

    def _choices(self, plans: Sequence[Plan], this: Any) -> Iterator[Line]:
        options = [self.of(plan, this) or [None] for plan in plans]
        self.cells.spend(prod(map(len, options)))
        return product(*options)

    def _apply(self, plan: Apply, this: Any) -> list[Any]:
        operator, operands = plan.operator, plan.operands
        if operator in ("and", "or", "not"):
            truths = (True in self.of(each, this) for each in operands)
            return [all(truths) if operator == "and" else any(truths) == (operator == "or")]
        sets = [self.of(each, this) for each in operands]
        if operator == "exists":
            return [bool(sets[0])]
        if operator == "=" and all(sets) and type(sets[0][0]) is type(sets[1][0]):
            return [not self._set(operands[1], this).isdisjoint(map(same, sets[0]))]
        self.cells.spend(prod(map(len, sets)))
        if operator not in OPERATORS:
            return [any(holds(operator, *choice) for choice in product(*sets))]
        results = (OPERATORS[operator](*choice) for choice in product(*sets))
        return distinct(each for each in results if each is not None)

    def _group(self, elements: list[Any], keys: Sequence[Plan]) -> list[Bunch]:
        groups: dict[Line, tuple[Line, list[Any]]] = {}
        for element in distinct(elements):
            for choice in self._choices(keys, element):
                groups.setdefault(tuple(map(same, choice)), (choice, []))[1].append(element)
        ranked = sorted(groups.values(), key=lambda group: tuple(map(order, group[0])))
        return [Bunch(place, *group) for place, group in enumerate(ranked)]

    def _aggregate(self, plan: Aggregate, elements: list[Any]) -> list[Any]:
        if plan.function == "pooled" and isinstance(plan.value, Defined):
            return self.of(plan.value.body, elements)
        if plan.value is None or (plan.function == "sum" and not elements):
            return [Fraction(len(elements))]
        values = [value for each in elements for value in self.of(plan.value, each)]
        if plan.against is not None:
            pairs = (
                x for each in elements for x in self._choices((plan.value, plan.against), each)
            )
            values = [pair for pair in pairs if None not in pair]
        self.cells.spend(len(values))
        found = statistic(plan.function, values) if values else None
        return [] if found is None else [found]

    def _among_peers(self, plan: Aggregate, this: Any) -> list[Any]:
        if plan not in self._groups:
            groups = self._group(self.of(plan.of), plan.within)
            self._groups[plan] = {tuple(map(same, x.keys)): x.members for x in groups}
        own = tuple(tuple(map(same, choice)) for choice in self._choices(plan.within, this))
        if (plan, own) not in self._peers:
            peers = distinct(each for keys in own for each in self._groups[plan].get(keys, ()))
            self._peers[plan, own] = self._aggregate(plan, peers)
        return self._peers[plan, own]

    def _window(self, plan: Window, group: Bunch) -> list[Any]:
        if (plan, group.grouping) not in self._series:
            groups = self.of(group.grouping)
            values = [next(iter(self.of(plan.value, each)), None) for each in groups]
            series = Series(plan, groups, values, self.cells.spend)
            self._series[plan, group.grouping] = series
        found = self._series[plan, group.grouping].at(group)
        return [] if found is None else [found]

    def _rank(self, plan: Rank, elements: list[Any]) -> list[Any]:
        best = max if plan.descending else min
        scores = {same(x): best(map(order, self.of(plan.by, x)), default=None) for x in elements}
        kept: dict[Any, Any] = {}
        for group in self._group([x for x in elements if scores[same(x)]], plan.within):
            ranked = sorted(
                ((scores[same(each)], each) for each in group.members),
                key=lambda pair: pair[0] or (),
                reverse=plan.descending,
            )
            levels = [score for score, _ in ranked]
            if plan.nth:
                levels = list(dict.fromkeys(levels))[plan.count - 1 :]
            wanted = set(levels[: 1 if plan.nth else plan.count])
            kept |= {same(each): each for score, each in ranked if score in wanted}
        return list(kept.values())

    def _sort_key(self, query: Project, sort: Sort, element: Any, line: Line) -> Any:
        shown = sort.by in query.columns
        values = [line[query.columns.index(sort.by)]] if shown else self.of(sort.by, element)
        keys = [self._by_name(each) for each in values if each is not None]
        return (max if sort.descending else min)(keys, default=None)

    def _by_name(self, element: Any) -> Any:
        if not isinstance(element, Row):
            return order(element)
        naming = self.cells.schema.by_name[element.type].naming
        return order(self.cells.value(element, naming) if naming else None), element

    def _reach(self, start: Row, hop: Hop) -> list[Row]:
        reached, seen = [start], {start}
        for row in reached:
            onward = [each for each in self.cells.neighbours(row, hop) if each not in seen]
            self.cells.spend(1 + len(onward))
            seen.update(onward)
            reached += onward
        return reached[1:]

    def _chain(self, starts: list[Row], ends: set[Row]) -> list[Line]:
        chains: dict[Row, list[Line]] = {start: [] for start in sorted(starts)}
        waiting = list(chains)
        for row in waiting:
            for hop in self.cells.schema.hops(row.type):
                for reached in self.cells.neighbours(row, hop):
                    self.cells.spend(1 + len(chains[row]))
                    if reached not in chains:
                        chains[reached] = [*chains[row], (row, hop, reached)]
                        if reached in ends:
                            return chains[reached]
                        waiting.append(reached)
        return []
