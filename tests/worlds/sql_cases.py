"""Questions whose rows are worked out apart from askgraph, by SQLite.

A file of cases has a question on each line, and under it indented lines that start with a sign:

    = SQL that gives the rows; with a final ORDER BY, in that order
    ! SQL of a misreading, which must give other rows
    ? the code of the refusal, where there are no rows
"""

import csv
import re
import sqlite3
from collections import Counter
from decimal import Decimal
from pathlib import Path


def read_cases(path: Path) -> dict[str, dict[str, str]]:
    cases: dict[str, dict[str, str]] = {}
    case: dict[str, str] = {}
    for line in path.read_text("utf-8").splitlines():
        if line.startswith(" "):
            sign, text = line.split(maxsplit=1)
            case[sign] = text
        elif line and not line.startswith("#"):
            case = cases[line] = {}
    return cases


def in_sqlite(folder: Path) -> sqlite3.Connection:
    """The folder's CSV files as tables. What looks like a number is one, and a blank is NULL."""
    database = sqlite3.connect(":memory:")
    for path in folder.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        columns = ", ".join(f'"{name}" NUMERIC' for name in header)
        database.execute(f'CREATE TABLE "{path.stem}" ({columns})')
        cells = ([cell or None for cell in row] for row in rows)
        database.executemany(
            f'INSERT INTO "{path.stem}" VALUES ({",".join("?" * len(header))})', cells
        )
    return database


def rounded(rows) -> list[tuple]:
    numbers = int | float | Decimal
    return [
        tuple(round(float(cell), 4) if isinstance(cell, numbers) else cell for cell in row)
        for row in rows
    ]


def check(reply, case: dict[str, str], oracle: sqlite3.Connection) -> None:
    assert (reply.refusal and reply.refusal.code) == case.get("?"), reply.text
    if "?" in case:
        return
    arranged = list if re.search(r"ORDER BY [^()]*$", case["="]) else Counter
    due = arranged(rounded(oracle.execute(case["="])))
    assert due, "the data gives this case no rows"
    if "!" in case:
        assert arranged(rounded(oracle.execute(case["!"]))) != due, "the data has no decoy"
    assert arranged(rounded(reply.rows)) == due, reply.reading
