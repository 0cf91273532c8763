"""What folding must not blur: texts that the data keeps apart, and an entity's own spelling.

An engine sees each text in its column's commonest spelling, and compares by `fold`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from askgraph.english.folding import Exact
from askgraph.frozen import rebuilt
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get, Project, Query
from askgraph.reasoning.algebra.shapes import TEXT_TESTS, shape
from askgraph.reasoning.algebra.values import Entity
from askgraph.reasoning.engine import Engine, Probe, Request, Run, Sample, Select, Table, table

Node = TypeVar("Node")


def exactly(node: Node, apart: frozenset[str]) -> Node:
    """With each constant that is among the texts kept apart marked as such."""

    def marked(part: Any) -> Any:
        if isinstance(part, Const):
            return Const(tuple(Exact(str(x)) if x in apart else x for x in part.values))
        if isinstance(part, Apply) and part.operator in TEXT_TESTS:
            text, sought = part.operands
            if isinstance(sought, Const):
                return Apply(part.operator, (text, Const(tuple(map(str, sought.values)))))
        return part

    return rebuilt(node, marked) if apart else node


class KeepingApart:
    """An engine, for a snapshot that keeps some texts apart."""

    def __init__(self, engine: Engine, apart: frozenset[str]) -> None:
        self._engine, self._apart = engine, apart

    def start(self) -> "_Run":
        return _Run(self._engine.start(), self._apart)


class _Run:
    def __init__(self, run: Run, apart: frozenset[str]) -> None:
        self._run, self._apart = run, apart

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        return self._run.fetch(
            [
                Sample(exactly(each.plan, self._apart), each.limit)
                if isinstance(each, Sample)
                else Select(exactly(each.query, self._apart), each.limit)
                for each in requests
            ]
        )

    def close(self) -> None:
        self._run.close()


def as_stored(query: Query, result: Table, snapshot: Snapshot, probe: Probe) -> Table:
    """The result, with each cell that is one entity's own in the spelling that it has there."""
    if not (snapshot.respelt and result.rows and isinstance(query, Project)):
        return result
    match query:
        case Project(None, (Get(of, name),)):
            query = Project(of, (Get(THIS, name),), distinct=True)
    if query.of is None:
        return result
    this, owned = shape(query.of, snapshot.schema), {}
    for place, column in enumerate(query.columns):
        if isinstance(column, Get):
            owner = shape(column.of, snapshot.schema, this)
            if owner.single and (owner.type, column.attribute) in snapshot.respelt:
                owned[place] = column
    if not owned:
        return result
    columns = (*query.columns, *(each.of for each in owned.values()))
    wide = Select(replace(query, columns=columns, distinct=False), len(result.rows))
    found = probe.settle(table(wide))
    if query.distinct and found.count > 1:  # values, which are nobody's own
        return result
    rows = [list(row) for row in result.rows]
    for at, (place, column) in enumerate(owned.items(), len(query.columns)):
        owners = [row[at] for row in found.rows]
        entities = [each for each in owners if isinstance(each, Entity)]
        own = snapshot.as_stored(entities[0].type, column.attribute) if entities else {}
        for row, each in zip(rows, owners, strict=False):
            if isinstance(each, Entity):
                row[place] = own.get(each.row, row[place])
    return Table(tuple(map(tuple, rows)), result.count)
