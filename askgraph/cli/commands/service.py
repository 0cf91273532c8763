"""The commands that serve other programs."""

import os
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askgraph.cli.files import load
from askgraph.cli.logs import open_log, warn
from askgraph.cli.options import Engine, EngineName, Log, Model, Source, Teach, Today
from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from fastapi import FastAPI

    from askgraph.answering.knowledge import KnowledgeBase
    from askgraph.server.access import Access
    from askgraph.server.reloading import Origin


def serve(
    source: Source,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
    workers: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help="How many processes answer.")
    ] = 1,
    watch: Annotated[
        int,
        typer.Option(
            min=0,
            max=86_400,
            metavar="SECONDS",
            help="How often to look for changed files; 0 never.",
        ),
    ] = 2,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that requests may give as their Host."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may call the service."),
    ] = None,
    model: Model = None,
    today: Today = None,
    engine: Engine = EngineName.auto,
    log_file: Log = None,
    teach: Teach = False,
) -> None:
    """Answer questions over HTTP, and serve the web page."""
    from askgraph.server.access import TOKEN_VARIABLE, Access, is_loopback
    from askgraph.server.listen import announce, bind, release, server_for, switch
    from askgraph.server.reloading import Origin, Watcher
    from askgraph.server.workers import Job, Workers

    access = Access(
        os.environ.get(TOKEN_VARIABLE),
        tuple(map(str.lower, allow_host)) if allow_host else None,
        tuple(map(str.lower, allow_origin or ())),
    )
    open_log(log_file, source, model)  # so that a bad one is told of before a long load
    origin = Origin(source, model, engine.value)
    watcher = Watcher(origin, warn)
    knowledge = load(source, model, engine)
    served, watch = knowledge.snapshot_id, 0 if knowledge.live else watch
    if teach and workers > 1 and not watch:
        raise AskgraphError("Workers learn of a lesson by watching files. Use --workers 1.")
    with bind(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if is_loopback(address):
            access = access.on_loopback(host)
        make_app = partial(_app, origin, today, log_file, access, teach)

        def start(use: Callable[["KnowledgeBase"], None]) -> None:
            announce(host, port)
            if access.token is None and not is_loopback(address):
                warn(f"Whoever reaches this port can read the data. Set {TOKEN_VARIABLE}.")
            if watch:
                watcher.watch(watch, served, use)

        # The name is deleted so that the first snapshot can be freed.
        if workers == 1:
            app = make_app(knowledge)
            del knowledge
            start(partial(switch, app))
            server_for(app).run(sockets=[listener])
        else:
            del knowledge
            release()
            pool = Workers(Job(origin, make_app, warn, listener), served)
            pool.run(workers, partial(start, pool.use))


def _app(
    origin: "Origin",
    today: date | None,
    log_file: Path | None,
    access: "Access",
    teach: bool,
    knowledge: "KnowledgeBase",
) -> "FastAPI":
    from askgraph.answering.teaching.teacher import Teacher
    from askgraph.server.app import create_app

    teacher = Teacher(origin.source, origin.model, origin.engine) if teach else None
    log = open_log(log_file, origin.source, origin.model)
    return create_app(knowledge, today, log, access, teacher)
