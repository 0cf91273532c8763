"""Taught phrases: "where I say this, read that".

A phrase only rewords a question, so it can reach nothing that the user could not have typed.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from askgraph.answering.reply.model import Phrase
from askgraph.english.inflection import plural, singular
from askgraph.english.lists import nouns
from askgraph.router.text.tokens import Span, Token, tokenize

_MOST_CHANGES = 3  # that are each a lesson; past it, the lesson is the whole question
_LONGEST = 4  # words that one of those replaces


class Place(NamedTuple):
    """Where a question says a phrase, and what is to stand there."""

    span: Span
    text: str
    phrase: Phrase


class Change(NamedTuple):
    """Words of a question, and those that an offer has in their place. Either may be empty."""

    said: str
    meant: str


def _words(text: str) -> list[Token]:
    return [each for each in tokenize(text) if each.word != "."]


def _key(token: Token) -> str:
    return singular(token.word) or f'"{token.text}"'


def key_of(text: str) -> tuple[str, ...]:
    """What two spellings of one phrase have in common."""
    return tuple(map(_key, _words(text)))


def places(question: str, phrases: Sequence[Phrase]) -> list[Place]:
    """No two overlap: the longer phrase wins."""
    tokens, taken = _words(question), set[int]()
    keys, found = tuple(map(_key, tokens)), []
    for phrase in sorted(phrases, key=lambda each: -len(key_of(each.say))):
        said = _words(phrase.say)
        for start in range(len(tokens) - len(said) + 1) if said else ():
            run = range(start, start + len(said))
            if keys[start : run.stop] == tuple(map(_key, said)) and taken.isdisjoint(run):
                taken.update(run)
                last = tokens[run[-1]]
                text = _agreeing(phrase.means, said[-1].word, last.word)
                found.append(Place((tokens[start].start, last.end), text, phrase))
    return sorted(found, key=lambda each: each.span)


def _agreeing(means: str, taught: str, typed: str) -> str:
    """If "client" means "customer", then "clients" means "customers"."""
    opening, space, last = means.rpartition(" ")
    alike = (singular(taught) == taught) == (singular(last) == last)
    if typed == taught or not alike or not last.islower():
        return means
    return opening + space + (singular(last) if singular(typed) == typed else plural(last))


def reworded(question: str, found: Sequence[Place]) -> str:
    for (start, end), text, _ in reversed(found):
        question = f"{question[:start]}{text}{question[end:]}"
    return question


def _differences(question: str, offer: str) -> Iterator[tuple[list[Token], list[Token], int, int]]:
    """Each run that differs, with how many words both have in common before it and after."""
    old, new = _words(question), _words(offer)
    first, second = ([each.word or each.text for each in side] for side in (old, new))
    for kind, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        if kind != "equal":
            yield old[a:b], new[c:d], a, c


def _text(whole: str, tokens: Sequence[Token]) -> str:
    return whole[tokens[0].start : tokens[-1].end] if tokens else ""


def changes(question: str, offer: str) -> list[Change]:
    runs = _differences(question, offer)
    return [Change(_text(question, old), _text(offer, new)) for old, new, *_ in runs]


def whole_lesson(question: str, offer: str) -> tuple[Phrase, ...]:
    return (Phrase(say=_text(question, _words(question)), means=_text(offer, _words(offer))),)


def lesson(question: str, offer: str) -> tuple[Phrase, ...]:
    """The phrases that turn the question into the offer.

    A word that is left out or put in is taught with its neighbour, so no word is ever taught to
    mean nothing.
    """
    old, new = _words(question), _words(offer)
    whole, found = whole_lesson(question, offer), []
    for said, meant, here, there in _differences(question, offer):
        if said and {said[0].word, said[-1].word} & nouns("function word"):
            return whole  # such a word means something else in the next question
        if not (said and meant):
            if here + len(said) < len(old) and there + len(meant) < len(new):
                said, meant = [*said, old[here + len(said)]], [*meant, new[there + len(meant)]]
            elif here and there:
                said, meant = [old[here - 1], *said], [new[there - 1], *meant]
        found.append(Phrase(say=_text(question, said), means=_text(offer, meant)))
    phrases = tuple(dict.fromkeys(found))
    small = len(phrases) <= _MOST_CHANGES and all(len(key_of(x.say)) <= _LONGEST for x in phrases)
    if small and key_of(reworded(question, places(question, phrases))) == key_of(offer):
        return phrases
    return whole
