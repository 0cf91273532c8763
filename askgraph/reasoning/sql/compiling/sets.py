"""Compiles a plan to the rows of its elements."""

from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Plan,
    Rank,
    This,
    Window,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import LOGIC, TESTS
from askgraph.reasoning.scopes import conjuncts, lift, restrict
from askgraph.reasoning.sql.compiling.rewriting import fans_out, narrowing
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation, Rows, Scope
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Term, big_literal, literal

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler


class Sets:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._catalog = compiler.catalog
        self._session = compiler.session

    def rows(self, plan: Plan, scope: Scope | None) -> Rows:
        """In a frame of their own. They have an owner unless the plan is closed."""
        if not is_closed(plan):
            return self.built(plan, scope)
        simpler, found = self._compiler.known.simplified(plan), self._compiler.shape(plan)
        if simpler != plan:
            return replace(self.rows(simpler, None), place=None)
        if found.sort == "value" and found.single:
            frame = Frame.of_one_row(self._session)
            value = self._compiler.scalars.term(plan, frame, None)
            return Rows(frame, value).with_element(value, unique=True)
        ranked = isinstance(_unfiltered(plan), Rank)
        if found.sort == "entity" and not ranked and self._compiler.known.ids(plan) is not None:
            frame, row = Frame.of_table(self._session, self._catalog.table(found.type or ""))
            frame.keep(self.member(row, plan))
            return Rows(frame, row)
        return self.built(plan, None)

    def distinct(self, plan: Plan, scope: Scope | None) -> Rows:
        return self.deduplicated(self.rows(plan, scope))

    def deduplicated(self, rows: Rows) -> Rows:
        if rows.unique:
            return rows
        element = self._compiler.identity(rows.element, rows.frame)
        frame, terms = rows.frame.relation((), by=[*rows.owners, element]).open(self._session)
        return Rows(frame, terms[-1], terms[0] if rows.owner else None)

    def each(self, plan: Plan, scope: Scope | None, unique: bool = True) -> tuple[Rows, Scope]:
        """The rows of a plan, and the scope in which each is the current element."""
        rows = self.distinct(plan, scope) if unique else self.rows(plan, scope)
        found = self._compiler.shape(plan, scope)
        domain = lift(plan, scope.domain if scope else None) if found.sort == "entity" else None
        return rows, Scope(rows.frame, rows.element, found.one(), narrowing(domain))

    def member(self, row: Term, plan: Plan) -> Sql | None:
        """The condition that a row is in a closed set, unless it always is."""
        plan = self._compiler.known.simplified(plan)
        if isinstance(plan, All | Group):
            return row.present
        ids = self._compiler.known.ids(plan)
        if ids is not None:
            return sql.among(row.key, [sql.integer(each) for each in ids])
        rows = self.rows(plan, None)
        return sql.within(row.key, rows.frame.select([rows.element.key]))

    def owners(self, scope: Scope | None) -> tuple[Rows, Scope | None]:
        """Each element that is ever current in a scope, once, as its own owner."""
        if scope is None:
            frame = Frame.of_one_row(self._session)
            return Rows(frame, literal(True)), None
        if scope.this.form == "row":
            frame, this = Frame.of_table(self._session, scope.this.table)
            frame.keep(self.member(this, scope.domain) if scope.domain else None)
        else:
            current = self.current(scope)
            frame, (this,) = scope.frame.relation((), by=[current]).open(self._session)
            frame.keep(this.present)
        return Rows(frame, this, this), replace(scope, frame=frame, this=this)

    def current(self, scope: Scope) -> Term:
        """The current element in the form that owners have."""
        return self._compiler.identity(scope.this, scope.frame)

    def built(self, plan: Plan, scope: Scope | None) -> Rows:
        compiler = self._compiler
        match plan:
            case All(type_name):
                return Rows(*Frame.of_table(self._session, self._catalog.table(type_name)))
            case Group():
                table = str(compiler.aggregates.grouping(plan).relation.source)
                return Rows(*Frame.of_table(self._session, table))
            case Const():
                return self._constants(plan)
            case This():
                return self.owners(scope)[0]
            case Follow(_, _, True):
                return self._closure(plan, scope)
            case Follow():
                return self._follow(plan, scope)
            case Explore():
                return compiler.explorer.rows(plan, scope)
            case Filter():
                return self._filter(plan, scope)
            case Rank():
                return compiler.ranks.rows(plan, scope)
            case Combine():
                return self._combine(plan, scope)
            case Members():
                return compiler.aggregates.members(plan, scope)
            case Apply(operator, operands) if operator not in (*TESTS, *LOGIC):
                rows, inner = self.owners(scope)
                terms = [compiler.scalars.term(each, rows.frame, inner) for each in operands]
                value = compiler.scalars.calculated(plan, terms, rows.frame)
                return rows.with_element(value, unique=compiler.shape(plan, scope).single)
            case Apply() | Aggregate() | Window():
                rows, inner = self.owners(scope)
                return rows.with_element(compiler.scalars.term(plan, rows.frame, inner), True)
            case Get() | Key() | Defined():
                rows, inner = self.each(plan.of, scope, unique=isinstance(plan, Defined))
                step = plan.body if isinstance(plan, Defined) else replace(plan, of=THIS)
                value = compiler.scalars.term(step, rows.frame, inner)
                return rows.with_element(
                    value, rows.unique and compiler.shape(plan.of, scope).single
                )

    def _constants(self, plan: Const) -> Rows:
        terms = [literal(value) for value in plan.values]
        numbers = [value for value in plan.values if isinstance(value, Decimal)]
        if numbers and (self._compiler.numbers.in_python or any(t.form == "big" for t in terms)):
            terms = list(map(big_literal, numbers))
        return self._stacked([Rows(Frame.of_one_row(self._session), term) for term in terms])

    def _stacked(self, sides: list[Rows]) -> Rows:
        spelt = [self._catalog.spelt(side.frame, side.element) for side in sides]
        elements = self._compiler.alike(spelt, [side.frame for side in sides])
        relations = [
            side.frame.relation([*side.owners, replace(element, respelt=True)])
            for side, element in zip(sides, elements, strict=True)
        ]
        both = Relation(sql.union(*(each.source for each in relations)), relations[0].terms)
        frame, terms = both.open(self._session)
        return Rows(frame, terms[-1], terms[0] if sides[0].owner else None, unique=False)

    def _follow(self, plan: Follow, scope: Scope | None) -> Rows:
        hop, table = plan.hop, self._catalog.table(plan.hop.end)
        if not hop.inverse:
            rows = self.rows(plan.of, scope)
            target = self._catalog.target(rows.frame, rows.element, hop)
            return rows.with_element(
                target, rows.unique and self._compiler.shape(plan.of, scope).single
            )
        if is_closed(plan.of) or (plan.of == THIS and scope):
            # The link already holds the id of the row it starts from, so that row is not joined.
            frame, row = Frame.of_table(self._session, table)
            of = (scope.domain or All(hop.start)) if scope and plan.of == THIS else plan.of
            # A link to no row matches no owner, and is in no set but that of all rows.
            checked = plan.of != THIS and isinstance(self._compiler.known.simplified(of), All)
            start = self._catalog.target(frame, row, hop.back(), checked)
            frame.keep(self.member(start, of))
            return Rows(frame, row, replace(start, nullable=False) if plan.of == THIS else None)
        rows = self.distinct(plan.of, scope)
        row = self._catalog.referrers(rows.frame, rows.element, hop)
        return Rows(rows.frame, row, rows.owner)

    def _closure(self, plan: Follow, scope: Scope | None) -> Rows:
        starts = self.distinct(plan.of, scope)
        seed = starts.frame.relation([*starts.owners, starts.element, self._typed(starts.element)])
        reached = Relation(f"_reached_{self._session.alias()}", seed.terms)
        frame, (*owner, origin, node) = reached.open(self._session)
        if is_closed(plan.of):
            # A walk ends at another start, whose own walk goes on: else a chain is quadratic.
            passed = sql.untrue(self.member(node, plan.of) or sql.boolean(True))
            frame.keep(sql.any_of((sql.binary(node.key, "=", origin.key), passed)))
        if plan.hop.inverse:
            onward = self._catalog.referrers(frame, node, plan.hop)
        else:
            onward = self._catalog.target(frame, node, plan.hop)
            frame.keep(onward.present)
        step = frame.relation([*owner, origin, self._typed(onward)])
        frame, (*owner, origin, node) = reached.open(self._session)
        frame.keep(sql.binary(node.key, "!=", origin.key))
        found = frame.relation((), by=[*owner, node])
        query = self._session.recursive(
            str(reached.source), seed.source, step.source, found.source, seed.forms
        )
        frame, terms = Relation(query, found.terms).open(self._session)
        return Rows(frame, terms[-1], terms[0] if owner else None)

    def _typed(self, row: Term) -> Term:
        """A key and a link to it may differ in type, which a recursive query does not allow."""
        return row.held_in([sql.cast(row.key, self._catalog.id_type(row.table))])

    def _filter(self, plan: Filter, scope: Scope | None) -> Rows:
        rows, inner = self.each(
            plan.of, scope, self._compiler.shape(plan.of, scope).sort == "value"
        )
        conditions = conjuncts(plan.where)
        simple = [each for each in conditions if not fans_out(each, self._catalog.schema)]
        for condition in simple:
            rows.frame.keep(self._compiler.conditions.of(condition, rows.frame, inner))
        if simple and is_closed(plan.of) and inner.shape.sort == "entity":
            inner = replace(inner, domain=restrict(plan.of, *simple))
        for condition in conditions:
            if condition not in simple:
                rows.frame.keep(self._compiler.conditions.of(condition, rows.frame, inner))
        return rows

    def _combine(self, plan: Combine, scope: Scope | None) -> Rows:
        swaps = plan.operator == "intersection" and is_closed(plan.left) and not is_closed(plan)
        if swaps and self._compiler.shape(plan.left).sort == "entity":
            plan = Combine(plan.operator, plan.right, plan.left)
        left = self._owned(plan.left, plan, scope)
        if plan.operator == "union":
            return self._stacked([left, self._owned(plan.right, plan, scope)])
        if left.element.form == "row" and is_closed(plan.right):
            shared = self.member(left.element, plan.right) or sql.boolean(True)
        else:
            right = self.rows(plan.right, scope)
            ours, theirs = self._compiler.alike(
                [left.element, right.element], [left.frame, right.frame]
            )
            others = right.frame.relation((), by=[*right.owners, theirs])
            keys = [*(left.owners if right.owner else ()), ours]
            shared = sql.not_null(left.frame.join(others, keys)[-1].key)
        left.frame.keep(shared if plan.operator == "intersection" else sql.untrue(shared))
        return replace(left, place=None)

    def _owned(self, side: Plan, whole: Plan, scope: Scope | None) -> Rows:
        """The rows of one side, repeated for each owner if only the other side has owners."""
        if is_closed(whole) or not is_closed(side):
            return self.rows(side, scope)
        rows, inner = self.owners(scope)
        return rows.with_element(self._compiler.scalars.term(side, rows.frame, inner), True)


def _unfiltered(plan: Plan) -> Plan:
    while isinstance(plan, Filter):
        plan = plan.of
    return plan
