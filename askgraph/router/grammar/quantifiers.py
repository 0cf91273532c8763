"""How many of something a head has: none, only, every, more than five."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import Apply, Operator
from askgraph.retrieval.verbs import Frame
from askgraph.router import costs, sets
from askgraph.router.conditions import attribute_of, joint, negation
from askgraph.router.context import Context, require
from askgraph.router.frames import clause
from askgraph.router.grammar.categories import COUNT, OBJECT
from askgraph.router.joins import back, joined
from askgraph.router.limits import alone, limited, merge
from askgraph.router.linking import along, relate, way
from askgraph.router.meanings import (
    Condition,
    Fixed,
    Limit,
    Logic,
    Measure,
    Site,
    Test,
    Thing,
    Typical,
    Value,
    bare,
    is_named,
    negated,
    site_of,
    where,
)
from askgraph.router.phrases import anyone, so_many
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.traits import counted, is_number, is_tally, number, spreads, tested
from askgraph.router.typed import typed


@OBJECT.rule("anyone", "Which employees don't manage anyone?")
def anybody(c: Context, site: Site) -> Limit:
    roles = dict(site.frame.roles) if site.frame else {}
    if site.link in roles:
        return where(None, roles[site.link])
    require(site.frame and site.frame.event)
    return Limit((Condition(()),))


@OBJECT.rule("nobody", "Which products does nobody buy?")
def nobody(c: Context, site: Site) -> Limit:
    if site.frame and site.frame.event and c.world.joins.to_many(site.taken):
        return negated(Limit((Condition(()),)))
    return negated(alone(relate(c, site, anyone(c, person=True))))


@OBJECT.rule("both THING", "Which customers bought both Sencha and Matcha?")
def both(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    limit = relate(c, site, things())
    require(any(each.joiner in ("and", "both") for each in limit.conditions))
    conditions = [replace(x, joiner="both") if x.joiner == "and" else x for x in limit.conditions]
    return replace(limit, conditions=tuple(conditions))


@OBJECT.rule("no|neither THING", "Which customers have no orders?")
def none(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(thing.facet is None)
    if thing.type == site.type or site.taken:
        c.floating("other")
    return negated(alone(relate(c, replace(site, near=False), thing)))


@OBJECT.rule("neither OBJECT nor OBJECT", "Which customers have neither orders nor a phone?")
def neither(c: Context, site: Site, first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    return Limit(clauses=tuple(Logic("not", (alone(each(site)),)) for each in (first, second)))


@OBJECT.rule("only THING", "Which suppliers supply only Tea?")
@OBJECT.rule("THING but nothing", "Which suppliers supply Tea and nothing else?")
@OBJECT.rule("THING only", "Which suppliers supply Tea only?")
def only(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    if typed(c).has("nothing"):
        c.floating("other")
    return all_are(c, site, Thing(""), things())


def all_are(c: Context, site: Site, among: Thing, thing: Thing) -> Limit:
    """That the head has some of the things, and no other of those `among` which they are."""
    path = way(c, site, thing)
    require(spreads(c, site, path))
    own = sets.tests(c, bare(thing), Limit(tuple(sets.conditions_of(c, thing))))
    require(own and thing.facet is None)
    rest = merge(c, among.limit, where(negation(joint("and", own))))
    other = along(c, site, path, replace(thing, limit=rest))
    return Limit(
        clauses=(Logic("and", (alone(along(c, site, path, thing)), negated(alone(other)))),)
    )


@OBJECT.rule(
    "THING be only|'all|always COMPLEMENT", "List the suppliers whose products are all Tea"
)
@OBJECT.rule(
    "THING 'all|always PREDICATE", "List the suppliers whose products all cost more than 15"
)
@OBJECT.rule(
    "THING 'all of that|them PREDICATE", "Which suppliers have products, all of which are Tea?"
)
@OBJECT.rule("every its NOUN COMPLEMENT", "Which suppliers have all their products in Tea?")
@OBJECT.rule("every its THING PREDICATE", "List the suppliers where all of their products are Tea")
def all_of_them(c: Context, site: Site, things: Phrase[Thing], predicate: Phrase[Limit]) -> Limit:
    require(site.link == "whose" or typed(c).opens("'all") or typed(c).has("'all of which|whom"))
    thing = things()
    require(thing.spoken and thing.facet is None and sets.is_plain(thing) and not is_named(thing))
    return all_are(c, site, thing, limited(c, thing, alone(predicate(site_of(thing)))))


@OBJECT.rule("'all NUMBER NOUN", "Which customers bought all 5 categories?", cost=-costs.UNUSUAL)
def all_of_so_many(c: Context, site: Site, digits: Phrase[Value], noun: Phrase[Thing]) -> Limit:
    """The number says again how many there are, so both it and "all" must hold."""
    thing = noun()
    limit = every(c, site, Said(noun.span, lambda _: thing))
    return merge(c, limit, tested(c, site, counted(thing), Test("=", (digits(),))))


@OBJECT.rule(
    "every THING", "Which customers bought every product from Kirishima Leaf?", cost=-costs.UNUSUAL
)
def every(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(site.frame is not None or site.link in ("with", "to", "in", "at", "from", "on"))
    c.charge(costs.UNUSUAL * (site.frame is None and site.link != "with"))
    if site.link not in ("object", "with") and typed(c).opens("'all"):  # "in all shops" is in any
        require(site.frame and site.frame.taught)
    path = way(c, site, thing)
    require((spreads(c, site, path) and site.link != "subject") or typed(c).opens("'every"))
    require(c.world.joins.to_many(back(joined(site.taken, path))) or thing.facet is not None)
    whole = Fixed(sets.closed(c, counted(thing)))
    return tested(c, site, replace(counted(thing), path=path), Test("=", (whole,)))


@OBJECT.rule(
    "NOUN prep every NOUN", "Which suppliers have a product in every category?", cost=-costs.UNUSUAL
)
def one_for_every(c: Context, site: Site, noun: Phrase[Thing], kinds: Phrase[Thing]) -> Limit:
    thing, kind = noun(), kinds()
    if thing.facet is not None and is_tally(c, thing):
        c.charge(-costs.LOOSE)
        thing = replace(thing, facet=None)
    require(site.link in ("with", "object") and thing.facet is None and thing.spoken)
    path, onward = way(c, site, thing), way(c, site_of(thing), kind)
    require(spreads(c, site, path))
    through = along(c, Site(kind.type, spoken=False, frame=Frame()), back(onward), thing)
    reached = limited(c, kind, replace(through, head=None))
    whole = Fixed(sets.closed(c, counted(kind)))
    return tested(c, site, replace(counted(reached), path=path + onward), Test("=", (whole,)))


@OBJECT.rule(
    "both? PREFIX NOUN $but|or PREFIX one|ones",
    "Which customers have both a late order and an unshipped one?",
)
def and_another(
    c: Context,
    site: Site,
    first: Phrase[Limit],
    noun: Phrase[Thing],
    joiner: str,
    second: Phrase[Limit],
) -> Limit:
    thing = noun()
    path = way(c, site, thing)
    kinds = (limited(c, thing, prefix(site_of(thing))) for prefix in (first, second))
    limits = tuple(alone(along(c, site, path, kind)) for kind in kinds)
    return Limit(clauses=(Logic("or" if joiner == "or" else "and", limits),))


@COUNT.rule("TEST", "Which customers placed more than 5 orders?")
def count_test(c: Context, test: Phrase[Test]) -> Test:
    def numeric(each: Test) -> bool:
        plain = all(
            isinstance(x, Typical) or (isinstance(x, Value) and x.number is not None)
            for x in each.operands
        )
        return plain and each.operator != "exists" and all(map(numeric, each.tests))

    found = test()
    require(numeric(found))

    return found


@COUNT.rule("several", "Which suppliers have multiple products?")
def several(c: Context) -> Test:
    return Test(">", (number(1),))


@COUNT.rule("'at 'least", "Which suppliers have at least a product?")
def at_least_a(c: Context) -> Test:
    require(typed(c).after.opens("a|an"))
    return Test(">=", (number(1),))


@COUNT.rule("only NUMBER", "Which suppliers have only one product?")
def just(c: Context, digits: Phrase[Value]) -> Test:
    return Test("=", (digits(),))


def _at_least_one(test: Test) -> bool:
    first = test.operands[0] if test.operands else None
    return isinstance(first, Value) and first.number == {">=": 1, ">": 0}.get(test.operator, -1)


@OBJECT.rule("COUNT of|number_of? THING", "Which customers placed more than 5 orders?")
def how_many(c: Context, site: Site, amount: Phrase[Test], things: Phrase[Thing]) -> Limit:
    test, thing = amount(), things()
    # "Within 3 days" and "for over 3 days" are lengths of time, and count no dates.
    require(not (isinstance(thing.facet, Apply) and typed(c).before.ends("within|for")))
    if _at_least_one(test) and thing.facet is None:
        c.floating("other")
        return relate(c, site, thing)
    require(not is_named(thing) or thing.plural)
    if thing.facet is not None and not thing.distinct:
        measured = is_number(c, Measure(thing, thing.facet)) and c.world.is_continuous(
            thing.type, attribute_of(thing.facet)
        )
        require(not is_tally(c, thing) and not measured)
    return tested(c, site, so_many(c, replace(thing, distinct=False)), test)


@OBJECT.rule("NUMBER NOUN $or_more", "Which customers placed 5 orders or more?")
def or_more(
    c: Context, site: Site, digits: Phrase[Value], noun: Phrase[Thing], operator: Operator
) -> Limit:
    return tested(c, site, counted(noun()), Test(operator, (digits(),)))


@OBJECT.rule(
    "NOUN VERB? ADJUNCT but none|not ADJUNCT",
    "Which customers have orders in 2024 but none in 2025?",
)
def some_but_none(
    c: Context,
    site: Site,
    noun: Phrase[Thing],
    word: Phrase[Verb] | None,
    first: Phrase[Limit],
    second: Phrase[Limit],
) -> Limit:
    thing, verb = noun(), word() if word else None
    if thing.facet is not None and is_tally(c, thing):  # "hours in May": rows that have some
        thing = replace(thing, facet=None)
    require(thing.facet is None and not is_named(thing) and thing.spoken)
    path = way(c, site, thing)
    own = site_of(thing)
    sides = [
        clause(c, own, verb, "object", [(x, "")], False) if verb else x(own)
        for x in (first, second)
    ]
    some, none = (alone(along(c, site, path, limited(c, thing, side))) for side in sides)
    return Limit(clauses=(Logic("and", (some, negated(none))),))
