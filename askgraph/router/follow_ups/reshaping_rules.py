"""Follow-ups that show the same things another way: regrouped, measured, or with columns."""

from functools import partial

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Function
from askgraph.router.composing.attributes import attribute, is_measurement, is_unique
from askgraph.router.composing.figures import counted_or_summed
from askgraph.router.composing.limits import itself, narrowed
from askgraph.router.composing.linking import along, date_of
from askgraph.router.composing.paths import way
from askgraph.router.follow_ups.antecedents import (
    figure_of,
    holder_of,
    on_the_same_date,
    rows_of,
    splits_of,
    things_of,
    unsplit,
)
from askgraph.router.follow_ups.narrowing_rules import shown_for
from askgraph.router.follow_ups.restrictions import Restriction, choice_of, days_of
from askgraph.router.follow_ups.widening_rules import dropped, on
from askgraph.router.grammar.amounts.functions import function_of
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.requests.requests import with_columns
from askgraph.router.grammar.requests.tables import is_figures, restricted
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    Columns,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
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
    "LAST ask|break|group? results|'that|this? down? ADJUNCT|SLOT 'breakdown?",
    "How many orders were placed in 2024? > by month",
)
def regrouped(c: Context, last: Phrase[Request], keys: Phrase[Limit]) -> Request:
    request = last()
    require(
        typed(c, keys).opens("per|periodic|'each|'every") or typed(c, keys).reads("'over 'time"),
        "it is no split",
    )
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


@ASKED.rule(
    "LAST 'add|'plus per? KEYS", "number of orders by year > add currency", cost=costs.MENTION
)
def split_further(c: Context, last: Phrase[Request], keys: Phrase[Limit]) -> Request:
    request = last()
    require(is_figures(request) and splits_of(request), "the earlier answer is no breakdown")
    wider = restricted(c, request, keys)
    kinds = (x.key for each in wider.columns for y in leaves(each) for x in y.thing.limit.splits)
    require(not any(is_measurement(c, each) for each in kinds), "a figure is a column, and no key")
    return wider


def _leaves_one_group(c: Context, one: Restriction, key: Thing) -> bool:
    """After "in Spain", "by country" asks for every country."""
    if isinstance(key.facet, Apply):
        days, grain = days_of(one), key.facet.operator
        return days is not None and grain in _GRAINS and containing(days[0], grain)[:2] == days
    choice = choice_of(c.world, one)
    own = key.facet is not None or one.topics(c.world) == {(key.type, "")}
    return own and choice is not None and choice.wanted and len(choice.values) == 1


@ASKED.rule(
    "LAST what|ask? be? $function|extremes 'for|'of? those?",
    "total freight in Germany > and the average?",
    "total freight in Germany > the average for those?",
    "average freight in Germany > highs instead",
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
    return with_function(c, measure, function)


def with_function(c: Context, measure: Measure, function: Function) -> Request:
    require(
        measure.value is not None and measure.implied in (None, "sum"),
        "a count or a defined measure takes no other function",
    )
    return figure(c, function_of(c, function, replace(measure, function=None)))


@ASKED.rule("LAST what? be? AMOUNT", "How many German orders were late? > and the total freight?")
def other_figure(c: Context, last: Phrase[Request], amount: Phrase[Quantity]) -> Request:
    """Another total of the same things, in the same groups."""
    request, quantity = last(), amount()
    require(not typed(c, amount).opens("'split|'breakdown per"), "it splits the earlier figure")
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
    return figure(c, map_leaves(quantity, partial(over, c, thing)))


def over(c: Context, thing: Thing, leaf: Measure) -> Measure:
    """The measure, read for just those things."""
    head, rows = Head(leaf.thing.type, spoken=False), replace(thing, facet=None)
    path = way(c, head, replace(rows, spoken=False))
    return narrowed(c, leaf, replace(along(c, head, path, rows), head=None))


@ASKED.rule(
    "LAST 'when|what|who ones? aux pointing",
    "highest salary > who was that?",
    "highest freight in Germany > when was that?",
    "!total freight in Germany > when was that?",
)
@ASKED.rule(
    "LAST prep? what COLUMNS aux pointing prep?",
    "highest freight in Germany > which customer was that?",
)
def behind_it(c: Context, last: Phrase[Request], columns: Phrase[Columns] | None) -> Request:
    """What a highest or lowest value was the value of."""
    require(columns or typed(c).opens("'when") or typed(c).has("be"), "it asks who has it")
    request = last()
    if figure_of(c, request) is None:
        require(typed(c).opens("'when"), "the earlier answer is no figure")
        thing = things_of(c, request)
    else:
        thing = holder_of(c, request) or decline("the earlier figure is of no one row")
    require(thing.facet is None, "the earlier rows are values")
    if not typed(c).opens("'when"):
        return Request(thing, columns(head_of(thing)) if columns else (itself(thing),))
    path, name = date_of(c, head_of(thing))
    require(not c.world.joins.to_many(path), "it has many dates")
    return Request(thing, (attribute(end_of(path, thing.type), name, path),))


@ASKED.rule(
    "LAST ask? them? adding|ask|what? be? only? COLUMNS",
    "French customers > with their phone numbers",
    "How many products are there? > list them with prices",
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
    plain = (x for each in more for x in leaves(each) if not (x.function or x.implied))
    grouped = thing.facet is not None and by is not None and is_total(by)
    require(
        not (grouped and any(x.value != thing.facet for x in plain)), "a group has many such values"
    )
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
    needed = splits_of(request) or any(each.by is None for each in request.order)
    if not typed(c).whole.has("adding|too") and not needed:  # it is another question
        kept = tuple(x for x in kept if is_total(x) or x == itself(thing))
    return replace(request, columns=tuple(dict.fromkeys(kept + more)))
