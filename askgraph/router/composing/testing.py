"""What a head is said to have: a value that passes a test, or is there at all."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import cast

from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get, Operator
from askgraph.reasoning.algebra.shapes import ORDERINGS
from askgraph.router.composing.attributes import (
    adds_up,
    attribute,
    is_number,
    is_takings,
    is_unique,
    spreads,
    yes_value,
)
from askgraph.router.composing.comparisons import judge
from askgraph.router.composing.conditions import about_two_rows, attribute_of
from askgraph.router.composing.limits import hoisted, limited
from askgraph.router.composing.linking import along, bound, date_of
from askgraph.router.composing.timelines import on_that_day
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of, joined
from askgraph.router.meaning.values import (
    Condition,
    Head,
    Limit,
    Measure,
    Operand,
    Quantity,
    Subject,
    Tally,
    Test,
    Thing,
    Value,
    bare,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.typed import typed

_OF_ONE_ROW = (None, "sum", "median", "minimum", "maximum")  # each gives the row's own value
VERY_MANY = 50  # rows for each head


def for_head(c: Context, head: Head, quantity: Quantity) -> Quantity:
    """Binds a quantity to its head, and adds it up where the words imply that."""
    if any(leaf.path is None for leaf in leaves(quantity)):
        quantity = bound(c, head, quantity)

    def settle(leaf: Measure) -> Measure:
        if leaf.whole:
            return replace(leaf, function=leaf.function or leaf.implied)
        if leaf.value is None and is_unique(c, head):
            require(
                c.world.joins.to_many(joined(head.taken, leaf.path or ())),
                "each of these values has just one row",
            )
        if not spreads(c, head, leaf.path):
            require(
                leaf.value is not None and leaf.function in _OF_ONE_ROW,
                "one row has no count, average or spread",
            )
            c.charge(costs.LOOSE * (leaf.function == "sum"))  # a total of one row
            return replace(leaf, function=None)
        if leaf.function is None and is_of_one_row(c, leaf.thing.type):
            return leaf
        if leaf.function is None and is_number(c, leaf):
            if c.floating("average"):
                return replace(leaf, function="average")
            total = c.floating("total") or is_takings(c, leaf)
            return replace(leaf, function="sum" if total else leaf.implied)
        return leaf

    return map_leaves(quantity, settle)


def is_of_one_row(c: Context, owner: str) -> bool:
    """Whether the question says "in a game" or "on one trip" of the type's own rows."""
    words, names = typed(c).whole.words, (owner, c.schema.by_name[owner].drawn_from)
    starts = (
        start
        for at, (word, article) in enumerate(pairwise(words))
        if word in listed("grammar", "on_one") and article in listed("grammar", "just_one")
        for start in range(at + 2, min(at + 4, len(words)))
        if singular(words[start]) == words[start]
    )
    found = (x for at in starts for _, each in c.world.lexicon.find(words[at:]) for x in each)
    return any(x.sense.kind == "type" and x.sense.type in names for x in found)


def tested(c: Context, head: Head, quantity: Quantity, test: Test) -> Limit:
    if isinstance(quantity, Measure) and _suits_one_row(c, head, quantity, test):
        one = replace(quantity, implied=None, thing=replace(quantity.thing, plural=False))
        quantity = c.choose([quantity, one])
    quantity = for_head(c, head, quantity)
    if isinstance(quantity, Measure) and test.operator in ORDERINGS and _may_add(c, head, quantity):
        quantity = replace(quantity, function=c.choose([None, "sum"]))
    if isinstance(quantity, Measure) and quantity.function is None and quantity.value is not None:
        thing = quantity.thing
        plan = judge(c, test, Subject(quantity.value, bare(thing), quantity))
        condition = _coordinated(c, test, Subject(quantity.value, bare(thing), quantity))
        thing = limited(c, thing, Limit((replace(condition, where=condition.where or plan),)))
        return replace(along(c, head, quantity.path or (), thing), head=None)
    require(
        all(leaf.function or not spreads(c, head, leaf.path) for leaf in leaves(quantity)),
        "each head has many such values",
    )
    outer, quantity = hoisted(c, quantity, head.grouped)
    # A figure is never a name. Left until the plan is made, that would crowd out sound readings.
    require(
        not outer.splits and all(x.number is not None or x.period for x in _values(test)),
        "a figure is tested against numbers, and is not split",
    )
    return replace(outer, clauses=(Tally(quantity, test),))


def _suits_one_row(c: Context, head: Head, measure: Measure, test: Test) -> bool:
    """ "Scored over 5" may be in one game, where one game can pass and each team has very many."""
    name, hops = attribute_of(measure.value), joined(head.taken, measure.path or ())
    bounds = [x.number for x in _values(test) if x.number is not None]
    unsaid = measure.implied == "sum" and not (measure.function or c.floating("total"))
    if not (unsaid and name and hops and bounds and test.operator in (">", ">=")):
        return False
    heads, rows = (c.schema.by_name[x].rows for x in (hops[0].start, measure.thing.type))
    extent = c.world.lookup.extent(measure.thing.type, name)
    passes = extent is not None and isinstance(extent[1], Decimal) and bounds[0] <= extent[1]
    return passes and rows >= VERY_MANY * heads and not typed(c).has("total")


def _may_add(c: Context, head: Head, measure: Measure) -> bool:
    """ "Tasks whose hours exceed 8" may have one long entry, or several."""
    many = measure.thing.plural and c.world.joins.to_many(joined(head.taken, measure.path or ()))
    many = many or (head.grouped and c.world.stands_alone(head.type))
    return many and measure.function is None and not measure.thing.spoken and adds_up(c, measure)


def _values(test: Test) -> Iterator[Value]:
    yield from (each for each in test.operands if isinstance(each, Value))
    for part in test.tests:
        yield from _values(part)


def _coordinated(c: Context, test: Test, subject: Subject) -> Condition:
    """Keeps apart the values of "A and B", which may each have to hold."""
    if not test.joiner and test.operator != "and":
        return Condition(())
    parts = tuple(judge(c, each, subject) for each in test.tests)
    if not test.joiner:
        return about_two_rows(parts) or Condition(())
    return Condition((), parts=parts, joiner=test.joiner, key=subject.plan)


def in_time(c: Context, head: Head, test: Test) -> Limit:
    if lasting := on_that_day(c, head, test):
        return lasting
    path, name = date_of(c, head)
    owner = end_of(path, head.type)
    measure = attribute(owner, name)
    subject = Subject(Get(THIS, name), Thing(owner), measure)
    condition = replace(_coordinated(c, test, subject), where=judge(c, test, subject), path=path)
    periods = [
        x.period for t in test.tests for x in t.operands if isinstance(x, Value) and x.period
    ]
    grains = {period.grain for period in periods}
    if len(grains) == 1 and c.schema.attribute(owner, name).kind != "number":
        grain = cast(Operator | None, grains.pop())
        condition = replace(condition, key=Apply(grain, (subject.plan,)) if grain else None)
    elif len(grains) > 1:
        condition = replace(condition, key=None)
    return Limit((replace(condition, period=True),))


def present(c: Context, head: Head, measure: Measure) -> Limit:
    """ "With a homepage", "discontinued": the value is there, or is true."""
    if measure.value is None or measure.function is not None:
        decline("a count or a total is always there")
    found = c.world.shape(measure.value, measure.thing.type)
    test = Test("exists")
    if found.kind == "boolean":
        test = Test("=", (Value("true", (0, 0)),))
    elif (yes := yes_value(c, measure)) is not None:
        test = Test("=", (yes,))
    elif denials := _denials(c, measure):
        test = Test("and", tests=(test, *(Test("!=", (each,)) for each in denials)))
    return tested(c, head, replace(measure, implied=None), test)


def _denials(c: Context, measure: Measure) -> list[Value]:
    """The values that say there is none, among other text: "No" beside "802.11b"."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    if name is None or measure.value != Get(THIS, name):
        return []
    found = c.world.lookup.whole(["no", "none"]).values()
    # "NO" in capitals is likelier a code, as for Norway.
    own = [x for each in found for x in each if x[:2] == (owner, name) and x.value != "NO"]
    return [Value(x.value, (0, 0), matches=((x, 0.0),)) for x in own]


def beyond(sign: str, operand: Operand) -> Test:
    """More than the operand for "+", and less for "-"."""
    return Test(">" if sign == "+" else "<", (operand,))
