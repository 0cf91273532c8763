"""How long completion takes among a million names, at each keystroke of some questions.

    python -m benchmarks.completion [NAMES]

Each time is that of one `POST /complete` without the transport: completions and marks together.
The baseline is one plain search of the same names in the same run.
"""

import argparse
import os
import random
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import askgraph
from askgraph.answering.browsing.completion import Completer
from askgraph.answering.knowledge import reader_of

TARGET = 50  # ms
_TRADES = ("Foods", "Market", "Stores", "Bistro", "Trading", "and Sons")
_QUESTIONS = (
    "What is the city of {}?",
    "How many customers are in the same city as {}?",
    "show the balance of {} please",
    "Is {} a zorblat customer?",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.completion", description=__doc__)
    parser.add_argument("names", nargs="?", type=int, default=10**6)
    parser.add_argument("--data", type=Path, default=Path("build/bench"), help="for the CSV file")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    os.environ["ASKGRAPH_CACHE"] = str(options.data / "cache")
    reader = reader_of(askgraph.load(_generate(options.data, options.names)))
    start = time.perf_counter()
    completer, today = Completer(reader), date(2025, 6, 30)
    completer.hints("Ba", 2, today)
    first = time.perf_counter() - start
    timed = partial(_timed, time.process_time if options.cpu else time.perf_counter)
    chance, times = random.Random(9), []
    for question in _QUESTIONS * 3:
        name = _name(chance.randrange(options.names))
        text = question.format(name)
        times += [
            timed(partial(completer.hints, text[:end], end, today))
            for end in range(1, len(text) + 1)
        ]
        offered = completer.completions(text, text.index(name) + len(name) - 1)
        assert name in [each.text for each in offered], name
    with reader.snapshot.cursor() as cursor:
        search = "SELECT count(*) FROM _names WHERE contains(key, 'ba')"
        baseline = median(timed(partial(cursor.execute, search)) for _ in range(21))
    cuts = quantiles(times, n=100)
    print(f"{options.names:,} names, {len(times)} keystrokes; the first took {first:.1f} s")
    print(
        f"ms: median {cuts[49]:.1f}, 95% {cuts[94]:.1f}, 99% {cuts[98]:.1f}, most {max(times):.1f}"
    )
    print(f"within {TARGET} ms: {sum(each <= TARGET for each in times) / len(times):.1%}")
    print(f"one plain search: {baseline:.1f} ms; the median is {cuts[49] / baseline:.2f} of it")


def _timed(clock: Callable[[], float], work: Callable[[], object]) -> float:
    start = clock()
    work()
    return 1e3 * (clock() - start)


def _word(number: int) -> str:
    digits = (number // 50**place % 50 for place in range(4))
    return "".join("bdfgklmnrv"[x % 10] + "aeiou"[x // 10] for x in digits).capitalize()


def _name(number: int) -> str:
    return f"{_word(number * 7919)} {_TRADES[number % len(_TRADES)]}"


def _generate(data: Path, names: int) -> Path:
    path = data / f"names-{names}" / "customers.csv"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = (f"{x},{_name(x)},{_word(x % 2000)}ton,{x % 977}\n" for x in range(names))
        path.write_text("customer_id,name,city,balance\n" + "".join(rows), encoding="utf-8")
    return path


if __name__ == "__main__":
    main()
