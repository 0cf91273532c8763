"""`explain`, `describe`, `init` and `eval` on the trading example."""

import json
import shutil
from xml.etree import ElementTree

import networkx as nx
import pytest

COUNT = "How many customers are in Germany?"


@pytest.mark.parametrize(("question", "status"), [(COUNT, 0), ("How many custmers are there?", 1)])
def test_explain_exits_as_ask_would(call, trading, trading_folder, question, status):
    explanation = trading.explain(question).rstrip("\n") + "\n"
    assert call("explain", trading_folder, question) == (status, explanation, "")


def test_explain_shows_sql_only_when_asked(call, trading_folder):
    assert "SELECT" in call("explain", trading_folder, COUNT, "--sql").out
    assert "SELECT" not in call("explain", trading_folder, COUNT).out


def test_describe_shows_what_was_inferred_and_what_was_taught(call, trading_folder):
    status, out, _ = call("describe", trading_folder)
    assert status == 0
    for part in ("customers (16 rows)", "orders.customer_id", "late = shipped_date > due_date"):
        assert part in out


def test_describe_as_json(call, trading, trading_folder):
    described = json.loads(call("describe", trading_folder, "--json").out)
    assert described["snapshot"] == trading.snapshot_id
    assert {each["name"]: each["rows"] for each in described["types"]} == {
        path.stem: len(path.read_text("utf-8").splitlines()) - 1
        for path in trading_folder.glob("*.csv")
        if path.stem != "crm_accounts"  # merged into the customers
    }


def test_the_model_that_init_writes_changes_no_answer(call, trading_folder, tmp_path):
    folder = shutil.copytree(
        trading_folder, tmp_path / "data", ignore=lambda *_: ["askgraph.yaml", "cases.yaml"]
    )
    model = folder / "askgraph.yaml"
    before = json.loads(call("ask", folder, COUNT, "--json").out)
    printed = call("init", folder)
    assert not model.exists()
    assert call("init", folder, "--output", model) == (0, "", "")
    assert model.read_text("utf-8") == printed.out
    assert json.loads(call("ask", folder, COUNT, "--json").out)["rows"] == before["rows"] == [[4]]


def test_init_overwrites_nothing(call, trading_folder, tmp_path):
    model = tmp_path / "mine.yaml"
    model.write_text("mine")
    assert "already exists" in call("init", trading_folder, "--output", model).complaint()
    assert model.read_text() == "mine"


@pytest.mark.parametrize(("expected", "status"), [(4, 0), (5, 1)])
def test_eval_exits_by_the_floors_and_writes_both_reports(
    call, trading_folder, tmp_path, expected, status
):
    cases, report, junit = (tmp_path / name for name in ("cases.yaml", "r.json", "r.xml"))
    cases.write_text(f"version: 1\ncases:\n- question: {COUNT}\n  rows: [[{expected}]]\n")
    ended = call("eval", trading_folder, cases, "--json", report, "--junit", junit)
    assert (ended.status, ended.err) == (status, "")
    assert ("    - [5]\n    + [4]\n" in ended.out) == bool(status)
    assert json.loads(report.read_text())["passed"] == (not status)
    assert bool(ElementTree.parse(junit).findall(".//failure")) == bool(status)


def test_describe_gives_evidence_notes_and_questions_that_work(call, tmp_path):
    (tmp_path / "ports.csv").write_text("id,name,depth\n1,Oban,9\n2,Wick,4\n")
    (tmp_path / "boats.csv").write_text("Our fleet\n\nid,name,port_id\n1,Ada,1\n2,Bea,1\n")
    shown = call("describe", tmp_path).out
    described = json.loads(call("describe", tmp_path, "--json").out)
    assert described["relations"][0]["basis"] == "its name, and 100% of its values"
    assert described["notes"] == ["boats.csv, line 1 was skipped: it is a title."]
    assert "Which port has the highest depth?" in described["questions"]
    expected = [described["relations"][0]["basis"], described["types"][0]["key_basis"]]
    assert all(each in shown for each in (*expected, *described["notes"], *described["questions"]))
    assert {call("ask", tmp_path, each).status for each in described["questions"]} == {0}


def test_export_writes_graphml_and_overwrites_nothing(call, trading, trading_folder, tmp_path):
    output = tmp_path / "trading.graphml"
    assert call("export", trading_folder, "--output", output) == (0, "", "")
    assert len(nx.read_graphml(output)) == sum(each.rows for each in trading.schema.types)
    assert call("export", trading_folder).out == output.read_text("utf-8")
    assert "already exists" in call("export", trading_folder, "--output", output).complaint()
