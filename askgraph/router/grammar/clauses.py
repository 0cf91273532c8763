"""Clauses: a verb with what surrounds it, said of the one thing that is missing from it."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Aggregate,
    Get,
    Operator,
    walk,
)
from askgraph.retrieval.english import nouns
from askgraph.retrieval.verbs import Frame
from askgraph.router import costs, sets
from askgraph.router.context import Context, decline, require
from askgraph.router.frames import amounts, clause, event_of
from askgraph.router.grammar.categories import (
    ARGUMENT,
    ARGUMENTS,
    COMPLEMENT,
    LIMIT,
    PREDICATE,
)
from askgraph.router.grammar.modifiers import called
from askgraph.router.grammar.nouns import named_condition
from askgraph.router.grammar.quantifiers import only
from askgraph.router.limits import (
    alone,
    firm,
    lifted,
    merge,
)
from askgraph.router.linking import along, date_of, relate, way
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Limit,
    Logic,
    Measure,
    Operand,
    Quantity,
    Site,
    Test,
    Thing,
    Value,
    is_named,
    negated,
    site_of,
)
from askgraph.router.phrases import after_comma, first_word, pair
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    attribute,
    counted,
    in_time,
    is_unique,
    number,
    ranked,
    spreads,
    tested,
)


@ARGUMENT.rule("OBJECT", "Which customers bought Sencha?")
def verb_object(c: Context, site: Site, thing: Phrase[Limit]) -> Limit:
    require(site.link == "object")
    return thing(site)


@ARGUMENT.rule("not OBJECT", "Which customers bought Sencha but not Matcha?")
def not_object(c: Context, site: Site, thing: Phrase[Limit]) -> Limit:
    return negated(alone(verb_object(c, site, thing)))


@ARGUMENT.rule("ADJUNCT", "Which customers ordered in 2024?")
@COMPLEMENT.rule("PREFIX one|ones", "Which product is the cheapest one?")
@ARGUMENTS.rule("ARGUMENT", "Which customers ordered in 2024?")
@COMPLEMENT.rule("ADJUNCT|PREFIX", "Which customers are in France?", "Which orders are late?")
def unchanged(c: Context, site: Site, modifier: Phrase[Limit]) -> Limit:
    c.charge(
        costs.LOOSE
        * 2
        * (
            site.frame is not None
            and after_comma(c, modifier)
            and first_word(c, modifier)
            in ("excluding", "except", "not", "other", "apart", "ignoring")
        )
    )
    return modifier(site)


@ARGUMENTS.rule("ARGUMENT ARGUMENTS", "Which customers bought Sencha in 2024?")
def arguments(c: Context, site: Site, first: Phrase[Limit], rest: Phrase[Limit]) -> Limit:
    one = first(site)
    # "More than the average wage of cooks in Rome": the phrase goes with the cooks.
    nested = any(isinstance(x, Aggregate) for y in one.conditions if y.where for x in walk(y.where))
    c.charge(costs.HIGH_ATTACHMENT * (nested or site.frame is None or site.frame.event is None))
    return merge(c, one, rest(replace(site, link="")))


@ARGUMENT.rule("CONDITION", "Which orders shipped late?")
def manner(c: Context, site: Site, condition: Phrase[Thing]) -> Limit:
    return named_condition(c, site, condition)


@ARGUMENT.rule("at|for|'in? TEST", "Which employees earn at least 60000?")
def how_much(c: Context, site: Site, test: Phrase[Test]) -> Limit:
    found = test()
    require(
        site.frame
        and site.frame.event
        and not any(getattr(x, "period", None) for x in found.operands)
    )
    frame = site.frame or decline()
    require(
        first_word(c, c) != "in" or (found.operator == "=" and not (frame.taught or frame.entire))
    )
    c.charge(costs.LOOSE * (found.operator in ("=", "or") and not frame.attributes))
    if c.said(test.span).lower().startswith(("before", "after", "earlier", "later", "prior")):
        return in_time(c, site, found)
    texts = [
        attribute(site.type, name, ())
        for name in frame.attributes
        if c.schema.attribute(site.type, name).kind == "text"
    ]
    return tested(c, site, c.choose(amounts(c, site) + texts), found)


@ARGUMENT.rule("$more than OPERAND", "Which employees earn more than Luc Ferrand?")
def more_than(c: Context, site: Site, sign: str, other: Phrase[Operand]) -> Limit:
    return tested(
        c, site, c.choose(amounts(c, site)), Test(">" if sign == "+" else "<", (other(),))
    )


@ARGUMENT.rule("$more SIDE than we? aux? SIDE", "Which customers bought more in 2025 than in 2024?")
def more_then(
    c: Context, site: Site, sign: str, first: Phrase[Limit], second: Phrase[Limit]
) -> Limit:
    gap = Calculation("-", pair(c, c.choose(amounts(c, site) or [events(c, site)]), first, second))
    return tested(c, site, gap, Test(">" if sign == "+" else "<", (number(0),)))


def events(c: Context, site: Site) -> Measure:
    """How many times the verb's event happened."""
    if site.frame and site.frame.event:
        require(spreads(c, site, ()))
        return replace(counted(Thing(site.type)), path=())
    if site.grouped and not is_unique(c, site):
        return replace(counted(Thing(site.type)), path=())
    hop = c.choose([hop for hop in c.schema.hops(site.type) if c.schema.to_many(hop)])
    return replace(counted(Thing(hop.end)), path=(hop,))


def how_often(c: Context, site: Site) -> Measure:
    names = site.frame.attributes if site.frame else ()
    kept = [
        name
        for name in names
        if c.world.words(site.type, name) & {"count", "number", "time"}
        and c.schema.attribute(site.type, name).kind == "number"
    ]
    return attribute(site.type, kept[0], ()) if kept else events(c, site)


@ARGUMENT.rule("for? COUNT times", "Which products were ordered more than 10 times?")
def times(c: Context, site: Site, count: Phrase[Test]) -> Limit:
    return tested(c, site, how_often(c, site), count())


@ARGUMENT.rule("$compare? $once|twice", "Which products were ordered more than once?")
def once(c: Context, site: Site, operator: Operator | None, word: str) -> Limit:
    return tested(
        c, site, events(c, site), Test(operator or "=", (number(1 if word == "once" else 2),))
    )


@ARGUMENT.rule("$often", "Which product was ordered most often?")
def most_often(c: Context, site: Site, end: str) -> Limit:
    return ranked(c, site, how_often(c, site), end == "+")


@ARGUMENT.rule("$most", "Which product sold the most?")
@ARGUMENT.rule("$more", "Which sold more, Sencha or Matcha?", cost=costs.LOOSE)
def the_most(c: Context, site: Site, end: str) -> Limit:
    measured = amounts(c, site) if site.frame and site.frame.event else []
    return ranked(c, site, c.choose(measured or [events(c, site)]), end == "+")


@ARGUMENT.rule("$extreme", "Which product costs the highest?", cost=costs.UNUSUAL)
def to_the_extreme(c: Context, site: Site, end: str) -> Limit:
    return ranked(c, site, c.choose(amounts(c, site)), end == "+")


@ARGUMENT.rule("at|on? $latest time|date?", "Which employee was hired last?")
def latest(c: Context, site: Site, end: str) -> Limit:
    c.charge(costs.LOOSE * (site.frame is None or site.frame.event is None))
    path, column = date_of(c, site)
    return ranked(c, site, attribute(path[-1].end if path else site.type, column, path), end == "+")


@PREDICATE.rule(
    "$aux? $not? $aux? once? VERB ARGUMENTS?", "Which customers have never bought Sencha?"
)
def subject_missing(
    c: Context, site: Site, first: str | None, denied: str | None, second: str | None,
    word: Phrase[Verb], rest: Phrase[Limit] | None,
) -> Limit:  # fmt: skip
    verb = word()
    require(not site.link)
    before = c.said((c.span[0], word.span[0])).lower().split()
    passive = verb.form == "past" and any(each in nouns("passive") for each in before)
    if verb.form == "past" and not (first or second):
        passive = c.pick([(False, 0.0), (True, costs.MENTION)])
    if passive:
        given = rest is not None and c.pick(
            [(False, 0.0), (True, costs.UNUSUAL)]
        )  # "was sent a bill"
        return clause(
            c,
            site,
            verb,
            "to" if given else "object",
            [(rest, "object" if given else "")],
            bool(denied),
        )
    return firm(clause(c, site, verb, "subject", [(rest, "object")], bool(denied)))


@PREDICATE.rule(
    "$aux? $aux? either|both? VERB $or|and VERB ARGUMENTS",
    "Which orders were placed or shipped in March 2024?",
)
def two_verbs(
    c: Context, site: Site, first: str | None, second: str | None, one: Phrase[Verb], joiner: str,
    other: Phrase[Verb], rest: Phrase[Limit],
) -> Limit:  # fmt: skip
    """What follows the second verb is said of both."""
    c.charge(-costs.LOOSE)
    sides = [subject_missing(c, site, first, None, second, word, rest) for word in (one, other)]
    return Limit(clauses=(Logic("or" if joiner == "or" else "and", tuple(map(alone, sides))),))


@ARGUMENT.rule("THING $latest", "Which employee has a late order most recently?")
def had_last(c: Context, site: Site, things: Phrase[Thing], end: str) -> Limit:
    require(site.link == "object" and site.frame and site.frame.event is None)
    thing = things()
    path, column = date_of(c, site_of(thing))
    require(not path)
    return ranked(c, site, Measure(thing, Get(THIS, column)), end == "+")


@PREDICATE.rule("aux? $latest VERB ARGUMENTS?", "Which customer most recently bought Sencha?")
def did_last(
    c: Context, site: Site, end: str, word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Limit:
    verb = word()
    require(not site.link and verb.frame.event)
    when = Said(c.span, lambda event: latest(c, event, end))
    role = c.pick([("subject", 0.0), ("object", costs.UNUSUAL)])
    return clause(
        c, site, verb, role, [(rest, "object" if role == "subject" else ""), (when, "")], False
    )


@PREDICATE.rule("aux? only VERB $prep? THING", "Which suppliers only supply Tea?")
def only_verb(
    c: Context, site: Site, word: Phrase[Verb], link: str | None, things: Phrase[Thing]
) -> Limit:
    verb = word()
    require(verb.frame.state is None)
    require(
        verb.frame.event is None or verb.frame.entire or (verb.frame.taught and not verb.frame.date)
    )
    event = event_of(c, site, verb.frame, "subject")
    return lifted(c, event.taken, only(c, replace(event, link=link or "object"), things))


@PREDICATE.rule(
    "aux? OBJECT aux? $not? aux? VERB ARGUMENTS? $prep? ARGUMENTS?",
    "Which products did Molen Markt buy?",
)
@LIMIT.rule(
    "OBJECT aux? $not? aux? VERB ARGUMENTS? $prep? ARGUMENTS?",
    "List the products Molen Markt bought",
    cost=costs.UNUSUAL,
)
def object_missing(
    c: Context, site: Site, doer: Phrase[Limit], denied: str | None, word: Phrase[Verb],
    rest: Phrase[Limit] | None, stranded: str | None, more: Phrase[Limit] | None,
) -> Limit:  # fmt: skip
    verb = word()
    require(site.link in ("", stranded or site.link) and (stranded or not more))
    opener = c.said((c.span[0], doer.span[0])).lower().split()[:1]
    require(
        verb.form != "plain"
        or verb.base == "have"
        or opener not in (["have"], ["has"], ["had"], ["is"], ["are"], ["was"], ["were"])
    )
    role = stranded or site.link or "object"
    before = c.said((c.span[0], doer.span[0])) + " " + c.said((doer.span[1], word.span[0]))
    passive = verb.form == "past" and any(
        each in nouns("passive") for each in before.lower().split()
    )
    c.charge(costs.LOOSE * (passive and role == "object"))
    if role == "by" or (
        verb.frame.roles and role not in dict(verb.frame.roles) and not rest and not passive
    ):
        role = "subject" if role == "by" else "object"
    others = "object" if role != "object" and not passive else ""
    parts = [
        (doer, ("to" if role == "object" else "object") if passive else "subject"),
        (rest, others),
        (more, ""),
    ]
    return clause(c, replace(site, link=""), verb, role, parts, bool(denied))


@PREDICATE.rule(
    "aux? OBJECT aux? VERB STUFF prep",
    "Which employees has Molen Markt had orders with?",
    cost=-costs.MENTION,
)
def through_object(
    c: Context, site: Site, doer: Phrase[Limit], word: Phrase[Verb], stuff: Phrase[Quantity]
) -> Limit:
    """After a light verb the object is the event: "has Ann logged hours for"."""
    verb, made = word(), stuff()
    if not isinstance(made, Measure):
        decline()
    require(
        verb.frame.event is None
        and made.thing.facet is None
        and made.thing.type != site.type
        and not site.link
    )
    require(
        sets.is_plain(made.thing) and not is_named(made.thing) and made.function in (None, "count")
    )
    event = verb._replace(frame=Frame(made.thing.type, entire=True))
    return clause(
        c,
        site,
        event,
        "",
        [(doer, "subject"), (Said(c.span, lambda _: made.thing.limit), "")],
        False,
    )


@LIMIT.rule("$not? being? VERB ARGUMENTS?", "List the orders handled by Luc Ferrand")
@COMPLEMENT.rule(
    "$not? VERB ARGUMENTS?", "Is order 1001 handled by Luc Ferrand?", cost=costs.UNUSUAL
)
def participle(
    c: Context, site: Site, denied: str | None, word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Limit:
    verb = word()
    require(verb.form != "plain" and not site.link)
    role, link = ("object", "") if verb.form == "past" else ("subject", "object")
    return clause(c, site, verb, role, [(rest, link)], bool(denied))


@COMPLEMENT.rule("named VALUE", "How many customers are called Corner Pantry?")
def is_called(c: Context, site: Site, value: Phrase[Value]) -> Limit:
    return called(c, site, value)


@COMPLEMENT.rule("THING", "Which employees are managers?")
def identity(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(thing.quantifier != "all" and (thing.facet is None or thing.facet == site.facet))
    if thing.spoken and thing.type != site.type and site.facet is None and thing.facet is None:
        # "People who are pilots": the pilots' rows extend those of people.
        path = way(c, replace(site, link=""), thing)
        require(len(path) == 1 and not is_named(thing))
        require(
            c.schema.relation(path[0]).one_to_one
            or (
                path[0].inverse
                and c.world.is_person(site.type)
                and c.schema.by_name[thing.type].naming is None
            )
            or "person" in c.world.type_words(site.type)
        )
        return along(c, site, path, thing)
    limit = relate(c, replace(site, link="be"), thing)
    require(
        not any(c.world.joins.to_many(x.path) for x in limit.conditions) or thing.type == site.type
    )
    return replace(limit, head=None)


@COMPLEMENT.rule("COMPLEMENT LIMIT", "Which orders were late in 2024?", cost=costs.HIGH_ATTACHMENT)
def further(c: Context, site: Site, first: Phrase[Limit], modifier: Phrase[Limit]) -> Limit:
    return merge(c, first(site), modifier(site))


@COMPLEMENT.rule("not COMPLEMENT", "Which products are not discontinued?")
def is_not(c: Context, site: Site, complement: Phrase[Limit]) -> Limit:
    limit = complement(site)
    when = tuple(
        x for x in limit.conditions if x.period and not x.path and len(limit.conditions) > 1
    )
    rest = tuple(each for each in limit.conditions if each not in when)
    return replace(negated(alone(replace(limit, conditions=rest))), conditions=when)


@PREDICATE.rule("have? once? be once? COMPLEMENT", "Which customers are in France?")
@PREDICATE.rule("be? there LIMIT", "How many customers are there in France?")
def being(c: Context, site: Site, complement: Phrase[Limit]) -> Limit:
    require(not site.link)
    return complement(site)


@PREDICATE.rule("be there", "How many customers are there?")
@PREDICATE.rule("'there be", "Tell me how many customers there are")
@PREDICATE.rule("do? exist", "How many customers exist?")
def existing(c: Context, site: Site) -> Limit:
    return Limit()


@PREDICATE.rule("be there OBJECT", "In which city are there the most customers?")
def there_are(c: Context, site: Site, thing: Phrase[Limit]) -> Limit:
    require(site.link)
    return thing(replace(site, link="with"))


@PREDICATE.rule("be OBJECT $not? $prep?", "Which city is Molen Markt in?")
@LIMIT.rule("OBJECT be $not? $prep", "List the cities the suppliers are in", cost=costs.UNUSUAL)
@PREDICATE.rule("OBJECT be $not? $prep?", "List the cities that suppliers are in")
def is_at(
    c: Context, site: Site, thing: Phrase[Limit], denied: str | None, stranded: str | None
) -> Limit:
    if not (stranded or site.link):
        c.charge(costs.UNUSUAL * (site.facet is None) + costs.MENTION)
    limit = thing(replace(site, link="of"))
    require(
        limit != NO_LIMIT
        and not any(
            x.where is None
            and len(limit.conditions) == 1
            and x.path
            and x.path[-1].end == site.type
            for x in limit.conditions
        )
    )
    return negated(alone(limit)) if denied else limit
