"""The questions timed on servers, each with the SQL that someone would write by hand there."""

from benchmarks import questions
from benchmarks.questions import Question

_RESPELT = {  # from DuckDB's SQL to PostgreSQL's
    "strftime(month, '%Y-%m')": "to_char(month, 'YYYY-MM')",
    "GROUP BY 1)": "GROUP BY 1) AS months",
    ") USING (customer_id)": ") AS best USING (customer_id)",
    "(FROM orders SELECT customer_id GROUP BY 1 HAVING count(*) > 20)": (
        "(SELECT customer_id FROM orders GROUP BY 1 HAVING count(*) > 20) AS busy"
    ),
    "customers ANTI JOIN orders USING (customer_id)": (
        "customers c WHERE NOT EXISTS (SELECT FROM orders WHERE customer_id = c.customer_id)"
    ),
    "FILTER (": "FILTER (WHERE ",
    "'France'))": "'France')) AS totals",
}


def _for_postgres(question: Question) -> Question:
    sql = question.sql
    for duckdb, postgres in _RESPELT.items():
        sql = sql.replace(duckdb, postgres)
    return question._replace(sql=sql)


TRADING = tuple(map(_for_postgres, questions.QUESTIONS))
TRADING_TABLES = {
    "customers": "customer_id int PRIMARY KEY, name text, city text, country text",
    "employees": "employee_id int PRIMARY KEY, name text, manager_id int",
    "suppliers": "supplier_id int PRIMARY KEY, name text",
    "products": "product_id int PRIMARY KEY, name text, category text, supplier_id int NOT NULL",
    "orders": """order_id int PRIMARY KEY, customer_id int NOT NULL, employee_id int NOT NULL,
        order_date date NOT NULL, currency text NOT NULL, freight numeric(5, 2) NOT NULL""",
    "order_lines": """line_id int PRIMARY KEY, order_id int NOT NULL, product_id int NOT NULL,
        quantity int NOT NULL, unit_price numeric(5, 2) NOT NULL,
        discount numeric(3, 2) NOT NULL""",
}
TRADING_REFERENCES = (
    ("employees", "manager_id", "employees"),
    ("products", "supplier_id", "suppliers"),
    ("orders", "customer_id", "customers"),
    ("orders", "employee_id", "employees"),
    ("order_lines", "order_id", "orders"),
    ("order_lines", "product_id", "products"),
)

TPCH_MODEL = """version: 1
types:
  nation: {key: nationkey, name: name}
  region: {key: regionkey, name: name}
  part: {key: partkey, name: name}
  supplier: {key: suppkey, name: name}
  partsupp: {hide: true}
  customer:
    key: custkey
    name: name
    attributes: {mktsegment: {label: market segment}}
    relations: {nation: {to: nation, columns: [nationkey]}}
  orders:
    key: orderkey
    date: orderdate
    attributes: {totalprice: {label: value}}
    relations: {customer: {to: customer, columns: [custkey]}}
  lineitem:
    label: line item
    key: [orderkey, linenumber]
    date: order.orderdate
    attributes: {shipmode: {label: ship mode}}
    relations:
      order: {to: orders, columns: [orderkey]}
      part: {to: part, columns: [partkey]}
      supplier: {to: supplier, columns: [suppkey]}
    measures:
      revenue: sum(extendedprice * (1 - discount))
"""
_REVENUE = "sum(extendedprice * (1 - discount))"
_SALES = "lineitem l JOIN orders o ON l.orderkey = o.orderkey"
_BUYER = "JOIN customer c ON o.custkey = c.custkey"
_CUSTOMER = "Customer#000000520"

TPCH = (
    Question(
        "look-up by name",
        f'What is the phone of "{_CUSTOMER}"?',
        f"SELECT phone FROM customer WHERE name = '{_CUSTOMER}'",
    ),
    Question(
        "filtered count",
        "How many orders were there in 1995?",
        """SELECT count(*) FROM orders
           WHERE orderdate BETWEEN DATE '1995-01-01' AND DATE '1995-12-31'""",
    ),
    Question("total", "What is the total revenue?", f"SELECT {_REVENUE} FROM lineitem"),
    Question(
        "total for one entity",
        f'What is the total revenue of "{_CUSTOMER}"?',
        f"SELECT {_REVENUE} FROM {_SALES} {_BUYER} WHERE c.name = '{_CUSTOMER}'",
    ),
    Question(
        "group by a text",
        "What is the total revenue by ship mode?",
        f"SELECT shipmode, {_REVENUE} FROM lineitem GROUP BY 1",
    ),
    Question(
        "group over two joins",
        "What is the total revenue by market segment?",
        f"SELECT mktsegment, {_REVENUE} FROM {_SALES} {_BUYER} GROUP BY 1",
    ),
    Question(
        "group by month",
        "What is the total revenue by month in 1995?",
        f"""SELECT date_format(orderdate, '%Y-%m'), {_REVENUE} FROM {_SALES}
            WHERE orderdate BETWEEN DATE '1995-01-01' AND DATE '1995-12-31' GROUP BY 1""",
    ),
    Question(
        "top five of many",
        "Which 5 customers have the highest total revenue?",
        f"""SELECT c.name, {_REVENUE} FROM {_SALES} {_BUYER}
            GROUP BY c.custkey, c.name ORDER BY 2 DESC LIMIT 5""",
    ),
    Question(
        "condition on an aggregate",
        "How many customers have more than 20 orders?",
        "SELECT count(*) FROM (SELECT custkey FROM orders GROUP BY 1 HAVING count(*) > 20)",
    ),
    Question(
        "absence",
        "How many customers have no orders?",
        "SELECT count(*) FROM customer WHERE custkey NOT IN (SELECT custkey FROM orders)",
    ),
    Question(
        "against an average",
        "How many line items have a quantity above the average quantity?",
        "SELECT count(*) FROM lineitem WHERE quantity > (SELECT avg(quantity) FROM lineitem)",
    ),
)
