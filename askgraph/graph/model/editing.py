"""Adds phrases to a model file and takes them out, leaving every other line as it was."""

import os
import re
import stat
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from askgraph.errors import ModelError
from askgraph.graph.model.file import parse_model
from askgraph.graph.model.spelling import phrase_lines
from askgraph.graph.snapshot import read_model

_NEW = "version: 1\n"
_THREADS = threading.Lock()


def phrases_in(path: Path) -> dict[str, str]:
    return parse_model(read_model(path), path.name).phrases if path.exists() else {}


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Holds the file's folder, since the file itself is replaced, and may not yet exist."""
    with _THREADS, ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            try:
                folder = os.open(path.resolve().parent, os.O_RDONLY)
            except OSError as error:
                raise ModelError(f"Cannot write {path}: {error.strerror}.") from None
            held.callback(os.close, folder)
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield


def set_phrases(path: Path, phrases: Mapping[str, str]) -> None:
    """Makes these the file's phrases, or changes nothing. Call it within `locked`."""
    content = read_model(path) if path.exists() else _NEW.encode()
    before = parse_model(content, path.name)
    by_hand = ModelError(
        f"Cannot edit the phrases of {path}. Save it as UTF-8, with each phrase on a line of its "
        "own under `phrases:`."
    )
    text = content.decode("utf-8", "replace")
    end = "\r\n" if "\r\n" in text else "\n"
    lines = text.removesuffix(end).split(end)
    own = {say: before.line("phrases", say) for say in before.phrases}
    gone = {at for say, at in own.items() if phrases.get(say) != before.phrases[say]}
    heading, *added = phrase_lines({k: v for k, v in phrases.items() if before.phrases.get(k) != v})
    if own:
        indent = re.split(r"\S", lines[min(own.values()) - 1])[0]
        added = [indent + each.lstrip() for each in added]
    after = max(own.values(), default=before.line("phrases"))
    if not after:
        lines += ["", heading] * bool(added)
        after = len(lines)
    kept = [(at, line) for at, line in enumerate(lines, 1) if at not in gone]
    lines = [x for at, x in kept if at <= after] + added + [x for at, x in kept if at > after]
    edited = (end.join(lines) + end).encode()
    try:
        found = parse_model(edited, path.name).model_dump()
    except ModelError:
        raise by_hand from None
    if found != before.model_dump() | {"phrases": dict(phrases)}:
        raise by_hand
    replace_file(path, edited)


def replace_file(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, and never a part of either."""
    path = path.resolve()
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".askgraph-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            draft.replace(path)
    except OSError as error:
        raise ModelError(f"Cannot write {path}: {error.strerror}.") from None
