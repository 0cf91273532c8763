"""What a gap counts as, and how levels and rows that last are read, on small invented sheets."""

from datetime import date
from pathlib import Path

import pytest

import askgraph

SHEETS = Path(__file__).parent / "sheets"
TODAY = date(2025, 6, 15)
# February has no rows, and Ada comes again in March.
TILL = """date,shopper,amount
2025-01-05,Ada,10
2025-01-20,Bo,20
2025-03-02,Ada,45
2025-03-02,Cy,15
2025-04-11,Cy,30
2025-04-30,Di,60
"""


@pytest.fixture(scope="module", params=["memory", "sql"])
def till(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("till") / "purchases.csv"
    path.write_text(TILL)
    return askgraph.load(path, engine=request.param)


@pytest.mark.parametrize(
    ("question", "last_column"),
    [
        ("month on month change in amount", [60, 30]),
        ("2 month moving average of amount", [30, 30, 75]),
        ("cumulative amount by month", [30, 90, 180]),
        ("number of new shoppers by month", [2, 1, 1]),
        ("cumulative number of shoppers by month", [2, 3, 4]),
    ],
)
def test_an_empty_month_counts_and_no_shopper_counts_twice(till, question, last_column):
    reply = till.ask(question, today=TODAY)
    assert [row[-1] for row in reply.rows] == last_column, reply.reading or reply.text


def test_a_step_works_the_last_window_through(till):
    steps = till.ask("2 month moving average of amount", today=TODAY).steps
    assert any(each.text.endswith("for 2025-04, 150 / 2") for each in steps)


@pytest.mark.parametrize(
    ("sheet", "question", "rows"),
    [
        ("tanks", "What is the total stock?", [(90 + 260,)]),
        ("tanks", "total stock in January 2025", [(420 + 150,)]),
        ("tanks", "total stock as of 20 February 2025", [(300 + 150,)]),
        ("tanks", "Which depot currently has the highest stock?", [("Hill", 260)]),
        ("leases", "How many leases were there on 1 December 2024?", [(3,)]),
        ("leases", "What is the total rent currently?", [(900 + 760 + 1300,)]),
        ("quotes", "How much did ACME grow from January 2025 to March 2025?", [(8,)]),
    ],
)
def test_rows_are_read_as_they_stood(sheet, question, rows):
    reply = askgraph.load(SHEETS / f"{sheet}.csv").ask(question, today=TODAY)
    assert list(reply.rows) == rows, reply.reading or reply.text


def test_words_in_place_of_an_end_date_say_whether_it_goes_on(tmp_path):
    rows = [f"P{year},{year}-01-01,{year}-12-31" for year in range(1960, 2020)]
    rows += ["Ada,2020-01-01,Still serving", "Bo,2020-01-01,Left that winter"]
    path = tmp_path / "wardens.csv"
    path.write_text("\n".join(["name,start_date,end_date", *rows]))
    reply = askgraph.load(path).ask("How many wardens were active on 1 May 2024?", today=TODAY)
    assert reply.rows == ((1,),), reply.reading or reply.text
