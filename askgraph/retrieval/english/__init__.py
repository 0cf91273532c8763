"""General English, kept in the text files beside this one.

Each file is a list of `heading = phrase, phrase, ...`; an indented line continues the one above.
"""

from functools import cache
from importlib.resources import files


@cache
def table(name: str) -> dict[str, tuple[str, ...]]:
    text = files(__name__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    entries: dict[str, tuple[str, ...]] = {}
    heading = ""
    for line in text.splitlines():
        if not line.strip() or line.startswith("#"):
            continue
        if not line.startswith(" "):
            heading, _, line = line.partition(" = ")
        phrases = (phrase.strip() for phrase in line.split(","))
        entries[heading] = (*entries.get(heading, ()), *filter(None, phrases))
    return entries


@cache
def nouns(heading: str) -> frozenset[str]:
    """One of the classes in `nouns.txt`."""
    return frozenset(table("nouns")[heading])
