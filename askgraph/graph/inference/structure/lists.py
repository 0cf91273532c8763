"""Cells that hold several values: "French; Spanish". Each value gets a row of its own."""

from collections import Counter

from askgraph.english.folding import fold
from askgraph.english.inflection import plural, singular
from askgraph.graph.building.draft import Column
from askgraph.graph.inference.roles import is_code
from askgraph.graph.inference.structure import deriving
from askgraph.graph.inference.structure.cues import words
from askgraph.graph.inference.structure.deriving import Cell
from askgraph.graph.inference.structure.sheet import Sheet, literal

_SEPARATORS = (";", "|", ",")
_WRAPPING = " []{}'\""  # of a list that a program wrote: ['a', 'b']
_LONGEST = 6  # words in an item
_LISTED = 0.1  # of the cells hold several items


def find_lists(sheet: Sheet) -> None:
    for column in sheet.own("text"):
        if sheet.is_open("separator", column) and (separator := _separator(sheet, column)):
            why = "its cells hold the same items in different company"
            sheet.state(column, "separator", separator, why)
        if given := sheet.model.attribute(sheet.table.name, column.name).separator:
            _split(sheet, column, given)


def _separator(sheet: Sheet, column: Column) -> str | None:
    if not sheet.is_file:
        return None
    if column is sheet.table.naming or column in sheet.table.key or is_code(column):
        return None
    if not column.words or singular(column.words[-1]) in words("unlisted"):
        return None
    cells = sheet.sample(column)
    many = singular(column.words[-1]) != column.words[-1]
    for separator in _SEPARATORS:
        several = sum(separator in cell for cell in cells)
        if several >= max(2, _LISTED * len(cells)):
            lists = {tuple(_items(cell, separator)) for cell in cells}
            return separator if _recur(lists, strictly=separator == "," and not many) else None
    return None


def _items(cell: str, separator: str) -> list[str]:
    return [item for part in cell.split(separator) if (item := part.strip(_WRAPPING).lower())]


def _recur(lists: set[tuple[str, ...]], strictly: bool) -> bool:
    """In "Surname, First" and "Town, State" a part keeps its place. In a list it has none."""
    uses = Counter(item for items in lists for item in set(items))
    if not uses or sum(len(item.split()) > _LONGEST for item in uses) > len(uses) / 20:
        return False
    if any(item.count("(") != item.count(")") or item[:1].isdigit() for item in uses if strictly):
        return False
    first = {items[0] for items in lists if items}
    later = {item for items in lists for item in items[1:]}
    opening = {items[0] for items in lists if len(items) > 1}
    recurring = sum(count for count in uses.values() if count > 1) / uses.total()
    if strictly:
        moving = sum(uses[item] for item in opening & later) / uses.total()
        return len(opening & later) > 1 and moving >= 0.5 and len(uses) <= 1.2 * len(lists)
    return recurring >= 0.4 and bool(first & later) and not all(x.isdigit() for x in uses)


def _split(sheet: Sheet, column: Column, separator: str) -> None:
    draft, table = sheet.draft, sheet.table
    *rest, last = column.words or ("item",)
    noun = "_".join((*rest, singular(last)))
    row = deriving.row_number(sheet)
    item, parent = deriving.fresh(draft, noun, "text"), deriving.like(draft, "_row", row)
    parts = f"unnest(string_split({column.value}, {literal(separator)}))"
    draft.run(
        f"CREATE TABLE items AS SELECT origin, place, {row.value}, "
        f"trim(item, {literal(_WRAPPING)}) AS item FROM (SELECT *, {parts} AS item "
        f"FROM {table.typed}); CREATE TABLE item_folds (item TEXT, folded TEXT)"
    )
    texts = draft.run("SELECT DISTINCT item FROM items WHERE item != ''")
    draft.insert("item_folds", "cells[1], cells[2]", ((x, fold(x)) for (x,) in texts), 2)
    source = (
        f"(SELECT origin, place, {row.value}, folded, min(item) AS item FROM items "
        "JOIN item_folds USING (item) GROUP BY ALL) ORDER BY place, folded"
    )
    name = f"{table.name}_{'_'.join((*rest, plural(singular(last))))}"
    cells = [Cell("item", "folded"), Cell.of(row)]
    entries = deriving.add_table(sheet, name, [item, parent], [(cells, source)])
    draft.run("DROP TABLE items; DROP TABLE item_folds")
    deriving.respell(entries, item)
    why = f"each row is one item of {table.name}.{column.name}"
    deriving.link(deriving.noun_of(sheet), entries, parent, sheet, row, why)
    entries.state(None, "label", f"{noun.replace('_', ' ')} entry", why)
    note = f"Each cell of {column.name} is read as a list, parted at {separator!r}."
    entries.state(item, "words", [" ".join(column.words)], why, note)
    sheet.state(column, "prominence", "none", f"its items are in {entries.table.name}")
