"""How often a refused question's suggestions hold one that gives the expected rows.

    python -m benchmarks.suggestions EXAM SUITE [--every N]

EXAM is the folder of the question suites, whose `matching.py` compares the rows.
"""

import argparse
import json
import runpy
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

import askgraph


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.suggestions", description=__doc__)
    parser.add_argument("exam", type=Path)
    parser.add_argument("suite")
    parser.add_argument("--every", type=int, default=1, help="take each Nth question")
    options = parser.parse_args()
    matches = runpy.run_path(str(options.exam / "matching.py"))["matches"]
    load = lru_cache(1)(lambda source: askgraph.load(options.exam / "data" / source))
    lines = (options.exam / "suites" / f"{options.suite}.jsonl").read_text("utf-8").splitlines()
    outcomes: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for case in map(json.loads, lines[:: options.every]):
        knowledge = load(case["source"])
        refusal = knowledge.ask(case["question"]).refusal
        if refusal is None or "rows" not in case:
            continue
        replies = (knowledge.ask(each, limit=0).to_json() for each in refusal.suggestions[:3])
        results = (json.loads(reply, parse_float=Decimal)["rows"] for reply in replies)
        right = any(matches(x, case["rows"], case.get("ranks"), "outer" in case) for x in results)
        for code in ("all", refusal.code):
            outcomes[code].append((bool(refusal.suggestions), right))
    for code, each in sorted(outcomes.items()):
        offered, rescued = map(sum, zip(*each, strict=True))
        print(
            f"{code}: {len(each)} refused, {offered} with a suggestion, {rescued} with a right one"
        )


if __name__ == "__main__":
    main()
