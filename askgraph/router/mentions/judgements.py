"""Which end of a scale "best" and "worst" are: the worst delay is the highest."""

from collections.abc import Sequence
from itertools import dropwhile

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.english.morphology import noun
from askgraph.router.meaning.world import World
from askgraph.router.text.numerals import small

_LAST_PLACE = 100  # the best of a column of places is no worse
_OPPOSITE = {"+": "-", "-": "+", ">": "<", "<": ">"}


def judges(word: str) -> bool:
    return word in listed("polarity", "praise", "blame")


def judged(words: Sequence[str], at: int) -> str | None:
    """The nearest word, after the judgement or else before it, of which more is good or bad."""
    around = map(singular, (*words[at + 1 :], *words[:at][::-1]))
    return next((word for word in around if word in listed("polarity", "good", "bad")), None)


def end_meant(world: World, words: Sequence[str], at: int, end: str) -> str:
    """A word class's value, which takes more to be better, for the figure that is spoken of."""
    turned = judges(words[at]) and judged(words, at) in listed("polarity", "bad")
    return _OPPOSITE.get(end, end) if turned or is_of_a_place(world, words, at) else end


def is_of_a_place(world: World, words: Sequence[str], at: int) -> bool:
    """Whether this is the "highest" of "highest rank" or "top 3 positions", which is the least."""
    before = [x for x in words[max(at - 2, 0) : at] if x not in listed("grammar", "be")][-1:]
    if before and words[at + 1 : at + 2] in ([], [","], ["."]):  # "ranks lowest"
        said = before if words[at] in listed("polarity", "height", "degree") else []
    else:
        after = dropwhile(lambda word: small(word) is not None, words[at + 1 :])
        said = list(after) if words[at] in listed("polarity", "height") else []
    longest = world.lexicon.find(said)[-1:] if said else ()
    return any(
        _holds_places(world, x.sense.type, x.sense.name)
        for length, senses in longest
        for x in senses
        if x.sense.kind == "attribute" and noun(said[length - 1]).removesuffix("ed") in _places()
    )


def _places() -> frozenset[str]:
    return listed("cells", "place") - listed("grammar", "function:maximum")


def _holds_places(world: World, owner: str, name: str) -> bool:
    if not world.stands_alone(owner) or world.schema.attribute(owner, name).kind != "number":
        return False
    extent = world.lookup.extent(owner, name)
    return extent is not None and extent[0] in range(1, _LAST_PLACE)
