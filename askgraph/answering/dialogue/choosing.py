"""Reads a choice among the rivals of an ambiguous question: "the second", "by due date"."""

import re

from askgraph.answering.verdict import Chosen, Refused
from askgraph.english.inflection import singular
from askgraph.english.lists import table
from askgraph.reasoning.wording import Wording
from askgraph.router.text.numerals import ordinal
from askgraph.router.text.tokens import tokenize

_LITERAL = re.compile(r'"(?:[^"\\]|\\.)*"|\d[\d.:T-]*')


def _words(text: str) -> list[str]:
    tokens = (
        x for token in tokenize(text) for x in (tokenize(token.text) if not token.word else [token])
    )
    return [singular(token.word) for token in tokens if token.kind != "sign"]


def picked(refused: Refused, said: str, wording: Wording) -> Chosen | None:
    """The rival that the words pick out: by its place, or by words that only its reading has."""
    readings = [wording.question(each.query) for each in refused.choices]
    if said in readings:
        return refused.choices[readings.index(said)]
    words = [word for word in _words(said) if word not in table("grammar")["picking"]]
    if len(words) == 1:
        word = words[0]
        place = (
            len(readings)
            if word == "last"
            else int(word)
            if word.isdecimal() and len(word) < 3
            else ordinal(word)
        )
        if place and place <= len(readings):
            return refused.choices[place - 1]
    fits = [at for at, reading in enumerate(readings) if set(words) <= set(_words(reading))]
    return refused.choices[fits[0]] if words and len(fits) == 1 else None


def chosen_again(verdict: Chosen | Refused, reading: str, wording: Wording) -> Chosen | None:
    """The rival that was chosen before, though a value in the question may since have changed."""
    choices = verdict.choices if isinstance(verdict, Refused) else (verdict,)
    readings = {wording.question(each.query): each for each in choices}
    if reading in readings:
        return readings[reading]
    shape = _LITERAL.sub("", reading)
    alike = [each for text, each in readings.items() if _LITERAL.sub("", text) == shape]
    return alike[0] if len(alike) == 1 else None
