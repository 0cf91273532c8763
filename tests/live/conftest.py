"""Scratch schemas on the servers that `.ci/servers` starts. Without them, the tests are skipped."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import pytest


@dataclass
class Scratch:
    """An empty schema: its URL as a source, and a connection of the test's own that may write."""

    dialect: str
    url: str
    schema: str
    run: Callable[..., list]  # takes statements, and gives the rows of the last


def server_url(dialect: str) -> str:
    variable = f"ASKGRAPH_TEST_{dialect.upper()}"
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set; `.ci/servers start DIR` starts a server for it")
    pytest.importorskip("psycopg" if dialect == "postgres" else "trino")
    return os.environ[variable]


@contextmanager
def scratch_on(dialect: str, url: str) -> Iterator[Scratch]:
    schema = f"test_{uuid.uuid4().hex[:12]}"
    if dialect == "postgres":
        import psycopg

        connection = psycopg.connect(url, autocommit=True, options=f"-c search_path={schema}")
        source = f"{url}?schema={schema}"
    else:
        import trino

        parts = urlsplit(url)
        connection = trino.dbapi.connect(
            parts.hostname, parts.port, parts.username, catalog="memory", schema=schema
        )
        source = f"{url}/memory/{schema}"

    def run(*statements: str) -> list:
        cursor, rows = connection.cursor(), []
        for statement in statements:
            cursor.execute(statement)
            rows = cursor.fetchall() if cursor.description else []
        return rows

    run(f"CREATE SCHEMA {schema}")
    try:
        yield Scratch(dialect, source, schema, run)
    finally:
        if dialect == "postgres":
            run(f"DROP SCHEMA {schema} CASCADE")
        else:
            held = f"FROM information_schema.tables WHERE table_schema = '{schema}' ORDER BY 2 DESC"
            for name, kind in run(f"SELECT table_name, table_type {held}"):
                run(f'DROP {"VIEW" if kind == "VIEW" else "TABLE"} "{name}"')
            run(f"DROP SCHEMA {schema}")
        connection.close()


@pytest.fixture(scope="module")
def new_scratch() -> Iterator[Callable[[str], Scratch]]:
    """Makes a schema on "postgres" or "trino", which lasts until the module's tests are over."""
    with ExitStack() as stack:
        yield lambda dialect: stack.enter_context(scratch_on(dialect, server_url(dialect)))


@pytest.fixture(scope="module", params=["postgres", "trino"])
def dialect(request) -> str:
    return request.param


@pytest.fixture
def scratch(new_scratch, dialect) -> Scratch:
    return new_scratch(dialect)


@pytest.fixture
def postgres(new_scratch) -> Scratch:
    return new_scratch("postgres")


NURSERY = (
    "CREATE TABLE growers AS SELECT * FROM (VALUES "
    "(1, CAST('Åsa''s Ferns' AS varchar), CAST('Malmö' AS varchar)), "
    "(2, 'Bracken & Sons', 'Leeds'), (3, 'Copse Farm', 'leeds '), (4, 'Dell Farm', 'Leeds'), "
    "(5, 'Elm–Row Growers', NULL)) AS t(grower_id, name, city)",  # noqa: RUF001
    "CREATE TABLE plants AS SELECT * FROM (VALUES "
    "(10, CAST('Maidenhair' AS varchar), 1, 12.50, DATE '2024-03-01'), "
    "(11, 'Hart''s Tongue', 1, 8.00, DATE '2024-04-11'), "
    "(12, 'Foxglove', 2, 4.25, DATE '2023-05-20'), (13, 'Teasel', 3, 3.10, NULL)"
    ") AS t(plant_id, name, grower_id, price_eur, sown_date)",
)


@pytest.fixture(scope="session")
def plant() -> Callable[[Scratch], Scratch]:
    """Fills a schema with two small tables that declare no key."""

    def fill(scratch: Scratch) -> Scratch:
        scratch.run(*NURSERY)
        return scratch

    return fill
