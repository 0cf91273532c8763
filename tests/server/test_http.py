"""The HTTP service on the trading example."""

import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from json import dumps
from pathlib import Path

import httpx
import pytest

from askgraph.answering.reply.model import Reply
from askgraph.server.app import MAX_BODY_BYTES, Question

TODAY = date(2025, 6, 30)
JSON = {"content-type": "application/json"}


def ask(client, question, **rest):
    # `dumps` escapes a lone surrogate, where httpx would fail to encode it.
    return client.post("/ask", content=dumps({"question": question, **rest}), headers=JSON)


@pytest.mark.parametrize("question", ["total revenue by currency", "What is the total revenue?"])
def test_answers_and_refusals_are_the_python_bytes_with_status_200(client, trading, question):
    response = ask(client, question)
    assert (response.status_code, response.headers["content-type"]) == (200, "application/json")
    assert response.text == trading.ask(question, today=TODAY).to_json()


def test_a_requests_date_comes_before_the_servers(client):
    question = "How many orders were placed last month?"
    assert ask(client, question).json()["rows"] == [[2]]
    assert ask(client, question, today="2025-01-15").json()["rows"] == [[3]]


def test_limit(client):
    reply = ask(client, "List orders", limit=2).json()
    assert (len(reply["rows"]), reply["row_count"], reply["truncated"]) == (2, 72, True)


def test_health_and_schema_name_the_snapshot(client, trading):
    assert client.get("/health").json() == {"status": "ok", "snapshot": trading.snapshot_id}
    schema = client.get("/schema").json()
    assert schema["snapshot"] == trading.snapshot_id
    assert "customers" in [each["name"] for each in schema["types"]]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b"\xff\xfe\xff",
        b'{"question": 7}',
        b'{"question": NaN}',
        b'{"question": "a", "limit": -1}',
        b'{"question": "a", "limit": true}',
        b'{"question": "a", "today": 0}',
        b'{"question": "a", "today": "2025-02-30"}',
        b'{"question": "a", "limt": 1}',
        b'{"question": "a", "\\ud800": 1}',
        pytest.param(b"[" * 100_000, id="deep"),
        pytest.param(b'{"question": "a", "limit": ' + b"9" * 5000 + b"}", id="long number"),
    ],
)
def test_a_malformed_body_is_the_clients_error(client, body):
    response = client.post("/ask", content=body, headers=JSON)
    assert response.status_code in (400, 422)
    assert response.json()["detail"]


def test_json_sent_as_a_form_is_told_the_header(client):
    form = {"content-type": "application/x-www-form-urlencoded"}
    response = client.post("/ask", content=b'{"question": "orders"}', headers=form)
    assert response.status_code == 422
    assert "Content-Type: application/json" in response.json()["detail"][0]["msg"]


def test_a_body_that_is_too_long(client):
    assert ask(client, "x" * MAX_BODY_BYTES).status_code == 413


def test_no_odd_question_is_an_error(client, odd_questions, oddities):
    for question in [*oddities, "two\nlines", *odd_questions(seed=200, count=60)]:
        response = ask(client, question)
        assert response.status_code == 200, ascii(question[:200])
        assert response.json()["question"] == question.replace("\ud800", "?")


@pytest.mark.parametrize("today", ["0001-01-01", "9999-12-31"])
@pytest.mark.parametrize("period", ["last month", "next year", "this week", "yesterday"])
def test_the_ends_of_the_calendar_are_no_error(client, today, period):
    assert ask(client, f"How many orders were placed {period}?", today=today).status_code == 200


def test_questions_asked_at_once_get_the_replies_that_they_get_alone(client, trading, gold):
    questions = [case.question for _, case in gold.cases[::3]]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda question: ask(client, question).text, questions))
    assert together == [trading.ask(each, today=TODAY).to_json() for each in questions]


def test_the_openapi_examples_are_true_of_the_trading_example(client):
    operation = client.get("/openapi.json").json()["paths"]["/ask"]["post"]
    requests, replies = (
        [example["value"] for example in part["content"]["application/json"]["examples"].values()]
        for part in (operation["requestBody"], operation["responses"]["200"])
    )
    assert {ask(client, **request).json()["status"] for request in requests} == {"answered"}
    assert {reply["status"] for reply in replies} == {"answered", "refused"}
    for example in map(Reply.model_validate, replies):
        real = Reply.from_json(ask(client, example.question).text)
        assert (real.rows, real.route.kind) == (example.rows, example.route.kind)
        if example.refusal:
            assert real.refusal.code == example.refusal.code
            assert real.refusal.span == example.refusal.span


def test_every_endpoint_and_field_is_documented(client):
    page = (Path(__file__).parents[2] / "docs" / "http.md").read_text("utf-8")
    paths = client.get("/openapi.json").json()["paths"]
    names = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    assert [name for name in (*names, *Question.model_fields) if f"`{name}`" not in page] == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_serve_listens_on_loopback_until_interrupted(program, trading_folder):
    command = [*program, "serve", trading_folder, "--port", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            first = server.stderr.readline()
            assert first.startswith("Listening on http://127.0.0.1:"), first
            with httpx.Client(base_url=first.split()[-1], trust_env=False, timeout=60) as client:
                assert client.get("/health").status_code == 200
                assert ask(client, "How many customers are there?").json()["rows"] == [[16]]
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=60) == ("", "")
            assert server.returncode == 130
        finally:
            server.kill()


def test_a_port_in_use_exits_2_with_one_line(run_askgraph, trading_folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ended = run_askgraph("serve", trading_folder, "--port", taken.getsockname()[1])
    assert (ended.returncode, ended.stderr.count(b"\n")) == (2, 1)
    assert b"Cannot listen on 127.0.0.1" in ended.stderr
    assert b"--port" in ended.stderr
