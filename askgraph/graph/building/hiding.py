"""Applies `hide`: to what it names, and to all that would give that away."""

from collections.abc import Set

from askgraph.graph.building.draft import Draft, ForeignKey, Table
from askgraph.graph.inference.made import columns_named
from askgraph.graph.model.shape import Model

_PART_OF = ("nesting", "a subclass")  # the bases of relations from a part to its whole
_STATEMENTS = ("triple", "item", "edge")  # what a graph's readers call the rows of a link type


def mark_secrets(draft: Draft, model: Model) -> None:
    """Runs before any cell is looked at, so that no note or error quotes one that is hidden."""
    hidden = _with_parts([x for x in draft.tables if model.of(x.name).hide is True], draft, model)
    for table in draft.tables:
        named = set(_hidden_names(table.name, model))
        for merged, matching in model.matching.items():
            if table.name in matching.sources:
                renamed = matching.columns.get(table.name, {})
                named.update(renamed.get(name, name) for name in _hidden_names(merged, model))
        for whole in _wholes(table, "a subclass"):
            named.update(_hidden_names(whole, model))
        for column in table.columns:
            column.secret = table in hidden or column.name in named


def hide(draft: Draft, model: Model, names: list[str]) -> None:
    """Names of types that are not there yet are left for `check_names`."""
    tables = {table.name: table for table in draft.tables}
    names = [name for name in names if name in tables]
    for name in names:
        given = model.types[name]
        if isinstance(given.hide, list):
            columns = columns_named(tables[name], given.hide, ("types", name, "hide"), model)
            for column in columns:
                column.hidden = True
            _hide_copies(tables[name], given.hide, draft)
            _hide_places(tables[name], draft, model)
    gone = _with_parts([tables[x] for x in names if model.types[x].hide is True], draft, model)
    draft.tables = [table for table in draft.tables if table not in gone]
    for column in (column for table in draft.tables for column in table.columns):
        column.hidden |= bool(column.made_from and column.made_from.hidden)
    if draft.has_locators and names:
        cited = [x.listed for table in draft.tables for x in table.origins if x.listed is not None]
        draft.run("DELETE FROM locators WHERE NOT list_contains(?::INTEGER[], list)", cited)
    if not draft.tables:
        raise model.error(("types",), "every type is hidden. Leave one to ask about.")


def check_names(draft: Draft, model: Model, sourced: Set[str]) -> None:
    """Once all that is derived is there. `sourced` names the tables from before any was hidden."""
    tables = {table.name: table for table in draft.tables}
    for name, given in model.types.items():
        if name in tables:
            for column in given.attributes:
                columns_named(tables[name], [column], ("types", name, "attributes", column), model)
        elif name not in sourced and not (given.hide is True and name in draft.recipes):
            error = model.unknown(("types", name), "table", name, tables)
            raise type(error)(f"{error} To make a new type, give it `from:`.")


def hide_before_merging(draft: Draft, model: Model) -> None:
    """A source that has the merged type's name may lack some of the columns that the type hides."""
    for name in model.matching:
        hidden, table = model.of(name).hide, draft.table(name)
        if hidden is True:
            problem = "a merged type cannot be hidden. Remove it from `matching:` first."
            raise model.error(("types", name, "hide"), problem)
        if table and hidden:
            for column in table.columns:
                column.hidden |= column.name in hidden


def _hidden_names(type_name: str, model: Model) -> list[str]:
    given = model.of(type_name).hide
    return given if isinstance(given, list) else []


def _wholes(table: Table, basis: str) -> list[str]:
    return [key.target for key in table.foreign_keys if key.basis == basis]


def _is_part(table: Table, key: ForeignKey) -> bool:
    stated = table.origins[0].word in _STATEMENTS or key.name in ("subject", "object")
    return key.basis in _PART_OF or (key.name is not None and stated)


def _with_parts(tables: list[Table], draft: Draft, model: Model) -> list[Table]:
    """With their nested lists, subclasses and edges, but for any that says `hide: false`."""
    found = list(tables)
    for whole in found:  # it grows meanwhile
        for table in draft.tables:
            given = model.of(table.name)
            kept = given.hide is False and "hide" in given.model_fields_set
            keys = (key for key in table.foreign_keys if key.target == whole.name)
            if table not in found and not kept and any(_is_part(table, key) for key in keys):
                found.append(table)
    return found


def _hide_copies(table: Table, names: list[str], draft: Draft) -> None:
    """A subclass repeats the attributes of its members."""
    for other in draft.tables:
        if table.name in _wholes(other, "a subclass"):
            for column in other.columns:
                column.hidden |= column.name in names


def _hide_places(table: Table, draft: Draft, model: Model) -> None:
    """A path into a document, or a triple, may spell out a cell. Rows are then cited by number."""
    listed = table.origins[0].listed
    cells = [
        f"contains(locator, {x.value})" for x in table.columns if x.hidden and x.kind == "text"
    ]
    if listed is None or not cells:
        return
    if draft.run(
        f"SELECT 1 FROM {table.typed} JOIN locators USING (place) "
        f"WHERE list = {listed} AND ({' OR '.join(cells)}) LIMIT 1"
    ):
        for part in _with_parts([table], draft, model):
            part.origins = tuple(each._replace(listed=None) for each in part.origins)
