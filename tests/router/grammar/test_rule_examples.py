"""Every rule has an example, every example needs its rule, and each gives the rows that it states.

The rows of the examples in `askgraph/router/grammar/things/nouns.py` are in
`tests/router/grammar/things/nouns.txt`, and so on. `sql_cases.py` has the format. An example that
opens with "lamps: " is asked of `tests/router/sheets/lamps.csv` alone, and likewise for the others.
"""

from contextlib import closing
from datetime import date
from functools import cache
from pathlib import Path

import pytest
from sql_cases import check, in_sqlite, read_cases

import askgraph
from askgraph.answering.asking import answer
from askgraph.router.meaning.marks import Fault, Used
from askgraph.router.parser.rules import RULES
from askgraph.router.understand import understand

TODAY = date(2025, 6, 15)
HERE = Path(__file__).parent
SHEETS = {path.stem: path for path in (HERE.parent / "sheets").glob("*.csv")}
SHEETS |= {"isles": HERE.parents[2] / "examples/isles", "kin": HERE.parent / "sheets/kin.txt"}
HOMES = sorted({rule.home.removeprefix("askgraph.router.") for rule in RULES})


def rules_of(home):
    return [rule for rule in RULES if rule.home == f"askgraph.router.{home}"]


@cache
def cases_of(home):
    return read_cases(HERE.parent / f"{home.replace('.', '/')}.txt")


@cache
def sheet_world(name):
    source, views = SHEETS[name], HERE.parent / f"sheets/{name}.sql"
    database = in_sqlite(source if source.is_dir() else source.parent)
    if views.exists():
        database.executescript(views.read_text("utf-8"))
    return askgraph.load(source), database


@pytest.fixture(scope="module")
def oracle(world_folder):
    with closing(in_sqlite(world_folder)) as database:
        database.executescript((HERE / "views.sql").read_text("utf-8"))
        yield database


def test_every_rule_has_an_example_and_a_pattern_of_its_own():
    assert [rule.name for rule in RULES if not rule.examples] == []
    refusing = [x.name for x in RULES if all(each.startswith("!") for each in x.examples)]
    assert sorted(refusing) == ["NAMED = NAME NAME", "NAMED = UNKNOWN"]  # they name nobody
    assert len({rule.name for rule in RULES}) == len(RULES)


@pytest.mark.parametrize("home", HOMES)
def test_rows_are_stated_for_just_the_examples(home):
    examples = {each.removeprefix("!") for rule in rules_of(home) for each in rule.examples}
    assert examples == set(cases_of(home))


@pytest.mark.parametrize(
    ("home", "rule", "example"),
    [
        pytest.param(home, rule, example, id=f"{home}: {example}")
        for home in HOMES
        for rule in rules_of(home)
        for example in rule.examples
    ],
)
def test_example(world, oracle, home, rule, example):
    typed = example.removeprefix("!")
    sheet, _, asked = typed.partition(": ")
    if sheet in SHEETS:
        world, oracle = sheet_world(sheet)
    asked = asked if sheet in SHEETS else typed
    *earlier, question = asked.split(" > ", 1) if home.startswith("follow_ups") else [asked]
    reply, understanding = answer(world._reader, question, TODAY, 0, earlier)
    check(reply, cases_of(home)[typed], oracle)
    understanding = understanding or understand(world._reader.world, question, TODAY)
    best = [x for x in understanding.readings if x.value == understanding.readings[0].value]
    marks = [mark for reading in best for mark in reading.marks]
    if example == typed:
        assert reply.status == "answered"
        assert Used(rule.name) in marks
    else:
        faulted = Used(rule.name) in marks and Fault in map(type, marks)
        assert faulted or rule in {each.rule for each in understanding.chart.objections}
    if reply.status == "answered":
        assert world.ask(reply.reading, today=TODAY).plan == reply.plan


def test_a_flag_after_by_splits(world):
    assert len(world.ask("number of customers by wholesaler").rows) == 2


@pytest.mark.parametrize("question", cases_of("grammar.wordings"))
def test_other_wording(world, oracle, question):
    check(world.ask(question, today=TODAY), cases_of("grammar.wordings")[question], oracle)
