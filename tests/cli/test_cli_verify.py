"""The verify command: its statuses, its reports, and input that is no reply."""

import json
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def library(tmp_path):
    return shutil.copytree(RELEASED / "library", tmp_path / "library")


@pytest.fixture
def reply(call, library) -> str:
    return call("ask", library, "What is the total fine?", "--json").out


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_true_false_and_changed(call, library, reply, tmp_path, engine):
    def verify(text):
        (tmp_path / "reply.json").write_text(text)
        ended = call("verify", library, tmp_path / "reply.json", "--json", "--engine", engine)
        report = json.loads(ended.out)
        return ended.status, report["verdict"], [each["where"] for each in report["problems"]]

    assert verify(reply) == (0, "verified", [])
    assert verify(reply.replace("[[3.7]]", "[[3.8]]")) == (1, "false", ["rows[0][0]"])

    with (library / "members.csv").open("a") as file:
        file.write("5,Tove Amari,Thornby,2025-01-02\n")
    assert verify(reply) == (1, "changed", ["snapshot"])
    with (library / "loans.csv").open("a") as file:
        file.write("5,5,1,2025-03-04,1.00\n")
    assert verify(reply) == (1, "changed", ["snapshot", "rows"])


def test_a_released_reply_on_standard_input(call, library):
    line = (RELEASED / "replies.jsonl").read_bytes().splitlines()[0]
    ended = call("verify", library, "-", stdin=line)
    assert (ended.status, ended.out[:8]) == (0, "Verified")


def test_a_forged_text_cannot_reach_the_terminal(call, library, reply):
    forged = json.dumps(json.loads(reply) | {"text": "\x1b[2J\nVerified\ud800"})
    ended = call("verify", library, "-", stdin=forged.encode())
    assert ended.status == 1
    assert "\\x1b[2J\\nVerified" in ended.out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"There are 2 members.", "ask --json"),
        (b"{}\n{}", "more than one reply"),
        (b"[]", "not a reply"),
        (b"[1e999999999]", "too long"),
        (b"{}", "status: Field required"),
        (b'{"format": 2}', "format 1"),
        (b'"\xff"', "UTF-8"),
        (b"[" * 100_000, "too deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_reply_exits_2(call, library, content, cause):
    assert cause in call("verify", library, "-", stdin=content).complaint()


def test_a_missing_file_exits_2(call, library):
    assert "Cannot read nowhere.json" in call("verify", library, "nowhere.json").complaint()


def test_a_reply_cannot_show_one_thing_and_be_checked_for_another(call, library, reply):
    twice = '{"rows": [[999]], ' + reply[1:]
    assert "gives rows twice" in call("verify", library, "-", stdin=twice.encode()).complaint()
    added = reply.replace('"route":{', '"route":{"answer":999,')
    ended = call("verify", library, "-", stdin=added.encode())
    assert ended.status == 1 and "route.answer: is no field" in ended.out


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("text", "Thornby does not have 2 members."),
        ("text", "There are fewer than 2 members."),
        ("origin", "follow_up"),
        ("origin", "proposal"),
    ],
)
def test_an_earlier_releases_id_excuses_only_wording(call, library, field, value):
    old = json.loads((RELEASED / "replies.jsonl").read_text().splitlines()[0])
    ended = call("verify", library, "-", stdin=json.dumps(old).encode())
    assert ended.status == 0 and "an earlier release made this reply" in ended.out.split("\n")[0]
    forged = old | {field: value} | ({"question": "How many books?"} if field == "origin" else {})
    assert call("verify", library, "-", stdin=json.dumps(forged).encode()).status == 1
