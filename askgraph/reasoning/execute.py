"""Runs a query on a snapshot, with the same outcome whichever engine does the work."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

from askgraph.errors import AskgraphError
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.doubling import undoubled
from askgraph.reasoning.algebra.plan import THIS, Passage, Path, Project, Query, Tabular
from askgraph.reasoning.algebra.pooling import spelt_out
from askgraph.reasoning.algebra.shapes import column_shapes
from askgraph.reasoning.checks import unmixing
from askgraph.reasoning.checks.assumptions import Assumptions
from askgraph.reasoning.checks.blanks import Blanks
from askgraph.reasoning.checks.conflicts import Conflicts
from askgraph.reasoning.checks.duplicates import Duplicates
from askgraph.reasoning.checks.emptiness import emptied
from askgraph.reasoning.checks.facts import Facts
from askgraph.reasoning.checks.notes import Notes
from askgraph.reasoning.checks.reach import reads
from askgraph.reasoning.checks.units import Mix, Units
from askgraph.reasoning.engine import Engine, Inquiry, Probe, Select, Table, table, together
from askgraph.reasoning.graphs.closures import affordable
from askgraph.reasoning.memory.engine import MemoryEngine
from askgraph.reasoning.outcome import Column, Note, Outcome, Rows, Unanswerable
from askgraph.reasoning.scopes import Site, sites
from askgraph.reasoning.showing.cells import Presenter, columns
from askgraph.reasoning.showing.details import widened
from askgraph.reasoning.showing.quotation import Quotations
from askgraph.reasoning.showing.steps import Steps
from askgraph.reasoning.spelling import KeepingApart, as_stored, exactly

if TYPE_CHECKING:
    from askgraph.reasoning.sql.embedded import SqlEngine
    from askgraph.reasoning.sql.live.engine import LiveEngine

ENGINES = ("auto", "memory", "sql")
CROSSOVER = 10_000  # rows in all, up to which "auto" is the memory engine: see docs/performance.md


class Executor:
    """Safe to share between threads. Its methods raise `PlanError` and `Unanswerable`."""

    def __init__(self, snapshot: Snapshot | LiveSnapshot, engine: str = "auto") -> None:
        if engine not in ENGINES:
            raise AskgraphError(f"there is no engine {engine!r}; use {', '.join(ENGINES)}")
        self._schema = snapshot.schema
        self._snapshot = snapshot
        live = isinstance(snapshot, LiveSnapshot)
        if engine == "auto":
            small = sum(entity.rows for entity in self._schema.types) <= CROSSOVER
            engine = "memory" if small and not live else "sql"
        self._in_memory = engine == "memory"
        self._engine: Engine = _in_memory(snapshot) if self._in_memory else self._sql_engine
        self._apart = snapshot.apart if isinstance(snapshot, Snapshot) else frozenset()
        if self._apart:
            self._engine = KeepingApart(self._engine, self._apart)
        facts = Facts(self._engine, self._schema, lasting=not live)
        self._presenter = Presenter(snapshot)
        self._units = Units(facts)
        self._blanks = Blanks(self._schema, self._presenter)
        self._steps = Steps(self._schema, self._presenter)
        self._notes = Notes(facts, self._units, self._presenter)
        self._assumptions = Assumptions(self._schema)
        self._conflicts = self._duplicates = None
        if isinstance(snapshot, Snapshot) and any(each.sources for each in self._schema.types):
            self._conflicts, self._duplicates = Conflicts(snapshot), Duplicates(snapshot)

    def transaction(self) -> AbstractContextManager[object]:
        """Within it, the thread's queries share their work, and one state of the data.

        A server keeps its data still only if it can.
        """
        return nullcontext() if self._in_memory else self._sql_engine.sharing()

    def rows(self, query: Query) -> Rows:
        """Every row, without steps or notes."""
        if isinstance(query, Passage):
            return self.quotations.outcome(query, 0).rows
        query = self._spelt_out(query)
        with self._probe() as probe:
            probe.settle(affordable(self._sites(query), self._schema))
            self._settled(self._reads(query), probe)
            return self._rows(query, probe, explained=True)

    def run(self, query: Query, limit: int) -> Outcome:
        """The outcome with its first `limit` rows, or all of them for 0."""
        if isinstance(query, Passage):
            return self.quotations.outcome(query, limit)
        asked, query = query, self._spelt_out(query)
        with self._probe() as probe:
            places = self._sites(query)
            probe.settle(affordable(places, self._schema))
            read = self._reads(query)
            overlap_notes = self._settled(read, probe)
            if self._duplicates:
                overlap_notes += probe.settle(self._duplicates.of(read))
            # A path's steps are its links, so it needs them all.
            wanted = Select(query, None if isinstance(query, Path) else limit or None)
            parts: list[Inquiry[Any]] = [
                self._checked(wanted, places),
                columns(asked, self._units, self._presenter.wording),
                self._steps.of(places),
                self._notes.of(places),
            ]
            checked, (headings, unit_notes), steps, notes = probe.settle(together(parts))
            result = self._accepted(query, checked, probe, explained=True)
            if isinstance(query, Path):
                steps += self._steps.links(result)
                if self._conflicts:
                    overlap_notes += self._conflicts.settle(list(self._conflicts.along(result)))
            else:
                notes += probe.settle(emptied(query, result, self._presenter.wording))
            rows = self._presenter.rows(self._as_stored(query, result, probe))[: limit or None]
        return Outcome(
            headings,
            rows,
            result.count,
            steps,
            tuple(
                dict.fromkeys(
                    self._notes.of_pooled(asked)
                    + notes
                    + unit_notes
                    + overlap_notes
                    + self._assumptions.of(places)
                )
            ),
        )

    def check(self, query: Query) -> None:
        """Raises as `run` would, without the work of steps and notes."""
        if isinstance(query, Passage):
            self.quotations.outcome(query, 1)
            return
        query = self._spelt_out(query)
        with self._probe() as probe:
            probe.settle(affordable(self._sites(query), self._schema))
            self._settled(self._reads(query), probe)
            checked = probe.settle(self._checked(Select(query, 1), self._sites(query)))
            self._accepted(query, checked, probe, explained=False)

    def details(self, query: Query, limit: int) -> tuple[tuple[Column, ...], Rows] | None:
        """The first rows with the further columns that a person needs, if there are any."""
        wide = widened(query, self._units) if isinstance(query, Project) else None
        if wide is None:
            return None
        with self._probe() as probe:
            parts: list[Inquiry[Any]] = [
                columns(wide, self._units, self._presenter.wording),
                table(Select(self._spelt_out(wide), limit)),
            ]
            (headings, _), result = probe.settle(together(parts))
            return headings, self._presenter.rows(self._as_stored(spelt_out(wide), result, probe))

    def select(self, query: Tabular, limit: int | None) -> Table:
        """The bare rows, with no check of units, blanks or conflicts."""
        with self._probe() as probe:
            query = undoubled(spelt_out(query), self._schema)
            return self._as_stored(query, probe.settle(table(Select(query, limit))), probe)

    def sql(self, query: Query) -> str:
        """The statements with which the SQL engine finds the query's rows. It runs them."""
        column_shapes(query, self._schema)
        if isinstance(query, Passage):
            return self.sql(Project(query.about, (THIS,))) if query.about else "-- none"
        with closing(self._sql_engine.start()) as run:
            return run.script(exactly(self._spelt_out(query), self._apart))

    @cached_property
    def quotations(self) -> Quotations:
        if isinstance(self._snapshot, LiveSnapshot):
            raise Unanswerable("unsupported", "A live source has no documents.")
        return Quotations(self._snapshot, self.run, self.select)

    @cached_property
    def _sql_engine(self) -> "SqlEngine | LiveEngine":
        # Each engine's library takes a tenth of a second to import, so only the one in use is.
        if isinstance(self._snapshot, LiveSnapshot):
            from askgraph.reasoning.sql.live.engine import LiveEngine

            return LiveEngine(self._snapshot)
        from askgraph.reasoning.sql.embedded import SqlEngine

        return SqlEngine(self._snapshot)

    @contextmanager
    def _probe(self) -> Iterator[Probe]:
        try:
            with closing(self._engine.start()) as run:
                yield Probe(run)
        except RecursionError:
            message = "The question nests more deeply than the limit of Python's stack."
            raise Unanswerable("over_budget", message) from None

    def _spelt_out(self, query: Tabular) -> Tabular:
        column_shapes(query, self._schema)
        return undoubled(spelt_out(query), self._schema)

    def _as_stored(self, query: Query, result: Table, probe: Probe) -> Table:
        if isinstance(self._snapshot, LiveSnapshot):
            return result
        return as_stored(query, result, self._snapshot, probe)

    def _sites(self, query: Query) -> list[Site]:
        column_shapes(query, self._schema)
        return sites(query, self._schema)

    def _reads(self, query: Query) -> list[Site]:
        if not self._conflicts:
            return []
        column_shapes(query, self._schema)
        return reads(query, self._schema, self._conflicts.doubted)

    def _settled(self, read: list[Site], probe: Probe) -> list[Note]:
        if not self._conflicts:
            return []
        return self._conflicts.settle(probe.settle(self._conflicts.of(read)))

    def _rows(self, query: Query, probe: Probe, explained: bool) -> Rows:
        assert not isinstance(query, Passage)
        checked = probe.settle(self._checked(Select(query, None), self._sites(query)))
        return self._presenter.rows(self._accepted(query, checked, probe, explained))

    def _checked(self, wanted: Select, places: list[Site]) -> Inquiry[Table | Mix]:
        """The result, or the innermost place where the query mixes units."""
        parts: list[Inquiry[Any]] = [self._units.mix_in(wanted.query, places), table(wanted)]
        found: Table | Mix = next(filter(None, (yield from together(parts))))
        return found

    def _accepted(
        self, query: Tabular, result: Table | Mix, probe: Probe, explained: bool
    ) -> Table:
        if isinstance(result, Mix):
            if not explained:
                raise Unanswerable("mixed_units", "The values are in different units.")
            raise unmixing.refusal(
                result,
                query,
                self._units,
                self._presenter.wording,
                lambda narrowed: self._rows(narrowed, probe, explained=False),
            )
        if isinstance(query, Path):
            return result
        if reason := probe.settle(self._blanks.reason(query, result)):
            raise Unanswerable("no_data", reason)
        # The average of no rows is no row, rather than a row of blanks.
        if query.of is None and all(item is None for row in result.rows for item in row):
            return Table((), 0)
        return result


def _in_memory(snapshot: Snapshot | LiveSnapshot) -> MemoryEngine:
    if isinstance(snapshot, LiveSnapshot):
        raise AskgraphError("the memory engine would copy a live source's rows; use auto or sql")
    return MemoryEngine(snapshot)
