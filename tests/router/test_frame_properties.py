"""On invented businesses: slots may come in any order, and a split's parts add up to the whole."""

import csv
import random
from datetime import date, timedelta
from itertools import permutations

import pytest

import askgraph

# The events, who does them, who they are for, a kind with its values, and an amount.
BUSINESSES = [
    ("booking", "guide", "school", "tour", ("Caves", "Harbour", "Glacier"), "fee"),
    ("claim", "assessor", "broker", "peril", ("Flood", "Theft", "Hail"), "amount"),
    ("lesson", "tutor", "pupil", "instrument", ("Oboe", "Cello", "Harp"), "charge"),
    ("delivery", "driver", "store", "vehicle", ("Van", "Lorry", "Bicycle"), "cost"),
]
NAMES = ("Abara", "Bexley", "Corso", "Dunmore"), ("Elmfield", "Farrow", "Gantry", "Holt")
COUNTRIES = ("Norway", "Chile", "Kenya", "Japan")
STATUSES = ("Cancelled", "Completed", "Pending")
PERIODS = {
    "in 2024": lambda day: day.year == 2024,
    "in 2023 and 2024": lambda day: day.year in (2023, 2024),
    "since March 2024": lambda day: day >= date(2024, 3, 1),
    "last year": lambda day: day.year == 2024,
}


def plural(noun):
    return noun[:-1] + "ies" if noun.endswith("y") else noun + "s"


def write(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture(scope="module", params=range(len(BUSINESSES)))
def business(request, tmp_path_factory):
    """Even ones are three tables, whose people have dates of their own. Odd ones are one sheet."""
    words = event, doer, party, kind, kinds, amount = BUSINESSES[request.param]
    rng, folder = random.Random(request.param), tmp_path_factory.mktemp(event)
    rows, stored = [], []
    for number in range(200):
        who, whom = rng.randrange(4), rng.randrange(4)
        own = {
            f"{event}_id": 7000 + number,
            f"{event}_date": date(2023, 1, 1) + timedelta(rng.randrange(880)),
            kind: rng.choice(kinds),
            "status": rng.choice(STATUSES),
            amount: rng.randrange(10, 900),
        }
        rows.append(own | {doer: NAMES[0][who], party: NAMES[1][whom], "country": COUNTRIES[whom]})
        stored.append(own | {f"{doer}_id": who + 1, f"{party}_id": whom + 1})
    write(folder / f"{plural(event)}.csv", rows if request.param % 2 else stored)
    for noun, names in () if request.param % 2 else zip((doer, party), NAMES, strict=True):
        people = [
            {f"{noun}_id": at + 1, "name": name, "start_date": date(2021 + at, 5, 2)}
            | ({"country": COUNTRIES[at]} if noun == party else {})
            for at, name in enumerate(names)
        ]
        write(folder / f"{plural(noun)}.csv", people)
    return askgraph.load(folder), words, rows, rng


def draw(words, rng):
    """A figure, a key, and a restriction and a period, each with what it means."""
    event, doer, party, kind, kinds, amount = words
    events = plural(event)
    restrictions = {
        f"excluding cancelled {events}": lambda row: row["status"] != "Cancelled",
        f"including pending {events}": lambda row: True,
        "in Norway and Kenya": lambda row: row["country"] in ("Norway", "Kenya"),
        "outside Chile": lambda row: row["country"] != "Chile",
        f"where the {kind} is {kinds[0]}": lambda row: row[kind] == kinds[0],
        f"with {amount} over 300": lambda row: row[amount] > 300,
    }
    figures = {f"number of {events}": lambda row: 1, f"total {amount}": lambda row: row[amount]}
    figure, restriction, period = (rng.choice(list(x)) for x in (figures, restrictions, PERIODS))

    def part(row):
        inside = restrictions[restriction](row) and PERIODS[period](row[f"{event}_date"])
        return figures[figure](row) * inside

    return figure, rng.choice([doer, party, kind, "status"]), restriction, period, part


def ask(knowledge, question):
    reply = knowledge.ask(question, today=date(2025, 6, 15))
    assert reply.status == "answered", question
    return {row[0]: row[-1] for row in reply.rows if row[-1]}


def test_slots_come_in_any_order_and_the_parts_add_up(business):
    knowledge, words, rows, rng = business
    for _ in range(3):
        figure, key, restriction, period, part = draw(words, rng)
        due = {
            x[key]: total for x in rows if (total := sum(part(y) for y in rows if y[key] == x[key]))
        }
        for first, *rest in permutations((f"for each {key}", restriction, period)):
            after = " ".join(rest)
            question = rng.choice([f"{figure} {first} {after}", f"{first}, show {figure} {after}"])
            assert ask(knowledge, question) == due, question
        whole = ask(knowledge, f"{figure} {restriction} {period.replace('2023 and', '2023 or')}"
                    .replace("Norway and", "Norway or"))  # fmt: skip
        assert sum(whole.values()) == sum(due.values())


def test_a_ranking_is_worked_out_within_the_restrictions(business):
    knowledge, words, rows, rng = business
    for _ in range(2):
        figure, key, restriction, period, part = draw(words, rng)
        totals = {x[key]: sum(part(y) for y in rows if y[key] == x[key]) for x in rows}
        due = {name: total for name, total in totals.items() if total == max(totals.values())}
        for slots in permutations((restriction, period)):
            question = f"which {key} had the highest {figure} {' '.join(slots)}"
            assert ask(knowledge, question) == due, question
