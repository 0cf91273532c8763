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
