"""Who may use the service, and what a browser may do with its responses."""

import hashlib
import hmac
import ipaddress
import re
from dataclasses import dataclass, field, replace

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askgraph.errors import AskgraphError

TOKEN_VARIABLE = "ASKGRAPH_TOKEN"
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",  # a link to the page holds its question
    "cache-control": "no-store",
}
_NAME = r"\[[0-9a-f:.]+\]|[a-z0-9._-]+"
_OPEN = re.compile(r"/|/health|/page/[^/]+")  # these hold none of the data


@dataclass(frozen=True)
class Access:
    token: str | None = field(default=None, repr=False)
    hosts: tuple[str, ...] | None = None  # besides loopback's own names; None allows any
    origins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # An empty token is more often a script's mistake than a wish to have none.
        if self.token is not None and not re.fullmatch("[!-~]+", self.token):
            raise AskgraphError(
                f"{TOKEN_VARIABLE} must be visible ASCII, without spaces, and not empty."
            )
        for host in self.hosts or ():
            if not re.fullmatch(_NAME, host):
                raise AskgraphError(f"{host!r} is not a host name like data.example.com.")
        for origin in self.origins:
            if not re.fullmatch(rf"https?://({_NAME})(:\d+)?", origin):
                raise AskgraphError(f"{origin!r} is not an origin like https://app.example.com.")

    def on_loopback(self, host: str) -> "Access":
        """With the Host check on, and the name that the service listens by allowed."""
        own = [host.lower()] if re.fullmatch(_NAME, host.lower()) else []
        return replace(self, hosts=(*(self.hosts or ()), *own))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


class HostCheck:
    """Stops a site from reaching the port by pointing a name of its own at this machine."""

    def __init__(self, app: ASGIApp, hosts: tuple[str, ...]) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        given = Headers(scope=scope).getlist("host") if scope["type"] == "http" else []
        refusal = "The Host header is not this server's. `serve --allow-host NAME` allows another."
        app = self._app if all(map(self._allows, given)) else _error(400, refusal)
        await app(scope, receive, send)

    def _allows(self, header: str) -> bool:
        host = re.fullmatch(rf"({_NAME})(:\d*)?", header.lower())
        return host is not None and (is_loopback(host[1]) or host[1] in self._hosts)


class TokenCheck:
    """Decides before any of the body is read."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._digest = _digest(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and not _OPEN.fullmatch(scope["path"]):
            scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
            right = hmac.compare_digest(_digest(token.strip(" ")), self._digest)
            if not right or scheme.lower() != "bearer":
                app = _error(401, "Send the server's token as `Authorization: Bearer TOKEN`.")
                app.headers["www-authenticate"] = "Bearer"
        await app(scope, receive, send)


class SafeHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._headers = [(name.encode(), value.encode()) for name, value in HEADERS.items()]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self._headers]
            await send(message)

        await self._app(scope, receive, with_headers)


def _digest(token: str) -> bytes:
    """Digests have one length, so the time that a comparison takes does not tell the token's."""
    return hashlib.sha256(token.encode()).digest()


def _error(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
