"""Finds the names in a snapshot that some typed words could be the start of."""

from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from askgraph.graph.snapshot import Snapshot
from askgraph.retrieval.lookup import Match

LONGEST = 100  # characters; a longer text is prose


class Prefix(NamedTuple):
    key: str  # as `name_key` gives it; its last word may be unfinished
    inner: bool  # it may also start at a later word of an entity's name


class Prefixes:
    """Safe to share between threads."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._types = snapshot.schema.types
        self._cursor = snapshot.cursor()
        self._lock = Lock()

    def starting(self, prefixes: Sequence[Prefix], limit: int) -> list[tuple[int, Match]]:
        """Values, each with the place of the first prefix that it fits, in that order.

        Every prefix ends with the last one. Among equals, the commonest and shortest come first.
        """
        tests = [
            test
            for at, each in enumerate(prefixes, 1)
            for test in (
                f"starts_with(key, ${at})",
                f"naming AND contains(key, ' ' || ${at})" if each.inner else "false",
            )
        ]
        fit = " ".join(f"WHEN {test} THEN {at}" for at, test in enumerate(tests))
        with self._lock:
            rows = self._cursor.execute(
                f"SELECT CASE {fit} END AS fit, type, attribute, value, rows FROM _names "
                f"WHERE contains(key, ${len(prefixes)}) AND fit IS NOT NULL "
                f"AND strlen(key) <= {LONGEST} "
                f"ORDER BY fit, rows DESC, strlen(key), key, type, attribute, value LIMIT {limit}",
                [each.key for each in prefixes],
            ).fetchall()
        return [
            (fit // 2, Match(self._types[at].name, self._types[at].attributes[place].name, *rest))
            for fit, at, place, *rest in rows
        ]
