"""Which end of a scale "best" and "worst" are: the worst delay is the highest."""

from collections.abc import Sequence

from askgraph.english.inflection import singular
from askgraph.english.lists import listed

_OPPOSITE = {"+": "-", "-": "+", ">": "<", "<": ">"}


def judges(word: str) -> bool:
    return word in listed("polarity", "praise", "blame")


def judged(words: Sequence[str], at: int) -> str | None:
    """The nearest word, after the judgement or else before it, of which more is good or bad."""
    around = map(singular, (*words[at + 1 :], *words[:at][::-1]))
    return next((word for word in around if word in listed("polarity", "good", "bad")), None)


def end_meant(words: Sequence[str], at: int, end: str) -> str:
    """A word class's value, which takes more to be better, for the figure that is spoken of."""
    turned = judges(words[at]) and judged(words, at) in listed("polarity", "bad")
    return _OPPOSITE.get(end, end) if turned else end
