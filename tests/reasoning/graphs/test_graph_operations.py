"""Each graph operation, on seeded graphs: both engines agree with the verifier's own code."""

import random
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import networkx as nx
import pytest
from engine_worlds import outcome, values_in
from random_plans import RandomPlans

from askgraph.answering.verifier.recount.cells import Cells, Row
from askgraph.answering.verifier.recount.evaluator import Evaluator
from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import open_snapshot
from askgraph.reasoning.algebra.exploring import CENTRALITIES, SIGNATURES
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Arcs,
    Const,
    Explore,
    Filter,
    Follow,
    Get,
    Path,
    Project,
    walk,
)
from askgraph.reasoning.algebra.serial import from_json, to_json
from askgraph.reasoning.algebra.values import Entity
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.graphs import analysis, walks
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.wording import Wording
from askgraph.reasoning.wording.reader import ExactReader

TOWNS = All("towns")
ENDS = [Follow(THIS, Hop("roads", name, "towns")) for name in ("start", "finish")]
HOPS = Arcs(All("roads"), *ENDS)
KM = Arcs(All("roads"), *ENDS, Get(THIS, "km"))
DOWNHILL = Arcs(
    Filter(All("roads"), Apply("<", (Get(THIS, "start_id"), Get(THIS, "finish_id")))), *ENDS
)
MODEL = """version: 1
types:
  roads:
    relations:
      start: {to: towns, columns: [start_id]}
      finish: {to: towns, columns: [finish_id]}
"""


def town(*numbers):
    return Filter(TOWNS, Apply("=", (Get(THIS, "name"), Const(tuple(f"T{x}" for x in numbers)))))


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder, dice = tmp_path_factory.mktemp("roads"), random.Random(4)
    (folder / "towns.csv").write_text("id,name\n" + "".join(f"{x},T{x}\n" for x in range(14)))
    pairs = [(dice.randrange(11), dice.randrange(11)) for _ in range(24)] + [(11, 12)]
    rows = (f"{a},{b},{dice.choice(('0', '1', '1.5', '2.5'))}\n" for a, b in pairs)
    (folder / "roads.csv").write_text("start_id,finish_id,km\n" + "".join(rows))
    (folder / "askgraph.yaml").write_text(MODEL)
    return open_snapshot(folder)


@pytest.fixture(scope="module")
def executors(snapshot):
    return [Executor(snapshot, engine) for engine in ("memory", "sql")]


def queries(operation):
    terms = {
        "": (),
        "bound": (Const((Decimal(2),)),),
        "starts": (town(1),),
        "waypoints": (town(1), town(9)),
    }[SIGNATURES[operation].takes]
    rows = All("roads") if operation.startswith("leg") else TOWNS
    for arcs in [(DOWNHILL,)] if operation == "depth" else [(HOPS,), (KM, KM.back())]:
        yield Project(rows, (THIS, Explore(operation, THIS, arcs, terms)))
        for of in (rows, town(2, 9, 11)) if rows == TOWNS else (rows,):
            yield Project(Explore(operation, of, arcs, terms), (THIS,))


def plain(item):
    if isinstance(item, Entity):
        return Row(item.type, item.row)
    return None if item is None else Fraction(item)


@pytest.mark.parametrize("operation", SIGNATURES)
def test_the_engines_agree_and_the_plan_is_worded_and_stored(snapshot, executors, operation):
    for query in queries(operation):
        memory, sql = (
            [tuple(map(plain, x)) for x in e.select(query, None).rows] for e in executors
        )
        assert memory == sql
        assert any(row[-1] is not None for row in memory) or query.of != TOWNS
        if operation not in (*CENTRALITIES, "rival_stops"):
            assert Evaluator(Cells(snapshot, {}), lambda _: []).table(query) == memory
        assert from_json(to_json(query)) == query
        reading = Wording(snapshot.schema).question(query)
        assert ExactReader(snapshot.schema, {}).read(reading) == query, reading


def test_each_leg_of_a_route_cites_its_row(executors):
    route = Explore("stops", TOWNS, (KM,), (town(1), town(9)))
    for executor in executors:
        result = executor.run(Project(route, (THIS,)), 0)
        legs = [step for step in result.steps if step.text.startswith("leg ")]
        assert len(legs) == result.row_count - 1 > 0
        assert {step.evidence.rows[0].source for step in legs} == {"roads.csv"}


def test_a_cycle_has_no_longest_chain(executors):
    with pytest.raises(Unanswerable, match="cycle"):
        executors[0].rows(Project(Explore("depth", TOWNS, (HOPS,)), (THIS,)))


def test_a_search_from_every_node_has_a_limit(executors, monkeypatch):
    monkeypatch.setattr(analysis, "MAX_PAIRS", 10)
    for executor in executors:
        with pytest.raises(Unanswerable, match="limit of 10"):
            executor.rows(Project(Explore("betweenness", TOWNS, (HOPS,)), (THIS,)))


def test_a_centrality_says_that_it_is_rounded(executors):
    result = executors[0].run(Project(TOWNS, (Explore("pagerank", THIS, (HOPS,)),)), 0)
    assert abs(sum(score for (score,) in result.rows) - 1) < Decimal("0.0001")
    assert [note.code for note in result.notes if "0.85" in note.message] == ["approximate"]


class ExploringPlans(RandomPlans):
    """Where another plan would follow a relation or take a figure of towns, it may search."""

    def _explored(self, of, numbers):
        names = [x for x, y in SIGNATURES.items() if (y.gives == "number") == numbers]
        operation = self._pick([x for x in names if not x.startswith("leg")])
        arcs = self._pick(((HOPS,), (KM,), (KM, KM.back()), (DOWNHILL,)))
        ends = tuple(town(x) for x in self._random.sample(range(12), 2))
        terms = {"": (), "bound": (Const((Decimal(2),)),), "starts": ends[:1], "waypoints": ends}
        return Explore(operation, of, arcs, terms[SIGNATURES[operation].takes])

    def _follow(self, of, this):
        if self._shape(of, this).type == "towns" and self._chance(0.7):
            return self._explored(of, numbers=False)
        return super()._follow(of, this)

    def _value(self, this, depth):
        if this and this.sort == "entity" and this.type == "towns" and self._chance(0.5):
            return self._explored(THIS, numbers=True)
        return super()._value(this, depth)


def test_random_plans_that_search_have_equal_outcomes(snapshot, executors):
    plans = ExploringPlans(snapshot.schema, 1, values_in(snapshot))
    queries = (plans.query(depth=2) for _ in range(1000))
    searching = list(islice((x for x in queries if Explore in map(type, walk(x))), 25))
    assert len(searching) == 25
    for query in searching:
        memory, sql = (outcome(each, query) for each in executors)
        assert memory == sql, Wording(snapshot.schema).question(query)


def test_a_route_and_its_rivals_are_those_that_a_full_search_finds():
    dice = random.Random(2)
    for _ in range(200):
        graph = nx.gnm_random_graph(9, 22, seed=dice, directed=True)
        nx.set_edge_attributes(graph, {x: dice.randint(1, 3) for x in graph.edges}, "weight")
        found = walks.route(graph, [[0], [1]], weighted=True)
        due = list(nx.all_shortest_paths(graph, 0, 1, "weight")) if nx.has_path(graph, 0, 1) else []
        assert found.stops == min(due, key=lambda x: (len(x), x), default=[])
        assert found.rivals == {stop for each in due for stop in each}


def test_a_long_chain_is_handed_to_networkx_with_the_same_result(executors, monkeypatch):
    monkeypatch.setattr("askgraph.reasoning.sql.compiling.chains._LEVELS", 2)
    for ends in ((1,), (9,)), ((2, 11), (4, 12)), ((3,), (13,)):
        memory, sql = (x.run(Path(*(town(*each) for each in ends)), 0) for x in executors)
        assert memory == sql
        assert memory.rows or ends[1] == (13,)


def test_what_is_reached_from_each_node_has_a_limit(executors, monkeypatch):
    monkeypatch.setattr(analysis, "MAX_REACHED", 20)
    query = Project(TOWNS, (Aggregate("count", Explore("reach", THIS, (HOPS,))),))
    for executor in executors:
        with pytest.raises(Unanswerable, match="20 pairs"):
            executor.rows(query)
