"""How text is compared, and how the name of a table or column splits into words."""

import re
import unicodedata

APART = "\x01"  # in the folded form of an `Exact`, after the folded form of its text
# The accents of Latin and Greek, the optional vowels of Hebrew and Arabic, and the styles of emoji.
# Any other mark makes another word, as in Japanese, Thai and Hindi.
ACCENTS = (
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f\ufe20-\ufe2f"
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u065f\u0670]"
)
# Cyrillic letters that Unicode takes for another letter with an accent.
OWN_LETTERS = {unicodedata.normalize("NFD", each): each for each in "\u0439\u0457\u045e"}
_ACCENT = re.compile(ACCENTS)
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u2019": "'"})
_WORD = re.compile(r"[^\W_]+")
_SEAM = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-zA-Z]{2})(?=\d)|(?<=\d)(?=[A-Z][a-z])"
)
_SYMBOL = re.compile(r"(?<![^\W_])([kMG]Wh?|[kMG]Hz|k[VJ]|kPa|mAh|mL|dB|pH|mmHg|CO2e?)(?![^\W_])")


class Exact(str):
    """A text that its data keeps apart from others of the same folded form, as it may a key."""


def fold(text: str) -> str:
    """The form in which text is compared, grouped and joined: no case, accents or spare spaces."""
    if type(text) is Exact:
        # It still sorts, starts and ends as its folded form does.
        return APART.join((plain := fold(str(text)), text, plain))
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.casefold()).translate(_LETTERS)
        for parts, letter in OWN_LETTERS.items():
            text = text.replace(parts, letter)
        text = unicodedata.normalize("NFC", _ACCENT.sub("", text))
    return " ".join(text.lower().split())


def name_key(text: str) -> str:
    """The form in which a name is looked up: its folded words, without punctuation."""
    return " ".join(_words(fold(str(text))))


def _words(text: str) -> list[str]:
    if text.isascii():
        return _WORD.findall(text)
    kept = (x if x.isalnum() or unicodedata.category(x)[0] == "M" else " " for x in text)
    return "".join(kept).split()


def split_identifier(identifier: str) -> tuple[str, ...]:
    """The folded words of `unit_price`, `UnitPrice` or `Unit Price`."""
    parts = _SYMBOL.split(identifier)  # every second one is a symbol
    spaced = (part if at % 2 else _SEAM.sub(" ", part) for at, part in enumerate(parts))
    return tuple(_words(fold(" ".join(spaced))))
