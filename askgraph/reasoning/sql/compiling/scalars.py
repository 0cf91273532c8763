"""Compiles a plan to a term beside each row of a frame."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from askgraph.reasoning.algebra import clock
from askgraph.reasoning.algebra.conversion import factor
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Key,
    Plan,
    This,
    Window,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import LOGIC, PERIODS, TESTS, Shape, shape
from askgraph.reasoning.algebra.windows import compound
from askgraph.reasoning.scopes import lift
from askgraph.reasoning.sql.compiling.rewriting import split_at_fan_out
from askgraph.reasoning.sql.functions.clock import on_clock
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Scope
from askgraph.reasoning.sql.statements.numbers import computed
from askgraph.reasoning.sql.statements.terms import Size, Term, as_day, blank, literal

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler


def _whole_years(start: sql.Sql, end: sql.Sql) -> sql.Sql:
    def in_year(day: sql.Sql) -> sql.Sql:
        months = sql.binary(sql.call("month", day), "*", sql.integer(100))
        return sql.binary(months, "+", sql.call("day", day))

    early = sql.cast(sql.binary(in_year(end), "<", in_year(start)), "INT")
    return sql.binary(sql.binary(sql.call("year", end), "-", sql.call("year", start)), "-", early)


class Scalars:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._catalog = compiler.catalog

    def term(self, plan: Plan, frame: Frame, scope: Scope | None) -> Term:
        """Where the plan has several elements, the frame's row is repeated for each."""
        return self.placed(plan, frame, scope)[0]

    def placed(self, plan: Plan, frame: Frame, scope: Scope | None) -> tuple[Term, Term | None]:
        """The term, and its place among the plan's elements if they are a ranking."""
        if is_closed(plan) or scope is None:
            found = self._compiler.shape(plan)
            if found.single and found.sort != "group":
                return self._constant(plan, found), None
        elif term := self._inline(plan, scope):
            return term, None
        return self._joined(plan, frame, scope)

    def bound(self, of: Plan, scope: Scope) -> Scope:
        """The scope whose current element is the one element of `of`."""
        if of == THIS:
            return scope
        found = self._compiler.shape(of, scope)
        few = scope.domain and self._compiler.known.ids(scope.domain) is not None
        domain = lift(of, scope.domain) if few and found.sort == "entity" else None
        return Scope(scope.frame, self.term(of, scope.frame, scope), found.one(), domain)

    def calculated(self, plan: Apply, operands: Sequence[Term], frame: Frame) -> Term:
        operator = plan.operator
        if operator in clock.OPERATIONS:
            return on_clock(operator, operands)
        if operator == "compound":
            return computed(frame, operands, compound, divides=False)
        if operator == "convert":
            units = (str(self._compiler.known.value(each)) for each in plan.operands[1:])
            return self._compiler.numbers.scaled(operands[0], factor(*units) or Fraction(1), frame)
        if operator == "days":
            start, end = (as_day(each).key for each in operands)
            return Term("number", (sql.call("date_diff", sql.text("day"), start, end),), (Size(7),))
        if operator == "years":
            return Term("number", (_whole_years(*(as_day(x).key for x in operands)),), (Size(5),))
        if operator not in PERIODS:
            return self._compiler.numbers.calculate(operator, operands, frame)
        day = as_day(operands[0])
        match operator:
            case "day":
                return day
            case "year":
                return Term("number", (sql.call("year", day.key),), (Size(4),))
            case "weekday":
                return Term("weekday", (sql.call("isodow", day.key),))
        first = sql.cast(sql.call("date_trunc", sql.text(operator), day.key), "DATE")
        if operator == "week":
            return Term("date", (first,))
        return Term("month" if operator == "month" else "quarter", (first,))

    def is_never_blank(self, plan: Plan, this: Shape) -> bool:
        """True only where the statistics prove it."""
        match plan:
            case This() | Const() | Aggregate("count"):
                return True
            case Apply("+" | "-" | "*" | "abs" | "days" | "years", operands):
                return all(self.is_never_blank(each, this) for each in operands)
            case Follow(of, hop, False) if not hop.inverse:
                return self._catalog.is_total(hop) and self.is_never_blank(of, this)
            case Get(of, name) if self.is_never_blank(of, this):
                return self._catalog.is_filled(
                    shape(of, self._catalog.schema, this).type or "", name
                )
            case Defined(of, _, value) if self.is_never_blank(of, this):
                return self.is_never_blank(value, shape(of, self._catalog.schema, this))
            case Aggregate("sum", of, value) if value is not None:
                return self.is_never_blank(value, shape(of, self._catalog.schema, this))
        return False

    def _constant(self, plan: Plan, found: Shape) -> Term:
        value = self._compiler.known.value(plan)
        if found.kind is not None:
            return blank(found.kind) if value is None else literal(value)
        row = sql.null("INT") if value is None else sql.integer(value)
        table = self._catalog.table(found.type or "")
        return Term("row", (row,), table=table, nullable=value is None)

    def _inline(self, plan: Plan, scope: Scope) -> Term | None:
        """The term, if it can be read off the frame's row without repeating it."""
        compiler, frame = self._compiler, scope.frame
        match plan:
            case Explore():
                return self._compiler.explorer.written_out(plan, scope)
            case This():
                return scope.this
            case Aggregate():
                return compiler.aggregates.term(plan, scope)
            case Window():
                return compiler.windows.term(plan, scope)
            case Apply(operator) if operator in (*TESTS, *LOGIC):
                holds = sql.truth(compiler.conditions.of(plan, frame, scope))
                return Term("boolean", (holds,), nullable=False)
            case Apply(_, operands) if compiler.shape(plan, scope).single:
                terms = [self.term(operand, frame, scope) for operand in operands]
                return self.calculated(plan, terms, frame)
            case Get(of) | Key(of) | Follow(of) | Filter(of) | Defined(of) if (
                compiler.shape(plan, scope).single and compiler.shape(of, scope).single
            ):
                return self._step(plan, scope)
        return None

    def _step(self, plan: Get | Key | Follow | Filter | Defined, scope: Scope) -> Term:
        frame = scope.frame
        if isinstance(plan, Filter | Defined):
            inner = self.bound(plan.of, scope)
            if isinstance(plan, Filter):
                return inner.this.only_where(self._compiler.conditions.of(plan.where, frame, inner))
            return self.term(plan.body, frame, inner).only_where(inner.this.present)
        row = self.term(plan.of, frame, scope)
        if isinstance(plan, Get):
            return self._catalog.attribute(frame, row, plan.attribute)
        if isinstance(plan, Key):
            return self._compiler.aggregates.key(frame, row, plan.index)
        if not plan.hop.inverse:
            return self._catalog.target(frame, row, plan.hop)
        return self._catalog.referrers(frame, row, plan.hop, outer=True)

    def _joined(self, plan: Plan, frame: Frame, scope: Scope | None) -> tuple[Term, Term | None]:
        keys = []
        if scope and not is_closed(plan):
            lead, plan = split_at_fan_out(plan, self._catalog.schema)
            scope = self.bound(lead, scope)
            keys = [self._compiler.sets.current(scope)]
        rows = self._compiler.sets.distinct(plan, scope)
        places = [rows.place] if rows.place else []
        joined = frame.join(rows.frame.relation([*rows.owners, rows.element, *places]), keys)
        return joined[len(keys)], joined[-1] if places else None
