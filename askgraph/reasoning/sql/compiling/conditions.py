"""Compiles a plan to a condition on each row of a frame. SQL's "unknown" stands for false."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from askgraph.english.folding import fold
from askgraph.reasoning.algebra.clock import CYCLES
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Filter,
    Follow,
    Get,
    Plan,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import LOGIC, TESTS, TEXT_TESTS
from askgraph.reasoning.algebra.values import period_of, span_of
from askgraph.reasoning.scopes import exists
from askgraph.reasoning.sql.compiling.rewriting import split_at_fan_out
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Scope
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Term, as_day, as_text

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler

_NUMBERS = ("number", "ratio", "big")
_TEXTS = ("text", "month", "quarter", *CYCLES)
_FEW = 32  # constants that are each tested, rather than joined


class Conditions:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._span = cache(compiler.catalog.span)

    def of(self, plan: Plan, frame: Frame, scope: Scope | None) -> Sql:
        compiler = self._compiler
        if not compiler.shape(plan, scope).single:
            return self.of(exists(Filter(plan, THIS)), frame, scope)
        if is_closed(plan):
            return sql.boolean(compiler.known.value(plan) is True)
        if isinstance(plan, Apply) and plan.operator in (*TESTS, *LOGIC):
            return self.applied(plan, frame, scope)
        if isinstance(plan, Defined) and scope and compiler.shape(plan.of, scope).single:
            return self._for_one(plan.of, plan.body, scope)
        return compiler.scalars.term(plan, frame, scope).key

    def applied(self, plan: Apply, frame: Frame, scope: Scope | None) -> Sql:
        match plan.operator:
            case "and":
                return sql.all_of([self.of(each, frame, scope) for each in plan.operands])
            case "or":
                return sql.any_of([self.of(each, frame, scope) for each in plan.operands])
            case "not":
                return sql.untrue(self.of(plan.operands[0], frame, scope))
            case "exists" if scope:
                return self._exists(plan.operands[0], scope)
        return self._test(plan, frame, scope)

    def _for_one(self, of: Plan, condition: Plan, scope: Scope) -> Sql:
        inner = self._compiler.scalars.bound(of, scope)
        return sql.all_of((inner.this.present, self.of(condition, scope.frame, inner)))

    def _exists(self, plan: Plan, scope: Scope) -> Sql:
        compiler = self._compiler
        match plan:
            case Filter(Follow(of, hop, True), where) if compiler.shape(of, scope).single:
                # One walk back from the rows that pass, rather than a walk from every row.
                origins = Follow(Filter(All(hop.end), where), hop.back(), deep=True)
                return self._among(of, origins, scope.frame, scope)
        if isinstance(plan, Filter) and compiler.shape(plan.of, scope).single:
            return self._for_one(plan.of, plan.where, scope)
        if compiler.shape(plan, scope).single and not isinstance(plan, Filter):
            return sql.all_of([compiler.scalars.term(plan, scope.frame, scope).present])
        lead, rest = split_at_fan_out(plan, compiler.catalog.schema)
        scope = compiler.scalars.bound(lead, scope)
        current, rows = compiler.sets.current(scope), compiler.sets.rows(rest, scope)
        rows.admit_blank_owners()
        return sql.within(current.key, rows.frame.select([rows.owners[0].key]))

    def _test(self, plan: Apply, frame: Frame, scope: Scope | None) -> Sql:
        compiler, operands = self._compiler, plan.operands
        several = [
            place for place, each in enumerate(operands) if not compiler.shape(each, scope).single
        ]
        if not several:
            if ranged := _as_days(plan):
                return self._test(ranged, frame, scope)
            terms = [compiler.scalars.term(each, frame, scope) for each in operands]
            holds = self._holds(plan.operator, terms, frame)
            return sql.all_of((self._near(plan, terms[0]), self._in_span(plan, scope), holds))
        closed = [place for place in several if is_closed(operands[place])]
        if plan.operator == "=" and len(several) == 1 and closed:
            return self._among(operands[1 - closed[0]], operands[closed[0]], frame, scope)
        if simpler := self._simplified(plan, several, closed, scope):
            return self.of(simpler, frame, scope)
        # What is left is tried for every choice of values.
        rows, inner = compiler.sets.owners(scope)
        terms = [compiler.scalars.term(each, rows.frame, inner) for each in operands]
        rows.frame.keep(self._holds(plan.operator, terms, rows.frame))
        current = compiler.sets.current(scope).key if scope else sql.boolean(True)
        return sql.within(current, rows.frame.select([rows.element.key]))

    def _near(self, test: Apply, text: Term) -> Sql | None:
        """Folding is slow on a server, so most rows are ruled out before it."""
        match test:
            case Apply("=" | "starts_with", (_, Const((str(value),)))):
                return self._compiler.catalog.near(text, [fold(value)])
        return None

    def _in_span(self, test: Apply, scope: Scope | None) -> Sql | None:
        """A range of ids spares the reading of a large column of names."""
        match test:
            case Apply("=", (Get(of, name), Const((str(value),)))) if scope and not is_closed(of):
                owner = self._compiler.shape(of, scope)
                if owner.single and (span := self._span(owner.type or "", name, fold(value))):
                    row = self._compiler.scalars.term(of, scope.frame, scope)
                    return sql.between(row.key, *span)
        return None

    def _simplified(
        self, plan: Apply, several: list[int], closed: list[int], scope: Scope | None
    ) -> Plan | None:
        """The same test with one operand fewer that has several values."""

        def replaced(place: int, operand: Plan) -> Apply:
            operands = (*plan.operands[:place], operand, *plan.operands[place + 1 :])
            return Apply(plan.operator, operands)

        for place in closed:
            many = plan.operands[place]
            if isinstance(many, Const) and len(many.values) <= _FEW and plan.operator != "=":
                return Apply("or", tuple(replaced(place, Const((each,))) for each in many.values))
        for place in sorted(several, key=lambda place: place in closed):
            many = plan.operands[place]
            if all(is_closed(each) for at, each in enumerate(plan.operands) if at != place):
                if isinstance(many, Get):
                    return exists(Filter(many.of, replaced(place, Get(THIS, many.attribute))))
                return exists(Filter(many, replaced(place, THIS)))
        for place in several:
            many = plan.operands[place]
            found = self._compiler.shape(many, scope)
            by_order = plan.operator in ("!=", "<", "<=", ">", ">=") or (
                plan.operator == "between" and place > 0
            )
            # Tests set weekdays in the order of their names, and a minimum does not.
            if by_order and found.sort == "value" and (found.kind != "text" or found.attribute):
                ends = Aggregate("minimum", many, THIS), Aggregate("maximum", many, THIS)
                return Apply("or", tuple(replaced(place, end) for end in ends))
        return None

    def _among(self, one: Plan, many: Plan, frame: Frame, scope: Scope | None) -> Sql:
        compiler = self._compiler
        if isinstance(many, Const) and len(many.values) <= _FEW:
            tests = [Apply("=", (one, Const((value,)))) for value in many.values]
            return sql.any_of([self.of(test, frame, scope) for test in tests])
        term = compiler.scalars.term(one, frame, scope)
        if term.form == "row":
            return sql.all_of([compiler.sets.member(term, many)])
        rows = compiler.sets.rows(many, None)
        ours, theirs = compiler.alike([term, rows.element], [frame, rows.frame])
        return sql.within(ours.key, rows.frame.select([theirs.key]))

    def _holds(self, operator: str, terms: Sequence[Term], frame: Frame) -> Sql:
        if operator == "between":
            value, low, high = terms
            bounds = self._holds(">=", (value, low), frame), self._holds("<=", (value, high), frame)
            return sql.all_of(bounds)
        left, right = terms
        if left.form in _NUMBERS:
            return self._compiler.numbers.compare(left, operator, right, frame)
        if left.form in _TEXTS:
            left, right = as_text(left), as_text(right)
        elif left.form != right.form:
            left, right = as_day(left), as_day(right)
        if operator in TEXT_TESTS:
            return sql.call(operator, left.key, right.key)
        return sql.binary(left.key, operator, right.key)


def _as_days(test: Apply) -> Apply | None:
    """A test for one period as a range of days, which an index or a zone map can answer."""
    match test:
        case Apply("=", (Apply("year" | "quarter" | "month" as period, (day,)), Const((value,)))):
            span = span_of(period, value)
            if span and period_of(period, span[0]) == value:
                return Apply("between", (day, Const(span[:1]), Const(span[1:])))
    return None
