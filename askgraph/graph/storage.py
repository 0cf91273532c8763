"""How a snapshot is laid out in DuckDB, for whoever writes SQL against it.

Each type is one table, stored in the order of its row ids:

    _row              INTEGER   0, 1, 2... in key order; in source order where there is no key
    <attribute>       number: DECIMAL(width, scale), as narrow as its values allow; date: DATE;
                      datetime: TIMESTAMP; boolean: BOOLEAN; text: VARCHAR. A blank is NULL.
    <attribute>__fold VARCHAR   beside each text attribute: `fold(text)`, to compare and sort by
    <relation>__row   INTEGER   the target's `_row`; NULL where the reference is blank or dangling
    _origin, _place   INTEGER, BIGINT   where the row came from, for `Snapshot.cite`

Within one column, text is already in its commonest spelling, so a folded form has one spelling
and grouping by either column gives the same groups. Across columns only folded forms compare.
`_stored` has the cells that the source spells otherwise. `_apart` lists the texts that are not to
be merged with others of their folded form, which is that of a `folding.Exact`.

`_names` has a row for each distinct value of each text attribute, with the first and the last row
that have it, and `_words` finds the short ones by each of their words (see `retrieval/names/`).
`_catalog` holds the schema as JSON. `_locators` spells out the places that are more than a number,
such as a path into a JSON document or a triple. `merges.py` describes the tables that are kept for
merged types, whose `_place` is only a serial number.

Table and column names hold only `a-z`, `0-9` and `_`, so no user's text reaches SQL through them.
They may be keywords: quote them. Ask `Snapshot.layout` for them, as clashes are numbered.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from askgraph.english.folding import fold
from askgraph.graph.schema import Schema

ROW = "_row"
NAME_LENGTH = 100  # characters; a longer text is prose
# In SQL: `name_key` of a folded text, and what `_words` has for a word.
NAME_KEY = r"trim(regexp_replace(split_part({}, chr(1), 1), '[^\pL\pN\pM]+', ' ', 'g'))"
WORD_HASH = "(hash({}) >> 32)::UINTEGER"


class Statistics(NamedTuple):
    """What is known of one attribute's column without reading it."""

    filled: int  # rows that are not blank
    distinct: int  # exact for text; for other kinds, two spellings of a value may count twice
    width: int = 0  # numbers only: the column is DECIMAL(width, scale)
    scale: int = 0


class Layout:
    def __init__(self, schema: Schema, statistics: Mapping[str, Mapping[str, Statistics]]) -> None:
        self._statistics = statistics
        self._tables = _plain_names(entity.name for entity in schema.types)
        self._columns = {entity.name: _plain_names(entity.by_name) for entity in schema.types}
        self._links = {
            entity.name: _plain_names(
                hop.relation for hop in schema.hops(entity.name) if not hop.inverse
            )
            for entity in schema.types
        }

    def table(self, type_name: str) -> str:
        return self._tables[type_name]

    def column(self, type_name: str, attribute: str) -> str:
        return self._columns[type_name][attribute]

    def folded(self, type_name: str, attribute: str) -> str:
        """The column with the folded form of a text attribute."""
        return f"{self.column(type_name, attribute)}__fold"

    def link(self, source: str, relation: str) -> str:
        """The column of the source's table that holds the target's row id."""
        return f"{self._links[source][relation]}__row"

    def statistics(self, type_name: str, attribute: str) -> Statistics:
        return self._statistics[type_name][attribute]


def _plain_names(names: Iterable[str]) -> dict[str, str]:
    plain: dict[str, str] = {}
    taken = {"rowid"}
    for name in names:
        stem = choice = "_".join(re.findall("[a-z0-9]+", fold(name))) or "unnamed"
        count = 1
        while choice in taken:
            count += 1
            choice = f"{stem}_{count}"
        taken.add(choice)
        plain[name] = choice
    return plain
