"""A stored passage, and the words by which it is found."""

import json
import re
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from askgraph.english.folding import fold
from askgraph.english.lists import listed

_WORD = re.compile(r"\d+(?:[.,]\d+)*(?![^\W_])|[^\W_]+|%")
_NOT = re.compile(r"\b(?:can'?t|cannot|won't)\b|n't\b")
_SPELT_OUT = {"%": "percent"}


class Excerpt(NamedTuple):
    id: int
    source: str
    title: str
    headings: tuple[str, ...]
    text: str
    locator: str

    @staticmethod
    def of(row: Any) -> "Excerpt":
        number, source, title, headings, text, locator = row
        return Excerpt(number, source, title, tuple(json.loads(headings)), text, locator)

    @property
    def file_words(self) -> str:
        return re.sub(r"[-_]+", " ", PurePosixPath(self.source).stem)

    @property
    def above(self) -> tuple[str, ...]:
        """All that heads it, the outermost first."""
        return self.file_words, self.title, *self.headings

    @property
    def in_contract(self) -> bool:
        words = words_of(f"{self.file_words} {self.title}")
        return not listed("documents", "contract").isdisjoint(words)


def words_of(text: str) -> list[str]:
    """Folded words and whole numbers: 1,500 is 1500, and 1.5 holds no 5."""
    words = _WORD.findall(_NOT.sub(" not", fold(text)))
    return [_SPELT_OUT.get(word) or re.sub(r",(?=\d{3}\b)", "", word) for word in words]
