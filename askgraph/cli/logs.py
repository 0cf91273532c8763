"""Opens the decision log of a command."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from askgraph.cli.printable import printable
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.log.file import DecisionLog


def warn(message: str) -> None:
    print(f"askgraph: {printable(message)}", file=sys.stderr, flush=True)


def open_log(path: Path | None, source: str, model: Path | None) -> "DecisionLog | None":
    if path is None:
        return None
    from askgraph.answering.log.file import DecisionLog
    from askgraph.graph.readers.source import model_beside

    target = Path(os.path.realpath(path))
    # In a source folder, the log would be read as a table, and change the data with each question.
    for name, given in (("source", source), ("model", model or model_beside(Path(source)))):
        if given and target.is_relative_to(os.path.realpath(given)):
            raise AskgraphError(f"The log {path} would be written into the {name}; keep it apart.")
    return DecisionLog(path, warn)
