"""Serves the web page from the package. A request picks among its files, and never gives a path."""

from importlib.resources import files
from pathlib import PurePath

from fastapi import FastAPI, HTTPException, Response

# The system's own table of types may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".ico": "image/x-icon",
}


def add_page(app: FastAPI) -> None:
    folder = files("askgraph.server") / "page"
    contents = {
        each.name: each.read_bytes()
        for each in (folder.iterdir() if folder.is_dir() else ())
        if PurePath(each.name).suffix in _TYPES
    }

    @app.api_route("/page/{name}", methods=["GET", "HEAD"], include_in_schema=False)
    async def file(name: str) -> Response:
        if name not in contents:
            raise HTTPException(404)
        kind = _TYPES[PurePath(name).suffix]
        return Response(contents[name], media_type=kind)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def index() -> Response:
        return await file("index.html")
