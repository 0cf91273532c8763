"""The words of a question as they were typed, for a rule that its pattern cannot tell enough.

Tests take the notation of patterns, without categories: `typed(c, phrase).opens("its|'of")`.
Unlike a pattern, they see fillers such as "the", and the words outside the rule's own phrase.
"""

from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from askgraph.router.parser.context import Context
from askgraph.router.parser.rules import Phrase, parts_of
from askgraph.router.parser.word_classes import spellings
from askgraph.router.text.tokens import Span, tokenize

_tokens = lru_cache(16)(tokenize)


class Typed(NamedTuple):
    question: str
    span: Span

    @property
    def before(self) -> "Typed":
        """All of the question that comes earlier."""
        return Typed(self.question, (0, self.span[0]))

    @property
    def after(self) -> "Typed":
        """All of the question that comes later."""
        return Typed(self.question, (self.span[1], len(self.question)))

    @property
    def whole(self) -> "Typed":
        """The whole question."""
        return Typed(self.question, (0, len(self.question)))

    def until(self, phrase: Phrase[object]) -> "Typed":
        return Typed(self.question, (self.span[0], phrase.span[0]))

    @property
    def words(self) -> list[str]:
        return _spaced(self).split()

    @property
    def is_plural(self) -> bool:
        """By its ending alone, for a name or a word that the lexicon does not inflect."""
        return _spaced(self).endswith("s ")

    @property
    def is_capitalised(self) -> bool:
        return self.question[self.span[0]].isupper()

    def reads(self, pattern: str) -> bool:
        return _spaced(self) in _phrases(pattern)

    def opens(self, pattern: str) -> bool:
        return _spaced(self).startswith(_phrases(pattern))

    def ends(self, pattern: str) -> bool:
        return _spaced(self).endswith(_phrases(pattern))

    def has(self, pattern: str) -> bool:
        return any(map(_spaced(self).__contains__, _phrases(pattern)))


def typed(c: Context, phrase: Phrase[object] | None = None) -> Typed:
    """The words of one of the rule's parts, or else of its whole phrase."""
    return Typed(c.setting.question, (phrase or c).span)


@lru_cache(1024)
def _spaced(run: Typed) -> str:
    """The words with a space on both sides of each. Quoted text is one word that nothing fits."""
    start, end = run.span
    inside = [x.word or '""' for x in _tokens(run.question) if start <= x.start < end]
    return " ".join(["", *inside, ""])


@cache
def _phrases(pattern: str) -> tuple[str, ...]:
    choices = [
        [words for symbol in part.symbols for words in spellings(symbol)] + [()] * part.optional
        for part in parts_of(pattern)
    ]
    return tuple(" ".join(["", *sum(row, ()), ""]) for row in product(*choices))
