"""Opens the source of a command, and writes its output files."""

import gc
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import askgraph
from askgraph.cli.options import EngineName
from askgraph.cli.progress import progress
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.knowledge import KnowledgeBase

_REPORT = re.compile(rb'\{\s*"format":\s*1,\s*"passed"|(<\?xml[^>]*>)?\s*<testsuites')


def load(source: str, model: Path | None, engine: EngineName) -> "KnowledgeBase":
    with progress():
        knowledge = askgraph.load(source, model, engine.value)
    gc.freeze()  # all this lasts as long as the process, so no collection need look at it again
    return knowledge


def check_report(path: Path, source: str, *others: Path | None) -> None:
    """A report may replace an earlier report, and no other file."""
    from askgraph.graph.readers.source import model_beside
    from askgraph.graph.readers.suffixes import SUFFIXES

    target, root = Path(os.path.realpath(path)), Path(os.path.realpath(source))
    inputs = (root, model_beside(Path(source)), *filter(None, others))
    if any(target == Path(os.path.realpath(each)) for each in inputs):
        raise AskgraphError(f"{path} is an input; name another file for the report.")
    if root in (target.parent, Path(os.path.realpath(path.parent))) and (
        path.suffix.lower() in SUFFIXES
    ):
        raise AskgraphError(f"{path} would be read as part of the source; keep the report apart.")
    with suppress(OSError):
        if target.is_file():
            with target.open("rb") as file:
                opening = file.read(200)
            if opening and not _REPORT.match(opening):
                raise AskgraphError(f"{path} exists and is no report; name another file.")


def write(path: Path, parts: Iterable[str], *, overwrite: bool) -> None:
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.writelines(parts)
    except FileExistsError:
        raise AskgraphError(f"{path} already exists; name another file or remove it.") from None
    except OSError as error:
        raise AskgraphError(f"Cannot write {path}: {error.strerror}.") from None
