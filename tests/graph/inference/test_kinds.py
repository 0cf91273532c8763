"""What a column is taken to hold, and the values that it gives."""

import csv
import io
import random
from datetime import date, datetime
from decimal import Decimal

import pytest

from askgraph.english.folding import fold
from askgraph.errors import ModelError, SourceError


def table(*cells: str, name: str = "cell", separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", name), *enumerate(cells)])
    return text.getvalue()


@pytest.fixture
def read(load, rows):
    def column(cells: str, name="cell", separator=",", model=None):
        snapshot = load(model, t=table(*cells.split("|"), name=name, separator=separator))
        return snapshot.schema.attribute("t", name), rows(snapshot, "t", name)

    return column


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        ("0.10|19.99|-3", "0.1 19.99 -3", None),
        ("9007199254740993|123456789012345678901", "9007199254740993 123456789012345678901", None),
        ("1e-05|2.5E3| 7 ", "0.00001 2500 7", None),
        ("1,250.40|(83.10)|−5|21.5-|.5", "1250.4 -83.1 -5 -21.5 0.5", None),  # noqa: RUF001
        ("1,234|12", "1234 12", None),
        ("1.234|12", "1.234 12", None),
        ("1.250,40 €|1.234 €|-0,5 €", "1250.4 1234 -0.5", "EUR"),
        ("£1,200.00|-£5|£(2.50)", "1200 -5 -2.5", "GBP"),
        ("1 234,5|1'000", "1234.5 1000", None),
        ("12,34,567.5|CHF 3", "1234567.5 3", "CHF"),
        ("15%|2.5 %|0", "15 2.5 0", "%"),
    ],
)
def test_numbers_are_exact(read, cells, numbers, unit):
    attribute, values = read(cells)
    assert (values, attribute.unit) == (list(map(Decimal, numbers.split())), unit)


@pytest.mark.parametrize(
    "cells",
    [
        "0042|42",
        "+4420794601|12",
        "12E3|7",
        "1,2,3|4",
        "1.5|1,5",
        "5%|0.1",
        "1e-30|1e+30",
        "1_000|2",
        "2024-02-30|2024-01-01",
        "13/01/2024|01/13/2024",
        "10-11-12|20-30-40",
        "yes|no",
        "NA|None|Chad",
    ],
)
def test_what_is_not_surely_something_else_stays_text(read, cells):
    attribute, values = read(cells)
    assert (attribute.kind, values) == ("text", cells.split("|"))


@pytest.mark.parametrize(("name", "cells"), [("code", "250.10|250.1"), ("phone", "555 123 456|7")])
def test_a_code_keeps_its_spelling(read, name, cells):
    assert read(cells, name)[1] == cells.split("|")


@pytest.mark.parametrize(
    "cells",
    [
        "2024-02-03|1999-12-25",
        "2024-02-03 00:00:00|1999-12-25T00:00",
        "3/2/2024|25/12/1999",
        "2/3/24|12/25/99",
        "03.02.2024|25.12.1999",
        "2024/2/3|1999/12/25",
        "3 February 2024|25-DEC-99",
        "Sat, Feb 3rd, 2024|December 25, 1999",
        "45325|36519",
        "20240203|19991225",
    ],
)
def test_dates(read, cells):
    assert read(cells, "due_date")[1] == [date(2024, 2, 3), date(1999, 12, 25)]


@pytest.mark.parametrize(
    "cells",
    [
        "2024-01-25 13:05:00|2024-01-26",
        "1/25/2024 1:05 PM|1/26/2024 12:00 AM",
        "2024-01-25T13:05:00+02:00|2024-01-26T00:00:00+02:00",
        "2024-01-25T13:05:00Z|2024-01-26T00:00:00-04:30",
    ],
)
def test_datetimes(read, cells):
    assert read(cells)[1] == [datetime(2024, 1, 25, 13, 5), datetime(2024, 1, 26)]


def test_a_two_digit_year_of_birth_is_in_the_past(read):
    assert read("25/12/55", "birth_date")[1] == [date(1955, 12, 25)]


def test_blanks_and_their_kin(read):
    assert read("1|N/A|-| |#DIV/0!|0")[1] == [1, None, None, None, None, 0]
    assert read("a|NULL| ")[1] == ["a", None, None]
    assert read("true|FALSE|")[1] == [True, False, None]
    assert read("1|-999", model="blanks: [-999]")[1] == [1, None]


def test_a_stray_text_is_reported_and_can_be_taught(read):
    attribute, _ = read("1|2|lots")
    assert attribute.kind == "text" and "'lots' is not a number" in attribute.doubt
    assert read("1|2|lots", model="blanks: lots")[1] == [1, 2, None]


def test_dates_that_could_be_either_way_need_the_model(read):
    with pytest.raises(SourceError, match=r"t.csv, line 2, column cell: '01/02/2024'.*dates: day"):
        read("01/02/2024|03/04/2024")
    assert read("01/02/2024", model="dates: month-first")[1] == [date(2024, 1, 2)]


def test_another_column_may_show_the_order_of_dates(load, rows):
    snapshot = load(t="id,sent,due\n1,01/02/2024,25/02/2024\n")
    assert rows(snapshot, "t", "sent") == [date(2024, 2, 1)]


def test_numbers_that_could_be_either_way_need_the_model(read):
    with pytest.raises(SourceError, match="decimal: comma"):
        read("1.234|5", separator=";")
    assert read("1.234|5", separator=";", model="decimal: comma")[1] == [1234, 5]


def test_the_model_sets_a_kind_or_says_what_does_not_fit(read):
    model = "types: {t: {attributes: {cell: {kind: %s}}}}"
    assert read("007|8", model=model % "number")[1] == [7, 8]
    assert read("Y|0", model=model % "boolean")[1] == [True, False]
    assert read("1|2", model=model % "text")[1] == ["1", "2"]
    with pytest.raises(ModelError, match=r"line 2: .*'soon' is not a date"):
        read("2024-01-01|soon", model=model % "date")


def test_several_currencies_in_a_column_become_a_column(load, rows):
    snapshot = load(t=table("€5", "£6", name="fee"))
    assert snapshot.schema.attribute("t", "fee").unit_from == "fee_currency"
    assert rows(snapshot, "t", "fee", "fee_currency") == [(5, "EUR"), (6, "GBP")]


def test_text_takes_its_commonest_spelling(read):
    attribute, values = read("MÁLAGA| Málaga |Ma\u0301laga|late|LATE|Late")
    assert values == ["Málaga"] * 3 + ["Late"] * 3 and not attribute.unique


def test_two_spellings_of_a_number_are_not_unique(read):
    assert not read("1.5|1.50")[0].unique and read("1.5|1.6")[0].unique


def test_any_cell_is_read_and_folds_as_in_python(load):
    chance = random.Random(3)
    pieces = [*"0123456789-+.,/:%$€()eE TZ\t\u00a0ßİØé'", "12", "2024", "Jan", "PM", "-01-"]
    columns = [
        ["".join(chance.choices(pieces, k=chance.randint(1, 7))) for _ in range(2)]
        for _ in range(120)
    ]
    text = io.StringIO()
    header = [f"c{number}" for number in range(len(columns))]
    csv.writer(text).writerows([header, *zip(*columns, strict=True), [""] * 119 + ["x"]])
    snapshot = load("dates: day-first", t=text.getvalue())
    for attribute in snapshot.schema.types[0].attributes:
        if attribute.kind == "text":
            sql = f"SELECT {attribute.name}, {attribute.name}__fold FROM t"
            for shown, folded in snapshot.cursor().execute(sql).fetchall():
                assert folded == (shown and fold(shown))


def test_a_wide_table_keeps_its_rows_together(load, rows):
    lines = [",".join(f"£{row * 100 + place}" for place in range(25)) for row in range(40)]
    snapshot = load(t="\n".join([",".join(f"c{place}" for place in range(25)), *lines]))
    assert rows(snapshot, "t") == [tuple(range(row * 100, row * 100 + 25)) for row in range(40)]
