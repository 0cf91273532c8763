"""What can be asked about: a schema as plain data, for `describe` and `GET /schema`."""

from datetime import date
from itertools import islice

from pydantic import BaseModel, ConfigDict, Field

from askgraph.answering.browsing.starters import questions_to_try
from askgraph.answering.reader import Reader
from askgraph.answering.reply import json as exact_json
from askgraph.graph.schema import EntityType, Kind

_SAMPLES = 3
_LONGEST_SAMPLE = 40


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True)


class AttributeDescription(_Part):
    name: str = Field(description="The column.", examples=["unit_price"])
    label: str = Field(description="What a question calls it.", examples=["unit price"])
    kind: Kind
    words: tuple[str, ...] = Field(description="Other words for it, taught by the model.")
    unit: str | None
    unit_from: str | None = Field(description="The attribute that holds each row's unit.")
    identifier: bool = Field(description="A key or code, which is never added or averaged.")
    unique: bool
    figure: str | None = Field(default=None, description="How a number combines: flow, level...")
    samples: tuple[str, ...] = Field(default=(), description="The commonest of its few values.")
    doubt: str | None = Field(description="Why what looks like numbers or dates is text.")


class DefinitionDescription(_Part):
    label: str = Field(examples=["revenue"])
    expression: str = Field(examples=["unit_price * quantity"])
    words: tuple[str, ...]
    unit: str | None


class AdjectiveDescription(_Part):
    word: str = Field(examples=["expensive"])
    measure: str
    rising: bool = Field(description="False where more of the adjective is less of the measure.")


class TypeDescription(_Part):
    name: str = Field(description="The table or file.", examples=["customers"])
    label: str = Field(examples=["customer"])
    plural: str = Field(examples=["customers"])
    rows: int
    key: tuple[str, ...]
    key_basis: str = Field(description="Why that is taken for the key.", examples=["declared"])
    naming: str | None = Field(description="The attribute that an entity is shown by.")
    name_parts: tuple[str, ...] = Field(description="The columns joined to make `naming`, if any.")
    sources: tuple[str, ...] = Field(default=(), description="The tables merged to make it.")
    words: tuple[str, ...]
    date: str | None
    place: str | None
    size: str | None
    attributes: tuple[AttributeDescription, ...]
    measures: tuple[DefinitionDescription, ...]
    conditions: tuple[DefinitionDescription, ...]
    adjectives: tuple[AdjectiveDescription, ...]


class RelationDescription(_Part):
    name: str
    source: str
    target: str
    columns: tuple[str, ...]
    target_columns: tuple[str, ...]
    label: str = Field(description="The target as seen from the source.", examples=["customer"])
    inverse_label: str = Field(description="The sources as seen from the target.")
    words: tuple[str, ...]
    inverse_words: tuple[str, ...]
    one_to_one: bool
    basis: str = Field(
        description="Why it is taken for a relation.",
        examples=["its name, and 100% of its values"],
    )


class VerbDescription(_Part):
    words: tuple[str, ...] = Field(examples=[["buy", "purchase"]])
    event: str = Field(description="The type with a row for each time it happened.")
    roles: tuple[tuple[str, str], ...] = Field(description="Each role and the path to its filler.")
    measure: str | None
    date: str | None


class DocumentDescription(_Part):
    source: str = Field(description="The file.", examples=["contracts/acme.md"])
    title: str = Field(description="Empty where it has none.")
    passages: int


class InferenceDescription(_Part):
    place: tuple[str, ...] = Field(
        description="The keys that lead to the setting in a model file.",
        examples=[["types", "orders", "date"]],
    )
    value: str = Field(description="The setting's value, as JSON.", examples=['"order_date"'])
    evidence: str = Field(description="Why it is inferred, or the question that it would settle.")


class Description(_Part):
    """The types, relations and taught words of one snapshot."""

    snapshot: str
    types: tuple[TypeDescription, ...]
    relations: tuple[RelationDescription, ...]
    verbs: tuple[VerbDescription, ...]
    aliases: tuple[tuple[str, str], ...] = Field(description="What people say, and the value.")
    notes: tuple[str, ...] = Field(description="What was skipped or assumed in reading, and why.")
    questions: tuple[str, ...] = Field(description="To try. Each has been asked and answered.")
    documents: tuple[DocumentDescription, ...] = ()
    inferred: tuple[InferenceDescription, ...] = Field((), description="Settings in force.")
    undecided: tuple[InferenceDescription, ...] = Field((), description="Questions for the owner.")

    def to_json(self) -> str:
        return exact_json.dumps(self.model_dump())


def _described(reader: Reader, entity: EntityType) -> TypeDescription:
    """A live source's values would each take a query, so it has no samples."""

    def sampled(each: AttributeDescription) -> AttributeDescription:
        plain = each.kind == "text" and not each.identifier and not reader.live
        values = reader.world.lookup.few_values(entity.name, each.name) if plain else ()
        samples = (text for text in map(str, values) if len(text) <= _LONGEST_SAMPLE)
        return each.model_copy(update={"samples": tuple(islice(samples, _SAMPLES))})

    found = TypeDescription.model_validate(entity)
    return found.model_copy(update={"attributes": tuple(map(sampled, found.attributes))})


def describe(reader: Reader, today: date) -> Description:
    schema = reader.world.schema
    found = schema.inferences
    documents = () if reader.live else reader.executor.quotations.index.documents
    return Description(
        snapshot=reader.snapshot.id,
        types=tuple(_described(reader, each) for each in schema.types),
        relations=tuple(map(RelationDescription.model_validate, schema.relations)),
        verbs=tuple(map(VerbDescription.model_validate, schema.verbs)),
        aliases=schema.aliases,
        notes=schema.notes,
        questions=questions_to_try(reader, today),
        documents=tuple(map(DocumentDescription.model_validate, documents)),
        inferred=tuple(InferenceDescription.model_validate(x) for x in found if x.settled),
        undecided=tuple(InferenceDescription.model_validate(x) for x in found if not x.settled),
    )
