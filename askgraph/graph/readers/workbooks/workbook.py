"""Reads an Excel workbook. Each sheet is a table, arranged in any way that a CSV file may be."""

import re
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from openpyxl.utils.cell import get_column_letter

from askgraph.english.lists import cues
from askgraph.errors import SourceError
from askgraph.graph.building.draft import MAX_COLUMNS, Column, Draft, Origin, Table
from askgraph.graph.inference.roles import is_code
from askgraph.graph.model.shape import Model
from askgraph.graph.readers import grid
from askgraph.graph.readers.declared import as_durations, as_units
from askgraph.graph.readers.sheet import SAMPLE, Record, arrange
from askgraph.graph.readers.staging import file_name
from askgraph.graph.readers.workbooks.cell_formats import Format, Sign
from askgraph.graph.readers.workbooks.xlsx import Area, Cells, Tab, Workbook

_UNNAMED = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad|planilha|data) ?\d*", re.IGNORECASE)
_NUMBERED = re.compile(r"\D{0,12}\d+")  # Table1, in any language
_SHARED_SIGNS = ("$", "¥", "kr")
_AMOUNT = re.compile(r"(\W{0,3}|[A-Z]{1,2}\$|[A-Z]{3} )\d[\d\s.,'\u2019]*(\W{0,3}| \w{1,3})")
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
    failures, known = [], len(draft.tables)
    for tab, cells in sheets:
        name = Path(file).stem if len(sheets) == 1 and _UNNAMED.fullmatch(tab.name) else tab.name
        title = f"{file}, sheet {tab.name}"
        for called, part in _parts(name, cells, title, draft):
            try:
                _read_table(called, tab, part, file, draft)
            except SourceError as error:
                # A summary or a scratch sheet must not keep the other sheets from being read.
                failures.append(error)
                why = str(error).removeprefix(title).lstrip(",: ")
                draft.notes.append(f"{title} was skipped: {why}")
        _note_blanks(cells, title, draft)
    if failures and len(draft.tables) == known:
        raise failures[0]


def _is_cover(cells: Cells) -> bool:
    """A few lines of text, under a sentence where a list would have its header."""
    first = next(iter(cells.rows[min(cells.rows)].values()))
    lines = len(cells.rows) <= _COVER_LINES and all(len(row) == 1 for row in cells.rows.values())
    return lines and (len(cells.rows) == 1 or len(first.split()) > 2)


def _parts(name: str, cells: Cells, title: str, draft: Draft) -> list[tuple[str, Cells]]:
    """The tables that the sheet declares, if they hold most of it. Otherwise the whole sheet."""
    parts = []
    for listed in cells.tables:
        area = _grown(listed.area, cells, bool(listed.totals))
        rows = {
            number: {at: text for at, text in row.items() if area.left <= at <= area.right}
            for number, row in cells.rows.items()
            if area.top <= number <= area.bottom
        }
        named = len(cells.tables) > 1 and listed.name and not _NUMBERED.fullmatch(listed.name)
        filled = {number: row for number, row in rows.items() if row}
        part = replace(cells, rows=filled, tables=[listed._replace(area=area)])
        parts.append((listed.name if named else name, part))
    inside = sum(len(row) for _, part in parts for row in part.rows.values())
    outside = sum(map(len, cells.rows.values())) - inside
    if outside >= inside:
        return [(name, cells)]
    if outside:
        draft.notes.append(f"{title}: the cells outside its tables were skipped: {outside:,}.")
    return [each for each in parts if each[1].rows]


def _grown(area: Area, cells: Cells, closed: bool) -> Area:
    """Rows and columns that were typed against a table belong to it, though it did not grow."""
    top, left, bottom, right = area

    def is_free(row: int, column: int) -> bool:
        areas = (each.area for each in cells.tables)
        taken = any(x.top <= row <= x.bottom and x.left <= column <= x.right for x in areas)
        return column in cells.rows.get(row, ()) and not taken

    while is_free(top, right + 1):
        right += 1
    while is_free(top, left - 1):
        left -= 1
    while not closed and any(is_free(bottom + 1, at) for at in range(left, right + 1)):
        bottom += 1
    return Area(top, left, bottom, right)


def _read_table(name: str, tab: Tab, cells: Cells, file: str, draft: Draft) -> None:
    title, origin = f"{file}, sheet {tab.name}", Origin(file, f"sheet {tab.name}, row")
    used = {column for row in cells.rows.values() for column in row}
    columns = range(min(used), max(used) + 1)
    if len(columns) > MAX_COLUMNS:
        raise SourceError(f"{title} has more than the limit of {MAX_COLUMNS:,} columns.")
    sheet = arrange(list(islice(_records(cells, columns), SAMPLE)), "", f"{title}, row")
    table = grid.new_table(name, sheet, origin, draft)
    table.separator = "sheet"
    placed = dict(zip(columns, table.columns, strict=True))
    for number in _totals(cells, sheet.header.end, columns):
        del cells.rows[number]
        draft.notes.append(f"{title}, row {number} was skipped: it is a row of totals.")
    _fill_merged(cells, sheet.header.end, placed)
    draft.stage(table, grid.rows(_records(cells, columns), sheet, origin, draft))
    grid.finish(table, sheet, draft)
    formats: dict[int, dict[int, Format]] = defaultdict(dict)
    for (number,) in draft.run(f"SELECT place FROM {table.raw}"):
        for place, shown in cells.formats.get(number, {}).items():
            formats[place][number] = shown
    uncomputed = {place for _, place in cells.uncomputed}
    for place, column in placed.items():
        if column in table.columns:
            column.declared = "number" if place in uncomputed else None
            if any("." in cells.rows[number].get(place, "") for number in formats[place]):
                column.decimal = "point"
            _apply_formats(table, column, formats[place], draft)


def _totals(cells: Cells, header: int, columns: range) -> list[int]:
    """The rows that a table declares to be its totals, or whose formulas add up the others."""
    rows = [number for number in sorted(cells.rows) if number > header]
    found = {
        number
        for listed in cells.tables
        for number in rows
        if 0 <= listed.area.bottom - number < listed.totals
        and all(listed.area.left <= at <= listed.area.right for at in cells.rows[number])
    }
    for row, column, top, subtotal in cells.sums:
        whole = len(rows) > 2 and row == rows[-1] and top <= rows[0]
        if column in columns and (subtotal or whole):
            found.add(row)
    return [number for number in rows if number in found]


def _apply_formats(table: Table, column: Column, formats: dict[int, Format], draft: Draft) -> None:
    """`formats` are those of the column's stored numbers, by row."""
    kinds = set(formats.values())
    if lengths := [each.duration for each in kinds if each.duration is not None]:
        as_durations(table, column, draft, *max(lengths, key=len))
    signs = {each.sign for each in kinds if each.sign}
    if len({each.text for each in signs}) < 2 and not any(each.known for each in signs):
        return
    money = any(each.money for each in signs)
    holder = draft.new_column(f"{column.name}_{'currency' if money else 'unit'}")
    names = {each: _sign_name(each, signs) for each in signs}
    draft.run("CREATE OR REPLACE TABLE signs (place BIGINT, sign TEXT)")
    rows = ((number, names[each.sign]) for number, each in formats.items() if each.sign)
    draft.insert("signs", "cells[1], cells[2]", rows, 2)
    draft.run(
        f"CREATE OR REPLACE TABLE {table.raw} AS SELECT r.*, sign AS c{holder.number} "
        f"FROM {table.raw} AS r LEFT JOIN signs USING (place) ORDER BY place"
    )
    table.columns.append(holder)
    as_units(table, column, holder, draft)


def _sign_name(sign: Sign, signs: set[Sign]) -> str:
    """Canada's dollars and Australia's are told apart, where one column has both."""
    text = sign.text.rstrip(".")
    regions = {each.region for each in signs if each.text.rstrip(".") == text} - {""}
    if text not in _SHARED_SIGNS or len(regions) < 2 or not sign.region:
        return text
    return f"{sign.region}{text}" if text == "$" else f"{text} ({sign.region})"


def _note_blanks(cells: Cells, title: str, draft: Draft) -> None:
    def some(first: str, count: int) -> str:
        return f"{first} and {count - 1:,} more" if count > 1 else first

    if cells.errors:
        where = some(cells.errors[0], len(cells.errors))
        draft.notes.append(f"{title}: errors are read as blanks, in {where}.")
    if cells.uncomputed:
        row, column = min(cells.uncomputed)
        where = some(f"{get_column_letter(column)}{row}", len(cells.uncomputed))
        draft.notes.append(
            f"{title}: formulas that were never calculated are read as blanks, in {where}. "
            "Open the workbook in a spreadsheet program and save it."
        )


def _records(cells: Cells, columns: range) -> Iterator[Record]:
    last = 0
    for number, row in sorted(cells.rows.items()):
        if number > last + 1:
            yield Record(last + 1, number - 1, [])
        yield Record(number, number, [row.get(column, "") for column in columns])
        last = number


def _fill_merged(cells: Cells, header: int, columns: dict[int, Column]) -> None:
    """A label or a date that spans rows is true of each. An amount would be counted twice."""
    numbers = sorted(cells.rows)
    for top, left, bottom, _ in cells.merged:
        text = cells.rows.get(top, {}).get(left)
        if top <= header or not text:
            continue
        if not _AMOUNT.fullmatch(text) or _labels(columns[left], left == min(columns), text):
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                cells.rows[number].setdefault(left, text)


def _labels(column: Column, first: bool, text: str) -> bool:
    """Whether a number there names a group of rows: an order, a year, a floor."""
    if is_code(column) or cues("numbered group").intersection(column.words[-1:]):
        return True
    return first and text.isdigit() and not (cues("money") | cues("quantity")) & {*column.words}
