"""What is measured. Each phase runs in a process of its own, so that its peak memory is its own."""

import json
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.questions import QUESTIONS

_DECIMALS = {
    "orders": {"freight": "DECIMAL(5, 2)"},
    "order_lines": {"unit_price": "DECIMAL(5, 2)", "discount": "DECIMAL(3, 2)"},
}
_ROUNDS = 7


def plain_import(folder: Path, database: Path) -> dict[str, Any]:
    """DuckDB's own import of the files, with money as decimals so that its sums are exact too."""
    import duckdb

    started, used = time.perf_counter(), time.process_time()
    with duckdb.connect(database) as connection:
        connection.execute("SET enable_progress_bar = false")
        for path in sorted(folder.glob("*.csv")):
            types = {"dtype": _DECIMALS[path.stem]} if path.stem in _DECIMALS else {}
            connection.read_csv(path, **types).create(path.stem)
    return {"seconds": time.perf_counter() - started, "cpu": time.process_time() - used}


def load(folder: Path, engine: str) -> dict[str, Any]:
    """From before askgraph is imported until it can answer."""
    started, used = time.perf_counter(), time.process_time()
    import askgraph

    askgraph.load(folder, engine=engine)
    return {"seconds": time.perf_counter() - started, "cpu": time.process_time() - used}


def answer(folder: Path, engine: str) -> dict[str, Any]:
    """Each question twice: the first time pays for whatever is read or indexed on first use."""
    import askgraph

    base = askgraph.load(folder, engine=engine)
    first, again = (
        [_seconds(partial(base.ask, each.text)) for each in QUESTIONS] for _ in range(2)
    )
    return {"first": first, "again": again}


def compare(folder: Path, database: Path) -> dict[str, Any]:
    """Askgraph and hand-written SQL in turn, so that a busy machine slows both alike."""
    import duckdb

    import askgraph

    base, connection = askgraph.load(folder, engine="sql"), duckdb.connect(database, read_only=True)
    connection.execute("SET enable_progress_bar = false")
    times = []
    for question in QUESTIONS:
        reply, expected = base.ask(question.text), connection.execute(question.sql).fetchall()
        if reply.status != "answered" or not _agree(reply.rows, expected):
            sys.exit(f"{question.text} gave {reply.rows or reply.text}, not {expected}")
        ours, theirs = [], []
        for _ in range(_ROUNDS):
            ours.append(_seconds(lambda text=question.text: base.ask(text).to_json()))
            theirs.append(_seconds(lambda sql=question.sql: connection.execute(sql).fetchall()))
        times.append((median(ours), median(theirs)))
    return {"times": times}


def _agree(rows: Any, expected: list[tuple[Any, ...]]) -> bool:
    """A reply may carry an entity's name beside the cells asked for."""
    return len(rows) == len(expected) and all(
        any(set(wanted) <= set(row) for row in rows) for wanted in expected
    )


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


if __name__ == "__main__":
    name, source, argument = sys.argv[1:]
    phase: Any = {each.__name__: each for each in (plain_import, load, answer, compare)}[name]
    print(json.dumps(phase(Path(source), argument) | {"megabytes": _peak_megabytes()}))
