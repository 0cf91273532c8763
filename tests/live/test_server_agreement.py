"""The memory engine is each server's oracle, as it is DuckDB's."""

import pytest
from engine_worlds import outcome, values_in
from random_plans import RandomPlans
from server_worlds import by_key, copied_world

from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Outcome
from askgraph.reasoning.sql.session import Budget
from askgraph.reasoning.wording import Wording


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Outcomes are compared here, and a busy machine must not decide them."""
    monkeypatch.setattr("askgraph.reasoning.sql.live.engine.Budget", lambda: Budget(seconds=600))


@pytest.mark.parametrize(
    ("server", "seed", "turns"),
    [*(("postgres", seed, 40) for seed in range(6)), ("trino", 1, 8), ("trino", 2, 8)],
)
def test_random_plans_have_equal_outcomes(tmp_path, monkeypatch, new_scratch, server, seed, turns):
    if seed % 2:
        # So that small data also takes the ways meant for large data.
        limits = {"live.session.SMALL": 3, "live.catalog.LARGE": 0, "compiling.ranks._SPARE": 1}
        limits |= {"compiling.known.FEW": 8, "compiling.aggregates.FEW": 8}
        for name, value in limits.items():
            monkeypatch.setattr(f"askgraph.reasoning.sql.{name}", value)
    folder = tmp_path / "world"
    folder.mkdir()
    snapshot, live = copied_world(folder, seed, new_scratch(server))
    snapshot.respelt = frozenset()  # a server shows every text in its commonest spelling
    memory, remote = Executor(snapshot, "memory"), Executor(live)
    plans = RandomPlans(snapshot.schema, seed, values_in(snapshot))
    with_rows = 0
    for turn in range(turns):
        query, limit = plans.query(depth=2 + turn % 2), (0, 0, 3)[turn % 3]
        expected = by_key(outcome(memory, query, limit), folder)
        assert outcome(remote, query, limit) == expected, Wording(snapshot.schema).question(query)
        with_rows += isinstance(expected, Outcome) and expected.row_count > 0
    assert with_rows >= turns // 3


@pytest.mark.parametrize(("server", "turns"), [("postgres", 15), ("trino", 5)])
def test_windows_have_equal_outcomes(tmp_path, new_scratch, server, turns):
    folder = tmp_path / "world"
    folder.mkdir()
    snapshot, live = copied_world(folder, 1, new_scratch(server))
    snapshot.respelt = frozenset()
    memory, remote = Executor(snapshot, "memory"), Executor(live)
    plans = RandomPlans(snapshot.schema, 7, values_in(snapshot))
    for _ in range(turns):
        query = plans.query(depth=2, over_time=True)
        expected = by_key(outcome(memory, query, 0), folder)
        assert outcome(remote, query, 0) == expected, Wording(snapshot.schema).question(query)
