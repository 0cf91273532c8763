"""Turns things into the plans of their sets, and quantities into the plans of their values."""

from collections.abc import Iterator

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Get,
    Group,
    Key,
    Members,
    Plan,
    Rank,
)
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.router.composing.conditions import (
    at,
    attribute_of,
    behind,
    equality,
    equals,
    exists,
    filtered,
    follow,
    holds,
    joint,
    negation,
    reach,
)
from askgraph.router.composing.weights import weight_of
from askgraph.router.meaning.marks import Fault
from askgraph.router.meaning.values import (
    Calculation,
    Condition,
    Fixed,
    Limit,
    Logic,
    Measure,
    Quantity,
    Ranking,
    Split,
    Subject,
    Tally,
    Thing,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.typed import Typed


def rows_of(thing: Thing) -> Plan:
    """The rows behind the current element of `elements(thing)`."""
    return THIS if thing.facet is None else Members(THIS)


def is_plain(thing: Thing) -> bool:
    return not thing.limit.clauses and thing.limit.ranking is None


def is_pinned(thing: Thing) -> bool:
    """Whether it is a kind of value that was also said to be one: "the 2011 season"."""
    return any(
        (pair := equality(x.where)) and pair[0] == thing.facet and len(pair[1].values) == 1
        for x in thing.limit.conditions
        if x.where and not x.path
    )


def elements(c: Context, thing: Thing) -> Plan:
    """The thing's entities or, for a kind of value, a group for each value."""
    limit = thing.limit
    if thing.facet is None:
        found = filtered(c, All(thing.type), tests(c, thing, limit))
    else:
        together = tuple(each for each in limit.conditions if each.joiner == "both")
        name = attribute_of(thing.facet)
        filled = name is not None and c.world.lookup.is_filled(thing.type, name)
        always = filled and len(getattr(thing.facet, "operands", ())) < 2
        present = [] if always else [exists(thing.facet)]
        rows = filtered(c, All(thing.type), [*holds(c, limit.conditions), *present])
        found = Group(rows, (thing.facet,))
        found = filtered(c, found, tests(c, thing, replace(limit, conditions=together)))
    if limit.ranking is None:
        return found
    by = _ranked_by(c, thing, limit.ranking)
    within: tuple[Plan, ...] = ()
    if limit.splits:
        require(thing.facet is None, "values are not ranked within a split")
        require(
            not any(c.world.joins.to_many(split.path) for split in limit.splits),
            "a thing would be ranked in several splits",
        )
        within = tuple(key_plan(c, split) for split in limit.splits)
        found = filtered(
            c, found, holds(c, [x for s in limit.splits for x in key_conditions(c, s)])
        )
    return Rank(found, by, limit.ranking.descending, limit.ranking.count, limit.ranking.nth, within)


def _ranked_by(c: Context, thing: Thing, ranking: Ranking) -> Plan:
    if ranking.by is not None:
        return value_for(c, ranking.by, rows_of(thing))
    if ranking.vague is None:
        decline("nothing says what to rank by")
    if thing.facet is None and len(worth := c.world.worth(thing.type)) == 1:
        return Get(THIS, worth[0])  # "the top expenses"
    word, label = c.said(ranking.vague), c.schema.by_name[thing.type].plural
    sizes = list(_sizes(c, thing))[:4]
    sized = Typed(c.setting.question, ranking.vague).has("biggest|largest|smallest")
    own = [x for x in _sizes(c, thing) if isinstance(x, Get) and c.world.stands_alone(thing.type)]
    if sized and len(own) == 1 and _is_amount(c, thing, own[0]):
        return own[0]  # "the biggest flood", where a flood has just the one number
    if (
        thing.facet is not None
        and len(sizes) == 1
        and Typed(c.setting.question, ranking.vague).opens("top")
    ):
        return sizes[0]  # "the top boroughs", where rows can only be counted
    c.mark(Fault("ambiguous", f"{word!r} does not say by what to rank {label}.", ranking.vague))
    return c.choose(sizes)


def _is_amount(c: Context, thing: Thing, size: Plan) -> bool:
    name = attribute_of(size)
    return name is not None and c.world.adds_up(thing.type, c.schema.attribute(thing.type, name))


def _sizes(c: Context, thing: Thing) -> Iterator[Plan]:
    """What the user might want to rank by."""
    rows = rows_of(thing)
    if thing.facet is not None and (weight := weight_of(c, thing.type)):
        yield Aggregate("sum", rows, Get(THIS, weight))
        return
    if thing.facet is not None:
        yield Aggregate("count", rows)
        own = c.schema.by_name[thing.type].attributes
        yield from (
            Aggregate("sum", rows, Get(THIS, x.name)) for x in own if c.world.adds_up(thing.type, x)
        )
    for (owner, label), implied in c.world.implied.items():
        for path, _ in c.world.joins.ways(thing.type, owner)[:1] if implied else ():
            yield Aggregate("sum", follow(c, rows, path), c.world.definitions[owner, label])
    for hop in filter(c.schema.to_many, c.schema.hops(thing.type)):
        yield Aggregate("count", follow(c, rows, (hop,)))
    for attribute in c.schema.by_name[thing.type].attributes:
        if attribute.kind == "number" and not attribute.identifier and thing.facet is None:
            yield Get(THIS, attribute.name)


def values(c: Context, thing: Thing) -> Plan:
    """The entities, or the values themselves."""
    if thing.facet is None:
        return elements(c, thing)
    if is_plain(thing) and not any(each.joiner == "both" for each in thing.limit.conditions):
        return at(thing.facet, elements(c, replace(thing, facet=None)))
    return Key(elements(c, thing))


def conditions_of(c: Context, thing: Thing) -> list[Condition]:
    """What makes a row one of the thing's entities, or gives it one of the thing's values."""
    limit = thing.limit
    if is_plain(thing) and is_pinned(thing):
        return list(limit.conditions)
    if thing.facet is not None and (limit.conditions or not is_plain(thing)):
        chosen = replace(thing, limit=limit if limit.ranking else replace(limit, splits=()))
        return [Condition((), equals(thing.facet, values(c, chosen)))]
    if limit.ranking is not None:
        return [Condition((), equals(THIS, elements(c, thing)))]
    clauses = tests(c, thing, Limit(clauses=limit.clauses))
    return [*limit.conditions, *(Condition((), test) for test in clauses)]


def key_plan(c: Context, split: Split) -> Plan:
    return at(split.key.facet or THIS, follow(c, THIS, split.path))


def key_conditions(c: Context, split: Split) -> list[Condition]:
    key = split.key
    own = list(key.limit.conditions) if is_plain(key) else conditions_of(c, key)
    return [behind(c, split.path, replace(each, joiner="")) for each in own]


def tests(c: Context, thing: Thing, limit: Limit) -> list[Plan]:
    """The tests of one element of the thing that say what the limit does."""
    if thing.facet is None:
        both = [each.path for each in limit.conditions if each.joiner == "both"]
        require(all(map(c.world.joins.to_many, both)), "one row cannot have both values")
        found = holds(c, limit.conditions)
    else:
        found = [exists(rows) for rows in _passing_rows(c, limit)]
    return found + [_clause(c, thing, clause) for clause in limit.clauses]


def _passing_rows(c: Context, limit: Limit) -> list[Plan]:
    together = next((each for each in limit.conditions if each.joiner == "both"), None)
    cases = [limit.conditions]
    if together is not None:
        rest = [each for each in limit.conditions if each != together]
        cases = [(*rest, Condition(together.path, part)) for part in together.parts]
    return [filtered(c, Members(THIS), holds(c, case)) for case in cases if case]


def _clause(c: Context, thing: Thing, clause: Tally | Logic) -> Plan:
    if isinstance(clause, Tally):
        plan = value_for(c, clause.quantity, rows_of(thing))
        return c.setting.judge(c, clause.test, Subject(plan, thing, clause.quantity))
    parts = [tests(c, thing, limit) for limit in clause.limits]
    require(all(parts), "one side tests nothing")
    if [exists(Members(THIS))] in parts:  # true of every group
        require(clause.operator == "and" and len(parts) > 1, "one side is true of every group")
        parts.remove([exists(Members(THIS))])
    joined = [joint("and", part) for part in parts]
    return negation(joined[0]) if clause.operator == "not" else joint(clause.operator, joined)


def closed(c: Context, quantity: Quantity) -> Plan:
    """The quantity's value over all of its things."""
    if isinstance(quantity, Fixed):
        return quantity.plan
    if isinstance(quantity, Calculation):
        return Apply(quantity.operator, tuple(closed(c, each) for each in quantity.operands))
    thing = quantity.thing
    require(
        quantity.whole or thing.limit.ranking or not thing.limit.splits,
        "a single figure cannot be split",
    )
    if thing.facet is not None and quantity.value is None:
        return Aggregate("count", values(c, thing) if is_plain(thing) else elements(c, thing))
    return _applied(c, quantity, elements(c, thing))


def value_for(c: Context, quantity: Quantity, rows: Plan) -> Plan:
    """The quantity's value for one head, whose rows its paths start from."""
    if isinstance(quantity, Calculation):
        return Apply(quantity.operator, tuple(value_for(c, x, rows) for x in quantity.operands))
    if isinstance(quantity, Fixed) or quantity.whole:
        return closed(c, quantity)
    thing, path = quantity.thing, quantity.path or ()
    require(not thing.limit.splits, "a figure for one head cannot be split")
    own = conditions_of(c, replace(thing, facet=None) if is_plain(thing) else thing)
    if quantity.function:  # a total "in A and B" is of the rows in either, since none is in both
        either = [x for x in own if x.joiner == "and" and not c.world.joins.to_many(x.path)]
        own = [replace(x, joiner="or") if x in either else x for x in own]
    found = reach(c, rows, path, [behind(c, path, each) for each in own])
    if thing.facet is not None:
        return Aggregate("count", at(thing.facet, found))
    return _applied(c, quantity, found)


def _applied(c: Context, measure: Measure, rows: Plan) -> Plan:
    if measure.value is None:
        shared = c.world.repeated_id(measure.thing.type)
        return Aggregate("count", Get(rows, shared) if shared else rows)
    if measure.function is None:
        return at(measure.value, rows)
    if measure.function in ("sum", "average") and is_pooled(measure.value):
        return Aggregate("pooled", rows, measure.value)
    if measure.function == "sum" and (parts := pooled_rate(c, measure)):
        return Aggregate("pooled", rows, parts)
    return Aggregate(measure.function, rows, measure.value, against=measure.against)


def pooled_rate(c: Context, measure: Measure) -> Plan | None:
    """The measure that gives a stored rate over many rows, if the model names one."""
    value, owner = measure.value, measure.thing.type
    if not isinstance(value, Get) or value.of != THIS:
        return None
    return c.world.definitions.get((owner, c.schema.attribute(owner, value.attribute).pooled or ""))
