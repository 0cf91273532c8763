-- Joins that many examples share.
CREATE VIEW staff AS SELECT *, first_name || ' ' || last_name AS name FROM employees;

CREATE VIEW placed AS
SELECT o.*, c.name AS customer, c.city, c.country, c.segment, e.name AS employee,
       CAST(substr(order_date, 1, 4) AS INTEGER) AS year, substr(order_date, 1, 7) AS month,
       coalesce(shipped_date > due_date, 0) AS late
FROM orders o JOIN customers c USING (customer_id) JOIN staff e USING (employee_id);

CREATE VIEW sales AS
SELECT o.*, product_id, p.name AS product, category, supplier_id, quantity, unit_price, discount,
       unit_price * quantity * (1 - discount) AS revenue
FROM order_lines JOIN placed o USING (order_id) JOIN products p USING (product_id);

-- Every month and quarter has orders, so the row before is the period before.
CREATE VIEW monthly AS
SELECT month, sum(quantity) AS q, count(DISTINCT order_id) AS n,
       sum(quantity) - lag(sum(quantity)) OVER w AS change, lag(sum(quantity)) OVER w AS was,
       row_number() OVER w AS place
FROM sales GROUP BY month WINDOW w AS (ORDER BY month);

CREATE VIEW quarterly AS
SELECT substr(month, 1, 5) || 'Q' || ((substr(month, 6) + 2) / 3) AS quarter, sum(q) AS q,
       sum(n) AS n, sum(q) - lag(sum(q)) OVER w AS change, lag(sum(q)) OVER w AS was,
       sum(n) - lag(sum(n)) OVER w AS more
FROM monthly GROUP BY 1 WINDOW w AS (ORDER BY min(month));
