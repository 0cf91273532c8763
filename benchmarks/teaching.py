"""How far a few lessons go: each file's questions are asked in order, and a right offer is taught.

    python -m benchmarks.teaching EXAM SUITE [--lessons N]

EXAM is the folder of the question suites, whose `matching.py` compares the rows. A lesson is an
offer's phrases, where those are less than the whole question. It prints totals, and no question.
"""

import argparse
import json
import runpy
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import askgraph
from askgraph.answering.asking import answer
from askgraph.answering.reply.model import Phrase, Reply
from askgraph.answering.teaching.phrases import key_of

Case = dict[str, Any]


def taught(
    source: Path, cases: list[Case], most: int, is_right: Callable[[Reply, Case], bool]
) -> Counter[str]:
    reader, phrases, counts = askgraph.load(source)._reader, list[Phrase](), Counter[str]()

    def ask(question: str, case: Case, known: list[Phrase]) -> Reply:
        today = date.fromisoformat(case.get("today", "2026-01-01"))
        return answer(reader, question, today, 0, (), known)[0]

    refused = []
    for case in cases:
        reply = ask(case["question"], case, [])
        counts.update(questions=1, before=is_right(reply, case), after=is_right(reply, case))
        if reply.refusal is None:
            continue
        refused.append(case)
        refusal = ask(case["question"], case, phrases).refusal if phrases else reply.refusal
        for offer in refusal.offers[:3] if refusal and counts["lessons"] < most else ():
            local = offer.phrases and key_of(offer.phrases[0].say) != key_of(case["question"])
            if local and is_right(ask(offer.question, case, []), case):
                phrases += offer.phrases
                counts["lessons"] += 1
                break
    for case in refused if phrases else ():
        reply = ask(case["question"], case, phrases)
        right = is_right(reply, case)
        counts.update(after=right, misled=not right and reply.refusal is None)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.teaching", description=__doc__)
    parser.add_argument("exam", type=Path)
    parser.add_argument("suite")
    parser.add_argument("--lessons", type=int, default=8, help="the most for one file")
    options = parser.parse_args()
    matches = runpy.run_path(str(options.exam / "matching.py"))["matches"]

    def is_right(reply: Reply, case: Case) -> bool:
        rows = json.loads(reply.to_json())["rows"]
        return not reply.refusal and matches(rows, case["rows"], case.get("ranks"), "outer" in case)

    files = defaultdict(list)
    lines = (options.exam / "suites" / f"{options.suite}.jsonl").read_text("utf-8").splitlines()
    for case in (each for each in map(json.loads, lines) if "rows" in each):
        files[case["source"]].append(case)
    found = [taught(options.exam / "data" / x, files[x], options.lessons, is_right) for x in files]
    total = sum(found, Counter[str]())
    before, after = (100 * total[each] / total["questions"] for each in ("before", "after"))
    print("lessons for each file:", *(each["lessons"] for each in found))
    print(f"right at once: {before:.1f}% before, {after:.1f}% after")
    print(f"refusals that became wrong answers: {total['misled']}")


if __name__ == "__main__":
    main()
