"""Parquet, DuckDB files, data frames, and folders that mix kinds."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest

from askgraph.errors import SourceError
from askgraph.graph.snapshot import open_snapshot

VALUES = (
    "SELECT 9007199254740993 AS id, 0.1::FLOAT AS f, 1.234::DOUBLE AS g, 12.500 AS d, '007' AS t, "
    "DATE '2024-02-03' AS day, TIMESTAMPTZ '2024-02-03 09:00:00+02' AS moment, true AS ok"
)
READ = (2**53 + 1, *map(Decimal, ("0.1", "1.234", "12.5")), "007", date(2024, 2, 3))
READ += (datetime(2024, 2, 3, 7), True)


def parquet(select: str, path):
    duckdb.connect().sql(select).write_parquet(str(path))
    return path


def test_parquet_values_are_exact(tmp_path, rows):
    parquet("SELECT 1 AS decoy", tmp_path / "log1.parquet")
    snapshot = open_snapshot(parquet(f"{VALUES}, 'x'::BLOB AS b", tmp_path / "log[1].parquet"))
    assert rows(snapshot, "log[1]") == [READ]
    assert snapshot.cite("log[1]", [0]) == [("log[1].parquet", "row 1")]
    assert "log[1].b was skipped: it holds binary data." in snapshot.schema.notes


def test_nested_parquet_is_read_as_json_is(tmp_path, rows, relations):
    nested = "{'city': 'Oban'} AS home, [{'kg': 0.1::FLOAT}] AS loads, MAP {'a': 1} AS m"
    snapshot = open_snapshot(parquet(f"{VALUES}, {nested}", tmp_path / "boats.parquet"))
    assert rows(snapshot, "boats") == [(*READ, "Oban", 1)]
    assert rows(snapshot, "loads", "kg") == [Decimal("0.1")]
    assert relations(snapshot) == {"loads.boat": "boats"}


def test_a_duckdb_file_gives_its_keys_and_is_left_alone(tmp_path, relations):
    path = tmp_path / "it's.db"
    with duckdb.connect(path) as database:
        database.execute(
            "CREATE TABLE ports (n INT PRIMARY KEY, name TEXT);"
            "INSERT INTO ports VALUES (4, 'Oban');"
            "CREATE TABLE boats (berth INT REFERENCES ports (n)); INSERT INTO boats VALUES (4);"
            "CREATE VIEW big AS FROM boats; CREATE SCHEMA old; CREATE TABLE old.crews (a INT)"
        )
    before = path.read_bytes()
    snapshot = open_snapshot(path)
    assert set(snapshot.schema.by_name) == {"ports", "boats", "crews"}
    assert relations(snapshot) == {"boats.berth": "ports"}
    assert snapshot.cite("ports", [0]) == [("ports", "n 4")]
    assert snapshot.schema.notes == ("big was skipped: it is a view.",)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize("name", ["x.parquet", "x.duckdb"])
def test_a_damaged_file_is_named(read, name):
    with pytest.raises(SourceError, match=name):
        read(name, b"not this at all")


def test_a_folder_may_mix_kinds(files, database, relations):
    script = (
        "CREATE TABLE ports (k PRIMARY KEY); INSERT INTO ports VALUES (8);"
        "CREATE TABLE tolls (paid_at REFERENCES ports); INSERT INTO tolls VALUES (8)"
    )
    folder = files(
        {
            "boats.jsonl": '{"id": 1, "name": "Ada"}\n',
            "ports.csv": "id,name\n8,Oban\n",
            "z.sqlite": database(script).read_bytes(),
            "old.xls": "x",
            "notes.txt": "hello",
        }
    )
    parquet("SELECT 1 AS boat_id, 5 AS tons", folder / "loads.parquet")
    (folder / "more").mkdir()
    snapshot = open_snapshot(folder)
    assert relations(snapshot) == {"loads.boat": "boats", "tolls.paid_at": "ports_2"}
    assert [note.split()[0] for note in snapshot.schema.notes] == ["more", "notes.txt", "old.xls"]


class Frame:
    """Offers Arrow's stream, as a Polars frame or an Arrow table does."""

    def __init__(self, select: str) -> None:
        self._select, self._database = select, duckdb.connect()

    def __arrow_c_stream__(self, requested_schema=None):
        return self._database.sql(self._select).__arrow_c_stream__()


def test_data_frames_by_name(rows, relations):
    snapshot = open_snapshot(
        {"boats": Frame(VALUES), "loads": Frame("SELECT 9007199254740993 AS boat_id")}
    )
    assert rows(snapshot, "boats") == [READ]
    assert relations(snapshot) == {"loads.boat": "boats"}
    assert snapshot.cite("loads", [0]) == [("loads", "row 1")]
    assert open_snapshot(Frame("SELECT 1 AS a")).id != open_snapshot(Frame("SELECT 2 AS a")).id
    with pytest.raises(SourceError, match="boats is not a data frame"):
        open_snapshot({"boats": [1]})


def test_a_pandas_frame_keeps_a_named_index(rows):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"id": [1, 2], "kg": [0.1, None], "note": ["a", 3]}).set_index("id")
    assert rows(open_snapshot(frame), "rows") == [(1, Decimal("0.1"), "a"), (2, None, "3")]
