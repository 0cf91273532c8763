"""A live source's stand-in for a snapshot: its schema, and where each type is on the server."""

import time
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from threading import Lock

from askgraph.graph.building.draft import batches
from askgraph.graph.live.connection import Row, Server
from askgraph.graph.live.tables import BRANCHES, LiveTable, union
from askgraph.graph.schema import Scalar, Schema
from askgraph.graph.snapshot import spelled

_LONGEST = 40  # characters of a cell that is no key, in a locator
_REMEMBERED = 512  # results
# Two transactions that see the same set of commits see the same rows. A standby's set leaves out
# the transactions that are running, so it may stay the same when one of them commits.
_COMMITS = (
    "SELECT txid_current_snapshot()::text, pg_postmaster_start_time()::text "
    "WHERE NOT pg_is_in_recovery()"
)


class LiveSnapshot:
    """It holds no rows. Its counts, and the schema's, are those at the time of loading."""

    def __init__(
        self,
        snapshot_id: str,
        schema: Schema,
        server: Server,
        tables: Mapping[str, LiveTable],
        distinct: Mapping[tuple[str, str], int],
    ) -> None:
        self.id = snapshot_id  # a hash of the catalogue and the model, and not of the rows
        self.schema = schema
        self.server = server
        self.tables = tables  # by type
        self.distinct = distinct  # roughly how many values, by type and attribute
        self.sound_keys: dict[str, str | None] = {}  # by type: a checksum that `keys.py` passed
        self._results: OrderedDict[tuple[Row, str], list[Row]] = OrderedDict()
        self._lock = Lock()
        self._loaded = time.monotonic()

    def rows(self, query: str, *type_names: str) -> list[Row]:
        """A small result that depends only on these types, asked again only if it may differ."""
        with self.server.transaction() as transaction:
            state = self.state(*type_names)
            if state is None:
                if query not in transaction.memo:
                    transaction.memo[query] = transaction.rows(query)
                found: list[Row] = transaction.memo[query]
                return found
            key = state, query
            with self._lock:
                if key in self._results:
                    self._results.move_to_end(key)
                    return self._results[key]
            found = transaction.rows(query)
            with self._lock:
                self._results[key] = found
                if len(self._results) > _REMEMBERED:
                    self._results.popitem(last=False)
            return found

    def state(self, *type_names: str) -> Row | None:
        """What stays the same for as long as these types' rows do, if anything does."""
        seconds = self.server.address.recheck
        if not seconds and any(self.tables[name].is_view for name in type_names):
            return None
        with self.server.transaction() as transaction:
            if _COMMITS not in transaction.memo:
                period = (time.monotonic() - self._loaded) // (seconds or 1)
                found = [(period,)] if seconds else transaction.rows(_COMMITS)
                transaction.memo[_COMMITS] = next(iter(found), None)
            state: Row | None = transaction.memo[_COMMITS]
            return state

    def gather(self, selects: Mapping[str, str]) -> list[Row]:
        """`rows` of many like queries, in few round trips. Each maps to the type that it reads."""
        found: list[Row] = []
        for views in (False, True):
            alike = [x for x, name in selects.items() if self.tables[name].is_view == views]
            for batch in batches(alike, BRANCHES):
                found += self.rows(union(batch), *(selects[each] for each in batch))
        return found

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
