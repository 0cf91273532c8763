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
