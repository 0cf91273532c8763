"""What the compiler needs to know of the tables, and how it reads and joins them.

Each type's table has a column `_row`: a whole number for each row, which rises in key order.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from askgraph.graph.schema import Hop, Schema
from askgraph.reasoning.graphs.network import Networks
from askgraph.reasoning.sql.session import Row
from askgraph.reasoning.sql.statements.frames import Frame
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Term


class Catalog(ABC):
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.types = {self.table(entity.name): entity for entity in schema.types}
        self._networks = Networks()

    def networks(self) -> Networks:
        """The graphs that are kept between questions, which only a copy of the data allows."""
        lasting = self.size(self.schema.types[0].name) is not None
        return self._networks if lasting else Networks()

    @abstractmethod
    def table(self, type_name: str) -> str: ...

    @abstractmethod
    def size(self, type_name: str) -> int | None:
        """How many rows it has, if that is known without asking. Its ids then count from 0."""

    @abstractmethod
    def id_type(self, table: str) -> str: ...

    @abstractmethod
    def is_total(self, hop: Hop) -> bool:
        """True only if every row of the relation's source has a target."""

    @abstractmethod
    def is_filled(self, owner: str, attribute: str) -> bool:
        """True only if it is never blank."""

    @abstractmethod
    def attribute(self, frame: Frame, row: Term, name: str) -> Term: ...

    @abstractmethod
    def target(self, frame: Frame, row: Term, hop: Hop, checked: bool = True) -> Term:
        """Where a relation leads from a row of its source. Unless `checked`, perhaps to no row."""

    @abstractmethod
    def referrers(self, frame: Frame, row: Term, hop: Hop, outer: bool = False) -> Term:
        """Joins the rows that an inverse hop leads to."""

    def span(self, owner: str, attribute: str, folded: str) -> tuple[int, int] | None:
        """Row ids between which lie all the rows that have a text, if they are quickly found."""
        return None

    # The rest concerns text that has a `source`, which only a server's text has.

    def near(self, text: Term, starts: Sequence[str]) -> Sql | None:
        """A quick test that the text passes if its folded form has one of these starts."""
        return None

    def spelt(self, frame: Frame, text: Term) -> Term:
        """The term, with its commonest spelling in SQL."""
        return text

    def respell(self, terms: Sequence[Term], rows: list[Row]) -> list[Row]:
        """Fetched rows that start with these terms' columns, with the commonest spellings."""
        return rows
