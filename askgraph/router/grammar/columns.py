"""What is to be shown: columns, whose they are, and how they are sorted."""

from typing import cast

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Apply,
)
from askgraph.retrieval.english import table
from askgraph.router import costs
from askgraph.router.conditions import attribute_of
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import (
    ASKED,
    COLUMN,
    COLUMNS,
    REQUEST,
    TABLE,
)
from askgraph.router.grouping import with_limit
from askgraph.router.joins import back
from askgraph.router.limits import hoisted, itself, limited
from askgraph.router.linking import bound
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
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
    counted_or_summed,
    each_of,
    first_word,
    summed,
)
from askgraph.router.requests import identifies
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    adds_up,
    attribute,
    counted,
    is_flag,
    is_number,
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


@COLUMN.rule(
    "number_of NOUN VERB prep?",
    "Show each employee and the number of orders affected",
    cost=costs.UNUSUAL,
)
def linked_count(c: Context, site: Site, noun: Phrase[Thing], word: Phrase[Verb]) -> Columns:
    """The light verb is the link between the row and what is counted for it."""
    thing, verb = noun(), word()
    require(verb.frame.event is None and verb.form != "plain" and thing.facet is None)
    require(thing.spoken and thing.type != site.type)
    return (bound(c, replace(site, link="column"), counted(thing)),)


@COLUMN.rule("count", "Show each segment and its count")
def count_column(c: Context, site: Site) -> Columns:
    c.charge(costs.UNUSUAL)
    return (replace(counted(Thing(site.type, spoken=False)), path=()),)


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
    require(not {_shown(x) for x in one} & {_shown(x) for x in others})
    charge_unshared(c, one, others)
    return one + others


def _shown(column: Quantity) -> object:
    """What a column holds, however it was said."""
    if isinstance(column, Measure) and column.function is None:
        return column.path, column.value
    return column


def charge_unshared(c: Context, earlier: Columns, later: Columns) -> None:
    def modified(columns: Columns) -> bool:
        return any(
            x.thing.modified and x.thing.limit != NO_LIMIT for each in columns for x in leaves(each)
        )

    if all(map(is_total, (*earlier, *later))) or all(
        x.implied or x.function or adds_up(c, x) for e in (*earlier, *later) for x in leaves(e)
    ):
        c.charge(costs.UNSHARED * (modified(later) and not modified(earlier)))
        # "The number of late orders and the total freight": of the late ones, or of all?
        narrow = {
            x.thing.type
            for each in earlier
            for x in leaves(each)
            if x.thing.spoken and any(y.where for y in x.thing.limit.conditions) and x.value is None
        }
        require(
            not any(
                x.thing.type in narrow and x.thing.limit == NO_LIMIT and not x.thing.spoken
                for each in later
                for x in leaves(each)
            )
        )


@REQUEST.rule("each? THING", "List the suppliers")
def things(c: Context, wanted: Phrase[Thing]) -> Request:
    thing = wanted()
    require(
        thing.spoken
        or thing.modified
        or c.said(wanted.span).lower().endswith("s")
        or first_word(c, c) in ("each", "every")
    )
    splits = thing.limit.splits
    if (
        any(x.joiner == "versus" for x in thing.limit.conditions)
        and not is_named(thing)
        and thing.facet is None
    ):
        return Request(
            Thing(thing.type, spoken=False), (replace(counted_or_summed(c, thing), path=()),)
        )
    if not splits or thing.limit.ranking or thing.facet is not None:
        return asking(thing)
    # "Orders by month" are counted, "the orders of each customer" are listed.
    said = c.said(wanted.span).lower().split()
    require("every" not in said or not {"with", "that", "who", "which"} & set(said))
    timed = any(isinstance(split.key.facet, Apply) for split in splits)
    options = (
        [True]
        if timed or "per" in said or ("by" in said and not c.setting.question[: c.span[0]].strip())
        else [False]
        if {"each", "every"} & set(said)
        else [True, False]
    )
    if c.choose(options):
        return Request(
            Thing(thing.type, spoken=False), (replace(counted_or_summed(c, thing), path=()),)
        )
    return asking(thing)


@REQUEST.rule("each? AMOUNTS", "What is the average salary?")
def figures(c: Context, quantities: Phrase[Columns]) -> Request:
    require(first_word(c, c) != "most" or c.said(c.span).lower().startswith("most recent"))
    found = quantities()
    first = next((leaf for each in found for leaf in leaves(each)), None)
    if first is None:
        return Request(Thing(c.schema.types[0].name, spoken=False), found)
    subject = Thing(first.thing.type, spoken=False)
    c.charge(costs.LOOSE * (first.thing.plural and not first.thing.spoken and is_flag(c, first)))
    if (
        isinstance(found[0], Measure)
        and not (first.function or first.implied)
        and (
            not first.thing.spoken
            or " of " not in c.said(c.span).lower()
            or any(x.joiner == "versus" for x in first.thing.limit.conditions)
        )
        and adds_up(c, first)
    ):
        # "Freight last year" is one figure, where "the freight of the orders" is a list.
        conditions = first.thing.limit.conditions
        if any(x.period or x.joiner == "versus" for x in conditions) or (
            conditions and not c.setting.question[: c.span[0]].strip()
        ):
            first = replace(first, implied="sum")
            found = (first,)
    if first.function is None and first.implied is None and isinstance(found[0], Measure):
        # Where the question says whose the value is, `columns_of` knows better what it is about.
        c.charge(costs.MENTION * first.thing.modified)
        return Request(first.thing, (replace(first, thing=subject, path=()),))

    def own(leaf: Measure) -> Measure:
        return replace(leaf, path=()) if leaf.thing.type == subject.type else leaf

    return Request(subject, tuple(map_leaves(each, own) for each in found))


def with_columns(
    c: Context, subject: Thing, columns: Columns, order: tuple[Ordering, ...] = ()
) -> Columns:
    """A bare "count" or "revenue" is the one that the thing was ranked, tested or sorted by."""
    limit = subject.limit
    told = [each.quantity for each in limit.clauses if isinstance(each, Tally)]
    told += [limit.ranking.by] if limit.ranking and limit.ranking.by else []
    told += [each.by for each in order if each.by]
    count = replace(counted(Thing(subject.type, spoken=False)), path=())

    def meant(column: Quantity) -> Quantity:
        if (
            not isinstance(column, Measure)
            or column.thing.limit.clauses
            or any(x.where for x in column.thing.limit.conditions)
        ):
            return column
        for each in told:
            if (
                isinstance(each, Measure)
                and each.value == column.value
                and (each.function or each.implied)
            ):
                same = bare(each.thing) == bare(column.thing) and column.function in (
                    None,
                    each.function or each.implied,
                )
                if same or column == count:
                    return each
        return column

    return tuple(map(meant, columns))


@REQUEST.rule("COLUMNS $prep? $each? THING", "Show the name and price of each product")
def columns_of(
    c: Context, columns: Phrase[Columns], word: str | None, each: str | None, things: Phrase[Thing]
) -> Request:
    require(word in (None, "of", "for", "about", "on", "in", "from", "among"))
    require(
        word
        or c.said((columns.span[1], things.span[0])).strip().lower() in ("the", "all", "all the")
    )
    thing = things()
    thing = each_of(thing) if each and not thing.spoken else thing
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
    # In "the ids and names of shops in towns", the first "of" says whose the columns are.
    c.charge(costs.LOOSE * any(x.thing.spoken and x.value != THIS for x in plain[1:]))
    if each:
        thing = limited(c, thing, Limit(splits=(Split((), bare(thing)),)))
    if each and thing.facet is not None and not any(map(is_total, found)):
        found = tuple(dict.fromkeys((itself(thing), *found)))
    return Request(thing, found, distinct=thing.distinct and thing.facet is not None)


@TABLE.rule("$each? THING 's COLUMNS", "Show each product's name and price")
def possessed(
    c: Context, each: str | None, things: Phrase[Thing], columns: Phrase[Columns]
) -> Request:
    thing = things()
    require(thing.facet is None and thing.spoken)
    found = with_columns(c, thing, columns(site_of(thing)))
    require(
        len(found) > 1
        or (each and is_total(found[0]))
        or (each and any(x.implied for x in leaves(found[0])))
    )
    if each:
        thing = limited(c, thing, Limit(splits=(Split((), bare(thing)),)))
    return Request(thing, found)


def is_figures(request: Request) -> bool:
    return all(leaf.function or leaf.implied for each in request.columns for leaf in leaves(each))


def about(request: Request, per_key: bool = False) -> Request:
    """The request, with the things that it counted as its subject, for "their" to refer to."""
    first = request.columns[0]
    if (
        is_figures(request)
        and isinstance(first, Measure)
        and first.path == ()
        and not request.subject.spoken
    ):
        require(len(request.columns) == 1)
        limit = first.thing.limit
        if (
            per_key and len(limit.splits) == 1 and first.function
        ):  # "...in each shop? Show the name."
            unsplit = with_limit(first, replace(limit, splits=()))
            key, path = limit.splits[0].key, back(limit.splits[0].path)
            return Request(key, (itself(key), replace(unsplit, path=path)))
        own = replace(first, thing=Thing(first.thing.type, facet=first.thing.facet))
        return Request(replace(first.thing, facet=None), (own,))
    return request


def _lists_owners(c: Context, column: Quantity, added: Quantity) -> bool:
    """ "The phones of the clients and the staff" asks for the staff's phones, and not for them."""
    if not (isinstance(column, Measure) and isinstance(added, Measure) and added.value == THIS):
        return False
    name = attribute_of(column.value) if not identifies(c, column) else None
    kin = c.world.alike(column.thing.type, name) if name else []
    return any(owner == added.thing.type for owner, _ in kin)


def extended(c: Context, request: Request, columns: Phrase[Columns]) -> Request:
    if first_word(c, columns) in table("grammar")["its"]:
        request = about(request)
    more = with_columns(c, request.subject, columns(site_of(request.subject)))
    require(not {_shown(x) for x in more} & {_shown(x) for x in request.columns})
    split = request.subject.limit.splits or any(
        x.thing.limit.splits for each in request.columns for x in leaves(each)
    )
    c.charge(
        costs.LOOSE
        * bool(split and not any(is_number(c, x) for each in more for x in leaves(each)))
    )
    require(not any(isinstance(x, Measure) and x.value == THIS and not x.path for x in more))
    require(not any(_lists_owners(c, request.columns[-1], each) for each in more))
    # In "the name and flag of the ships", the name is the ship's too.
    ownerless = not request.subject.spoken and request.subject.limit == NO_LIMIT
    owned = [x for x in more if isinstance(x, Measure) and x.thing.spoken]
    elsewhere = any(x.value not in (None, THIS) and not x.function for x in owned)
    c.charge(costs.LOOSE * (ownerless and elsewhere and not is_figures(request)))
    charge_unshared(c, request.columns, more)
    return replace(request, columns=request.columns + more)


@TABLE.rule("REQUEST and|, COLUMNS", "Show the suppliers and their countries", cost=costs.MENTION)
@TABLE.rule("REQUEST with COLUMNS", "top 3 products by price, with their stock", cost=costs.UNUSUAL)
def and_columns(c: Context, request: Phrase[Request], columns: Phrase[Columns]) -> Request:
    said = c.said((request.span[1], columns.span[1])).lower().replace(",", " , ").split()
    require(
        said[0] != "with" or {"their", "its", "number", "total", "count", "average"} & set(said)
    )
    require(
        said[0] != "with"
        or first_word(c, columns)
        not in table("grammar")["extreme:+"] + table("grammar")["extreme:-"]
    )
    return extended(c, request(), columns)


def restricted(c: Context, request: Request, modifier: Phrase[Limit]) -> Request:
    """The request, with a modifier that bears on all of it."""
    every = [leaf for each in request.columns for leaf in leaves(each)]
    mixed = not request.subject.spoken and any(leaf.function or leaf.implied for leaf in every)
    if all(leaf.function or leaf.implied or (mixed and adds_up(c, leaf)) for leaf in every):
        together = applied(c, Calculation("+", request.columns), modifier)
        return replace(request, columns=cast(Calculation, together).operands)
    subject, ranking = request.subject, request.subject.limit.ranking
    by_total = ranking is not None and ranking.by is not None and is_total(ranking.by)
    if ranking and ranking.by and by_total and c.choose([False, True]):
        outer, by = hoisted(c, applied(c, ranking.by, modifier), subject.facet is not None)
        subject = replace(subject, limit=replace(subject.limit, ranking=replace(ranking, by=by)))
        return replace(request, subject=limited(c, subject, outer))
    limit = modifier(site_of(subject))
    timed = any(x.period for x in limit.conditions) or any(
        isinstance(x.key.facet, Apply) for x in limit.splits
    )
    require(not (by_total and timed))
    return replace(request, subject=limited(c, subject, limit))


@TABLE.rule("TABLE LIMIT", "revenue and freight in Germany in 2024", cost=costs.MENTION)
def all_limited(c: Context, wanted: Phrase[Request], modifier: Phrase[Limit]) -> Request:
    request = wanted()
    c.charge(costs.HIGH_ATTACHMENT * request.subject.modified)
    return restricted(c, request, modifier)


@REQUEST.rule("list|table of REQUEST", "What is the list of suppliers?", cost=costs.MENTION)
@REQUEST.rule("its REQUEST", "In Tea, what is its average price?", cost=costs.LOOSE)
@REQUEST.rule("TABLE", "Show the suppliers and their countries")
def several_columns(c: Context, request: Phrase[Request]) -> Request:
    return request()


@ASKED.rule("THING , AMOUNTS", "orders in Germany in 2024, total freight", cost=-costs.MENTION)
def figures_after(c: Context, wanted: Phrase[Thing], quantities: Phrase[Columns]) -> Request:
    thing, found = wanted(), quantities()
    require(thing.facet is None and all(map(is_total, found)) and first_word(c, c) != "each")
    return Request(thing, tuple(bound(c, site_of(thing, "column"), each) for each in found))


@ASKED.rule(
    "break|split THING down? per KEYS with? count?",
    "Break the orders down by employee, with counts",
)
def broken_down(c: Context, wanted: Phrase[Thing], keys: Phrase[Limit]) -> Request:
    thing = wanted()
    require(thing.facet is None and thing.spoken)
    thing = limited(c, thing, keys(site_of(thing)))
    return Request(Thing(thing.type, spoken=False), (replace(counted(thing), path=()),))


@ASKED.rule("break AMOUNT down per KEYS", "Break German revenue down by year")
def amount_broken_down(c: Context, amount: Phrase[Quantity], keys: Phrase[Limit]) -> Request:
    return figures(c, Said(c.span, lambda _: (applied(c, summed(c, amount()), keys),)))


@REQUEST.rule("all? distinct REQUEST", "List the distinct cities and countries of customers")
def distinct(c: Context, wanted: Phrase[Request]) -> Request:
    return replace(wanted(), distinct=True)
