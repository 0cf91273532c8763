"""What a bare phrase asks for: things, figures, or columns of things."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_dated,
    is_flag,
    is_takings,
    is_unique,
)
from askgraph.router.composing.figures import counted_or_summed, one_figure, row_count
from askgraph.router.composing.limits import itself, limited, narrowed
from askgraph.router.composing.sheets import figures_of_sheet
from askgraph.router.composing.things import each_of
from askgraph.router.grammar.categories import REQUEST
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Columns,
    Limit,
    Measure,
    Ordering,
    Quantity,
    Request,
    Split,
    Tally,
    Thing,
    bare,
    head_of,
    is_named,
    is_total,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import Typed, typed
from askgraph.router.planning.requests import asking


@REQUEST.rule("each? THING", "List the suppliers")
def things(c: Context, wanted: Phrase[Thing]) -> Request:
    thing, words = wanted(), typed(c, wanted)
    opposed = any(x.joiner == "versus" for x in thing.limit.conditions) and not is_named(thing)
    require(
        thing.spoken
        or thing.modified
        or opposed
        or words.is_plural
        or typed(c).opens("'each|'every"),
        "a lone attribute names no things",
    )
    if (
        opposed
        and (not thing.spoken or is_dated(c, Measure(thing, thing.facet)))
        and not c.world.names_a_type(words.words[-1])
    ):  # just the values: "Leeds vs York"
        rows = replace(thing, facet=None)
        figures = figures_of_sheet(c)
        require(all(x.thing.type == rows.type for x in figures), "the figure is of another type")
        own = [replace(x, thing=rows) for x in figures]
        options = [counted(rows), *(one_figure(c, x) for x in own if len(own) == 1)]
        return asking_for(c, (c.choose(options),), terse=True)
    if thing.facet is not None:
        return asking(thing)
    if opposed or c.choose(_whether_counted(c, thing, words)):
        figure = replace(counted_or_summed(c, thing), path=())
        return Request(Thing(thing.type, spoken=False), (figure,))
    return asking(thing)


def _whether_counted(c: Context, thing: Thing, words: Typed) -> list[bool]:
    """ "Orders by month" are counted, and "the orders of each customer" are listed."""
    if not thing.limit.splits or thing.limit.ranking:
        entity = c.schema.by_name[thing.type]
        nameless = thing.plural and not (entity.naming or entity.key or thing.limit.ranking)
        terse = not words.before.words and any(x.period for x in thing.limit.conditions)
        return [False, True] if nameless and terse else [False]  # "matches in March"
    require(
        not (words.has("'every") and words.has("describing")), "'every' in a clause is no split"
    )  # that "every" is no split
    timed = any(isinstance(split.key.facet, Apply) for split in thing.limit.splits)
    if (
        timed
        or words.before.ends("breaking the?")
        or words.has("'per")
        or (words.has("'by") and not words.before.words)
    ):
        return [True]
    return [False] if words.has("'each|'every") else [True, False]


@REQUEST.rule("each? AMOUNTS", "What is the average salary?")
def figures(c: Context, quantities: Phrase[Columns]) -> Request:
    require(
        not typed(c).opens("'most") or typed(c).opens("latest"),
        "'most' opens a ranking, not a figure",
    )
    return asking_for(c, quantities(), terse=not typed(c).before.words)


def asking_for(c: Context, found: Columns, terse: bool) -> Request:
    """`terse`: no words of asking come before them."""
    first = next((leaf for each in found for leaf in leaves(each)), None)
    if first is None:
        return Request(Thing(c.schema.types[0].name, spoken=False), found)
    subject = Thing(first.thing.type, spoken=False)
    c.charge(costs.LOOSE * (first.thing.plural and not first.thing.spoken and is_flag(c, first)))
    plain = isinstance(found[0], Measure) and not (first.function or first.implied)
    if plain and _is_one_figure(c, first, terse):
        found = (replace(first, implied="sum"),)
    elif plain:
        # Where the question says whose the value is, `columns_of` knows better what it is about.
        c.charge(costs.MENTION * first.thing.modified)
        return Request(first.thing, (replace(first, thing=subject, path=()),))

    def own(leaf: Measure) -> Measure:
        return replace(leaf, path=()) if leaf.thing.type == subject.type else leaf

    return Request(subject, tuple(map_leaves(each, own) for each in found))


def _is_one_figure(c: Context, measure: Measure, terse: bool) -> bool:
    """ "Freight last year" is one figure, where "the freight of the orders" is a list."""
    conditions = measure.thing.limit.conditions
    if not conditions or not adds_up(c, measure):
        return False
    if any(x.joiner == "versus" for x in conditions):
        return True
    if measure.thing.spoken and typed(c).has("of"):
        return False
    sheet = c.world.stands_alone(measure.thing.type) and not typed(c).whole.opens("ask")
    whole = sheet and not is_named(measure.thing) and is_takings(c, measure)
    return terse or whole or any(x.period for x in conditions)


def _in_that_period(c: Context, column: Measure, told: list[Quantity]) -> Measure:
    """Beside "the most orders in May", the total of those orders is May's too."""
    rows = (x.thing for x in told if isinstance(x, Measure) and x.thing.type == column.thing.type)
    when = tuple(x for each in rows for x in each.limit.conditions if x.period)
    return (
        narrowed(c, column, Limit(when)) if when and (column.function or column.implied) else column
    )


def with_columns(
    c: Context, subject: Thing, columns: Columns, order: tuple[Ordering, ...] = ()
) -> Columns:
    """A bare "count" or "revenue" is the one that the thing was ranked, tested or sorted by."""
    limit = subject.limit
    told = [each.quantity for each in limit.clauses if isinstance(each, Tally)]
    told += [limit.ranking.by] if limit.ranking and limit.ranking.by else []
    told += [each.by for each in order if each.by]
    count = row_count(subject.type)

    def meant(column: Quantity) -> Quantity:
        if not isinstance(column, Measure) or column.thing.limit.clauses:
            return column
        if any(x.where for x in column.thing.limit.conditions):
            return column
        for each in told:
            if isinstance(each, Measure) and each.value == column.value:
                function = each.function or each.implied
                same = bare(each.thing) == bare(column.thing) and column.function in (
                    None,
                    function,
                )
                if function and (same or column == count):
                    return each
        return _in_that_period(c, column, told)

    return tuple(map(meant, columns))


@REQUEST.rule(
    "COLUMNS $prep? $each? THING",
    "Show the name and price of each product",
    "!products with the highest price",
)
def columns_of(
    c: Context, columns: Phrase[Columns], word: str | None, each: str | None, things: Phrase[Thing]
) -> Request:
    require(
        word in (None, "of", "for", "about", "on", "in", "from", "among"),
        "this preposition does not say whose the columns are",
    )
    require(
        word or typed(c, columns).after.until(things).ends("'the|'all"),
        "nothing links the columns to their things",
    )
    thing = things()
    thing = each_of(thing) if each and not thing.spoken else thing
    if word is None:
        require(columns.span[0] > 0, "the columns cannot open the question without a preposition")
        c.charge(costs.UNUSUAL)
        word = "of"
    require(thing.spoken or thing.modified or word == "of", "the things are only implied")
    found = with_columns(c, thing, columns(head_of(thing)))
    plain = [x for x in found if isinstance(x, Measure) and x.function is None and not x.implied]
    require(
        len(found) > 1 or (plain and word in ("of", "for", "about") and plain[0].value != THIS),
        "a lone total or link is no column of things",
    )
    require(
        thing.facet is None or each or thing.limit.ranking or thing.limit.clauses,
        "values have columns only one by one, or when picked",
    )
    require(
        not any(x.value == THIS and not x.path for x in plain), "a thing is no column of itself"
    )
    # "The name of Ann's friend of Bob": a column has one owner.
    require(
        not any(x.thing.spoken and x.thing.modified and not x.path for x in plain),
        "a column has one owner",
    )
    c.charge(costs.UNUSUAL * (word not in ("of", "for", "about")))
    # In "the ids and names of shops in towns", the first "of" says whose the columns are.
    c.charge(costs.LOOSE * any(x.thing.spoken and x.value != THIS for x in plain[1:]))
    if each:
        thing = limited(c, thing, Limit(splits=(Split((), bare(thing)),)))
    if each and thing.facet is not None and not any(map(is_total, found)):
        require(
            not all(adds_up(c, x) for x in plain) or is_unique(c, thing),
            "amounts for each value are totals, not columns",
        )  # those are totals
        found = tuple(dict.fromkeys((itself(thing), *found)))
    return Request(thing, found, distinct=thing.distinct and thing.facet is not None)
