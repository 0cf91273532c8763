"""The refusal of a query that mixes units, with the result in each unit."""

from collections.abc import Callable
from dataclasses import replace

from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Filter,
    Group,
    Plan,
    Project,
    Query,
    Rank,
    Sort,
    bound_parts,
    free_parts,
    is_closed,
    map_free,
)
from askgraph.reasoning.algebra.shapes import TESTS, Shape, shape
from askgraph.reasoning.algebra.values import listed, spell
from askgraph.reasoning.checks.units import NO_UNIT, Mix, Units
from askgraph.reasoning.outcome import Rows, Unanswerable, UnitResult
from askgraph.reasoning.scopes import conjuncts, missing, restrict
from askgraph.reasoning.wording import Wording

MAX_UNITS = 12  # results given with a refusal
_SHOWN = 3  # rows spelt out for each unit
_VERBS = {"sum": "added", "average": "averaged", "+": "added", "-": "subtracted", "/": "divided"}


def refusal(
    mix: Mix, query: Query, units: Units, wording: Wording, rows: Callable[[Query], Rows]
) -> Unanswerable:
    plan = mix.site.plan
    action = "ranked" if isinstance(plan, Rank) else "compared"
    if isinstance(plan, Aggregate | Apply):
        name = str(plan.function) if isinstance(plan, Aggregate) else plan.operator
        action = _VERBS.get(name, action)
    results = []
    if isinstance(plan, Apply) and is_closed(plan):
        for operand in plan.operands:
            if unit := units.of(operand, None):
                with_unit = Project(None, (operand, unit.plan))
                name = next((spell(row[1]) for row in rows(with_unit)), NO_UNIT)
                text = f"{wording.phrase(operand)}, in {name}"
                results.append(_result(name, text, Project(None, (operand,)), rows))
    elif isinstance(query, Project):
        for name in mix.units[:MAX_UNITS]:
            narrowed = _Narrowing(units, name).query(query)
            results.append(_result(name, name, narrowed, rows) if narrowed != query else None)
    found = tuple(result for result in results if result)
    message = f"Values in {listed(mix.units, MAX_UNITS)} cannot be {action} without a conversion."
    if found:
        told = (x.text if x.value is None else f"{x.text}: {spell(x.value)}" for x in found)
        message += f" {'; '.join(told)}."
    return Unanswerable("mixed_units", message, found)


def _result(
    unit: str, label: str, query: Query, rows: Callable[[Query], Rows]
) -> UnitResult | None:
    try:
        found = rows(query)
    except Unanswerable:
        return None
    shown = [", ".join(map(spell, row)) for row in found[:_SHOWN]] or ["nothing"]
    if len(found) > _SHOWN:
        shown.append(f"{len(found) - _SHOWN:,} more")
    if len(found) != 1 or found[0][-1] is None:
        return UnitResult(unit, f"{label}: {' | '.join(shown)}", None, query)
    *names, value = found[0]
    return UnitResult(unit, ", ".join([label, *map(spell, names)]), value, query)


class _Narrowing:
    """Rewrites a query so that it aggregates, ranks and compares only the rows in one unit."""

    def __init__(self, units: Units, name: str) -> None:
        self._units = units
        self._name = name

    def query(self, query: Project) -> Project:
        this = shape(query.of, self._units.schema) if query.of else None
        of = query.of and self._plan(query.of, None)
        return Project(
            self._only(of, [sort.by for sort in query.order], this) if of and this else None,
            tuple(self._plan(column, this) for column in query.columns),
            tuple(Sort(self._plan(sort.by, this), sort.descending) for sort in query.order),
            query.distinct,
        )

    def _plan(self, original: Plan, this: Shape | None) -> Plan:
        plan = map_free(original, lambda part: self._plan(part, this))
        if not any(bound_parts(plan)):
            return plan
        element = shape(next(free_parts(plan)), self._units.schema, this)
        match plan:
            case Aggregate(_, of, value) if value is not None:
                of = self._only(of, [value], element)
                return replace(plan, of=of, value=self._plan(value, element))
            case Rank(of, by):
                return replace(plan, of=self._only(of, [by], element), by=self._plan(by, element))
            case Filter(of, where):
                tests = [each for each in conjuncts(where) if isinstance(each, Apply)]
                values = [
                    part for each in tests if each.operator in TESTS for part in each.operands
                ]
                return self._only(Filter(of, self._plan(where, element)), values, element)
            case Group(of, keys):
                return Group(of, tuple(self._plan(key, element) for key in keys))
            case Defined(of, _, body) if of == THIS:
                # Once its body is changed, the definition's name no longer describes it.
                changed = self._plan(body, element)
                return plan if changed == body else changed
        return plan

    def _only(self, of: Plan, values: list[Plan], element: Shape) -> Plan:
        """`of`, less the elements whose own value is in another unit."""
        for value in values:
            unit = self._units.of(value, element)
            path = unit and unit.column
            if path and not is_closed(path):
                wanted = Apply("=", (path, Const((self._name,))))
                condition = missing(path) if self._name == NO_UNIT else wanted
                if not (isinstance(of, Filter) and condition in conjuncts(of.where)):
                    of = restrict(of, condition)
        return of
