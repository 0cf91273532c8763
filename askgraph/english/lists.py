"""General English, kept in the text files beside this one.

Each file is a list of `heading = phrase, phrase, ...`; an indented line continues the one above.
"""

from functools import cache
from importlib.resources import files


def lines(name: str) -> list[tuple[str, tuple[str, ...]]]:
    """A file's headings with their phrases, in order. A heading may come more than once."""
    text = files(__package__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    entries = []
    for line in text.replace("\n ", ",").splitlines():
        if line.strip() and not line.startswith("#"):
            heading, _, rest = line.partition(" = ")
            entries.append((heading, tuple(filter(None, map(str.strip, rest.split(","))))))
    return entries


@cache
def table(name: str) -> dict[str, tuple[str, ...]]:
    entries: dict[str, tuple[str, ...]] = {}
    for heading, phrases in lines(name):
        entries[heading] = (*entries.get(heading, ()), *phrases)
    return entries


@cache
def nouns(heading: str) -> frozenset[str]:
    """One of the classes in `nouns.txt`."""
    return frozenset(table("nouns")[heading])
