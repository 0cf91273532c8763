"""Generates a trading company's CSV files at any size. The same size gives the same files."""

from pathlib import Path

import duckdb

MODEL = """version: 1
types:
  employees:
    relations:
      manager: {to: employees, columns: [manager_id]}
  orders:
    date: order_date
    place: customer
    attributes:
      freight: {unit_from: currency}
  order_lines:
    date: order.order_date
    place: order.customer
    attributes:
      unit_price: {unit: EUR}
    measures:
      revenue: sum(unit_price * quantity * (1 - discount))
verbs:
  - {words: [place], event: orders, subject: customer, object: self}
  - {words: [report to], event: employees, subject: self, object: manager}
  - words: [buy]
    event: order_lines
    subject: order.customer
    object: product
    measure: quantity
"""

# `word` spells a number as syllables, so that names differ. `chance` is uniform on [0, 1).
_MACROS = """
SET enable_progress_bar = false;
CREATE MACRO chance(i, salt) AS (md5_number_lower(salt || i) % 1000003) / 1000003;
CREATE MACRO pick(options, i, salt) AS options[1 + floor(chance(i, salt) * len(options))::INT];
CREATE MACRO syllable(i) AS 'bdfgklmnrv'[1 + i % 10] || 'aeiou'[1 + i // 10 % 5];
CREATE MACRO word(i) AS
    upper(syllable(i)[1]) || syllable(i)[2] || syllable(i // 50) || syllable(i // 2500)
    || syllable(i // 125000);
CREATE MACRO country(i) AS pick(
    ['Germany', 'France', 'Spain', 'Italy', 'Austria', 'Portugal', 'Ireland', 'Finland', 'Greece',
     'Belgium', 'Sweden', 'Poland'], i, 'country');
"""
_TABLES = {
    "customers": """
        SELECT i AS customer_id,
            word(i) || ' ' || ['Foods', 'Market', 'Stores', 'Bistro'][1 + i % 4] AS name,
            word(floor(chance(i, 'city') * 2000)::INT) || 'ton' AS city, country(i) AS country
        FROM range(1, {customers} + 1) AS t(i)""",
    "employees": """
        SELECT i AS employee_id, word(i) || ' ' || word(i * 7) || 'son' AS name,
            nullif((i + 2) // 4, 0) AS manager_id
        FROM range(1, 501) AS t(i)""",
    "suppliers": """
        SELECT i AS supplier_id, word(i) || ' Farms' AS name FROM range(1, 101) AS t(i)""",
    "products": """
        SELECT i AS product_id, word(i) || ' Blend' AS name,
            pick(['Tea', 'Coffee', 'Cheese', 'Spices', 'Oils', 'Grains', 'Sweets', 'Juices'],
                i, 'category') AS category,
            1 + floor(chance(i, 'supplier') * 100)::INT AS supplier_id
        FROM range(1, {products} + 1) AS t(i)""",
    # Cubing skews the customers: a tenth of them place nearly half of the orders.
    "orders": """
        SELECT order_id, customer_id, employee_id, order_date,
            CASE country(customer_id) WHEN 'Sweden' THEN 'SEK' WHEN 'Poland' THEN 'PLN'
                ELSE 'EUR' END AS currency,
            freight
        FROM (
            SELECT i AS order_id,
                1 + floor(chance(i, 'customer') ** 3 * {customers})::BIGINT AS customer_id,
                1 + floor(chance(i, 'employee') * 500)::INT AS employee_id,
                DATE '2020-01-01' + floor(chance(i, 'date') * 1827)::INT AS order_date,
                (chance(i, 'freight') * 200)::DECIMAL(5, 2) AS freight
            FROM range(1, {orders} + 1) AS t(i))""",
    "order_lines": """
        SELECT i AS line_id, 1 + (i - 1) // 4 AS order_id,
            1 + floor(chance(i, 'product') * {products})::INT AS product_id,
            1 + floor(chance(i, 'quantity') * 40)::INT AS quantity,
            (1 + chance(i, 'price') * 120)::DECIMAL(5, 2) AS unit_price,
            pick([0, 0, 0, 0.05, 0.1, 0.15], i, 'discount') AS discount
        FROM range(1, {lines} + 1) AS t(i)""",
}
TABLES = tuple(_TABLES)


def generate(folder: Path, lines: int) -> None:
    """Writes the files, unless an earlier run finished writing them."""
    model = folder / "askgraph.yaml"
    if not model.exists():
        folder.mkdir(parents=True, exist_ok=True)
        sizes = {"orders": lines // 4, "customers": lines // 10, "products": 50 + lines // 1000}
        with duckdb.connect() as database:
            database.execute(_MACROS)
            for name, query in _TABLES.items():
                table = database.sql(query.format(lines=lines, **sizes))
                table.write_csv(str(folder / f"{name}.csv"))
    model.write_text(MODEL, encoding="utf-8")
