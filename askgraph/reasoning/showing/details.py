"""The columns that a person needs beside a result: a record's main fields, and a row's unit."""

from askgraph.frozen import replace
from askgraph.graph.schema import Attribute, EntityType
from askgraph.reasoning.algebra.plan import THIS, Follow, Get, Plan, Project, walk
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.checks.units import Units

_FIELDS = 5


def widened(query: Project, units: Units) -> Project | None:
    """The query with those columns too, unless it lacks none. It has the same rows."""
    if query.of is None or query.distinct:
        return None
    this = shape(query.of, units.schema)
    entity = units.schema.by_name[this.type] if this.type else None
    # A merged record's other fields may be in conflict, which only a question of them checks.
    if entity is None or entity.sources:
        return None
    columns = list(query.columns)
    if this.sort == "entity" and THIS in columns and len(columns) <= 2:
        columns += [x for x in _main_fields(query, entity, this, units) if x not in columns]
    for column in tuple(columns):
        unit = units.of(column, this)
        if unit and unit.varies and (name := unit.column or unit.plan) not in columns:
            columns.insert(columns.index(column) + 1, name)
    return replace(query, columns=tuple(columns)) if len(columns) > len(query.columns) else None


def _main_fields(query: Project, entity: EntityType, this: Shape, units: Units) -> list[Plan]:
    """Those that the question tests, then a date, the parties, an amount, and the first others."""
    schema = units.schema
    links = {x.columns[0]: x for x in schema.relations if x.source == entity.name and x.columns}
    tested = {node.attribute for node in walk(query) if isinstance(node, Get) and node.of == THIS}
    shown = {entity.naming or next(iter(entity.key), None), *entity.name_parts}

    def is_useful(each: Attribute) -> bool:
        named = each.name in links and schema.by_name[links[each.name].target].naming is not None
        return each.name not in shown and (named or not (each.identifier or each.name in links))

    useful = list(filter(is_useful, entity.attributes))
    firsts = (
        [x for x in useful if x.name in tested],
        [x for x in useful if x.name == entity.date or x.kind.startswith("date")][:1],
        [x for x in useful if x.name in links][:2],
        [x for x in useful if x.unit or x.unit_from][:1],
        useful,
    )
    chosen = list(dict.fromkeys(each for kind in firsts for each in kind))[:_FIELDS]
    return [
        Follow(THIS, links[x.name].hop) if x.name in links else Get(THIS, x.name)
        for x in useful
        if x in chosen
    ]
