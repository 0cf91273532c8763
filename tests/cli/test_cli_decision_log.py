"""`--log`: what is written, where it may not be written, and what survives damage."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from fastapi.testclient import TestClient

from askgraph.answering import reader
from askgraph.answering.log.file import DecisionLog, read_log
from askgraph.server.app import create_app

TODAY = date(2025, 6, 30)
COUNT = "How many customers are in Germany?"
# As release 0.1.0 wrote it. It must open for good.
STORED = (
    '{"log_format":1,"time":"2025-06-30T09:00:00Z","release":"0.1.0","snapshot":"ab",'
    '"origin":"question","question":"Who supplies Safron Threads?","today":"2025-06-30",'
    '"limit":100,"stages":{"words":4,"known":3,"senses":10,"parses":1,"readings":1,"rivals":1,'
    '"survivors":0},"choice":null,"refusal":{"code":"unknown_entity","words":"Safron Threads",'
    '"guesses":[{"text":"Saffron Threads","type":null,"attribute":null}],"suggestions":[]},'
    '"nearest":{"text":"Saffron Threads","similarity":96},"reply":{"route":"none","reading":null,'
    '"text":"Nothing.","row_count":0,"rows_sha256":"cd","notes":[]}}\n'
)


def entries(path):
    return [entry for _, entry in read_log(path, pytest.fail)]


def test_logging_changes_no_reply(call, trading_folder, odd_questions, tmp_path):
    questions = [COUNT, "", "Why?", *odd_questions(5, 25)]
    stdin = "".join(f"{each}\n" for each in questions).encode("utf-8", "replace")
    ask = "ask", trading_folder, "--json", "--today", TODAY
    logged = call(*ask, "--log", tmp_path / "log", stdin=stdin)
    assert logged == call(*ask, stdin=stdin)
    replies = [json.loads(line) for line in logged.out.splitlines()]
    assert [(x.question, x.reply.text, x.today) for x in entries(tmp_path / "log")] == [
        (each["question"], each["text"], TODAY) for each in replies
    ]


def test_an_answer_is_parsed_once_and_logged_with_what_chose_it(trading, monkeypatch):
    parsed, understand = [], reader.understand
    monkeypatch.setattr(reader, "understand", lambda *x: parsed.append(x) or understand(*x))
    reply, entry = trading.decide(COUNT, TODAY, 100)
    assert len(parsed) == 1
    assert entry.stages["words"] == entry.stages["known"] == 6
    assert entry.stages["parses"] >= entry.stages["rivals"] >= entry.stages["survivors"] == 1
    assert [each.words for each in entry.choice.senses] == ["customers", "Germany"]
    assert (entry.refusal, entry.nearest) == (None, None)
    assert trading.decide(reply.reading, TODAY, 100)[1].choice.basis == "verbatim"


def test_a_refusal_is_logged_with_its_cause_and_the_nearest_match(trading):
    _, entry = trading.decide("Who supplies Safron Threads?", TODAY, 100)
    assert (entry.refusal.code, entry.refusal.words) == ("unknown_entity", "Safron Threads")
    assert (entry.nearest.text, entry.nearest.similarity) == ("Saffron Threads", 96)
    assert (entry.choice, entry.stages["survivors"]) == (None, 0)


def test_the_server_logs_each_request_under_its_own_date(trading, tmp_path):
    client = TestClient(create_app(trading, TODAY, DecisionLog(tmp_path / "log", pytest.fail)))
    reply = client.post("/ask", json={"question": COUNT})
    client.post("/ask", json={"question": COUNT, "today": "2020-01-02", "limit": 1})
    client.get("/schema")
    assert reply.text == trading.ask(COUNT, today=TODAY).to_json()
    logged = [(each.today, each.limit) for each in entries(tmp_path / "log")]
    assert logged == [(TODAY, 100), (date(2020, 1, 2), 1)]


def test_threads_and_processes_share_a_log(trading, trading_folder, program, tmp_path):
    path, long = tmp_path / "log", "x" * 50_000
    (tmp_path / "questions").write_text(f"{long}\n" * 20)
    log = DecisionLog(path, pytest.fail)

    def other_process():
        with (tmp_path / "questions").open() as stdin:
            command = [*program, "ask", trading_folder, "--log", path]
            subprocess.run(command, stdin=stdin, capture_output=True, check=True)

    with ThreadPoolExecutor(6) as pool:
        jobs = [pool.submit(other_process) for _ in range(2)]
        jobs += [pool.submit(log.ask, trading, long, today=TODAY, limit=1) for _ in range(40)]
        for job in jobs:
            job.result()
    assert [each.question for each in entries(path)] == [long] * 80


def test_damage_costs_only_its_own_line(trading, tmp_path):
    path = tmp_path / "log"
    later = STORED.replace('"origin":"question"', '"origin":"follow_up","more":[1]')
    path.write_text(
        STORED
        + '{"log_format":2}\n[]\n{"log_format":1}\n'
        + "[" * 10**5
        + f"\n{later}{STORED[:90]}"
    )
    DecisionLog(path, pytest.fail).ask(trading, COUNT, today=TODAY, limit=1)
    warnings = []
    assert [line for line, _ in read_log(path, warnings.append)] == [1, 6, 8]
    assert [each.split(", ", 1)[1] for each in warnings] == [
        "line 2 is left out: it has version 2, and this askgraph reads 1.",
        "line 3 is left out: it is not an entry.",
        "line 4 is left out: `time` is missing or has the wrong form.",
        "line 5 is left out: it is cut short or is not JSON.",
        "line 7 is left out: it is cut short or is not JSON.",
    ]


def test_a_log_that_is_lost_later_costs_no_reply(trading, tmp_path):
    path, warnings = tmp_path / "log", []
    log = DecisionLog(path, warnings.append)
    path.unlink()
    path.mkdir()
    assert [log.ask(trading, COUNT, today=TODAY, limit=1).rows for _ in range(2)] == [((4,),)] * 2
    assert len(warnings) == 1
    path.rmdir()
    log.ask(trading, COUNT, today=TODAY, limit=1)
    assert len(entries(path)) == 1


@pytest.mark.parametrize("command", ["ask", "serve"])
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("data/log.jsonl", "into the source"),
        ("data/pets.csv", "into the source"),
        ("link/log.jsonl", "into the source"),
        ("model.yaml", "into the model"),
        ("notes.txt", "not a decision log"),
        ("absent/log.jsonl", "Cannot write the log"),
        (".", "Cannot write the log"),
    ],
)
def test_a_log_that_cannot_be_kept_is_an_error_at_the_start(call, tmp_path, command, name, cause):
    (tmp_path / "data").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "data")
    files = {"data/pets.csv": "name\nRex\n", "model.yaml": "version: 1\n", "notes.txt": "mine\n"}
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    flags = "--model", tmp_path / "model.yaml", "--log", tmp_path / name
    assert cause in call(command, tmp_path / "data", *flags).complaint()
    assert {file: (tmp_path / file).read_text() for file in files} == files
    assert len(list((tmp_path / "data").iterdir())) == 1
