"""What a head is said to have: a value that passes a test, or the most or least of something."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import cast

from askgraph.frozen import replace
from askgraph.graph.inflection import singular
from askgraph.reasoning.plan import THIS, Apply, Function, Get, Operator
from askgraph.reasoning.shapes import ORDERINGS
from askgraph.retrieval.english import nouns
from askgraph.retrieval.morphology import is_participle
from askgraph.retrieval.verbs import Route
from askgraph.router import costs
from askgraph.router.comparisons import Subject, check_order, judge
from askgraph.router.conditions import about_two_rows, attribute_of
from askgraph.router.context import Context, Fault, decline, require
from askgraph.router.joins import end_of, joined
from askgraph.router.limits import hoisted, limited
from askgraph.router.linking import along, bound, date_of
from askgraph.router.meanings import (
    Condition,
    Limit,
    Measure,
    Quantity,
    Ranking,
    Site,
    Tally,
    Test,
    Thing,
    Value,
    bare,
    leaves,
    map_leaves,
)
from askgraph.router.senses import Scale, defined_measure, scales
from askgraph.router.tokens import Span


def counted(thing: Thing) -> Measure:
    return Measure(thing, None, "count")


def number(value: int) -> Value:
    return Value(str(value), (0, 0), Decimal(value))


def attribute(owner: str, name: str, path: Route | None = None) -> Measure:
    return Measure(Thing(owner, spoken=False), Get(THIS, name), path=path)


def spreads(c: Context, site: Site, path: Route | None) -> bool:
    """Whether one head has many rows at the end of the path."""
    return site.grouped or c.world.joins.to_many(joined(site.taken, path or ()))


def is_unique(c: Context, head: Site | Thing) -> bool:
    """Whether the head is a value that no two rows share."""
    facet = head.facet
    return (
        isinstance(facet, Get)
        and facet.of == THIS
        and c.schema.attribute(head.type, facet.attribute).unique
    )


def adds_up(c: Context, measure: Measure) -> bool:
    name = attribute_of(measure.value) if isinstance(measure.value, Get) else None
    owner = measure.thing.type
    return name is not None and c.world.adds_up(owner, c.schema.attribute(owner, name))


def is_takings(c: Context, measure: Measure) -> bool:
    words = c.world.words(measure.thing.type, attribute_of(measure.value) or "")
    return adds_up(c, measure) and not measure.thing.spoken and bool(words & nouns("takings"))


def is_grade(c: Context, measure: Measure) -> bool:
    """Whether it is what a rating came to. Those are averaged, and not added up."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    return name is not None and bool(c.world.words(owner, name) & {"rating", "star"})


def is_dated(c: Context, measure: Measure) -> bool:
    """Whether it is a date or a part of one, as an age is not."""
    if isinstance(measure.value, Apply) and measure.value.operator == "years":
        return False
    return c.world.is_dated(measure.thing.type, attribute_of(measure.value) or "")


def is_number(c: Context, measure: Measure) -> bool:
    if measure.value is None:
        return True
    found = c.world.shape(measure.value, measure.thing.type)
    return found.kind == "number" and not (found.attribute and found.attribute.identifier)


def is_measurement(c: Context, head: Site | Thing) -> bool:
    """Whether the head is a kind of value that few rows share, as a price and unlike a grade."""
    own = Measure(Thing(head.type), head.facet)
    measured = head.facet is not None and is_number(c, own) and not is_dated(c, own)
    return measured and c.world.is_continuous(head.type, attribute_of(head.facet))


def totalled(c: Context, function: Function, measure: Measure, span: Span) -> Measure:
    """The function of a measure's values, or the fault that it has none."""
    if measure.value is None:
        decline()
    found = c.world.shape(measure.value, measure.thing.type)
    require(found.sort == "value")
    if function in ("minimum", "maximum"):
        check_order(c, found)
    if function not in ("minimum", "maximum") and not is_number(c, measure):
        label = found.attribute.label if found.attribute else c.said(span)
        kind = "an identifier" if found.kind == "number" else f"of type {found.kind}"
        c.charge(costs.UNKNOWN_VALUE)
        c.mark(Fault("type_mismatch", f"The {label} is {kind}, so it has no {function}.", span))
        function = "maximum"
    return replace(measure, function=function)


def _for_head(c: Context, site: Site, quantity: Quantity) -> Quantity:
    """Binds a quantity to its head, and adds it up where the words imply that."""
    if any(leaf.path is None for leaf in leaves(quantity)):
        quantity = bound(c, site, quantity)

    def settle(leaf: Measure) -> Measure:
        if leaf.whole:
            return replace(leaf, function=leaf.function or leaf.implied)
        if leaf.value is None and is_unique(c, site):
            require(c.world.joins.to_many(joined(site.taken, leaf.path or ())))
        if not spreads(c, site, leaf.path):
            require(leaf.value is not None and leaf.function != "average")
            c.charge(costs.LOOSE * (leaf.function == "sum"))  # a total of one row
            return replace(leaf, function=None)
        if leaf.function is None and is_number(c, leaf):
            if c.floating("average"):
                return replace(leaf, function="average")
            total = c.floating("total") or is_takings(c, leaf)
            return replace(leaf, function="sum" if total else leaf.implied)
        return leaf

    return map_leaves(quantity, settle)


def tested(c: Context, site: Site, quantity: Quantity, test: Test) -> Limit:
    quantity = _for_head(c, site, quantity)
    if isinstance(quantity, Measure) and test.operator in ORDERINGS and _may_add(c, site, quantity):
        quantity = replace(quantity, function=c.choose([None, "sum"]))
    if isinstance(quantity, Measure) and quantity.function is None and quantity.value is not None:
        thing = quantity.thing
        plan = judge(c, test, Subject(quantity.value, bare(thing), quantity))
        condition = _coordinated(c, test, Subject(quantity.value, bare(thing), quantity))
        thing = limited(c, thing, Limit((replace(condition, where=condition.where or plan),)))
        return replace(along(c, site, quantity.path or (), thing), head=None)
    require(all(leaf.function or not spreads(c, site, leaf.path) for leaf in leaves(quantity)))
    outer, quantity = hoisted(c, quantity, site.grouped)
    # A figure is never a name. Left until the plan is made, that would crowd out sound readings.
    require(not outer.splits and all(x.number is not None or x.period for x in _values(test)))
    return replace(outer, clauses=(Tally(quantity, test),))


def _may_add(c: Context, site: Site, measure: Measure) -> bool:
    """ "Tasks whose hours exceed 8" may have one long entry, or several."""
    many = measure.thing.plural and c.world.joins.to_many(joined(site.taken, measure.path or ()))
    many = many or (site.grouped and c.world.stands_alone(site.type))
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


def in_time(c: Context, site: Site, test: Test) -> Limit:
    path, name = date_of(c, site)
    owner = end_of(path, site.type)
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


def ranked(c: Context, site: Site, quantity: Quantity, descending: bool) -> Limit:
    quantity = _for_head(c, site, quantity)

    def one_value(leaf: Measure) -> Measure:
        if leaf.function is not None or not spreads(c, site, leaf.path):
            return leaf
        require(isinstance(quantity, Measure))
        extreme: Function = "maximum" if descending else "minimum"
        options: list[Function] = [extreme, "sum"] if adds_up(c, leaf) else [extreme]
        options += ["average"] if is_grade(c, leaf) else []
        timed = isinstance(site.facet, Apply)  # a month's amount is its total
        return replace(leaf, function=c.choose(options[-1:] if timed else options))

    for leaf in leaves(quantity):
        require(leaf.value is None or c.world.shape(leaf.value, leaf.thing.type).sort == "value")
        require(leaf.thing.limit.ranking is None)
        if leaf.value is not None:
            found = c.world.shape(leaf.value, leaf.thing.type)
            # Doubtful text goes on to `check_order`, which says why it has no order.
            doubtful = found.attribute and found.attribute.doubt
            require(found.kind != "text" or found.period or doubtful)
            check_order(c, found)
    require(any(leaves(quantity)))
    outer, quantity = hoisted(c, map_leaves(quantity, one_value), site.grouped)
    return replace(outer, ranking=Ranking(quantity, descending))


def scaled(c: Context, site: Site, scale: Scale) -> list[tuple[tuple[Measure, bool], float]]:
    """What an adjective may measure in the head, and whether more of that is more of it."""
    for path, cost in [((), 0.0), *_parents(c, site.type)]:
        owner = end_of(path, site.type)
        for spelt, rising in _measured(c, owner, scale.adjective):
            found = [
                ((measure, rising == scale.rising), cost)
                for measure in _called(c, owner, spelt, path)
            ]
            if found:
                return found
    return []


def _parents(c: Context, owner: str) -> list[tuple[Route, float]]:
    """A thing with no name of its own is described by what it stands for."""
    hops = [hop for hop in c.schema.hops(owner) if not c.schema.to_many(hop) and hop.end != owner]
    nameless = c.schema.by_name[owner].naming is None
    fits = [hop for hop in hops if nameless or c.schema.relation(hop).one_to_one]
    return [((hop,), costs.TO_ONE) for hop in fits]


def _measured(c: Context, owner: str, adjective: str) -> list[tuple[str, bool]]:
    entity = c.schema.by_name[owner]
    taught = [
        (f"={each.measure}", each.rising) for each in entity.adjectives if each.word == adjective
    ]
    general = [(word.lstrip("-"), word[0] != "-") for word in scales().get(adjective, ())]
    defaults = {"size": entity.size, "date": entity.date}
    return taught + [(f"={defaults[w]}" if defaults.get(w) else w, rising) for w, rising in general]


def _called(c: Context, owner: str, spelt: str, path: Route) -> list[Measure]:
    """The measures with these words in their name or, after "=", at this dotted path."""
    if spelt.startswith("="):
        return [taught_measure(c, owner, spelt[1:], path)]
    if spelt == "date":
        return [attribute(owner, name, path) for name, cost in c.world.dates(owner) if not cost]
    words = set(spelt.split())
    if (owner, spelt) in c.world.definitions:
        return [taught_measure(c, owner, spelt, path)]
    found = {
        each.name: c.world.words(owner, each.name)
        for each in c.schema.by_name[owner].attributes
        if each.kind in ("number", "date", "datetime") and not each.identifier
    }
    names = [name for name, own in found.items() if words <= own]
    return [
        attribute(owner, name, path) for name in [n for n in names if found[n] == words] or names
    ]


def taught_measure(c: Context, owner: str, dotted: str, path: Route = ()) -> Measure:
    """The measure that a model names: a definition's label, or a dotted path to an attribute."""
    for other, label in (
        c.world.definitions if dotted not in c.schema.by_name[owner].by_name else ()
    ):
        if label == dotted and (other == owner or (owner, label) not in c.world.definitions):
            for more, _ in c.world.joins.ways(owner, other)[:1]:
                return replace(defined_measure(c.world, other, label), path=path + more)
    hops, name = c.schema.resolve(owner, dotted)
    return attribute(end_of(hops, owner), name or "", path + hops)


def present(c: Context, site: Site, measure: Measure) -> Limit:
    """ "With a homepage", "discontinued": the value is there, or is true."""
    if measure.value is None or measure.function is not None:
        decline()
    found = c.world.shape(measure.value, measure.thing.type)
    test = Test("exists")
    if found.kind == "boolean":
        test = Test("=", (Value("true", (0, 0)),))
    elif (yes := _yes(c, measure)) is not None:
        test = Test("=", (yes,))
    elif denials := _denials(c, measure):
        test = Test("and", tests=(test, *(Test("!=", (each,)) for each in denials)))
    return tested(c, site, replace(measure, implied=None), test)


def is_flag(c: Context, measure: Measure) -> bool:
    if not isinstance(measure.value, Get) or measure.function is not None:
        return False
    kind = c.world.shape(measure.value, measure.thing.type).kind
    return kind == "boolean" or _yes(c, measure) is not None


def _yes(c: Context, measure: Measure) -> Value | None:
    """The value that means yes, in an attribute that holds only yes and no."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    return c.world.yes(owner, name) if name and isinstance(measure.value, Get) else None


def _denials(c: Context, measure: Measure) -> list[Value]:
    """The values that say there is none, among other text: "No" beside "802.11b"."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    if name is None or measure.value != Get(THIS, name):
        return []
    found = c.world.lookup.whole(["no", "none"]).values()
    # "NO" in capitals is likelier a code, as for Norway.
    own = [x for each in found for x in each if x[:2] == (owner, name) and x.value != "NO"]
    return [Value(x.value, (0, 0), matches=((x, 0.0),)) for x in own]


def is_tally(c: Context, thing: Thing) -> bool:
    """Whether "how many" of this kind of value is an amount ("seats") or a count ("grades")."""
    measure, name = Measure(thing, thing.facet), attribute_of(thing.facet)
    if not is_number(c, measure) or c.world.is_dated(thing.type, name or ""):
        return False
    if name is None or adds_up(c, measure):
        return True
    label = c.schema.attribute(thing.type, name).label.split()
    named_as_type = c.world.words(thing.type, name) == c.world.type_words(thing.type)
    if named_as_type and c.world.is_summary(thing.type):
        return True
    if label[-1] in nouns("person") or is_participle(label[-1]):  # `graduate`, `injured`
        extent = c.world.lookup.extent(thing.type, name)  # a code for someone is never so low
        return extent is not None and extent[0] in range(10)
    return any(
        singular(word) != word or word in ("num", "no", "capacity", "enrollment", "attendance")
        for word in label
    )


def is_worth_of(c: Context, measure: Measure, said: Sequence[str]) -> bool:
    """Whether it is what the things that were said came to: a `refund_amount` counts no refunds."""
    owner, name = measure.thing.type, attribute_of(measure.value)
    if name is None or " of " in c.schema.attribute(owner, name).label:  # "amount of sales"
        return False
    money = c.world.words(owner, name) & (nouns("currency") | {"amount", "value"})
    return bool(money) and money.isdisjoint(map(singular, said))
