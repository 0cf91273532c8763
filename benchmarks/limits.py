"""The slowest questions within the limits, and a server's memory over many different ones.

    python -m benchmarks.limits [--questions 50000]

It exits 1 if a question takes over 2 s of CPU, or if the memory grows. Linux only.
"""

import argparse
import asyncio
import gc
import random
import sys
from collections.abc import Iterator
from itertools import islice
from statistics import median
from time import process_time

import askgraph
from askgraph.answering.reader import MAX_LENGTH
from askgraph.eval.cases import read_suite
from askgraph.router.meaning.costs import MAX_TOKENS
from benchmarks.service import GROWTH, SOURCE, TODAY, Client, serving, usage

SLOWEST = 2.0  # seconds of CPU
# A start, a part that is repeated, and an end. Each has very many parses, or none.
REPEATED = (
    ("", "customers in Germany or France and", "Spain"),
    ("", "the manager of", "Jonas Weidner"),
    ("List the customers", "with orders of products of suppliers in Italy or", "Japan"),
    ("total revenue", "by country and by year and", "by month"),
    ("Show the", "name, city, country and", "credit limit of the customers"),
    ("How many orders", "not in 2024 and not late and", "shipped"),
    ("", "the average of the highest", "freight"),
    ("Which products", "that cost more than Sencha or less than Matcha and", "are discontinued"),
    ("", "orders customers products", "employees"),
    ("revenue in", "2023 vs 2024 vs", "2025"),
    ("", "Corner Pantry and", "Molen Markt orders"),
    ("How many", "flurb grault orders of", "customers"),
    ("freight", "plus freight times 2 minus", "1"),
    ("top 3", "customers by revenue per", "country"),
)
SHAPES = (
    "How many orders have a freight over {number}?",
    "Which products have a list price under {number}?",
    "How many customers have a credit limit between {number} and 90000?",
    "How many orders were placed after {day}?",
    "Who is {word}?",
    'How many products have a name that contains "{word}"?',
    "average salary of employees hired before {day}",
)


def hard_questions() -> Iterator[str]:
    for start, part, end in REPEATED:
        room = min(
            (MAX_TOKENS - 12) // len(part.replace(",", " ,").split()),
            (MAX_LENGTH - 100) // (len(part) + 1),
        )
        for times in dict.fromkeys((max(room // 4, 1), room // 2, room)):
            yield " ".join((start, *[part] * times, end)).strip()


def different_questions() -> Iterator[str]:
    chance, seen = random.Random(0), set()
    while True:
        question = chance.choice(SHAPES).format(
            number=chance.randrange(1, 900_000) / 100,
            day=TODAY.fromordinal(TODAY.toordinal() - chance.randrange(20_000)),
            word="".join(chance.choices("abcdefghiklmnoprstu", k=8)).title(),
        )
        if question not in seen:
            seen.add(question)
            yield question


def slowest() -> bool:
    knowledge = askgraph.load(SOURCE)
    gc.freeze()
    gc.set_threshold(100_000)  # as the command line does

    def seconds(question: str) -> float:
        start = process_time()
        knowledge.ask(question, today=TODAY)
        return process_time() - start

    cases = read_suite(SOURCE / "cases.yaml").cases
    baseline = median(seconds(case.question) for _, case in cases[:40])
    timed = sorted(((seconds(each), each) for each in hard_questions()), reverse=True)
    print(f"Of {len(timed)} hard questions, beside the median gold case at {baseline:.3f} s:\n")
    print("| question | words | CPU |\n|---|--:|--:|")
    for taken, question in timed[:8]:
        ratio = f"{taken:.2f} s, {taken / baseline:.0f}x"
        print(f"| {question[:60]}... | {len(question.split())} | {ratio} |")
    return timed[0][0] <= SLOWEST


async def level(count: int) -> bool:
    questions, sizes = different_questions(), []
    print("\n| different questions | memory |\n|--:|--:|")
    with serving(1) as (pid, port):
        client = Client(port)
        for part in range(1, 7):
            for question in islice(questions, count // 6):
                assert await client.send(question), question
            sizes.append(usage([pid])[0])
            print(f"| {part * (count // 6):,} | {sizes[-1]:.0f} MB |", flush=True)
        client.close()
    return sizes[-1] <= GROWTH * sizes[1]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--questions", type=int, default=50_004)
    count = parser.parse_args().questions
    quick = slowest()
    sys.exit(not (asyncio.run(level(count)) and quick) if count else not quick)


if __name__ == "__main__":
    main()
