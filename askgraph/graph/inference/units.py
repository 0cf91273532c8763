"""Finds the unit of each quantity: in its name, or in a column of its row or of a parent."""

from unicodedata import category

from askgraph.english.inflection import singular
from askgraph.english.lists import cues
from askgraph.graph.building.draft import Column, Draft, Link, Table
from askgraph.graph.inference.roles import Words, is_code, parts_of


def find_units(table: Table, draft: Draft) -> None:
    links = draft.links_from(table)
    referring = {column for link in links for column in link.columns}
    quantities = [
        column
        for column in table.columns
        if column.kind == "number" and not (is_code(column) or column in {*referring, *table.key})
    ]
    for column in quantities:
        column.unit = column.unit or _suffix(column) or _sign(column, draft)
        if not column.unit and not column.unit_from:
            column.unit_from = _holder(table, column, len(quantities) == 1, draft)


def _suffix(column: Column) -> str | None:
    *stem, last = column.words or ("",)
    if not stem or stem[-1] in ("per", "of"):
        return None
    if last in cues("currency code"):
        return last.upper()
    return last if last in cues("unit suffix") else None


def _sign(column: Column, draft: Draft) -> str | None:
    """The currency of `Price (€)`, named as it would be in a cell. `Sales (€m)` has none."""
    last = column.name.replace("(", " ").replace("[", " ").rstrip(")] ").rpartition(" ")[2]
    if not last or category(last[-1]) != "Sc":
        return None
    found = draft.run("SELECT unit_of($1) WHERE regexp_full_match($1, currency())", last)
    return str(found[0][0]) if found else None


def _holder(table: Table, column: Column, alone: bool, draft: Draft) -> str | None:
    """The path to the column that holds this one's unit."""
    words = {*column.words, *map(singular, column.words)}
    for cue in ("currency", "unit"):
        for prefix, holder in _holders(table, cue, draft):
            if prefix and words.issuperset(prefix):
                return holder
    if words & cues("pure"):
        return None
    counted = bool(words & (cues("quantity") - cues("money") | cues("unit")) - {"unit"})
    priced = bool(words & cues("money")) and (not counted or bool(words & {"price", "cost"}))
    measured = bool(words & cues("quantity")) and (counted or words <= cues("quantity"))
    # The parent that is part of a row's key owns the row, as an order does its lines.
    parents = sorted(draft.links_from(table), key=lambda it: not set(it.columns) <= set(table.key))
    for link in (None, *parents):
        if link and (link.target is table or _is_unit_table(link)):
            continue
        for cue, governed in (("currency", priced), ("unit", measured)):
            found = _holders(link.target if link else table, cue, draft)
            # `billing_currency` governs all the money, but `weight_unit` only the weight.
            sole = cue == "currency" and len(found) == 1
            general = [holder for prefix, holder in found if not prefix or sole]
            only = alone and not link and cue == "currency" and not counted
            if general and (governed or only):
                return f"{link.name}.{general[0]}" if link else general[0]
    return None


def _is_unit_table(link: Link) -> bool:
    return any(_prefix(link.columns[0], cue) is not None for cue in ("currency", "unit"))


def _holders(table: Table, cue: str, draft: Draft) -> list[tuple[Words, str]]:
    """Each column that holds units, as the words before the cue and a path to text."""
    found = []
    for column in table.columns:
        prefix = _prefix(column, cue)
        if prefix is None or column.hidden or not column.filled or "." in column.name:
            continue
        link = next((it for it in draft.links_from(table) if it.columns == (column,)), None)
        if link:
            far = link.target_columns[0]
            texts = [c for c in link.target.columns if c.kind == "text" and not c.hidden]
            shown = far if far in texts else next((c for c in texts if c.unique), None)
            if shown and (link.name == column.name or column.kind != "text"):
                found.append((prefix, f"{link.name}.{shown.name}"))
                continue
        if column.kind == "text" or is_code(column):
            found.append((prefix, column.name))
    return found


def _prefix(column: Column, cue: str) -> Words | None:
    stem, _ = parts_of(column)
    if "".join(stem) in cues(cue):
        return ()
    return stem[:-1] if stem and stem[-1] in cues(cue) and "per" not in stem else None
