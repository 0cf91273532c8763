"""How well inference recovers the foreign keys of databases whose declarations are removed.

    python -m benchmarks.keys FOLDER [--show]

FOLDER holds SQLite files. The unit is a column and the table it refers to. A database that declares
no foreign key has nothing to compare with, and is left out.
"""

import argparse
import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from askgraph.graph.snapshot import open_snapshot

Place = tuple[str, str]  # a table and a column, in lower case


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.keys", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list each difference")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with TemporaryDirectory() as scratch:
        os.environ["ASKGRAPH_CACHE"] = str(Path(scratch, "cache"))
        for path in sorted(options.folder.glob("*.sqlite")):
            bare = Path(scratch, path.name)
            if declared := _strip(path, bare):
                counts["databases"] += 1
                for verdict, (table, column), target in _compare(declared, bare):
                    counts[verdict] += 1
                    if options.show and verdict != "recovered":
                        print(f"{verdict}: {path.stem} {table}.{column} -> {target}")
    if not counts:
        parser.error(f"no .sqlite file in {options.folder} declares a foreign key")
    right = counts["recovered"]
    proposed = max(1, right + counts["implied"] + counts["undeclared"] + counts["contradicted"])
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    print(f"recall {right / (right + counts['missed']):.1%}, precision {right / proposed:.1%}")
    print(f"precision with the implied as right {(right + counts['implied']) / proposed:.1%}")


def _strip(path: Path, bare: Path) -> dict[Place, set[Place]]:
    """Copies the rows alone, and gives what each column was declared to refer to."""
    declared: dict[Place, set[Place]] = {}
    with closing(sqlite3.connect(bare.as_uri(), uri=True)) as database:
        database.execute("ATTACH ? AS whole", (f"{path.resolve().as_uri()}?immutable=1",))
        for (table,) in database.execute(
            "SELECT name FROM whole.sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        ).fetchall():
            name = '"' + table.replace('"', '""') + '"'
            keys = database.execute(f"PRAGMA whole.foreign_key_list({name})").fetchall()
            for _, _, target, column, far, *_ in keys:
                place = (target.lower(), (far or "").lower())
                declared.setdefault((table.lower(), column.lower()), set()).add(place)
            database.execute(f"CREATE TABLE main.{name} AS SELECT * FROM whole.{name}")
    return declared


def _compare(declared: dict[Place, set[Place]], bare: Path) -> list[tuple[str, Place, str]]:
    wanted = {(place, target) for place, ends in declared.items() for target, _ in ends}
    found = {
        ((relation.source.lower(), column.lower()), relation.target.lower())
        for relation in open_snapshot(bare).schema.relations
        for column in relation.columns
    }
    verdicts = []
    for place, target in sorted(wanted | found):
        if (place, target) in wanted:
            verdict = "recovered" if (place, target) in found else "missed"
        elif place not in declared:
            verdict = "undeclared"
        else:
            verdict = "implied" if target in _reached(place, declared) else "contradicted"
        verdicts.append((verdict, place, target))
    return verdicts


def _reached(start: Place, declared: dict[Place, set[Place]]) -> set[str]:
    """The tables that a chain of declared keys leads to."""
    seen: set[Place] = set()
    ahead = {start}
    while ahead := {end for place in ahead for end in declared.get(place, ())} - seen:
        seen |= ahead
    return {table for table, _ in seen}


if __name__ == "__main__":
    main()
