"""The questions timed, each with the SQL that someone would write by hand for its rows."""

from typing import NamedTuple


class Question(NamedTuple):
    shape: str
    text: str
    sql: str


_REVENUE = "sum(unit_price * quantity * (1 - discount))"
_SALES = "order_lines JOIN orders USING (order_id)"
_CUSTOMER = "Bibebaba Foods"  # customer 520, who exists at every size

QUESTIONS = (
    Question(
        "look-up by name",
        f"What is the city of {_CUSTOMER}?",
        f"SELECT city FROM customers WHERE name = '{_CUSTOMER}'",
    ),
    Question(
        "filtered count",
        "How many orders were there in 2023?",
        "SELECT count(*) FROM orders WHERE order_date BETWEEN '2023-01-01' AND '2023-12-31'",
    ),
    Question("total", "What is the total revenue?", f"SELECT {_REVENUE} FROM order_lines"),
    Question(
        "total for one entity",
        f"What is the total revenue of {_CUSTOMER}?",
        f"""SELECT {_REVENUE} FROM {_SALES} JOIN customers USING (customer_id)
            WHERE name = '{_CUSTOMER}'""",
    ),
    Question(
        "three hops",
        f"How many products did {_CUSTOMER} buy?",
        f"""SELECT count(DISTINCT product_id) FROM {_SALES} JOIN customers USING (customer_id)
            WHERE name = '{_CUSTOMER}'""",
    ),
    Question(
        "group over two joins",
        "What is the total revenue by country?",
        f"""SELECT country, {_REVENUE} FROM {_SALES} JOIN customers USING (customer_id)
            GROUP BY country""",
    ),
    Question(
        "group by month",
        "What is the total revenue by month in 2023?",
        f"""SELECT strftime(month, '%Y-%m'), revenue FROM (
                SELECT date_trunc('month', order_date) AS month, {_REVENUE} AS revenue
                FROM {_SALES} WHERE order_date BETWEEN '2023-01-01' AND '2023-12-31' GROUP BY 1)""",
    ),
    Question(
        "top five of many",
        "Which 5 customers have the highest total revenue?",
        f"""SELECT name, revenue FROM customers JOIN (
                SELECT customer_id, {_REVENUE} AS revenue FROM {_SALES}
                GROUP BY customer_id ORDER BY revenue DESC LIMIT 5) USING (customer_id)""",
    ),
    Question(
        "most by count",
        "Which customer has the most orders?",
        """SELECT name, placed FROM customers JOIN (
               SELECT customer_id, count(*) AS placed FROM orders
               GROUP BY customer_id ORDER BY placed DESC LIMIT 1) USING (customer_id)""",
    ),
    Question(
        "condition on an aggregate",
        "How many customers have more than 20 orders?",
        "SELECT count(*) FROM (FROM orders SELECT customer_id GROUP BY 1 HAVING count(*) > 20)",
    ),
    Question(
        "absence",
        "How many customers have no orders?",
        "SELECT count(*) FROM customers ANTI JOIN orders USING (customer_id)",
    ),
    Question(
        "two totals compared",
        "How much more revenue was there in Germany than in France?",
        f"""SELECT germany - france FROM (
                SELECT {_REVENUE} FILTER (country = 'Germany') AS germany,
                    {_REVENUE} FILTER (country = 'France') AS france
                FROM {_SALES} JOIN customers USING (customer_id)
                WHERE country IN ('Germany', 'France'))""",
    ),
    Question(
        "against an average",
        "How many order lines have a quantity above the average quantity?",
        "SELECT count(*) FROM order_lines WHERE quantity > (SELECT avg(quantity) FROM order_lines)",
    ),
    Question(
        "percentile",
        "What is the 95th percentile of unit price?",
        "SELECT quantile_cont(unit_price::DOUBLE, 0.95)::DECIMAL(9, 4) FROM order_lines",
    ),
    Question(
        "currencies kept apart",
        "What is the total freight by currency?",
        "SELECT currency, sum(freight) FROM orders GROUP BY currency",
    ),
    Question(
        "currencies checked",
        "What is the total freight of orders in Germany?",
        """SELECT sum(freight) FROM orders JOIN customers USING (customer_id)
           WHERE country = 'Germany'""",
    ),
    Question(
        "window",
        "What is the cumulative revenue by month in 2023?",
        f"""SELECT strftime(month, '%Y-%m'), revenue, sum(revenue) OVER (ORDER BY month) FROM (
                SELECT date_trunc('month', order_date) AS month, {_REVENUE} AS revenue
                FROM {_SALES} WHERE order_date BETWEEN '2023-01-01' AND '2023-12-31' GROUP BY 1)""",
    ),
    Question(
        "growth",
        "What is the year over year change in revenue?",
        f"""SELECT year, revenue, revenue - lag(revenue) OVER (ORDER BY year) AS change FROM (
                SELECT year(order_date) AS year, {_REVENUE} AS revenue FROM {_SALES} GROUP BY 1)
            QUALIFY change IS NOT NULL""",
    ),
    Question(
        "cohort",
        "How many new customers were there in 2023?",
        """SELECT count(*) FROM (FROM orders SELECT customer_id GROUP BY 1
               HAVING min(order_date) BETWEEN '2023-01-01' AND '2023-12-31')""",
    ),
    Question(
        "hierarchy",
        "How many employees report to Fabababa Kebababason, directly or indirectly?",
        """WITH RECURSIVE below AS (
               SELECT employee_id FROM employees WHERE name = 'Fabababa Kebababason'
               UNION SELECT e.employee_id FROM employees e
               JOIN below ON e.manager_id = below.employee_id)
           SELECT count(*) - 1 FROM below""",
    ),
)
