"""Requests that gain columns, or a modifier that bears on all of their columns."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, All, Apply, Follow, Get, walk
from askgraph.router.composing.attributes import is_number
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.frame import asks_for_figures, filled, is_ranked_by_total
from askgraph.router.composing.limits import itself, limited
from askgraph.router.composing.linking import bound
from askgraph.router.grammar.categories import ASKED, REQUEST, TABLE
from askgraph.router.grammar.requests.columns import (
    charge_unshared,
    check_not_counted,
    check_not_serial,
    described,
    shown,
)
from askgraph.router.grammar.requests.requests import with_columns
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Columns,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    head_of,
    is_total,
    leaves,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import with_limit
from askgraph.router.planning.query import layout
from askgraph.router.planning.requests import identifies


def is_figures(request: Request) -> bool:
    return all(leaf.function or leaf.implied for each in request.columns for leaf in leaves(each))


def about(request: Request, per_key: bool = False) -> Request:
    """The request, with the things that it counted as its subject, for "their" to refer to."""
    first = request.columns[0]
    own_figure = is_figures(request) and not request.subject.spoken
    if own_figure and isinstance(first, Measure) and first.path == ():
        require(len(request.columns) == 1, "'their' could mean any of several figures")
        limit = first.thing.limit
        if per_key and len(limit.splits) == 1 and first.function:
            # "...in each shop? Show the name."
            unsplit = with_limit(first, replace(limit, splits=()))
            key, path = limit.splits[0].key, back(limit.splits[0].path)
            figure = replace(unsplit, path=path)
            require(
                all(_is_the_figure(x.by or first, first) for x in request.order),
                "the order would be lost",
            )
            order = tuple(replace(each, by=figure) for each in request.order)
            return Request(key, (itself(key), figure), order)
        own = replace(first, thing=Thing(first.thing.type, facet=first.thing.facet))
        return Request(replace(first.thing, facet=None), (own,))
    return request


def _is_the_figure(by: Quantity, figure: Measure) -> bool:
    return isinstance(by, Measure) and (by.value, by.thing.type) == (
        figure.value,
        figure.thing.type,
    )


def _lists_owners(c: Context, column: Quantity, added: Quantity) -> bool:
    """ "The phones of the clients and the staff" asks for the staff's phones, and not for them."""
    if not (isinstance(column, Measure) and isinstance(added, Measure) and added.value == THIS):
        return False
    name = attribute_of(column.value) if not identifies(c, column) else None
    kin = c.world.alike(column.thing.type, name) if name else []
    return any(owner == added.thing.type for owner, _ in kin)


def _is_anyones(request: Request) -> bool:
    """Whether it opens with a word such as "name", and nothing has said whose."""
    first, subject = request.columns[0], request.subject
    plain = isinstance(first, Measure) and first.generic and not first.function
    return plain and not subject.spoken and subject.limit == NO_LIMIT


def extended(c: Context, request: Request, columns: Phrase[Columns]) -> Request:
    if typed(c, columns).opens("its"):
        request = about(request)
    more = described(c, request.columns, columns, columns(head_of(request.subject)))
    more = with_columns(c, request.subject, more)
    require(
        not {shown(x) for x in more} & {shown(x) for x in request.columns},
        "a column is asked for twice",
    )
    # In "candidates, count by status", it is the candidates that are counted.
    require(
        not (typed(c, columns).opens("'count") and typed(c, columns).whole.has(", 'count per")),
        "it is the things that are counted by the key",
    )
    split = request.subject.limit.splits or any(
        x.thing.limit.splits for each in request.columns for x in leaves(each)
    )
    if split:  # what is added to a breakdown is likelier a figure
        c.charge(costs.LOOSE * (not any(is_number(c, x) for each in more for x in leaves(each))))
    require(
        not any(isinstance(x, Measure) and x.value == THIS and not x.path for x in more),
        "a thing is no column of itself",
    )
    require(
        not any(_lists_owners(c, request.columns[-1], each) for each in more),
        "the second thing is another owner of the column",
    )
    # In "the name and flag of the ships", the name is the ship's too.
    ownerless = not request.subject.spoken and request.subject.limit == NO_LIMIT
    generic = _is_anyones(request)
    owned = [
        x
        for x in more
        if isinstance(x, Measure) and (x.thing.spoken or (generic and x.thing.modified))
    ]
    elsewhere = any(x.value not in (None, THIS) and not x.function for x in owned)
    c.charge(costs.LOOSE * (ownerless and elsewhere and not is_figures(request)))
    check_not_counted(c, columns, more)
    for each in (x for x in leaves(more[0]) if x.value is None):
        check_not_serial(c, typed(c, columns), each.thing.type)
    charge_unshared(c, request.columns, more)
    return replace(request, columns=request.columns + more)


@TABLE.rule(
    "REQUEST and|, COLUMNS",
    "Show the suppliers and their countries",
    "!number of late orders and total freight",
    cost=costs.MENTION,
)
@TABLE.rule(
    "REQUEST with COLUMNS",
    "top 3 products by price, with their stock",
    "!customers with orders",
    cost=costs.UNUSUAL,
)
def and_columns(c: Context, request: Phrase[Request], columns: Phrase[Columns]) -> Request:
    if typed(c, request).after.opens("with"):  # "with the highest price" narrows, and adds nothing
        words = typed(c, columns)
        require(
            words.has("its|summing|'number|'count") and not words.opens("extreme"),
            "'with' narrows here, and adds no column",
        )
    return extended(c, request(), columns)


def restricted(c: Context, request: Request, modifier: Phrase[Limit]) -> Request:
    """The request, with a modifier that bears on all of it."""
    subject = request.subject
    by_total = is_ranked_by_total(subject)
    if asks_for_figures(c, request) or (by_total and c.choose([False, True])):
        return filled(c, request, modifier)
    limit = modifier(head_of(subject))
    timed = any(x.period for x in limit.conditions) or any(
        isinstance(x.key.facet, Apply) for x in limit.splits
    )
    require(not (by_total and timed), "a time belongs to the total that ranks")
    return replace(request, subject=limited(c, subject, limit))


@TABLE.rule(
    "TABLE LIMIT",
    "number of orders and highest freight with a currency of EUR or a freight under 10",
    cost=costs.MENTION,
)
def all_limited(c: Context, wanted: Phrase[Request], modifier: Phrase[Limit]) -> Request:
    request = wanted()
    c.charge(costs.HIGH_ATTACHMENT * request.subject.modified)
    narrower = restricted(c, request, modifier)
    elsewhere = typed(c, modifier).opens("'of|'for") and not narrower.subject.spoken
    c.charge(costs.LOOSE * (elsewhere and _is_anyones(request)))  # the name is that thing's
    return narrower


REQUEST.includes("list|table of REQUEST", "What is the list of suppliers?")
REQUEST.includes("its REQUEST", "In Tea, what is its average price?", cost=costs.LOOSE)
REQUEST.includes("TABLE", "Show the suppliers and their countries")


@ASKED.rule("THING , AMOUNTS", "orders in Germany in 2024, total freight")
def figures_after(c: Context, wanted: Phrase[Thing], quantities: Phrase[Columns]) -> Request:
    thing, found = wanted(), quantities()
    require(
        thing.facet is None and all(map(is_total, found)) and not typed(c).opens("'each"),
        "only totals of things follow the comma",
    )
    return Request(thing, tuple(bound(c, head_of(thing, "column"), each) for each in found))


@REQUEST.rule("all? distinct REQUEST", "List the distinct cities and countries of customers")
def distinct(c: Context, wanted: Phrase[Request]) -> Request:
    request = wanted()
    first, *rest = request.columns
    if isinstance(first, Measure) and isinstance(first.value, Get) and not rest:
        added = first.implied and not (first.function or first.thing.limit.splits)
        require(not added, "the different amounts are not their total")
    return replace(request, distinct=True)


@ASKED.rule(
    "ASKED by_joining TYPE and|to|with|, TYPE and? TYPE? 'table|'tables",
    "List the suppliers with no products, using a left join from suppliers to products table",
    "!List the suppliers with no products, based on joining the suppliers and orders tables",
)
def by_joining(
    c: Context,
    asked: Phrase[Request],
    first: Phrase[Thing],
    second: Phrase[Thing],
    third: Phrase[Thing] | None,
) -> Request:
    """Says what holds anyway, provided that those are the tables read."""
    request = asked()
    parts = list(walk(layout(c, request)))
    read = {x.type for x in parts if isinstance(x, All)}
    read |= {x.hop.end for x in parts if isinstance(x, Follow)}
    referred = {hop.end for each in read for hop in c.schema.hops(each) if not hop.inverse}
    named = {x().type for x in (first, second, third) if x}
    require(read <= named <= read | referred, "other tables are joined")
    return request
