"""The merged model: the user's file, and under it every setting that inference states."""

import json
from typing import Any

from pydantic import BaseModel, PrivateAttr

from askgraph.english.folding import split_identifier
from askgraph.graph.building.draft import Column, Table
from askgraph.graph.model.shape import AttributeModel, Model, RelationModel, TypeModel, VerbModel
from askgraph.graph.schema import Inference

_SECTIONS: dict[str, type[BaseModel]] = {
    "attributes": AttributeModel,
    "relations": RelationModel,
}
_DEFINITIONS = ("measures", "conditions")


class InferredModel(Model):
    """Reads as any `Model` does, and holds each setting from the moment that it is stated.

    Whoever sets something first keeps it: the user's file, and then the steps in their order.
    """

    _given: Model = PrivateAttr()
    _inferences: list[Inference] = PrivateAttr(default_factory=list)

    @staticmethod
    def over(given: Model) -> "InferredModel":
        settings = given.model_dump(by_alias=True, exclude_unset=True)
        model = InferredModel.model_validate(settings)
        model.located(given._file, given._lines)
        model._given = given
        return model

    @property
    def given(self) -> Model:
        """The user's file alone."""
        return self._given

    @property
    def inferences(self) -> tuple[Inference, ...]:
        return tuple(self._inferences)

    def state(
        self, table: Table, of: Column | None, setting: str, value: Any, why: str, note: str = ""
    ) -> bool:
        """Gives a setting of the type, or of one column, its value as a model file would spell it.

        `why` is the evidence, a lower-case clause. `note` is a sentence for every reply that reads
        the column, or the type. False if the setting was taken, or the column is hidden.
        """
        inner = ("attributes", of.name) if of else ()
        hidden = of is not None and of.hidden
        return not hidden and self.state_at((table.name, *inner, setting), value, why, note)

    def state_overall(self, setting: str, value: str, why: str) -> None:
        """Gives a setting of the whole model its value, unless it has one."""
        if setting not in self.model_fields_set:
            setattr(self, setting, value)
            self._record((setting,), value, why)

    def define(
        self, table: Table, section: str, label: str, value: Any, why: str, note: str = ""
    ) -> bool:
        """Adds to "measures" or "conditions", unless the label already means something else."""
        own = self.of(table.name)
        labels = [self.attribute(table.name, c.name).label or c.name for c in table.columns]
        labels += [*own.measures, *own.conditions, *own.relations, *self._taught_definitions()]
        free = split_identifier(label) not in map(split_identifier, labels)
        free &= "``" not in str(value)  # no expression can name a column that holds a backtick
        note = note or f'The meaning of "{label}" is inferred: {why}.'
        return free and self.state_at((table.name, section, label), value, why, note)

    def teach_verb(self, verb: dict[str, Any], why: str) -> bool:
        """Adds a verb, less the words that the user's file teaches or that its event has."""
        new = VerbModel.model_validate(verb)
        rivals = [*self.given.verbs, *(each for each in self.verbs if each.event == new.event)]
        new.words = [word for word in new.words if all(word not in x.words for x in rivals)]
        if new.words:
            self.verbs.append(new)
            self._record(("verbs",), verb | {"words": new.words}, why)
        return bool(new.words)

    def ask(self, table: Table, of: Column | None, setting: str, value: Any, question: str) -> None:
        """Leaves a question for the owner, where the evidence is weak. `value` would say yes."""
        section: BaseModel = self.attribute(table.name, of.name) if of else self.of(table.name)
        if _field(section, setting) not in section.model_fields_set and not (of and of.hidden):
            place = ("types", table.name, *(("attributes", of.name) if of else ()), setting)
            self._inferences.append(Inference(place, _spelled(value), question, settled=False))

    def state_at(self, path: tuple[str, ...], value: Any, why: str, note: str = "") -> bool:
        """As `state`, for any path under `types`: ("orders", "adjectives", "dear")."""
        section: Any = self.types.setdefault(path[0], TypeModel.model_validate({}))
        setting, *rest = path[1:]
        if len(rest) == 2:
            entries = getattr(section, setting)
            section, setting = entries.setdefault(rest[0], _SECTIONS[setting]()), rest[1]
            if section is False:
                return False
        field, whole = _field(section, setting), value
        if len(rest) == 1:
            if rest[0] in getattr(section, field):
                return False
            whole = {**getattr(section, field), rest[0]: value}
        elif field in section.model_fields_set:
            return False
        section.__pydantic_validator__.validate_assignment(section, field, whole)
        self._record(("types", *path), value, why, note)
        return True

    def _record(self, place: tuple[str, ...], value: Any, why: str, note: str = "") -> None:
        self._inferences.append(Inference(place, _spelled(value), why, note))

    def _taught_definitions(self) -> list[str]:
        """A word that the user defines on one type must not gain a rival on another."""
        attributes = (x for given in self.given.types.values() for x in given.attributes.values())
        return [word for each in attributes for word in each.words] + [
            word
            for given in self.given.types.values()
            for section in _DEFINITIONS
            for label, definition in getattr(given, section).items()
            if definition
            for word in (label, *getattr(definition, "words", ()))
        ]


def quoted(column: Column) -> str:
    """The column as an expression names it."""
    return "`" + column.name.replace("`", "``") + "`"


def _field(section: BaseModel, setting: str) -> str:
    fields = type(section).model_fields
    return next((name for name, field in fields.items() if field.alias == setting), setting)


def _spelled(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
