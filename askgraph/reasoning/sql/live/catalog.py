"""A server's tables as the compiler reads them.

Each use of a table is a sub-select of the expressions that are read there, which the server's
planner sees through. Nothing is assumed of the rows but what the server enforces, and their keys.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from askgraph.english.folding import fold
from askgraph.graph.live import forms
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.live.tables import LiveColumn, LiveLink, literal, quoted
from askgraph.graph.schema import Hop
from askgraph.graph.storage import ROW
from askgraph.reasoning.sql.catalog import Catalog
from askgraph.reasoning.sql.dialects.writer import Dialect
from askgraph.reasoning.sql.live import floats, identity
from askgraph.reasoning.sql.live.session import LiveSession
from askgraph.reasoning.sql.session import Budget, Row
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation
from askgraph.reasoning.sql.statements.numbers import computed
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import MAX_WIDTH, Size, Term

Source = tuple[str, str]  # a type and its attribute

LARGE = 10_000  # rows, from which folding each one takes noticeable time
_FEW_TEXTS = 32
_GLANCE = 2_000  # rows


@dataclass
class Hints:
    """What was once seen in the data. A stale hint can cost time, but cannot change a result."""

    float_sizes: dict[Source, Size | None] = field(default_factory=dict)
    usual_texts: dict[Source, list[str]] = field(default_factory=dict)  # where there are only a few


class LiveCatalog(Catalog):
    """It serves one question, since it gathers what that reads of each table."""

    def __init__(
        self, snapshot: LiveSnapshot, dialect: Dialect, budget: Budget, hints: Hints
    ) -> None:
        self._tables = snapshot.tables
        self._server, self._encoding = snapshot.server.dialect, snapshot.server.encoding
        self._names = {name: f"type {place}" for place, name in enumerate(self._tables)}
        self._float_sizes, self._usual_texts = hints.float_sizes, hints.usual_texts
        self._read: dict[str, dict[str, str]] = defaultdict(dict)  # by alias: each SQL's name
        super().__init__(snapshot.schema)
        self.session = LiveSession(snapshot.server, dialect, budget, self._view)

    def table(self, type_name: str) -> str:
        return self._names[type_name]

    def size(self, type_name: str) -> None:
        return None

    def id_type(self, table: str) -> str:
        wide = identity.is_wide(self._server, self._tables[self.types[table].name])
        return f"DECIMAL({MAX_WIDTH}, 0)" if wide else "BIGINT"

    def is_total(self, hop: Hop) -> bool:
        link = self._link(hop)
        return link.guaranteed and not any(column.nullable for column in link.columns)

    def is_filled(self, owner: str, attribute: str) -> bool:
        column = self._tables[owner].columns[attribute]
        # Text may be empty, and a float or a decimal may be NaN.
        may_be_blank = column.kind == "text" or column.storage in ("float", "decimal")
        return not (column.nullable or may_be_blank)

    def attribute(self, frame: Frame, row: Term, name: str) -> Term:
        owner, alias = self.types[row.table].name, frame.row(row)
        column = self._tables[owner].columns[name]
        cell = forms.stored(self._server, column, "s")
        if column.kind == "text":
            parts = self._column(alias, self._folded((owner, name))), self._column(alias, cell)
            term = Term("text", parts, source=(owner, name))
        elif column.storage == "float" and not self.session.dialect.floats:
            term = self._float(frame, alias, owner, name)
        else:
            nullable = row.nullable or not self.is_filled(owner, name)
            sizes = (_size(column),) if column.kind == "number" else ()
            term = Term(column.kind, (self._column(alias, cell),), sizes, nullable=nullable)
        return term.only_where(row.guard)

    def target(self, frame: Frame, row: Term, hop: Hop, checked: bool = True) -> Term:
        link, alias, table = self._link(hop), frame.row(row), self.table(hop.end)
        nullable = row.nullable or not self.is_total(hop)
        if self._holds_id(link) and (link.guaranteed or not checked):
            [cell] = self._sides(link)[0]
            found = Term("row", (self._column(alias, cell),), table=table, nullable=nullable)
        else:
            if (alias, hop) not in frame.joined:
                on = partial(self._on, link, alias)
                frame.joined[alias, hop] = [frame.join_table(table, on, outer=nullable)]
            [found] = frame.joined[alias, hop]
        return replace(found, guard=row.guard)

    def referrers(self, frame: Frame, row: Term, hop: Hop, outer: bool = False) -> Term:
        link = self._link(hop)
        target = None if self._holds_id(link) else frame.row(row)

        def on(alias: str) -> Sql:
            if target is None:
                return sql.binary(self._column(alias, self._sides(link)[0][0]), "=", row.key)
            return sql.all_of((self._on(link, alias, target), row.guard))

        return frame.join_table(self.table(hop.end), on, outer)

    def near(self, text: Term, starts: Sequence[str]) -> Sql | None:
        if text.source is None or self._usual(text.source) or "\0" in "".join(starts):
            return None
        test = forms.near(self._server, "\0", starts, self._encoding)
        return sql.filled_in(test, "\0", text.parts[1])

    def spelt(self, frame: Frame, text: Term) -> Term:
        if text.source is None:
            return text
        query = f"SELECT folded AS c0, shown AS c1 FROM ({self._spellings(text.source)}) AS s"
        spellings = Relation(self.session.define(query), (replace(text, source=None),))
        return frame.join(spellings, [text])[0]

    def respell(self, terms: Sequence[Term], rows: list[Row]) -> list[Row]:
        places: dict[Source, list[int]] = defaultdict(list)
        start = 0
        for term in terms:
            if term.source:
                places[term.source].append(start)
            start += len(term.parts)
        cells = list(map(list, rows))
        for source, starts in places.items():
            folds = sorted({row[start] for row in rows for start in starts} - {None})
            shown: dict[str, str] = {}
            batch = self.session.dialect.most_rows
            for at in range(0, len(folds), batch):
                wanted = None if self._usual(source) else folds[at : at + batch]
                shown.update(self.session.rows(self._spellings(source, wanted)))
            for row in cells:
                for start in starts:
                    row[start + 1] = shown.get(row[start], row[start + 1])
        return list(map(tuple, cells))

    def _folded(self, source: Source) -> str:
        """Comparing a text with a few usual ones is several times as quick as folding it."""
        cell = forms.stored(self._server, self._tables[source[0]].columns[source[1]], "s")
        known = [f"WHEN {literal(x)} THEN {literal(fold(x))}" for x in self._usual(source)]
        folded = forms.folded(self._server, cell, encoding=self._encoding)
        return f"CASE {cell} {' '.join(known)} ELSE {folded} END" if known else folded

    def _usual(self, source: Source) -> list[str]:
        if source not in self._usual_texts:
            table, found = self._tables[source[0]], []
            if self.schema.by_name[source[0]].rows >= LARGE:
                cell = forms.stored(self._server, table.columns[source[1]], "s")
                first = f"SELECT {cell} AS x FROM {table.sql} AS s LIMIT {_GLANCE}"
                found = self.session.rows(
                    f"SELECT x FROM ({first}) AS f GROUP BY x ORDER BY count(*) DESC, x "
                    f"LIMIT {_FEW_TEXTS + 1}"
                )
            texts = [x for (x,) in found if x and x.isprintable() and fold(x)]
            self._usual_texts[source] = texts if len(found) <= _FEW_TEXTS else []
        return self._usual_texts[source]

    def _spellings(self, source: Source, folds: Sequence[str] | None = None) -> str:
        table = self._tables[source[0]]
        return forms.spellings(self._server, table, table.columns[source[1]], folds, self._encoding)

    def _float(self, frame: Frame, alias: str, owner: str, name: str) -> Term:
        table = self._tables[owner]
        column = table.columns[name]
        cell = forms.stored(self._server, column, "s")
        if (owner, name) not in self._float_sizes:
            [measured] = self.session.rows(floats.measuring(column, cell, f"{table.sql} AS s"))
            self._float_sizes[owner, name] = floats.size_from(column, *measured)
        if size := self._float_sizes.get((owner, name)):
            exact = floats.as_decimal(column, "s", size)
            return Term("number", (self._column(alias, exact),), (size,))
        if (alias, name) not in frame.joined:
            raw = Term("number", (self._column(alias, f"CAST({cell} AS DOUBLE)"),))
            spelling = partial(floats.shortest, column)
            frame.joined[alias, name] = [computed(frame, [raw], spelling, divides=False)]
        return frame.joined[alias, name][0]

    def _link(self, hop: Hop) -> LiveLink:
        return self._tables[hop.end if hop.inverse else hop.start].links[hop.relation]

    def _holds_id(self, link: LiveLink) -> bool:
        target = self._tables[link.target]
        by_key = identity.is_own_id(target) and link.target_columns == target.key
        return by_key and link.columns[0].storage == "integer"

    def _sides(self, link: LiveLink) -> tuple[list[str], list[str]]:
        """What is compared in the source and in the target: as stored, where the server does so."""
        sides: tuple[list[str], list[str]] = [], []
        for pair in zip(link.columns, link.target_columns, strict=True):
            as_stored = link.guaranteed or all(each.storage == "integer" for each in pair)
            for side, column in zip(sides, pair, strict=True):
                cell = forms.stored(self._server, column, "s")
                if as_stored:
                    cell = f"s.{quoted(column.name)}"
                elif any(each.kind == "text" for each in pair):
                    cell = forms.folded(self._server, cell, encoding=self._encoding)
                side.append(cell)
        return sides

    def _on(self, link: LiveLink, source: str, target: str) -> Sql:
        return sql.all_of(
            sql.binary(self._column(source, ours), "=", self._column(target, theirs))
            for ours, theirs in zip(*self._sides(link), strict=True)
        )

    def _column(self, alias: str, expression: str) -> Sql:
        read = self._read[alias]
        return sql.column(alias, read.setdefault(expression, f"a{len(read)}"))

    def _view(self, name: str, alias: str) -> str:
        table = self._tables[self.types[name].name]
        columns = [f"{identity.id_sql(self._server, table, 's', self._encoding)} AS {quoted(ROW)}"]
        columns += [f"{cell} AS {called}" for cell, called in self._read[alias].items()]
        return f"(SELECT {', '.join(columns)} FROM {table.sql} AS s)"


def _size(column: LiveColumn) -> Size:
    """A number without a width is one that the server's arithmetic never rounds."""
    scale = column.scale or 0
    if column.width is None or not 0 <= scale <= column.width <= MAX_WIDTH:
        return Size(MAX_WIDTH)
    return Size(column.width, scale)
