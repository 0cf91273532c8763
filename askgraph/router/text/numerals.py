"""Numbers as people write them: 1,200, 50k, $3.5 million, twenty five, the 3rd."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from askgraph.english.lists import table
from askgraph.router.text.tokens import Token

_SHORT = re.compile(r"(\d+(?:\.\d+)?)(k|m|bn)")
_ORDINAL = re.compile(r"(\d{1,6})(?:st|nd|rd|th)")
_MAX_DIGITS = 38


class Numeral(NamedTuple):
    value: Decimal
    unit: str | None = None  # "usd" for a dollar sign, "percent"


def valued(heading: str) -> dict[str, str]:
    """The words under such headings as `month:3`, each with what follows the colon."""
    entries = table("numerals").items()
    return {
        w: h.partition(":")[2] for h, words in entries if h.startswith(f"{heading}:") for w in words
    }


_CARDINALS, _ORDINALS, _CURRENCIES = valued("cardinal"), valued("ordinal"), valued("currency")
_PARTS = valued("part")
SCALES = {word: Decimal(value) for word, value in valued("scale").items()}


def numerals(tokens: Sequence[Token], start: int) -> Iterator[tuple[int, Numeral]]:
    """Each number that begins at `start`, with where it ends."""
    words = [token.word for token in tokens[start : start + 6]] + [""] * 5
    unit = _CURRENCIES.get(words[0])
    at = int(unit is not None)
    whole = 1 + (words[1] == "of")  # "half a million"
    if words[0] in _PARTS and len(words[whole]) > 2 and words[whole] in SCALES:
        yield start + whole + 1, Numeral(Decimal(_PARTS[words[0]]) * SCALES[words[whole]])
    if short := _SHORT.fullmatch(words[at]):
        yield start + at + 1, Numeral(Decimal(short[1]) * SCALES[short[2]], unit)
        return
    if words[at] and tokens[start + at].kind == "number" and len(words[at]) <= _MAX_DIGITS:
        value = Decimal(words[at].replace(",", ""))
    elif words[at] in _CARDINALS:
        value = Decimal(_CARDINALS[words[at]])
        if value >= 20 and 0 < int(_CARDINALS.get(words[at + 1], 0)) < 10:
            at += 1
            value += int(_CARDINALS[words[at]])
    elif len(words[at]) > 2 and words[at] in SCALES:
        value = SCALES[words[at]]
    else:
        return
    at += 1
    while words[at] in SCALES and words[at] != "m":
        value *= SCALES[words[at]]
        at += 1
    if words[at] == "%":
        unit, at = "percent", at + 1
    elif words[at : at + 2] == ["per", "cent"]:
        unit, at = "percent", at + 2
    yield start + at, Numeral(value, unit)


def ordinal(word: str) -> int | None:
    if match := _ORDINAL.fullmatch(word):
        return int(match[1])
    return int(_ORDINALS[word]) if word in _ORDINALS else None


def small(word: str) -> int | None:
    """A whole number of at most four digits, in figures or as one word."""
    if word.isascii() and word.isdigit() and len(word) <= 4:
        return int(word)
    return int(_CARDINALS[word]) if word in _CARDINALS else None
