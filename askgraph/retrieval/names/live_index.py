"""The names of a live source that are held in memory, and how they are kept true to the server.

A column is held if its values are few enough. Each question first asks the server for a checksum
of every held column, and reads again those that have changed. A view, like any table of Trino's,
shows no commits, so a reader may put off its check until it is known to be needed.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from askgraph.english.folding import fold, name_key
from askgraph.english.lists import cues
from askgraph.graph.building.draft import batches
from askgraph.graph.live.forms import stored
from askgraph.graph.live.snapshot import LiveSnapshot
from askgraph.graph.live.tables import BRANCHES, COUNTED, union
from askgraph.graph.schema import Attribute, EntityType
from askgraph.retrieval.names.lookup import Match

PER_COLUMN = COUNTED  # distinct values
PER_NAME_COLUMN = 200_000  # these are searched for parts of names too, so holding them saves more
IN_ALL = 400_000
_FREE_TEXTS = 1000
LONGEST = 1000  # characters; no question quotes a longer text

# Each is a sum over the rows, so the checksums of a column's values add up to the column's own.
_CHECKSUM = {
    "postgres": "sum(hashtextextended({0}, 0)){1}",
    "trino": "from_big_endian_64(reverse(checksum({0}){1}))",
}
_MODULUS = 1 << 64


class Text(NamedTuple):
    """A text attribute. These sort in the order in which matches are given."""

    plain: bool  # it does not name its entities
    owner_place: int
    place: int
    owner: str
    attribute: str
    cell: str  # SQL, of the table `t`
    table: str  # SQL
    of_names: bool

    @property
    def bound(self) -> int:
        return PER_NAME_COLUMN if self.of_names else PER_COLUMN


class Names:
    """Values of one attribute, each in its commonest spelling."""

    def __init__(self, text: Text, counts: Sequence[tuple[str, int]], checksum: int = 0) -> None:
        self.checksum = checksum
        self.state: object = None  # of the source, in which they were last seen to be so
        self.spellings = len(counts)
        self.by_key: dict[str, list[Match]] = {}
        self.counts = commonest(counts)
        for value, rows in self.counts.items():
            if key := name_key(value):
                match = Match(text.owner, text.attribute, value, rows)
                self.by_key.setdefault(key, []).append(match)
        for matches in self.by_key.values():
            matches.sort()

    @cached_property
    def by_word(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key in self.by_key:
            for word in set(key.split()):
                keys[word].append(key)
        return dict(keys)


def commonest(counts: Iterable[tuple[str, int]]) -> dict[str, int]:
    """How many rows have each text, whatever its case and accents, under its commonest spelling."""
    spellings: dict[str, dict[str, int]] = defaultdict(dict)
    for raw, rows in counts:
        if form := fold(raw):
            found, text = spellings[form], unicodedata.normalize("NFC", raw.strip())
            found[text] = found.get(text, 0) + rows
    shown: dict[str, int] = {}
    for found in spellings.values():
        if len(found) == 1:
            shown |= found
        else:
            shown[min(found.items(), key=_rarity)[0]] = sum(found.values())
    return shown


def _rarity(spelling: tuple[str, int]) -> tuple[int, bool, bool, int, int, str]:
    """As in a snapshot, "Late" is preferred to "late" where they are as common, then "LATE"."""
    text, rows = spelling
    return -rows, text == text.upper(), text == text.lower(), len(text), -len(text.encode()), text


class LiveIndex:
    """Safe to share between threads, whose transactions may see different rows."""

    def __init__(self, snapshot: LiveSnapshot) -> None:
        self._snapshot = snapshot
        self.texts = sorted(_texts(snapshot))
        self._checksum = _CHECKSUM[snapshot.server.dialect]
        self._lock = Lock()
        self._held: dict[Text, Names] = {}
        self._wanted: list[Text] = []
        sizes = {each: snapshot.distinct[each.owner, each.attribute] for each in self.texts}
        room = IN_ALL
        for text in sorted(self.texts, key=lambda each: (each.plain, sizes[each])):
            if sizes[text] <= min(text.bound, room):
                self._wanted.append(text)
                room -= sizes[text]

    def current(self) -> Mapping[Text, Names]:
        """What is held, as the thread's transaction sees it. The rest must be asked for."""
        with self._snapshot.server.transaction() as transaction:
            if self not in transaction.memo:
                transaction.memo[self] = self._refreshed()
            held: Mapping[Text, Names] = transaction.memo[self]
            return held

    def spare_views(self) -> None:
        """For the rest of the transaction, a view's names are as last seen, until `confirm`."""
        server, tables = self._snapshot.server, self._snapshot.tables
        with server.transaction() as transaction:
            if self._held and self not in transaction.memo:
                views = {name for name, table in tables.items() if table.is_view}
                transaction.memo.setdefault((self, "spared"), views)

    def spared(self) -> set[str]:
        with self._snapshot.server.transaction() as transaction:
            spared: set[str] = transaction.memo.get((self, "spared"), set())
            return spared

    def confirm(self, owners: Iterable[str]) -> bool:
        """Checks those of these types that were spared. Whether a look-up may now differ."""
        with self._snapshot.server.transaction() as transaction:
            due = self.spared().intersection(owners)
            if not due:
                return False
            before = self.current()
            self.spared().difference_update(due)
            del transaction.memo[self]
            now = self.current()
        return any(now.get(x) is not before.get(x) for x in self.texts if x.owner in due)

    def last(self) -> Mapping[Text, Names]:
        """What was held for the latest question. It asks the server nothing, and may be stale."""
        return self._held

    def _refreshed(self) -> dict[Text, Names]:
        with self._lock:
            wanted, before = list(self._wanted), self._held
        spared = self.spared()
        held = {text: before[text] for text in wanted if text in before}
        states = {x: self._snapshot.state(x.owner) for x in wanted if x.owner not in spared}
        due = [x for x in held if x in states and not (states[x] and states[x] == held[x].state)]
        for text, checksum in self._checksums(due).items():
            if checksum != held[text].checksum:
                del held[text]
        room = IN_ALL - sum(names.spellings for names in held.values())
        for text, rows in self._read([text for text in wanted if text not in held]).items():
            if len(rows) <= min(text.bound, room):
                checksum = sum(row[2] for row in rows) % _MODULUS
                held[text] = Names(text, [row[:2] for row in rows], checksum)
                room -= len(rows)
        for text in held.keys() & states:
            held[text].state = states[text]
        with self._lock:
            self._held = held
            self._wanted = [text for text in self._wanted if text in held]
        return held

    def _checksums(self, texts: list[Text]) -> dict[Text, int]:
        def of(text: Text) -> str:
            short = f" FILTER (WHERE length({text.cell}) <= {LONGEST})"
            return self._checksum.format(text.cell, short)

        by_table = _by_table(texts)
        selects = {
            f"SELECT {place}, ARRAY[{', '.join(map(of, alike))}] FROM {alike[0].table} AS t": alike[
                0
            ].owner
            for place, alike in by_table.items()
        }
        return {
            text: int(checksum or 0) % _MODULUS
            for place, sums in self._snapshot.gather(selects)
            for text, checksum in zip(by_table[place], sums, strict=True)
        }

    def _read(self, texts: list[Text]) -> dict[Text, list[tuple[str, int, int]]]:
        """Their values, each with its count and checksum, in one pass over each table.

        A table with far too many is left out.
        """
        by_table = _by_table(texts)
        most = {at: min(sum(x.bound for x in alike), IN_ALL) for at, alike in by_table.items()}
        selects = (
            f"SELECT {at}, u.place, u.raw, count(*), {self._checksum.format('u.raw', '')} "
            f"FROM {alike[0].table} AS t CROSS JOIN "
            f"unnest(ARRAY[{', '.join(x.cell for x in alike)}]) WITH ORDINALITY AS u(raw, place) "
            f"WHERE length(u.raw) <= {LONGEST} GROUP BY 2, 3 LIMIT {most[at] + 1}"
            for at, alike in by_table.items()
        )
        found: dict[Text, list[tuple[str, int, int]]] = {text: [] for text in texts}
        for batch in batches(selects, BRANCHES):
            for at, place, raw, rows, checksum in self._snapshot.server.rows(union(batch)):
                found[by_table[at][place - 1]].append((raw, rows, int(checksum)))
                most[at] -= 1
        return {text: counts for text, counts in found.items() if most[text.owner_place] >= 0}


def _by_table(texts: list[Text]) -> dict[int, list[Text]]:
    by_table: dict[int, list[Text]] = defaultdict(list)
    for text in texts:
        by_table[text.owner_place].append(text)
    return by_table


def _texts(snapshot: LiveSnapshot) -> Iterable[Text]:
    for owner_place, entity in enumerate(snapshot.schema.types):
        table = snapshot.tables[entity.name]
        for place, attribute in enumerate(entity.attributes):
            if attribute.kind == "text" and not _is_free_text(snapshot, entity, attribute):
                cell = stored(snapshot.server.dialect, table.columns[attribute.name], "t")
                plain = attribute.name != entity.naming
                places = plain, owner_place, place
                of_names = not plain or "name" in attribute.label
                yield Text(*places, entity.name, attribute.name, cell, table.sql, of_names)


def _is_free_text(snapshot: LiveSnapshot, entity: EntityType, attribute: Attribute) -> bool:
    """Many remarks that mostly differ: the costliest columns to search, and no one's name."""
    called = attribute.label.split()[-1] in cues("free text") and attribute.name != entity.naming
    distinct = snapshot.distinct[entity.name, attribute.name]
    return called and distinct > max(_FREE_TEXTS, entity.rows / 2)
