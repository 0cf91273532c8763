"""The places where a determined noun stands: as an object, or as the subject of a statement."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Operator
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import counted, is_tally, spreads
from askgraph.router.composing.clauses import clause
from askgraph.router.composing.limits import alone, limited
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.quantifying import (
    as_many_as_exist,
    claimed,
    may_be_every,
    only_those,
    others,
    quantified,
)
from askgraph.router.composing.testing import tested
from askgraph.router.composing.things import anyone
from askgraph.router.grammar.categories import ADJUNCT, OBJECT
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Determiner,
    Head,
    Limit,
    Logic,
    Test,
    Thing,
    Value,
    Verb,
    head_of,
    is_named,
    negated,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed


@OBJECT.rule(
    "$anyone|nobody|nothing",
    "Which customers have bought nothing since January 2025?",
    "Which employees don't manage anyone?",
    "Which products does nobody buy?",
)
def anybody(c: Context, head: Head, word: str) -> Limit:
    roles = dict(head.frame.roles) if head.frame else {}
    event = head.frame and head.frame.event
    require(not typed(c).before.ends("but") or word != "nothing", "it means 'only'")
    require(not typed(c).after.opens("except|'but"), "the exception is among the things")
    if word != "anyone":
        if event and c.world.joins.to_many(head.taken):
            return negated(Limit((Condition(()),)))
        require(word == "nobody", "the verb has no event")
        return negated(alone(relate(c, head, anyone(c, person=True))))
    require(event or head.link in roles, "the verb has no role for anyone")
    return where(None, roles.get(head.link, ()))


@OBJECT.rule(
    "anyone|'something except|'but THING",
    "Which customers bought anything except Tea?",
    "Which suppliers don't supply anything but Tea?",
)
def anything_else(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    thing = things()
    return along(c, head, way(c, head, thing), others(c, thing))


@OBJECT.rule(
    "NAMED but DETERMINER? TYPE",
    "Which customers bought Sencha and at least one other product?",
)
def and_others(
    c: Context, head: Head, named: Phrase[Thing], determiner: Phrase[Determiner] | None,
    kind: Phrase[Thing],
) -> Limit:  # fmt: skip
    require(c.floating("other"), "no 'other' sets them apart")
    thing = named()
    require(thing.type == kind().type and is_named(thing), "they are not others of its type")
    found = determiner() if determiner else Determiner("some")
    require(found.kind in ("some", "no", "count"), "the others are not counted")
    sides = (
        relate(c, head, thing),
        quantified(c, head, found, replace(others(c, thing), plural=True)),
    )
    return Limit(clauses=tuple(Logic("and", (alone(each),)) for each in sides))


@OBJECT.rule(
    "DETERMINER THING",
    "Which products did no customer buy?",
    "Which suppliers have at least a product?",
    "Which products were bought by all French customers?",
    "Which suppliers supply all of the Coffee products?",
)
def determined(
    c: Context, head: Head, determiner: Phrase[Determiner], things: Phrase[Thing]
) -> Limit:
    found, words = determiner(), typed(c, determiner)
    require(head.link != "whose" or found.kind in ("no", "count"), "'whose' needs a statement")
    if found.kind == "every":
        require(
            may_be_every(head, words),
            "'every' needs a verb or a preposition, and 'in all' is in any",
        )
        c.charge(costs.LOOSE * (head.frame is None and head.link != "with"))
    thing = things()
    listing = any(each.parts for each in thing.limit.conditions)
    require(listing or not words.opens("'neither"), "'neither' does not say of which two")
    # "Within 3 days" and "for over 3 days" are lengths of time, and count no dates.
    span = found.count and isinstance(thing.facet, Apply) and words.before.ends("within|for")
    require(not span, "a length of time counts no dates")
    lone = words.before.ends("'in|'on a?") and words.reads("'one|'single")
    require(not (lone and words.before.has("most|extreme|compare")), "it says whose amount it is")
    require(
        not (found.kind == "count" and words.before.ends("the") and thing.limit.ranking),
        "'the 3' are those ranked",
    )
    return quantified(c, head, found, thing)


@OBJECT.rule(
    "THING but? only|nothing",
    "Which suppliers supply Tea only?",
    "Which suppliers supply Tea and nothing else?",
)
@ADJUNCT.rule(
    "only link=prep? THING|WHEN",
    "Which customers bought only from suppliers not in Japan?",
    "Which customers ordered only in 2024?",
)
def only(c: Context, head: Head, things: Phrase[Thing | Test], link: str | None) -> Limit:
    if typed(c).has("nothing"):
        c.floating("other")
    found = things()
    bare = isinstance(found, Thing) and not link and typed(c).opens("only")
    require(not bare, "the things are an object, and no adjunct")
    return only_those(c, replace(head, link=link or head.link), found)


@OBJECT.rule(
    "DETERMINER? its? THING PREDICATE",
    "List the employees whose manager is in London",
    "List the suppliers where all of their products are Tea",
    "List the suppliers where all products cost more than 15",
    "List the suppliers where none of their products are discontinued",
    "List the customers for which more than 1 order was late",
    "List the customers whose orders are never late",
)
@OBJECT.rule(
    "DETERMINER its NOUN COMPLEMENT",
    "Which suppliers have all their products in Tea?",
    "Which suppliers have 2 of their products in Tea?",
)
@OBJECT.rule(
    "things=THING DETERMINER that|them PREDICATE",
    "Which suppliers have products, all of which are Tea?",
    "Which suppliers have products, at least 2 of which are Tea?",
)
def statement(
    c: Context, head: Head, determiner: Phrase[Determiner] | None, things: Phrase[Thing],
    predicate: Phrase[Limit],
) -> Limit:  # fmt: skip
    """Of how many of the head's own things something is true."""
    words = typed(c, determiner)
    own = determiner and (
        words.after.opens("its") or (words.ends("'of") and words.after.opens("that|them"))
    )
    require(head.link == "whose" or own, "a statement needs 'whose' or 'their'")
    thing = things()
    require(
        thing.spoken and not is_named(thing) and thing.facet is None and thing.quantifier != "all",
        "the statement's subject is not a plain noun",
    )
    claim = predicate(head_of(thing))
    require(claim != NO_LIMIT, "the statement says nothing")
    never = thing.plural and typed(c, predicate).opens("aux? 'never")
    together = thing.plural and typed(c, predicate).opens("have a|an? summing")
    c.charge(costs.UNUSUAL * together)  # see `together_have`
    found = determiner() if determiner else Determiner("every" if never else "some")
    return claimed(c, head, found, thing, claim)


@OBJECT.rule(
    "THING that? be? only|'all|always PREDICATE|COMPLEMENT",
    "Which suppliers have products that are all Tea?",
    "List the suppliers whose products are all Tea",
    "List the suppliers whose products all cost more than 15",
)
def all_of_them(c: Context, head: Head, things: Phrase[Thing], predicate: Phrase[Limit]) -> Limit:
    if head.link in ("object", "with") and typed(c, things).after.opens("that"):
        head = replace(head, link="whose")
    return statement(c, head, Said(c.span, lambda _: Determiner("every")), things, predicate)


@OBJECT.rule(
    "NOUN prep DETERMINER NOUN",
    "Which employees have an order in every year?",
    "Which customers have orders with more than one employee?",
)
def spread_over(
    c: Context, head: Head, noun: Phrase[Thing], determiner: Phrase[Determiner],
    kinds: Phrase[Thing],
) -> Limit:  # fmt: skip
    """The head's things together lead to all, or so many, of the others."""
    require(head.link in ("with", "object"), "the head does not have them")
    found = determiner()
    require(found.kind == ("count" if found.count else "every"), "it is said of each of the things")
    thing, kind = _rows(c, noun()), kinds()
    path, onward = way(c, head, thing), way(c, head_of(thing), kind)
    require(spreads(c, head, path), "the head has at most one of them")
    if found.count:
        single = kind.facet is None and len(onward) == 1 and not c.world.joins.to_many(onward)
        require(single and sets.is_plain(kind), "each of the things may have so many")
    through = along(c, Head(kind.type, spoken=False, frame=Frame()), back(onward), thing)
    reached = limited(c, kind, replace(through, head=None))
    count = found.count or as_many_as_exist(c, kind)
    return tested(c, head, replace(counted(reached), path=path + onward), count)


def _rows(c: Context, thing: Thing) -> Thing:
    """ "Hours in May" are the rows that have some."""
    if thing.facet is not None and is_tally(c, thing):
        thing = replace(thing, facet=None)
    require(
        thing.facet is None and not is_named(thing) and thing.spoken,
        "the noun is not a plain kind of thing",
    )
    return thing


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


@OBJECT.rule("NUMBER NOUN $or_more", "Which customers placed 5 orders or more?")
def or_more(
    c: Context, head: Head, digits: Phrase[Value], noun: Phrase[Thing], operator: Operator
) -> Limit:
    return quantified(c, head, Determiner("count", Test(operator, (digits(),))), noun())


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
    thing, verb = _rows(c, noun()), word() if word else None
    path = way(c, head, thing)
    own = head_of(thing)
    sides = [
        clause(c, own, verb, "object", [(x, "")], False) if verb else x(own)
        for x in (first, second)
    ]
    some, none = (alone(along(c, head, path, limited(c, thing, side))) for side in sides)
    return Limit(clauses=(Logic("and", (some, negated(none))),))
