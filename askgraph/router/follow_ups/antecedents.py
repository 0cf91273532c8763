"""What an earlier request offers a follow-up: its things, its rows, and its parts to undo."""

from collections.abc import Callable

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import adds_up, is_number
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import limited
from askgraph.router.composing.ranking import ranked
from askgraph.router.follow_ups.restrictions import in_force
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.values import (
    Limit,
    Measure,
    Quantity,
    Request,
    Tally,
    Thing,
    head_of,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import with_limit
from askgraph.router.planning.totals import of_subject
from askgraph.router.text.periods import is_month, is_year


def splits_of(request: Request) -> int:
    own = (leaf.thing.limit.splits for each in request.columns for leaf in leaves(each))
    return len(request.subject.limit.splits) + max(map(len, own), default=0)


def figure_of(c: Context, request: Request) -> Measure | None:
    """The one total that the request asks for, with all that its subject says, if it is such."""
    column, *others = request.columns
    if others or not isinstance(column, Measure) or request.subject.limit.splits:
        return None
    split = bool(column.thing.limit.splits or request.subject.limit.splits)
    function = (
        column.function or column.implied or ("sum" if split and adds_up(c, column) else None)
    )
    if function is None:
        return None
    return replace(of_subject(c, request.subject, column), function=function, path=())


def rows_of(c: Context, request: Request) -> tuple[Thing, Quantity | None]:
    """What each row of the answer is about, and the figure that it shows or is ranked by."""
    subject = request.subject
    if subject.limit.splits and len(request.columns) == 1 and not subject.spoken:
        column = request.columns[0]
        if isinstance(column, Measure) and not column.path:
            request = Request(Thing(subject.type), (replace(column, thing=subject),))
    if (figure := figure_of(c, request)) is not None:
        splits = figure.thing.limit.splits
        require(len(splits) == 1, "the earlier figure is not split by just one thing")
        unsplit = with_limit(figure, replace(figure.thing.limit, splits=()))
        return replace(splits[0].key, plural=True), replace(unsplit, path=back(splits[0].path))
    own = tuple(x for x in subject.limit.splits if not x.path and x.key.facet == subject.facet)
    require(
        subject.limit.ranking or own == subject.limit.splits,
        "the earlier rows are split by something else",
    )
    require(
        not any(x.thing.limit.splits for each in request.columns for x in leaves(each)),
        "an earlier column is split",
    )
    require(
        subject.spoken or not any(map(is_total, request.columns)),
        "the earlier answer is one total, with no rows",
    )
    limit = subject.limit if subject.limit.ranking else replace(subject.limit, splits=())
    told = [limit.ranking.by] if limit.ranking and limit.ranking.by else []
    told += [each.by for each in request.order if each.by]
    shown = [
        each
        for each in request.columns
        if all(x.value != THIS and is_number(c, x) for x in leaves(each))
    ]
    by = told[0] if told else shown[0] if len(shown) == 1 else None
    return replace(subject, limit=limit, spoken=True, plural=True), by


def things_of(c: Context, request: Request) -> Thing:
    """What "those" stands for: the things that were listed, counted or added up."""
    figure = figure_of(c, request)
    whole = figure is not None and not figure.thing.limit.splits
    thing = figure.thing if figure and whole else rows_of(c, request)[0]
    if thing.facet is not None and is_named(thing) and not whole:
        # After "which city is Ann in?", "they" may be the city or Ann.
        thing = c.choose([thing, replace(thing, facet=None)])
    if thing.limit.ranking and thing.facet is None:  # the top few stay those few
        thing = replace(thing, limit=Limit(tuple(sets.conditions_of(c, thing))))
    require(thing.limit.ranking is None or not whole, "the earlier total is of ranked values")
    return replace(thing, spoken=True, plural=True, modified=False, distinct=False)


def holder_of(c: Context, request: Request) -> Thing | None:
    """What has the value, if the request is for one highest or lowest value."""
    measure = figure_of(c, request)
    if measure is None or measure.function not in ("maximum", "minimum") or splits_of(request):
        return None
    own = Measure(Thing(measure.thing.type, spoken=False), measure.value, path=())
    limit = ranked(c, head_of(measure.thing), own, measure.function == "maximum")
    return replace(limited(c, measure.thing, limit), spoken=True)


def on_the_same_date(c: Context, request: Request, slot: Phrase[Limit]) -> Phrase[Limit]:
    """After "shipped in 2024", "by month" is the month of shipping, and so is "since May"."""
    periods = [x for each in in_force(request) for x in each.conditions if x[1].period]
    dates = {(owner, attribute_of(each.where)) for owner, each in periods}
    words = typed(c, slot)
    timed = words.has("grain|periodic") or any(is_month(x) or is_year(x) for x in words.words)
    if len(dates) != 1 or not timed:
        return slot
    ((owner, name),) = dates
    frame = Frame(owner, date=name)
    return Said(slot.span, lambda x: slot(replace(x, frame=frame) if x.type == owner else x))


def unsplit(request: Request) -> Request:
    return _with_limits(request, lambda thing: replace(thing.limit, splits=()))


def _with_limits(request: Request, change: Callable[[Thing], Limit]) -> Request:
    """Changes the limit of the subject, and of every figure that is shown, tested or ranked by."""

    def quantity(each: Quantity) -> Quantity:
        return map_leaves(each, lambda leaf: with_limit(leaf, change(leaf.thing)))

    limit = change(request.subject)
    clauses = tuple(
        replace(x, quantity=quantity(x.quantity)) if isinstance(x, Tally) else x
        for x in limit.clauses
    )
    ranking = limit.ranking
    if ranking and ranking.by:
        ranking = replace(ranking, by=quantity(ranking.by))
    subject = replace(request.subject, limit=replace(limit, clauses=clauses, ranking=ranking))
    order = tuple(replace(each, by=each.by and quantity(each.by)) for each in request.order)
    columns = tuple(map(quantity, request.columns))
    return replace(request, subject=subject, columns=columns, order=order)
