"""Turns what an engine gives into cells and citations."""

from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.schema import Hop, Scalar
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.plan import Aggregate, Apply, Defined, Path, Plan, Project, Tabular
from askgraph.reasoning.algebra.pooling import spelt_out
from askgraph.reasoning.algebra.serial import to_json
from askgraph.reasoning.algebra.shapes import SPANS, Shape, shape
from askgraph.reasoning.algebra.values import Cell, Entity, cell, listed, spell
from askgraph.reasoning.checks.units import Units
from askgraph.reasoning.definitions.compiler import find_definition
from askgraph.reasoning.engine import Inquiry, Item, Table, together
from askgraph.reasoning.outcome import Citation, Column, ColumnType, Evidence, Note, Rows
from askgraph.reasoning.wording import Wording


class Presenter:
    def __init__(self, snapshot: Snapshot | LiveSnapshot) -> None:
        self._snapshot = snapshot
        if isinstance(snapshot, LiveSnapshot):
            from askgraph.reasoning.sql.live.engine import LiveEngine

            self._cite = LiveEngine(snapshot).cite
        else:
            self._cite = snapshot.cite
        self.wording = Wording(snapshot.schema)

    def phrase(self, plan: Plan, this: Shape | None = None) -> str:
        return self.wording.phrase(plan, this)

    def rows(self, table: Table) -> Rows:
        nameless = [
            item
            for row in table.rows
            for item in row
            if isinstance(item, Entity) and item.name is None
        ]
        shown = self._shown(nameless)
        return tuple(
            tuple(
                shown[item] if isinstance(item, Entity) and item.name is None else self._plain(item)
                for item in row
            )
            for row in table.rows
        )

    def _shown(self, entities: list[Entity]) -> dict[Entity, Cell]:
        """Entities with no name or key, by their type's `shown_by`, or else where they stand."""
        shown: dict[Entity, Cell] = {}
        snapshot = self._snapshot
        for owner in {x.type for x in entities} if isinstance(snapshot, Snapshot) else ():
            own = [entity for entity in entities if entity.type == owner]
            rows, names = sorted({x.row for x in own}), snapshot.schema.by_name[owner].shown_by
            assert isinstance(snapshot, Snapshot)
            columns = [snapshot.values(owner, name, rows) for name in names]
            for entity in own:
                if parts := [cell(x[entity.row]) for x in columns if entity.row in x]:
                    shown[entity] = ", ".join(map(spell, parts)) if parts[1:] else parts[0]
        rest = [entity for entity in entities if entity not in shown]
        places = zip(rest, self.cite(rest), strict=True)
        return shown | {entity: f"{x.source}, {x.locator}" for entity, x in places}

    def cell(self, item: Item) -> Cell:
        return self.rows(Table(((item,),), 1))[0][0]

    def evidence(self, plan: Plan, sample: Table) -> Evidence:
        entities = [row[0] for row in sample.rows if isinstance(row[0], Entity)]
        return Evidence(sample.count, self.cite(entities), to_json(plan), self.merged(entities))

    def merged(self, entities: list[Entity]) -> tuple[Citation, ...]:
        """The records that `cite` leaves out, of entities of one type."""
        if not entities or not self._snapshot.schema.by_name[entities[0].type].sources:
            return ()
        assert isinstance(self._snapshot, Snapshot)
        places = self._snapshot.merges.others(entities[0].type, [each.row for each in entities])
        return tuple(Citation(*place) for place in places)

    def cite(self, entities: list[Entity]) -> tuple[Citation, ...]:
        places: dict[tuple[str, int], Citation] = {}
        for type_name in dict.fromkeys(entity.type for entity in entities):
            rows = sorted({entity.row for entity in entities if entity.type == type_name})
            for row, place in zip(rows, self._cite(type_name, rows), strict=True):
                places[type_name, row] = Citation(*place)
        return tuple(places[entity.type, entity.row] for entity in entities)

    def _plain(self, item: Item) -> Cell:
        if isinstance(item, Hop):
            relation = self._snapshot.schema.relation(item)
            return f"{relation.label} of" if item.inverse else f"has {relation.label}"
        return cell(self._name(item) if isinstance(item, Entity) else item)

    def _name(self, entity: Entity) -> Scalar | None:
        naming = self._snapshot.schema.by_name[entity.type].naming
        if naming and isinstance(self._snapshot, Snapshot) and self._snapshot.respelt:
            return self._snapshot.as_stored(entity.type, naming).get(entity.row, entity.name)
        return entity.name


_LINK = Column("from", "entity"), Column("link", "text"), Column("to", "entity")
_RESULT_UNITS = {"percent": "%", "growth": "%", **{span: span for span in SPANS}}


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
    if isinstance(plan, Aggregate) and plan.function == "pooled" and plan.value:
        owner = shape(plan.of, units.schema, this).type or ""
        definition = find_definition(units.schema, owner, getattr(plan.value, "label", ""))
        if definition and definition.unit:
            return Column(name, kind, definition.unit), None
    plan, query = spelt_out(plan), spelt_out(query)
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
