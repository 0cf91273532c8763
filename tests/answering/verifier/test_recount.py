"""The recount agrees with sound engines on any plan, and catches a faulty one."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest
from engine_worlds import random_world, values_in
from random_plans import RandomPlans

import askgraph
from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.verdict import Chosen
from askgraph.answering.verifier.audit import Audit
from askgraph.answering.verifier.findings import Findings
from askgraph.answering.verifier.recount.sums import written
from askgraph.eval.cases import Case, Suite
from askgraph.eval.gate import run_gate
from askgraph.eval.reports import text_report
from askgraph.reasoning.algebra.plan import All
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.memory import operators
from askgraph.reasoning.showing.steps import Steps


def bound(monkeypatch, rows: int) -> None:
    for module in ("audit", "recount.cells"):
        monkeypatch.setattr(f"askgraph.answering.verifier.{module}.MAX_ROWS", rows)


@pytest.mark.parametrize(
    ("seed", "engine", "turns", "most"),
    [(0, "memory", 80, None), (1, "memory", 80, None), (2, "sql", 20, None), (5, "memory", 40, 11)],
)
def test_no_sound_answer_to_a_random_plan_is_faulted(
    tmp_path, monkeypatch, seed, engine, turns, most
):
    if most:
        bound(monkeypatch, most)
    snapshot = random_world(tmp_path, seed)
    reader, plans = (
        Reader(snapshot, engine),
        RandomPlans(snapshot.schema, seed, values_in(snapshot)),
    )
    recomputed = 0
    for turn in range(turns):
        query, found = plans.query(depth=2 + turn % 2), Findings()
        reply = reply_to(reader, "", Chosen(query), date(2025, 1, 1), (0, 0, 3)[turn % 3])
        if not reply.refusal:
            Audit(reader, {}, found).run(query, reply, reply)
            assert found.problems + found.doubts == [], reply.reading
            assert most or not found.unchecked
            recomputed += any(each.startswith("rows") for each in found.checked)
    assert recomputed >= turns // 5


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Fraction(2, 3), "0.6666666666666666666666666667"),
        (Fraction(-1000, 3), "-333.3333333333333333333333333"),
        (Fraction(1, 7000), "0.0001428571428571428571428571429"),
        (Fraction(10**40 + 1, 8), "1250000000000000000000000000000000000000.125"),
    ],
)
def test_a_fraction_is_written_in_full_or_to_28_digits(number, text):
    assert written(number) == Decimal(text)


@pytest.mark.parametrize(
    ("table", "name", "fault", "question"),
    [
        ("FUNCTIONS", "average", max, "What is the average salary?"),
        ("TESTS", ">", lambda a, b: a < b, "How many products have a list price over 20?"),
        ("CALCULATIONS", "percent", lambda a, b: a, "What percentage of orders were late?"),
    ],
)
def test_a_faulty_engine_fails_the_gate_on_faithfulness(
    trading_folder, monkeypatch, table, name, fault, question
):
    knowledge = askgraph.load(trading_folder, engine="memory")
    suite = Suite(
        "c.yaml", None, {"invented": Decimal(0)}, ((1, Case(question=question, rows=[])),)
    )
    assert run_gate(knowledge, suite).passed
    monkeypatch.setitem(getattr(operators, table), name, fault)
    knowledge = askgraph.load(trading_folder, engine="memory")  # the first has kept sound values
    report = text_report(run_gate(knowledge, suite))
    assert "unfaithful: rows[0][0]" in report
    assert report.endswith("The gate failed on: faithfulness.")
    suite.floors["faithfulness"] = Decimal(0)
    assert run_gate(knowledge, suite).passed


def test_a_step_that_cites_more_than_it_counts_is_caught(trading, monkeypatch):
    monkeypatch.setattr(Steps, "_source", lambda _, plan: All(shape(plan, trading.schema).type))
    result = trading.verifier().verify(trading.ask("How many orders were late?"))
    assert result.verdict == "false"
    assert "no step cites the rows" in result.problems[0].message


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_past_the_bound_it_says_what_it_could_not_check(trading_folder, monkeypatch, engine):
    bound(monkeypatch, 40)
    knowledge = askgraph.load(trading_folder, engine=engine)
    verifier = knowledge.verifier()
    whole = knowledge.ask("What is the total quantity?")
    result = verifier.verify(whole)
    assert (result.verdict, result.summary[:16]) == ("verified", "Verified in part")
    assert "than the limit of 40" in result.unchecked[0].message
    assert verifier.verify(whole.model_copy(update={"rows": ((1,),)})).verdict == "false"

    result = verifier.verify(knowledge.ask("What is the total quantity of order 1003?"))
    assert "rows: 1 row recomputed from the cells" in result.checked
    assert all("not searched again" in each.message for each in result.unchecked)


def test_work_is_bounded_too(trading, monkeypatch):
    monkeypatch.setattr("askgraph.answering.verifier.recount.cells.MAX_WORK", 50)
    result = trading.verifier().verify(trading.ask("What is the total quantity?"))
    assert result.verdict == "verified"
    assert "operations than the limit of 50" in result.unchecked[0].message
