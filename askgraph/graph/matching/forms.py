"""The forms in which names, phone numbers, addresses and codes are compared."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from askgraph.english.folding import fold, name_key
from askgraph.english.lists import listed, table

Words = tuple[str, ...]

_PHONE_DIGITS = 7  # fewer are not a whole number
_LETTERS_PER_SLIP = 5
_INITIALS = re.compile(r"(?<=\b\w)\.(?=\w\b)|'")
_EXTENSION = re.compile(r"\(0\)|(?:ext|x|#)\W*\d+$")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_JOINED_STREET = re.compile(r"(?<=\w)(?=str(?:asse)?\b)")
_PUNCTUATION = re.compile(r"(?<!\d)[.,']|[.,](?!\d)")
_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")


def _listed(heading: str) -> frozenset[str]:
    return listed("matching", heading)


@cache
def _long_forms(heading: str) -> dict[str, str]:
    return {
        short: key.removeprefix(f"{heading}:")
        for key, forms in table("matching").items()
        if key.startswith(f"{heading}:")
        for short in forms
    }


def is_placeholder(text: str) -> bool:
    bare = name_key(text).replace(" ", "")
    return not bare.strip("0") or bare in _listed("placeholder")


def plain(text: str) -> str:
    """Without the punctuation that is only spelling: the sign of "A-" and the point of 1.5 stay."""
    return fold(_HYPHEN.sub(" ", _PUNCTUATION.sub("", fold(text))))


class Likeness(IntEnum):
    NONE = 0
    WITHIN = 1  # one name has all the words of the other, and more
    SLIP = 2  # they differ by a typo or a word cut short
    SAME = 3


class Name(NamedTuple):
    words: Words
    legal_form: Words = ()


def name_of(text: str) -> Name:
    long, filler = _long_forms("name word"), _listed("name filler")
    every = [long.get(word, word) for word in name_key(_INITIALS.sub("", fold(text))).split()]
    words = [word for word in every if word not in filler] or every
    if len(words) > 2 and words[0] in _listed("title"):
        del words[0]
    end = len(words)
    while end > 1 and words[end - 1] in _listed("legal form"):
        end -= 1
    return Name(tuple(words[:end]), tuple(_long_forms("legal word").get(x, x) for x in words[end:]))


def likeness(one: Name, other: Name) -> Likeness:
    fewer, more = sorted((one.words, other.words), key=len)
    if not fewer:
        return Likeness.NONE
    if "".join(fewer) == "".join(more) or sorted(fewer) == sorted(more):
        forms = {one.legal_form[:1], other.legal_form[:1]} - {()}
        # Acme GmbH and Acme Ltd may well be two firms of one group.
        return Likeness.SAME if len(forms) < 2 else Likeness.SLIP
    marks = _marks(fewer), _marks(more)
    if all(marks) and marks[0] != marks[1]:
        return Likeness.NONE
    left = list(more)
    for word in sorted(fewer, key=lambda word: word not in more):
        partner = word if word in left else next((x for x in left if _is_slip(word, x)), None)
        if partner is None:
            joined = "".join(fewer), "".join(more)
            close = len(fewer) != len(more) and OSA.distance(*joined, score_cutoff=1) <= 1
            return Likeness.SLIP if close else Likeness.NONE
        left.remove(partner)
    return Likeness.WITHIN if left else Likeness.SLIP


def _marks(words: Words) -> set[str]:
    return {word for word in words if not word.isalpha() or word in _listed("generation")}


def _is_slip(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if not (short.isalpha() and long.isalpha()):
        return False
    allowed = min(2, len(long) // _LETTERS_PER_SLIP)
    cut = long.startswith(short) and len(short) != 2
    return cut or OSA.distance(short, long, score_cutoff=allowed) <= allowed


def _code(text: str) -> Words:
    return (fold(text) if "@" in text else re.sub(r"[ ./-]", "", fold(text)),)


def _phone(text: str) -> Words:
    digits = re.sub(r"\D", "", _EXTENSION.sub("", fold(text))).lstrip("0")
    return (digits,) if len(digits) >= _PHONE_DIGITS and len(set(digits)) > 1 else ()


def _phones_agree(one: Words, other: Words) -> bool:
    """One may lack the code of its country or area."""
    return one[0].endswith(other[0]) or other[0].endswith(one[0])


def _address(text: str) -> Words:
    words = name_key(_JOINED_STREET.sub(" ", _ORDINAL.sub("", fold(text).replace("'", "")))).split()
    long = _long_forms("address word")
    return tuple(long.get(word, word) for word in words)


def _street(address: Words) -> list[str]:
    """Its numbers and proper words."""
    common = _listed("address filler"), _listed("direction"), _listed("kind of street")
    return [word for word in address if not any(word in each for each in common)]


def _addresses_agree(one: Words, other: Words) -> bool:
    """One may add a floor or a cross street, or leave out "Street" or "West"."""
    if one == other:
        return True
    for heading in ("direction", "kind of street"):
        said = _listed(heading).intersection(one), _listed(heading).intersection(other)
        if all(said) and said[0].isdisjoint(said[1]):
            return False
    fewer, more = sorted((_street(one), _street(other)), key=len)
    numbered = len(fewer) > 1 and any(word[0].isdigit() for word in fewer)
    return numbered and sorted(fewer) == sorted(more[: len(fewer)])


class Role(NamedTuple):
    """How the values of one kind of field are compared."""

    form: Callable[[str], Words]  # empty for a value that says nothing
    agree: Callable[[Words, Words], bool] = tuple.__eq__
    block: Callable[[Words], str] = " ".join  # the same for any two that agree


ROLES = {
    "identifier": Role(_code),
    "phone": Role(_phone, _phones_agree, lambda form: form[0][-_PHONE_DIGITS:]),
    "email": Role(lambda text: (fold(text).removeprefix("mailto:"),)),
    "address": Role(_address, _addresses_agree, lambda form: " ".join(sorted(_street(form)[:2]))),
    "place": Role(lambda text: (plain(text),)),
    "other": Role(lambda text: (plain(text),)),
}


def is_respelling(role: str | None, one: str, other: str) -> bool:
    """Whether two texts of one entity say the same, and no more."""
    if plain(one) == plain(other):
        return True
    if role == "name":
        return likeness(name_of(one), name_of(other)) > Likeness.NONE
    if role is None:
        return False
    forms = ROLES[role].form(one), ROLES[role].form(other)
    return all(forms) and (_phones_agree(*forms) if role == "phone" else forms[0] == forms[1])
