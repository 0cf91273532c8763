"""`askgraph eval --generate`, alone and beside gold cases."""

import json
from xml.etree import ElementTree

import pytest


@pytest.fixture
def pets(tmp_path):
    (tmp_path / "pets.csv").write_text("name,weight\nRex,12\nMaple,7\n")
    return tmp_path / "pets.csv"


def test_it_needs_no_cases_and_repeats_itself(call, pets):
    ended = call("eval", pets, "--generate", "--seed", 7)
    assert (ended.status, ended.out.split("\n")[0]) == (0, "Generated cases, seed 7")
    assert ended == call("eval", pets, "--generate", "--seed", 7)


def test_gold_cases_are_reported_apart_and_still_decide(call, pets, tmp_path):
    cases, as_json, as_junit = (tmp_path / name for name in ("gold.yaml", "r.json", "r.xml"))
    cases.write_text("version: 1\ncases: [{question: How many pets, rows: [[3]]}]\n")
    ended = call("eval", pets, cases, "--generate", "--json", as_json, "--junit", as_junit)
    assert ended.status == 1
    assert "The gate failed" in ended.out and "The generated gate passed." in ended.out
    report = json.loads(as_json.read_text())
    assert (report["passed"], len(report["cases"])) == (False, 1)
    assert report["generated"]["passed"] and report["generated"]["triggers"]["reach"]["under"] == 75
    suites = ElementTree.parse(as_junit).getroot()
    assert [each.get("name") for each in suites] == ["gold.yaml", "generated"]


def test_bad_usage(call, pets):
    assert "--generate" in call("eval", pets).complaint()
    assert "--seed needs" in call("eval", pets, "gold.yaml", "--seed", 1).complaint()
