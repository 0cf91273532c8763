"""The steps of an answer: each part of the plan worth showing, its value, and its source rows."""

from typing import Any

from askgraph.graph.schema import Hop, Schema
from askgraph.reasoning.engine import Inquiry, Item, Sample, Select, Table, count, table, together
from askgraph.reasoning.outcome import Evidence, Step
from askgraph.reasoning.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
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
    is_closed,
)
from askgraph.reasoning.presentation import Presenter
from askgraph.reasoning.scopes import Site, distributes, lift
from askgraph.reasoning.shapes import ARITHMETIC, TESTS, shape
from askgraph.reasoning.values import Cell, Entity, spell

CITED = 5  # rows cited for each step

_FORMULAS = {
    "+": "{0} + {1}", "-": "{0} - {1}", "*": "{0} * {1}", "/": "{0} / {1}", "abs": "|{0}|",
    "percent": "100 * {0} / {1}", "growth": "100 * ({1} - {0}) / |{0}|", "days": "{1} - {0}",
    "=": "{0} = {1}", "!=": "{0} != {1}", "<": "{0} < {1}", "<=": "{0} <= {1}",
    ">": "{0} > {1}", ">=": "{0} >= {1}", "between": "{1} <= {0} <= {2}",
    "contains": "{0} contains {1}", "starts_with": "{0} starts with {1}",
    "ends_with": "{0} ends with {1}",
}  # fmt: skip
_DERIVED = Evidence(0, ())  # for a step that only joins the values of earlier ones


class Steps:
    def __init__(self, schema: Schema, presenter: Presenter) -> None:
        self._schema = schema
        self._presenter = presenter

    def of(self, places: list[Site]) -> Inquiry[tuple[Step, ...]]:
        found = yield from together(map(self._at, places))
        steps = [step for each in found for step in each]
        return tuple(step for place, step in enumerate(steps) if step not in steps[:place])

    def links(self, chain: Table) -> tuple[Step, ...]:
        """A step for each link of a path, citing the row that holds the reference."""
        steps = []
        for row, cells in zip(chain.rows, self._presenter.rows(chain), strict=True):
            start, hop, end = row
            holder = end if isinstance(hop, Hop) and hop.inverse else start
            cited = self._presenter.cite([holder] if isinstance(holder, Entity) else [])
            steps.append(Step(" ".join(map(spell, cells)), cells[2], Evidence(1, cited)))
        return tuple(steps)

    def _at(self, site: Site) -> Inquiry[list[Step]]:
        plan, parent = site.plan, site.parent
        if isinstance(plan, Const) or not (is_closed(plan) or site.kept):
            return []
        if isinstance(plan, Aggregate):
            return (yield from self._aggregate(site, plan))
        if isinstance(plan, Apply):
            return (yield from self._operation(site, plan))
        if not is_closed(plan):
            return []
        if isinstance(plan, All) and not isinstance(parent, Project | Path):
            return []
        # A set that is only narrowed or read further is cited by the step that does so.
        if isinstance(parent, Filter | Aggregate | Group | Get | Defined | Members | Key) and (
            not isinstance(plan, Rank) and parent.of == plan and is_closed(parent)
        ):
            return []
        return (yield from self._set(plan))

    def _set(self, plan: Plan) -> Inquiry[list[Step]]:
        found = shape(plan, self._schema)
        source = self._source(plan)
        own, *cited = yield [Sample(plan, 0), *([Sample(source, CITED)] if source else [])]
        named = found.single or found.sort == "value" or isinstance(plan, Rank)
        value: Cell = own.count
        if found.sort == "value" and found.single and not own.count:
            value = None
        elif own.count == 1 and found.sort != "group" and named:
            only = yield from table(Select(Project(plan, (THIS,)), 1))
            value = self._presenter.cell(only.first)
        text = self._presenter.phrase(plan)
        return (yield from self._cited(text, value, source, cited[0] if cited else own))

    def _aggregate(self, site: Site, plan: Aggregate) -> Inquiry[list[Step]]:
        exact = is_closed(plan.of) or distributes(plan.of)
        elements = lift(plan.of, site.kept)
        source = elements and self._source(elements)
        text = self._presenter.phrase(plan, site.this)
        if source is None:
            values = yield from self._values(site, plan)
            return [Step(text, self._presenter.cell(values[0]), _DERIVED)] if values else []
        sample = table(Sample(source, CITED))
        both: list[Inquiry[Any]] = [self._values(site, plan), sample]
        values, cited = yield from together(both)
        if not values:
            text = f"{text}, for each one"
        if not exact:
            text = f"{text}, out of the rows cited"
        value = self._presenter.cell(values[0]) if values else None
        return (yield from self._cited(text, value, source, cited, searched=is_closed(plan)))

    def _operation(self, site: Site, plan: Apply) -> Inquiry[list[Step]]:
        match plan:
            case Apply("not", (Apply("exists", (path,)),)) if not is_closed(path):
                return (yield from self._absence(site, path))
        if plan.operator not in (*ARITHMETIC, *TESTS):
            return []
        # A plain condition on each row is already told by its filter's step.
        if not is_closed(plan) and plan.operator in TESTS and not isinstance(site.parent, Project):
            return []
        if not all(shape(each, self._schema, site.this).single for each in plan.operands):
            return []
        if not is_closed(plan) and isinstance(site.parent, Defined | Aggregate):
            return []
        values = yield from self._values(site, plan, *plan.operands)
        if not values:
            return []
        result, *operands = map(self._presenter.cell, values)
        terms = [f"({text})" if text.startswith("-") else text for text in map(spell, operands)]
        formula = _FORMULAS[plan.operator].format(*terms)
        if plan.operator in ARITHMETIC:
            formula = f"{formula} = {spell(result)}"
        return [Step(f"{self._presenter.phrase(plan, site.this)}: {formula}", result, _DERIVED)]

    def _absence(self, site: Site, path: Plan) -> Inquiry[list[Step]]:
        if shape(path, self._schema, site.this).sort != "entity":
            return []
        return (yield from self._searched(_anywhere(path)))

    def _values(self, site: Site, *plans: Plan) -> Inquiry[tuple[Item, ...]]:
        """The value of each plan, or nothing where they are read for several elements."""
        if all(map(is_closed, plans)):
            tables = yield [Select(Project(None, (plan,)), 1) for plan in plans]
            return tuple(each.first for each in tables)
        if site.kept is None or (yield from count(site.kept)) != 1:
            return ()
        return (yield from table(Select(Project(site.kept, plans), 1))).rows[0]

    def _cited(
        self, text: str, value: Cell, source: Plan | None, sample: Table, searched: bool = True
    ) -> Inquiry[list[Step]]:
        if source is None:
            return [Step(text, value, _DERIVED)]
        step = Step(text, value, self._presenter.evidence(source, sample))
        if sample.count or not searched:
            return [step]
        everything = All(shape(source, self._schema).type or "")
        return [*(yield from self._searched(everything)), step]

    def _searched(self, plan: Plan | None) -> Inquiry[list[Step]]:
        if plan is None:
            return []
        sample = yield from table(Sample(plan, CITED))
        text = f"searched {self._presenter.phrase(plan)}"
        return [Step(text, sample.count, self._presenter.evidence(plan, sample))]

    def _source(self, plan: Plan) -> Plan | None:
        """The entities that a closed set is, or is read from."""
        sort = shape(plan, self._schema).sort
        match plan:
            case Group(of) | Members(Group(of)):
                return of
            case _ if sort == "entity":
                return plan
            case _ if sort == "group":
                return Members(plan)
            case Combine(operator, left, right):
                sides = self._source(left), self._source(right)
                if operator == "difference" or sides[0] is None or sides[1] is None:
                    return sides[0]
                alike = shape(sides[0], self._schema).type == shape(sides[1], self._schema).type
                return Combine("union", sides[0], sides[1]) if alike else sides[0]
            case Get(of) | Defined(of) | Key(of) | Filter(of) | Rank(of) | Aggregate(_, of):
                return self._source(of)
        return None


def _anywhere(path: Plan) -> Plan | None:
    """The rows that a path from the current element could end at, wherever it starts."""
    if isinstance(path, Follow):
        return All(path.hop.end)
    if isinstance(path, Filter):
        return _anywhere(path.of)
    return None
