"""Uses every Python name that the release documented. Its argument is the folder `library`."""

import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import networkx as nx

import askgraph
from askgraph.answering.reply import Reply

folder = Path(sys.argv[1])
library = askgraph.load(source=folder, model=folder / "askgraph.yaml", engine="sql")
assert library.schema is not None

reply = library.ask("How many loans were there last month?", today=date(2025, 3, 15), limit=0)
assert (reply.format, reply.status, reply.live, reply.origin) == (1, "answered", False, "question")
assert (reply.snapshot, reply.today) == (library.snapshot_id, date(2025, 3, 15))
assert (reply.rows, reply.row_count, reply.truncated, reply.refusal) == (((2,),), 1, False, None)
assert reply.route.kind == "count" and reply.route.reason and "2" in reply.text
assert library.ask(reply.reading).plan == reply.plan
assert Reply.from_json(reply.to_json()).to_json() == reply.to_json()
step = reply.steps[0]
assert step.text and (step.value, step.evidence.count, step.evidence.merged) == (2, 2, ())
assert step.evidence.plan is not None
assert (step.evidence.rows[0].source, step.evidence.rows[0].locator) == ("loans.csv", "line 3")

later = library.ask("and in January?", today=date(2025, 3, 15), context=reply.context)
assert (later.question, later.origin, later.rows) == ("and in January?", "follow_up", ((1,),))

fines = library.ask(question="What is the total fine?")
assert fines.rows == ((Decimal("3.7"),),)
assert fines.columns[0].name and (fines.columns[0].type, fines.columns[0].unit) == ("number", "EUR")
assert any(note.code == "blanks" and note.message for note in fines.notes)

refusal = library.ask("How many loans does Pim Okafur have?").refusal
assert refusal.code == "unknown_entity" and refusal.message and len(refusal.span) == 2
near = refusal.candidates[0]
assert "Pim Okafor" in near.text and (near.value, near.citation) == (None, None)
assert near.question is None or library.ask(near.question).rows == ((1,),)
assert library.ask(refusal.suggestions[0]).rows == ((1,),)

told = library.explain("What is the total fine?", today=date(2025, 3, 15), sql=True)
assert "select" in told.lower()

graph = nx.DiGraph()
graph.add_nodes_from(["Ada", "Ben"], type="person")
graph.add_edge("Ada", "Ben", relation="knows")
assert askgraph.load(graph).ask("How many people are there?").rows == ((2,),)

for error, arguments in (
    (askgraph.SourceError, [folder / "missing"]),
    (askgraph.ModelError, [folder, folder / "books.csv"]),
):
    try:
        askgraph.load(*arguments)
    except askgraph.AskgraphError as raised:
        assert isinstance(raised, error)
    else:
        raise AssertionError(f"no {error.__name__}")
