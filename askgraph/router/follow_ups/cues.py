"""The words by which a follow-up leans on the question before it: cues, and pronouns."""

from collections.abc import Sequence

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.router.meaning.marks import Applied, Candidate, Earlier
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.word_classes import spellings
from askgraph.router.text.tokens import Token, tokenize

LEANS = Applied("earlier")


def _ends(words: Sequence[str], start: int, *classes: str) -> list[int]:
    """Where each phrase of the classes that starts here ends."""
    runs = (run for name in classes for run in spellings(name))
    return [start + len(run) for run in runs if tuple(words[start : start + len(run)]) == run]


def without_cues(tokens: list[Token]) -> list[Token]:
    """ "And what about France instead?" says no more than "France"."""
    words, start = [token.word for token in tokens], 0
    while ends := _ends(words, start, "cue") or [start + 1] * (words[start : start + 1] == [","]):
        start = max(ends)
    idle = {
        at for first in range(len(words)) for end in _ends(words, first, "instead")
        for at in range(first, end)
    }  # fmt: skip
    return [token for at, token in enumerate(tokens) if at >= start and at not in idle]


def without_contrast(question: str, earlier: Sequence[str]) -> str:
    """ "The highest instead of the average" says no more than "the highest instead"."""
    tokens = tokenize(question)
    words = [token.word for token in tokens]
    for at in range(1, len(words)):
        for end in _ends(words, at, "rather"):
            old = content_words(question[tokens[end - 1].end :])
            if old and old <= content_words(" ".join(earlier)):
                return f"{question[: tokens[at].start]}instead"
    return question


def content_words(text: str) -> set[str]:
    words = {singular(x.word or x.text.lower()) for x in tokenize(text) if x.kind != "sign"}
    idle = {run[0] for name in ("cue", "only", "ones", "those", "ask") for run in spellings(name)}
    return words - idle - nouns("function word")


def opens_with(question: str, *classes: str) -> bool:
    return bool(_ends([token.word for token in without_cues(tokenize(question))], 0, *classes))


def has_cue(question: str) -> bool:
    tokens = tokenize(question)
    words = [token.word for token in tokens if token.kind != "sign" and token.word != "please"]
    trailing = any(len(words) in _ends(words, at, "too") for at in range(len(words)))
    opening = opens_with(question, "only", "too", "regardless")
    asks = any(_ends(words, at, "what", "who", "how_many", "ask") for at in range(1, len(words)))
    opening |= opens_with(question, "per", "prep") and not asks and "," not in question
    opening |= bool(_ends(words, 1, "only")) and opens_with(question, "ask", "'count")
    opening |= opens_with(question, "leaving_out", "except", "'or") and "," not in question
    return len(without_cues(tokens)) < len(tokens) or trailing or opening


def names_things(mentions: Mentions) -> bool:
    """Whether it says what it is about, as "show the prices" does not."""
    return any(symbol in ("TYPE", "NAME", "DATE") for symbol, _, _ in mentions.found)


def names_nothing(mentions: Mentions) -> bool:
    """Whether it has no noun at all: "who had the most?"."""
    naming = ("TYPE", "NAME", "ATTRIBUTE", "CONDITION", "AGENT")
    verbs = (x.value for key, each in mentions.found.items() if key[0] == "VERB" for x in each)
    unknown = len(mentions.known) < len(mentions.tokens)
    return (
        not unknown
        and not any(key[0] in naming for key in mentions.found)
        and not any(x.frame.event for x in verbs)
    )


def pronouns(mentions: Mentions) -> list[tuple[str, int, int]]:
    """Those that nothing earlier in their own question can stand for."""
    words = [token.word for token in mentions.tokens]
    ends = [end for symbol, _, end in mentions.found if symbol in ("TYPE", "NAME")]
    first_noun = min(ends, default=len(words))
    clause = next(
        (at for at in range(first_noun, len(words)) if _ends(words, at, "clause")), len(words)
    )
    pointing = [at for at in range(clause) if not _ends(words, at, "dummy")]
    found = [("THOSE", at, end) for at in pointing for end in _ends(words, at, "those")]
    return found + [
        ("THEIR", at, end) for at in range(first_noun) for end in _ends(words, at, "its")
    ]


def after_earlier(mentions: Mentions, earlier: Earlier) -> Mentions:
    """The mentions, behind one more token that stands for the earlier question.

    A rule takes that token as `LAST` to build on the request, or as `AFTER` to pass it by.
    """
    found = {(symbol, a + 1, b + 1): each for (symbol, a, b), each in mentions.found.items()}
    request = [Candidate(earlier.request, 0.0, (LEANS,))]
    found |= {(symbol, a + 1, b + 1): request for symbol, a, b in pronouns(mentions)}
    found |= {("LAST", 0, 1): request, ("AFTER", 0, 1): [Candidate(None)]}
    tokens = [Token("sign", "", "", 0, 0), *mentions.tokens]
    known = {0, *(at + 1 for at in mentions.known)}
    return Mentions(tokens, mentions.floats, mentions.dating or earlier.dating, found, known)
