import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date

import httpx
import pytest
from fastapi.testclient import TestClient

from askgraph.server.app import create_app


@pytest.fixture(scope="module")
def client(trading):
    with TestClient(create_app(trading, date(2025, 6, 30))) as client:
        yield client


@dataclass
class Service:
    process: subprocess.Popen
    client: httpx.Client

    def hear(self, words: str) -> str:
        """The next line of standard error that holds the words."""
        return next(line for line in self.process.stderr if words in line)


@pytest.fixture
def serve(program):
    """Starts `askgraph serve` on a free port. Keywords are environment variables."""

    @contextmanager
    def running(*arguments, **variables):
        with subprocess.Popen(
            [*program, "serve", *map(str, arguments), "--port", "0"],
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | variables,
            start_new_session=True,
        ) as process:
            try:
                first = process.stderr.readline()
                assert first.startswith("Listening on"), first
                url = f"http://127.0.0.1:{first.rpartition(':')[2].strip()}"
                with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                    yield Service(process, client)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    with ExitStack() as stack:
        yield lambda *arguments, **variables: stack.enter_context(running(*arguments, **variables))
