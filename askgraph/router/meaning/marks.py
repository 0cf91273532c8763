"""A meaning with its cost, and the marks that rules leave on it for the reply."""

from typing import Generic, Literal, NamedTuple, TypeVar

from askgraph.reasoning.algebra.plan import Plan, Query
from askgraph.router.meaning.values import Request
from askgraph.router.text.tokens import Span

T = TypeVar("T")


class Taken(NamedTuple):
    """What some words were taken for."""

    span: Span
    meaning: str


class Remark(NamedTuple):
    """A note for the reply."""

    code: str
    message: str


class Fault(NamedTuple):
    """Why the reading, should it win, is refused."""

    code: Literal["unknown_entity", "type_mismatch", "unsupported", "ambiguous"]
    message: str
    span: Span
    owner: str | None = None  # the type among which to seek near names


class Named(NamedTuple):
    """A value that was taken to pick out one entity. The data may hold none, or namesakes."""

    type: str
    attribute: str
    value: object
    span: Span
    among: Plan | None = None  # the entities left, where more than the name was said


class Applied(NamedTuple):
    """A word that bears on the whole question had its effect; "today" for a relative date."""

    word: str


class Earlier(NamedTuple):
    """What a question leaves for a follow-up to build on."""

    request: Request
    floats: frozenset[str]  # those that still bear on how the request is laid out
    dating: tuple[str, str] | None


class Used(NamedTuple):
    rule: str


Mark = Taken | Remark | Fault | Named | Applied | Earlier | Used


class Candidate(NamedTuple, Generic[T]):
    value: T
    cost: float = 0.0
    marks: tuple[Mark, ...] = ()


Reading = Candidate[Query]  # one way to understand the whole question
