"""The memory engine: the definition of what a plan means, evaluated row by row in Python.

A plan becomes a function from the current element to a tuple of distinct elements, which is in
key order unless it is a ranking.
"""

import heapq
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from functools import cache, lru_cache
from itertools import groupby, product
from math import prod
from typing import Any, cast

from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra import windows
from askgraph.reasoning.algebra.arithmetic import ZERO, Number
from askgraph.reasoning.algebra.plan import (
    THIS,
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
    This,
    Window,
    is_closed,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.algebra.values import Entity
from askgraph.reasoning.engine import Item, Request, Sample, Table
from askgraph.reasoning.memory.applying import Applier
from askgraph.reasoning.memory.derived import KEPT, Derived, is_derived
from askgraph.reasoning.memory.operators import (
    Bucket,
    Element,
    Elements,
    aggregated,
    as_set,
    blanks_last,
    identity,
    position,
)
from askgraph.reasoning.memory.readers import Meter, Reader, Transform, once, remembered
from askgraph.reasoning.memory.seek import Seeker, from_far_end
from askgraph.reasoning.memory.traversal import Traversal
from askgraph.reasoning.scopes import conjuncts

BUDGET = 10_000_000  # elements read for one question


class MemoryEngine:
    def __init__(self, snapshot: Snapshot, budget: int = BUDGET) -> None:
        self._graph = Traversal(snapshot)
        self._budget = budget
        self._derived = lru_cache(KEPT)(self._derive)

    def start(self) -> "MemoryRun":
        return MemoryRun(self._graph, self._budget, self._derived)

    def _derive(self, plan: Plan) -> Reader:
        """It is charged to no question, so that none depends on what was asked before it."""
        with closing(MemoryRun(self._graph, sys.maxsize)) as run:
            return Derived(run.reader(plan)).__getitem__


class MemoryRun:
    def __init__(
        self, graph: Traversal, budget: int, derived: Callable[[Plan], Reader] | None = None
    ) -> None:
        self._graph, self._derived = graph, derived
        meter = Meter(budget)
        self._spend, self._applier = meter.spend, Applier(meter)
        self._readers: dict[Plan, Reader] = {}

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        return [self._table(request) for request in requests]

    def close(self) -> None:
        # The readers refer back to the run, so they would otherwise wait for the cycle collector.
        self._readers.clear()

    def _table(self, request: Request) -> Table:
        rows: Sequence[Elements]
        if isinstance(request, Sample):
            elements = self._evaluate(request.plan)
            first = heapq.nsmallest(request.limit, elements, key=position)
            items = [
                Entity(each[0], each[1], None) if type(each) is tuple else each for each in first
            ]
            return Table(tuple((item,) for item in items), len(elements))
        if isinstance(request.query, Path):
            ends = self._evaluate(request.query.start), self._evaluate(request.query.end)
            rows = self._graph.chain(*ends, self._spend)
        else:
            rows = self._project(request.query)
        return Table(tuple(tuple(map(self._item, row)) for row in rows[: request.limit]), len(rows))

    def _item(self, element: Element) -> Item:
        item: Item = self._graph.entity(element) if type(element) is tuple else element
        return item

    def _project(self, query: Project) -> list[Elements]:
        elements = (None,) if query.of is None else self._evaluate(query.of)
        columns = [self.reader(column) for column in query.columns]
        rows = [(each, row) for each in elements for row in self._choices(columns, each)]
        for sort in reversed(query.order):
            if sort.by in query.columns:
                index = query.columns.index(sort.by)
                keys = [None if row[index] is None else self._sorts(row[index]) for _, row in rows]
            else:
                read, pick = self.reader(sort.by), max if sort.descending else min
                keys = [pick(map(self._sorts, read(each)), default=None) for each, _ in rows]
            known = [(key, row) for key, row in zip(keys, rows, strict=True) if key is not None]
            known.sort(key=lambda pair: pair[0], reverse=sort.descending)
            blank = [row for key, row in zip(keys, rows, strict=True) if key is None]
            rows = [row for _, row in known] + blank
        if not query.distinct:
            return [row for _, row in rows]
        firsts: dict[Elements, Elements] = {}
        for _, row in rows:
            firsts.setdefault(tuple(map(identity, row)), row)
        firsts.pop((None,) * len(columns), None)
        return list(firsts.values())

    def _sorts(self, element: Element) -> Any:
        """What an explicit sort goes by: for an entity, its name before its key."""
        if type(element) is not tuple:
            return position(element)
        naming = self._graph.schema.by_name[element[0]].naming
        names = self._graph.values(naming)(element) if naming else ()
        return blanks_last([next(iter(names), None), element])

    def _choices(self, readers: Sequence[Reader], element: Element) -> Iterator[Elements]:
        """Every way to take one value from each reader, with None for a blank."""
        options = [read(element) or (None,) for read in readers]
        self._spend(prod(map(len, options)))
        return product(*options)

    def _evaluate(self, plan: Plan) -> Elements:
        return self.reader(plan)(None)

    def reader(self, plan: Plan) -> Reader:
        if plan not in self._readers:
            kept = self._derived if is_derived(plan, self._graph.schema) else None
            read = (kept or self._build)(plan)
            self._readers[plan] = once(read) if is_closed(plan) else read
        return self._readers[plan]

    def _build(self, plan: Plan) -> Reader:
        match plan:
            case This():
                return lambda this: (this,)
            case All(type_name):
                return lambda _: self._graph.all(type_name)
            case Const(values):
                return lambda _: as_set(values)
            case Apply():
                applied = from_far_end(plan)
                return self._applier.reader(applied, list(map(self.reader, applied.operands)))
            case Combine():
                return self._combine(plan)
            case Aggregate() if plan.within:
                return self._among_peers(plan)
            case Window():
                return self._window(plan)
            case Get(This(), name):
                return self._graph.values(name)
            case Get(Follow(This(), hop, False), name) if not self._graph.schema.to_many(hop):
                parents, read = self._graph.neighbours(hop), self._graph.values(name)
                return lambda this: read(parents[this][0]) if this in parents else ()
            case Follow(This(), hop, False):
                neighbours = self._graph.neighbours(hop)
                return lambda this: neighbours.get(this, ())
            case Filter(All(type_name), where):
                keep = self._transform(plan)
                return lambda _: keep(self._seek(type_name, where))
            case Explore():
                from askgraph.reasoning.memory.exploring import Explorer

                nodes, graph = self.reader(plan.of), self._graph
                explorer = Explorer(graph.schema, graph.networks, self.reader, self._spend)
                explored = remembered(explorer.transform(plan))
                return lambda this: explored(nodes(this))
        # Elements often share their input, as all the orders of one customer share the customer.
        of, transform = self.reader(plan.of), remembered(self._transform(plan))
        return lambda this: transform(of(this))

    def _seek(self, type_name: str, where: Plan) -> Elements:
        found = Seeker(self._graph, self._evaluate, self._follow).candidates(type_name, where)
        return self._graph.all(type_name) if found is None else found

    def _transform(
        self, plan: Get | Follow | Filter | Group | Members | Key | Aggregate | Rank | Defined
    ) -> Transform:
        """How a node's result follows from the elements of its `of`."""
        match plan:
            case Get(_, name):
                return self._union(self.reader(Get(THIS, name)))
            case Defined(_, _, body):
                read = self.reader(body)
                ranks = any(isinstance(each, Rank) for each in (body, *walk(body)))
                return self._union((lambda this: as_set(read(this))) if ranks else read)
            case Members():
                return self._union(lambda group: group.members)
            case Key(_, index):
                return self._union(lambda of: () if of.keys[index] is None else (of.keys[index],))
            case Follow(_, hop, deep):
                return lambda elements: self._follow(elements, hop, deep)
            case Filter(_, where):
                return self._filter([self.reader(each) for each in conjuncts(where)])
            case Group(_, keys):
                return lambda elements: self._group(elements, keys, plan)
            case Aggregate():
                return lambda elements: self._aggregate(plan, elements)
            case Rank():
                return lambda elements: self._rank(plan, elements)

    def _union(self, read: Reader) -> Transform:
        def union(elements: Elements) -> Elements:
            if len(elements) == 1:
                return read(elements[0])
            # Elements that share one remembered result must not each add it again.
            parts = {id(part): part for part in map(read, elements)}.values()
            self._spend(len(elements) + sum(map(len, parts)))
            return as_set([each for part in parts for each in part])

        return union

    def _follow(self, elements: Elements, hop: Hop, deep: bool) -> Elements:
        if deep:
            return self._graph.closure(elements, hop, self._spend)
        neighbours = self._graph.neighbours(hop)
        return self._union(lambda node: neighbours.get(node, ()))(elements)

    def _filter(self, conditions: list[Reader]) -> Transform:
        def keep(elements: Elements) -> Elements:
            self._spend(len(elements))
            for holds in conditions:
                elements = tuple([each for each in elements if True in holds(each)])
            return elements

        return keep

    def _group(
        self, elements: Elements, keys: tuple[Plan, ...], plan: Group | None = None
    ) -> tuple[Bucket, ...]:
        if not keys:
            return (Bucket((), elements, 0),)
        readers = [self.reader(key) for key in keys]
        spellings: dict[Elements, Elements] = {}
        members: dict[Elements, list[Element]] = defaultdict(list)
        for element in elements:
            for choice in self._choices(readers, element):
                same = tuple(map(identity, choice))
                spellings.setdefault(same, choice)
                members[same].append(element)
        ordered = sorted(spellings, key=lambda same: blanks_last(spellings[same]))
        return tuple(
            Bucket(spellings[same], as_set(members[same]), place, plan)
            for place, same in enumerate(ordered)
        )

    def _aggregate(self, plan: Aggregate, elements: Elements) -> Elements:
        if plan.value is None:
            return (Decimal(len(elements)),)
        if not elements:
            return (ZERO,) if plan.function == "sum" else ()
        parts = list(map(self.reader(plan.value), elements))
        self._spend(len(parts) + sum(map(len, parts)))
        if plan.against is not None:
            others = map(self.reader(plan.against), elements)
            parts = [tuple(product(*pair)) for pair in zip(parts, others, strict=True)]
        values = [value for part in parts for value in part]
        found = aggregated(plan.function, values) if values else None
        return () if found is None else (found,)

    def _among_peers(self, plan: Aggregate) -> Reader:
        def by_keys(elements: Elements) -> dict[Elements, Elements]:
            groups = self._group(elements, plan.within)
            return {tuple(map(identity, group.keys)): group.members for group in groups}

        of, peers = self.reader(plan.of), remembered(by_keys)
        keys = [self.reader(key) for key in plan.within]
        aggregate = remembered(lambda elements: self._aggregate(plan, elements))

        def read(this: Element) -> Elements:
            groups = peers(of(None))
            own = tuple(tuple(map(identity, choice)) for choice in self._choices(keys, this))
            found: Elements = aggregate(self._union(lambda same: groups.get(same, ()))(own))
            return found

        return read

    def _window(self, plan: Window) -> Reader:
        value, index = self.reader(plan.value), cast(Key, plan.along).index

        @cache
        def results(grouping: Group) -> dict[int, Number]:
            groups = self._evaluate(grouping)
            self._spend(len(groups) * max(1, plan.span * (plan.function in ("minimum", "maximum"))))
            points = [
                windows.Point(
                    group.place,
                    tuple(identity(key) for at, key in enumerate(group.keys) if at != index),
                    group.keys[index],
                    next(iter(value(group)), None),
                )
                for group in groups
            ]
            key = shape(grouping, self._graph.schema).keys[index]
            return windows.results(plan, key.period, points)

        return lambda this: () if (x := results(this.grouping).get(this.place)) is None else (x,)

    def _rank(self, plan: Rank, elements: Elements) -> Elements:
        self._spend(len(elements))
        by, pick = self.reader(plan.by), max if plan.descending else min
        scores = {each: pick(map(position, found)) for each in elements if (found := by(each))}
        ranked: list[Element] = []
        for group in self._group(as_set(list(scores)), plan.within):
            ordered = sorted(group.members, key=scores.__getitem__, reverse=plan.descending)
            taken = 0
            for level, (_, tied) in enumerate(groupby(ordered, scores.__getitem__), 1):
                if (level if plan.nth else taken + 1) > plan.count:
                    break
                if not plan.nth or level == plan.count:
                    equals = list(tied)
                    ranked += equals
                    taken += len(equals)
        return tuple(dict.fromkeys(ranked))

    def _combine(self, plan: Combine) -> Reader:
        read_left, read_right = self.reader(plan.left), self.reader(plan.right)

        def read(this: Element) -> Elements:
            left, right = read_left(this), read_right(this)
            if plan.operator == "union":
                self._spend(len(left) + len(right))
                return as_set(left + right)
            shared = plan.operator == "intersection"
            if shared and len(right) < len(left):
                left, right = right, left
            self._spend(len(left))
            others = self._applier.identities(right)
            return as_set([each for each in left if (identity(each) in others) == shared])

        return read
