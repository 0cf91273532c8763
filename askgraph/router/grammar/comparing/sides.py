"""Figures shown side by side."""

from askgraph.frozen import replace
from askgraph.router.composing.figures import summed
from askgraph.router.composing.limits import itself
from askgraph.router.composing.linking import bound
from askgraph.router.composing.sides import pair
from askgraph.router.composing.things import each_of
from askgraph.router.grammar.categories import ASKED, REQUEST, TABLE
from askgraph.router.grammar.requests.columns import charge_unshared
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    head_of,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import with_limit


@TABLE.rule("number_of? PREFIX versus PREFIX STUFF", "late vs unshipped orders", cost=costs.UNUSUAL)
@ASKED.rule(
    "how aux SIDE 's? stuff=STUFF 'compare to|with SIDE 's?", "How do 2025 orders compare to 2024?"
)
@ASKED.rule(
    "how aux stuff=STUFF SIDE 'compare to|with that_of|'that? SIDE",
    "How do orders in 2025 compare to 2024?",
)
def kinds_side_by_side(
    c: Context, first: Phrase[Limit], second: Phrase[Limit], stuff: Phrase[Quantity]
) -> Request:
    return Request(Thing(c.schema.types[0].name, spoken=False), pair(c, stuff(), first, second))


@TABLE.rule("AMOUNT versus AMOUNT", "German revenue versus French revenue")
@TABLE.rule("'compare AMOUNT 'and|with|to AMOUNT", "Compare German revenue with French revenue")
@ASKED.rule(
    "how aux AMOUNT 'compare to|with AMOUNT", "How does German revenue compare to French revenue?"
)
def side_by_side(c: Context, first: Phrase[Quantity], second: Phrase[Quantity]) -> Request:
    columns = summed(c, first()), summed(c, second())
    charge_unshared(c, columns[:1], columns[1:])
    return Request(Thing(c.schema.types[0].name, spoken=False), columns)


def _one_by_one(leaf: Measure) -> Measure:
    limit = leaf.thing.limit
    conditions = tuple(replace(x, joiner="versus") if x.parts else x for x in limit.conditions)
    return with_limit(leaf, replace(limit, conditions=conditions))


@REQUEST.rule("'compare STUFF", "Compare the revenue of Germany and France", "!Compare the revenue")
def compared(c: Context, stuff: Phrase[Quantity]) -> Request:
    quantity = map_leaves(summed(c, stuff()), _one_by_one)
    first = next(leaves(quantity), None) or decline("a constant has no sides")
    require(
        first.thing.limit.splits or any(each.parts for each in first.thing.limit.conditions),
        "nothing is named to compare",
    )
    return Request(
        Thing(first.thing.type, spoken=False),
        (
            map_leaves(
                quantity,
                lambda x: replace(x, path=() if x.thing.type == first.thing.type else None),
            ),
        ),
    )


@REQUEST.rule("'compare|put? THING by|in|for STUFF", "Sencha versus Matcha on price")
@ASKED.rule("how aux THING 'compare by|in|for STUFF", "How do Sencha and Matcha compare in price?")
def compared_on(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Request:
    thing = each_of(things())
    joiners = {each.joiner for each in thing.limit.conditions if not each.path}
    compares = typed(c).has("'compare") or typed(c).whole.has("side 'by side")
    require(
        "versus" in joiners or ("and" in joiners and compares),
        "nothing sets the things against each other",
    )
    column = bound(c, head_of(thing), summed(c, stuff()))
    return Request(thing, (itself(thing), column))
