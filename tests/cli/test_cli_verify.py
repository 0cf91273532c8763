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
