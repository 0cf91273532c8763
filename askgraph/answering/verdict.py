"""What reading a question ends in: one query to run, or the reason why there is none."""

from dataclasses import dataclass

from askgraph.answering.reply.model import Candidate, RefusalCode
from askgraph.reasoning.algebra.plan import Query
from askgraph.router.meaning.marks import Mark, Remark
from askgraph.router.text.tokens import Span


@dataclass(frozen=True)
class Chosen:
    query: Query
    remarks: tuple[Remark, ...] = ()
    dated: bool = False  # depends on today's date
    marks: tuple[Mark, ...] = ()  # of its reading, where the grammar gave it


@dataclass(frozen=True)
class Refused:
    code: RefusalCode
    message: str
    span: Span | None = None
    candidates: tuple[Candidate, ...] = ()
    tries: tuple[str, ...] = ()  # questions to suggest, if they turn out to be answerable
    query: Query | None = None
    guesses: tuple[str, ...] = ()  # like `tries`, but hardly English, so given as their readings
    choices: tuple[Chosen, ...] = ()  # the rivals of an ambiguous question
