"""Makes a table of a grid of cells, without the titles, totals and remarks that people add."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from askgraph.errors import SourceError
from askgraph.graph.building.draft import MAX_COLUMNS, Draft, Origin, Table, distinct_name
from askgraph.graph.readers.sheet import Record, Sheet, is_comment
from askgraph.graph.readers.staging import column_names

_TOTAL = re.compile(r"((grand|overall) )?(totals?|sum)( \(.*\))?:?", re.IGNORECASE)
_SUBTOTAL = ("subtotal", "sub-total", "sub total")
ENDINGS = ("otal", "OTAL")
LABELS = 3  # the first columns, in which a subtotal is labelled
_DATED = re.compile(r":|\d{4}")
FIGURE = re.compile(r"\D{0,4}\d[\d\s.,'\u2019]*\D{0,4}")
_TAIL = 8  # rows in which a footer is looked for


def new_table(name: str, sheet: Sheet, origin: Origin, draft: Draft) -> Table:
    if len(sheet.header.cells) > MAX_COLUMNS:
        raise SourceError(f"{origin.source} has more than the limit of {MAX_COLUMNS:,} columns.")
    name = distinct_name(name, (table.name for table in draft.tables))
    table = draft.new_table(name, column_names(sheet.header.cells), origin)
    where = f"{origin.source}, {origin.word}"
    draft.notes += [f"{where} {title.line} was skipped: it is a title." for title in sheet.titles]
    if sheet.units:
        draft.notes.append(f"{where} {sheet.header.end} was read as the columns' units.")
    for column, unit in zip(table.columns, sheet.units, strict=False):
        column.unit = unit.strip(" -()[]") or None
    return table


def finish(table: Table, sheet: Sheet, draft: Draft) -> None:
    """Adds the table to the draft, once its rows are staged."""
    _drop_footer(table, draft)
    _drop_empty_columns(table, sheet.header, draft)
    draft.tables.append(table)


def rows(
    everything: Iterable[Record], sheet: Sheet, origin: Origin, draft: Draft
) -> Iterator[list[int | str]]:
    """Each row of data, after its place. Raises at the end if any is ragged."""
    where = f"{origin.source}, {origin.word}"
    header = sheet.header
    width = len(header.cells)
    named = max(place for place, cell in enumerate(header.cells, 1) if cell.strip())
    ragged: list[Record] = []
    faults, last, above = 0, header.end, header.cells
    for record in dropwhile(lambda each: each.line <= header.end, everything):
        cells = record.cells
        if not "".join(cells).strip():
            continue
        if cells == header.cells and width > 1:
            draft.notes.append(f"{where} {record.line} was skipped: it is the header.")
        elif sheet.separator and _is_comment(cells, width, sheet):
            draft.notes.append(f"{where} {record.line} was skipped: it is a comment.")
        elif _is_subtotal(cells, above):
            draft.notes.append(f"{where} {record.line} was skipped: it is a subtotal.")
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
        draft.notes += [f"{where} {r.line} was skipped: it is a footer." for r in ragged]
        return
    found = len(ragged[0].cells)
    others = f", and {faults - 1:,} more rows do not fit either" if faults > 1 else ""
    remedy = f"Quote any cell that holds {sheet.separator!r}" if found > width else "Fill it out"
    raise SourceError(
        f"{where} {ragged[0].line}: the row has {found} fields where the header has "
        f"{width}{others}. {remedy}."
    )


def _is_comment(cells: list[str], width: int, sheet: Sheet) -> bool:
    """A marked line that is no row, or any such line in a file that begins with comments."""
    if len(cells) != width:
        return cells[0].startswith("#") and (len(cells) == 1 or is_comment(cells))
    return is_comment(cells) and bool(sheet.comments or (width > 1 and not any(cells[1:])))


def _is_subtotal(cells: list[str], above: list[str]) -> bool:
    """Figures after "Subtotal", or after "North Total" where the row above is North's."""
    for place, (cell, group) in enumerate(zip(cells[:LABELS], above, strict=False)):
        if cell.endswith(ENDINGS) and cell.lower() in (*_SUBTOTAL, f"{group.lower()} total"):
            others = [each for each in cells[place + 1 :] if each]
            gaps = len(others) < len(cells) - 1 or cell.lower() in _SUBTOTAL
            return gaps and all(map(FIGURE.fullmatch, others))
    return False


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
    source, word, *_ = table.origins[0]
    for place, what in reversed(skipped):
        draft.notes.append(f"{source}, {word} {place} was skipped: it is {what}.")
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
    if not all(FIGURE.fullmatch(cells[index]) for index in figures):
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
