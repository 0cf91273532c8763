"""The shape of the model file. `docs/model.schema.json` is generated from these classes."""

import json
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, StringConstraints

from askgraph.errors import ModelError
from askgraph.graph.building.draft import Mark, Order
from askgraph.graph.schema import Figure, Kind, Prominence

Place = tuple[str | int, ...]  # the keys that lead to a part of the file

PREPOSITIONS = (
    "about", "across", "after", "against", "along", "among", "around", "as", "at", "before",
    "between", "by", "during", "for", "from", "in", "inside", "into", "near", "of", "off", "on",
    "onto", "over", "per", "through", "to", "toward", "towards", "under", "until", "upon", "via",
    "with", "within",
)  # fmt: skip
Month = Literal[
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
]  # fmt: skip
MONTHS: tuple[Month, ...] = get_args(Month)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[
    list[Text],
    BeforeValidator(
        lambda given: [given] if isinstance(given, str) else given,
        json_schema_input_type=Text | list[Text],
    ),
]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class AttributeModel(_Section):
    label: Text | None = None
    """What replies call it."""
    words: Texts = []
    """Other words for it."""
    synonyms: Texts = []
    """Words for it that count only when said whole, and where nothing else has that name."""
    figure: Figure | None = None
    """How a number may be combined."""
    flag: Annotated[list[Text], Field(max_length=2)] = []
    """The values that mean yes and no; [] where it is no flag."""
    blanks: Texts = []
    """Cell texts that stand for a blank in this column."""
    separator: Text | Literal[False] | None = None
    """What parts the items of a cell that is a list; false where cells are whole."""
    order: Texts = []
    """Its labels, from the least to the most."""
    order_by: Text | None = None
    """The name of the column that is added for each label's place in `order`."""
    scale: Annotated[str, StringConstraints(pattern=r"^(10{0,12}|0\.0{0,5}1)$")] | None = None
    """What 1 in this column stands for: 1000 for thousands, 0.01 for cents."""
    outgoing: dict[Text, Texts] = {}
    """Of an amount that is negative for spending: by column, the labels of such rows."""
    time: Text | Literal[False] | None = None
    """Of a date: the column with its time of day; false for none."""
    prominence: Prominence | None = None
    """How readily a question means it: `low` yields to any rival, and `none` is never meant."""
    kind: Kind | None = None
    identifier: bool | None = None
    """Whether it is a key or code, which is never added or averaged."""
    unit: Text | Literal[False] | None = None
    """The unit of every row, or false for none."""
    unit_from: Text | None = None
    """The path to the attribute that holds each row's unit."""
    dates: Order | None = None
    """How to read 01/02/2024 in this column."""
    decimal: Mark | None = None
    """The decimal mark of this column."""
    pooled: Text | None = None
    """For a rate, the measure that works it out from its parts over many rows."""
    offset: Text | None = None
    """For a timestamp, the column that holds its minutes east of UTC."""


class RelationModel(_Section):
    to: Text | None = None
    """The target type."""
    columns: Texts = []
    """The columns that refer to the target."""
    target_columns: Texts = []
    """The columns that they match; by default the target's key."""
    label: Text | None = None
    """What replies call the target."""
    words: Texts = []
    """Nouns for the target: manager."""
    inverse: Texts = []
    """Nouns for the source, as seen from the target: subordinate."""
    one_to_one: bool | None = None
    partial: bool | None = None
    """Whether some rows match no target. Replies note it if that is inferred."""


class ConditionModel(_Section):
    expression: Text = Field(alias="is")
    words: Texts = []


class MeasureModel(ConditionModel):
    unit: Text | None = None


class PartModel(_Section):
    table: Text
    columns: Texts | dict[Text, Text] = []
    """A list of columns, or a map from new names to old; by default all."""


class TypeModel(_Section):
    label: Text | None = None
    """What replies call one of them."""
    words: Texts = []
    """Other nouns for it."""
    synonyms: Texts = []
    """Nouns for it that count only when said whole, and where nothing else has that name."""
    amount: Texts = []
    """The column that says what a row came to."""
    status: Texts = []
    """The columns whose values say how far a row has got."""
    series: Texts = []
    """The columns that it has one row for each of, ending with the date."""
    every: Literal["week", "month", "quarter", "year"] | None = None
    """How far apart its dates lie, if more than a day."""
    lasts: Texts = []
    """The two dates on which a row begins and ends."""
    leave_out: Texts = []
    """Conditions whose rows a question does not mean unless it asks for them."""
    things: Texts = []
    """Columns of repeated ids, each of which is made a type."""
    periods: Texts = []
    """Columns headed by years or months, whose cells are made rows of a type."""
    sides: Texts = []
    """Of games: the home and away names, and then their scores."""
    stack: Texts = []
    """Makes the type from all the rows of tables that have the same columns."""
    shown_by: Texts = []
    """The columns that show a row with no name or key."""
    drawn_from: Text | None = None
    """The table whose cells it is made of, which still counts as a sheet on its own."""
    prominence: Prominence = "full"
    """How readily a question means its columns: `low` yields to any rival, `none` never."""
    parts: list[PartModel | Text] = Field([], alias="from")
    """Makes the type from the distinct rows of tables, or from ends of triples: `rel.object`."""
    key: Texts | None = None
    name: Texts | None = None
    """The column that an entity is shown by, or several to join; [] for none."""
    hide: Texts | bool = False
    """Columns to leave out, or true for the whole type."""
    date: Text | None = None
    """The path to its default date."""
    place: Text | None = None
    """The path to its default place."""
    size: Text | None = None
    """The path or measure that "large" and "small" go by."""
    ends: Texts | None = None
    """Makes it an edge list: the relations to where each link starts and ends; [] for none."""
    directed: bool | None = None
    """False where each link runs both ways."""
    doubled: bool | None = None
    """Whether each such link has a row for each direction, and so counts once."""
    weight: Text | None = None
    """The column that "shortest" goes by."""
    graph: Text | None = None
    """The kind of graph, which brings its words: routes, dependencies, hierarchy..."""
    link_kind: Text | None = None
    """The column that says what kind each link is."""
    link_kinds: Texts = []
    """The values of that column, which name relations."""
    attributes: dict[Text, AttributeModel] = {}
    relations: dict[Text, RelationModel | Literal[False]] = {}
    """Corrects or adds relations; false removes one."""
    measures: dict[Text, MeasureModel | Text | Literal[False]] = {}
    """Named figures; false removes one that was inferred."""
    conditions: dict[Text, ConditionModel | Text | Literal[False]] = {}
    """Named tests; false removes one that was inferred."""
    adjectives: dict[Text, Text] = {}
    """What each adjective measures; a minus sign in front turns it round."""


class VerbModel(_Section):
    """Any other key is a preposition, with the path to what follows it."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text]

    words: Texts = Field(min_length=1)
    """Base forms, perhaps with a particle: report to."""
    event: Text
    """The type with a row for each time it happened."""
    subject: Text | None = None
    """The path from the event to who does it; `self` is the event itself."""
    object: Text | None = None
    measure: Text | None = None
    """What "the most" and "how much" measure."""
    date: Text | None = None
    """The path to when it happened."""
    when: Text | None = None
    """The flag, `not` and a flag, or the amount above 0, that shows that it happened."""


class MatchingModel(_Section):
    sources: Texts
    """The tables that describe the type. An entity is spelt as in the first that has it."""
    columns: dict[Text, dict[Text, Text]] = {}
    """For a source, the column that holds each attribute, where their names differ."""
    name: Text | None = None
    """The attribute with the name; by default the one that each source is shown by."""
    identifier: Texts = []
    """Attributes that merge records where they agree, and keep them apart where they differ."""
    phone: Texts = []
    email: Texts = []
    address: Texts = []
    place: Texts = []
    """Attributes that many entities share, such as a city."""
    other: Texts = []
    """Other attributes that confirm a name, such as a date of birth."""
    prefer: Texts | dict[Text, Texts] = []
    """The sources to believe where records disagree, the best first; or those by attribute."""
    merge: list[dict[Text, Text]] = []
    """Pairs of records that are one entity, each as {source: key, other source: key}."""
    apart: list[dict[Text, Text]] = []
    """Pairs of records that are not."""


class Model(_Section):
    """Corrects the schema that askgraph infers, and teaches it words."""

    model_config = ConfigDict(title="askgraph model")

    version: Literal[1]
    encoding: Text | None = None
    """The encoding of text files that are neither Unicode nor Windows-1252."""
    dates: Order | None = None
    """How to read 01/02/2024."""
    decimal: Mark | None = None
    """The decimal mark, which says how to read 1.234 and 1,234."""
    blanks: Texts = []
    """Cell texts that stand for a blank."""
    time_zone: Text | None = None
    """The zone in which to read timestamps that have an offset: Europe/Paris."""
    fiscal_year_start: Month | None = None
    fiscal_year_named_for: Literal["start", "end"] = "end"
    """Which of its two calendar years a fiscal year is named for."""
    types: dict[Text, TypeModel] = {}
    matching: dict[Text, MatchingModel] = {}
    """The types that several tables describe, and how their records are matched."""
    verbs: list[VerbModel] = []
    aliases: dict[Text, Texts] = {}
    """For a value in the data, what people say."""
    phrases: dict[Text, Text] = {}
    """For words that are refused, what to read in their place. `askgraph teach` writes these."""

    _file: str = PrivateAttr("")
    _lines: Mapping[Place, int] = PrivateAttr({})

    def located(self, file: str, lines: Mapping[Place, int]) -> "Model":
        self._file, self._lines = file, lines
        return self

    def of(self, type_name: str) -> TypeModel:
        return self.types.get(type_name, _NO_TYPE)

    def attribute(self, type_name: str, name: str) -> AttributeModel:
        return self.of(type_name).attributes.get(name, _NO_ATTRIBUTE)

    def line(self, *place: str | int) -> int:
        """The line of the file that holds a part, or 0."""
        return self._lines.get(place, 0)

    def where(self, *place: str | int) -> str:
        while place and place not in self._lines:
            place = place[:-1]
        return f"{self._file}, line {self._lines.get(place, 1)}"

    def error(self, place: Place, problem: str) -> ModelError:
        return ModelError(f"{self.where(*place)}: {problem}")

    def unknown(self, place: Place, what: str, name: str, known: Iterable[str]) -> ModelError:
        return self.error(place, f"there is no {what} {name!r}. {remedy(name, known)}")


_NO_TYPE = TypeModel.model_validate({})
_NO_ATTRIBUTE = AttributeModel()


def remedy(name: str, known: Iterable[str]) -> str:
    choices = {each.lower(): each for each in known}
    if near := get_close_matches(name.lower(), choices, 1):
        return f"Did you mean {choices[near[0]]!r}?"
    shown = ", ".join(list(choices.values())[:20]) + (", ..." if len(choices) > 20 else "")
    return f"Use one of: {shown}." if choices else "Remove it."


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Model.model_json_schema()


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
