"""Refuses, before any walk, a closure from every row of a hierarchy that is too deep for one."""

from collections.abc import Hashable, Mapping, Sequence

from askgraph.graph.schema import Hop, Schema
from askgraph.reasoning.algebra.plan import THIS, Aggregate, All, Filter, Follow, Get, Project
from askgraph.reasoning.engine import Inquiry, Select, table
from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.scopes import Site

MAX_PAIRS = 5_000_000  # of a row and one above it
_MAX_ROWS = 50_000  # in a larger table, to count the pairs costs too much of every sound question


def affordable(places: Sequence[Site], schema: Schema) -> Inquiry[None]:
    for hop in dict.fromkeys(filter(None, map(_from_every_row, places))):
        rows = schema.by_name[hop.start].rows
        if rows * rows > MAX_PAIRS and rows <= _MAX_ROWS:
            links = Project(All(hop.start), (THIS, Follow(THIS, hop)))
            found = yield from table(Select(links, None))
            if _pairs({row: above for row, above in found.rows if above}) > MAX_PAIRS:
                raise Unanswerable(
                    "over_budget",
                    "The question follows every row to any depth, which is over the limit of "
                    f"{MAX_PAIRS:,} pairs of rows.",
                )


def _from_every_row(site: Site) -> Hop | None:
    """The upward hop of a closure that is shown or added up. One that is tested is walked once."""
    plan = site.plan
    if not (isinstance(site.domain, All) and isinstance(site.parent, Aggregate | Project)):
        return None
    while isinstance(plan, Filter | Get):
        plan = plan.of
    if isinstance(plan, Follow) and plan.deep and plan.of == THIS:
        return plan.hop.back() if plan.hop.inverse else plan.hop
    return None


def _pairs(above: Mapping[Hashable, Hashable]) -> int:
    """The sum of the depths. A cycle counts as the chain that it would be with one link cut."""
    depths: dict[Hashable, int] = {}
    for row in above:
        chain: dict[Hashable, None] = {}
        while row in above and row not in depths and row not in chain:
            chain[row] = None
            row = above[row]
        first = depths.get(row, 0) + (row not in chain)
        depths.update((each, depth) for depth, each in enumerate(reversed(chain), first))
    return sum(depths.values())
