"""Runs the service on a socket."""

import socket
import sys

import uvicorn
from fastapi import FastAPI

from askgraph.errors import AskgraphError


def listen(app: FastAPI, host: str, port: int) -> None:
    """Serves until interrupted. Binding here, not in uvicorn, makes a failure a one-line error."""
    version_6 = ":" in host
    family = socket.AF_INET6 if version_6 else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # TypeError: a host name that cannot be encoded
        raise AskgraphError(f"Cannot listen on {host} port {port}: {error}") from None
    with listener:
        # Otherwise each reply on a kept-alive connection waits 40 ms for a delayed ACK.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"[{host}]" if version_6 else host
        url = f"http://{address}:{listener.getsockname()[1]}"
        print(f"Listening on {url}", file=sys.stderr, flush=True)
        config = uvicorn.Config(app, log_level="warning", access_log=False)
        uvicorn.Server(config).run(sockets=[listener])
