"""The words behind the name of a table or column: `custAddr`, `hiredate`, `city_town`."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from itertools import islice, product

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import plural
from askgraph.english.lists import header_words, lines, nouns, table
from askgraph.english.morphology import is_english, noun, unjoined, verb_bases

Words = tuple[str, ...]

_ASIDE = re.compile(r"[(\[][^)\]]*[)\]]")
_MOST = 8  # spellings of one name
_TERSE = 3  # words in a name that may have others run together
_LONGEST = 30  # letters in a word that may be split


def content(words: Sequence[str]) -> Words:
    return tuple(noun(word) for word in words if word not in nouns("glue"))


@lru_cache(20_000)
def spellings(name: str, owner: frozenset[str] = frozenset()) -> list[Words]:
    """A name's words, with and without its short forms spelt out.

    `owner` holds the words of the type that it belongs to, which it may cut short.
    """
    choices = []
    own = [word for word in split_identifier(name) if word not in nouns("glue")]
    if len(own) == 1 and is_english(own[0]) and own != list(split_identifier(name)):
        owner = frozenset()  # `read_by` is not short for the readings that have it
    for word in (part for whole in split_identifier(name) for part in _split(whole, owner)):
        long = [tuple(each.split()) for each in table("abbreviations").get(word, ())]
        cut = [(each,) for each in sorted(owner) if each.startswith(word) and each != word]
        choices.append([*cut, *long, (word,)] if word not in nouns("glue") else [(word,)])
    spelt = [sum(parts, ()) for parts in islice(product(*choices), _MOST)]
    return list(dict.fromkeys([*spelt, split_identifier(name)]))


def figure_of(name: str) -> str:
    """The name of the column that is added for the numbers in a column of text."""
    return f"{name} figure"


def unbracketed(name: str) -> str:
    """A name without what it has in brackets, which is mostly a unit: `Output (TWh)`."""
    return _ASIDE.sub(" ", name).strip() or name


def alternatives(name: str) -> Words:
    """The names in a name that only lists them: `city_town`, `state_or_province`."""
    words = tuple(word for word in split_identifier(name) if word != "or")
    return words if len(words) > 1 and nouns("either").issuperset(words) else ()


@lru_cache(20_000)
def parted(name: str) -> Words:
    """A name's words, with those parted that are plainly run together: `ORDERLINENUMBER`."""
    words = split_identifier(name)
    cased = name != name.lower() and name != name.upper() and len(words) == 1  # `Extraversion`
    return (
        words
        if cased or len(words) > _TERSE
        else tuple(part for each in words for part in _parts(each))
    )


def nouns_within(name: str) -> Words:
    """The noun that a name's last word hides: "pet" in `citypets`, "test" in `testing`."""
    last = [word for word in split_identifier(name) if word.isalpha()][-1:]
    found: list[str] = []
    for word in last:
        if not is_english(word):
            ends = (word[cut:] for cut in range(3, len(word) - 3))
            found += [noun(x) for x in ends if noun(x) != x and _is_usual_noun(noun(x))][:1]
            places = (x for x in header_words("outlet") if word.endswith(x))
            found += filter(_is_usual_noun, (word.removesuffix(x) for x in sorted(places)))
        elif word.endswith("ing"):
            found += [x for x in sorted(verb_bases(word) - {word}) if _is_usual_noun(x)][:1]
    return tuple(found)


def _is_usual_noun(word: str) -> bool:
    return len(word) > 2 and is_english(word) and is_english(plural(word))


def _parts(word: str) -> Words:
    if not word.isalpha() or len(word) > _LONGEST or _is_word(word, 1) or _is_word(noun(word), 1):
        return (word,)
    # The fewest parts, then the most that are usual in names. At most one may be unusual.
    best: dict[int, tuple[int, int, Words]] = {0: (0, 0, ())}
    for end in range(2, len(word) + 1):
        ways = [
            (count + 1, odd + (not usual), (*parts, part))
            for start, (count, odd, parts) in best.items()
            for part in [word[start:end]]
            for usual in [_is_usual(part)]
            if usual or (not odd and len(part) > 3 and is_english(part))
        ]
        if ways:
            best[end] = min(ways)
    return best[len(word)][2] if len(word) in best else (word,)


def _is_usual(part: str) -> bool:
    return part in ("id", "no", "of") or (
        len(part) > 2 and not _usual().isdisjoint((part, noun(part)))
    )


@cache
def _usual() -> frozenset[str]:
    """The words of the lists that speak of columns."""
    listed = (each for name in ("abbreviations", "synonyms", "nouns") for each in lines(name))
    phrases = (phrase for heading, rest in listed for phrase in (heading, *rest))
    return frozenset(word for phrase in phrases for word in phrase.split())


def _is_word(part: str, shortest: int) -> bool:
    return len(part) >= shortest and (part in table("abbreviations") or is_english(part))


def _split(word: str, owner: Collection[str]) -> Words:
    parts = unjoined(word)
    if all(_is_word(part, 1) for part in parts) or not word.isalpha() or len(word) > _LONGEST:
        return parts
    for cut in range(len(word) - 3, 0, -1):  # `dphone`, of a department
        if any(each.startswith(word[:cut]) for each in owner) and _is_word(word[cut:], 3):
            return word[:cut], word[cut:]
    for cut in range(len(word) - 5, 2, -1):  # `totalunitprice`
        rest = unjoined(word[cut:])
        if _is_word(word[:cut], 3) and len(rest) > 1 and all(_is_word(x, 2) for x in rest):
            return word[:cut], *rest
    return parts
