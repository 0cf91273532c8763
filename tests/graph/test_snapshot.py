"""The cache, and what names a snapshot."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import duckdb
import pytest

from askgraph.errors import ModelError, SourceError
from askgraph.graph.snapshot import open_snapshot

PETS = "id,name\n10,Rex\n9,Tib\n"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKGRAPH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_the_id_follows_content_and_model_but_not_the_folder(load):
    ids = [load(pets=PETS).id, load(pets=PETS + "8,Bo\n").id, load("", pets=PETS).id]
    assert len(set(ids)) == 3 and load(pets=PETS).id == ids[0]


def test_an_edit_that_keeps_size_and_time_is_seen(folder, rows):
    file = folder(pets=PETS) / "pets.csv"
    before = file.stat()
    assert rows(open_snapshot(file), "pets", "name") == ["Tib", "Rex"]
    file.write_text(PETS.replace("Rex", "Max"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rows(open_snapshot(file), "pets", "name") == ["Tib", "Max"]


def test_a_warm_open_builds_nothing_and_imports_little(folder, cache):
    source = folder("types: {pets: {words: animal}}", pets=PETS)
    cold = open_snapshot(source)
    script = (
        "import sys; from askgraph.graph.snapshot import open_snapshot as o; "
        "from dataclasses import asdict; print(asdict(o(sys.argv[1]).schema)); "
        "print({'askgraph.graph.building.build', 'ruamel.yaml'} & set(sys.modules))"
    )
    warm = subprocess.run([sys.executable, "-c", script, source], capture_output=True, text=True)
    assert warm.stdout.splitlines() == [str(asdict(cold.schema)), "set()"]


@pytest.mark.parametrize("damage", [lambda data: data[:5000], lambda data: data[:-9] + b"x" * 9])
def test_a_damaged_snapshot_is_rebuilt(folder, rows, cache, damage):
    source = folder(pets=PETS)
    open_snapshot(source)
    [file] = held(cache)
    file.write_bytes(broken := damage(file.read_bytes()))
    assert rows(open_snapshot(source), "pets", "id") == [9, 10]
    assert [each.read_bytes() == broken for each in held(cache)] == [False]


def held(cache):
    return [each for each in cache.iterdir() if not each.name.startswith("words-")]


def test_builds_may_race(folder, rows, cache):
    source = folder(pets=PETS)
    with ThreadPoolExecutor(3) as pool:
        found = [rows(each, "pets", "id") for each in pool.map(open_snapshot, [source] * 3)]
    assert found == [[9, 10]] * 3


def test_a_failed_build_leaves_nothing(load, cache):
    with pytest.raises(ModelError):
        load("types: {cats: {}}", pets=PETS)
    assert held(cache) == []


def test_old_snapshots_are_pruned_and_other_files_are_not(load, cache):
    load(pets=PETS)
    (cache / "mine.duckdb").touch()
    old = set(held(cache))
    for file in old:
        os.utime(file, (0, 0))
    load(cats=PETS)
    assert old & set(held(cache)) == {cache / "mine.duckdb"}


def test_an_unusable_cache_names_the_setting(load, cache):
    cache.touch()
    with pytest.raises(SourceError, match="ASKGRAPH_CACHE"):
        load(pets=PETS)


@pytest.mark.parametrize("sql", ["DELETE FROM pets", "SELECT * FROM read_csv('{}')"])
def test_a_cursor_cannot_write_or_read_files(folder, sql):
    file = folder(pets=PETS) / "pets.csv"
    with pytest.raises(duckdb.Error, match=r"read-only|disabled"):
        open_snapshot(file).cursor().execute(sql.format(file))


def test_what_is_no_source_is_refused(tmp_path):
    (tmp_path / "a.doc").write_text("x")
    for name, message in [
        ("gone", "does not exist"),
        ("", "holds no CSV"),
        ("a.doc", "not a kind"),
    ]:
        with pytest.raises(SourceError, match=message):
            open_snapshot(tmp_path / name)
    with pytest.raises(ModelError, match="Cannot read the model"):
        open_snapshot(tmp_path / "a.doc", tmp_path / "gone.yaml")


def test_a_killed_build_leaves_nothing_that_is_trusted(folder, rows, cache):
    source = folder(pets=PETS)
    script = (
        "import os, sys; from askgraph.graph import snapshot; "
        "from askgraph.graph.building import writing; "
        "writing._write_names = lambda *_: os._exit(9); snapshot.open_snapshot(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, source]).returncode == 9
    [workshop] = held(cache)
    assert rows(open_snapshot(source), "pets", "id") == [9, 10]
    os.utime(workshop, (0, 0))
    open_snapshot(folder(cats=PETS))
    assert not workshop.exists()


def test_a_full_disk_is_an_error_and_leaves_nothing(folder, cache):
    pytest.importorskip("resource")
    script = (
        "import resource, sys; from askgraph.cli.main import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)); main()"
    )
    command = [sys.executable, "-B", "-c", script, "describe", folder(pets=PETS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, held(cache)) == (2, [])
    assert "Cannot build the snapshot" in done.stderr


def test_only_the_format_makes_a_snapshot_stale(load, cache, monkeypatch):
    first = load(pets=PETS).id
    monkeypatch.setattr("askgraph.graph.snapshot.FORMAT", -1)
    assert load(pets=PETS).id != first and len(held(cache)) == 2
