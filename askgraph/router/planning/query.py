"""Turns a request into a query: a list of things, a row of totals, or a row for each group."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Project
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import adds_up, is_dated, is_number
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Fixed,
    Measure,
    Quantity,
    Request,
    Split,
    is_named,
    is_total,
    leaves,
    map_leaves,
    settled,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.planning.ends import at_their_ends
from askgraph.router.planning.listing import listing
from askgraph.router.planning.requests import asked_for, identifies, is_own
from askgraph.router.planning.totals import totals_of


def layout(c: Context, request: Request) -> Project:
    request = _settled(
        c, replace(request, columns=tuple(_between_entities(c, x) for x in request.columns))
    )
    request = at_their_ends(c, request)
    totals = [column for column in asked_for(request) if is_total(column)]
    if not totals or (not all(map(is_total, request.columns)) and _is_per_element(c, request)):
        return listing(c, request)
    return totals_of(c, request)


def _between_entities(c: Context, column: Quantity) -> Quantity:
    """Arithmetic on the values of different entities is one figure: "A's price minus B's"."""
    plain = [leaf for leaf in leaves(column) if not (leaf.function or leaf.implied)]
    limits = {leaf.thing.limit for leaf in leaves(column)}
    if not isinstance(column, Calculation) or not plain or len(limits) == 1:
        return column
    if all(is_named(leaf.thing) or leaf.thing.limit.ranking for leaf in plain):
        return Fixed(sets.closed(c, settled(column)))
    require(len(limits - {NO_LIMIT}) == 1, "the two sides are of different rows")
    return column


def _settled(c: Context, request: Request) -> Request:
    """Adds up the amounts that are asked for as amounts, and not as each row's own."""
    subject, columns = request.subject, request.columns
    every = [leaf for column in columns for leaf in leaves(column)]
    splits: list[tuple[Split, Hops]] = [(split, ()) for split in subject.limit.splits]
    splits += [(split, leaf.path or ()) for leaf in every for split in leaf.thing.limit.splits]
    split = any(not is_own(each, path, subject) for each, path in splits)
    each = (len(splits) > 0 or bool(request.order)) and not split  # one figure has no order
    amounts = all(leaf.function or leaf.implied or adds_up(c, leaf) for leaf in every)
    mixed = any(leaf.function or leaf.implied for leaf in every)

    def settle(leaf: Measure) -> Measure:
        many = subject.facet is not None or c.world.joins.to_many(leaf.path or ())
        if leaf.function == "sum" and each and leaf.path == () and not (many or leaf.whole):
            return replace(leaf, function=None)
        if leaf.function is not None or not _is_amount(c, leaf):
            return leaf
        if not many and not leaf.whole and (each or not (amounts or split)):
            return leaf
        if c.floating("average"):
            return replace(leaf, function="average")
        summed = adds_up(c, leaf) and amounts and subject.limit.ranking is None
        summed = summed and (
            split or (each and many) or (mixed and (len(columns) == 1 or not subject.spoken))
        )
        return replace(leaf, function=leaf.implied or ("sum" if summed else None))

    if len(every) == 1 and every[0].function is None and _is_amount(c, every[0]) and not each:
        if c.floating("average"):
            return replace(request, columns=(replace(every[0], function="average"),))
        if c.floating("total"):
            return replace(request, columns=(replace(every[0], function="sum"),))
    return replace(request, columns=tuple(map_leaves(column, settle) for column in columns))


def _is_amount(c: Context, leaf: Measure) -> bool:
    """An hour of the day is a number, but "on average" is never said of it."""
    return is_number(c, leaf) and not (isinstance(leaf.value, Apply) and is_dated(c, leaf))


def _is_per_element(c: Context, request: Request) -> bool:
    subject = request.subject
    own = [column for column in request.columns if isinstance(column, Measure) and not column.path]
    if not (subject.spoken or subject.facet or any(identifies(c, column) for column in own)):
        return False
    split_further = not all(is_own(split, (), subject) for split in subject.limit.splits)
    if split_further and not subject.limit.ranking:
        return False
    return all(
        leaf.path is not None
        and (subject.facet is not None or c.world.joins.to_many(leaf.path))
        and all(is_own(split, leaf.path, subject) for split in leaf.thing.limit.splits)
        for column in asked_for(request)
        for leaf in leaves(column)
        if leaf.function and not leaf.whole
    )
