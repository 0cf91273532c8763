"""Questions to try on a source. Each is made from the schema, and asked before it is offered."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from askgraph.answering.reader import Reader
from askgraph.answering.reply.making import reply_to
from askgraph.answering.reply.model import Reply
from askgraph.answering.verdict import Chosen
from askgraph.english.lists import cues
from askgraph.graph.schema import Attribute, EntityType, Schema

_TRIES = 4  # for each kind of question
_SMALL = 100_000  # rows that may be listed for the sake of one name


def questions_to_try(reader: Reader, today: date) -> tuple[str, ...]:
    """One of each kind that the source allows, about its most connected types."""
    schema = reader.world.schema
    types = sorted(
        (each for each in schema.types if each.rows),
        key=lambda each: (not each.naming, -len(list(schema.hops(each.name))), -each.rows),
    )
    kinds = (
        ("count", (f"How many {each.plural} are there?" for each in types)),
        ("lookup", _lookups(types, reader, today)),
        ("rank", _extremes(types, schema)),
        ("aggregate", _averages(types[::-1], schema)),
        ("group", _groups(types, schema)),
        ("rank", _busiest(types, schema)),
    )
    found = []
    for kind, questions in kinds:
        for question in islice(questions, _TRIES):
            reply = _answer(reader, question, today)
            # Another route would mean that it was not understood as it was meant.
            if reply and reply.rows and reply.route.kind == kind:
                found.append(question)
                break
    return tuple(found)


def _answer(reader: Reader, question: str, today: date) -> Reply | None:
    with reader.transaction():
        verdict, _ = reader.read(question, today, why=False)
        return (
            reply_to(reader, question, verdict, today, 1) if isinstance(verdict, Chosen) else None
        )


def _facts(entity: EntityType, schema: Schema, kind: str) -> list[Attribute]:
    """Its attributes of one kind that are neither names nor references."""
    spent = {entity.naming, *entity.name_parts}
    spent.update(c for each in schema.relations if each.source == entity.name for c in each.columns)
    facts = (
        each
        for each in entity.attributes
        if each.kind == kind and not (each.identifier or each.doubt or each.name in spent)
    )
    return sorted(facts, key=lambda each: not _is_telling(each))


def _is_telling(attribute: Attribute) -> bool:
    """An amount, or a text that sorts things into kinds: not a flag, a latitude or a file name."""
    words = cues("money") | cues("quantity") if attribute.kind == "number" else cues("grouping")
    return bool(attribute.unit or attribute.unit_from or words & set(attribute.label.split()[-1:]))


def _telling_first(
    types: list[EntityType], schema: Schema, kind: str
) -> list[tuple[EntityType, Attribute]]:
    pairs = ((entity, each) for entity in types for each in _facts(entity, schema, kind))
    return sorted(pairs, key=lambda pair: not _is_telling(pair[1]))


def _lookups(types: list[EntityType], reader: Reader, today: date) -> Iterator[str]:
    for entity in types:
        facts = [
            a for kind in ("text", "number") for a in _facts(entity, reader.world.schema, kind)
        ]
        if entity.naming and facts and entity.rows <= _SMALL:
            listing = _answer(reader, f"List the {entity.plural}", today)
            for name, *_ in listing.rows if listing else ():
                yield f"What is the {facts[0].label} of {name}?"


def _extremes(types: list[EntityType], schema: Schema) -> Iterator[str]:
    for entity, each in _telling_first(types, schema, "number"):
        yield f"Which {entity.label} has the highest {each.label}?"


def _averages(types: list[EntityType], schema: Schema) -> Iterator[str]:
    for entity, each in _telling_first(types, schema, "number"):
        yield f"What is the average {each.label} of {entity.plural}?"


def _groups(types: list[EntityType], schema: Schema) -> Iterator[str]:
    for entity, each in _telling_first(types, schema, "text"):
        if not each.unique:
            yield f"How many {entity.plural} are there for each {each.label}?"


def _busiest(types: list[EntityType], schema: Schema) -> Iterator[str]:
    for entity in types:
        for hop in schema.hops(entity.name):
            if schema.to_many(hop) and hop.end != entity.name:
                many = schema.by_name[hop.end]
                # A row that only joins two things is not what people count.
                onward = [h for h in schema.hops(many.name) if not h.inverse and h != hop.back()]
                if len(onward) == 1 and len(many.attributes) <= 3 and not many.naming:
                    many = schema.by_name[onward[0].end]
                if many is not entity:
                    yield f"Which {entity.label} has the most {many.plural}?"
