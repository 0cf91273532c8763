"""What the compiler needs to know of a snapshot's tables."""

from contextlib import closing

from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.sql import syntax as sql
from askgraph.reasoning.sql.frames import Frame
from askgraph.reasoning.sql.terms import Size, Term


class Catalog:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._layout = snapshot.layout
        self._total: dict[tuple[str, str], bool] = {}
        self.schema = snapshot.schema
        self.types = {self.table(entity.name): entity for entity in self.schema.types}

    def table(self, type_name: str) -> str:
        return self._layout.table(type_name)

    def link(self, hop: Hop) -> str:
        """The column that holds a relation, in the table of its source."""
        return self._layout.link(hop.end if hop.inverse else hop.start, hop.relation)

    def is_total(self, hop: Hop) -> bool:
        """Whether every row of the relation's source has a target."""
        relation = self.schema.relation(hop)
        key = relation.source, relation.name
        if key not in self._total:
            source = sql.table(self.table(relation.source), "source")
            blank = sql.is_null(sql.column("source", self.link(hop)))
            query = sql.select([sql.integer(1)], source, where=[blank], limit=1)
            with closing(self._snapshot.cursor()) as cursor:
                self._total[key] = not cursor.execute(query.sql("duckdb")).fetchall()
        return self._total[key]

    def is_filled(self, owner: str, attribute: str) -> bool:
        return self._layout.statistics(owner, attribute).filled == self.schema.by_name[owner].rows

    def attribute(self, frame: Frame, row: Term, name: str) -> Term:
        owner, alias = self.types[row.table].name, frame.row(row)
        kind, statistics = (
            self.schema.attribute(owner, name).kind,
            self._layout.statistics(owner, name),
        )
        parts = [sql.column(alias, self._layout.column(owner, name))]
        if kind == "text":
            parts.insert(0, sql.column(alias, self._layout.folded(owner, name)))
        sizes = (Size(statistics.width, statistics.scale),) if kind == "number" else ()
        nullable = row.nullable or not self.is_filled(owner, name)
        return Term(kind, tuple(parts), sizes, nullable=nullable).only_where(row.guard)

    def target(self, frame: Frame, row: Term, hop: Hop) -> Term:
        """Where a relation leads from a row of its source."""
        link = sql.column(frame.row(row), self.link(hop))
        nullable = row.nullable or not self.is_total(hop)
        return Term("row", (link,), table=self.table(hop.end), nullable=nullable, guard=row.guard)
