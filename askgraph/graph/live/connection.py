"""All that askgraph asks of a server: queries, in a read-only transaction, each with a timeout."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from askgraph.errors import ServerError
from askgraph.graph.live.address import Address

SECONDS = 60.0  # for one query, unless its caller allows less
CONNECT_SECONDS = 10
GRACE_SECONDS = 5  # after a timeout, for the server to say so before it is given up

Row = tuple[Any, ...]

_QUERY = re.compile(r"[\s(]*(SELECT|WITH|VALUES)\b", re.IGNORECASE)


class QueryTimeout(ServerError):
    """The server gave a query up at its time limit. The transaction goes on."""


class QueryFailed(ServerError):
    """The server declined or failed a query. The transaction goes on."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code  # PostgreSQL's SQLSTATE, or the name of Trino's error


class Session(Protocol):
    """One driver's open transaction."""

    def rows(self, query: str, seconds: float) -> list[Row]: ...

    def close(self) -> None: ...


class Transaction:
    """Begins with its first query, so a question that needs no data costs the server nothing."""

    def __init__(self, server: "Server") -> None:
        self.memo: dict[object, Any] = {}  # for what is true only of this view of the data
        self._server = server
        self._session: Session | None = None

    def rows(self, query: str, seconds: float = SECONDS) -> list[Row]:
        """Every row of one query, or a `ServerError`: never some of the rows."""
        if not _QUERY.match(query):
            raise ValueError("only queries are sent to a server")
        if self._session is None:
            self._session = self._server.begin()
        return self._session.rows(query, max(seconds, 0.001))

    def close(self) -> None:
        if self._session is not None:
            self._session.close()


class Server(ABC):
    """Safe to share between threads."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.dialect = address.dialect
        self.encoding = "utf-8"  # of its text, as is known once it has been connected to
        self._secrets = list(address.secrets.values())
        self._thread = threading.local()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """The thread's transaction. An inner one is the outer one, so a reply has only one."""
        current: Transaction | None = getattr(self._thread, "transaction", None)
        if current is not None:
            yield current
            return
        self._thread.transaction = current = Transaction(self)
        try:
            yield current
        finally:
            self._thread.transaction = None
            current.close()

    def rows(self, query: str, seconds: float = SECONDS) -> list[Row]:
        with self.transaction() as transaction:
            return transaction.rows(query, seconds)

    @abstractmethod
    def begin(self) -> Session:
        """Raises `ServerError`."""

    def failure(self, what: str, cause: object) -> str:
        """One line for an error, with the driver's or the server's words and no password."""
        text = str(cause)
        for secret in filter(None, self._secrets):
            text = text.replace(secret, "***")
        line = " ".join(text.strip().partition("\n")[0].split())[:300].rstrip(".")
        return f"{what} {self.address}: {line}."

    def late(self, seconds: float) -> QueryTimeout:
        return QueryTimeout(f"A query on {self.address} passed its limit of {seconds:g} seconds.")
