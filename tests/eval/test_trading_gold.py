"""The trading example's gold cases: that they are sound, and that askgraph meets them."""

import re
import runpy
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from askgraph.answering.reply.model import RefusalCode, RouteKind
from askgraph.eval.gate import run_gate
from askgraph.eval.reports import text_report


@pytest.fixture(scope="module")
def report(trading, gold):
    return run_gate(trading, gold)


def test_the_expected_rows_are_what_their_sql_gives(trading_folder):
    recomputed = runpy.run_path(str(trading_folder / "recompute.py"))["recomputed"]
    text = (trading_folder / "cases.yaml").read_text("utf-8")
    assert recomputed(text) == text
    assert recomputed(text.replace("rows: [[16]]", "rows: []")) == text


def test_the_cases_cover_every_route_and_refusal_code(gold):
    cases = [case for _, case in gold.cases]
    assert len(cases) >= 100
    assert {case.route for case in cases} >= set(get_args(RouteKind)) - {"none"}
    assert {case.refusal for case in cases} >= set(get_args(RefusalCode))
    assert max(Counter((case.question, case.today) for case in cases).values()) == 1


def test_the_demo_asks_a_gold_answer_and_then_a_gold_refusal(gold):
    makefile = (Path(__file__).parents[2] / "Makefile").read_text("utf-8")
    refusals = {case.question: case.refusal for _, case in gold.cases}
    asked = re.findall(r'askgraph ask \S+ "(.+?)"', makefile)
    assert [refusals[question] for question in asked] == [None, "mixed_units"]


def test_the_gate_passes(report):
    assert report.passed, text_report(report)


def test_every_reading_gives_the_same_plan_on_any_day(trading, report):
    answers = [each.reply for each in report.verdicts if not each.reply.refusal]
    assert answers
    drifting = [each.reading for each in answers if trading.ask(each.reading).plan != each.plan]
    assert drifting == []


def test_every_suggestion_is_answered(trading, gold, report):
    refusals = [each.reply.refusal for each in report.verdicts if each.reply.refusal]
    offered = [question for refusal in refusals for question in refusal.suggestions]
    offered += [each.question for r in refusals for each in r.candidates if each.question]
    assert offered
    assert [each for each in offered if trading.ask(each, today=gold.today).refusal] == []


def test_every_citation_is_a_row_of_its_file(trading_folder, report):
    steps = [step for each in report.verdicts for step in each.reply.steps]
    cited = {row for step in steps for row in step.evidence.rows}
    assert cited
    for row in cited:
        lines = (trading_folder / row.source).read_text("utf-8").splitlines()
        assert 2 <= int(row.locator.removeprefix("line ")) <= len(lines), row
