"""Compiles a query's columns and order, and reads its rows back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from askgraph.reasoning.algebra.plan import THIS, Aggregate, Plan, Project, Rank, Sort
from askgraph.reasoning.algebra.values import as_edge, entity_of
from askgraph.reasoning.engine import Item, Table
from askgraph.reasoning.sql.compiling.compiler import Compiler
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Scope, plain
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Term

Ordering = list[tuple[Sql, bool]]  # each key, and whether it descends


class Projection:
    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._session = compiler.session

    def table(self, query: Project, limit: int | None) -> Table:
        compiler, scope, natural = self._compiler, None, []
        scores: dict[Plan, Term] = {}
        if query.of is None:
            frame = Frame.of_one_row(self._session)
        else:
            rows, scope = compiler.sets.each(query.of, None)
            frame = rows.frame
            if isinstance(query.of, Rank) and rows.score:
                scores[query.of.by] = rows.score
            natural.append(self._sortable(rows.place or rows.element, frame))
        terms = []
        for column in query.columns:
            score = scores.get(column)
            term, place = (score, None) if score else compiler.scalars.placed(column, frame, scope)
            terms.append(compiler.identity(term, frame) if query.distinct else term)
            if not compiler.shape(column, scope).single:
                natural.append(self._sortable(place or term, frame))
        one_each = len(natural) == (query.of is not None) and not query.distinct
        if query.distinct:
            frame, terms, ordering = self._distinct(query, frame, scope, terms, natural)
        else:
            ordering = self._sorts(query, frame, scope, terms) + [(key, False) for key in natural]
        counting = frame.select([sql.count_rows()])
        found = self.fetch(frame, terms, ordering, None if limit is None else limit + 1)
        if limit is None or len(found) <= limit:
            return Table(found, len(found))
        if one_each and query.of is not None:
            return Table(found[:limit], compiler.known.size(query.of))
        return Table(found[:limit], self._session.fetch(counting)[0][0])

    def fetch(
        self, frame: Frame, terms: Sequence[Term], ordering: Ordering, limit: int | None
    ) -> tuple[tuple[Item, ...], ...]:
        shown: list[Term] = []
        readers = [self._reader(term, frame, shown) for term in terms]
        columns = [part for term in shown for part in term.columns]
        # A constant would be taken for a column's position.
        order = [sql.ordered(key, down) for key, down in ordering if not sql.is_constant(key)]
        found = self._session.fetch(frame.select(columns, order=order, limit=limit))
        found = self._compiler.catalog.respell(shown, found)
        return tuple(tuple([read(cells) for read in readers]) for cells in found)

    def _reader(self, term: Term, frame: Frame, shown: list[Term]) -> Callable[[Any], Item]:
        """Adds the terms that show a term, and gives what reads them from a fetched row."""
        start = sum(len(each.parts) for each in shown)
        shown.append(term)
        if term.form != "row":
            return lambda cells: term.read(cells[start : start + len(term.parts)])
        catalog = self._compiler.catalog
        entity = catalog.types[term.table]
        names = [entity.naming] if entity.naming else []
        if not entity.naming or not catalog.is_filled(entity.name, entity.naming):
            names += entity.key
        readers = {
            name: self._reader(catalog.attribute(frame, term, name), frame, shown) for name in names
        }

        ends: list[Callable[[Any], Any]] = [
            self._reader(catalog.target(frame, term, hop), frame, shown)
            for hop in catalog.schema.edges.get(entity.name, ())
        ]

        def read(cells: Any) -> Item:
            if cells[start] is None:
                return None
            values: dict[str, Any] = {name: read(cells) for name, read in readers.items()}
            found = entity_of(entity, int(cells[start]), values)
            return as_edge(found, entity, [end(cells) for end in ends])

        return read

    def _sortable(self, term: Term, frame: Frame) -> Sql:
        return self._compiler.numbers.sortable(term, frame).key

    def _sorts(
        self, query: Project, frame: Frame, scope: Scope | None, terms: list[Term]
    ) -> Ordering:
        ordering: Ordering = []
        for sort in query.order:
            if sort.by in query.columns:
                term = terms[query.columns.index(sort.by)]
            else:
                term = self._sorted_by(sort, frame, scope)
            ordering += [(key, sort.descending) for key in self._sort_keys(term, frame)]
        return ordering

    def _sort_keys(self, term: Term, frame: Frame) -> list[Sql]:
        """An entity goes by its name, where it has one, and then by its key."""
        catalog = self._compiler.catalog
        naming = catalog.types[term.table].naming if term.form == "row" else None
        if naming is None:
            return [self._sortable(term, frame)]
        name = catalog.attribute(frame, term, naming).key
        return [sql.case(sql.not_null(term.key), sql.is_null(name)), name, term.key]

    def _sorted_by(self, sort: Sort, frame: Frame, scope: Scope | None) -> Term:
        """Of several values, the one that would come first."""
        compiler = self._compiler
        found = compiler.shape(sort.by, scope)
        if found.single:
            return compiler.scalars.term(sort.by, frame, scope)
        if found.sort == "value":
            end: Plan = Aggregate("maximum" if sort.descending else "minimum", sort.by, THIS)
            return compiler.scalars.term(end, frame, scope)
        rows = compiler.sets.rows(sort.by, scope)
        order = [
            sql.ordered(key, sort.descending) for key in self._sort_keys(rows.element, rows.frame)
        ]
        firsts, terms = self._firsts(rows.frame, [*rows.owners, rows.element], rows.owners, order)
        keys = [compiler.sets.current(scope)] if scope and rows.owner else []
        return frame.join(firsts.relation(terms), keys)[-1]

    def _distinct(
        self,
        query: Project,
        frame: Frame,
        scope: Scope | None,
        terms: list[Term],
        natural: list[Sql],
    ) -> tuple[Frame, list[Term], Ordering]:
        frame.keep(sql.any_of(sql.not_null(term.key) for term in terms))
        simple = all(sort.by in query.columns for sort in query.order)
        # Not every database has a minimum of truth values.
        simple &= scope is not None and scope.this.form != "boolean"
        if simple and len(natural) == 1 and not any(term.respelt for term in terms):
            first = plain(sql.call("min", natural[0]))
            frame, (*terms, first) = frame.relation([first], by=terms).open(self._session)
            return frame, terms, [*self._sorts(query, frame, None, terms), (first.key, False)]
        ordering = self._sorts(query, frame, scope, terms) + [(key, False) for key in natural]
        order = [sql.ordered(key, down) for key, down in ordering]
        keys = [replace(plain(key), nullable=True) for key, _ in ordering]
        frame, kept = self._firsts(frame, [*terms, *keys], terms, order)
        moved = zip(kept[len(terms) :], ordering, strict=True)
        return frame, kept[: len(terms)], [(key.key, down) for key, (_, down) in moved]

    def _firsts(
        self, frame: Frame, terms: list[Term], among: list[Term], order: list[Sql]
    ) -> tuple[Frame, list[Term]]:
        """Only the first of the rows that share `among`."""
        number = plain(sql.window("row_number", [term.key for term in among], order))
        frame, (*terms, number) = frame.relation([*terms, number]).open(self._session)
        frame.keep(sql.binary(number.key, "=", sql.integer(1)))
        return frame, terms
