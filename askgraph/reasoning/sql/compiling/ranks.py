"""Compiles a ranking, once, to a stored step of the elements that it keeps."""

from dataclasses import replace
from typing import TYPE_CHECKING

from askgraph.reasoning.algebra.plan import THIS, Aggregate, Plan, Rank, is_closed
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation, Rows, Scope, plain
from askgraph.reasoning.sql.statements.terms import Term

if TYPE_CHECKING:
    from askgraph.reasoning.sql.compiling.compiler import Compiler

_SPARE = 200  # rows taken past the last place, in the hope that they hold all its ties


class Ranks:
    def __init__(self, compiler: "Compiler") -> None:
        self._compiler = compiler
        self._session = compiler.session
        self._stored: dict[tuple[Rank, str, Plan | None], Relation] = {}

    def rows(self, plan: Rank, scope: Scope | None) -> Rows:
        scope = None if is_closed(plan) else scope
        key = (plan, scope.this.table, scope.domain) if scope else (plan, "", None)
        if key not in self._stored or (scope and scope.this.form != "row"):
            self._stored[key] = self._ranked(plan, scope)
        frame, terms = self._stored[key].open(self._session)
        owner = terms.pop(0) if scope else None
        element, place, *score = terms
        return Rows(frame, element, owner, place=place, score=next(iter(score), None))

    def _ranked(self, plan: Rank, scope: Scope | None) -> Relation:
        compiler = self._compiler
        rows, inner = compiler.sets.each(plan.of, scope)
        frame, by = rows.frame, plan.by
        if not compiler.shape(by, inner).single:
            by = Aggregate("maximum" if plan.descending else "minimum", THIS, by)
        value = compiler.numbers.sortable(compiler.scalars.term(by, frame, inner), frame)
        frame.keep(value.present)
        score = value if value.form in ("number", "boolean") else plain(value.key)
        element = compiler.identity(rows.element, frame)
        shown = value.form == "number" and by == plan.by and not plan.within
        within = [compiler.scalars.term(key, frame, inner) for key in plan.within]
        keys = [compiler.identity(key, frame) for key in within]
        if rows.owner or keys:
            scored = frame.relation([*rows.owners, *keys, score, element])
            return self._kept(plan, scored, rows.owner is not None, shown)
        # Sorting every row to number them is far slower than finding the first few.
        order = [sql.ordered(sql.integer(1), plan.descending)]
        if not plan.nth:
            first = frame.relation([score, element], order=order, limit=plan.count + _SPARE)
            kept = self._kept(plan, first, False, shown)
            if kept.size != plan.count + _SPARE:
                return kept
        frame.keep(self._reaches_last_place(plan, frame, score))
        return self._kept(plan, frame.relation([score, element]), False, shown)

    def _reaches_last_place(self, plan: Rank, frame: Frame, score: Term) -> sql.Sql:
        order = [sql.ordered(sql.integer(1), plan.descending)]
        terms, by = ([], [score]) if plan.nth else ([score], [])
        best, (level,) = frame.relation(terms, by, order, plan.count).open(self._session)
        last = best.select([sql.call(level.extreme(not plan.descending), level.key)])
        return sql.binary(score.key, ">=" if plan.descending else "<=", sql.subquery(last))

    def _kept(self, plan: Rank, scored: Relation, owned: bool, shown: bool) -> Relation:
        """From rows of (owner, keys, score, element), those of (owner, element, place, score)."""
        frame, terms = scored.open(self._session)
        *peers, score, _ = terms
        order = [sql.ordered(score.key, plan.descending)]
        level = sql.window(
            "dense_rank" if plan.nth else "rank", [each.key for each in peers], order
        )
        frame, (*terms, rank) = frame.relation([*terms, plain(level)]).open(self._session)
        *peers, score, element = terms
        frame.keep(sql.binary(rank.key, "=" if plan.nth else "<=", sql.integer(plan.count)))
        order = [sql.ordered(each.key, each is score and plan.descending) for each in terms]
        place = plain(sql.window("row_number", (), order))
        kept = frame.relation([*peers[:owned], element, place, *[score][:shown]])
        if plan.within:
            # An element with several keys is kept once, at its first place.
            frame, (*terms, place) = kept.open(self._session)
            kept = frame.relation([replace(place, parts=(sql.call("min", place.key),))], by=terms)
        return kept.stored(self._session, "size")
