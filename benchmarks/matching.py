"""How quickly and how well records are matched.

    python -m benchmarks.matching [NAMES ...]
    python -m benchmarks.matching --score SOURCE MODEL MATCHES.csv

The first invents two lists of firms, with NAMES records between them. In MATCHES.csv, each line
after the header has the keys of two records that are the same, in the order of their sources.
"""

import argparse
import csv
import os
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from askgraph.graph.snapshot import Snapshot, open_snapshot

MOST_SECONDS = 60  # for 100,000 names
MOST_GROWTH = 1.5  # of the time for one name, at ten times the names
MODEL = """version: 1
matching:
  firms: {sources: [erp, crm], phone: phone, address: street, place: city}
"""
_SYLLABLES = [start + end for start in "bdfghklmnprstvw" for end in ("a", "el", "in", "or", "us")]
_TRADES = ("Bakery", "Motors", "Foods", "Print", "Glass", "Hotel", "Freight", "Trading")

Pairs = set[tuple[str, ...]]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matching", description=__doc__)
    parser.add_argument("names", nargs="*", type=int, default=[10_000, 100_000])
    parser.add_argument("--score", nargs=3, type=Path, metavar=("SOURCE", "MODEL", "MATCHES"))
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["ASKGRAPH_CACHE"] = str(Path(scratch, "cache"))
        if options.score:
            source, model, known = options.score
            _, *rows = csv.reader(known.read_text("utf-8").splitlines())
            print(_score(open_snapshot(source, model), set(map(tuple, rows))))
        else:
            _scale(options.names, Path(scratch))


def _scale(sizes: list[int], scratch: Path) -> None:
    _invent(scratch / "warm", 100)
    open_snapshot(scratch / "warm")  # so that no size pays for the imports
    seconds = {}
    for size in dict.fromkeys(sizes):
        truth = _invent(scratch / str(size), size)
        start = time.process_time()
        snapshot = open_snapshot(scratch / str(size))
        seconds[size] = time.process_time() - start
        print(f"{size:,} names: {seconds[size]:.1f} s of CPU time; {_score(snapshot, truth)}")
    growths = [seconds[10 * size] / seconds[size] for size in seconds if 10 * size in seconds]
    for growth in growths:
        print(f"Ten times the names take {growth:.1f} times as long.")
    if seconds.get(100_000, 0) > MOST_SECONDS or max(growths, default=0) > 10 * MOST_GROWTH:
        sys.exit("That is over the target.")


def _score(snapshot: Snapshot, truth: Pairs) -> str:
    name = next(entity.name for entity in snapshot.schema.types if entity.sources)
    merged, possible = (
        {tuple(record.key for record in x.records) for x in snapshot.merges.matches(name, verdict)}
        for verdict in ("merged", "possible")
    )
    right = len(merged & truth)
    return (
        f"{len(merged):,} merged, precision {right / max(1, len(merged)):.1%}, "
        f"recall {right / max(1, len(truth)):.1%}; {len(possible):,} possible duplicates, "
        f"{len(possible & truth):,} of them true"
    )


def _invent(folder: Path, size: int) -> Pairs:
    """Half of the second list is in the first, respelt, with some fields blank or changed."""
    chance = random.Random(size)

    def word(syllables: int) -> str:
        return "".join(chance.choices(_SYLLABLES, k=syllables)).title()

    cities, streets = [word(2) for _ in range(200)], [word(2) for _ in range(2000)]

    def firm() -> list[str]:
        words = [word(chance.choice((2, 3))) for _ in range(chance.choice((1, 1, 2)))]
        return [
            " ".join((*words, chance.choice(_TRADES))),
            f"0{chance.randrange(10**9, 10**10)}",
            f"{chance.randrange(1, 300)} {chance.choice(streets)} Street",
            chance.choice(cities),
        ]

    def again(name: str, phone: str, street: str, city: str) -> list[str]:
        at = chance.randrange(1, len(name))
        names = (name.upper(), f"{name} Ltd", f"The {name}", name[:at] + name[at + 1 :])
        return [
            chance.choice(names),
            chance.choices((f"+44 {phone[1:]}", "", firm()[1]), (7, 2, 1))[0],
            chance.choices((street.replace("Street", "St."), "", firm()[2]), (7, 2, 1))[0],
            city,
        ]

    first = [firm() for _ in range(size // 2)]
    second = [firm() if at % 2 else again(*each) for at, each in enumerate(first)]
    folder.mkdir()
    (folder / "askgraph.yaml").write_text(MODEL)
    for name, rows in (("erp", first), ("crm", second)):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerow(("id", "name", "phone", "street", "city"))
            csv.writer(file).writerows((at, *row) for at, row in enumerate(rows))
    return {(str(at), str(at)) for at in range(0, len(first), 2)}


if __name__ == "__main__":
    main()
