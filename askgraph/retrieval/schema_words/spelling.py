"""The words behind the name of a table or column: `custAddr`, `hiredate`, `city_town`."""

from collections.abc import Collection
from itertools import islice, product

from askgraph.english.folding import split_identifier
from askgraph.english.lists import nouns, table
from askgraph.english.morphology import is_english, unjoined
from askgraph.retrieval.schema_words.thesaurus import Words

_MOST = 8  # spellings of one name
_LONGEST = 30  # letters in a word that may be split


def spellings(name: str, owner: Collection[str] = ()) -> list[Words]:
    """A name's words, with and without its short forms spelt out.

    `owner` holds the words of the type that it belongs to, which it may cut short.
    """
    choices = []
    own = [word for word in split_identifier(name) if word not in nouns("glue")]
    if len(own) == 1 and is_english(own[0]) and own != list(split_identifier(name)):
        owner = ()  # `read_by` is not short for the readings that have it
    for word in (part for whole in split_identifier(name) for part in _split(whole, owner)):
        long = [tuple(each.split()) for each in table("abbreviations").get(word, ())]
        cut = [(each,) for each in sorted(owner) if each.startswith(word) and each != word]
        choices.append([*cut, *long, (word,)] if word not in nouns("glue") else [(word,)])
    spelt = [sum(parts, ()) for parts in islice(product(*choices), _MOST)]
    return list(dict.fromkeys([*spelt, split_identifier(name)]))


def alternatives(name: str) -> Words:
    """The names in a name that only lists them: `city_town`, `state_or_province`."""
    words = tuple(word for word in split_identifier(name) if word != "or")
    return words if len(words) > 1 and nouns("either").issuperset(words) else ()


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
