"""Checks that what loading found to be unique on a live source still is, where a plan needs it.

A constraint needs no check. Without one, a new row could otherwise make a join count twice.
"""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from askgraph.answering.verdict import Refused
from askgraph.english.folding import fold, name_key
from askgraph.graph.live.forms import value
from askgraph.graph.live.keys import Premise, first_broken
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.live.tables import CHECKED
from askgraph.graph.schema import Hop, Kind, Scalar, Schema
from askgraph.graph.snapshot import spelled
from askgraph.reasoning.algebra.plan import All, Apply, Const, Follow, Get, Path, Query, This, walk
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.scopes import sites
from askgraph.retrieval.names.live import LiveNames

_KINDS: dict[type, Kind] = {Decimal: "number", date: "date", bool: "boolean"}


def broken_premise(snapshot: LiveSnapshot, lookup: LiveNames, query: Query) -> Refused | None:
    parts = list(walk(query))
    hops = [each.hop for each in parts if isinstance(each, Follow)]
    if isinstance(query, Path):
        hops = [relation.hop for relation in snapshot.schema.relations]
    owners = [each.type for each in parts if isinstance(each, All)] + [hop.end for hop in hops]
    premises = [
        each
        for each in dict.fromkeys(_premises(snapshot, owners, hops))
        if snapshot.schema.by_name[each.owner].rows < CHECKED
    ]
    if broken := first_broken(snapshot, premises):
        return _refusal(broken.owner, ", ".join(column.name for column in broken.columns))
    for part in parts:
        match part:
            case Apply("=", (Get(This(), name), Const((cell,)))):
                for owner in dict.fromkeys(owners):
                    if _repeated(snapshot, lookup, owner, name, cell):
                        return _refusal(owner, name)
    return None


def named_in(query: Query, schema: Schema) -> set[str]:
    """The types whose texts the plan picks rows by, so that a new name there could change it."""
    if isinstance(query, Path):
        return set(schema.by_name)
    return {
        shape(site.plan.operands[0], schema, site.this).type or ""
        for site in sites(query, schema)
        if isinstance(site.plan, Apply)
        and any(isinstance(x, Const) and isinstance(x.values[0], str) for x in site.plan.operands)
    }


def _refusal(owner: str, columns: str) -> Refused:
    return Refused(
        "conflict",
        f"The rows of {owner} are no longer told apart by {columns}, as they were when the source "
        "was loaded. Mend the rows, or load the source again.",
    )


def _premises(snapshot: LiveSnapshot, owners: list[str], hops: list[Hop]) -> Iterator[Premise]:
    schema, tables = snapshot.schema, snapshot.tables
    for owner in owners:
        if tables[owner].key and not tables[owner].key_guaranteed:
            yield Premise(owner, tables[owner].key, True)
    for relation in map(schema.relation, hops):
        link = tables[relation.source].links[relation.name]
        target = tables[link.target]
        # Text that the server keeps apart may be equal once it is folded.
        exact = not target.key_guaranteed or all(each.kind != "text" for each in target.key)
        if not link.guaranteed and not (link.target_columns == target.key and exact):
            yield Premise(link.target, link.target_columns, False)
        if relation.one_to_one and set(link.columns) != set(tables[relation.source].key):
            yield Premise(relation.source, link.columns, False)


def _repeated(
    snapshot: LiveSnapshot, lookup: LiveNames, owner: str, name: str, cell: Scalar
) -> bool:
    """Whether a value that the plan takes to pick one row now picks several."""
    table, attribute = snapshot.tables[owner], snapshot.schema.by_name[owner].by_name.get(name)
    if attribute is None or not attribute.unique:
        return False
    if isinstance(cell, str):
        own = lookup.whole([name_key(cell)], (owner, name)).get(name_key(cell), ())
        return any(each.rows > 1 and fold(each.value) == fold(cell) for each in own)
    column = table.columns[name]
    if (column,) == table.key or column.kind != _KINDS.get(type(cell)):
        return False
    constant = f"DATE '{cell}'" if column.kind == "date" else spelled(cell)
    equal = f"{value(snapshot.server.dialect, column, 't')} = {constant}"
    query = f"SELECT 1 FROM {table.sql} AS t WHERE {equal} LIMIT 2"
    return len(snapshot.rows(query, owner)) > 1
