"""A server that goes away gives an error, never part of an answer, and is found again."""

import json
import select
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from fastapi.testclient import TestClient
from own_server import own_server

import askgraph
from askgraph.errors import ServerError
from askgraph.graph.live.address import parse_address
from askgraph.graph.live.drivers import server_at
from askgraph.server.app import create_app

QUESTION = "How many beds are there?"


@pytest.fixture
def own(postgres):
    with own_server() as server:
        yield server


def test_stopping_the_server_during_a_question(own):
    import psycopg

    beds = askgraph.load(own.url)
    asleep = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    with ThreadPoolExecutor(1) as pool, psycopg.connect(own.url, autocommit=True) as other:
        # A lock would not do: its holder may be stopped first, which lets the question finish.
        other.execute("ALTER TABLE beds RENAME TO kept")
        other.execute("CREATE VIEW beds AS SELECT kept.* FROM kept, pg_sleep(50)")
        asked = pool.submit(beds.ask, QUESTION)
        while not (asked.done() or other.execute(asleep).rowcount):
            time.sleep(0.01)
        own.do("stop")
        with pytest.raises(ServerError, match="Lost the connection"):
            asked.result()
    own.do("start")
    with psycopg.connect(own.url) as other:
        other.execute("DROP VIEW beds; ALTER TABLE kept RENAME TO beds")
    assert beds.ask(QUESTION).rows == ((3,),)


def test_each_surface_reports_a_lost_server_and_carries_on(own, program, run_askgraph):
    client = TestClient(create_app(askgraph.load(own.url)))
    command = [*program, "ask", own.url, "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as lines:

        def ask():
            lines.stdin.write(f"{QUESTION}\n".encode())
            lines.stdin.flush()
            return json.loads(lines.stdout.readline()), client.post(
                "/ask", json={"question": QUESTION}
            )

        assert ask()[0]["rows"] == [[3]]
        own.do("stop")
        line, response = ask()
        assert (response.status_code, response.json()) == (503, line)
        assert line["status"] == "error"
        assert urlsplit(own.url).password not in line["detail"]
        once = run_askgraph("ask", own.url, QUESTION)
        assert (once.returncode, once.stdout) == (2, b"")
        assert once.stderr.decode() == f"askgraph: {line['detail']}\n"
        own.do("start")
        line, response = ask()
        assert line["rows"] == response.json()["rows"] == [[3]]
    assert lines.returncode == 0


class Relay:
    """Stands between askgraph and a test server, and fails once `left` answers have passed."""

    def __init__(self, url: str) -> None:
        self._server = urlsplit(url).hostname, urlsplit(url).port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(
            "{}:{}".format(*self._server), "{}:{}".format(*self.listener.getsockname())
        )
        self.left = float("inf")
        self.silent = False  # it fails by saying nothing, rather than by hanging up
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                threading.Thread(target=self._pass, args=(client,), daemon=True).start()

    def _pass(self, client: socket.socket) -> None:
        with suppress(OSError), client, socket.create_connection(self._server) as server:
            while data := (ready := select.select([client, server], [], [])[0][0]).recv(1 << 16):
                self.left -= ready is server
                if self.left >= 0:
                    (client if ready is server else server).sendall(data)
                elif not self.silent:
                    return


@pytest.fixture
def relay(scratch):
    scratch.run("CREATE TABLE beds AS SELECT * FROM (VALUES (1), (2), (3)) AS t(bed_id)")
    made = Relay(scratch.url)
    yield made
    made.listener.shutdown(socket.SHUT_RDWR)
    made.listener.close()


def test_wherever_the_line_is_cut_the_reply_is_whole_or_an_error(relay):
    beds = askgraph.load(relay.url)
    due, errors = beds.ask("List the beds"), 0
    for answers in (0, 1, 2, 3, 5, 8, 13):
        relay.left = answers
        try:
            assert beds.ask("List the beds") == due
        except ServerError:
            errors += 1
    relay.left = float("inf")
    assert errors >= 3
    assert beds.ask("List the beds") == due


def test_a_server_that_falls_silent_is_given_up(relay, dialect, monkeypatch):
    with server_at(parse_address(relay.url)).transaction() as transaction:
        assert transaction.rows("SELECT 1") == [(1,)]
        monkeypatch.setattr(f"askgraph.graph.live.{dialect}.GRACE_SECONDS", 0.1)
        relay.left, relay.silent = 0, True
        with pytest.raises(ServerError):
            transaction.rows("SELECT 1", 0.1)
