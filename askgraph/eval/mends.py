"""Lines for the model file that would teach a refused word, and the check that they do."""

import json
import re
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, islice
from typing import TypeVar

import simplemma

from askgraph.answering.knowledge import KnowledgeBase
from askgraph.answering.log.entry import Entry, Guess, named_types
from askgraph.english.folding import fold
from askgraph.english.inflection import plural, singular
from askgraph.english.morphology import is_participle, is_verb
from askgraph.graph.schema import Attribute, Definition, EntityType, Schema, Verb

_OFFERED = 3  # mends for one word
_TRIED = 6  # of each kind
_ASKED = 10  # questions that each is tried on
_SLIP = 85  # the similarity from which a word is taken for a misspelling, and nothing else offered
_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*( [A-Za-z0-9_.]+)*")
_RESERVED = ("true", "false", "null")

Taught = TypeVar("Taught", EntityType, Attribute, Definition)


@dataclass(frozen=True)
class Mend:
    meaning: str  # what the words are taken to mean, which only a person can judge
    lines: tuple[str, ...]
    schema: Schema | None = None  # as the lines would leave it, where the source is at hand
    answered: int = 0  # of the questions that it was tried on
    tried: int = 0
    reading: str | None = None  # of the first of those answered


def unchecked_mends(entries: Sequence[Entry]) -> list[Mend]:
    """For entries that were refused for the same words, from the guesses that were logged.

    Only a guess that led to a suggestion is offered, since that question was answered.
    """
    guesses = [
        guess
        for entry in entries
        if entry.refusal and not is_participle(_words(entry).lower())
        for guess in _guesses(entry)
        if any(_adds(guess.text, entry.question, each) for each in entry.refusal.suggestions)
    ]
    return list(islice(_guessed(entries[0], guesses, None), _OFFERED))


def checked_mends(entries: Sequence[Entry], knowledge: KnowledgeBase) -> list[Mend]:
    """Only those under which at least one of the entries' questions is answered."""
    entries = entries[:_ASKED]
    # A mend that reads a question as if the words were not there would make wrong answers.
    idle = [_reading(knowledge, x.question.replace(_words(x), "", 1), x.today) for x in entries]
    found: dict[str, Mend] = {}
    for mend in _candidates(entries, knowledge):
        # Words change no table, so the snapshot need not be built again.
        snapshot = copy(knowledge._reader.snapshot)
        snapshot.schema = mend.schema or snapshot.schema
        taught = KnowledgeBase(snapshot)
        links = snapshot.schema.verbs != knowledge.schema.verbs  # a verb may name a plain join
        readings = [
            reading
            for entry, without in zip(entries, idle, strict=True)
            if (reading := _reading(taught, entry.question, entry.today))
            and (links or reading != without)
        ]
        if readings:
            checked = replace(mend, answered=len(readings), tried=len(entries), reading=readings[0])
            found.setdefault(readings[0], checked)
        if sum(each.answered == each.tried for each in found.values()) == _OFFERED:
            break
    return sorted(found.values(), key=lambda each: -each.answered)[:_OFFERED]


def _reading(knowledge: KnowledgeBase, question: str, today: date) -> str | None:
    reply = knowledge.ask(question, today=today, limit=1)
    return None if reply.refusal else reply.reading


def _words(entry: Entry) -> str:
    return (entry.refusal and entry.refusal.words) or ""


def _adds(text: str, question: str, suggestion: str) -> bool:
    forms = fold(text), plural(fold(text))
    return any(fold(suggestion).count(each) > fold(question).count(each) for each in forms)


def _guesses(entry: Entry) -> Sequence[Guess]:
    guesses = entry.refusal.guesses if entry.refusal else ()
    near = entry.nearest.text if entry.nearest and entry.nearest.similarity >= _SLIP else ""
    return [each for each in guesses if singular(each.text) == singular(near)] or guesses


def _candidates(entries: Sequence[Entry], knowledge: KnowledgeBase) -> Iterator[Mend]:
    first, schema = entries[0], knowledge.schema
    if first.refusal and first.refusal.code == "ambiguous":
        return islice(_as_default(first, first.refusal.suggestions, knowledge), _TRIED * 2)
    guesses = [guess for each in entries for guess in _guesses(each)]
    # Almost any noun can be read as a thing's name, and is seldom meant as one.
    names = {(each.name, each.naming) for each in schema.types if each.naming}
    guesses.sort(key=lambda guess: (guess.type, guess.attribute) in names)
    guessed = _guessed(first, guesses, schema)
    if first.refusal is None or first.refusal.code != "unknown_term":
        return islice(guessed, _TRIED)
    words = _words(first).lower()
    named = named_types(knowledge._reader.read(first.question, first.today, why=False)[1])
    base = simplemma.lemmatize(words, lang="en").lower()
    verbs = _as_verb(base, schema, named) if is_verb(base) and len(named) > 1 else ()
    kinds = _as_definition(singular(words), schema), verbs, guessed
    return chain.from_iterable(islice(each, _TRIED) for each in kinds)


def _guessed(entry: Entry, guesses: Sequence[Guess], schema: Schema | None) -> Iterator[Mend]:
    words = _words(entry)
    is_name = entry.refusal is not None and entry.refusal.code == "unknown_entity"
    for guess in dict.fromkeys(guesses):
        if guess.type is not None:
            yield _as_noun(singular(words.lower()), guess, guess.type, schema)
        elif schema or is_name or not guess.text.islower():  # else it may be a word of the grammar
            yield _as_alias(words, guess.text, schema)


def _as_alias(words: str, value: str, schema: Schema | None) -> Mend:
    known = [said for said, meant in schema.aliases if meant == value] if schema else []
    lines = "aliases:", f"  {_text(value)}: {_list(*known, words)}"
    return Mend(value, lines, schema and replace(schema, aliases=(*schema.aliases, (words, value))))


def _as_noun(word: str, guess: Guess, owner: str, schema: Schema | None) -> Mend:
    name = guess.attribute
    words: tuple[str, ...] = (word,)
    if schema:
        entity = schema.by_name[owner]
        attributes = tuple(_teach(x, word) if x.name == name else x for x in entity.attributes)
        entity = replace(entity, attributes=attributes) if name else _teach(entity, word)
        words, schema = entity.by_name[name].words if name else entity.words, _with(schema, entity)
    place = ("types", owner, "attributes", name) if name else ("types", owner)
    meaning = f"the {guess.text} of {owner}" if name else guess.text
    return Mend(meaning, _nested(place, f"words: {_list(*words)}"), schema)


def _as_default(entry: Entry, rivals: Sequence[str], knowledge: KnowledgeBase) -> Iterator[Mend]:
    """Settles which of several attributes a word, a place or a period is about."""
    schema, world = knowledge.schema, knowledge._reader.world
    word = singular(_words(entry).lower())
    for entity in schema.types:
        for each in entity.attributes:
            said = [x for x in rivals if f" {each.label} " in x and entity.label[:-1] in x]
            if not 0 < len(said) < len(rivals):
                continue
            guess = Guess(text=each.label, type=entity.name, attribute=each.name)
            if word in each.label.split():
                yield _as_noun(word, guess, entity.name, schema)
            elif world.is_place(entity.name, each.name) or world.is_dated(entity.name, each.name):
                key = "date" if world.is_dated(entity.name, each.name) else "place"
                own = (
                    replace(entity, date=each.name)
                    if key == "date"
                    else replace(entity, place=each.name)
                )
                lines = _nested(("types", entity.name), f"{key}: {_text(each.name)}")
                yield Mend(f"the {each.label} of {entity.name}", lines, _with(schema, own))


def _as_definition(word: str, schema: Schema) -> Iterator[Mend]:
    for entity in schema.types:
        for section, definitions in (
            ("measures", entity.measures),
            ("conditions", entity.conditions),
        ):
            for old in definitions:
                new = _teach(old, word)
                changed = replace(
                    entity,
                    measures=tuple(new if x is old else x for x in entity.measures),
                    conditions=tuple(new if x is old else x for x in entity.conditions),
                )
                settings = [f"is: {_text(old.expression)}", f"words: {_list(*new.words)}"]
                settings += [f"unit: {_text(old.unit)}"] if old.unit else []
                lines = _nested(("types", entity.name, section, old.label), *settings)
                yield Mend(old.label, lines, _with(schema, changed))


def _as_verb(word: str, schema: Schema, named: set[str]) -> Iterator[Mend]:
    """As a taught verb does, or between two of the types that the question speaks of."""
    verbs = [(f"to {each.words[0]}", replace(each, words=(word,))) for each in schema.verbs]
    for entity in schema.types:
        relations = [x for x in schema.relations if x.source == entity.name]
        ends = [("", entity.name), *((each.name, each.target) for each in relations)]
        ends = [end for end in ends if end[1] in named]
        for subject, object_ in ((a, b) for a in ends for b in ends if a != b):
            roles = ("subject", subject[0]), ("object", object_[0])
            verbs.append((f"the link through {entity.name}", Verb((word,), entity.name, roles)))
    for meaning, verb in verbs:
        paths = [*verb.roles, ("measure", verb.measure), ("date", verb.date)]
        reached = {hop.end for _, x in verb.roles for hop in schema.resolve(verb.event, x)[0]}
        if len(named & {verb.event, *reached}) > 1:
            settings = [f"words: {_list(word)}", f"event: {_text(verb.event)}"]
            settings += [f"{key}: {_text(x or 'self')}" for key, x in paths if x is not None]
            lines = "verbs:", f"  - {{{', '.join(settings)}}}"
            yield Mend(meaning, lines, replace(schema, verbs=(*schema.verbs, verb)))


def _teach(part: Taught, word: str) -> Taught:
    return replace(part, words=(*part.words, word))


def _with(schema: Schema, entity: EntityType) -> Schema:
    types = tuple(entity if each.name == entity.name else each for each in schema.types)
    return replace(schema, types=types)


def _nested(keys: Sequence[str], *settings: str) -> tuple[str, ...]:
    lines = [f"{'  ' * depth}{_text(key)}:" for depth, key in enumerate(keys)]
    return (*lines, *("  " * len(keys) + each for each in settings))


def _list(*texts: str) -> str:
    return f"[{', '.join(map(_text, texts))}]"


def _text(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and text.lower() not in _RESERVED else quoted(text)


def quoted(text: str) -> str:
    """Text as YAML, on one line, and safe for a terminal."""
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in escaped)
