"""Turns the bytes of a text file into lines."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft
from askgraph.graph.model.shape import Model

# Reads each byte that is not UTF-8 as Windows-1252, so a file that mixes the two is right too.
LENIENT = "askgraph-windows-1252"
_WINDOWS = [bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)]
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"%PDF-", b"\x89PNG")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return _WINDOWS[error.object[error.start]], error.start + 1


codecs.register_error(LENIENT, _as_windows)


def encoding_of(path: Path, model: Model) -> str:
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(_PACKED):
        raise SourceError(f"{path} is not text: it is a workbook, archive or document.")
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    if head.count(0) > len(head) / 4:
        return "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    if model.encoding and not is_utf8(path):
        try:
            b"a".decode(model.encoding, "ignore")
        except (LookupError, ValueError):
            problem = f"there is no encoding {model.encoding!r}. Use a name such as cp1251."
            raise model.error(("encoding",), problem) from None
        return model.encoding
    return "utf-8-sig"


def is_utf8(path: Path) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                decoder.decode(block)
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def note_encoding(path: Path, encoding: str, draft: Draft) -> None:
    if encoding == "utf-8-sig" and not is_utf8(path):
        draft.notes.append(
            f"{path.name} is not UTF-8, and was read as Windows-1252. "
            "If its letters look wrong, set `encoding:` in the model."
        )


def lines_of(path: Path, encoding: str) -> Iterator[str]:
    """The lines with their ends, which may be of any kind."""
    errors = LENIENT if encoding == "utf-8-sig" else "strict"
    try:
        with path.open(encoding=encoding, errors=errors, newline="") as file:
            for number, line in enumerate(file, 1):
                if "\0" in line:
                    raise SourceError(f"{path}, line {number}: this is binary data, not text.")
                # DOS programs end a file with Ctrl-Z, and joined files keep their marks.
                yield line.removeprefix("\ufeff").removesuffix("\x1a")
    except UnicodeError:
        raise SourceError(f"{path} is not valid {encoding} text. Save it as UTF-8.") from None
