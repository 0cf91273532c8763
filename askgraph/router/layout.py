"""Turns a request into a query: a list of things, a row of totals, or a row for each group."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import THIS, Apply, Get, Key, Plan, Project, Rank, Sort
from askgraph.retrieval.verbs import Route
from askgraph.router import sets
from askgraph.router.conditions import at, attribute_of, behind, follow
from askgraph.router.context import Context, decline, require
from askgraph.router.grouping import Grouping, splits_in, with_limit
from askgraph.router.joins import back, joined, shared
from askgraph.router.limits import hoisted, limited, merge, narrowed
from askgraph.router.linking import along
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Condition,
    Limit,
    Measure,
    Ordering,
    Quantity,
    Request,
    Site,
    Split,
    Thing,
    bare,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.traits import adds_up, is_number


def layout(c: Context, request: Request) -> Project:
    request = _settled(c, request)
    totals = [column for column in request.columns if is_total(column)]
    if not totals or (len(totals) < len(request.columns) and _is_per_element(c, request)):
        return _listing(c, request)
    return _totals(c, request)


def _is_own(split: Split, path: Route | None, subject: Thing) -> bool:
    """Whether "for each" only says again that each element of the subject has a row."""
    return not joined(path or (), split.path) and split.key.facet == subject.facet


def _settled(c: Context, request: Request) -> Request:
    """Adds up the amounts that are asked for as amounts, and not as each row's own."""
    subject, columns = request.subject, request.columns
    every = [leaf for column in columns for leaf in leaves(column)]
    splits = [(split, ()) for split in subject.limit.splits]
    splits += [(split, leaf.path or ()) for leaf in every for split in leaf.thing.limit.splits]
    split = any(not _is_own(each, path, subject) for each, path in splits)
    each = len(splits) > 0 and not split
    amounts = all(leaf.function or leaf.implied or adds_up(c, leaf) for leaf in every)
    mixed = any(leaf.function or leaf.implied for leaf in every)

    def settle(leaf: Measure) -> Measure:
        if leaf.function is not None or not is_number(c, leaf):
            return leaf
        many = subject.facet is not None or c.world.joins.to_many(leaf.path or ())
        if not many and not leaf.whole and (each or not (amounts or split)):
            return leaf
        if c.floating("average"):
            return replace(leaf, function="average")
        summed = adds_up(c, leaf) and amounts and subject.limit.ranking is None
        summed = summed and (split or (each and many) or (mixed and len(columns) == 1))
        return replace(leaf, function=leaf.implied or ("sum" if summed else None))

    if len(every) == 1 and every[0].function is None and is_number(c, every[0]) and not each:
        if c.floating("average"):
            return replace(request, columns=(replace(every[0], function="average"),))
        if c.floating("total"):
            return replace(request, columns=(replace(every[0], function="sum"),))
    return replace(request, columns=tuple(map_leaves(column, settle) for column in columns))


def identifies(c: Context, column: Quantity) -> bool:
    if not isinstance(column, Measure) or column.function is not None:
        return False
    entity, name = c.schema.by_name[column.thing.type], attribute_of(column.value)
    if name is None or not isinstance(column.value, Get):
        return column.value == THIS
    keyed = entity.by_name[name].unique and entity.by_name[name].identifier
    return keyed or name in (entity.naming, *entity.name_parts) or (name,) == entity.key


def _is_per_element(c: Context, request: Request) -> bool:
    subject = request.subject
    own = [column for column in request.columns if isinstance(column, Measure) and not column.path]
    if not (subject.spoken or subject.facet or any(identifies(c, column) for column in own)):
        return False
    if not all(_is_own(split, (), subject) for split in subject.limit.splits) and not subject.limit.ranking:
        return False
    return all(
        leaf.path is not None
        and (subject.facet is not None or c.world.joins.to_many(leaf.path))
        and all(_is_own(split, leaf.path, subject) for split in leaf.thing.limit.splits)
        for column in request.columns
        for leaf in leaves(column)
        if leaf.function and not leaf.whole
    )


def _listing(c: Context, request: Request) -> Project:
    request = _gathered(c, request)
    subject = request.subject
    ranking, splits = subject.limit.ranking, subject.limit.splits
    if ranking and splits and (subject.facet or any(c.world.joins.to_many(s.path) for s in splits)):
        return _ranked_in_groups(c, request)
    if not ranking and splits:
        keys = [Measure(bare(split.key), split.key.facet or THIS, path=split.path) for split in splits]
        keys = [replace(key, thing=Thing(key.thing.type, spoken=False)) for key in keys]
        conditions = tuple(x for split in splits for x in sets.key_conditions(c, split))
        subject = limited(c, replace(subject, limit=replace(subject.limit, splits=())), Limit(conditions))
        shown = {(x.path, x.thing.type) for x in request.columns if identifies(c, x) and isinstance(x, Measure)}
        keys = [key for key in keys if key.value != THIS or (key.path, key.thing.type) not in shown]
        order = request.order or (Ordering(keys[0]),) if keys else request.order
        request = Request(subject, (*keys, *request.columns), order, request.distinct)
    if subject.facet is not None and sets.is_plain(subject) and not any(map(is_total, _asked(request))):
        if not any(each.joiner == "both" for each in subject.limit.conditions):
            request = replace(request, subject=replace(subject, facet=None), distinct=True)
    request = _at_finest_grain(c, request)
    subject = request.subject
    of = sets.elements(c, subject)
    columns = list(dict.fromkeys(_column(c, subject, column) for column in request.columns))
    order = tuple(
        Sort(_sort_key(c, subject, each.by or request.columns[0]), each.descending)
        for each in request.order
    )
    distinct = request.distinct or _is_kind_of_value(c, request)
    if not distinct:
        columns = _with_context(c, request, of, columns, order)
    return Project(of, tuple(columns), order, distinct)


def _asked(request: Request) -> list[Quantity]:
    return [*request.columns, *(each.by for each in request.order if each.by)]


def _gathered(c: Context, request: Request) -> Request:
    """Moves to the subject what the columns' own modifiers say of it."""
    subject, columns = request.subject, []
    for column in request.columns:
        if isinstance(column, Measure) and column.function is None:
            site = Site(subject.type, spoken=False, grouped=subject.facet is not None)
            if column.thing.limit != NO_LIMIT:
                limit = along(c, site, column.path or (), replace(column.thing, facet=None))
                subject = limited(c, subject, replace(limit, head=None))
            column = replace(column, thing=Thing(column.thing.type, spoken=False))
        elif isinstance(column, Calculation) and not any(x.function for x in leaves(column)):
            # Arithmetic within a row: what is said of one side is said of the row.
            own = list(leaves(column))
            if len({(x.thing.type, x.path) for x in own}) == 1 and len({x.thing.limit for x in own} - {NO_LIMIT}) == 1:
                limit = next(x.thing.limit for x in own if x.thing.limit != NO_LIMIT)
                said = along(c, Site(subject.type, spoken=False), own[0].path or (), replace(own[0].thing, limit=limit))
                subject = limited(c, subject, replace(said, head=None))
                column = map_leaves(column, lambda leaf: with_limit(leaf, NO_LIMIT))
        else:
            outer, column = hoisted(c, column, subject.facet is not None)
            subject = limited(c, subject, outer)
        columns.append(column)
    own = [split for split in subject.limit.splits if _is_own(split, (), subject)]
    limit = replace(subject.limit, splits=tuple(s for s in subject.limit.splits if s not in own))
    for split in own:
        limit = merge(c, limit, split.key.limit)
    return replace(request, subject=replace(subject, limit=limit), columns=tuple(columns))


def _at_finest_grain(c: Context, request: Request) -> Request:
    """Makes the subject the rows that the columns come from, so that they stay side by side."""
    subject = request.subject
    paths = [x.path or () for each in _asked(request) for x in leaves(each) if x.function is None]
    grains = [
        path[: max(at + 1 for at, hop in enumerate(path) if c.schema.to_many(hop))]
        for path in paths
        if c.world.joins.to_many(path)
    ]
    if not grains or subject.facet is not None:
        return request
    grain = max(grains, key=len)
    require(all(shared(each, grain) == len(each) for each in grains))
    require(not any(map(is_total, _asked(request))))
    up = back(grain)
    own = (Condition(()), *sets.conditions_of(c, subject))
    conditions = tuple(behind(c, up, each, bind=each.joiner not in ("and", "both")) for each in own)

    def moved(quantity: Quantity) -> Quantity:
        return map_leaves(quantity, lambda leaf: replace(leaf, path=joined(up, leaf.path or ())))

    columns = tuple(map(moved, request.columns))
    order = tuple(replace(each, by=each.by and moved(each.by)) for each in request.order)
    kinds = [c.world.shape(x.value or THIS, x.thing.type).kind for each in columns for x in leaves(each)]
    distinct = request.distinct or all(kind in (None, "text") for kind in kinds)
    return Request(Thing(grain[-1].end, Limit(conditions), spoken=False), columns, order, distinct)


def _column(c: Context, subject: Thing, column: Quantity) -> Plan:
    if isinstance(column, Measure) and subject.facet is not None:
        if column.value == subject.facet and not column.path and column.function is None:
            return Key(THIS)
    return sets.value_for(c, column, sets.rows_of(subject))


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
    if subject.facet is not None:
        before += [] if Key(THIS) in columns else [Key(THIS)]
    elif c.schema.by_name[subject.type].naming and not told and not single:
        before.append(THIS)
    by = [of.by] if isinstance(of, Rank) else [sort.by for sort in order[:1]]
    after = [each for each in by if each not in columns and each not in before]
    return [*before, *columns, *after]


def _ranked_in_groups(c: Context, request: Request) -> Project:
    """ "The best seller in each year": ranks pairs of a key and a thing within the key."""
    subject = request.subject
    ranking = subject.limit.ranking
    if ranking is None or ranking.by is None or not is_total(ranking.by):
        decline()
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
            decline()
        if column.function is not None:
            require(value == grouping.value(map_leaves(column, split)))
        elif subject.facet is not None:
            require(column.value == subject.facet)
            columns.append(own)
        else:
            require(not c.world.joins.to_many(column.path or ()))
            columns.append(sets.value_for(c, column, own))
    require(not request.order)
    return Project(of, (*within, *columns, value))


def of_subject(c: Context, subject: Thing, leaf: Measure) -> Measure:
    """The total over the whole subject, where the leaf had been read for each element."""
    if leaf.path is None or subject.limit == NO_LIMIT:
        return leaf
    site = Site(leaf.thing.type, spoken=False)
    return narrowed(c, leaf, replace(along(c, site, back(leaf.path), subject), head=None))


def _apart(c: Context, leaf: Measure) -> Measure:
    """ "A versus B" gives a row for each."""
    limit = leaf.thing.limit
    for each in limit.conditions:
        # The average for A and B is one for each, where their total is one for both.
        listed = each.joiner == "and" and not c.world.joins.to_many(each.path) and not leaf.whole
        listed = listed and (leaf.function not in ("sum", "count") or bool(leaf.implied or limit.splits))
        if (each.joiner == "versus" or listed) and each.key is not None:
            owner = each.path[-1].end if each.path else leaf.thing.type
            own = Limit((Condition((), each.where),))
            key = Thing(owner, own, facet=None if each.key == THIS else each.key)
            rest = tuple(other for other in limit.conditions if other != each)
            splits = (Split(each.path, key), *limit.splits)
            return with_limit(leaf, replace(limit, conditions=rest, splits=splits))
    return leaf


def _totals(c: Context, request: Request) -> Project:
    subject = request.subject
    plain = [column for column in request.columns if not is_total(column)]

    def prepared(leaf: Measure) -> Measure:
        leaf = _apart(c, of_subject(c, subject, leaf))
        splits = leaf.thing.limit.splits
        own = [split for split in splits if not split.path and split.key.facet is None]
        limit = replace(leaf.thing.limit, splits=tuple(s for s in splits if s not in own))
        for split in own:  # "the average freight per order"
            require(leaf.function not in ("count", "sum"))
            limit = merge(c, limit, split.key.limit)
        leaf = with_limit(leaf, limit)
        for column in plain if not leaf.whole else ():
            leaf = _keyed_by(c, leaf, column)
        return leaf

    totals = {each: map_leaves(each, prepared) for each in _asked(request) if is_total(each)}
    if not splits_in(list(totals.values())):
        require(not plain and not request.order)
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
    told = {found[0].key for x in plain if identifies(c, x) and (found := _of_key(c, fact, x))}
    keys = [k for k, t in zip(grouping.keys, grouping.things, strict=True) if t not in told]
    columns = list(dict.fromkeys([*(key for key in keys if key not in columns), *columns]))
    order = tuple(
        Sort(plan(each.by) if each.by else columns[0 if each.alphabetical else -1], each.descending)
        for each in request.order
    )
    return Project(grouping.of, tuple(columns), order)


def _total_of(quantity: Quantity, totals: dict[Quantity, Quantity], grouping: Grouping) -> Plan:
    """ "Sorted by revenue", where the revenue is one of the totals."""
    value = getattr(quantity, "value", None)
    same = [each for said, each in totals.items() if getattr(said, "value", THIS) == value]
    require(len(same) == 1)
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
        if own and (*split.path, own.hop) == path and column.value == Get(THIS, own.target_columns[0]):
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
        decline()
    path = joined(back(leaf.path), column.path or ())
    own = along(c, Site(leaf.thing.type, spoken=False), path, replace(column.thing, facet=None))
    if column.thing.limit != NO_LIMIT:
        leaf = narrowed(c, leaf, replace(own, head=None))
    if _of_key(c, leaf, column) is not None:
        return leaf
    entity = identifies(c, column) and bool(path)
    require(entity or column.value != THIS)
    require(entity or not (identifies(c, column) and leaf.function != "count"))
    key = Thing(column.thing.type, facet=None if entity else column.value)
    return narrowed(c, leaf, Limit(splits=(Split(path, key),)))
