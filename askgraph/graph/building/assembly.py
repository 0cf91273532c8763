"""Puts what was inferred and what the model teaches together, as a schema with unique labels."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any, Literal

from pydantic import BaseModel

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import plural
from askgraph.graph.building.draft import Column, Draft, Link, Table, distinct_name
from askgraph.graph.inference.keys import listed_value, recurring_subject
from askgraph.graph.inference.roles import head_place, is_code, parts_of, type_words
from askgraph.graph.model.inferred import InferredModel
from askgraph.graph.model.shape import ConditionModel, MeasureModel, RelationModel, VerbModel
from askgraph.graph.schema import (
    Adjective,
    Attribute,
    Definition,
    EntityType,
    Relation,
    Schema,
    Verb,
)

_MAX_NOTES = 200
# Settings that are weighed against the draft. Any other is copied to the field of its name.
_WEIGHED = frozenset(
    {"label", "words", "kind", "identifier", "unit", "unit_from", "key", "name", "columns"}
    | {"target_columns", "one_to_one", "attributes", "measures", "conditions", "adjectives"}
)


def assemble(draft: Draft, model: InferredModel) -> Schema:
    schema = _Assembler(draft, model).schema()
    worded = {"label", "measures", "conditions"}
    if all(worded.isdisjoint(each.place[2:]) for each in schema.inferences):
        return schema
    # Readings that were worded before anything was inferred must still be read.
    return replace(schema, uninferred=_Assembler(draft, InferredModel.over(model.given)).schema())


def label_of(name: str) -> str:
    return " ".join(split_identifier(name))


class _Assembler:
    def __init__(self, draft: Draft, model: InferredModel) -> None:
        self._draft = draft
        self._model = model
        self._nouns: dict[Table, tuple[str, str]] = {}
        self._taken: dict[Table, list[str]] = {table: [] for table in draft.tables}

    def schema(self) -> Schema:
        tables, links, model = self._draft.tables, self._draft.links, self._model
        for table in sorted(tables, key=self._precedence):
            self._nouns[table] = self._type_labels(table)
        # Within a type, the first to claim a label keeps it.
        roles = [
            self._claim(link.source, label_of(self._given(link).label or link.name) or "target")
            for link in links
        ]
        types = tuple(map(self._type, tables))
        return Schema(
            types,
            tuple(map(self._relation, links, roles)),
            tuple(map(_verb, model.verbs)),
            tuple((said, value) for value, sayings in model.aliases.items() for said in sayings),
            _notes(self._draft.notes),
            inferences=model.inferences,
            **_copied(model, Schema, "types", "verbs", "aliases"),
        )

    def _precedence(self, table: Table) -> tuple[bool, bool]:
        shortened = len(type_words(table.name)) < len(split_identifier(table.name))
        return not self._model.given.of(table.name).label, shortened

    def _type_labels(self, table: Table) -> tuple[str, str]:
        taken = {noun for nouns in self._nouns.values() for noun in nouns}
        given = self._model.of(table.name).label
        words = (split_identifier(given) if given else type_words(table.name)) or ("row",)
        # A row of `book_genres` is no genre: it gives a book one, which other rows may repeat.
        listed = listed_value(table, self._draft)
        listed = listed or recurring_subject(table, self._draft)
        if listed and listed.kind == "text" and not (given or table.naming):
            words = (*words, "entry")
        nouns = _inflected(words)
        if self._model.given.of(table.name).label and taken.intersection(nouns):
            problem = f"another type is labelled {given!r}. Choose another label."
            raise self._model.error(("types", table.name, "label"), problem)
        whole = split_identifier(table.name)
        if taken.intersection(nouns) and len(whole) > len(words):
            nouns = _inflected((whole[0], *words))
        number = 1
        while taken.intersection(nouns):
            number += 1
            nouns = _inflected((*words, str(number), "row") if number > 2 else (*words, "row"))
        return nouns

    def _claim(self, table: Table, *choices: str) -> str:
        taken = self._taken[table]
        free = (choice for choice in choices if choice not in taken)
        taken.append(next(free, None) or distinct_name(choices[0], taken, " "))
        return taken[-1]

    def _given(self, link: Link) -> RelationModel:
        return self._model.of(link.source.name).relations.get(link.name) or RelationModel()

    def _type(self, table: Table) -> EntityType:
        given = self._model.of(table.name)
        attributes = tuple(self._attribute(table, c) for c in table.columns if not c.hidden)
        return EntityType(
            table.name,
            *self._nouns[table],
            attributes,
            table.rows,
            key=_visible(table.key),
            key_basis=table.key_basis if _visible(table.key) else "",
            sources=table.sources,
            naming=table.naming.name if table.naming else None,
            name_parts=_visible(table.name_parts),
            words=(*table.words, *given.words),
            **_copied(given, EntityType),
            measures=tuple(self._definitions(table, "measures")),
            conditions=tuple(self._definitions(table, "conditions")),
            adjectives=tuple(
                Adjective(word.lower(), path.removeprefix("-").strip(), not path.startswith("-"))
                for word, path in given.adjectives.items()
            ),
        )

    def _attribute(self, table: Table, column: Column) -> Attribute:
        given = self._model.attribute(table.name, column.name)
        label = label_of(given.label or column.name) or "column"
        # A column that refers to another type leaves its label to the relation.
        links = [it for it in self._draft.links_from(table) if it.columns == (column,)]
        held = [f"{label} {word}" for it in links for word in it.target_columns[0].words[-1:]]
        held = [each for each in held if each != f"{label} {label}"]
        told = given.unit is not None or given.unit_from is not None
        return Attribute(
            column.name,
            self._claim(table, label, *held, f"{label} value"),
            column.kind,
            tuple(given.words),
            unit=(given.unit or None) if told else column.unit,
            unit_from=given.unit_from if told else column.unit_from,
            identifier=self._is_identifier(table, column, set()),
            unique=column.unique,
            doubt=column.doubt,
            **_copied(given, Attribute),
        )

    def _is_identifier(self, table: Table, column: Column, seen: set[Column]) -> bool:
        given = self._model.attribute(table.name, column.name).identifier
        if given is not None:
            return given
        if column.kind not in ("text", "number") or column.scale or column is table.naming:
            return False
        matching = self._model.matching.get(table.name)
        if matching and column.name in (*matching.identifier, *matching.phone):
            return True
        if is_code(column) or (column in table.key and parts_of(column)[1]):
            return True
        seen.add(column)
        for link in self._draft.links_from(table):
            far = dict(zip(link.columns, link.target_columns, strict=True)).get(column)
            if far and far not in seen and self._is_identifier(link.target, far, seen):
                return True
        # A year or a rank may be a table's key and still be a quantity.
        referred = any(link.target_columns == (column,) for link in self._draft.links)
        dated = column.words[-1:] == ("year",)
        return (column,) == table.key and (column.kind == "text" or (referred and not dated))

    def _definitions(self, table: Table, section: str) -> Iterator[Definition]:
        definitions: dict[str, ConditionModel | str | Literal[False]]
        definitions = getattr(self._model.of(table.name), section)
        for name, given in definitions.items():
            if given is False:
                continue
            place, label = ("types", table.name, section, name), label_of(name)
            if not label or label in self._taken[table]:
                problem = f"{table.name} already has something called {label!r}. Rename this one."
                raise self._model.error(place, problem)
            self._taken[table].append(label)
            where = self._model.where(*place)
            if isinstance(given, str):
                yield Definition(label, given, where=where)
            else:
                unit = given.unit if isinstance(given, MeasureModel) else None
                yield Definition(label, given.expression, tuple(given.words), unit, where)

    def _relation(self, link: Link, label: str) -> Relation:
        given, many = self._given(link), self._nouns[link.source][1]
        siblings = [it for it in self._draft.links_from(link.source) if it.target is link.target]
        plain = [many] if len(siblings) == 1 and link.source is not link.target else []
        whole_key = set(link.columns) == set(link.source.key)
        if given.one_to_one and not self._draft.is_unique(link.source, link.columns):
            raise self._model.error(
                ("types", link.source.name, "relations", link.name, "one_to_one"),
                f"several rows of {link.source.name} share one {link.name}. Remove the setting.",
            )
        return Relation(
            link.name,
            link.source.name,
            link.target.name,
            _visible(link.columns),
            _visible(link.target_columns),
            label,
            self._claim(link.target, *plain, f"{many} by {label}"),
            (*link.words, *given.words),
            (*link.inverse_words, *given.inverse),
            whole_key if given.one_to_one is None else given.one_to_one,
            link.basis,
            **_copied(given, Relation),
        )


def _copied(section: BaseModel, part: type, *but: str) -> dict[str, Any]:
    """The settings that are given, for the fields of the schema that have their names."""
    names = {each.name for each in fields(part)} & section.model_fields_set - _WEIGHED - {*but}
    return {name: _frozen(getattr(section, name)) for name in names}


def _frozen(value: Any) -> Any:
    """A list as a tuple, and a map as a tuple of pairs."""
    if isinstance(value, dict):
        return tuple((key, _frozen(each)) for key, each in value.items())
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _notes(notes: list[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(note.encode(errors="replace").decode() for note in notes))
    more = len(distinct) - _MAX_NOTES
    return (*distinct[:_MAX_NOTES], f"There are {more:,} more notes.") if more > 0 else distinct


def _inflected(words: tuple[str, ...]) -> tuple[str, str]:
    head = head_place(words)
    many = (plural(word) if place == head else word for place, word in enumerate(words))
    return " ".join(words), " ".join(many)


def _visible(columns: tuple[Column, ...]) -> tuple[str, ...]:
    return () if any(column.hidden for column in columns) else tuple(c.name for c in columns)


def _verb(given: VerbModel) -> Verb:
    roles = {"subject": given.subject, "object": given.object, **(given.model_extra or {})}
    paths = tuple((role, "" if path == "self" else path) for role, path in roles.items() if path)
    return Verb(tuple(given.words), given.event, paths, given.measure, given.date, given.when)
