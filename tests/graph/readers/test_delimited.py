"""CSV files as people save them."""

import random
from decimal import Decimal

import pytest

from askgraph.errors import SourceError
from askgraph.graph.readers import delimited
from askgraph.graph.snapshot import open_snapshot

HEADER = "id,baker,loaves,takings\n"
BODY = "1,Zoë,3,10.5\n2,Réka,4,20\n3,Bo,5,1.25\n"
CLEAN = HEADER + BODY
ROWS = [(1, "Zoë", 3, Decimal("10.5")), (2, "Réka", 4, 20), (3, "Bo", 5, Decimal("1.25"))]

SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "hint": "sep=:\n" + CLEAN.replace(",", ":"),
    "spaces": CLEAN.replace(",", ", "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "big-endian with no mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "comments": '# from: the till, "week 3\n#\n# units: EUR, loaves, a, b\n' + CLEAN,
    "comments throughout": "# till 2\n"
    + CLEAN.replace("\n2", "\n# late, so, so, late\n2")
    + "#end\n",
    "windows": CLEAN.encode("cp1252"),
    "title": "Bakery, week 3\n\n" + CLEAN,
    "padded title": "Bakery,,,\n,,,\n" + CLEAN,
    "grouped header": "Who,,Sold,\n" + CLEAN,
    "units": HEADER + ",,-,EUR\n" + BODY,
    "empty rows": CLEAN.replace("\n2", "\n\n,,,\n2") + ",,,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n2", f"\n{HEADER}2"),
    "total": CLEAN + "Total,,12,31.75\n",
    "bare total": CLEAN + ",,12,31.75\n",
    "subtotal": CLEAN.replace("\n3", "\n,Réka Total,4,20\n3"),
    "total and footer": CLEAN + "TOTAL:,,12,\n\nPrinted on Monday,,,\n",
    "footer": CLEAN + "\nPrinted on Monday\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_rows(load, rows, way):
    snapshot = load(t=SAVED[way])
    assert list(snapshot.schema.types[0].by_name) == HEADER.strip().split(",")
    assert rows(snapshot, "t") == ROWS


def test_utf8_and_windows_letters_in_one_file_are_each_read_rightly(load, rows):
    parts = [("town,inn\nÅmål,", "utf-8"), ("Café €\nÅmål,", "cp1252"), ("Łoś\n", "utf-8")]
    snapshot = load(t=b"".join(text.encode(encoding) for text, encoding in parts))
    assert rows(snapshot, "t") == [("Åmål", "Café €"), ("Åmål", "Łoś")]


def test_skipped_lines_are_noted(load):
    notes = load(t="Bakery\n\n" + SAVED["total"]).schema.notes
    assert notes == (
        "t.csv, line 1 was skipped: it is a title.",
        "t.csv, line 7 was skipped: it is a row of totals.",
    )


def test_a_thing_called_total_is_kept(load, rows):
    assert rows(load(t="brand,price\nA,2\nB,3\nTotal,9\n"), "t", "price") == [2, 3, 9]
    assert rows(load(t="brand,price\nA,2\nB,3\nTotal,5\n"), "t", "price") == [2, 3]


def test_a_lone_name_at_the_end_is_not_a_footer(load, rows):
    assert rows(load(t="name,age\nAl Bo,3\n\nCy Do,\n"), "t", "age") == [3, None]


def test_blank_and_repeated_headers_are_named(load):
    names = load(t=",a,A,\n1,2,3,4\n").schema.types[0].by_name
    assert list(names) == ["column_1", "a", "A_2", "column_4"]


def test_one_column(load, rows):
    assert rows(load(t="city\nOslo\nSan Juan\n"), "t", "city") == ["Oslo", "San Juan"]


def test_the_model_names_another_encoding(load, rows):
    snapshot = load("encoding: cp1251", t="id,name\n1,Иван\n".encode("cp1251"))
    assert rows(snapshot, "t", "name") == ["Иван"]


@pytest.mark.parametrize("header", ["#,tag", "# n,tag", "# made today\n#n,tag"])
def test_a_header_or_a_cell_may_begin_like_a_comment(load, rows, header):
    assert rows(load(t=f"{header}\n1,a\n#2,b\n"), "t", "tag") == ["a", "b"]


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        (['"', '"', "x"], ['"', '"', "x"]),
        (['"Big" Al', '"B"', "x"], ['"Big" Al', '"B"', "x"]),
        (['"5"" pin"', '"a\nb"', '"c\td"'], ['5" pin', "a\nb", "c\td"]),
    ],
)
def test_tab_separated_values_are_quoted_only_if_a_spreadsheet_wrote_them(load, rows, cells, read):
    body = "".join(f"{at}\t{cell}\t{at}\n" for at, cell in enumerate(cells))
    assert rows(load(t="id\tname\tn\n" + body), "t", "name") == read


@pytest.mark.parametrize(
    ("cells", "value"),
    [
        ((" 1.50 ", " -   "), 0),
        ((" $1.50 ", " $-   "), 0),
        (("1.50 €", "- €"), 0),
        (("1.50", "-"), None),
    ],
)
def test_a_dash_is_zero_only_in_the_accounting_format(load, rows, cells, value):
    assert rows(load(t="name,fee\nA,{}\nB,{}\n".format(*cells)), "t", "fee") == [1.5, value]


def test_citations_count_the_lines_of_the_file(load):
    snapshot = load(t='id,note\n3,"two\nlines"\n\n1,x\n2,y\n')
    assert snapshot.cite("t", [2, 0]) == [("t.csv", "line 2"), ("t.csv", "line 5")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "4,Li, Jr,1,2\n", "line 5: the row has 5 fields where the header has 4"),
        (CLEAN.replace(",4,20", ",4"), "line 3: the row has 3 fields"),
        ('id,note\n1,"open\n2,x\n', "line 2: a quote is not closed"),
        ('id,note\n1,"open\n2,"x"\n', "line 2: a quote is not closed"),
        ("name\nLi, Jo\nWu, Al\n", "line 2: the row has 2 fields"),
        (BODY, "line 1: this looks like data"),
        (b"id,a\n1,\0\n", "line 2: this is binary"),
        (b"PK\x03\x04rest", "is not text"),
        ("", "is empty"),
        ("\n \n", "is empty"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(load, content, message):
    with pytest.raises(SourceError, match=message):
        load(t=content)


@pytest.mark.parametrize("way", SAVED)
def test_the_reader_for_large_files_agrees(folder, rows, monkeypatch, tmp_path, way):
    path = folder(t=SAVED[way])
    slow = open_snapshot(path)
    monkeypatch.setattr(delimited, "LARGE", 0)
    monkeypatch.setenv("ASKGRAPH_CACHE", str(tmp_path / "other"))
    quick = open_snapshot(path)
    assert rows(quick, "t") == ROWS
    assert quick.cite("t", [0, 1, 2]) == slow.cite("t", [0, 1, 2])
    assert quick.schema.notes == slow.schema.notes


def test_a_mangled_file_is_read_or_refused_in_one_line(load):
    chance = random.Random(5)
    for _ in range(40):
        content = bytearray(chance.choice([CLEAN, SAVED["total"], SAVED["units"]]).encode())
        for _ in range(chance.randint(1, 5)):
            place = chance.randrange(len(content))
            content[place : place + chance.randint(0, 9)] = [chance.choice(b'",;\n\r\t\xff 1')]
        try:
            assert load(t=bytes(content)).schema.types[0].attributes
        except SourceError as error:
            assert "\n" not in str(error)


def test_other_data_in_a_folder_is_noted(folder):
    path = folder(t=CLEAN)
    assert open_snapshot(path).schema.notes == ()
    (path / "more.xlsx").touch()
    assert "more.xlsx was skipped" in open_snapshot(path).schema.notes[0]
