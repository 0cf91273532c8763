"""Reads an Excel workbook. Each sheet is a table, arranged in any way that a CSV file may be."""

import re
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from askgraph.errors import SourceError
from askgraph.graph.building.draft import MAX_COLUMNS, Draft, Origin
from askgraph.graph.model.shape import Model
from askgraph.graph.readers import grid
from askgraph.graph.readers.sheet import SAMPLE, Record, arrange
from askgraph.graph.readers.staging import file_name
from askgraph.graph.readers.xlsx import Cells, Tab, Workbook

_UNNAMED = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|data) ?\d*", re.IGNORECASE)
_COVER_LINES = 20


def read(path: Path, draft: Draft, model: Model) -> None:
    file = file_name(path)
    sheets = []
    try:
        with zipfile.ZipFile(path) as archive:
            workbook = Workbook(archive, str(path))
            for tab in workbook.tabs:
                cells = Cells() if tab.hidden else workbook.cells(tab)
                if cells.rows:
                    sheets.append((tab, cells))
                else:
                    why = "hidden" if tab.hidden else "empty"
                    draft.notes.append(f"{file}, sheet {tab.name} was skipped: it is {why}.")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:
        raise SourceError(
            f"{path} is damaged, has a password, or is not an Excel workbook: {error}."
        ) from None
    covers = [tab for tab, cells in sheets if _is_cover(cells)]
    if len(covers) < len(sheets):
        sheets = [(tab, cells) for tab, cells in sheets if tab not in covers]
        draft.notes += [f"{file}, sheet {tab.name} was skipped: it is remarks." for tab in covers]
    failures = []
    for tab, cells in sheets:
        name = Path(file).stem if len(sheets) == 1 and _UNNAMED.fullmatch(tab.name) else tab.name
        try:
            _read_sheet(name, tab, cells, file, draft)
        except SourceError as error:
            # A summary or a scratch sheet must not keep the other sheets from being read.
            failures.append(error)
            title = f"{file}, sheet {tab.name}"
            why = str(error).removeprefix(title).lstrip(",: ")
            draft.notes.append(f"{title} was skipped: {why}")
    if failures and len(failures) == len(sheets):
        raise failures[0]


def _is_cover(cells: Cells) -> bool:
    """A few lines of text, under a sentence where a list would have its header."""
    first = next(iter(cells.rows[min(cells.rows)].values()))
    lines = len(cells.rows) <= _COVER_LINES and all(len(row) == 1 for row in cells.rows.values())
    return lines and (len(cells.rows) == 1 or len(first.split()) > 2)


def _read_sheet(name: str, tab: Tab, cells: Cells, file: str, draft: Draft) -> None:
    title, origin = f"{file}, sheet {tab.name}", Origin(file, f"sheet {tab.name}, row")
    if cells.uncomputed:
        raise SourceError(
            f"{title}, {cells.uncomputed[0]}: the formula has no saved result. "
            "Open the workbook in a spreadsheet program and save it."
        )
    used = {column for row in cells.rows.values() for column in row}
    columns = range(min(used), max(used) + 1)
    if len(columns) > MAX_COLUMNS:
        raise SourceError(f"{title} has more than the limit of {MAX_COLUMNS:,} columns.")
    sheet = arrange(list(islice(_records(cells, columns), SAMPLE)), "", f"{title}, row")
    _fill_merged(cells, sheet.header.end)
    table = grid.new_table(name, sheet, origin, draft)
    table.separator = "sheet"
    for column, place in zip(table.columns, columns, strict=True):
        column.decimal = "point" if place in cells.fractions else None
    draft.stage(table, grid.rows(_records(cells, columns), sheet, origin, draft))
    grid.finish(table, sheet, draft)
    if cells.errors:
        others = f" and {len(cells.errors) - 1:,} more" if len(cells.errors) > 1 else ""
        draft.notes.append(f"{title}: errors are read as blanks, in {cells.errors[0]}{others}.")


def _records(cells: Cells, columns: range) -> Iterator[Record]:
    last = 0
    for number, row in sorted(cells.rows.items()):
        if number > last + 1:
            yield Record(last + 1, number - 1, [])
        yield Record(number, number, [row.get(column, "") for column in columns])
        last = number


def _fill_merged(cells: Cells, header: int) -> None:
    """A label or a date that spans rows is true of each. An amount would be counted twice."""
    numbers = sorted(cells.rows)
    for top, left, bottom, _ in cells.merged:
        text = cells.rows.get(top, {}).get(left)
        if top > header and text and not grid.FIGURE.fullmatch(text):
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                cells.rows[number].setdefault(left, text)
