"""The program: its commands, and how it starts and ends."""

import gc
import io
import sys
from typing import Annotated

import typer

from askgraph.cli.commands import (
    gate,
    matches,
    mcp,
    questions,
    review,
    schema,
    service,
    teach,
    verify,
)
from askgraph.cli.exits import exit_status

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


app.command()(questions.ask)
app.command()(questions.explain)
app.command()(teach.teach)
app.command()(schema.describe)
app.command()(schema.init)
app.command()(schema.export)
app.command()(matches.matches)
app.command()(verify.verify)
app.command("eval")(gate.evaluate)
app.command()(review.review)
app.command()(service.serve)
app.command()(mcp.mcp)


def main() -> None:
    # A question makes many objects and few cycles. By default, a fifth of its time is collection.
    gc.set_threshold(100_000)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)
    sys.exit(exit_status(lambda: app(prog_name="askgraph", standalone_mode=False)))
