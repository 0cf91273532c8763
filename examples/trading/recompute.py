"""Rewrites the `rows` of each case in cases.yaml from its `sql`. It uses no part of askgraph.

.venv/bin/python examples/trading/recompute.py
"""

import csv
import json
import re
import sqlite3
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from ruamel.yaml import YAML

FOLDER = Path(__file__).parent
ROWS = re.compile(r"^    rows:.*\n(?:      - .*\n)*", re.MULTILINE)
NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
SALES = """
    CREATE VIEW sales AS
    SELECT *, unit_price * quantity * (1 - discount) AS revenue, c.name AS customer,
           p.name AS product, first_name || ' ' || last_name AS employee,
           substr(order_date, 1, 4) AS year
    FROM order_lines JOIN orders USING (order_id) JOIN customers c USING (customer_id)
    JOIN products p USING (product_id)
    JOIN (SELECT employee_id, first_name, last_name FROM employees) USING (employee_id)
"""
STAFF = "CREATE VIEW staff AS SELECT *, first_name || ' ' || last_name AS name FROM employees"


def load(database: sqlite3.Connection) -> None:
    for path in sorted(FOLDER.glob("*.csv")):
        header, *rows = csv.reader(path.read_text("utf-8").splitlines())
        # In a NUMERIC column, SQLite would compare a date with '2021' as text with a number.
        columns = (
            f"{name} {'NUMERIC' if all(map(NUMBER.fullmatch, filter(None, cells))) else 'TEXT'}"
            for name, *cells in zip(header, *rows, strict=True)
        )
        database.execute(f"CREATE TABLE {path.stem} ({', '.join(columns)})")
        database.executemany(
            f"INSERT INTO {path.stem} VALUES ({', '.join('?' * len(header))})",
            ([cell or None for cell in row] for row in rows),
        )
    database.execute(SALES)
    database.execute(STAFF)


def spell(value: str | int | float | None, column: str, places: int | None) -> str:
    if column == "yes":
        return json.dumps(bool(value))
    if not isinstance(value, float):
        return json.dumps(value, ensure_ascii=False)
    # SQLite computes in floats. No sum or product here has over four decimals, and the floats'
    # error is far below the eighth, so rounding there gives back the exact value.
    number = round(Decimal(value), 8)
    if places is not None:
        return format(number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP), "f")
    if number != round(number, 4):
        raise ValueError(f"{value} is a quotient, so its case needs `places`")
    return format(number.normalize(), "f")


def rows_block(database: sqlite3.Connection, sql: str, places: int | None) -> str:
    cursor = database.execute(sql)
    columns = [column[0] for column in cursor.description]
    rows = [
        f"[{', '.join(spell(*cell, places) for cell in zip(row, columns, strict=True))}]"
        for row in cursor
    ]
    line = f"    rows: [{', '.join(rows)}]\n"
    return line if len(line) <= 100 else "    rows:\n" + "".join(f"      - {r}\n" for r in rows)


def recomputed(text: str) -> str:
    cases = (case for case in YAML(typ="safe").load(text)["cases"] if "rows" in case)
    with closing(sqlite3.connect(":memory:")) as database:
        load(database)
        blocks = [rows_block(database, case["sql"], case.get("places")) for case in cases]
    between = ROWS.split(text)
    return "".join(part + block for part, block in zip(between, [*blocks, ""], strict=True))


if __name__ == "__main__":
    file = FOLDER / "cases.yaml"
    file.write_text(recomputed(file.read_text("utf-8")), "utf-8")
