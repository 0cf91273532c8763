"""One question's use of a database: the statements that it sends, its stored steps, its budgets."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.dialects.writer import Dialect
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Form

Row = tuple[Any, ...]

# What a stored step is needed for: only to be read again; for its size too; or to be the very
# same rows each time, though its query leaves their numbering open.
Need = Literal["reading", "size", "sameness"]


@dataclass(frozen=True)
class Budget:
    seconds: float = 60
    megabytes: int = 700  # for DuckDB, which first spills what it can to disk
    cells: int = 5_000_000  # fetched into Python


class TooWide(Exception):
    """A number has more digits than a DECIMAL holds."""


class Session(ABC):
    keeps_steps: bool  # whether a stored step is worked out only once, however large it is

    def __init__(self, dialect: Dialect, budget: Budget) -> None:
        self.dialect = dialect
        self._budget = budget
        self._names = count(1)
        self.begin()

    def begin(self) -> None:
        """Starts on a query, with the whole budget."""
        self._cells = 0
        self._deadline = time.monotonic() + self._budget.seconds

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def script(self) -> list[str]:
        """The statements sent so far."""

    @abstractmethod
    def fetch(self, query: Sql) -> list[Row]: ...

    @abstractmethod
    def store(self, query: Sql, forms: Sequence[Form], need: Need) -> tuple[str, int | None]:
        """A name for the query's rows, and how many there are, at least where that is needed."""

    @abstractmethod
    def upload(self, values: dict[int, str]) -> str:
        """The name of a table of `id` and `value`. No value may hold a comma."""

    def recursive(self, name: str, seed: Sql, step: Sql, query: Sql, forms: Sequence[Form]) -> Sql:
        """`query`, reading under `name` the rows of `seed` and all that repeating `step` adds."""
        return sql.recursive(name, seed, step, query)

    def for_every_row(self, aggregates: int) -> AbstractContextManager[None]:
        """Within it, a stored step groups by row id, and most of a table's rows have a group."""
        return nullcontext()

    def alias(self) -> str:
        return f"t{next(self._names)}"

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise self._late()

    def _step_name(self) -> str:
        # No type's table has a name that starts so.
        return f"_step_{next(self._names)}"

    def _count_cells(self, rows: Sequence[Row]) -> None:
        self._cells += sum(map(len, rows[:1])) * len(rows)
        if self._cells > self._budget.cells:
            raise over(f"{self._budget.cells:,} values fetched")

    def _late(self) -> Unanswerable:
        return over(f"{self._budget.seconds:g} seconds")


def over(limit: str) -> Unanswerable:
    return Unanswerable("over_budget", f"The question needs more than the limit of {limit}.")
