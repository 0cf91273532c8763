"""Finds what a source is, and hashes it. A reader stages it as tables of text in a draft.

Readers are imported only when a snapshot has to be built.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from askgraph.errors import SourceError

if TYPE_CHECKING:
    from askgraph.graph.draft import Draft
    from askgraph.graph.model import Model

_MODEL_NAME = "askgraph.yaml"
_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_SUFFIXES = (".sqlite", ".sqlite3", ".db", ".db3")
_TABLE_SUFFIXES = (".csv", ".tsv")
_TRIPLE_SUFFIXES = (".txt", ".triples")
_OTHER_DATA = (*_SQLITE_SUFFIXES, ".xlsx", ".xls", ".ods", ".parquet", ".jsonl", ".gz", ".zip")
_KINDS = "a SQLite file, a CSV or TSV file, a folder of those, or a .txt file of triples"


class Source(Protocol):
    model: Path | None  # the model that comes with it

    def digest(self) -> bytes:
        """A hash of all that a snapshot depends on."""

    def read(self, draft: "Draft", model: "Model") -> None: ...


def find_source(source: Any) -> Source:
    if isinstance(source, str | os.PathLike):
        if not os.fspath(source) or "\0" in str(source):
            raise SourceError(f"{str(source)!r} is not a path. Name {_KINDS}.")
        with _reading(Path(source)):
            return _Files(Path(source))
    from askgraph.graph.readers.networkx_graph import GraphSource

    return GraphSource(source)


class _Files:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.model: Path | None = None
        self._unread: list[str] = []
        if path.is_dir():
            self._files = self._list_folder()
        elif path.is_file():
            self._files = [path]
        elif path.exists():
            raise SourceError(f"{path} is not a regular file or a folder.")
        else:
            raise SourceError(f"{path} does not exist.")
        self._stamps = self._stamp()

    def _list_folder(self) -> list[Path]:
        # Spreadsheets and macOS leave lock and metadata files beside the real ones.
        entries = sorted(each for each in self._path.iterdir() if each.name[0] not in ".~")
        if (self._path / _MODEL_NAME).exists():
            self.model = self._path / _MODEL_NAME
        tables = [each for each in entries if each.suffix.lower() in _TABLE_SUFFIXES]
        self._unread = [each.name for each in entries if each.suffix.lower() in _OTHER_DATA]
        for table in tables:
            if not table.is_file():
                raise SourceError(f"{table} is not a regular file.")
        if not tables:
            raise SourceError(f"{self._path} holds no CSV or TSV files.")
        return tables

    def _contents(self) -> list[Path]:
        """The files, and the log that holds the latest rows of a SQLite database in use."""
        log = Path(f"{self._path.resolve()}-wal")
        return [*self._files, log] if log.is_file() and log.stat().st_size else self._files

    def _stamp(self) -> list[tuple[int, int]]:
        return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, self._contents())]

    def digest(self) -> bytes:
        digest = hashlib.sha256(os.fsencode("/".join(self._unread)) + b"\0")
        for path in self._contents():
            with _reading(path), path.open("rb") as file:
                digest.update(os.fsencode(path.name) + b"\0")
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.digest()

    def read(self, draft: "Draft", model: "Model") -> None:
        for name in self._unread:
            draft.notes.append(f"{name} was skipped: only a folder's CSV and TSV files are read.")
        for path in self._files:
            with _reading(path):
                _read_file(path, draft, model)
        with _reading(self._path):
            if self._stamp() != self._stamps:
                raise SourceError(f"{self._path} changed while it was being read. Try again.")
        if not draft.tables:
            raise SourceError(f"{self._path} is empty: it holds no tables.")


def _read_file(path: Path, draft: "Draft", model: "Model") -> None:
    from askgraph.graph.readers import delimited, sqlite, triples

    with path.open("rb") as file:
        head = file.read(100)
    suffix = path.suffix.lower()
    if not head:
        draft.notes.append(f"{path.name} was skipped: it is empty.")
    elif head.startswith(_SQLITE_HEADER):
        sqlite.read(path, draft)
    elif suffix in _SQLITE_SUFFIXES:
        raise SourceError(f"{path} is not a SQLite database.")
    elif suffix in _TABLE_SUFFIXES:
        delimited.read(path, draft, model)
    elif suffix in _TRIPLE_SUFFIXES:
        (triples if triples.holds_triples(path, model) else delimited).read(path, draft, model)
    else:
        raise SourceError(f"{path} is not a kind of source that askgraph reads: {_KINDS}.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from None
