"""One question's connection to DuckDB: its temporary tables, and its budgets."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

import duckdb
from sqlglot.dialects.duckdb import DuckDB

from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql import syntax as sql
from askgraph.reasoning.sql.syntax import Sql

T = TypeVar("T")

_DIALECT = DuckDB()
_BATCH = 10_000  # rows fetched between checks of the budget
_AGAIN = 0.05  # seconds between interruptions


@dataclass(frozen=True)
class Budget:
    seconds: float = 60
    megabytes: int = 700  # for DuckDB, which first spills what it can to disk
    cells: int = 5_000_000  # fetched into Python


class TooWide(Exception):
    """A number has more digits than a DECIMAL holds."""


class Session:
    def __init__(self, cursor: duckdb.DuckDBPyConnection, budget: Budget) -> None:
        self.statements: list[Sql] = []
        self._cursor = cursor
        self._budget = budget
        self._cells = 0
        self._names = count(1)
        self._generator = _DIALECT.generator(normalize_functions=False)
        self._deadline = time.monotonic() + budget.seconds
        self._closed = threading.Event()
        self._watch = threading.Thread(target=self._interrupt_when_late, daemon=True)
        self._watch.start()

    def close(self) -> None:
        self._closed.set()
        self._watch.join()
        self._cursor.close()

    def alias(self) -> str:
        return f"t{next(self._names)}"

    def fetch(self, query: Sql) -> list[tuple[Any, ...]]:
        self._execute(query)
        rows: list[tuple[Any, ...]] = []
        while batch := self._guarded(lambda: self._cursor.fetchmany(_BATCH)):
            rows += batch
            self._cells += len(batch) * len(batch[0])
            if self._cells > self._budget.cells:
                raise _over(f"{self._budget.cells:,} values fetched")
            if len(batch) < _BATCH:
                break
        return rows

    def store(self, query: Sql) -> tuple[str, int]:
        """The name of a temporary table that holds the query's rows, and how many there are."""
        # No table of a snapshot has a name that starts so.
        name = f"_step_{next(self._names)}"
        self._execute(sql.create_temporary(name, query))
        return name, self._guarded(self._cursor.fetchall)[0][0]

    def upload(self, values: dict[int, str]) -> str:
        """The name of a temporary table of `id` and `value`. No value may hold a comma."""
        # Two long strings load far faster than a row at a time.
        ids, texts = (
            sql.call("unnest", sql.call("string_split", sql.text(joined), sql.text(",")))
            for joined in (",".join(map(str, values)) or "-1", ",".join(values.values()))
        )
        query = sql.select([sql.named(sql.cast(ids, "BIGINT"), "id"), sql.named(texts, "value")])
        return self.store(query)[0]

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise self._late()

    def _execute(self, statement: Sql) -> None:
        text = self._generator.generate(statement, copy=False)
        self._guarded(lambda: self._cursor.execute(text))
        self.statements.append(statement)

    def _guarded(self, action: Callable[[], T]) -> T:
        self.check_time()
        try:
            return action()
        except duckdb.OutOfMemoryException:
            raise _over(f"{self._budget.megabytes:,} MB of memory") from None
        except (duckdb.OutOfRangeException, duckdb.ConversionException) as error:
            raise TooWide(str(error)) from None
        except duckdb.Error:
            # An interruption surfaces as one of several errors, by where it lands.
            self.check_time()
            raise

    def _late(self) -> Unanswerable:
        return _over(f"{self._budget.seconds:g} seconds")

    def _interrupt_when_late(self) -> None:
        wait = self._budget.seconds
        # An interruption that falls between two statements is lost, so it is repeated.
        while not self._closed.wait(wait):
            self._cursor.interrupt()
            wait = _AGAIN


def _over(limit: str) -> Unanswerable:
    return Unanswerable("over_budget", f"The question needs more than the limit of {limit}.")
