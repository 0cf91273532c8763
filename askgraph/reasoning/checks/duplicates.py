"""Notes the possible duplicates whose merging could change a result."""

from collections.abc import Callable, Container
from functools import cache
from typing import Any

from askgraph.graph.merges import Match
from askgraph.graph.schema import Hop, Scalar
from askgraph.graph.snapshot import Snapshot
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Follow,
    Get,
    Group,
    Path,
    Plan,
    Project,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.checks.reach import condition_on, owner_of, rows_of
from askgraph.reasoning.engine import Inquiry, together
from askgraph.reasoning.memory.operators import identity
from askgraph.reasoning.outcome import Note
from askgraph.reasoning.scopes import Site

_SHOWN = 3  # pairs that a reply spells out


class Duplicates:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._schema = snapshot.schema
        self._values = cache(self._find_values)
        self._links = cache(self._find_links)

    def of(self, places: list[Site]) -> Inquiry[list[Note]]:
        found = yield from together(map(self._at, places))
        matches = list({(x.records[0].table, x.rows): x for each in found for x in each}.values())
        messages = []
        for match in matches[:_SHOWN]:
            one, other = (f"{x.name or x.key} ({x.source}, {x.locator})" for x in match.records)
            messages.append(f"{one} and {other} may be the same. This answer takes them as two.")
        if (more := len(matches) - _SHOWN) > 0:
            messages.append(
                f"Possible duplicates that could also change it: {more:,}. "
                "`askgraph matches` lists them."
            )
        return [Note("possible_duplicate", message) for message in messages]

    def _possible(self, owner: str) -> list[Match]:
        merged = owner and self._schema.by_name[owner].sources
        return self._snapshot.merges.possible(owner) if merged else []

    def _rows(self, site: Site, plan: Plan, owner: str) -> Inquiry[Container[int]]:
        return rows_of(plan, site.domain, owner, self._schema)

    def _at(self, site: Site) -> Inquiry[list[Match]]:
        plan, found = site.plan, []
        if pairs := self._possible(owner := owner_of(site, plan, self._schema)):
            if isinstance(site.parent, Path):
                rows = yield from self._rows(site, plan, owner)
                found += [x for x in pairs if any(row in rows for row in x.rows)]
            elif isinstance(site.parent, Project | Aggregate | Group):
                rows = yield from self._rows(site, plan, owner)
                found += [x for x in pairs if all(row in rows for row in x.rows)]
        match plan:
            case Get(of) | Follow(of) if self._possible(owner := owner_of(site, of, self._schema)):
                found += yield from self._read(site, plan, owner)
            case Apply("=" | "!=", (left, right)) if pairs := self._possible(
                owner := owner_of(site, left, self._schema)
            ):
                near, far = yield from together(self._rows(site, x, owner) for x in (left, right))
                found += [x for x in pairs if _either_way(x, lambda a, b: a in near and b in far)]
        return found

    def _read(self, site: Site, plan: Get | Follow, owner: str) -> Inquiry[list[Match]]:
        """The pairs of which one is read, where the other would add to or dispute what it gives."""
        rows = kept = yield from self._rows(site, plan.of, owner)
        if plan.of == THIS and site.kept and shape(site.kept, self._schema).sort == "entity":
            kept = yield from self._rows(site, site.kept, owner)
        if isinstance(plan, Follow):
            held: dict[int, Any] = self._links(plan.hop)
        else:
            holds, entity = condition_on(site), self._schema.by_name[owner]
            values = self._values(owner, plan.attribute)
            held = {row: (holds or identity)(value) for row, value in values.items()}
            if holds and (plan.attribute == entity.naming or plan.attribute in entity.key):
                # Merged, either name would find both, so what counts is what is then read.
                named = {row for row, passes in held.items() if passes}
                pairs = [] if plan.of == THIS else self._possible(owner)
                return [
                    x
                    for x in pairs
                    if _either_way(x, lambda a, b: a in named and b not in named and b in rows)
                ]

        def changes(own: int, other: int) -> bool:
            if own not in rows or other not in held or held.get(own) == held[other]:
                return False
            # One that holds nothing and was passed over would only vanish into the other.
            return other not in rows or own in held or own in kept

        return [x for x in self._possible(owner) if _either_way(x, changes)]

    def _involved(self, owner: str) -> list[int]:
        return sorted({row for match in self._possible(owner) for row in match.rows})

    def _find_values(self, owner: str, attribute: str) -> dict[int, Scalar]:
        return self._snapshot.values(owner, attribute, self._involved(owner))

    def _find_links(self, hop: Hop) -> dict[int, int]:
        """For each row that the hop leads anywhere from, the first row that it leads to."""
        layout, relation = self._snapshot.layout, self._schema.relation(hop)
        ends = ["_row", f'"{layout.link(relation.source, relation.name)}"']
        near, far = reversed(ends) if hop.inverse else ends
        with self._snapshot.cursor() as cursor:
            found = cursor.execute(
                f'SELECT {near}, min({far}) FROM "{layout.table(relation.source)}" '
                f"WHERE {near} IN (SELECT unnest(?)) AND {far} NOTNULL GROUP BY 1",
                [self._involved(hop.start)],
            )
            return dict(found.fetchall())


def _either_way(match: Match, holds: Callable[[int, int], bool]) -> bool:
    return holds(*match.rows) or holds(*reversed(match.rows))
