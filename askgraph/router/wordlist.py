"""The grammar's own words and phrases, found in a question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from askgraph.retrieval.english import table
from askgraph.router.rules import RULES
from askgraph.router.tokens import tokenize

Entry = tuple[tuple[str, ...], str, str]  # a phrase, its class, and the class's value


@cache
def _phrases() -> dict[str, list[Entry]]:
    """The grammar's phrases by their first word, the longest first."""
    entries: list[Entry] = []
    for heading, phrases in table("grammar").items():
        name, _, value = heading.partition(":")
        for phrase in phrases:
            entries.append((tuple(token.word for token in tokenize(phrase)), name, value or name))
    literals = {s for rule in RULES for part in rule.parts for s in part.symbols if s[0] == "'"}
    entries += [
        ((symbol[1:] if symbol != "'s" else symbol,), symbol, symbol[1:])
        for symbol in sorted(literals)
    ]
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
