"""Questions on a small database where a likely misreading gives other rows."""

import sqlite3
from contextlib import closing

import pytest

import askgraph

DATABASE = """
CREATE TABLE colours (colour_code TEXT PRIMARY KEY, colour_description TEXT);
INSERT INTO colours VALUES ('RD', 'red'), ('BL', 'blue');
CREATE TABLE yards (yard_id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO yards VALUES (1, 'Quayside'), (2, 'Millrace'), (3, 'Saltings');
CREATE TABLE boats (boat_id INTEGER PRIMARY KEY, name TEXT, boat_description TEXT, town TEXT,
    rank INTEGER, colour_code TEXT REFERENCES colours, yard_id INTEGER REFERENCES yards);
INSERT INTO boats VALUES (1, 'Petrel', 'a sloop', 'Aldwick', 1, 'RD', 1),
    (2, 'Skua', 'a ketch', 'Aldwick', 2, 'BL', 1), (3, 'Tern', 'a yawl', 'Carrow', 3, 'RD', 2),
    (4, 'Fulmar', 'a cutter', 'Bexmoor', 4, 'BL', 1), (5, 'Auk', 'a smack', 'Bexmoor', 5, 'BL', 1);
CREATE TABLE riggers (rigger_id INTEGER PRIMARY KEY, name TEXT, yard_id INTEGER REFERENCES yards);
INSERT INTO riggers VALUES (1, 'Ida Roos', 2), (2, 'Jon Sato', 2), (3, 'Kai Teo', 3);
CREATE TABLE repairs (repair_id INTEGER PRIMARY KEY, boat_id INTEGER REFERENCES boats,
    rigger_id INTEGER REFERENCES riggers, date_started DATETIME);
INSERT INTO repairs VALUES (1, 1, 1, '2024-03-01 09:30:00'), (2, 2, 1, '2024-04-02 14:00:00');
"""


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    path = tmp_path_factory.mktemp("harbour") / "harbour.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(DATABASE)
    return askgraph.load(path)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What is the colour code and description of the boat named Petrel?", [["RD", "red"]]),
        ("Which boats are in the same yard as the rigger Ida Roos?", [["Tern"]]),
        ("What is the most common yard among riggers?", [["Millrace", 2]]),
        (
            "Find the number of boats for the towns that have more than one boat",
            [["Aldwick", 2], ["Bexmoor", 2]],
        ),
    ],
)
def test_rows(harbour, question, rows):
    assert [list(row) for row in harbour.ask(question).rows] == rows


def test_the_date_when_is_shown_as_it_is_stored(harbour):
    (row,) = harbour.ask("What is the date when repair 1 was started?").rows
    assert "09:30" in str(row[-1])


@pytest.mark.parametrize(
    "question", ["Show the boat of the highest rank", "List the boats with at most one repair"]
)
def test_what_people_mean_either_way_is_doubted(harbour, question):
    assert "doubt" in [note.code for note in harbour.ask(question).notes]


def test_two_months_that_are_columns_are_compared_within_a_row(tmp_path):
    months = "Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec"
    towns = {"Aldwick": (3, 9), "Bexmoor": (7, 5), "Carrow": (1, 2)}
    lines = [f"{town},4,4,{march},4,4,4,{july},4,4,4,4,4" for town, (march, july) in towns.items()]
    (tmp_path / "rainfall.csv").write_text("\n".join([f"town,{months}", *lines, ""]))
    question = "Which towns' rainfall in March is lower than that in July?"
    reply = askgraph.load(tmp_path / "rainfall.csv").ask(question)
    assert [row[0] for row in reply.rows] == ["Aldwick", "Carrow"]


def test_numbers_of_numbered_things_are_no_count(tmp_path):
    (tmp_path / "buses.csv").write_text("bus_number,depot\n12,North\n14,North\n31,South\n")
    reply = askgraph.load(tmp_path / "buses.csv").ask("Show the depots and numbers of all buses")
    assert [row[-1] for row in reply.rows] == [12, 14, 31]
