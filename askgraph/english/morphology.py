"""The forms of English words: a verb's base, the verbs behind a noun, words run together."""

from contextlib import suppress
from functools import cache, lru_cache

import simplemma
from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy, TrieDictionaryFactory

from askgraph.cache_folder import cache_folder
from askgraph.english.inflection import singular
from askgraph.english.lists import listed, pairs, table

_SUFFIXES = table("forms")["suffix"]
_REMEMBERED = 4096  # words; few enough that a server's memory soon stops growing


@cache
def _dictionary() -> TrieDictionaryFactory:
    """Kept beside the snapshots, since to unpack it takes a sixth of a whole command's time."""
    folder = cache_folder()
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return TrieDictionaryFactory(disk_cache_dir=str(folder / f"words-{simplemma.__version__}"))


@cache
def _lemmas() -> DefaultStrategy:
    return DefaultStrategy(dictionary_factory=_dictionary())


@lru_cache(_REMEMBERED)
def lemma(word: str) -> str:
    return (_lemmas().get_lemma(word, "en") or word).lower()


@lru_cache(_REMEMBERED)
def noun(word: str) -> str:
    base = singular(word)
    return base[:-1] if len(base) > 8 and base.endswith("ers") else base  # "headquarters"


@lru_cache(_REMEMBERED)
def is_english(word: str) -> bool:
    return word.isalpha() and bool(DictionaryLookupStrategy(_dictionary()).get_lemma(word, "en"))


def _stems(word: str, suffix: str) -> list[str]:
    stem = word.removesuffix(suffix)
    if stem == word or len(stem) < 2:
        return []
    spelt = [stem, stem + "e"]
    if stem[-1] == stem[-2]:
        spelt.append(stem[:-1])
    if stem[-1] == "i":
        spelt.append(stem[:-1] + "y")
    return [each for each in spelt if len(each) > 2]


@lru_cache(_REMEMBERED)
def verb_bases(word: str) -> frozenset[str]:
    """The verbs that the word may be a form of: "found" is a form of "find", and a verb itself."""
    if not word.isalpha():
        return frozenset()
    regular = (stem for suffix in ("ed", "ing") for stem in _stems(word, suffix))
    irregular = (verb for verb, past in pairs("forms", "irregular past").items() if past == word)
    return frozenset((word, noun(word), lemma(word), *regular, *irregular))


def is_a(word: str, ending: str) -> bool:
    """Whether a noun has the ending of a "doer", a "party" or a "doing"."""
    return word.endswith(table("forms")[ending])


def is_participle(word: str) -> bool:
    """Whether the word, taken as a verb, is in a past or an "-ing" form, or could be."""
    if word in listed("forms", "participle") or word.endswith(("ed", "ing")):
        return True
    if word in table("abbreviations"):
        return False
    return word.isalpha() and lemma(word) not in (word, noun(word))


@lru_cache(_REMEMBERED)
def verbs_behind(word: str) -> frozenset[str]:
    """The verbs that the word may derive from: "supply" for "supplier"."""
    derived = (stem for suffix in _SUFFIXES for stem in _stems(word, suffix) if is_english(stem))
    return verb_bases(word).union(derived)


@lru_cache(_REMEMBERED)
def unjoined(word: str) -> tuple[str, ...]:
    """The words in "hiredate" or "custid", or else the word itself."""
    short = table("abbreviations")

    def stands(part: str) -> bool:
        return part == "id" or (len(part) > 2 and (part in short or is_english(part)))

    if word in short or not word.isalpha() or len(word) > 30 or is_english(word):
        return (word,)
    middle_first = sorted(range(1, len(word) - 1), key=lambda cut: abs(len(word) - 2 * cut))
    for cut in middle_first:
        if stands(word[:cut]) and stands(word[cut:]):
            return word[:cut], word[cut:]
    for ending in table("forms")["ending"]:
        if word.endswith(ending) and word != ending:
            return word.removesuffix(ending), ending
    return (word,)


@lru_cache(_REMEMBERED)
def is_verb(word: str) -> bool:
    """Whether English has an "-ing" form of the word."""
    forms = (word + "ing", word.removesuffix("e") + "ing", word + word[-1:] + "ing")
    return len(word) > 2 and any(is_english(form) for form in forms)


@cache
def scales() -> dict[str, tuple[str, ...]]:
    """For each adjective that heads an entry, the attributes that it may measure."""
    return {heading.split()[0]: measures for heading, measures in table("adjectives").items()}


@cache
def derived_nouns() -> dict[str, str]:
    """The nouns that no regular suffix gives, each with its verb."""
    return {made: root for root, words in table("derivations").items() for made in words}


def roots(word: str) -> frozenset[str]:
    """The word, and the verbs that it may come from."""
    return verbs_behind(word) | {derived_nouns().get(word, word)}
