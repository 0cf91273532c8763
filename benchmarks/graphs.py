"""Times questions about an open graph against the bare networkx calls that answer them.

python -m benchmarks.graphs 100000
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networkx as nx

import askgraph

_CHAIN = 5_000


def _milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def _routes(folder: Path, edges: int) -> Any:
    dice, nodes = random.Random(1), edges // 5
    graph: Any = nx.DiGraph()
    while len(links := graph.edges) < edges:
        for _ in range(edges - len(links)):
            tail, head = (f"P{dice.randrange(nodes)}" for _ in range(2))
            graph.add_edge(tail, head, km=dice.randint(1, 99))
    rows = (f"{tail},{head},{km}\n" for tail, head, km in graph.edges(data="km"))
    (folder / "routes.csv").write_text("source,target,km\n" + "".join(rows))
    return graph


def _compare(knowledge: askgraph.KnowledgeBase, question: str, bare: Callable[[], object]) -> None:
    """The first asking builds the graph, and is not timed."""
    reply = knowledge.ask(question)
    if reply.status != "answered":
        raise SystemExit(f"{question}: {reply.text}")
    ours, theirs = _milliseconds(lambda: knowledge.ask(question)), _milliseconds(bare)
    print(f"{question:52} {ours:8.1f} ms, networkx {theirs:7.1f} ms, {ours / theirs:6.1f} times")


def main(edges: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        graph, knowledge = _routes(Path(name), edges), askgraph.load(name)
        bare: dict[str, Callable[[], object]] = {
            "fewest hops from P1 to P2": lambda: nx.shortest_path(graph, "P1", "P2"),
            "shortest route from P1 to P2": lambda: nx.shortest_path(graph, "P1", "P2", "km"),
            "how many nodes are reachable from P1": lambda: nx.descendants(graph, "P1"),
            "how many connected components are there": (
                lambda: nx.number_weakly_connected_components(graph)
            ),
        }
        for question, call in bare.items():
            _compare(knowledge, question, call)
    with tempfile.TemporaryDirectory() as name:
        rows = (f"{at},E{at},{at - 1 or ''}\n" for at in range(1, _CHAIN + 1))
        (Path(name) / "employees.csv").write_text("id,name,manager_id\n" + "".join(rows))
        chain = nx.path_graph(_CHAIN, nx.DiGraph)
        for engine in ("memory", "sql"):
            print(f"A chain of {_CHAIN:,} managers, on the {engine} engine")
            knowledge = askgraph.load(name, engine=engine)
            _compare(knowledge, "how many employees are under E1", lambda: nx.descendants(chain, 0))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
