"""The cells and references of a snapshot, read within the verifier's bounds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from askgraph.answering.verifier.recount.sums import Row
from askgraph.graph.schema import Hop
from askgraph.graph.snapshot import Snapshot
from askgraph.graph.storage import ROW

MAX_ROWS = 100_000  # of a table that is read whole, or of one set of rows from a larger table
MAX_WORK = 5_000_000  # values worked out for one reply
_QUERY = 5_000  # the work that one look-up in a larger table counts as

Held = dict[tuple[str, str], Sequence[Any]]


class TooLargeError(Exception):
    """A bound is passed. The message says which."""


class Cells:
    """For one reply. `held` keeps whole columns for the next, and has no effect on the bounds."""

    def __init__(self, snapshot: Snapshot, held: Held) -> None:
        self.schema = snapshot.schema
        self._snapshot = snapshot
        self._layout = snapshot.layout
        self._held = held
        self._work = 0
        self._met: dict[str, set[int]] = defaultdict(set)  # rows of the larger tables
        self._fetched: dict[tuple[str, str], dict[int, Any]] = defaultdict(dict)
        self._referrers: dict[Hop, dict[int, list[Row]]] = {}

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLargeError(f"it takes more operations than the limit of {MAX_WORK:,}")

    def is_whole(self, type_name: str) -> bool:
        return self.schema.by_name[type_name].rows <= MAX_ROWS

    def all(self, type_name: str) -> list[Row]:
        return self.rows(type_name, range(self.schema.by_name[type_name].rows))

    def rows(self, type_name: str, ids: Sequence[int]) -> list[Row]:
        """Rows whose cells are likely to be wanted together."""
        if len(ids) > MAX_ROWS:
            plural = self.schema.by_name[type_name].plural
            raise TooLargeError(f"it reads more {plural} than the limit of {MAX_ROWS:,}")
        if not self.is_whole(type_name):
            self._met[type_name].update(ids)
        return [Row(type_name, each) for each in ids]

    def stored(self, row: Row, attribute: str) -> Any:
        return self._cell(row, self._layout.column(row.type, attribute))

    def value(self, row: Row, attribute: str) -> Any:
        value = self.stored(row, attribute)
        value = self._snapshot.marked([value])[0]
        return Fraction(value) if isinstance(value, Decimal) else value

    def neighbours(self, row: Row, hop: Hop) -> list[Row]:
        if not hop.inverse:
            target = self._cell(row, self._layout.link(hop.start, hop.relation), hop.end)
            return [] if target is None else [Row(hop.end, target)]
        link = self._layout.link(hop.end, hop.relation)
        if hop not in self._referrers:
            self._referrers[hop] = {}
            for source, target in enumerate(self._column(hop.end, link) or ()):
                self._referrers[hop].setdefault(target, []).append(Row(hop.end, source))
        known = self._referrers[hop]
        if row.id not in known and not self.is_whole(hop.end):
            self.spend(_QUERY)
            found = self._select(hop.end, ROW, f'"{link}" = {row.id}')
            known[row.id] = self.rows(hop.end, [each for _, each in found])
        return known.get(row.id, [])

    def _cell(self, row: Row, name: str, target: str | None = None) -> Any:
        if (whole := self._column(row.type, name)) is not None:
            return whole[row.id]
        known = self._fetched[row.type, name]
        if row.id not in known:
            wanted = sorted({row.id, *self._met[row.type]} - known.keys())
            self.spend(_QUERY + len(self._met[row.type]))
            for start in range(0, len(wanted), MAX_ROWS):
                found = self._select(row.type, name, _among(wanted[start : start + MAX_ROWS]))
                known.update(found)
                if target:
                    self._met[target].update(each for _, each in found if each is not None)
        return known[row.id]

    def _column(self, type_name: str, name: str) -> Sequence[Any] | None:
        if (type_name, name) not in self._held and self.is_whole(type_name):
            self._held[type_name, name] = [x for _, x in self._select(type_name, name, "true")]
        return self._held.get((type_name, name))

    def _select(self, type_name: str, name: str, where: str) -> list[tuple[Any, ...]]:
        with self._snapshot.cursor() as cursor:
            return cursor.execute(
                f'SELECT {ROW}, "{name}" FROM "{self._layout.table(type_name)}" '
                f"WHERE {where} ORDER BY 1 LIMIT {MAX_ROWS + 1}"
            ).fetchall()


def _among(ids: Iterable[int]) -> str:
    # One literal parses far faster than as many numbers.
    return f"{ROW} IN (SELECT unnest(string_split('{','.join(map(str, ids))}', ','))::INTEGER)"
