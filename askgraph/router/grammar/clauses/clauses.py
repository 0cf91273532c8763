"""Clauses: a verb with what surrounds it, said of the one thing that is missing from it."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply
from askgraph.router.composing.attachment import check_denied_once
from askgraph.router.composing.attributes import is_dated
from askgraph.router.composing.clauses import clause, event_of
from askgraph.router.composing.limits import alone, firm, lifted, merge
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.quantifying import only_those
from askgraph.router.composing.things import own_value
from askgraph.router.grammar.categories import COMPLEMENT, LIMIT, PREDICATE
from askgraph.router.grammar.clauses.arguments import latest, so_many_people
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Logic,
    Test,
    Thing,
    Verb,
    is_named,
    negated,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed


@PREDICATE.rule(
    "$aux? $not? $aux? once? VERB ARGUMENTS?", "Which customers have never bought Sencha?"
)
def subject_missing(
    c: Context, head: Head, first: str | None, denied: str | None, second: str | None,
    word: Phrase[Verb], rest: Phrase[Limit] | None,
) -> Limit:  # fmt: skip
    verb = word()
    require(not head.link, "a preposition leaves the head no subject")
    passive = verb.form == "past" and typed(c).until(word).has("passive")
    if verb.form == "past" and not (first or second):
        passive = c.pick([(False, 0.0), (True, costs.MENTION)])
    if not passive:
        return firm(clause(c, head, verb, "subject", [(rest, "object")], bool(denied)))
    given = rest is not None and c.pick([(False, 0.0), (True, costs.UNUSUAL)])  # "was sent a bill"
    role, link = ("to", "object") if given else ("object", "")
    return clause(c, head, verb, role, [(rest, link)], bool(denied))


@PREDICATE.rule(
    "$aux? $aux? either|both? VERB $or|and VERB ARGUMENTS",
    "Which orders were placed or shipped in March 2024?",
)
def two_verbs(
    c: Context, head: Head, first: str | None, second: str | None, one: Phrase[Verb], joiner: str,
    other: Phrase[Verb], rest: Phrase[Limit],
) -> Limit:  # fmt: skip
    """What follows the second verb is said of both."""
    sides = [subject_missing(c, head, first, None, second, word, rest) for word in (one, other)]
    return Limit(clauses=(Logic("or" if joiner == "or" else "and", tuple(map(alone, sides))),))


@PREDICATE.rule("aux? $latest VERB ARGUMENTS?", "Which customer most recently bought Sencha?")
def did_last(
    c: Context, head: Head, end: str, word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Limit:
    verb = word()
    require(not head.link and verb.frame.event, "the verb has no event to date")
    when = Said(c.span, lambda event: latest(c, event, end))
    role = c.pick([("subject", 0.0), ("object", costs.UNUSUAL)])
    return clause(
        c, head, verb, role, [(rest, "object" if role == "subject" else ""), (when, "")], False
    )


@PREDICATE.rule(
    "aux? $not? only|always VERB $prep? THING|WHEN",
    "Which suppliers only supply Tea?",
    "Which customers have only ever ordered in 2024?",
)
def only_verb(
    c: Context, head: Head, denied: str | None, word: Phrase[Verb], link: str | None,
    things: Phrase[Thing | Test],
) -> Limit:  # fmt: skip
    verb = word()
    require(verb.frame.state is None, "a status has no object")
    lasting = verb.frame.entire or (verb.frame.taught and not verb.frame.date)
    require(verb.frame.event is None or lasting, "'only' needs a lasting link, not an event")
    require(not denied or typed(c).opens("do"), "'not only' goes on to 'but also'")
    event = replace(event_of(c, head, verb.frame, "subject"), link=link or "object")
    limit = lifted(c, event.taken, only_those(c, event, things()))
    return negated(alone(limit)) if denied else limit


@PREDICATE.rule(
    "aux? OBJECT aux? $not? aux? VERB ARGUMENTS? $prep? ARGUMENTS?",
    "Which products did Molen Markt buy?",
    "!Which products has Molen Markt buy?",
)
@LIMIT.rule(
    "OBJECT aux? $not? aux? VERB ARGUMENTS? $prep? ARGUMENTS?",
    "List the products Molen Markt bought",
    cost=costs.UNUSUAL,
)
def object_missing(
    c: Context, head: Head, doer: Phrase[Limit], denied: str | None, word: Phrase[Verb],
    rest: Phrase[Limit] | None, stranded: str | None, more: Phrase[Limit] | None,
) -> Limit:  # fmt: skip
    verb = word()
    require(
        head.link in ("", stranded or head.link) and (stranded or not more),
        "the head has another preposition",
    )
    governs = stranded and not more and c.is_followed_by("ATTRIBUTE", "TYPE", "NAME", "NUMBER")
    require(not governs or typed(c).after.opens(","), "the preposition goes with what follows")
    opener, middle = typed(c).until(doer), typed(c, doer).after.until(word)
    if verb.form == "plain" and verb.base != "have":  # "did Ann buy", but never "has Ann buy"
        require(not opener.opens("have|be"), "'has' and 'is' take no plain verb")
    timed = isinstance(head.facet, Apply) and is_dated(c, own_value(head))
    role = stranded or head.link or ("in" if timed else "object")  # "which day did we sell..."
    passive = verb.form == "past" and (opener.has("passive") or middle.has("passive"))
    c.charge(costs.LOOSE * (passive and role == "object"))
    unknown_role = verb.frame.roles and role not in dict(verb.frame.roles)
    if role == "by":
        role = "subject"
    elif unknown_role and not rest and not passive:
        role = "object"
    others = "object" if role != "object" and not passive else ""
    parts = [
        (doer, ("to" if role == "object" else "object") if passive else "subject"),
        (rest, others),
        (more, ""),
    ]
    return clause(c, replace(head, link=""), verb, role, parts, bool(denied))


@PREDICATE.rule(
    "COUNT|most people|'person aux? VERB",
    "halls: List the halls in which more than 2 people were injured",
)
def people_did(c: Context, head: Head, count: Phrase[Test] | str, word: Phrase[Verb]) -> Limit:
    require(head.link in ("in", "at", "on"), "no preposition ties the head to them")
    figure = Said(c.span, lambda event: so_many_people(c, event, count, "people"))
    return clause(c, replace(head, link=""), word(), "subject", [(figure, "object")], False)


@LIMIT.rule(
    "$not? being? VERB ARGUMENTS?",
    "List the orders handled by Luc Ferrand",
)
@COMPLEMENT.rule(
    "$not? VERB ARGUMENTS?", "Is order 1001 handled by Luc Ferrand?", cost=costs.UNUSUAL
)
def participle(
    c: Context, head: Head, denied: str | None, word: Phrase[Verb], rest: Phrase[Limit] | None
) -> Limit:
    verb = word()
    require(verb.form != "plain" and not head.link, "the verb is no participle")
    role, link = ("object", "") if verb.form == "past" else ("subject", "object")
    return clause(c, head, verb, role, [(rest, link)], bool(denied))


@COMPLEMENT.rule("THING", "Which employees are managers?")
def identity(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(
        thing.quantifier != "all" and (thing.facet is None or thing.facet == head.facet),
        "a column, or all of them, is not what a thing is",
    )
    if thing.spoken and thing.type != head.type and head.facet is None and thing.facet is None:
        # "People who are pilots": the pilots' rows extend those of people.
        path = way(c, replace(head, link=""), thing)
        require(len(path) == 1 and not is_named(thing), "the two kinds are not directly linked")
        nameless = path[0].inverse and c.schema.by_name[thing.type].naming is None
        is_role = nameless and c.world.is_person(head.type)
        of_people = "person" in c.world.type_words(head.type)
        require(
            c.schema.relation(path[0]).one_to_one or is_role or of_people,
            "one kind does not extend the other",
        )
        return along(c, head, path, thing)
    again = thing.spoken and thing.type == head.type and not (thing.role or is_named(thing))
    c.charge(costs.LOOSE * (again and typed(c).before.ends("'and a|an")))  # likelier another one
    limit = relate(c, replace(head, link="be"), thing)
    require(
        not any(c.world.joins.to_many(x.path) for x in limit.conditions) or thing.type == head.type,
        "a thing is not its many rows",
    )
    return replace(limit, head=None)


@COMPLEMENT.rule("COMPLEMENT LIMIT", "Which orders were late in 2024?", cost=costs.HIGH_ATTACHMENT)
def further(c: Context, head: Head, first: Phrase[Limit], modifier: Phrase[Limit]) -> Limit:
    return merge(c, first(head), modifier(head))


@COMPLEMENT.rule("not COMPLEMENT", "Which products are not discontinued?")
def is_not(c: Context, head: Head, complement: Phrase[Limit]) -> Limit:
    check_denied_once(c, complement)
    limit = complement(head)
    when = tuple(
        x for x in limit.conditions if x.period and not x.path and len(limit.conditions) > 1
    )
    rest = tuple(each for each in limit.conditions if each not in when)
    return replace(negated(alone(replace(limit, conditions=rest))), conditions=when)


@PREDICATE.rule("have? once? be once? COMPLEMENT", "Which customers are in France?")
@PREDICATE.rule("be? there LIMIT", "How many customers are there in France?")
def being(c: Context, head: Head, complement: Phrase[Limit]) -> Limit:
    require(not head.link, "a preposition leaves the head no subject")
    return complement(head)


@PREDICATE.rule(
    "be there OBJECT",
    "In which city are there the most customers?",
)
def there_are(c: Context, head: Head, thing: Phrase[Limit]) -> Limit:
    require(head.link, "no preposition ties the head to them")
    return thing(replace(head, link="with"))


@PREDICATE.rule("be OBJECT $not? $prep?", "Which city is Molen Markt in?")
@LIMIT.rule("OBJECT be $not? $prep", "List the categories Sencha is in", cost=costs.UNUSUAL)
@PREDICATE.rule("OBJECT be $not? $prep?", "List the cities that Molen Markt is in")
def is_at(
    c: Context, head: Head, thing: Phrase[Limit], denied: str | None, stranded: str | None
) -> Limit:
    if not (stranded or head.link):
        c.charge(costs.UNUSUAL * (head.facet is None) + costs.MENTION)
    limit = thing(replace(head, link="of"))
    require(limit != NO_LIMIT, "nothing is said of the head")
    if len(limit.conditions) == 1:  # a bare link to the head's own type says nothing
        (link,) = limit.conditions
        require(
            link.where is not None or not link.path or link.path[-1].end != head.type,
            "a bare link to its own type says nothing",
        )
    return negated(alone(limit)) if denied else limit


@PREDICATE.rule("aux? 'it VERB ARGUMENTS", "cocoa: On how many days did it price above 42?")
def of_the_series(c: Context, head: Head, word: Phrase[Verb], rest: Phrase[Limit]) -> Limit:
    """ "It closed above 20": the verb names a column of the series that "it" is."""
    verb = word()
    named = verb.frame.event == head.type and verb.frame.attributes and not verb.frame.some
    require(named and c.schema.by_name[head.type].series, "the verb names no column of a series")
    return clause(c, replace(head, link=""), verb, "subject", [(rest, "object")], denied=False)
