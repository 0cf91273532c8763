"""Parquet, DuckDB files, data frames, and folders that mix kinds."""

from datetime import date, datetime
from decimal import Decimal

import duckdb
import pytest
from arro3.core import Array, DataType, Field, Schema, Table
from arro3.io import write_parquet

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


def test_the_parts_and_partitions_of_a_table_are_put_together(tmp_path, rows):
    for name, select in {
        "part-0.parquet": "SELECT 1 AS n",
        "part-1.parquet": "SELECT 2 AS n, 'x' AS added",
        "loads/year=2023/port=Port%20Ellen/a.parquet": "SELECT 5 AS tons",
        "loads/year=2024/port=__HIVE_DEFAULT_PARTITION__/a.parquet": "SELECT 6 AS tons",
        "logged/part-0.parquet": "SELECT 7 AS stale",
    }.items():
        (tmp_path / "trips" / name).parent.mkdir(parents=True, exist_ok=True)
        parquet(select, tmp_path / "trips" / name)
    (tmp_path / "trips/logged/_delta_log").mkdir()
    snapshot = open_snapshot(tmp_path / "trips")
    assert rows(snapshot, "trips", "n", "added") == [(1, None), (2, "x")]
    assert rows(snapshot, "loads") == [(5, 2023, "Port Ellen"), (6, 2024, None)]
    assert snapshot.cite("trips", [1]) == [("part-1.parquet", "row 1")]
    assert "logged was skipped: only its log" in snapshot.schema.notes[0]


def test_what_only_arrows_schema_says_is_read(tmp_path, rows):
    def column(value, kind):
        return Array(
            [value], DataType.string() if isinstance(value, str) else DataType.int64()
        ).cast(kind)

    period = {"ARROW:extension:name": "pandas.period", "ARROW:extension:metadata": '{"freq": "M"}'}
    columns = {
        "took": column(90_500, DataType.duration("ms")),
        "month": column(649, DataType.int64()),
        "big": column("12345678901234567.89", DataType.decimal256(60, 30)),
        "seen": column(1_704_074_400_000, DataType.timestamp("ms", tz="America/Lima")),
    }
    fields = [Field(n, x.type, metadata=period if n == "month" else {}) for n, x in columns.items()]
    table = Table.from_arrays(list(columns.values()), schema=Schema(fields))
    write_parquet(table, tmp_path / "t.parquet")
    snapshot = open_snapshot(tmp_path / "t.parquet")
    big, seen = Decimal("12345678901234567.89"), datetime(2023, 12, 31, 21)
    assert rows(snapshot, "t") == [(90.5, date(2024, 2, 1), big, seen)]
    assert snapshot.schema.attribute("t", "took").unit == "seconds"


def test_not_a_number_and_never_are_blanks_and_tiny_floats_stay_numbers(tmp_path, rows):
    select = (
        "FROM (VALUES (-'nan'::DOUBLE, 'infinity'::DATE, 1.23456789012345e-23, INTERVAL 2 DAY), "
        "(1.5, '2024-01-01', 1e6, INTERVAL '90 seconds')) AS t(a, b, c, d)"
    )
    snapshot = open_snapshot(parquet(select, tmp_path / "t.parquet"))
    assert rows(snapshot, "t") == [
        (None, None, Decimal("1.23456789e-23"), 172_800),
        (1.5, date(2024, 1, 1), 1_000_000, 90),
    ]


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
