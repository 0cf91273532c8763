"""Makes an offer permanent, lists what was taught, and undoes it."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import askgraph
from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.reply.model import Phrase
from askgraph.answering.teaching.phrases import key_of, places
from askgraph.errors import AskgraphError
from askgraph.graph.live.address import is_url
from askgraph.graph.model.editing import locked, phrases_in, set_phrases
from askgraph.graph.readers.source import model_beside


class Teacher:
    """Edits the model of one source. Safe to share between threads, and beside other processes."""

    def __init__(self, source: str, model: Path | None, engine: str = "auto") -> None:
        if model is None and is_url(source):
            raise AskgraphError(
                "A server has no folder to keep lessons in. Name a file by --model."
            )
        self._source, self._engine = source, engine
        self.path = model or model_beside(Path(source))

    def load(self) -> KnowledgeBase:
        """The source, with all that has been taught by now."""
        return askgraph.load(self._source, self.path if self.path.exists() else None, self._engine)

    def lessons(self) -> tuple[Phrase, ...]:
        return tuple(Phrase(say=say, means=means) for say, means in phrases_in(self.path).items())

    def teach(
        self,
        knowledge: KnowledgeBase,
        question: str,
        phrases: Sequence[Phrase],
        today: date | None = None,
        context: Sequence[str] = (),
    ) -> None:
        """Writes the phrases down, but only if they turn the question's refusal into an answer."""
        used = {each.phrase for each in places(question, phrases)}
        for phrase in phrases:
            if phrase not in used or not key_of(phrase.means):
                raise AskgraphError(
                    f"The question does not say {phrase.say!r}, or it means nothing."
                )
        if not knowledge.ask(question, today=today, limit=1, context=context).refusal:
            raise AskgraphError("That question is answered already, so there is nothing to teach.")
        tried = knowledge.rehearse(question, phrases, today, context)
        if tried.refusal:
            raise AskgraphError(f"Nothing was taught, as it would still be refused. {tried.text}")
        new = {key_of(each.say): each for each in phrases}
        with locked(self.path):
            kept = {k: v for k, v in phrases_in(self.path).items() if key_of(k) not in new}
            set_phrases(self.path, kept | {each.say: each.means for each in new.values()})

    def forget(self, say: str) -> None:
        with locked(self.path):
            known = phrases_in(self.path)
            kept = {said: means for said, means in known.items() if key_of(said) != key_of(say)}
            if kept == known:
                raise AskgraphError(f"{say!r} was not taught, so there is nothing to undo.")
            set_phrases(self.path, kept)
