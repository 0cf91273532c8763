"""The other words that English has for the words of a schema."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import permutations

from askgraph.english.lists import lines, table
from askgraph.english.morphology import derived_nouns, is_a, is_english, noun, roots, verb_bases
from askgraph.english.spelling import Words, content

_LONGEST = 4
_CLIPPED = 4  # letters, at least, in a word that a schema has cut short
_ENDINGS = (  # of two spellings of one word, or of an adjective and its noun
    *(("is" + end, "iz" + end) for end in ("e", "ed", "er", "ing", "ation")),
    *(("our" + end, "or" + end) for end in ("", "ite", "hood")),
    ("tre", "ter"),
    ("ogue", "og"),
    ("ence", "ense"),
    ("able", "ability"),
    ("ible", "ibility"),
)


class Via(IntEnum):
    """How a word reached the schema, best first."""

    ITSELF = 0
    SYNONYM = 1
    COUNTED = 2  # "residents" for a population
    BROADER = 3


@cache
def _entries() -> dict[Words, dict[Words, Via]]:
    """For each phrase that may be said, the words of a schema that it may stand for."""
    pairs: list[tuple[str, str, Via]] = []
    for heading, rest in lines("synonyms"):
        pairs += [(a, b, Via.SYNONYM) for a, b in permutations((heading, *rest), 2)]
    pairs += [(a, b, Via.COUNTED) for b, counted in table("counts").items() for a in counted]
    pairs += [(a, b, Via.BROADER) for a, narrower in table("broader").items() for b in narrower]
    entries: dict[Words, dict[Words, Via]] = defaultdict(dict)
    for said, meant, via in pairs:
        entries[tuple(map(noun, said.split()))].setdefault(content(meant.split()), via)
    return dict(entries)


@cache
def _fields() -> dict[str, set[str]]:
    """For each word, the lines of the word lists that it is on."""
    fields: dict[str, set[str]] = defaultdict(set)
    for name in ("synonyms", "broader", "counts", "related"):
        for place, (heading, rest) in enumerate(lines(name)):
            for phrase in (heading, *rest):
                fields[noun(phrase.split()[-1])].add(f"{name} {place}")
    return dict(fields)


def are_related(word: str, other: str) -> bool:
    """Whether two nouns are near in meaning. For suggestions only."""
    return not _fields().get(word, set()).isdisjoint(_fields().get(other, ()))


def respelt(word: str) -> list[str]:
    """The word as it is spelt elsewhere, "colour" for "color", or its adjective or noun."""
    others = (
        word.removesuffix(old) + new
        for pair in _ENDINGS
        for old, new in (pair, pair[::-1])
        if word.endswith(old) and len(word) - len(old) > 2
    )
    return [other for other in others if is_english(other) and is_english(word)]


class Thesaurus:
    def __init__(self, vocabulary: frozenset[str]) -> None:
        self._vocabulary = vocabulary
        self._clipped = frozenset(
            word
            for word in vocabulary
            if word.isalpha() and word not in table("abbreviations") and not is_english(word)
        )
        self._derived: dict[str, list[str]] = defaultdict(list)
        for word in sorted(vocabulary):
            verbs = roots(word)
            for verb in verbs.union(*map(respelt, verbs)):
                self._derived[verb].append(word)

    def derivatives(self, verb: str) -> Sequence[str]:
        """The schema's words that come from a verb."""
        return self._derived.get(verb, ())

    def forms(self, word: str) -> Words:
        """The word itself, then the schema's words that are forms of the same verb."""
        own = noun(word)
        inflected = word.endswith(("ed", "ing"))
        verbs = verb_bases(word) if inflected else roots(own)
        action = own in derived_nouns() or is_a(own, "doing")
        related = {
            other
            for verb in verbs
            for other in self.derivatives(verb)
            if (inflected and not is_a(other, "party") and other not in derived_nouns())
            or other.endswith(("ed", "ing"))
            or (other == verb and action)
        }
        spelt_out = table("abbreviations").get(word, ())
        return (own, *sorted(related.union(spelt_out) - {own}))

    def stand_ins(self, words: Sequence[str]) -> Iterator[tuple[int, Words, Via]]:
        """Each number of leading words that may stand for some of the schema's, with those."""
        said = tuple(map(noun, words[:_LONGEST]))
        spellings = respelt(said[0])
        meanings: list[tuple[int, Words, Via]] = []
        meanings += [(1, (other,), Via.SYNONYM) for other in spellings + self._cut_short(said[0])]
        spelt_out = (each.split() for each in table("abbreviations").get(words[0], ()))
        meanings += [(1, content(each), Via.SYNONYM) for each in spelt_out if len(each) > 1]
        for first in (said[0], *spellings):
            for length in range(1, len(said) + 1):
                entry = _entries().get((first, *said[1:length]), {})
                meanings += [(length, meant, via) for meant, via in entry.items()]
        return (each for each in meanings if self._vocabulary.issuperset(each[1]))

    @staticmethod
    def synonyms(word: str) -> list[str]:
        """The single words that mean the same, whatever the schema has."""
        meant = _entries().get((noun(word),), {})
        return [each[0] for each, via in meant.items() if via == Via.SYNONYM and len(each) == 1]

    def _cut_short(self, word: str) -> list[str]:
        """The schema's words that are no English, but open this word: "elig"."""
        openings = [word[:end] for end in range(_CLIPPED, len(word) - 1)]
        return [each for each in openings if each in self._clipped and is_english(word)]
