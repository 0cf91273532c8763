"""Times questions on a live source against hand-written SQL on the same server.

Given a postgresql:// URL, it loads the trading company into a schema of its own, and drops that
afterwards. Given trino://USER@HOST:PORT/tpch/SCHEMA, it only reads.
"""

import argparse
import math
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import askgraph
from askgraph.answering.knowledge import KnowledgeBase
from askgraph.graph.live.address import parse_address
from askgraph.graph.live.drivers import server_at
from benchmarks import server_questions as asked
from benchmarks.questions import Question
from benchmarks.trading import MODEL, generate

Baseline = Callable[[str], Sequence[Sequence[Any]]]

_HEADINGS = (
    "SQL",
    "rows",
    "and reading, with `recheck`",
    "and reading, by default",
    "with evidence",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.servers", description=__doc__)
    parser.add_argument("url")
    parser.add_argument("--lines", type=int, default=10**6, help="order lines, for PostgreSQL")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--data", type=Path, default=Path("build/bench"), help="for the CSV files")
    options = parser.parse_args()
    address = parse_address(options.url)
    if address.dialect == "trino":
        _report(options.url, asked.TPCH_MODEL, asked.TPCH, _on_trino(options.url), options.rounds)
        return
    folder = options.data / str(options.lines)
    generate(folder, options.lines)
    with _trading_in_postgres(options.url, folder) as (url, baseline):
        _report(url, MODEL, asked.TRADING, baseline, options.rounds)


def _on_trino(url: str) -> Baseline:
    address = parse_address(url)
    server = server_at(address)
    schema = ".".join(f'"{part}"' for part in address.path)
    tables = (f"{x} AS (SELECT * FROM {schema}.{x})" for x in ("lineitem", "orders", "customer"))
    common = ", ".join(tables)
    return lambda sql: server.rows(f"WITH {common} {sql}")


@contextmanager
def _trading_in_postgres(url: str, folder: Path) -> Iterator[tuple[str, Baseline]]:
    import psycopg

    schema = f"askgraph_bench_{uuid.uuid4().hex[:8]}"
    settings = f"-c search_path={schema} -c jit=off"
    with psycopg.connect(url, autocommit=True, options=settings, prepare_threshold=None) as writer:
        writer.execute(f"CREATE SCHEMA {schema}")
        try:
            for name, columns in asked.TRADING_TABLES.items():
                writer.execute(f"CREATE TABLE {name} ({columns})")
                with writer.cursor().copy(f"COPY {name} FROM STDIN CSV HEADER") as copy:
                    copy.write((folder / f"{name}.csv").read_bytes())
            for name, column, target in asked.TRADING_REFERENCES:
                writer.execute(f"ALTER TABLE {name} ADD FOREIGN KEY ({column}) REFERENCES {target}")
                writer.execute(f"CREATE INDEX ON {name} ({column})")
            writer.execute(f"VACUUM ANALYZE {', '.join(asked.TRADING_TABLES)}")
            yield _with(url, f"schema={schema}"), lambda sql: writer.execute(sql).fetchall()
        finally:
            writer.execute(f"DROP SCHEMA {schema} CASCADE")


def _report(
    url: str, model: str, questions: Sequence[Question], baseline: Baseline, rounds: int
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "askgraph.yaml")
        path.write_text(model, encoding="utf-8")
        checking, trusting = (
            askgraph.load(each, model=path) for each in (url, _with(url, "recheck=3600"))
        )
    print(f"| ms | {' | '.join(_HEADINGS)} |\n|---|{'--:|' * len(_HEADINGS)}")
    ratios = []
    for question in questions:
        reply, expected = trusting.ask(question.text), baseline(question.sql)
        if reply.status != "answered" or not _agree(reply.rows, expected):
            sys.exit(f"{question.text} gave {reply.rows or reply.text}, not {expected}")
        # Both have now read it once, so no round pays for the first reading of names or keys.
        with checking._reader.transaction():
            checking._reader.read(question.text, date.today())
        timed = [_round(checking, trusting, question, baseline) for _ in range(rounds)]
        sql, checked, read, rows, whole = map(median, zip(*timed, strict=True))
        times = rows, read + rows, checked + rows, whole
        ratios.append([each / sql for each in times])
        print(f"| {question.shape} | {' | '.join(f'{x * 1e3:,.0f}' for x in (sql, *times))} |")
    middles = (f"**{median(each):.2f}**" for each in zip(*ratios, strict=True))
    print(f"| **median ratio to SQL** | | {' | '.join(middles)} |")


def _round(
    checking: KnowledgeBase, trusting: KnowledgeBase, question: Question, baseline: Baseline
) -> list[float]:
    """The seconds for the SQL, for each reading of the question, its rows, and a whole reply."""
    marks = [time.perf_counter()]
    baseline(question.sql)
    marks.append(time.perf_counter())
    for reader in (checking._reader, trusting._reader):
        with reader.transaction():
            query = reader.read(question.text, date.today())[0].query
        marks.append(time.perf_counter())
    assert query is not None
    # In a transaction of their own, so that nothing is left over from comparing rival readings.
    reader.executor.rows(query)
    marks.append(time.perf_counter())
    trusting.ask(question.text).to_json()
    marks.append(time.perf_counter())
    return [later - earlier for earlier, later in pairwise(marks)]


def _with(url: str, option: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{option}"


def _agree(rows: Any, expected: Sequence[Sequence[Any]]) -> bool:
    """A reply may carry an entity's name beside the cells asked for. A sum of floats is inexact."""

    def same(ours: Any, theirs: Any) -> bool:
        if isinstance(theirs, float) and isinstance(ours, int | Decimal):
            return math.isclose(ours, theirs)
        return bool(ours == theirs)

    return len(rows) == len(expected) and all(
        any(all(any(same(ours, theirs) for ours in row) for theirs in wanted) for row in rows)
        for wanted in expected
    )


if __name__ == "__main__":
    main()
