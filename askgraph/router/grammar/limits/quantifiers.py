"""How many of something a head has: none, only, every, more than five."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Operator
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import counted, is_number, is_tally, number, spreads
from askgraph.router.composing.clauses import clause
from askgraph.router.composing.conditions import attribute_of, joint, negation
from askgraph.router.composing.figures import so_many
from askgraph.router.composing.limits import alone, limited, merge
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.testing import tested
from askgraph.router.composing.things import anyone
from askgraph.router.grammar.categories import COUNT, OBJECT
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, joined
from askgraph.router.meaning.values import (
    Condition,
    Fixed,
    Head,
    Limit,
    Logic,
    Measure,
    Test,
    Thing,
    Typical,
    Value,
    Verb,
    bare,
    head_of,
    is_named,
    negated,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed


@OBJECT.rule("anyone", "Which employees don't manage anyone?")
def anybody(c: Context, head: Head) -> Limit:
    roles = dict(head.frame.roles) if head.frame else {}
    if head.link in roles:
        return where(None, roles[head.link])
    require(head.frame and head.frame.event, "the verb has no role for anyone")
    return Limit((Condition(()),))


@OBJECT.rule("nobody", "Which products does nobody buy?")
def nobody(c: Context, head: Head) -> Limit:
    if head.frame and head.frame.event and c.world.joins.to_many(head.taken):
        return negated(Limit((Condition(()),)))
    return negated(alone(relate(c, head, anyone(c, person=True))))


@OBJECT.rule("both THING", "Which customers bought both Sencha and Matcha?")
def both(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    limit = relate(c, head, things())
    require(
        any(each.joiner in ("and", "both") for each in limit.conditions),
        "'both' needs two things joined by 'and'",
    )
    conditions = [replace(x, joiner="both") if x.joiner == "and" else x for x in limit.conditions]
    return replace(limit, conditions=tuple(conditions))


@OBJECT.rule("no|neither THING", "Which customers have no orders?")
def none(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(thing.facet is None, "values are blank, not absent")
    if thing.type == head.type or head.taken:
        c.floating("other")
    return negated(alone(relate(c, replace(head, near=False), thing)))


@OBJECT.rule("neither OBJECT nor OBJECT", "Which customers have neither late orders nor a phone?")
def neither(c: Context, head: Head, first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    return Limit(clauses=tuple(Logic("not", (alone(each(head)),)) for each in (first, second)))


@OBJECT.rule("only THING", "Which suppliers supply only Tea?")
@OBJECT.rule("THING but nothing", "Which suppliers supply Tea and nothing else?")
@OBJECT.rule("THING only", "Which suppliers supply Tea only?")
def only(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    if typed(c).has("nothing"):
        c.floating("other")
    return all_are(c, head, Thing(""), things())


def all_are(c: Context, head: Head, among: Thing, thing: Thing) -> Limit:
    """That the head has some of the things, and no other of those `among` which they are."""
    path = way(c, head, thing)
    require(spreads(c, head, path), "the head has at most one of them")
    own = sets.tests(c, bare(thing), Limit(tuple(sets.conditions_of(c, thing))))
    require(own and thing.facet is None, "'only' narrows nothing")
    rest = merge(c, among.limit, where(negation(joint("and", own))))
    other = along(c, head, path, replace(thing, limit=rest))
    return Limit(
        clauses=(Logic("and", (alone(along(c, head, path, thing)), negated(alone(other)))),)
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
def all_of_them(c: Context, head: Head, things: Phrase[Thing], predicate: Phrase[Limit]) -> Limit:
    require(
        head.link == "whose" or typed(c).opens("'all") or typed(c).has("'all of which|whom"),
        "'all' is not said of the head's own things",
    )
    thing = things()
    require(
        thing.spoken and thing.facet is None and sets.is_plain(thing) and not is_named(thing),
        "'all' is not of a plain noun",
    )
    return all_are(c, head, thing, limited(c, thing, alone(predicate(head_of(thing)))))


@OBJECT.rule("'all NUMBER NOUN", "Which customers bought all 5 categories?", cost=-costs.UNUSUAL)
def all_of_so_many(c: Context, head: Head, digits: Phrase[Value], noun: Phrase[Thing]) -> Limit:
    """The number says again how many there are, so both it and "all" must hold."""
    thing = noun()
    limit = every(c, head, Said(noun.span, lambda _: thing))
    return merge(c, limit, tested(c, head, counted(thing), Test("=", (digits(),))))


@OBJECT.rule("every THING", "Which customers bought every category?", cost=-costs.UNUSUAL)
def every(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(
        head.frame is not None or head.link in ("with", "to", "in", "at", "from", "on"),
        "'every' needs a verb or a preposition",
    )
    c.charge(costs.UNUSUAL * (head.frame is None and head.link != "with"))
    if head.link not in ("object", "with") and typed(c).opens("'all"):  # "in all shops" is in any
        require(
            head.frame and head.frame.taught,
            "'in all' is in any, unless a taught verb says otherwise",
        )
    path = way(c, head, thing)
    require(
        (spreads(c, head, path) and head.link != "subject") or typed(c).opens("'every"),
        "the head has at most one of them",
    )
    require(
        c.world.joins.to_many(back(joined(head.taken, path))) or thing.facet is not None,
        "each of the things has just one head",
    )
    whole = Fixed(sets.closed(c, counted(thing)))
    return tested(c, head, replace(counted(thing), path=path), Test("=", (whole,)))


@OBJECT.rule(
    "NOUN prep every NOUN", "Which employees have an order in every year?", cost=-costs.UNUSUAL
)
def one_for_every(c: Context, head: Head, noun: Phrase[Thing], kinds: Phrase[Thing]) -> Limit:
    thing, kind = noun(), kinds()
    if thing.facet is not None and is_tally(c, thing):
        c.charge(-costs.LOOSE)
        thing = replace(thing, facet=None)
    require(
        head.link in ("with", "object") and thing.facet is None and thing.spoken,
        "the head does not have such things",
    )
    path, onward = way(c, head, thing), way(c, head_of(thing), kind)
    require(spreads(c, head, path), "the head has at most one of them")
    through = along(c, Head(kind.type, spoken=False, frame=Frame()), back(onward), thing)
    reached = limited(c, kind, replace(through, head=None))
    whole = Fixed(sets.closed(c, counted(kind)))
    return tested(c, head, replace(counted(reached), path=path + onward), Test("=", (whole,)))


@OBJECT.rule(
    "both? PREFIX NOUN $but|or PREFIX one|ones",
    "Which customers have both a late order and an unshipped one?",
)
def and_another(
    c: Context,
    head: Head,
    first: Phrase[Limit],
    noun: Phrase[Thing],
    joiner: str,
    second: Phrase[Limit],
) -> Limit:
    thing = noun()
    path = way(c, head, thing)
    kinds = (limited(c, thing, prefix(head_of(thing))) for prefix in (first, second))
    limits = tuple(alone(along(c, head, path, kind)) for kind in kinds)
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
    require(numeric(found), "a count is compared only with numbers")

    return found


@COUNT.rule("several", "Which suppliers have multiple products?")
def several(c: Context) -> Test:
    return Test(">", (number(1),))


@COUNT.rule("'at 'least", "Which suppliers have at least a product?")
def at_least_a(c: Context) -> Test:
    require(typed(c).after.opens("a|an"), "'at least' lacks its 'a'")
    return Test(">=", (number(1),))


@COUNT.rule("only NUMBER", "Which customers placed only 4 orders?")
def just(c: Context, digits: Phrase[Value]) -> Test:
    return Test("=", (digits(),))


def _at_least_one(test: Test) -> bool:
    first = test.operands[0] if test.operands else None
    return isinstance(first, Value) and first.number == {">=": 1, ">": 0}.get(test.operator, -1)


@OBJECT.rule("COUNT of|number_of? THING", "Which customers placed more than 5 orders?")
def how_many(c: Context, head: Head, amount: Phrase[Test], things: Phrase[Thing]) -> Limit:
    test, thing = amount(), things()
    # "Within 3 days" and "for over 3 days" are lengths of time, and count no dates.
    require(
        not (isinstance(thing.facet, Apply) and typed(c).before.ends("within|for")),
        "a length of time counts no dates",
    )
    alone_ = typed(c).before.ends("'in|'on a?") and typed(c, amount).reads("'one|'single")
    require(not (alone_ and typed(c).before.has("most|extreme")), "it says whose amount it is")
    if _at_least_one(test) and thing.facet is None:
        c.floating("other")
        return relate(c, head, thing)
    require(not is_named(thing) or thing.plural, "one named thing is not counted")
    if thing.facet is not None and not thing.distinct:
        measured = is_number(c, Measure(thing, thing.facet)) and c.world.is_continuous(
            thing.type, attribute_of(thing.facet)
        )
        require(not is_tally(c, thing) and not measured, "a measurement is compared, not counted")
    return tested(c, head, so_many(c, replace(thing, distinct=False)), test)


@OBJECT.rule("NUMBER NOUN $or_more", "Which customers placed 5 orders or more?")
def or_more(
    c: Context, head: Head, digits: Phrase[Value], noun: Phrase[Thing], operator: Operator
) -> Limit:
    return tested(c, head, counted(noun()), Test(operator, (digits(),)))


@OBJECT.rule(
    "NOUN VERB? ADJUNCT but none|not ADJUNCT",
    "Which customers have orders in 2024 but none in 2025?",
)
def some_but_none(
    c: Context,
    head: Head,
    noun: Phrase[Thing],
    word: Phrase[Verb] | None,
    first: Phrase[Limit],
    second: Phrase[Limit],
) -> Limit:
    thing, verb = noun(), word() if word else None
    if thing.facet is not None and is_tally(c, thing):  # "hours in May": rows that have some
        thing = replace(thing, facet=None)
    require(
        thing.facet is None and not is_named(thing) and thing.spoken,
        "the noun is not a plain kind of thing",
    )
    path = way(c, head, thing)
    own = head_of(thing)
    sides = [
        clause(c, own, verb, "object", [(x, "")], False) if verb else x(own)
        for x in (first, second)
    ]
    some, none = (alone(along(c, head, path, limited(c, thing, side))) for side in sides)
    return Limit(clauses=(Logic("and", (some, negated(none))),))
