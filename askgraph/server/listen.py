"""Runs the service on a socket, in this process."""

import errno
import gc
import socket
import sys

import uvicorn
from fastapi import FastAPI

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.errors import AskgraphError
from askgraph.server.app import swap

GRACE = 30  # seconds for the requests under way, once the service is told to stop


def bind(host: str, port: int) -> socket.socket:
    """Binding here, not in uvicorn, makes a failure a one-line error."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:  # TypeError: a host name that cannot be encoded
        taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        why = "it is in use. Choose another with --port." if taken else error
        raise AskgraphError(f"Cannot listen on {host} port {port}: {why}") from None
    # Otherwise each reply on a kept-alive connection waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def announce(host: str, port: int) -> None:
    address = f"[{host}]" if ":" in host else host
    print(f"Listening on http://{address}:{port}", file=sys.stderr, flush=True)


def server_for(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=GRACE,
    )
    return uvicorn.Server(config)


def switch(app: FastAPI, knowledge: KnowledgeBase) -> None:
    swap(app, knowledge)
    release()


def release() -> None:
    """Frees a source that was dropped. What is left lasts long, so collections can skip it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
