"""Works out how a delimited text file is arranged: its separator, and where its header is."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from askgraph.errors import SourceError

MAX_CELL = 16_000_000  # characters
_SEPARATORS = ",;\t|"
SAMPLE = 200  # records
_MAX_TITLES = 20
_UNIT_LENGTH = 10
_HINT = re.compile(r'"?sep=([^"\r\n])"?\W*')
_COMMENT = ("#", '"#', "//")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_DATUM = re.compile(r"\W{0,2}\d[\d\s.,:/-]*\W{0,2}")


class Record(NamedTuple):
    line: int
    end: int  # its last line
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


class Sheet(NamedTuple):
    separator: str
    header: Record  # its `end` is the last line before the data
    titles: list[Record]
    units: list[str]  # the cells of a row of units under the header, if there is one
    comments: int = 0  # the lines at the top that are no part of the table
    quoted: bool = True  # whether a quote that opens a cell encloses it


def records(
    path: Path, lines: Iterable[str], separator: str, skip: int = 0, quoted: bool = True
) -> Iterator[Record]:
    """Raises at a quote that is never closed, which would otherwise swallow the rows after it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    held: list[str] = []

    def remember() -> Iterator[str]:
        for line in islice(lines, skip, None):
            held.append(line)
            yield line

    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    dialect = {"delimiter": separator, "skipinitialspace": True, "quoting": quoting}
    reader = csv.reader(remember(), **dialect)  # type: ignore[arg-type]
    start = skip + 1
    try:
        for cells in reader:
            if len(held) > 1 or (cells and cells[-1].endswith(("\n", "\r"))):
                list(csv.reader(held, strict=True, **dialect))  # type: ignore[arg-type]
            yield Record(start, skip + reader.line_num, cells)
            start = skip + reader.line_num + 1
            held.clear()
    except csv.Error as error:
        if "limit" in str(error):
            raise SourceError(
                f"{path}, line {start}: a cell is over the limit of {MAX_CELL:,} characters."
            ) from None
        raise SourceError(
            f'{path}, line {start}: a quote is not closed. Write a quote inside a cell as "".'
        ) from None


def find_sheet(path: Path, lines: Sequence[str]) -> Sheet | None:
    """None for a file with nothing in it."""
    hint = _HINT.fullmatch(lines[0] if lines else "")
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    choices = hint[1] if hint else usual + _SEPARATORS.replace(usual, "")
    marked = list(takewhile(lambda line: line.startswith(_COMMENT) or not line.strip(), lines))
    samples, layouts = {}, {}
    for each in choices:
        layouts[each] = _comments(marked, lines, each), _is_quoted(lines, each)
        samples[each] = _sample(records(path, lines, each, *layouts[each]))[bool(hint) :]
    separator = max(choices, key=lambda each: _fit(samples[each]))
    sample, (comments, quoted) = samples[separator], layouts[separator]
    if not any(record.filled for record in sample):
        # Whatever stopped the sample is raised here.
        if any(each.filled for each in records(path, lines, separator)) and not hint:
            raise SourceError(f"{path} has no header in its first {SAMPLE} lines.")
        return None
    sample = [each for each in sample if not (comments and is_comment(each.cells))] or sample
    return arrange(sample, separator, f"{path}, line")._replace(comments=comments, quoted=quoted)


def is_comment(cells: Sequence[str]) -> bool:
    """`#1 Fan` and `#FF0000` are data."""
    return bool(cells) and cells[0].startswith(("# ", "##", "// "))


def _comments(marked: list[str], lines: Sequence[str], separator: str) -> int:
    """How many of the marked lines at the top are comments. The last may be the header."""
    last = max((at for at, line in enumerate(marked) if line.strip()), default=None)
    if last is None:
        return 0
    names = [cell.strip() for cell in marked[last].split(separator)]
    following = lines[len(marked)] if len(marked) < len(lines) else marked[last]
    below = _QUOTED.sub("", following).split(separator)
    naming = len(names) == len(below) and ":" not in names[0] and any(names[1:] or names)
    heads = any(_DATUM.fullmatch(cell.strip()) for cell in below) or not is_comment(names)
    if naming and heads:
        return last if any(line.strip() for line in marked[:last]) else 0
    return last + 1 if len(marked) < len(lines) else 0


def _is_quoted(lines: Sequence[str], separator: str) -> bool:
    """Tab-separated values have no quoting, though spreadsheets write it.

    A file has none if a quote opens a cell and does not close it, while every line that holds a
    quote is a whole row as it stands.
    """
    if separator not in "\t|":
        return True
    widths = Counter(line.count(separator) for line in lines[:SAMPLE] if separator in line)
    usual = max(widths, key=widths.__getitem__, default=None)
    stray = False
    for line in lines if usual else ():
        if '"' in line and not line.startswith(_COMMENT):
            cells = [cell.strip() for cell in line.split(separator)]
            if len(cells) - 1 != usual:
                return True
            stray = stray or any(x.startswith('"') and not _QUOTED.fullmatch(x) for x in cells)
    return not stray


def arrange(sample: list[Record], separator: str, where: str) -> Sheet:
    """Finds the header among the first records. `where` comes before a record's number."""
    place = _header_place(sample)
    header = sample[place]
    if _is_data(header):
        raise SourceError(
            f"{where} {header.line}: this looks like data, not a header. "
            "Add a line above it that names the columns."
        )
    titles = [each for each in sample[:place] if each.filled]
    body = [each for each in sample[place + 1 :] if each.filled]
    if _is_second_header(header, body):
        header = Record(header.line, body[0].end, _joined(header.cells, body.pop(0).cells))
    if _is_units(header, body):
        return Sheet(separator, header._replace(end=body[0].end), titles, body[0].cells)
    return Sheet(separator, header, titles, [])


def _heads_numbers(body: list[Record]) -> list[bool]:
    """For each cell of the first record: it has no digit, and all the cells below it are data."""
    heads = []
    for place, cell in enumerate(body[0].cells):
        below = [text for each in body[1:] for text in each.cells[place : place + 1] if text]
        heads.append(bool(below) and all(map(_DATUM.fullmatch, below)) and not _DATUM.match(cell))
    return heads


def _is_second_header(header: Record, body: list[Record]) -> bool:
    """Merged cells that group the columns leave gaps in the row above their names."""
    if not body or len(body[0].cells) != len(header.cells):
        return False
    pairs = list(zip(header.cells, body[0].cells, strict=True))
    gaps = any(lower.strip() and not upper.strip() for upper, lower in pairs[1:])
    named = zip(body[0].cells, _heads_numbers(body), strict=True)
    heads = sum(1 for cell, heads in named if heads and len(cell.strip()) > 1)
    return gaps and heads > 1 and not any(map(_DATUM.fullmatch, body[0].cells))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """The lower names, each after its group's where it would not be enough."""
    groups = list(upper)
    for place in range(1, len(groups)):
        groups[place] = groups[place].strip() or groups[place - 1]
    return [
        f"{group} {name}" if name.strip() and lower.count(name) > 1 else name.strip() or above
        for group, above, name in zip(groups, upper, lower, strict=True)
    ]


def _is_units(header: Record, body: list[Record]) -> bool:
    """A row with nothing but short marks, each above numbers."""
    if len(body) < 2 or not 1 < len(body[0].cells) == len(header.cells) or body[0].cells[0]:
        return False
    pairs = zip(body[0].cells, _heads_numbers(body), strict=True)
    return all(heads and len(cell) <= _UNIT_LENGTH for cell, heads in pairs if cell.strip())


def _sample(everything: Iterable[Record]) -> list[Record]:
    sample: list[Record] = []
    # Another separator may fit. If this one is chosen, reading raises the error again.
    with suppress(SourceError):
        for record in islice(everything, SAMPLE):
            sample.append(record)
    return sample


def _fit(sample: list[Record]) -> tuple[bool, bool, float, int]:
    """A separator fits if it splits the header, and splits the rows to match."""
    if not any(record.filled for record in sample):
        return False, False, 0, 0
    place = _header_place(sample)
    header = sample[place]
    rows = [record for record in sample[place:] if record.filled]
    if len(header.cells) < 2 or _is_data(header):
        return True, False, 0, 0
    # What follows a title is a poorer sign than the first line, where both can be split.
    matching = sum(len(record.cells) == len(header.cells) for record in rows)
    titles = sum(1 for record in sample[:place] if record.filled)
    return True, True, matching / (len(rows) + titles), len(header.cells)


def _header_place(sample: list[Record]) -> int:
    """The first record that is not a title: a title has few cells, for the table under it."""
    places = [place for place, record in enumerate(sample) if record.filled]
    counts = Counter(sample[place].filled for place in places)
    usual = max(counts, key=lambda filled: (counts[filled] * min(filled, 3), filled))
    # Without numbers to tell by, a list of "Smith, Jo" under its header would pass for a table.
    figures = any(_DATUM.fullmatch(cell) for record in sample for cell in record.cells)
    for place, following in pairwise(places[:_MAX_TITLES]):
        record, below = sample[place], sample[following]
        alone = record.filled == 1 < usual and (bool(record.cells[0].strip()) or usual > 2)
        if len(record.cells) == 1 and following == place + 1 and usual == 2 and not figures:
            return place
        gap = any(not each.filled for each in sample[place : place + 6])
        gap = gap and not _is_second_header(record, sample[following:])
        if not (alone or (gap and record.filled <= 2 < usual)):
            return place if place == places[0] or not _is_data(record) else places[0]
        if following == places[-1] and not _is_data(below):
            return following
    return places[0]


def _is_data(record: Record) -> bool:
    """Years and months may head columns, but not the first."""
    return bool(_DATUM.fullmatch(record.cells[0].strip()))
