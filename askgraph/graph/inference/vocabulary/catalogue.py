"""The kinds of table in `askgraph/english/kinds/`, and which of them a table is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from askgraph.english.inflection import singular
from askgraph.english.lists import cues, header_words, lines, nouns
from askgraph.graph.inference.vocabulary.headers import Bag, Header, bag_of

SLOT = re.compile(r"\{([^}:]+)(?::([^}]+))?\}")  # {churn}, or {churn: yes}
_HOLDS = ("column", "text", "number", "fraction", "duration", "date", "flag", "repeated")
_NAMED = 2  # what a kind gains, in columns, where the table is named after its rows


class Slot(NamedTuple):
    """A column that kinds speak of, by what it holds and its usual names, the surest first."""

    holds: str
    names: tuple[str, ...]


class Line(NamedTuple):
    setting: str
    of: str  # the rest of its heading
    phrases: tuple[str, ...]


@dataclass(frozen=True)
class Kind:
    name: str
    lines: list[Line] = field(default_factory=list)

    def of(self, *settings: str) -> list[Line]:
        return [line for line in self.lines if line.setting in settings]

    def phrases(self, *settings: str) -> list[str]:
        return [phrase for line in self.of(*settings) for phrase in line.phrases]


class Catalogue(NamedTuple):
    slots: dict[str, Slot]
    kinds: list[Kind]


@cache
def catalogue() -> Catalogue:
    found = Catalogue({}, [])
    for heading, phrases in lines("kinds"):
        setting, _, rest = heading.partition(" ")
        if setting == "kind":
            found.kinds.append(Kind(phrases[0]))
        elif setting in _HOLDS and rest:
            found.slots[rest] = Slot(setting, phrases)
        else:
            found.kinds[-1].lines.append(Line(setting, rest, phrases))
    return found


_bag = cache(bag_of)


class Fit(NamedTuple):
    kind: Kind
    signs: tuple[str, ...]  # the columns that showed it

    @property
    def why(self) -> str:
        if not self.signs:
            return "that is what such a column is commonly called"
        return f"its columns ({', '.join(self.signs[:4])}) are those of {self.kind.name}"


class Columns:
    """A table's columns, as the catalogue asks for them."""

    def __init__(self, headers: Sequence[Header], flags: frozenset[str], series: bool) -> None:
        self._headers = [each for each in headers if each.column.filled]
        self._flags = flags
        self._series = series
        self._holding: dict[str, list[Header]] = {}
        for each in self._headers:
            for word in frozenset[str]().union(*each.bags):
                self._holding.setdefault(word, []).append(each)
        self.filling = cache(self._filling)

    def _filling(self, name: str) -> Header | None:
        """The one column that the slot's surest name fits."""
        holds, names = catalogue().slots[name]
        spare = [frozenset[str](), *_spare(holds)]
        for phrase in names:
            words = _bag(phrase.removeprefix("* "))
            fit = [each for each in self._with(words) if self._holds(each, holds)]
            for more in spare if fit else ():
                found = [x for x in fit if any(words <= own <= words | more for own in x.bags)]
                if len(found) == 1:
                    return found[0]
                if found:
                    return None
            if phrase.startswith("* ") and len(fit) == 1:
                return fit[0]
        return None

    def _holds(self, header: Header, holds: str) -> bool:
        number = header.is_quantity and header.name not in self._flags
        counts = number and singular(header.label) != header.label  # `orders` names no order
        return {
            "column": not counts,
            "text": header.column.kind == "text" or header.code,
            "number": number,
            "duration": number,
            "repeated": not (header.column.unique or header.is_date or counts),
            "fraction": number and header.within(0, 1) and header.column.unit != "%",
            "date": header.is_date,
            "flag": header.name in self._flags,
        }[holds]

    def _with(self, words: Bag) -> list[Header]:
        some = self._holding.get(min(words), [])
        return [each for each in some if any(words <= own for own in each.bags)]

    def _showing(self, item: str) -> list[Header]:
        """The columns that show an item: `a | b` is either, `a & b` both, and `{a}` a slot."""
        for choice in item.split("|"):
            slots = [self.filling(found[1]) for found in SLOT.finditer(choice)]
            phrases = filter(None, map(str.strip, SLOT.sub("&", choice).split("&")))
            shown = slots + [next(iter(self._with(_bag(each))), None) for each in phrases]
            if None not in shown:
                return list(filter(None, shown))
        return []

    def _fit(self, kind: Kind) -> Fit | None:
        signs: dict[Header, None] = {}
        for line in kind.of("needs"):
            shown = [found for item in line.phrases if (found := self._showing(item))]
            apart = {found[0] for found in shown}  # one column is one sign
            if len(apart) < int(line.of) if line.of else len(shown) < len(line.phrases):
                return None
            signs.update(dict.fromkeys(each for found in shown for each in found))
        wide = any(len(self._headers) > int(most) for most in kind.phrases("columns"))
        against = kind.phrases("unless")
        if (
            wide
            or (self._series and "a series" in against)
            or any(map(self._showing, set(against) - {"a series"}))
        ):
            return None
        return Fit(kind, tuple(each.name for each in signs))

    def fits(self, called: Bag) -> Iterator[Fit]:
        """The kinds of its rows, the best first, and then every kind that names no rows.

        `called` has the words of the table's name, which only decide between kinds that fit.
        """
        fits = [fit for kind in catalogue().kinds if (fit := self._fit(kind))]

        def weight(fit: Fit) -> tuple[bool, int]:
            named = any(_bag(each) <= called for each in fit.kind.phrases("rows"))
            return bool(fit.kind.of("rows")), len(fit.signs) + _NAMED * named

        ranked = sorted(
            (x for x in fits if x.kind.of("rows", "fallback")), key=weight, reverse=True
        )
        shown: set[str] = set()
        for fit in ranked:  # a row may be both a licence and a pet, if other columns say each
            if shown.isdisjoint(fit.signs) and (not shown or fit.kind.of("rows")):
                shown.update(fit.signs)
                yield fit
        yield from (fit for fit in fits if fit not in ranked)


def _spare(holds: str) -> list[Bag]:
    """The words that a column's name may have besides a slot's, the likeliest first."""
    if holds in ("number", "fraction"):
        return [header_words("beside a number") | cues("currency code") | cues("unit suffix")]
    if holds == "duration":
        return [header_words("beside a duration")]
    if holds == "date":
        return [header_words("beside a date")]
    if holds == "flag":
        return [header_words("beside a flag")]
    return [frozenset({"name"}), cues("key") | cues("number") | nouns("currency")]
