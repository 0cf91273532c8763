"""The one loader of the word lists, which are the text files beside it.

A file is a list of `heading = phrase, phrase, ...`; an indented line continues the one above. The
files of a folder are read as one, in the order of their names.
"""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

Line = tuple[str, tuple[str, ...]]


def _files(name: str) -> list[Traversable]:
    folder = files(__package__) / name
    if not folder.is_dir():
        return [files(__package__) / f"{name}.txt"]
    return sorted((x for x in folder.iterdir() if x.name.endswith(".txt")), key=lambda x: x.name)


def lines(name: str) -> list[Line]:
    """A list's headings with their phrases, in order. A heading may come more than once."""
    text = "\n".join(file.read_text(encoding="utf-8") for file in _files(name))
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
def listed(name: str, *headings: str) -> frozenset[str]:
    """The phrases under any of these headings."""
    return frozenset(phrase for heading in headings for phrase in table(name)[heading])


@cache
def pairs(name: str, heading: str) -> dict[str, str]:
    """Phrases of two words, as the second by the first."""
    return dict(phrase.split() for phrase in table(name)[heading])


def nouns(heading: str) -> frozenset[str]:
    """One of the classes in `nouns.txt`."""
    return listed("nouns", heading)


def cues(heading: str) -> frozenset[str]:
    """One of the classes in `cues.txt`, which inference goes by."""
    return listed("cues", heading)


def header_words(heading: str) -> frozenset[str]:
    """One of the classes in `headers.txt`."""
    return listed("headers", heading)
