"""Closed plans that are worked out ahead, so that later statements can hold them as constants."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from askgraph.reasoning.algebra.plan import (
    Aggregate,
    All,
    Apply,
    Const,
    Explore,
    Filter,
    Follow,
    Group,
    Members,
    Plan,
    Rank,
)
from askgraph.reasoning.memory.operators import CALCULATIONS, TESTS
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler

FEW = 128  # a set of up to this many rows is written out as a list of ids
SAMPLE = 8


class Summary(NamedTuple):
    size: int
    first: list[int]  # the lowest row ids: at least `SAMPLE` of them if there are, at most `FEW`


class Known:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self.values: dict[Plan, Any] = {}
        self.summaries: dict[Plan, Summary] = {}
        self._under_way: set[Plan] = set()

    def value(self, plan: Plan) -> Any:
        """The one element of a plan that has at most one: a value, a row id or None."""
        if plan not in self.values:
            self.values[plan] = self._value(plan)
        return self.values[plan]

    def ids(self, plan: Plan) -> list[int] | None:
        """The row ids of a set of entities or groups, if it is known to have only a few."""
        found = self._compiler.shape(plan)
        if found.sort == "value" or isinstance(plan, All):
            return None
        summary = self.summaries.get(plan)
        if (
            summary is None
            and plan not in self._under_way
            and (found.single or isinstance(plan, Rank | Explore))
        ):
            summary = self.summary(plan)
        return summary.first if summary and summary.size == len(summary.first) else None

    def size(self, plan: Plan) -> int:
        compiler = self._compiler
        if compiler.shape(plan).single:
            return int(self.value(plan) is not None)
        if isinstance(plan, Group):
            return compiler.aggregates.grouping(plan).relation.size or 0
        if compiler.shape(plan).sort == "value":
            return int(self.value(Aggregate("count", plan)))
        plan = self.simplified(plan)
        if compiler.session.dialect.lowest_ids or plan in self.summaries:
            return self.summary(plan).size
        return 0 if self._is_plainly_empty(plan) else self._counted(plan)

    def lowest(self, plan: Plan, limit: int) -> list[int]:
        """The first row ids of a set, by a statement of their own."""
        rows = self._compiler.sets.distinct(plan, None)
        query = rows.frame.select(
            [rows.element.key], order=[sql.ordered(sql.integer(1))], limit=limit
        )
        return [int(row) for (row,) in self._compiler.session.fetch(query)]

    def summary(self, plan: Plan) -> Summary:
        """Of a set of entities or groups."""
        plan = self.simplified(plan)
        if plan not in self.summaries:
            size = self._compiler.catalog.size(plan.type) if isinstance(plan, All) else None
            if size is not None:
                self.summaries[plan] = Summary(size, list(range(min(size, FEW))))
            elif isinstance(plan, Explore):
                self.summaries[plan] = self._compiler.explorer.summary(plan)
            elif self._is_plainly_empty(plan):
                self.summaries[plan] = Summary(0, [])
            else:
                self._under_way.add(plan)
                try:
                    self._summarise(plan)
                finally:
                    self._under_way.discard(plan)
        return self.summaries[plan]

    def simplified(self, plan: Plan) -> Plan:
        """The same closed set, without hops that lose no row."""
        match plan:
            case Members(Group(of)):
                return self.simplified(of)
            case Follow(of, hop, False) if hop.inverse and isinstance(self.simplified(of), All):
                return All(hop.end) if self._compiler.catalog.is_total(hop) else plan
        return plan

    def _summarise(self, plan: Plan) -> None:
        if self._compiler.session.dialect.lowest_ids:
            self._compiler.aggregates.summarise(plan)
        else:
            first = self.lowest(plan, FEW)
            size = len(first) if len(first) < FEW else self._counted(plan)
            self.summaries[plan] = Summary(size, first)

    def _counted(self, plan: Plan) -> int:
        count = Aggregate("count", plan)
        if count not in self.values:
            self._compiler.aggregates.summarise_closed(count)
        return int(self.values[count])

    def _is_plainly_empty(self, plan: Plan) -> bool:
        """Whether it asks for blanks in what is never blank, as notes on blanks mostly do."""
        match plan:
            case Filter(of, Apply("not", (Apply("exists", (value,)),))):
                owner = self._compiler.shape(of)
                return owner.sort == "entity" and self._compiler.scalars.is_never_blank(
                    value, owner
                )
        return False

    def _value(self, plan: Plan) -> Any:
        compiler = self._compiler
        if isinstance(plan, Const):
            return plan.values[0]
        if compiler.shape(plan).sort != "value":
            return next(iter(self.summary(plan).first), None)
        if isinstance(plan, Aggregate):
            if plan.value is None and compiler.shape(plan.of).sort != "value":
                return Decimal(self.size(plan.of))
            compiler.aggregates.summarise_closed(plan)
            return self.values[plan]
        if isinstance(plan, Apply):
            if plan.operator == "exists":
                return self.size(plan.operands[0]) > 0
            if all(compiler.shape(operand).single for operand in plan.operands):
                return _applied(plan.operator, [self.value(operand) for operand in plan.operands])
            frame = Frame.of_one_row(compiler.session)
            test = compiler.conditions.applied(plan, frame, None)
            return compiler.session.fetch(frame.select([sql.truth(test)]))[0][0]
        if isinstance(plan, Explore):
            return next(iter(compiler.explorer.results(plan)), None)
        rows = compiler.sets.built(plan, None)
        found = compiler.session.fetch(rows.frame.select(rows.element.columns, limit=1))
        found = compiler.catalog.respell([rows.element], found)
        return rows.element.read(found[0]) if found else None


def _applied(operator: str, values: list[Any]) -> Any:
    if operator in ("and", "or", "not"):
        return all(values) if operator == "and" else any(values) == (operator == "or")
    if operator in TESTS:
        return None not in values and TESTS[operator](*values)
    return None if None in values else CALCULATIONS[operator](*values)
