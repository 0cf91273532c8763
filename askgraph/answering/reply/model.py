"""The reply: one model for Python, the command line and HTTP. It holds no clock time or path."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

import askgraph.answering.reply.json as exact_json

Cell = Annotated[
    bool | int | Decimal | str | None,
    WithJsonSchema({"type": ["boolean", "number", "string", "null"]}),
]
RouteKind = Literal[
    "passage", "path", "yes_no", "compare", "calculate", "rank", "group", "aggregate", "count",
    "traverse", "lookup", "list", "none",
]  # fmt: skip
RefusalCode = Literal[
    "unknown_term", "unknown_entity", "ambiguous", "unsupported", "type_mismatch",
    "mixed_units", "conflict", "no_data", "over_budget",
]  # fmt: skip
SlotName = Literal[
    "Question", "Figure", "Show", "Of", "Split", "Only", "Period", "Having", "Ranking", "Order",
]  # fmt: skip


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Route(_Part):
    """The kind of question, read off the plan's shape."""

    kind: RouteKind = Field(description="`none` for a refusal that has no plan.")
    reason: str = Field(description="Why the question is of this kind.")


class Column(_Part):
    name: str = Field(examples=["revenue"])
    type: Literal["entity", "text", "number", "date", "datetime", "period", "boolean"]
    unit: str | None = Field(default=None, examples=["EUR"])


class Citation(_Part):
    """Where one row is in the source."""

    source: str = Field(description="The file or table.", examples=["orders.csv"])
    locator: str = Field(description="The row within it.", examples=["line 7"])


class Evidence(_Part):
    """The rows behind a step: how many, the first in key order, and the plan that gives all."""

    count: int
    rows: tuple[Citation, ...]
    plan: dict[str, Any] | None = None
    merged: tuple[Citation, ...] = Field(
        default=(),
        description="Where sources overlap, the other records of the entities in `rows`.",
    )


class Step(_Part):
    """A part of the plan, with its value and the source rows behind it."""

    text: str
    value: Cell
    evidence: Evidence


class Note(_Part):
    """Something to know when reading the result, such as a tie or skipped blanks."""

    code: str = Field(examples=["tie"])
    message: str


class Candidate(_Part):
    """A rival reading, a near word or name, the result for one unit, or one side of a conflict."""

    text: str
    question: str | None = Field(default=None, description="A question that selects it.")
    value: Cell = None
    citation: Citation | None = Field(default=None, description="Where a conflicting value is.")


class Slot(_Part):
    """One part of what was understood, in plain words."""

    name: SlotName
    text: str = Field(examples=["total amount"])


class Condition(_Part):
    """A restriction that a follow-up would keep."""

    text: str
    remove: str = Field(description="A follow-up that takes it away.")


class Details(_Part):
    """The reply's rows, with more columns for a person: main fields, or each row's unit."""

    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]


class Phrase(_Part):
    """Words that are refused, and what to read in their place."""

    say: str = Field(examples=["takings"])
    means: str = Field(examples=["amount"])


class Offer(_Part):
    """A question near the refused one, which was checked to be answerable."""

    question: str
    change: str = Field(description="How it differs.", examples=["'amount' for 'takings'"])
    leaves_out: tuple[str, ...] = Field(
        default=(), description="Words of the refused question that it does not account for."
    )
    phrases: tuple[Phrase, ...] = Field(
        default=(), description="What to teach, for the refused question to be read this way."
    )
    model_lines: str | None = Field(default=None, description="Those phrases, for the model file.")


ChartKind = Literal[
    "bar", "horizontal_bar", "stacked_bar", "line", "area", "pie", "scatter", "histogram"
]


class Chart(_Part):
    """How to draw the rows. Each number is a place in `columns`, from 0."""

    kind: ChartKind
    x: int = Field(description="What the figures are set against: the bars, slices or times.")
    y: tuple[int, ...] = Field(description="The figures.")
    series: int | None = Field(default=None, description="What gives each line or colour.")


class Refusal(_Part):
    """Why there is no answer, and what to change."""

    code: RefusalCode
    message: str
    span: tuple[int, int] | None = Field(
        default=None, description="The words at fault: `question[start:end]`, in code points."
    )
    candidates: tuple[Candidate, ...] = ()
    suggestions: tuple[str, ...] = Field(
        default=(), description="Questions that were checked to be answerable."
    )
    offers: tuple[Offer, ...] = Field(
        default=(), description="The best first, each with what it changes and how to teach it."
    )


class Reply(_Part):
    """An answer or a refusal. The same question on the same data gives the same bytes."""

    format: Literal[1] = Field(default=1, description="The version of this shape.")
    status: Literal["answered", "refused"]
    question: str = Field(examples=["How many customers are in Germany?"])
    snapshot: str = Field(description="SHA-256 of the data, the model and the format version.")
    live: bool = Field(
        default=False,
        description="Whether a server was asked in place. If so, `snapshot` covers no rows.",
    )
    origin: Literal["question", "follow_up", "proposal"] = Field(
        default="question", description="What the plan came from."
    )
    today: date | None = Field(default=None, description="Given where the reading depends on it.")
    route: Route
    reading: str | None = Field(
        default=None, description="What was understood, as a question that gives the same plan."
    )
    layout: tuple[Slot, ...] = Field(
        default=(), description="What was understood, slot by slot, for a person to check."
    )
    text: str = Field(description="The answer or the refusal in one sentence.")
    columns: tuple[Column, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = Field(
        default=(),
        description="Numbers are exact decimals written in full; a blank is null.",
        examples=[[["Acme", 1200.5]]],
    )
    row_count: int = Field(default=0, description="How many rows there are, shown or not.")
    truncated: bool = Field(default=False, description="Whether the limit cut `rows` short.")
    details: Details | None = None
    chart: Chart | None = Field(default=None, description="Where the question asks for one.")
    steps: tuple[Step, ...] = ()
    notes: tuple[Note, ...] = ()
    plan: dict[str, Any] | None = Field(default=None, description="The expression that was run.")
    refusal: Refusal | None = None
    context: tuple[str, ...] = Field(
        default=(), description="Send it back with the next question, for that to follow this one."
    )

    conditions: tuple[Condition, ...] = ()

    def to_json(self) -> str:
        """The bytes that every surface sends. `model_dump_json` would quote the decimals."""
        return exact_json.dumps(self.model_dump())

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.model_validate(exact_json.loads(text))
