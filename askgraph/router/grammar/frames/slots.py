"""The slots of a frame. None holds a modifier of its own, so none can capture its neighbour."""

from askgraph.english.morphology import is_participle
from askgraph.frozen import replace
from askgraph.reasoning.algebra.shapes import ORDERINGS
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import is_measurement
from askgraph.router.composing.conditions import attribute_of, joint, negation, spared
from askgraph.router.composing.frame import YIELDS
from askgraph.router.composing.limits import alone, limited, merge
from askgraph.router.composing.linking import relate
from askgraph.router.composing.testing import in_time, tested
from askgraph.router.grammar.categories import ADJUNCT
from askgraph.router.grammar.limits.modifiers import per
from askgraph.router.grammar.limits.times import by_period
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Head,
    Limit,
    Measure,
    Test,
    Thing,
    Typical,
    Value,
    head_of,
    is_named,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Category, Phrase
from askgraph.router.parser.typed import typed

KIND = Category[Limit]("KIND", headed=True)  # France, cancelled orders, price over 5
SLOT = Category[Limit]("SLOT", headed=True)  # in France, by month, excluding cancelled orders
SLOTS = Category[Limit]("SLOTS", headed=True)
TIMING = Category[Limit]("TIMING", headed=True)  # after 9pm, as of May, in the latest quarter

SLOT.includes("TIMING", "number of rides by zone after 9pm")
ADJUNCT.includes("TIMING", "How many rides started after 9pm?")


@SLOTS.rule("that? be? SLOT but? SLOTS?", "number of orders by employee in 2024")
def slots(c: Context, head: Head, first: Phrase[Limit], rest: Phrase[Limit] | None) -> Limit:
    require(rest or not typed(c).ends("but"), "nothing follows the conjunction")
    require(typed(c).before.words or not typed(c).opens("be|that"), "it opens a question")
    return both(c, head, first, rest)


def both(c: Context, head: Head, *said: Phrase[Limit] | None) -> Limit:
    """All that the phrases say."""
    limit = NO_LIMIT
    for each in (phrase(head) for phrase in said if phrase):
        limit = replace(merge(c, limit, each), head=limit.head or each.head)
    return limit


@SLOT.rule("WHEN", "number of orders by employee in 2024")
def period(c: Context, head: Head, when: Phrase[Test]) -> Limit:
    return _of_each_event(c, in_time(c, head, when()))


SLOT.rule("$periodic", "number of orders in 2024, monthly")(by_period)


@SLOT.rule("$per KEYS", "number of orders by employee in 2024")
def split(c: Context, head: Head, word: str, keys: Phrase[Limit]) -> Limit:
    limit = per(c, head, word, keys)
    require(all(x.key.limit == NO_LIMIT for x in limit.splits), "the key has a modifier")
    across = typed(c).opens("'across") and any(_is_averaged_over(c, x.key) for x in limit.splits)
    require(not across, "the average is taken across them")
    if any(is_measurement(c, x.key) for x in limit.splits):
        c.mark(YIELDS)  # "by price" likelier sorts
    return limit


@SLOT.rule("prep? 'each|'every KEYS", "number of orders from each customer in 2024")
def for_each(c: Context, head: Head, keys: Phrase[Limit]) -> Limit:
    require(not typed(c).opens("per"), "it is read as one phrase")
    require(typed(c).has("'each") or typed(c).opens("'every"), "'in every' may ask for them all")
    return split(c, head, "each", keys)


@SLOT.rule("apiece", "Germany vs France, how many orders each?")
def apiece(c: Context, head: Head) -> Limit:
    words = typed(c)
    require(
        words.whole.has("versus") and words.after.words in ([], ["."]), "no sides were set apart"
    )
    return NO_LIMIT


@SLOT.rule("'across|'over 'all? NOUN", "number of orders across all currencies")
def together(c: Context, head: Head, noun: Phrase[Thing]) -> Limit:
    kind = noun()
    require(typed(c).has("'all") or _is_averaged_over(c, kind), "it may split")
    require(kind.facet is not None and kind.limit == NO_LIMIT, "it is not every value of a column")
    require(kind.type == head.type and kind.plural, "it is no column of the events")
    c.mark(spared(attribute_of(kind.facet)))
    return NO_LIMIT


@SLOT.rule("ours", "How many orders did we have by employee in 2024?")
def ours(c: Context, head: Head) -> Limit:
    require(typed(c).before.words, "at the start it asks for a yes or a no")
    return NO_LIMIT


@SLOT.rule(
    "only? $prep|where|whose? only? KIND alone?",
    "number of orders by currency in Germany and France",
)
def restriction(c: Context, head: Head, word: str | None, kind: Phrase[Limit]) -> Limit:
    words = typed(c, kind)
    if word is None:
        c.charge(costs.UNUSUAL * (not words.before.ends("be|,") and bool(words.before.words)))
        c.charge(costs.LOOSE * words.before.ends("'and"))  # likelier one more key, or column
        done = is_participle(words.words[-1]) and words.after.words[:1] not in ([], [","], ["."])
        require(not (done and words.before.words), "what follows a verb is said of it")
    link = word or ""
    limit = kind(replace(head, link=link, near=head.near and link in ("of", "for")))
    require(limit != NO_LIMIT and (word or not limit.head or limit.conditions), "it says nothing")
    require(word or _is_of_each_event(c, limit), "nothing says how it is linked to the events")
    return limit


@SLOT.rule(
    "for|'of? except|leaving_aside|without|'not prep? KIND",
    "number of orders excluding late orders in 2024",
)
def exception(c: Context, head: Head, kind: Phrase[Limit]) -> Limit:
    limit = alone(kind(replace(head, link="among", near=False)))
    verb = typed(c).opens("'not") and is_participle(typed(c).words[-1])
    require(not (verb and c.is_followed_by("WHEN", "prep")), "what follows a verb is said of it")
    first, *others = limit.conditions or (Condition(()),)
    linked = all(
        not x.inverse and c.world.lookup.always_leads(x.start, x.relation) for x in first.path
    )
    if first.where and linked and not limit.clauses and all(x.where is None for x in others):
        return Limit((Condition(first.path, negation(first.where), period=first.period),))
    return where(negation(joint("and", sets.tests(c, Thing(head.type), limit))))


@SLOT.rule("including KIND", "number of orders including late orders in 2024")
def inclusion(c: Context, head: Head, kind: Phrase[Limit]) -> Limit:
    """Those that are said to be included were never left out."""
    limit = alone(kind(replace(head, link="among", near=False)))
    require(_is_of_each_event(c, limit), "it may be what each event includes")
    require(not any(x.named and not x.path for x in limit.conditions), "a name may be a part")
    return NO_LIMIT


@KIND.rule("NOUN", "number of orders by year for French customers")
@KIND.rule("NOUN $prep NAMED", "number of orders from customers in France by year")
def things(
    c: Context, head: Head, noun: Phrase[Thing], word: str | None, named: Phrase[Thing] | None
) -> Limit:
    thing = noun()
    require(thing.facet is None and thing.role is None, "it is no kind of event")
    require(head.link not in ("where", "whose"), "a clause needs a test")
    set_off = head.link or not typed(c).before.words or typed(c).before.ends("be|,")
    require(set_off or not thing.spoken or is_named(thing), "the words before it describe it")
    if named:
        require(thing.spoken and thing.type != head.type, "the value has a slot of its own")
        require(thing.plural, "one of them is a key, and no kind of event")
        said = relate(c, head_of(thing, word or ""), named())
        thing = limited(c, thing, replace(said, head=None))
    require(not thing.limit.ranking and not thing.limit.splits, "it ranks or splits")
    require(thing.limit != NO_LIMIT or thing.type == head.type, "it only names another type")
    require(head.link != "by" or thing.limit != NO_LIMIT, "'by' a bare noun splits")
    again = thing.type == head.type and thing.plural and not is_named(thing)
    return _of_each_event(c, relate(c, replace(head, spoken=head.spoken and not again), thing))


@KIND.rule("PREFIX 'ones?", "number of orders by year excluding late", cost=costs.MENTION)
def quality(c: Context, head: Head, prefix: Phrase[Limit]) -> Limit:
    require(head.link not in ("by", "where", "whose"), "no quality follows this word")
    limit = prefix(replace(head, link=head.link if head.link in ("from", "to") else ""))
    require(limit.clauses or any(x.where for x in limit.conditions), "it restricts nothing")
    require((not limit.head and not all(x.period for x in limit.conditions)) or head.link == "among"
            or limit.clauses, "it has a rule of its own")  # fmt: skip
    return _of_each_event(c, alone(limit))


@KIND.rule("said=TEST field=FIELD", "lamps: count by shop, under 50 watts", cost=costs.MENTION)
@KIND.rule(
    "FIELD be|of? be? TEST",
    "number of orders by year where the freight is over 20",
    cost=costs.MENTION,
)
def test(c: Context, head: Head, field: Phrase[Measure], said: Phrase[Test]) -> Limit:
    found = said()
    require(head.link != "by" and _is_plain(found), "it compares with something else")
    if said.span < field.span:
        require(found.operator in (*ORDERINGS, "between"), "a value before a column is a prefix")
    c.charge(costs.UNUSUAL * (head.link not in ("where", "whose", "with")))
    limit = tested(c, replace(head, near=False), field(), found)
    require(not limit.clauses, "it tests a total")
    return _of_each_event(c, limit)


def _is_plain(test: Test) -> bool:
    return all(isinstance(x, Value | Typical) for x in test.operands) and all(
        map(_is_plain, test.tests)
    )


def _is_of_each_event(c: Context, limit: Limit) -> bool:
    return not any(c.world.joins.to_many(x.path) for x in limit.conditions)


def _of_each_event(c: Context, limit: Limit) -> Limit:
    if not _is_of_each_event(c, limit):
        c.mark(YIELDS)
    return limit


def _is_averaged_over(c: Context, kind: Thing) -> bool:
    """The average "across countries" is of their figures, where a series has one for each."""
    series = c.schema.by_name[kind.type].series[:-1]
    return attribute_of(kind.facet) in series and typed(c).before.has("average|'median")
