"""What a head has or is linked to: things, counted or quantified, and tested amounts."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Apply,
    Get,
    Operator,
)
from askgraph.retrieval.english import table
from askgraph.router import costs, sets
from askgraph.router.conditions import (
    at,
    attribute_of,
    equals,
    follow,
    joint,
    negation,
)
from askgraph.router.context import Context, require
from askgraph.router.frames import clause
from askgraph.router.grammar.categories import (
    COUNT,
    KEYS,
    LIMIT,
    OBJECT,
    PREDICATE,
)
from askgraph.router.joins import back, joined
from askgraph.router.limits import alone, coordinated, limited, merge
from askgraph.router.linking import along, attribute_in, relate, way
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Condition,
    Fixed,
    Limit,
    Logic,
    Measure,
    Operand,
    Other,
    Quantity,
    Site,
    Split,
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
from askgraph.router.phrases import (
    anyone,
    each_of,
    first_word,
    pair,
    summed,
)
from askgraph.router.rules import Phrase
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    counted,
    is_flag,
    is_number,
    is_tally,
    number,
    present,
    spreads,
    tested,
)


@OBJECT.rule("its THING", "For each supplier, what is the highest price of its products?", cost=costs.UNUSUAL)
@OBJECT.rule("THING", "List the products from Kirishima Leaf")
def related(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = things()
    lone = thing.limit == NO_LIMIT and not thing.plural
    require(site.link != "by" or not (lone or (thing.facet and sets.is_plain(thing))))
    following = c.setting.question[things.span[1] :].lower().split()[:1]
    # A role wants the phrase after it: "the author of Emma".
    c.charge(costs.LOOSE * 2 * (thing.role is not None and not thing.modified and not is_named(thing) and following in (["of"], ["in"], ["for"])))
    c.charge(costs.LOOSE * (lone and site.link == "subject" and not c.said((c.span[0] - 3, c.span[0])).strip().endswith(("a", "an"))))
    require(thing.facet is None or site.link != "object" or thing.limit.clauses or thing.limit.ranking)
    require(not thing.distinct or not site.spoken)
    return relate(c, site, thing)


@OBJECT.rule("nobody", "Which products does nobody buy?")
def nobody(c: Context, site: Site) -> Limit:
    if site.frame and site.frame.event and c.world.joins.to_many(site.taken):
        return negated(Limit((Condition(()),)))
    return negated(alone(relate(c, site, anyone(c, person=True))))


@OBJECT.rule("we|them", "How many suppliers do we have?")
def pronoun(c: Context, site: Site) -> Limit:
    word = c.said(c.span).lower().strip(", ")
    c.charge(costs.LOOSE * (word not in ("we", "us", "i", "you")))
    return Limit()


@OBJECT.rule("both THING", "Which customers bought both Sencha and Matcha?")
def both(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    limit = relate(c, site, things())
    require(any(each.joiner == "and" for each in limit.conditions))
    conditions = [replace(x, joiner="both") if x.joiner == "and" else x for x in limit.conditions]
    return replace(limit, conditions=tuple(conditions))


@OBJECT.rule("no|neither THING", "Which customers have no orders?")
def none(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(thing.facet is None)
    if thing.type == site.type or site.taken:
        c.floating("other")
    return negated(alone(relate(c, replace(site, near=False), thing)))


@OBJECT.rule("no AMOUNT", "Which customers have no phone?")
def no_value(c: Context, site: Site, field: Phrase[Measure]) -> Limit:
    return negated(alone(has_value(c, site, field)))


@OBJECT.rule("any? FIELD", "Which customers have a phone?", cost=costs.UNUSUAL)
def has_value(c: Context, site: Site, field: Phrase[Measure]) -> Limit:
    measure = field()
    require(isinstance(measure, Measure) and measure.function is None)
    if not is_flag(c, measure):
        require(site.link in ("with", "object") and not (site.frame and site.frame.event))
        require(not c.is_followed_by("text", "compare", "VALUE", "'between") and not measure.generic)
    if is_number(c, measure) and c.world.has_zeros(measure.thing.type, attribute_of(measure.value)):
        return tested(c, site, replace(measure, implied=None), Test(">", (number(0),)))
    return present(c, site, measure)


@OBJECT.rule("only THING", "Which suppliers supply only Tea?")
@OBJECT.rule("THING only", "Which suppliers supply Tea only?")
def only(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    return all_are(c, site, Thing(""), things())


def all_are(c: Context, site: Site, among: Thing, thing: Thing) -> Limit:
    """That the head has some of the things, and no other of those `among` which they are."""
    path = way(c, site, thing)
    require(spreads(c, site, path))
    own = sets.tests(c, bare(thing), Limit(tuple(sets.conditions_of(c, thing))))
    require(own and thing.facet is None)
    rest = merge(c, among.limit, where(negation(joint("and", own))))
    other = along(c, site, path, replace(thing, limit=rest))
    return Limit(clauses=(Logic("and", (alone(along(c, site, path, thing)), negated(alone(other)))),))


@OBJECT.rule("THING be only|'all|always COMPLEMENT", "List the suppliers whose products are all Tea")
@OBJECT.rule("THING 'all|always PREDICATE", "List the suppliers whose products all cost more than 15")
@OBJECT.rule("THING 'all of that|them PREDICATE", "Which suppliers have products, all of which are Tea?")
@OBJECT.rule("every its THING PREDICATE", "List the suppliers where all of their products are Tea")
def all_of_them(c: Context, site: Site, things: Phrase[Thing], predicate: Phrase[Limit]) -> Limit:
    require(site.link == "whose" or "all of wh" in c.said(c.span).lower())
    thing = things()
    require(thing.spoken and thing.facet is None and sets.is_plain(thing) and not is_named(thing))
    return all_are(c, site, thing, limited(c, thing, alone(predicate(site_of(thing)))))


@OBJECT.rule("$every THING", "Which customers bought every product from Kirishima Leaf?", cost=-costs.UNUSUAL)
def every(c: Context, site: Site, _: str, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(site.frame is not None or site.link == "with")
    require(site.link in ("object", "with") or first_word(c, c) != "all" or (site.frame and site.frame.taught))
    path = way(c, site, thing)
    require(spreads(c, site, path) and site.link != "subject" or c.said(c.span).lower().startswith("every"))
    require(c.world.joins.to_many(back(joined(site.taken, path))) or thing.facet is not None)
    whole = Fixed(sets.closed(c, counted(thing)))
    return tested(c, site, replace(counted(thing), path=path), Test("=", (whole,)))


@OBJECT.rule("AMOUNT be|of|as|that? be? TEST", "List the products with a price over 20")
@OBJECT.rule("its AMOUNT be|of|as? TEST", "List the products with their price over 20")
def passing(c: Context, site: Site, amount: Phrase[Quantity], test: Phrase[Test]) -> Limit:
    return tested(c, site, amount(), test())


@OBJECT.rule("TEST FIELD", "Which products have more than 100 stock?")
@OBJECT.rule("TEST number_of|'total FIELD", "Which products have more than 100 total stock?", cost=costs.UNUSUAL)
@OBJECT.rule("TEST as|for|in|of its? FIELD", "Which customers have Paris as their city?")
def test_first(c: Context, site: Site, test: Phrase[Test], field: Phrase[Measure]) -> Limit:
    measure, found = field(), test()
    require(not any(isinstance(each, Other | Measure) for each in found.operands))
    return tested(c, site, measure, found)


@OBJECT.rule("letter? TEXT in its? part? of? its? FIELD", "List the products with honey in the name")
def text_within(c: Context, site: Site, words: Phrase[Value], field: Phrase[Measure]) -> Limit:
    value = words()
    require(site.link in ("with", "object"))
    c.charge(costs.UNUSUAL * (not value.quoted))
    return tested(c, site, field(), Test("contains", (Value(value.text, value.span),)))


@OBJECT.rule("THING as its? TYPE", "Which employees have Tomas Reyl as their manager?")
def in_role(c: Context, site: Site, things: Phrase[Thing], kind: Phrase[Thing]) -> Limit:
    role, thing = kind(), things()
    require(role.type == thing.type and thing.facet is None)
    return relate(c, site, limited(c, role, thing.limit))


@COUNT.rule("TEST", "Which customers placed more than 5 orders?")
def count_test(c: Context, test: Phrase[Test]) -> Test:
    def numeric(each: Test) -> bool:
        plain = all(isinstance(x, Typical) or (isinstance(x, Value) and x.number is not None) for x in each.operands)
        return plain and each.operator != "exists" and all(map(numeric, each.tests))

    found = test()
    require(numeric(found))
    c.charge(costs.UNUSUAL * (found.operator == "=") * c.said(test.span)[:1].isdigit())
    return found


@COUNT.rule("several", "Which suppliers have multiple products?")
def several(c: Context) -> Test:
    return Test(">", (number(1),))


@COUNT.rule("'at 'least", "Which suppliers have at least a product?")
def at_least_a(c: Context) -> Test:
    require(c.setting.question[c.span[1] :].lower().split()[:1] in (["a"], ["an"]))
    return Test(">=", (number(1),))


@COUNT.rule("only NUMBER", "Which suppliers have only one product?")
def just(c: Context, digits: Phrase[Value]) -> Test:
    return Test("=", (digits(),))


def _at_least_one(test: Test) -> bool:
    first = test.operands[0] if test.operands else None
    return isinstance(first, Value) and (test.operator, first.number) in ((">=", 1), (">", 0))


@OBJECT.rule("COUNT of? THING", "Which customers placed more than 5 orders?")
def how_many(c: Context, site: Site, amount: Phrase[Test], things: Phrase[Thing]) -> Limit:
    test, thing = amount(), things()
    if _at_least_one(test) and thing.facet is None:
        c.floating("other")
        return relate(c, site, thing)
    require(not is_named(thing) or thing.plural)
    if thing.facet is not None and not thing.distinct:
        require(not is_tally(c, thing))
    return tested(c, site, counted(replace(thing, distinct=False)), test)


@OBJECT.rule("NUMBER NOUN $or_more", "Which customers placed 5 orders or more?")
def or_more(c: Context, site: Site, digits: Phrase[Value], noun: Phrase[Thing], operator: Operator) -> Limit:
    return tested(c, site, counted(noun()), Test(operator, (digits(),)))


@OBJECT.rule("$higher AMOUNT than OPERAND", "Which products have a higher price than Sencha?")
@OBJECT.rule("$more STUFF than OPERAND", "Which customers have more orders than Molen Markt?")
@OBJECT.rule("$more STUFF than OPERAND do|have", "Which customers have more orders than Molen Markt has?")
def more_than(c: Context, site: Site, sign: str, stuff: Phrase[Quantity], other: Phrase[Operand]) -> Limit:
    return tested(c, site, stuff(), Test(">" if sign == "+" else "<", (other(),)))


@OBJECT.rule("$more|higher STUFF SIDE than we? aux? SIDE", "Which customers had more orders in 2025 than in 2024?")
def more_than_before(c: Context, site: Site, sign: str, stuff: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    gap = Calculation("-", pair(c, stuff(), first, second))
    return tested(c, site, gap, Test(">" if sign == "+" else "<", (number(0),)))


@OBJECT.rule("$more STUFF than STUFF", "Which customers have more late orders than unshipped orders?", cost=costs.UNUSUAL)
def more_than_other(c: Context, site: Site, sign: str, first: Phrase[Quantity], second: Phrase[Quantity]) -> Limit:
    gap = Calculation("-", (summed(c, first()), summed(c, second())))
    return tested(c, site, gap, Test(">" if sign == "+" else "<", (number(0),)))


def alike(c: Context, site: Site, shared: Thing, other: Thing) -> Limit:
    """That the head has a value or a thing in common with another, and is not that other."""
    require(other.facet is None and other.limit != NO_LIMIT and site.facet is None)
    if site.taken and site.taken[0].start == other.type and site.frame and site.frame.taught:
        # "Acted in the same film as Ann": Ann plays the head's own role.
        path = way(c, site, shared)
        theirs = sets.elements(c, other)
        common = Condition(path, equals(shared.facet or THIS, at(shared.facet or THIS, follow(c, theirs, joined(site.taken, path)))), firm=True)
        c.floating("other")
        return Limit((common, Condition(back(site.taken), negation(equals(THIS, theirs)))))
    path = way(c, replace(site, link="", near=False, frame=None), shared)
    theirs = sets.elements(c, other)
    value = shared.facet or THIS
    if other.type == site.type:
        c.floating("other")
        itself_too = Condition((), negation(equals(THIS, theirs)))
        common = Condition(path, equals(value, at(value, follow(c, theirs, path))), firm=True)
        return Limit((common, itself_too))
    kin = c.world.alike(shared.type, attribute_of(value) or "") if shared.facet else []
    names = [name for owner, name in kin if owner == other.type]
    if names:
        return where(equals(value, Get(theirs, names[0])), path)
    return where(equals(value, at(value, follow(c, theirs, way(c, site_of(other), shared)))), path)


@OBJECT.rule("same NOUN as|of|with that_of? THING", "Which customers are in the same city as Maison Perrault?")
def same(c: Context, site: Site, noun: Phrase[Thing], things: Phrase[Thing]) -> Limit:
    limit = alike(c, site, noun(), things())
    counted_in = site.frame is not None and site.link == "in"  # "most often in the same box as"
    return replace(limit, conditions=tuple(replace(x, firm=not counted_in) for x in limit.conditions))


@OBJECT.rule("$same|different NOUN as|from|than|to that_of? its NOUN 's?", "Which employees are in the same city as their manager?")
def same_as_own(c: Context, site: Site, word: str, noun: Phrase[Thing], own: Phrase[Thing]) -> Limit:
    shared, other = noun(), own()
    head = replace(site, link="", near=False, frame=None, spoken=True)
    path, to_other = way(c, replace(head, spoken=False), shared), way(c, head, other)
    value, theirs = shared.facet or THIS, follow(c, THIS, to_other)
    require(site.facet is None and not c.world.joins.to_many(path + to_other))
    kin = [n for o, n in c.world.alike(shared.type, attribute_of(value) or "") if o == other.type] if shared.facet else []
    if other.type != site.type and kin:
        theirs = Get(theirs, kin[0])
    else:
        theirs = at(value, follow(c, theirs, path if other.type == site.type else way(c, site_of(other), shared)))
    mine = at(value, follow(c, THIS, path))
    require(mine != theirs)
    return where(Apply("=" if word == "same" else "!=", (mine, theirs)))


@PREDICATE.rule("share same? NOUN as|of|with THING", "Which customers share a city with Maison Perrault?")
@LIMIT.rule("sharing same? NOUN as|of|with THING", "List the customers sharing a city with Maison Perrault")
def sharing(c: Context, site: Site, noun: Phrase[Thing], things: Phrase[Thing]) -> Limit:
    return alike(c, site, noun(), things())


@OBJECT.rule("$both|either? OBJECT $but|or|, OBJECT", "List the products with a price over 20 and a stock under 50")
def two(c: Context, site: Site, first_word: str | None, first: Phrase[Limit], joiner: str, second: Phrase[Limit]) -> Limit:
    c.charge(costs.UNUSUAL * (joiner == ",") + costs.MENTION)
    joiner = "or" if joiner == "or" else "both" if first_word == "both" else "and"
    one, other = first(site), second(site)
    require(one != NO_LIMIT and other != NO_LIMIT and not one.splits and not (one.head or other.head))
    return coordinated(c, one, joiner, other, site.grouped)


@OBJECT.rule("NOUN VERB? ADJUNCT but none|not ADJUNCT", "Which customers have orders in 2024 but none in 2025?")
def some_but_none(c: Context, site: Site, noun: Phrase[Thing], word: Phrase[Verb] | None, first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    thing, verb = noun(), word() if word else None
    require(thing.facet is None and not is_named(thing) and thing.spoken)
    path = way(c, site, thing)
    own = site_of(thing)
    sides = [clause(c, own, verb, "object", [(x, "")], False) if verb else x(own) for x in (first, second)]
    some, none = (alone(along(c, site, path, limited(c, thing, side))) for side in sides)
    return Limit(clauses=(Logic("and", (some, negated(none))),))


@KEYS.rule("THING", "number of orders by employee")
def key(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = each_of(things())
    listed = any(each.parts for each in thing.limit.conditions)
    require(thing.spoken and (listed or not (is_named(thing) or attribute_in(replace(thing, facet=None, spoken=False)) and thing.facet and not thing.modified)))
    require(site.link != "by" or not listed)
    c.charge(costs.LOOSE * (site.link == "by" and thing.facet is None and (thing.plural or thing.modified)))
    path = way(c, replace(site, link=site.link if site.frame else "among", near=False, spoken=site.spoken and thing.role is not None), thing)
    require(not thing.role or path[-1:] == (thing.role,) or thing.type != site.type)
    require(not thing.limit.splits)
    timed = isinstance(thing.facet, Apply) or c.world.is_dated(thing.type, attribute_of(thing.facet) or "")
    c.charge(costs.LOOSE * (not timed and any(each.period for each in thing.limit.conditions)))
    conditions = tuple(replace(each, joiner="") for each in thing.limit.conditions)
    limit = replace(thing.limit, conditions=conditions)
    own = Thing(thing.type, limit, thing.facet)
    return Limit(splits=(Split(path, own, site.link == "per"),))


@KEYS.rule("KEYS and|, per|each? KEYS", "number of orders by employee and year")
def keys(c: Context, site: Site, first: Phrase[Limit], rest: Phrase[Limit]) -> Limit:
    return merge(c, first(site), rest(site))


@OBJECT.rule("each KEYS", "How many orders does each employee have?")
@OBJECT.rule("anaphor KEYS", "Show each city and the number of customers in that city", cost=costs.LOOSE)
def each(c: Context, site: Site, named: Phrase[Limit]) -> Limit:
    limit = named(replace(site, link="" if site.link in ("by", "per") else site.link))
    pointing = first_word(c, c) in table("grammar")["anaphor"]
    require(not pointing or (site.link != "object" and not any(isinstance(x.key.facet, Apply) for x in limit.splits)))
    return limit
