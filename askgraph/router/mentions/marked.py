"""Values that are written with a mark beside the name: "Italy (ITA)", "at Leeds*", "UCLA (2)".

A place is likewise written with those that it lies in: "Lyon, France".
"""

import re
from collections import defaultdict
from functools import cache

from askgraph.english.folding import name_key
from askgraph.english.lists import nouns, table
from askgraph.retrieval.names.lookup import Match
from askgraph.router.meaning.world import World

_MAX_ROWS = 1_000  # such marks are made by hand, in tables that people read
_MAX_TEXTS = 200


@cache
def _marks() -> re.Pattern[str]:
    venue = "|".join(table("cells")["venue mark"])
    before = rf"^(?:(?:{venue})\.? |@ ?)?(?:(?:#|No\. )\d\d? )?"
    after = r"(?: ?(?:[*†‡^]+|\[\w{1,6}\]|\((?:[A-Z]{3}|\d[\d\u2013, -]*)\)))+$"
    return re.compile(f"{before}|{after}")


def marked(world: World, key: str) -> list[list[Match]]:
    """For each column that has the name with a mark, all of its values that are that name."""
    if sum(each.rows for each in world.schema.types) > _MAX_ROWS:
        return []
    holding = world.lookup.containing(key, _MAX_TEXTS)
    columns: dict[tuple[str, str], list[Match]] = defaultdict(list)
    for match in holding if len(holding) < _MAX_TEXTS else ():  # else there may be more
        if key in map(name_key, _names(world, match)):
            columns[match[:2]].append(match)
    return [each for each in columns.values() if any(name_key(x.value) != key for x in each)]


def _names(world: World, match: Match) -> list[str]:
    plain = _marks().sub("", match.value)
    placed = world.words(match.type, match.attribute) & nouns("locality")
    return [plain, *plain.split(", ")] if placed else [plain]
