"""Help with a question that is still being typed: ways to end a word, and which words are known."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from heapq import nsmallest
from itertools import islice, takewhile
from math import inf
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from askgraph.answering.reader import MAX_LENGTH, Reader
from askgraph.english.folding import name_key
from askgraph.english.lists import nouns, table
from askgraph.errors import ServerError
from askgraph.graph.schema import Schema
from askgraph.retrieval.names.live import LiveNames
from askgraph.retrieval.names.quick import HeldNames, QuickNames
from askgraph.router.meaning import costs
from askgraph.router.meaning.world import World
from askgraph.router.mentions.finding import find_mentions
from askgraph.router.parser.word_classes import grammar_words, spellings
from askgraph.router.text.tokens import Span, Token, tokenize

MOST = 10
_FOR_NAMES = 4  # places that the schema's words leave to names
_FOR_GRAMMAR = 3
_REACH = 4  # words that a completion may replace
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
_FOLLOW_UP = ("cue", "instead", "too", "regardless", "back", "onward", "those", "adding", "further")

Kind = Literal["schema", "name", "grammar"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Completion(_Part):
    text: str = Field(examples=["Germany"])
    span: Span = Field(description="What it replaces: `text[start:end]`, in code points.")
    kind: Kind
    detail: str = Field(description="What it is; may be empty.", examples=["customer country"])


class Mark(_Part):
    span: Span
    known: bool = Field(description="Whether the data or the grammar has the word.")


class Hints(_Part):
    completions: tuple[Completion, ...] = Field(default=(), description="The best first.")
    marks: tuple[Mark, ...] = Field(default=(), description="Of the words, in order.")


class _Phrases:
    """Texts by their key, each with the first detail that was given for it."""

    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        self._by_key: dict[str, tuple[int, str, str]] = {}
        for place, (text, detail) in enumerate(phrases):
            self._by_key.setdefault(name_key(text), (place, text, detail))
        self._keys = sorted(self._by_key)

    def starting(self, prefix: str) -> list[tuple[str, str]]:
        """In the order in which they were given."""
        later = islice(self._keys, bisect_left(self._keys, prefix), None)
        keys = takewhile(lambda key: key.startswith(prefix), later)
        return [each[1:] for each in sorted(self._by_key[key] for key in keys)[:MOST]]


class Completer:
    """Safe to share between threads."""

    def __init__(self, reader: Reader) -> None:
        self._names = _quick_lookup(reader)
        self._world = World(reader.snapshot.schema, self._names)
        self._phrases: dict[Kind, _Phrases] = {
            "schema": _Phrases(_schema_phrases(reader.snapshot.schema)),
            "grammar": _Phrases((each, "") for each in _grammar_phrases()),
        }

    def hints(self, text: str, cursor: int, today: date) -> Hints:
        text = text.encode(errors="replace").decode()  # half of a surrogate pair
        return Hints(completions=self.completions(text, cursor), marks=self.marks(text, today))

    def completions(self, text: str, cursor: int) -> tuple[Completion, ...]:
        """Those that account for more of the words before the cursor come first."""
        if len(text) > MAX_LENGTH:
            return ()
        words = [word for word in _WORD.finditer(text) if word.start() < cursor][-_REACH:]
        if not words or words[-1].end() < cursor or not name_key(words[-1][0]):
            return ()
        spans = [(word.start(), words[-1].end()) for word in words]
        keys = [name_key(text[start:cursor]) for start, _ in spans]
        found = {
            kind: _distinct(
                text,
                (
                    Completion(text=phrase, span=span, kind=kind, detail=detail)
                    for span, key in zip(spans, keys, strict=True)
                    for phrase, detail in phrases.starting(key)
                ),
            )
            for kind, phrases in self._phrases.items()
        }
        names, grammar = _distinct(text, self._named(spans, keys)), found["grammar"][:_FOR_GRAMMAR]
        schema = found["schema"][: MOST - len(grammar) - len(names[:_FOR_NAMES])]
        names = names[: MOST - len(grammar) - len(schema)]
        capital = len(words) > 1 and words[-1][0][0].isupper()
        ranked = (names + schema if capital else schema + names) + grammar
        return tuple(_distinct(text, sorted(ranked, key=lambda each: each.span)))

    def _named(self, spans: list[Span], keys: list[str]) -> Iterator[Completion]:
        found = (
            (span, each)
            for span, key in zip(spans, keys, strict=True)
            for each in self._names.starting(key)
            # "In Ge" must not find "Made in Genoa".
            if not each.inner or key.partition(" ")[0] not in nouns("function word")
        )
        for span, (_, _, match) in nsmallest(3 * MOST, found, key=lambda x: (x[0], x[1].rank())):
            entity = self._world.schema.by_name[match.type]
            label = entity.by_name[match.attribute].label
            detail = label if label.startswith(entity.label) else f"{entity.label} {label}"
            text = " ".join(match.value.split())
            yield Completion(text=text, span=span, kind="name", detail=detail)

    def marks(self, text: str, today: date) -> tuple[Mark, ...]:
        """A known word may still stand where the grammar has no use for it."""
        tokens = tokenize(text) if len(text) <= MAX_LENGTH else []
        if not tokens or len(tokens) > costs.MAX_TOKENS:
            return ()
        mentions = find_mentions(self._world, text, tokens, today)
        unknown = {token for at, token in enumerate(mentions.tokens) if at not in mentions.known}
        unknown.difference_update(_cues(tokens))
        return tuple(
            Mark(span=(token.start, token.end), known=token not in unknown)
            for token in tokens
            # The word may be in a column that only the server can search.
            if token.kind != "sign" and (token not in unknown or self._names.exhaustive)
        )


def _quick_lookup(reader: Reader) -> QuickNames | HeldNames:
    lookup = reader.world.lookup
    if not isinstance(lookup, LiveNames):
        return QuickNames(reader.copy_for("completion"))
    with suppress(ServerError):  # the next question that gets through brings the names
        lookup.index.current()
    return HeldNames(reader.snapshot.schema, lookup.index)


def _cues(tokens: list[Token]) -> Iterator[Token]:
    words = tuple(token.word for token in tokens)
    for run in (run for name in _FOLLOW_UP for run in spellings(name)):
        for at in range(len(words)):
            if words[at : at + len(run)] == run:
                yield from tokens[at : at + len(run)]


def _distinct(text: str, completions: Iterable[Completion]) -> list[Completion]:
    """The first of those that give the same question, or that differ only in their reach."""
    kept: dict[str, Completion] = {}
    for each in completions:
        whole = (text[: each.span[0]] + each.text).casefold()
        if not any(whole == x or each.text.casefold() == kept[x].text.casefold() for x in kept):
            kept[whole] = each
    return list(kept.values())


def _grammar_phrases() -> list[str]:
    """In the order of the grammar's list, which has the usual word of each class first."""
    places: dict[str, float] = {}
    for name, phrases in table("grammar").items():
        for at, phrase in enumerate(phrases):
            place = inf if name.startswith(("filler", "declined")) else at
            places[phrase] = min(place, places.get(phrase, inf))
    # A word in no class is one that a rule spells out.
    ranked = sorted((places.get(word, 0), len(word), word) for word in grammar_words())
    return ["what", "which", "how many", "how much", *(x for at, _, x in ranked if at < inf)]


def _schema_phrases(schema: Schema) -> Iterator[tuple[str, str]]:
    for entity in schema.types:
        yield from ((each, "type") for each in (entity.plural, entity.label, *entity.words))
    for entity in schema.types:
        for kind, parts in (("measure", entity.measures), ("condition", entity.conditions)):
            words = (word for each in parts for word in (each.label, *each.words))
            yield from ((word, f"{kind} of {entity.plural}") for word in words)
        yield from ((each.word, f"of {entity.plural}") for each in entity.adjectives)
    for relation in schema.relations:
        detail = f"of {schema.by_name[relation.source].plural}"
        yield from ((each, detail) for each in (relation.label, *relation.words))
        detail = f"of {schema.by_name[relation.target].plural}"
        yield from ((each, detail) for each in relation.inverse_words)
    yield from ((word, "verb") for verb in schema.verbs for word in verb.words)
    for entity in schema.types:
        for attribute in sorted(entity.attributes, key=lambda each: each.identifier):
            yield from ((x, f"of {entity.plural}") for x in (attribute.label, *attribute.words))
    yield from schema.aliases
