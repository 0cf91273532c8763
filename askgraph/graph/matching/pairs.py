"""Finds the pairs of records worth comparing, and says what speaks for and against each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Literal, NamedTuple

from askgraph.graph.matching.forms import (
    ROLES,
    Likeness,
    Name,
    Words,
    is_placeholder,
    likeness,
    name_of,
)

# A block that would give more pairs than this is passed over, which keeps the work linear.
MAX_PAIRS = 400
_MAX_LOOSE_PAIRS = 16
_MAX_WORDS = 8  # of a name, that are used to find others

_NAMES = {
    Likeness.SAME: "the same name",
    Likeness.SLIP: "a close name",
    Likeness.WITHIN: "one name within the other",
    Likeness.NONE: "another name",
}

Pair = tuple[int, int]  # places in the list of records, the lower first


class Field(NamedTuple):
    label: str
    role: str


class Entry(NamedTuple):
    """A record, as far as matching goes."""

    source: int
    name: str | None
    values: Sequence[str | None]  # one for each field


class Judgement(NamedTuple):
    strength: Literal["enough", "doubtful", "vetoed"]
    rank: tuple[int, ...]  # the greater, the better
    reason: str


class Comparer:
    def __init__(self, entries: Sequence[Entry], fields: Sequence[Field]) -> None:
        self.sources = [entry.source for entry in entries]
        self.crowded = 0  # the names and values that too many records share to be compared by
        self._fields = fields
        self._names = [
            name_of(each.name) if each.name and not is_placeholder(each.name) else Name(())
            for each in entries
        ]
        self._forms: list[list[Words]] = []
        self._repeated: list[set[Words]] = []
        for place, field in enumerate(fields):
            texts = [entry.values[place] for entry in entries]
            form = ROLES[field.role].form
            known = {text: form(text) for text in set(texts) if text and not is_placeholder(text)}
            self._forms.append([known.get(text or "", ()) for text in texts])
            self._repeated.append(self._repeats(self._forms[-1]))
        self._whole = [("".join(sorted(name.words)),) for name in self._names]
        self._namesakes = self._repeats(self._whole)

    def _repeats(self, forms: Sequence[Words]) -> set[Words]:
        counts = Counter(zip(self.sources, forms, strict=True))
        return {form for (_, form), count in counts.items() if count > 1}

    def pairs(self) -> set[Pair]:
        """The records of different sources that share a value, or enough of a name."""
        found: set[Pair] = set()
        for field, forms in zip(self._fields, self._forms, strict=True):
            if field.role != "place":
                block = ROLES[field.role].block
                keys = (
                    (block(form) or " ".join(form), at) for at, form in enumerate(forms) if form
                )
                found.update(self._sharing(keys, MAX_PAIRS))
        named = [(at, name.words) for at, name in enumerate(self._names) if name.words]
        found.update(self._sharing(((self._whole[at][0], at) for at, _ in named), MAX_PAIRS))
        loose = ((key, at) for at, words in named for key in _loose_keys(words[:_MAX_WORDS]))
        found.update(self._sharing(loose, _MAX_LOOSE_PAIRS))
        found.update(self._within(named))
        return found

    def _sharing(self, keys: Iterable[tuple[str, int]], most: int) -> Iterator[Pair]:
        blocks: dict[str, list[int]] = defaultdict(list)
        for key, record in keys:
            blocks[key].append(record)
        for block in blocks.values():
            if self.sources[block[0]] == self.sources[block[-1]]:
                continue
            by_source = defaultdict(list)
            for record in block:
                by_source[self.sources[record]].append(record)
            for one, other in combinations(by_source.values(), 2):
                if len(one) * len(other) <= most:
                    yield from product(one, other)
                elif most == MAX_PAIRS:
                    self.crowded += 1

    def _within(self, named: list[tuple[int, Words]]) -> Iterator[Pair]:
        """Names that start or end with the whole of another."""
        whole = {"".join(words) for _, words in named}
        short, long = defaultdict(list), defaultdict(list)
        for at, words in named:
            for cut in range(1, min(len(words), _MAX_WORDS)):
                for part in {"".join(words[:cut]), "".join(words[-cut:])} & whole:
                    long[part].append(at)
        for at, words in named:
            if (part := "".join(words)) in long:
                short[part].append(at)
        for part, records in short.items():
            if len(records) * len(long[part]) <= _MAX_LOOSE_PAIRS:
                pairs = map(sorted, product(records, long[part]))
                yield from ((a, b) for a, b in pairs if self.sources[a] != self.sources[b])

    def veto(self, one: int, other: int) -> str | None:
        """The identifier that two records contradict each other on."""
        for field, forms in zip(self._fields, self._forms, strict=True):
            both = field.role == "identifier" and forms[one] and forms[other]
            if both and forms[one] != forms[other]:
                return field.label
        return None

    def judge(self, one: int, other: int) -> Judgement | None:
        """None where the two have too little in common to be worth a mention."""
        like = likeness(self._names[one], self._names[other])
        same: list[Field] = []
        different: list[Field] = []
        identified = False
        for field, forms, repeated in zip(self._fields, self._forms, self._repeated, strict=True):
            if forms[one] and forms[other]:
                agree = ROLES[field.role].agree(forms[one], forms[other])
                (same if agree else different).append(field)
                identified |= agree and field.role == "identifier" and forms[one] not in repeated
        confirming = [field.role for field in same if field.role != "place"]
        against = [field.role for field in different if field.role != "place"]
        if identified:
            enough = True
        elif like == Likeness.NONE:
            if len(confirming) < 2:
                return None
            enough = False
        elif confirming:
            enough = _is_confirmed(like, confirming, against)
        elif like == Likeness.WITHIN and different:
            return None
        else:
            # Many share a place, so it confirms only a name that nothing casts doubt on.
            sole = like == Likeness.SAME and self._whole[one] not in self._namesakes
            enough = sole and bool(same) and not different
        named = self._names[one].words and self._names[other].words
        parts = [_NAMES[like]] if named else []
        parts += [f"the same {field.label}" for field in same]
        parts += [f"another {field.label}" for field in different]
        rank = (identified, len(confirming) - len(against), like, len(same) - len(different))
        strength: Literal["enough", "doubtful"] = "enough" if enough else "doubtful"
        return Judgement("vetoed" if self.veto(one, other) else strength, rank, ", ".join(parts))


def _is_confirmed(like: Likeness, confirming: list[str], against: list[str]) -> bool:
    """Neighbours and relatives share an address or a phone, and are often named alike."""
    if like == Likeness.SAME:
        return "other" not in against
    return not against or (set(against) <= {"address"}) or len(confirming) > len(against)


def _loose_keys(words: Words) -> set[str]:
    """A slip in one word leaves the other words whole, and one end of that word."""
    keys = {"".join(words)}
    size = 2 if len(words) > 1 else 3
    for place, word in enumerate(words):
        rest = " ".join(words[:place] + words[place + 1 :])
        keys.update((f"{rest}<{word[:size]}", f"{rest}>{word[-size:]}"))
    return keys
