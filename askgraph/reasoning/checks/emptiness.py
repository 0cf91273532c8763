"""Names the condition that left a result with no rows, or with nothing but zeros."""

from collections.abc import Iterator

from askgraph.reasoning.algebra.plan import (
    Aggregate,
    All,
    Apply,
    Combine,
    Filter,
    Follow,
    Plan,
    Project,
    Rank,
    free_parts,
)
from askgraph.reasoning.engine import Inquiry, Table, count, together
from askgraph.reasoning.outcome import Note
from askgraph.reasoning.scopes import conjuncts, lift, restrict
from askgraph.reasoning.wording import Wording


def emptied(query: Project, result: Table, wording: Wording) -> Inquiry[list[Note]]:
    for source in dict.fromkeys(_sources(query, result)):
        if not (yield from count(source)) and (message := (yield from _cause(source, wording))):
            return [Note("empty", message)]
    return []


def _sources(query: Project, result: Table) -> Iterator[Plan]:
    """The closed sets whose being empty would account for the result."""
    if query.of is not None and not result.count:
        yield query.of
        return
    for place, column in enumerate(() if isinstance(query.of, Rank) else query.columns):
        if all(row[place] is None or row[place] == 0 for row in result.rows):
            yield from filter(None, (lift(rows, query.of) for rows in _totalled(column)))


def _totalled(plan: Plan) -> Iterator[Plan]:
    if isinstance(plan, Aggregate):
        yield plan.of
    elif isinstance(plan, Apply) and plan.operator == "exists":
        yield plan.operands[0]
    elif isinstance(plan, Apply) and plan.operator in ("percent", "/"):
        yield from _totalled(plan.operands[0])


def _cause(empty: Plan, wording: Wording) -> Inquiry[str | None]:
    """Goes inwards from an empty set, to the first step that was given something."""
    if isinstance(empty, All):
        return f"The data holds no {wording.counted(empty, True)}."
    source = next(free_parts(empty), None)
    if source is None:
        return None
    if not (yield from count(source)):
        return (yield from _cause(source, wording))
    if isinstance(empty, Filter):
        return (yield from _condition(source, conjuncts(empty.where), wording))
    return _none(empty, wording) if isinstance(empty, Follow | Combine) else None


def _condition(source: Plan, tests: list[Plan], wording: Wording) -> Inquiry[str]:
    """One test that nothing passes, or else the first that the rest of the rows fail."""
    alone = [restrict(source, test) for test in tests]
    sizes = yield from together(map(count, alone))
    if 0 in sizes:
        return _none(alone[sizes.index(0)], wording)
    so_far = [restrict(source, *tests[:end]) for end in range(1, len(tests) + 1)]
    sizes = yield from together(map(count, so_far))
    last = sizes.index(0)
    left = sizes[last - 1]
    before, after = wording.counted(so_far[last - 1], left > 1), wording.counted(alone[last], True)
    return f"There {'are' if left > 1 else 'is'} {left:,} {before}, but that leaves no {after}."


def _none(rows: Plan, wording: Wording) -> str:
    return f"There are no {wording.counted(rows, True)}."
