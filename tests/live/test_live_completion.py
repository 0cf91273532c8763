"""Completion on a live source uses the names that are held, and leaves the server alone."""

from datetime import date

import pytest

import askgraph
from askgraph.retrieval.names import live_index

TODAY = date(2025, 6, 30)


@pytest.fixture
def pets(postgres):
    postgres.run(
        "CREATE TABLE pets (id int PRIMARY KEY, name text, species text)",
        "INSERT INTO pets VALUES (1, 'Biscuit Bell', 'dog'), "
        "(2, 'Pepper', 'dog'), (3, 'Zo', 'dog')",
    )
    return postgres


def test_names_are_as_the_latest_question_saw_them(pets, monkeypatch):
    knowledge = askgraph.load(pets.url)
    completer = knowledge.completer()
    pets.run("INSERT INTO pets VALUES (4, 'Bismuth', 'cat')")
    with monkeypatch.context() as patch:
        patch.setattr(knowledge._reader.snapshot.server, "transaction", pytest.fail)
        hints = completer.hints("species of Pepper and bis", 25, TODAY)
    assert [each.text for each in hints.completions] == ["Biscuit Bell"]
    assert [each.known for each in hints.marks] == [True, True, True, True, False]
    knowledge.ask("What is the species of Pepper?")
    assert [each.text for each in completer.completions("bis", 3)] == ["Bismuth", "Biscuit Bell"]


def test_a_name_in_a_column_that_is_not_held_is_not_marked_unknown(pets, monkeypatch):
    monkeypatch.setattr(live_index, "PER_NAME_COLUMN", 2)
    completer = askgraph.load(pets.url).completer()
    marks = completer.marks("dog Pepper", TODAY)
    assert [(each.span, each.known) for each in marks] == [((0, 3), True)]
