"""Gets the cells out of an .xlsx file, which is a zip of XML parts."""

import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from askgraph.errors import SourceError
from askgraph.graph.readers.cell_formats import BUILT_IN, spelling
from askgraph.graph.readers.xml_file import End, Start, parse_xml

MAX_UNPACKED = 2 << 30  # bytes
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d{1,7})")


class Tab(NamedTuple):
    name: str
    part: str
    hidden: bool


@dataclass
class Cells:
    rows: dict[int, dict[int, str]] = field(default_factory=dict)  # filled cells, by row and column
    merged: list[tuple[int, int, int, int]] = field(
        default_factory=list
    )  # top, left, bottom, right
    fractions: set[int] = field(default_factory=set)  # the columns that store any as a number
    errors: list[str] = field(default_factory=list)  # the cells that hold #DIV/0! and its kin
    uncomputed: list[str] = field(default_factory=list)  # those with a formula and no result


class Workbook:
    def __init__(self, archive: zipfile.ZipFile, title: str) -> None:
        self._archive, self._title = archive, title
        # zipfile never gives more than a part's stated size.
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise SourceError(f"{title} unpacks to over the limit of {MAX_UNPACKED >> 30} GB.")
        books = [part for sort, part in self._related("").values() if sort == "officeDocument"]
        if not books or not books[0].endswith(".xml"):
            raise SourceError(f"{title} is not an Excel workbook. Save it as .xlsx or CSV.")
        related = self._related(books[0])
        parts = dict(related.values())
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
        self._strings = self._shared(parts["sharedStrings"]) if "sharedStrings" in parts else []
        codes = self._formats(parts["styles"]) if "styles" in parts else []
        self._spelling: Callable[[int], Callable[[str], str]] = cache(
            lambda style: spelling(codes[style] if style < len(codes) else "", from_1904)
        )

    def _parse(self, part: str, start: Start, end: End | None = None) -> None:
        with self._archive.open(part) as file:
            parse_xml(file, f"{self._title}, part {part}", start, end)

    def _elements(self, part: str) -> list[tuple[str, dict[str, str]]]:
        found: list[tuple[str, dict[str, str]]] = []
        self._parse(part, lambda tag, attributes, _: found.append((tag, attributes)))
        return found

    def _related(self, part: str) -> dict[str, tuple[str, str]]:
        """The sort and the path of each part that this one refers to, by its id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        elements = self._elements(listing) if listing in self._archive.namelist() else []
        return {
            each["Id"]: (
                each["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, each["Target"])).lstrip("/"),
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
                styles.append(codes.get(int(each.get("numFmtId", 0)), ""))
        return styles

    def _shared(self, part: str) -> list[str]:
        strings: list[str] = []
        runs: list[str] = []

        def end(tag: str, text: str) -> None:
            if tag == "si":
                strings.append(_unescaped("".join(runs)))
                runs.clear()
            else:
                _add_run(runs, tag, text)

        self._parse(part, lambda *_: None, end)
        return strings

    def cells(self, tab: Tab) -> Cells:
        cells, runs = Cells(), list[str]()
        row = column = 0
        cell: dict[str, str] = {}

        def start(tag: str, attributes: dict[str, str], _: int) -> None:
            nonlocal row, column, cell
            if tag == "c":
                cell = attributes
                row, column = _place(cell["r"]) if "r" in cell else (row, column + 1)
                runs.clear()
            elif tag == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif tag == "mergeCell":
                first, _colon, last = attributes["ref"].partition(":")
                cells.merged.append((*_place(first), *_place(last or first)))

        def end(tag: str, text: str) -> None:
            if tag in ("v", "f"):
                cell[tag] = text
            elif tag != "c":
                _add_run(runs, tag, text)
            elif cell.get("t") == "e":
                cells.errors.append(cell.get("r", f"row {row}"))
            elif "f" in cell and not cell.get("v") and not runs and cell.get("t") != "str":
                cells.uncomputed.append(cell.get("r", f"row {row}"))
            elif (value := self._value(cell, runs)).strip():
                cells.rows.setdefault(row, {})[column] = value
                if "." in value and cell.get("t", "n") == "n":
                    cells.fractions.add(column)

        self._parse(tab.part, start, end)
        return cells

    def _value(self, cell: dict[str, str], runs: list[str]) -> str:
        sort, stored = cell.get("t", "n"), cell.get("v", "")
        if sort == "inlineStr" or not stored:
            return _unescaped("".join(runs) or stored)
        if sort == "s":
            return self._strings[int(stored)]
        if sort == "b":
            return "true" if stored in ("1", "true") else "false"
        if sort == "n":
            return self._spelling(int(cell.get("s", 0)))(stored)
        return _unescaped(stored)


def _add_run(runs: list[str], tag: str, text: str) -> None:
    if tag == "t":
        runs.append(text)
    elif tag == "rPh":  # the run before was a guide to pronunciation
        del runs[-1:]


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def _place(reference: str) -> tuple[int, int]:
    found = _REFERENCE.fullmatch(reference)
    if not found:
        raise ValueError(f"{reference!r} is not a cell")
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column
