"""A tie is a relation between nodes as a question words it: "depends on", "grandparent"."""

from collections.abc import Sequence
from decimal import Decimal
from functools import reduce
from typing import Literal, NamedTuple

from askgraph.english.graph_kinds import has_trait
from askgraph.frozen import frozen, replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Arcs,
    Combine,
    Const,
    Explore,
    Filter,
    Follow,
    Plan,
)
from askgraph.reasoning.scopes import conjuncts, restrict, substitute
from askgraph.router.meaning.values import Head

Step = tuple[Arcs, ...]  # one link of any of these


@frozen
class Tie:
    start: str
    end: str
    steps: tuple[Step, ...]
    depth: Literal["one", "soft", "deep", "indirect"] = "one"  # "soft" yields to "directly"
    bound: tuple[Literal["within", "exactly"], Decimal] | None = None
    others: bool = False  # it never leads to where it started: "sibling"
    before: Plan | None = None  # a test of the node at each end: a father is male
    after: Plan | None = None
    mutual: bool = False  # its one step already runs both ways
    kind: str = ""  # of graph
    around: Step = ()  # links that may be taken any number of times: born in Graz, so in Austria
    around_at: int = 0  # after how many of the steps

    @property
    def arcs(self) -> Step:
        return self.steps[0]

    @property
    def repeats(self) -> bool:
        """Whether it is one step within one type, which can be taken again and again."""
        return self.start == self.end and len(self.steps) == 1

    @property
    def joins_peers(self) -> bool:
        """Whether the same node may stand at either end, as no person is a nationality."""
        alike = any(has_trait(self.kind, x) for x in ("mutual", "upward", "loose"))
        return self.repeats and (alike or not self.kind)

    def back(self) -> "Tie":
        steps = tuple(tuple(arc.back() for arc in step) for step in reversed(self.steps))
        steps = self.steps if self.mutual else steps
        turned = replace(self, start=self.end, end=self.start, before=self.after, after=self.before)
        if self.around:
            around = tuple(arc.back() for arc in self.around)
            turned = replace(turned, around=around, around_at=len(steps) - self.around_at)
        return replace(turned, steps=steps)

    def exact(self) -> "Tie":
        """To the very place that is recorded, and none around it."""
        return replace(self, around=(), around_at=0)

    def either_way(self) -> "Tie":
        return self if self.mutual else replace(self, steps=(both_ways(self.arcs),), mutual=True)

    def along(self, test: Plan) -> "Tie":
        """By just the links that pass a test."""
        step = tuple(replace(arc, of=restrict(arc.of, test)) for arc in self.arcs)
        return replace(self, steps=(step,))

    def weighing(self, weight: Plan | None) -> "Tie":
        return replace(self, steps=(tuple(replace(arc, weight=weight) for arc in self.arcs),))


class Links(NamedTuple):
    """The rows that make a tie, as seen from a node: "outgoing routes"."""

    tie: Tie
    side: Literal["out", "in", "any"] = "any"


@frozen
class TieHead(Head):
    """A head, with the tie that leads from it to what is named next."""

    tie: Tie | None = None


def both_ways(arcs: Step) -> Step:
    return tuple(dict.fromkeys((*arcs, *(arc.back() for arc in arcs))))


def by_ends(ties: list[Tie]) -> list[Tie]:
    """One tie for all that join the same two types."""
    ends = dict.fromkeys((tie.start, tie.end) for tie in ties)
    return [merged([x for x in ties if (x.start, x.end) == each]) for each in ends]


def merged(ties: list[Tie]) -> Tie:
    """One tie for the links of all."""
    if len(ties) == 1:
        return ties[0]
    arcs = (arc for tie in ties for arc in (both_ways(tie.arcs) if tie.mutual else tie.arcs))
    step = tuple(dict.fromkeys(arcs))
    kinds, mutual = {tie.kind for tie in ties}, all(tie.mutual for tie in ties)
    return Tie(
        ties[0].start,
        ties[0].end,
        (step,),
        mutual=mutual,
        kind="" if len(kinds) > 1 else kinds.pop(),
    )


def network(tie: Tie) -> Step:
    """The arcs for a graph operation, which must know whether they run both ways."""
    return both_ways(tie.arcs) if tie.mutual else tie.arcs


def link_type(arc: Arcs) -> str:
    rows = arc.of.of if isinstance(arc.of, Filter) else arc.of
    assert isinstance(rows, All)
    return rows.type


def is_reference(arc: Arcs) -> bool:
    """Whether the link is a column of the node itself, and no row of its own."""
    return THIS in (arc.tail, arc.head)


def links_from(arc: Arcs, nodes: Plan) -> Plan:
    rows = Follow(nodes, arc.tail.hop.back()) if isinstance(arc.tail, Follow) else nodes
    return restrict(rows, *conjuncts(arc.of.where)) if isinstance(arc.of, Filter) else rows


def union(plans: Sequence[Plan]) -> Plan:
    return reduce(lambda left, right: Combine("union", left, right), dict.fromkeys(plans))


def onward(tie: Tie, nodes: Plan) -> Plan:
    """The set that the tie leads to from those nodes."""
    found = starts = restrict(nodes, tie.before) if tie.before else nodes
    if tie.bound:
        found = Explore(tie.bound[0], starts, network(tie), (Const((tie.bound[1],)),))
    elif tie.depth == "one":
        for place, step in enumerate((*tie.steps, ())):
            if tie.around and place == tie.around_at:
                found = union([found, Explore("reach", found, tie.around)])
            if step:
                found = union([substitute(arc.head, links_from(arc, found)) for arc in step])
    else:
        found = _closure(tie, starts)
        if tie.depth == "indirect":
            found = Combine("difference", found, onward(replace(tie, depth="one"), starts))
    if tie.others:
        found = Combine("difference", found, starts)
    return restrict(found, tie.after) if tie.after else found


def _closure(tie: Tie, starts: Plan) -> Plan:
    match tie.arcs:
        case (Arcs(All(), tail, Follow(_, hop)),) if tail == THIS and not tie.mutual:
            return Follow(starts, hop, deep=True)
        case (Arcs(All(), Follow(_, hop), head),) if head == THIS and not tie.mutual:
            return Follow(starts, hop.back(), deep=True)
    return Explore("reach", starts, network(tie))


def sides(links: Links) -> Step:
    """The arcs whose tails are the node that the links are seen from."""
    tie, side = links
    if tie.mutual or side == "out":
        return tie.arcs
    return tie.back().arcs if side == "in" else both_ways(tie.arcs)


def count_of_links(links: Links) -> Plan:
    """For the current node. A link from a node to itself counts once."""
    by_type: dict[str, list[Plan]] = {}
    for arc in sides(links):
        rows = links_from(arc, THIS)
        counted = substitute(arc.head, rows) if is_reference(arc) else rows
        by_type.setdefault(link_type(arc), []).append(counted)
    counts: list[Plan] = [Aggregate("count", union(each)) for each in by_type.values()]
    return reduce(lambda left, right: Apply("+", (left, right)), counts)
