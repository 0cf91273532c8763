"""Notices that a source's files have changed, and loads them again."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import askgraph
from askgraph.answering.knowledge import KnowledgeBase
from askgraph.errors import AskgraphError, SourceError
from askgraph.graph.cache import cached
from askgraph.graph.documents.finding import documents_in, is_document
from askgraph.graph.readers.datasets import dataset_in
from askgraph.graph.readers.source import model_beside
from askgraph.graph.readers.suffixes import SUFFIXES
from askgraph.graph.snapshot import Snapshot
from askgraph.retrieval.names.prefixes import index_name

Stamp = list[tuple[Path, int, int, int, int]]
_KEPT = 3  # snapshots, so that a worker that lags behind still finds its own


@dataclass(frozen=True)
class Origin:
    """What `askgraph.load` takes."""

    source: str = field(repr=False)  # a URL may hold a password
    model: Path | None
    engine: str

    def __post_init__(self) -> None:
        """Names the source's own model, so that its loss is an error: it may hide columns."""
        if self.model is None and os.path.lexists(own := model_beside(Path(self.source))):
            object.__setattr__(self, "model", own)

    def load(self) -> KnowledgeBase:
        return askgraph.load(self.source, self.model, self.engine)

    def reopen(self, snapshot_id: str) -> KnowledgeBase:
        """That snapshot, whatever the files hold by now; or the source, if the cache lacks it."""
        path = _in_cache(snapshot_id)
        return KnowledgeBase(Snapshot(snapshot_id, path), self.engine) if path else self.load()

    def stamp(self) -> Stamp:
        found = []
        with suppress(OSError):
            for path in self._files():
                with suppress(OSError):
                    stat = path.stat()
                    if stat.st_size or not path.name.endswith("wal"):  # a reader makes empty logs
                        found.append(
                            (path, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
                        )
        return found

    def _files(self) -> Iterator[Path]:
        root = Path(self.source)
        yield self.model or model_beside(root)
        for folder in (root, *sorted(root.iterdir())) if root.is_dir() else ():
            if folder.is_dir() and (dataset := dataset_in(folder)):
                yield from dataset.parts
        for path in sorted(root.iterdir()) if root.is_dir() else [root]:
            if path != root and path.name[0] in ".~":
                continue
            if path.is_dir():
                yield from documents_in(path)
            elif path == root or path.suffix.lower() in (*SUFFIXES, ".yaml") or is_document(path):
                yield path
                yield from (Path(os.path.realpath(path) + end) for end in ("-wal", ".wal"))


class Watcher:
    def __init__(self, origin: Origin, warn: Callable[[str], None]) -> None:
        """Make it before the first load, so that a change during that load is noticed."""
        self._origin = origin
        self._warn = warn
        self._tried = self._seen = origin.stamp()
        self._made: deque[str] = deque()

    def look(self, served: str) -> KnowledgeBase | None:
        """The new data, once the files have changed and then stayed the same for two looks."""
        before, self._seen = self._seen, self._origin.stamp()
        if self._seen != before or self._seen == self._tried:
            return None
        self._tried = self._seen
        try:
            origin = replace(self._origin)  # which finds a model that has appeared since
            knowledge = origin.load()
        except Exception as error:  # not even a bug in a reader may cost the data that is served
            cause = str(error) if isinstance(error, AskgraphError) else repr(error)
            self._warn(
                f"Still serving snapshot {served[:12]}, as the changed source fails: {cause}"
            )
            return None
        self._origin = origin
        if knowledge.snapshot_id == served:
            return None
        self._warn(f"The source changed. Serving snapshot {knowledge.snapshot_id[:12]}.")
        self._discard_before(knowledge.snapshot_id)
        return knowledge

    def watch(self, seconds: float, served: str, use: Callable[[KnowledgeBase], None]) -> None:
        """Looks at that interval, in a thread of its own, for as long as the process lasts."""

        def keep_looking(served: str) -> None:
            while True:
                time.sleep(seconds)
                if knowledge := self.look(served):
                    served = knowledge.snapshot_id
                    use(knowledge)

        threading.Thread(target=keep_looking, args=(served,), daemon=True).start()

    def _discard_before(self, snapshot_id: str) -> None:
        """A source that changes all day would otherwise fill the disk."""
        self._made.append(snapshot_id)
        if len(self._made) > _KEPT and (old := self._made.popleft()) not in self._made:
            for path in filter(None, map(_in_cache, (old, index_name(old)))):
                with suppress(OSError):
                    path.unlink()


def _in_cache(name: str) -> Path | None:
    def missing(_: Path) -> None:
        raise SourceError(name)

    try:
        return cached(name, missing)
    except SourceError:
        return None
