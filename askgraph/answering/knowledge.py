"""One source, open for questions. Every surface goes through this."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from itertools import islice

from askgraph.answering.diagnosis import as_unknown_words, declined, diagnose
from askgraph.answering.explanation import explanation
from askgraph.answering.reply import Candidate, Note, Refusal, Reply, Route
from askgraph.answering.sentence import sentence
from askgraph.answering.survivor import Survivors
from askgraph.answering.verdict import Chosen, Refused
from askgraph.errors import AskgraphError
from askgraph.graph.schema import Schema
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning import serial
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.plan import Query
from askgraph.reasoning.wording import Wording
from askgraph.retrieval.names import NameIndex
from askgraph.router import costs
from askgraph.router.context import OverBudgetError
from askgraph.router.exact import ExactReader
from askgraph.router.route import route
from askgraph.router.understand import Understanding, understand
from askgraph.router.world import World

MAX_LENGTH = 1000
_SUGGESTIONS = 3
_TRIES = 5  # questions parsed for the suggestions of one refusal
_WORK = 1500  # steps of parsing, after which no more are begun


class KnowledgeBase:
    """Made by `askgraph.load`. Safe to share between threads."""

    def __init__(self, snapshot: Snapshot, engine: str = "auto") -> None:
        self.schema: Schema = snapshot.schema
        self.snapshot_id: str = snapshot.id
        self._world = World(self.schema, NameIndex(snapshot))
        self._executor = Executor(snapshot, engine)
        self._wording = Wording(self.schema)
        self._exact = ExactReader(self.schema, self._world.definitions)
        self._survivors = Survivors(self._world, self._executor, self._wording)

    def ask(self, question: str, *, today: date | None = None, limit: int = 100) -> Reply:
        """An answer or a refusal, whatever the question. `limit` caps the rows shown; 0 is all."""
        if limit < 0:
            raise AskgraphError("the limit cannot be negative; 0 shows every row")
        question, today = _printable(question), today or date.today()
        return self._reply(question, self._read(question, today)[0], today, limit)

    def explain(self, question: str, *, today: date | None = None, sql: bool = False) -> str:
        """How the question was read, for people. Its layout may change between releases."""
        question, today = _printable(question), today or date.today()
        verdict, understanding = self._read(question, today)
        text = explanation(
            question, understanding, self._wording, self._reply(question, verdict, today, 5)
        )
        if sql and verdict.query is not None:
            with suppress(Unanswerable):
                text += f"\n\nSQL\n{self._executor.sql(verdict.query)}"
        return text

    def _read(
        self, question: str, today: date, why: bool = True
    ) -> tuple[Chosen | Refused, Understanding | None]:
        """Without `why`, no work goes into the reason for a refusal."""
        exact = self._exact.read(question)
        if exact is not None:
            return self._survivors.check(question, exact), None
        if len(question) > MAX_LENGTH:
            return Refused(
                "over_budget", f"A question may have {MAX_LENGTH} characters at most."
            ), None
        try:
            understanding = understand(self._world, question, today)
            rivals = understanding.rivals
            refused = declined(self._world, question, bool(rivals))
            if refused is None and rivals:
                verdict = self._survivors.choose(question, rivals)
                if why and isinstance(verdict, Refused) and verdict.code == "unknown_entity":
                    guesses = as_unknown_words(self._world, question, understanding.mentions)
                    verdict = replace(verdict, guesses=guesses)
                return verdict, understanding
            if refused is None and why:
                refused = diagnose(self._world, question, understanding)
            return refused or Refused("unsupported", "The question has no reading."), understanding
        except (OverBudgetError, RecursionError):
            limits = f"{costs.MAX_TOKENS} words and {costs.MAX_WORK} steps of parsing"
            return Refused(
                "over_budget", f"The question passes the limit of {limits}. Split it."
            ), None
        except Unanswerable as error:
            return Refused(error.code, error.message), None

    def _reply(self, question: str, verdict: Chosen | Refused, today: date, limit: int) -> Reply:
        if isinstance(verdict, Refused):
            return self._refusal(question, verdict, today)
        query = verdict.query
        try:
            outcome = self._executor.run(query, limit)
        except Unanswerable as error:
            candidates = tuple(
                Candidate(
                    text=x.text,
                    value=x.value,
                    question=self._wording.question(x.query) if x.query else None,
                )
                for x in error.results
            )
            tries = tuple(each.question for each in candidates if each.question)
            refused = Refused(error.code, error.message, None, candidates, tries, query)
            reply = self._refusal(question, refused, today)
            return reply.model_copy(update={"today": today if verdict.dated else None})
        remarks = [Note(code=code, message=message) for code, message in verdict.remarks]
        return Reply.model_validate(
            {
                **self._about(question, query),
                "status": "answered",
                "today": today if verdict.dated else None,
                "text": sentence(query, outcome, self._wording),
                "columns": [asdict(column) for column in outcome.columns],
                "rows": outcome.rows,
                "row_count": outcome.row_count,
                "truncated": len(outcome.rows) < outcome.row_count,
                "steps": [asdict(step) for step in outcome.steps],
                "notes": [*remarks, *map(asdict, outcome.notes)],
            }
        )

    def _about(self, question: str, query: Query | None) -> dict[str, object]:
        about: dict[str, object] = {"question": question, "snapshot": self.snapshot_id}
        if query is None:
            return about | {"route": Route(kind="none", reason="The question has no single plan.")}
        kind, reason = route(query, self.schema)
        return about | {
            "route": Route(kind=kind, reason=reason),
            "reading": self._wording.question(query),
            "plan": serial.to_json(query),
        }

    def _refusal(self, question: str, refused: Refused, today: date) -> Reply:
        refusal = Refusal(
            code=refused.code,
            message=refused.message,
            span=refused.span,
            candidates=refused.candidates,
            suggestions=tuple(islice(self._suggestions(question, refused, today), _SUGGESTIONS)),
        )
        fields = {"status": "refused", "text": refused.message, "refusal": refusal}
        return Reply.model_validate(self._about(question, refused.query) | fields)

    def _suggestions(self, question: str, refused: Refused, today: date) -> Iterator[str]:
        """Those of the refusal's questions that get an answer, each with a plan of its own."""
        seen, work = set(), 0
        waiting = [x for x in dict.fromkeys((*refused.tries, *refused.guesses)) if x != question]
        for _ in range(_TRIES):
            if not waiting or work > _WORK:
                return
            each = waiting.pop(0)
            verdict, understanding = self._read(each, today, why=False)
            spent = isinstance(verdict, Refused) and verdict.code == "over_budget"
            work += understanding.chart.work if understanding else costs.MAX_WORK * spent
            if isinstance(verdict, Refused):
                waiting[:0] = verdict.tries[:2] if verdict.code == "ambiguous" else ()
            elif verdict.query not in seen:
                seen.add(verdict.query)
                with suppress(Unanswerable):
                    self._executor.run(verdict.query, 1)
                    yield each if each in refused.tries else self._wording.question(verdict.query)


def _printable(question: str) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    return question.encode("utf-8", "replace").decode("utf-8")
