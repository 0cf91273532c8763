"""Look-ups that are cheap enough for each keystroke. They give hints, and never an answer."""

from collections.abc import Mapping, Sequence
from heapq import nsmallest

from askgraph.graph.schema import Scalar, Schema
from askgraph.graph.snapshot import Snapshot
from askgraph.retrieval.names.live_index import LiveIndex
from askgraph.retrieval.names.lookup import Match
from askgraph.retrieval.names.prefixes import HeldPrefixes, Prefixes, Start
from askgraph.retrieval.names.snapshot import NameIndex


def _containing(starts: list[Start], key: str, limit: int) -> list[Match]:
    whole_words = (each for each in starts if f"{each.text} ".startswith(f"{key} "))
    return [each.match for each in nsmallest(limit, whole_words, key=Start.rank)]


class QuickNames(NameIndex):
    """A snapshot's look-up, less the pass over all names that a part of a name costs it."""

    exhaustive = True

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self.starting = Prefixes(snapshot).starting

    def containing(self, key: str, limit: int) -> Sequence[Match]:
        return _containing(self.starting(key), key, limit)


class HeldNames:
    """The names of a live source that the latest question saw. It asks the server nothing."""

    def __init__(self, schema: Schema, index: LiveIndex) -> None:
        self._schema = schema
        self._index = index
        self._sorted: tuple[list[int], HeldPrefixes] = [], HeldPrefixes(schema, ())

    @property
    def exhaustive(self) -> bool:
        """Whether every text attribute is held."""
        return len(self._index.last()) == len(self._index.texts)

    def starting(self, key: str) -> list[Start]:
        held = self._index.last()
        state = [each.checksum for _, each in sorted(held.items())]
        if state != self._sorted[0]:
            keys = (pair for each in held.values() for pair in each.by_key.items())
            names = ((name, match) for name, matches in keys for match in matches)
            self._sorted = state, HeldPrefixes(self._schema, names)
        return self._sorted[1].starting(key)

    def whole(self, keys: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        held = self._index.last().values()
        found = {key: [x for each in held for x in each.by_key.get(key, ())] for key in keys}
        return {key: matches for key, matches in found.items() if matches}

    def containing(self, key: str, limit: int) -> Sequence[Match]:
        return _containing(self.starting(key), key, limit)

    # The rest bear on how a word is read, and hardly on whether it is known.

    def nearest(self, key: str, limit: int, owner: str | None = None) -> Sequence[Match]:
        return ()

    def few_values(self, owner: str, attribute: str) -> Sequence[Scalar]:
        return ()

    def is_filled(self, owner: str, attribute: str) -> bool:
        return False

    def always_leads(self, owner: str, relation: str) -> bool:
        return False

    def extent(self, owner: str, attribute: str) -> tuple[Scalar, Scalar] | None:
        return None
