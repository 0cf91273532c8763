"""The commands that show or write out what was read."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from askgraph.cli.files import load, write
from askgraph.cli.options import Engine, EngineName, Json, Model, Source, Today
from askgraph.cli.printable import printable_lines
from askgraph.cli.progress import progress


def describe(
    source: Source,
    as_json: Json = False,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
) -> None:
    """Show what was inferred or skipped, and questions to try."""
    described = load(source, model, engine).describe(today)
    if as_json:
        print(described.to_json(), flush=True)
        return
    from askgraph.cli.layout import show
    from askgraph.cli.schema_view import schema_lines

    show(schema_lines(described))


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
    from askgraph.graph.model.starter import starter_model

    text = starter_model(load(source, model, engine).schema)
    if output is None:
        print(printable_lines(text) if sys.stdout.isatty() else text, end="", flush=True)
    else:
        write(output, [text], overwrite=False)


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
        write(output, lines, overwrite=False)
