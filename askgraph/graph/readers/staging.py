"""Stages rows that are held in Python, for the readers of records and graphs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from askgraph.errors import SourceError
from askgraph.graph.building.draft import MAX_COLUMNS, Draft, Origin, Table, distinct_name

MAX_TYPES = 1000


class Row(NamedTuple):
    cells: Mapping[str, str | None]
    source: str = ""  # with the locator, what evidence cites; without them, the row's key
    locator: str = ""


def file_name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def column_names(wanted: Sequence[str]) -> list[str]:
    names: list[str] = []
    for place, cell in enumerate(wanted, 1):
        names.append(distinct_name(" ".join(cell.split()) or f"column_{place}", names))
    return names


def stage_rows(name: str, rows: Sequence[Row], word: str, draft: Draft) -> Table:
    """A table with a column for each key of its rows. `word` is what the source calls a row."""
    keys = list(dict.fromkeys(key for row in rows for key in row.cells))
    if len(keys) > MAX_COLUMNS:
        raise SourceError(f"{name} has more than the limit of {MAX_COLUMNS:,} attributes.")
    if len(draft.tables) >= MAX_TYPES:
        raise SourceError(f"With {name}, the source has over the limit of {MAX_TYPES:,} types.")
    name = distinct_name(name.encode(errors="replace").decode(), (t.name for t in draft.tables))
    names = column_names([key.encode(errors="replace").decode() for key in keys])
    table = draft.new_table(name, names, Origin(name, word, by_key=True))
    draft.stage(table, ([at, *map(row.cells.get, keys)] for at, row in enumerate(rows, 1)))
    if rows and rows[0].locator:
        table.origins = (Origin(rows[0].source, word, listed=table.number),)
        draft.list_locators(table, ((row.source, row.locator) for row in rows))
    draft.tables.append(table)
    return table
