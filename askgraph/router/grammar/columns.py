"""What is to be shown: columns, whose they are, and how they are sorted."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Apply,
)
from askgraph.router import costs
from askgraph.router.context import Context, decline, require
from askgraph.router.grammar.categories import (
    ASKED,
    COLUMN,
    COLUMNS,
    DIRECTION,
    REQUEST,
    SORT,
    TABLE,
)
from askgraph.router.grouping import with_limit
from askgraph.router.limits import hoisted, itself, limited
from askgraph.router.linking import bound
from askgraph.router.meanings import (
    NO_LIMIT,
    Limit,
    Measure,
    Ordering,
    Quantity,
    Request,
    Site,
    Split,
    Tally,
    Thing,
    bare,
    is_named,
    is_total,
    leaves,
    map_leaves,
    site_of,
)
from askgraph.router.phrases import (
    applied,
    asking,
    each_of,
    first_word,
    pair,
    summed,
)
from askgraph.router.rules import Phrase
from askgraph.router.senses import Scale
from askgraph.router.traits import (
    attribute,
    counted,
    is_flag,
    is_number,
    scaled,
)

Columns = tuple[Quantity, ...]


@COLUMN.rule("AMOUNTS", "Show the name and price of each product")
def amounts_column(c: Context, site: Site, quantities: Phrase[Columns]) -> Columns:
    found = quantities()
    site = replace(site, link="column")
    first = bound(c, site, found[0])
    if len(found) > 1 and isinstance(first, Measure):
        return tuple(replace(x, path=first.path) if isinstance(x, Measure) else x for x in found)
    return (first, *(bound(c, site, each) for each in found[1:]))


@COLUMN.rule("THING", "Show the product and supplier of each order line", cost=costs.MENTION)
def thing_column(c: Context, site: Site, things: Phrase[Thing]) -> Columns:
    thing = things()
    require(thing.spoken and not is_named(thing) and thing.limit.ranking is None)
    require(thing.facet is None or isinstance(thing.facet, Apply))
    column = Measure(replace(thing, facet=None), thing.facet or THIS)
    return (bound(c, replace(site, link="column"), column),)


@COLUMN.rule("count", "Show each segment and its count")
def count_column(c: Context, site: Site) -> Columns:
    c.charge(costs.UNUSUAL)
    return (replace(counted(Thing(site.type, spoken=False)), path=()),)


@COLUMN.rule("how_many THING PREDICATE?", "Show each supplier and how many products it has")
def how_many_column(c: Context, site: Site, things: Phrase[Thing], predicate: Phrase[Limit] | None) -> Columns:
    thing = things()
    if predicate:
        thing = limited(c, thing, predicate(site_of(thing)))
    require(thing.facet is None or thing.distinct)
    return (bound(c, replace(site, link="column"), counted(thing)),)


@COLUMN.rule("all? details", "Show all details of Sencha", cost=costs.LOOSE)
def every_attribute(c: Context, site: Site) -> Columns:
    entity = c.schema.by_name[site.type]
    made = entity.naming if entity.name_parts else None
    return tuple(attribute(site.type, x.name, ()) for x in entity.attributes if x.name != made)


@COLUMN.rule("its|anaphor COLUMN", "Show the products and their prices")
@COLUMN.rule("COLUMN of|for 'each", "Show the segments and the count of each")
@COLUMNS.rule("COLUMN", "Show the name and price of each product")
def unchanged(c: Context, site: Site, column: Phrase[Columns]) -> Columns:
    return column(site)


@COLUMNS.rule("both? COLUMN and|, COLUMNS", "Show the name, category and price of each product")
def listed(c: Context, site: Site, first: Phrase[Columns], rest: Phrase[Columns]) -> Columns:
    one, others = first(site), rest(site)
    require(not set(one) & set(others))
    _charge_unshared(c, one, others)
    return one + others


def _charge_unshared(c: Context, earlier: Columns, later: Columns) -> None:
    def modified(columns: Columns) -> bool:
        return any(x.thing.modified and x.thing.limit != NO_LIMIT for each in columns for x in leaves(each))

    if all(map(is_total, (*earlier, *later))) or all(x.implied or x.function for e in (*earlier, *later) for x in leaves(e)):
        c.charge(costs.UNSHARED * (modified(later) and not modified(earlier)))


@REQUEST.rule("each? THING", "List the suppliers")
def things(c: Context, wanted: Phrase[Thing]) -> Request:
    thing = wanted()
    require(thing.spoken or thing.modified or c.said(wanted.span).lower().endswith("s"))
    splits = thing.limit.splits
    if not splits or thing.limit.ranking or thing.facet is not None:
        return asking(thing)
    # "Orders by month" are counted, "the orders of each customer" are listed.
    said = c.said(wanted.span).lower().split()
    timed = any(isinstance(split.key.facet, Apply) for split in splits)
    options = [True] if timed or "per" in said or ("by" in said and not c.setting.question[: c.span[0]].strip()) else [False] if {"each", "every"} & set(said) else [True, False]
    if c.choose(options):
        return Request(Thing(thing.type, spoken=False), (replace(counted(thing), path=()),))
    return asking(thing)


@REQUEST.rule("each? AMOUNTS", "What is the average salary?")
def figures(c: Context, quantities: Phrase[Columns]) -> Request:
    found = quantities()
    first = next((leaf for each in found for leaf in leaves(each)), None)
    if first is None:
        return Request(Thing(c.schema.types[0].name, spoken=False), found)
    subject = Thing(first.thing.type, spoken=False)
    c.charge(costs.LOOSE * (first.thing.plural and not first.thing.spoken and is_flag(c, first)))
    if first.function is None and first.implied is None and isinstance(found[0], Measure):
        # Where the question says whose the value is, `columns_of` knows better what it is about.
        c.charge(costs.MENTION * first.thing.modified)
        return Request(first.thing, (replace(first, thing=subject, path=()),))

    def own(leaf: Measure) -> Measure:
        return replace(leaf, path=()) if leaf.thing.type == subject.type else leaf

    return Request(subject, tuple(map_leaves(each, own) for each in found))


def with_columns(c: Context, subject: Thing, columns: Columns) -> Columns:
    """A bare "count" beside a thing that was ranked or tested by a count is that count."""
    limit = subject.limit
    told = [each.quantity for each in limit.clauses if isinstance(each, Tally)]
    told += [limit.ranking.by] if limit.ranking and limit.ranking.by else []
    count = replace(counted(Thing(subject.type, spoken=False)), path=())
    counts = [each for each in told if isinstance(each, Measure) and each.value is None]
    return tuple(counts[0] if each == count and counts else each for each in columns)


@REQUEST.rule("COLUMNS $prep? $each? THING", "Show the name and price of each product")
def columns_of(c: Context, columns: Phrase[Columns], word: str | None, each: str | None, things: Phrase[Thing]) -> Request:
    require(word in (None, "of", "for", "about", "on", "in", "from", "among"))
    require(word or c.said((columns.span[1], things.span[0])).strip().lower() in ("the", "all", "all the"))
    thing = each_of(things()) if each else things()
    if word is None:
        require(columns.span[0] > 0)
        c.charge(costs.UNUSUAL)
        word = "of"
    require(thing.spoken or thing.modified or word == "of")
    found = with_columns(c, thing, columns(site_of(thing)))
    plain = [x for x in found if isinstance(x, Measure) and x.function is None and not x.implied]
    require(len(found) > 1 or (plain and word in ("of", "for", "about") and plain[0].value != THIS))
    require(thing.facet is None or each or thing.limit.ranking or thing.limit.clauses)
    require(not any(x.value == THIS and not x.path for x in plain))
    c.charge(costs.UNUSUAL * (word not in ("of", "for", "about")))
    if each:
        thing = limited(c, thing, Limit(splits=(Split((), bare(thing)),)))
    return Request(thing, found, distinct=thing.distinct and thing.facet is not None)


@TABLE.rule("$each? THING 's COLUMNS", "Show each product's name and price")
@TABLE.rule("$each? NOUN COLUMNS", "Show product name and price", cost=costs.UNUSUAL)
def possessed(c: Context, each: str | None, things: Phrase[Thing], columns: Phrase[Columns]) -> Request:
    thing = things()
    require(thing.facet is None and thing.spoken)
    found = with_columns(c, thing, columns(site_of(thing)))
    require(len(found) > 1 or (each and is_total(found[0])) or (each and any(x.implied for x in leaves(found[0]))))
    if each:
        thing = limited(c, thing, Limit(splits=(Split((), bare(thing)),)))
    return Request(thing, found)


def extended(c: Context, request: Request, columns: Phrase[Columns]) -> Request:
    more = with_columns(c, request.subject, columns(site_of(request.subject)))
    require(not set(more) & set(request.columns))
    require(not any(isinstance(x, Measure) and x.value == THIS and not x.path for x in more))
    _charge_unshared(c, request.columns, more)
    return replace(request, columns=request.columns + more)


@TABLE.rule("REQUEST and|, COLUMNS", "Show the suppliers and their countries", cost=costs.MENTION)
@TABLE.rule("REQUEST with COLUMNS", "top 3 products by price, with their stock", cost=costs.UNUSUAL)
def and_columns(c: Context, request: Phrase[Request], columns: Phrase[Columns]) -> Request:
    said = c.said((request.span[1], columns.span[1])).lower().replace(",", " , ").split()
    require(said[0] != "with" or {"their", "its", "number", "total", "count", "average"} & set(said))
    return extended(c, request(), columns)


def restricted(c: Context, request: Request, modifier: Phrase[Limit]) -> Request:
    """The request, with a modifier that bears on all of it."""
    if all(leaf.function or leaf.implied for each in request.columns for leaf in leaves(each)):
        return replace(request, columns=tuple(applied(c, x, modifier) for x in request.columns))
    subject, ranking = request.subject, request.subject.limit.ranking
    by_total = ranking is not None and ranking.by is not None and is_total(ranking.by)
    if ranking and ranking.by and by_total and c.choose([False, True]):
        outer, by = hoisted(c, applied(c, ranking.by, modifier), subject.facet is not None)
        subject = replace(subject, limit=replace(subject.limit, ranking=replace(ranking, by=by)))
        return replace(request, subject=limited(c, subject, outer))
    limit = modifier(site_of(subject))
    timed = any(x.period for x in limit.conditions) or any(isinstance(x.key.facet, Apply) for x in limit.splits)
    require(not (by_total and timed))
    return replace(request, subject=limited(c, subject, limit))


@TABLE.rule("TABLE LIMIT", "revenue and freight in Germany in 2024", cost=costs.MENTION)
def all_limited(c: Context, wanted: Phrase[Request], modifier: Phrase[Limit]) -> Request:
    request = wanted()
    c.charge(costs.HIGH_ATTACHMENT * request.subject.modified)
    return restricted(c, request, modifier)


@REQUEST.rule("list|table of REQUEST", "What is the list of suppliers?", cost=costs.MENTION)
@REQUEST.rule("its REQUEST", "For each category, show its average price", cost=costs.LOOSE)
@REQUEST.rule("TABLE", "Show the suppliers and their countries")
def table(c: Context, request: Phrase[Request]) -> Request:
    return request()


@REQUEST.rule("all? distinct REQUEST", "List the distinct cities and countries of customers")
def distinct(c: Context, wanted: Phrase[Request]) -> Request:
    return replace(wanted(), distinct=True)


@TABLE.rule("number_of? PREFIX versus PREFIX STUFF", "late vs unshipped orders", cost=costs.UNUSUAL)
def kinds_side_by_side(c: Context, first: Phrase[Limit], second: Phrase[Limit], stuff: Phrase[Quantity]) -> Request:
    return Request(Thing(c.schema.types[0].name, spoken=False), pair(c, stuff(), first, second))


@TABLE.rule("AMOUNT versus AMOUNT", "German revenue versus French revenue")
@TABLE.rule("'compare AMOUNT 'and|with|to AMOUNT", "Compare German revenue with French revenue")
def side_by_side(c: Context, first: Phrase[Quantity], second: Phrase[Quantity]) -> Request:
    columns = summed(c, first()), summed(c, second())
    _charge_unshared(c, columns[:1], columns[1:])
    return Request(Thing(c.schema.types[0].name, spoken=False), columns)


def _one_by_one(leaf: Measure) -> Measure:
    limit = leaf.thing.limit
    conditions = tuple(replace(x, joiner="versus") if x.parts else x for x in limit.conditions)
    return with_limit(leaf, replace(limit, conditions=conditions))


@REQUEST.rule("'compare STUFF", "Compare the revenue of Germany and France")
def compared(c: Context, stuff: Phrase[Quantity]) -> Request:
    quantity = map_leaves(summed(c, stuff()), _one_by_one)
    first = next(leaves(quantity), None) or decline()
    require(first.thing.limit.splits or any(each.parts for each in first.thing.limit.conditions))
    return Request(Thing(first.thing.type, spoken=False), (map_leaves(quantity, lambda x: replace(x, path=() if x.thing.type == first.thing.type else None)),))


@REQUEST.rule("'compare? THING by|in|for STUFF", "Sencha versus Matcha on price")
def compared_on(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Request:
    thing = each_of(things())
    joiners = {each.joiner for each in thing.limit.conditions if not each.path}
    require("versus" in joiners or ("and" in joiners and c.said(c.span).lower().startswith("compare")))
    column = bound(c, site_of(thing), summed(c, stuff()))
    return Request(thing, (itself(thing), column))


@DIRECTION.rule("in|by? $direction order?", "List the products by price in descending order")
def direction(c: Context, sign: str) -> Ordering:
    return Ordering(None, sign == "+", any(word in c.said(c.span).lower() for word in ("alpha", "lexico", " z")))


@SORT.rule("and|.? sorted results? DIRECTION? by COLUMN DIRECTION?", "List the products sorted by price")
@SORT.rule("DIRECTION by COLUMN DIRECTION?", "List the products in descending order of price")
def sorted_by(c: Context, site: Site, before: Phrase[Ordering] | None, column: Phrase[Columns], after: Phrase[Ordering] | None) -> tuple[Ordering, ...]:
    require(not (before and after))
    way_up = before or after
    descending = way_up().descending if way_up else "rank" in c.said(c.span).lower()
    return tuple(Ordering(each, descending) for each in column(site))


@SORT.rule("and|.? sorted? results? by DIRECTION COLUMN", "List the products by descending price")
def by_directed(c: Context, site: Site, before: Phrase[Ordering], column: Phrase[Columns]) -> tuple[Ordering, ...]:
    return sorted_by(c, site, before, column, None)


@SORT.rule("by COLUMN DIRECTION", "List the products by price in descending order")
@SORT.rule("in order by COLUMN DIRECTION?", "List the products in order of price")
def by_column(c: Context, site: Site, column: Phrase[Columns], after: Phrase[Ordering] | None) -> tuple[Ordering, ...]:
    require(first_word(c, c) not in ("of", "on"))
    return sorted_by(c, site, None, column, after)


@SORT.rule("and|.? sorted? results? DIRECTION", "List the suppliers in alphabetical order", cost=costs.MENTION)
def in_order(c: Context, site: Site, order: Phrase[Ordering]) -> tuple[Ordering, ...]:
    return (order(),)


@DIRECTION.rule("from? $latest|extreme to latest|extreme|oldest", "List the orders by order date from latest to earliest")
def from_end(c: Context, end: str) -> Ordering:
    return Ordering(None, end == "+")


@SORT.rule("sorted? from? GREATEST|PLAIN to GREATEST|PLAIN", "List the products from cheapest to most expensive")
def along_scale(c: Context, site: Site, first: Phrase[Scale], last: Phrase[Scale]) -> tuple[Ordering, ...]:
    scale = first()
    require(last().rising != scale.rising)
    measure, rising = c.pick(scaled(c, site, scale))
    return (Ordering(measure, rising),)


@SORT.rule("SORT and|,|then then? by? COLUMN DIRECTION?", "List the products sorted by category and price", cost=costs.MENTION)
def then_by(c: Context, site: Site, first: Phrase[tuple[Ordering, ...]], column: Phrase[Columns], after: Phrase[Ordering] | None) -> tuple[Ordering, ...]:
    return first(site) + sorted_by(c, site, None, column, after)


@ASKED.rule("ASKED SORT", "List the products sorted by price")
def ordered(c: Context, asked: Phrase[Request], sort: Phrase[tuple[Ordering, ...]]) -> Request:
    request = asked()
    require(not request.order)
    return replace(request, order=sort(site_of(request.subject)))


@ASKED.rule("$sorted REQUEST by COLUMN DIRECTION?", "Rank the products by price")
def sort_these(c: Context, _: str, wanted: Phrase[Request], column: Phrase[Columns], after: Phrase[Ordering] | None) -> Request:
    request = wanted()
    return replace(request, order=sorted_by(c, site_of(request.subject), None, column, after))


@ASKED.rule("sorted REQUEST SORT", "Sort the products in descending order of price")
def sort_so(c: Context, wanted: Phrase[Request], sort: Phrase[tuple[Ordering, ...]]) -> Request:
    return ordered(c, wanted, sort)


@REQUEST.rule("THING 'by STUFF", "products by price", cost=costs.LOOSE)
def listed_by(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Request:
    thing, quantity = things(), stuff()
    require(thing.plural and thing.limit.ranking is None and all(is_number(c, x) for x in leaves(quantity)))
    require(all(x.value is not None or x.thing.plural for x in leaves(quantity)))
    column = bound(c, site_of(thing), quantity)
    return Request(thing, (itself(thing), column), (Ordering(column, True),))
