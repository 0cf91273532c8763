"""Finds what tells the rows of a table apart, and the column that a row is shown by."""

from askgraph.english.lists import cues
from askgraph.graph.building.draft import Column, Draft, Table, distinct_name
from askgraph.graph.inference.made import columns_named
from askgraph.graph.inference.roles import (
    is_code,
    is_misspelt,
    is_named_for,
    is_short_for,
    number_stem,
    parts_of,
    type_words,
)
from askgraph.graph.model.shape import Model

_NAME_LENGTH = 80
_MOSTLY_DISTINCT = 0.8


def find_key(table: Table, draft: Draft, model: Model) -> None:
    given = model.of(table.name).key
    if given is not None:
        place = ("types", table.name, "key")
        table.key, table.key_basis = columns_named(table, given, place, model), "the model"
        if table.key and not draft.is_unique(table, table.key):
            raise model.error(
                place,
                f"rows of {table.name} share a value of {', '.join(given)}. "
                "Add a column to the key, or make a type of the distinct rows with `from:`.",
            )
        return
    declared = tuple(filter(None, map(table.column, table.declared_key)))
    if declared and len(declared) == len(table.declared_key):
        if draft.is_unique(table, declared):
            table.key, table.key_basis = declared, "declared"
            return
        draft.notes.append(
            f"The key of {table.name} is not used: rows differ only in case, accents or spaces."
        )
    table.key, table.key_basis = _likely_key(table, draft), "its name, and no value repeats"


def _likely_key(table: Table, draft: Draft) -> tuple[Column, ...]:
    others = [each for each in draft.tables if each is not table]
    own, first = [], []
    for place, column in enumerate(table.columns):
        stem, mark = parts_of(column)
        if not mark and place == 0 and column.kind == "number" and (short := number_stem(column)):
            stem, mark = ((short,), "no") if is_short_for((short,), table) else (stem, mark)
        if not (mark or is_code(column)) or column.scale or column.kind not in ("text", "number"):
            continue
        foreign = not is_named_for(stem, table) and any(is_named_for(stem, t) for t in others)
        if foreign or any(_lends(other, column, table) for other in others):
            continue
        if mark and (not stem or is_short_for(stem, table)):
            if place == 0 or mark not in cues("number") or is_named_for(stem, table):
                own.append(column)
        elif place == 0 or stem == ("sku",):
            first.append(column)
    candidates = [*sorted(own, key=lambda column: parts_of(column)[1] != "id"), *first]
    named = _naming_column(table, [c for c in table.columns if c.kind == "text"], others)
    for column in (*candidates, *([named] if named else [])):
        if column.filled == table.rows and (column.unique or not table.rows):
            return (column,)
    for column in own[:1]:
        if column.unique:
            return (column,)
        if column.filled and parts_of(column)[1] == "id" and column.distinct > 0.9 * table.rows:
            draft.notes.append(f"{table.name}.{column.name} is not a key: some values repeat.")
    return ()


def _lends(parent: Table, column: Column, table: Table) -> bool:
    """`apt_id` in the apartment fees is the apartment's, though it could be short for either."""
    if parent.columns[0].words != column.words:
        return False
    stem, _ = parts_of(column)
    within = set(type_words(parent.name)) < set(type_words(table.name))
    return within and is_short_for(stem, parent) and not is_named_for(stem, table)


def find_link_key(table: Table, draft: Draft, model: Model) -> None:
    """A table with no key of its own may be keyed by what its first columns refer to."""
    if table.key or model.of(table.name).key is not None:
        return
    referring = {column for link in draft.links_from(table) for column in link.columns}
    leading = tuple(table.columns[:2])
    choices = [leading] if set(leading) <= referring else []
    # One row for each parent is no accident in a table named after the parent.
    if any(
        link.columns == leading[:1] and _extends(table, link.target)
        for link in draft.links_from(table)
    ):
        choices.append(leading[:1])
    for key in choices:
        if key and all(c.filled == table.rows for c in key) and draft.is_unique(table, key):
            table.key, table.key_basis = key, "it refers to other types, and never repeats"
            return


def _extends(table: Table, parent: Table) -> bool:
    return table.rows > 1 and is_short_for(type_words(parent.name), table)


def find_naming(table: Table, draft: Draft, model: Model) -> None:
    given = model.of(table.name).name
    if given is not None:
        place = ("types", table.name, "name")
        parts = columns_named(table, given, place, model)
        if any(part.hidden for part in parts):
            raise model.error(place, "a name cannot be made from a hidden column. Show it.")
    elif (declared := table.column(table.declared_name or "")) and not declared.hidden:
        parts = (declared,)
    else:
        referring = {column for link in draft.links_from(table) for column in link.columns}
        texts = [c for c in table.columns if c.kind == "text" and not c.hidden]
        parts = _name_parts(table, [c for c in texts if c not in referring], draft)
        listed = None if parts or table.key else listed_value(table, draft)
        parts = (listed,) if listed and listed.kind == "number" else parts
        parts = () if parts == (recurring_subject(table, draft),) else parts
    if len(parts) > 1:
        _join_names(table, parts, draft)
    elif parts:
        table.naming = parts[0]


def recurring_subject(table: Table, draft: Draft) -> Column | None:
    """The `country` of a sheet of countries that has a row for each in every year."""
    if len(table.key) == 1 or any(table in (it.source, it.target) for it in draft.links):
        return None
    named = _naming_column(table, [c for c in table.columns if c.kind == "text"], [])
    return named if named and 1 < named.distinct <= table.rows / 2 else None


def listed_value(table: Table, draft: Draft) -> Column | None:
    """The `genre` of `book_genres`: all that the table holds, besides what it refers to."""
    referring = {column for link in draft.links_from(table) for column in link.columns}
    own = [c for c in table.columns if not (c.hidden or c in referring or is_code(c))]
    if not referring or len(own) != 1:
        return None
    words, value = type_words(table.name), type_words(own[0].name)
    return own[0] if 0 < len(value) < len(words) and words[-len(value) :] == value else None


def _name_parts(table: Table, texts: list[Column], draft: Draft) -> tuple[Column, ...]:
    texts = [column for column in texts if column.filled or not table.rows]
    named = _naming_column(table, texts, [each for each in draft.tables if each is not table])
    first, last = (_personal(table, texts, cue) for cue in ("first name", "last name"))
    if last and named and not first and named.words == ("name",) and last.words == ("surname",):
        return named, last
    if named and named.words[-1].endswith("name") and not (first and last and _is_other(named)):
        return (named,)
    if first and last:
        return first, last
    plain = named or _title(table, texts) or last or first
    if not plain and table.origins[0].word == "node" and table.key[:1] == tuple(texts[:1]):
        plain = next(iter(texts), None)
    if not plain and not listed_value(table, draft):
        plain = _row_heading(table, texts)
    return (plain,) if plain else ()


def _row_heading(table: Table, texts: list[Column]) -> Column | None:
    """A first column that never repeats names a row that has no key better than its line does."""
    first = table.columns[0]
    whole = first in texts and first.unique and first.filled == table.rows > 1
    return first if whole and not table.key and first.longest <= _NAME_LENGTH else None


def _is_other(named: Column) -> bool:
    """A person's company or login is not what they are called."""
    return named.words[0] in cues("name qualifier") - {"full", "display"} or named.words == (
        "username",
    )


def _personal(table: Table, texts: list[Column], cue: str) -> Column | None:
    """`first_name`, perhaps after the table's own name: not `contact_first_name` of a firm."""
    for column in texts:
        for start in range(len(column.words)):
            prefix, rest = column.words[:start], "".join(column.words[start:])
            if rest in cues(cue) and (not prefix or is_short_for(prefix, table)):
                return column
    return None


def _naming_column(table: Table, texts: list[Column], others: list[Table]) -> Column | None:
    parts = [_personal(table, texts, cue) for cue in ("first name", "last name")]
    ranks = {column: _rank(column, table, others) for column in texts if column not in parts}
    return min((column for column in ranks if ranks[column]), key=ranks.__getitem__, default=None)


def _rank(column: Column, table: Table, others: list[Table]) -> int:
    """How surely the column holds the row's own name: 1 is the surest, and 0 not at all."""
    *rest, last = column.words or ("",)
    if not last.endswith("name") or last == "nickname":
        if is_named_for(column.words, table):
            return 3
        foreign = any(is_named_for(column.words, other) for other in others)
        echoes = _echoes(column, table) or _is_keyed_as(column.words, table)
        return 5 if column.unique and not foreign and echoes else 0
    stem = tuple(filter(None, (*rest, last.removesuffix("name"))))
    if not stem or is_named_for(stem, table):
        return 1
    if any(is_named_for(stem, other) for other in others):
        return 0
    if is_short_for(stem, table):
        return 2
    if _is_keyed_as(stem, table) and _is_varied(column):
        return 5
    words = type_words(table.name)
    if not words or not _is_varied(column):
        return 0
    qualified = stem[-1] in cues("name qualifier") and is_short_for(stem[:-1] or words, table)
    return 4 if qualified or stem[-1] in (words[-1], words[-1][0]) else 0


def _echoes(column: Column, table: Table) -> bool:
    """The table's name misspelt or cut short, or its noun before a word such as "types"."""
    words, joined = type_words(table.name), "".join(column.words)
    cut = (
        len(words) == 1 and len(joined) > max(3, len(words[0]) / 2) and words[0].startswith(joined)
    )
    listed = column.words == words[:-1] and words[-1] in cues("listing")
    return bool(joined) and (cut or listed or is_misspelt(column.words, table))


def _is_keyed_as(stem: tuple[str, ...], table: Table) -> bool:
    """`guest_id` as its key says that a row is a guest, whatever the table is called."""
    return len(table.key) == 1 and parts_of(table.key[0]) in ((stem, "id"), (stem, "code"))


def _title(table: Table, texts: list[Column]) -> Column | None:
    """A title; or a short description, where the table holds nothing else to go by."""
    rest = [column for column in texts if column not in table.key]
    for cue, columns in (("title", texts), ("description", rest if len(rest) == 1 else [])):
        for column in columns:
            *stem, last = column.words or ("",)
            own = not stem or is_short_for(tuple(stem), table)
            short = cue == "title" or (column.longest <= _NAME_LENGTH and len(table.columns) <= 3)
            if last in cues(cue) and own and short and _is_varied(column, 0.5):
                return column
    return None


def _is_varied(column: Column, share: float = _MOSTLY_DISTINCT) -> bool:
    return column.distinct >= share * column.filled


def _join_names(table: Table, parts: tuple[Column, ...], draft: Draft) -> None:
    column = draft.new_column(distinct_name("full_name", (each.name for each in table.columns)))
    shown = ", ".join(part.value if part.kind == "text" else part.spelled for part in parts)
    folded = ", ".join(part.spelled for part in parts)
    # Parts that differ can join to one name, which must then have one spelling.
    draft.run(
        f"CREATE OR REPLACE TABLE {table.typed} AS SELECT * EXCLUDE joined, "
        f"min(joined) OVER (PARTITION BY {column.compared}) AS {column.value} FROM ("
        f"SELECT *, nullif(concat_ws(' ', {shown}), '') AS joined, "
        f"nullif(concat_ws(' ', {folded}), '') AS {column.compared} FROM {table.typed})"
    )
    [(column.filled, column.distinct)] = draft.run(
        f"SELECT count({column.compared}), count(DISTINCT {column.compared}) FROM {table.typed}"
    )
    column.unique = 0 < column.filled == column.distinct
    table.columns.append(column)
    table.naming, table.name_parts = column, parts
