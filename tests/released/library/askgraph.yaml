version: 1
types:
  members:
    words: [patron]
  books:
    name: title
    attributes: {price: {unit: EUR}}
    measures: {page cost: price / pages}
  loans:
    date: lent_on
    attributes: {fine: {unit: EUR}}
    conditions: {overdue: fine > 0}
