"""Finds whole names in a document's text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from askgraph.english.folding import name_key
from askgraph.english.inflection import singular
from askgraph.english.lists import listed

Key = tuple[str, ...]

_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
_LONGEST = 12  # words of a name
_folded = lru_cache(10_000)(name_key)


class _Word(NamedTuple):
    key: str
    capital: bool
    joined: bool  # to the word before, by no more than a space or a hyphen
    opens: bool  # a sentence, where any word has a capital


def key_of(name: str) -> Key:
    """Without "and", which may be written as a sign."""
    return tuple(word for word in name_key(name).split() if word != "and")


class Names:
    """The longest name wins, and a name that runs on into other capitals is someone else's."""

    def __init__(self, keys: Iterable[Key], roles: Iterable[str]) -> None:
        self._keys = {key for key in keys if 0 < len(key) <= _LONGEST}
        self._first = {key[0] for key in self._keys}
        self._beside = listed("documents", "beside a name", "paper").union(roles)

    def in_text(self, text: str) -> tuple[set[Key], set[Key]]:
        """The names in running text, and the longer names that only hold one."""
        words = _words(text)
        found: set[Key] = set()
        longer: set[Key] = set()
        for start, end in self._spans(words):
            if end - start == 1 and not words[start].capital:
                continue
            before = self._runs_back(words, start) and not words[start - 1].opens
            after = self._runs_on(words, end)
            key = tuple(word.key for word in words[start - before : end + after])
            (longer if before or after else found).add(key)
        return found, longer

    def in_heading(self, text: str, longer: set[Key]) -> set[Key]:
        """Any word of a heading may have a capital, so the text's `longer` names help to tell."""
        words = _words(text)
        keys = [word.key for word in words]
        found = set()
        for start, end in self._spans(words):
            titled = any(singular(key) in listed("documents", "paper") for key in keys[end:])
            if self._runs_back(words, start) or (self._runs_on(words, end) and not titled):
                continue
            if not {tuple(keys[start : end + 1]), tuple(keys[max(start - 1, 0) : end])} & longer:
                found.add(tuple(keys[start:end]))
        return found

    def _spans(self, words: list[_Word]) -> Iterator[tuple[int, int]]:
        keys = [word.key for word in words]
        reached = 0
        for start, key in enumerate(keys):
            if key in self._first:
                ends = range(min(start + _LONGEST, len(keys)), max(start, reached), -1)
                if end := next((x for x in ends if tuple(keys[start:x]) in self._keys), 0):
                    reached = end
                    yield start, end

    def _runs_on(self, words: list[_Word], end: int) -> bool:
        return end < len(words) and words[end].joined and self._extends(words[end])

    def _runs_back(self, words: list[_Word], start: int) -> bool:
        return start > 0 and words[start].joined and self._extends(words[start - 1])

    def _extends(self, word: _Word) -> bool:
        return word.capital and not {word.key, singular(word.key)} & self._beside


def _words(text: str) -> list[_Word]:
    words, end = [], 0
    for found in _WORD.finditer(text):
        if (key := _folded(found[0])) != "and":
            gap = text[end : found.start()]
            opens = not end or any(mark in gap for mark in ".!?:\n|")
            words.append(
                _Word(key, not found[0].islower() and not key.isdigit(), gap in (" ", "-"), opens)
            )
            end = found.end()
    return words
