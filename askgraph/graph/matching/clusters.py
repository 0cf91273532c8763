"""Decides which pairs merge: the best first, and never two records of one source."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby, product
from typing import NamedTuple

from askgraph.graph.matching.pairs import Comparer, Judgement, Pair
from askgraph.graph.merges import Verdict


class Decision(NamedTuple):
    pair: Pair
    verdict: Verdict
    reason: str


class ForcedError(Exception):
    """The forced pair that cannot merge, and why."""


class Clusters:
    def __init__(self, comparer: Comparer, forced: Sequence[Pair], forbidden: Collection[Pair]):
        self._comparer = comparer
        self._forbidden = set(forbidden)
        self._members: list[tuple[int, ...]] = [(at,) for at in range(len(comparer.sources))]
        self._torn: set[tuple[int, int]] = set()  # a record, and a source with equal matches
        self._decisions: dict[Pair, Decision] = {}
        for pair in forced:
            if obstacle := self._obstacle(pair, heed_identifiers=False):
                raise ForcedError(pair, obstacle)
            self._merge(pair, "the model merges them")
        for pair in forbidden:
            self._decide(pair, "apart", "the model keeps them apart")
        pairs = sorted(comparer.pairs() - self._decisions.keys())
        judged = [(pair, found) for pair in pairs if (found := comparer.judge(*pair))]
        enough = [each for each in judged if each[1].strength == "enough"]
        enough.sort(key=lambda each: each[1].rank, reverse=True)
        for _, equals in groupby(enough, lambda each: each[1].rank):
            self._merge_unrivalled(list(equals))
        for pair, judgement in judged:
            if pair not in self._decisions:
                self._leave(pair, judgement)

    @property
    def entities(self) -> list[tuple[int, ...]]:
        """The records of each entity, in the order of their first."""
        return [members for record, members in enumerate(self._members) if members[0] == record]

    @property
    def decisions(self) -> list[Decision]:
        return sorted(self._decisions.values())

    def _decide(self, pair: Pair, verdict: Verdict, reason: str) -> None:
        self._decisions[pair] = Decision(pair, verdict, reason)

    def _merge(self, pair: Pair, reason: str) -> None:
        members = tuple(sorted({*self._members[pair[0]], *self._members[pair[1]]}))
        for record in members:
            self._members[record] = members
        self._decide(pair, "merged", reason)

    def _sides(self, pair: Pair) -> set[tuple[int, int]]:
        sources = self._comparer.sources
        return {(pair[0], sources[pair[1]]), (pair[1], sources[pair[0]])}

    def _merge_unrivalled(self, equals: list[tuple[Pair, Judgement]]) -> None:
        free = [each for each in equals if not self._obstacle(each[0])]
        claims = Counter(side for pair, _ in free for side in self._sides(pair))
        self._torn.update(side for side, count in claims.items() if count > 1)
        for pair, judgement in free:
            if self._torn.isdisjoint(self._sides(pair)) and not self._obstacle(pair):
                self._merge(pair, judgement.reason)

    def _crossings(self, pair: Pair) -> list[Pair]:
        one, other = self._members[pair[0]], self._members[pair[1]]
        return [] if one is other else [(min(each), max(each)) for each in product(one, other)]

    def _bar(self, pair: Pair, heed_identifiers: bool = True) -> str | None:
        """What shows that the two entities are not one."""
        crossings = self._crossings(pair)
        if not self._forbidden.isdisjoint(crossings):
            return "the model keeps their records apart"
        for each in crossings if heed_identifiers else ():
            if label := self._comparer.veto(*each):
                return f"the {label} rules it out"
        return None

    def _obstacle(self, pair: Pair, heed_identifiers: bool = True) -> str | None:
        sources = self._comparer.sources
        if any(sources[one] == sources[other] for one, other in self._crossings(pair)):
            return self._bar(pair, heed_identifiers) or "one is merged with another record"
        return self._bar(pair, heed_identifiers)

    def _leave(self, pair: Pair, judgement: Judgement) -> None:
        if not self._crossings(pair):
            return  # merged by way of a third record
        verdict: Verdict = "possible"
        if bar := self._bar(pair):
            verdict, why = "apart", bar
        elif obstacle := self._obstacle(pair):
            # A source may well list one entity twice.
            verdict, why = "possible" if judgement.strength == "enough" else "apart", obstacle
        elif judgement.strength == "enough":
            why = "another record matches as well"
        else:
            why = "that is too little to merge on"
        self._decide(pair, verdict, f"{judgement.reason}; {why}")
