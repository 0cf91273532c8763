"""Excel workbooks."""

import io
import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from askgraph.errors import SourceError
from askgraph.graph.readers import xlsx
from askgraph.graph.readers.cell_formats import spelling


def book(**sheets) -> Workbook:
    made = Workbook()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return made


def saved(made: Workbook, old: bytes = b"", new: bytes = b"") -> bytes:
    """With `old` replaced by `new` in the sheets' XML."""
    plain, edited = io.BytesIO(), io.BytesIO()
    made.save(plain)
    with zipfile.ZipFile(plain) as before, zipfile.ZipFile(edited, "w") as after:
        for name in before.namelist():
            content = before.read(name)
            after.writestr(name, content.replace(old, new) if "worksheets" in name else content)
    return edited.getvalue()


def test_each_sheet_is_a_table(read, rows, relations):
    made = book(
        ports=[["id", "name"], [1, "Oban"], [2, "Wick"]],
        boats=[
            [None, "Fleet list"],
            [],
            [None, "name", "port_id", "tons"],
            [None, "Ada", 2, 1.234],
            [None, "Bea", 1, 2.5],
            [None, "Total", None, 3.734],
        ],
        spare=[],
        secret=[["a"], [1]],
    )
    made["secret"].sheet_state = "hidden"
    snapshot = read("fleet.xlsx", saved(made))
    assert rows(snapshot, "boats") == [("Ada", 2, Decimal("1.234")), ("Bea", 1, Decimal("2.5"))]
    assert relations(snapshot) == {"boats.port": "ports"}
    assert snapshot.cite("boats", [1]) == [("fleet.xlsx", "sheet boats, row 5")]
    assert [note.removeprefix("fleet.xlsx, sheet ") for note in snapshot.schema.notes] == [
        "spare was skipped: it is empty.",
        "secret was skipped: it is hidden.",
        "boats, row 1 was skipped: it is a title.",
        "boats, row 6 was skipped: it is a row of totals.",
    ]


@pytest.mark.parametrize("mac", [False, True])
def test_cells_keep_their_kinds(read, rows, mac):
    cells = [date(2024, 2, 3), datetime(2024, 2, 3, 9, 30), time(9, 5), True, "007", 19.99]
    made = book(Sheet1=[list("abcdefg"), [*cells, "#DIV/0!"]])
    made.epoch = CALENDAR_MAC_1904 if mac else made.epoch
    snapshot = read("log.xlsx", saved(made, b"19.99", b"19.989999999999998"))
    assert rows(snapshot, "log") == [(*cells[:2], "09:05:00", True, "007", Decimal("19.99"), None)]
    assert "errors are read as blanks, in G2" in snapshot.schema.notes[0]


@pytest.mark.parametrize(
    ("code", "stored", "text"),
    [
        ("General", "1E-3", "0.001"),
        ("0.0", "1.26", "1.26"),
        ("0.00E+00", "1200", "1200"),
        ("0.0%", "0.155", "15.5%"),
        ('0"%"', "15", "15"),
        ("00000", "501", "00501"),
        ('"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-12.5", "-12.5 $"),
        ("#,##0.00\\ [$€-407]", "3", "3 €"),
        ('0 "days"', "3", "3"),
        ("[$-409]d\\-mmm\\-yy;@", "45292", "2024-01-01"),
        ("[h]:mm", "1.5", "36:00:00"),
    ],
)
def test_a_format_says_what_a_number_is_but_never_rounds_it(code, stored, text):
    assert spelling(code, False)(stored) == text


def test_a_merged_label_is_true_of_each_row_and_a_merged_amount_counts_once(read, rows):
    made = book(trips=[["port", "boat", "fee"], ["Oban", "Ada", 40], [None, "Bea", None]])
    made["trips"].merge_cells("A2:A3")
    made["trips"].merge_cells("C2:C3")
    assert rows(read("x.xlsx", saved(made)), "trips") == [
        ("Oban", "Ada", 40),
        ("Oban", "Bea", None),
    ]


def test_a_formula_gives_its_saved_result_or_an_error(read, rows):
    made = book(sums=[["a", "b"], [2, "=A2*2"]])
    with pytest.raises(SourceError, match="sheet sums, B2: the formula has no saved result"):
        read("x.xlsx", saved(made))
    assert rows(read("x.xlsx", saved(made, b"</f><v />", b"</f><v>4</v>")), "sums") == [(2, 4)]


def test_a_sheet_that_is_no_table_does_not_stop_the_rest(read):
    snapshot = read("x.xlsx", saved(book(scratch=[[1, 2], [3, 4]], pets=[["name"], ["Rex"]])))
    assert list(snapshot.schema.by_name) == ["pets"]
    assert "sheet scratch was skipped: row 1: this looks like data" in snapshot.schema.notes[0]


def test_a_fault_is_named(read, monkeypatch):
    made = book(pets=[["name"], ["Rex"]])
    entity = saved(made, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet')
    for name, content, message in [
        ("x.xlsx", saved(made)[:900], "is damaged"),
        ("x.xlsx", entity, "entity 'a' is not expanded"),
        ("x.xls", b"\xd0\xcf\x11\xe0", r"save it as \.xlsx"),
    ]:
        with pytest.raises(SourceError, match=message):
            read(name, content)
    monkeypatch.setattr(xlsx, "MAX_UNPACKED", 1000)
    with pytest.raises(SourceError, match="unpacks to over the limit"):
        read("x.xlsx", saved(made))


def test_typed_text_is_read_as_in_a_csv_file_and_stored_numbers_as_they_are(read, rows):
    made = book(
        about=[["Exported from the harbour office"]],
        fees=[["fee", "tons", "due_date", "note"], ["1.234,5", 1.234, 45292, "N/A"]],
    )
    snapshot = read("x.xlsx", saved(made))
    assert list(snapshot.schema.by_name) == ["fees"]
    assert rows(snapshot, "fees") == [(1234.5, Decimal("1.234"), date(2024, 1, 1), None)]


def test_only_typed_numbers_show_what_a_typed_comma_means(read, rows):
    cells = [["fee", "tons"], [2.5, "1,500"]]
    with pytest.raises(SourceError, match="row 2, column tons: '1,500' can be read in two ways"):
        read("x.xlsx", saved(book(fees=cells)))
    snapshot = read("x.xlsx", saved(book(fees=[*cells, ["1,234.5", 7]])))
    assert rows(snapshot, "fees", "tons") == [1500, 7]
