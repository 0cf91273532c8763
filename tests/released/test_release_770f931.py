"""What 770f931 wrote still opens whole, and a program written against it still runs."""

import json
import re
import runpy
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from test_released_files import LIBRARY, kept, verify

import askgraph
from askgraph.answering.log.file import read_log
from askgraph.answering.reply import Reply
from askgraph.answering.reply import json as exact_json
from askgraph.eval.review import gather, replay
from askgraph.reasoning.algebra import serial

HERE = Path(__file__).parent / "770f931"
LINES = (HERE / "replies.jsonl").read_text("utf-8").splitlines()
REPLIES = [Reply.from_json(line) for line in LINES]
ANSWERS = [reply for reply in REPLIES if not reply.refusal]


@pytest.fixture(scope="module")
def library():
    return askgraph.load(LIBRARY)


@pytest.mark.parametrize("line", LINES, ids=[reply.question for reply in REPLIES])
def test_a_reply_opens_whole_and_is_not_called_false(line):
    reply = Reply.from_json(line)
    assert kept(exact_json.loads(line), exact_json.loads(reply.to_json()))
    result = verify(line)
    # What was refused may be answered now.
    allowed = ("verified", "unconfirmed") if reply.refusal else ("verified",)
    assert result.verdict in allowed, result


@pytest.mark.parametrize("reply", ANSWERS, ids=lambda reply: reply.question)
def test_a_reading_still_gives_its_plan_and_rows(library, reply):
    fresh = library.ask(reply.reading, limit=3)
    assert (fresh.plan, fresh.rows) == (reply.plan, reply.rows)


def test_a_context_can_still_be_followed_up(library):
    follow_up = next(reply for reply in REPLIES if reply.question == "and in January?")
    assert library.ask("and in February 2025?", context=follow_up.context).rows == ((2,),)


def test_the_decision_log_opens_whole_and_its_answers_stand(library):
    path = HERE / "decisions.jsonl"
    entries = list(read_log(path, pytest.fail))
    assert len(entries) == len(LINES)
    for line, (_, entry) in zip(path.read_text("utf-8").splitlines(), entries, strict=True):
        assert kept(json.loads(line), entry.model_dump(mode="json"))
    answered = gather(pair for pair in entries if not pair[1].refusal)
    replay(answered, library, None)
    assert all(each.replayed and each.change in (None, "another reading") for each in answered)


def test_the_plan_opens_whole():
    plan = json.loads((HERE / "plan.json").read_text("utf-8"))
    assert serial.to_json(serial.from_json(plan)) == plan


def test_the_model_from_init_opens_as_written_and_with_its_settings_switched_on(tmp_path):
    written = (HERE / "init.yaml").read_text("utf-8")
    switched = re.sub(r"(?m)^(    +)# ", r"\1", written)
    assert "\n      fine: {kind: number, unit: EUR}" in switched
    for text, unit in ((written, None), (switched, "EUR")):
        (tmp_path / "model.yaml").write_text(text, "utf-8")
        reply = askgraph.load(LIBRARY, tmp_path / "model.yaml").ask("What is the total fine?")
        assert (reply.rows, reply.columns[0].unit) == (((Decimal("3.7"),),), unit)


def test_the_program_still_runs(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["program.py", str(LIBRARY)])
    assert runpy.run_path(str(HERE / "program.py"))["reply"].rows == ((2,),)
