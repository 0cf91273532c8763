"""Times questions about an open graph against the bare networkx calls that answer them.

python -m benchmarks.graphs 100000
"""

import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import networkx as nx

import askgraph

_CHAIN = 5_000
_TURNS = 5
_BARE: dict[str, Callable[[Any, str, str], object]] = {
    "how many routes leave {}": lambda graph, a, _: graph.out_degree(a),
    "fewest hops from {} to {}": nx.shortest_path,
    "shortest route from {} to {}": lambda graph, a, b: nx.shortest_path(graph, a, b, "km"),
    "how many nodes are reachable from {}": lambda graph, a, _: nx.descendants(graph, a),
    "how many connected components are there": (
        lambda graph, *_: nx.number_weakly_connected_components(graph)
    ),
}
_COSTLY = ("which node has the highest betweenness", "what is the diameter")


def _milliseconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def _edges(count: int) -> Iterator[tuple[str, str, int]]:
    """A ring, so that every route exists, and four chords from each node."""
    dice, nodes = random.Random(1), count // 5
    for tail in range(nodes):
        for step in (1, *dice.sample(range(2, nodes), 4)):
            yield f"P{tail}", f"P{(tail + step) % nodes}", dice.randint(1, 99)


def _answer(knowledge: askgraph.KnowledgeBase, question: str, *names: str) -> None:
    if (reply := knowledge.ask(question.format(*names))).refusal:
        raise SystemExit(f"{question}: {reply.text}")


def _timed(work: Callable[[str, str], object]) -> tuple[float, float]:
    """The first turn, which may build a graph, and the median of others between other nodes."""
    first, *rest = (_milliseconds(work, f"P{at}", f"P{at + 500}") for at in range(_TURNS + 1))
    return first, median(rest)


def _routes(folder: Path, edges: int) -> None:
    with (folder / "routes.csv").open("w") as file:
        file.write("source,target,km\n")
        file.writelines(f"{tail},{head},{km}\n" for tail, head, km in _edges(edges))
    knowledge = askgraph.load(folder)
    ours = {each: _timed(partial(_answer, knowledge, each)) for each in _BARE}
    for question in _COSTLY:
        print(f"{question:44} refused in {_milliseconds(knowledge.ask, question):.0f} ms")
    print(f"at most {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MB")
    del knowledge
    graph: Any = nx.DiGraph()
    graph.add_weighted_edges_from(_edges(edges), weight="km")
    for question, (first, usual) in ours.items():
        _, bare = _timed(partial(_BARE[question], graph))
        print(f"{question:44} first {first:6.0f} ms, then {usual:5.0f} ms, networkx {bare:6.1f} ms")


def _managers(folder: Path) -> None:
    rows = (f"{at},E{at},{at - 1 or ''}\n" for at in range(1, _CHAIN + 1))
    (folder / "employees.csv").write_text("id,name,manager_id\n" + "".join(rows))
    for engine in ("memory", "sql"):
        knowledge = askgraph.load(folder, engine=engine)
        _answer(knowledge, "how many employees are under E2")
        taken = _milliseconds(_answer, knowledge, "how many employees are under E1")
        print(f"a chain of {_CHAIN:,} managers, on the {engine} engine: {taken:.0f} ms")


def main(edges: int) -> None:
    with tempfile.TemporaryDirectory() as routes, tempfile.TemporaryDirectory() as managers:
        _managers(Path(managers))
        _routes(Path(routes), edges)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
