"""Lays out a request for totals: one row of them, or a row for each group."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get, Plan, Project, Sort
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import is_dated, is_number
from askgraph.router.composing.conditions import at, attribute_of, behind, follow
from askgraph.router.composing.limits import merge, narrowed
from askgraph.router.composing.linking import along
from askgraph.router.meaning.joins import back, end_of, joined
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Split,
    Thing,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.planning.grouping import Grouping, splits_in, with_limit
from askgraph.router.planning.rates import is_of_totals
from askgraph.router.planning.requests import asked_for, identifies


def of_subject(c: Context, subject: Thing, leaf: Measure) -> Measure:
    """The total over the whole subject, where the leaf had been read for each element."""
    if leaf.path is None or subject.limit == NO_LIMIT:
        return leaf
    head = Head(leaf.thing.type, spoken=False)
    return narrowed(c, leaf, replace(along(c, head, back(leaf.path), subject), head=None))


def _once_for_each(c: Context, leaf: Measure) -> Measure:
    """ "The average fee of the members" reads a plan's fee once for each member on it.

    A total may be meant either way, so both are readings.
    """
    thing = leaf.thing
    if thing.spoken or leaf.implied or leaf.value is None or not sets.is_plain(thing):
        return leaf
    paths = [
        x.path[: x.pinned]
        for x in thing.limit.conditions
        if x.pinned and not (x.named and x.pinned == len(x.path))
    ]
    # Through a link, as from a grade to the students who got it, it is read once for each link.
    paths = [x[:1] if x[0].end in c.world.joins.links else x for x in paths]
    paths = [x for x in paths if c.world.joins.owns(x)]
    if not paths or leaf.function in (None, "count", "minimum", "maximum", "correlation"):
        return leaf
    if leaf.function == "sum" and c.choose([False, True]):
        return leaf
    up = back(paths[0])
    conditions = tuple(behind(c, up, each, bind=True) for each in thing.limit.conditions)
    splits = tuple(replace(each, path=joined(up, each.path)) for each in thing.limit.splits)
    rows = Thing(up[0].start, Limit(conditions, splits=splits))
    path = None if leaf.path is None else joined(leaf.path, paths[0])
    return replace(leaf, thing=rows, value=at(leaf.value, follow(c, THIS, up)), path=path)


def _apart(c: Context, leaf: Measure) -> Measure:
    """ "A versus B" gives a row for each."""
    limit = leaf.thing.limit
    for each in limit.conditions:
        # The average for A and B is one for each. Their total, or a split of it, is of both.
        listed = each.joiner == "and" and not c.world.joins.to_many(each.path) and not leaf.whole
        listed = (
            listed
            and not limit.splits
            and not c.floating("total")
            and (
                leaf.function not in ("sum", "count")
                or bool(leaf.implied)
                or _lists_every_value(c, end_of(each.path, leaf.thing.type), each)
            )
        )
        if (each.joiner == "versus" or listed) and each.key is not None:
            owner = end_of(each.path, leaf.thing.type)
            own = Limit((Condition((), each.where),))
            key = Thing(owner, own, facet=None if each.key == THIS else each.key)
            rest = tuple(other for other in limit.conditions if other != each)
            splits = (Split(each.path, key), *limit.splits)
            return with_limit(leaf, replace(limit, conditions=rest, splits=splits))
    return leaf


def _lists_every_value(c: Context, owner: str, condition: Condition) -> bool:
    """ "Male and female" would say nothing if they were counted together."""
    name = attribute_of(condition.key) if isinstance(condition.key, Get) else None
    return name is not None and len(c.world.lookup.few_values(owner, name)) == len(condition.parts)


def totals_of(c: Context, request: Request) -> Project:
    subject = request.subject
    plain = [column for column in request.columns if not is_total(column)]

    def prepared(leaf: Measure) -> Measure:
        leaf = _apart(c, _once_for_each(c, of_subject(c, subject, leaf)))
        middling = leaf.function not in (None, "sum", "count", "minimum", "maximum", "correlation")
        require(not (middling and is_of_totals(c, leaf)), "it is taken over the groups' totals")
        splits = leaf.thing.limit.splits
        own = [split for split in splits if not split.path and split.key.facet is None]
        limit = replace(leaf.thing.limit, splits=tuple(s for s in splits if s not in own))
        for split in own:  # "the average freight per order"
            require(
                leaf.function not in ("count", "sum"), "a count or a sum for each row says nothing"
            )
            require(not c.world.repeated_id(leaf.thing.type), "several rows make one thing")
            limit = merge(c, limit, split.key.limit)
        leaf = with_limit(leaf, limit)
        for column in plain if not leaf.whole else ():
            leaf = _keyed_by(c, leaf, column)
        return leaf

    totals = {each: map_leaves(each, prepared) for each in asked_for(request) if is_total(each)}
    if not splits_in(list(totals.values())):
        require(
            not plain and not request.order, "one row of totals has no plain column and no order"
        )
        return Project(None, tuple(sets.closed(c, totals[column]) for column in request.columns))
    grouping = Grouping(c, list(totals.values()))
    fact = next(leaf for each in totals.values() for leaf in leaves(each) if not leaf.whole)

    def plan(quantity: Quantity) -> Plan:
        if is_total(quantity):
            return grouping.value(totals[quantity])
        found = _of_key(c, fact, quantity)
        if found is None:
            return _total_of(quantity, totals, grouping)
        return at(found[1], grouping.keys[grouping.things.index(found[0].key)])

    columns = [plan(column) for column in request.columns]
    columns += [plan(each) for each in totals if each not in request.columns]
    told = {found[0].key for x in plain if identifies(c, x) and (found := _of_key(c, fact, x))}
    keys = [k for k, t in zip(grouping.keys, grouping.things, strict=True) if t not in told]
    columns = list(dict.fromkeys([*(key for key in keys if key not in columns), *columns]))
    order = tuple(
        Sort(
            plan(each.by)
            if each.by
            else (columns[0] if each.alphabetical else plan(next(iter(totals)))),
            each.descending,
        )
        for each in request.order
    )
    return Project(grouping.of, tuple(columns), order)


def _total_of(quantity: Quantity, totals: dict[Quantity, Quantity], grouping: Grouping) -> Plan:
    """ "Sorted by revenue", where the revenue is one of the totals."""
    value = getattr(quantity, "value", None)
    same = [each for said, each in totals.items() if getattr(said, "value", THIS) == value]
    require(len(same) == 1, "it is not just one of the totals")
    return grouping.value(same[0])


def _of_key(c: Context, fact: Measure, column: Quantity) -> tuple[Split, Plan] | None:
    """The key that settles a plain column, and the column as a plan of that key."""
    if not isinstance(column, Measure) or column.value is None:
        return None
    path = joined(back(fact.path or ()), column.path or ())
    link = c.world.references.get((column.thing.type, attribute_of(column.value) or ""))
    for split in fact.thing.limit.splits:
        if link and split.path == joined(path, (link.hop,)) and len(link.columns) == 1:
            key = Get(THIS, link.target_columns[0])
            if split.key.facet in (None, key):
                return split, key if split.key.facet is None else THIS
        own = c.world.references.get((split.key.type, attribute_of(split.key.facet) or ""))
        code = Get(THIS, own.target_columns[0]) if own and (*split.path, own.hop) == path else None
        if column.value == code:
            return split, THIS
        if split.key.facet == column.value and split.path == path:
            return split, THIS
        rest = joined(back(split.path), path)
        if split.key.facet is None and not c.world.joins.to_many(rest):
            return split, at(column.value, follow(c, THIS, rest))
    return None


def _keyed_by(c: Context, leaf: Measure, column: Quantity) -> Measure:
    """A plain column beside a total splits it: "each city and its number of shops"."""
    if not isinstance(column, Measure) or leaf.path is None or isinstance(column.value, Apply):
        decline("the column cannot split the total")
    path = joined(back(leaf.path), column.path or ())
    own = along(c, Head(leaf.thing.type, spoken=False), path, replace(column.thing, facet=None))
    if column.thing.limit != NO_LIMIT:
        leaf = narrowed(c, leaf, replace(own, head=None))
    if _of_key(c, leaf, column) is not None:
        return leaf
    if is_number(c, column) and not is_dated(c, column):  # a price is no key, though a year is
        require(
            not c.world.is_continuous(column.thing.type, attribute_of(column.value)),
            "a continuous number is no key",
        )
    require(
        not (column.generic and leaf.thing.limit.splits), "the column belongs to the key"
    )  # "its name" is the key's
    entity = identifies(c, column) and bool(path)
    if leaf.value is None and column.value != THIS and not c.world.joins.to_many(back(path)):
        entity = False  # each would count just one
    require(entity or column.value != THIS, "the thing itself cannot split its own total")
    require(
        entity or not (identifies(c, column) and leaf.function != "count"),
        "a name would put each row in a group alone",
    )
    key = Thing(column.thing.type, facet=None if entity else column.value)
    return narrowed(c, leaf, Limit(splits=(Split(path, key),)))
