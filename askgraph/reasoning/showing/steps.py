"""The steps of an answer: each part of the plan worth showing, its value, and its source rows."""

from dataclasses import replace
from typing import Any

from askgraph.graph.schema import Hop, Schema
from askgraph.reasoning.algebra.exploring import SIGNATURES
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
    Sort,
    Window,
    free_parts,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import ARITHMETIC, TESTS, shape
from askgraph.reasoning.algebra.values import Cell, Entity, listed, spell
from askgraph.reasoning.engine import Inquiry, Item, Sample, Select, Table, count, table, together
from askgraph.reasoning.outcome import Evidence, Step
from askgraph.reasoning.scopes import Site, distributes, lift
from askgraph.reasoning.showing import routes
from askgraph.reasoning.showing.cells import Presenter
from askgraph.reasoning.showing.links import linking
from askgraph.reasoning.showing.working import window_working, working

CITED = 5  # rows cited for each step

_FORMULAS = {
    "+": "{0} + {1}", "-": "{0} - {1}", "*": "{0} * {1}", "/": "{0} / {1}", "abs": "|{0}|",
    "percent": "100 * {0} / {1}", "growth": "100 * ({1} - {0}) / |{0}|", "days": "{1} - {0}",
    "years": "{1} - {0}", "seconds": "{1} - {0}", "months": "{1} - {0}",
    "convert": "{0} {1} in {2}", "compound": "100 * (({1} / {0})^(1 / {2}) - 1)",
    "=": "{0} = {1}", "!=": "{0} != {1}", "<": "{0} < {1}", "<=": "{0} <= {1}",
    ">": "{0} > {1}", ">=": "{0} >= {1}", "between": "{1} <= {0} <= {2}",
    "contains": "{0} contains {1}", "starts_with": "{0} starts with {1}",
    "ends_with": "{0} ends with {1}",
}  # fmt: skip
_RESULTS = {
    "+": "the sum", "-": "the difference", "*": "the product", "/": "the ratio", "abs": "the size",
    "percent": "the percentage", "growth": "the growth in percent", "days": "the days between",
    "years": "the whole years between", "seconds": "the seconds between",
    "months": "the whole months between", "convert": "the conversion",
    "compound": "the compound growth in percent",
}  # fmt: skip
_DERIVED = Evidence(0, ())  # for a step that only joins the values of earlier ones


class Steps:
    def __init__(self, schema: Schema, presenter: Presenter) -> None:
        self._schema = schema
        self._presenter = presenter

    def of(self, places: list[Site]) -> Inquiry[tuple[Step, ...]]:
        found = yield from together(
            inquiry for site in places for inquiry in (*self._linking(site), self._at(site))
        )
        steps = [step for each in found for step in each]
        return tuple(step for place, step in enumerate(steps) if step not in steps[:place])

    def links(self, chain: Table) -> tuple[Step, ...]:
        """A step for each link of a path, citing the row that holds the reference."""
        steps = []
        for row, cells in zip(chain.rows, self._presenter.rows(chain), strict=True):
            start, hop, end = row
            assert isinstance(start, Entity) and isinstance(hop, Hop) and isinstance(end, Entity)
            near, far = (self._schema.by_name[each.type].label for each in (start, end))
            role = self._schema.relation(hop).label
            text = f"the {role} of {near} {spell(cells[0])}"
            if hop.inverse:
                text = f"one {far} whose {role} is {spell(cells[0])}"
            holder = [end if hop.inverse else start]
            cited, merged = self._presenter.cite(holder), self._presenter.merged(holder)
            steps.append(Step(text, cells[2], Evidence(1, cited, merged=merged)))
        return tuple(steps)

    def _linking(self, site: Site) -> list[Inquiry[list[Step]]]:
        parent = site.parent
        outermost = isinstance(parent, Project) or (
            isinstance(parent, Filter) and is_closed(parent)
        )
        if site.kept is None or not outermost:
            return []
        return [self._linked(rows) for rows in linking(site.plan, site.kept)]

    def _linked(self, rows: Plan) -> Inquiry[list[Step]]:
        sample = yield from table(Sample(rows, CITED))
        if not sample.count:
            return []
        noun = self._presenter.phrase(All(shape(rows, self._schema).type or ""))
        return [
            Step(f"{noun} that make the link", sample.count, self._presenter.evidence(rows, sample))
        ]

    def _at(self, site: Site) -> Inquiry[list[Step]]:
        plan, parent = site.plan, site.parent
        if isinstance(plan, Const) or not (is_closed(plan) or site.kept):
            return []
        if isinstance(plan, Explore):
            return (yield from self._explored(plan))
        windows = [x for x in (plan, *free_parts(plan)) if isinstance(x, Window)]
        if windows and (plan in windows or _computes(plan)):
            return (yield from self._latest(site, windows[0]))
        valued = isinstance(plan, Aggregate | Apply) and _computes(plan) and not is_closed(plan)
        if valued and site.kept and not (yield from count(site.kept)):
            # Where none passed, what shows why is the value for those that were tried.
            site = replace(site, kept=site.domain)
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

    def _explored(self, plan: Explore) -> Inquiry[list[Step]]:
        if routes.waypoints(plan, self._schema):
            steps = yield from routes.legs(plan, self._schema, self._presenter)
            if steps:
                return steps
        elif SIGNATURES[plan.operation].takes == "waypoints":
            return []  # its route has shown its legs
        searched = yield from together(self._searched(arcs.of) for arcs in plan.arcs)
        found = (yield from self._set(plan)) if is_closed(plan) else []
        return [*(step for each in searched for step in each), *found]

    def _set(self, plan: Plan) -> Inquiry[list[Step]]:
        source = self._source(plan)
        own, *cited = yield [Sample(plan, 0), *([Sample(source, CITED)] if source else [])]
        value = yield from self._summary(plan, own.count)
        text = self._presenter.phrase(plan)
        return (yield from self._cited(text, value, source, cited[0] if cited else own))

    def _summary(self, plan: Plan, size: int) -> Inquiry[Cell]:
        """What was picked, where the plan picks one or a few, and otherwise how many there are."""
        found = shape(plan, self._schema)
        if not size:
            return None if found.sort == "value" and found.single else 0
        if not (found.single or isinstance(plan, Rank) or (found.sort == "value" and size == 1)):
            return size
        labels = tuple(Key(THIS, index) for index in range(len(found.keys))) or (THIS,)
        rows = self._presenter.rows((yield from table(Select(Project(plan, labels), CITED))))
        if size == 1 and len(labels) == 1:
            return rows[0][0]
        names = [" / ".join(map(spell, row)) for row in rows]
        return listed([*names, f"{size - CITED:,} more"] if size > CITED else names, CITED + 1)

    def _aggregate(self, site: Site, plan: Aggregate) -> Inquiry[list[Step]]:
        elements = lift(plan.of, site.kept)
        source = self._source(elements) if elements else None
        parts: list[Inquiry[Any]] = [self._values(site, plan)]
        values, *cited = yield from together(
            parts + ([table(Sample(source, CITED))] if source else [])
        )
        text = self._name(site, plan, each=not values)
        value = self._presenter.cell(values[0]) if values else None
        if source is None:
            return [Step(text, value, _DERIVED)] if values else []
        if values and is_closed(plan):
            text += yield from working(plan)
        if not distributes(plan.of):
            text = f"{text}, from among the rows cited"
        return (yield from self._cited(text, value, source, cited[0], searched=is_closed(plan)))

    def _latest(self, site: Site, window: Window) -> Inquiry[list[Step]]:
        """A window, or arithmetic on one, worked through for the last of its rows."""
        plan, this = site.plan, site.this
        if this is None or (isinstance(plan, Apply) and plan.operator not in ARITHMETIC):
            return []
        formula, parts = window_working(window)
        if isinstance(plan, Apply):
            formula, parts = _FORMULAS[plan.operator], plan.operands
        keys = tuple(Key(THIS, index) for index in range(len(this.keys)))
        query = Project(site.kept, (*keys, plan, *parts), (Sort(window.along, True),))
        for row in self._presenter.rows((yield from table(Select(query, 1)))):
            result, *operands = row[len(keys) :]
            terms = [f"({x})" if x.startswith("-") else x for x in map(spell, operands)]
            name = self._presenter.wording.heading(plan, this)
            text = f"{name}, for {' / '.join(map(spell, row[: len(keys)]))}"
            return [
                Step(f"{text}, {formula.format(*terms)}" if formula else text, result, _DERIVED)
            ]
        return []

    def _name(self, site: Site, plan: Plan, each: bool = False) -> str:
        if is_closed(plan) or site.kept is None:
            return self._presenter.phrase(plan)
        heading = self._presenter.wording.heading(plan, site.this)
        each = each and not isinstance(site.kept, Rank)
        return f"{heading}, for {'each of ' if each else ''}{self._presenter.phrase(site.kept)}"

    def _operation(self, site: Site, plan: Apply) -> Inquiry[list[Step]]:
        match plan:
            case Apply("not", (Apply("exists", (path,)),)) if not is_closed(path):
                return (yield from self._absence(site, path))
        if plan.operator not in (*ARITHMETIC, *TESTS):
            return []
        # A plain condition on each row is already told by its filter's step.
        if not (is_closed(plan) or _computes(plan) or isinstance(site.parent, Project)):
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
        # The operands of a closed plan have steps of their own, which have named them.
        if is_closed(plan) or (plan.operator in TESTS and not isinstance(site.parent, Project)):
            return [Step(f"{_RESULTS.get(plan.operator, 'the test')}, {formula}", result, _DERIVED)]
        return [Step(f"{self._name(site, plan)}, {formula}", result, _DERIVED)]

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
            case Explore(_, of):
                return self._source(of)
            case Get(of) | Defined(of) | Key(of) | Filter(of) | Rank(of) | Aggregate(_, of):
                return self._source(of)
        return None


def _computes(plan: Plan) -> bool:
    """Whether it is, or directly tests, an aggregate or arithmetic."""
    if isinstance(plan, Apply) and plan.operator in TESTS:
        return any(map(_computes, plan.operands))
    return isinstance(plan, Aggregate) or (isinstance(plan, Apply) and plan.operator in ARITHMETIC)


def _anywhere(path: Plan) -> Plan | None:
    """The rows that a path from the current element could end at, wherever it starts."""
    if isinstance(path, Follow):
        return All(path.hop.end)
    if isinstance(path, Filter):
        return _anywhere(path.of)
    return None
