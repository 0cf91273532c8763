"""The order in which rows are shown."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.composing.attributes import adds_up, counted, is_number, spreads
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import itself, limited
from askgraph.router.composing.linking import bound
from askgraph.router.composing.ranking import direction_of, ranked, scaled
from askgraph.router.grammar.categories import ASKED, DIRECTION, REQUEST, SORT
from askgraph.router.grammar.requests.tables import restricted
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Columns,
    Head,
    Limit,
    Measure,
    Ordering,
    Quantity,
    Request,
    Scale,
    Thing,
    head_of,
    leaves,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed


@DIRECTION.rule("in|by? $direction order?", "List the products by price in descending order")
def direction(c: Context, sign: str) -> Ordering:
    return Ordering(None, sign == "+", typed(c).has("alphabetical"))


@SORT.rule(
    "and|.|that? and? be? sorted results|first? DIRECTION? by COLUMN DIRECTION?",
    "List the products sorted by price",
)
@SORT.rule(
    "DIRECTION by COLUMN DIRECTION?",
    "List the products in descending order of price",
    "!List the products in descending order of price ascending",
)
@SORT.rule("and|.? sorted? results? by DIRECTION COLUMN", "List the products by descending price")
def sorted_by(
    c: Context,
    head: Head,
    before: Phrase[Ordering] | None,
    column: Phrase[Columns],
    after: Phrase[Ordering] | None,
) -> tuple[Ordering, ...]:
    require(not (before and after), "two directions for one order")
    way_up = before or after
    order = way_up() if way_up else Ordering(None, typed(c).has("ranks|ranking"))
    scale = Scale(order.adjective, order.descending)
    return tuple(
        Ordering(each, direction_of(c, scale, each) if order.adjective else order.descending)
        for each in (_counted_if_many(c, head, x, column) for x in column(head))
    )


def _counted_if_many(c: Context, head: Head, column: Quantity, said: Phrase[Columns]) -> Quantity:
    """ "Rank the towns by shops" is by how many each has."""
    if not (isinstance(column, Measure) and column.value == THIS and typed(c, said).is_plural):
        return column
    if typed(c).has("alphabetical"):
        return column
    require(spreads(c, head, column.path), "each row has just one of them")
    return replace(counted(column.thing), path=column.path)


@SORT.rule(
    "sorted? with|by? $extreme|latest|most COLUMN first", "List the products, highest price first"
)
def end_first(c: Context, head: Head, end: str, column: Phrase[Columns]) -> tuple[Ordering, ...]:
    return sorted_by(c, head, Said(c.span, lambda _: Ordering(None, end == "+")), column, None)


@SORT.rule("by COLUMN DIRECTION", "List the products by price in descending order")
@SORT.rule("and|.? sorted? in order by COLUMN DIRECTION?", "List the products in order of price")
def by_column(
    c: Context, head: Head, column: Phrase[Columns], after: Phrase[Ordering] | None
) -> tuple[Ordering, ...]:
    require(not typed(c).opens("of|on"), "'of' or 'on' alone does not sort")
    return sorted_by(c, head, None, column, after)


@SORT.rule(
    "and|.? sorted? results? DIRECTION",
    "List the suppliers in alphabetical order",
    cost=costs.MENTION,
)
def in_order(c: Context, head: Head, order: Phrase[Ordering]) -> tuple[Ordering, ...]:
    said = order()
    if said.adjective:
        return (Ordering(*c.pick(scaled(c, head, Scale(said.adjective, said.descending)))),)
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
@DIRECTION.rule("with? GREATEST first", "List the products, cheapest first")
@DIRECTION.rule(
    "from? GREATEST|PLAIN to GREATEST|PLAIN",
    "List the products from cheapest to most expensive",
    "!List the products from cheapest to least expensive",
)
def along_scale(c: Context, first: Phrase[Scale], last: Phrase[Scale] | None) -> Ordering:
    scale = first()
    require(last is None or last().rising != scale.rising, "both ends of the order are the same")
    c.charge(costs.UNUSUAL * (last is None))
    return Ordering(None, scale.rising, adjective=scale.adjective)


@SORT.rule(
    "SORT and|,|then then? by? COLUMN DIRECTION?", "List the products sorted by category and price"
)
def then_by(
    c: Context,
    head: Head,
    first: Phrase[tuple[Ordering, ...]],
    column: Phrase[Columns],
    after: Phrase[Ordering] | None,
) -> tuple[Ordering, ...]:
    earlier, later = first(head), sorted_by(c, head, None, column, after)
    if after is None and typed(c, first).opens("'in"):  # "in descending order of A and B"
        later = tuple(replace(each, descending=earlier[-1].descending) for each in later)
    return earlier + later


@ASKED.rule(
    "ASKED SORT",
    "List the products sorted by price",
    "!List the products sorted by price sorted by stock",
)
@ASKED.rule("sorted REQUEST SORT", "Sort the products in descending order of price")
def ordered(c: Context, asked: Phrase[Request], sort: Phrase[tuple[Ordering, ...]]) -> Request:
    request = asked()
    require(not request.order, "the rows are sorted already")
    order, subject = sort(head_of(request.subject)), request.subject
    top = subject.limit.ranking
    if top and top.by is None and top.vague and top.count > 1 and order[0].by:
        # "The top 3 sorted by price" are the top 3 by price.
        descending = order[0].descending if typed(c, sort).has("direction") else top.descending
        require(
            descending == top.descending and len(order) == 1, "the order goes against the ranking"
        )
        limit = ranked(c, head_of(subject), order[0].by, descending)
        return replace(request, subject=limited(c, subject, limit))
    return replace(request, order=order)


@ASKED.rule(
    "sorted REQUEST by COLUMN DIRECTION?",
    "Rank the products by price",
    "Rank the segments by customers",
)
@ASKED.rule(
    "sorted REQUEST by COLUMN DIRECTION? and|then then? by? COLUMN DIRECTION?",
    "Sort the products by category, then by price descending",
)
def sort_these(
    c: Context, wanted: Phrase[Request], column: Phrase[Columns], after: Phrase[Ordering] | None,
    second: Phrase[Columns] | None, last: Phrase[Ordering] | None,
) -> Request:  # fmt: skip
    if c.world.names_a_type(typed(c).words[0]):  # "order total by region" sorts nothing
        require(
            typed(c).opens("sorted 'the|'all") or typed(c, wanted).is_plural or after,
            "the first word names a type, and sorts nothing",
        )
    request = wanted()
    head, keys = head_of(request.subject), ((column, after), (second, last))
    order = [x for by, way in keys if by for x in sorted_by(c, head, None, by, way)]
    return replace(request, order=tuple(order))


@ASKED.rule(
    "ASKED DIRECTION that PREDICATE",
    "List the names of suppliers in alphabetical order that supply Tea",
)
def order_between(
    c: Context, asked: Phrase[Request], order: Phrase[Ordering], predicate: Phrase[Limit]
) -> Request:
    return order_first(c, order, Said(c.span, lambda _: restricted(c, asked(), predicate)))


@ASKED.rule("ask DIRECTION REQUEST", "List in alphabetical order the suppliers")
def order_first(c: Context, order: Phrase[Ordering], wanted: Phrase[Request]) -> Request:
    return ordered(c, wanted, Said(c.span, lambda head: in_order(c, head, order)))


@REQUEST.rule("DIRECTION? sorted? 'list of REQUEST", "Give an alphabetical list of the suppliers")
def sorted_list(c: Context, order: Phrase[Ordering] | None, wanted: Phrase[Request]) -> Request:
    require(not typed(c).opens("'list"), "'list' is the verb here")
    return order_first(
        c, order or Said(c.span, lambda _: Ordering(None, alphabetical=True)), wanted
    )


@REQUEST.rule("THING 'by STUFF", "products by stock", "!products by category", cost=costs.MENTION)
def listed_by(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Request:
    thing, quantity = things(), stuff()
    require(thing.plural and thing.limit.ranking is None, "only several unranked things are sorted")
    require(
        all(_is_a_size(c, leaf) for leaf in leaves(quantity)),
        "'by' splits by this, and does not sort",
    )
    column = bound(c, head_of(thing), quantity)
    return Request(thing, (itself(thing), column), (Ordering(column, True),))


def _is_a_size(c: Context, leaf: Measure) -> bool:
    """Whether "by" sorts by it, as with "by price", where "by tier" and "by customer" split."""
    if not is_number(c, leaf):
        return False
    if leaf.value is None:
        return leaf.thing.plural
    total = leaf.function or leaf.implied or adds_up(c, leaf)
    return bool(total) or c.world.is_continuous(leaf.thing.type, attribute_of(leaf.value))
