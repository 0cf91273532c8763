# A model for the Northwind sample: a company that sells food to other companies.
# Keys and relations are inferred, so the model only teaches words. docs/model.md lists every key.
version: 1

types:
  customers:
    words: [buyer, spender]          # other nouns for the type
    attributes:
      contact_name: {words: [contact]}

  employees:
    words: [salesperson, sales rep]
    date: hire_date                  # what "in 1993" is about, beside this type
    relations:
      reports_to: {words: [manager]} # "Ann's manager"

  shippers:
    words: [carrier]

  products:
    attributes:
      unit_price: {words: [list price, price]}
      units_in_stock: {words: [stock, stock level]}
    # A measure is an expression over one row. `sum(...)` says that it adds up over many.
    measures:
      stock value: {is: sum(unit_price * units_in_stock), words: [inventory value]}
    # A condition is true or false of one row: "out-of-stock products".
    conditions:
      out of stock: units_in_stock = 0
    # An adjective that measures gives "cheaper than", "cheapest" and "how cheap" at once.
    adjectives: {expensive: unit_price}

  orders:
    date: order_date
    place: customer                  # "orders in Brazil" are those of customers there
    size: order value                # "the largest order"
    measures:
      order value: {is: sum(order_details.revenue), words: [value, worth, order total]}
    conditions:
      late: shipped_date > required_date
      unshipped: shipped_date is blank

  order_details:
    label: order line
    words: [order detail, line, line item]
    date: order.order_date           # a dotted path follows relations
    place: order.customer
    measures:
      revenue:
        is: sum(unit_price * quantity * (1 - discount))
        words: [sales, spend, spending, turnover]
      units sold: {is: sum(quantity), words: [units, quantity sold]}

# A verb tells of an event, one row of a type. Each role is a path from that row; `self` is the
# row itself, and any other key is a preposition. `measure` is what "the most" compares.
verbs:
  - {words: [place], event: orders, subject: customer, object: self}
  - {words: [handle], event: orders, subject: employee, object: self}
  - {words: [ship], event: orders, subject: shipper, object: self}
  - {words: [supply], event: products, subject: supplier, object: self}
  - {words: [cover], event: employee_territories, subject: employee, object: territory}
  - words: [buy, purchase, order]
    event: order_details
    subject: order.customer
    object: product
    measure: units sold
  - words: [spend]
    event: order_details
    subject: order.customer
    "on": product
    measure: revenue
  - words: [sell]
    event: order_details
    subject: order.employee
    object: product
    to: order.customer
    measure: units sold
