"""Tables that were made to be read: facts inside cells, marked names, places and titles."""

from datetime import date
from decimal import Decimal

import pytest

import askgraph

SHEETS = {
    "masts": """Name,Town,Height,Fee
Alder,"Ely, England",109 m,12
Birch,"Tain, Scotland",80 m (262 ft),lots
Cedar,"Deal, England",9.5 m 31 ft,7
Deodar,"Oban, Scotland",unknown,9
""",
    "Fen_Sprint": """Pos,Rider,Time,Points
1st,Ida Marsh,58.40,10
2nd,Jon Reed,1:00.25,8
10th,Kai Sedge,1:09.00,1
DNF,Lea Rush,Retired,Retired
""",
    "Voles_season": """Game,Date,Opponent,Result,Attendance
1,Sept 3,at Ely,W 3-1,"1,400"
2,Sept 10,Ely*,L 0-2,950
3,October 1,Club Soham,W 2-0,"2,100"
4,October 8,Manea,Postponed,Postponed
""",
    "List_of_old_barges": """Name,Launched,Crew
Avocet,1931-05-04,3
Bittern,1931-09-27,4
Curlew,1932-05-20,2
""",
    "Stoats_season": """Week,Opponent,Result,Remarks
1,at Ely Herons,L 24-17,-
2,Soham Swifts,W 30-3,wet
3,at Manea Moles,W 10-9,-
""",
    "squad": """Name,Position,Height,Club
Ida Marsh,Guard,5-11,Ely
Jon Burke,Guard,6-2,Ely
Kai Sedge,Centre,6-10,Tain
""",
    "heats": """Year,Competition,Position,Entries
1898,Fen Cup,5th,2100
1904,Fen Cup,1st,1900
1907,Tain Open,12th,2400
1911,Deal Relay,2nd,1500
""",
    "medals": """Rank,Nation,Gold,Silver,Bronze
1,Italy (ITA),4,1,0
2,Peru (PER),2,2,1
3,Chad (CHA),1,0,5
4,Fiji (FIJ),3,0,0
""",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder, loaded = tmp_path_factory.mktemp("reading"), {}

    def asking(sheet, question):
        if sheet not in loaded:
            (folder / f"{sheet}.csv").write_text(SHEETS[sheet], encoding="utf-8")
            loaded[sheet] = askgraph.load(folder / f"{sheet}.csv")
        return loaded[sheet].ask(question, today=date(2025, 6, 15))

    return asking


@pytest.mark.parametrize(
    ("sheet", "question", "first_cells"),
    [
        ("masts", "which mast is the tallest", ["Alder"]),
        ("masts", "how many masts have a height over 50m", [2]),
        ("masts", "how tall is Birch", ["80 m (262 ft)"]),
        ("masts", "how many masts are in Scotland", [2]),
        ("Fen_Sprint", "who was the fastest rider", ["Ida Marsh"]),
        ("Fen_Sprint", "how many riders have a time under 1:05", [2]),
        ("Fen_Sprint", "which rider has the highest position", ["Ida Marsh"]),
        ("Fen_Sprint", "how many points did Jon Reed earn in the race", [8]),
        ("Voles_season", "how many games did the Voles win", [2]),
        ("Voles_season", "how many games did the club play in September", [2]),
        ("Voles_season", "who was the opponent on the 1st of October", ["Club Soham"]),
        ("Voles_season", "total attendance against Ely", [2350]),
        ("List_of_old_barges", "which barge has the highest crew", ["Bittern"]),
        ("List_of_old_barges", "how many barges were launched in September", [1]),
        ("List_of_old_barges", "how many barges were launched in the last week of September", [1]),
        ("List_of_old_barges", "how many barges were launched in the 1930's", [3]),
        ("medals", "how many gold medals did Italy win", [4]),
        ("medals", "besides Italy, which other nations have no bronze", ["Fiji (FIJ)"]),
        ("medals", "which nation only has 5 bronze medals", ["Chad (CHA)"]),
        ("medals", "how many nations total have a silver", [2]),
        ("medals", "Peru had how many silver medals", [2]),
        ("Stoats_season", "how many points did the Stoats score in week 1", [17]),
        ("Stoats_season", "how many wins did they have", [2]),
        ("Stoats_season", "how many away games did they win", [1]),
        ("Stoats_season", "how many points did the team score against the moles", [10]),
        ("squad", "who is the tallest player", ["Kai Sedge"]),
        ("squad", "how many players are taller than burke", [1]),
        ("heats", "how many times did she finish better than 5th", [2]),
        ("heats", "did she place better in 1898 or 1907", [1898]),
        ("heats", "total entries in the 19th century", [2100]),
    ],
)
def test_is_answered(ask, sheet, question, first_cells):
    reply = ask(sheet, question)
    expected = [Decimal(x) if isinstance(x, int) else x for x in first_cells]
    assert [row[0] for row in reply.rows or ()] == expected, reply.text


@pytest.mark.parametrize(
    ("sheet", "question"),
    [
        ("masts", "what is the total fee"),  # "lots" is no blank
        ("Fen_Sprint", "how many Fen riders are there"),  # only a part of the sheet's name
        ("masts", "how many towns does Alder have"),
        ("List_of_old_barges", "how many barges were launched in May"),  # of which year?
        ("List_of_old_barges", "how many barges did Avocet win"),
        ("medals", "what is the total gold between Italy and Peru"),
        ("medals", "how many nations are between Italy and Chad by rank"),  # with those two?
        ("medals", "which nations have at least 2 gold and 1 silver"),  # or at least 1?
        ("medals", "which nation has the most gold and silver"),
        ("masts", "how many tallest masts are in Scotland"),
        ("heats", "how many competitions were there before 1910"),  # is the Fen Cup one or two?
        ("heats", "total entries in the 1900s"),  # ten years or a hundred?
        ("heats", "which years did she finish 1st and 2nd"),
        ("Stoats_season", "how many games have remarks"),  # "-" is no blank
        ("squad", "which position is a guard"),
    ],
)
def test_is_refused(ask, sheet, question):
    reply = ask(sheet, question)
    assert reply.status == "refused", reply.text


def test_a_column_that_is_said_to_be_text_gets_no_figure(tmp_path):
    (tmp_path / "masts.csv").write_text(SHEETS["masts"], encoding="utf-8")
    model = tmp_path / "model.yaml"
    model.write_text("version: 1\ntypes: {masts: {attributes: {Height: {kind: text}}}}\n")
    (masts,) = askgraph.load(tmp_path / "masts.csv", model).schema.types
    assert "Height figure" not in masts.by_name


def test_a_second_sentence_keeps_the_order_and_the_period(world):
    counted = "How many products does each supplier have, in descending order? Give the names."
    counts = [row[1] for row in world.ask(counted).rows]
    assert counts == sorted(counts, reverse=True) != sorted(counts)
    best = "Which employee has the most orders in 2025?"
    row = world.ask(f"{best} Return the first name and total freight.").rows[0]
    alone = world.ask(f"total freight of orders handled by {row[0]} in 2025")
    assert alone.rows[0][0] in row
