"""Puts together what several modifiers say of one head."""

from collections.abc import Callable, Sequence

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Get, walk
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.conditions import about_two_rows, attribute_of, behind, negation
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, joined, shared
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Limit,
    Logic,
    Measure,
    Quantity,
    Ranking,
    Split,
    Tally,
    Thing,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.typed import typed


def limited(c: Context, thing: Thing, limit: Limit) -> Thing:
    merged = merge(c, thing.limit, _without_origin(c, thing, limit))
    role = thing.role
    told = [x.path[:1] for x in limit.conditions if x.pinned and x.where]
    if role and (role.back(),) in told:
        role = None  # "the manager of Ann" is now just someone
    if limit.head is None:
        return replace(thing, limit=merged, role=role)
    head = limit.head
    return replace(
        thing,
        limit=merged,
        role=head.role,
        spoken=True,
        plural=head.plural,
        quantifier=head.quantifier,
    )


def narrowed(c: Context, measure: Measure, limit: Limit) -> Measure:
    return replace(measure, thing=limited(c, measure.thing, limit))


def _without_origin(c: Context, thing: Thing, limit: Limit) -> Limit:
    """After "other" or "also", a path does not come back to the entity that it started from."""
    origins = [
        Condition((), negation(each.where))
        for each in limit.conditions
        if each.named and each.where and each.path and each.path[-1].end == thing.type
    ]
    if origins and thing.facet is None and (c.floating("other") or c.floating("also")):
        # Someone's "co-" is not one step up or down from them.
        if typed(c).whole.has("co"):
            require(
                all(len(x.path) != 1 for x in limit.conditions if x.named),
                'a "co-" is not one step from the person',
            )
        return replace(limit, conditions=(*limit.conditions, *origins))
    return limit


def merge(c: Context, first: Limit, second: Limit) -> Limit:
    """Both limits. What one counts or ranks by is narrowed by the other's loose conditions."""
    if first == NO_LIMIT or second == NO_LIMIT:
        one = second if first == NO_LIMIT else first
        if not (one.conditions and (one.clauses or one.ranking)):
            return one if one.head is None else replace(one, head=None)
    c.charge(costs.UNUSUAL * (_is_lopsided(first, second) or _is_lopsided(second, first)))
    timed = {each.path for each in first.conditions if each.period}
    c.charge(costs.UNUSUAL * any(each.period and each.path in timed for each in second.conditions))
    if any(map(_is_clause, first.conditions)) and any(map(_is_clause, second.conditions)):
        hops = {each.path[:1] for each in first.conditions if _is_clause(each)}
        inside = tuple(each for each in first.conditions if each.firm and each.path[:1] in hops)
        rest = tuple(each for each in first.conditions if each not in inside)
        own = Logic("and", (Limit(inside),))
        first = replace(first, conditions=rest, clauses=(*first.clauses, own))
    elif _mentions(c, first) & _mentions(c, second):
        own = Logic("and", (Limit(first.conditions),))
        first = replace(first, conditions=(), clauses=(*first.clauses, own))
    first, later = _absorb(c, first, second.conditions)
    second, earlier = _absorb(c, second, first.conditions)
    return Limit(
        tuple(dict.fromkeys((*earlier, *later))),
        first.clauses + second.clauses,
        _one_ranking(first.ranking, second.ranking),
        tuple(dict.fromkeys(first.splits + second.splits)),
    )


def _is_lopsided(either: Limit, more: Limit) -> bool:
    """In "autumn 2024 or spring 2025", the last year is not said of both sides."""
    sides = [(x.path, x.parts) for x in either.conditions if x.parts]
    for path, parts in sides:
        read = [{x.attribute for x in walk(part) if isinstance(x, Get)} for part in parts]
        some = set.union(*read) - set.intersection(*read)
        if any(x.path == path and attribute_of(x.where) in some for x in more.conditions):
            return True
    return False


def _mentions(c: Context, limit: Limit) -> set[Hops]:
    """The paths to things that were spoken of. Two mentions of one type are two rows."""
    paths = {each.path[: each.pinned] for each in limit.conditions if each.pinned}
    return set(filter(c.world.joins.to_many, paths))


def _is_clause(condition: Condition) -> bool:
    return condition.firm and (condition.where is not None or condition.pinned is not None)


def _one_ranking(first: Ranking | None, second: Ranking | None) -> Ranking | None:
    if first is None or second is None:
        return first or second
    if first.by is not None or (second.by is None and first.vague and first.count == 1):
        first, second = second, first
    require(first.by is None and second.count == 1, "there are two rankings")
    return replace(second, count=first.count, nth=first.nth)


def _absorb(
    c: Context, limit: Limit, conditions: Sequence[Condition]
) -> tuple[Limit, list[Condition]]:
    taken: set[Condition] = set()

    def narrow(leaf: Measure) -> Measure:
        path = leaf.path or ()
        inside = [
            each
            for each in conditions
            if not each.firm and c.world.joins.to_many(path[: shared(path, each.path)])
        ]
        taken.update(inside)
        moved = tuple(replace(behind(c, back(path), x, bind=True), pinned=None) for x in inside)
        return narrowed(c, leaf, Limit(moved)) if moved else leaf

    if conditions and (limit.clauses or limit.ranking):
        limit = _map_quantities(limit, narrow)
    return limit, [each for each in conditions if each not in taken]


def _map_quantities(limit: Limit, change: Callable[[Measure], Quantity]) -> Limit:
    clauses = tuple(
        replace(each, quantity=map_leaves(each.quantity, change))
        if isinstance(each, Tally)
        else each
        for each in limit.clauses
    )
    ranking = limit.ranking
    if ranking and ranking.by:
        ranking = replace(ranking, by=map_leaves(ranking.by, change))
    return replace(limit, clauses=clauses, ranking=ranking)


def lifted(c: Context, path: Hops, limit: Limit) -> Limit:
    """What was said of a verb's event, as said of the head that the path leads from."""
    limit = _map_quantities(limit, lambda leaf: replace(leaf, path=joined(path, leaf.path or ())))
    event = tuple(behind(c, path, each) for each in (Condition(()), *limit.conditions) if path)
    conditions = event or limit.conditions
    splits = tuple(replace(each, path=joined(path, each.path)) for each in limit.splits)
    logic = [each for each in limit.clauses if isinstance(each, Logic)]
    tallies = tuple(each for each in limit.clauses if isinstance(each, Tally))
    if logic and path:
        # "Bought no tea in May": the rest of the clause is inside the negation.
        def inside(one: Limit) -> Limit:
            return lifted(c, path, replace(one, conditions=one.conditions + limit.conditions))

        logic = [replace(each, limits=tuple(map(inside, each.limits))) for each in logic]
        conditions = ()
    return merge(c, Limit((), (*tallies, *logic), limit.ranking, splits), Limit(conditions))


def firm(limit: Limit) -> Limit:
    return replace(limit, conditions=tuple(replace(each, firm=True) for each in limit.conditions))


def alone(limit: Limit) -> Limit:
    """The limit, checked to be something that an element satisfies or does not."""
    require(
        limit.ranking is None and not limit.splits and (limit.conditions or limit.clauses),
        "a ranking or a split is neither true nor false",
    )
    return replace(limit, head=None)


def joined_by(opener: str | None, word: str) -> str:
    """What "both ... and", "neither ... nor" or a lone conjunction comes to."""
    require((opener == "neither") == (word == "nor"), "'neither' and 'nor' go together")
    return word if word in ("or", "nor") else "both" if opener == "both" else "and"


def coordinated(c: Context, first: Limit, joiner: str, second: Limit, grouped: bool) -> Limit:
    """Two modifiers joined by "and", "both", "or" or "nor"."""
    if joiner == "nor":
        return Limit(clauses=tuple(Logic("not", (alone(each),)) for each in (first, second)))
    if joiner == "or":
        return Limit(clauses=(Logic("or", (alone(first), alone(second))),))
    require(not (first.head and second.head), "both sides name the head")
    require(not (first.ranking and second.ranking), "two rankings pick out different things")
    if len(sides := first.conditions + second.conditions) == 2 and sides[0].path == sides[1].path:
        apart = about_two_rows([each.where for each in sides if each.where])
        if apart and not (grouped or first.clauses or second.clauses):
            return Limit((replace(apart, path=sides[0].path),))
    paths = {(), *(each.path for each in first.conditions)}
    nothing_more = all(x.where is None and x.path in paths for x in second.conditions)
    c.charge(costs.LOOSE * (joiner == "both" and nothing_more and not second.clauses))
    clashes = [
        one.path
        for one in first.conditions
        for other in second.conditions
        if one.path == other.path and _same_subject(one, other, grouped or bool(one.path))
    ]
    many = grouped or any(map(c.world.joins.to_many, clashes))
    if clashes and not many:
        decline("one row cannot have both values")
    denied = [
        x
        for each in second.clauses
        if isinstance(each, Logic) and each.operator == "not"
        for x in each.limits[0].conditions
    ]
    # One row cannot have both values, so "but not" must be about other rows.
    idle = any(
        x.path == y.path and not c.world.joins.to_many(x.path) and _same_subject(x, y, False)
        for x in first.conditions
        for y in denied
    )
    require(grouped or not idle, '"but not" would rule nothing out')
    own = any(each.pinned or each.firm for each in (*first.conditions, *second.conditions))
    counted = first.clauses or second.clauses
    # Of a value that many rows have, two clauses need not be about one row.
    each = joiner == "both" or (grouped and own)
    if first.ranking or second.ranking or not (clashes or counted or each):
        merged = merge(c, firm(first), firm(second)) if own else merge(c, first, second)
        return replace(merged, head=first.head)
    return Limit(clauses=(Logic("and", (alone(first), alone(second))),))


def _same_subject(one: Condition, other: Condition, ranges_too: bool) -> bool:
    """Whether the two test one attribute, so can hardly be about one row."""
    name = attribute_of(one.where)
    if one == other or name is None or name != attribute_of(other.where):
        return False
    operators = {getattr(each.where, "operator", "") for each in (one, other)}
    return ranges_too or operators <= {"=", "between"}


def _is_per_row(leaf: Measure, split: Split) -> bool:
    """ "The average cost per run" is just the average cost of the runs."""
    own = not split.path and split.key.facet is None and split.key.limit == NO_LIMIT
    return own and split.rate and leaf.function == "average"


def hoisted(c: Context, quantity: Quantity, grouped: bool) -> tuple[Limit, Quantity]:
    """Takes out of a quantity what is really about the head that it is read for."""
    splits = [
        replace(split, path=joined(leaf.path or (), split.path))
        for leaf in leaves(quantity)
        for split in leaf.thing.limit.splits
        if not _is_per_row(leaf, split)
    ]
    outer = Limit(splits=tuple(dict.fromkeys(splits)))

    def unsplit(leaf: Measure) -> Measure:
        return replace(leaf, thing=replace(leaf.thing, limit=replace(leaf.thing.limit, splits=())))

    quantity = map_leaves(quantity, unsplit)
    if not isinstance(quantity, Measure) or grouped or quantity.thing.limit.ranking:
        return outer, quantity
    path, own = quantity.path or (), quantity.thing.limit
    moved = {each: behind(c, path, each) for each in own.conditions}
    single = not c.world.joins.to_many(path)
    leaving = {
        old: new
        for old, new in moved.items()
        if single or (new.where is not None and not shared(path, new.path))
    }
    staying = replace(own, conditions=tuple(x for x in own.conditions if x not in leaving))
    quantity = replace(quantity, thing=replace(quantity.thing, limit=staying))
    return replace(outer, conditions=tuple(leaving.values())), quantity


def itself(thing: Thing) -> Measure:
    """The column that shows the thing."""
    return Measure(Thing(thing.type, spoken=False), thing.facet or THIS, path=())
