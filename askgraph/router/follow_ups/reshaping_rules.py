"""Follow-ups that show the same things another way: regrouped, ranked, sorted or measured."""

from datetime import date
from functools import partial

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Const, Function
from askgraph.router.composing.attributes import attribute, is_unique
from askgraph.router.composing.figures import added_up, counted_or_summed
from askgraph.router.composing.limits import itself, limited, narrowed
from askgraph.router.composing.linking import along, date_of
from askgraph.router.composing.paths import way
from askgraph.router.composing.ranking import count_of, ranked
from askgraph.router.follow_ups.antecedents import (
    figure_of,
    on_the_same_date,
    rows_of,
    splits_of,
    things_of,
    unsplit,
)
from askgraph.router.follow_ups.narrowing_rules import shown_for
from askgraph.router.follow_ups.restrictions import Restriction, choice_of
from askgraph.router.follow_ups.widening_rules import dropped, on
from askgraph.router.grammar.amounts.functions import function_of
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.requests.requests import with_columns
from askgraph.router.grammar.requests.tables import is_figures, restricted
from askgraph.router.grammar.things.ranking import superlative
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Columns,
    Head,
    Limit,
    Measure,
    Ordering,
    Quantity,
    Ranking,
    Request,
    Scale,
    Thing,
    Value,
    bare,
    head_of,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import containing

_GRAINS = ("year", "quarter", "month")


@ASKED.rule(
    "LAST ask|break|group? results|'that|this? down? ADJUNCT 'breakdown?",
    "How many orders were placed in 2024? > by month",
)
def regrouped(c: Context, last: Phrase[Request], keys: Phrase[Limit]) -> Request:
    request = last()
    require(typed(c, keys).opens("per|periodic"), "it is no split")
    if figure_of(c, request) is None and not is_figures(request):
        thing, by = rows_of(c, request)
        require(
            thing.limit.ranking is None and thing.facet is None,
            "a ranked list, or a list of values, cannot be split",
        )
        shown = by if isinstance(by, Measure) and by in request.columns else None
        require(shown is None or not shown.path, "the figure shown belongs to other rows")
        request = figure(c, replace(shown, thing=thing) if shown else counted_or_summed(c, thing))
    elif splits_of(request) and not (c.floating("also") or typed(c).whole.has("further")):
        c.mark(Remark("follow_up", "This grouping replaces the earlier one."))
        request = replace(unsplit(request), order=())
    grouped = restricted(c, request, on_the_same_date(c, request, keys))
    things = [grouped.subject, *(x.thing for each in grouped.columns for x in leaves(each))]
    splits = [split for thing in things for split in thing.limit.splits]
    require(
        splits and not any(is_unique(c, x.key) and not x.path for x in splits),
        "each group would hold one row",
    )
    gone = [x for s in splits for x in on(c, request, s.key) if _leaves_one_group(c, x, s.key)]
    return dropped(c, grouped, gone) if gone else grouped


def _leaves_one_group(c: Context, one: Restriction, key: Thing) -> bool:
    """After "in Spain", "by country" asks for every country."""
    if isinstance(key.facet, Apply):
        match getattr(one.item, "where", None):
            case Apply("between", (_, Const((date() as first,)), Const((date() as last,)))):
                grain = key.facet.operator
                return grain in _GRAINS and containing(first, grain)[:2] == (first, last)
        return False
    choice = choice_of(c.world, one)
    own = key.facet is not None or one.topics(c.world) == {(key.type, "")}
    return own and choice is not None and choice.wanted and len(choice.values) == 1


def _as_many(c: Context, rows: Thing) -> int:
    """After the top three, "and the lowest?" may be three or one."""
    ranking = rows.limit.ranking
    if ranking is None or ranking.nth or typed(c).has("'one"):
        return 1
    return ranking.count if typed(c).has("'ones") else c.choose(sorted({ranking.count, 1}))


def _is_same_kind(said: Thing, rows: Thing) -> bool:
    return said.limit == NO_LIMIT and bare(said) == bare(rows)


@ASKED.rule(
    "LAST ask? only? NUMBER",
    "What is the most expensive product? > make it 5",
    "!Tea products > make it 5",
)
def so_many(c: Context, last: Phrase[Request], digits: Phrase[Value]) -> Request:
    request = last()
    require(
        not (request.subject.limit.ranking or decline("the earlier question ranks nothing")).nth,
        "the earlier question asks for one place",
    )
    return _with_count(request, count_of(digits()), nth=False)


def _with_count(request: Request, count: int, nth: bool) -> Request:
    limit = request.subject.limit
    ranking = replace(
        limit.ranking or decline("the earlier question ranks nothing"), count=count, nth=nth
    )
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
@ASKED.rule("ASKED , only? $top NUMBER only?", "number of orders by customer, top 3")
@ASKED.rule("LAST only? digits=NUMBER end=extreme ones?", "prices of products > the 2 lowest")
@ASKED.rule(
    "LAST only? what|who? noun=NOUN? of? those? ones? be|have? end=extreme ones?",
    "Which product has the highest price? > and the lowest?",
    cost=-costs.LOOSE,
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
        return _with_function(c, whole, "maximum" if end == "+" else "minimum")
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
    cost=-costs.UNUSUAL,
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
            new = map_leaves(new, partial(_over, c, leaf.thing))
    limit = ranked(c, head_of(thing), new, old.descending)
    ranking = replace(
        limit.ranking or decline("the figure gives no ranking"), count=old.count, nth=old.nth
    )
    request = replace(request, columns=tuple(x for x in request.columns if x != old.by))
    return _ranked(c, request, replace(limit, ranking=ranking), thing, None)


@ASKED.rule("LAST ask? SORT", "Tea products > sorted by price", cost=-costs.LOOSE)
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
    "LAST what|who? be|comes|came? ORDINAL ones?",
    "What is the most expensive product? > and the second?",
)
def next_in_rank(c: Context, last: Phrase[Request], place: Phrase[int]) -> Request:
    return _with_count(last(), place(), nth=place() > 1)


@ASKED.rule(
    "LAST what? be? $function 'for|'of those", "total freight in Germany > the average for those?"
)
@ASKED.rule(
    "LAST what? be? $function",
    "total freight in Germany > and the average?",
    "!total quantity by category > and the maximum?",
)
def other_function(c: Context, last: Phrase[Request], function: Function) -> Request:
    request = last()
    measure = figure_of(c, request)
    if measure is None:
        thing, by = things_of(c, request), rows_of(c, request)[1]
        if not isinstance(by, Measure) or by.path or by.function:
            decline("the earlier rows show no plain figure")
        measure = replace(by, thing=thing)
    elif function == "sum" and measure.function in ("sum", "count"):
        c.mark(Remark("follow_up", "The earlier grouping was dropped."))
        return unsplit(request) if splits_of(request) else decline("the earlier total is not split")
    else:  # of a breakdown, it may be each group's or that of the groups
        of_totals = splits_of(request) and measure.function == "sum" and function != "average"
        require(
            not of_totals or typed(c).whole.has("'instead"),
            "it may be of each group, or of the groups",
        )
    return _with_function(c, measure, function)


def _with_function(c: Context, measure: Measure, function: Function) -> Request:
    require(
        measure.value is not None and measure.implied in (None, "sum"),
        "a count or a defined measure takes no other function",
    )
    return figure(c, function_of(c, function, replace(measure, function=None)))


@ASKED.rule("LAST what? be? AMOUNT", "How many German orders were late? > and the total freight?")
def other_figure(c: Context, last: Phrase[Request], amount: Phrase[Quantity]) -> Request:
    """Another total of the same things, in the same groups."""
    request, quantity = last(), amount()
    require(
        all(leaf.function or leaf.implied for leaf in leaves(quantity)),
        "it is a column, not a total",
    )
    require(
        not typed(c, amount).has("those|its") and not typed(c).whole.has("too"),
        "it is asked beside the earlier figure",
    )
    old = figure_of(c, request)
    thing = old.thing if old else things_of(c, request)
    require(old or not (splits_of(request) or thing.facet), "the earlier rows are groups or values")
    return figure(c, map_leaves(quantity, partial(_over, c, thing)))


def _over(c: Context, thing: Thing, leaf: Measure) -> Measure:
    """The measure, read for just those things."""
    head, rows = Head(leaf.thing.type, spoken=False), replace(thing, facet=None)
    path = way(c, head, replace(rows, spoken=False))
    return narrowed(c, leaf, replace(along(c, head, path, rows), head=None))


@ASKED.rule("LAST ask? $extremes", "average freight in Germany > highs instead")
def other_end(c: Context, last: Phrase[Request], end: str) -> Request:
    measure = figure_of(c, last()) or decline("the earlier answer is no one figure")
    return _with_function(c, measure, "maximum" if end == "+" else "minimum")


@ASKED.rule(
    "LAST 'when aux pointing",
    "highest freight in Germany > when was that?",
    "!total freight in Germany > when was that?",
)
@ASKED.rule(
    "LAST prep? what COLUMNS aux pointing prep?",
    "highest freight in Germany > which customer was that?",
)
@ASKED.rule("LAST what|who ones? be pointing", "highest salary > who was that?")
def behind_it(c: Context, last: Phrase[Request], columns: Phrase[Columns] | None) -> Request:
    """What a highest or lowest value was the value of."""
    request = last()
    measure = figure_of(c, request)
    if measure is None:
        require(typed(c).opens("'when"), "the earlier answer is no figure")
        thing = things_of(c, request)
    else:
        ends = measure.function in ("maximum", "minimum") and not splits_of(request)
        require(ends, "the earlier figure is of no one row")
        own = Measure(Thing(measure.thing.type, spoken=False), measure.value, path=())
        limit = ranked(c, head_of(measure.thing), own, measure.function == "maximum")
        thing = replace(limited(c, measure.thing, limit), spoken=True)
    require(thing.facet is None, "the earlier rows are values")
    if not typed(c).opens("'when"):
        return Request(thing, columns(head_of(thing)) if columns else (itself(thing),))
    path, name = date_of(c, head_of(thing))
    require(not c.world.joins.to_many(path), "it has many dates")
    return Request(thing, (attribute(end_of(path, thing.type), name, path),))


@ASKED.rule("LAST ask? them adding COLUMNS", "How many products are there? > list them with prices")
@ASKED.rule(
    "LAST ask? adding|ask|what? be? only? COLUMNS", "French customers > with their phone numbers"
)
def with_more(c: Context, last: Phrase[Request], columns: Phrase[Columns]) -> Request:
    request = last()
    require(not typed(c).opens("any|every"), "'all' widens, and adds no column")
    if figure_of(c, request) is not None and not splits_of(request):
        thing = things_of(c, request)
        require(typed(c).has("its|them"), "nothing points at the things counted")
        request = Request(thing, (itself(thing),))
    thing, by = rows_of(c, request)
    # After "which head costs most?", "and which team?" asks the same of teams.
    require(
        not (typed(c).has("'which") and thing.facet and thing.limit.ranking),
        "it asks the same of other things",
    )
    require(not typed(c).has("'combined"), "a combined figure is no column")
    request = shown_for(request, thing, by)
    more = with_columns(c, thing, columns(head_of(thing)), request.order)
    # "Their total pay" is one figure, unless it is asked for beside each of them.
    totals = any(leaf.function or leaf.implied for each in more for leaf in leaves(each))
    require(
        not totals or typed(c).whole.has("adding|too|'each"),
        "a total is one figure, unless asked beside each row",
    )
    require(
        not any(
            x.where for each in more for leaf in leaves(each) for x in leaf.thing.limit.conditions
        )
        or totals,
        "a column's condition would narrow the rows",
    )
    kept = () if typed(c).has("only") else request.columns
    if not typed(c).whole.has("adding|too") and not splits_of(request):  # it is another question
        kept = tuple(x for x in kept if is_total(x) or x == itself(thing))
    return replace(request, columns=tuple(dict.fromkeys(kept + more)))
