"""What forms the texts of each column take, and what to do when they settle nothing.

The table `cells` has a row for each distinct text of each column, so that the costly tests run
once a value and the number of queries does not grow with the number of columns.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple

from askgraph.english.lists import cues
from askgraph.errors import SourceError
from askgraph.graph.building.draft import Column, Draft, Table, distinct_name
from askgraph.graph.model.shape import AttributeModel, Model
from askgraph.graph.schema import Kind


class Form(NamedTuple):
    """The texts of one column that `form_of` in forms.sql sorts together."""

    rows: int
    texts: int
    example: str
    longest: int
    untidy: bool  # some differ from their raw text


@dataclass(eq=False)
class Profile:
    table: Table
    column: Column
    given: AttributeModel
    forms: dict[str, Form] = field(default_factory=dict)
    blanks: dict[str, Form] = field(default_factory=dict)  # the forms that stand for no value
    value: str = "text"  # SQL that reads a row of `cells`
    direct: bool = False  # a plain cast of the raw text gives the same
    signs: bool = False  # its cells name different currencies
    offset: str | None = None  # SQL that reads a timestamp's minutes east of UTC, if they matter

    @property
    def wanted(self) -> Kind | None:
        """The kind, where it is not for the values to say."""
        return self.given.kind or (self.column.declared if self.column.fixed else None)

    @property
    def cells(self) -> str:
        """SQL for the rows of `cells` that hold a value."""
        forms = ", ".join(f"'{form}'" for form in self.forms) or "NULL"
        return f"cells WHERE col = {self.column.number} AND form IN ({forms})"

    @property
    def title(self) -> str:
        return f"{self.table.origins[0].source}, column {self.column.name}"

    def as_text(self) -> None:
        """Among names, NA and None are names. Only a text file has no other way to say NULL."""
        self.column.kind, self.column.width, self.column.scale = "text", 0, 0
        self.value, self.direct = "text", False
        for form in ("missing",) if self.table.separator else ("missing", "null"):
            if form in self.blanks:
                self.forms[form] = self.blanks.pop(form)


def define_forms(draft: Draft) -> None:
    macros = files(__package__).joinpath("forms.sql").read_text("utf-8")
    codes = "|".join(sorted(cues("currency code"))).upper()
    draft.run(macros.replace("{currency codes}", codes))


class Survey:
    """The profiles of all the columns of some tables."""

    def __init__(self, tables: list[Table], draft: Draft, model: Model) -> None:
        self.draft = draft
        self.model = model
        self.by_number = {
            column.number: Profile(table, column, _settings(table, column, model))
            for table in tables
            for column in table.columns
        }
        self.profiles = list(self.by_number.values())
        self._fill_cells()
        self._read_forms("true")

    def blank(self, profile: Profile, texts: list[str]) -> None:
        """Takes these texts of one column for blanks."""
        own = f"col = {profile.column.number}"
        marked = f"{own} AND list_contains(?, text)"
        self.draft.run(f"UPDATE cells SET form = 'blank' WHERE {marked}", texts)
        profile.forms, profile.blanks = {}, {}
        self._read_forms(own)

    def keep_apart(self, profile: Profile, texts: list[str], name: str) -> None:
        """Adds a column that holds just these texts of another."""
        table, old = profile.table, profile.column.number
        column = self.draft.new_column(distinct_name(name, (each.name for each in table.columns)))
        column.made_from, new = profile.column, column.number
        self.draft.run(f"ALTER TABLE {table.raw} ADD COLUMN c{new} VARCHAR")
        self.draft.run(
            f"UPDATE {table.raw} SET c{new} = c{old} WHERE list_contains(?, tidied(c{old}))", texts
        )
        self.draft.run(
            f"INSERT INTO cells SELECT * REPLACE ({new} AS col) FROM cells "
            f"WHERE col = {old} AND list_contains(?, text)",
            texts,
        )
        table.columns.append(column)
        self.by_number[new] = Profile(table, column, _settings(table, column, self.model))
        self.profiles.append(self.by_number[new])
        self._read_forms(f"col = {new}")

    def _read_forms(self, where: str) -> None:
        for number, form, *facts in self.draft.run(
            "SELECT col, form, sum(n), count(*), min(text), max(length(text)), "
            f"bool_or(text != raw) FROM cells WHERE {where} GROUP BY ALL ORDER BY ALL"
        ):
            profile = self.by_number[number]
            held = profile.blanks if form in ("blank", "null", "missing") else profile.forms
            held[form] = Form(*facts)

    def _fill_cells(self) -> None:
        draft = self.draft
        draft.run("CREATE TABLE counts (col INTEGER, raw TEXT, n BIGINT)")
        draft.gather(
            [
                f"SELECT {number}, c{number}, count(*) FROM {profile.table.raw} GROUP BY 2"
                for number, profile in self.by_number.items()
            ],
            into="counts",
        )
        draft.run(
            "CREATE TABLE cells AS SELECT *, form_of(text) AS form "
            "FROM (SELECT *, tidied(raw) AS text FROM counts WHERE raw IS NOT NULL); "
            "DROP TABLE counts"
        )
        if blanks := self.model.blanks:
            draft.run("UPDATE cells SET form = 'blank' WHERE list_contains(?, text)", blanks)

    def of_kind(self, *kinds: Kind) -> list[Profile]:
        return [profile for profile in self.profiles if profile.column.kind in kinds]

    def note(self, profile: Profile, remark: str) -> None:
        if not profile.column.secret:
            self.draft.notes.append(f"{profile.title} {remark}.")

    def give_up(self, profile: Profile, why: str) -> None:
        """The column cannot be what it seemed, or what the model says."""
        given = profile.given
        why = "a hidden cell does not fit" if profile.column.secret else why
        if given.kind or given.dates or given.decimal:
            place = ("types", profile.table.name, "attributes", profile.column.name)
            remedy = "Correct the data, list the text under `blanks:`, or remove the setting."
            raise self.model.error(place, f"in {profile.title}, {why}. {remedy}")
        self.note(profile, f"is read as text: {why}")
        profile.column.doubt = why
        profile.as_text()

    def undecided(self, profile: Profile, example: str, settings: str) -> None:
        """A guess could give wrong answers. In a database, text may be just what was meant."""
        table, column = profile.table, profile.column
        shown = "a hidden cell" if column.secret else repr(example)
        why = f"{shown} can be read in two ways. Put {settings} in the model"
        # A made type may yet be filled from a hidden table.
        making = any(each.parts for each in self.model.types.values())
        unused = column.secret and not (making and self.model.of(table.name).hide is True)
        if not profile.wanted and (unused or not table.separator):
            self.give_up(profile, why)
            return
        [(place,)] = self.draft.run(
            f"SELECT min(place) FROM {table.placed} WHERE tidied(c{column.number}) = ?", example
        )
        origin = table.origins[0]
        raise SourceError(
            f"{origin.source}, {origin.word} {place}, column {column.name}: {why} file, "
            "after `version: 1`."
        )

    def shown_nearby(self, profile: Profile, shown: Mapping[Profile, Set[str]]) -> str | None:
        """The one convention that the column's table shows, or else that like files show."""
        table = profile.table
        for scope in (
            [each for each in shown if each.table is table],
            [each for each in shown if each.table.separator == table.separator],
        ):
            if found := {convention for each in scope for convention in shown[each]}:
                return found.pop() if len(found) == 1 else None
        return None


def _settings(table: Table, column: Column, model: Model) -> AttributeModel:
    """A made column's numbers and dates have been read once already, and are now plain."""
    given = model.attribute(table.name, column.name)
    if column.fixed and column.declared != "text":
        return given.model_copy(update={"dates": None, "decimal": None})
    return given
