"""Gets the cells out of an .xlsx file, which is a zip of XML parts."""

import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from askgraph.errors import SourceError
from askgraph.graph.readers.workbooks.cell_formats import BUILT_IN, Format, format_of
from askgraph.graph.readers.xml_file import End, Start, parse_xml

MAX_UNPACKED = 2 << 30  # bytes
_REFERENCE = re.compile(r"[A-Za-z]{1,3}\d{1,7}")
_TOTALLING = re.compile(
    r"(SUM\(|SUBTOTAL\(\d+,)\s*(\$?[A-Z]{1,3}\$?\d{1,7}:\$?[A-Z]{1,3}\$?\d{1,7})\)"
)


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


class Sum(NamedTuple):
    """A formula that adds up the cells above it, from the row `top`."""

    row: int
    column: int
    top: int
    subtotal: bool


class Listed(NamedTuple):
    """What Excel calls a table: an area that the sheet declares to be one."""

    name: str
    area: Area
    totals: int  # how many of its last rows


class Tab(NamedTuple):
    name: str
    part: str
    hidden: bool


@dataclass
class Cells:
    rows: dict[int, dict[int, str]] = field(default_factory=dict)  # filled cells, by row and column
    formats: dict[int, dict[int, Format]] = field(default_factory=dict)  # of numbers, likewise
    merged: list[Area] = field(default_factory=list)
    tables: list[Listed] = field(default_factory=list)
    sums: list[Sum] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the cells that hold #DIV/0! and its kin
    uncomputed: list[tuple[int, int]] = field(default_factory=list)  # formulas with no result


class Workbook:
    def __init__(self, archive: zipfile.ZipFile, title: str) -> None:
        self._archive, self._title = archive, title
        # zipfile never gives more than a part's stated size.
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise SourceError(f"{title} unpacks to over the limit of {MAX_UNPACKED >> 30} GB.")
        # Names of parts are compared without case, and some writers use Windows' slashes.
        self._parts = {_plain_name(name): name for name in archive.namelist()}
        books = [part for sort, part in self._related("").values() if sort == "officeDocument"]
        if not books or not books[0].endswith(".xml"):
            raise SourceError(f"{title} is not an Excel workbook. Save it as .xlsx or CSV.")
        related = self._related(books[0])
        parts = {sort: part for sort, part in related.values() if _plain_name(part) in self._parts}
        elements = self._elements(books[0])
        self.tabs = [
            Tab(each.get("name", ""), part, each.get("state", "visible") != "visible")
            for tag, each in elements
            for key in each
            if tag == "sheet" and key.endswith(":id")
            for sort, part in [related.get(each[key], ("", ""))]
            if sort == "worksheet"
        ]
        from_1904 = any(each.get("date1904") in ("1", "true") for _, each in elements)
        # A program that cannot calculate writes 0 for each result, and asks Excel to do it.
        self._stale = any(each.get("fullCalcOnLoad") in ("1", "true") for _, each in elements)
        self._strings = self._shared(parts["sharedStrings"]) if "sharedStrings" in parts else []
        codes = self._formats(parts["styles"]) if "styles" in parts else []
        self._format: Callable[[int], Format] = cache(
            lambda style: format_of(codes[style] if style < len(codes) else "", from_1904)
        )

    def _parse(self, part: str, start: Start, end: End | None = None) -> None:
        with self._archive.open(self._parts[_plain_name(part)]) as file:
            parse_xml(file, f"{self._title}, part {part}", start, end)

    def _elements(self, part: str) -> list[tuple[str, dict[str, str]]]:
        found: list[tuple[str, dict[str, str]]] = []
        self._parse(part, lambda tag, attributes, _: found.append((tag, attributes)))
        return found

    def _related(self, part: str) -> dict[str, tuple[str, str]]:
        """The sort and the path of each part that this one refers to, by its id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        elements = self._elements(listing) if _plain_name(listing) in self._parts else []
        return {
            each["Id"]: (
                each["Type"].rpartition("/")[2],
                posixpath.normpath(
                    posixpath.join(folder, each["Target"].replace("\\", "/"))
                ).lstrip("/"),
            )
            for tag, each in elements
            if tag == "Relationship"
        }

    def _formats(self, part: str) -> list[str]:
        """The number format of each style."""
        codes, styles, section = dict(BUILT_IN), [], ""
        for tag, each in self._elements(part):
            if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                section = tag
            elif (section, tag) == ("numFmts", "numFmt"):
                codes[int(each["numFmtId"])] = each.get("formatCode", "")
            elif (section, tag) == ("cellXfs", "xf"):
                styles.append(codes.get(int(each.get("numFmtId") or 0), ""))
        return styles

    def _shared(self, part: str) -> list[str]:
        strings: list[str] = []
        runs: list[str] = []

        def end(tag: str, text: str) -> None:
            if tag == "si":
                strings.append(unescape("".join(runs)))
                runs.clear()
            else:
                _add_run(runs, tag, text)

        self._parse(part, lambda *_: None, end)
        return strings

    def cells(self, tab: Tab) -> Cells:
        cells, runs = Cells(), list[str]()
        row = column = 0
        cell: dict[str, str] = {}
        zeros: list[tuple[int, int]] = []  # the formulas whose result is 0
        calculated: set[int] = set()  # the columns where one has another result

        def start(tag: str, attributes: dict[str, str], _: int) -> None:
            nonlocal row, column, cell
            if tag == "c":
                cell, place = attributes, attributes.get("r")
                row, column = _place(place) if place else (row, column + 1)
                runs.clear()
            elif tag == "row":
                row, column = int(attributes.get("r") or row + 1), 0
            elif tag == "mergeCell":
                cells.merged.append(_area(attributes["ref"]))

        def end(tag: str, text: str) -> None:
            if tag in ("v", "f"):
                cell[tag] = text
            elif tag != "c":
                _add_run(runs, tag, text)
            elif cell.get("t") == "e":
                cells.errors.append(cell.get("r", f"row {row}"))
            else:
                if "f" in cell:
                    formula()
                self._put(cell, runs, row, column, cells)

        def formula() -> None:
            if found := _TOTALLING.fullmatch(cell["f"].lstrip("=")):
                area = _area(found[2])
                if area.left == column == area.right and area.bottom < row:
                    cells.sums.append(Sum(row, column, area.top, found[1] != "SUM("))
            if cell.get("v") == "0" and (cell.get("t") or "n") == "n":
                zeros.append((row, column))
            elif cell.get("v") or runs or cell.get("t") == "str":
                calculated.add(column)
            else:
                cells.uncomputed.append((row, column))

        self._parse(tab.part, start, end)
        for row, column in zeros if self._stale else ():
            if column not in calculated:
                cells.uncomputed.append((row, column))
                cells.rows.get(row, {}).pop(column, None)
        cells.rows = {number: held for number, held in cells.rows.items() if held}
        cells.tables = self._tables(tab)
        return cells

    def _tables(self, tab: Tab) -> list[Listed]:
        return [
            Listed(each.get("name", ""), _area(each["ref"]), int(each.get("totalsRowCount") or 0))
            for sort, part in self._related(tab.part).values()
            if sort == "table" and _plain_name(part) in self._parts
            for tag, each in self._elements(part)
            if tag == "table" and "ref" in each
        ]

    def _put(
        self, cell: dict[str, str], runs: list[str], row: int, column: int, cells: Cells
    ) -> None:
        sort, stored = cell.get("t") or "n", cell.get("v", "")
        if sort == "inlineStr" or not stored.strip():
            value = unescape("".join(runs) or stored)
        elif sort == "s":
            value = self._strings[int(stored)]
        elif sort == "b":
            value = "true" if stored in ("1", "true") else "false"
        elif sort == "n":
            shown = self._format(int(cell.get("s") or 0))
            cells.formats.setdefault(row, {})[column] = shown
            value = shown.spell(stored.strip())
        else:
            value = unescape(stored)
        if value.strip():
            cells.rows.setdefault(row, {})[column] = value


def _add_run(runs: list[str], tag: str, text: str) -> None:
    if tag == "t":
        runs.append(text)
    elif tag == "rPh":  # the run before was a guide to pronunciation
        del runs[-1:]


def _plain_name(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _place(reference: str) -> tuple[int, int]:
    if not _REFERENCE.fullmatch(reference):
        raise ValueError(f"{reference!r} is not a cell")
    return coordinate_to_tuple(reference)


def _area(reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    if left is None or top is None or right is None or bottom is None:
        raise ValueError(f"{reference!r} is not an area of cells")
    return Area(top, left, bottom, right)
