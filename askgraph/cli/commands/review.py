"""The command that reads a decision log."""

import re
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from askgraph.cli.exits import REFUSED_OR_FAILED
from askgraph.cli.files import load
from askgraph.cli.logs import warn
from askgraph.cli.options import Engine, EngineName, Model, Today
from askgraph.cli.printable import printable
from askgraph.errors import AskgraphError


def review(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A file that --log wrote.")],
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE", help="The data to replay the log on and check mends with."
        ),
    ] = None,
    cases: Annotated[
        str | None,
        typer.Option(metavar="LINES", help="Print these lines, like 2,5-8, as gold cases instead."),
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Rank a log's refusals, and list the replies that changed."""
    from askgraph.answering.log.file import read_log
    from askgraph.eval.review import gather, gold_cases, loses_answers, replay, review_lines

    for flag, given in (("--cases", cases), ("--model", model), ("--today", today)):
        if source is None and given is not None:
            raise AskgraphError(f"{flag} needs the data: askgraph review LOG SOURCE.")
    chosen = [] if cases is None else [_lines(part) for part in cases.split(",")]
    questions = gather(read_log(log, warn))
    knowledge = None if source is None else load(source, model, engine)
    if knowledge and chosen:
        lines = gold_cases(questions, chain(*chosen), knowledge, today)
    else:
        if knowledge:
            replay(questions, knowledge, today)
        lines = review_lines(questions, knowledge)
    for line in lines:
        print(printable(line))
    if loses_answers(questions):
        raise typer.Exit(REFUSED_OR_FAILED)


def _lines(part: str) -> range:
    found = re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", part.strip())
    lines = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not lines:
        raise AskgraphError(f"--cases takes line numbers of the log, like 2,5-8, not {part!r}.")
    return lines
