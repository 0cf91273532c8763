"""Any rational number as text that sorts as the number does, and is the same for equal numbers.

It lets SQL compare, group and rank numbers that no DECIMAL can hold. The text spells the number's
continued fraction: such fractions compare term by term, in a direction that flips at each term.
"""

from collections.abc import Callable
from fractions import Fraction

from askgraph.reasoning.algebra.arithmetic import Number

_FLIPPED = str.maketrans("0123456789abcdef", "fedcba9876543210")
_ENDS = "~!"  # an infinite last term, where larger terms sort later and where they sort earlier


def encode(number: Number, check: Callable[[], None] = lambda: None) -> str:
    """`check` is called for each term, so that it can stop a number of enormous length."""
    above, below = number.as_integer_ratio()
    whole, rest = divmod(above, below)
    parts = [f"n{_term(-whole, True)}" if whole < 0 else f"p{_term(whole, False)}"]
    while rest:
        check()
        (whole, rest), below = divmod(below, rest), rest
        parts.append(_term(whole, len(parts) % 2 == 1))
    return "".join(parts) + _ENDS[len(parts) % 2]


def decode(text: str) -> Fraction:
    terms: list[int] = []
    readings, place = (text, text.translate(_FLIPPED)), 1
    while text[place] not in _ENDS:
        digits = readings[len(terms) % 2 if terms else text[0] == "n"]
        start = place + 1 + int(digits[place], 16)
        end = start + int(digits[place + 1 : start], 16)
        terms.append(int(digits[start:end], 16))
        place = end
    if text[0] == "n":
        terms[0] = -terms[0]
    above, below = 1, 0
    for term in reversed(terms):
        above, below = term * above + below, above
    return Fraction(above, below)


def _term(value: int, flipped: bool) -> str:
    digits = f"{value:x}"
    length = f"{len(digits):x}"
    spelt = f"{len(length):x}{length}{digits}"
    return spelt.translate(_FLIPPED) if flipped else spelt
