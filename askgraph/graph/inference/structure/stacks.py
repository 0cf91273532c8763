"""One table that is spread over several files: sales_2023.csv and sales_2024.csv."""

import re
from collections import defaultdict

from askgraph.english.folding import split_identifier
from askgraph.graph.building.draft import Column, Draft, Link, Origin, Table, distinct_name
from askgraph.graph.inference.keys import find_key, find_naming
from askgraph.graph.inference.structure import deriving
from askgraph.graph.inference.structure.cues import words
from askgraph.graph.inference.structure.deriving import Cell
from askgraph.graph.inference.structure.periods import month_number
from askgraph.graph.inference.structure.sheet import Sheet
from askgraph.graph.inference.units import find_units
from askgraph.graph.model.inferred import InferredModel

_MAX_PARTS = 400


def find_stacks(draft: Draft, model: InferredModel) -> None:
    """A table that the model speaks of, or that others refer to, is meant to stand by itself."""
    alike: dict[tuple[str, frozenset[tuple[str, ...]]], list[Table]] = defaultdict(list)
    spoken = {*model.given.types, *(verb.event for verb in model.given.verbs)}
    for table in draft.tables:
        if table.separator or table.origins[0].source.endswith((".parquet", ".json", ".jsonl")):
            alike[_stem(table), frozenset(x.words for x in table.columns)].append(table)
    for (stem, headers), parts in alike.items():
        apart = any(x.name in spoken or x.sources or len(x.columns) != len(headers) for x in parts)
        referred = any(x.target in parts and x.source not in parts for x in draft.links)
        if 1 < len(parts) <= _MAX_PARTS and not (apart or referred or draft.table(stem)):
            name = stem or "records"
            if not model.of(name).stack and _agree(parts):
                why = "they have the same columns, and their names differ by a number or a month"
                note = f"The {len(parts)} tables from {parts[0].name} on are read as one."
                model.state_at((name, "stack"), [part.name for part in parts], why, note)
    for name, given in list(model.types.items()):
        if given.stack:
            _stack(name, _parts(name, draft, model), draft, model)


def _stem(table: Table) -> str:
    said = split_identifier(table.name)
    numbered = [word.isdigit() for word in said]
    kept = [
        word
        for at, word in enumerate(said)
        if not (numbered[at] or month_number(word))
        if not (word in words("file part") and numbered[at + 1 : at + 2] == [True])
    ]
    return "_".join(kept)


def _twins(parts: list[Table], column: Column) -> list[Column]:
    return [x for part in parts for x in part.columns if x.words == column.words]


def _agree(parts: list[Table]) -> bool:
    """Each column is of one kind and one unit throughout."""
    for column in parts[0].columns:
        twins = _twins(parts, column)
        kinds = {(x.kind.removesuffix("time"), x.unit) for x in twins if x.filled}
        if len(kinds) > 1 or len(twins) != len(parts):
            return False
    return all(len(part.columns) == len(parts[0].columns) for part in parts)


def _parts(name: str, draft: Draft, model: InferredModel) -> list[Table]:
    tables, place = {table.name: table for table in draft.tables}, ("types", name, "stack")
    for part in model.of(name).stack:
        if part not in tables:
            raise model.unknown(place, "table", part, tables)
    parts = [tables[part] for part in model.of(name).stack]
    if draft.table(name) or not _agree(parts):
        problem = (
            "a stack needs a new name, and tables whose columns have the same names and kinds."
        )
        raise model.error(place, problem)
    return parts


def _stack(name: str, parts: list[Table], draft: Draft, model: InferredModel) -> None:
    twins = [_twins(parts, column) for column in parts[0].columns]
    twins = [each for each in twins if not any(column.hidden for column in each)]
    columns = [deriving.like(draft, each[0].name, *each) for each in twins]
    marker, marks = _marker(parts, columns, draft)
    branches = []
    origins: list[Origin] = []
    for at, part in enumerate(parts):
        cells = [Cell.of(each[at]) if each[at].filled else Cell("NULL") for each in twins]
        rows = f"(SELECT * REPLACE (origin + {len(origins)} AS origin) FROM {part.typed})"
        branches.append(([*cells, marks[at]], rows))
        origins += part.origins
        model.state(part, None, "prominence", "none", f"its rows are in {name}")
    first = Sheet(draft, model, parts[0])
    whole = deriving.add_table(first, name, [*columns, marker], branches, origins)
    table = whole.table
    table.separator = parts[0].separator
    for column in whole.columns("text"):
        deriving.respell(whole, column)
    for link in draft.links_from(parts[0]):
        near = tuple(filter(None, (table.column(x.name) for x in link.columns)))
        if link.target not in parts and len(near) == len(link.columns):
            draft.links.append(
                Link(link.name, table, near, link.target, link.target_columns, link.basis)
            )
    find_key(table, draft, model)
    find_naming(table, draft, model)
    find_units(table, draft)


def _marker(parts: list[Table], columns: list[Column], draft: Draft) -> tuple[Column, list[Cell]]:
    """The column that says which file a row is from: its year, if nothing else dates the rows."""
    years = [re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", part.name) for part in parts]
    dated = any(x.kind.startswith("date") or {"year", "season"} & {*x.words} for x in columns)
    if (
        not dated
        and all(len(each) == 1 for each in years)
        and len(set(map(min, years))) == len(years)
    ):
        return deriving.fresh(draft, "year", "number", 4), [Cell(each[0]) for each in years]
    taken = (column.name for column in columns)
    marker = deriving.fresh(draft, distinct_name("file", taken), "text")
    return marker, [Cell.text(part.name) for part in parts]
