"""One source, open for questions. Every surface goes through this."""

from contextlib import suppress
from datetime import date

from askgraph.answering.explanation import explanation
from askgraph.answering.reader import Reader
from askgraph.answering.replies import reply_to
from askgraph.answering.reply import Reply
from askgraph.errors import AskgraphError
from askgraph.graph.schema import Schema
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.outcome import Unanswerable


class KnowledgeBase:
    """Made by `askgraph.load`. Safe to share between threads."""

    def __init__(self, snapshot: Snapshot, engine: str = "auto") -> None:
        self.schema: Schema = snapshot.schema
        self.snapshot_id: str = snapshot.id
        self._reader = Reader(snapshot, engine)

    def ask(self, question: str, *, today: date | None = None, limit: int = 100) -> Reply:
        """An answer or a refusal, whatever the question. `limit` caps the rows shown; 0 is all."""
        if limit < 0:
            raise AskgraphError("the limit cannot be negative; 0 shows every row")
        question, today = _printable(question), today or date.today()
        return reply_to(self._reader, question, self._reader.read(question, today)[0], today, limit)

    def explain(self, question: str, *, today: date | None = None, sql: bool = False) -> str:
        """How the question was read, for people. Its layout may change between releases."""
        question, today = _printable(question), today or date.today()
        verdict, understanding = self._reader.read(question, today)
        text = explanation(
            question,
            understanding,
            self._reader.wording,
            reply_to(self._reader, question, verdict, today, 5),
        )
        if sql and verdict.query is not None:
            with suppress(Unanswerable):
                text += f"\n\nSQL\n{self._reader.executor.sql(verdict.query)}"
        return text


def reader_of(knowledge: KnowledgeBase) -> Reader:
    """The way in for the rest of this package. It is no part of the public interface."""
    return knowledge._reader


def _printable(question: str) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    return question.encode("utf-8", "replace").decode("utf-8")
