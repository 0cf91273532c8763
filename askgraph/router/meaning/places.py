"""Places lie within places: who was born in Graz was born in Austria."""

from collections.abc import Iterator

from askgraph.english.graph_kinds import has_trait
from askgraph.frozen import replace
from askgraph.router.meaning.ties import Step, Tie, by_ends


class Places:
    """`named` are the relations of known kinds, each as its kind runs."""

    def __init__(self, named: list[Tie]) -> None:
        self._enclosing = [tie for tie in named if has_trait(tie.kind, "encloses")]
        self._placing = [tie for tie in named if has_trait(tie.kind, "placed")]

    def tells_of(self, tie: Tie) -> bool:
        return any(tie.steps == each.steps for each in (*self._enclosing, *self._placing))

    def widened(self, ties: list[Tie]) -> Iterator[Tie]:
        """What one word means, where it is said of all these relations."""
        for tie in by_ends(ties):
            own = [x for x in ties if (x.start, x.end) == (tie.start, tie.end)]
            if tie.repeats and all(has_trait(x.kind, "upward") for x in own):
                yield tie
            elif not tie.repeats and any(has_trait(x.kind, "encloses") for x in own):
                yield self.from_afar(tie, ties)
            else:
                around = self._within(tie.end, [])
                yield replace(tie, depth="one", around=around, around_at=bool(around))
            for outer in by_ends(self._enclosing):
                said = any((x.start, x.end) == (tie.start, outer.end) for x in ties)
                if outer.start == tie.end != outer.end and not said:
                    steps, around = tie.steps + outer.steps, self._within(tie.end, [])
                    yield Tie(tie.start, outer.end, steps, around=around, around_at=1)

    def from_afar(self, tie: Tie, more: list[Tie]) -> Tie:
        """The tie, from wherever a thing is: a museum's country is that of its city."""
        return replace(tie, around=self._within(tie.start, more))

    def _within(self, owner: str, more: list[Tie]) -> Step:
        ties = (x for x in (*self._enclosing, *more) if x.repeats and x.start == owner)
        return tuple(dict.fromkeys(arc for tie in ties for arc in tie.arcs))
