"""The order in which rows are shown."""

from askgraph.frozen import replace
from askgraph.router import costs
from askgraph.router.conditions import attribute_of
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import (
    ASKED,
    DIRECTION,
    REQUEST,
    SORT,
)
from askgraph.router.limits import itself
from askgraph.router.linking import bound
from askgraph.router.meanings import (
    Ordering,
    Quantity,
    Request,
    Site,
    Thing,
    leaves,
    site_of,
)
from askgraph.router.phrases import (
    direction_of,
    first_word,
)
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Scale
from askgraph.router.traits import (
    adds_up,
    is_number,
    scaled,
)

Columns = tuple[Quantity, ...]


@DIRECTION.rule("in|by? $direction order?", "List the products by price in descending order")
def direction(c: Context, sign: str) -> Ordering:
    return Ordering(
        None, sign == "+", any(word in c.said(c.span).lower() for word in ("alpha", "lexico", " z"))
    )


@SORT.rule(
    "and|.|that? and? be? sorted results|first? DIRECTION? by COLUMN DIRECTION?",
    "List the products sorted by price",
)
@SORT.rule("DIRECTION by COLUMN DIRECTION?", "List the products in descending order of price")
def sorted_by(
    c: Context,
    site: Site,
    before: Phrase[Ordering] | None,
    column: Phrase[Columns],
    after: Phrase[Ordering] | None,
) -> tuple[Ordering, ...]:
    require(not (before and after))
    way_up = before or after
    order = way_up() if way_up else Ordering(None, "rank" in c.said(c.span).lower())
    scale = Scale(order.adjective, order.descending)
    return tuple(
        Ordering(each, direction_of(c, scale, each) if order.adjective else order.descending)
        for each in column(site)
    )


@SORT.rule("and|.? sorted? results? by DIRECTION COLUMN", "List the products by descending price")
def by_directed(
    c: Context, site: Site, before: Phrase[Ordering], column: Phrase[Columns]
) -> tuple[Ordering, ...]:
    return sorted_by(c, site, before, column, None)


@SORT.rule("by COLUMN DIRECTION", "List the products by price in descending order")
@SORT.rule("and|.? sorted? in order by COLUMN DIRECTION?", "List the products in order of price")
def by_column(
    c: Context, site: Site, column: Phrase[Columns], after: Phrase[Ordering] | None
) -> tuple[Ordering, ...]:
    require(first_word(c, c) not in ("of", "on"))
    return sorted_by(c, site, None, column, after)


@SORT.rule(
    "and|.? sorted? results? DIRECTION",
    "List the suppliers in alphabetical order",
    cost=costs.MENTION,
)
def in_order(c: Context, site: Site, order: Phrase[Ordering]) -> tuple[Ordering, ...]:
    said = order()
    if said.adjective:
        return (Ordering(*c.pick(scaled(c, site, Scale(said.adjective, said.descending)))),)
    return (said,)


@DIRECTION.rule(
    "from? $latest|extreme to latest|extreme|oldest",
    "List the orders by order date from latest to earliest",
)
def from_end(c: Context, end: str) -> Ordering:
    return Ordering(None, end == "+")


@DIRECTION.rule(
    "starting|beginning with|from GREATEST one?", "List the products starting with the cheapest"
)
@DIRECTION.rule("GREATEST first", "List the products, cheapest first")
@DIRECTION.rule(
    "from? GREATEST|PLAIN to GREATEST|PLAIN", "List the products from cheapest to most expensive"
)
def along_scale(c: Context, first: Phrase[Scale], last: Phrase[Scale] | None = None) -> Ordering:
    scale = first()
    require(last is None or last().rising != scale.rising)
    c.charge(costs.UNUSUAL * (last is None))
    return Ordering(None, scale.rising, adjective=scale.adjective)


@SORT.rule(
    "SORT and|,|then then? by? COLUMN DIRECTION?",
    "List the products sorted by category and price",
    cost=costs.MENTION,
)
def then_by(
    c: Context,
    site: Site,
    first: Phrase[tuple[Ordering, ...]],
    column: Phrase[Columns],
    after: Phrase[Ordering] | None,
) -> tuple[Ordering, ...]:
    earlier, later = first(site), sorted_by(c, site, None, column, after)
    if after is None and first_word(c, first) == "in":  # "in descending order of A and B"
        later = tuple(replace(each, descending=earlier[-1].descending) for each in later)
    return earlier + later


@ASKED.rule("ASKED SORT", "List the products sorted by price")
def ordered(c: Context, asked: Phrase[Request], sort: Phrase[tuple[Ordering, ...]]) -> Request:
    request = asked()
    require(not request.order)
    return replace(request, order=sort(site_of(request.subject)))


@ASKED.rule("$sorted REQUEST by COLUMN DIRECTION?", "Rank the products by price")
def sort_these(
    c: Context,
    _: str,
    wanted: Phrase[Request],
    column: Phrase[Columns],
    after: Phrase[Ordering] | None,
) -> Request:
    request = wanted()
    return replace(request, order=sorted_by(c, site_of(request.subject), None, column, after))


@ASKED.rule("ask DIRECTION REQUEST", "List in alphabetical order the suppliers")
def order_first(c: Context, order: Phrase[Ordering], wanted: Phrase[Request]) -> Request:
    return ordered(c, wanted, Said(c.span, lambda site: in_order(c, site, order)))


@REQUEST.rule("DIRECTION? sorted? 'list of REQUEST", "Give an alphabetical list of the suppliers")
def sorted_list(c: Context, order: Phrase[Ordering] | None, wanted: Phrase[Request]) -> Request:
    require(first_word(c, c) != "list")
    return order_first(
        c, order or Said(c.span, lambda _: Ordering(None, alphabetical=True)), wanted
    )


@ASKED.rule("sorted REQUEST SORT", "Sort the products in descending order of price")
def sort_so(c: Context, wanted: Phrase[Request], sort: Phrase[tuple[Ordering, ...]]) -> Request:
    return ordered(c, wanted, sort)


@REQUEST.rule("THING 'by STUFF", "products by stock", cost=costs.MENTION)
def listed_by(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Request:
    thing, quantity = things(), stuff()
    require(
        thing.plural
        and thing.limit.ranking is None
        and all(is_number(c, x) for x in leaves(quantity))
    )
    require(all(x.value is not None or x.thing.plural for x in leaves(quantity)))
    require(
        all(
            x.value is None
            or x.function
            or x.implied
            or adds_up(c, x)
            or c.world.is_continuous(x.thing.type, attribute_of(x.value))
            for x in leaves(quantity)
        )
    )
    column = bound(c, site_of(thing), quantity)
    return Request(thing, (itself(thing), column), (Ordering(column, True),))
