"""The catalogue of kinds of graph, `relations/`, and the kind that a name tells of."""

from collections.abc import Iterable
from functools import cache

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import singular
from askgraph.english.lists import cues, lines, listed, table

Entry = dict[str, tuple[str, ...]]


@cache
def graph_kinds() -> dict[str, Entry]:
    kinds: dict[str, Entry] = {}
    entry: Entry = {}
    for heading, phrases in lines("relations"):
        if heading == "kind":
            entry = kinds[phrases[0]] = {}
        else:
            entry[heading] = phrases
    return kinds


def has_trait(kind: str | None, trait: str) -> bool:
    return trait in graph_kinds().get(kind or "", {}).get("traits", ())


def sort_nouns() -> Entry:
    return {name: nouns for name, nouns in table("graph_sorts").items() if " " not in name}


def is_wide(sort: str) -> bool:
    return f"wide {sort}" in table("graph_sorts")


def sorts_at(kind: str, end: str) -> frozenset[str]:
    """The sorts that may be the "tails" or "heads" of a kind of relation. None, if any may."""
    narrow = frozenset(graph_kinds()[kind].get(end, ()))
    wide = {x: table("graph_sorts").get(f"wide {x}", ()) for x in sort_nouns()}
    return narrow.union(name for name, parts in wide.items() if narrow.intersection(parts))


def graph_class(heading: str) -> frozenset[str]:
    """One of the classes in `graph_words.txt`."""
    return listed("graph_words", heading)


def relation_words(name: str) -> tuple[str, ...]:
    """The words of a relation's name, less a leading "has" or "is" and a trailing "id"."""
    words = split_identifier(name)
    if len(words) > 1 and words[0] in ("has", "have", "is", "was", "are") and words[1] != "a":
        words = words[1:]
    return words[:-1] if len(words) > 1 and words[-1] in cues("key") else words


@cache
def kind_named(name: str) -> tuple[str, bool] | None:
    """The kind of a relation of that name, and whether it runs against the kind's direction."""
    words = relation_words(name)
    spellings = (split_identifier(name), words, (*words[:-1], *map(singular, words[-1:])))
    for spelt in map(" ".join, spellings):
        for kind, entry in graph_kinds().items():
            for heading in ("names", "back names"):
                if spelt in entry.get(heading, ()):
                    return kind, heading != "names"
    return None


def kind_signed(words: Iterable[str]) -> tuple[str, list[str]] | None:
    """The one kind that most of the words are signs of, with those words."""
    said = set(map(singular, words))
    found = [
        (kind, sorted(said.intersection(x.get("signs", ())))) for kind, x in graph_kinds().items()
    ]
    first, second, *_ = sorted(found, key=lambda each: -len(each[1]))
    return first if len(first[1]) > len(second[1]) else None
