import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import pytest

from askgraph.errors import SourceError
from askgraph.graph.snapshot import open_snapshot

FAULTY = """
CREATE TABLE Kilns (kiln_id INTEGER PRIMARY KEY, name TEXT, photo BLOB, lit BOOLEAN);
INSERT INTO Kilns VALUES (10, CAST(x'43e96c69' AS TEXT), x'ff00', 1), (2, 'Old', NULL, 0);
CREATE TABLE pots (
    id INTEGER PRIMARY KEY, weight REAL, price TEXT, made TEXT,
    oven TEXT REFERENCES KILNS (KILN_ID), spare REFERENCES kilns (absent),
    kiln_id REFERENCES pots (id), lost REFERENCES nowhere (id));
INSERT INTO pots VALUES
    (1, 0.1 + 0.2, '5', '01/02/2024', '10', 2, 10, 1),
    (3, 1e-7, '', '03/04/2024', '99', NULL, 2, 1);
CREATE TABLE "no ""rows" (id INTEGER PRIMARY KEY, fired DATE) WITHOUT ROWID;
CREATE VIEW heavy AS SELECT * FROM pots;
"""


@pytest.fixture
def faulty(database):
    return open_snapshot(database(FAULTY))


def test_values(faulty, rows):
    assert rows(faulty, "Kilns") == [(2, "Old", False), (10, "Céli", True)]
    assert rows(faulty, "pots", "weight", "price", "made") == [
        (Decimal("0.30000000000000004"), 5, "01/02/2024"),
        (Decimal("1e-7"), None, "03/04/2024"),
    ]
    assert [each.kind for each in faulty.schema.by_name['no "rows'].attributes] == [
        "number",
        "date",
    ]


def test_wrongly_declared_relations_are_mended(faulty, relations):
    assert relations(faulty) == dict.fromkeys(["pots.oven", "pots.spare", "pots.kiln"], "Kilns")


def test_what_is_left_out_is_noted(faulty):
    notes = " ".join(faulty.schema.notes)
    assert all(word in notes for word in ("heavy", "photo", "nowhere", "01/02/2024"))


def test_a_dangling_key_links_to_nothing(faulty):
    pots, layout = faulty.columns("pots"), faulty.layout
    assert pots[layout.link("pots", "kiln")][1] == 0
    assert pots[layout.link("pots", "oven")][:2] == [1, None]
    assert pots[layout.column("pots", "price")][1] is None


def test_rows_are_cited_by_key_or_else_by_number(database):
    snapshot = open_snapshot(
        database(
            "CREATE TABLE a (x, y, PRIMARY KEY (y, x)); INSERT INTO a VALUES (1.5, 'q'), (2, 'p');"
            "CREATE TABLE b (x); INSERT INTO b VALUES (7), (7);"
        )
    )
    assert snapshot.cite("a", [0]) + snapshot.cite("b", [1]) == [("a", "y p, x 2"), ("b", "row 2")]


def test_a_relation_never_leads_to_several_rows(database):
    script = (
        "CREATE TABLE a (x); INSERT INTO a VALUES (1), (1);"
        "CREATE TABLE b (y REFERENCES a (x)); INSERT INTO b VALUES (1);"
    )
    schema = open_snapshot(database(script)).schema
    assert not schema.relations and "several rows" in schema.notes[0]


def test_a_write_ahead_log_is_read_and_never_made(database, rows):
    path = database("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1);")
    assert rows(open_snapshot(path), "t", "x") == [1]
    assert list(path.parent.iterdir()) == [path]
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("INSERT INTO t VALUES (2)")
        assert rows(open_snapshot(path), "t", "x") == [1, 2]


@pytest.mark.parametrize(
    ("keep", "message"), [(0, "is empty"), (10, "not a SQLite"), (5000, "malformed")]
)
def test_a_cut_file_is_refused(database, keep, message):
    path = database(FAULTY)
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(SourceError, match=message):
        open_snapshot(path)


@pytest.mark.parametrize(
    ("column", "stored", "value"),
    [
        ("fired DATETIME", "1709251200", date(2024, 3, 1)),
        ("fired TIMESTAMP", "1709251200500", datetime(2024, 3, 1, 0, 0, 0, 500_000)),
        ("fired DATE", "-86400000", date(1967, 4, 7)),
        ("fired DATE", "julianday('2024-03-01 09:30')", datetime(2024, 3, 1, 9, 30)),
        ("fired DATE", "20240301", date(2024, 3, 1)),
        ("fired_at INTEGER", "1709251200", date(2024, 3, 1)),
        ("fired DATE", "1999", 1999),
        ("firing_time INTEGER", "3600", 3600),
        ("sold INTEGER", "1709251200", 1709251200),
    ],
)
def test_dates_that_are_stored_as_numbers(database, rows, column, stored, value):
    path = database(f"CREATE TABLE t ({column}); INSERT INTO t VALUES ({stored})")
    assert rows(open_snapshot(path), "t") == [(value,)]


def test_declared_text_is_numbers_only_if_nothing_is_lost(database, rows):
    path = database(
        "CREATE TABLE t (mark TEXT, version TEXT, price TEXT);"
        "INSERT INTO t VALUES ('1.1', '2.10', '1.5'), ('1.10', '2.9', '1.50')"
    )
    found = [row[:3] for row in rows(open_snapshot(path), "t")]  # a version also gains its place
    assert found == [("1.1", "2.10", 1.5), ("1.10", "2.9", 1.5)]


def test_what_needs_another_program_is_skipped(tmp_path, rows):
    with closing(sqlite3.connect(tmp_path / "app.db")) as app:
        app.create_function("slug", 1, str.lower, deterministic=True)
        app.executescript(
            "CREATE TABLE t (name TEXT, s AS (slug(name))); INSERT INTO t VALUES ('Ada');"
            "CREATE VIRTUAL TABLE found USING fts5 (text); CREATE TABLE found_items (x)"
        )
    snapshot = open_snapshot(tmp_path / "app.db")
    assert (list(snapshot.schema.by_name), rows(snapshot, "t")) == (
        ["t", "found_items"],
        [("Ada",)],
    )
    assert "t.s was skipped: it cannot be read" in snapshot.schema.notes[0]
