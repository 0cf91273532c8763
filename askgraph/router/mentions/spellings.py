"""The other ways in which the data may spell a value that was typed."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from askgraph.english.folding import name_key
from askgraph.english.inflection import plural, singular
from askgraph.english.lists import nouns, table
from askgraph.english.morphology import is_english
from askgraph.retrieval.names.lookup import Match
from askgraph.retrieval.schema_words.thesaurus import Thesaurus
from askgraph.router.meaning import costs
from askgraph.router.meaning.world import World
from askgraph.router.text.numerals import ordinal, small
from askgraph.router.text.periods import is_month

_LONGEST = 3  # spaces in a name that may be spelt otherwise
_CODE = 3  # letters, at most
_EVIDENT = 5  # a column with this many names of one class holds that class, whatever it is called
_RARE = 20  # unless fewer than one row in so many has one: some paintings are called "Italy"


class Spelling(NamedTuple):
    key: str
    cost: float
    holds: Callable[[Match], bool] = lambda match: True  # whether it may mean this value


@cache
def _aliases() -> dict[str, list[tuple[str, str]]]:
    """For each name, the other names of its value, each with its class."""
    aliases: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for heading, others in table("aliases").items():
        kind, _, first = heading.partition(": ")
        names = [name_key(name) for name in (first, *others)] if first else []
        for name in names:
            aliases[name] += [(other, kind) for other in names if other != name]
    return dict(aliases)


def is_a_class_of_value(word: str) -> bool:
    """Whether the word sorts things, as "Italian" and "women" do, where "Italy" names one."""
    return word in _aliases() and not any(x.endswith(f": {word}") for x in table("aliases"))


def spellings_of(world: World, key: str, typed: str) -> Iterator[Spelling]:
    yield Spelling(key, 0.0)
    if key.count(" ") > _LONGEST:
        return
    stem, space, last = key.rpartition(" ")
    forms = [key]
    if last.isalpha() and len(last) > 2:
        others = dict.fromkeys((singular(last), plural(last), last.removesuffix("s")))
        forms += [stem + space + form for form in others if form != last]
    yield from (Spelling(form, costs.INFLECTED) for form in forms[1:])
    for form in forms:
        yield from (Spelling(name, costs.ALIAS) for name in world.aliases.get(form, ()))
        for name, kind in _aliases().get(form, ()):
            if not _is_mere_word(form, typed):
                yield Spelling(name, costs.ALIAS, partial(_is_of_class, world, kind))
    for other in Thesaurus.synonyms(key) if not stem else ():  # "films", for a type "Movie"
        yield Spelling(other, costs.SYNONYM, partial(_is_a_sort, world))
    yield from (Spelling(day, costs.INFLECTED) for day in _days(key))
    if nouns("function word").isdisjoint(key.split()) and key.replace(" ", "").isalpha():
        yield from _rearranged(key, forms)


def _days(key: str) -> Iterator[str]:
    """ "The 3rd of September" may be "Sept 3", in a column whose days have no year."""
    words = [word for word in key.split() if word != "of"]
    for month, day in (words, words[::-1]) if len(words) == 2 else ():
        if is_month(month) and (number := ordinal(day) or small(day)):
            for name in (month, *(other for other, _ in _aliases().get(month, ()))):
                yield from (f"{name} {number}", f"{number} {name}")


def _is_a_sort(world: World, match: Match) -> bool:
    return match.rows > 1 and bool(world.words(match.type, match.attribute) & nouns("sort"))


def _is_mere_word(name: str, typed: str) -> bool:
    """ "Can" and "fin" are the codes of countries only in capitals."""
    common = len(name) <= _CODE and is_english(name) and name not in table("aliases")["short"]
    return common and not typed.isupper()


def _rearranged(key: str, forms: list[str]) -> Iterator[Spelling]:
    stem, _, last = key.rpartition(" ")
    if stem:  # "Lovelace, Ada"
        yield Spelling(f"{last} {stem}", costs.INFLECTED, lambda match: "," in match.value)
    if key.count(" ") == 1:  # "health care", for "Healthcare"
        yield from (Spelling(form.replace(" ", ""), costs.INFLECTED) for form in forms)
    elif not stem and len(key) < 20:  # and the other way round
        for cut in range(1, len(key) - 2):
            if is_english(key[cut:]) and (is_english(key[:cut]) or key[:cut] in nouns("initial")):
                yield Spelling(f"{key[:cut]} {key[cut:]}", costs.INFLECTED)


_HOLDERS: WeakKeyDictionary[World, dict[str, set[tuple[str, str]]]] = WeakKeyDictionary()


def _is_of_class(world: World, kind: str, match: Match) -> bool:
    """Whether the value's column holds such names: by its own name, or by its other values."""
    words = world.words(match.type, match.attribute)
    if world.schema.by_name[match.type].naming == match.attribute:
        words |= world.type_words(match.type)
    if not words.isdisjoint(table("aliases")[kind]):
        return True
    holders = _HOLDERS.setdefault(world, {})
    if kind not in holders:
        holders[kind] = _holders(world, kind)
    return match[:2] in holders[kind]


def _holders(world: World, kind: str) -> set[tuple[str, str]]:
    """Short codes may meet by chance, and an adjective may be a language, so neither counts."""
    prefix = f"{kind}: "
    names = [name_key(x.removeprefix(prefix)) for x in table("aliases") if x.startswith(prefix)]
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for match in (x for matches in world.lookup.whole(names).values() for x in matches):
        rows[match[:2]].append(match.rows)
    return {
        column
        for column, counts in rows.items()
        if len(counts) >= _EVIDENT and _RARE * sum(counts) >= world.schema.by_name[column[0]].rows
    }
