"""Shows on standard error what a long build is doing. A quick one shows nothing."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from askgraph.cli.printable import printable

QUIET_FOR = 2.0  # seconds


class _Latest(logging.Handler):
    step = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.step = printable(record.getMessage())


@contextmanager
def progress() -> Iterator[None]:
    """Only a terminal is written to, so that a script finds nothing but errors there."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    logger, latest, done = logging.getLogger("askgraph.progress"), _Latest(), threading.Event()
    started = time.monotonic()

    def show() -> None:
        shown = ""
        while not done.wait(QUIET_FOR / 4 if shown else QUIET_FOR):
            step = latest.step[:60] or "Checking the source"
            line = f"{step}... {time.monotonic() - started:.0f} s"
            print(f"\r{line:{len(shown)}}", end="", file=sys.stderr, flush=True)
            shown = line
        if shown:
            print(f"\r{'':{len(shown)}}\r", end="", file=sys.stderr, flush=True)

    logger.setLevel(logging.INFO)
    logger.addHandler(latest)
    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        logger.removeHandler(latest)
