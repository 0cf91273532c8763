"""Turns the bytes of a text file into lines."""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from askgraph.errors import SourceError
from askgraph.graph.model.shape import Model

_HEAD = 1 << 16  # bytes
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(content: bytes, other: str | None = None, certain: bool = False) -> Decoded:
    """By its byte-order mark, or as UTF-8, or in the `other` encoding, or as Windows-1252."""
    given = [other] if other else []
    found = UnicodeDammit(
        content,
        known_definite_encodings=given if certain else [],
        user_encodings=["utf-8", *given, "windows-1252", "latin-1"],
    )
    return Decoded(found.unicode_markup or "", found.original_encoding or "utf-8")


def lines_of(path: Path, model: Model, notes: list[str] | None = None) -> list[str]:
    """The lines with their ends, which may be of any kind."""
    wanted = _encoding(model)
    # Without a mark, UTF-16 is valid UTF-8 too, so only the model can tell.
    text, encoding = decode(path.read_bytes(), wanted, _is_wide(wanted))
    if not encoding.startswith("utf") and codecs.lookup(encoding).name != wanted:
        if wanted:
            raise SourceError(f"{path} is not valid {model.encoding} text. Save it as UTF-8.")
        if notes is not None:
            notes.append(
                f"{path.name} is not UTF-8, and was read as Windows-1252. "
                "If its letters look wrong, set `encoding:` in the model."
            )
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise SourceError(
            f"{path}, line {line}: this is binary data, not text. If it is UTF-16 without a "
            "byte-order mark, set `encoding: utf-16-le` or `utf-16-be` in the model."
        )
    return split_lines(text)


def head_of(path: Path, model: Model) -> list[str]:
    """The first lines, for telling what a file is. The last may be cut short."""
    wanted = _encoding(model)
    with path.open("rb") as file:
        return split_lines(decode(file.read(_HEAD), wanted, _is_wide(wanted)).text)


def split_lines(text: str) -> list[str]:
    # DOS programs end a file with Ctrl-Z, and joined files keep their marks.
    return [line.removeprefix("\ufeff").removesuffix("\x1a") for line in _LINE.findall(text)]


def _is_wide(encoding: str | None) -> bool:
    return bool(encoding and encoding.startswith(("utf-16", "utf-32")))


def _encoding(model: Model) -> str | None:
    if not model.encoding:
        return None
    try:
        b"a".decode(model.encoding, "ignore")
    except (LookupError, ValueError):
        problem = f"there is no encoding {model.encoding!r}. Use a name such as cp1251."
        raise model.error(("encoding",), problem) from None
    return codecs.lookup(model.encoding).name
