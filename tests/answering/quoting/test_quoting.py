"""Questions put to documents, among decoys: each company has other terms, and some have none."""

import shutil
from datetime import date

import pytest

import askgraph
from askgraph.reasoning.algebra.plan import Passage
from askgraph.reasoning.algebra.serial import from_json, to_json

TODAY = date(2025, 6, 30)
TABLES = {
    "customers.csv": "customer_id,name,city\n1,Larkspur,Oban\n2,Larkspur Marine,Wick\n"
    "3,Quay Stores,Oban\n4,Quay Stores,Mallaig\n5,Tern & Sons,Wick\n6,Orrin Boats,Oban\n"
    "7,Net Loft,Oban\n8,Net Loft,Wick\n9,Selkie Tours,Wick\n10,Dunmore Ferries,Wick\n",
    "orders.csv": "order_id,customer_id,order_date,amount\n1,1,2024-03-01,900\n2,2,2025-02-01,500\n"
    "3,1,2025-03-01,100\n4,5,2025-04-01,50\n5,6,2023-04-01,70\n",
    "askgraph.yaml": "version: 1\ntypes:\n  customers: {size: orders.amount}\n"
    "aliases:\n  Dunmore Ferries: [DFL]\n",
}


def contract(title: str, days: int, opening: str = "", more: str = "") -> str:
    return f"# {title}\n\n{opening}\n\n## Payment terms\n\nPay within {days} days.\n\n{more}"


DOCUMENTS = {
    "a.md": contract(
        "Larkspur Supply Agreement",
        11,
        more="## Freight\n\nOrrin Boats gets a rebate. Vantor Freight pays the toll.",
    ),
    "b.md": contract("Agreement with Larkspur Marine", 22),
    "c.md": contract("Agreement with Quay Stores, Mallaig", 33),
    "d.md": contract("Agreement", 44, "Made between us and Tern and Sons."),
    "e.md": contract("Agreement with Net Loft", 55),
    "f.md": contract("Selkie Tours Holdings Agreement", 66, "This binds Selkie Tours Holdings."),
    "g.md": contract("Agreement with DFL", 77),
    "yard.md": "# Yard handbook\n\n## Storage\n\nMasts are stored in the shed. Winter storage "
    "costs 1,200 pounds.\n\n## Visitors\n\nDogs are welcome. Keep to the path. Mind the ropes. "
    "Children wear lifejackets.\n\n## Crane\n\n"
    "The crane is inspected by the insurer and Orrin Boats.\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yard")
    for name, text in (TABLES | DOCUMENTS).items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def engines(folder):
    return [askgraph.load(folder, engine=engine) for engine in ("memory", "sql")]


@pytest.mark.parametrize(
    ("question", "quoted"),
    [
        ("What are Larkspur's payment terms?", ["11 days"]),
        ("payment terms for larkspur marine", ["22 days"]),
        ("What are the payment terms of Quay Stores in Mallaig?", ["33 days"]),
        ("What does the Tern & Sons contract say about payment?", ["44 days"]),
        ("What are the payment terms of Selkie Tours Holdings?", ["66 days"]),
        ("What are the payment terms of Dunmore Ferries?", ["77 days"]),
        ("What are the payment terms of Larkspur and Tern & Sons?", ["11 days", "44 days"]),
        ("What are the payment terms of our largest customer in 2025?", ["22 days"]),
        ("What are the payment terms of the customer with the most orders?", ["11 days"]),
        ("What does Larkspur's contract say about Vantor Freight?", ["toll"]),
        ("Where is a mast stored?", ["in the shed"]),
        ("How much does winter storage cost?", ["1,200"]),
        ("Does winter storage cost 1200 pounds?", ["1,200"]),
        ("Who inspects the crane?", ["insurer"]),
    ],
)
def test_a_passage_is_quoted_alike_on_both_engines(engines, folder, question, quoted):
    reply, other = (each.ask(question, today=TODAY) for each in engines)
    assert reply.to_json() == other.to_json()
    assert (reply.status, reply.route.kind) == ("answered", "passage"), reply.text
    steps = reply.steps[-len(quoted) :]
    for (_, text), words, step in zip(reply.rows, quoted, steps, strict=True):
        [cited] = step.evidence.rows
        line = int(cited.locator.removeprefix("line "))
        assert words in text
        assert text == (folder / cited.source).read_text().splitlines()[line - 1]
    assert engines[0].ask(reply.reading).plan == reply.plan
    assert isinstance(query := from_json(reply.plan), Passage) and to_json(query) == reply.plan


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("What are the payment terms?", "ambiguous"),
        ("What are the payment terms of our largest customer?", "ambiguous"),
        ("What are the payment terms of Quay Stores?", "ambiguous"),
        ("What are the payment terms of Quay Stores in Oban?", "no_data"),
        ("What are the payment terms of Net Loft in Wick?", "no_data"),
        ("What are the payment terms of Orrin Boats?", "no_data"),
        ("What is the rebate of Orrin Boats?", "no_data"),
        ("What are the payment terms of Selkie Tours?", "no_data"),
        ("What are the payment terms of Zephyr Yachts?", "unknown_entity"),
        ("What are the payment terms of Larkspur Yachts?", "unknown_entity"),
        ("What are the payment terms of our largest customer in 2023?", "no_data"),
        ("How much does winter storage cost for Larkspur?", "no_data"),
        ("Does winter storage cost 200 pounds?", "unknown_term"),
        ("Which masts are not stored in the shed?", "unknown_term"),
        ("What toll does Vantor Freight pay?", "no_data"),
        ("What toll does vantor pay?", "no_data"),
        ("How does Larkspur Marine pay?", "no_data"),
        ("How many masts are stored in winter?", "no_data"),
        ("Do dogs keep to the path?", "no_data"),
        ("Who is the customer of order 1 that gets a rebate?", "unknown_term"),
        ("Is the crane inspected for the largest customer in 2023?", "no_data"),
        ("Do dogs wear lifejackets?", "no_data"),
        ("How often is the crane inspected?", "no_data"),
        ("What is the average storage cost?", "unknown_term"),
        ("Which customers get a rebate?", "unknown_term"),
        ("Why are masts stored in the shed?", "unsupported"),
    ],
)
def test_no_other_passage_is_given_instead(engines, question, code):
    reply = engines[0].ask(question, today=TODAY)
    assert reply.refusal and reply.refusal.code == code, reply.text


def test_each_choice_among_parties_gives_one_clause(engines):
    first, *_ = engines[0].ask("What are the payment terms?").refusal.candidates
    assert engines[0].ask(first.question).row_count == 1


def test_words_that_too_many_passages_hold_are_refused(folder, monkeypatch):
    monkeypatch.setattr("askgraph.retrieval.passages.MAX_CANDIDATES", 3)
    knowledge = askgraph.load(folder)
    assert knowledge.ask("What are the payment terms?").refusal.code == "over_budget"
    assert knowledge.ask("What are Larkspur's payment terms?").row_count == 1


def test_one_party_s_clause_is_not_given_as_a_general_rule(engines):
    [note] = engines[0].ask("Who pays the toll?").notes
    assert note.code == "own_passage"


def test_the_description_lists_the_documents(engines):
    listed = engines[0].describe(TODAY).documents
    assert [each.source for each in listed] == sorted(DOCUMENTS)
    assert (listed[-1].title, listed[-1].passages) == ("Yard handbook", 3)


def test_those_with_no_passage_are_noted(engines):
    reply = engines[0].ask("What are the payment terms of Larkspur and Orrin Boats?")
    assert [row[0] for row in reply.rows] == ["Larkspur"]
    assert [note.message for note in reply.notes] == ["No such passage is about Orrin Boats."]


def test_documents_change_no_reply_about_the_tables(trading_folder, trading, gold, tmp_path):
    documents = shutil.ignore_patterns("*.md", "contracts")
    bare = askgraph.load(shutil.copytree(trading_folder, tmp_path / "bare", ignore=documents))
    for _, case in gold.cases:
        if case.route != "passage" and "payment" not in case.question:
            one, other = (each.ask(case.question, today=TODAY) for each in (trading, bare))
            assert (one.plan, one.rows) == (other.plan, other.rows), case.question
            assert one.status == other.status
