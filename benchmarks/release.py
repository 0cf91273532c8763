"""Times this checkout against an earlier commit, on the same questions in the same run.

python -m benchmarks.release COMMIT SOURCE QUESTIONS

QUESTIONS has one a line, as text or as JSON with a `question`. SOURCE may be a server's URL.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import mean, median
from subprocess import DEVNULL, PIPE
from time import perf_counter

ROOT = Path(__file__).parent.parent
ASK = [sys.executable, "-m", "askgraph.cli", "ask"]


class Version:
    """`python -m` finds the package in the folder that it starts in."""

    def __init__(self, folder: Path, cache: Path, source: str) -> None:
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "askgraph"], check=True)
        self._folder, self._source = folder, source
        self._settings = {**os.environ, "ASKGRAPH_CACHE": str(cache)}

    def whole(self, question: str) -> float:
        start = perf_counter()
        command = [*ASK, self._source, question]
        subprocess.run(command, cwd=self._folder, env=self._settings, stdout=DEVNULL, check=False)
        return perf_counter() - start

    def start(self) -> "subprocess.Popen[str]":
        command = [*ASK, self._source, "--json"]
        return subprocess.Popen(
            command, cwd=self._folder, env=self._settings, stdin=PIPE, stdout=PIPE, text=True
        )


def _asked(process: "subprocess.Popen[str]", question: str) -> tuple[float, bool]:
    assert process.stdin and process.stdout
    start = perf_counter()
    print(question, file=process.stdin, flush=True)
    reply = process.stdout.readline()
    return perf_counter() - start, json.loads(reply)["status"] == "answered"


def _slowest(times: Sequence[float]) -> float:
    return mean(sorted(times)[-max(len(times) // 20, 1) :])


def _row(label: str, before: float, now: float) -> None:
    print(f"| {label} | {before * 1e3:,.0f} | {now * 1e3:,.0f} | {before / now:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.release", description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("source")
    parser.add_argument("questions", type=Path)
    parser.add_argument("--rounds", type=int, default=5, help="of the whole command")
    options = parser.parse_args()
    lines = options.questions.read_text("utf-8").splitlines()
    questions = [json.loads(x)["question"] if x.startswith("{") else x for x in lines if x]
    source = options.source if "://" in options.source else str(Path(options.source).resolve())
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "archive", options.commit, "askgraph"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
        versions = (
            Version(scratch, scratch / "before", source),
            Version(ROOT, scratch / "now", source),
        )
        # The first round fills the cache.
        _, *wholes = ([x.whole(questions[0]) for x in versions] for _ in range(options.rounds + 1))
        processes = [stack.enter_context(each.start()) for each in versions]
        _, *asked = ([_asked(each, x) for each in processes] for x in (questions[0], *questions))
    times = [[seconds for seconds, _ in each] for each in zip(*asked, strict=True)]
    answered = [sum(done for _, done in each) for each in zip(*asked, strict=True)]
    print(f"| ms | {options.commit} | now | times as fast |\n|---|--:|--:|--:|")
    _row("median question", *map(median, times))
    _row("mean of the slowest twentieth", *map(_slowest, times))
    _row("a whole `askgraph ask`, with a warm cache", *map(median, zip(*wholes, strict=True)))
    print(f"| answered, of {len(questions)} | {answered[0]} | {answered[1]} | |")


if __name__ == "__main__":
    main()
