"""Opens the source of a command, and writes its output files."""

import gc
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import askgraph
from askgraph.cli.options import EngineName
from askgraph.cli.progress import progress
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.knowledge import KnowledgeBase


def load(source: str, model: Path | None, engine: EngineName) -> "KnowledgeBase":
    with progress():
        knowledge = askgraph.load(source, model, engine.value)
    gc.freeze()  # all this lasts as long as the process, so no collection need look at it again
    return knowledge


def write(path: Path, parts: Iterable[str], *, overwrite: bool) -> None:
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.writelines(parts)
    except FileExistsError:
        raise AskgraphError(f"{path} already exists; name another file or remove it.") from None
    except OSError as error:
        raise AskgraphError(f"Cannot write {path}: {error.strerror}.") from None
