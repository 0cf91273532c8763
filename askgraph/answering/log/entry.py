"""An entry of the decision log: how one question was decided. This is a stored format.

Within version 1 a field may be added, but none is removed or changes its meaning. Codes, origins
and the names of stages are plain text, so that a log from a later release still opens.
"""

import hashlib
from collections.abc import Iterator
from datetime import UTC, date, datetime
from functools import cache
from importlib.metadata import version
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from rapidfuzz import fuzz

from askgraph.answering.reply import json as exact_json
from askgraph.answering.reply.model import Offer, Refusal, Reply
from askgraph.english.folding import fold
from askgraph.english.inflection import singular
from askgraph.graph.schema import Schema
from askgraph.router.meaning.marks import Taken
from askgraph.router.understand import Understanding

UNKNOWN = ("unknown_term", "unknown_entity")
_OWNERS = 3  # types listed for an attribute that several have


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class LoggedSense(_Part):
    words: str
    meaning: str


class Choice(_Part):
    """The evidence that chose the survivor."""

    basis: str  # one of those that docs/teaching.md lists
    cost: float | None = None
    lead: float | None = None  # how much more the next reading cost
    senses: tuple[LoggedSense, ...] = ()


class Guess(_Part):
    """What unknown words might stand for: a type, one of its attributes, or else a value."""

    text: str
    type: str | None = None
    attribute: str | None = None


class Abstention(_Part):
    code: str
    words: str | None = None  # those at fault
    guesses: tuple[Guess, ...] = ()
    suggestions: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()


class Nearest(_Part):
    """A diagnostic only: likeness never chooses anything."""

    text: str
    similarity: int  # 0 to 100


class Result(_Part):
    """Enough of a reply to tell later whether it has changed."""

    route: str
    reading: str | None = None
    text: str
    row_count: int
    rows_sha256: str  # of the rows shown, which `limit` caps
    notes: tuple[str, ...] = ()


class Entry(_Part):
    log_format: Literal[1] = 1
    time: datetime
    release: str
    snapshot: str
    origin: str
    question: str
    today: date
    limit: int = Field(ge=0)
    stages: dict[str, int]
    choice: Choice | None = None
    refusal: Abstention | None = None
    nearest: Nearest | None = None
    reply: Result


def entry_for(
    reply: Reply, understanding: Understanding | None, schema: Schema, today: date, limit: int
) -> Entry:
    refusal = nearest = None
    if reply.refusal:
        refusal = _abstention(reply.question, reply.refusal, understanding, schema)
        nearest = _nearest(refusal.words, reply.refusal)
    return Entry(
        time=datetime.now(UTC).replace(microsecond=0),
        release=_release(),
        snapshot=reply.snapshot,
        origin=reply.origin,
        question=reply.question,
        today=today,
        limit=limit,
        stages=_stages(understanding) | {"survivors": int(reply.plan is not None)},
        choice=None if reply.plan is None else _choice(reply, understanding),
        refusal=refusal,
        nearest=nearest,
        reply=Result(
            route=reply.route.kind,
            reading=reply.reading,
            text=reply.text,
            row_count=reply.row_count,
            rows_sha256=hashlib.sha256(exact_json.dumps(reply.rows).encode()).hexdigest(),
            notes=tuple(note.code for note in reply.notes),
        ),
    )


@cache
def _release() -> str:
    return version("askgraph")


def _stages(understanding: Understanding | None) -> dict[str, int]:
    if understanding is None:
        return {}
    mentions = understanding.mentions
    words = {at for at, token in enumerate(mentions.tokens) if token.kind != "sign"}
    return {
        "words": len(words),
        "known": len(words & mentions.known),
        "senses": sum(map(len, mentions.found.values())),
        "parses": len(understanding.readings) + len(understanding.dropped),
        "readings": len(understanding.readings),
        "rivals": len(understanding.rivals),
    }


def _choice(reply: Reply, understanding: Understanding | None) -> Choice:
    if reply.origin != "question":  # its words alone do not say how it was chosen
        return Choice(basis=reply.origin)
    if any(note.code == "taught" for note in reply.notes):
        return Choice(basis="taught")
    if understanding and reply.route.kind == "passage":  # no reading over the tables chose it
        return Choice(basis="passage")
    if understanding is None or not understanding.readings:
        return Choice(basis="verbatim")
    best, *others = understanding.readings
    basis = "cheapest" if others else "only_reading"
    taken = sorted({mark for mark in best.marks if isinstance(mark, Taken)})
    return Choice(
        basis="rivals_agree" if len(understanding.rivals) > 1 else basis,
        cost=round(best.cost, 2),
        lead=round(others[0].cost - best.cost, 2) if others else None,
        senses=tuple(
            LoggedSense(words=reply.question[slice(*x.span)], meaning=x.meaning) for x in taken
        ),
    )


def _abstention(
    question: str, refusal: Refusal, understanding: Understanding | None, schema: Schema
) -> Abstention:
    texts = [each.text for each in refusal.candidates] if refusal.code in UNKNOWN else []
    named = _named_types(understanding)
    return Abstention(
        code=refusal.code,
        words=question[slice(*refusal.span)].strip("\"'") if refusal.span else None,
        guesses=tuple(guess for text in texts for guess in _guesses(text, schema, named)),
        suggestions=refusal.suggestions,
        offers=refusal.offers,
    )


def _named_types(understanding: Understanding | None) -> set[str]:
    """The types that the question speaks of, by a noun or by the name of one of them."""
    types: set[str] = set()
    for (symbol, _, _), readings in understanding.mentions.found.items() if understanding else ():
        if symbol == "TYPE":
            types.update(each.value.type for each in readings)
        elif symbol == "NAME":
            types.update(match.type for each in readings for match, _ in each.value.matches)
    return types


def _guesses(text: str, schema: Schema, named: set[str]) -> list[Guess]:
    def places() -> Iterator[Guess]:
        labels = {text, singular(text)}
        for entity in schema.types:
            if labels & {entity.label, entity.plural}:
                yield Guess(text=entity.label, type=entity.name)
                return
        for entity in [each for each in schema.types if each.name in named] or schema.types:
            for each in entity.attributes:
                if each.label in labels:
                    yield Guess(text=each.label, type=entity.name, attribute=each.name)

    return list(places())[:_OWNERS] or [Guess(text=text)]


def _nearest(words: str | None, refusal: Refusal) -> Nearest | None:
    if words is None or refusal.code not in UNKNOWN:
        return None
    scored = (
        Nearest(text=each.text, similarity=int(fuzz.ratio(fold(words), fold(each.text))))
        for each in refusal.candidates
    )
    return max(scored, key=lambda each: each.similarity, default=None)
