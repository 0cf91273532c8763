"""Compiles aggregates and groups. All the aggregates over one set share one pass over it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Group,
    Members,
    Plan,
    Query,
    bound_parts,
    free_parts,
    is_closed,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.sql.compiling.known import FEW, SAMPLE, Summary
from askgraph.reasoning.sql.compiling.reduction import Measure, or_zero, reduced
from askgraph.reasoning.sql.compiling.rewriting import (
    covers,
    grouping_of,
    member_conditions,
    split_at_fan_out,
    starts_with_hop,
)
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation, Rows, Scope, plain
from askgraph.reasoning.sql.statements.terms import Term, read_all

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler

_NEARBY = 20_000  # row ids


@dataclass(frozen=True)
class Totals:
    """A stored relation: its keys, a count of rows, a kept group's first row, and `plans`."""

    relation: Relation
    plans: list[Aggregate]
    domain: Plan | None = None

    def pick(self, plan: Aggregate, terms: Sequence[Term]) -> Term:
        return terms[self.plans.index(plan) - len(self.plans)]


class Aggregates:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._session = compiler.session
        self._expected: dict[object, list[Aggregate]] = defaultdict(list)
        self._groupings: dict[Group, Totals] = {}
        self._grouped: dict[Plan, Group] = {}
        self._group_tables: dict[str, Group] = {}
        self._totals: dict[tuple[str, Plan], list[Totals]] = defaultdict(list)
        self._peers: dict[tuple[Aggregate, bool], Relation] = {}
        self._under_way: list[Plan] = []  # sets whose pass is being compiled

    def expect(self, node: Plan | Query, grouping: Group | None = None) -> None:
        """Notes the aggregates in a plan, so that each is worked out with the first on its set."""
        if isinstance(node, Aggregate) and not node.within:
            rest = split_at_fan_out(node, self._compiler.catalog.schema)[1]
            assert isinstance(rest, Aggregate)
            if grouping and member_conditions(node.of) is not None:
                self._expected[Members(THIS), grouping].append(node)
            elif is_closed(node.of):
                self._expected[self._compiler.known.simplified(node.of)].append(node)
            else:
                self._expected[rest.of if starts_with_hop(rest.of) else (rest.of, grouping)].append(
                    rest
                )
        if isinstance(node, Group):
            self._grouped[self._compiler.known.simplified(node.of)] = node
        of = next(free_parts(node), None)
        for part in free_parts(node):
            self.expect(part, grouping)
        for part in bound_parts(node):
            self.expect(part, grouping_of(of) if of and of != THIS else grouping)

    def summarise(self, plan: Plan) -> None:
        """Makes known the summary of a closed set, from its groups if they are needed anyway."""
        groups = plan.of if isinstance(plan, Members) else self._grouped.get(plan)
        grouping = grouping_of(groups) if groups else None
        waits = grouping is None or grouping in self._under_way or self._expected[plan]
        cheap = self._session.keeps_steps and not waits
        if not (cheap and groups and grouping and self._summarise_groups(plan, groups, grouping)):
            self.summarise_closed(Aggregate("count", plan))

    def _summarise_groups(self, plan: Plan, groups: Plan, grouping: Group) -> bool:
        """Of the members of `groups`, which are some or all of those of `grouping`."""
        compiler = self._compiler
        element = compiler.shape(grouping.of)
        if not all(shape(key, compiler.catalog.schema, element).single for key in grouping.keys):
            return False
        kept = compiler.sets.distinct(groups, None)
        counts, firsts = self._columns(kept.frame, kept.element)[len(grouping.keys) :][:2]
        [(size, lowest)] = self._session.fetch(
            kept.frame.select([sql.call("sum", counts.key), sql.call("min", firsts.key)])
        )
        first: list[int] = []
        if size:
            # The first few rows mostly lie close together, and a range of ids is quick to read.
            rows = compiler.sets.distinct(plan, None)
            rows.frame.keep_ids(rows.element, lowest, _NEARBY)
            ids = sql.call("min", rows.element.key, sql.integer(FEW))
            [(first,)] = self._session.fetch(rows.frame.select([ids]))
        if len(first) < min(size or 0, SAMPLE):
            return False
        compiler.known.summaries[plan] = Summary(size or 0, first)
        return True

    def summarise_closed(self, plan: Aggregate) -> None:
        """Makes known the value of an aggregate, of those like it, and the summary of their set."""
        known, of = self._compiler.known, self._compiler.known.simplified(plan.of)
        rows, scope = self._compiler.sets.each(of, None)
        waiting = [each for each in self._expected[of] if each not in known.values]
        plans = self._companions(plan, of, waiting, scope)
        with self._passing_over(of):
            measures = [self._measure(each, scope) for each in plans]
        terms = len(measures)
        listed = rows.element.form == "row" and self._session.dialect.lowest_ids
        # On a server ids can be costly to make, and evidence asks for a count in any case.
        listed &= self._session.keeps_steps or plan.value is None
        if listed and of not in known.summaries and self._is_flat(plan, scope):
            first = plain(sql.call("min", rows.element.key, sql.integer(FEW)))
            measures += [Measure("count"), Measure("given", first)]
        relation = reduced(rows.frame, (), measures, self._compiler.numbers)
        found = self._session.fetch(relation.source)
        [cells] = self._compiler.catalog.respell(relation.terms, found)
        known.values.update(zip(plans, read_all(relation.terms[:terms], cells), strict=True))
        if len(measures) > terms:
            known.summaries[of] = Summary(cells[-2], list(map(int, cells[-1] or ())))

    def grouping(self, plan: Group) -> Totals:
        if plan not in self._groupings:
            with self._passing_over(plan):
                self._groupings[plan] = self._group(plan)
            self._group_tables[str(self._groupings[plan].relation.source)] = plan
        return self._groupings[plan]

    def _group(self, plan: Group) -> Totals:
        rows, scope = self._compiler.sets.each(plan.of, None)
        keys = self._keys(plan.keys, scope)
        waiting = dict.fromkeys(self._expected[Members(THIS), plan])
        plans = [each for each in waiting if self._is_flat(each, scope) and plan not in walk(each)]
        measures = [Measure("count")]
        if self._session.keeps_steps:
            measures.append(Measure("minimum", rows.element))
        for each in plans:
            tests = member_conditions(each.of) or ()
            where = [self._compiler.conditions.of(test, rows.frame, scope) for test in tests]
            measure = self._measure(each, scope)
            measures.append(measure._replace(where=sql.all_of(where)) if where else measure)
        relation = reduced(rows.frame, keys, measures, self._compiler.numbers, ids=True)
        return Totals(relation.stored(self._session, "size"), plans)

    def key(self, frame: Frame, group: Term, index: int) -> Term:
        return self._columns(frame, group)[index].only_where(group.guard)

    def members(self, plan: Members, scope: Scope | None) -> Rows:
        groups = self._compiler.sets.rows(plan.of, scope)
        grouping = self._group_tables[groups.element.table]
        keys = self._columns(groups.frame, groups.element)[: len(grouping.keys)]
        wanted = groups.frame.relation([*keys, *groups.owners])
        rows, inner = self._compiler.sets.each(grouping.of, None)
        own = self._keys(grouping.keys, inner)
        joined = rows.frame.join(wanted, own, outer=False, blanks=True)
        once = plan.of == THIS or all(
            self._compiler.shape(key, inner).single for key in grouping.keys
        )
        return Rows(
            rows.frame, rows.element, joined[-1] if groups.owner else None, once and groups.unique
        )

    def term(self, plan: Aggregate, scope: Scope) -> Term:
        """An aggregate that depends on the current element."""
        if plan.within:
            return self._among_peers(plan, scope)
        grouping = self._group_tables.get(scope.this.table)
        if grouping and plan in self._groupings[grouping].plans:
            return self._groupings[grouping].pick(plan, self._columns(scope.frame, scope.this))
        if grouping and plan == Aggregate("count", Members(THIS)):
            return self._columns(scope.frame, scope.this)[len(grouping.keys)]
        lead, rest = split_at_fan_out(plan, self._compiler.catalog.schema)
        assert isinstance(rest, Aggregate)
        scope = self._compiler.scalars.bound(lead, scope)
        current, totals = self._compiler.sets.current(scope), self._totals_for(rest, scope)
        once = totals.relation, current.key
        if once not in scope.frame.joined:
            scope.frame.joined[once] = scope.frame.join(totals.relation, [current])
        terms = scope.frame.joined[once]
        return _joined_back(rest, totals.pick(rest, terms), terms[1])

    def _totals_for(self, plan: Aggregate, scope: Scope) -> Totals:
        # Owners that are values come from one frame, so their totals serve no other.
        made = self._totals[scope.this.table, plan.of] if scope.this.form == "row" else []
        for totals in made:
            if plan in totals.plans and self._serves(totals, scope.domain):
                return totals
        rows, inner = self._compiler.sets.each(plan.of, scope)
        grouping = self._group_tables.get(scope.this.table)
        waiting = self._expected[plan.of] if starts_with_hop(plan.of) else []
        plans = self._companions(
            plan, plan.of, self._expected[plan.of, grouping] if grouping else waiting, inner
        )
        with self._passing_over(plan.of):
            measures = [Measure("count"), *(self._measure(each, inner) for each in plans)]
        rows.admit_blank_owners()
        relation = reduced(rows.frame, rows.owners, measures, self._compiler.numbers)
        every = scope.this.form == "row" and scope.domain is None
        with self._session.for_every_row(len(measures)) if every else nullcontext():
            made.append(Totals(relation.stored(self._session), plans, scope.domain))
        return made[-1]

    def _serves(self, totals: Totals, domain: Plan | None) -> bool:
        if self._session.keeps_steps or domain in (None, totals.domain):
            return covers(totals.domain, domain)
        # They would be worked out again, for far more elements than the few that are wanted.
        few = domain and self._compiler.known.ids(domain) is not None
        return covers(totals.domain, domain) and not few

    def _among_peers(self, plan: Aggregate, scope: Scope) -> Term:
        compiler = self._compiler
        rows, inner = compiler.sets.each(plan.of, None)
        flat = all(compiler.shape(key, inner).single for key in plan.within)
        owners, asking = (None, scope) if flat else compiler.sets.owners(scope)
        assert asking is not None
        pairs = [
            compiler.alike(pair, (rows.frame, asking.frame))
            for pair in zip(
                self._keys(plan.within, inner), self._keys(plan.within, asking), strict=True
            )
        ]
        by, own = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        if owners:
            # With several keys, an element is read once however many of them it shares.
            wanted = owners.frame.relation([*own, owners.element])
            owner = rows.frame.join(wanted, by, outer=False, blanks=True)[-1]
            rows = compiler.sets.deduplicated(Rows(rows.frame, rows.element, owner, unique=False))
            inner = replace(inner, frame=rows.frame, this=rows.element)
            by, own = rows.owners, [compiler.sets.current(scope)]
        reusable = flat and scope.this.table == inner.this.table != ""
        like = plan, compiler.numbers.in_python  # which decides the form of a key
        relation = self._peers.get(like) if reusable else None
        if relation is None:
            measures = [Measure("count"), self._measure(plan, inner)]
            relation = reduced(rows.frame, by, measures, compiler.numbers).stored(self._session)
            if reusable:
                self._peers[like] = relation
        *_, size, value = scope.frame.join(relation, own, blanks=True)
        return _joined_back(plan, value, size)

    def _companions(
        self, plan: Aggregate, of: Plan, others: list[Aggregate], scope: Scope
    ) -> list[Aggregate]:
        """The aggregate, and those of the others that can share its pass."""
        if of in self._under_way or not self._is_flat(plan, scope):
            return [plan]
        return [each for each in dict.fromkeys([plan, *others]) if self._is_flat(each, scope)]

    @contextmanager
    def _passing_over(self, of: Plan) -> Iterator[None]:
        """One aggregate may need another of the same pass, as sum(x / sum(x)) does."""
        self._under_way.append(of)
        try:
            yield
        finally:
            self._under_way.pop()

    def _is_flat(self, plan: Aggregate, scope: Scope) -> bool:
        """Whether reading its value leaves the frame with a row for each element."""
        return plan.value is None or self._compiler.shape(plan.value, scope).single

    def _measure(self, plan: Aggregate, scope: Scope) -> Measure:
        value, against = (
            self._compiler.scalars.term(each, scope.frame, scope) if each else None
            for each in (plan.value, plan.against)
        )
        return Measure(plan.function, value, against=against)

    def _keys(self, keys: Sequence[Plan], scope: Scope) -> list[Term]:
        terms = [self._compiler.scalars.term(key, scope.frame, scope) for key in keys]
        return [self._compiler.identity(term, scope.frame) for term in terms]

    def _columns(self, frame: Frame, group: Term) -> list[Term]:
        relation = self._groupings[self._group_tables[group.table]].relation
        return relation.at(frame.row(group), group.nullable)


def _joined_back(plan: Aggregate, value: Term, size: Term) -> Term:
    """An owner with no elements has no row of totals, but its count and its sum are 0."""
    return or_zero(value, sql.is_null(size.key)) if plan.function in ("count", "sum") else value
