"""Amounts as figures: counted, added up, and narrowed by what is said of them."""

from askgraph.english.inflection import singular
from askgraph.english.lists import header_words, listed, nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Function, Get
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_dated,
    is_flag,
    is_grade,
    is_number,
    is_tally,
)
from askgraph.router.composing.conditions import attribute_of, exists, spared
from askgraph.router.composing.limits import limited, narrowed
from askgraph.router.composing.paths import attribute_in
from askgraph.router.composing.sets import is_pinned, is_plain
from askgraph.router.composing.testing import present
from askgraph.router.composing.timelines import main_figures
from askgraph.router.composing.weights import weight_of
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Quantity,
    Split,
    Thing,
    bare,
    head_of,
    is_named,
    leaves,
    map_leaves,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed

NEVER_ADDED = ("rate", "rank", "code")
_KINDS = 12


def applied(c: Context, quantity: Quantity, modifier: Phrase[Limit]) -> Quantity:
    """The quantity, with each of its measures narrowed by the modifier."""
    require(any(leaves(quantity)), "a fixed value cannot be narrowed")
    said: dict[Head, Limit] = {}

    def narrow(leaf: Measure) -> Measure:
        near = leaf.generic and not leaf.thing.spoken
        head = replace(head_of(leaf.thing), near=near, facet=None, grouped=False)
        if head not in said:
            said[head] = modifier(head)
        limit = replace(said[head], splits=()) if leaf.whole else said[head]
        # "The average revenue per customer" is an average of totals.
        rate = any(split.rate and (split.path or split.key.facet) for split in limit.splits)
        require(
            not (rate and leaf.implied and leaf.function not in (None, "sum")),
            "an average per thing is an average of totals",
        )
        # An amount that belongs to a parent is not each child's: that is a rate.
        shared = any(x.rate and c.world.joins.owns(x.path) for x in limit.splits)
        require(leaf.value is None or not shared, "an amount of the parent is not each child's")
        return narrowed(c, leaf, limit)

    return map_leaves(quantity, narrow)


def summed(c: Context, quantity: Quantity, always: bool = False) -> Quantity:
    """The quantity as one figure: amounts that add up are added up."""

    def may_add(leaf: Measure) -> bool:
        name = attribute_of(leaf.value) if isinstance(leaf.value, Get) else None
        return name is None or c.schema.attribute(leaf.thing.type, name).figure not in NEVER_ADDED

    def total(leaf: Measure) -> Measure:
        require(is_number(c, leaf), "it is not a number")
        if leaf.function is None and (
            leaf.implied or adds_up(c, leaf) or (always and may_add(leaf))
        ):
            return replace(leaf, implied=leaf.implied or "sum")
        return leaf

    return map_leaves(quantity, total)


def end_of_many(c: Context, measure: Measure) -> Function | None:
    """The `high` of several days is the highest of them, and the `low` the lowest."""
    entity = c.schema.by_name[measure.thing.type]
    column = entity.by_name.get(attribute_of(measure.value) or "") if entity.series else None
    ends: tuple[Function, ...] = ("maximum", "minimum")
    return next((x for x in ends if column and column.label in listed("figures", x)), None)


def one_figure(c: Context, quantity: Quantity, more: bool = False) -> Quantity:
    """The quantity as one value for all its rows: a total if it adds up, and else an average.

    Where that is unknown both are readings, unless there is said to be `more` of it.
    """

    def figure(leaf: Measure) -> Measure:
        require(is_number(c, leaf), "it is no number")
        alone = is_named(leaf.thing) and not (leaf.thing.plural or leaf.thing.limit.splits)
        if leaf.function or leaf.implied or leaf.thing.limit.ranking:
            return leaf
        if adds_up(c, leaf):
            return replace(leaf, implied="sum")
        if alone:
            return leaf
        if end := end_of_many(c, leaf):
            return replace(leaf, function=end)
        total, mean = replace(leaf, implied="sum"), replace(leaf, function="average")
        name = attribute_of(leaf.value)
        if is_grade(c, leaf) or (name and c.world.is_intensive(leaf.thing.type, name)):
            return mean
        return total if more else c.choose([mean, total])

    return map_leaves(quantity, figure)


def per_spoken(c: Context, measure: Measure) -> Measure:
    """Splits a total by the things that it was said to be of: "the orders of a customer"."""
    limit = measure.thing.limit
    owners = [x for x in limit.conditions if x.where is None and x.pinned == len(x.path)]
    owner = c.choose(owners)
    split = Split(owner.path, Thing(owner.path[-1].end), rate=True)
    rest = tuple(each for each in limit.conditions if each != owner)
    return replace(
        measure,
        thing=replace(measure.thing, limit=replace(limit, conditions=rest, splits=(split,))),
    )


def row_count(owner: str) -> Measure:
    """A column that counts the rows of the request's own subject."""
    return replace(counted(Thing(owner, spoken=False)), path=())


def added_up(c: Context, quantity: Quantity) -> Quantity:
    """ "The most hours" are a total, where "the highest fee" may be a single one."""
    if not isinstance(quantity, Measure) or quantity.function or quantity.implied:
        return quantity
    money = attribute_of(quantity.value) in c.schema.by_name[quantity.thing.type].amount
    events = not c.schema.by_name[quantity.thing.type].series
    c.charge(costs.UNLIKELY * (money and events and typed(c).opens("'fewest|'fewer")))
    counts = quantity.thing.plural and is_tally(c, replace(quantity.thing, facet=quantity.value))
    if adds_up(c, quantity) or (counts and not is_grade(c, quantity)):
        return summed(c, quantity, always=True)
    name = attribute_of(quantity.value)
    unsure = is_number(c, quantity) and not is_dated(c, quantity) and not is_grade(c, quantity)
    unsure = unsure and name is not None and not c.world.is_intensive(quantity.thing.type, name)
    if unsure and typed(c).opens("'most|'least"):
        return c.choose([quantity, replace(quantity, implied="sum")])
    return quantity


def worth(c: Context, thing: Thing, money_only: bool = True) -> list[Measure]:
    """The amount that the thing's name may stand for: what "payments" come to."""
    names = c.world.worth(thing.type, money_only) if thing.facet is None else []
    return [Measure(thing, Get(THIS, name)) for name in names]


def quantities(c: Context, thing: Thing) -> list[Measure]:
    """The totals of whatever says how many of something each of the rows is about."""
    return [
        Measure(thing, Get(THIS, x.name), "sum")
        for x in c.schema.by_name[thing.type].attributes
        if listed("figures", "quantity") & c.world.words(thing.type, x.name).union(x.label.split())
        or listed("figures", "stocked").intersection(x.synonyms)
        if c.world.adds_up(thing.type, x)
    ]


def so_many(c: Context, thing: Thing, head: Thing | None = None) -> Measure:
    """Where a row has a product and a quantity, "how many chairs" adds the quantities up.

    `head` is the thing before a verb said more of it.
    """
    head, owner = head or thing, thing.type
    if thing.facet is not None:
        return _so_many_values(c, thing)
    if not head.spoken and (weight := weight_of(c, owner)):
        require(not typed(c).whole.has("'best|'worst"), "more of it may be better or worse")
        return Measure(thing, Get(THIS, weight), "sum")
    column = attribute_in(head)
    words = c.world.words(owner, column) if column else frozenset()
    if head.spoken and not head.plural:
        words = c.world.type_words(owner) & listed("figures", "stocked")  # "the most stock"
    amounts = quantities(c, thing) if words & (nouns("goods") | nouns("kind")) else []
    sure = amounts and not words & nouns("kind")  # "how many tools" may be how many products
    return c.choose(amounts if sure else [counted(thing), *amounts])


def how_many_each(c: Context, values: Head) -> Measure:
    """How much each of a kind of value comes up. A series has just as many rows for each date."""
    entity = c.schema.by_name[values.type]
    rows = Thing(entity.name, spoken=False)
    if weight := weight_of(c, entity.name):
        return Measure(rows, Get(THIS, weight), "sum", path=())
    if attribute_of(values.facet) in entity.series:
        flows = [x.name for x in entity.attributes if x.figure == "flow"]
        name = c.choose(entity.amount or flows, "each has a row for each date, and no amount")
        return Measure(rows, Get(THIS, name), "sum", path=())
    return replace(counted(Thing(entity.name)), path=())


def _so_many_values(c: Context, thing: Thing) -> Measure:
    """ "How many cities" are the different ones, but "how many scores under 50" are the rows."""
    different, rows = counted(thing), replace(thing, facet=None)
    own, name, owner = Measure(thing, thing.facet), attribute_of(thing.facet), thing.type
    if typed(c).has("distinct") or name is None or not is_plain(thing):
        return different
    require(getattr(thing.facet, "operator", "") != "band", "bands are split by, and not counted")
    column = c.schema.attribute(owner, name)
    if is_flag(c, own):  # "the churn count" is of those who did, and is never 2
        return counted(
            limited(c, rows, present(c, head_of(rows), replace(own, thing=bare(rows), path=())))
        )
    measured = is_number(c, own) and not (column.figure == "code" or is_dated(c, own))
    tested = any(not x.path and attribute_of(x.where) == name for x in thing.limit.conditions)
    # In `cake_sales`, a "cake" is both a row and what the row says was sold.
    sold = column.synonyms if nouns("goods").intersection(column.synonyms) else ()
    both = c.world.type_words(owner).intersection(sold, map(singular, typed(c).words))
    if names_events(c, own) and not typed(c).has("kind_of"):
        c.mark(spared(name))
        whole = c.world.lookup.is_filled(owner, name)
        return counted(rows if whole else limited(c, rows, where(exists(Get(THIS, name)))))
    if is_pinned(thing) or (measured and tested) or both:
        c.mark(spared(name))
        return counted(rows)
    require(not (measured and c.world.words(owner, name) <= nouns("unit")), "a unit is no kind")
    if measured and thing.limit != NO_LIMIT and column.figure == "reading":
        filled = limited(c, rows, where(exists(Get(THIS, name))))
        return c.choose([different, counted(filled)])
    return different


def names_events(c: Context, column: Measure) -> bool:
    """ "Medals" are the rows that have a `medal`, which only says of what kind each is."""
    entity, name = c.schema.by_name[column.thing.type], attribute_of(column.value) or ""
    own = entity.by_name.get(name)
    named = own is not None and own.kind == "text" and own.label in header_words("event")
    single = column.thing.plural and not (entity.series or weight_of(c, entity.name))
    return named and single and 0 < len(c.world.lookup.few_values(entity.name, name)) <= _KINDS


def counted_or_summed(c: Context, thing: Thing) -> Measure:
    """ "Payments by month" may be how many or how much. In a series, a name is its figure."""
    entity = c.schema.by_name[thing.type]
    if entity.series and not thing.spoken:
        return Measure(thing, Get(THIS, c.choose(main_figures(c, entity), "no figure is named")))
    return c.choose([counted(thing), *(replace(each, function="sum") for each in worth(c, thing))])
