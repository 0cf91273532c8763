"""Reads a question to one query, or to the reason why there is none."""

from contextlib import AbstractContextManager, suppress
from datetime import date

from askgraph.answering.premises import broken_premise, named_in
from askgraph.answering.quoting.quoter import Quoter
from askgraph.answering.refusing.diagnosis import declined, diagnose, reconsidered, with_rebuilt
from askgraph.answering.survivor import Survivors, chosen
from askgraph.answering.verdict import Chosen, Refused
from askgraph.errors import AskgraphError
from askgraph.graph.live.connection import SECONDS, QueryTimeout
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.plan import (
    Aggregate,
    All,
    Filter,
    Follow,
    Members,
    Query,
    walk,
)
from askgraph.reasoning.execute import Executor
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.wording import Wording
from askgraph.reasoning.wording.reader import ExactReader
from askgraph.retrieval.names.live import LiveNames
from askgraph.retrieval.names.snapshot import NameIndex
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Earlier
from askgraph.router.meaning.world import World
from askgraph.router.parser import budget
from askgraph.router.parser.context import OverBudgetError
from askgraph.router.understand import Understanding, understand

MAX_LENGTH = 1000
_UNREAD = ("unknown_term", "unknown_entity", "unsupported")


class Reader:
    """All that is needed to read and run questions about one snapshot."""

    def __init__(self, snapshot: Snapshot | LiveSnapshot, engine: str = "auto") -> None:
        self.snapshot = snapshot
        self.live = isinstance(snapshot, LiveSnapshot)
        lookup = LiveNames(snapshot) if isinstance(snapshot, LiveSnapshot) else NameIndex(snapshot)
        self.world = World(snapshot.schema, lookup)
        self.executor = Executor(snapshot, engine)
        self.wording = Wording(snapshot.schema)
        self._exact = ExactReader(snapshot.schema, self.world.definitions)
        self.survivors = Survivors(self.world, self.executor, self.wording)
        self._quoter = (
            None if self.live else Quoter(self.world, self.executor, self._phrase, self._exact.read)
        )

    def transaction(self) -> AbstractContextManager[object]:
        """Within it, the thread sees one state of the data, if the source can keep one still."""
        return self.executor.transaction()

    def copy_for(self, purpose: str) -> Snapshot:
        """The snapshot with its rows. Raises `AskgraphError` for a live source."""
        if isinstance(self.snapshot, LiveSnapshot):
            raise AskgraphError(f"A live source's rows are not copied, as {purpose} would need.")
        return self.snapshot

    def read(
        self, question: str, today: date, why: bool = True, earlier: Earlier | None = None
    ) -> tuple[Chosen | Refused, Understanding | None]:
        """Without `why`, no work goes into the reason for a refusal.

        With `earlier`, the question is read as a follow-up to it.
        """
        if budget.is_spent():
            return Refused("over_budget", "The call has used up its steps of parsing."), None
        try:
            verdict, understanding = self._read_confirmed(question, today, why, earlier)
            if isinstance(self.snapshot, LiveSnapshot) and isinstance(verdict, Chosen):
                assert isinstance(self.world.lookup, LiveNames)
                verdict = broken_premise(self.snapshot, self.world.lookup, verdict.query) or verdict
        except QueryTimeout:
            limit = f"the limit of {SECONDS:g} seconds"
            message = f"Looking up names and keys passed {limit}. Hide large tables or columns."
            return Refused("over_budget", message), None
        return verdict, understanding

    def _read_confirmed(
        self, question: str, today: date, why: bool, earlier: Earlier | None
    ) -> tuple[Chosen | Refused, Understanding | None]:
        """A server's views are checked for new names only if the plan uses one, or has none."""
        lookup, schema = self.world.lookup, self.snapshot.schema
        if not isinstance(lookup, LiveNames):
            return self._read(question, today, why, earlier)
        with self.transaction():
            lookup.index.spare_views()
            while True:
                verdict, understanding = self._read(question, today, why, earlier)
                used = (
                    named_in(verdict.query, schema)
                    if isinstance(verdict, Chosen)
                    else schema.by_name
                )
                if not lookup.index.confirm(used):
                    return verdict, understanding

    def _read(
        self, question: str, today: date, why: bool, earlier: Earlier | None
    ) -> tuple[Chosen | Refused, Understanding | None]:
        exact = None if earlier else self._exact.read(question)
        if exact is not None and not _counts_lines(self.world, exact):
            return self.survivors.check(question, exact), None
        if len(question) > MAX_LENGTH:
            return Refused(
                "over_budget", f"A question may have {MAX_LENGTH} characters at most."
            ), None
        try:
            understanding = understand(self.world, question, today, earlier)
            refused = declined(self.world, question, bool(understanding.rivals))
            if refused and not (
                earlier and understanding.rivals
            ):  # "add their phones" writes nothing
                return refused, understanding
            verdict = self._from_tables(question, understanding, today, why)
            quoter = None if earlier else self._quoter
            if quoter and isinstance(verdict, Refused) and verdict.code in _UNREAD:
                with suppress(OverBudgetError):
                    verdict = quoter.verdict(question, today, understanding, verdict)
            return verdict, understanding
        except (OverBudgetError, RecursionError):
            limits = f"{costs.MAX_TOKENS} words and {costs.MAX_WORK} steps of parsing"
            return Refused(
                "over_budget", f"The question passes the limit of {limits}. Split it."
            ), None
        except Unanswerable as error:
            return Refused(error.code, error.message), None

    def read_for_follow_up(
        self, question: str, today: date
    ) -> tuple[Chosen | Refused, Understanding | None]:
        """As `read`. A question taken word for word gets the grammar's like reading, if any."""
        verdict, understanding = self.read(question, today, why=False)
        if isinstance(verdict, Chosen) and understanding is None:
            with suppress(OverBudgetError, RecursionError):
                parsed = understand(self.world, question, today)
                for reading in parsed.readings:
                    if reading.value == verdict.query:
                        return chosen(reading), parsed
        return verdict, understanding

    def _from_tables(
        self, question: str, understanding: Understanding, today: date, why: bool
    ) -> Chosen | Refused:
        if not understanding.rivals:
            unread = Refused("unsupported", "The question has no reading.")
            return diagnose(self.world, question, understanding, today) if why else unread
        verdict = self.survivors.settle(question, understanding)
        if why and isinstance(verdict, Refused) and verdict.code == "unknown_entity":
            return reconsidered(self.world, question, understanding.mentions, verdict)
        if why and isinstance(verdict, Refused) and verdict.code == "type_mismatch":
            return with_rebuilt(self.world, question, understanding.mentions, verdict)
        return verdict

    def _phrase(self, text: str, today: date) -> Chosen | Refused:
        return self._from_tables(text, understand(self.world, text, today), today, why=False)


def _counts_lines(world: World, query: Query) -> bool:
    """Where several rows make one order, "How many orders are there?" must not count the rows."""
    types = {node.type for node in walk(query) if isinstance(node, All)}
    for node in walk(query):
        rows = node.of if isinstance(node, Aggregate) and node.function == "count" else None
        while isinstance(rows, Filter):
            rows = rows.of
        counted = {rows.hop.end} if isinstance(rows, Follow) else set()
        counted |= {rows.type} if isinstance(rows, All) else set()
        if any(map(world.repeated_id, types if isinstance(rows, Members) else counted)):
            return True
    return False
