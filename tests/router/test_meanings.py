"""Questions where a misreading gives a plausible number, checked against SQLite on invented data.

`test_meanings.txt` has the cases, in the format of `sql_cases.py`.
"""

import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
from sql_cases import check, read_cases

import askgraph

TODAY = date(2025, 6, 15)
SCHEMA = """
CREATE TABLE employees (id INTEGER PRIMARY KEY, name TEXT, city TEXT, salary INTEGER,
    birth_date DATE, manager_id INTEGER REFERENCES employees);
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price INTEGER,
    weight INTEGER);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,
    employee_id INTEGER REFERENCES employees, order_date DATE, shipped_date DATE, freight INTEGER);
CREATE TABLE lines (id INTEGER PRIMARY KEY, order_id INTEGER REFERENCES orders,
    product_id INTEGER REFERENCES products, quantity INTEGER, amount INTEGER);
CREATE TABLE tickets (id INTEGER PRIMARY KEY, employee_id INTEGER REFERENCES employees,
    priority TEXT, opened_date DATE, closed_date DATE, hours INTEGER, fee INTEGER);
"""
VIEWS = """
CREATE TEMP VIEW sales AS SELECT l.*, o.order_date, o.customer_id, o.employee_id,
    substr(o.order_date, 1, 4) AS year, c.name AS customer, c.country, e.name AS employee,
    p.name AS product, p.category
FROM lines l JOIN orders o ON o.id = l.order_id JOIN customers c ON c.id = o.customer_id
    JOIN employees e ON e.id = o.employee_id JOIN products p ON p.id = l.product_id;
CREATE TEMP VIEW placed AS SELECT o.*, c.name AS customer, c.country,
    (SELECT sum(amount) FROM lines WHERE order_id = o.id) AS total
FROM orders o JOIN customers c ON c.id = o.customer_id;
CREATE TEMP VIEW work AS SELECT t.*, e.name AS employee
FROM tickets t JOIN employees e ON e.id = t.employee_id;
CREATE TEMP VIEW chain AS WITH RECURSIVE up(id, boss) AS (SELECT id, manager_id FROM employees
    UNION SELECT up.id, e.manager_id FROM up JOIN employees e ON e.id = up.boss)
SELECT e.*, b.name AS boss FROM up JOIN employees e USING (id) JOIN employees b ON b.id = up.boss;
"""
MODEL = """
version: 1
types:
  orders: {date: order_date}
  lines: {date: order.order_date, measures: {revenue: sum(amount)}}
  tickets: {date: opened_date}
verbs:
  - {words: [buy], event: lines, subject: order.customer, object: product, measure: quantity}
  - {words: [sell], event: lines, subject: order.employee, object: product, to: order.customer,
     measure: quantity}
  - {words: [report to], event: employees, subject: self, object: manager}
"""
EMPLOYEES = [
    (1, "Vera Lindt", "Oslo", 9000, "1965-06-15", None),
    (2, "Omar Haddad", "Oslo", 7000, "1975-06-16", 1),
    (3, "Nina Petrov", "Porto", 7000, "1985-06-15", 1),
    (4, "Sam Reed", "Porto", 4000, "1985-06-16", 2),
    (5, "Sam Reed", "Graz", 4500, "1995-01-20", 3),
    (6, "Tess Varga", "Graz", 7500, "1990-12-31", 2),
    (7, "Ugo Bellini", "Oslo", 3000, "2001-03-03", 6),
    (8, "Wen Zhao", "Porto", 3200, "1999-09-09", 7),
]
CUSTOMERS = [
    (1, "Atelier Roux", "France"), (2, "Velo Sud", "France"), (3, "Cycles Morel", "France"),
    (4, "Radhaus", "Germany"), (5, "Spoke House", "Germany"), (6, "Spoke House", "Spain"),
    (7, "Rueda Libre", "Spain"), (8, "Pedal Post", None), (9, "Idle Wheels", "Germany"),
]  # fmt: skip
PRODUCTS = [
    (1, "Comet", "Frames", 400, 8), (2, "Meteor", "Frames", 650, 5), (3, "Nova", "Frames", 300, 12),
    (4, "Grip", "Tyres", 40, 2), (5, "Slick", "Tyres", 55, 1), (6, "Knobbly", "Tyres", 35, 4),
    (7, "Beam", "Lamps", 25, 1), (8, "Glow", "Lamps", 30, 3),
]  # fmt: skip
RANGE = {1: (1, 4, 7), 2: (1, 2, 3, 4, 5), 3: (4, 5, 6), 4: (2, 3, 7, 8), 7: (7, 8)}


def invented() -> dict[str, list[tuple]]:
    chance = random.Random(7)
    orders, lines, tickets = [], [], []
    for number in range(1, 61):
        day = date(2024, 1, 1) + timedelta(days=number * 8 - 6)
        shipped = str(day + timedelta(days=chance.randint(1, 30))) if number % 9 else None
        buyer, seller = chance.randint(1, 8), chance.randint(2, 7)
        orders.append((number, buyer, seller, str(day), shipped, chance.choice((10, 10, 25, 60))))
        for product in chance.sample(RANGE.get(buyer, range(1, 9)), chance.randint(1, 2)):
            quantity = chance.randint(1, 9)
            amount = quantity * PRODUCTS[product - 1][3] - chance.randint(0, 9)
            lines.append((len(lines) + 1, number, product, quantity, amount))
    for number in range(1, 121):
        day = date(2025, 3, 1) + timedelta(days=chance.randint(0, 85))
        closed = str(day + timedelta(days=chance.randint(0, 20))) if number % 7 else None
        worker, priority = chance.choice((2, 3, 6, 7, 8)), chance.choice(("Urgent", "Routine"))
        costs = chance.randint(1, 8), chance.randint(20, 300)
        tickets.append((number, worker, priority, str(day), closed, *costs))
    fixed = {"employees": EMPLOYEES, "customers": CUSTOMERS, "products": PRODUCTS}
    return fixed | {"orders": orders, "lines": lines, "tickets": tickets}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "model.yaml").write_text(MODEL)
    with closing(sqlite3.connect(folder / "shop.sqlite")) as oracle:
        oracle.executescript(SCHEMA)
        for table, rows in invented().items():
            oracle.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        oracle.executescript(VIEWS)
        yield askgraph.load(folder / "shop.sqlite", folder / "model.yaml"), oracle


CASES = read_cases(Path(__file__).with_suffix(".txt"))


@pytest.mark.parametrize("question", CASES)
def test_meaning(shop, question):
    knowledge, oracle = shop
    reply = knowledge.ask(question, today=TODAY, limit=0)
    check(reply, CASES[question], oracle)
    if not reply.refusal:
        assert knowledge.ask(reply.reading).plan == reply.plan
