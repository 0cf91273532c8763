"""A figure on two sides of a comparison, or as a part of its whole."""

from functools import cache

from askgraph.frozen import replace
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.attributes import (
    is_number,
)
from askgraph.router.composing.conditions import attribute_of, spared
from askgraph.router.composing.figures import (
    applied,
    one_figure,
)
from askgraph.router.composing.limits import narrowed
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Calculation,
    Limit,
    Measure,
    Quantity,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said

_KINDS = 5  # so few values are seldom what a percentage is of


def pair(
    c: Context, quantity: Quantity, first: Phrase[Limit], second: Phrase[Limit]
) -> tuple[Quantity, Quantity]:
    """As `across`, for two sides that other words stand between."""
    span = first.span[0], second.span[1]
    return across(c, quantity, Said(span, lambda head: (first(head), second(head))))


def across(
    c: Context, quantity: Quantity, sides: Phrase[tuple[Limit, Limit]], more: bool = False
) -> tuple[Quantity, Quantity]:
    """The quantity on each side of a comparison. `more`: it was said to be more, and not higher."""
    said = cache(sides)

    def on(place: int) -> Quantity:
        return applied(c, quantity, Said(sides.span, lambda head: said(head)[place]))

    return alike(c, quantity, on(0), on(1), more)


def alike(
    c: Context, whole: Quantity, first: Quantity, second: Quantity, more: bool = False
) -> tuple[Quantity, Quantity]:
    """Two parts of the whole, each made one figure in the same way."""
    require(first != second and whole not in (first, second), "the sides do not differ")
    c.charge(costs.LOOSE * (_tested(first) != _tested(second)))
    extra = _tested(second) - _tested(first)
    shared = _tested(first) and _tested(first) < _tested(second) and all(x for _, x in extra)
    require(not shared or any(x for _, x in _tested(first)), "the period is that of both sides")
    one = one_figure(c, first, more)
    kinds = iter(leaves(one))

    def likewise(leaf: Measure) -> Measure:
        model = next(kinds)
        return replace(leaf, function=model.function, implied=model.implied)

    return one, map_leaves(second, likewise)


def _tested(side: Quantity) -> set[tuple[Hops, bool]]:
    return {(x.path, x.period) for leaf in leaves(side) for x in leaf.thing.limit.conditions}


def share(c: Context, whole: Quantity, part: Limit) -> Quantity:
    """The percentage of the whole that is in the part.

    A period or a split beside some other condition holds for the whole too: "the share of
    orders that were late in May".
    """
    if not isinstance(whole, Measure):
        decline("a calculation has no parts")
    if whole.thing.facet is not None and not whole.thing.distinct:  # an amount is not counted
        require(
            not is_number(c, Measure(whole.thing, whole.thing.facet)), "an amount is not counted"
        )
        name = attribute_of(whole.thing.facet) or ""
        kinds = len(c.world.lookup.few_values(whole.thing.type, name)) in range(1, _KINDS + 1)
        if kinds and c.world.stands_alone(whole.thing.type) and c.choose([False, True]):
            c.mark(spared(name))  # "what percent of the awards", where an `award` says which kind
            whole = replace(whole, thing=replace(whole.thing, facet=None))
    require(
        whole.function in ("count", "sum", None) and part.ranking is None,
        "only a count or a total has shares",
    )
    whole = replace(whole, function=whole.function or "sum")
    require(is_number(c, whole), "the whole is not a number")
    when = tuple(x for x in part.conditions if x.period and not c.world.joins.to_many(x.path))
    rest = replace(part, conditions=tuple(x for x in part.conditions if x not in when), splits=())
    if rest.clauses or any(each.where for each in rest.conditions) or (when and rest.conditions):
        whole, part = narrowed(c, whole, Limit(when, splits=part.splits)), rest
    elif part.splits:
        c.charge(costs.UNUSUAL * whole.thing.modified)
        whole, part = narrowed(c, whole, Limit(when)), replace(rest, splits=part.splits)
    own = narrowed(c, whole, replace(part, head=None))
    if any(not split.path and split.key.facet is None for split in part.splits):
        own = replace(own, function=None, implied=None)  # each row's own share
    if not (part.conditions or part.clauses):
        unsplit = replace(whole.thing, limit=replace(whole.thing.limit, splits=()))
        whole = replace(whole, thing=unsplit, whole=True)
    return Calculation("percent", (own, whole))
