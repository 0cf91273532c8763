"""What a long build shows."""

import io
import sys
import time

import pytest

import askgraph
from askgraph.cli import progress


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_sees_progress_and_the_line_is_wiped(monkeypatch, tmp_path, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "QUIET_FOR", 0.01)
    (tmp_path / "pets.csv").write_text(f"name\nRex {terminal} {tmp_path.name}\n")
    with progress.progress():
        askgraph.load(tmp_path)
        time.sleep(0.2)
    shown = stream.getvalue()
    assert ("Writing the snapshot..." in shown and shown.endswith(" \r")) if terminal else not shown
