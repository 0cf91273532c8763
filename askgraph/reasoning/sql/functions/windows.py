"""Windows. The database makes the groups and their values, and Python runs along them.

Groups are few beside rows, and their values may be quotients, which SQL cannot add exactly.
"""

from typing import TYPE_CHECKING, cast

from askgraph.reasoning.algebra.plan import Group, Key, Window
from askgraph.reasoning.algebra.windows import TIMELESS, Point, results
from askgraph.reasoning.sql.statements.frames import Relation, Scope
from askgraph.reasoning.sql.statements.numbers import is_quotient, uploaded
from askgraph.reasoning.sql.statements.terms import Term, read_all

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler


class Windows:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._found: dict[tuple[Window, Group], Relation] = {}

    def term(self, plan: Window, scope: Scope) -> Term:
        key = plan, cast(Group, scope.shape.grouping)
        if key not in self._found:
            self._found[key] = self._worked_out(*key)
        once = self._found[key], scope.this.key
        if once not in scope.frame.joined:
            scope.frame.joined[once] = scope.frame.join(self._found[key], [scope.this])
        return scope.frame.joined[once][-1]

    def _worked_out(self, plan: Window, grouping: Group) -> Relation:
        compiler, index = self._compiler, cast(Key, plan.along).index
        rows, scope = compiler.sets.each(grouping, None)
        value = compiler.scalars.term(plan.value, rows.frame, scope)
        keys = [
            compiler.aggregates.key(rows.frame, rows.element, at)
            for at in range(len(grouping.keys))
        ]
        along = keys.pop(index)
        read = [rows.element, rows.element if plan.function in TIMELESS else along, value]
        columns = [*(key.key for key in keys), *(part for term in read for part in term.columns)]
        points = []
        for cells in compiler.session.fetch(rows.frame.select(columns)):
            group, key, number = read_all(read, cells[len(keys) :])
            points.append(Point(group, tuple(cells[: len(keys)]), key, number))
        found = results(plan, scope.shape.keys[index].period, points)
        return uploaded(compiler.session, found, plan.function == "average" or is_quotient(value))
