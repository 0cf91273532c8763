"""Which end of a scale "best" and "worst" are: the worst delay is the highest."""

from collections.abc import Sequence

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.router.meaning.world import World
from askgraph.router.text.numerals import small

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
    if words[at] not in listed("polarity", "height"):
        return False
    after = [x for x in words[at + 1 : at + 3] if small(x) is None][:1]
    before = [x for x in words[max(at - 2, 0) : at] if x not in listed("grammar", "be")][-1:]
    ends = words[at + 1 : at + 2] in ([], [","], ["."])
    said = [x for x in (*after, *before * ends) if singular(x) in listed("cells", "place")]
    found = (x.sense for word in said for _, senses in world.lexicon.find([word]) for x in senses)
    return any(
        world.stands_alone(x.type)
        and world.schema.attribute(x.type, x.name).kind == "number"
        and world.words(x.type, x.name) <= listed("grammar", "a_place")
        for x in found
        if x.kind == "attribute"
    )
