"""The commands that serve other programs."""

from typing import Annotated

import typer

from askgraph.cli.files import load
from askgraph.cli.logs import open_log
from askgraph.cli.options import Engine, EngineName, Log, Model, Source, Today


def serve(
    source: Source,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
    log_file: Log = None,
) -> None:
    """Answer questions over HTTP."""
    from askgraph.server.app import create_app
    from askgraph.server.listen import listen

    log = open_log(log_file, source, model)
    listen(create_app(load(source, model, engine), today, log), host, port)
