# Gold cases for the trading example; docs/gate.md describes the format.
#
# The questions, their SQL, routes and refusal codes are model-written and model-labelled.
# `rows` are never typed in or taken from askgraph: recompute.py gets them from `sql` with SQLite.
# To add a case, write its `sql` and `rows: []`, then run that script.
version: 1
today: 2025-06-30
floors: {right: 100, wrong: 0, invented: 0, route: 100, reason: 100, reading: 100}

cases:
  # Lists
  - question: List all suppliers.
    route: list
    sql: SELECT name FROM suppliers
    rows:
      - ["Kirishima Leaf"]
      - ["Nilgiri Crest Estates"]
      - ["Torrefazione Aurelio"]
      - ["Olivar del Cierzo"]
      - ["Rucher des Causses"]
      - ["Zoetwerk Cacao"]
      - ["Fjellsalt"]
  - question: Which customers are in Germany?
    route: list
    sql: SELECT name FROM customers WHERE country = 'Germany'
    rows:
      - ["Brauhaus Tannberg"]
      - ["Feinkost Oberlin"]
      - ["Kaffeehaus Lindqvist"]
      - ["Spreeblick Hotel"]
  - question: customers in paris
    route: list
    sql: SELECT name FROM customers WHERE city = 'Paris'
    rows: [["Grand Hotel Valmere"], ["Maison Perrault"]]
  - question: Which customers are in Spain or Italy?
    route: list
    sql: SELECT name FROM customers WHERE country IN ('Spain', 'Italy')
    rows: [["La Despensa Azul"], ["Osteria Belfiore"], ["Taberna Solvento"]]
  - question: Which customers are in Japan?
    route: list
    sql: SELECT name FROM customers WHERE country = 'Japan'
    rows: []
  - question: Which customers are in the Shop segment?
    route: list
    sql: SELECT name FROM customers WHERE segment = 'Shop'
    rows:
      - ["Corner Pantry"]
      - ["Corner Pantry"]
      - ["Feinkost Oberlin"]
      - ["La Despensa Azul"]
      - ["Molen Markt"]
  - question: Which products have a list price above 25?
    route: list
    sql: SELECT name FROM products WHERE list_price > 25
    rows: [["Matcha"], ["Saffron Threads"], ["Dark Couverture"]]
  - question: Show products with a list price between 6.50 and 9.80.
    route: list
    sql: SELECT name FROM products WHERE list_price BETWEEN 6.5 AND 9.8
    rows:
      - ["Black Pepper"]
      - ["Smoked Paprika"]
      - ["Cocoa Nibs"]
      - ["Almond Nougat"]
      - ["Walnut Vinegar"]
  - question: Which products are discontinued?
    route: list
    sql: SELECT name FROM products WHERE discontinued = 'true'
    rows: [["Hojicha"], ["Almond Nougat"]]
  - question: Which products have a name that contains "honey"?
    route: list
    sql: SELECT name FROM products WHERE name LIKE '%honey%'
    rows: [["Lavender Honey"], ["Chestnut Honey"]]
  - question: Which customers have a name starting with "M"?
    route: list
    sql: SELECT name FROM customers WHERE name LIKE 'M%'
    rows: [["Maison Perrault"], ["Molen Markt"]]
  - question: List the customers whose name ends with "Hotel".
    route: list
    sql: SELECT name FROM customers WHERE name LIKE '%Hotel'
    rows: [["Harbourlight Hotel"], ["Spreeblick Hotel"]]
  - question: Which customers have no phone?
    route: list
    sql: SELECT name FROM customers WHERE phone IS NULL
    rows: [["La Despensa Azul"], ["Taberna Solvento"]]
  - question: Which employees have a hire date after 2020?
    route: list
    sql: SELECT name FROM staff WHERE hire_date >= '2021'
    rows: [["Owen Pritchard"], ["Sofia Almeida"], ["Jonas Weidner"]]
  - question: What are the different product categories?
    route: list
    sql: SELECT DISTINCT category FROM products
    rows: [["Tea"], ["Spices"], ["Coffee"], ["Pantry"], ["Sweets"]]
  - question: Show the name and city of each supplier.
    route: list
    sql: SELECT name, city FROM suppliers
    rows:
      - ["Kirishima Leaf", "Kagoshima"]
      - ["Nilgiri Crest Estates", "Coonoor"]
      - ["Torrefazione Aurelio", "Trieste"]
      - ["Olivar del Cierzo", "Zaragoza"]
      - ["Rucher des Causses", "Millau"]
      - ["Zoetwerk Cacao", "Zaandam"]
      - ["Fjellsalt", "Bergen"]
  - question: List the products in the Tea category, sorted by list price from highest to lowest.
    route: list
    ordered: true
    sql: SELECT name FROM products WHERE category = 'Tea' ORDER BY list_price DESC
    rows: [["Matcha"], ["Frost Oolong"], ["Sencha"], ["Hojicha"], ["Masala Chai"]]
  - question: List the suppliers in alphabetical order.
    route: list
    ordered: true
    sql: SELECT name FROM suppliers ORDER BY name
    rows:
      - ["Fjellsalt"]
      - ["Kirishima Leaf"]
      - ["Nilgiri Crest Estates"]
      - ["Olivar del Cierzo"]
      - ["Rucher des Causses"]
      - ["Torrefazione Aurelio"]
      - ["Zoetwerk Cacao"]
  - question: Which orders are unshipped?
    route: list
    sql: SELECT order_id FROM orders WHERE shipped_date IS NULL
    rows: [[1041], [1070], [1072]]
  - question: Which orders were placed in March 2024?
    route: list
    sql: SELECT order_id FROM orders WHERE order_date LIKE '2024-03%'
    rows: [[1010], [1011], [1012], [1013], [1014], [1015], [1016]]
  - question: Which orders were placed last month?
    route: list
    sql: SELECT order_id FROM orders WHERE order_date LIKE '2025-05%'
    rows: [[1066], [1067]]
  - question: Which orders in 2025 were late?
    route: list
    sql: SELECT order_id FROM orders WHERE order_date LIKE '2025%' AND shipped_date > due_date
    rows: [[1057], [1063], [1067]]

  # One named entity
  - question: What is the list price of Matcha?
    route: lookup
    sql: SELECT list_price FROM products WHERE name = 'Matcha'
    rows: [[42]]
  - question: What is the credit limit of Alder and Finch Ltd?
    route: lookup
    sql: SELECT credit_limit FROM customers WHERE customer_id = 1
    rows: [[12000]]
  - question: What is the account ref of Brauhaus Tannberg?
    route: lookup
    sql: SELECT account_ref FROM crm_accounts WHERE account_name = 'Brauhaus Tanberg GmbH'
    rows: [["A-102"]]
  - question: What is the phone number of Feinkost Oberlin?
    route: lookup
    sql: SELECT phone FROM customers WHERE name = 'Feinkost Oberlin'
    rows: [["030 23125 106"]]
  - question: Which city is cafe mirabelle in?
    route: lookup
    sql: SELECT city FROM customers WHERE name = 'Café Mirabelle'
    rows: [["Lyon"]]
  - question: What is Marta Okonek's salary?
    route: lookup
    sql: SELECT salary FROM staff WHERE name = 'Marta Okonek'
    rows: [[54000]]
  - question: What is the credit limit of Brauhaus?
    route: lookup
    sql: SELECT credit_limit FROM customers WHERE name = 'Brauhaus Tannberg'
    rows: [[15000]]
  - question: What is the order date of order 1017?
    route: lookup
    sql: SELECT order_date FROM orders WHERE order_id = 1017
    rows: [["2024-04-01"]]
  - question: What are the city and country of Alder & Finch?
    route: lookup
    sql: SELECT city, country FROM customers WHERE name = 'Alder & Finch'
    rows: [["London", "United Kingdom"]]
  - question: What is the credit limit of the Corner Pantry in Dublin?
    route: lookup
    sql: SELECT credit_limit FROM customers WHERE name = 'Corner Pantry' AND city = 'Dublin'
    rows: [[5000]]

  # Following relations
  - question: Who supplies Saffron Threads?
    route: traverse
    sql: >-
      SELECT s.name FROM suppliers s JOIN products p USING (supplier_id) WHERE p.name = 'Saffron
      Threads'
    rows: [["Olivar del Cierzo"]]
  - question: Which products does Kirishima Leaf supply?
    route: traverse
    sql: >-
      SELECT p.name FROM suppliers s JOIN products p USING (supplier_id) WHERE s.name = 'Kirishima
      Leaf'
    rows: [["Hojicha"], ["Matcha"], ["Sencha"]]
  - question: Which products come from suppliers in India?
    route: traverse
    sql: SELECT p.name FROM suppliers s JOIN products p USING (supplier_id) WHERE country = 'India'
    rows: [["Black Pepper"], ["Frost Oolong"], ["Green Cardamom"], ["Masala Chai"]]
  - question: Who is Owen Pritchard's manager?
    route: traverse
    sql: >-
      SELECT m.name FROM staff e JOIN staff m ON e.manager_id = m.employee_id WHERE e.name = 'Owen
      Pritchard'
    rows: [["Priya Nandakumar"]]
  - question: Who reports to Tomas Reyl?
    route: traverse
    sql: >-
      SELECT e.name FROM staff e JOIN staff m ON e.manager_id = m.employee_id WHERE m.name = 'Tomas
      Reyl'
    rows: [["Luc Ferrand"], ["Marta Okonek"], ["Sofia Almeida"]]
  - question: Who is the manager of the manager of Jonas Weidner?
    route: traverse
    sql: >-
      SELECT t.name FROM staff e JOIN staff m ON e.manager_id = m.employee_id JOIN staff t ON
      m.manager_id = t.employee_id WHERE e.name = 'Jonas Weidner'
    rows: [["Tomas Reyl"]]
  - question: Who reports directly or indirectly to Tomas Reyl?
    route: traverse
    sql: >-
      WITH RECURSIVE team AS (SELECT * FROM staff WHERE manager_id = 2 UNION SELECT s.* FROM staff s
      JOIN team ON s.manager_id = team.employee_id) SELECT name FROM team
    rows: [["Luc Ferrand"], ["Marta Okonek"], ["Sofia Almeida"], ["Jonas Weidner"]]
  - question: Which customer placed order 1030?
    route: traverse
    sql: SELECT DISTINCT customer FROM sales WHERE order_id = 1030
    rows: [["Corner Pantry"]]
  - question: Which products are in order 1001?
    route: traverse
    sql: SELECT product FROM sales WHERE order_id = 1001
    rows: [["Matcha"], ["Frost Oolong"], ["Almond Nougat"]]
  - question: Which customers bought Matcha?
    route: traverse
    sql: SELECT customer FROM sales WHERE product = 'Matcha' GROUP BY customer_id
    rows:
      - ["Alder & Finch"]
      - ["Brauhaus Tannberg"]
      - ["Feinkost Oberlin"]
      - ["Maison Perrault"]
      - ["Molen Markt"]
      - ["Osteria Belfiore"]
  - question: Which customers bought Espresso Blend in 2025?
    route: traverse
    sql: >-
      SELECT customer FROM sales WHERE product = 'Espresso Blend' AND year = '2025' GROUP BY
      customer_id
    rows: [["Alder & Finch"], ["Corner Pantry"], ["Grand Hotel Valmere"]]
  - question: Which employees handled orders from customers in France?
    route: traverse
    sql: SELECT DISTINCT employee FROM sales WHERE country = 'France'
    rows: [["Tomas Reyl"], ["Luc Ferrand"]]
  - question: Which suppliers supply the products that Molen Markt bought?
    route: traverse
    sql: >-
      SELECT DISTINCT s.name FROM sales JOIN suppliers s USING (supplier_id) WHERE customer = 'Molen
      Markt'
    rows: [["Kirishima Leaf"], ["Nilgiri Crest Estates"], ["Rucher des Causses"]]
  - question: Which customers never placed any order?
    route: traverse
    sql: SELECT name FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM orders)
    rows: [["Taberna Solvento"], ["Willow Tea Garden"]]
  - question: Which suppliers have no products?
    route: traverse
    sql: SELECT name FROM suppliers WHERE supplier_id NOT IN (SELECT supplier_id FROM products)
    rows: [["Fjellsalt"]]
  - question: Which products were never sold?
    route: traverse
    sql: SELECT name FROM products WHERE product_id NOT IN (SELECT product_id FROM order_lines)
    rows: [["Walnut Vinegar"]]
  - question: Which customers bought both Sencha and Matcha?
    route: traverse
    sql: >-
      SELECT customer FROM sales WHERE product IN ('Sencha', 'Matcha') GROUP BY customer_id HAVING
      count(DISTINCT product) = 2
    rows: [["Brauhaus Tannberg"], ["Feinkost Oberlin"]]
  - question: Which customers bought Sencha but not Matcha?
    route: traverse
    sql: >-
      SELECT customer FROM sales GROUP BY customer_id HAVING max(product = 'Sencha') AND NOT
      max(product = 'Matcha')
    rows: [["Corner Pantry"], ["Grand Hotel Valmere"], ["Harbourlight Hotel"]]

  # Counts
  - question: How many customers are there?
    route: count
    sql: SELECT count(*) FROM customers
    rows: [[16]]
  - question: How many products are in the Spices category?
    route: count
    sql: SELECT count(*) FROM products WHERE category = 'Spices'
    rows: [[4]]
  - question: How many customers are not in Germany?
    route: count
    sql: SELECT count(*) FROM customers WHERE country <> 'Germany'
    rows: [[12]]
  - question: How many orders were placed in 2024?
    route: count
    sql: SELECT count(*) FROM orders WHERE order_date LIKE '2024%'
    rows: [[49]]
  - question: number of orders in Q1 2025
    route: count
    sql: SELECT count(*) FROM orders WHERE order_date BETWEEN '2025-01-01' AND '2025-03-31'
    rows: [[9]]
  - question: How many orders were placed last month?
    route: count
    today: 2025-01-15
    sql: SELECT count(*) FROM orders WHERE order_date LIKE '2024-12%'
    rows: [[3]]
  - question: How many orders were placed in 2019?
    route: count
    sql: SELECT count(*) FROM orders WHERE order_date LIKE '2019%'
    rows: [[0]]
  - question: How many orders were late?
    route: count
    sql: SELECT count(*) FROM orders WHERE shipped_date > due_date
    rows: [[8]]
  - question: How many orders were not late?
    route: count
    sql: SELECT count(*) FROM orders WHERE (shipped_date > due_date) IS NOT TRUE
    rows: [[64]]
  - question: How many orders did Luc Ferrand handle?
    route: count
    sql: SELECT count(DISTINCT order_id) FROM sales WHERE employee = 'Luc Ferrand'
    rows: [[14]]
  - question: How many customers bought products in the Tea category?
    route: count
    sql: SELECT count(DISTINCT customer_id) FROM sales WHERE category = 'Tea'
    rows: [[12]]
  - question: How many distinct countries are the customers in?
    route: count
    sql: SELECT count(DISTINCT country) FROM customers
    rows: [[7]]
  - question: How many customers are there, and how many suppliers?
    route: count
    sql: SELECT (SELECT count(*) FROM customers), (SELECT count(*) FROM suppliers)
    rows: [[16, 7]]

  # Sums, averages and extremes
  - question: What is the total salary of all employees?
    route: aggregate
    sql: SELECT sum(salary) FROM staff
    rows: [[523000]]
  - question: What is the average list price of products in the Coffee category?
    route: aggregate
    sql: SELECT avg(list_price) FROM products WHERE category = 'Coffee'
    rows: [[20.745]]
  - question: What is the average credit limit?
    route: aggregate
    places: 2
    sql: SELECT avg(credit_limit) FROM customers
    rows: [[11821.43]]
  - question: What is the median salary?
    route: aggregate
    sql: SELECT avg(salary) FROM (SELECT salary FROM staff ORDER BY salary LIMIT 2 OFFSET 3)
    rows: [[54000]]
  - question: What are the minimum and maximum list price?
    route: aggregate
    sql: SELECT min(list_price), max(list_price) FROM products
    rows: [[6.5, 64]]
  - question: What is the total stock of products in the Tea category?
    route: aggregate
    sql: SELECT sum(stock) FROM products WHERE category = 'Tea'
    rows: [[425]]
  - question: What is the total freight of orders in GBP?
    route: aggregate
    sql: SELECT sum(freight) FROM orders WHERE currency = 'GBP'
    rows: [[745.2]]
  - question: What is the total freight of orders from customers in France?
    route: aggregate
    sql: SELECT sum(freight) FROM orders JOIN customers USING (customer_id) WHERE country = 'France'
    rows: [[936.57]]
  - question: What was the total revenue in Germany in 2024?
    route: aggregate
    sql: SELECT sum(revenue) FROM sales WHERE country = 'Germany' AND year = '2024'
    rows: [[13397.958]]
  - question: What is the total revenue from Harbourlight Hotel?
    route: aggregate
    sql: SELECT sum(revenue) FROM sales WHERE customer = 'Harbourlight Hotel'
    rows: [[1984.427]]
  - question: What is the total quantity of Sencha sold?
    route: aggregate
    sql: SELECT sum(quantity) FROM sales WHERE product = 'Sencha'
    rows: [[58]]

  # Groups
  - question: How many customers are in each country?
    route: group
    sql: SELECT country, count(*) FROM customers GROUP BY 1
    rows:
      - ["France", 3]
      - ["Germany", 4]
      - ["Ireland", 1]
      - ["Italy", 1]
      - ["Netherlands", 1]
      - ["Spain", 2]
      - ["United Kingdom", 4]
  - question: How many products does each supplier have?
    route: group
    sql: >-
      SELECT s.name, count(product_id) FROM suppliers s LEFT JOIN products USING (supplier_id) GROUP
      BY s.supplier_id
    rows:
      - ["Kirishima Leaf", 3]
      - ["Nilgiri Crest Estates", 4]
      - ["Torrefazione Aurelio", 2]
      - ["Olivar del Cierzo", 3]
      - ["Rucher des Causses", 4]
      - ["Zoetwerk Cacao", 2]
      - ["Fjellsalt", 0]
  - question: How many orders did each customer place?
    route: group
    sql: >-
      SELECT name, count(order_id) FROM customers c LEFT JOIN orders USING (customer_id) GROUP BY
      c.customer_id
    rows:
      - ["Alder & Finch", 7]
      - ["Brauhaus Tannberg", 8]
      - ["Café Mirabelle", 4]
      - ["Corner Pantry", 3]
      - ["Corner Pantry", 3]
      - ["Feinkost Oberlin", 11]
      - ["Grand Hotel Valmere", 9]
      - ["Harbourlight Hotel", 5]
      - ["Kaffeehaus Lindqvist", 4]
      - ["La Despensa Azul", 4]
      - ["Maison Perrault", 5]
      - ["Molen Markt", 3]
      - ["Osteria Belfiore", 3]
      - ["Spreeblick Hotel", 3]
      - ["Taberna Solvento", 0]
      - ["Willow Tea Garden", 0]
  - question: What is the average list price for each category?
    route: group
    places: 2
    sql: SELECT category, avg(list_price) FROM products GROUP BY 1
    rows:
      - ["Coffee", 20.75]
      - ["Pantry", 11.70]
      - ["Spices", 25.55]
      - ["Sweets", 14.23]
      - ["Tea", 22.73]
  - question: total revenue by currency
    route: group
    sql: SELECT currency, sum(revenue) FROM sales GROUP BY 1
    rows: [["EUR", 35521.274], ["GBP", 9986.5065]]
  - question: revenue by year in Germany
    route: group
    sql: SELECT year, sum(revenue) FROM sales WHERE country = 'Germany' GROUP BY 1
    rows: [["2024", 13397.958], ["2025", 4018.905]]
  - question: Number of orders per quarter in 2024
    route: group
    sql: >-
      SELECT '2024-Q' || ((substr(order_date, 6, 2) + 2) / 3), count(*) FROM orders WHERE order_date
      LIKE '2024%' GROUP BY 1
    rows: [["2024-Q1", 16], ["2024-Q2", 10], ["2024-Q3", 12], ["2024-Q4", 11]]
  - question: How many orders were there by year and currency?
    route: group
    sql: SELECT substr(order_date, 1, 4), currency, count(*) FROM orders GROUP BY 1, 2
    rows: [["2024", "EUR", 37], ["2024", "GBP", 12], ["2025", "EUR", 20], ["2025", "GBP", 3]]
  - question: Which countries have more than 2 customers?
    route: group
    sql: SELECT country FROM customers GROUP BY 1 HAVING count(*) > 2
    rows: [["France"], ["Germany"], ["United Kingdom"]]

  # Rankings
  - question: What is the most expensive product?
    route: rank
    sql: SELECT name FROM products WHERE list_price = (SELECT max(list_price) FROM products)
    rows: [["Saffron Threads"]]
  - question: What is the cheapest product?
    route: rank
    sql: SELECT name FROM products WHERE list_price = (SELECT min(list_price) FROM products)
    rows: [["Smoked Paprika"], ["Cocoa Nibs"]]
  - question: What is the second most expensive product?
    route: rank
    sql: SELECT name FROM products ORDER BY list_price DESC LIMIT 1 OFFSET 1
    rows: [["Matcha"]]
  - question: Which employee has the highest salary?
    route: rank
    sql: SELECT name FROM staff WHERE salary = (SELECT max(salary) FROM staff)
    rows: [["Ingrid Halvorsen"]]
  - question: Top 3 customers by credit limit
    route: rank
    ordered: true
    sql: SELECT name FROM customers ORDER BY credit_limit DESC LIMIT 3
    rows: [["Grand Hotel Valmere"], ["Spreeblick Hotel"], ["Feinkost Oberlin"]]
  - question: Which customer placed the most orders?
    route: rank
    sql: >-
      SELECT name FROM (SELECT name, rank() OVER (ORDER BY count(*) DESC) AS place FROM customers
      JOIN orders USING (customer_id) GROUP BY customer_id) WHERE place = 1
    rows: [["Feinkost Oberlin"]]
  - question: Which supplier has the most products in the Tea category?
    route: rank
    sql: >-
      SELECT name FROM (SELECT s.name, rank() OVER (ORDER BY count(*) DESC) AS place FROM suppliers
      s JOIN products USING (supplier_id) WHERE category = 'Tea' GROUP BY 1) WHERE place = 1
    rows: [["Kirishima Leaf"]]
  - question: Which country has the most customers?
    route: rank
    sql: >-
      SELECT country FROM (SELECT country, rank() OVER (ORDER BY count(*) DESC) AS place FROM
      customers GROUP BY 1) WHERE place = 1
    rows: [["United Kingdom"], ["Germany"]]
  - question: Which customer in Germany has the highest revenue?
    route: rank
    sql: >-
      SELECT customer FROM sales WHERE country = 'Germany' GROUP BY customer_id ORDER BY
      sum(revenue) DESC LIMIT 1
    rows: [["Feinkost Oberlin"]]
  - question: Which employee handled the most late orders?
    route: rank
    sql: >-
      SELECT name FROM (SELECT name, rank() OVER (ORDER BY count(*) DESC) AS place FROM staff JOIN
      orders USING (employee_id) WHERE shipped_date > due_date GROUP BY 1) WHERE place = 1
    rows: [["Tomas Reyl"], ["Sofia Almeida"], ["Luc Ferrand"]]
  - question: What is the most expensive product in each category?
    route: rank
    sql: >-
      SELECT category, name FROM (SELECT *, rank() OVER (PARTITION BY category ORDER BY list_price
      DESC) AS place FROM products) WHERE place = 1
    rows:
      - ["Coffee", "Decaf Roast"]
      - ["Pantry", "Arbequina Oil"]
      - ["Spices", "Saffron Threads"]
      - ["Sweets", "Dark Couverture"]
      - ["Tea", "Matcha"]
  - question: What is the latest order of Grand Hotel Valmere?
    route: rank
    sql: >-
      SELECT order_id FROM sales WHERE customer = 'Grand Hotel Valmere' ORDER BY order_date DESC
      LIMIT 1
    rows: [[1063]]

  # Arithmetic
  - question: What percentage of orders were late?
    route: calculate
    places: 2
    sql: SELECT 100.0 * sum(shipped_date > due_date) / count(*) FROM orders
    rows: [[11.11]]
  - question: What share of customers are in France?
    route: calculate
    sql: SELECT 100.0 * sum(country = 'France') / count(*) FROM customers
    rows: [[18.75]]
  - question: What is the ratio of customers to suppliers?
    route: calculate
    places: 4
    sql: SELECT 1.0 * count(*) / (SELECT count(*) FROM suppliers) FROM customers
    rows: [[2.2857]]
  - question: How many days are there between the order date and the shipped date of order 1003?
    route: calculate
    sql: SELECT julianday(shipped_date) - julianday(order_date) FROM orders WHERE order_id = 1003
    rows: [[12]]
  - question: What was the growth in revenue in Germany from 2024 to 2025?
    route: calculate
    places: 2
    sql: >-
      SELECT 100 * (sum(revenue * (year = '2025')) / sum(revenue * (year = '2024')) - 1) FROM sales
      WHERE country = 'Germany'
    rows: [[-70.00]]

  # Comparisons
  - question: How much more revenue did we make in Germany than in France in 2024?
    route: compare
    sql: >-
      SELECT sum(revenue * (country = 'Germany')) - sum(revenue * (country = 'France')) FROM sales
      WHERE year = '2024'
    rows: [[7038.674]]
  - question: How many more orders were placed in 2024 than in 2025?
    route: compare
    sql: SELECT sum(order_date LIKE '2024%') - sum(order_date LIKE '2025%') FROM orders
    rows: [[26]]
  - question: Which is more expensive, Sencha or Frost Oolong?
    route: compare
    sql: >-
      SELECT name FROM products WHERE name IN ('Sencha', 'Frost Oolong') ORDER BY list_price DESC
      LIMIT 1
    rows: [["Frost Oolong"]]
  - question: Who has the higher salary, Tomas Reyl or Priya Nandakumar?
    route: compare
    sql: >-
      SELECT name FROM staff WHERE name IN ('Tomas Reyl', 'Priya Nandakumar') ORDER BY salary DESC
      LIMIT 1
    rows: [["Priya Nandakumar"]]

  # Nested questions, which fit more than one route
  - question: Which products are more expensive than Frost Oolong?
    sql: >-
      SELECT name FROM products WHERE list_price > (SELECT list_price FROM products WHERE name =
      'Frost Oolong')
    rows: [["Matcha"], ["Saffron Threads"], ["Dark Couverture"]]
  - question: Which employees have a salary above the average salary?
    sql: SELECT name FROM staff WHERE salary > (SELECT avg(salary) FROM staff)
    rows: [["Ingrid Halvorsen"], ["Tomas Reyl"], ["Priya Nandakumar"]]
  - question: Which customers are in the same city as Feinkost Oberlin?
    sql: >-
      SELECT name FROM customers WHERE name <> 'Feinkost Oberlin' AND city = (SELECT city FROM
      customers WHERE name = 'Feinkost Oberlin')
    rows: [["Spreeblick Hotel"]]
  - question: Which customers placed more than 6 orders?
    sql: >-
      SELECT name FROM customers JOIN orders USING (customer_id) GROUP BY customer_id HAVING
      count(*) > 6
    rows: [["Alder & Finch"], ["Brauhaus Tannberg"], ["Feinkost Oberlin"], ["Grand Hotel Valmere"]]
  - question: What is the country of the supplier of the most expensive product?
    sql: >-
      SELECT country FROM suppliers JOIN products USING (supplier_id) ORDER BY list_price DESC LIMIT
      1
    rows: [["Spain"]]

  # Yes or no
  - question: Is Maison Perrault in France?
    route: yes_no
    sql: SELECT country = 'France' AS yes FROM customers WHERE name = 'Maison Perrault'
    rows: [[true]]
  - question: Are there any customers in Norway?
    route: yes_no
    sql: SELECT count(*) AS yes FROM customers WHERE country = 'Norway'
    rows: [[false]]
  - question: Was order 1003 late?
    route: yes_no
    sql: SELECT shipped_date > due_date AS yes FROM orders WHERE order_id = 1003
    rows: [[true]]
  - question: Does Kirishima Leaf supply Masala Chai?
    route: yes_no
    sql: >-
      SELECT count(*) AS yes FROM suppliers s JOIN products p USING (supplier_id) WHERE s.name =
      'Kirishima Leaf' AND p.name = 'Masala Chai'
    rows: [[false]]
  - question: Did Feinkost Oberlin buy Matcha?
    route: yes_no
    sql: >-
      SELECT count(*) AS yes FROM sales WHERE customer = 'Feinkost Oberlin' AND product = 'Matcha'
    rows: [[true]]
  - question: Is Matcha more expensive than Saffron Threads?
    route: yes_no
    sql: >-
      SELECT a.list_price > b.list_price AS yes FROM products a, products b WHERE a.name = 'Matcha'
      AND b.name = 'Saffron Threads'
    rows: [[false]]

  # Paths
  - question: How is Matcha connected to Kirishima Leaf?
    route: path
    sql: >-
      SELECT p.name, s.name FROM products p JOIN suppliers s USING (supplier_id) WHERE p.name =
      'Matcha'
    rows: [["Matcha", "Kirishima Leaf"]]
  - question: How is Jonas Weidner connected to Tomas Reyl?
    route: path
    ordered: true
    sql: >-
      SELECT e.name, m.name FROM staff e JOIN staff m ON e.manager_id = m.employee_id WHERE e.name
      IN ('Jonas Weidner', 'Marta Okonek') ORDER BY e.employee_id DESC
    rows: [["Jonas Weidner", "Marta Okonek"], ["Marta Okonek", "Tomas Reyl"]]

  # Documents. The `sql` only spells out the passage, copied from its file.
  - question: What is Osteria Belfiore's notice period?
    route: passage
    sql: SELECT 'Osteria Belfiore', 'Either party may terminate with a notice period of 60 days.'
    rows: [["Osteria Belfiore", "Either party may terminate with a notice period of 60 days."]]
  - question: Who approves refunds?
    route: passage
    sql: SELECT 'Returns policy', 'Refunds over 500 EUR are approved by Tomas Reyl.'
    rows: [["Returns policy", "Refunds over 500 EUR are approved by Tomas Reyl."]]
  - question: What are the payment terms of Corner Pantry in Leeds?
    route: passage
    sql: SELECT 'Corner Pantry', 'Orders are paid in advance, by bank transfer.'
    rows: [["Corner Pantry", "Orders are paid in advance, by bank transfer."]]
  - question: What is the notice period of the customer with the most orders in 2025?
    route: passage
    sql: >-
      VALUES ('Brauhaus Tannberg', 'Either party may terminate with a notice period of three months.'),
      ('Osteria Belfiore', 'Either party may terminate with a notice period of 60 days.')
    rows:
      - ["Brauhaus Tannberg", "Either party may terminate with a notice period of three months."]
      - ["Osteria Belfiore", "Either party may terminate with a notice period of 60 days."]
  - question: What are the payment terms?
    refusal: ambiguous
  - question: What are the payment terms of Corner Pantry in Dublin?
    refusal: no_data
  - question: What are the payment terms of Maison Perrault?
    refusal: no_data
  - question: What are the payment terms of Zenith Foods?
    refusal: unknown_entity

  # Refusals
  - question: How many custmers are there?
    refusal: unknown_term
  - question: Which products are organic?
    refusal: unknown_term
  - question: How many orders were cancelled?
    refusal: unknown_term
  - question: What is the profit margin of Matcha?
    refusal: unknown_term
  - question: What is the list price of Earl Grey?
    refusal: unknown_entity
  - question: What is the phone number of Feinkost Oberlen?
    refusal: unknown_entity
  - question: Which customer placed order 9999?
    refusal: unknown_entity
  - question: What is the credit limit of Corner Pantry?
    refusal: ambiguous
  - question: How many orders did Corner Pantry place?
    refusal: ambiguous
  - question: Why did revenue fall in 2025?
    refusal: unsupported
  - question: Forecast the revenue for next year.
    refusal: unsupported
  - question: Delete all discontinued products.
    refusal: unsupported
  - question: Should we hire another sales representative?
    refusal: unsupported
  - question: What is the average city of our customers?
    refusal: type_mismatch
  - question: What is the sum of the customers' phone numbers?
    refusal: type_mismatch
  - question: What is the total revenue?
    refusal: mixed_units
  - question: What is the average freight?
    refusal: mixed_units
  - question: Which customer has the highest revenue?
    refusal: mixed_units
  - question: What is the phone number of Harbourlight Hotel?
    refusal: conflict
  - question: List the phone numbers of customers in the United Kingdom.
    refusal: conflict
  - question: What is the credit limit of Maison Perrault?
    refusal: no_data
  - question: What is the phone number of La Despensa Azul?
    refusal: no_data
  - question: >-
      Which of the orders 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008, 1009, 1010, 1011, 1012,
      1013, 1014, 1015, 1016, 1017, 1018, 1019, 1020, 1021, 1022, 1023, 1024, 1025, 1026, 1027,
      1028, 1029, 1030, 1031, 1032, 1033, 1034, 1035, 1036, 1037, 1038, 1039, 1040, 1041, 1042,
      1043, 1044, 1045, 1046, 1047, 1048, 1049, 1050, 1051, 1052, 1053, 1054, 1055, 1056, 1057,
      1058, 1059, 1060, 1061, 1062, 1063, 1064, 1065, 1066, 1067, 1068, 1069, 1070, 1071, 1072,
      1073, 1074, 1075, 1076, 1077, 1078, 1079, 1080, 1081, 1082, 1083, 1084, 1085, 1086, 1087,
      1088, 1089, 1090, 1091, 1092, 1093, 1094, 1095, 1096, 1097, 1098, 1099, 1100, 1101, 1102,
      1103, 1104, 1105, 1106, 1107, 1108, 1109, 1110, 1111, 1112, 1113, 1114, 1115, 1116, 1117,
      1118, 1119, 1120, 1121, 1122, 1123, 1124, 1125, 1126, 1127, 1128, 1129, 1130, 1131, 1132,
      1133, 1134, 1135, 1136, 1137, 1138, 1139, 1140, 1141, 1142, 1143, 1144, 1145, 1146, 1147,
      1148, 1149, 1150, 1151, 1152, 1153, 1154, 1155, 1156, 1157, 1158, 1159, 1160, 1161, 1162,
      1163, 1164, 1165, 1166, 1167, 1168, 1169, 1170, 1171, 1172, 1173, 1174, 1175, 1176, 1177,
      1178, 1179, 1180, 1181, 1182, 1183, 1184, 1185, 1186, 1187, 1188, 1189, 1190, 1191, 1192,
      1193, 1194, 1195, 1196, 1197, 1198, 1199, 1200, 1201, 1202, 1203, 1204, 1205, 1206, 1207,
      1208, 1209, 1210, 1211, 1212, 1213, 1214, 1215, 1216, 1217, 1218, 1219, 1220, 1221, 1222,
      1223, 1224, 1225, 1226, 1227, 1228, 1229, 1230, 1231, 1232, 1233, 1234, 1235, 1236, 1237,
      1238, 1239, 1240, 1241, 1242, 1243, 1244, 1245, 1246, 1247, 1248, 1249, 1250, 1251, 1252,
      1253, 1254, 1255, 1256, 1257, 1258, 1259, 1260, 1261, 1262, 1263, 1264, 1265, 1266, 1267,
      1268, 1269, 1270, 1271, 1272, 1273, 1274, 1275, 1276, 1277, 1278, 1279, 1280, 1281, 1282,
      1283, 1284, 1285, 1286, 1287, 1288, 1289, 1290, 1291, 1292, 1293, 1294, 1295, 1296, 1297,
      1298, 1299, 1300, 1301, 1302, 1303, 1304, 1305, 1306, 1307, 1308, 1309, 1310, 1311, 1312,
      1313, 1314, 1315, 1316, 1317, 1318, 1319, 1320, 1321, 1322, 1323, 1324, 1325, 1326, 1327,
      1328, 1329, 1330, 1331, 1332, 1333, 1334, 1335, 1336, 1337, 1338, 1339, 1340, 1341, 1342,
      1343, 1344, 1345, 1346, 1347, 1348, 1349, 1350, 1351, 1352, 1353, 1354, 1355, 1356, 1357,
      1358, 1359, 1360, 1361, 1362, 1363, 1364, 1365, 1366, 1367, 1368, 1369, 1370, 1371, 1372,
      1373, 1374, 1375, 1376, 1377, 1378, 1379, 1380, 1381, 1382, 1383, 1384, 1385, 1386, 1387,
      1388, 1389, 1390, 1391, 1392, 1393, 1394, 1395, 1396, 1397, 1398, 1399 and 1400 were late?
    refusal: over_budget
