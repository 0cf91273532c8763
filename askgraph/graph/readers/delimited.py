"""Reads a CSV or TSV file, as a program or a spreadsheet saves it.

Python's reader defines what a file means. DuckDB's is far quicker, and takes a large file that is
plain enough for the two to agree: UTF-8, with one record on each line.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile
from pathlib import Path

import duckdb

from askgraph.errors import SourceError
from askgraph.graph.draft import MAX_COLUMNS, Draft, Origin, Table, distinct_name
from askgraph.graph.model import Model
from askgraph.graph.readers.decoding import encoding_of, is_utf8, lines_of
from askgraph.graph.readers.sheet import Record, Sheet, find_sheet, records

LARGE = 1 << 20  # bytes
_TOTAL = re.compile(r"((grand|overall) )?(totals?|sum)( \(.*\))?:?", re.IGNORECASE)
_SUBTOTAL = ("subtotal", "sub-total", "sub total")
_ENDINGS = ("otal", "OTAL")
_LABELS = 3  # the first columns, in which a subtotal is labelled
_DATED = re.compile(r":|\d{4}")
_FIGURE = re.compile(r"\D{0,4}\d[\d\s.,'\u2019]*\D{0,4}")
_TAIL = 8  # rows in which a footer is looked for


def read(path: Path, draft: Draft, model: Model) -> None:
    encoding = encoding_of(path, model)
    sheet = find_sheet(path, encoding)
    file = path.name.encode(errors="replace").decode()
    if sheet is None:
        draft.notes.append(f"{file} was skipped: it is empty.")
        return
    if len(sheet.header.cells) > MAX_COLUMNS:
        raise SourceError(f"{path} has more than the limit of {MAX_COLUMNS:,} columns.")
    name = distinct_name(Path(file).stem, (table.name for table in draft.tables))
    table = draft.new_table(name, _column_names(sheet.header), Origin(file, "line"))
    table.separator = sheet.separator
    for title in sheet.titles:
        draft.notes.append(f"{file}, line {title.line} was skipped: it is a title.")

    if sheet.units:
        draft.notes.append(f"{file}, line {sheet.header.end} was read as the columns' units.")
    for column, unit in zip(table.columns, sheet.units, strict=False):
        column.unit = unit.strip(" -()[]") or None

    unicode = encoding == "utf-8-sig"
    if not (unicode and path.stat().st_size >= LARGE and _read_plain(path, sheet, table, draft)):
        draft.stage(table, _rows(path, encoding, sheet, draft))
        if unicode and not is_utf8(path):
            draft.notes.append(
                f"{file} is not UTF-8, and was read as Windows-1252. "
                "If its letters look wrong, set `encoding:` in the model."
            )
    _drop_footer(table, draft)
    _drop_empty_columns(table, sheet.header, draft)
    draft.tables.append(table)


def _column_names(header: Record) -> list[str]:
    names: list[str] = []
    for place, cell in enumerate(header.cells, 1):
        names.append(distinct_name(" ".join(cell.split()) or f"column_{place}", names))
    return names


def _rows(path: Path, encoding: str, sheet: Sheet, draft: Draft) -> Iterator[list[int | str]]:
    header = sheet.header
    width = len(header.cells)
    named = max(place for place, cell in enumerate(header.cells, 1) if cell.strip())
    everything = records(path, lines_of(path, encoding), sheet.separator)
    ragged: list[Record] = []
    faults, last, above = 0, header.end, header.cells
    for record in dropwhile(lambda each: each.line <= header.end, everything):
        cells = record.cells
        if not "".join(cells).strip():
            continue
        if cells == header.cells and width > 1:
            draft.notes.append(f"{path.name}, line {record.line} was skipped: it is the header.")
        elif _is_subtotal(cells, above):
            draft.notes.append(f"{path.name}, line {record.line} was skipped: it is a subtotal.")
        elif len(cells) == width:
            last, above = record.end, cells
            yield [record.line, *cells]
        elif len(cells) >= named and not "".join(cells[named:]).strip():
            last = record.end
            yield [record.line, *cells[:named]]
        else:
            faults += 1
            ragged += [record][: _TAIL - len(ragged)]
    if not ragged:
        return
    if faults < _TAIL and ragged[0].line > last + 1 and all(len(r.cells) == 1 for r in ragged):
        draft.notes += [f"{path.name}, line {r.line} was skipped: it is a footer." for r in ragged]
        return
    found = len(ragged[0].cells)
    others = f", and {faults - 1:,} more rows do not fit either" if faults > 1 else ""
    remedy = f"Quote any cell that holds {sheet.separator!r}" if found > width else "Fill it out"
    raise SourceError(
        f"{path}, line {ragged[0].line}: the row has {found} fields where the header has "
        f"{width}{others}. {remedy}."
    )


def _is_subtotal(cells: list[str], above: list[str]) -> bool:
    """Figures after "Subtotal", or after "North Total" where the row above is North's."""
    for place, (cell, group) in enumerate(zip(cells[:_LABELS], above, strict=False)):
        if cell.endswith(_ENDINGS) and cell.lower() in (*_SUBTOTAL, f"{group.lower()} total"):
            others = [each for each in cells[place + 1 :] if each]
            gaps = len(others) < len(cells) - 1 or cell.lower() in _SUBTOTAL
            return gaps and all(map(_FIGURE.fullmatch, others))
    return False


def _read_plain(path: Path, sheet: Sheet, table: Table, draft: Draft) -> bool:
    """Stages the file with DuckDB's reader, or says that it cannot."""
    absolute = str(path.resolve())
    if re.search(r"[*?\[\ud800-\udfff]", absolute) or sheet.header.end != sheet.header.line:
        return False
    names = [f"c{column.number}" for column in table.columns]
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    try:
        [(rows,)] = draft.run(
            f"CREATE TABLE {table.raw} AS SELECT * "
            f"FROM read_csv(?, columns = {{{columns}}}, delim = ?, skip = {sheet.header.end}, "
            """header = false, auto_detect = false, quote = '"', escape = '"', """
            "compression = 'none', hive_partitioning = false)",
            absolute,
            sheet.separator,
        )
    except duckdb.InvalidInputException:
        return False
    if rows + sheet.header.end != _count_lines(path):
        return False
    # Empty rows, repeated headers and subtotals are rare enough to leave to the slow reader.
    totals = "".join(f"suffix({name}, '{end}') OR " for name in names[:_LABELS] for end in _ENDINGS)
    empty = " AND ".join(f"({name} IS NULL OR {name} < '!')" for name in names)
    if draft.run(
        f"SELECT 1 FROM {table.raw} "
        f"WHERE {totals}({empty}) OR ({names[0]} = ? AND {names[-1]} = ?) LIMIT 1",
        sheet.header.cells[0],
        sheet.header.cells[-1],
    ):
        return False
    # Numbering the rows as they are read would keep the reading to one thread.
    table.position = f"0 AS origin, rowid + {sheet.header.end + 1} AS place"
    return True


def _count_lines(path: Path) -> int:
    """Those up to the last that holds anything, or -1 where the file holds binary data."""
    breaks = trailing = 0
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            if b"\0" in block:
                return -1
            breaks += block.count(b"\n")
            body = len(block.rstrip(b"\r\n"))
            trailing = block.count(b"\n", body) + (0 if body else trailing)
    return breaks - trailing + 1


def _drop_footer(table: Table, draft: Draft) -> None:
    """Takes off the remarks that follow an empty row at the end, and then a row of totals."""
    names = ", ".join(f"c{column.number}" for column in table.columns)
    tail = draft.run(f"SELECT place, {names} FROM {table.placed} ORDER BY place DESC LIMIT {_TAIL}")
    rows = [(place, [(cell or "").strip() for cell in cells]) for place, *cells in tail]
    remarks = 0
    while remarks < len(rows) - 1 and _is_remark(rows[remarks][1]):
        remarks += 1
    apart = remarks and rows[remarks - 1][0] - rows[remarks][0] > 1
    # Under a column of names, a lone name is one more row.
    named = any(" " in cells[0] and not _TOTAL.match(cells[0]) for _, cells in rows[remarks:])
    if not apart or (named and not all(_DATED.search(cells[0]) for _, cells in rows[:remarks])):
        remarks = 0
    skipped = [(place, "a footer") for place, _ in rows[:remarks]]
    if len(rows) > remarks + 1 and _is_total(table, rows[remarks:], draft):
        skipped.append((rows[remarks][0], "a row of totals"))
    for place, what in reversed(skipped):
        draft.notes.append(f"{table.origins[0].source}, line {place} was skipped: it is {what}.")
    if skipped:
        draft.run(
            f"DELETE FROM {table.raw} WHERE rowid IN "
            f"(SELECT rowid FROM {table.raw} ORDER BY rowid DESC LIMIT {len(skipped)})"
        )


def _is_remark(cells: list[str]) -> bool:
    return len(cells) > 1 and " " in cells[0] and not any(cells[1:])


def _is_total(table: Table, rows: list[tuple[int, list[str]]], draft: Draft) -> bool:
    """A thing may be called Total, so the word alone is not enough."""
    place, cells = rows[0]
    filled = [index for index, cell in enumerate(cells) if cell]
    labelled = bool(_TOTAL.fullmatch(cells[filled[0]]))
    figures = filled[labelled:]
    if not all(_FIGURE.fullmatch(cells[index]) for index in figures):
        return False
    gaps = any(not cell and all(row[at] for _, row in rows[1:]) for at, cell in enumerate(cells))
    if labelled and gaps:
        return True
    if not labelled and not (gaps and not cells[0] and len(rows) > 3):
        return False
    sums = [_is_sum(table, index, place, draft) for index in figures]
    return any(sums) if labelled else all(sums)


def _is_sum(table: Table, index: int, place: int, draft: Draft) -> bool:
    cell = f"c{table.columns[index].number}"
    return any(
        draft.run(
            f"SELECT abs(sum(n) FILTER (place < {place}) - sum(n) FILTER (place = {place})) "
            f"<= 0.001 * abs(sum(n) FILTER (place = {place})) FROM ("
            f"SELECT place, try_cast(plain_number({cell}, {comma}) AS DECIMAL(30, 6)) AS n "
            f"FROM {table.placed})"
        )[0][0]
        for comma in ("false", "true")
    )


def _drop_empty_columns(table: Table, header: Record, draft: Draft) -> None:
    for column, cell in zip(list(table.columns), header.cells, strict=True):
        filled = f"SELECT 1 FROM {table.raw} WHERE trim(c{column.number}) != '' LIMIT 1"
        if not cell.strip() and not draft.run(filled):
            table.columns.remove(column)
