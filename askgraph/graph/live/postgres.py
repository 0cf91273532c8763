"""Connections to PostgreSQL, through psycopg."""

import math
import os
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

Connection = psycopg.Connection[Row]

_IDLE = 4  # connections kept between questions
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
        self._idle: list[Connection] = []
        self._lock = threading.Lock()
        weakref.finalize(self, _close_all, self._idle)

    def begin(self) -> "_Session":
        while True:
            with self._lock:
                kept = self._idle.pop() if self._idle else None
            try:
                return _Session(self, kept or self._connect())
            except ServerError:
                # A kept connection may have been lost since the last question.
                if kept is None:
                    raise

    def keep(self, connection: Connection) -> None:
        with self._lock:
            if len(self._idle) < _IDLE:
                self._idle.append(connection)
                return
        connection.close()

    def _connect(self) -> Connection:
        address = self.address
        given = {"host": address.host, "port": address.port, "user": address.user}
        given["dbname"] = "".join(address.path)
        settings: dict[str, Any] = {"fallback_application_name": "askgraph"}
        if "PGCONNECT_TIMEOUT" not in os.environ:
            settings["connect_timeout"] = CONNECT_SECONDS
        settings |= {name: value for name, value in given.items() if value}
        settings |= {name: value for name, value in address.options.items() if name != "schema"}
        settings["client_encoding"] = "UTF8"
        try:
            return psycopg.connect(
                psycopg.conninfo.make_conninfo("", **settings | address.secrets),
                autocommit=True,
                prepare_threshold=None,
            )
        except (psycopg.Error, UnicodeError) as error:
            cause = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:")
        # Raised out here, so that it does not carry the driver's error, which holds the password.
        raise ServerError(self.failure("Cannot connect to", cause))


class _Session:
    def __init__(self, server: Postgres, connection: Connection) -> None:
        self._server = server
        self._connection = connection
        self._seconds = SECONDS
        try:
            self._send(_BEGIN, CONNECT_SECONDS)
        except BaseException:
            connection.close()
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
        else:
            self._server.keep(self._connection)

    def _send(self, text: str, seconds: float, alone: bool = False) -> list[Row]:
        """With `alone` it uses the extended protocol, where a second statement is an error."""
        connection = self._connection
        try:
            with _hung_up_after(connection, seconds + GRACE_SECONDS):
                if not alone:
                    connection.execute(text.encode())
                    return []
                with connection.pipeline():
                    cursor = connection.execute(text.encode(errors="replace"))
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


def _close_all(connections: list[Connection]) -> None:
    for connection in connections:
        connection.close()
