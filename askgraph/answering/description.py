"""What can be asked about: a schema as plain data, for `describe` and `GET /schema`."""

from pydantic import BaseModel, ConfigDict, Field

from askgraph.answering import exact_json
from askgraph.graph.schema import Kind, Schema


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
    naming: str | None = Field(description="The attribute that an entity is shown by.")
    name_parts: tuple[str, ...] = Field(description="The columns joined to make `naming`, if any.")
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


class VerbDescription(_Part):
    words: tuple[str, ...] = Field(examples=[["buy", "purchase"]])
    event: str = Field(description="The type with a row for each time it happened.")
    roles: tuple[tuple[str, str], ...] = Field(description="Each role and the path to its filler.")
    measure: str | None
    date: str | None


class Description(_Part):
    """The types, relations and taught words of one snapshot."""

    snapshot: str
    types: tuple[TypeDescription, ...]
    relations: tuple[RelationDescription, ...]
    verbs: tuple[VerbDescription, ...]
    aliases: tuple[tuple[str, str], ...] = Field(description="What people say, and the value.")

    def to_json(self) -> str:
        return exact_json.dumps(self.model_dump())


def describe(schema: Schema, snapshot_id: str) -> Description:
    return Description(
        snapshot=snapshot_id,
        types=tuple(map(TypeDescription.model_validate, schema.types)),
        relations=tuple(map(RelationDescription.model_validate, schema.relations)),
        verbs=tuple(map(VerbDescription.model_validate, schema.verbs)),
        aliases=schema.aliases,
    )
