# A model corrects what askgraph inferred, and teaches it your words. See docs/model.md.
# The comments show what was inferred. To change a line, remove its "# " and edit it.
version: 1

# dates: day-first       # or month-first: how to read 01/02/2024
# decimal: point         # or comma: how to read 1.234
# blanks: [unknown]      # cell texts that stand for a blank

types:
  books:  # 3 rows
    # label: book
    # key: [book_id]
    # name: [title]
    attributes:
      # book_id: {kind: number, identifier: true}
      # title: {kind: text}
      # pages: {kind: number}
      # price: {kind: number, unit: EUR}

  loans:  # 4 rows
    # label: loan
    # key: [loan_id]
    # name: []
    attributes:
      # loan_id: {kind: number, identifier: true}
      # member_id: {kind: number, identifier: true}
      # book_id: {kind: number, identifier: true}
      # lent_on: {kind: date}
      # fine: {kind: number, unit: EUR}
    relations:
      # member: {to: members, columns: [member_id], target_columns: [member_id]}
      # book: {to: books, columns: [book_id], target_columns: [book_id]}

  members:  # 4 rows
    # label: member
    # key: [member_id]
    # name: [name]
    attributes:
      # member_id: {kind: number, identifier: true}
      # name: {kind: text}
      # town: {kind: text}
      # joined: {kind: date}

# Any type may also have:
#   words: [client, account]               other nouns for it
#   hide: [internal_notes]                 or `hide: true` for the whole type
#   date: order.order_date                 its default date; likewise `place` and `size`
#   measures: {revenue: price * quantity}
#   conditions: {late: shipped_date > due_date}
#   adjectives: {expensive: price, cheap: -price}

verbs:
  # - {words: [buy], event: order_lines, subject: order.customer, object: product}

aliases:
  # United Kingdom: [UK, Britain]
