"""Connections to Trino, through its own client. Few of its connectors have transactions."""

import math
import os
import time
from getpass import getuser
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from trino import auth, dbapi, exceptions
from urllib3 import Retry

from askgraph.errors import ServerError, SourceError
from askgraph.graph.live.address import Address
from askgraph.graph.live.connection import (
    CONNECT_SECONDS,
    GRACE_SECONDS,
    QueryFailed,
    Row,
    Server,
)

_OPTIONS = ("SSL", "SSLTrustStorePath")  # as Trino's JDBC driver names them
_ERRORS = (exceptions.Error, exceptions.HttpError, OSError, ValueError)
# Trino's protocol asks for these to be tried again. Its client would also repeat each timeout.
_RETRY = Retry(
    total=4,
    connect=0,
    read=0,
    other=0,
    status_forcelist=(429, 502, 503, 504),
    allowed_methods=None,
    backoff_factor=0.1,
    raise_on_status=False,
    respect_retry_after_header=False,
)


class Trino(Server):
    def __init__(self, address: Address) -> None:
        super().__init__(address)
        if not address.host or len(address.path) != 2:
            raise SourceError(
                f"{address} is not of the form trino://USER@HOST:PORT/CATALOG/SCHEMA."
            )
        if not set(address.options) <= set(_OPTIONS):
            raise SourceError(
                f"A trino:// URL takes only the options {', '.join(_OPTIONS)}, recheck."
            )
        self._password = address.secrets.get("password") or os.environ.get("TRINO_PASSWORD", "")
        self._secrets.append(self._password)
        secure = address.options.get("SSL", str(bool(self._password) or address.port == "443"))
        self._secure = secure.lower() != "false"
        if self._password and not self._secure:
            raise SourceError("A password goes to Trino only over HTTPS. Remove SSL=false.")

    def begin(self) -> "_Session":
        return _Session(self)

    def connect(self, http: requests.Session, seconds: float) -> dbapi.Connection:
        address, user = self.address, self.address.user or getuser()
        return dbapi.Connection(  # type: ignore[no-untyped-call,unused-ignore]
            host=f"[{address.host}]" if ":" in address.host else address.host,
            port=int(address.port or 0) or (443 if self._secure else 8080),
            user=user,
            source="askgraph",
            http_scheme="https" if self._secure else "http",
            auth=auth.BasicAuthentication(user, self._password) if self._password else None,
            http_session=http,
            timezone="UTC",
            session_properties={"query_max_run_time": f"{math.ceil(seconds * 1000)}ms"},
            request_timeout=(CONNECT_SECONDS, seconds + GRACE_SECONDS),
            max_attempts=1,
        )


class _Adapter(HTTPAdapter):
    def __init__(self, trusted: str | None) -> None:
        super().__init__(max_retries=_RETRY)
        self._trusted = trusted

    def send(
        self, request: requests.PreparedRequest, *rest: Any, **options: Any
    ) -> requests.Response:
        """A session's own `verify` would lose to REQUESTS_CA_BUNDLE."""
        if self._trusted:
            options["verify"] = self._trusted
        return super().send(request, *rest, **options)


class _Session:
    def __init__(self, server: Trino) -> None:
        self._server = server
        self._http = requests.Session()
        adapter = _Adapter(server.address.options.get("SSLTrustStorePath"))
        for scheme in ("http://", "https://"):
            self._http.mount(scheme, adapter)

    def rows(self, query: str, seconds: float) -> list[Row]:
        server, start = self._server, time.monotonic()
        try:
            cursor = server.connect(self._http, seconds).cursor()
            cursor.execute(query.encode(errors="replace").decode())
            return list(map(tuple, cursor.fetchall()))
        except exceptions.TrinoQueryError as error:
            cause, code = error.message, error.error_name or "UNKNOWN"
        except _ERRORS as error:
            cause, code = _root(error), ""
        # Raised out here, so that they do not carry the client's error, which holds the password.
        if code == "EXCEEDED_TIME_LIMIT" and time.monotonic() - start >= seconds:
            raise server.late(seconds)
        if code:
            raise QueryFailed(server.failure("A query failed on", cause), code)
        raise ServerError(server.failure("Cannot reach", cause))

    def close(self) -> None:
        self._http.close()


def _root(error: BaseException) -> str:
    """The first cause, since each layer above it adds the address of an object."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
