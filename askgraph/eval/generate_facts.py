"""What generated cases may ask about, and plain SQL to learn the answers with.

The SQL is written by hand against the snapshot's tables, so the expected rows owe nothing to the
grammar, the plans or either engine.
"""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns
from askgraph.graph.schema import Attribute, EntityType
from askgraph.graph.snapshot import Snapshot
from askgraph.graph.storage import ROW

MOST_ROWS = 200  # that a case may expect
_WORDS = re.compile(r"[a-z]{2,}( [a-z]{2,}){0,3}")
_DIGITS = 28  # a wider number's sum or average would not be exact


class Table(NamedTuple):
    entity: EntityType
    sql: str
    name: str | None  # the column that shows an entity, if every row has one

    @property
    def one(self) -> str:
        return self.entity.label

    @property
    def many(self) -> str:
        return self.entity.plural


class Column(NamedTuple):
    table: Table
    attribute: Attribute
    sql: str
    filled: bool  # in every row

    @property
    def label(self) -> str:
        return self.attribute.label


class Link(NamedTuple):
    child: Table
    parent: Table
    sql: str  # the child's column that holds the parent's row id


class Facts:
    """Every choice is made by `chance`, among things in a fixed order."""

    def __init__(self, snapshot: Snapshot, chance: Random) -> None:
        self.chance = chance
        self._snapshot = snapshot
        self._schema = snapshot.schema
        self._layout = snapshot.layout
        # A noun that is also the role of another type, as "sequel" is of a film, has two meanings.
        types = self._schema.by_name
        roles = {x.label for x in self._schema.relations if x.label != types[x.target].label}
        self._tables = {
            entity.name: self._table(entity)
            for entity in self._schema.types
            if entity.rows and _is_noun(entity.label) and not _is_tally(entity)
            if entity.label not in roles
        }

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """Cut short just past `MOST_ROWS`."""
        with self._snapshot.cursor() as cursor:
            return cursor.execute(sql, values).fetchmany(MOST_ROWS + 1)

    def tables(self) -> list[Table]:
        return self._shuffled(list(self._tables.values()))

    def columns(self, *kinds: str) -> list[Column]:
        """Those that hold facts: no keys, references or names."""
        found = (each for table in self._tables.values() for each in self._columns(table))
        return self._shuffled([each for each in found if each.attribute.kind in kinds])

    def links(self) -> list[Link]:
        """Those that a question need not name, as nothing else joins the two types directly."""
        relations = self._schema.relations
        pairs = Counter(frozenset((each.source, each.target)) for each in relations)
        links = [
            Link(child, parent, f'"{self._layout.link(each.source, each.name)}"')
            for each in relations
            if (child := self._tables.get(each.source))
            and (parent := self._tables.get(each.target))
            and pairs[frozenset((each.source, each.target))] == 1
            and each.label == parent.one
            and not each.one_to_one
            and not _mentions(parent.entity, child.entity)
            and not any(
                child.one in (x.label, f"{parent.one} {x.label}") for x in parent.entity.attributes
            )
        ]
        return self._shuffled([each for each in links if each.child is not each.parent])

    def is_type(self, label: str) -> bool:
        """Whether "each one" may as well mean a type's entities, those with nothing included."""
        return any(label in (each.label, *each.words) for each in self._schema.types)

    def value(self, column: Column) -> Any:
        """One of the column's values that a person could type, or None."""
        is_text = column.attribute.kind == "text"
        where = _typable(column.sql) if is_text else f"{column.sql} IS NOT NULL"
        return self._pick(f"SELECT DISTINCT {column.sql} FROM {column.table.sql} WHERE {where}")

    def name(self, table: Table) -> Any:
        """A name that only one of the table's entities has, or None."""
        return table.name and self._pick(
            f"SELECT {table.name} FROM {table.sql} WHERE {_typable(table.name)} "
            "GROUP BY 1 HAVING count(*) = 1"
        )

    def _pick(self, sql: str) -> Any:
        [(count,)] = self.rows(f"SELECT count(*) FROM ({sql})")
        if not count:
            return None
        return self.rows(f"{sql} ORDER BY 1 LIMIT 1 OFFSET {self.chance.randrange(count)}")[0][0]

    def _shuffled(self, things: list[Any]) -> list[Any]:
        return self.chance.sample(things, len(things))

    def _table(self, entity: EntityType) -> Table:
        name = None
        if entity.naming and entity.by_name[entity.naming].kind == "text":
            filled = self._layout.statistics(entity.name, entity.naming).filled == entity.rows
            name = f'"{self._layout.column(entity.name, entity.naming)}"' if filled else None
        return Table(entity, f'"{self._layout.table(entity.name)}"', name)

    def _columns(self, table: Table) -> Iterator[Column]:
        entity = table.entity
        spent = {entity.naming, *entity.name_parts, *entity.key}
        for relation in self._schema.relations:
            spent.update(relation.columns if relation.source == entity.name else ())
        for each in entity.attributes:
            known = self._layout.statistics(entity.name, each.name)
            plain = _is_noun(each.label) and not (each.identifier or each.doubt)
            exact = known.width <= _DIGITS and not each.unit_from
            if plain and exact and known.filled and each.name not in spent:
                sql = f'"{self._layout.column(entity.name, each.name)}"'
                yield Column(table, each, sql, known.filled == entity.rows)


def children(link: Link) -> str:
    """SQL for how many children the parent `p` has."""
    return f"(SELECT count(*) FROM {link.child.sql} c WHERE c.{link.sql} = p.{ROW})"


def _typable(column: str) -> str:
    """SQL for whether a text is short and plain. Unicode classes would be slow to compile."""
    letter = "A-Za-z\u00c0-\u1fff\u3040-\ud7a3"
    return f"regexp_full_match({column}, '[{letter}][{letter}0-9 .&/-]{{0,38}}[{letter}0-9]')"


def _is_noun(label: str) -> bool:
    """Whether it can stand in a sentence as one, as "trained in" and "q 3" cannot."""
    ends = label.split()[:1] + label.split()[-1:]
    return bool(_WORDS.fullmatch(label)) and nouns("function word").isdisjoint(ends)


def _is_tally(entity: EntityType) -> bool:
    """Whether "how many visits" may as well ask for the sum of a column as for a count of rows."""
    return _mentions(entity, entity)


def _mentions(owner: EntityType, counted: EntityType) -> bool:
    """Whether the owner has a number that may be a count of the other type."""
    heads = {counted.label.split()[-1], *counted.words}
    return any(
        each.kind == "number" and not each.identifier and singular(each.label.split()[-1]) in heads
        for each in owner.attributes
    )
