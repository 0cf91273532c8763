"""Reading a file of gold cases."""

import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from askgraph.eval.cases import CasesError, read_suite

START = "version: 1\ncases:\n- question: Q\n"


@pytest.fixture
def read(tmp_path):
    def read(text: str | bytes):
        path = tmp_path / "cases.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_suite(path)

    return read


def test_cells_keep_what_was_written(read):
    ((line, case),) = read(
        START + '  rows: [[19.99, 7, 01234, "7", NO, 2024-03-15, true, null]]\n  today: 2025-01-31'
    ).cases
    expected = (Decimal("19.99"), 7, "01234", "7", "NO", "2024-03-15", True, None)
    assert [(type(cell), cell) for cell in case.rows[0]] == [(type(c), c) for c in expected]
    assert (line, case.today) == (3, date(2025, 1, 31))


def test_without_floors_every_miss_fails(read):
    floors = read(START + "  rows: []").floors
    most, least = ("wrong", "invented"), ("right", "route", "reason", "reading")
    assert floors == dict.fromkeys(most, 0) | dict.fromkeys(least, 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (b"\xff\xfe", "not UTF-8"),
        ("\x00", "not YAML"),
        ("cases: [", "line 1: not YAML"),
        ("just words", "line 1: expected keys and values"),
        ("cases: [{question: Q, rows: []}]", "`version`: this key is required"),
        ("suites: []\nversion: 2", "line 2: this askgraph reads only `version: 1`"),
        ("version: 1\ncases: []", "line 2: `cases`"),
        (START, "line 3: `cases`: a case needs either `rows` or `refusal`"),
        (START + "  rows: []\n  refusal: no_data", "either `rows` or `refusal`"),
        (START + "  rosw: []", "line 4: `rosw`: no such key"),
        (START + "  rows: []\n  rows: []", "line 5: `rows` is given twice"),
        (START + "  rows: [1, 2]", "line 4: `rows`: expected a list of rows"),
        (START + "  rows: [[1], [1, 2]]", "same number of cells"),
        (START + "  rows: [[a: b]]", "a cell is one value"),
        (START + "  refusal: nope", "line 4: `refusal`"),
        (START + "  rows: []\n  route: nope", "line 5: `route`"),
        (START + "  rows: []\ntoday: 2025-02-30", "line 5: `today`: expected a date"),
        (START + "  rows: []\nfloors: {right: 101}", "line 5: `right`"),
        (START + "  rows: []\nfloors: {rigth: 90}", "line 5: `rigth`"),
        (START + "  rows: []\nfloors: {}", "line 5: `floors`"),
        ("version: 1\ncases: &a [*a]", "contains itself"),
    ],
)
def test_an_error_is_one_line_that_gives_the_place(read, text, message):
    with pytest.raises(CasesError, match=re.escape(message)) as raised:
        read(text)
    assert "cases.yaml" in str(raised.value)
    assert "\n" not in str(raised.value)


def test_the_manuals_example_is_made_of_gold_cases(read, gold):
    page = (Path(__file__).parents[2] / "docs" / "gate.md").read_text("utf-8")
    expected = [(case.question, case.rows, case.refusal) for _, case in gold.cases]
    for _, case in read(page.split("```yaml\n")[1].split("```")[0]).cases:
        assert (case.question, case.rows, case.refusal) in expected
