"""Reads `subject|relation|object` lines, which tabs or commas may part instead.

Each relation becomes a link type, with a row for each of its triples. Each *end* of a relation
(`wrote.subject`, `wrote.object`) belongs to one entity type, made from the names at its ends.
"""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from askgraph.english.folding import split_identifier
from askgraph.english.graph_kinds import has_trait, kind_named
from askgraph.english.inflection import singular
from askgraph.english.lists import cues
from askgraph.errors import SourceError
from askgraph.graph.building.draft import Draft, ForeignKey, Origin, Part, Table, distinct_name
from askgraph.graph.model.shape import Model
from askgraph.graph.readers.decoding import head_of, lines_of

End = tuple[str, str]  # a relation, and "subject" or "object"

MAX_RELATIONS = 1000
_NUMBER = r"-?(0|[1-9]\d*)(\.\d+)?"
_MET = 0.02  # of an end's names, at another end too, for a sparse graph's two to be one type
_SHARED = 0.5  # of their names, for two ends to be one type


def holds_triples(path: Path, model: Model) -> bool:
    return _separator(path, model) is not None


def _separator(path: Path, model: Model) -> str | None:
    """Tabs and commas also part a table's cells, so they need more evidence than pipes do."""
    lines = [line for line in head_of(path, model) if line.strip()]
    counts = [line.count("|") for line in lines[:20]]
    if path.suffix.lower() in (".txt", ".triples") and counts.count(2) * 2 >= len(counts):
        return "|"
    rows = lines[:-1] if len(lines) > 20 else lines  # the last may be cut short
    return next((x for x in "\t,|" if _are_triples([_parts(row, x) for row in rows])), None)


def _are_triples(rows: list[list[str]]) -> bool:
    """There is no header, and the middle cells are a few names of relations."""
    if len(rows) < 2 or any(len(row) != 3 or not all(row) for row in rows):
        return False
    subjects, relations, objects = (Counter(column) for column in zip(*rows, strict=True))
    if not all(re.search(r"[^\W\d_]{2}", name) for name in relations):
        return False
    first, relation, _ = rows[0]
    if relations[relation] == 1 and subjects[first] + objects[first] == 1:
        return False  # a header's cells do not come again,
    if rows.count(rows[0]) > 1:
        return False  # unless it is repeated whole
    named = sum(count for name, count in relations.items() if _is_relation(name))
    return named * 2 >= len(rows) or not subjects.keys().isdisjoint(objects)


def _is_relation(name: str) -> bool:
    words = split_identifier(name)
    verbal = len(words) > 1 and (words[0] in cues("link verb") or words[-1] in cues("preposition"))
    return verbal or kind_named(name) is not None


def _parts(line: str, separator: str) -> list[str]:
    parts = next(csv.reader([line]), []) if separator == "," else line.split(separator)
    return [part.strip() for part in parts]


def read(path: Path, draft: Draft, model: Model) -> None:
    origin = Origin(path.name.encode(errors="replace").decode(), "line")
    draft.run("CREATE TABLE triples (place BIGINT, subject TEXT, relation TEXT, object TEXT)")
    draft.insert("triples", "cells[1], cells[2], cells[3], cells[4]", _triples(path, model), 4)
    relations = draft.run(
        "SELECT relation, bool_and(regexp_full_match(object, ?)) FROM triples "
        "GROUP BY relation ORDER BY relation",
        _NUMBER,
    )
    if len(relations) > MAX_RELATIONS:
        raise SourceError(
            f"{path} has {len(relations):,} relations, over the limit of {MAX_RELATIONS:,}. "
            "Each line must be subject|relation|object, in that order."
        )
    claimed = _claimed_ends(model, [name for name, _ in relations])
    tables: dict[str, Table] = {}
    ends: list[End] = []
    for name, numeric in relations:
        valued = numeric and (name, "object") not in claimed
        tables[name] = _stage(name, "value" if valued else "object", origin, draft)
        ends += [(name, "subject")] if valued else [(name, "subject"), (name, "object")]

    apart, joined = (_owners(each, claimed, list(tables)) for each in _groups(ends, draft, claimed))
    # A model that speaks of a type which joining would take away was written for them apart.
    spoken = {*model.types, *(each.event for each in model.verbs)}
    owners = apart if spoken & (set(apart.values()) - set(joined.values())) else joined
    for name, side in ends:
        table, owner = tables[name], owners[name, side]
        column = table.columns[side == "object"]
        draft.recipes.setdefault(owner, []).append(Part(table, {"name": column}))
        table.foreign_keys.append(ForeignKey((side,), owner, ("name",), side))
    draft.tables += tables.values()
    draft.run("DROP TABLE triples")


def _owners(groups: list[list[End]], claimed: dict[End, str], tables: list[str]) -> dict[End, str]:
    """The type of each end."""
    owners = dict(claimed)
    for group in groups:
        named = {claimed[end] for end in group if end in claimed}
        taken = [*tables, *owners.values()]
        owner = named.pop() if len(named) == 1 else distinct_name(_type_name(group), taken)
        owners |= {end: owner for end in group if end not in claimed}
    return owners


def _triples(path: Path, model: Model) -> Iterator[list[int | str]]:
    separator = _separator(path, model) or "|"
    for number, line in enumerate(lines_of(path, model), 1):
        parts = _parts(line, separator)
        if len(parts) == 3 and all(parts):
            if number > 1 or not re.fullmatch(r"(?i)subject\|\w+\|object", "|".join(parts)):
                yield [number, *parts]
        elif line.strip():
            raise SourceError(
                f"{path}, line {number}: this is not subject|relation|object, "
                "with three parts that are not blank."
            )


def _stage(name: str, second: str, origin: Origin, draft: Draft) -> Table:
    table = draft.new_table(name, ("subject", second), origin)
    table.declared_key = ("subject", second)
    for column in table.columns:
        column.declared, column.fixed = "number" if column.name == "value" else "text", True
    near, far = (f"c{column.number}" for column in table.columns)
    draft.run(
        f"CREATE TABLE {table.raw} AS SELECT 0 AS origin, min(place) AS place, "
        f"max(subject) AS {near}, max(object) AS {far} FROM triples WHERE relation = ? "
        "GROUP BY lower(subject), lower(object)",
        name,
    )
    return table


def _claimed_ends(model: Model, relations: list[str]) -> dict[End, str]:
    known = {f"{name}.{side}": (name, side) for name in relations for side in ("subject", "object")}
    claimed: dict[End, str] = {}
    for owner, given in model.types.items():
        for index, part in enumerate(given.parts):
            place = ("types", owner, "from", index)
            if not isinstance(part, str):
                continue
            if part not in known:
                raise model.unknown(place, "end of a relation", part, known)
            if owner in relations:
                raise model.error(place, f"{owner!r} is a relation. Give the type another name.")
            if claimed.setdefault(known[part], owner) != owner:
                problem = f"{part} already belongs to {claimed[known[part]]!r}. Keep it in one."
                raise model.error(place, problem)
    return claimed


def _groups(ends: list[End], draft: Draft, claimed: dict[End, str]) -> Iterator[list[list[End]]]:
    """Ends that share many names, and then those with a sparse graph's joined.

    Subjects are gathered first, so that a rare relation's few
    cannot tie another end to them by chance. Two sets of objects must both be mostly shared, since
    a small vocabulary often lies within a large one."""
    sets = draft.run(
        "SELECT ends, count(*) FROM (SELECT list(side ORDER BY side) AS ends FROM ("
        "SELECT subject AS name, (relation, 'subject') AS side FROM triples UNION "
        "SELECT object, (relation, 'object') FROM triples) GROUP BY name) GROUP BY ends"
    )
    leader = {end: end for end in ends}
    for sides in ({"subject"}, {"subject", "object"}):
        sizes: Counter[End] = Counter()
        shared: Counter[tuple[End, End]] = Counter()
        for members, names in sets:
            leaders = sorted({leader[end] for end in members if end in leader and end[1] in sides})
            sizes.update(dict.fromkeys(leaders, names))
            shared.update(dict.fromkeys(combinations(leaders, 2), names))
        for (one, other), names in sorted(shared.items()):
            pick = max if one[1] == other[1] == "object" else min
            if names >= _SHARED * pick(sizes[one], sizes[other]):
                kept, merged = leader[one], leader[other]
                leader = {end: kept if led == merged else led for end, led in leader.items()}
    yield _by_leader(ends, leader)
    _join_sparse(leader, sets, {leader[end] for end in claimed if end in leader})
    yield _by_leader(ends, leader)


def _by_leader(ends: list[End], leader: dict[End, End]) -> list[list[End]]:
    groups: dict[End, list[End]] = defaultdict(list)
    for end in ends:
        groups[leader[end]].append(end)
    return list(groups.values())


def _join_sparse(leader: dict[End, End], sets: list[Any], settled: set[End]) -> None:
    """Few things in a sparse graph have every relation, so all subjects are of one type, and so is
    whatever shares names with them. Only what the model has `settled` stays apart."""
    from networkx.utils import UnionFind  # here, since few sources are triples

    led = [({leader[x] for x in members if x in leader} - settled, n) for members, n in sets]
    sizes: Counter[End] = Counter()
    for leaders, names in led:
        sizes.update(dict.fromkeys(leaders, names))
    nodes = {leader[end] for end in leader if end[1] == "subject" or _joins_peers(end[0])} - settled
    shared: Counter[tuple[End, End]] = Counter()
    for leaders, names in led:
        merged = {min(nodes) if each in nodes else each for each in leaders}
        shared.update(dict.fromkeys(combinations(sorted(merged), 2), names))
    joined: Any = UnionFind()
    joined.union(*nodes)
    for pair, names in sorted(shared.items()):
        if names >= _MET * min(sizes[each] for each in pair if each not in nodes):
            joined.union(*pair)
    leader.update({end: joined[led_by] for end, led_by in leader.items()})


def _joins_peers(relation: str) -> bool:
    kind, _ = kind_named(relation) or (None, False)
    return any(has_trait(kind, trait) for trait in ("mutual", "upward", "loose"))


def _type_name(group: list[End]) -> str:
    """`has_genre` leads to a genre. Other relations do not say what their ends are."""
    if any(side == "subject" for _, side in group):
        return "entity"
    words = split_identifier(group[0][0])
    if len(group) > 1 or not words or words[-1] in cues("preposition"):
        return "_".join((*words, "object"))
    if len(words) > 1 and (words[0] in cues("link verb") or words[0].endswith("ed")):
        return "_".join((*words[1:-1], singular(words[-1])))
    return "_".join((*words, "object"))
