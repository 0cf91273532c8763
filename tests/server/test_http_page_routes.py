"""The routes that the web page needs: follow-ups, completion, evidence, CSV and its own files."""

import csv
import io
from datetime import date
from json import dumps

import pytest
from fastapi.testclient import TestClient

import askgraph
from askgraph.answering.log.file import DecisionLog, read_log
from askgraph.server.app import create_app

TODAY = date(2025, 6, 30)


def post(client, path, **body):
    return client.post(path, content=dumps(body), headers={"content-type": "application/json"})


def rows_of(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def test_a_follow_up_is_the_python_bytes_and_is_logged(trading, tmp_path):
    log = tmp_path / "log"
    with TestClient(create_app(trading, TODAY, DecisionLog(log, pytest.fail))) as client:
        context = post(client, "/ask", question="How many orders in 2024?").json()["context"]
        response = post(client, "/ask", question="and in 2025?", context=context)
    assert response.text == trading.ask("and in 2025?", today=TODAY, context=context).to_json()
    assert [each.origin for _, each in read_log(log, pytest.fail)] == ["question", "follow_up"]


@pytest.mark.parametrize(
    ("typed", "whole", "kind"),
    [
        ("customers in ger", "customers in Germany", "name"),
        ("how many cust", "how many customers", "schema"),
        ("Which products did Mo", "Which products did Molen Markt", "name"),
        ("how m", "how many", "grammar"),
        ("the aver", "the average", "grammar"),
        ("orders of molen m", "orders of Molen Markt", "name"),
        ("orders of mark", "orders of Molen Markt", "name"),
        ("average unit p", "average unit price", "schema"),
        ("total reve", "total revenue", "schema"),
    ],
)
def test_completion(client, typed, whole, kind):
    found = post(client, "/complete", text=typed).json()["completions"]
    made = [(typed[: each["span"][0]] + each["text"], each["kind"]) for each in found]
    assert (whole, kind) in made[:3]
    assert len(set(made)) == len(made) <= 10


def test_completion_replaces_the_whole_word_at_the_cursor(client):
    found = post(client, "/complete", text="all custxx in Italy", cursor=8).json()["completions"]
    assert (found[0]["text"], found[0]["span"]) == ("customers", [4, 10])
    assert post(client, "/complete", text="customers ").json()["completions"] == []


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("How many custmers are in Germany, please?", ["custmers"]),
        ("\U0001f375 orders of Molen Markt in Narnia", ["Narnia"]),
        ("what about France instead", []),
        ("same thing regardless of freight", []),
        ("which of those are late?", []),
    ],
)
def test_marks(client, text, unknown):
    marks = post(client, "/complete", text=text).json()["marks"]
    assert [text[slice(*each["span"])] for each in marks if not each["known"]] == unknown
    assert len(marks) == sum(word[0].isalpha() for word in text.split())


def test_no_odd_text_is_an_error_to_complete(client, odd_questions, oddities):
    for text in [*oddities, "\u2474", "a \uff9e", *odd_questions(seed=9, count=40)]:
        if len(text) <= 20_000:
            for cursor in (None, len(text) // 2, 10**6):
                assert post(client, "/complete", text=text, cursor=cursor).status_code == 200


def test_pages_of_evidence_add_up_to_the_whole(client):
    reply = post(client, "/ask", question="How many orders were placed in 2024?").json()
    evidence = reply["steps"][-1]["evidence"]
    rows = []
    for offset in range(0, evidence["count"] + 20, 20):
        page = post(client, "/evidence", plan=evidence["plan"], offset=offset, limit=20).json()
        assert (page["type"], page["count"], page["offset"]) == (
            "orders",
            *reply["rows"][0],
            offset,
        )
        rows += page["rows"]
    assert len({row["citation"]["locator"] for row in rows}) == evidence["count"]
    assert [row["citation"] for row in rows[: len(evidence["rows"])]] == evidence["rows"]
    assert {row["cells"]["order_date"][:4] for row in rows} == {"2024"}


def test_a_bad_plan_or_page_or_an_old_snapshot(client):
    reply = post(client, "/ask", question="List orders").json()
    plan, deep = reply["steps"][0]["evidence"]["plan"], {}
    for _ in range(150):
        deep = {"of": deep}
    for body in ({"plan": {}}, {"plan": reply["plan"]}, {"plan": deep}, {"plan": plan, "limit": 0}):
        assert post(client, "/evidence", **body).status_code == 422
    assert post(client, "/evidence", plan=plan, snapshot=reply["snapshot"]).status_code == 200
    assert post(client, "/evidence", plan=plan, snapshot="0").status_code == 409
    assert post(client, "/csv", question="List orders", snapshot="0").status_code == 409


def test_csv_has_every_row_and_refuses_a_refusal(client):
    assert len(rows_of(post(client, "/csv", question="List order lines"))) > 101
    refused = post(client, "/csv", question="List zebras")
    assert (refused.status_code, "unknown_term" in refused.json()["detail"]) == (422, True)


def test_a_formula_stays_text_in_csv_and_a_number_stays_a_number(tmp_path):
    names = ["=1+1", "+A1", "-B2", "@SUM(A1)", 'Zoë, "Z"']
    with (tmp_path / "pets.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "balance"), *((x, "-0.0000001") for x in names)])
    with TestClient(create_app(askgraph.load(tmp_path))) as client:
        header, *rows = rows_of(post(client, "/csv", question="name and balance of pets"))
    assert header == ["name", "balance"]
    assert {name for name, _ in rows} == {*(f"'{x}" for x in names[:4]), names[4]}
    assert {balance for _, balance in rows} == {"-0.0000001"}


@pytest.mark.parametrize("path", ["/page/..%2Fapp.py", "/page/app.py", "/page/%00", "/page/a/b.js"])
def test_no_path_leads_out_of_the_page(client, path):
    assert client.get(path).status_code == 404
