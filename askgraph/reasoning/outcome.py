"""What running a query gives: an outcome, or the reason why the data cannot answer it."""

from dataclasses import dataclass
from typing import Any, Literal

from askgraph.errors import AskgraphError
from askgraph.reasoning.algebra.plan import Query
from askgraph.reasoning.algebra.values import Cell

Rows = tuple[tuple[Cell, ...], ...]
ColumnType = Literal["entity", "text", "number", "date", "datetime", "period", "boolean"]


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    unit: str | None = None


@dataclass(frozen=True)
class Citation:
    source: str
    locator: str


@dataclass(frozen=True)
class Evidence:
    count: int
    rows: tuple[Citation, ...]
    plan: dict[str, Any] | None = None
    merged: tuple[Citation, ...] = ()  # the other records of the entities in `rows`


@dataclass(frozen=True)
class Step:
    text: str
    value: Cell
    evidence: Evidence


@dataclass(frozen=True)
class Note:
    code: str
    message: str


@dataclass(frozen=True)
class Outcome:
    columns: tuple[Column, ...]
    rows: Rows
    row_count: int
    steps: tuple[Step, ...]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class UnitResult:
    """The result in one unit, and the answerable query that gives it, where there is one."""

    unit: str
    text: str  # the unit, and all of the result that is not in `value`
    value: Cell  # where the result is one row: its last cell
    query: Query | None = None


@dataclass(frozen=True)
class Claim:
    """One side of a conflict."""

    text: str
    value: Cell
    citation: Citation


class Unanswerable(AskgraphError):
    """A sound query that this data cannot answer."""

    def __init__(
        self,
        code: Literal["mixed_units", "conflict", "no_data", "over_budget", "unsupported"],
        message: str,
        results: tuple[UnitResult, ...] = (),
        claims: tuple[Claim, ...] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.results = results
        self.claims = claims
