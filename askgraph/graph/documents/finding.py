"""Which files are documents. It runs at every open, so it imports little."""

import csv
import re
from collections import Counter
from pathlib import Path

MAX_DOCUMENTS = 5000
MAX_BYTES = 50 << 20
SUFFIXES = (".md", ".markdown", ".pdf")
_HEAD = 1 << 14  # bytes
_SEPARATORS = ",;\t|"
# These describe the files beside them in the data's own words, and state no facts.
_ABOUT_FILES = re.compile(r"(?i)(readme|licen[cs]e|copying|changelog|contributing)([-_. ]|$)")


def is_document(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix != ".txt":
        return suffix in SUFFIXES and path.is_file()
    try:
        return path.is_file() and _is_prose(_head(path))
    except OSError:
        return False


def is_about_files(path: Path) -> bool:
    return bool(_ABOUT_FILES.match(path.name))


def documents_in(folder: Path) -> list[Path]:
    """Those directly in a subfolder of the source."""
    try:
        entries = sorted(each for each in folder.iterdir() if each.name[0] not in ".~")
        return [each for each in entries if not is_about_files(each) and is_document(each)]
    except OSError:
        return []


def _head(path: Path) -> list[str]:
    from askgraph.graph.readers.decoding import decode

    with path.open("rb") as file:
        return decode(file.read(_HEAD)).text.strip().splitlines()


def _is_prose(lines: list[str]) -> bool:
    """Whether it is mostly sentences, and neither triples nor a table whose cells hold them."""
    filled = [line.strip() for line in lines if line.strip()]
    running = [line for line in filled if len(line.split()) > 3 * _separators(line) + 3]
    if 2 * sum(map(len, running)) <= sum(map(len, filled)):
        return False
    if not any(re.search(r"\w[.!?](\s|$)", line) for line in filled):
        return False
    if 2 * sum(line.count("|") == 2 for line in filled[:20]) >= len(filled[:20]):
        return False
    one_column = len(filled) == len(lines) and len(filled[0].split()) == 1
    return not one_column and not any(_is_table(filled, each) for each in _SEPARATORS)


def _separators(line: str) -> int:
    return sum(map(line.count, _SEPARATORS))


def _is_table(lines: list[str], separator: str) -> bool:
    """Whether there is a header of short names, and nearly every row below is as wide."""
    rows = list(csv.reader(lines, delimiter=separator))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    header, *below = rows[[len(row) for row in rows].index(width) :]
    named = all(len(cell.split()) <= 5 and not cell.endswith(".") for cell in header)
    return width > 1 and named and sum(len(row) == width for row in below) > 0.8 * len(below)
