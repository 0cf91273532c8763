"""The columns of a result: the name, type and unit of each."""

from askgraph.reasoning.engine import Inquiry, together
from askgraph.reasoning.outcome import Column, ColumnType, Note
from askgraph.reasoning.plan import Apply, Defined, Path, Plan, Project, Tabular
from askgraph.reasoning.shapes import Shape, shape
from askgraph.reasoning.units import Units
from askgraph.reasoning.values import listed
from askgraph.reasoning.wording import Wording

_LINK = Column("from", "entity"), Column("link", "text"), Column("to", "entity")
_RESULT_UNITS = {"percent": "%", "growth": "%", "days": "days", "years": "years"}


def columns(
    query: Tabular, units: Units, wording: Wording
) -> Inquiry[tuple[tuple[Column, ...], list[Note]]]:
    """The columns, and a note on each whose rows are in different units."""
    if isinstance(query, Path):
        return _LINK, []
    found = yield from together(_column(plan, query, units, wording) for plan in query.columns)
    return tuple(column for column, _ in found), [note for _, note in found if note]


def _column(
    plan: Plan, query: Project, units: Units, wording: Wording
) -> Inquiry[tuple[Column, Note | None]]:
    this = shape(query.of, units.schema) if query.of else None
    name, kind = wording.heading(plan, this), _type(shape(plan, units.schema, this))
    unit = units.of_each(plan, this) if this else units.of(plan, None)
    if unit is None:
        while isinstance(plan, Defined):
            plan = plan.body
        label = _RESULT_UNITS.get(plan.operator) if isinstance(plan, Apply) else None
        return Column(name, kind, label), None
    names = yield from units.names(unit, query.of)
    if len(names) < 2:
        label = "/".join(filter(None, (*names, unit.per))) if names else None
        return Column(name, kind, label), None
    if (own := units.of(plan, this)) and (own.column or own.plan) in query.columns:
        return Column(name, kind), None
    message = f"The rows give {name} in different units, with no conversion: {listed(names, 6)}."
    return Column(name, kind), Note("units", message)


def _type(found: Shape) -> ColumnType:
    if found.period in ("year", "quarter", "month", "week"):
        return "period"
    return found.kind or "entity"
