"""Fixtures for every test. No test reads or writes the user's own cache."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

import askgraph


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKGRAPH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def trading_folder() -> Path:
    return Path(__file__).parent.parent / "examples" / "trading"


@pytest.fixture(scope="session")
def trading(trading_folder):
    return askgraph.load(trading_folder)


@pytest.fixture(scope="session")
def program() -> list[str]:
    """What starts the command line in a process of its own."""
    return [sys.executable, "-m", "askgraph.cli"]


@pytest.fixture(scope="session")
def run_askgraph(program):
    """Runs the command line to its end. Keywords other than `stdin` are environment variables."""

    def run(*arguments, stdin: bytes = b"", **variables) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [*program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            timeout=300,
            check=False,
        )

    return run
