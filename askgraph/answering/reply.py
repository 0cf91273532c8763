"""The reply: one model for Python, the command line and HTTP. It holds no clock time or path."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Cell = bool | int | Decimal | str | None
RouteKind = Literal[
    "path", "yes_no", "compare", "calculate", "rank", "group", "aggregate", "count",
    "traverse", "lookup", "list", "none",
]  # fmt: skip
RefusalCode = Literal[
    "unknown_term", "unknown_entity", "ambiguous", "unsupported", "type_mismatch",
    "mixed_units", "no_data", "over_budget",
]  # fmt: skip


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Route(_Part):
    kind: RouteKind
    reason: str


class Column(_Part):
    name: str
    type: Literal["entity", "text", "number", "date", "datetime", "period", "boolean"]
    unit: str | None = None


class Citation(_Part):
    source: str
    locator: str


class Evidence(_Part):
    """The rows behind a step: how many, the first in key order, and the plan that gives all."""

    count: int
    rows: tuple[Citation, ...]
    plan: dict[str, Any] | None = None


class Step(_Part):
    text: str
    value: Cell
    evidence: Evidence


class Note(_Part):
    code: str
    message: str


class Candidate(_Part):
    """A rival reading, a near word or name, or the result for one unit."""

    text: str
    question: str | None = None
    value: Cell = None


class Refusal(_Part):
    code: RefusalCode
    message: str
    span: tuple[int, int] | None = None
    candidates: tuple[Candidate, ...] = ()
    suggestions: tuple[str, ...] = ()


class Reply(_Part):
    format: Literal[1] = 1
    status: Literal["answered", "refused"]
    question: str
    snapshot: str
    origin: Literal["question"] = "question"
    today: date | None = None
    route: Route
    reading: str | None = None
    text: str
    columns: tuple[Column, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    row_count: int = 0
    truncated: bool = False
    steps: tuple[Step, ...] = ()
    notes: tuple[Note, ...] = ()
    plan: dict[str, Any] | None = None
    refusal: Refusal | None = None
