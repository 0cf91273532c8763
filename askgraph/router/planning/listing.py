"""Lays out a request with a row for each of its things."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Function,
    Get,
    Key,
    Members,
    Plan,
    Project,
    Rank,
    Sort,
)
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import adds_up, is_number
from askgraph.router.composing.conditions import attribute_of, behind
from askgraph.router.composing.limits import hoisted, limited, merge, narrowed
from askgraph.router.composing.linking import along
from askgraph.router.meaning.joins import back, joined, shared
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Condition,
    Head,
    Limit,
    Measure,
    Ordering,
    Quantity,
    Request,
    Split,
    Tally,
    Thing,
    bare,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import Grouping, with_limit
from askgraph.router.planning.requests import asked_for, identifies, is_own

_ENDS: tuple[Function, ...] = ("minimum", "maximum")


def listing(c: Context, request: Request) -> Project:
    request = _gathered(c, request)
    subject = request.subject
    ranking, splits = subject.limit.ranking, subject.limit.splits
    amounts = (Measure(x.key, x.key.facet) for x in splits if x.key.facet)
    require(not (ranking and any(adds_up(c, x) for x in amounts)), "'by' an amount ranks")
    if ranking and splits and (subject.facet or any(c.world.joins.to_many(s.path) for s in splits)):
        return _ranked_in_groups(c, request)
    if not ranking and splits:
        counted = [
            x.path or ()
            for t in subject.limit.clauses
            if isinstance(t, Tally)
            for x in leaves(t.quantity)
        ]
        require(
            not any(shared(path, split.path) for path in counted for split in splits),
            "the rows that are counted are not listed by a key",
        )
        # "Monthly litres" is no list of every row's.
        timed = any(isinstance(split.key.facet, Apply) for split in splits)
        figures_ = (x for each in request.columns for x in leaves(each))
        require(
            not (timed and all(x.value != THIS and is_number(c, x) for x in figures_)),
            "amounts by period are totals, not a list",
        )
        facets = {attribute_of(split.key.facet) for split in splits} - {None}
        asked = {attribute_of(x.value) for each in request.columns for x in leaves(each)}
        require(
            not (facets and asked <= facets and typed(c).has("periodic|'by")),
            "it splits itself",
        )
        keys = [
            Measure(bare(split.key), split.key.facet or THIS, path=split.path) for split in splits
        ]
        keys = [replace(key, thing=Thing(key.thing.type, spoken=False)) for key in keys]
        conditions = tuple(x for split in splits for x in sets.key_conditions(c, split))
        subject = limited(
            c, replace(subject, limit=replace(subject.limit, splits=())), Limit(conditions)
        )
        shown = {
            (x.path, x.thing.type)
            for x in request.columns
            if identifies(c, x) and isinstance(x, Measure)
        }
        keys = [key for key in keys if key.value != THIS or (key.path, key.thing.type) not in shown]
        by_key = request.order or tuple(Ordering(key) for key in keys[:1])
        request = Request(subject, (*keys, *request.columns), by_key, request.distinct)
    needs_groups = any(map(is_total, asked_for(request))) or any(
        x.joiner == "both" for x in subject.limit.conditions
    )
    if subject.facet is not None and sets.is_plain(subject) and not needs_groups:
        request = replace(request, subject=replace(subject, facet=None), distinct=True)
    request = _at_finest_grain(c, request)
    subject = request.subject
    of = sets.elements(c, subject)
    columns = list(dict.fromkeys(_column(c, subject, column) for column in request.columns))
    figures = [x for x in request.columns if is_total(x)] + (
        [ranking.by] if ranking and ranking.by else []
    )

    def sort(each: Ordering) -> Sort:
        first = (request.columns if each.alphabetical else [*figures, *request.columns])[0]
        return Sort(_sort_key(c, subject, each.by or first), each.descending)

    order = tuple(map(sort, request.order))
    distinct = request.distinct or _is_kind_of_value(c, request)
    if not distinct:
        columns = _with_context(c, request, of, columns, order)
    return Project(of, tuple(columns), order, distinct)


def _gathered(c: Context, request: Request) -> Request:
    """Moves to the subject what the columns' own modifiers say of it."""
    subject, columns = request.subject, []
    for column in asked_for(request):
        if isinstance(column, Measure) and column.function is None:
            head = Head(subject.type, spoken=False, grouped=subject.facet is not None)
            if column.thing.limit != NO_LIMIT:
                limit = along(c, head, column.path or (), replace(column.thing, facet=None))
                subject = limited(c, subject, replace(limit, head=None))
            column = replace(column, thing=Thing(column.thing.type, spoken=False))
        elif isinstance(column, Calculation) and not any(x.function for x in leaves(column)):
            # Arithmetic within a row: what is said of one side is said of the row.
            own = list(leaves(column))
            limits = {x.thing.limit for x in own} - {NO_LIMIT}
            if len({(x.thing.type, x.path) for x in own}) == 1 and len(limits) == 1:
                row = replace(own[0].thing, limit=limits.pop())
                said = along(c, Head(subject.type, spoken=False), own[0].path or (), row)
                subject = limited(c, subject, replace(said, head=None))
                column = map_leaves(column, lambda leaf: with_limit(leaf, NO_LIMIT))
        else:
            outer, column = hoisted(c, column, subject.facet is not None)
            subject = limited(c, subject, outer)
        columns.append(column)
    each = [split for split in subject.limit.splits if is_own(split, (), subject)]
    limit = replace(subject.limit, splits=tuple(s for s in subject.limit.splits if s not in each))
    for split in each:
        limit = merge(c, limit, split.key.limit)
    shown, keys = columns[: len(request.columns)], iter(columns[len(request.columns) :])
    order = tuple(replace(x, by=next(keys)) if x.by else x for x in request.order)
    return Request(replace(subject, limit=limit), tuple(shown), order, request.distinct)


def _at_finest_grain(c: Context, request: Request) -> Request:
    """Makes the subject the rows that the columns come from, so that they stay side by side."""
    subject = request.subject
    paths = [
        x.path or () for each in asked_for(request) for x in leaves(each) if x.function is None
    ]
    grains = [
        path[: max(at + 1 for at, hop in enumerate(path) if c.schema.to_many(hop))]
        for path in paths
        if c.world.joins.to_many(path)
    ]
    if not grains or subject.facet is not None:
        return request
    grain = max(grains, key=len)
    require(
        all(shared(each, grain) == len(each) for each in grains),
        "the columns come from unrelated rows",
    )
    require(not any(map(is_total, asked_for(request))), "a total cannot stand beside finer rows")
    up = back(grain)
    own = (Condition(()), *sets.conditions_of(c, subject))
    conditions = tuple(behind(c, up, each, bind=each.joiner not in ("and", "both")) for each in own)

    def moved(quantity: Quantity) -> Quantity:
        return map_leaves(quantity, lambda leaf: replace(leaf, path=joined(up, leaf.path or ())))

    columns = tuple(map(moved, request.columns))
    order = tuple(replace(each, by=each.by and moved(each.by)) for each in request.order)
    kinds = [
        c.world.shape(x.value or THIS, x.thing.type).kind for each in columns for x in leaves(each)
    ]
    distinct = request.distinct or all(kind in (None, "text") for kind in kinds)
    return Request(Thing(grain[-1].end, Limit(conditions), spoken=False), columns, order, distinct)


def _column(c: Context, subject: Thing, column: Quantity) -> Plan:
    own = isinstance(column, Measure) and not column.path and column.function is None
    if own and subject.facet is not None and getattr(column, "value", None) == subject.facet:
        return Key(THIS)
    plan = sets.value_for(c, column, sets.rows_of(subject))
    if isinstance(plan, Apply) and plan.operator == "day" and subject.facet is None:
        words = typed(c).whole  # "the date when" is the cell as it is stored
        if words.has("the 'date|'dates") and not words.has("'day|'days|periodic"):
            return plan.operands[0]
    return plan


def _sort_key(c: Context, subject: Thing, column: Quantity) -> Plan:
    """Entities are sorted by their names."""
    plan = _column(c, subject, column)
    if isinstance(column, Measure) and column.value == THIS:
        naming = c.schema.by_name[column.thing.type].naming
        return Get(plan, naming) if naming else plan
    return plan


def _is_kind_of_value(c: Context, request: Request) -> bool:
    """ "The countries of the suppliers" names each country once."""
    column = request.columns[0]
    if len(request.columns) > 1 or request.order or not isinstance(column, Measure):
        return False
    if not sets.is_plain(request.subject) or is_named(request.subject):
        return False
    found = c.world.shape(column.value or THIS, column.thing.type)
    repeats = found.kind == "text" and not (found.attribute and found.attribute.unique)
    return (bool(column.path) and identifies(c, column)) or (repeats and not identifies(c, column))


def _with_context(
    c: Context, request: Request, of: Plan, columns: list[Plan], order: tuple[Sort, ...]
) -> list[Plan]:
    """Adds whose row each is, and the value that it was ranked or sorted by."""
    subject = request.subject
    before = [key for key in of.within if key not in columns] if isinstance(of, Rank) else []
    told = any(identifies(c, column) for column in request.columns)
    single = is_named(subject) and not any(each.parts for each in subject.limit.conditions)
    telling = c.schema.by_name[subject.type].naming or isinstance(request.columns[0], Calculation)
    if subject.facet is not None:
        before += [] if Key(THIS) in columns else [Key(THIS)]
    elif telling and not told and not single:
        before.append(THIS)
    by = [of.by] if isinstance(of, Rank) else [sort.by for sort in order[:1]]
    after = [each for each in by if each not in columns and each not in before]
    if by and by[0] in [Aggregate(end, Members(THIS), subject.facet) for end in _ENDS]:
        after = []  # values that are ranked by themselves
    return [*before, *columns, *after]


def _ranked_in_groups(c: Context, request: Request) -> Project:
    """ "The best seller in each year": ranks pairs of a key and a thing within the key."""
    subject = request.subject
    ranking = subject.limit.ranking
    if ranking is None or ranking.by is None or not is_total(ranking.by):
        decline("groups can only be ranked by a total")
    key = replace(subject, limit=replace(subject.limit, ranking=None, splits=()))

    def split(leaf: Measure) -> Measure:
        up = back(leaf.path or ())
        splits = [replace(each, path=joined(up, each.path)) for each in subject.limit.splits]
        return narrowed(c, leaf, Limit(splits=(*splits, Split(up, key))))

    by = map_leaves(ranking.by, split)
    grouping = Grouping(c, [by])
    *within, own = grouping.keys
    value = grouping.value(by)
    of = Rank(grouping.of, value, ranking.descending, ranking.count, ranking.nth, tuple(within))
    columns = []
    for column in request.columns:
        if not isinstance(column, Measure):
            decline("arithmetic cannot stand beside a ranking in groups")
        if column.function is not None:
            require(
                value == grouping.value(map_leaves(column, split)),
                "the total shown is not the one ranked by",
            )
        elif subject.facet is not None:
            require(column.value == subject.facet, "the column is not the value that is ranked")
            columns.append(own)
        else:
            require(
                not c.world.joins.to_many(column.path or ()),
                "the column has several values for one thing",
            )
            columns.append(sets.value_for(c, column, own))
    require(not request.order, "a ranking in groups cannot be sorted")
    return Project(of, (*within, *columns, value))
