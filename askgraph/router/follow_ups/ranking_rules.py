"""Follow-ups that rank or sort the same things."""

from functools import partial

from askgraph.frozen import replace
from askgraph.router.composing.figures import added_up
from askgraph.router.composing.limits import limited
from askgraph.router.composing.ranking import count_of, ranked
from askgraph.router.follow_ups.antecedents import (
    figure_of,
    rows_of,
    splits_of,
)
from askgraph.router.follow_ups.narrowing_rules import shown_for
from askgraph.router.follow_ups.reshaping_rules import over, with_function
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.requests.tables import is_figures
from askgraph.router.grammar.things.ranking import superlative
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Limit,
    Ordering,
    Quantity,
    Ranking,
    Request,
    Scale,
    Thing,
    Value,
    bare,
    head_of,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def _as_many(c: Context, rows: Thing) -> int:
    """After the top three, "and the lowest?" may be three or one."""
    ranking = rows.limit.ranking
    if ranking is None or ranking.nth or typed(c).has("'one"):
        return 1
    return ranking.count if typed(c).has("'ones") else c.choose(sorted({ranking.count, 1}))


def _is_same_kind(said: Thing, rows: Thing) -> bool:
    return said.limit == NO_LIMIT and bare(said) == bare(rows)


@ASKED.rule(
    "LAST ask|what|who? only|be|comes|came? NUMBER|ORDINAL ones?",
    "top products by price > make it 5",
    "What is the most expensive product? > and the second?",
    "!Tea products > make it 5",
)
def so_many(c: Context, last: Phrase[Request], number: Phrase[Value | int]) -> Request:
    """Another number of the ranked things, or another place among them."""
    request, said = last(), number()
    limit = request.subject.limit
    old = limit.ranking or decline("the earlier question ranks nothing")
    if isinstance(said, int):
        ranking = replace(old, count=said, nth=said > 1)
    else:
        require(not (old.nth or typed(c).has("be|comes")), "one place is asked for")
        ranking = replace(old, count=count_of(said))
    return replace(request, subject=replace(request.subject, limit=replace(limit, ranking=ranking)))


def _ranked(
    c: Context, request: Request, limit: Limit, thing: Thing, by: Quantity | None
) -> Request:
    unranked = replace(thing, limit=replace(thing.limit, ranking=None))
    return replace(shown_for(request, limited(c, unranked, limit), by), order=())


@ASKED.rule(
    "LAST ask? only? $top|extreme NUMBER ones? NOUN? only?",
    "number of orders by customer > top 3",
    "!How many orders are late? > top 3",
)
@ASKED.rule("ASKED ,? only? $top NUMBER only?", "number of orders by customer, top 3")
@ASKED.rule(
    "LAST only? what|who? noun=NOUN? of? those? ones? be|have? digits=NUMBER? end=extreme ones?",
    "prices of products > the 2 lowest",
    "Which product has the highest price? > and the lowest?",
)
def at_the_end(
    c: Context,
    last: Phrase[Request],
    end: str,
    digits: Phrase[Value] | None,
    noun: Phrase[Thing] | None,
) -> Request:
    request, words = last(), typed(c, last).after
    whole = figure_of(c, request)
    picks = digits is not None or words.has("'which|who|top|those")
    ends = whole is not None and whole.function in ("maximum", "minimum")
    if whole is not None and (not splits_of(request) or (ends and not picks)):
        require(not picks, "one total has no rows to pick from")
        return with_function(c, whole, "maximum" if end == "+" else "minimum")
    thing, by = rows_of(c, request)
    require(
        noun is None or _is_same_kind(noun(), thing), "the noun is not what the earlier rows are"
    )
    require(
        not (words.has("function") and splits_of(request)), "it may be the function of each group"
    )  # "max" is each group's
    old = thing.limit.ranking
    descending = end == "+"
    if words.has("top"):  # the top of a list is where it starts
        starts = old.descending if old else request.order[0].descending if request.order else True
        descending = starts == descending
    limit = ranked(
        c, head_of(thing), by or decline("the earlier rows show no one figure"), descending
    )
    # After the top three, "which is the lowest?" may be of those three or of all.
    require(
        old is None or old.count == 1 or not words.has("what|who|those"),
        "it may be of the top few, or of all",
    )
    count = count_of(digits()) if digits else _as_many(c, thing)
    ranking = replace(limit.ranking or decline("the figure gives no ranking"), count=count)
    return _ranked(c, request, replace(limit, ranking=ranking), thing, by)


@ASKED.rule(
    "LAST only? digits=NUMBER? GREATEST ones?",
    "What is the cheapest product? > and the most expensive?",
)
def most_so(
    c: Context, last: Phrase[Request], adjective: Phrase[Scale], digits: Phrase[Value] | None
) -> Request:
    request = last()
    require(not is_figures(request), "figures have no adjective")
    thing, by = rows_of(c, request)
    require(
        by is None or not typed(c, adjective).reads("extreme"),
        "the word is an end of the earlier figure",
    )
    limit = superlative(c, head_of(thing), adjective)
    ranking = replace(
        limit.ranking or decline("the adjective gives no ranking"),
        count=count_of(digits()) if digits else _as_many(c, thing),
    )
    return _ranked(c, request, replace(limit, ranking=ranking), thing, None)


@ASKED.rule(
    "LAST rank|ranked? results? 'by|on STUFF",
    "top 3 products by price > by stock instead",
)
def ranked_otherwise(c: Context, last: Phrase[Request], stuff: Phrase[Quantity]) -> Request:
    request = last()
    thing, _ = rows_of(c, request)
    old: Ranking = thing.limit.ranking or decline("the earlier question ranks nothing")
    new = added_up(c, stuff())
    for leaf in leaves(old.by or decline("the earlier ranking is by nothing")):
        limit = leaf.thing.limit
        if limit.clauses or any(each.where for each in limit.conditions):
            # What narrowed the old figure, such as a period, must narrow the new one.
            new = map_leaves(new, partial(over, c, leaf.thing))
    limit = ranked(c, head_of(thing), new, old.descending)
    ranking = replace(
        limit.ranking or decline("the figure gives no ranking"), count=old.count, nth=old.nth
    )
    request = replace(request, columns=tuple(x for x in request.columns if x != old.by))
    return _ranked(c, request, replace(limit, ranking=ranking), thing, None)


@ASKED.rule("LAST ask? SORT", "Tea products > sorted by price")
def sorted_again(c: Context, last: Phrase[Request], sort: Phrase[tuple[Ordering, ...]]) -> Request:
    request = last()
    # Of a top three, "ranked by cost instead" picks three others.
    require(
        request.subject.limit.ranking is None or not typed(c).whole.has("'instead|rank|ranked"),
        "ranking again would pick other things",
    )
    return replace(request, order=sort(head_of(request.subject)))


@ASKED.rule(
    "LAST reversal",
    "List the Tea products sorted by price > the other way round",
    "!Tea products > the other way round",
)
def reversed_order(c: Context, last: Phrase[Request]) -> Request:
    request = last()
    require(request.order, "the earlier question sorts nothing")
    order = tuple(replace(each, descending=not each.descending) for each in request.order)
    return replace(request, order=order)


@ASKED.rule(
    "LAST ask? only? $'first|'last NUMBER? ones?",
    "List the products sorted by price > just the last one",
)
def end_of_list(
    c: Context, last: Phrase[Request], end: str, digits: Phrase[Value] | None
) -> Request:
    request = last()
    require(request.order, "the earlier question sorts nothing")
    thing, by = rows_of(c, request)
    descending = request.order[0].descending == (end == "first")
    limit = ranked(c, head_of(thing), by or decline("the rows are sorted by name"), descending)
    ranking = limit.ranking or decline("the figure gives no ranking")
    ranking = replace(ranking, count=count_of(digits()) if digits else 1)
    return _ranked(c, request, replace(limit, ranking=ranking), thing, by)
