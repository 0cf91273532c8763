"""Bad usage and unreadable data exit 2, with one line that names the cause."""

import sqlite3
from contextlib import closing

import pytest

import askgraph


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Missing command"),
        ("asc", "asc"),
        ("ask", "SOURCE"),
        ("explain data", "QUESTION"),
        ("ask data How many", "many"),
        ("ask data How many", "quote a question"),
        ("ask data --jsno", "--jsno"),
        ("ask data --today 2025-02-30", "--today"),
        ("ask data --limit -1", "--limit"),
        ("ask data --limit many", "--limit"),
        ("ask data --engine fast", "--engine"),
        ("serve data --port 70000", "--port"),
        ("eval data no-such-cases.yaml", "no-such-cases.yaml"),
        ("eval data cases.yaml --json ./cases.yaml", "is an input"),
        ("eval data.db cases.yaml --junit data.db", "is an input"),
    ],
)
def test_bad_usage(call, arguments, cause):
    assert cause in call(*arguments.split()).complaint()


def test_a_question_without_a_source(call):
    assert "ask SOURCE" in call("ask", "How many pets are there?").complaint()


def test_the_list_of_commands_cuts_no_summary_short(call):
    assert "..." not in call("--help").out.partition("Commands:")[2]


@pytest.fixture
def bad_sources(tmp_path):
    with closing(sqlite3.connect(tmp_path / "whole.db")) as database:
        database.execute("CREATE TABLE pets (name)")
        database.executemany("INSERT INTO pets VALUES (?)", [(f"pet {n}",) for n in range(3000)])
        database.commit()
    with closing(sqlite3.connect(tmp_path / "tableless.db")) as database:
        database.execute("PRAGMA user_version = 1")
    whole = (tmp_path / "whole.db").read_bytes()
    files = {
        "empty.db": b"",
        "noise.db": bytes(range(256)) * 8,
        "cut.db": whole[: len(whole) // 2],
        "scrambled.db": whole[:4096] + b"\xff" * (len(whole) - 4096),
        "empty.csv": b"",
        "binary/pets.csv": bytes(range(256)) * 8,
        "no_data/picture.png": b"\x89PNG",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "bare").mkdir()
    return tmp_path


@pytest.mark.parametrize(
    "name",
    [
        "missing.db", "empty.db", "tableless.db", "noise.db", "cut.db", "scrambled.db",
        "empty.csv", "binary/pets.csv", "no_data", "bare",
    ],
)  # fmt: skip
def test_a_missing_empty_or_corrupt_source(call, bad_sources, name):
    source = bad_sources / name
    assert source.name in call("ask", source, "How many pets are there?").complaint()
    assert not (bad_sources / "missing.db").exists()


@pytest.mark.parametrize(
    "command", ["ask", "explain", "describe", "init", "export", "eval", "serve"]
)
def test_every_command_reports_a_missing_source(call, trading_folder, tmp_path, command):
    rest = {"explain": ["Who?"], "eval": [trading_folder / "cases.yaml"]}.get(command, [])
    assert r"gone\x1b[2J" in call(command, tmp_path / "gone\x1b[2J", *rest).complaint()


@pytest.mark.parametrize(
    "text",
    [
        None,
        "types: [",
        "version: 99",
        "version: 1\ntypes: {dragons: {words: [wyrm]}}",
        "version: 1\ntypes: {orders: {conditions: {late: no_such_column > 1}}}",
    ],
)
def test_a_bad_model(call, trading_folder, tmp_path, text):
    model = tmp_path / "broken.yaml"
    if text:
        model.write_text(text)
    assert "broken.yaml" in call("ask", trading_folder, "List orders", "--model", model).complaint()


def test_a_report_that_cannot_be_written(call, trading_folder, tmp_path):
    output = tmp_path / "no" / "model.yaml"
    assert "Cannot write" in call("init", trading_folder, "--output", output).complaint()


def test_a_bug_is_one_line_and_is_not_taken_for_a_refusal(call, monkeypatch):
    monkeypatch.setattr(askgraph, "load", lambda *_: 1 / 0, raising=False)
    status, out, err = call("ask", "data", "Who?")
    assert (status, out) == (70, "")
    assert "ZeroDivisionError" in err.splitlines()[-1]


@pytest.mark.parametrize(
    "target", ["data/pets.csv", "data/askgraph.yaml", "data/new.json", "link.json", "other.yaml"]
)
def test_a_report_replaces_only_an_earlier_report(call, tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    cases = "version: 1\ncases: [{question: How many pets are there, rows: [[1]]}]"
    kept = {"data/pets.csv": "name\nRex\n", "cases.yaml": cases, "other.yaml": cases}
    for name, text in kept.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.json").hardlink_to(tmp_path / "data/pets.csv")
    assert target in call("eval", "data", "cases.yaml", "--json", target).complaint()
    assert {name: (tmp_path / name).read_text() for name in kept} == kept
    for flag in ("--json", "--junit", "--json"):
        assert call("eval", "data", "cases.yaml", flag, "report").status == 0
