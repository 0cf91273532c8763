import io
import sys
from typing import NamedTuple

import pytest

from askgraph.cli.main import main


class Ended(NamedTuple):
    status: int
    out: str
    err: str

    def complaint(self) -> str:
        """The one line that bad input must leave, with status 2 and nothing on standard output."""
        assert (self.status, self.out) == (2, ""), self.err
        assert self.err.startswith("askgraph: ")
        assert self.err.count("\n") == 1
        return self.err


@pytest.fixture
def call(monkeypatch, capsys):
    """Runs the command line in this process, which is quicker than starting one."""

    def run(*arguments, stdin: bytes = b"") -> Ended:
        monkeypatch.setattr(sys, "argv", ["askgraph", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it
        with pytest.raises(SystemExit) as stop:
            main()
        return Ended(stop.value.code, *capsys.readouterr())

    return run
