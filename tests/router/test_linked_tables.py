"""Several tables with no model, where a word may be tied to the wrong one."""

from datetime import date

import pytest

import askgraph

TODAY = date(2025, 6, 15)
TABLES = {
    "trainers": "trainer_id,name,email\n1,Ida Roos,ida@a.example\n2,Jon Sato,jon@a.example\n",
    "members": """\
member_id,name,email
1,Kai Teo,kai@b.example
2,Lia Ulm,lia@b.example
3,Mo Vidal,jon@a.example
""",
    "courses": """\
course_id,title,trainer_id,duration_minutes,price
1,Stretch,1,45,70
2,Circuits,2,90,20
3,Rowing,2,60,30
""",
    "prerequisites": "course_id,prerequisite_course_id\n2,1\n3,1\n",
    "ratings": "rating_id,member_id,course_id,stars\n1,1,1,1\n2,1,1,4\n3,2,2,4\n4,3,3,2\n5,3,3,5\n",
    "payments": """\
payment_id,member_id,payment_date,amount,status
1,1,2025-01-02,10,paid
2,1,2025-02-02,25,failed
3,2,2025-02-09,30,paid
""",
    "tickets": "ticket_id,agent_id,subject\n1,7,Locker\n2,7,Towel\n",
    "chores": """\
chore_id,title,assignee
1,Mop,Kai Teo
2,Dust,Lia Ulm
3,Bin,Mo Vidal
4,Fix,Kai Teo
""",
}


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gym")
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text)
    return askgraph.load(folder)


@pytest.mark.parametrize(
    ("question", "cells"),
    [
        ("which course has the highest average rating", ["Circuits"]),
        ("which courses have a rating below 2", ["Stretch"]),
        ("how many ratings are there", [5]),
        ("who rated Stretch 1 star", ["Kai Teo"]),
        ("courses over 60 minutes", ["Circuits"]),
        ("courses over 60", ["Stretch"]),
        ("which courses have no prerequisites", ["Stretch"]),
        ("who teaches Rowing", ["Jon Sato"]),
        ("how many payments were paid", [2]),
        ("which courses have no prerequisites at all", ["Stretch"]),
        ("which members have a total amount over 32", ["Kai Teo"]),
        ("how many chores does each member have", ["Kai Teo", "Lia Ulm", "Mo Vidal"]),
        (
            "emails of members and trainers",
            ["ida@a.example", "jon@a.example", "kai@b.example", "lia@b.example"],
        ),
    ],
)
def test_is_answered(gym, question, cells):
    reply = gym.ask(question, today=TODAY)
    assert sorted(row[0] for row in reply.rows) == cells, reply.reading or reply.text
    assert gym.ask(reply.reading, today=TODAY).plan == reply.plan


def test_a_verb_that_is_also_a_status_may_mean_either(gym):
    refusal = gym.ask("total amount paid by Kai Teo", today=TODAY).refusal
    assert refusal.code == "ambiguous"
    assert {gym.ask(each.question).rows for each in refusal.candidates} == {((10,),), ((35,),)}


def test_a_second_question_is_not_taken_for_a_clause(gym):
    question = "Which members have a rating, and where are the members from?"
    assert gym.ask(question, today=TODAY).status == "refused"


def test_a_missing_relation_is_named(gym):
    refusal = gym.ask("tickets per trainer", today=TODAY).refusal
    assert refusal.code == "unsupported"
    assert "between tickets and trainers. If tickets.agent_id" in refusal.message


def test_how_many_of_one_product_were_sold_adds_up_its_quantities(tmp_path):
    (tmp_path / "items.csv").write_text("item_id,name,stock\n1,Lamp,12\n2,Desk,0\n")
    sales = "sale_id,item_id,date,qty\n1,1,2024-01-03,2\n2,2,2024-01-15,1\n3,1,2025-02-20,5\n"
    (tmp_path / "sales.csv").write_text(sales)
    shop = askgraph.load(tmp_path)
    assert shop.ask("How many lamps were sold?").rows == ((7,),)
    assert shop.ask("How many lamps did we sell in 2024?").rows == ((2,),)
    assert shop.ask("Which items are in stock?").rows == (("Lamp",),)
    assert shop.ask("Which items are out of stock?").rows == (("Desk",),)


def test_a_new_question_after_an_ambiguous_one_gets_its_own_refusal(gym):
    first = gym.ask("total amount paid by Kai Teo", today=TODAY)
    reply = gym.ask("What is the emial of Lia Ulm?", today=TODAY, context=first.context)
    assert (reply.refusal.code, reply.refusal.span) == ("unknown_term", (12, 17))
