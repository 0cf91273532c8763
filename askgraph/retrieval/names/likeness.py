"""What it means for a name to hold some words, or to be like them, wherever names are kept."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from askgraph.graph.storage import NAME_LENGTH
from askgraph.retrieval.names.lookup import Match

FEW = 50
CANDIDATES = 500
_LEAST_LIKENESS = 70  # of 100
_UNSAID = r"( \d{4,})? "  # between two words: the serial number in "X9-104522 Desk Lamp"


def words_in_a_row(words: Sequence[str]) -> str:
    """A regular expression for the keys that hold these words."""
    return f"(^| ){_UNSAID.join(map(re.escape, words))}( |$)"


def pieces_of(key: str) -> list[str]:
    """Two slips leave one third of a name whole, so only names that hold a third are scored."""
    count = 3 if len(key) >= 6 else 2
    cuts = [len(key) * part // count for part in range(count + 1)]
    return [key[start:end] for start, end in pairwise(cuts)]


def most_alike(key: str, found: Mapping[str, Sequence[Match]]) -> tuple[Match, ...]:
    """The matches whose keys are like this one, the nearest first."""
    scores = {name: _likeness(key, name) for name in found if len(name) <= NAME_LENGTH}
    names = sorted(
        (name for name, score in scores.items() if score >= _LEAST_LIKENESS),
        key=lambda name: (-scores[name], name),
    )
    return tuple(match for name in names for match in found[name])


def _likeness(key: str, name: str) -> float:
    """How like the whole name the key is or, for a little less, as many of its words."""
    from rapidfuzz.fuzz import ratio

    words, size = name.split(), key.count(" ") + 1
    runs = (" ".join(words[start : start + size]) for start in range(len(words) - size + 1))
    return max(ratio(key, name), 0.9 * max((ratio(key, run) for run in runs), default=0))
