"""Fills a slot of a request: a split, a restriction or a period of the events that it measures."""

from typing import cast

from askgraph.frozen import replace
from askgraph.router.composing.attributes import adds_up, is_dated
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import hoisted, limited
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.values import (
    Calculation,
    Columns,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    head_of,
    is_total,
    leaves,
)
from askgraph.router.parser.context import Context
from askgraph.router.parser.rules import Phrase

# On a reading: it fits the frame's form, but nothing speaks for that over nearest attachment.
YIELDS = Applied("yields")


def filled(c: Context, request: Request, slot: Phrase[Limit]) -> Request:
    """The request, with the slot said of its figures' events, or else of the things it lists."""
    if asks_for_figures(c, request):
        return replace(request, columns=figures_within(c, request.columns, slot))
    return replace(request, subject=ranked_within(c, request.subject, slot))


def asks_for_figures(c: Context, request: Request) -> bool:
    """Whether every column is a total, or an amount that is added up beside one."""
    every = [leaf for each in request.columns for leaf in leaves(each)]
    mixed = not request.subject.spoken and any(leaf.function or leaf.implied for leaf in every)
    return all(leaf.function or leaf.implied or (mixed and adds_up(c, leaf)) for leaf in every)


def is_ranked_by_total(thing: Thing) -> bool:
    ranking = thing.limit.ranking
    return ranking is not None and ranking.by is not None and is_total(ranking.by)


def figures_within(c: Context, figures: Columns, slot: Phrase[Limit]) -> Columns:
    return cast(Calculation, applied(c, Calculation("+", figures), slot)).operands


def ranked_within(c: Context, thing: Thing, slot: Phrase[Limit]) -> Thing:
    """The things, ranked by what the slot leaves of their events. Unranked, they are the events."""
    ranking = thing.limit.ranking
    if not (ranking and ranking.by and is_total(ranking.by)):
        return limited(c, thing, replace(slot(head_of(thing)), head=None))
    by = applied(c, ranking.by, slot)
    # A value with no events left comes last among the most, but may come first among the fewest.
    keeps_empty = thing.facet is not None and not ranking.descending and not _is_cut(c, thing, by)
    outer, by = hoisted(c, by, keeps_empty)
    thing = replace(thing, limit=replace(thing.limit, ranking=replace(ranking, by=by)))
    return limited(c, thing, outer)


def _is_cut(c: Context, values: Thing, figure: Quantity) -> bool:
    """Whether a restriction rules out some of the values themselves, as a year does months."""
    conditions = (x for leaf in leaves(figure) for x in leaf.thing.limit.conditions)
    own = attribute_of(values.facet)
    timed = is_dated(c, Measure(values, values.facet))
    return timed or any(attribute_of(x.where) == own for x in conditions)
