"""Expands a step's evidence to its source rows and their cells, a page at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from askgraph.answering.reader import Reader
from askgraph.answering.reply.model import Citation
from askgraph.errors import AskgraphError
from askgraph.graph.schema import Schema
from askgraph.graph.storage import ROW
from askgraph.reasoning.algebra import serial
from askgraph.reasoning.algebra.plan import (
    THIS,
    Combine,
    Const,
    Get,
    Plan,
    Project,
    Query,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import PlanError, column_shapes, shape
from askgraph.reasoning.algebra.values import Cell, Entity, cell
from askgraph.reasoning.showing.cells import Presenter

MAX_PAGE = 1_000  # rows
MAX_OFFSET = 1_000_000
MAX_PARTS = 50_000  # objects, lists and values in a plan's JSON
MAX_DEPTH = 100
MAX_DIGITS = 10_000  # of a constant, written in full
MAX_SORTED = 200_000  # rows that are put in the source's order

Order = Literal["key", "source"]


@dataclass(frozen=True)
class SourceRow:
    citation: Citation
    cells: dict[str, Cell]  # by the attribute's name


@dataclass(frozen=True)
class Page:
    type: str
    count: int  # of the whole evidence
    offset: int
    rows: tuple[SourceRow, ...]
    columns: tuple[str, ...]
    order: Order = "key"


def expand(
    reader: Reader, plan: object, offset: int = 0, limit: int = 100, order: Order = "key"
) -> Page:
    """The rows of a step's `evidence.plan`. The plan need not be trusted.

    Raises `AskgraphError` for a bad plan or page, and where the engine's budget is passed.
    """
    if not 0 <= offset <= MAX_OFFSET:
        raise AskgraphError(f"The offset must be from 0 to {MAX_OFFSET:,}.")
    if not 1 <= limit <= MAX_PAGE:
        raise AskgraphError(f"The limit must be from 1 to {MAX_PAGE:,}.")
    rows, type_name = read_evidence(plan, reader.snapshot.schema)
    if reader.live:
        with reader.transaction():
            return _live_page(reader, rows, type_name, offset, limit)
    count, ids = row_ids(reader, rows, offset + limit)
    order = order if 0 < count <= MAX_SORTED else "key"
    if order == "source":
        ids = _as_in_source(reader, type_name, row_ids(reader, rows, count)[1])
    found = tuple(_source_rows(reader, type_name, ids[offset : offset + limit]))
    names = tuple(reader.snapshot.schema.by_name[type_name].by_name)
    return Page(type_name, count, offset, found, names, order)


def _as_in_source(reader: Reader, type_name: str, ids: Sequence[int]) -> list[int]:
    snapshot = reader.copy_for("reading by row id")
    with snapshot.cursor() as cursor:
        cursor.execute(
            f'SELECT {ROW} FROM "{snapshot.layout.table(type_name)}" '
            f"WHERE {ROW} IN (SELECT unnest(string_split(?, ','))::BIGINT) "
            f"ORDER BY _origin, _place, {ROW}",
            [",".join(map(str, ids))],
        )
        return [row for (row,) in cursor.fetchall()]


def _live_page(reader: Reader, plan: Plan, type_name: str, offset: int, limit: int) -> Page:
    names = list(reader.snapshot.schema.by_name[type_name].by_name)
    query = Project(_in_key_order(plan), (THIS, *(Get(THIS, name) for name in names)))
    found = reader.executor.select(query, offset + limit)
    lines, presenter = found.rows[offset:], Presenter(reader.snapshot)
    places = presenter.cite([line[0] for line in lines if isinstance(line[0], Entity)])
    rows = (
        SourceRow(
            Citation(source=place.source, locator=place.locator),
            dict(zip(names, map(presenter.cell, line[1:]), strict=True)),
        )
        for place, line in zip(places, lines, strict=True)
    )
    return Page(type_name, found.count, offset, tuple(rows), tuple(names))


def _in_key_order(plan: Plan) -> Plan:
    ranked = any(isinstance(each, Rank) for each in (plan, *walk(plan)))
    return Combine("union", plan, plan) if ranked else plan


def row_ids(reader: Reader, plan: Plan, limit: int) -> tuple[int, list[int]]:
    """How many rows the engine finds for a closed set of entities, and the first of them."""
    plan = _in_key_order(plan)
    found = reader.executor.select(Project(plan, (THIS,)), limit)
    return found.count, [each.row for (each,) in found.rows if isinstance(each, Entity)]


def read_evidence(data: object, schema: Schema) -> tuple[Plan, str]:
    """A closed set of entities from JSON, and their type. Raises `PlanError`."""
    plan = _read(data)
    if isinstance(plan, Plan):
        found = shape(plan, schema)
        if found.sort == "entity" and found.type:
            return plan, found.type
    raise PlanError("the plan of evidence must give rows of one type")


def read_query(data: object, schema: Schema) -> Query:
    """A whole query from JSON. Raises `PlanError`."""
    query = _read(data)
    if isinstance(query, Plan):
        raise PlanError("the plan is not a whole query")
    column_shapes(query, schema)
    return query


def _read(data: object) -> Plan | Query:
    _check_size(data)
    plan = serial.from_json(data)
    constants = (each for each in (plan, *walk(plan)) if isinstance(each, Const))
    for value in (value for each in constants for value in each.values):
        if isinstance(value, Decimal):
            if len(value.as_tuple().digits) + abs(value.adjusted()) > MAX_DIGITS:
                raise PlanError(f"a number in the plan is over the limit of {MAX_DIGITS:,} digits")
        elif isinstance(value, datetime) and value.tzinfo:
            raise PlanError("a time in the plan has a zone")
        elif isinstance(value, str) and value.encode(errors="replace").decode() != value:
            raise PlanError("a text in the plan is not Unicode")
    return plan


def _check_size(data: object) -> None:
    level: list[Any] = [data]
    parts = 0
    for _ in range(MAX_DEPTH):
        holders = (each for each in level if isinstance(each, dict | list))
        level = [x for each in holders for x in (each.values() if isinstance(each, dict) else each)]
        parts += len(level)
        if parts > MAX_PARTS:
            raise PlanError(f"the plan is over the limit of {MAX_PARTS:,} parts")
        if not level:
            return
    raise PlanError(f"the plan nests deeper than the limit of {MAX_DEPTH}")


def _source_rows(reader: Reader, type_name: str, ids: Sequence[int]) -> Iterator[SourceRow]:
    if not ids:
        return
    snapshot = reader.copy_for("reading by row id")
    names = list(snapshot.schema.by_name[type_name].by_name)
    columns = [ROW, *(f'"{snapshot.layout.column(type_name, name)}"' for name in names)]
    with snapshot.cursor() as cursor:
        rows = cursor.execute(
            f'SELECT {", ".join(columns)} FROM "{snapshot.layout.table(type_name)}" '
            f"WHERE {ROW} IN ({', '.join(map(str, ids))})"
        ).fetchall()
    rows.sort(key=lambda row: ids.index(row[0]))
    for (source, locator), (_, *values) in zip(snapshot.cite(type_name, ids), rows, strict=True):
        cells = dict(zip(names, map(cell, values), strict=True))
        yield SourceRow(Citation(source=source, locator=locator), cells)
