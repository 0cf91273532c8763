"""Infers the relations that no table's name points to, from the likeness of keys.

These clues are weaker than those of `guesses.py`. Each is tried only on what is still unrelated,
and needs nearly every value to be found.
"""

from collections.abc import Iterator

from askgraph.english.lists import cues
from askgraph.graph.building.draft import Column, Draft, Link, Table
from askgraph.graph.inference.guesses import undecided
from askgraph.graph.inference.overlap import key_gaps, overlaps, sharing_values
from askgraph.graph.inference.roles import (
    has_people,
    is_code,
    is_short_for,
    number_stem,
    parts_of,
    type_words,
)
from askgraph.graph.model.shape import Model

Columns = tuple[Column, ...]

_NEEDED = 0.95  # the share of distinct values that must be found in the target
_ODDS = 1000  # against the values being among scattered keys by chance
_KEY_COLUMNS = 4  # the most that a key of several columns is looked for in


def add_kindred_links(draft: Draft, model: Model) -> None:
    taught = {
        (name, relation.to)
        for name, given in model.types.items()
        for relation in given.relations.values()
        if relation
    }
    clues = (_key_variants, _scattered_keys, _compound_keys, _shared_columns, _row_headings)
    for propose in clues:
        links = [it for it in propose(draft) if (it.source.name, it.target.name) not in taught]
        rivals: dict[Column, list[Link]] = {}
        for link, share in zip(links, overlaps(links, draft), strict=True):
            if share >= _NEEDED:
                link.basis += f", and {int(share * 100)}% of its values"
                rivals.setdefault(link.columns[0], []).append(link)
        found = [*draft.links, *(link for each in rivals.values() for link in each)]
        pairs = {(link.columns, link.target_columns) for link in found}
        for each in rivals.values():
            first, *tied = _nearest(each, pairs)
            if tied:
                draft.notes.append(undecided([first, *tied]))
            elif (first.target_columns, first.columns) not in pairs:
                draft.links.append(first)


def _nearest(rivals: list[Link], pairs: set[tuple[Columns, Columns]]) -> list[Link]:
    """The longest keys; and of a type and the subtypes that share its keys, the type."""
    longest = max(len(link.columns) for link in rivals)
    rivals = [link for link in rivals if len(link.columns) == longest]
    return [
        link
        for link in rivals
        if not any((link.target_columns, other.target_columns) in pairs for other in rivals)
    ] or rivals


def _free_columns(draft: Draft) -> list[tuple[Table, Column]]:
    taken = {column for link in draft.links for column in link.columns}
    return [
        (table, column)
        for table in draft.tables
        for column in table.columns
        if column.kind in ("text", "number") and column.filled and not column.scale
        if column not in taken and not column.hidden
    ]


def _key_variants(draft: Draft) -> Iterator[Link]:
    """`deptno` for the key `dept_number`; `buyer_ssn` and `essn` for an employee's key `ssn`."""
    free = [(t, c, number_stem(c)) for t, c in _free_columns(draft) if (c,) != t.key]
    for target in draft.tables:
        if len(target.key) != 1:
            continue
        [key] = target.key
        noun, code, stem = "_".join(type_words(target.name)), "".join(key.words), number_stem(key)
        numbered, coded = bool(stem) and is_short_for((stem,), target), code in cues("code")
        for table, column, own_stem in free if numbered or coded else ():
            joined, role = "".join(column.words), ""
            if numbered and own_stem == stem and table is not target:
                role = noun
            elif coded and joined.endswith(code) and joined != code:
                if is_short_for((joined.removesuffix(code),), target):
                    role = noun if table is not target else ""
                elif is_code(column):
                    role = "_".join(column.words[:-1])
            if role:
                yield Link(role, table, (column,), target, target.key, "the name of the key")


def _scattered_keys(draft: Draft) -> list[Link]:
    """An id, or a role such as `owner`, whose values are keys that no counting would give."""
    free = [(t, c) for t, c in _free_columns(draft) if parts_of(c)[1] == "id" or _is_role(c)]
    links = [
        Link("", table, (column,), target, target.key, "keys too scattered to match by chance")
        for target, gap in (key_gaps(draft.tables, draft) if free else {}).items()
        for table, column in free
        if table is not target and column.distinct > 1 and gap ** min(column.distinct, 9) >= _ODDS
        if parts_of(column)[1] or has_people(target)
        if (column,) != table.key or table.rows < target.rows or _is_borrowed(table, target)
    ]
    shared = sharing_values(links, draft, holding=r"\d")
    return [link for link in links if link in shared]


def _is_borrowed(table: Table, parent: Table) -> bool:
    stem, _ = parts_of(table.key[0])
    return is_short_for(stem, parent) and not is_short_for(stem, table)


def _is_role(column: Column) -> bool:
    last = column.words[-1:]
    return last == ("by",) or any(
        cues(heading).intersection(last) for heading in ("senior", "trade", "party")
    )


def _compound_keys(draft: Draft) -> Iterator[Link]:
    """A table that has every column of another's key, such as `order_id` and `line_no`."""
    named = {
        table: {column.words: column for column in table.columns if not column.hidden}
        for table in draft.tables
    }
    referring = {column for link in draft.links for column in link.columns}
    settled = {(link.source, link.target) for link in draft.links}
    compound = {column for link in draft.links if link.columns[1:] for column in link.columns}
    for target in draft.tables:
        leading = target.key or tuple(target.columns[:_KEY_COLUMNS])
        if len(leading) < 2 or not target.rows:
            continue
        for table in draft.tables:
            if table is target or settled & {(table, target), (target, table)}:
                continue
            key = target.key or _shared_start(leading, named[table])
            columns = tuple(filter(None, (named[table].get(each.words) for each in key)))
            # Two tables about the same pairs of things need not be about each other.
            own = any(each not in referring and _numbers_rows(each) for each in key)
            whole = len(columns) == len(key) > 1 and not compound.issuperset(columns)
            if own and whole and draft.is_unique(target, key):
                yield Link("", table, columns, target, key, "the names of the key's columns")


def _shared_start(
    leading: tuple[Column, ...], named: dict[tuple[str, ...], Column]
) -> tuple[Column, ...]:
    lacking = (place for place, column in enumerate(leading) if column.words not in named)
    return leading[: next(lacking, len(leading))]


def _numbers_rows(column: Column) -> bool:
    return parts_of(column)[1] is not None and bool(parts_of(column)[0])


def _shared_columns(draft: Draft) -> Iterator[Link]:
    """A table with no id and no relation, whose rows each have a `berth` that others repeat."""
    related = {table for link in draft.links for table in (link.source, link.target)}
    alike: dict[tuple[str, ...], list[tuple[Table, Column]]] = {}
    for table, column in _free_columns(draft):
        if cues("slot").intersection(column.words[-1:]):
            alike.setdefault(column.words, []).append((table, column))
    for columns in alike.values():
        for target, far in columns:
            if target in related or any(map(is_code, target.key)):
                continue
            for table, column in columns if far.unique and far.filled == target.rows else ():
                if not column.unique and column.distinct >= 3:
                    yield Link("", table, (column,), target, (far,), "a column of the same name")


def _row_headings(draft: Draft) -> Iterator[Link]:
    """A sheet with no key that has a row for each `Employee`, a column that other sheets repeat."""
    free = [(table, column) for table, column in _free_columns(draft) if column.kind == "text"]
    settled = {frozenset((link.source, link.target)) for link in draft.links}
    for target, far in free:
        if target.key or far is not target.columns[0] or not far.words:
            continue
        for table, column in free if far.unique and far.filled == target.rows else ():
            repeats = column.words == far.words and not column.unique and column.distinct > 1
            if repeats and frozenset((table, target)) not in settled:
                yield Link("", table, (column,), target, (far,), "a column of the same name")
