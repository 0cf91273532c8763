"""A condition's name, as a noun for the rows that pass it."""

from askgraph.frozen import replace
from askgraph.router.grammar.categories import NOUN
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Thing
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@NOUN.rule("CONDITION", "diners: how many adults are there", cost=costs.UNUSUAL)
def those_that_pass(c: Context, condition: Phrase[Thing]) -> Thing:
    require(typed(c).is_plural, "in the singular it is likelier an adjective")
    return replace(condition(), spoken=True, plural=True)
