"""Readings and sentences stay plain where a source's own names would make them clumsy."""

import pytest

import askgraph

FILES = {
    "clubs": "club_id,club_name\n1,Riverside\n2,Northgate\n",
    "members": "member_id,name,club_id,supervisor_id,referred_by\n"
    "1,Amy Stone,1,,\n2,Ben Marsh,1,1,1\n3,Cara Okoro,2,1,2\n4,Dev Price,2,3,2\n",
    "payments": "payment_id,member_id,paid_on,amount\n"
    + "".join(f"{n},{1 + n % 4},2024-03-0{n},{min(n, 3)}\n" for n in range(1, 10)),
}
MODEL = """
version: 1
types:
  members:
    relations:
      supervisor: {to: members, columns: [supervisor_id]}
"""


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gym")
    for name, text in FILES.items():
        (folder / f"{name}.csv").write_text(text)
    (folder / "askgraph.yaml").write_text(MODEL)
    return askgraph.load(folder)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("How many members are in Riverside?", 'whose club\'s name is "Riverside"'),
        ("How many payments were there in 2024?", "whose paid date is between"),
        ("Who supervises the most members?", "highest number of subordinates"),
        ("Who referred the most members?", "highest number of referred members"),
    ],
)
def test_reading(gym, question, words):
    reply = gym.ask(question)
    assert words in reply.reading
    assert gym.ask(reply.reading).plan == reply.plan


def test_a_long_tie_is_said_to_be_one_and_numbered_entities_say_what_they_are(gym):
    assert gym.ask("Which payment has the highest amount?").text == (
        "Payment 3, payment 4, payment 5 and 4 more tie for the highest amount: 3."
    )
