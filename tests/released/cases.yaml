version: 1
today: 2025-03-15
floors: {right: 100, wrong: 0, invented: 0, route: 100, reason: 100, reading: 100}
cases:
  - {question: "How many patrons are in Thornby?", route: count, rows: [[2]]}
  - {question: "What is the average fine?", places: 2, rows: [[1.23]], sql: SELECT avg(fine) FROM loans}
  - {question: "Which book has the most pages?", rows: [[The Salt Orchard], [A Map of Small Hours]]}
  - {question: "How many loans were there last month?", today: 2025-03-20, rows: [[2]]}
  - {question: "How many loans are overdue?", rows: [[2]]}
  - question: List the members sorted by name.
    ordered: true
    rows: [[Odile Varga], [Pim Okafor], [Rhea Lindqvist], [Sami Duarte]]
  - {question: "Which members have no loans?", rows: [[Sami Duarte]]}
  - {question: "What is the price of A Map of Small Hours?", refusal: no_data}
  - {question: "Which books are waterproof?", refusal: unknown_term}
