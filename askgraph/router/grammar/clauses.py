"""Clauses: a verb with what surrounds it, said of the one thing that is missing from it."""

from askgraph.frozen import replace
from askgraph.retrieval.verbs import Frame
from askgraph.router import costs, sets
from askgraph.router.context import Context, decline, require
from askgraph.router.frames import clause, event_of
from askgraph.router.grammar.arguments import latest
from askgraph.router.grammar.categories import COMPLEMENT, LIMIT, PREDICATE
from askgraph.router.grammar.quantifiers import only
from askgraph.router.limits import alone, firm, lifted
from askgraph.router.meanings import Limit, Logic, Measure, Quantity, Site, Thing, is_named
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.typed import typed


@PREDICATE.rule(
    "$aux? $not? $aux? once? VERB ARGUMENTS?", "Which customers have never bought Sencha?"
)
def subject_missing(
    c: Context, site: Site, first: str | None, denied: str | None, second: str | None,
    word: Phrase[Verb], rest: Phrase[Limit] | None,
) -> Limit:  # fmt: skip
    verb = word()
    require(not site.link)
    passive = verb.form == "past" and typed(c).until(word).has("passive")
    if verb.form == "past" and not (first or second):
        passive = c.pick([(False, 0.0), (True, costs.MENTION)])
    if not passive:
        return firm(clause(c, site, verb, "subject", [(rest, "object")], bool(denied)))
    given = rest is not None and c.pick([(False, 0.0), (True, costs.UNUSUAL)])  # "was sent a bill"
    role, link = ("to", "object") if given else ("object", "")
    return clause(c, site, verb, role, [(rest, link)], bool(denied))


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
    lasting = verb.frame.entire or (verb.frame.taught and not verb.frame.date)
    require(verb.frame.event is None or lasting)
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
    opener, middle = typed(c).until(doer), typed(c, doer).after.until(word)
    if verb.form == "plain" and verb.base != "have":  # "did Ann buy", but never "has Ann buy"
        require(not opener.opens("have|be"))
    role = stranded or site.link or "object"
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
    return clause(c, replace(site, link=""), verb, role, parts, bool(denied))


@PREDICATE.rule(
    "aux? OBJECT aux? VERB STUFF prep", "Which employees has Molen Markt had orders with?"
)
def through_object(
    c: Context, site: Site, doer: Phrase[Limit], word: Phrase[Verb], stuff: Phrase[Quantity]
) -> Limit:
    """After a light verb the object is the event: "has Ann logged hours for"."""
    verb, made = word(), stuff()
    if not isinstance(made, Measure):
        decline()
    require(verb.frame.event is None and not site.link)
    require(made.thing.facet is None and made.thing.type != site.type)
    require(sets.is_plain(made.thing) and not is_named(made.thing))
    require(made.function in (None, "count"))
    event = verb._replace(frame=Frame(made.thing.type, entire=True))
    parts = [(doer, "subject"), (Said(c.span, lambda _: made.thing.limit), "")]
    return clause(c, site, event, "", parts, False)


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
