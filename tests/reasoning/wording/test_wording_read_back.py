"""The exact reader is the inverse of the wording, and takes nothing else."""

from random import Random
from typing import get_args

import pytest
from random_plans import RandomPlans
from wording_worlds import DEFINITIONS, SHOP, awkward

from askgraph.frozen import rebuilt
from askgraph.reasoning.algebra.plan import Apply, Explore, Operator, Plan, walk
from askgraph.reasoning.definitions.compiler import compile_definitions
from askgraph.reasoning.wording import Wording, literals
from askgraph.reasoning.wording.reader import MAX_LENGTH, ExactReader
from askgraph.reasoning.wording.templates import GRAMMAR
from askgraph.reasoning.wording.writer import Writer

WORDING = Wording(SHOP)
READER = ExactReader(SHOP, DEFINITIONS)
# Words that labels may hold unbracketed although templates use them too.
SHARED = "total number of average highest year value group to by in first top 5 days from order"


def queries(schema, seed, count):
    plans = RandomPlans(schema, seed)
    return [plans.query(1 + place % 4) for place in range(count)]


@pytest.fixture(scope="module")
def sample():
    return queries(SHOP, 0, 1000)


def test_the_generator_is_seeded_and_covers_every_node_and_operator(sample):
    assert queries(SHOP, 0, 20) == sample[:20]
    nodes = [node for query in sample for node in walk(query)]
    assert {type(node) for node in nodes} == set(get_args(Plan)) - {Explore}
    assert {n.operator for n in nodes if isinstance(n, Apply)} == set(get_args(Operator))


def test_every_query_is_read_back(sample):
    for query in sample:
        text = WORDING.question(query)
        assert READER.read(text) == query, text


@pytest.mark.parametrize("seed", range(24))
def test_every_query_is_read_back_whatever_the_labels(seed):
    schema = awkward(seed, SHARED.split() if seed % 2 else None)
    wording, reader = Wording(schema), ExactReader(schema, compile_definitions(schema))
    for query in queries(schema, seed, 25):
        text = wording.question(query)
        assert text.isprintable()
        assert reader.read(text) == query, text


def test_a_damaged_wording_is_refused_or_is_exactly_another_querys(sample):
    random, refused = Random(0), 0
    for query in sample[:400]:
        words = WORDING.question(query).split(" ")
        place = random.randrange(len(words))
        words[place : place + 1] = random.choices(words, k=random.choice((0, 1, 2)))
        text = " ".join(words)
        other = READER.read(text)
        refused += other is None
        assert other is None or WORDING.question(other) == text
    assert refused > 300


@pytest.mark.parametrize(
    "text",
    [
        "",
        "?",
        "how many customers are there?",
        "How many customers are there",
        "How many  customers are there?",
        "How many customer are there?",
        "How many customers are there whose country is Germany?",
        "How many customers are there (whose country is blank)?",
        "How many customers are there whose country is greater than 5?",
        "Which are the orders whose order date is 2024-02-30?",
        'Which are the orders whose freight is "5?',
        "Which are the orders whose freight is 1E+99999999999999999999?",
        "What is the total id of the orders?",
        "What is its name?",
        "Which products are in the top 0 by price?",
        "Which customer has the highest [no such thing]?",
        # People ask these meaning more than the nearest plan gives, so they are no plan's wording.
        'What is "Acme"?',
        "What is 10248?",
        "For each customer, how many orders are there?",
        "What are the prices of the products?",
    ],
)
def test_other_text_is_left_to_the_free_grammar(text):
    assert READER.read(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "What is " + "(" * 5000 + "1" + ")" * 5000 + "?",
        "What is " + "the name of " * 1500 + "the customers?",
        "Which are the customers " + "that have an order that has a customer " * 400 + "?",
        "What are the " + "name, " * 3000 + "?",
        "Is it true that " + '"a" is "a" or ' * 1200 + "?",
        'What is "' + "\\" * 9001 + "?",
        "What is " + "9" * MAX_LENGTH + "?",
    ],
    ids=range(7),
)
def test_huge_text_is_given_up_on(text):
    assert READER.read(text) is None


def test_every_category_is_used(sample, monkeypatch):
    used, fill = set(), Writer._fill

    def noting(self, rule, *others):
        phrase = fill(self, rule, *others)
        used.update([rule] * (phrase is not None))
        return phrase

    monkeypatch.setattr(Writer, "_fill", noting)
    for query in sample:
        WORDING.question(rebuilt(query, lambda node: node))  # a copy, which has no words yet
    # Graph operations are worded and read back in tests/reasoning/graphs.
    assert [name for name, rules in GRAMMAR.items() if used.isdisjoint(rules)] == ["arcs"]


def test_ordinals():
    spelt = [literals.ordinal(number) for number in (1, 2, 3, 4, 11, 12, 13, 21, 112)]
    assert spelt == ["1st", "2nd", "3rd", "4th", "11th", "12th", "13th", "21st", "112th"]
