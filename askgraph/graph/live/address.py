"""A server's URL, taken apart so that its password is in one place and is never shown."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Literal
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from askgraph.errors import SourceError

Dialect = Literal["postgres", "trino"]  # as sqlglot names them, and as the extras are called

_DIALECTS: dict[str, Dialect] = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "trino": "trino",
}
_SCHEME = re.compile(r"([A-Za-z][\w+.:-]+)://")
_PORTS = re.compile(r"\d{0,5}(,\d{0,5})*")
_OWN_OPTIONS = ("schema", "recheck")  # which libpq does not know
_SECRET_OPTIONS = ("password", "sslpassword")


@dataclass(frozen=True)
class Address:
    dialect: Dialect
    user: str
    host: str  # for PostgreSQL, perhaps several with commas between, as the ports
    port: str
    path: tuple[str, ...]  # the database; or the catalog and the schema
    options: dict[str, str]
    secrets: dict[str, str] = field(repr=False)
    recheck: int = 0  # seconds for which what is known of names and keys is taken to hold

    def __str__(self) -> str:
        """The URL without its password and options."""
        scheme = "postgresql" if self.dialect == "postgres" else self.dialect
        user = f"{quote(self.user)}@" if self.user else ""
        hosts = [f"[{x}]" if ":" in x else quote(x, safe="") for x in self.host.split(",")]
        ports = zip_longest(hosts, self.port.split(","), fillvalue="")
        places = ",".join(f"{host}:{port}" if port else host for host, port in ports)
        return f"{scheme}://{user}{places}/{'/'.join(map(quote, self.path))}"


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
    dialect, parts = _DIALECTS[scheme.lower()], None
    authority, later = re.split("(?=[/?]|$)", rest, maxsplit=1)
    # A password with a bare / or ? would be taken for a port or a name, and then be shown.
    if rest.isprintable() and "@" not in later and "#" not in rest and "%00" not in rest:
        authority = authority.replace("@", "%40", max(authority.count("@") - 1, 0))
        with suppress(ValueError):
            parts = (_libpq_parts if dialect == "postgres" else _web_parts)(authority + later)
    ports = parts.pop("port", "") if parts else ""
    sound = _PORTS.fullmatch(ports) and all(int(x or 0) <= 0xFFFF for x in ports.split(","))
    if parts is None or not sound:
        raise SourceError(
            f"The URL is not of the form {scheme}://USER:PASSWORD@HOST:PORT/NAME. "
            "In a password, write / ? # @ % as %2F %3F %23 %40 %25."
        )
    secrets = {name: parts.pop(name) for name in _SECRET_OPTIONS if name in parts}
    recheck = parts.pop("recheck", "0")
    if not re.fullmatch("[0-9]{1,9}", recheck):
        raise SourceError("In a URL, recheck takes a whole number of seconds.")
    user, host, name = (parts.pop(each, "") for each in ("user", "host", "dbname"))
    path = tuple(unquote(part) for part in later.partition("?")[0].split("/") if part)
    path = (name,) if name and len(path) < 2 else path
    return Address(dialect, user, host, ports, path, parts, secrets, int(recheck))


def missing_driver(dialect: Dialect) -> SourceError:
    return SourceError(
        f"Reading this URL needs the extra askgraph[{dialect}]. "
        f"In askgraph's folder, run: pip install '.[{dialect}]'"
    )


def _options(query: str) -> dict[str, str]:
    return dict(parse_qsl(query.replace("+", "%2B")))


def _libpq_parts(rest: str) -> dict[str, str]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise missing_driver("postgres") from None
    place, _, query = rest.partition("?")
    own = {name: value for name, value in _options(query).items() if name in _OWN_OPTIONS}
    others = "&".join(x for x in query.split("&") if x.partition("=")[0] not in (*own, ""))
    try:
        found = conninfo_to_dict(f"postgresql://{place}{'?' * bool(others)}{others}")
    except ProgrammingError as error:
        unknown = re.search(r'invalid URI query parameter: "(\w{1,40})"', str(error))
    else:
        return {name: str(value) for name, value in found.items()} | own
    if unknown:
        raise SourceError(f"A postgresql:// URL has no option {unknown[1]}.")
    raise ValueError


def _web_parts(rest: str) -> dict[str, str]:
    url = urlsplit(f"//{rest}")
    given = {"user": url.username, "password": url.password, "host": url.hostname}
    given["port"] = str(url.port or "")
    return _options(url.query) | {name: unquote(x) for name, x in given.items() if x}
