"""`askgraph review`: the ranking, the mends, the replay and the gold cases."""

import json
import re
import textwrap

import pytest

import askgraph

KEEPERS = "keeper_id,name,salary\n1,Ana Reyes,300\n2,Bo Lind,200\n3,Cy Okafor,250\n"
ANIMALS = (
    "animal_id,name,species,weight,keeper_id\n"
    '1,Rex,Wolf,40.5,1\n2,"Null: ""#1""",Otter,9,1\n3,007,Otter,11,2\n4,Maple,Moose,380,3\n'
)
MODEL = "version: 1\ntypes:\n  animals:\n    conditions: {giant: weight > 100}\n"


@pytest.fixture
def zoo(tmp_path):
    folder = tmp_path / "zoo"
    folder.mkdir()
    (folder / "keepers.csv").write_text(KEEPERS)
    (folder / "animals.csv").write_text(ANIMALS)
    (folder / "askgraph.yaml").write_text(MODEL)
    return folder


@pytest.fixture
def logged(call, zoo, tmp_path):
    def log(*questions):
        stdin = "".join(f"{each}\n" for each in questions).encode()
        call("ask", zoo, "--log", tmp_path / "log", "--today", "2025-06-30", stdin=stdin)
        return tmp_path / "log"

    return log


def mends(out: str) -> list[str]:
    blocks = re.findall(r"^    If it means .*\n((?:        .*\n)+)", out, re.MULTILINE)
    return [textwrap.dedent(block) for block in blocks]


def test_refusals_are_ranked_by_cause_and_word(call, logged):
    log = logged(
        "Why is Rex heavy?",
        "How many critters are there?",
        "How many keepers are there?",
        "Which critter has the highest weight?",
        "How many critters are there?",
    )
    ended = call("review", log)
    assert ended.out.startswith("5 questions: 1 answered, 4 refused.\n")
    headings = re.findall(r"^\d+ x .*", ended.out, re.MULTILINE)
    assert headings == ["3 x unknown_term 'critters'", "1 x unsupported 'Why'"]
    assert "line 2 and 1 more: How many critters are there?" in ended.out
    assert ended.status == 0


@pytest.mark.parametrize(
    ("question", "rows", "with_source"),
    [
        ("Which critter has the highest weight?", [("Maple",)], True),
        ("Which critter has the highest weight?", [("Maple",)], False),
        ("What is the average stipend of keepers?", [(250,)], True),
        ("What is the salary of Anna Reyes?", [(300,)], True),
        ("What is the salary of Anna Reyes?", [(300,)], False),
        ("Which animals are colossal?", [("Maple",)], True),
        ("Which keeper feeds Maple?", [("Cy Okafor",)], True),
    ],
)
def test_the_lines_offered_mend_the_refusal(
    call, logged, zoo, tmp_path, question, rows, with_source
):
    offered = mends(call("review", logged(question), *[zoo] * with_source).out)
    replies = []
    for lines in offered:
        (tmp_path / "mended.yaml").write_text(MODEL + lines)
        replies.append(askgraph.load(zoo, tmp_path / "mended.yaml").ask(question))
        if with_source:
            assert f"# read as: {replies[-1].reading}\n" in lines
    assert [row[:1] for row in replies[0].rows] == rows


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("What is the total fee?", {3, 40}),
        ("How many rentals are in York?", {1, 2}),
        ("How many rentals in March 2024?", {1, 2}),
    ],
)
def test_each_rival_gets_the_lines_that_select_it(call, tmp_path, question, answers):
    rentals = tmp_path / "rentals.csv"
    rentals.write_text(
        "rental_id,home_city,work_city,inspection_date,payment_date,late_fee,damage_fee\n"
        "1,York,York,2024-03-01,2024-03-09,1,40\n2,York,Hull,2024-03-20,2024-04-02,2,0\n"
    )
    call("ask", rentals, question, "--log", tmp_path / "log")
    found = set()
    for lines in mends(call("review", tmp_path / "log", rentals).out):
        (tmp_path / "mended.yaml").write_text(f"version: 1\n{lines}")
        found.add(askgraph.load(rentals, tmp_path / "mended.yaml").ask(question).rows[0][0])
    assert found == answers


def test_no_mend_is_offered_that_only_passes_over_the_word(call, trading_folder, tmp_path):
    for question in ("Which orders were cancelled?", "Which orders were overdue?"):
        call("ask", trading_folder, question, "--log", tmp_path / "log")
    out = call("review", tmp_path / "log", trading_folder).out
    assert "read as: Which orders are late?" in out
    assert "read as: Which are the orders?" not in out


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_a_replay_lists_what_changed(call, logged, zoo, engine):
    log = logged(
        "How many critters are there?",
        "How many keepers are there?",
        "What is the total salary of keepers?",
        "Which animals are giant?",
    )
    same = call("review", log, zoo, "--engine", engine)
    assert (same.status, "Replayed 4: 0 changed." in same.out) == (0, True)
    (zoo / "askgraph.yaml").write_text("version: 1\ntypes: {animals: {words: [critter]}}\n")
    (zoo / "keepers.csv").write_text(KEEPERS.replace("300", "301"))
    ended = call("review", log, zoo, "--engine", engine)
    assert re.findall(r"^line (\d): ([a-z ]+):", ended.out, re.MULTILINE) == [
        ("3", "other rows"),
        ("4", "now refused"),
        ("1", "now answered"),
    ]
    assert re.search(r"- .*750.*\n    \+ .*751", ended.out)
    assert ended.status == 1


def test_a_follow_up_is_replayed_as_its_reading(call, logged, zoo):
    log = logged("How many keepers are there?")
    entry = json.loads(log.read_text()) | {"origin": "follow_up", "question": "And keepers?"}
    log.write_text(json.dumps(entry) + "\n")
    assert "Replayed 1: 0 changed." in call("review", log, zoo).out


def test_chosen_entries_become_cases_that_eval_reads(call, logged, zoo, tmp_path):
    log = logged(
        "List the animals sorted by weight",
        "How many keepers are there?",
        'Why "\x1b[2J\u2028\U0001f375: #?',
        "Which animals have a weight over 1000?",
        "What is the average weight of animals?",
    )
    cases = call("review", log, zoo, "--cases", "1,3-5").out
    assert (cases.count("- question:"), cases.count("ordered: true")) == (4, 1)
    assert "\x1b" not in cases
    (tmp_path / "cases.yaml").write_text(cases)
    assert call("eval", zoo, tmp_path / "cases.yaml").status == 0
    (zoo / "animals.csv").write_text(ANIMALS.replace("380", "381"))
    assert call("eval", zoo, tmp_path / "cases.yaml").status == 1


def test_bad_input(call, logged, zoo):
    log = logged("How many keepers are there?")
    assert "Cannot read" in call("review", zoo / "absent").complaint()
    assert "not a decision log" in call("review", zoo / "keepers.csv").complaint()
    assert "needs the data" in call("review", log, "--cases", "1").complaint()
    assert "no entry on line 2" in call("review", log, zoo, "--cases", "1-99999999999").complaint()
    for lines in ("", "x", "3-1", "1,"):
        assert "line numbers" in call("review", log, zoo, "--cases", lines).complaint()
