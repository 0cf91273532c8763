"""The senses of adjectives that measure: old, older, oldest."""

from collections.abc import Iterator, Sequence
from functools import cache

from askgraph.english.lists import table
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Scale
from askgraph.router.meaning.world import World
from askgraph.router.mentions.sense import Sense


@cache
def _forms() -> dict[str, list[tuple[str, Scale]]]:
    forms: dict[str, list[tuple[str, Scale]]] = {}
    for heading in table("adjectives"):
        for side, rising in zip(heading.split(" / "), (True, False), strict=False):
            for word, symbol in zip(side.split(), ("PLAIN", "MORE", "MOST"), strict=False):
                forms.setdefault(word, []).append((symbol, Scale(heading.split()[0], rising)))
    return forms


def adjectives(world: World, words: Sequence[str]) -> Iterator[Sense]:
    taught = {each.word for entity in world.schema.types for each in entity.adjectives}
    word = words[0]
    senses = list(_forms().get(word, ()))
    for ending, symbol in (("", "PLAIN"), ("er", "MORE"), ("est", "MOST")):
        stem = word.removesuffix(ending)
        if not _forms().get(word) and word.endswith(ending):
            bases = (stem, stem + "e", stem[:-1], stem[:-1] + "y") if ending else (stem,)
            senses += [(symbol, Scale(base, True)) for base in bases if base in taught]
    for symbol, scale in senses:
        yield Sense(1, symbol, scale, costs.MENTION, f"the adjective {scale.adjective}")
