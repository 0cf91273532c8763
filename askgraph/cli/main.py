"""The commands. Each imports what it needs when it runs, so that `ask` starts quickly."""

import gc
import io
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import askgraph
from askgraph.cli.exits import REFUSED_OR_FAILED, exit_status
from askgraph.cli.options import Engine, EngineName, Json, Model, Source, Today
from askgraph.cli.printable import printable_lines
from askgraph.cli.progress import progress
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from askgraph.answering.knowledge import KnowledgeBase

app = typer.Typer(
    help="Exact, cited answers to English questions about your own data, or a reasoned refusal.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"askgraph {version('askgraph')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Gives `--version` a place among the program's own flags."""


@app.command()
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
) -> None:
    """Answer a question, or refuse and say why."""
    from askgraph.cli.conversation import answer_lines, prompt, show_reply

    answer = partial(_load(source, model, engine).ask, today=today, limit=limit)
    if question is not None:
        reply = answer(question)
        show_reply(reply, as_json)
        if reply.refusal:
            raise typer.Exit(REFUSED_OR_FAILED)
    elif sys.stdin is None:
        raise AskgraphError("There is no question, and standard input is closed.")
    elif sys.stdin.isatty():
        prompt(answer, as_json)
    else:
        answer_lines(answer, as_json)


@app.command()
def explain(
    source: Source,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="The question to explain.")],
    sql: Annotated[bool, typer.Option("--sql", help="Also show the plan as SQL.")] = False,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Show what each word was taken for, and the rival readings."""
    knowledge = _load(source, model, engine)
    explanation = knowledge.explain(question, today=today, sql=sql)
    print(printable_lines(explanation.rstrip("\n")), flush=True)
    if knowledge.ask(question, today=today, limit=1).refusal:
        raise typer.Exit(REFUSED_OR_FAILED)


@app.command()
def describe(
    source: Source,
    as_json: Json = False,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Show what was inferred and why, what was skipped, and questions to try."""
    from askgraph.answering import description

    described = description.describe(_load(source, model, engine), today)
    if as_json:
        print(described.to_json(), flush=True)
        return
    from askgraph.cli.layout import show
    from askgraph.cli.schema_view import schema_lines

    show(schema_lines(described))


@app.command()
def init(
    source: Source,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file to write, instead of standard output."),
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Write a commented model file from what was inferred."""
    from askgraph.graph.starter import starter_model

    text = starter_model(_load(source, model, engine).schema)
    if output is None:
        print(printable_lines(text) if sys.stdout.isatty() else text, end="", flush=True)
    else:
        _write(output, [text], overwrite=False)


@app.command()
def export(
    source: Source,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file to write, instead of standard output."),
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Write the graph as GraphML."""
    from askgraph.graph.export import graphml_lines
    from askgraph.graph.snapshot import open_snapshot

    with progress():
        snapshot = open_snapshot(source, model)
    lines = (f"{line}\n" for line in graphml_lines(snapshot))
    if output is None:
        # The document says that it is UTF-8, whatever the locale's encoding.
        sys.stdout.buffer.writelines(line.encode() for line in lines)
        sys.stdout.buffer.flush()
    else:
        _write(output, lines, overwrite=False)


@app.command("eval")
def evaluate(
    source: Source,
    cases: Annotated[Path, typer.Argument(metavar="CASES", help="A YAML file of gold cases.")],
    json_file: Annotated[
        Path | None, typer.Option("--json", metavar="FILE", help="Also write a JSON report.")
    ] = None,
    junit_file: Annotated[
        Path | None, typer.Option("--junit", metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Ask every gold case, and fail below the file's floors."""
    from askgraph.eval.cases import read_suite
    from askgraph.eval.gate import run_gate
    from askgraph.eval.reports import json_report, junit_report, text_report

    inputs = {path.resolve() for path in (Path(source), cases, model) if path}
    for output in filter(None, (json_file, junit_file)):
        if output.resolve() in inputs:
            raise AskgraphError(f"{output} is an input; name another file for the report.")
    suite = read_suite(cases)
    report = run_gate(_load(source, model, engine), suite, today)
    print(printable_lines(text_report(report)), flush=True)
    if json_file:
        _write(json_file, [json_report(report)], overwrite=True)
    if junit_file:
        _write(junit_file, [junit_report(report)], overwrite=True)
    if not report.passed:
        raise typer.Exit(REFUSED_OR_FAILED)


@app.command()
def serve(
    source: Source,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Answer questions over HTTP."""
    from askgraph.server.app import create_app
    from askgraph.server.listen import listen

    listen(create_app(_load(source, model, engine), today), host, port)


def _load(source: str, model: Path | None, engine: EngineName) -> "KnowledgeBase":
    with progress():
        knowledge = askgraph.load(source, model, engine.value)
    gc.freeze()  # all this lasts as long as the process, so no collection need look at it again
    return knowledge


def _write(path: Path, parts: Iterable[str], *, overwrite: bool) -> None:
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
            file.writelines(parts)
    except FileExistsError:
        raise AskgraphError(f"{path} already exists; name another file or remove it.") from None
    except OSError as error:
        raise AskgraphError(f"Cannot write {path}: {error.strerror}.") from None


def main() -> None:
    # A question makes many objects and few cycles. By default, a fifth of its time is collection.
    gc.set_threshold(100_000)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    sys.exit(exit_status(lambda: app(prog_name="askgraph", standalone_mode=False)))
