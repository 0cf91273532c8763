"""A closure from every row of a deep hierarchy is refused before it is walked."""

import pytest

import askgraph
from askgraph.reasoning.graphs import closures

EACH = "Which employee has the most direct or indirect reports?"


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_only_a_closure_from_every_row_is_held_to_the_limit(tmp_path, monkeypatch, engine):
    rows = "".join(f"{at},E{at},{at - 1 or ''}\n" for at in range(1, 31))
    (tmp_path / "employees.csv").write_text(f"id,name,manager_id\n{rows}")
    ask = askgraph.load(tmp_path, engine=engine).ask
    monkeypatch.setattr(closures, "MAX_PAIRS", 434)  # one short of the 30 * 29 / 2 in the chain
    assert "434 pairs" in ask(EACH).refusal.message
    assert ask("How many employees report to E1, directly or indirectly?").rows == ((29,),)
    monkeypatch.setattr(closures, "MAX_PAIRS", 435)
    assert ask(EACH).rows[0][0] == "E1"
