"""Reloading, workers and shutdown."""

import os
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from askgraph.server.reloading import Origin, Watcher

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="signals, and /proc")

COUNT = {"question": "How many pets are there?"}
FRESH = {"connection": "close"}  # so that any worker may take the next request


def write(folder: Path, pets: int) -> Path:
    folder.mkdir(exist_ok=True)
    (folder / ".new").write_text("id,name\n" + "".join(f"{x},Pet {x}\n" for x in range(pets)))
    (folder / ".new").replace(folder / "pets.csv")
    return folder


def count(service) -> int:
    return service.client.post("/ask", json=COUNT, headers=FRESH).json()["rows"][0][0]


def workers_of(service) -> list[int]:
    pid = service.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(x) for x in children if b"spawn_main" in Path(f"/proc/{x}/cmdline").read_bytes()]


def test_a_change_is_loaded_once_it_has_settled_and_old_snapshots_go(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKGRAPH_CACHE", str(tmp_path / "cache"))
    origin, told = Origin(str(write(tmp_path / "data", 1)), None, "auto"), []
    watcher, served = Watcher(origin, told.append), origin.load().snapshot_id
    write(tmp_path / "data", 1)
    assert [watcher.look(served), watcher.look(served), told] == [None, None, []]
    for pets in range(2, 8):
        write(tmp_path / "data", pets)
        assert watcher.look(served) is None
        knowledge = watcher.look(served)
        assert knowledge.schema.types[0].rows == pets
        served = knowledge.snapshot_id
    assert len(list((tmp_path / "cache").glob("*.duckdb"))) == 4
    (tmp_path / "data" / "askgraph.yaml").write_text("version: [")
    assert [watcher.look(served) for _ in range(4)] == [None] * 4
    assert [each.startswith("Still serving") for each in told] == [False] * 6 + [True]


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_model_that_goes_missing_keeps_its_snapshot(tmp_path, from_the_start):
    origin, told = Origin(str(write(tmp_path, 1)), None, "auto"), []
    watcher = Watcher(origin, told.append)
    (tmp_path / "askgraph.yaml").write_text("version: 1")
    if from_the_start:
        watcher = Watcher(Origin(str(tmp_path), None, "auto"), told.append)
    else:
        assert [bool(watcher.look("first")) for _ in range(2)] == [False, True]
    (tmp_path / "askgraph.yaml").unlink()
    assert [watcher.look("served") for _ in range(3)] == [None] * 3
    assert told[-1].startswith("Still serving") and "Cannot read the model" in told[-1]


@pytest.mark.parametrize("workers", [1, 2])
def test_no_request_fails_while_the_data_changes_or_breaks(serve, tmp_path, workers):
    service = serve(write(tmp_path, 2), "--workers", workers, "--watch", 1)

    def until_three() -> set[int]:
        seen, deadline = [count(service)], time.monotonic() + 120
        while seen[-20:] != [3] * 20 and time.monotonic() < deadline:
            seen.append(count(service))
        return set(seen)

    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(until_three)
        write(tmp_path, 3)
        assert asking.result() == {2, 3}
    (tmp_path / "pets.csv").write_bytes(b"")
    assert "pets.csv" in service.hear("Still serving")
    if workers > 1:  # their successors must find the old snapshot too
        for pid in workers_of(service):
            os.kill(pid, signal.SIGKILL)
        service.hear("Replacing worker")
    assert count(service) == 3


@pytest.mark.parametrize("workers", [1, 2])
def test_a_request_under_way_is_answered_before_the_service_stops(serve, tmp_path, workers):
    service = serve(write(tmp_path, 2), "--workers", workers)
    body, address = b'{"question": "How many pets?"}', ("127.0.0.1", service.client.base_url.port)
    with socket.create_connection(address, timeout=120) as connection:
        connection.sendall(
            b"POST /ask HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
            b"expect: 100-continue\r\ncontent-length: %d\r\n\r\n" % len(body)
        )
        assert b"100 Continue" in connection.recv(1000)
        service.process.terminate()
        with pytest.raises(httpx.TransportError):
            for _ in range(10_000):
                service.client.get("/health", headers=FRESH)
        connection.sendall(body)
        assert b'"rows":[[2]]' in connection.makefile("rb").read()
    assert service.process.stderr.read() == ""  # it ends once every worker has closed it
    assert service.process.wait(120) == -signal.SIGTERM


def test_workers_end_when_their_supervisor_is_killed(serve, tmp_path):
    service = serve(write(tmp_path, 2), "--workers", 2)
    service.process.kill()
    assert service.process.stderr.read() == ""


def test_the_token_and_the_host_check_reach_each_worker(serve, tmp_path):
    service = serve(write(tmp_path, 2), "--workers", 2, ASKGRAPH_TOKEN="s3cret")
    assert service.client.post("/ask", json=COUNT).status_code == 401
    service.client.headers["authorization"] = "Bearer s3cret"
    assert count(service) == 2
    assert service.client.get("/health", headers={"host": "example.com"}).status_code == 400


def test_a_warning_beyond_loopback_without_a_token(tmp_path, monkeypatch, capsys):
    """No port is opened beyond loopback: the listener's address is only taken to be so."""
    from askgraph.cli.commands.service import serve

    monkeypatch.setattr("askgraph.server.access.is_loopback", lambda _: False)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: None)
    monkeypatch.delenv("ASKGRAPH_TOKEN", raising=False)
    serve(str(write(tmp_path, 2)), port=0, watch=0)
    assert "Set ASKGRAPH_TOKEN" in capsys.readouterr().err
    monkeypatch.setenv("ASKGRAPH_TOKEN", "s3cret")
    serve(str(tmp_path), port=0, watch=0)
    assert "ASKGRAPH_TOKEN" not in capsys.readouterr().err
