"""What the parser is given: a question's tokens, and the senses of each run of them."""

from dataclasses import dataclass, field
from typing import Any

from askgraph.router.meaning.marks import Candidate
from askgraph.router.text.tokens import Span, Token


@dataclass
class Mentions:
    tokens: list[Token]  # without fillers
    floats: dict[str, Span]
    dating: tuple[str, str] | None = None
    found: dict[tuple[str, int, int], list[Candidate[Any]]] = field(default_factory=dict)
    known: set[int] = field(default_factory=set)  # the positions that something covers

    def add(self, symbol: str, start: int, end: int, reading: Candidate[Any]) -> None:
        self.found.setdefault((symbol, start, end), []).append(reading)

    def starts(self, at: int, *symbols: str) -> bool:
        """Whether such a mention, of up to three words, starts here."""
        return any((s, at, at + n) in self.found for s in symbols for n in (1, 2, 3))

    def ends(self, at: int, *symbols: str) -> bool:
        """Whether one ends just before here."""
        return any((s, at - n, at) in self.found for s in symbols for n in (1, 2, 3))

    def span(self, start: int, end: int) -> Span:
        return self.tokens[start].start, self.tokens[end - 1].end
