"""A reading of a whole question, as the checks see it."""

from collections.abc import Iterator
from functools import cached_property

from askgraph.english.lists import listed
from askgraph.reasoning.algebra.plan import (
    Filter,
    Plan,
)
from askgraph.reasoning.algebra.shapes import Shape, shape
from askgraph.reasoning.scopes import Site, conjuncts, sites
from askgraph.router.meaning.marks import Reading, Remark, Taken
from askgraph.router.meaning.world import World
from askgraph.router.parser.lattice import Mentions


class Finished:
    """A reading of a whole question, with the words that it was made from."""

    def __init__(self, world: World, question: str, mentions: Mentions, reading: Reading) -> None:
        self.world, self.question, self.mentions = world, question, mentions
        self.query = reading.value
        self.edits = any(isinstance(x, Remark) and x.code == "follow_up" for x in reading.marks)
        self.marks = reading.marks
        self.taken = {mark for mark in reading.marks if isinstance(mark, Taken)}

    @cached_property
    def sites(self) -> list[Site]:
        return sites(self.query, self.world.schema)

    @cached_property
    def filters(self) -> list[tuple[Shape, list[Plan]]]:
        """Each filter's element, and the tests that must all hold of it."""
        return [
            (shape(x.plan.of, self.world.schema, x.this).one(), conjuncts(x.plan.where))
            for x in self.sites
            if isinstance(x.plan, Filter)
        ]

    def taken_for(self, symbol: str) -> Iterator[tuple[int, int]]:
        """The runs of words that the reading took for such a mention."""
        for (own, start, end), senses in self.mentions.found.items():
            if own == symbol and any(self.taken.intersection(x.marks) for x in senses):
                yield start, end

    def says(self, *classes: str) -> bool:
        return not listed("grammar", *classes).isdisjoint(x.word for x in self.mentions.tokens)

    def quote(self, start: int, end: int) -> str:
        return repr(self.question[slice(*self.mentions.span(start, end))])
