"""Small sources, written for each test."""

import sqlite3
from contextlib import closing
from itertools import count
from textwrap import dedent

import pytest

from askgraph.graph.snapshot import open_snapshot


@pytest.fixture
def folder(tmp_path):
    """Writes a new folder: a CSV file for each keyword, and `model` after its version line."""
    numbers = count()

    def write(model: str | None = None, **tables: str | bytes):
        path = tmp_path / f"source{next(numbers)}"
        path.mkdir()
        for name, content in tables.items():
            data = content.encode() if isinstance(content, str) else content
            (path / f"{name}.csv").write_bytes(data)
        if model is not None:
            (path / "askgraph.yaml").write_text(f"version: 1\n{dedent(model).strip()}\n", "utf-8")
        return path

    return write


@pytest.fixture
def load(folder):
    return lambda model=None, **tables: open_snapshot(folder(model, **tables))


@pytest.fixture
def database(tmp_path):
    def write(script: str):
        path = tmp_path / "data.sqlite"
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
        return path

    return write


@pytest.fixture
def rows():
    """The named attributes of a type, or all of them, in the order of the row ids."""

    def read(snapshot, type_name: str, *attributes: str) -> list:
        layout = snapshot.layout
        names = attributes or snapshot.schema.by_name[type_name].by_name
        columns = ", ".join(f'"{layout.column(type_name, name)}"' for name in names)
        sql = f'SELECT {columns} FROM "{layout.table(type_name)}" ORDER BY _row'
        found = snapshot.cursor().execute(sql).fetchall()
        return [row[0] for row in found] if len(attributes) == 1 else found

    return read


@pytest.fixture
def relations():
    return lambda snapshot: {f"{r.source}.{r.name}": r.target for r in snapshot.schema.relations}


@pytest.fixture
def files(tmp_path):
    """Writes a new folder from a mapping of file names to their content."""
    numbers = count()

    def write(contents: dict[str, str | bytes]):
        path = tmp_path / f"files{next(numbers)}"
        path.mkdir()
        for name, content in contents.items():
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(files):
    return lambda name, content: open_snapshot(files({name: content}) / name)
