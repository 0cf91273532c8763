"""Reads a CSV or TSV file, as a program or a spreadsheet saves it.

Python's reader defines what a file means. DuckDB's is far quicker, and takes a large file that is
plain enough for the two to agree: UTF-8, with one record on each line.
"""

import re
from pathlib import Path

import duckdb

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft, Origin, Table
from askgraph.graph.model.shape import Model
from askgraph.graph.readers import grid
from askgraph.graph.readers.decoding import decode, lines_of, split_lines
from askgraph.graph.readers.grid import ENDINGS, LABELS
from askgraph.graph.readers.sheet import Sheet, find_sheet, records
from askgraph.graph.readers.staging import file_name

LARGE = 1 << 20  # bytes
_HEAD = 1 << 20


def read(path: Path, draft: Draft, model: Model) -> None:
    origin, noted = Origin(file_name(path), "line"), len(draft.notes)
    if path.stat().st_size >= LARGE and (sheet := _plain_sheet(path)):
        table = _new_table(sheet, origin, draft)
        if _read_plain(path, sheet, table, draft):
            grid.finish(table, sheet, draft)
            return
        del draft.notes[noted:]
    lines = lines_of(path, model, draft.notes)
    sheet = find_sheet(path, lines)
    if sheet is None:
        draft.notes.append(f"{origin.source} was skipped: it is empty.")
        return
    table = _new_table(sheet, origin, draft)
    everything = records(path, lines, sheet.separator, sheet.comments, sheet.quoted)
    draft.stage(table, grid.rows(everything, sheet, origin, draft))
    grid.finish(table, sheet, draft)


def _new_table(sheet: Sheet, origin: Origin, draft: Draft) -> Table:
    if sheet.comments:
        lines = f"lines 1-{sheet.comments} were" if sheet.comments > 1 else "line 1 was"
        draft.notes.append(f"{origin.source}, {lines} skipped as comments.")
    table = grid.new_table(Path(origin.source).stem, sheet, origin, draft)
    table.separator = sheet.separator
    return table


def _plain_sheet(path: Path) -> Sheet | None:
    """The arrangement that the start of the file shows, if DuckDB may be able to read it."""
    with path.open("rb") as file:
        text, encoding = decode(b"".join(file.readlines(_HEAD)))
    try:
        sheet = find_sheet(path, split_lines(text)) if encoding == "utf-8" else None
    except SourceError:  # the whole file will show whether it is so
        return None
    return sheet if sheet and sheet.quoted else None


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
    # Empty rows, repeated headers, comments and subtotals are left to the slow reader.
    totals = "".join(f"suffix({name}, '{end}') OR " for name in names[:LABELS] for end in ENDINGS)
    totals += f"{names[0]} ^@ '#' OR {names[0]} ^@ '//' OR " if sheet.comments else ""
    totals += f"{names[0]} ^@ '# ' OR "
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
