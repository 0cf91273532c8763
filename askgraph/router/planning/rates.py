"""Whether "per" splits a figure, or says that it is taken over the totals of the groups."""

from askgraph.english.lists import header_words
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Get
from askgraph.reasoning.algebra.shapes import PERIODS
from askgraph.router.composing.attributes import adds_up, is_event, is_takings, is_tally
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.meaning.values import Measure, Split
from askgraph.router.parser.context import Context


def is_per_period(c: Context, split: Split) -> bool:
    facet = split.key.facet
    if isinstance(facet, Get):
        return c.world.is_dated(split.key.type, facet.attribute)
    return isinstance(facet, Apply) and facet.operator in PERIODS


def is_of_totals(c: Context, measure: Measure) -> bool:
    """ "Average sales per day" is never that of one sale, nor "units per order" of one line."""
    rates = [each for each in measure.thing.limit.splits if each.rate]
    if not rates or not adds_up(c, measure):
        return False
    if any(x.path and x.key.facet is None and is_event(c, x.key.type) for x in rates):
        return True
    grains = {getattr(x.key.facet, "operator", "") for x in rates if is_per_period(c, x)}
    tally = measure.thing.plural and is_tally(c, replace(measure.thing, facet=measure.value))
    people = header_words("human")
    heads = any(c.world.words(x.key.type, attribute_of(x.key.facet) or "") & people for x in rates)
    if heads and c.world.stands_alone(measure.thing.type) and (tally or is_takings(c, measure)):
        return True  # "average sales per customer"
    return bool(grains - {"weekday"}) and ("day" in grains or tally or is_takings(c, measure))
