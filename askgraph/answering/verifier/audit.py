"""Sets an answer's rows, steps and citations against what the recount makes of the cells."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path as Folder
from typing import Any

from askgraph.answering.browsing import evidence
from askgraph.answering.reader import Reader
from askgraph.answering.reply.model import Evidence, Reply
from askgraph.answering.verifier.findings import Findings, counted, quoted
from askgraph.answering.verifier.quotes import check_passages
from askgraph.answering.verifier.recount.cells import MAX_ROWS, Cells, Held, TooLargeError
from askgraph.answering.verifier.recount.evaluator import Evaluator
from askgraph.answering.verifier.recount.sums import Bunch, Row, order, rounded, same, written
from askgraph.reasoning.algebra.doubling import undoubled
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Passage,
    Path,
    Plan,
    Project,
    Query,
    Tabular,
    is_closed,
    walk,
)
from askgraph.reasoning.algebra.pooling import spelt_out
from askgraph.reasoning.algebra.shapes import PlanError, shape
from askgraph.reasoning.algebra.values import Cell, Entity, as_edge, entity_of
from askgraph.reasoning.engine import Item, Probe, Request, Sample, Table
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.scopes import sites
from askgraph.reasoning.showing.cells import Presenter
from askgraph.reasoning.showing.steps import Steps
from askgraph.reasoning.spelling import exactly


class Audit:
    def __init__(
        self, reader: Reader, held: Held, findings: Findings, folder: Folder | None = None
    ) -> None:
        self._folder = folder
        self._reader = reader
        self._schema = reader.snapshot.schema
        self._findings = findings
        self._snapshot = reader.copy_for("a recount")
        self._evaluator = Evaluator(Cells(self._snapshot, held), self._shortlist)
        self._presenter = Presenter(reader.snapshot)

    def run(self, query: Query, saved: Reply, fresh: Reply) -> None:
        """`fresh` is the engine's reply to the query, which `saved` has been found to match."""
        query = exactly(undoubled(query, self._schema), self._snapshot.apart)
        if not isinstance(query, Passage):
            self._attempt("rows", partial(self._rows, query, fresh))
            self._attempt("steps", partial(self._steps, query, fresh))
        else:
            self._passages(query, fresh)
        for place, step in enumerate(saved.steps):
            where = f"steps[{place}].evidence"
            if step.evidence.plan is not None:
                self._attempt(where, partial(self._evidence, where, step.evidence))
        for name in self._evaluator.unscanned:
            plural = self._schema.by_name[name].plural
            self._findings.skip(
                "rows",
                f"there are over {MAX_ROWS:,} {plural}, so those that the engine chose were "
                "tested, and the rest were not searched again",
            )

    def _passages(self, query: Passage, reply: Reply) -> None:
        about = None
        if query.about:
            # Each passage has a step, after those that find whose it is.
            whose = reply.model_copy(update={"steps": reply.steps[: -len(reply.rows)]})
            self._attempt("steps", partial(self._steps, Project(query.about, (THIS,)), whose))
            with suppress(TooLargeError, Unanswerable):  # the attempt above has reported it
                about = self._members(query.about)
        check_passages(self._reader, reply, query.words, about, self._folder, self._findings)

    def _attempt(self, where: str, check: Callable[[], str]) -> None:
        before = len(self._findings.problems)
        try:
            done = check()
        except (TooLargeError, Unanswerable) as error:
            self._findings.skip(where, f"run again, but not recomputed: {error}")
        except PlanError as error:
            self._findings.doubt(where, str(error))
        else:
            if len(self._findings.problems) == before:
                self._findings.checked.append(f"{where}: {done}")

    def _shortlist(self, plan: Plan) -> Sequence[int]:
        count, ids = evidence.row_ids(self._reader, plan, MAX_ROWS)
        if count > MAX_ROWS:
            raise TooLargeError(f"it reads {count:,} rows, over the limit of {MAX_ROWS:,}")
        return ids

    def _rows(self, query: Tabular, reply: Reply) -> str:
        lines = self._evaluator.table(query)
        if isinstance(query, Project) and query.of is None:
            lines = [line for line in lines if any(each is not None for each in line)]
        if len(lines) != reply.row_count:
            self._differ("row_count", reply.row_count, len(lines))
        rows = self._presenter.rows(self._table(lines, len(reply.rows)))
        for place, (given, due) in enumerate(zip(reply.rows, rows, strict=False)):
            for column, pair in enumerate(zip(given, due, strict=True)):
                if not _agree(*pair):
                    self._differ(f"rows[{place}][{column}]", *pair)
        return f"{counted(len(rows), 'row')} recomputed from the cells"

    def _steps(self, query: Tabular, reply: Reply) -> str:
        """Which steps there are is the reasoner's to say. Every value in them is the recount's."""
        steps, query = Steps(self._schema, self._presenter), spelt_out(query)
        due = Probe(self).settle(steps.of(sites(query, self._schema)))
        if isinstance(query, Path):
            due += steps.links(self._table(self._evaluator.table(query), None))
        if len(due) != len(reply.steps):
            self._differ("steps", reply.steps, due)
            return ""
        for place, (given, step) in enumerate(zip(reply.steps, due, strict=True)):
            if not _agree(given.value, step.value):
                self._differ(f"steps[{place}].value", given.value, step.value)
            cited = [(x.source, x.locator) for x in given.evidence.rows]
            if cited != [(x.source, x.locator) for x in step.evidence.rows]:
                self._findings.problem(f"steps[{place}].evidence", "other rows support the step")
        for part in dict.fromkeys(walk(query)):
            if isinstance(part, Aggregate) and is_closed(part):
                self._aggregate(part, reply)
        return f"{counted(len(due), 'value')} recomputed from the cells"

    def _aggregate(self, plan: Aggregate, reply: Reply) -> None:
        """An aggregate of rows must have a step that cites just the rows that it reads."""
        if shape(plan.of, self._schema).sort != "entity":
            return
        value = self._presenter.cell(self._item(next(iter(self._evaluator.of(plan)), None)))
        for step in reply.steps:
            if step.evidence.plan is not None and _agree(step.value, value):
                cited, _ = evidence.read_evidence(step.evidence.plan, self._schema)
                with suppress(TooLargeError):
                    if cited == plan.of or self._members(cited) == self._members(plan.of):
                        return
        self._findings.problem("steps", f"no step cites the rows whose {plan.function} is taken")

    def _evidence(self, where: str, given: Evidence) -> str:
        page = evidence.expand(self._reader, given.plan, limit=max(len(given.rows), 1))
        if page.count != given.count:
            self._differ(f"{where}.count", given.count, page.count)
        plan, type_name = evidence.read_evidence(given.plan, self._schema)
        members = [row.id for row in self._members(plan)]
        if evidence.row_ids(self._reader, plan, MAX_ROWS) != (len(members), members[:MAX_ROWS]):
            self._findings.problem(where, "the engine's rows are not those that meet its plan")
        known = Counter((row.citation.source, row.citation.locator) for row in page.rows)
        cited = [(row.source, row.locator) for row in given.rows]
        if Counter(cited) - known:
            # An earlier release may have had another key, and so have cited other rows first.
            known = Counter(self._snapshot.cite(type_name, members))
        if members and not cited:
            self._findings.problem(f"{where}.rows", "is empty")
        for place, row in enumerate(cited):
            known[row] -= 1
            if known[row] < 0:
                message = f"{quoted(', '.join(row))} is repeated, or is not behind the step"
                self._findings.problem(f"{where}.rows[{place}]", message)
        return f"{counted(len(members), 'row')} expanded and tested, {len(cited)} cited"

    def _members(self, plan: Plan) -> list[Row]:
        return sorted(self._evaluator.of(exactly(plan, self._snapshot.apart)))

    def _differ(self, where: str, given: object, due: object) -> None:
        self._findings.problem(where, f"is {quoted(given)}, but the cells give {quoted(due)}")

    def fetch(self, requests: Sequence[Request]) -> list[Table]:
        """With `close`, this lets the recount stand in for an engine's run."""
        return [
            self._sample(each)
            if isinstance(each, Sample)
            else self._table(self._evaluator.table(each.query), each.limit)
            for each in requests
        ]

    def close(self) -> None:
        """There is nothing to free."""

    def _sample(self, request: Sample) -> Table:
        elements = sorted(self._evaluator.of(request.plan), key=order)
        return self._table([(each,) for each in elements], request.limit)

    def _table(self, lines: list[tuple[Any, ...]], limit: int | None) -> Table:
        return Table(tuple(tuple(map(self._item, line)) for line in lines[:limit]), len(lines))

    def _item(self, element: Any) -> Item:
        if isinstance(element, Row):
            return self._entity(element)
        if isinstance(element, Fraction):
            return written(element)
        item: Item = None if isinstance(element, Bunch) else element
        return item

    def _entity(self, row: Row) -> Entity:
        entity, cells = self._schema.by_name[row.type], self._evaluator.cells
        names = filter(None, (entity.naming, *entity.key))
        found = entity_of(entity, row.id, {name: cells.stored(row, name) for name in names})
        hops = self._schema.edges.get(row.type, ())
        return as_edge(
            found, entity, [self._entity(x) for hop in hops for x in cells.neighbours(row, hop)]
        )


def _agree(given: Cell, due: Cell) -> bool:
    if type(given) in (int, Decimal) and type(due) in (int, Decimal):
        exact = Fraction(due or 0)
        # A quotient is shown rounded even where its digits would end.
        return Fraction(given or 0) in (exact, rounded(exact))
    return isinstance(given, bool) == isinstance(due, bool) and bool(same(given) == same(due))
