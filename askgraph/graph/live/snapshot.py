"""A live source's stand-in for a snapshot: its schema, and where each type is on the server."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from askgraph.graph.live.connection import Server
from askgraph.graph.live.tables import LiveTable
from askgraph.graph.schema import Scalar, Schema
from askgraph.graph.snapshot import spelled

_LONGEST = 40  # characters of a cell that is no key, in a locator


@dataclass(frozen=True, eq=False)
class LiveSnapshot:
    """It holds no rows. The schema's counts are those at the time of loading."""

    id: str  # a hash of the catalogue and the model, which says nothing of the rows
    schema: Schema
    server: Server
    tables: Mapping[str, LiveTable]  # by type

    def cite_keys(
        self, type_name: str, keys: Sequence[Sequence[Scalar | None]]
    ) -> list[tuple[str, str]]:
        """The table and locator of each row, given the values of its table's `identity`."""
        table = self.tables[type_name]
        longest = None if table.key else _LONGEST
        cited = []
        for key in keys:
            parts = (
                f"{column.name} {spelled(cell)[:longest]}"
                for column, cell in zip(table.identity, key, strict=True)
                if cell is not None and column.name in table.columns
            )
            cited.append((type_name, ", ".join(parts) or "a row with no key to show"))
        return cited
