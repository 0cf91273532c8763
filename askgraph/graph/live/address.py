"""A server's URL, taken apart so that its password is in one place and is never shown."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import parse_qsl, quote, unquote

from askgraph.errors import SourceError

Dialect = Literal["postgres", "trino"]  # as sqlglot names them, and as the extras are called

_DIALECTS: dict[str, Dialect] = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "trino": "trino",
}
_SCHEME = re.compile(r"([A-Za-z][\w+.:-]+)://")
_URL = re.compile(
    r"(?:(?P<user>[^:/?#]*)(?::(?P<password>[^/?#]*))?@)?"
    r"(?P<host>\[[0-9A-Fa-f:.]+\]|[\w.%-]*)(?::(?P<port>\d{1,5}))?"
    r"(?:/(?P<path>[^?#@]*))?(?:\?(?P<query>[^#@]*))?"
)
_SECRET_OPTIONS = ("password", "sslpassword")


@dataclass(frozen=True)
class Address:
    dialect: Dialect
    user: str
    host: str
    port: int | None
    path: tuple[str, ...]  # the database; or the catalog and the schema
    options: dict[str, str]
    secrets: dict[str, str] = field(repr=False)
    recheck: int = 0  # seconds for which what is known of names and keys is taken to hold

    def __str__(self) -> str:
        """The URL without its password and options."""
        scheme = "postgresql" if self.dialect == "postgres" else self.dialect
        user = f"{quote(self.user)}@" if self.user else ""
        host = f"[{self.host}]" if ":" in self.host else quote(self.host, safe="")
        port = f":{self.port}" if self.port else ""
        return f"{scheme}://{user}{host}{port}/{'/'.join(map(quote, self.path))}"


def is_url(source: Any) -> bool:
    return isinstance(source, str) and _SCHEME.match(source) is not None


def without_passwords(text: str) -> str:
    """For a message that may quote an argument, such as a URL given where a file belongs."""
    text = re.sub(r"(:/+[^\s:/]*:)\S*@", r"\1***@", text)
    return re.sub(r"(password=)[^\s&]+", r"\1***", text)


def parse_address(url: str) -> Address:
    """Raises `SourceError`, which quotes no part of the URL that could be a password."""
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in _DIALECTS:
        raise SourceError(f"Cannot read {scheme}:// URLs. Use postgresql:// or trino://.")
    parts = _URL.fullmatch(rest) if rest.isprintable() else None
    if not parts or int(parts["port"] or 0) > 0xFFFF or "%00" in rest:
        raise SourceError(
            f"The URL is not of the form {scheme}://USER:PASSWORD@HOST:PORT/NAME. "
            "In a password, write / ? # @ % as %2F %3F %23 %40 %25."
        )
    options = dict(parse_qsl((parts["query"] or "").replace("+", "%2B")))
    secrets = {name: options.pop(name) for name in _SECRET_OPTIONS if name in options}
    if parts["password"]:
        secrets["password"] = unquote(parts["password"])
    recheck = options.pop("recheck", "0")
    if not re.fullmatch("[0-9]{1,9}", recheck):
        raise SourceError("In a URL, recheck takes a whole number of seconds.")
    return Address(
        _DIALECTS[scheme.lower()],
        unquote(parts["user"] or ""),
        unquote(parts["host"].strip("[]")),
        int(parts["port"]) if parts["port"] else None,
        tuple(unquote(part) for part in (parts["path"] or "").split("/") if part),
        options,
        secrets,
        int(recheck),
    )
