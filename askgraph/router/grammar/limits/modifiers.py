"""What may follow a noun: prepositional phrases, relative clauses, exceptions."""

from askgraph.english.lists import listed
from askgraph.english.morphology import is_participle
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Operator
from askgraph.retrieval.schema_words.verbs import Frame
from askgraph.router.composing import sets
from askgraph.router.composing.attachment import check_denied_once, names_rivals
from askgraph.router.composing.attributes import (
    adds_up,
    attribute,
    is_dated,
    is_number,
    number,
)
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import (
    alone,
    coordinated,
    firm,
    joined_by,
    lifted,
    limited,
    merge,
)
from askgraph.router.composing.linking import along, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.testing import tested
from askgraph.router.composing.things import own_value
from askgraph.router.grammar.categories import (
    ADJUNCT,
    ARGUMENT,
    COMPLEMENT,
    LIMIT,
    OBJECT,
    PREDICATE,
    QUALITY,
)
from askgraph.router.grammar.things.prefixes import named_condition
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Test,
    Thing,
    Value,
    bare,
    head_of,
    negated,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@ADJUNCT.rule("$prep OBJECT", "List the customers in France")
def prepositional(c: Context, head: Head, word: str, thing: Phrase[Limit]) -> Limit:
    roles = dict(head.frame.roles) if head.frame else {}
    require(word != "of" or not head.frame or "of" in roles, "the verb takes no 'of'")
    numbered = word == "under" and any(x[:1].isdigit() for x in typed(c, thing).words[:2])
    require(not numbered, "'under' before a number, or before 'age 30', compares")
    link = "subject" if word == "by" and head.frame and "by" not in roles else word
    limit = thing(replace(head, link=link, near=head.near and word in ("of", "for")))
    words = typed(c, thing).words
    own = [attribute_of(x.where) for x in limit.conditions if not (x.path or x.named)]
    deadline = word == "by" and words[-1].isdigit() and any(_counts_time(c, head, x) for x in own)
    require(not deadline, "'by' a day or a round is up to it")
    if typed(c).opens("out of") and not typed(c, thing).is_plural:  # "out of stock" is not from it
        require(
            any(each.where for each in limit.conditions) or limit.clauses,
            "'out of' a lone noun is not 'from' it",
        )
    return limit


def _counts_time(c: Context, head: Head, name: str | None) -> bool:
    return name is not None and bool(c.world.words(head.type, name) & listed("figures", "timing"))


@ADJUNCT.rule("$stocked FIELD", "Which products are out of stock?", cost=costs.UNUSUAL)
def stocked(c: Context, head: Head, operator: Operator, field: Phrase[Measure]) -> Limit:
    measure = field()
    require(
        typed(c, field).reads("stock") and is_number(c, measure) and head.spoken,
        "that is not the stock of a thing that was spoken of",
    )
    return tested(c, head, measure, Test(operator, (number(0),)))


@ADJUNCT.rule("shared OBJECT", "List the segments shared by French customers and German customers")
def shared_by(c: Context, head: Head, thing: Phrase[Limit]) -> Limit:
    require(head.spoken, "nothing was spoken of that could be shared")
    return thing(replace(head, link="with", near=False))


@ADJUNCT.rule("$below|above THING", "List everyone under Tomas Reyl")
def in_hierarchy(c: Context, head: Head, word: str, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(thing.type == head.type and thing.spoken, "a hierarchy is among things of one type")
    link = c.choose([x for x in c.schema.relations if x.source == x.target == head.type])
    return along(c, head, (link.hop if word == "below" else link.hop.back(),), thing)


@ADJUNCT.rule("with THING", "Who also bought with Molen Markt?")
def together(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    """ "Co-wrote with Ann": Ann plays the head's own role, toward the same object."""
    roles = dict(head.frame.roles) if head.frame else {}
    require(
        head.taken and {"subject", "object"} <= roles.keys(),
        "the verb lacks a subject or an object",
    )
    require(
        c.floating("other") or c.floating("also"), "no 'also' or 'other' says that it was together"
    )
    thing, own = things(), back(head.taken)
    require(own[-1].end == thing.type, "the companion is of another type than the head")
    common = roles["object" if own == roles["subject"] else "subject"]
    return along(c, head, common + back(common) + own, thing)


@ADJUNCT.rule("$per KEYS", "number of orders by employee")
def per(c: Context, head: Head, word: str, keys: Phrase[Limit]) -> Limit:
    require(not typed(c, keys).opens("'all"), "'across all' takes them together")
    paid = typed(c).opens("'by 'the grain") and any(map(is_participle, typed(c).before.words[-1:]))
    require(not paid, "what is done 'by the hour' is not split by it")
    agent = head.frame is not None and typed(c).opens("'by the|a|an")  # "coached by the coach"
    c.charge(costs.LOOSE * agent)
    limit = keys(replace(head, link="" if word == "each" else word))
    if word == "by" and typed(c).before.ends("most|more"):  # "sold most by weight" says how
        facets = (Measure(x.key, x.key.facet) for x in limit.splits if x.key.facet)
        require(
            not any(adds_up(c, x) for x in facets),
            "after 'most', a figure says how and splits nothing",
        )
    return limit


@ADJUNCT.rule("without OBJECT", "List the customers without orders")
def without(c: Context, head: Head, thing: Phrase[Limit]) -> Limit:
    return negated(alone(thing(replace(head, link="with", near=False))))


@ADJUNCT.rule("except OBJECT", "List the suppliers except Fjellsalt")
def excepting(c: Context, head: Head, thing: Phrase[Limit]) -> Limit:
    limit, words = alone(thing(replace(head, link="among", near=False))), typed(c, thing)
    timed = {x.period for x in limit.conditions if x.where}
    said = words.has("describing") or any(map(is_participle, words.words[1:]))
    require(len(timed) < 2 or said or words.words[0].isdigit(), "the period is not excepted too")
    return negated(limit)


@ADJUNCT.rule("except those|ones LIMIT", "List the suppliers except those in Japan")
@ADJUNCT.rule("not|except ADJUNCT", "List the suppliers not in Japan")
def denied(c: Context, head: Head, modifier: Phrase[Limit]) -> Limit:
    check_denied_once(c, modifier)
    return negated(alone(modifier(replace(head, near=False))))


@ADJUNCT.rule(
    "$both|either|neither? ADJUNCT $but|or|nor ADJUNCT",
    "Which customers ordered in 2024 but not in 2025?",
    cost=costs.MENTION,
)
@LIMIT.rule(
    "$both|either? LIMIT $but|or LIMIT",
    "List the customers in France or whose segment is Hotel",
    cost=costs.UNUSUAL,
)
@LIMIT.rule(
    "$both|either? LIMIT $but|or PREDICATE",
    "List the products whose price is over 10 and have no stock",
    cost=costs.RARE,
)
@PREDICATE.rule(
    "$both|either|neither? PREDICATE $but|or|nor|, that? PREDICATE",
    "Which products are discontinued or have no stock?",
)
@ARGUMENT.rule(
    "$both|either? ARGUMENT $but|or ARGUMENT",
    "Which customers bought Sencha but not Matcha?",
    cost=costs.UNUSUAL,
)
@COMPLEMENT.rule(
    "$both|either|neither? COMPLEMENT $but|or|nor COMPLEMENT",
    "Which orders are late or unshipped?",
    "Which customers are neither in France nor in Germany?",
)
def two(
    c: Context,
    head: Head,
    opener: str | None,
    first: Phrase[Limit],
    joiner: str,
    second: Phrase[Limit],
) -> Limit:
    joiner = joined_by(opener, joiner)
    one, other = first(head), second(head)
    require(one != NO_LIMIT and other != NO_LIMIT, "one side says nothing")
    # In "opened or closed in May", what follows the verbs may be about both: see `two_verbs`.
    early, late = typed(c, first), typed(c, second)
    verbs = is_participle(early.words[-1]) and late.words[0].endswith("ed")
    goes_on = len(late.words) > 1 or c.is_followed_by("prep")
    require(not (verbs and goes_on), "what follows two verbs may be about both")
    require(joiner == "or" or not early.has(", or"), "'A, or B and C' is not joined from the left")
    cut = early.words[0].isdigit() and late.opens("prep") and early.before.words
    require(not cut, "the phrase with a preposition is joined to a like one")
    if joiner == "or":  # "not in A or B" is in neither
        c.charge(costs.LOOSE * (early.opens("'not") and not late.opens("'not")))
    return coordinated(c, one, joiner, other, head.grouped or c.world.joins.to_many(head.taken))


LIMIT.includes("ADJUNCT|QUALITY", "List the customers in France")
LIMIT.includes("that PREDICATE", "List the customers who bought Sencha")


@LIMIT.rule("$prep that PREDICATE", "List the customers to whom Luc Ferrand sold Sencha")
def fronted(c: Context, head: Head, word: str, predicate: Phrase[Limit]) -> Limit:
    return predicate(replace(head, link=word))


@LIMIT.rule(
    "where PREDICATE",
    "List the cities where more than one customer is",
    "List the cities where have more than one customer",
)
def place_of(c: Context, head: Head, predicate: Phrase[Limit]) -> Limit:
    timed = typed(c).opens("'when") and is_dated(c, Measure(Thing(head.type), head.facet))
    require(timed or not typed(c).opens("when|if"), "'when' and 'if' name no place")
    require(
        not (typed(c).before.ends("'and") and typed(c, predicate).opens("aux")),
        "this 'where' opens a second question",
    )
    loosely = typed(c).opens("'where") and c.pick(
        [(False, 0.0), (True, costs.LOOSE)]
    )  # for "which"
    return predicate(replace(head, link="" if loosely else "in"))


@PREDICATE.rule("'s OBJECT", "Which customer's credit limit is over 20000?")
@LIMIT.rule(
    "whose|where|'which OBJECT",
    "List the products whose price is over 20",
    "List the categories which average list price is over 20",
)
@LIMIT.rule(
    "where there? have? be OBJECT", "List the cities where there are more than one customer"
)
def whose(c: Context, head: Head, trait: Phrase[Limit]) -> Limit:
    if typed(c).opens("'which"):
        require(
            typed(c, trait).has("'is|'are") and not typed(c).before.ends("prep"),
            "'which' is not 'whose'",
        )
        c.charge(costs.LOOSE)
    there = typed(c).opens("where there? have? be")
    limit = trait(replace(head, link="with" if there else "whose", near=False))
    require(
        limit.clauses or limit.ranking or any(each.where for each in limit.conditions),
        "'whose' tests nothing",
    )
    return limit


@OBJECT.rule(
    "NOUN have OBJECT",
    "List the suppliers whose products have an average list price over 20",
)
def together_have(c: Context, head: Head, noun: Phrase[Thing], trait: Phrase[Limit]) -> Limit:
    """A total or an average is of all the head's things together."""
    require(head.link == "whose" and typed(c, trait).has("summing"), "no total follows 'whose'")
    thing = noun()
    path = way(c, head, thing)
    require(
        thing.facet is None and sets.is_plain(thing) and c.world.joins.to_many(path),
        "the head has not many such things",
    )
    event = Head(
        thing.type, spoken=False, link="object", frame=Frame(), taken=path, grouped=head.grouped
    )
    limit = trait(event)
    require(limit.ranking or limit.clauses, "the total is neither tested nor ranked")
    return lifted(c, path, merge(c, thing.limit, limit))


@LIMIT.rule(
    "where|that NOUN prep its NOUN PREDICATE",
    "List the suppliers where the customers of their products are in France",
)
def of_their(
    c: Context, head: Head, far: Phrase[Thing], near: Phrase[Thing], predicate: Phrase[Limit]
) -> Limit:
    """The head comes back as "their", inside the subject of the clause."""
    inner, thing = far(), near()
    path = way(c, head_of(thing), inner)
    # The path stands for the role. All else that was said of the noun still holds.
    own = tuple(
        x
        for x in inner.limit.conditions
        if x.where or not inner.role or x.path != (inner.role.back(),)
    )
    subject = replace(bare(inner), limit=replace(inner.limit, conditions=own))
    subject = limited(c, subject, predicate(head_of(inner)))
    return relate(c, head, limited(c, thing, firm(along(c, head_of(thing), path, subject))))


@ADJUNCT.rule("$before|compare ATTRIBUTE NUMBER", "List the orders after order id 1070")
def after_value(
    c: Context, head: Head, operator: Operator, field: Phrase[Measure], value: Phrase[Value]
) -> Limit:
    return tested(c, head, field(), Test(operator, (value(),)))


@LIMIT.rule("FIELD be|of? TEST", "products price > 20", cost=costs.LOOSE)
def loose_test(c: Context, head: Head, field: Phrase[Measure], test: Phrase[Test]) -> Limit:
    return tested(c, head, field(), test())


@QUALITY.rule(
    "named VALUE",
    "List the customers named Corner Pantry",
    "How many customers are called Corner Pantry?",
)
def called(c: Context, head: Head, value: Phrase[Value]) -> Limit:
    entity = c.schema.by_name[head.type]
    if head.facet is not None:
        own = own_value(head)
        return tested(c, replace(head, grouped=False), own, Test("=", (value(),)))
    names = [name for name in (entity.naming, *entity.name_parts) if name]
    if not names and c.world.stands_alone(head.type):
        named = [x for x in entity.attributes if x.label.split()[-1] == "name"]
        names = [x.name for x in named if x.label.split()[0] in ("name", *entity.synonyms)]
    column = c.choose(names)
    limit = tested(c, head, attribute(head.type, column, ()), Test("=", (value(),)))
    if not (entity.naming or entity.name_parts):
        return limit
    return replace(limit, conditions=tuple(replace(x, named=True) for x in limit.conditions))


@ADJUNCT.rule("prep? 'there", "Show each city and the number of customers there")
@LIMIT.rule("that? we be prep", "Show the products and the categories they are in")
def theirs(c: Context, head: Head) -> Limit:
    c.charge(costs.LOOSE)
    return Limit()


@LIMIT.rule("whose|with SUFFIX be? TEST", "List the segments whose name starts with C")
def value_itself(c: Context, head: Head, suffix: Phrase[str], test: Phrase[Test]) -> Limit:
    require(
        head.facet is not None and suffix() in ("name", "value"),
        "the head is not a value with a name",
    )
    own = own_value(head)
    return tested(c, replace(head, grouped=False), own, test())


@LIMIT.rule("CONDITION", "List the orders unshipped", cost=costs.UNUSUAL)
def condition_after(c: Context, head: Head, condition: Phrase[Thing]) -> Limit:
    return named_condition(c, head, condition)


@LIMIT.rule("NAMED", "customers with orders Sencha", cost=costs.LOOSE)
def value_after(c: Context, head: Head, named: Phrase[Thing]) -> Limit:
    thing = named()
    require(not names_rivals(c, named, thing), "the name is one of several rivals")
    return relate(c, replace(head, near=False), thing)
