"""Times whole questions on small and wide schemas, each against a baseline in the same run.

python -m benchmarks.understanding
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from subprocess import PIPE
from time import perf_counter

import sqlglot
from ruamel.yaml import YAML

ASK = [sys.executable, "-m", "askgraph.cli", "ask"]
TRADING = Path(__file__).parent.parent / "examples" / "trading"
QUERY = (
    "SELECT c.name, sum(l.price * l.quantity) FROM customers c JOIN orders o ON o.customer = c.id"
    " JOIN lines l ON l.sale = o.id WHERE o.day >= '2024-01-01' GROUP BY 1 ORDER BY 2 DESC LIMIT 5"
)
FIRST = "amber brass cedar delta ember flint granite harbor ivory jade kelp lunar maple nickel"
FIRST += " onyx pearl quartz river slate topaz umber velvet willow yarrow zinc"
SECOND = "anchor barrel cabin depot engine ferry garden helmet island jacket kettle ladder mirror"
SECOND += " needle orchard pillar quarry rocket saddle tunnel"


def _seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return median(times)


def _wide(path: Path) -> list[str]:
    """Writes 500 tables that form a tree, and gives questions about them."""
    names = [" ".join(pair) for pair in product(FIRST.split(), SECOND.split())]
    tables = [name.replace(" ", "_") for name in names]
    with closing(sqlite3.connect(path)) as database, database:
        for place, table in enumerate(tables):
            parent = tables[(place - 1) // 3] if place else None
            link = f", {parent}_id INTEGER REFERENCES {parent}" if parent else ""
            columns = f"id INTEGER PRIMARY KEY, name TEXT, weight REAL{link}"
            database.execute(f"CREATE TABLE {table} ({columns})")
            for row in range(1, 6):
                cells = (row, f"N{place}x{row}", row * 1.5, 1 + row % 3)[: 4 if parent else 3]
                database.execute(f"INSERT INTO {table} VALUES {cells}")
    questions = []
    for place in range(1, 500, 50):
        child, parent = names[place], names[(place - 1) // 3]
        questions += [
            f"Which {parent} has the most {child}s?",
            f"Show the name and weight of the {child}s with a weight over 3",
            f"average weight of {child}s by {parent}",
        ]
    return questions


def _report(label: str, source: Path, questions: Sequence[str]) -> None:
    """From a line written to its reply read. Each question is new to the process that answers."""
    times, baselines, answered = [], [], 0
    with subprocess.Popen([*ASK, source, "--json"], stdin=PIPE, stdout=PIPE, text=True) as process:

        def ask(question: str) -> str:
            assert process.stdin and process.stdout
            print(question, file=process.stdin, flush=True)
            return str(process.stdout.readline())

        ask("hello")  # waits for the start
        for question in questions:
            start = perf_counter()
            reply = ask(question)
            times.append(perf_counter() - start)
            answered += json.loads(reply)["status"] == "answered"
            baselines.append(_seconds(lambda: sqlglot.parse_one(QUERY).sql()))
    baseline = median(baselines)
    figures = median(times), quantiles(times, n=100, method="inclusive")[-1]
    cells = " | ".join(f"{each * 1000:.0f} ms, {each / baseline:.0f}x" for each in figures)
    print(f"| {label}, {answered} of {len(questions)} answered | {cells} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ASKGRAPH_CACHE"] = scratch
        print("The ratios are to sqlglot parsing and writing one query.\n")
        print("| question to reply | median | 99th percentile |\n|---|--:|--:|")
        cases = YAML(typ="safe").load(TRADING / "cases.yaml")["cases"]
        _report("trading example", TRADING, [case["question"] for case in cases])
        wide = Path(scratch) / "wide.sqlite"
        _report("500 tables", wide, _wide(wide))
        run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
        ask = [*ASK, str(TRADING), "suppliers in Japan"]
        process = _seconds(partial(run, ask), runs=5)
        imports = _seconds(partial(run, [sys.executable, "-c", "import duckdb, networkx"]), runs=5)
        print(
            f"\nOne warm `askgraph ask` takes {process:.2f} s, {process / imports:.1f}x importing"
        )
        print("DuckDB and networkx.")


if __name__ == "__main__":
    main()
