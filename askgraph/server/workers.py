"""Runs the service in several processes, which share one socket and one snapshot in the cache.

Each worker has a pipe to the supervisor. It sends None once it is ready, or why it cannot start.
It is sent the name of each new snapshot, and stops when the pipe closes, so none is ever orphaned.
"""

import gc
import multiprocessing
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from fastapi import FastAPI

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.errors import AskgraphError
from askgraph.server.listen import GRACE, release, server_for, switch
from askgraph.server.reloading import Origin

_PAUSE = 1.0  # seconds before a worker is replaced, lest one that cannot start spin


@dataclass(frozen=True)
class Job:
    """What a worker is given. It must survive pickling."""

    origin: Origin
    make_app: Callable[[KnowledgeBase], FastAPI]
    warn: Callable[[str], None]
    listener: socket.socket


class Workers:
    def __init__(self, job: Job, snapshot_id: str) -> None:
        self._job = job
        self._snapshot_id = snapshot_id
        self._running: dict[Connection, BaseProcess] = {}
        self._lock = threading.Lock()

    def run(self, count: int, on_ready: Callable[[], None]) -> None:
        """Until SIGINT or SIGTERM, which then takes its usual course, as with one process."""
        stops: list[int] = []
        usual = {
            each: signal.signal(each, lambda number, _: stops.append(number))
            for each in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            for pipe in [self._start() for _ in range(count)]:
                if failure := _heard(pipe):
                    raise AskgraphError(f"A worker cannot start: {failure}")
            on_ready()
            while not stops:
                self._replace_the_dead(stops)
        finally:
            self._stop()
            for number, handler in usual.items():
                signal.signal(number, handler)
        signal.raise_signal(stops[0])

    def use(self, knowledge: KnowledgeBase) -> None:
        with self._lock:
            self._snapshot_id = knowledge.snapshot_id
            for pipe in self._running:
                with suppress(OSError):  # a dead worker's successor is given the name
                    pipe.send(self._snapshot_id)
        release()

    def _start(self) -> Connection:
        # A fork would copy DuckDB's locks without its threads.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with self._lock, theirs:
            process = context.Process(target=_work, args=(self._job, self._snapshot_id, theirs))
            process.start()
            self._running[ours] = process
        return ours

    def _replace_the_dead(self, stops: list[int]) -> None:
        speaking = wait(list(self._running), timeout=0.2)
        for pipe in [each for each in self._running if each in speaking]:
            if failure := _heard(pipe):
                with self._lock, pipe:
                    process = self._running.pop(pipe)
                time.sleep(_PAUSE)
                process.kill()
                process.join()
                if not stops:
                    self._job.warn(f"Replacing worker {process.pid}: {failure}")
                    self._start()

    def _stop(self) -> None:
        self._job.listener.close()
        with self._lock:
            for pipe in self._running:
                pipe.close()
        deadline = time.monotonic() + GRACE + _PAUSE
        for process in self._running.values():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()


def _heard(pipe: Connection) -> str | None:
    try:
        failure: str | None = pipe.recv()
    except (EOFError, OSError):
        return "it died."
    return failure


def _work(job: Job, snapshot_id: str, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the supervisor too
    gc.set_threshold(100_000)  # as the command line does
    try:
        app = job.make_app(job.origin.reopen(snapshot_id))
    except AskgraphError as error:
        pipe.send(str(error))
        return
    gc.freeze()
    server = server_for(app)

    def obey() -> None:
        try:
            with suppress(EOFError, OSError):
                pipe.send(None)
                while True:
                    switch(app, job.origin.reopen(pipe.recv()))
        except AskgraphError as error:
            job.warn(f"A worker cannot open the new snapshot: {error}")
        finally:
            server.should_exit = True

    threading.Thread(target=obey, daemon=True).start()
    server.run(sockets=[job.listener])
