"""A result that is given without a conflict is the same whichever source is believed."""

import random

import pytest
from engine_worlds import outcome, values_in
from random_plans import RandomPlans

from askgraph.graph.snapshot import open_snapshot
from askgraph.reasoning.algebra.plan import Project
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Outcome
from askgraph.reasoning.wording import Wording

MODEL = "version: 1\nmatching: {firms: {sources: [firms, leads], identifier: firm_id%s}}"


def write_world(folder, seed):
    chance = random.Random(seed)

    def cells():
        city, sector = chance.choice(["Leeds", "York", "Bath"]), chance.choice(["Food", "Craft"])
        return [city, sector, str(chance.randrange(1, 6)), str(chance.randrange(1, 5))]

    firms = [cells() for _ in range(9)]
    leads = [[*x] if at % 4 else cells() for at, x in enumerate(firms)] + [cells()]
    for name, rows in (("firms", firms), ("leads", leads)):
        lines = (f"{at},Firm {at},{','.join(row)}\n" for at, row in enumerate(rows))
        text = "firm_id,name,city,sector,budget,agent_id\n" + "".join(lines)
        (folder / f"{name}.csv").write_text(text)
    (folder / "agents.csv").write_text("agent_id,name,age\n1,Ada,30\n2,Ivo,40\n3,Una,40\n4,Bo,50\n")
    bills = (f"{at},{chance.randrange(9)},{chance.randrange(50)}\n" for at in range(12))
    (folder / "bills.csv").write_text("bill_id,firm_id,amount\n" + "".join(bills))


@pytest.mark.parametrize("seed", range(2))
def test_random_plans(tmp_path, seed):
    write_world(tmp_path, seed)
    snapshots = []
    for more in ("", ", prefer: leads"):
        (tmp_path / "askgraph.yaml").write_text(MODEL % more)
        snapshots.append(open_snapshot(tmp_path))
    unranked, swapped = (Executor(each, "memory") for each in snapshots)
    plans = RandomPlans(snapshots[0].schema, seed, values_in(snapshots[0]))
    answered = refused = 0
    for turn in range(90):
        query = plans.query(depth=1 + turn % 3)
        if not isinstance(query, Project):
            continue  # a path is checked on its own links, not for a shorter one that lost
        given, other = outcome(unranked, query), outcome(swapped, query)
        if isinstance(given, Outcome):
            answered += 1
            assert given.rows == other.rows, Wording(snapshots[0].schema).question(query)
        else:
            refused += given != other
    assert min(answered, refused) >= 10
