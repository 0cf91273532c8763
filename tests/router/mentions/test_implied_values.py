"""What the data implies and does not state: an age, a day, and "No" for a thing that is lacking."""

from datetime import date

import pytest

import askgraph

TODAY = date(2025, 6, 15)
MEMBERS = """\
member_id,name,birth_date,signup,locker,country
1,Ada Quill,1985-06-15,2024-03-01 09:30:00,Large,NO
2,Ben Marlowe,1985-06-16,2024-03-01 17:00:00,No,SE
3,Cleo Vance,2000-01-01,2024-04-02 08:00:00,Small,SE
4,Dov Ashby,1960-12-31,2024-05-03 08:00:00,,
5,Eli Strand,,2024-05-04 08:00:00,No,DK
"""


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    path = tmp_path_factory.mktemp("club") / "members.csv"
    path.write_text(MEMBERS)
    return askgraph.load(path)


@pytest.mark.parametrize(
    ("question", "cells"),
    [
        ("How old is Ada Quill?", [40]),
        ("What is the age of Ben Marlowe?", [39]),
        ("What is the average age of the members?", [42]),
        ("How many members have an age under 40?", [2]),
        ("How many members are over 39 years old?", [2]),
        ("How many members are younger than 40?", [2]),
        ("How many members are aged between 25 and 39?", [2]),
        ("How many members are over 39 years of age?", [2]),
        ("What is the highest age of the members?", [64]),
        ("Which members have a locker?", ["Ada Quill", "Cleo Vance"]),
        ("Which members have no locker?", ["Ben Marlowe", "Dov Ashby", "Eli Strand"]),
        ("Which members do not have a locker?", ["Ben Marlowe", "Dov Ashby", "Eli Strand"]),
        ("How many members have a country?", [4]),
        ("What is the day of signup of Ada Quill?", ["2024-03-01"]),
    ],
)
def test_is_answered(club, question, cells):
    reply = club.ask(question, today=TODAY)
    assert sorted(row[-1] for row in reply.rows) == cells, reply.text
    assert not [note for note in reply.notes if note.code == "assumed_unit"]
    assert club.ask(reply.reading, today=TODAY).plan == reply.plan


@pytest.mark.parametrize("question", ["members over 5000", "How many members are over 40 kg?"])
def test_a_number_that_is_no_age_is_refused(club, question):
    assert club.ask(question, today=TODAY).status == "refused"
