"""Cuts the greetings, thanks and reactions that people put around a question."""

from collections.abc import Sequence

from askgraph.router.follow_ups.cues import phrase_ends
from askgraph.router.text.tokens import Span, tokenize

_OPENERS = (
    "what",
    "who",
    "how_many",
    "ask",
    "cue",
    "only",
    "courtesy",
    "per",
    "prep",
    "aux",
    "'how",
    "'when",
    "'where",
)


def _longest(words: Sequence[str], *classes: str) -> int:
    return max(phrase_ends(words, 0, *classes), default=0)


def essence(question: str) -> Span:
    """Where the question itself lies. "No show rate" and "Good, Fair or Ideal" have no courtesy."""
    tokens = tokenize(question)
    words = ["." if x.kind == "sign" else x.word for x in tokens]
    start, end = 0, len(words)
    while length := _longest(words[start:], "courtesy"):
        after = next((at for at in range(start + length, end) if words[at] != "."), end)
        stops = {token.word for token in tokens[start + length : after]}
        plain = length == _longest(words[start:], "greeting")
        goes_on = after == end or _longest(words[after:], *_OPENERS)
        if not (
            "." in stops or (stops and plain) or (goes_on and (stops or plain or after == end))
        ):
            break
        start = after
    for at in reversed(range(start + 1, end)):
        length = _longest(words[at:end], "farewell")
        if length and words[at - 1] == "." and set(words[at + length : end]) <= {"."}:
            end = at
    if start == end:
        return (0, 0) if tokens else (0, len(question))
    return tokens[start].start * bool(start), tokens[end - 1].end if words[end:] else len(question)
