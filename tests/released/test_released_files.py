"""What the first release wrote and read still opens whole, and its replies still verify."""

import json
import shutil
from pathlib import Path

import pytest

import askgraph
from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Reply
from askgraph.answering.verifier import releases
from askgraph.answering.verifier.checks import Verifier
from askgraph.eval.cases import read_suite
from askgraph.eval.gate import run_gate
from askgraph.eval.reports import text_report
from askgraph.graph.snapshot import FORMAT

HERE = Path(__file__).parent
LIBRARY = HERE / "library"
LINES = (HERE / "replies.jsonl").read_text("utf-8").splitlines()
COUNT = LINES[0]


def verify(line: str, source: Path = LIBRARY, engine: str = "memory"):
    reader = askgraph.load(source, engine=engine)._reader
    return Verifier(reader, source).verify(Reply.from_json(line))


def kept(old, new) -> bool:
    """Whether `new` has all that `old` has. It may have more fields."""
    if isinstance(old, dict):
        return all(key in new and kept(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return len(old) == len(new) and all(map(kept, old, new))
    return old == new and type(old) is type(new)


@pytest.mark.parametrize("line", LINES, ids=lambda line: json.loads(line)["question"])
def test_a_reply_opens_whole_and_verifies(line):
    assert kept(exact_json.loads(line), exact_json.loads(Reply.from_json(line).to_json()))
    for engine in ("memory", "sql"):
        result = verify(line, engine=engine)
        assert result.verdict == "verified", result


def test_the_model_and_the_gold_cases_still_pass():
    suite = read_suite(HERE / "cases.yaml")
    report = run_gate(askgraph.load(LIBRARY), suite)
    assert len(suite.cases) == 9
    assert report.passed, text_report(report)
    assert text_report(report).count("faithfulness  100.0%  7/7") == 1


def test_the_next_release_will_know_the_ids_of_this_one(monkeypatch):
    monkeypatch.setattr(releases, "FORMAT", FORMAT + 1)
    assert askgraph.load(LIBRARY).snapshot_id in releases.earlier_ids(LIBRARY, None)


@pytest.mark.parametrize("name", ["members.csv", "askgraph.yaml"])
def test_on_other_data_or_another_model_it_is_called_changed(tmp_path, name):
    copy = shutil.copytree(LIBRARY, tmp_path / "library")
    assert verify(COUNT, copy).verdict == "verified"
    (copy / name).write_bytes((copy / name).read_bytes() + b"\n")
    assert verify(COUNT, copy).verdict == "changed"


@pytest.mark.parametrize(
    ("field", "value", "verdict"),
    [
        ("reading", "What number of members have 'Thornby' as their town?", "verified"),
        ("text", "Thornby has 2 members.", "verified"),
        ("text", "There are 3 members whose town is 'Thornby'.", "unconfirmed"),
        ("text", "There are 2 members whose town is 'Marlow Cross'.", "unconfirmed"),
        ("reading", "How many books are there?", "unconfirmed"),
        ("rows", [[3]], "false"),
        ("question", "How many loans are there?", "unconfirmed"),
    ],
)
def test_its_words_may_differ_but_not_its_facts(field, value, verdict):
    result = verify(json.dumps(json.loads(COUNT) | {field: value}))
    assert result.verdict == verdict
    assert any(each.where.startswith(field) for each in result.problems or result.unchecked)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"value":2', '"value":3'),
        ('"count":2', '"count":3'),
        ("line 3", "line 4"),
        ("line 3", "line 2"),
    ],
)
def test_its_steps_and_citations_must_hold(old, new):
    assert old in COUNT
    assert verify(COUNT.replace(old, new)).verdict == "false"


def test_a_name_or_a_unit_that_only_this_release_finds_does_not_make_a_reply_false(tmp_path):
    (tmp_path / "crew.csv").write_text("Sailor,Wage (€)\nAda Moss,50\nBen Orr,70\n", "utf-8")
    crew, earlier = askgraph.load(tmp_path), min(releases.earlier_ids(tmp_path, None))

    def verdict(question: str, old: str, new: str) -> str:
        line = crew.ask(question).to_json().replace(crew.snapshot_id, earlier)
        assert old in line
        return verify(line.replace(old, new), tmp_path).verdict

    assert verdict("What is the total wage?", '"unit":"EUR"', '"unit":null') == "verified"
    assert verdict("What is the total wage?", '"unit":"EUR"', '"unit":"GBP"') == "false"
    assert verdict("Who has the highest wage?", "Ben Orr", "crew.csv, line 3") == "unconfirmed"
    assert verdict("Who has the highest wage?", "Ben Orr", "Ada Moss") == "false"
