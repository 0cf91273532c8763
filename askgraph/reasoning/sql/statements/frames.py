"""A query under construction, and finished queries whose columns hold terms."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace

from askgraph.graph.storage import ROW
from askgraph.reasoning.algebra.plan import Plan
from askgraph.reasoning.algebra.shapes import Shape
from askgraph.reasoning.sql.session import Need, Session
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import FILLERS, Form, Size, Term, literal

COUNT_SIZE = Size(12)


@dataclass(frozen=True, eq=False)
class Relation:
    """A query, or once stored its name, with columns c0, c1... that hold `terms`."""

    source: Sql | str
    terms: tuple[Term, ...]
    size: int | None = None  # known once stored for it

    @property
    def forms(self) -> list[Form]:
        """Of each column."""
        return [term.form for term in self.terms for _ in term.parts]

    def at(self, alias: str, nullable: bool = False) -> list[Term]:
        terms, place = [], 0
        for term in self.terms:
            parts = [sql.column(alias, f"c{place + each}") for each in range(len(term.parts))]
            terms.append(term.held_in(parts, nullable))
            place += len(parts)
        return terms

    def called(self, alias: str) -> Sql:
        if isinstance(self.source, str):
            return sql.table(self.source, alias)
        return sql.subquery(self.source, alias)

    def open(self, session: Session) -> tuple["Frame", list[Term]]:
        frame = Frame(session, self.called)
        return frame, self.at(frame.alias)

    def stored(self, session: Session, need: Need = "reading") -> "Relation":
        if isinstance(self.source, str):
            return self
        name, size = session.store(self.source, self.forms, need)
        return Relation(name, self.terms, size)


class Frame:
    """A FROM clause and its conditions, which grow as terms are compiled against it."""

    def __init__(self, session: Session, source: Callable[[str], Sql]) -> None:
        self.session = session
        self.alias = session.alias()
        self._source = source(self.alias)
        self._joins: list[Sql] = []
        self._conditions: list[Sql] = []
        self._rows: dict[tuple[str, Sql], str] = {}
        self.joined: dict[object, list[Term]] = {}  # for callers, to join a relation only once

    @classmethod
    def of_table(cls, session: Session, table: str) -> tuple["Frame", Term]:
        frame = cls(session, lambda alias: sql.table(table, alias))
        return frame, frame._row_at(table, frame.alias, nullable=False)

    @classmethod
    def of_one_row(cls, session: Session) -> "Frame":
        return cls(session, lambda alias: sql.subquery(sql.select([sql.integer(1)]), alias))

    def fork(self) -> "Frame":
        other = copy(self)
        other._joins, other._conditions = list(self._joins), list(self._conditions)
        other._rows, other.joined = dict(self._rows), dict(self.joined)
        return other

    def keep(self, condition: Sql | None) -> None:
        if condition is not None:
            self._conditions.append(condition)

    def forget(self, condition: Sql) -> None:
        self._conditions = [each for each in self._conditions if each != condition]

    def keep_ids(self, row: Term, first: int, count: int) -> None:
        """Keeps the rows with `count` ids from `first` on. No row has an id twice in its table."""
        within = sql.between(row.key, first, first + count - 1)
        if row.key != sql.column(self.alias, ROW):
            self.keep(within)
            return
        # The limit drops no row. It tells the planner that this is the small side of each join.
        few = sql.select([sql.star()], self._source, where=[within], limit=count)
        self._source = sql.subquery(few, self.alias)

    def row(self, term: Term) -> str:
        """The alias under which the columns of an entity or a group can be read."""
        if (term.table, term.parts[0]) not in self._rows:
            alias = self.session.alias()
            on = sql.binary(sql.column(alias, ROW), "=", term.parts[0])
            # Only inner joins can be reordered, so they are used wherever they lose no row.
            side = "LEFT" if term.nullable else None
            self._joins.append(sql.join(sql.table(term.table, alias), on, side))
            self._rows[term.table, term.parts[0]] = alias
        return self._rows[term.table, term.parts[0]]

    def join_table(self, table: str, on: Callable[[str], Sql], outer: bool) -> Term:
        """Joins a type's table on a condition of its alias, and gives its row."""
        alias = self.session.alias()
        self._joins.append(sql.join(sql.table(table, alias), on(alias), "LEFT" if outer else None))
        return self._row_at(table, alias, nullable=outer)

    def join(
        self, relation: Relation, keys: Sequence[Term], outer: bool = True, blanks: bool = False
    ) -> list[Term]:
        """Joins where the relation's first terms equal `keys`. With `blanks`, blanks match."""
        alias = self.session.alias()
        on = sql.all_of(
            _same(theirs, ours)
            if blanks and theirs.nullable
            else sql.binary(theirs.key, "=", ours.key)
            for theirs, ours in zip(relation.at(alias), keys, strict=False)
        )
        self._joins.append(sql.join(relation.called(alias), on, "LEFT" if outer else None))
        return relation.at(alias, nullable=outer)

    def select(
        self,
        columns: Sequence[Sql],
        group: Sequence[Sql] = (),
        order: Sequence[Sql] = (),
        limit: int | None = None,
    ) -> Sql:
        return sql.select(columns, self._source, self._joins, self._conditions, group, order, limit)

    def relation(
        self,
        terms: Sequence[Term],
        by: Sequence[Term] = (),
        order: Sequence[Sql] = (),
        limit: int | None = None,
        row_id: Sql | None = None,
    ) -> Relation:
        """A row for each distinct `by`, if any are given. They come first, then `terms`."""
        every = [*map(_grouped, by), *terms]
        columns = [part for term in every for part in term.columns]
        named = [sql.named(part, f"c{place}") for place, part in enumerate(columns)]
        if row_id is not None:
            named.append(sql.named(row_id, ROW))
        # By position, since a constant is not allowed as a key.
        starts = [sum(len(term.parts) for term in by[:place]) for place in range(len(by))]
        group = [sql.integer(start + 1) for start in starts]
        return Relation(self.select(named, group, order, limit), tuple(every))

    def _row_at(self, table: str, alias: str, nullable: bool) -> Term:
        term = Term("row", (sql.column(alias, ROW),), table=table, nullable=nullable)
        self._rows[table, term.parts[0]] = alias
        return term


@dataclass(frozen=True, eq=False)
class Scope:
    """A frame in which each row has a current element."""

    frame: Frame
    this: Term
    shape: Shape
    domain: Plan | None = None  # a closed set that holds every `this`, if it narrows them down


@dataclass(frozen=True, eq=False)
class Rows:
    """The elements of a set, none blank. For an open plan, each is beside its current element."""

    frame: Frame
    element: Term
    owner: Term | None = None
    unique: bool = True
    place: Term | None = None  # orders a ranking
    score: Term | None = None  # the number that it is ranked by, where the ranking kept it

    @property
    def owners(self) -> list[Term]:
        return [self.owner] if self.owner else []

    def admit_blank_owners(self) -> None:
        """Spares a test, where owners are only to be matched: a blank equals nothing."""
        for owner in self.owners:
            self.frame.forget(sql.not_null(owner.key))

    def with_element(self, element: Term, unique: bool) -> "Rows":
        self.frame.keep(element.present)
        filled = replace(element, nullable=False, guard=None)
        return Rows(self.frame, filled, self.owner, unique)


def plain(value: Sql) -> Term:
    """A helper column that is never blank, such as a count or a position."""
    return Term("number", (value,), (COUNT_SIZE,), nullable=False)


def _same(one: Term, other: Term) -> Sql:
    filler = FILLERS[one.form]
    spelt = sql.integer(0) if type(filler) is int else literal(filler).key
    return sql.call("same", one.key, other.key, spelt)


def _grouped(term: Term) -> Term:
    if term.form != "text":
        return term
    spelling = sql.call("min" if term.respelt else "any_value", term.parts[1])
    return term.held_in([term.parts[0], spelling])
