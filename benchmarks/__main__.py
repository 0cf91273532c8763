"""Runs the benchmarks, and prints their figures as Markdown tables."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.questions import QUESTIONS
from benchmarks.trading import generate

ALLOWANCE = 0.015  # seconds for understanding the question and writing the reply


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("lines", nargs="*", type=int, help="sizes, in order lines")
    parser.add_argument("--crossover", action="store_true", help="set memory against sql instead")
    parser.add_argument("--data", type=Path, default=Path("build/bench"), help="for the CSV files")
    options = parser.parse_args()
    default = (10**3, 10**4, 3 * 10**4, 10**5) if options.crossover else (10**5, 10**6, 10**7)
    results = {}
    for lines in options.lines or default:
        print(f"{lines:,} order lines...", file=sys.stderr)
        folder = options.data / str(lines)
        generate(folder, lines)
        with tempfile.TemporaryDirectory(dir=options.data) as scratch:
            measure = _both_engines if options.crossover else _against_duckdb
            results[f"{lines:,}"] = measure(folder, Path(scratch))
    (_print_crossover if options.crossover else _print_scale)(results)


def _phase(name: str, folder: Path, argument: object, cache: Path) -> Any:
    command = [sys.executable, "-m", "benchmarks.phases", name, str(folder), str(argument)]
    variables = os.environ | {"ASKGRAPH_CACHE": str(cache)}
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"The phase {name} failed.")
    return json.loads(done.stdout)


def _against_duckdb(folder: Path, scratch: Path) -> dict[str, Any]:
    plain = scratch / "plain.duckdb"
    return {
        "import": _phase("plain_import", folder, plain, scratch),
        "load": _phase("load", folder, "sql", scratch),
        "open": _phase("load", folder, "sql", scratch),
        "answer": _phase("answer", folder, "sql", scratch),
        "times": _phase("compare", folder, plain, scratch)["times"],
    }


def _both_engines(folder: Path, scratch: Path) -> dict[str, Any]:
    _phase("load", folder, "sql", scratch)
    return {
        engine: _phase("load", folder, engine, scratch) | _phase("answer", folder, engine, scratch)
        for engine in ("memory", "sql")
    }


def _print_scale(results: dict[str, Any]) -> None:
    def row(label: str, cell: Any) -> list[str]:
        return [label, *map(cell, results.values())]

    def ratios(result: Any) -> list[float]:
        return [max(0, ours - ALLOWANCE) / theirs for ours, theirs in result["times"]]

    _table(
        ["order lines", *results],
        [
            row("against SQL, median", lambda r: f"{median(ratios(r)):.2f}"),
            row("against SQL, worst", lambda r: f"{max(ratios(r)):.2f}"),
            row("DuckDB's import, s", lambda r: f"{r['import']['seconds']:.2f}"),
            row("first load, s", lambda r: f"{r['load']['seconds']:.2f}"),
            row("against import", lambda r: f"{r['load']['seconds'] / r['import']['seconds']:.1f}"),
            row(
                "against import, CPU time", lambda r: f"{r['load']['cpu'] / r['import']['cpu']:.1f}"
            ),
            row("opening again, s", lambda r: f"{r['open']['seconds']:.2f}"),
            row("peak loading, MB", lambda r: f"{r['load']['megabytes']:,.0f}"),
            row("peak answering, MB", lambda r: f"{r['answer']['megabytes']:,.0f}"),
            row("all questions, first time, s", lambda r: f"{sum(r['answer']['first']):.2f}"),
            row("all questions, s", lambda r: f"{sum(ours for ours, _ in r['times']):.2f}"),
        ],
    )
    rows = []
    for place, question in enumerate(QUESTIONS):
        pairs = (result["times"][place] for result in results.values())
        cells = [f"{ours * 1e3:.0f} / {theirs * 1e3:.1f}" for ours, theirs in pairs]
        rows.append([question.shape, *cells, f"{ratios([*results.values()][-1])[place]:.2f}"])
    _table(["ms, askgraph / SQL", *results, "last ratio"], rows)


def _print_crossover(results: dict[str, Any]) -> None:
    def cells(found: Any) -> list[str]:
        times = median(found["again"]), sum(found["again"]) / len(QUESTIONS)
        return [f"{found['seconds']:.2f}", *(f"{each * 1e3:.0f}" for each in times)]

    _table(
        ["order lines", "engine", "opening, s", "median, ms", "mean, ms", "peak, MB"],
        (
            [lines, engine, *cells(found), f"{found['megabytes']:.0f}"]
            for lines, engines in results.items()
            for engine, found in engines.items()
        ),
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |")


main()
