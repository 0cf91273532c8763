"""Links passages to the entities that they name.

A passage *belongs* to those that its nearest naming heading names, or else its document's title,
file name or parties. Any other name in its text is only *mentioned*.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from askgraph.english.folding import name_key
from askgraph.graph.documents.naming import Key, Names, key_of
from askgraph.graph.documents.passage import Excerpt

_OPENING = 2  # passages in which the parties may be named
_BETWEEN = r"\bbetween\b(?:[^.]|\.(?!\s+(?:The|This|It)\b)(?!\s*\n\s*\n)){0,400}"


class Named(NamedTuple):
    """An entity that bears a name."""

    type: str
    row: int
    facts: frozenset[str]  # the keys of its other texts, which may tell it from a namesake


class Link(NamedTuple):
    passage: int
    type: str
    row: int
    belongs: bool
    certain: bool  # false where it has a namesake, and the document does not say which is meant


def link(
    passages: Sequence[Excerpt], bearers: Mapping[Key, Sequence[Named]], labels: Mapping[str, str]
) -> Iterator[Link]:
    """`labels` has each type's label."""
    names = Names(bearers, (word for label in labels.values() for word in label.split()))
    for _, group in groupby(passages, lambda each: each.source):
        document = list(group)
        read = [names.in_text(each.text) for each in document]
        longer = {key for _, keys in read for key in keys}
        first = document[0]
        opening = "\n\n".join(each.text for each in document[:_OPENING])
        parties = names.in_heading(first.title, longer) or _parties(
            first, opening, names, bearers, labels
        )
        if not parties and not longer:
            parties = names.in_heading(first.file_words.title(), longer)
        said = "" if first.headings else first.text
        for passage, (mentioned, _) in zip(document, read, strict=True):
            owners = dict.fromkeys(parties, f"{first.file_words}\n{first.title}\n{said}")
            for heading in passage.headings:
                if keys := names.in_heading(heading, longer):
                    types = {each.type for key in keys for each in bearers[key]}
                    owners = {k: v for k, v in owners.items() if bearers[k][0].type not in types}
                    # In one party's contract, a heading that names another does not make it theirs.
                    if parties & owners.keys():
                        mentioned = mentioned | keys
                    else:
                        owners |= dict.fromkeys(keys, heading)
            for key in sorted(mentioned | owners.keys()):
                for entity, certain in _meant(bearers[key], owners.get(key, passage.text)):
                    yield Link(passage.id, entity.type, entity.row, key in owners, certain)


def _parties(
    first: Excerpt,
    opening: str,
    names: Names,
    bearers: Mapping[Key, Sequence[Named]],
    labels: Mapping[str, str],
) -> set[Key]:
    """Those after "between" in a contract's opening, or on a line such as "Customer: Acme"."""
    found: set[Key] = set()
    between = re.search(_BETWEEN, opening, re.IGNORECASE)
    if between and first.in_contract:
        found |= names.in_text(between[0])[0]
    for role, rest in re.findall(r"(?m)^[ *_-]*(\w[\w ]{0,40})[*_]*:(.*)", opening):
        for key in names.in_text(rest)[0]:
            if any(key_of(labels[each.type]) == key_of(role) for each in bearers[key]):
                found.add(key)
    return found


def _meant(bearers: Sequence[Named], context: str) -> Iterator[tuple[Named, bool]]:
    """Of namesakes, the one whose own city, code or the like stands with the name."""
    by_type = defaultdict(list)
    for each in bearers:
        by_type[each.type].append(each)
    for namesakes in by_type.values():
        told = namesakes
        if len(namesakes) > 1:
            text = f" {name_key(context)} "
            held = [{fact for fact in each.facts if f" {fact} " in text} for each in namesakes]
            everything = set().union(*held)
            told = [x for x, facts in zip(namesakes, held, strict=True) if facts == everything]
        yield from ((each, len(told) == 1) for each in told or namesakes)
