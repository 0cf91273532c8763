"""JSON and JSON Lines."""

import json
from datetime import date
from decimal import Decimal

import pytest

import askgraph
from askgraph.errors import SourceError

BOATS = [{"name": "Ada", "tons": 12}, {"name": "Bea", "tons": 7}]
ORDERS = """[
 {"id": 7, "buyer": {"name": "Ann", "home": {"city": "Oban"}}, "tags": ["gift", "rush"],
  "lines": [{"sku": "A", "qty": 2}, {"sku": "B", "qty": 3, "notes": ["wet"]}]},
 {"id": 5, "buyer": null, "tags": "gift", "lines": [{"sku": "A", "qty": 10}]},
 {"id": 9, "tags": [], "lines": null}
]"""


@pytest.mark.parametrize(
    "document",
    [
        BOATS,
        {"data": BOATS, "page": 1},
        {"response": {"boats": BOATS, "took": 3}},
        [["name", "tons"], ["Ada", 12], ["Bea", 7]],
        {"columns": ["name", "tons"], "data": [["Ada", 12], ["Bea", 7]]},
        {"name": ["Ada", "Bea"], "tons": [12, 7]},
        {"name": {"0": "Ada", "1": "Bea"}, "tons": {"0": 12, "1": 7}},
        {"a1": BOATS[0], "b2": BOATS[1]},
    ],
)
def test_every_usual_arrangement_gives_the_same_rows(read, rows, document):
    snapshot = read("boats.json", json.dumps(document))
    assert list(snapshot.schema.by_name) == ["boats"]
    assert rows(snapshot, "boats", "name", "tons") == [("Ada", 12), ("Bea", 7)]


def test_objects_become_columns_and_lists_become_types(read, rows, relations):
    snapshot = read("orders.json", ORDERS)
    assert rows(snapshot, "orders") == [(5, None, None), (7, "Ann", "Oban"), (9, None, None)]
    assert list(snapshot.schema.by_name["orders"].by_name)[2] == "buyer_home_city"
    assert rows(snapshot, "order_tags", "tag") == ["gift", "rush", "gift"]
    assert relations(snapshot) == {
        "order_tags.order": "orders",
        "lines.order": "orders",
        "line_notes.line": "lines",
    }
    assert snapshot.cite("line_notes", [0]) == [("orders.json", "$[0].lines[1].notes[0]")]


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_a_question_reaches_into_a_list(files, engine):
    knowledge = askgraph.load(files({"orders.json": ORDERS}), engine=engine)
    assert knowledge.ask("What is the total qty of lines of order 7?").rows == ((5,),)


def test_a_list_of_ids_refers_to_their_type(read, relations):
    text = '{"crews": [{"id": 1, "boat_ids": [4, 5]}], "boats": [{"id": 4}, {"id": 5}]}'
    assert relations(read("all.json", text))["crew_boat_ids.boat"] == "boats"


def test_a_list_within_its_own_kind_is_one_type(read, rows, relations):
    text = '[{"id": 1, "replies": [{"by": "Ann", "replies": [{"by": "Bo", "replies": []}]}]}]'
    snapshot = read("posts.json", text)
    assert rows(snapshot, "replies", "by") == ["Ann", "Bo"]
    assert relations(snapshot) == {"replies.post": "posts", "replies.parent": "replies"}


def test_a_list_does_not_take_the_name_of_another_table(files):
    folder = files({"a_crews.json": '[{"boats": [{"n": 1}]}]', "boats.tsv": "id\n1\n2\n"})
    assert list(askgraph.load(folder).schema.by_name) == ["a_crews", "a_crew_boats", "boats"]


def test_values_are_exact(read, rows):
    text = '{"a": 9007199254740993, "b": 0.10000000000000000001, "c": 12E3, "d": "007", '
    text += '"e": NaN, "f": true, "g": {"$date": "2024-02-29T00:00:00Z"}}'
    assert rows(read("x.json", text), "x") == [
        (2**53 + 1, Decimal("0.10000000000000000001"), 12000, "007", None, True, date(2024, 2, 29))
    ]


def test_lines_are_cited(read):
    snapshot = read("log.jsonl", '{"id": 1}\r\n\r\n{"id": 2, "parts": [{"n": 1}]}\r\n')
    assert snapshot.cite("log", [1]) == [("log.jsonl", "line 3")]
    assert snapshot.cite("parts", [0]) == [("log.jsonl", "line 3, parts[0]")]


def test_what_an_envelope_also_holds_is_noted(read):
    snapshot = read("x.json", json.dumps({"boats": BOATS, "next": "abc"}))
    assert snapshot.schema.notes == ("x.json: next was skipped: it is not a list of records.",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"a": 1},\n{"a": }]', "line 2, column 7: this is not valid JSON"),
        ('[{"a": 1, "a": 2}]', "gives 'a' two values"),
        ('[["a", "b"], [1]]', r"\$\[1\]: this is not a row of 2"),
        ("[[1, 2], [3, 4]]", "add a first row that names the columns"),
        (json.dumps([{f"k{n}": 1} for n in range(2001)]), "limit of 2,000 fields"),
        ("[]", "is empty"),
        ("12", "no records"),
        ("[" * 150 + "]" * 150, "limit of 100 levels"),
        ('{"a":' * 50_000, "limit of 100 levels"),
    ],
    ids=lambda each: each[:20],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(SourceError, match=message):
        read("x.json", text)


RECIPES = """[{"id": 1, "title": "Broth", "allergens": ["celery", "soy"]},
 {"id": 2, "title": "Satay", "allergens": ["peanut", "soy"]}]"""


@pytest.mark.parametrize(
    "contents",
    [
        {"recipes.json": RECIPES},
        {
            "recipes.csv": "id,title\n1,Broth\n2,Satay\n",
            "recipe_allergens.csv": "recipe_id,allergen\n1,celery\n1,soy\n2,peanut\n2,soy\n",
        },
    ],
)
def test_the_word_for_a_list_of_values_means_the_values_and_not_their_rows(files, contents):
    ask = askgraph.load(files(contents)).ask
    assert ask("How many allergens are there?").rows == ((3,),)
    assert ask("What allergens does Satay have?").rows == (("peanut",), ("soy",))
    each = ask("How many recipes are there for each allergen?")
    assert each.rows == (("celery", 1), ("peanut", 1), ("soy", 2))


def test_a_list_of_texts_that_happen_not_to_repeat_is_still_a_list_of_values(read):
    schema = read("recipes.json", RECIPES.replace('"soy"]}]', '"egg"]}]')).schema
    assert schema.by_name["recipe_allergens"].plural == "recipe allergen entries"


def test_a_listed_number_is_shown_as_itself(files):
    darts = '[{"name": "Ada", "scores": [60, 60, 45]}, {"name": "Ben", "scores": [7]}]'
    ask = askgraph.load(files({"players.json": darts})).ask
    assert ask("What scores does Ada have?").rows == ((60,), (60,), (45,))
    assert ask("What is the average score?").rows == ((43,),)
