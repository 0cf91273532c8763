"""The commands that take a question."""

import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askgraph.cli.commands.teach import taught
from askgraph.cli.exits import REFUSED_OR_FAILED
from askgraph.cli.files import load
from askgraph.cli.logs import open_log
from askgraph.cli.options import Engine, EngineName, Json, Log, Model, Source, Today
from askgraph.cli.printable import printable_lines
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.reply.model import Phrase, Reply


def ask(
    source: Source,
    question: Annotated[
        str | None,
        typer.Argument(metavar="QUESTION", help="Without it, one a line from standard input."),
    ] = None,
    as_json: Json = False,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="The most rows to show; 0 shows all.")
    ] = 100,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
    log_file: Log = None,
) -> None:
    """Answer a question, or refuse and say why."""
    from askgraph.cli.conversation import answer_lines, prompt, show_reply

    if question is None and source.endswith("?") and not Path(source).exists():
        raise AskgraphError('Name the data before the question: askgraph ask SOURCE "QUESTION"')
    log = open_log(log_file, source, model)
    knowledge = load(source, model, engine)

    def answer(question: str, /, *, context: Sequence[str] = ()) -> "Reply":
        ask = partial(log.ask, knowledge) if log else knowledge.ask
        return ask(question, today=today, limit=limit, context=context)

    def teach(question: str, context: Sequence[str], phrases: "tuple[Phrase, ...]") -> str:
        from askgraph.answering.teaching.teacher import Teacher

        nonlocal knowledge
        teacher = Teacher(source, model, engine.value)
        teacher.teach(knowledge, question, phrases, today, context)
        knowledge = teacher.load()
        return taught(phrases, teacher.path)

    if question is not None:
        reply = answer(question)
        show_reply(reply, as_json)
        if reply.refusal:
            raise typer.Exit(REFUSED_OR_FAILED)
    elif sys.stdin is None:
        raise AskgraphError("There is no question, and standard input is closed.")
    elif sys.stdin.isatty():
        completer = cache(knowledge.completer)
        prompt(answer, teach, lambda text, cursor: completer().completions(text, cursor), as_json)
    else:
        answer_lines(answer, as_json)


def explain(
    source: Source,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="The question to explain.")],
    sql: Annotated[bool, typer.Option("--sql", help="Also show the plan as SQL.")] = False,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Show what each word was taken for, and the rival readings."""
    knowledge = load(source, model, engine)
    explanation = knowledge.explain(question, today=today, sql=sql)
    print(printable_lines(explanation.rstrip("\n")), flush=True)
    if knowledge.ask(question, today=today, limit=1).refusal:
        raise typer.Exit(REFUSED_OR_FAILED)
