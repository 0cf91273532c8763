"""Finds what a source is, and hashes it.

Readers are imported only when a snapshot has to be built.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from askgraph.errors import SourceError, reading
from askgraph.graph.documents import finding
from askgraph.graph.readers.datasets import Dataset, dataset_in, has_log
from askgraph.graph.readers.suffixes import KINDS, SUFFIXES, UNREAD

if TYPE_CHECKING:
    from askgraph.graph.building.draft import Draft
    from askgraph.graph.model.shape import Model

_MODEL_NAME = "askgraph.yaml"
_ALONE = (".txt", ".triples", ".xml")  # in a folder, these are seldom data
_CLUTTER = ("thumbs.db", "package.json", "package-lock.json", "datapackage.json", "tsconfig.json")


class Source(Protocol):
    model: Path | None  # the model that comes with it

    def digest(self) -> bytes:
        """A hash of all that a snapshot depends on."""

    def read(self, draft: "Draft", model: "Model") -> None: ...


def find_source(source: Any) -> Source:
    if isinstance(source, str | os.PathLike):
        if not os.fspath(source) or "\0" in str(source):
            raise SourceError(f"{str(source)!r} is not a path. Name {KINDS}.")
        with reading(Path(source)):
            return _Files(Path(source))
    from askgraph.graph.readers.columnar import FrameSource, is_frame

    if isinstance(source, dict):
        return FrameSource(source)
    if is_frame(source):
        return FrameSource({"rows": source})
    from askgraph.graph.readers.graphs.networkx_graph import GraphSource

    return GraphSource(source)


def model_beside(source: Path) -> Path:
    """Where a source's own model is, if it has one: `askgraph.yaml`, or `FILE.askgraph.yaml`."""
    return source / _MODEL_NAME if source.is_dir() else Path(f"{source}.{_MODEL_NAME}")


class _Files:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._root = path if path.is_dir() else path.parent
        # A link that leads nowhere is a model that cannot be read, and not the lack of one.
        self.model = model if os.path.lexists(model := model_beside(path)) else None
        self._skipped: list[str] = []
        self._documents: list[Path] = []
        self._datasets: list[Dataset] = []
        if path.is_dir():
            self._files = self._list_folder()
        elif finding.is_document(path):
            self._files, self._documents = [], [path]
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
        files = []
        own = self._add_dataset(self._path)
        taken = {self._path / part.relative_to(self._path).parts[0] for part in own}
        for entry in entries:
            suffix = entry.suffix.lower()
            if entry in taken or (entry.is_dir() and self._add_dataset(entry)):
                continue
            if entry.is_dir():
                self._documents += (inside := finding.documents_in(entry))
                self._skipped.append(
                    f"{entry.name} is a folder, so only its documents were read."
                    if inside
                    else f"{entry.name} was skipped: it is a folder."
                )
            elif not finding.is_about_files(entry) and finding.is_document(entry):
                self._documents.append(entry)
            elif suffix in UNREAD or suffix in _ALONE:
                remedy = UNREAD.get(suffix, "such a file is read only when it is the source")
                self._skipped.append(f"{entry.name} was skipped: {remedy}.")
            elif suffix in SUFFIXES and entry.name.lower() not in _CLUTTER:
                if not entry.is_file():
                    raise SourceError(f"{entry} is not a regular file.")
                files.append(entry)
        if len(self._documents) > finding.MAX_DOCUMENTS:
            limit = f"the limit of {finding.MAX_DOCUMENTS:,}"
            self._skipped.insert(0, f"The documents were skipped: there are more than {limit}.")
            self._documents = []
        if not (files or self._documents or self._datasets):
            raise SourceError(
                " ".join((f"{self._path} holds no CSV or other data files.", *self._skipped[:3]))
            )
        return files

    def _add_dataset(self, folder: Path) -> list[Path]:
        """The parts of a table that are in this folder, if any."""
        try:
            found = dataset_in(folder)
        except PermissionError:  # it is noted as a folder that was skipped
            return []
        if found and has_log(folder):
            self._skipped.append(
                f"{found.name} was skipped: only its log says which of its Parquet files count. "
                "Export it as plain Parquet."
            )
        elif found:
            self._datasets.append(found)
        return found.parts if found else []

    def _parts(self) -> list[Path]:
        return [part for dataset in self._datasets for part in dataset.parts]

    def paths(self) -> list[Path]:
        """Every file that is read."""
        return [*self._contents(), *self._parts(), *self._documents]

    def _contents(self) -> list[Path]:
        """The files, and the logs that hold the latest rows of databases in use."""
        logs = (Path(f"{path.resolve()}{end}") for path in self._files for end in ("-wal", ".wal"))
        return [*self._files, *(log for log in logs if log.is_file() and log.stat().st_size)]

    def _stamp(self) -> list[tuple[int, int]]:
        return [(stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, self.paths())]

    def digest(self) -> bytes:
        digest = hashlib.sha256(os.fsencode("/".join(self._skipped)) + b"\0")
        for path in self._contents():
            with reading(path), path.open("rb") as file:
                digest.update(os.fsencode(path.name) + b"\0")
                digest.update(hashlib.file_digest(file, "sha256").digest())
        for dataset in self._datasets:
            digest.update(b"parts\0" + dataset.name.encode() + b"\0")
        for path in self._parts():
            with reading(path), path.open("rb") as file:
                digest.update(os.fsencode(path.relative_to(self._root)) + b"\0")
                digest.update(hashlib.file_digest(file, "sha256").digest())
        for path in self._documents:
            digest.update(b"document\0" + os.fsencode(path.relative_to(self._root)) + b"\0")
            # One that is too large or cannot be opened is skipped, whatever it holds.
            with suppress(OSError), path.open("rb") as file:
                if path.stat().st_size <= finding.MAX_BYTES:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.digest()

    def read(self, draft: "Draft", model: "Model") -> None:
        from askgraph.graph.readers.formats import read_files

        draft.notes += self._skipped
        with reading(self._path):
            read_files(self._files, draft, model)
            for dataset in self._datasets:
                from askgraph.graph.readers.parquet import read_dataset

                read_dataset(dataset, self._root, draft)
            if self._documents:
                from askgraph.graph.documents.reading import read_documents

                read_documents(self._documents, self._root, draft, model)
            if self._stamp() != self._stamps:
                raise SourceError(f"{self._path} changed while it was being read. Try again.")
        if not draft.tables:
            problem = f"{self._path} is empty: it holds no tables."
            raise SourceError(" ".join((problem, *draft.notes[:3])))
