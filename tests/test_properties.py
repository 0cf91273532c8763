"""What must hold of any question, so it needs no gold. Seeded, on the trading example."""

import csv
import random
import re
import shutil
from collections import Counter

import pytest

import askgraph
from askgraph.answering.reply.model import Reply
from askgraph.answering.verdict import Chosen

# For each type: a condition and its negation, with {} for a value drawn from a column.
CONDITIONS = {
    "customers": [
        ("are in {}", "are not in {}", "customers.country"),
        ("have a credit limit above {}", "do not have a credit limit above {}",
         "customers.credit_limit"),
        ("have a phone", "have no phone", None),
        ("placed an order", "never placed an order", None),
        ("bought {}", "did not buy {}", "products.name"),
        ("bought {} in 2024", "did not buy {} in 2024", "products.name"),
    ],
    "products": [
        ("are in the {} category", "are not in the {} category", "products.category"),
        ("have a stock below {}", "do not have a stock below {}", "products.stock"),
        ("are discontinued", "are not discontinued", None),
        ("are supplied by {}", "are not supplied by {}", "suppliers.name"),
    ],
    "orders": [
        ("were late", "were not late", None),
        ("are in {}", "are not in {}", "orders.currency"),
        ("have a shipped date after {}", "do not have a shipped date after {}", "orders.due_date"),
    ],
    "employees": [
        ("have a manager", "have no manager", None),
        ("have a salary of at least {}", "do not have a salary of at least {}", "employees.salary"),
        ("report to Tomas Reyl", "do not report to Tomas Reyl", None),
    ],
}  # fmt: skip
ADJECTIVES = ["loyal", "organic", "fraudulent", "seasonal", "profitable", "urgent", "blorpy"]
QUALIFIERS = [
    "with a warranty", "with a rating above 3", "that were refunded", "without complaints",
    "in Narnia", "on the blacklist", "excluding returns", "before tax", "during the strike",
]  # fmt: skip
NOUN = re.compile(r"\b(customer|product|supplier|employee|orders)s?\b(?!')")


def read_rows(path) -> list[list[str]]:
    return list(csv.reader(path.read_text("utf-8").splitlines()))


def rows(knowledge, question) -> tuple:
    reply = knowledge.ask(question, limit=0)
    assert not reply.refusal, f"{question} {reply.text}"
    return reply.rows


def names(knowledge, question) -> Counter:
    return Counter(row[0] for row in rows(knowledge, question))


def read_at_all(knowledge, questions, today) -> list[str]:
    """Those that are answered. Most are refused when read, which spares the work of offers."""
    read = [x for x in questions if isinstance(knowledge._reader.read(x, today, False)[0], Chosen)]
    return [each for each in read if not knowledge.ask(each, today=today).refusal]


@pytest.fixture(scope="module")
def replies(trading, gold) -> list[Reply]:
    return [trading.ask(case.question, today=gold.today, limit=0) for _, case in gold.cases]


@pytest.fixture(scope="module")
def answered(replies) -> list[str]:
    questions = [reply.question for reply in replies if not reply.refusal]
    assert len(questions) >= 50
    return questions


@pytest.mark.parametrize(
    ("things", "holds", "fails", "column"),
    [(things, *each) for things, conditions in CONDITIONS.items() for each in conditions],
)
def test_x_and_not_x_partition_the_whole(trading, trading_folder, things, holds, fails, column):
    values = [""]
    if column:
        table, name = column.split(".")
        header, *body = read_rows(trading_folder / f"{table}.csv")
        known = sorted({row[header.index(name)] for row in body} - {""})
        values = random.Random(holds).sample(known, min(4, len(known)))
    whole = names(trading, f"List all {things}")
    for value in values:
        halves = [each.format(value) for each in (holds, fails)]
        inside, outside = (names(trading, f"Which {things} {half}?") for half in halves)
        assert inside + outside == whole, halves
        counts = [rows(trading, f"How many {things} {half}?") for half in halves]
        assert counts == [((inside.total(),),), ((outside.total(),),)], halves


def result(reply: Reply) -> tuple:
    """All but the snapshot and the line numbers, which do move with the rows."""
    steps = [(step.text, step.value, step.evidence.count) for step in reply.steps]
    code = reply.refusal and reply.refusal.code
    texts = [re.sub(r"line \d+", "", x) for x in (reply.text, *(y.message for y in reply.notes))]
    return reply.question, code, texts, reply.plan, reply.rows, steps


@pytest.mark.parametrize("seed", range(2))
def test_shuffling_rows_changes_no_result(seed, trading, trading_folder, gold, replies, tmp_path):
    chance = random.Random(seed)
    shutil.copytree(trading_folder, tmp_path, dirs_exist_ok=True)
    for path in sorted(trading_folder.glob("*.csv")):
        header, *body = read_rows(path)
        chance.shuffle(body)
        with (tmp_path / path.name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *body])
    shuffled = askgraph.load(tmp_path)
    assert shuffled.snapshot_id != trading.snapshot_id
    for reply in replies:
        assert result(shuffled.ask(reply.question, today=gold.today, limit=0)) == result(reply)


@pytest.mark.parametrize("seed", range(2))
def test_an_unknown_adjective_turns_an_answer_into_a_refusal(seed, trading, gold, answered):
    chance = random.Random(seed)
    changed = [
        f"{question[: noun.start()]}{chance.choice(ADJECTIVES)} {question[noun.start() :]}"
        for question in answered
        for noun in NOUN.finditer(question)
    ]
    assert changed
    assert read_at_all(trading, changed, gold.today) == []


@pytest.mark.parametrize("seed", range(2))
def test_a_qualifier_that_the_data_lacks_turns_an_answer_into_a_refusal(
    seed, trading, gold, answered
):
    chance = random.Random(seed)
    changed = []
    for question in answered:
        places = [len(question.rstrip("?.")), *(noun.end() for noun in NOUN.finditer(question))]
        at = chance.choice(places)
        changed.append(f"{question[:at]} {chance.choice(QUALIFIERS)}{question[at:]}")
    assert read_at_all(trading, changed, gold.today) == []


@pytest.mark.parametrize("seed", range(4))
def test_any_question_gets_a_well_formed_reply(seed, trading, gold, odd_questions):
    for question in odd_questions(seed + 10, 100):
        reply = trading.ask(question, today=gold.today)
        assert Reply.from_json(reply.to_json()).to_json() == reply.to_json()
        assert (reply.status == "refused") == bool(reply.refusal)
        if not reply.refusal:
            assert trading.ask(reply.reading).plan == reply.plan, ascii(question)
        elif reply.refusal.span:
            start, end = reply.refusal.span
            assert 0 <= start <= end <= len(question), ascii(question)
