"""Text from a question or from the data, made safe to show on a terminal."""

import unicodedata

# Control codes, lone surrogates and line separators; then the marks that reorder a line.
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_REORDERING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """The text on one line, with each control code spelt out as an escape."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1]
        if character in _REORDERING or unicodedata.category(character) in _HIDDEN_CATEGORIES
        else character
        for character in text
    )


def printable_lines(text: str) -> str:
    return "\n".join(printable(line) for line in text.split("\n"))
