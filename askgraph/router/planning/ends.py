"""Picks among the high, the low and the average of one thing, by what is asked of it.

The highest temperature is that of `high_temp`, whichever of the three "temperature" was taken for.
"""

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Get
from askgraph.router.composing.conditions import spared
from askgraph.router.meaning.values import Measure, Request, map_leaves
from askgraph.router.parser.context import Context
from askgraph.router.parser.typed import typed

_FUNCTIONS = ("maximum", "minimum", "average")


def at_their_ends(c: Context, request: Request) -> Request:
    columns = tuple(map_leaves(x, lambda leaf: _suited(c, leaf, "")) for x in request.columns)
    subject, ranking = request.subject, request.subject.limit.ranking
    if ranking and isinstance(ranking.by, Measure):
        by = _suited(c, ranking.by, "maximum" if ranking.descending else "minimum")
        subject = replace(subject, limit=replace(subject.limit, ranking=replace(ranking, by=by)))
    return replace(request, subject=subject, columns=columns)


def _suited(c: Context, measure: Measure, ranked_for: str) -> Measure:
    function, value = measure.function or ranked_for, measure.value
    if function not in _FUNCTIONS or not isinstance(value, Get) or value.of != THIS:
        return measure
    entity = c.schema.by_name[measure.thing.type]
    words = set(entity.by_name[value.attribute].label.split())
    own = next((x for x in map(_marks, _FUNCTIONS) if x & words), None)
    if own is None or own == _marks(function) or own.intersection(typed(c).whole.words):
        return measure
    if function == "average" and not typed(c).whole.has("average"):
        return measure
    for other in entity.attributes:
        theirs = set(other.label.split())
        if theirs & _marks(function) and theirs - _marks(function) == words - own != set():
            c.mark(spared(value.attribute))
            return replace(measure, value=Get(THIS, other.name))
    return measure


def _marks(function: object) -> frozenset[str]:
    return listed("figures", f"{function} of")
