"""All that an engine must do. Steps, notes and refusals are built on this, and so never differ."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import Plan, Project, Tabular
from askgraph.reasoning.algebra.values import Entity, Value

Item = Entity | Hop | Value | None
T = TypeVar("T")


@dataclass(frozen=True)
class Select:
    """A query's first `limit` rows, or all of them for None. A path's rows are (from, hop, to).

    The order is total: by the query's sorts, then by the order of its set. That is rank order
    (`within` keys first) for a ranking, filtered or not, and otherwise key order, blanks last.
    """

    query: Tabular
    limit: int | None


@dataclass(frozen=True)
class Sample:
    """A closed set's first `limit` elements in key order, a row each.

    Groups are only counted. Entities are for citing, so they come without their names.
    """

    plan: Plan
    limit: int


Request = Select | Sample


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[Item, ...], ...]
    count: int  # before the limit

    @property
    def first(self) -> Item:
        return self.rows[0][0] if self.rows else None


class Run(Protocol):
    """The work on one question: its requests share one budget, and any sub-plans in common."""

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        """A table for each request. Raises `Unanswerable` once the budget is spent."""

    def close(self) -> None:
        """Frees what the run holds."""


class Engine(Protocol):
    def start(self) -> Run:
        """A fresh run. Several may be under way at once, each on its own thread."""


# Yields the requests that it needs next, and is sent their tables. Inquiries advance in step, so
# that an engine sees related requests together and can serve them in one pass over the data.
Inquiry = Generator[list[Request], list[Table], T]


def together(inquiries: Iterable[Inquiry[T]]) -> Inquiry[list[T]]:
    """One inquiry that gives the result of each."""
    waiting: dict[int, tuple[Inquiry[T], Any]] = {
        place: (inquiry, None) for place, inquiry in enumerate(inquiries)
    }
    results: dict[int, T] = {}
    while True:
        asked: dict[int, list[Request]] = {}
        for place, (inquiry, reply) in waiting.items():
            try:
                asked[place] = inquiry.send(reply)
            except StopIteration as finished:
                results[place] = finished.value
        if not asked:
            return [results[place] for place in sorted(results)]
        tables = iter((yield [request for requests in asked.values() for request in requests]))
        waiting = {
            place: (waiting[place][0], [next(tables) for _ in requests])
            for place, requests in asked.items()
        }


def table(request: Request) -> Inquiry[Table]:
    return (yield [request])[0]


def count(plan: Plan) -> Inquiry[int]:
    return (yield from table(Sample(plan, 0))).count


def scalars(*plans: Plan) -> Inquiry[tuple[Item, ...]]:
    """The value of each closed plan."""
    tables = yield [Select(Project(None, (plan,)), 1) for plan in plans]
    return tuple(each.first for each in tables)


class Probe:
    """Carries out inquiries on a run, putting each request to it only once."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._tables: dict[Request, Table] = {}

    def settle(self, inquiry: Inquiry[T]) -> T:
        try:
            requests = next(inquiry)
            while True:
                if new := [each for each in dict.fromkeys(requests) if each not in self._tables]:
                    self._tables.update(zip(new, self._run.fetch(new), strict=True))
                requests = inquiry.send([self._tables[each] for each in requests])
        except StopIteration as finished:
            result: T = finished.value
            return result
