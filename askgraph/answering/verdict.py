"""What reading a question ends in: one query to run, or the reason why there is none."""

from dataclasses import dataclass

from askgraph.answering.reply.model import Candidate, RefusalCode
from askgraph.reasoning.algebra.plan import Query
from askgraph.router.meaning.marks import Earlier, Mark, Reading, Remark
from askgraph.router.text.tokens import Span


@dataclass(frozen=True)
class Chosen:
    query: Query
    remarks: tuple[Remark, ...] = ()
    dated: bool = False  # depends on today's date
    marks: tuple[Mark, ...] = ()  # of its reading, where the grammar gave it
    cost: float = 0.0
    runner_up: Reading | None = None  # the next beyond the margin, with how much more it costs
    agreeing: tuple["Chosen", ...] = ()  # rivals on other conditions, which gave the same rows

    @property
    def earlier(self) -> Earlier | None:
        """What a follow-up builds on."""
        return next((mark for mark in self.marks if isinstance(mark, Earlier)), None)


@dataclass(frozen=True)
class Refused:
    code: RefusalCode
    message: str
    span: Span | None = None
    candidates: tuple[Candidate, ...] = ()
    tries: tuple[str, ...] = ()  # questions to suggest, if they turn out to be answerable
    query: Query | None = None
    guesses: tuple[str, ...] = ()  # like `tries`, but less sure
    choices: tuple[Chosen, ...] = ()  # the rivals of an ambiguous question
    rebuilt: frozenset[str] = frozenset()  # the guesses that keep its parts, but not its wording
