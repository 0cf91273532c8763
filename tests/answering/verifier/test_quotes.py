"""Passages and the sides of conflicts are checked apart from the code that finds them."""

from pathlib import Path

import pytest

import askgraph
from askgraph.graph.merges import Merges

CONTRACT = "# Contract with {}\n\n## Payment terms\n\nNet {} days.\n\n## Delivery\n\nBy van.\n"
QUESTION = "What are the payment terms of Brisk Bikes?"


@pytest.fixture
def folder(tmp_path) -> Path:
    (tmp_path / "customers.csv").write_text("customer_id,name\n1,Brisk Bikes\n2,Tarn Tools\n")
    (tmp_path / "a.md").write_text(CONTRACT.format("Brisk Bikes", 30))
    (tmp_path / "b.md").write_text(CONTRACT.format("Tarn Tools", 60))
    return tmp_path


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_a_quote_must_stand_at_its_locator(folder, engine):
    knowledge = askgraph.load(folder, engine=engine)
    verifier, reply = knowledge.verifier(folder), knowledge.ask(QUESTION)
    result = verifier.verify(reply)
    assert (result.verdict, result.unchecked) == ("verified", ())
    for old, new in (("Net 30", "Net 90"), ("line 5", "line 9"), ("a.md", "b.md")):
        assert (
            verifier.verify(reply.from_json(reply.to_json().replace(old, new))).verdict == "false"
        )
    # As if the snapshot had kept the wrong line.
    (folder / "a.md").write_text("\n" + CONTRACT.format("Brisk Bikes", 30))
    assert "is not the text of a.md" in verifier.verify(reply).problems[0].message


@pytest.mark.parametrize(
    ("text", "cause"), [("By van.", "not hold"), ("Net 60 days.", "not linked")]
)
def test_a_faulty_search_is_caught(folder, monkeypatch, text, cause):
    knowledge = askgraph.load(folder)
    reading = knowledge.ask(QUESTION).reading
    passages = knowledge._reader.executor.quotations.index.passages(range(4))
    wrong = next(each for each in passages if each.text == text)
    monkeypatch.setattr(
        "askgraph.reasoning.showing.quotation.best", lambda hits: [hits[0]._replace(passage=wrong)]
    )
    result = knowledge.verifier(folder).verify(knowledge.ask(reading))
    assert cause in result.problems[0].message


def test_a_side_that_its_record_does_not_hold_is_caught(trading_folder, monkeypatch):
    question = "What is the phone number of Harbourlight Hotel?"
    knowledge = askgraph.load(trading_folder)
    result = knowledge.verifier().verify(knowledge.ask(question))
    assert "refusal: 2 sides found in the records cited" in result.checked

    true = Merges._differences

    def misread(*arguments):
        found = true(*arguments).items()
        return {row: [x._replace(value=f"{x.value}0") for x in sides] for row, sides in found}

    monkeypatch.setattr(Merges, "_differences", misread)
    knowledge = askgraph.load(trading_folder)
    result = knowledge.verifier().verify(knowledge.ask(question))
    assert "does not hold" in result.problems[0].message
