"""Things: names, types, kinds of value, and what may stand before and after them."""

from askgraph.english.inflection import singular
from askgraph.english.lists import header_words, nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import (
    THIS,
    Combine,
    Const,
    Filter,
    Follow,
    Get,
    Project,
    Query,
)
from askgraph.router.composing import sets
from askgraph.router.composing.attachment import compares_with_total, skipping
from askgraph.router.composing.attributes import adds_up, has_flags, is_dated, is_flag
from askgraph.router.composing.conditions import at, attribute_of, equals, exists, joint
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import attribute_in, way
from askgraph.router.composing.testing import present
from askgraph.router.composing.things import anyone
from askgraph.router.grammar.categories import NOUN, QUESTION, THING
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, end_of
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Limit,
    Measure,
    Split,
    Thing,
    Value,
    Verb,
    head_of,
    is_named,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import identifies

NOUN.includes("NAMED", "Who supplies Sencha?")
NOUN.includes("TYPE", "List the suppliers")
THING.includes("NOUN", "List the suppliers")


@NOUN.rule("TYPE SUFFIX", "How many supplier names are there?", cost=costs.LOOSE)
@NOUN.rule("TYPE rows", "How many supplier records are there?")
def type_and_noun(c: Context, thing: Phrase[Thing], suffix: Phrase[str] | None) -> Thing:
    require(suffix is None or suffix() == "name", "only 'name' after a type stands for the type")
    return thing()


@NOUN.rule(
    "kind_of? FIELD",
    "Which countries have more than 2 customers?",
    "What kinds of segment are there?",
    "!Which revenue has the most orders?",
    cost=costs.FACET,
)
def kind_of_value(c: Context, field: Phrase[Measure]) -> Thing:
    measure = field()
    require(
        measure.function is None and measure.implied is None and measure.value != THIS,
        "a computed figure is not a kind of value",
    )
    c.charge(costs.UNUSUAL * (c.span != field.span))
    done = is_flag(c, measure) and typed(c).words[-1].endswith("ed")
    c.charge(costs.LOOSE * (measure.thing.plural and is_flag(c, measure)) + costs.RARE * done)
    c.charge(costs.LOOSE * (measure.generic or identifies(c, measure) or adds_up(c, measure)))
    return replace(
        measure.thing,
        facet=measure.value,
        spoken=True,
        role=None,
        near=measure.generic and not measure.thing.spoken,
    )


@NOUN.rule("PREFIX NOUN", "List the late orders")
def prefixed(c: Context, prefix: Phrase[Limit], noun: Phrase[Thing]) -> Thing:
    thing = noun()
    require(
        thing.spoken or not typed(c, noun).is_capitalised,
        "a capitalised value takes no word before it",
    )
    c.charge(costs.LOOSE * is_named(thing))
    limit = prefix(head_of(thing))
    flag = limit.ranking and thing.facet and is_flag(c, Measure(thing, thing.facet))
    require(not flag, "yes and no are not ranked")  # "the oldest smoker"
    require(
        not is_named(thing) or not any(c.world.joins.to_many(x.path) for x in limit.conditions),
        "a name is not narrowed by what it has many of",
    )
    return _narrower(c, thing, limit)


@NOUN.rule("AGENT", "How many handlers are there?", cost=costs.UNUSUAL)
def doer(c: Context, word: Phrase[Verb]) -> Thing:
    require(
        singular(c.said(c.span).lower()) not in c.world.lexicon.vocabulary,
        "the schema has that noun itself",
    )
    frame = word().frame
    path = dict(frame.roles).get("subject") or decline("the verb has no subject")
    human = singular(typed(c).words[-1]) in header_words("human")
    require(not human or c.world.is_person(path[-1].end), "the verb's subject is no person")
    return Thing(path[-1].end, Limit((Condition(back(path)),)), plural=typed(c).is_plural)


@NOUN.rule("ATTRIBUTE", "List the wholesalers", "!List the salaries", needs=has_flags)
def flagged(c: Context, field: Phrase[Measure]) -> Thing:
    """ "Smokers", for the rows where `smoker` is true."""
    measure = field()
    require(
        measure.thing.plural and is_flag(c, measure),
        "only a yes/no attribute in the plural names its rows",
    )
    require(singular(typed(c).words[-1]) not in nouns("status"), "they are the column's values")
    thing = Thing(measure.thing.type, plural=True)
    return limited(c, thing, present(c, head_of(thing), replace(measure, path=())))


@NOUN.rule(
    "NAMED item|items?",
    "Which Express has the highest girth?",
    "!Which France has the highest girth?",
    cost=costs.UNUSUAL,
)
def members(c: Context, named: Phrase[Thing]) -> Thing:
    """The name of a category, as a noun for what is in it: "the cheapest lamp"."""
    kind = named()
    if not is_named(kind):
        require(
            c.world.words(
                kind.type, attribute_in(kind) or decline("the value is not of one attribute")
            )
            & nouns("sort"),
            "the value's attribute is not a kind of thing",
        )
        return replace(kind, spoken=True, plural=typed(c).is_plural)
    require(c.world.type_words(kind.type) & nouns("kind"), "the name's type is not a kind of thing")
    owner = c.choose([x.name for x in c.schema.types if x.naming and x.name != kind.type])
    path = c.pick(
        (p, 0.0)
        for p, _ in c.world.joins.ways(owner, kind.type)
        if (len(p) == 1 and not p[0].inverse) or (len(p) == 2 and p[0].end in c.world.joins.links)
    )
    thing = Thing(owner, plural=typed(c).is_plural)
    return limited(c, thing, along(c, head_of(thing), path, kind))


@NOUN.rule(
    "NAME",
    "Which couriers have a tier of 2?",
    "!How many restaurants are there?",
)
def of_that_kind(c: Context, words: Phrase[Value]) -> Thing:
    """Where a `donor_type` is Business, "which businesses" asks for donors, and not for gifts."""
    require(
        typed(c).is_plural and typed(c).before.ends("what|many|ask all? the?"),
        "the value is not a plural that is asked for",
    )
    match = c.pick(words().matches)
    said = c.world.words(match.type, match.attribute)
    subject = said - nouns("kind")
    require(
        subject and subject != said and not subject & c.world.type_words(match.type),
        "the value is not the kind of some other thing in the row",
    )
    names = [
        x.name
        for x in c.schema.by_name[match.type].attributes
        if x.kind == "text" and c.world.words(match.type, x.name) - {"name"} == subject
    ]
    own = where(equals(Get(THIS, match.attribute), Const((match.value,))))
    return Thing(
        match.type,
        own,
        facet=Get(THIS, c.choose(names, "no attribute names that thing")),
        plural=True,
    )


@NOUN.rule("distinct NOUN", "How many different countries are there among customers?")
def distinct(c: Context, noun: Phrase[Thing]) -> Thing:
    return replace(noun(), distinct=True)


@THING.rule("THING LIMIT", "List the customers in France")
def modified(c: Context, head: Phrase[Thing], modifier: Phrase[Limit]) -> Thing:
    thing = head()
    if thing.modified:
        c.charge(skipping(c, modifier) + costs.HIGH_ATTACHMENT * compares_with_total(thing.limit))
    named = thing.facet and thing.modified and identifies(c, Measure(thing, thing.facet))
    c.charge(costs.UNUSUAL * bool(named))  # in "the names of people who...", it is the people
    c.charge(costs.UNUSUAL * (is_named(thing) or not thing.spoken))  # a name seldom needs more
    limit = modifier(head_of(thing))
    by = thing.limit.ranking.by if thing.limit.ranking else None
    if isinstance(by, Measure) and by.function and is_dated(c, by):  # "the first to buy tea"
        limit = replace(limit, conditions=tuple(replace(x, firm=False) for x in limit.conditions))
    if typed(c, modifier).opens("'of"):
        limit = _one_for_each(c, thing, limit)
    return replace(_narrower(c, thing, limit), modified=True)


def _one_for_each(c: Context, thing: Thing, limit: Limit) -> Limit:
    """ "The tallest towers of the cities" are the tallest of each."""
    ranking = thing.limit.ranking
    owners = [x.path for x in limit.conditions if x.where is None and x.pinned == len(x.path) == 1]
    if not (ranking and ranking.count == 1 and thing.plural and owners) or thing.modified:
        return limit
    if c.schema.to_many(owners[0][0]) or any(
        x.named and len(x.path) == 1 for x in limit.conditions
    ):
        return limit
    return replace(limit, splits=(Split(owners[0], Thing(owners[0][0].end)),))


def _narrower(c: Context, thing: Thing, limit: Limit) -> Thing:
    narrower = limited(c, thing, replace(limit, head=None))
    if is_named(thing):
        ends = [end_of(x.path, thing.type) for x in limit.conditions if x.named]
        require(
            thing.type not in ends and (thing.plural or not (limit.clauses or limit.ranking)),
            "a name is not narrowed by another name, a clause or a ranking",
        )
        c.charge(costs.LOOSE * any(x.period and not x.path for x in limit.conditions))
        if thing.facet is None:
            c.single_out(thing.type, lambda: sets.elements(c, narrower))
    return narrower


@THING.rule("THING 's NOUN", "Who is Luc Ferrand's manager?", "!Who is Luc Ferrand's Tomas Reyl?")
def possessed(c: Context, owner: Phrase[Thing], noun: Phrase[Thing]) -> Thing:
    thing = noun()
    require(not is_named(thing) and thing.spoken, "a name or a bare value is not possessed")
    return limited(c, thing, replace(relate(c, head_of(thing, "of"), owner()), head=None))


@THING.rule("each NOUN 's NOUN", "What percentage of each employee's orders were late?")
@THING.rule("each NOUN and|with its NOUN", "Show each category with its cheapest product")
def of_each(c: Context, owner: Phrase[Thing], noun: Phrase[Thing]) -> Thing:
    thing, key = noun(), owner()
    require(thing.limit.ranking or not typed(c, noun).before.ends("its"), "it is a column")
    require(
        thing.facet is None and thing.spoken and not is_named(key) and not key.limit.splits,
        "'each' needs a type that owns another type",
    )
    split = Split(way(c, head_of(thing), key), Thing(key.type, key.limit, key.facet))
    return limited(c, thing, Limit(splits=(split,)))


@THING.rule(
    "NOUN including|and|with|plus all? its TYPE",
    "What is the total salary of Tomas Reyl and all his subordinates?",
    "!What is the total salary of Tomas Reyl and all his orders?",
)
def with_descendants(c: Context, top: Phrase[Thing], below: Phrase[Thing]) -> Thing:
    thing, role = top(), below().role
    if role is None or not role.inverse or not role.start == role.end == thing.type:
        decline("what follows is not those below it in a hierarchy")
    require(is_named(thing) and not thing.plural, "the top is not one named thing")
    deep = c.floating("deep") or typed(c).has("'all") or "parent" in role.relation
    own = joint("and", sets.tests(c, thing, thing.limit))
    under = exists(Filter(Follow(THIS, role.back(), deep), own))
    return Thing(thing.type, where(joint("or", [own, under])), plural=True)


@THING.rule("everyone", "What is the salary of everyone?", cost=costs.UNUSUAL)
def everybody(c: Context) -> Thing:
    thing = anyone(c, person=True)
    require(c.world.is_person(thing.type), "the type is not of people")
    return replace(thing, plural=True)


@THING.rule(
    "ones LIMIT", "List those who report to Tomas Reyl", "!List the one in France", cost=costs.LOOSE
)
def someone(c: Context, modifier: Phrase[Limit]) -> Thing:
    require(not typed(c).opens("'one"), "'one' does not stand for people")
    before = typed(c).before
    require(not (before.ends("'among|'amongst") and before.words[1:]), "they were spoken of before")
    thing = everybody(c)
    return replace(limited(c, thing, modifier(head_of(thing))), modified=True)


@QUESTION.rule(
    "ask|what? be? all? distinct? ATTRIBUTE of|for all? NOUN 'and|or of|for? all? NOUN LIMIT?",
    "List the cities of customers and suppliers",
    "!List the names of suppliers and products",
    "What are the names of the customers and suppliers in France?",
)
def of_both(
    c: Context,
    field: Phrase[Measure],
    first: Phrase[Thing],
    second: Phrase[Thing],
    modifier: Phrase[Limit] | None,
) -> Query:
    """Each type has an attribute of its own for the word."""
    things = first(), second()
    require(
        things[0].type != things[1].type and things[0].plural,
        "the two are not different types in the plural",
    )
    require(
        all(x.facet is None and x.spoken and x.limit == NO_LIMIT for x in things),
        "one of the two is not a bare type",
    )
    require(
        modifier is None or not typed(c, modifier).has("pronoun|its"),
        "a pronoun could be either type",
    )
    ways = c.world.joins.ways(things[0].type, things[1].type)
    # "The names of the authors and their books" are pairs.
    paired = any(len(path) == 1 or path[0].end in c.world.joins.links for path, _ in ways[:1])
    sides = []
    for thing in things:
        measure = field()
        require(
            measure.thing.type == thing.type and attribute_of(measure.value),
            "the attribute is not that type's own",
        )
        require(not (paired and measure.generic), "the names of two linked types are pairs")
        require(
            c.world.shape(measure.value or THIS, thing.type).kind == "text",
            "only text is listed from two types",
        )
        thing = limited(c, thing, modifier(head_of(thing))) if modifier else thing
        require(
            not thing.limit.splits and not thing.limit.ranking,
            "two types are not split or ranked together",
        )
        sides.append(at(measure.value or THIS, sets.elements(c, thing)))
    return Project(Combine("union", *sides), (THIS,))
