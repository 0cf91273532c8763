"""The state of compiling one question, shared by the parts that compile each kind of node.

A plan is compiled in one of three ways: as `Rows` (sets.py), as a `Term` beside the current
element of a frame (scalars.py), or as a condition on it (conditions.py). A plan of the current
element is never a correlated subquery: it is worked out for all elements at once, and joined back.
"""

from collections.abc import Sequence
from dataclasses import replace

from askgraph.reasoning.algebra.plan import Plan, is_closed
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.sql.catalog import Catalog
from askgraph.reasoning.sql.compiling.aggregates import Aggregates
from askgraph.reasoning.sql.compiling.conditions import Conditions
from askgraph.reasoning.sql.compiling.exploring import Explorer
from askgraph.reasoning.sql.compiling.known import Known
from askgraph.reasoning.sql.compiling.ranks import Ranks
from askgraph.reasoning.sql.compiling.scalars import Scalars
from askgraph.reasoning.sql.compiling.sets import Sets
from askgraph.reasoning.sql.functions.windows import Windows
from askgraph.reasoning.sql.session import Session
from askgraph.reasoning.sql.statements.frames import Frame, Scope
from askgraph.reasoning.sql.statements.numbers import Numbers, as_big
from askgraph.reasoning.sql.statements.terms import Term, as_day, as_text


class Compiler:
    def __init__(self, catalog: Catalog, session: Session) -> None:
        self.catalog = catalog
        self.session = session
        self.numbers = Numbers()
        self.known = Known(self)
        self.sets = Sets(self)
        self.scalars = Scalars(self)
        self.conditions = Conditions(self)
        self.aggregates = Aggregates(self)
        self.windows = Windows(self)
        self.ranks = Ranks(self)
        self.explorer = Explorer(self)
        self._shapes: dict[tuple[Plan, Shape | None], Shape] = {}

    def shape(self, plan: Plan, scope: Scope | None = None) -> Shape:
        key = plan, None if scope is None or is_closed(plan) else scope.shape
        if key not in self._shapes:
            self._shapes[key] = shape(plan, self.catalog.schema, key[1])
        return self._shapes[key]

    def identity(self, term: Term, frame: Frame) -> Term:
        """The term in a form that can be grouped by and joined on."""
        return as_big(term, frame) if term.form == "ratio" else term

    def alike(self, terms: Sequence[Term], frames: Sequence[Frame]) -> list[Term]:
        """Terms of one kind, each in its own frame, in one form that can be joined on."""
        forms = {term.form for term in terms}
        if forms & {"number", "ratio", "big"}:
            numbers = self.numbers.alike(terms, frames)
            quotient = any(term.quotient for term in numbers)
            return [replace(term, quotient=quotient) for term in numbers]
        if len(forms) == 1:
            return list(terms)
        return list(map(as_day if "date" in forms else as_text, terms))
