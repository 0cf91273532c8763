"""Each engine is the other's oracle."""

from contextlib import nullcontext

import pytest
from engine_worlds import outcome, random_world, values_in
from random_plans import RandomPlans
from sqlglot import parse
from sqlglot.optimizer.scope import traverse_scope

from askgraph.reasoning.algebra.plan import THIS, Aggregate, All, Apply, Filter, Get, Project, Rank
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Outcome
from askgraph.reasoning.wording import Wording


@pytest.mark.parametrize("seed", range(6))
def test_random_plans_have_equal_outcomes(tmp_path, monkeypatch, seed):
    if seed % 2:
        # So that small data also takes the ways meant for large data.
        for name, value in {"FEW": 8, "_NEARBY": 12}.items():
            monkeypatch.setattr(f"askgraph.reasoning.sql.compiling.aggregates.{name}", value)
        monkeypatch.setattr("askgraph.reasoning.sql.compiling.known.FEW", 8)
        monkeypatch.setattr("askgraph.reasoning.sql.compiling.ranks._SPARE", 1)
        monkeypatch.setattr("askgraph.reasoning.sql.embedded._MANY_TEXTS", 0)
    snapshot = random_world(tmp_path, seed)
    memory, sql = Executor(snapshot, "memory"), Executor(snapshot, "sql")
    plans = RandomPlans(snapshot.schema, seed, values_in(snapshot))
    with_rows = 0
    with sql.transaction() if seed >= 3 else nullcontext():
        for turn in range(40):
            query, limit = plans.query(depth=2 + turn % 2), (0, 0, 3)[turn % 3]
            expected = outcome(memory, query, limit)
            assert outcome(sql, query, limit) == expected, Wording(snapshot.schema).question(query)
            with_rows += isinstance(expected, Outcome) and expected.row_count > 0
    assert with_rows >= 15


def test_queries_share_their_steps_only_within_a_transaction(tmp_path):
    snapshot = random_world(tmp_path, 1)
    executor, entity = Executor(snapshot, "sql"), snapshot.schema.types[0]
    ranked = Rank(All(entity.name), Get(THIS, entity.key[0]))
    narrow, wide = Project(ranked, (THIS,)), Project(ranked, (THIS, ranked.by))
    with executor.transaction():
        first = executor.sql(narrow)
        assert "CREATE" in first
        assert "CREATE" not in executor.sql(wide).removeprefix(first)
    assert executor.sql(narrow) == first


def test_the_script_has_no_correlated_subquery_and_runs_as_printed(tmp_path):
    snapshot = random_world(tmp_path, 1)
    executor = Executor(snapshot, "sql")
    plans = RandomPlans(snapshot.schema, 99, values_in(snapshot))
    subqueries = 0
    for _ in range(40):
        script = executor.sql(plans.query(depth=2))
        for statement in filter(None, parse(script, "duckdb")):
            for scope in traverse_scope(statement):
                subqueries += scope.is_subquery
                assert {column.table for column in scope.columns} <= {*scope.sources}, script
        with snapshot.cursor() as cursor:
            cursor.execute(script)
    assert subqueries


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_a_condition_and_its_negation_partition_the_whole(tmp_path, engine):
    snapshot = random_world(tmp_path, 4)
    executor = Executor(snapshot, engine)
    plans = RandomPlans(snapshot.schema, 7, values_in(snapshot))
    split = 0
    while split < 12:
        query = plans.query(depth=2)
        if not (isinstance(query, Project) and isinstance(query.of, Filter)):
            continue
        whole, where = query.of.of, query.of.where
        sets = whole, Filter(whole, where), Filter(whole, Apply("not", (where,)))
        counted = outcome(executor, Project(None, tuple(Aggregate("count", s) for s in sets)))
        if isinstance(counted, Outcome):
            [(everything, passing, failing)] = counted.rows
            assert passing + failing == everything, Project(query.of, (THIS,))
            split += 0 < passing < everything
