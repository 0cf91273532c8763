"""Finds names and values in a snapshot, in SQL, so that the size of the data does not matter.

`_names` holds each distinct value of each text attribute under its `name_key`, in the order of the
key's hash. A merged entity's value is also under the key of each other spelling. `_words` has
the place there of each short name under each of its words, in the order of the word's hash.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from threading import Lock
from typing import Any

from askgraph.graph.schema import Scalar
from askgraph.graph.snapshot import Snapshot
from askgraph.graph.storage import NAME_LENGTH, WORD_HASH
from askgraph.retrieval.names.likeness import (
    CANDIDATES,
    FEW,
    most_alike,
    pieces_of,
    words_in_a_row,
)
from askgraph.retrieval.names.lookup import Match

_HELD = 5_000  # up to this many names, a query costs more than holding them all
_RARE = 100  # names; a word that is in more is not worth looking up
_MAX_BITS = 1 << 27
_COLUMNS = "key, type, attribute, value, rows"
_ORDER = "NOT naming, type, attribute, value"
_BY_SIZE = f"NOT naming, length(key), {_ORDER}"
_SHORT = f"length(key) <= {NAME_LENGTH}"


class NameIndex:
    """The `Lookup` over a snapshot. Safe to share between threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cursor = snapshot.cursor()
        self._lock = Lock()
        self._types = snapshot.schema.types
        self._remembered = lru_cache(maxsize=4096)(self._fetch)
        self._leads = cache(self._always_leads)

    def _fetch(self, sql: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._cursor.execute(sql, parameters).fetchall()

    def _match(self, row: Sequence[Any]) -> Match:
        _, owner, place, value, rows = row
        entity = self._types[owner]
        return Match(entity.name, entity.attributes[place].name, value, rows)

    def _by_key(self, rows: list[Any]) -> dict[str, list[Match]]:
        found: dict[str, list[Match]] = {}
        for row in rows:
            found.setdefault(row[0], []).append(self._match(row))
        return found

    @cached_property
    def _count(self) -> int:
        return int(self._fetch("SELECT count(*) FROM _names")[0][0])

    @cached_property
    def _held(self) -> dict[str, list[Match]] | None:
        if self._count > _HELD:
            return None
        return self._by_key(self._fetch(f"SELECT {_COLUMNS} FROM _names ORDER BY {_ORDER}"))

    @cached_property
    def _held_by_word(self) -> dict[str, list[Any]]:
        rows = defaultdict(list)
        for row in self._fetch(f"SELECT {_COLUMNS} FROM _names WHERE {_SHORT} ORDER BY {_BY_SIZE}"):
            for word in set(row[0].split()):
                rows[word].append(row)
        return dict(rows)

    @cached_property
    def _bits(self) -> bytes:
        """A bit for each hash in use. Most spans of a question are no name, and stop here."""
        size = min(64 * self._count, _MAX_BITS)
        bits = f"bitstring_agg((hash % {size})::INTEGER, 0, {size - 1})"
        return bytes(self._fetch(f"SELECT {bits}::BLOB FROM _names")[0][0])

    def whole(self, keys: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        found = self._held if self._held is not None else self._look_up(keys)
        return {key: tuple(found[key]) for key in keys if key in found}

    def _look_up(self, keys: Sequence[str]) -> dict[str, list[Match]]:
        """One equality reads one block of the sorted table, where a list would scan it all."""
        bits, size = self._bits, 8 * len(self._bits)
        hashes = self._fetch("SELECT hash(unnest(string_split(?, '|')))", _sendable("|".join(keys)))
        rows = []
        for (code,) in dict.fromkeys(hashes):
            if bits[code % size >> 3] & 0x80 >> (code & 7):
                where = f"hash = {code}::UBIGINT"
                rows += self._remembered(
                    f"SELECT {_COLUMNS} FROM _names WHERE {where} ORDER BY {_ORDER}"
                )
        return self._by_key(rows)

    def containing(self, key: str, limit: int) -> Sequence[Match]:
        words = _sendable(key).split()
        if not words:
            return ()
        longest = max(words, key=len)
        pattern = words_in_a_row(words)
        if (rows := self._with_one_of(words)) is not None:
            rows = [row for row in rows if re.search(pattern, row[0], re.ASCII)][:limit]
        else:
            rows = self._remembered(
                f"SELECT {_COLUMNS} FROM _names WHERE contains(key, $1) AND {_SHORT} "
                f"AND regexp_matches(key, $2) ORDER BY {_BY_SIZE} LIMIT {int(limit)}",
                longest,
                pattern,
            )
        # Two spellings of a merged entity's name lead to one value.
        return tuple(dict.fromkeys(map(self._match, rows)))

    def _with_one_of(self, words: list[str]) -> list[Any] | None:
        """All the names that hold some one of the words, unless each word is in too many."""
        if self._count <= _HELD:
            return min((self._held_by_word.get(word, []) for word in words), key=len)
        for word in sorted(words, key=len, reverse=True):
            found = self._remembered(
                f"SELECT place FROM _words WHERE hash = {WORD_HASH.format('?')} LIMIT {_RARE + 1}",
                word,
            )
            if not found:
                return []
            if len(found) <= _RARE:
                places = ", ".join(str(place) for (place,) in found)
                return self._remembered(
                    f"SELECT {_COLUMNS} FROM _names WHERE place IN ({places}) ORDER BY {_BY_SIZE}"
                )
        return None

    def nearest(self, key: str, limit: int, owner: str | None = None) -> Sequence[Match]:
        if not key or len(key) > NAME_LENGTH:
            return ()
        found = self._held if self._held is not None else self._candidates(key, owner)
        matches = most_alike(key, found)
        return tuple(match for match in matches if owner in (None, match.type))[:limit]

    def _candidates(self, key: str, owner: str | None) -> dict[str, list[Match]]:
        pieces = list(map(_sendable, pieces_of(key)))
        holds = " OR ".join("contains(key, ?)" for _ in pieces)
        places = [place for place, entity in enumerate(self._types) if entity.name == owner]
        owned = f"AND type = {places[0]}" if places else ""
        rows = self._remembered(
            f"SELECT {_COLUMNS} FROM _names WHERE ({holds}) {owned} "
            f"AND strlen(key) <= {NAME_LENGTH} "
            f"ORDER BY jaro_similarity(key, ?) DESC, {_ORDER} LIMIT {CANDIDATES}",
            *pieces,
            _sendable(key),
        )
        return self._by_key(rows)

    def few_values(self, owner: str, attribute: str) -> Sequence[Scalar]:
        layout = self._snapshot.layout
        # The statistics may count a value once for each way it is spelled.
        if layout.statistics(owner, attribute).distinct > 4 * FEW:
            return ()
        column = layout.column(owner, attribute)
        if self._snapshot.is_small(owner):
            counts = Counter(x for x in self._snapshot.columns(owner)[column] if x is not None)
        else:
            rows = self._remembered(
                f'SELECT "{column}", count(*) FROM "{layout.table(owner)}" '
                f'WHERE "{column}" IS NOT NULL GROUP BY 1'
            )
            counts = Counter(dict(rows))
        return () if len(counts) > FEW else tuple(sorted(counts, key=lambda x: (-counts[x], x)))

    def is_filled(self, owner: str, attribute: str) -> bool:
        filled = self._snapshot.layout.statistics(owner, attribute).filled
        return filled == self._snapshot.schema.by_name[owner].rows

    def always_leads(self, owner: str, relation: str) -> bool:
        return self._leads(owner, relation)

    def _always_leads(self, owner: str, relation: str) -> bool:
        layout = self._snapshot.layout
        table, link = layout.table(owner), layout.link(owner, relation)
        if self._snapshot.is_small(owner):
            return None not in self._snapshot.columns(owner)[link]
        return not self._remembered(f'SELECT 1 FROM "{table}" WHERE "{link}" IS NULL LIMIT 1')

    def extent(self, owner: str, attribute: str) -> tuple[Scalar, Scalar] | None:
        layout = self._snapshot.layout
        column = f'"{layout.column(owner, attribute)}"'
        ends = f"min({column}), max({column})"
        if self._snapshot.schema.attribute(owner, attribute).kind == "text":
            folded = f'"{layout.folded(owner, attribute)}"'
            ends = f"arg_min({column}, {folded}), arg_max({column}, {folded})"
        [(lowest, highest)] = self._remembered(f'SELECT {ends} FROM "{layout.table(owner)}"')
        return None if lowest is None else (lowest, highest)


def _sendable(text: str) -> str:
    """DuckDB takes no lone surrogates."""
    return text.encode(errors="replace").decode()
