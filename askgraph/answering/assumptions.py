"""What a reading takes for granted, as far as its words and its plan tell."""

from collections.abc import Iterator, Sequence

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.reasoning.algebra.plan import (
    Apply,
    Filter,
    Follow,
    Get,
    Query,
    walk,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.scopes import sites
from askgraph.router.follow_ups.cues import LEANS
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Mark, Remark, Taken
from askgraph.router.meaning.world import World
from askgraph.router.mentions.judgements import judged, judges
from askgraph.router.text.tokens import tokenize
from askgraph.router.understand import Understanding

DOUBT = "doubt"
_LOOSE = 12.0  # a cost at which a reading is strained though no one liberty stands out


def words_of(text: str) -> set[str]:
    return {singular(token.word) for token in tokenize(text)}


def mentioned(marks: Sequence[Mark]) -> int:
    """How many things a reading mentions. An earlier question counts for two."""
    return len({mark.span for mark in marks if isinstance(mark, Taken)}) + 2 * (LEANS in marks)


def assumed(world: World, question: str, understanding: Understanding) -> Iterator[Remark]:
    reading = understanding.readings[0]
    taken = sorted({mark for mark in reading.marks if isinstance(mark, Taken)})
    if reading.cost > costs.DOUBT * (mentioned(reading.marks) + 1):
        told = _liberties(world, question, reading.value, taken)
        if told or reading.cost > _LOOSE:
            unsaid = "; ".join(told) or "its parts were loosely joined"
            yield Remark(DOUBT, f"The question leaves much unsaid: {unsaid}.")
    for likelier, reason in understanding.dropped[:1]:
        if likelier.cost + costs.MARGIN <= reading.cost and "the check" in reason:
            yield Remark(DOUBT, f"A likelier reading was dropped, as {reason}.")
    words = [token.word for token in understanding.mentions.tokens]
    figures = any(mark.meaning.startswith("the attribute") for mark in taken)
    for at, word in enumerate(words):
        if figures and judges(word) and judged(words, at) is None:
            yield Remark(DOUBT, f"For {word!r}, more was taken to be better.")
    for name in _always_there(world, question, reading.value):
        yield Remark(DOUBT, f"The {name} is never blank, so asking for one narrows nothing.")


def _liberties(world: World, question: str, query: Query, taken: list[Taken]) -> list[str]:
    """The words that were not taken at face value, and the many rows that no word named."""
    typed = words_of(question)
    told = [
        f"{question[slice(*span)]!r} was taken as {meaning}"
        for span, meaning in taken
        if not words_of(question[slice(*span)]) & words_of(meaning) and "period" not in meaning
    ]
    passed = dict.fromkeys(
        x.hop.end for x in walk(query) if isinstance(x, Follow) and world.schema.to_many(x.hop)
    )
    unsaid = [world.schema.by_name[x].plural for x in passed if not world.type_words(x) <= typed]
    told += [f"its parts were linked through {' and '.join(unsaid)}"] if unsaid else []
    return told


def _always_there(world: World, question: str, query: Query) -> Iterator[str]:
    """Numbers and labels that are tested for being there, where every row has one."""
    if not listed("grammar", "blank").isdisjoint(words_of(question)):
        return
    for site in sites(query, world.schema):
        match site.plan:
            case Apply("exists", (Get() as value,)) if isinstance(site.parent, Filter):
                found = shape(value, world.schema, site.this)
                owner, own = found.type or "", found.attribute
                alone = site.parent.where == site.plan
                if own and alone and not found.dated and world.lookup.is_filled(owner, own.name):
                    yield own.label
