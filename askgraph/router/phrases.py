"""Steps that several rules of the grammar share."""

from askgraph.frozen import replace
from askgraph.graph.inflection import singular
from askgraph.graph.text import split_identifier
from askgraph.reasoning.plan import THIS, Aggregate, Get, Plan, walk
from askgraph.retrieval.english import nouns
from askgraph.router import costs, sets
from askgraph.router.comparisons import Subject, judge
from askgraph.router.conditions import attribute_of
from askgraph.router.context import Context, decline, require
from askgraph.router.limits import itself, narrowed
from askgraph.router.linking import attribute_in, same_units
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Limit,
    Measure,
    Operand,
    Quantity,
    Request,
    Site,
    Split,
    Test,
    Thing,
    Value,
    is_total,
    leaves,
    map_leaves,
    settled,
    site_of,
)
from askgraph.router.rules import Phrase
from askgraph.router.senses import Scale, scales
from askgraph.router.traits import (
    adds_up,
    attribute,
    counted,
    is_dated,
    is_grade,
    is_number,
    is_tally,
)
from askgraph.router.typed import typed


def asking(thing: Thing) -> Request:
    return Request(thing, (itself(thing),), distinct=thing.distinct)


def anyone(c: Context, person: bool) -> Thing:
    """What "who" or a bare "what" may stand for."""
    types = [each for each in c.schema.types if each.name not in c.world.joins.links]
    people = [each.name for each in types if c.world.is_person(each.name)]
    named = [each.name for each in types if each.naming or not person]
    options = [(name, costs.NOT_A_PERSON * (person != (name in people))) for name in named]
    if person and people:  # a firm may be "who", but hardly a task
        options = [(x, cost + costs.NOT_A_PERSON * (not _may_act(c, x))) for x, cost in options]
    options += [(name, 0.0) for name in people if name not in named]
    things = [(Thing(name), cost) for name, cost in options]
    if person and not people:  # in a single sheet, people are a column
        things += [
            (Thing(each.name, facet=Get(THIS, x.name)), costs.FACET)
            for each in types
            for x in each.attributes
            if x.kind == "text" and x.name != each.naming
            if singular(x.label.removesuffix(" name").split()[-1]) in nouns("person") | {"by"}
        ]
    return c.pick(things)


def _may_act(c: Context, owner: str) -> bool:
    words = c.world.type_words(owner)
    doer = any(word.endswith(("er", "or", "ist", "ant")) for word in words)
    return doer or c.world.is_person(owner) or bool(words & nouns("body"))


def by_name(c: Context, owner: str) -> Measure:
    entity = c.schema.by_name[owner]
    return attribute(owner, entity.naming or decline(), ())


def count_of(value: Value) -> int:
    number = value.number
    if number is None or value.unit or number != int(number) or not 1 <= number < 1500:
        decline()
    return int(number)


def each_of(thing: Thing) -> Thing:
    """The things one by one. Values such as "Germany or France" are then a kind of value."""
    keys = [attribute_of(x.key) for x in thing.limit.conditions if x.parts and not x.path]
    name = attribute_in(thing) or next(iter(keys), None)
    if thing.facet is None and name is not None:
        return replace(thing, facet=Get(THIS, name), spoken=True)
    return thing


def applied(c: Context, quantity: Quantity, modifier: Phrase[Limit]) -> Quantity:
    """The quantity, with each of its measures narrowed by the modifier."""
    require(any(leaves(quantity)))
    said: dict[Site, Limit] = {}

    def narrow(leaf: Measure) -> Measure:
        near = leaf.generic and not leaf.thing.spoken
        site = replace(site_of(leaf.thing), near=near, facet=None, grouped=False)
        if site not in said:
            said[site] = modifier(site)
        limit = replace(said[site], splits=()) if leaf.whole else said[site]
        # "The average revenue per customer" is an average of totals.
        rate = any(split.rate and (split.path or split.key.facet) for split in limit.splits)
        require(not (rate and leaf.implied and leaf.function not in (None, "sum")))
        # An amount that belongs to a parent is not each child's: that is a rate.
        shared = any(x.rate and c.world.joins.owns(x.path) for x in limit.splits)
        require(leaf.value is None or not shared)
        return narrowed(c, leaf, limit)

    return map_leaves(quantity, narrow)


def summed(c: Context, quantity: Quantity, always: bool = False) -> Quantity:
    """The quantity as one figure: amounts that add up are added up."""

    def total(leaf: Measure) -> Measure:
        require(is_number(c, leaf))
        if leaf.function is None and (leaf.implied or always or adds_up(c, leaf)):
            return replace(leaf, implied=leaf.implied or "sum")
        return leaf

    return map_leaves(quantity, total)


def pair(
    c: Context, quantity: Quantity, first: Phrase[Limit], second: Phrase[Limit]
) -> tuple[Quantity, Quantity]:
    """The quantity on each side of a comparison. The sides are alike."""
    quantity = summed(c, quantity)
    sides = applied(c, quantity, first), applied(c, quantity, second)
    paths = [
        {x.path for leaf in leaves(side) for x in leaf.thing.limit.conditions} for side in sides
    ]
    require(sides[0] != sides[1] and quantity not in sides)
    c.charge(costs.LOOSE * (paths[0] != paths[1]))
    return sides


def share(c: Context, whole: Quantity, part: Limit) -> Quantity:
    """The percentage of the whole that is in the part.

    A period or a split beside some other condition holds for the whole too: "the share of
    orders that were late in May".
    """
    if not isinstance(whole, Measure):
        decline()
    if whole.thing.facet is not None and not whole.thing.distinct:  # an amount is not counted
        require(not is_number(c, Measure(whole.thing, whole.thing.facet)))
    require(whole.function in ("count", "sum", None) and part.ranking is None)
    whole = replace(whole, function=whole.function or "sum")
    require(is_number(c, whole))
    when = tuple(x for x in part.conditions if x.period and not c.world.joins.to_many(x.path))
    rest = replace(part, conditions=tuple(x for x in part.conditions if x not in when), splits=())
    if rest.clauses or any(each.where for each in rest.conditions) or (when and rest.conditions):
        whole, part = narrowed(c, whole, Limit(when, splits=part.splits)), rest
    elif part.splits:
        c.charge(costs.UNUSUAL * whole.thing.modified)
        whole, part = narrowed(c, whole, Limit(when)), replace(rest, splits=part.splits)
    own = narrowed(c, whole, replace(part, head=None))
    if any(not split.path and split.key.facet is None for split in part.splits):
        own = replace(own, function=None, implied=None)  # each row's own share
    if not (part.conditions or part.clauses):
        unsplit = replace(whole.thing, limit=replace(whole.thing.limit, splits=()))
        whole = replace(whole, thing=unsplit, whole=True)
    return Calculation("percent", (own, whole))


def tested_as_one(c: Context, quantity: Quantity, test: Test) -> Plan:
    """Whether a figure passes a test."""
    quantity = settled(quantity)
    head = next(leaves(quantity), counted(Thing(c.schema.types[0].name))).thing
    require(is_total(quantity) or head.limit != NO_LIMIT)
    return judge(c, test, Subject(sets.closed(c, quantity), Thing(head.type), quantity))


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


def direction_of(c: Context, scale: Scale, quantity: Quantity) -> bool:
    """Whether the adjective means more of this quantity: "oldest" of an age, not of a date."""
    if not isinstance(quantity, Measure):
        decline()
    found = c.world.shape(quantity.value or THIS, quantity.thing.type)
    dated = found.dated or is_dated(c, quantity)
    require(dated or is_number(c, quantity))
    if dated:
        require("date" in [word.lstrip("-") for word in scales().get(scale.adjective, ())])
        return scale.rising == ("date" in scales()[scale.adjective])
    if quantity.value is None:
        return scale.rising
    words = c.world.words(quantity.thing.type, attribute_of(quantity.value) or "")
    listed = [word for word in scales().get(scale.adjective, ()) if word.lstrip("-") in words]
    return scale.rising != (bool(listed) and listed[0].startswith("-"))


def skipping(c: Context, modifier: Phrase[Limit]) -> float:
    """What it costs the modifier to skip a nearer phrase. A comma invites it to."""
    words = typed(c, modifier)
    if words.opens("'of"):
        return costs.HIGH_OF
    set_off = words.before.ends(",") and not words.opens("which|who")
    return -costs.MENTION if set_off else costs.HIGH_ATTACHMENT


def compares_with_total(limit: Limit) -> bool:
    """After "more than the average wage of cooks", "in Rome" likely goes with the cooks."""
    return any(isinstance(x, Aggregate) for y in limit.conditions if y.where for x in walk(y.where))


def is_in_unit(c: Context, measure: Measure, unit: str) -> bool:
    """Nothing is converted, so a unit that is asked for must be the one that the data has."""
    found = c.world.shape(measure.value or THIS, measure.thing.type).attribute
    if found is None:
        return False
    stated = {singular(word) for word in split_identifier(found.unit or "")}
    return bool(stated.union(c.world.words(measure.thing.type, found.name)) & same_units(unit))


def is_uncountable(c: Context, quantity: Quantity) -> bool:
    """Whether it is an attribute that "how many" does not suit: a price, unlike seats."""
    if not isinstance(quantity, Measure) or not isinstance(quantity.value, Get):
        return False
    return not is_tally(c, replace(quantity.thing, facet=quantity.value))


def own_value(site: Site) -> Measure:
    """The value that a head such as "cities" stands for."""
    return Measure(Thing(site.type, spoken=False), site.facet, path=())


def row_count(owner: str) -> Measure:
    """A column that counts the rows of the request's own subject."""
    return replace(counted(Thing(owner, spoken=False)), path=())


def beyond(sign: str, operand: Operand) -> Test:
    """More than the operand for "+", and less for "-"."""
    return Test(">" if sign == "+" else "<", (operand,))


def added_up(c: Context, quantity: Quantity) -> Quantity:
    """ "The most hours" are a total, where "the highest fee" may be a single one."""
    if not isinstance(quantity, Measure) or quantity.function or quantity.implied:
        return quantity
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
        if "quantity" in c.world.words(thing.type, x.name) or "units" in x.label.split()
        if c.world.adds_up(thing.type, x)
    ]


def so_many(c: Context, thing: Thing, head: Thing | None = None) -> Measure:
    """Where a row has a product and a quantity, "how many chairs" adds the quantities up.

    `head` is the thing before a verb said more of it.
    """
    head, owner = head or thing, thing.type
    column = attribute_in(head) if head.facet is None else None
    words = c.world.words(owner, column) if column else frozenset()
    if head.spoken and head.facet is None and not head.plural:
        words = c.world.type_words(owner) & {"stock", "inventory"}  # "the most stock"
    amounts = quantities(c, thing) if words & (nouns("goods") | nouns("kind")) else []
    sure = amounts and not words & nouns("kind")  # "how many tools" may be how many products
    return c.choose(amounts if sure else [counted(thing), *amounts])


def counted_or_summed(c: Context, thing: Thing) -> Measure:
    """ "Payments by month" may be how many or how much."""
    return c.choose([counted(thing), *(replace(each, function="sum") for each in worth(c, thing))])


def names_rivals(c: Context, phrase: Phrase[Thing], thing: Thing) -> bool:
    """ "..., A or B?" gives the choices for the whole question, and modifies nothing."""
    choices = any(each.joiner == "or" for each in thing.limit.conditions)
    return choices and typed(c, phrase).before.ends(",")


def has_antecedent(c: Context) -> bool:
    """Whether an earlier part of the question can have said what "they" or "that" points to."""
    before = typed(c).before
    # The "which" that opens a question has nothing before it either.
    return before.has("joining|,|.") and not (before.opens("'which") and len(before.words) < 4)
