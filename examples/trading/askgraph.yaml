# What the CSV files cannot say for themselves. docs/model.md describes every key.
version: 1

types:
  customers:
    words: [client, buyer]
    attributes:
      credit_limit: {unit: EUR}

  employees:
    words: [staff]
    date: hire_date
    attributes:
      salary: {unit: EUR}
    relations:
      manager: {to: employees, columns: [manager_id], words: [boss]}

  products:
    attributes:
      list_price: {unit: EUR}
    adjectives: {expensive: list_price, cheap: -list_price}

  orders:
    date: order_date
    place: customer # "orders in Germany" are those of customers there
    attributes:
      freight: {unit_from: currency} # so euros are never added to pounds
    conditions:
      late: shipped_date > due_date
      unshipped: shipped_date is blank

  order_lines:
    key: [order_id, product_id]
    date: order.order_date
    place: order.customer
    attributes:
      unit_price: {unit_from: order.currency}
    measures:
      revenue:
        is: sum(unit_price * quantity * (1 - discount))
        words: [sales, turnover]

# The sales team keeps its own list of customers. docs/matching.md says how the two are joined.
matching:
  customers:
    sources: [customers, crm_accounts]
    columns:
      crm_accounts: {name: account_name, city: town, phone: telephone}
    phone: phone
    place: [city, country]
    merge: # their phone numbers differ, so these would only be possible duplicates
      - {customers: 5, crm_accounts: A-103}
      - {customers: 8, crm_accounts: A-105}

verbs:
  - {words: [place], event: orders, subject: customer, object: self}
  - {words: [handle], event: orders, subject: employee, object: self}
  - {words: [supply], event: products, subject: supplier, object: self}
  - {words: [report to], event: employees, subject: self, object: manager}
  - words: [buy, purchase, order]
    event: order_lines
    subject: order.customer
    object: product
    from: product.supplier
    measure: quantity
  - words: [sell]
    event: order_lines
    subject: order.employee
    object: product
    to: order.customer
    measure: quantity

aliases:
  United Kingdom: [UK, Britain]
