"""Fixtures for every test. No test reads or writes the user's own cache."""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

import askgraph
from askgraph.eval.cases import read_suite

ODDITIES = (
    "", " ", "?", "...", "'", '"', '""', "'s", "(((", "%", "_", "\\", "{0}", "%s", "[bold]",
    "\x00", "\x1b[2J", "\x85", "\u2028", "\u202e", "\ud800", "\U0001f375", "İß", "e\u0301", "茶",
    "²", "½", "٣", "0", "-0", "-1", "0th", "0.5", "1/0", "1e999", "NaN", "1,2,3", "$", "€5",
    "9" * 40, "9" * 5000, "0." + "0" * 200 + "1", "0000", "9999", "10000", "2024-02-30",
    "0001-01-01", "9999-12-31", "February 31", "Q5 2024", "last 99999999 years", "top 0",
    "O'Brien'; --", "x" * 100_000, "not " * 40, "of the manager " * 12, "and " * 300,
)  # fmt: skip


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
def gold(trading_folder):
    return read_suite(trading_folder / "cases.yaml")


@pytest.fixture(scope="session")
def odd_questions(gold):
    """Makes seeded one-line questions that are mangled, cut short, spliced or plain noise."""
    sound = [case.question.split() for _, case in gold.cases if case.refusal != "over_budget"]
    vocabulary = sorted({word for words in sound for word in words})

    def mangled(chance: random.Random) -> list[str]:
        words = list(chance.choice(sound))
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randint(0, len(words)), chance.choice(sound)
            words = chance.choice(
                [
                    words[:at],
                    words[:at] + words[at + 1 :],
                    words[:at] + other[chance.randrange(len(other)) :],
                    [*words[:at], chance.choice(vocabulary), *words[at:]],
                    [*words[:at], chance.choice(ODDITIES), *words[at + 1 :]],
                    [chance.choice(ODDITIES) if w[0].isdigit() else w for w in words if w],
                    chance.sample(words, len(words)),
                ]
            )
        return words

    def make(seed: int, count: int) -> list[str]:
        chance = random.Random(seed)
        return [" ".join(mangled(chance)) for _ in range(count)]

    return make


@pytest.fixture(scope="session")
def oddities() -> tuple[str, ...]:
    return ODDITIES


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
