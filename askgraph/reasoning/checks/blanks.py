"""Tells a result that is blank because cells are blank from one that no rows match."""

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.arithmetic import ZERO
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Filter,
    Follow,
    Get,
    Key,
    Plan,
    Project,
    Rank,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import LOGIC, TESTS, shape
from askgraph.reasoning.algebra.values import listed, spell
from askgraph.reasoning.engine import Inquiry, Select, Table, count, table
from askgraph.reasoning.scopes import exists, holds_anywhere, lift
from askgraph.reasoning.showing.cells import Presenter

_NAMED = 3  # entities named in a message


class Blanks:
    def __init__(self, schema: Schema, presenter: Presenter) -> None:
        self._schema = schema
        self._presenter = presenter

    def reason(self, query: Project, result: Table) -> Inquiry[str | None]:
        """Why the data cannot answer the query, if all that it asks for is blank."""
        if query.of is not None and not result.count and not (yield from count(query.of)):
            # That a relation leads nowhere is an answer: the chief has no manager.
            lost = isinstance(query.of, Get | Defined | Rank)
            return (yield from self._cause(query.of, None)) if lost else None
        reason = None
        for place, column in self._asked(query):
            cells = [row[place] for row in result.rows]
            if len(cells) == result.count == 1 and cells[0] is False:
                cause = yield from self._untestable(column, query.of)
            elif any(cell is not None for cell in cells) or (
                result.count > len(cells) and (yield from holds_anywhere(exists(column), query.of))
            ):
                return None
            else:
                cause = yield from self._cause(column, query.of)
            if cause is None:
                return None
            reason = reason or cause
        return reason

    def _asked(self, query: Project) -> list[tuple[int, Plan]]:
        """The columns, less those that only say which row it is."""
        this = shape(query.of, self._schema) if query.of else None
        labels: list[Plan] = [THIS]
        if this and this.sort == "group":
            labels += [Key(THIS, index) for index in range(len(this.keys))]
        return [(place, each) for place, each in enumerate(query.columns) if each not in labels]

    def _cause(self, plan: Plan, domain: Plan | None) -> Inquiry[str | None]:
        """The blank cells that leave a plan empty for every element of `domain`, if any do."""
        if isinstance(plan, Apply) and plan.operator not in (*TESTS, *LOGIC):
            return (yield from self._calculation(plan, domain))
        if not isinstance(plan, Get | Follow | Aggregate | Rank | Defined):
            return None
        source = lift(plan.of, domain)
        if source is None:
            return None
        if not (yield from count(source)):
            inner = isinstance(plan.of, Get | Defined | Rank)
            return (yield from self._cause(plan.of, domain)) if inner else None
        match plan:
            case Get(_, name):
                owner = shape(source, self._schema).type or ""
                return (yield from self._name(self._schema.attribute(owner, name).label, source))
            case Follow(_, hop) if not hop.inverse:
                return (yield from self._name(self._schema.relation(hop).label, source))
            case Aggregate(_, _, value) | Rank(_, value) | Defined(_, _, value) if value:
                if not (yield from holds_anywhere(exists(value), source)):
                    return (yield from self._cause(value, source))
        return None

    def _untestable(self, condition: Plan, domain: Plan | None) -> Inquiry[str | None]:
        """The blank cells that make a test false, where "no" would claim more than is known."""
        match condition:
            case Apply("exists", (Filter(of, where),)) if source := lift(of, domain):
                if (yield from count(source)) == 1:
                    return (yield from self._untestable(where, source))
            case Apply(operator) if operator in TESTS:
                return (yield from self._operand(condition, domain))
        return None

    def _calculation(self, plan: Apply, domain: Plan | None) -> Inquiry[str | None]:
        if cause := (yield from self._operand(plan, domain)):
            return cause
        if plan.operator in ("/", "percent", "growth"):
            divisor = plan.operands[0 if plan.operator == "growth" else 1]
            if (yield from holds_anywhere(Apply("=", (divisor, Const((ZERO,)))), domain)):
                this = shape(domain, self._schema) if domain else None
                return (
                    f"There is nothing to divide by: {self._presenter.phrase(divisor, this)} is 0."
                )
        return None

    def _operand(self, plan: Apply, domain: Plan | None) -> Inquiry[str | None]:
        for operand in plan.operands:
            this = shape(domain, self._schema) if domain else None
            if shape(operand, self._schema, this).sort != "value" or isinstance(operand, Const):
                continue
            if domain is None and not is_closed(operand):
                continue
            if not (yield from holds_anywhere(exists(operand), domain)) and (
                cause := (yield from self._cause(operand, domain))
            ):
                return cause
        return None

    def _name(self, label: str, source: Plan) -> Inquiry[str]:
        found = yield from table(Select(Project(source, (THIS,)), _NAMED))
        entity = self._schema.by_name[shape(source, self._schema).type or ""]
        names = [spell(self._presenter.cell(row[0])) for row in found.rows]
        if found.count == 1:
            return f"The {label} of {entity.label} {names[0]} is blank."
        if found.count > len(names):
            names.append(f"{found.count - len(names):,} more")
        return f"The {label} is blank for all {found.count:,} {entity.plural}: {listed(names, 4)}."
