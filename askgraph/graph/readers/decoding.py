"""Turns the bytes of a text file into lines."""

import codecs
import re
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from askgraph.errors import SourceError
from askgraph.graph.model.shape import Model

_HEAD = 1 << 16  # bytes
_NOT_ASCII = re.compile(rb"([\x80-\xff]+)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(content: bytes, declared: str | None = None, other: str | None = None) -> Decoded:
    """As it is `declared`, or as any form of Unicode, or in the `other`, or as Windows-1252."""
    tried = [declared, detect_encoding(content), other, "windows-1252", "latin-1"]
    found = UnicodeDammit(content, [each for each in tried if each])
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def lines_of(path: Path, model: Model, notes: list[str] | None = None) -> list[str]:
    """The lines with their ends, which may be of any kind."""
    wanted = _encoding(model)
    content = path.read_bytes()
    text, encoding = decode(content, other=wanted)
    if not encoding.startswith("utf") and codecs.lookup(encoding).name != wanted:
        if wanted:
            raise SourceError(f"{path} is not valid {model.encoding} text. Save it as UTF-8.")
        # Rows that another program appended may be UTF-8, so each run of letters is read alone.
        runs = _NOT_ASCII.split(content)
        read = {run: decode(run).text for run in set(runs[1::2])}
        text = "".join(read[run] if run in read else run.decode() for run in runs)
        if notes is not None:
            notes.append(
                f"{path.name} is not UTF-8, and was read as Windows-1252. "
                "If its letters look wrong, set `encoding:` in the model."
            )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SourceError(f"{path}, line {line}: this is binary data, not text.")
    return split_lines(text)


def head_of(path: Path, model: Model) -> list[str]:
    """The first lines, for telling what a file is. The last may be cut short."""
    with path.open("rb") as file:
        return split_lines(decode(file.read(_HEAD), other=_encoding(model)).text)


def split_lines(text: str) -> list[str]:
    # DOS programs end a file with Ctrl-Z, and joined files keep their marks.
    return [line.removeprefix("\ufeff").removesuffix("\x1a") for line in _LINE.findall(text)]


def _encoding(model: Model) -> str | None:
    if not model.encoding:
        return None
    try:
        b"a".decode(model.encoding, "ignore")
    except (LookupError, ValueError):
        problem = f"there is no encoding {model.encoding!r}. Use a name such as cp1251."
        raise model.error(("encoding",), problem) from None
    return codecs.lookup(model.encoding).name
