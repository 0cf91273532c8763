"""One source, open for questions. Every surface goes through this.

A method imports what only it needs, so that a single question does not wait for the rest.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from askgraph.answering.asking import answer, printable
from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Phrase, Reply
from askgraph.english.inflection import singular
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.schema import Schema
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.outcome import Unanswerable

if TYPE_CHECKING:
    from askgraph.answering.browsing.completion import Completer
    from askgraph.answering.browsing.description import Description
    from askgraph.answering.browsing.evidence import Order, Page
    from askgraph.answering.log.entry import Entry
    from askgraph.answering.verifier.checks import Verifier


class KnowledgeBase:
    """Made by `askgraph.load`. Safe to share between threads.

    What `docs/replies.md` lists is public. The rest is for askgraph's own surfaces.
    """

    def __init__(self, snapshot: Snapshot | LiveSnapshot, engine: str = "auto") -> None:
        self.schema: Schema = snapshot.schema
        self.snapshot_id: str = snapshot.id
        self._reader = Reader(snapshot, engine)
        self.live: bool = self._reader.live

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
        return answer(self._reader, question, today or date.today(), limit, context)[0]

    def explain(self, question: str, *, today: date | None = None, sql: bool = False) -> str:
        """How the question was read, for people. Its layout may change between releases."""
        from askgraph.answering.browsing.explanation import explanation

        question, today = printable(question), today or date.today()
        with self._reader.transaction():
            verdict, understanding = self._reader.read(question, today)
            reply = reply_to(self._reader, question, verdict, today, 5)
            text = explanation(question, understanding, self._reader.wording, reply)
        if sql and verdict.query is not None:
            with suppress(Unanswerable):
                text += f"\n\nSQL\n{self._reader.executor.sql(verdict.query)}"
        return text

    def rehearse(
        self,
        question: str,
        phrases: Sequence[Phrase],
        today: date | None = None,
        context: Sequence[str] = (),
    ) -> Reply:
        """The reply, with one row, that the question would get if the phrases were taught."""
        return answer(self._reader, question, today or date.today(), 1, context, phrases)[0]

    def decide(
        self, question: str, today: date | None, limit: int, context: Sequence[str] = ()
    ) -> "tuple[Reply, Entry]":
        """The reply that `ask` gives, and its entry for the decision log, from one parse."""
        from askgraph.answering.log.entry import entry_for

        today = today or date.today()
        reply, understanding = answer(self._reader, question, today, limit, context)
        return reply, entry_for(reply, understanding, self.schema, today, limit)

    def propose(
        self,
        question: str,
        candidates: Sequence[object],
        today: date | None = None,
        limit: int = 100,
        record: "Callable[[Entry], None] | None" = None,
    ) -> Reply:
        """The reply where outside candidates say what the question means."""
        from askgraph.answering.proposals.judging import propose

        return propose(self._reader, question, candidates, today or date.today(), limit, record)

    def describe(self, today: date | None = None) -> "Description":
        from askgraph.answering.browsing.description import describe

        return describe(self._reader, today or date.today())

    def evidence(
        self, plan: object, offset: int = 0, limit: int = 100, order: "Order" = "key"
    ) -> "Page":
        """The rows of a step's `evidence.plan`."""
        from askgraph.answering.browsing.evidence import expand

        return expand(self._reader, plan, offset, limit, order)

    def completer(self) -> "Completer":
        """A new one, which takes time to make."""
        from askgraph.answering.browsing.completion import Completer

        return Completer(self._reader)

    def verifier(self, source: Path | None = None, model: Path | None = None) -> "Verifier":
        from askgraph.answering.verifier.checks import Verifier

        return Verifier(self._reader, source, model)

    def copy_for(self, purpose: str) -> Snapshot:
        """The snapshot with its rows. Raises `AskgraphError` for a live source."""
        return self._reader.copy_for(purpose)

    def knows(self, word: str) -> bool:
        """Whether the schema, the model or a value has the word."""
        world = self._reader.world
        taught = any(word in said.split() for said in world.aliases)
        verb = any(word.startswith(x[:-1]) for each in self.schema.verbs for x in each.words)
        named = singular(word) in world.lexicon.vocabulary
        return bool(
            taught
            or verb
            or named
            or world.lookup.whole([word])
            or world.lookup.containing(word, 1)
        )
