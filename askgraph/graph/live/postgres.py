"""Connections to PostgreSQL, through psycopg."""

import math
import os
import re
import socket
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

from askgraph.errors import ServerError, SourceError
from askgraph.graph.live.address import Address
from askgraph.graph.live.connection import (
    CONNECT_SECONDS,
    GRACE_SECONDS,
    SECONDS,
    QueryFailed,
    Row,
    Server,
)
from askgraph.graph.live.forms import repertoire
from askgraph.graph.live.pool import Connection, Pool, Unreachable

_CANCELLED = "57014"
# Settings last for the transaction only, so they suit a pooler. Going back to the savepoint
# after a failed query keeps them, and the transaction's view of the data.
_BEGIN = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; "
    f"SELECT set_config('statement_timeout', '{SECONDS:.0f}s', true), "
    "set_config('TimeZone', 'UTC', true), set_config('DateStyle', 'ISO, YMD', true), "
    "set_config('extra_float_digits', '1', true), set_config('jit', 'off', true), "
    "set_config('standard_conforming_strings', 'on', true); SAVEPOINT start"
)


class Postgres(Server):
    def __init__(self, address: Address) -> None:
        super().__init__(address)
        if len(address.path) > 1:
            raise SourceError(f"{address} names more than a database. Use ?schema=NAME.")
        self._secrets.append(os.environ.get("PGPASSWORD", ""))
        self._pools: list[Pool] = []  # the current one, if any
        self._used = weakref.WeakKeyDictionary[Connection, bool]()
        self._lock = threading.Lock()
        weakref.finalize(self, _close_all, self._pools)

    def begin(self) -> "_Session":
        while True:
            pool, connection = self._take()
            kept, self._used[connection] = self._used.get(connection), True
            try:
                return _Session(self, pool, connection)
            except ServerError:
                # A kept connection may have been lost since the last question.
                if not kept:
                    raise

    def _take(self) -> tuple[Pool, Connection]:
        with self._lock:
            if not self._pools or self._pools[0].closed:
                self._pools[:] = [Pool(self._settings())]
            pool = self._pools[0]
        try:
            connection = pool.take()
        except Unreachable as error:
            lines = [line for line in str(error).splitlines() if "failed: " in line] or [str(error)]
            cause = lines[0].rpartition("failed: ")[2].removeprefix("FATAL:")
        else:
            self.encoding = _codec(connection.info.parameter_status("server_encoding") or "UTF8")
            return pool, connection
        # Raised out here, so that it does not carry the driver's error, which holds the password.
        raise ServerError(self.failure("Cannot connect to", cause))

    def _settings(self) -> dict[str, Any]:
        address = self.address
        given = {"host": address.host, "port": address.port, "user": address.user}
        given["dbname"] = "".join(address.path)
        settings: dict[str, Any] = {"fallback_application_name": "askgraph"}
        if "PGCONNECT_TIMEOUT" not in os.environ:
            settings["connect_timeout"] = CONNECT_SECONDS
        settings |= {name: value for name, value in given.items() if value}
        settings |= {name: value for name, value in address.options.items() if name != "schema"}
        return settings | {"client_encoding": "UTF8"} | address.secrets


class _Session:
    def __init__(self, server: Postgres, pool: Pool, connection: Connection) -> None:
        self._server = server
        self._pool = pool
        self._connection = connection
        self._seconds = SECONDS
        try:
            self._send(_BEGIN, CONNECT_SECONDS)
        except BaseException:
            connection.close()
            pool.give_back(connection)
            raise

    def rows(self, query: str, seconds: float) -> list[Row]:
        # Whole seconds, so that the queries of one budget seldom need a new setting.
        seconds = math.ceil(seconds) if seconds > 1 else seconds
        start = time.monotonic()
        try:
            if seconds != self._seconds:
                limit = math.ceil(seconds * 1000)
                self._send(f"SELECT set_config('statement_timeout', '{limit}', true)", seconds)
                self._seconds = seconds
            return self._send(query, seconds, alone=True)
        except QueryFailed as error:
            self._send("ROLLBACK TO start", CONNECT_SECONDS)
            self._seconds = SECONDS
            if error.code == _CANCELLED and time.monotonic() - start >= seconds:
                raise self._server.late(seconds) from None
            raise

    def close(self) -> None:
        try:
            self._send("ROLLBACK", CONNECT_SECONDS)
        except ServerError:
            self._connection.close()
        self._pool.give_back(self._connection)

    def _send(self, text: str, seconds: float, alone: bool = False) -> list[Row]:
        """With `alone` it uses the extended protocol, where a second statement is an error."""
        connection = self._connection
        try:
            with _hung_up_after(connection, seconds + GRACE_SECONDS):
                if not alone:
                    connection.execute(text.encode())
                    return []
                with connection.pipeline():
                    cursor = connection.execute(_sendable(text, self._server.encoding))
                return cursor.fetchall()
        except psycopg.Error as error:
            cause, code = str(error), error.sqlstate or ""
        if connection.closed:
            raise ServerError(self._server.failure("Lost the connection to", cause))
        raise QueryFailed(self._server.failure("A query failed on", cause), code)


@contextmanager
def _hung_up_after(connection: Connection, seconds: float) -> Iterator[None]:
    """A server that is frozen or cut off cannot keep its own timeout."""

    def hang_up() -> None:
        with suppress(OSError, psycopg.Error):
            line = socket.socket(fileno=socket.dup(connection.fileno()))
            with line:
                line.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _codec(name: str) -> str:
    """Python's name for a server's encoding. Of one that is not single-byte, ASCII is used."""
    name = re.sub("^WIN", "cp", name)
    single = name.startswith(("LATIN", "ISO_8859", "cp", "KOI8"))
    return "utf-8" if name == "UTF8" else re.sub("^KOI8", "koi8-", name) if single else "ascii"


def _sendable(text: str, encoding: str) -> bytes:
    """A character that the server cannot hold becomes SUB, which no text of its own has."""
    if encoding != "utf-8" and not text.isascii():
        held = repertoire(encoding)
        text = "".join(x if x.isascii() or x in held else "\x1a" for x in text)
    return text.encode(errors="replace")


def _close_all(pools: list[Pool]) -> None:
    for pool in pools:
        pool.close()
