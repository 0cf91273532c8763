"""Seeded random queries that are well typed for a schema and, between them, use every node."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from random import Random
from typing import get_args

from askgraph.graph.schema import Kind, Scalar, Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Filter,
    Follow,
    Gaps,
    Get,
    Group,
    Key,
    Members,
    Path,
    Percentile,
    Plan,
    Project,
    Query,
    Rank,
    Sort,
    Window,
    WindowFunction,
)
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.reasoning.algebra.shapes import (
    FISCAL,
    ORDERINGS,
    PARTS,
    PERIODS,
    SPANS,
    TEXT_TESTS,
    PlanError,
    Shape,
    column_shapes,
    comparable,
    shape,
)
from askgraph.reasoning.definitions.compiler import compile_definitions

Pool = Mapping[tuple[str, str], Sequence[Scalar]]
Make = Callable[[], Plan]

CONSTANTS: dict[Kind, Sequence[Scalar]] = {
    "text": ("a", "North", "e", 'the "x", or (y)?', "Zoë\\\n", ""),
    "number": tuple(map(Decimal, ("0", "1", "2", "3", "-4", "2.5", "10", "1997"))),
    "date": (date(2023, 12, 31), date(2024, 1, 1), date(2024, 2, 29)),
    "datetime": (datetime(2024, 1, 1), datetime(2024, 2, 29, 9, 30, 15)),
    "boolean": (True, False),
}
_PERIOD_CONSTANTS: dict[str, Sequence[Scalar]] = {
    "year": (Decimal(2023), Decimal(2024)),
    "quarter": ("2023-Q4", "2024-Q1"),
    "month": ("2024-01", "2024-02"),
    "weekday": ("Monday", "Thursday"),
    "month_of_year": ("January", "february"),
    "part_of_week": ("weekend",),
    "part_of_day": ("night", "morning"),
}
_TRIES = 12


class RandomPlans:
    """`pool` has real values by (type, attribute), so that conditions hold for some rows."""

    def __init__(self, schema: Schema, seed: int, pool: Pool | None = None) -> None:
        self._schema = schema
        self._random = Random(seed)
        self._pool = pool or {}
        self._definitions = compile_definitions(schema)

    def query(self, depth: int = 3, over_time: bool = False) -> Query:
        while True:
            try:
                query = self._series(depth) if over_time else self._query(depth)
                column_shapes(query, self._schema)
            except PlanError:
                continue
            return query

    def _query(self, depth: int) -> Query:
        roll = self._random.random()
        if roll < 0.03:
            return Path(self._entities(None, depth - 1), self._entities(None, depth - 1))
        if roll < 0.1:
            pair = self._number(None, depth), self._number(None, depth)
            operator = self._pick(("-", "-", "+", "*", "/", "percent", "growth"))
            third = Apply(operator, pair[:: self._pick((1, -1))])
            return Project(None, (*pair, Apply("abs", (third,)) if self._chance(0.2) else third))
        if roll > 0.92:
            return self._series(depth)
        if roll < 0.35:
            return Project(None, self._some(lambda: self._column(None, depth)))
        of = self._set(None, depth)
        this = self._shape(of, None)
        columns = self._some(lambda: self._column(this, depth - 1))
        if self._chance(0.7):
            peers = of.within if isinstance(of, Rank) else ()
            names = tuple(Key(THIS, at) for at in range(len(this.keys))) or (*peers, THIS)
            ranked = isinstance(of, Rank) and self._chance(0.5)
            columns = names + ((of.by,) if ranked else self._pick(((), columns, columns)))
        order = ()
        if self._chance(0.25):
            keys = self._some(lambda: self._single(this, depth - 1))
            order = tuple(Sort(key, self._chance(0.5)) for key in keys)
        return Project(of, columns, order, self._chance(0.15))

    def _series(self, depth: int) -> Query:
        """Groups by a period, with a window as a column, and perhaps as a test or a ranking."""
        rows = self._entities(None, depth - 2)
        row = self._shape(rows, None)
        period = Apply(self._pick(list(PERIODS)), (self._date(row, 0),))
        keys = (period, *self._keys(row)[: self._pick((0, 1))])[:: self._pick((1, -1))]
        of = Group(rows, keys)
        this, along = self._shape(of, None), Key(THIS, keys.index(period))

        def window() -> Plan:
            function = self._pick(get_args(WindowFunction))
            value = self._tally(this, 1) if function == "streak" else self._number(this, 1)
            span, gaps = self._pick((0, 0, 1, 3)), self._pick(("blank", *get_args(Gaps)))
            return Window(THIS, function, value, along, span, gaps)

        found = self._any(this, window)
        column = self._pick((found, found, Apply("growth", (found, self._number(this, 1)))))
        if self._chance(0.1):
            column = Apply("compound", (found, self._number(this, 1), Const((Decimal(3),))))
        of = self._pick((of, Rank(of, column), Filter(of, Apply("exists", (found,)))))
        return Project(of, (*(Key(THIS, at) for at in range(len(keys))), column))

    def _pick(self, options):
        if not options:
            raise PlanError("there is nothing to choose from")
        return self._random.choice(options)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _some(self, make: Make) -> tuple[Plan, ...]:
        return tuple(make() for _ in range(self._pick((1, 1, 1, 2, 2, 3))))

    def _shape(self, plan: Plan, this: Shape | None) -> Shape:
        return shape(plan, self._schema, this)

    def _such(self, this: Shape | None, wanted: Callable[[Shape], bool], *makers: Make) -> Plan:
        """A plan from one of the makers that is well typed and has a wanted shape."""
        for _ in range(_TRIES):
            try:
                plan = self._pick(makers)()
                if wanted(self._shape(plan, this)):
                    return plan
            except PlanError:
                pass
        raise PlanError("no such plan was found")

    def _any(self, this: Shape | None, *makers: Make) -> Plan:
        return self._such(this, lambda _: True, *makers)

    def _set(self, this: Shape | None, depth: int) -> Plan:
        return self._any(
            this,
            *[lambda: self._entities(this, depth)] * 4,
            lambda: self._groups(depth),
            lambda: self._narrowed(self._attribute(this, depth - 1), this, depth),
        )

    def _entities(self, this: Shape | None, depth: int) -> Plan:
        if depth <= 0 or self._chance(0.15):
            if this is None or this.sort == "value" or self._chance(0.1):
                return self._any(this, self._all, self._all, self._named)
            if this.sort == "group":
                return self._such(this, _is_entity, lambda: Members(THIS), lambda: self._key(this))
            return self._any(this, lambda: THIS, *[lambda: self._follow(THIS, this)] * 2)
        return self._such(
            this,
            _is_entity,
            *[lambda: self._follow(self._entities(this, depth - 1), this)] * 4,
            *[lambda: self._narrowed(self._entities(this, depth - 1), this, depth)] * 6,
            lambda: Members(self._groups(depth - 1)),
            lambda: Key(self._groups(depth - 1)),
        )

    def _all(self) -> All:
        return All(self._pick(self._schema.types).name)

    def _named(self) -> Plan:
        entity = self._pick([each for each in self._schema.types if each.naming])
        name = Get(THIS, entity.naming)
        value = self._constant(self._shape(name, Shape("entity", entity.name)))
        return Filter(All(entity.name), Apply("=", (name, value)))

    def _key(self, this: Shape) -> Plan:
        return Key(THIS, self._pick(range(len(this.keys))))

    def _follow(self, of: Plan, this: Shape | None) -> Plan:
        hop = self._pick(list(self._schema.hops(self._shape(of, this).type)))
        return Follow(of, hop, hop.start == hop.end and self._chance(0.4))

    def _narrowed(self, of: Plan, this: Shape | None, depth: int) -> Plan:
        inner, roll = self._shape(of, this), self._random.random()
        if roll < 0.6:
            return Filter(of, self._condition(inner, depth - 1))
        if roll < 0.85:
            within = self._keys(inner) if self._chance(0.2) else ()
            count, nth = self._pick((1, 1, 2, 3)), self._chance(0.2)
            return Rank(of, self._single(inner, depth - 1), self._chance(0.6), count, nth, within)
        other = self._such(
            this,
            lambda found: comparable(inner, found),
            lambda: Filter(of, self._condition(inner, 0)),
            lambda: self._entities(this, 1) if _is_entity(inner) else self._attribute(this, 1),
        )
        return Combine(self._pick(("union", "intersection", "difference")), of, other)

    def _keys(self, this: Shape) -> tuple[Plan, ...]:
        return self._some(
            lambda: self._any(
                this,
                *[lambda: self._attribute(this, 0)] * 3,
                lambda: self._entities(this, 0),
                lambda: self._column(this, 1),
            )
        )[:2]

    def _groups(self, depth: int) -> Plan:
        of = self._entities(None, depth - 1)
        groups = Group(of, self._keys(self._shape(of, None)))
        return self._narrowed(groups, None, depth) if self._chance(0.4) else groups

    def _attribute(self, this: Shape | None, depth: int) -> Plan:
        if this is not None and self._chance(0.7):
            if this.sort != "entity":
                return THIS if this.sort == "value" else self._key(this)
            of = THIS
        else:
            of = self._entities(this, depth)
        owner = self._shape(of, this).type
        defined = [plan for (name, _), plan in self._definitions.items() if name == owner]
        if defined and self._chance(0.25):
            chosen = self._pick(defined)
            return Defined(of, chosen.label, chosen.body)
        return Get(of, self._pick(self._schema.by_name[owner].attributes).name)

    def _value(self, this: Shape | None, depth: int) -> Plan:
        makers = [lambda: self._attribute(this, depth - 1)] * 4
        if depth > 0:
            makers += [lambda: self._aggregate(this, depth)] * 3
            makers += [
                lambda: self._arithmetic(this, depth),
                lambda: Apply(self._pick(list(PERIODS)), (self._date(this, depth - 1),)),
                lambda: self._part(this, depth),
            ]
        return self._such(this, lambda found: found.sort == "value", *makers)

    def _single(self, this: Shape | None, depth: int) -> Plan:
        return self._such(this, lambda found: found.single, lambda: self._value(this, depth))

    def _date(self, this: Shape | None, depth: int) -> Plan:
        return self._such(this, lambda found: found.dated, lambda: self._attribute(this, depth))

    def _number(self, this: Shape | None, depth: int) -> Plan:
        return self._such(
            this,
            lambda found: found.kind == "number",
            *[lambda: self._value(this, depth)] * 9,
            lambda: Const((self._pick(CONSTANTS["number"]),)),
        )

    def _arithmetic(self, this: Shape | None, depth: int) -> Plan:
        operator = self._pick(("+", "-", "*", "/", "abs", "percent", "growth", *SPANS))
        make = self._date if operator in SPANS else self._number
        return Apply(operator, tuple(make(this, depth - 1) for _ in range(1 + (operator != "abs"))))

    def _part(self, this: Shape | None, depth: int) -> Plan:
        """A part of a moment, a band or a conversion."""
        operator = self._pick((*PARTS, *FISCAL, "band", "band", "convert", "convert"))
        if operator == "band":
            width = Const((Decimal(self._pick(("10", "2.5", "0.3"))),))
            return Apply(operator, (self._number(this, depth - 1), width))
        if operator == "convert":
            units = self._pick((("km", "miles"), ("hours", "seconds"), ("lb", "kg")))
            return Apply(operator, (self._number(this, depth - 1), *(Const((x,)) for x in units)))
        first = (Const((Decimal(self._pick((1, 2, 12))),)),) if operator in FISCAL else ()
        return Apply(operator, (self._date(this, depth - 1), *first))

    def _statistic(self, of: Plan, this: Shape | None, depth: int, within) -> Plan:
        element = self._shape(of, this)
        percentiles = (Percentile(Decimal(each)) for each in ("0", "25", "99.9", "100"))
        function = self._pick((*percentiles, "deviation", "variance", "correlation", "pooled"))
        if function == "pooled":
            own = [x for (owner, _), x in self._definitions.items() if owner == element.type]
            return Aggregate(function, of, self._pick(list(filter(is_pooled, own))))
        against = self._number(element, depth - 1) if function == "correlation" else None
        return Aggregate(function, of, self._number(element, depth - 1), within, against)

    def _aggregate(self, this: Shape | None, depth: int) -> Plan:
        within = ()
        if this is not None and _is_entity(this) and self._chance(0.15):
            of, within = All(this.type), self._keys(this)
        else:
            of = self._set(this, depth - 1)
        if self._chance(0.2):
            return self._statistic(of, this, depth, within)
        function = self._pick(("count", "count", "sum", "average", "median", "minimum", "maximum"))
        if function == "count":
            return Aggregate(function, of, None, within)
        make = self._value if function in ("minimum", "maximum") else self._number
        return Aggregate(function, of, make(self._shape(of, this), depth - 1), within)

    def _column(self, this: Shape | None, depth: int) -> Plan:
        return self._any(
            this,
            *[lambda: self._value(this, depth)] * 6,
            lambda: self._entities(this, depth - 1),
            lambda: self._condition(this, depth - 1),
        )

    def _condition(self, this: Shape | None, depth: int) -> Plan:
        def inner() -> Plan:
            return self._condition(this, depth - 1)

        makers = [lambda: self._test(this, depth)] * 4 + [
            lambda: self._attribute(this, 0),
            lambda: Apply("exists", (self._attribute(this, 0),)),
            lambda: Apply("not", (self._test(this, depth),)),
            lambda: self._named_condition(this),
            lambda: self._tally(this, depth),
        ]
        if depth > 0:
            makers += [
                *[lambda: Apply("exists", (self._entities(this, depth),))] * 2,
                *[lambda: Apply(self._pick(("and", "or")), (inner(), *self._some(inner)[:2]))] * 2,
                lambda: Apply(self._pick(("not", "not", "not", "and", "or")), (inner(),)),
            ]
        return self._such(this, lambda found: found.kind == "boolean", *makers)

    def _named_condition(self, this: Shape | None) -> Plan:
        of = self._entities(this, 0)
        entity = self._schema.by_name[self._shape(of, this).type]
        chosen = self._definitions[entity.name, self._pick(entity.conditions).label]
        condition = Defined(of, chosen.label, chosen.body)
        return Apply("not", (condition,)) if self._chance(0.4) else condition

    def _tally(self, this: Shape | None, depth: int) -> Plan:
        count = Aggregate("count", self._entities(this, min(depth, 1)))
        limit = Const((Decimal(self._pick((0, 1, 2, 3))),))
        return Apply(self._pick(("=", "<", "<=", ">", ">=")), (count, limit))

    def _test(self, this: Shape | None, depth: int) -> Plan:
        make = self._entities if self._chance(0.1) else self._value
        left = make(this, depth)
        found = self._shape(left, this)

        def other() -> Plan:
            if found.sort == "value" and self._chance(0.75):
                return self._constant(found)
            return self._such(this, lambda it: comparable(found, it), lambda: make(this, depth - 1))

        operators = ["=", "=", "=", "!="]
        operators += ORDERINGS if found.sort == "value" else ()
        operators += TEXT_TESTS if found.kind == "text" else ()
        operator = self._pick(operators)
        return Apply(operator, (left, *(other() for _ in range(1 + (operator == "between")))))

    def _constant(self, like: Shape) -> Const:
        real = self._pool.get((like.type, like.attribute.name)) if like.attribute else None
        values = real or _PERIOD_CONSTANTS.get(like.period) or CONSTANTS[like.kind]
        count = min(len(values), self._pick((1, 1, 1, 1, 1, 2, 3)))
        return Const(tuple(self._random.sample(list(values), count)))


def _is_entity(found: Shape) -> bool:
    return found.sort == "entity"
