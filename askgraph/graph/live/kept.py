"""Keeps what was surveyed of a Trino source, whose every statement is slow to start.

It is kept under a checksum of all the rows. That shows any change to a column's values, but not two
rows that swap cells. Such a swap can break only a key of several columns, which `keys.py` checks.
"""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import duckdb
from pydantic import TypeAdapter

from askgraph.graph.building.draft import batches
from askgraph.graph.cache import SETTINGS, CacheError, cached
from askgraph.graph.live.catalogue import Entry
from askgraph.graph.live.connection import QueryFailed, QueryTimeout, Server
from askgraph.graph.live.survey import Survey
from askgraph.graph.live.tables import BRANCHES, CHECKED, quoted, union

_SECONDS = 10  # past which the checksum is not worth its time


class _IncompleteError(Exception):
    """The server failed some of the survey's checks, and might pass them another time."""


def kept(name: str, server: Server, entries: Sequence[Entry], make: Callable[[], Survey]) -> Survey:
    """`name` stands for the catalogue and the model. The cache only ever saves time."""
    checksum = _checksum(server, entries)
    if checksum is None:
        return make()
    survey, form = cache(make), TypeAdapter(Survey)

    def write(target: Path) -> None:
        if not survey().complete:
            raise _IncompleteError
        with duckdb.connect(target, config=SETTINGS) as file:
            text = form.dump_json(survey()).decode()
            file.execute("CREATE TABLE survey AS SELECT ?", [text])

    try:
        path = cached(f"{name} {checksum}", write)
    except (CacheError, _IncompleteError, duckdb.IOException):
        return survey()
    with duckdb.connect(path, read_only=True, config=SETTINGS) as file:
        [(text,)] = file.execute("FROM survey").fetchall()
    return form.validate_json(text)


def _checksum(server: Server, entries: Sequence[Entry]) -> str | None:
    selects = [
        f"SELECT {at}, count(*), to_hex(checksum(ROW({cells}))) "
        f"FROM (SELECT {cells} FROM {entry.sql} LIMIT {CHECKED + 1})"
        for at, entry in enumerate(entries)
        if (cells := ", ".join(map(quoted, entry.columns)))
    ]
    try:
        rows = [
            x for some in batches(selects, BRANCHES) for x in server.rows(union(some), _SECONDS)
        ]
    except (QueryFailed, QueryTimeout):
        return None
    return str(sorted(rows)) if all(count <= CHECKED for _, count, _ in rows) else None
