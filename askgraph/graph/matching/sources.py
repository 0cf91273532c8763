"""Lines up the columns of a type's sources, as the model says, and reads their records."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from askgraph.english.folding import fold
from askgraph.errors import ModelError
from askgraph.graph.building.draft import Column, Draft, Table, distinct_name
from askgraph.graph.inference.made import columns_named
from askgraph.graph.matching.forms import ROLES
from askgraph.graph.merges import Record
from askgraph.graph.model.shape import Model, Place

# What a source's own entry under `types` may say. The rest is for the merged type.
_OF_A_SOURCE = {"key", "name", "hide", "attributes", "relations", "parts"}


@dataclass
class Shared:
    """One attribute of the merged type."""

    columns: dict[Table, Column] = field(default_factory=dict)
    role: str | None = None


class Sources:
    def __init__(self, name: str, draft: Draft, model: Model) -> None:
        self.name, self.given = name, model.matching[name]
        self._draft, self._model = draft, model
        self._aliases = {fold(x): value for value, said in model.aliases.items() for x in said}
        self.tables = self._find_tables()
        self.attributes: dict[str, Shared] = {}
        self.naming = self.given.name or next((t.naming.name for t in self.tables if t.naming), "")
        for table in self.tables:
            for attribute, column in self._named_columns(table):
                self.attributes.setdefault(attribute, Shared()).columns[table] = column
        self._give_roles()
        self._separate_keys()
        self._check_preferences()

    def error(self, place: Place, problem: str) -> ModelError:
        return self._model.error(("matching", self.name, *place), problem)

    def table(self, name: str, *place: str | int) -> Table:
        known = {table.name: table for table in self.tables}
        if name not in known:
            raise self._model.unknown(("matching", self.name, *place), "source", name, known)
        return known[name]

    def attribute_of(self, column: Column) -> str:
        return next(name for name, it in self.attributes.items() if column in it.columns.values())

    def cell(self, record: Record, attribute: str) -> str | None:
        """A place that is written as one of the model's aliases is the place that it stands for."""
        text = record.cells.get(attribute)
        if text and self.attributes[attribute].role == "place":
            return self._aliases.get(fold(text), text)
        return text

    def preferred(self, attribute: str) -> list[str]:
        prefer = self.given.prefer
        return prefer.get(attribute, []) if isinstance(prefer, dict) else prefer

    def _find_tables(self) -> list[Table]:
        known, names = {table.name: table for table in self._draft.tables}, self.given.sources
        for index, name in enumerate(names):
            if name not in known:
                place = ("matching", self.name, "sources", index)
                raise self._model.unknown(place, "table", name, known)
            extra = sorted(self._model.of(name).model_fields_set - _OF_A_SOURCE)
            if extra and name != self.name:
                problem = f"{name} is merged into {self.name}. Move this setting there."
                raise self._model.error(("types", name, extra[0]), problem)
        if len(set(names)) < max(2, len(names)):
            raise self.error(("sources",), "list two or more tables, each once.")
        if self.name in known and self.name not in names:
            raise self.error(
                (), f"{self.name} is a table. List it as a source, or rename the type."
            )
        self.tables = [known[name] for name in names]
        for name in self.given.columns:
            self.table(name, "columns", name)
        return self.tables

    def _named_columns(self, table: Table) -> Iterator[tuple[str, Column]]:
        renamed = self.given.columns.get(table.name, {})
        place = ("matching", self.name, "columns", table.name)
        found = columns_named(table, list(renamed.values()), place, self._model)
        names = dict(zip(found, renamed, strict=True))
        if len(names) < len(found):
            raise self._model.error(place, "a column is given twice. Give each one name.")
        if table.naming and self.naming not in renamed and not table.column(self.naming):
            names.setdefault(table.naming, self.naming)
        elif table.naming in names and self.naming == table.naming.name and not self.given.name:
            self.naming = names[table.naming]
        # `Phone` is the `phone` of an earlier source.
        earlier = {
            shared.columns[first].words: name
            for name, shared in self.attributes.items()
            for first in list(shared.columns)[:1]
            if shared.columns[first].name == name and shared.columns[first].words
        }
        taken = list(names.values())
        for column in table.columns:
            if column not in names:
                name = earlier.get(column.words, column.name)
                if name in taken:
                    name = distinct_name(f"{table.name}_{column.name}", [*taken, *self.attributes])
                names[column] = name
                taken.append(name)
            yield names[column], column

    def _give_roles(self) -> None:
        roles = [("name", self.naming)] if self.naming else []
        roles += [(role, name) for role in ROLES for name in getattr(self.given, role)]
        for role, name in roles:
            if name not in self.attributes:
                place = ("matching", self.name, role)
                raise self._model.unknown(place, "attribute", name, self.attributes)
            shared = self.attributes[name]
            if len(shared.columns) < 2 and (role != "name" or not self.given.identifier):
                problem = f"only {next(iter(shared.columns)).name} has {name!r}. "
                raise self.error((role,), problem + "Name the other's column under `columns:`.")
            if shared.role and (shared.role, role) != ("name", "identifier"):
                raise self.error(
                    (role,), f"{name!r} is already the {shared.role}. Give it one role."
                )
            shared.role = role
        if not self.naming and not self.given.identifier:
            raise self.error((), "there is nothing to match on. Give `name:` or `identifier:`.")

    def _separate_keys(self) -> None:
        """Two systems may each number their records, and 7 in one is not 7 in the other."""
        lined_up: dict[str, Shared] = {}
        for name, shared in self.attributes.items():
            keyed = any((column,) == table.key for table, column in shared.columns.items())
            if not keyed or shared.role or len(shared.columns) == 1:
                lined_up[name] = shared
                continue
            for table, column in shared.columns.items():
                own = distinct_name(f"{table.name}_{name}", [*self.attributes, *lined_up])
                lined_up[name if table.name == self.name else own] = Shared({table: column})
        self.attributes = lined_up

    def _check_preferences(self) -> None:
        prefer = self.given.prefer
        for name in prefer if isinstance(prefer, dict) else ():
            if name not in self.attributes:
                place = ("matching", self.name, "prefer", name)
                raise self._model.unknown(place, "attribute", name, self.attributes)
        for name in self.attributes:
            for source in self.preferred(name):
                self.table(source, "prefer", name)

    def records(self) -> list[Record]:
        return [record for table in self.tables for record in self._records(table)]

    def _records(self, table: Table) -> Iterator[Record]:
        columns = {n: it.columns[table] for n, it in self.attributes.items() if table in it.columns}
        texts = ", ".join(c.value if c.kind == "text" else c.spelled for c in columns.values())
        key = [(self.attribute_of(column), column.name) for column in table.key]
        lists = [origin.listed for origin in table.origins if origin.listed is not None]
        listed = "SELECT * FROM locators WHERE list_contains(?, list)"
        locators = {row[:2]: row[2:] for row in self._draft.run(listed, lists)} if lists else {}
        for number, place, *values in self._draft.run(
            f"SELECT origin, place, {texts} FROM {table.typed} ORDER BY origin, place"
        ):
            origin = table.origins[number]
            cells = {n: text for n, text in zip(columns, values, strict=True) if text is not None}
            cited = locators.get((origin.listed, place), (origin.source, f"{origin.word} {place}"))
            keyed = bool(key) and all(name in cells for name, _ in key)
            if keyed and origin.by_key:
                cited = origin.source, ", ".join(f"{own} {cells[name]}" for name, own in key)
            handle = ", ".join(cells[name] for name, _ in key) if keyed else cited[1]
            yield Record(table.name, handle, cells.get(self.naming), cited[0], cited[1], cells)

    def chosen(self, setting: str, records: list[Record]) -> dict[tuple[int, int], int]:
        """The pairs of records under `merge` or `apart`, each with its place in that list."""
        entries: list[dict[str, str]] = getattr(self.given, setting)
        places = {(x.table, fold(x.key)): at for at, x in enumerate(records)} if entries else {}
        pairs = {}
        for index, entry in enumerate(entries):
            if len(entry) != 2:
                problem = "give two records, as {source: key, other source: key}."
                raise self.error((setting, index), problem)
            for name, key in entry.items():
                if (self.table(name, setting, index).name, fold(key)) not in places:
                    problem = f"{name} has no record {key!r}. Use a key that `matches` shows."
                    raise self.error((setting, index), problem)
            one, other = sorted(places[name, fold(key)] for name, key in entry.items())
            pairs[one, other] = index
        return pairs
