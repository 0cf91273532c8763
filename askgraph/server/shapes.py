"""The bodies of requests, and of the responses that only the service gives."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from askgraph.answering.asking import printable
from askgraph.answering.browsing.evidence import MAX_OFFSET, MAX_PAGE, Order
from askgraph.answering.proposals.candidates import MAX_CANDIDATES
from askgraph.answering.reply.model import Cell, Citation, Phrase, Reply

MAX_BATCH = 100
MAX_PHRASES = 8
MAX_TEXT = 20_000  # characters: the longest reading that can be asked
MAX_CONTEXT = 64  # well past the turns that get an `over_budget` refusal


def _iso_date(value: object) -> date:
    # Left alone, pydantic would take a number for a timestamp.
    try:
        return date.fromisoformat(value if isinstance(value, str) else "")
    except ValueError:
        raise ValueError("expected a date like 2025-03-31") from None


def _short(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise ValueError(f"longer than {MAX_TEXT} characters")
    return text


# With `max_length`, pydantic would refuse half of a surrogate pair.
Text = Annotated[str, AfterValidator(_short), Field(json_schema_extra={"maxLength": MAX_TEXT})]
Limit = Annotated[
    int, Field(ge=0, lt=2**31, strict=True, description="The most rows to show; 0 shows all.")
]
Pinned = Annotated[
    str | None,
    Field(description="A reply's `snapshot`. If another is served by now, the status is 409."),
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Dated(_Request):
    question: str = Field(
        description="In English. One that is too long is refused as `over_budget`."
    )
    today: Annotated[date, BeforeValidator(_iso_date)] | None = Field(
        default=None,
        description='The date that "last month" counts from; by default the server\'s.',
    )


class _Asking(_Dated):
    context: list[Text] = Field(
        default=[],
        max_length=MAX_CONTEXT,
        description="The `context` of the reply that this question may follow up.",
    )


class Question(_Asking):
    limit: Limit = 100


class Proposal(_Dated):
    candidates: list[str | dict[str, Any]] = Field(
        min_length=1,
        max_length=MAX_CANDIDATES,
        description="What the question may mean: each in words that askgraph reads, or as a plan.",
        examples=[["Which product has the highest list price?"]],
    )
    limit: Limit = 100


class Taught(_Request):
    say: Text
    means: Text


class Lesson(Question):
    phrases: list[Taught] = Field(
        min_length=1, max_length=MAX_PHRASES, description="The `phrases` of one of its offers."
    )

    @property
    def taught(self) -> list[Phrase]:
        return [Phrase(say=printable(x.say), means=printable(x.means)) for x in self.phrases]


class Forgetting(_Request):
    say: Text = Field(description="The words of a lesson.")


class Lessons(BaseModel):
    teaching: bool = Field(description="Whether the server was started with --teach.")
    phrases: tuple[Phrase, ...]


class Batch(_Request):
    questions: list[Question] = Field(max_length=MAX_BATCH)


class Replies(BaseModel):
    replies: tuple[Reply, ...]


class Download(_Asking):
    snapshot: Pinned = None


class Typing(_Request):
    text: Text = Field(description="The question so far.", examples=["customers in Ger"])
    cursor: int | None = Field(
        default=None, ge=0, strict=True, description="In code points; by default the end."
    )


class Expansion(_Request):
    plan: dict[str, Any] = Field(description="The `evidence.plan` of a reply's step.")
    offset: int = Field(default=0, ge=0, le=MAX_OFFSET, strict=True)
    limit: int = Field(default=100, ge=1, le=MAX_PAGE, strict=True)
    snapshot: Pinned = None


class OrderedExpansion(Expansion):
    order: Order = Field(default="key", description="By key, or as the rows lie in their source.")


class SourceRow(BaseModel):
    citation: Citation
    cells: dict[str, Cell] = Field(description="By the attribute's name.")


class EvidencePage(BaseModel):
    type: str
    count: int = Field(description="Of the whole evidence.")
    offset: int
    rows: tuple[SourceRow, ...]
    columns: tuple[str, ...] = Field(description="The attributes' names, in order.")
    order: Order = Field(
        description="`key` for a live source, or very many rows, whatever was asked."
    )


class Failure(BaseModel):
    detail: str | list[dict[str, Any]] = Field(
        description="One line; or, for each field at fault, its `loc`, `msg` and `type`."
    )


class Health(BaseModel):
    status: Literal["ok"]
    snapshot: str
