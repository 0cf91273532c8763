"""The file of the decision log: one line of JSON an entry, appended by any number of writers."""

import json
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from io import FileIO
from pathlib import Path

from pydantic import ValidationError

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.log.entry import Entry
from askgraph.answering.reply.model import Reply
from askgraph.errors import AskgraphError

_OPENING = b'{"log_format":'  # of a line of any version


class DecisionLog:
    """The file is opened for each entry, so it can be moved away or deleted at any time."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        """Raises `AskgraphError` unless the file can be written, and is new or already a log."""
        self._path = path
        self._warn = warn
        self._threads = threading.Lock()
        self._failing = False
        try:
            with self._locked() as file:
                file.seek(0)
                opening = file.read(len(_OPENING))
        except OSError as error:
            raise AskgraphError(f"Cannot write the log {path}: {error.strerror}.") from None
        if opening and not _is_opening(opening):
            raise AskgraphError(f"{path} is not a decision log; name another file.")

    def ask(
        self,
        knowledge: KnowledgeBase,
        question: str,
        *,
        today: date | None,
        limit: int,
        context: Sequence[str] = (),
    ) -> Reply:
        reply, entry = knowledge.decide(question, today, limit, context)
        self.record(entry)
        return reply

    def record(self, entry: Entry) -> None:
        """A failure to write costs the entry and never the reply. A run of them is told once."""
        line = json.dumps(entry.model_dump(mode="json"), separators=(",", ":")).encode() + b"\n"
        with self._threads:
            try:
                self._append(line)
            except OSError as error:
                if not self._failing:
                    self._warn(f"Entries are lost: cannot write {self._path}: {error.strerror}.")
                self._failing = True
            else:
                self._failing = False

    def _append(self, line: bytes) -> None:
        with self._locked() as file:
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                if file.read(1) != b"\n":  # a writer died, or the disk filled, within a line
                    line = b"\n" + line
            while line:
                line = line[file.write(line) :]

    @contextmanager
    def _locked(self) -> Iterator[FileIO]:
        # Questions and answers may be confidential, so a new log is for its owner only.
        with FileIO(self._path, "a+", opener=lambda name, how: os.open(name, how, 0o600)) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise OSError(0, "It is not a regular file")
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX)
            yield file


def read_log(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[int, Entry]]:
    """Each entry with its line number. A line that cannot be read is told of and passed over."""
    try:
        with path.open("rb") as file:
            known = False
            waiting: list[str] = []  # held back while the file may not be a log at all
            for number, line in enumerate(file, 1):
                known = known or line.startswith(_OPENING)
                try:
                    if line.strip():
                        yield number, _entry(line)
                        known = True
                except ValueError as error:
                    waiting.append(f"{path}, line {number} is left out: {error}.")
                while known and waiting:
                    warn(waiting.pop(0))
                if len(waiting) > 100:
                    break
    except OSError as error:
        raise AskgraphError(f"Cannot read {path}: {error.strerror}.") from None
    if waiting:
        raise AskgraphError(f"{path} is not a decision log. `ask --log FILE` writes one.")


def _is_opening(start: bytes) -> bool:
    first = start.split(b"\n")[0]
    return bool(first) and _OPENING.startswith(first)


def _entry(line: bytes) -> Entry:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        raise ValueError("it is cut short or is not JSON") from None
    if not isinstance(fields, dict) or "log_format" not in fields:
        raise ValueError("it is not an entry")
    if fields["log_format"] != 1:
        raise ValueError(f"it has version {fields['log_format']!r:.20}, and this askgraph reads 1")
    try:
        return Entry.model_validate(fields)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise ValueError(f"`{field}` is missing or has the wrong form") from None
