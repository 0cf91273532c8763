"""Readings that a check drops, and words that must not be passed over."""

import re
from datetime import date

import pytest

import askgraph
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Filter,
    Get,
    Group,
    Key,
    Members,
    Project,
)
from askgraph.router.meaning.marks import Reading
from askgraph.router.planning.checks import failed_check
from askgraph.router.understand import understand

REPS = ("Maria Chen", "Omar Diaz", "Tess Varga")
CUSTOMERS = ("Ann Lopez", "Bob Stone", "Cy Young", "Di Prince")


@pytest.fixture(scope="module")
def deals(tmp_path_factory):
    lines = ["deal_id,rep_name,customer_name,status,price,delay_days,rating,ship_date"]
    for at in range(1, 25):
        status = ("Draft", "Shipped", "Delivered")[at % 3]
        shipped = f"2024-03-{at:02}" * (status != "Draft")
        lines.append(
            f"{at},{REPS[at % 3]},{CUSTOMERS[at % 4]},{status},{at * 10},{at},{at},{shipped}"
        )
    path = tmp_path_factory.mktemp("checks") / "deals.csv"
    path.write_text("\n".join(lines))
    return askgraph.load(path)


@pytest.mark.parametrize(
    ("question", "check"),
    [
        ("customers in France not in France", "contradiction"),
        ("products longer than 20", "lost word"),
        ("How many orders are still there?", "lost word"),
    ],
)
def test_explain_names_the_check_that_dropped_a_reading(trading, question, check):
    assert trading.ask(question).status == "refused"
    assert f"(the check {check!r})" in trading.explain(question)


def get(name):
    return Get(THIS, name)


def exists(plan):
    return Apply("exists", (plan,))


IN_PARIS = exists(Filter(Members(THIS), Apply("=", (get("city"), Const(("Paris",))))))
TITLES_IN_PARIS = Project(
    Filter(Group(All("employees"), (get("title"),)), IN_PARIS),
    (Key(THIS), Aggregate("count", Members(THIS))),
)


@pytest.mark.parametrize(
    ("question", "plan", "check"),
    [
        (
            "employees",
            Project(Filter(All("employees"), exists(get("employee_id"))), (THIS,)),
            "idle condition",
        ),
        (
            "salary and title of employees",
            Project(All("employees"), (get("salary"),)),
            "lost column",
        ),
        ("total stock per supplier", Project(All("products"), (get("stock"),)), "lost split"),
        ("number of employees by title in Paris", TITLES_IN_PARIS, "whole groups"),
    ],
)
def test_a_check_drops_a_misreading_and_passes_the_right_one(trading, question, plan, check):
    world = trading._reader.world
    understood = understand(world, question, date(2025, 6, 15))
    right = understood.readings[0]
    assert failed_check(world, question, understood.mentions, right) is None
    wrong = Reading(plan, right.cost, right.marks)
    assert repr(check) in failed_check(world, question, understood.mentions, wrong)


def test_a_part_of_a_name_never_beats_a_whole_value(tmp_path):
    (tmp_path / "teachers.csv").write_text("teacher_id,name,language\n1,Ada,English\n2,Bo,French\n")
    courses = "1,English Literature,2\n2,Pottery Basics,1\n3,Modern Dance,1\n"
    (tmp_path / "courses.csv").write_text(f"course_id,name,teacher_id\n{courses}")
    assert askgraph.load(tmp_path).ask("How many English courses are there?").rows != ((1,),)


def test_a_flag_is_not_tested_by_a_word_that_other_columns_share(tmp_path):
    rows = "1,true,Checked\n2,false,Checked\n3,false,Stated\n"
    (tmp_path / "loans.csv").write_text(f"loan_id,has_second_income,income_proof\n{rows}")
    loans = askgraph.load(tmp_path / "loans.csv")
    assert loans.ask("number of loans with income").rows != ((1,),)
    assert loans.ask("number of loans with a second income").rows == ((1,),)


def test_explain_names_the_checks_that_were_passed(trading):
    assert re.search(r"Checks passed: .*contradiction, ", trading.explain("French customers"))


def test_a_first_name_of_one_and_a_surname_of_another_are_no_name(deals):
    assert deals.ask("deals of Maria Lopez").status == "refused"
    assert deals.ask("How many deals of Maria Chen?").rows == ((8,),)


@pytest.mark.parametrize(
    "question",
    [
        "Which products are even?",
        "How many customers are ok?",
        "Which orders are too late?",
        "direct sales in EUR",
        "How many employees passed?",
    ],
)
def test_a_filler_is_passed_over_only_where_it_says_nothing(trading, question):
    assert trading.ask(question).status == "refused"


def test_a_light_verb_does_not_stand_for_a_status(deals):
    assert deals.ask("How many deals were published?").status == "refused"


def test_a_status_that_has_a_date_too_may_be_a_stage_since_passed(deals):
    refusal = deals.ask("How many deals have not shipped yet?").refusal
    assert {deals.ask(each.question).rows[0][0] for each in refusal.candidates} == {8, 16}


@pytest.mark.parametrize(
    ("question", "deal"),
    [
        ("Which deal has the worst delay?", "24"),
        ("Which deal has the best delay?", "1"),
        ("Which deal has the worst rating?", "1"),
        ("Which deal has the best rating?", "24"),
    ],
)
def test_best_and_worst_go_by_the_figure(deals, question, deal):
    assert [str(row[0]) for row in deals.ask(question).rows] == [deal]


@pytest.mark.parametrize("columns", [9, 14, 45])
def test_the_last_of_many_rivals_counts(tmp_path, columns):
    names = [f"{chr(97 + at // 26)}{chr(97 + at % 26)}x_score" for at in range(columns)]
    rows = [
        ["name", *names],
        ["Ann Lee", *["50"] * (columns - 1), "30"],
        ["Bo Ray", *["60"] * columns],
    ]
    (tmp_path / "pupils.csv").write_text("\n".join(map(",".join, rows)))
    reply = askgraph.load(tmp_path / "pupils.csv").ask("pupils with a score below 40")
    assert reply.refusal.code == "ambiguous"
