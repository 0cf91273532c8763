"""Limits of work, time and memory, and plans that would be quadratic if done naively."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from random import Random

import pytest
from engine_worlds import write_tables

from askgraph.errors import AskgraphError
from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Filter,
    Follow,
    Get,
    Project,
    Rank,
)
from askgraph.reasoning.engine import Sample, Select
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.memory.engine import MemoryEngine
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.embedded import SqlEngine
from askgraph.reasoning.sql.session import Budget
from askgraph.reasoning.sql.statements import sortable

SIZE = 3000
PARTS, LENGTH = All("parts"), Get(THIS, "length")
BIN, PARENT = Hop("parts", "bin", "bins"), Hop("parts", "parent", "parts")
LENGTHS = Get(PARTS, "length")
EVERY_TRIPLE = Apply("*", (LENGTHS, Apply("*", (LENGTHS, LENGTHS))))


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    parts = [f"{row},P{row},1,{row // 2 or ''},{row},{row % 2}" for row in range(1, SIZE + 1)]
    return write_tables(
        tmp_path_factory.mktemp("parts"),
        "version: 1\ntypes: {parts: {relations: {parent: {to: parts, columns: [parent_id]}}}}",
        bins=["bin_id,name", "1,Main"],
        parts=["part_id,name,bin_id,parent_id,length,grade", *parts],
    )


def fetch(engine, request):
    with closing(engine.start()) as run:
        return run.fetch([request])[0]


def assert_over_budget(engine, request, limit):
    with pytest.raises(Unanswerable, match=limit) as caught:
        fetch(engine, request)
    assert caught.value.code == "over_budget"
    assert fetch(engine, Sample(PARTS, 0)).count == SIZE


def test_work_is_bounded_in_memory(snapshot):
    engine = MemoryEngine(snapshot, budget=100_000)
    assert_over_budget(engine, Sample(EVERY_TRIPLE, 0), "100,000 reads")


def test_a_statement_is_stopped_when_time_is_up(snapshot):
    started = time.monotonic()
    query = Project(PARTS, (LENGTHS, LENGTHS, LENGTHS))
    assert_over_budget(SqlEngine(snapshot, Budget(seconds=0.5)), Select(query, 1), "0.5 seconds")
    assert time.monotonic() - started < 15


def test_what_is_fetched_is_bounded(snapshot):
    request = Select(Project(PARTS, (LENGTH,)), None)
    assert_over_budget(SqlEngine(snapshot, Budget(cells=1000)), request, "1,000 values")


def test_memory_is_bounded(tmp_path):
    rows = [f"{row},{row}" for row in range(SIZE)]
    snapshot = write_tables(tmp_path, parts=["id,length", *rows])
    middle = Aggregate("median", PARTS, LENGTHS)
    engine = SqlEngine(snapshot, Budget(megabytes=16))
    assert_over_budget(engine, Select(Project(None, (middle,)), 1), "16 MB")


@pytest.mark.parametrize(
    ("peers", "expected"),
    [
        (Aggregate("average", Follow(Follow(THIS, BIN), BIN.back()), LENGTH), SIZE // 2),
        (Aggregate("average", PARTS, LENGTH, within=(Follow(THIS, BIN),)), SIZE // 2),
        (Get(Follow(Follow(THIS, BIN), BIN.back()), "length"), SIZE - 1),
        (Aggregate("count", Follow(PARTS, PARENT, deep=True)), SIZE // 2),
    ],
)
def test_comparing_each_row_with_its_peers_is_linear(snapshot, peers, expected):
    longer = Sample(Filter(PARTS, Apply(">", (LENGTH, peers))), 0)
    memory = MemoryEngine(snapshot, budget=30 * SIZE)
    assert fetch(memory, longer).count == fetch(SqlEngine(snapshot), longer).count == expected


def test_a_named_entity_is_sought_rather_than_scanned_for(snapshot):
    engine = MemoryEngine(snapshot, budget=50)
    named = Apply("=", (Get(Follow(THIS, PARENT), "name"), Const(("p7",))))
    assert fetch(engine, Sample(Filter(PARTS, named), 0)).count == 2


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_threads_share_an_executor_and_a_long_tie_is_whole(snapshot, engine):
    executor = Executor(snapshot, engine)
    query = Project(Rank(PARTS, Get(THIS, "grade")), (THIS,))
    with ThreadPoolExecutor(4) as pool:
        [outcome] = {
            repr(each): each for each in pool.map(executor.run, [query] * 8, [2] * 8)
        }.values()
    assert (outcome.rows, outcome.row_count) == ((("P1",), ("P3",)), SIZE // 2)


def test_an_unknown_engine_is_named(snapshot):
    with pytest.raises(AskgraphError, match="'turbo'"):
        Executor(snapshot, "turbo")


def test_sortable_text_keeps_the_order_and_the_value_of_any_rational():
    random = Random(1)
    numbers = sorted(
        {
            Fraction(random.randint(-size, size), random.randint(1, size))
            for size in (3, 20, 10**6, 10**60)
            for _ in range(300)
        }
    )
    assert [sortable.decode(text) for text in sorted(map(sortable.encode, numbers))] == numbers


def test_what_was_asked_before_changes_no_budget(snapshot):
    doubled = Apply("+", (LENGTH, Get(Follow(THIS, PARENT), "length")))
    total = Select(Project(None, (Aggregate("sum", PARTS, doubled),)), 1)
    enough, short = MemoryEngine(snapshot, 3 * SIZE), MemoryEngine(snapshot, SIZE)
    assert fetch(enough, total) == fetch(enough, total) == fetch(SqlEngine(snapshot), total)
    for _ in range(2):
        assert_over_budget(short, total, "reads")
