"""How text is compared, and how the name of a table or column splits into words."""

import re
import unicodedata

_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u2019": "'"})
_WORD = re.compile(r"[^\W_]+")
_SEAM = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-zA-Z]{2})(?=\d)|(?<=\d)(?=[A-Z][a-z])"
)
_SYMBOL = re.compile(r"(?<![^\W_])([kMG]Wh?|[kMG]Hz|k[VJ]|kPa|mAh|mL|dB|pH|mmHg|CO2e?)(?![^\W_])")


def fold(text: str) -> str:
    """The form in which text is compared, grouped and joined: no case, accents or spare spaces."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text.casefold()).translate(_LETTERS)
        text = "".join(part for part in parts if not unicodedata.combining(part))
    return " ".join(text.lower().split())


def name_key(text: str) -> str:
    """The form in which a name is looked up: its folded words, without punctuation."""
    return " ".join(_WORD.findall(fold(text)))


def split_identifier(identifier: str) -> tuple[str, ...]:
    """The folded words of `unit_price`, `UnitPrice` or `Unit Price`."""
    parts = _SYMBOL.split(identifier)  # every second one is a symbol
    spaced = (part if at % 2 else _SEAM.sub(" ", part) for at, part in enumerate(parts))
    return tuple(_WORD.findall(fold(" ".join(spaced))))
