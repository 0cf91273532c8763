"""The rows that join an answer to what a question says of it: the lines of an order for Matcha."""

from collections.abc import Iterator

from askgraph.reasoning.algebra.plan import (
    THIS,
    Apply,
    Combine,
    Filter,
    Follow,
    Get,
    Plan,
    is_closed,
    map_free,
)
from askgraph.reasoning.algebra.shapes import TESTS
from askgraph.reasoning.scopes import distributes, exists, restrict, substitute


def linking(plan: Plan, kept: Plan) -> Iterator[Plan]:
    """Closed sets of the rows through which the elements of `kept` pass a test, or get a value.

    A row that holds a reference is cited for itself, so these are the rows that refer back.
    """
    if is_closed(plan):
        return
    match plan:
        case Apply("and" | "or" | "exists", operands):
            for each in operands:
                yield from linking(each, kept)
        case Apply(test, operands) if test in TESTS:
            own = [each for each in operands if not is_closed(each)]
            if len(own) == 1 and (rows := _last_referrers(own[0])) and distributes(rows):
                passing = Apply(test, tuple(_from(rows, each) for each in operands))
                yield from linking(restrict(rows, passing), kept)
        case Combine("union", left, right):
            yield from linking(left, kept)
            yield from linking(right, kept)
        case _ if (rows := _last_referrers(plan)) and distributes(plan):
            onward = _from(rows, plan)
            rows = restrict(rows, exists(onward)) if _narrows(onward) else rows
            yield from _chain(rows, kept)
        case Filter(_, where) if distributes(plan):
            yield from linking(where, substitute(plan, kept))


def _chain(rows: Plan, kept: Plan) -> Iterator[Plan]:
    """The rows, those on the way to them, and those that their own tests go through."""
    hop = rows
    while isinstance(hop, Filter):
        hop = hop.of
    assert isinstance(hop, Follow)
    if earlier := _last_referrers(hop.of):
        yield from _chain(restrict(earlier, exists(_from(earlier, rows))), kept)
        return
    yield substitute(rows, kept)
    if isinstance(rows, Filter):
        yield from linking(rows.where, substitute(rows, kept))


def _last_referrers(path: Plan) -> Plan | None:
    """The part of a path from the current element up to its last hop against a relation."""
    match path:
        case Follow(_, hop, False) if hop.inverse:
            return path
        case Filter(of):
            found = _last_referrers(of)
            return path if found == of else found
        case Follow(of, _, False) | Get(of):
            return _last_referrers(of)
    return None


def _from(start: Plan, path: Plan) -> Plan:
    """The rest of the path, from the elements of a part of it."""
    return THIS if path == start else map_free(path, lambda part: _from(start, part))


def _narrows(path: Plan) -> bool:
    return isinstance(path, Filter) or (isinstance(path, Follow | Get) and _narrows(path.of))
