"""One source, open for questions. Every surface goes through this."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from askgraph.answering.browsing.explanation import explanation
from askgraph.answering.dialogue.turns import Dialogue
from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Reply
from askgraph.errors import AskgraphError
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.schema import Schema
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.outcome import Unanswerable
from askgraph.router.understand import Understanding


class KnowledgeBase:
    """Made by `askgraph.load`. Safe to share between threads."""

    def __init__(self, snapshot: Snapshot | LiveSnapshot, engine: str = "auto") -> None:
        self.schema: Schema = snapshot.schema
        self.snapshot_id: str = snapshot.id
        self._reader = Reader(snapshot, engine)

    def ask(
        self,
        question: str,
        *,
        today: date | None = None,
        limit: int = 100,
        context: Sequence[str] = (),
    ) -> Reply:
        """An answer or a refusal, whatever the question. `limit` caps the rows shown; 0 is all.

        With an earlier reply's `context`, the question may be a follow-up to that one.
        """
        return answer(self, question, today or date.today(), limit, context)[0]

    def explain(self, question: str, *, today: date | None = None, sql: bool = False) -> str:
        """How the question was read, for people. Its layout may change between releases."""
        question, today = _printable(question), today or date.today()
        with self._reader.transaction():
            verdict, understanding = self._reader.read(question, today)
            reply = reply_to(self._reader, question, verdict, today, 5)
        text = explanation(question, understanding, self._reader.wording, reply)
        if sql and verdict.query is not None:
            with suppress(Unanswerable):
                text += f"\n\nSQL\n{self._reader.executor.sql(verdict.query)}"
        return text


def answer(
    knowledge: KnowledgeBase, question: str, today: date, limit: int, context: Sequence[str]
) -> tuple[Reply, Understanding | None]:
    """The reply that `ask` gives, and how the question was read."""
    if limit < 0:
        raise AskgraphError("the limit cannot be negative; 0 shows every row")
    if isinstance(context, str):
        raise AskgraphError("the context is a list, as an earlier reply gives it, and not one text")
    reader, question = reader_of(knowledge), _printable(question)
    with reader.transaction():
        heard = Dialogue(reader, today).hear(question, [_printable(each) for each in context])
        reply = reply_to(reader, question, heard.verdict, today, limit)
        origin = "follow_up" if heard.leans else "question"
        return reply.model_copy(
            update={"origin": origin, "context": heard.context}
        ), heard.understanding


def reader_of(knowledge: KnowledgeBase) -> Reader:
    """The way in for the rest of this package. It is no part of the public interface."""
    return knowledge._reader


def _printable(question: str) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    return question.encode("utf-8", "replace").decode("utf-8")
