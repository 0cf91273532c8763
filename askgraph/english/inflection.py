"""The singular and plural of an English noun, for labels made from table and column names."""

from functools import lru_cache

from askgraph.english.lists import listed, pairs

_IRREGULAR = pairs("forms", "irregular plural")
_SINGULARS = {
    many: one for one, many in (_IRREGULAR | pairs("forms", "irregular singular")).items()
}
_UNCHANGING = listed("forms", "unchanging")
_SINGULAR_IN_S = listed("forms", "singular in s")
_ENDS_IN_E = listed("forms", "singular in e")
_PLURAL_IN_US_OR_IS = listed("forms", "plural in us or is")
_NOT_A_MAN = listed("forms", "not a man")
_HISSING = ("s", "x", "z", "ch", "sh")


@lru_cache(10_000)
def singular(word: str) -> str:
    """The singular of a lower-case noun. A singular comes back unchanged."""
    if word in _SINGULARS:
        return _SINGULARS[word]
    if word in _UNCHANGING or word in _SINGULAR_IN_S or word in _NOT_A_MAN:
        return word
    if word.endswith("men") and len(word) > 5:
        return word[:-3] + "man"
    if word.endswith("people"):
        return word[:-6] + "person"
    if word[:-1] in _ENDS_IN_E or word in _PLURAL_IN_US_OR_IS:
        return word.removesuffix("s")
    if not word.endswith("s") or len(word) < 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "zzes", "ches", "shes")):
        return word[:-2]
    return word[:-2] if word.endswith("es") and word[:-2] in _SINGULAR_IN_S else word[:-1]


@lru_cache(1024)
def plural(word: str) -> str:
    """The plural of a lower-case noun. A plural comes back unchanged."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word in listed("forms", "no plural"):
        return word
    if word in _UNCHANGING or singular(word) != word or not word[-1:].isalpha():
        return word
    if word.endswith("man") and word not in _NOT_A_MAN:
        return word[:-3] + "men"
    if word.endswith("person"):
        return word[:-6] + "people"
    if word.endswith("sis"):
        return word[:-2] + "es"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(_HISSING) else "s")
