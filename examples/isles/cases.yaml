# Gold cases for an invented graph; docs/gate.md describes the format.
# They are model-written and model-labelled, with rows worked out from the files.
version: 1
today: 2025-06-30
floors: {right: 100, wrong: 0, invented: 0}

cases:
  - question: Where can I go from Dunmore?
    rows: [["Elvan"], ["Garth"]]
  - question: What is the cheapest route from Arvik to Elvan?
    ordered: true
    rows: [["Arvik", 0], ["Calder", 2], ["Dunmore", 5], ["Elvan", 6.5]]
  - question: How many hops from Arvik to Garth?
    rows: [[3]]
  - question: Can you get from Arvik to Garth by road?
    rows: [[false]]
  - question: Which ports are isolated?
    rows: [["Holm"]]
  - question: Which tasks depend on Permit, directly or indirectly?
    rows: [["Breakwater"], ["Dredging"], ["Opening"], ["Pilings"]]
  - question: Which province is Skerries in?
    rows: [["Mainland"]]
  - question: What is the shortest route from Arvik to Zedmouth?
    refusal: unknown_entity
