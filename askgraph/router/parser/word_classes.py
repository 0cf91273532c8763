"""The grammar's own words and phrases, found in a question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from askgraph.english.lists import table
from askgraph.router.parser.rules import RULES
from askgraph.router.text.tokens import tokenize

Entry = tuple[tuple[str, ...], str, str]  # a phrase, its class, and the class's value
_ASIDES = ("filler", "float", "going_by", "declined")  # classes that are read before any rule is


@cache
def _classes() -> list[Entry]:
    entries: list[Entry] = []
    for heading, phrases in table("grammar").items():
        name, _, value = heading.partition(":")
        entries += [(_words(each), name, value or name) for each in phrases]
    return entries


def _words(phrase: str) -> tuple[str, ...]:
    return tuple(word for run in phrase.split() for word in _run(run))


@cache
def _run(run: str) -> list[str]:
    return [token.word for token in tokenize(run)]


@cache
def _by_class() -> dict[str, list[tuple[str, ...]]]:
    phrases = defaultdict(list)
    for words, name, _ in _classes():
        phrases[name].append(words)
    return phrases


def spellings(symbol: str) -> list[tuple[str, ...]]:
    """The runs of words that a pattern's word, or word class, stands for."""
    if symbol[0] == "'":
        return [(symbol if symbol == "'s" else symbol[1:],)]
    return _by_class().get(symbol, [])


@cache
def _phrases() -> dict[str, list[Entry]]:
    """The grammar's phrases by their first word, the longest first."""
    symbols = {symbol for rule in RULES for part in rule.parts for symbol in part.symbols}
    entries = [entry for entry in _classes() if entry[1] in symbols or entry[1] in _ASIDES]
    entries += [(spellings(s)[0], s, s[1:]) for s in sorted(symbols) if s[0] == "'"]
    index = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -len(entry[0])):
        index[entry[0][0]].append(entry)
    return dict(index)


def grammar_words() -> frozenset[str]:
    return frozenset(word for word in _phrases() if word.isalpha())


def grammar_phrases(words: Sequence[str], start: int) -> Iterator[tuple[int, str, str]]:
    for phrase, name, value in _phrases().get(words[start], ()):
        if tuple(words[start : start + len(phrase)]) == phrase:
            yield start + len(phrase), name, value
