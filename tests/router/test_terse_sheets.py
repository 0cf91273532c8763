"""Terse questions about one sheet, whose reading rests on no one rule."""

from pathlib import Path

import pytest

import askgraph

SHEETS = Path(__file__).parent / "sheets"


@pytest.mark.parametrize(
    ("sheet", "question", "last_cells"),
    [
        ("floods", "biggest flood", [300]),
        ("floods", "2 biggest rivers by people evacuated", [420, 40]),
        ("lamps", "top 2 colours", [4, 2, 2]),
        ("lamps", "Quay vs Market", [3, 3]),
        ("lamps", "dimmable count by town", [3]),
        ("lamps", "most common 'colour'", [4]),
        ("metals", "how much did Tin change from September 2023 to March 2024", [1.6]),
    ],
)
def test_it_gives_these_figures(sheet, question, last_cells):
    reply = askgraph.load(SHEETS / f"{sheet}.csv").ask(question)
    assert [float(row[-1]) for row in reply.rows] == last_cells, reply.text


@pytest.mark.parametrize(
    ("name", "text", "question", "figure"),
    [
        ("borrowers", "name,age,amount\nAl,61,40\nBo,30,900\nCy,20,700\n", "people over 50", 1),
        ("borrowers", "name,age,amount\nAl,61,40\nBo,30,900\nCy,20,700\n", "people over 500", 2),
        (
            "weather",
            "date,year,month,day,high_temp,low_temp,high_vis,precip\n"
            "2024-01-05,2024,1,5,31,9,2,0\n2024-02-05,2024,2,5,33,8,3,1\n2024-02-06,2024,2,6,9,1,40,0\n",
            "days with a high above 30",
            2,
        ),
    ],
)
def test_a_bare_word_or_number_is_of_the_column_that_people_mean(
    tmp_path, name, text, question, figure
):
    (tmp_path / f"{name}.csv").write_text(text)
    reply = askgraph.load(tmp_path).ask(f"how many {question}")
    assert reply.rows == ((figure,),), reply.text


def test_a_verb_that_names_a_count_still_links_where_no_amount_is_asked_for(tmp_path):
    (tmp_path / "members.csv").write_text("member_id,name\n1,Al\n2,Bo\n")
    (tmp_path / "sports.csv").write_text(
        "member_id,sport,games_played\n1,Polo,4\n2,Golf,9\n2,Judo,1\n"
    )
    assert askgraph.load(tmp_path).ask("Which members play Polo?").rows == (("Al",),)
