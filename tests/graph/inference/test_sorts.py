"""Bare triples: how they are told from a table, and what their relations say of their nodes."""

import pytest

import askgraph

FACTS = [
    ("Ida Moss", "born_in", "Graz"),
    ("Jon Vale", "born_in", "Austria"),
    ("Eva Roth", "born_in", "Turin"),
    ("Graz", "located_in", "Austria"),
    ("Turin", "located_in", "Italy"),
    ("Lumen", "ceo", "Ida Moss"),
    ("Lumen", "owned_by", "Eva Roth"),
    ("Tarn", "owned_by", "Lumen"),
    ("Salt", "written_by", "Jon Vale"),
]


def load(folder, name, lines):
    (folder / name).write_text("".join(f"{line}\n" for line in lines))
    return askgraph.load(folder / name)


@pytest.fixture(scope="module", params=["tabs", "header"])
def facts(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("facts")
    if request.param == "tabs":
        return load(folder, "facts.txt", map("\t".join, FACTS))
    return load(folder, "facts.csv", map(",".join, [("subject", "predicate", "object"), *FACTS]))


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("list the cities", ["Graz", "Turin"]),
        ("which companies own Tarn", ["Lumen"]),
        ("which companies own Lumen", []),
        ("who was born in Austria", ["Ida Moss", "Jon Vale"]),
        ("where was Ida Moss born", ["Graz"]),
        ("in which country was the CEO of Lumen born", ["Austria"]),
    ],
)
def test_sorts_and_places_around_places(facts, question, names):
    reply = facts.ask(question)
    assert not reply.refusal, reply.text
    assert sorted(name for (name,) in reply.rows) == names


def test_a_sort_that_cannot_be_told_from_another_is_doubted(facts):
    reply = facts.ask("which films did Jon Vale write")
    assert reply.rows == (("Salt",),)
    assert "doubt" in [note.code for note in reply.notes]


def test_a_sort_that_no_relation_admits_is_refused(facts):
    assert facts.ask("how many museums are there").refusal


def test_three_columns_under_a_header_stay_a_table(tmp_path):
    lines = ["name\trole\tmentor", "Ida\tpartner\tJon", "Jon\tpartner\tEva", "Eva\towner\tIda"]
    assert load(tmp_path, "staff.txt", lines).ask("what is the role of Eva").rows == (("owner",),)
