"""URLs, passwords, and what a connection lets through."""

import socket
import subprocess
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import pytest

from askgraph.errors import ServerError, SourceError
from askgraph.graph.live.address import parse_address, without_passwords
from askgraph.graph.live.connection import QueryFailed, QueryTimeout
from askgraph.graph.live.drivers import server_at

SECRET = "tr0ub4dor"
SLOW = {"postgres": "SELECT pg_sleep(30)", "trino": "SELECT sum(tax) FROM tpch.sf1000.lineitem"}


def server_of(url):
    return server_at(parse_address(url))


def told(error: BaseException) -> str:
    """All that a traceback could show, with the errors that it was told to leave out."""
    inner = error.__cause__ or error.__context__
    return "".join(traceback.format_exception(error)) + repr(error) + (told(inner) if inner else "")


@pytest.fixture
def closed_port():
    """A port of the test's own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("url", "password"),
    [
        (f"postgresql://ann:{SECRET}@db.example:6432/shop", SECRET),
        (f"postgres://ann:{SECRET}%2F%3F@db.example:6432/shop?sslmode=require", f"{SECRET}/?"),
        (f"postgresql://ann:a@{SECRET}@db.example:6432/shop", f"a@{SECRET}"),
        (f"postgresql://ann@db.example:6432/shop?password={SECRET}+1", f"{SECRET}+1"),
    ],
)
def test_an_address_is_shown_without_its_password(url, password):
    address = parse_address(url)
    assert address.secrets == {"password": password}
    assert str(address) == "postgresql://ann@db.example:6432/shop"
    assert SECRET not in repr(address) + without_passwords(f"Cannot read {url}: no such file.")


@pytest.mark.parametrize(
    "url",
    [
        f"postgresql://ann:{SECRET}/x@db.example/shop",
        f"postgresql://ann:123/{SECRET}@db.example/shop",
        f"postgresql://ann:{SECRET}#x@db.example/shop",
        f"postgresql://ann:12?{SECRET}@db.example/shop",
        f"postgresql://ann:{SECRET}",
        f"postgresql://ann:{SECRET}@db.example:99999/shop",
        f"postgresql://ann:{SECRET}\n@db.example/shop",
        f"postgresql://ann:{SECRET}@db.example/shop?recheck=soon",
        f"mysql://ann:{SECRET}@db.example/shop",
        f"jdbc:postgresql://db.example/shop?password={SECRET}",
    ],
)
def test_a_bad_url_is_not_quoted(url):
    with pytest.raises(SourceError, match="URL") as caught:
        parse_address(url)
    assert SECRET not in told(caught.value)


@pytest.mark.parametrize(
    ("url", "module", "extra"),
    [
        ("postgresql://db.example/a", "psycopg", "postgres"),
        ("trino://db.example/a/b", "trino", "trino"),
    ],
)
def test_a_missing_driver_names_its_extra(url, module, extra):
    code = (
        f"import sys; sys.modules[{module!r}] = None\n"
        "from askgraph.graph.live import address, drivers\n"
        f"drivers.server_at(address.parse_address({url!r}))"
    )
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).stderr
    assert f"needs the extra askgraph[{extra}]" in error.decode().splitlines()[-1]


@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        ("/tpch", "CATALOG/SCHEMA"),
        ("/a/b?role=x", "options"),
        ("/a/b?SSL=false", "only over HTTPS"),
    ],
)
def test_a_trino_url_is_checked_before_connecting(ending, problem):
    pytest.importorskip("trino")
    with pytest.raises(SourceError, match=problem):
        server_of(f"trino://ann:{SECRET}@db.example{ending}")


@pytest.mark.parametrize(
    ("scheme", "module", "path"), [("postgresql", "psycopg", "a"), ("trino", "trino", "a/b")]
)
def test_no_server_is_one_line_without_the_password(scheme, module, path, closed_port):
    pytest.importorskip(module)
    with pytest.raises(ServerError, match="Connection refused") as caught:
        server_of(f"{scheme}://ann:{SECRET}@127.0.0.1:{closed_port}/{path}").rows("SELECT 1")
    assert "\n" not in str(caught.value)
    assert SECRET not in told(caught.value)


def test_the_password_may_come_from_the_environment(postgres, monkeypatch):
    password = urlsplit(postgres.url).password
    bare = postgres.url.replace(f":{password}@", "@")
    monkeypatch.setenv("PGPASSWORD", password)
    assert server_of(bare).rows("SELECT 1") == [(1,)]
    monkeypatch.setenv("PGPASSWORD", SECRET)
    with pytest.raises(ServerError, match="password authentication failed") as caught:
        server_of(bare).rows("SELECT 1")
    assert SECRET not in told(caught.value)


def test_only_one_query_is_sent_at_a_time(scratch):
    scratch.run("CREATE TABLE notes AS SELECT 1 AS n")
    server = server_of(scratch.url)
    table = f"{'memory.' * (scratch.dialect == 'trino')}{scratch.schema}.notes"
    with pytest.raises(ValueError, match="only queries"):
        server.rows(f"DROP TABLE {table}")
    with pytest.raises(QueryFailed):
        server.rows(f"SELECT 1; COMMIT; DROP TABLE {table}")
    assert server.rows(f"SELECT n FROM {table}") == [(1,)]


def test_postgres_itself_refuses_a_query_that_writes(postgres):
    postgres.run("CREATE TABLE notes AS SELECT 1 AS n")
    gone = f"WITH gone AS (DELETE FROM {postgres.schema}.notes RETURNING n) SELECT * FROM gone"
    with pytest.raises(QueryFailed, match="read-only transaction"):
        server_of(postgres.url).rows(gone)
    assert postgres.run("SELECT n FROM notes") == [(1,)]


def test_a_slow_query_is_given_up_and_the_next_one_runs(scratch):
    with server_of(scratch.url).transaction() as transaction:
        with pytest.raises(QueryTimeout, match=r"0\.5 seconds"):
            transaction.rows(SLOW[scratch.dialect], 0.5)
        assert transaction.rows("SELECT 2") == [(2,)]


def test_a_transaction_sees_one_state_even_after_a_failure(postgres):
    postgres.run("CREATE TABLE notes AS SELECT 1 AS n")
    server, count = server_of(postgres.url), f"SELECT count(*) FROM {postgres.schema}.notes"
    with server.transaction():
        assert server.rows(count) == [(1,)]
        postgres.run("INSERT INTO notes VALUES (2)")
        with pytest.raises(QueryFailed):
            server.rows("SELECT 1 / 0")
        assert server.rows(count) == [(1,)]
    assert server.rows(count) == [(2,)]


def test_a_kept_connection_that_was_lost_is_replaced(postgres):
    server = server_of(postgres.url)
    [(backend,)] = server.rows("SELECT pg_backend_pid()")
    assert server.rows("SELECT pg_backend_pid()") == [(backend,)]
    postgres.run(f"SELECT pg_terminate_backend({backend}, 10000)")
    assert server.rows("SELECT pg_backend_pid()") != [(backend,)]


def test_a_transaction_that_was_lost_is_not_taken_up_again(postgres):
    server = server_of(postgres.url)
    with server.transaction():
        [(backend,)] = server.rows("SELECT pg_backend_pid()")
        postgres.run(f"SELECT pg_terminate_backend({backend}, 10000)")
        for _ in range(2):
            with pytest.raises(ServerError, match="Lost the connection"):
                server.rows("SELECT 1")
    assert server.rows("SELECT 1") == [(1,)]


def test_a_url_is_read_as_libpq_reads_it(postgres, closed_port):
    assert parse_address("postgresql://db.example/a?ssl=true").options == {"sslmode": "require"}
    several = postgres.url.replace("@", f"@127.0.0.1:{closed_port},")
    assert server_of(f"{several}&target_session_attrs=any").rows("SELECT 1") == [(1,)]
    assert f"@127.0.0.1:{closed_port},127.0.0.1:" in str(parse_address(several))
    with pytest.raises(SourceError, match="has no option sslmood"):
        parse_address(f"{postgres.url}&sslmood=require")


def test_a_busy_trino_is_asked_again():
    pytest.importorskip("trino")
    statuses = [503, 502, 200]
    column = '{"name":"n","type":"bigint","typeSignature":{"rawType":"bigint","arguments":[]}}'
    body = f'{{"id":"q","infoUri":"","stats":{{}},"columns":[{column}],"data":[[1]]}}'.encode()

    class Busy(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(statuses.pop(0))
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Busy) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        try:
            server = server_of(f"trino://ann@127.0.0.1:{mock.server_port}/a/b")
            assert (server.rows("SELECT 1"), statuses) == ([(1,)], [])
        finally:
            mock.shutdown()


def test_the_urls_trust_store_wins_over_the_environments(monkeypatch, closed_port):
    pytest.importorskip("trino")
    trusted = []

    def send(self, request, **options):
        trusted.append(options["verify"])
        raise OSError("not sent")

    monkeypatch.setattr("requests.adapters.HTTPAdapter.send", send)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "others.pem")
    url = f"trino://ann@127.0.0.1:{closed_port}/a/b?SSL=true&SSLTrustStorePath=ours.pem"
    with pytest.raises(ServerError, match="not sent"):
        server_of(url).rows("SELECT 1")
    assert trusted == ["ours.pem"]
