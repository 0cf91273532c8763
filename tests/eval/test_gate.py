"""The gate's judging and reports, on scripted replies, since it must catch a faulty engine."""

import json
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from askgraph.answering.reply.model import Reply
from askgraph.eval.cases import Case, Suite, read_suite
from askgraph.eval.gate import run_gate
from askgraph.eval.matching import difference
from askgraph.eval.reports import json_report, junit_report, text_report

PLAIN = {"question": "", "snapshot": "s", "text": "Text."}


def answer(rows, types="number", reading="one", plan=1) -> Reply:
    return Reply(
        **PLAIN,
        status="answered",
        route={"kind": "count", "reason": "It counts."},
        columns=[{"name": kind, "type": kind} for kind in types.split()],
        rows=rows,
        reading=reading,
        plan={"node": plan},
    )


class Scripted:
    snapshot_id = "s"

    def __init__(self):
        self.asked = []

    def ask(self, question, *, today, limit):
        self.asked.append((question, today, limit))
        replies = {
            "one": answer([[1]]),
            "drifts": answer([[1]], plan=2),
            "unreadable": answer([[1]], reading="noise"),
        }
        refusal = {"code": "unknown_term", "message": "No."}
        route = {"kind": "none", "reason": ""}
        return replies.get(question, Reply(**PLAIN, status="refused", route=route, refusal=refusal))


def suite(*cases, today=None, **floors) -> Suite:
    numbered = tuple(enumerate((Case(**case) for case in cases), 1))
    return Suite("c.yaml", today, {name: Decimal(n) for name, n in floors.items()}, numbered)


RIGHT = {"question": "one", "rows": [[1]]}
WRONG = {"question": "one", "rows": [[2]]}


@pytest.mark.parametrize(
    ("expected", "got", "types", "options", "matches"),
    [
        ([[1], [2]], [[2], [1]], "number", {}, True),
        ([[1], [2]], [[2], [1]], "number", {"ordered": True}, False),
        ([["A"]], [["A"], ["A"]], "entity", {}, False),
        ([["A"], ["A"]], [["A"]], "entity", {}, False),
        ([["a"]], [["A"]], "text", {}, False),
        ([[Decimal("1.50")]], [[Decimal("1.5")]], "number", {}, True),
        ([[Decimal("0.67")]], [[Decimal("0.665")]], "number", {}, False),
        ([[Decimal("0.67")]], [[Decimal("0.665")]], "number", {"places": 2}, True),
        ([[True]], [[1]], "number", {}, False),
        ([[0]], [[None]], "number", {}, False),
        ([[2024]], [["2024"]], "period", {}, True),
        ([[123]], [["0123"]], "text", {}, False),
        ([], [], "entity", {}, True),
        ([], [[0]], "number", {}, False),
        ([[0]], [], "number", {}, False),
        ([[5, "A"]], [["A", 5]], "entity number", {}, True),
        ([[1, 2]], [[2, 1]], "number number", {}, False),
        ([["Oslo"]], [["A", "Oslo", 5]], "entity text number", {}, True),
        ([[2]], [[1, 2, 3]], "number number number", {}, False),
        ([["A", 5]], [["A"]], "entity", {}, False),
    ],
)
def test_which_rows_match(expected, got, types, options, matches):
    case = Case(question="Q", rows=expected, **options)
    assert (difference(case, answer(got, types)) == []) == matches


def test_a_diff_has_only_the_rows_that_differ_and_is_cut_short():
    diff = difference(Case(question="Q", rows=[[0], [-1]]), answer([[n] for n in range(14)]))
    assert diff == ["- [-1]", *(f"+ [{n}]" for n in range(1, 11)), "+ and 3 more"]


@pytest.mark.parametrize(
    ("case", "misses"),
    [
        (RIGHT | {"route": "count"}, ()),
        (RIGHT | {"route": "list"}, ("route",)),
        (WRONG, ("wrong",)),
        (RIGHT | {"question": "noise"}, ("refused",)),
        (RIGHT | {"question": "drifts"}, ("reading",)),
        (RIGHT | {"question": "unreadable"}, ("reading",)),
        ({"question": "noise", "refusal": "unknown_term"}, ()),
        ({"question": "noise", "refusal": "no_data"}, ("reason",)),
        ({"question": "one", "refusal": "no_data"}, ("invented", "reason")),
    ],
)
def test_each_kind_of_miss_is_named_and_has_a_diff(case, misses):
    (verdict,) = run_gate(Scripted(), suite(case)).verdicts
    assert verdict.misses == misses
    assert bool(verdict.diff) == bool(misses)


@pytest.mark.parametrize(
    ("floors", "passed"),
    [
        ({"right": "66.6"}, True),
        ({"right": "66.7"}, False),  # what the report rounds two thirds to
        ({"wrong": "33.4"}, True),
        ({"wrong": "33.3"}, False),
        ({"reading": 100, "refused": 0}, True),
        ({"reason": 100}, True),  # no case bears on it
        ({"reading": 100, "wrong": 0}, False),
    ],
)
def test_floors_are_exact(floors, passed):
    assert run_gate(Scripted(), suite(RIGHT, RIGHT, WRONG, **floors)).passed == passed


def test_a_cases_date_beats_the_flags_which_beats_the_files():
    own, flag, file = (date(2025, 1, day) for day in (1, 2, 3))
    cases = suite(RIGHT | {"today": own.isoformat()}, RIGHT, today=file)
    for given, expected in ((flag, [own, flag]), (None, [own, file])):
        knowledge = Scripted()
        run_gate(knowledge, cases, given)
        assert [today for _, today, limit in knowledge.asked if limit == 0] == expected


def test_the_text_report():
    text = text_report(run_gate(Scripted(), suite(RIGHT, WRONG, right=100)))
    assert text.startswith("c.yaml:2: wrong: one\n    read as: one\n    - [2]\n    + [1]\n")
    assert "right          50.0%  1/2       at least 100  FAILED" in text
    assert text.endswith("The gate failed on: right.")


def test_the_json_report():
    report = json.loads(json_report(run_gate(Scripted(), suite(RIGHT, WRONG, right=50))))
    assert (report["format"], report["passed"]) == (1, True)
    right = {"count": 1, "total": 2, "percent": 50.0, "floor": 50, "passed": True}
    assert report["metrics"]["right"] == right
    assert [case["diff"] for case in report["cases"]] == [[], ["- [2]", "+ [1]"]]


@pytest.mark.parametrize(("floor", "failures", "skipped"), [(50, "0", "1"), (100, "2", "0")])
def test_junit_fails_only_where_the_gate_does_and_is_always_xml(floor, failures, skipped):
    odd = RIGHT | {"question": "<a> & \x00\x1b\ud800"}
    xml = junit_report(run_gate(Scripted(), suite(RIGHT, odd, right=floor)))
    totals = ElementTree.fromstring(xml.encode()).find("testsuite").attrib
    assert (totals["tests"], totals["failures"], totals["skipped"]) == ("4", failures, skipped)


@pytest.mark.parametrize(
    ("floors", "warning"),
    [
        ("right: 0.95", "`right: 0.95` means 0.95%, as floors are percentages. For 95%, write 95."),
        ("invented: 0", "`invented: 0` cannot fail: no case bears on it."),
        ("wrong: 100", "`wrong: 100` cannot fail: every result meets it."),
        ("right: 95", None),
    ],
)
def test_a_floor_that_cannot_bite_is_warned_of_and_passes(trading, tmp_path, floors, warning):
    case = "{question: 'How many customers are there?', rows: [[16]]}"
    (tmp_path / "c.yaml").write_text(f"version: 1\nfloors: {{{floors}}}\ncases: [{case}]")
    report = run_gate(trading, read_suite(tmp_path / "c.yaml"))
    assert (report.passed, report.warnings) == (True, (warning,) if warning else ())


def test_a_case_that_matches_either_of_two_numbers_is_warned_of(trading, tmp_path):
    case = "{question: 'How many customers are there, and how many suppliers?', rows: [[16]]}"
    (tmp_path / "c.yaml").write_text(f"version: 1\ncases: [{case}]")
    report = run_gate(trading, read_suite(tmp_path / "c.yaml"))
    assert (
        report.passed and "c.yaml:2: the rows would match any of the columns" in report.warnings[0]
    )
