"""Excel workbooks."""

import io
import zipfile
from datetime import date, datetime, time
from decimal import Decimal

import pytest
from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

from askgraph.errors import SourceError
from askgraph.graph.readers.workbooks import xlsx
from askgraph.graph.readers.workbooks.cell_formats import Sign, format_of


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
        ('"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-12.5", "-12.5"),
        ("#,##0.00\\ [$€-407]", "3", "3"),
        ('0 "days"', "3", "3"),
        ("[$-409]d\\-mmm\\-yy;@", "45292", "2024-01-01"),
        ("[h]:mm", "1.5", "36:00:00"),
        ("mm:ss.00", "0.00096307870370370", "00:01:23.21"),
        ("h:mm", "45301.375", "2024-01-10 09:00:00"),
        ("mmmm", "45292", "2024-01-01"),
        ("d/m/yyyy", "0", ""),
        ("General", "3.3000000000000003", "3.3"),
        ("General", "9007199254740993", "9007199254740993"),
    ],
)
def test_a_format_says_what_a_number_is_but_never_rounds_it(code, stored, text):
    assert format_of(code, False).spell(stored) == text


def test_a_merged_label_is_true_of_each_row_and_a_merged_amount_counts_once(read, rows):
    made = book(trips=[["port", "boat", "fee"], ["Oban", "Ada", 40], [None, "Bea", None]])
    made["trips"].merge_cells("A2:A3")
    made["trips"].merge_cells("C2:C3")
    assert rows(read("x.xlsx", saved(made)), "trips") == [
        ("Oban", "Ada", 40),
        ("Oban", "Bea", None),
    ]


def test_a_merged_year_or_code_is_a_label(read, rows):
    made = book(
        t=[["year", "term", "order no", "fee"], [2024, "Q1", 77, 40], [None, None, None, 5]]
    )
    for column in "ABC":
        made["t"].merge_cells(f"{column}2:{column}3")
    assert rows(read("x.xlsx", saved(made)), "t")[1] == (2024, "Q1", 77, 5)


@pytest.mark.parametrize(
    ("result", "value"), [(b"<v />", None), (b"<v>0</v>", None), (b"<v>4</v>", 4)]
)
def test_a_formula_gives_its_saved_result_or_a_blank(read, rows, result, value):
    snapshot = read(
        "x.xlsx", saved(book(sums=[["a", "b"], [2, "=A2*2"]]), b"</f><v />", b"</f>" + result)
    )
    assert rows(snapshot, "sums") == [(2, value)]
    assert snapshot.schema.attribute("sums", "b").kind == "number"
    assert ("never calculated" in " ".join(snapshot.schema.notes)) == (value is None)


def test_a_calculated_zero_is_a_zero(read, rows):
    made = book(sums=[["a", "b"], [0, "=A2*2"]])
    made.calculation.fullCalcOnLoad = False
    assert rows(read("x.xlsx", saved(made, b"</f><v />", b"</f><v>0</v>")), "sums") == [(0, 0)]


def formatted(*codes: str, values=(10, 20, 30)) -> bytes:
    made = book(t=[["name", "fee"], *zip("ABC", values[: len(codes)], strict=False)])
    for number, code in enumerate(codes, 2):
        made["t"].cell(number, 2).number_format = code
    return saved(made)


@pytest.mark.parametrize(
    ("code", "sign"),
    [
        ('_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', Sign("$", True)),
        ("#,##0.00\\ [$Ft-40E]", Sign("Ft", True, "HU")),
        ("[$$-en-CA]#,##0", Sign("$", True, "CA")),
        ("#,##0\\ \\z\\ł", Sign("zł", True)),
        ('0.0 "kg"', Sign("kg", False)),
        ('0.0,,"M"', None),
        ("[Red]#,##0.00;(0)", None),
    ],
)
def test_the_sign_of_a_format(code, sign):
    assert format_of(code, False).sign == sign


@pytest.mark.parametrize(
    ("codes", "units"),
    [
        (("0\\ [$€-407]", "0\\ [$Ft-40E]", "[$₫-42A]0"), ["EUR", "Ft", "₫"]),
        (("[$$-409]0", "[$$-1009]0"), ["USD", "CA$"]),
        (('0 "kg"', '0 "lb"'), ["kg", "lb"]),
    ],
)
def test_a_sign_is_never_taken_for_its_neighbour(read, rows, codes, units):
    snapshot = read("x.xlsx", formatted(*codes))
    assert rows(snapshot, "t", snapshot.schema.attribute("t", "fee").unit_from) == units


def test_one_sign_is_the_unit_of_its_column(read):
    entity = read("x.xlsx", formatted("0\\ [$€-407]", "[$€-1809]0")).schema.by_name["t"]
    assert [each.unit for each in entity.attributes] == [None, "EUR"]


@pytest.mark.parametrize(
    ("code", "seconds", "unit", "values"),
    [
        ("[h]:mm", (27000, 432000), "hours", [7.5, 120]),
        ("[h]:mm", (1200, 3600), "minutes", [20, 60]),
        ("mm:ss.0", (83.5, 60), "seconds", [83.5, 60]),
    ],
)
def test_a_duration_is_a_number_with_its_unit(read, rows, code, seconds, unit, values):
    snapshot = read("x.xlsx", formatted(code, code, values=[each / 86400 for each in seconds]))
    assert (snapshot.schema.attribute("t", "fee").unit, rows(snapshot, "t", "fee")) == (
        unit,
        values,
    )


def test_declared_tables_are_read_apart_and_without_their_totals(read, rows):
    made = book(
        Sheet1=[
            ["boat", "tons", None, "port", "berths"],
            ["Ada", 2, None, "Oban", 7],
            ["Bea", 3, None, "Wick", 8],
            ["Mittel", 2.5, None, "Uig", 9],
        ]
    )
    made.active.add_table(Table(displayName="boats", ref="A1:B4", totalsRowCount=1))
    made.active.add_table(Table(displayName="ports", ref="D1:E3"))
    snapshot = read("x.xlsx", saved(made))
    assert (rows(snapshot, "boats", "tons"), rows(snapshot, "ports", "berths")) == (
        [2, 3],
        [7, 9, 8],
    )


def test_a_row_whose_formula_adds_up_the_others_is_skipped_in_any_language(read, rows):
    cells = [["boat", "tons"], ["Ada", 2], ["Teil", "=SUBTOTAL(9,B2:B2)"], ["Bea", 3]]
    made = book(t=[*cells, ["Summe", "=SUM(B2:B4)"]])
    assert rows(read("x.xlsx", saved(made, b"<v />", b"<v>5</v>")), "t", "tons") == [2, 3]


def test_names_of_parts_are_read_leniently(read, rows):
    content = io.BytesIO()
    plain = saved(book(t=[["boat"], ["Ada"]]), b'<c r="A2"', b'<c s="" r="a2"')
    with zipfile.ZipFile(io.BytesIO(plain)) as before, zipfile.ZipFile(content, "w") as after:
        for name in before.namelist():
            after.writestr(name.upper().replace("/", "\\"), before.read(name))
    assert rows(read("x.xlsx", content.getvalue()), "t", "boat") == ["Ada"]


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
