from pathlib import Path

import pytest

import askgraph

ACCOUNTS = Path(__file__).parents[1] / "sheets" / "accounts.csv"


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("What are the checking and savings balances of Ann?", (10, 20)),
        ("What are the net buying and selling prices of Ann?", (1, 2)),
        ("What are the home and away goals scored of Bob?", (1, 0)),
        ("total checking and savings balances", (15, 27)),
    ],
)
def test_the_last_words_are_those_of_both_columns(question, row):
    assert [tuple(each) for each in askgraph.load(ACCOUNTS).ask(question).rows] == [row]
