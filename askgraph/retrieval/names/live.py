"""The `Lookup` over a live source. Every result is true of the rows that the question sees.

Names come from `live_index.py` where it holds their column, and otherwise from the server. The
server only narrows the search: what counts as a match is decided here, as it is for a snapshot.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from askgraph.english.morphology import is_english
from askgraph.graph.live.forms import folded, is_ascii, stored, value
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.live.tables import literal
from askgraph.graph.schema import Scalar
from askgraph.graph.storage import NAME_LENGTH
from askgraph.retrieval.names.likeness import (
    CANDIDATES,
    FEW,
    most_alike,
    pieces_of,
    words_in_a_row,
)
from askgraph.retrieval.names.live_index import LONGEST, LiveIndex, Names, Text, commonest
from askgraph.retrieval.names.lookup import Match

_START = 3  # characters
_SIGNS = "".join(chr(code) for code in range(1, 128) if not chr(code).isalnum())
_REPLACED = {
    "postgres": "regexp_replace({0}, {1}, {2}, 'g')",
    "trino": "regexp_replace({0}, {1}, {2})",
}
_MATCHES = {"postgres": "{0} ~ {1}", "trino": "regexp_like({0}, {1})"}


class LiveNames:
    """Safe to share between threads."""

    def __init__(self, snapshot: LiveSnapshot) -> None:
        self._snapshot = snapshot
        self._dialect, self._encoding = snapshot.server.dialect, snapshot.server.encoding
        self.index = LiveIndex(snapshot)

    def whole(
        self, keys: Sequence[str], only: tuple[str, str] | None = None
    ) -> Mapping[str, Sequence[Match]]:
        """With `only`, a type and its attribute, no other column is searched."""
        wanted = sorted({key.replace(" ", "") for key in keys} - {""})
        if not wanted:
            return {}
        listed = ", ".join(map(literal, wanted))
        starts = ", ".join(sorted({literal(key[:_START]) for key in wanted}))

        def test(cell: str) -> str:
            quick = f"translate(lower({cell}), {literal(_SIGNS)}, '') IN ({listed})"
            exact = self._by_script(cell, quick, f"{self._only(cell, wanted, '')} IN ({listed})")
            # Most values are ruled out by their first letters, at a tenth of the cost.
            start = f"lower(substr({cell}, 1, {_START}))"
            plain = _MATCHES[self._dialect].format(cell, f"'^[A-Za-z0-9]{{{_START}}}'")
            return f"CASE WHEN {start} IN ({starts}) OR NOT ({plain}) THEN {exact} END"

        found: dict[str, list[Match]] = {}
        texts = [text for text in self.index.texts if only in (None, (text.owner, text.attribute))]
        for names in self._search(texts, test).values():
            for key in names.by_key.keys() & keys:
                found.setdefault(key, []).extend(names.by_key[key])
        return {key: tuple(found[key]) for key in keys if key in found}

    def containing(self, key: str, limit: int) -> Sequence[Match]:
        """Of the columns that are not held, only those of names are searched."""
        words = key.split()
        if not words:
            return ()
        pattern = words_in_a_row(words)
        found = [
            (text.plain, len(name), text, match)
            for text, names in self._holding(words).items()
            for name in min((names.by_word.get(word, []) for word in words), key=len)
            if len(name) <= NAME_LENGTH and re.search(pattern, name, re.ASCII)
            for match in names.by_key[name]
        ]
        return tuple(match for *_, match in sorted(found)[:limit])

    def _holding(self, words: list[str]) -> dict[Text, Names]:
        """A question's runs of words overlap, so one search for a rare word serves many of them."""
        texts = self._searched()
        if len(words) > 1:
            rarest = max(words, key=lambda word: (not is_english(word), len(word)))
            found, held = self._holding([rarest]), self.index.current()
            if not any(
                names.spellings >= CANDIDATES for text, names in found.items() if text not in held
            ):
                return found
        pattern = literal(words_in_a_row(words))

        def test(cell: str) -> str:
            spaced = _MATCHES[self._dialect].format(self._only(cell, words, " "), pattern)
            quick = f"strpos(lower({cell}), {literal(max(words, key=len))}) > 0"
            return f"CASE WHEN {self._by_script(cell, quick, 'TRUE')} THEN {spaced} END"

        return self._search(texts, test, NAME_LENGTH)

    def nearest(self, key: str, limit: int, owner: str | None = None) -> Sequence[Match]:
        if not key or len(key) > NAME_LENGTH:
            return ()
        from rapidfuzz import fuzz, process

        def test(cell: str) -> str:
            return " OR ".join(f"strpos(lower({cell}), {literal(x)}) > 0" for x in pieces_of(key))

        texts = [text for text in self._searched() if owner in (None, text.owner)]
        found: dict[str, list[Match]] = {}
        for names in self._search(texts, test, NAME_LENGTH).values():
            for name, matches in names.by_key.items():
                found.setdefault(name, []).extend(matches)
        if len(found) > 10 * CANDIDATES:
            best = process.extract(key, sorted(found), scorer=fuzz.ratio, limit=CANDIDATES)
            found = {name: found[name] for name, *_ in best}
        return most_alike(key, found)[:limit]

    def _searched(self) -> list[Text]:
        held = self.index.current()
        return [text for text in self.index.texts if text in held or text.of_names]

    def _search(
        self, texts: list[Text], test: Callable[[str], str], longest: int | None = None
    ) -> dict[Text, Names]:
        """The values that are held, and of the others those that pass a test in SQL.

        With `longest`, the server gives only the shortest few.
        """
        held = self.index.current()
        cut = f"ORDER BY length(raw), raw LIMIT {CANDIDATES}" if longest else ""
        selects = {
            f"SELECT {at}, raw, count(*) FROM (SELECT {text.cell} AS raw FROM {text.table} AS t) "
            f"AS t WHERE length(raw) <= {longest or LONGEST} AND ({test('raw')}) "
            f"GROUP BY raw {cut}": text.owner
            for at, text in enumerate(texts)
            if text not in held
        }
        asked: dict[int, list[tuple[str, int]]] = {}
        for at, raw, rows in self._snapshot.gather(selects):
            asked.setdefault(at, []).append((raw, rows))
        return {
            text: held[text] if text in held else Names(text, asked.get(at, ()))
            for at, text in enumerate(texts)
        }

    def _by_script(self, cell: str, if_ascii: str, otherwise: str) -> str:
        ascii_only = is_ascii(self._dialect, cell, self._encoding)
        return f"CASE WHEN {ascii_only} THEN {if_ascii} ELSE {otherwise} END"

    def _only(self, cell: str, words: Iterable[str], filler: str) -> str:
        """The folded text with only these words' letters. Servers differ on what a letter is."""
        letters = "".join(sorted({x for word in words for x in word if not x.isascii()}))
        text = folded(self._dialect, cell, False, self._encoding)
        others = literal(f"[^a-z0-9{letters}]+")
        return _REPLACED[self._dialect].format(text, others, literal(filler))

    def few_values(self, owner: str, attribute: str) -> Sequence[Scalar]:
        if self._snapshot.distinct[owner, attribute] > 4 * FEW:
            return ()
        for text, names in self.index.current().items():
            if (text.owner, text.attribute) == (owner, attribute):
                return _by_frequency(names.counts)
        table = self._snapshot.tables[owner]
        cell = stored(self._dialect, table.columns[attribute], "t")
        rows = self._snapshot.rows(
            f"SELECT {cell}, count(*) FROM {table.sql} AS t GROUP BY 1 LIMIT {4 * FEW + 2}", owner
        )
        rows = [(x, count) for x, count in rows if x is not None]
        is_text = table.columns[attribute].kind == "text"
        counts = {_scalar(x): count for x, count in (commonest(rows).items() if is_text else rows)}
        return () if len(rows) > 4 * FEW else _by_frequency(counts)

    def is_filled(self, owner: str, attribute: str) -> bool:
        table = self._snapshot.tables[owner]
        column = table.columns[attribute]
        if not column.nullable and column.storage not in ("text", "padded", "label", "float"):
            return True
        blank = f"{value(self._dialect, column, 't')} IS NULL"
        return not self._snapshot.rows(
            f"SELECT 1 FROM {table.sql} AS t WHERE {blank} LIMIT 1", owner
        )

    def always_leads(self, owner: str, relation: str) -> bool:
        table = self._snapshot.tables[owner]
        link = table.links[relation]
        if link.guaranteed and not any(column.nullable for column in link.columns):
            return True
        pairs = zip(link.columns, link.target_columns, strict=True)
        if any(near.kind != far.kind for near, far in pairs):
            return False
        near, far = (
            [value(self._dialect, column, alias) for column in columns]
            for columns, alias in ((link.columns, "t"), (link.target_columns, "u"))
        )
        astray = " OR ".join(f"{cell} IS NULL" for cell in near)
        if not link.guaranteed:
            # What is equal as stored is equal folded, so this can only err towards "no".
            equal = " AND ".join(map("{} = {}".format, near, far))
            target = self._snapshot.tables[link.target].sql
            astray = f"NOT EXISTS (SELECT 1 FROM {target} AS u WHERE {equal})"
        query = f"SELECT 1 FROM {table.sql} AS t WHERE {astray} LIMIT 1"
        return not self._snapshot.rows(query, owner, link.target)

    def extent(self, owner: str, attribute: str) -> tuple[Scalar, Scalar] | None:
        table = self._snapshot.tables[owner]
        column = table.columns[attribute]
        cell = value(self._dialect, column, "t")
        if column.kind in ("text", "boolean"):
            as_text = folded(self._dialect, cell, False, self._encoding)
            order = as_text if column.kind == "text" else cell
            ends = [
                f"(SELECT {cell} FROM {table.sql} AS t WHERE {cell} IS NOT NULL "
                f"ORDER BY {order} {way} LIMIT 1)"
                for way in ("ASC", "DESC")
            ]
            query = f"SELECT {', '.join(ends)}"
        else:
            query = f"SELECT min({cell}), max({cell}) FROM {table.sql} AS t"
        [(lowest, highest)] = self._snapshot.rows(query, owner)
        return None if lowest is None else (_scalar(lowest), _scalar(highest))


def _by_frequency(counts: Mapping[Any, int]) -> Sequence[Scalar]:
    """The commonest first, or none if they are not few."""
    return () if len(counts) > FEW else tuple(sorted(counts, key=lambda x: (-counts[x], x)))


def _scalar(cell: Scalar | float) -> Scalar:
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return cell
    return Decimal(repr(cell))
