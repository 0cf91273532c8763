"""A schema as a person reads it."""

import json
from collections.abc import Iterator, Sequence

from rich.text import Text

from askgraph.answering.browsing.description import (
    AttributeDescription,
    Description,
    InferenceDescription,
    TypeDescription,
)
from askgraph.cli.layout import line, table
from askgraph.graph.model.starter import flow


def schema_lines(description: Description) -> Iterator[Text]:
    for entity in description.types:
        yield from _type(entity)
        yield line()
    relations = [
        (
            _columns(each.source, each.columns),
            _columns(each.target, each.target_columns),
            ", ".join((each.label, *each.words)),
            ", ".join((each.inverse_label, *each.inverse_words)),
            each.basis,
        )
        for each in description.relations
    ]
    yield from _section("Relations", ("from", "to", "called", "and back", "evidence"), relations)
    verbs = [
        (
            ", ".join(verb.words),
            verb.event,
            ", ".join(f"{role}: {path or 'itself'}" for role, path in verb.roles),
        )
        for verb in description.verbs
    ]
    yield from _section("Verbs", ("words", "event", "roles"), verbs)
    yield from _section("Aliases", ("said", "means"), description.aliases)
    documents = [(x.source, x.title, str(x.passages)) for x in description.documents]
    yield from _section("Documents", ("file", "title", "passages"), documents)
    inferred = [(_setting(x), x.evidence) for x in description.inferred]
    yield from _section("Inferred", ("setting", "evidence"), inferred)
    undecided = [f"{x.evidence} If so: {_setting(x)}" for x in description.undecided]
    yield from _list("For the owner to say, in the model", undecided)
    yield from _list("Skipped or assumed", description.notes)
    yield from _list("Questions to try", description.questions)
    yield line((f"Snapshot {description.snapshot}", "dim"))


def _setting(inference: InferenceDescription) -> str:
    place = (part for part in inference.place if part not in ("types", "attributes"))
    return f"{'.'.join(place)}: {flow(json.loads(inference.value))}"


def _columns(owner: str, columns: Sequence[str]) -> str:
    return f"{owner}.{'+'.join(columns)}" if columns else owner


def _list(title: str, entries: Sequence[str]) -> Iterator[Text]:
    if entries:
        yield line((title, "bold cyan"))
        yield from (line(f"  {entry}") for entry in entries)
        yield line()


def _section(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[Text]:
    if rows:
        yield line((title, "bold cyan"))
        yield from table(headings, rows)
        yield line()


def _type(entity: TypeDescription) -> Iterator[Text]:
    rows = "1 row" if entity.rows == 1 else f"{entity.rows} rows"
    called = ", ".join((entity.label, *entity.words))
    yield line((entity.name, "bold cyan"), f" ({rows}): {called}")
    if entity.sources:
        yield line(f"  merged from {', '.join(entity.sources)}; `askgraph matches` shows how")
    yield from table(
        ("attribute", "called", "kind", "notes"),
        (
            (each.name, ", ".join((each.label, *each.words)), each.kind, _notes(entity, each))
            for each in entity.attributes
        ),
    )
    for kind, definitions in (("measure", entity.measures), ("condition", entity.conditions)):
        for each in definitions:
            yield line(f"  {kind} {', '.join((each.label, *each.words))} = {each.expression}")
    for adjective in entity.adjectives:
        direction = "high" if adjective.rising else "low"
        yield line(f"  adjective {adjective.word} = {direction} {adjective.measure}")
    for role, path in (("date", entity.date), ("place", entity.place), ("size", entity.size)):
        if path:
            yield line(f"  default {role} = {path}")


def _notes(entity: TypeDescription, attribute: AttributeDescription) -> str:
    keyed = attribute.name in entity.key
    parts = " + ".join(entity.name_parts)
    notes = (
        keyed and (f"key ({entity.key_basis})" if entity.key_basis else "key"),
        attribute.name == entity.naming and (f"name ({parts})" if parts else "name"),
        attribute.identifier and not keyed and "identifier",
        attribute.unit and f"in {attribute.unit}",
        attribute.unit_from and f"unit from {attribute.unit_from}",
    )
    return ", ".join(note for note in notes if note)
