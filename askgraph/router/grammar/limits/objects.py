"""What a head has or is linked to: things, counted or quantified, and tested amounts."""

from functools import reduce

from askgraph.english.inflection import singular
from askgraph.english.lists import nouns, table
from askgraph.frozen import replace
from askgraph.reasoning.algebra.shapes import ORDERINGS
from askgraph.router.composing import sets
from askgraph.router.composing.attachment import has_antecedent, names_rivals
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_flag,
    is_number,
    is_tally,
    number,
    spreads,
)
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import alone, coordinated, joined_by, limited
from askgraph.router.composing.linking import relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.quantifying import may_be_every, only_those, quantified
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.testing import beyond, present, tested
from askgraph.router.composing.things import own_value
from askgraph.router.grammar.categories import OBJECT, PREFIX
from askgraph.router.grammar.limits.splits import key
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Determiner,
    Head,
    Limit,
    Logic,
    Measure,
    Operand,
    Other,
    Quantity,
    Tally,
    Test,
    Thing,
    Value,
    head_of,
    is_named,
    negated,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Category, Phrase, Said
from askgraph.router.parser.typed import Typed, typed

Listed = tuple[str, tuple[Measure, ...]]  # what joins some columns, and those
NUMBERS = Category[Listed]("NUMBERS")  # width, depth or height


@OBJECT.rule(
    "$its? THING",
    "List the products from Kirishima Leaf",
    "For each supplier, what is the highest price of its products?",
    "!number of products by supplier",
)
def related(c: Context, head: Head, own: str | None, things: Phrase[Thing]) -> Limit:
    require(head.link != "whose", "'whose' needs a statement")
    c.charge(costs.UNUSUAL * bool(own))
    thing = things()
    require(not names_rivals(c, things, thing), "the name is one of several rivals")
    if own:  # "its manager" and "its latest order" differ from row to row
        own_kind = thing.role is not None and thing.role.start == thing.type
        require(
            not thing.limit.ranking and (thing.modified or not own_kind),
            "what is 'its' differs from row to row",
        )
    if thing.facet is not None and head.link == "object":
        thing = _as_object(c, head, thing)
    if typed(c).reads("everyone") and head.frame and head.link in ("subject", "object"):
        return quantified(c, head, Determiner("every"), thing)
    lone = thing.limit == NO_LIMIT and not thing.plural
    if head.link == "by":  # "by customer" and "by city" split
        require(not lone and not (thing.facet and sets.is_plain(thing)), "'by' a bare noun splits")
        rows = head.grouped and thing.type == head.type and thing.spoken and thing.plural
        require(head.frame or not rows, "values are ranked 'by' their rows")
    c.charge(costs.UNLIKELY * _is_cut_short(thing, lone, typed(c, things)))
    if lone and head.link == "subject":  # "sold by employee" splits, unlike "by an employee"
        c.charge(costs.LOOSE * (not typed(c).before.ends("a|an")))
    if thing.quantifier == "all":
        require(not typed(c).before.ends("where"), "'where all' opens a statement")
        every = may_be_every(head, typed(c)) or typed(c).before.has("have")
        c.charge(costs.UNUSUAL * every + costs.LOOSE * (thing.facet is not None))
    joined = any(x.joiner == "both" for x in thing.limit.conditions) or any(
        isinstance(x, Logic) for x in thing.limit.clauses
    )
    if joined and thing.facet is not None:  # likelier said of the head
        require(head.link != "object", "values that are this and that are no object")
        c.charge(costs.LOOSE)
    if (
        head.link == "for"
        and thing.facet
        and any(isinstance(x, Tally) for x in thing.limit.clauses)
    ):
        return key(
            c, replace(head, link=""), Said(things.span, lambda _: thing)
        )  # "for the cities with 2 shops" is for each
    if thing.distinct:  # "for different shops" splits
        require(not head.spoken, "'different' things split")
        c.charge(costs.UNUSUAL * (head.link != "of"))
    return relate(c, head, thing)


def _as_object(c: Context, head: Head, values: Thing) -> Thing:
    """As a verb's object, "hours in May" are the rows that have some."""
    narrowed = sets.is_plain(values) and values.limit.conditions
    if (narrowed and values.type != head.type and not head.grouped) or is_tally(c, values):
        require(
            sets.is_plain(values) and c.world.joins.to_many(way(c, head, values)),
            "the head has not many rows with such values",
        )
        return replace(values, facet=None)
    require(values.limit.clauses or values.limit.ranking, "bare values are no object")
    return values


def _is_cut_short(thing: Thing, lone: bool, words: Typed) -> bool:
    """Whether the noun wants the phrase after it: "the author of Emma", "the shop that..."."""
    role = thing.role is not None and not thing.modified and not is_named(thing)
    if role and words.after.opens("of|in|for"):
        return True
    return lone and words.before.ends("the") and words.after.opens("describing")


@OBJECT.rule("PREFIX 'ones", "total freight of Molen Markt's orders, excluding late ones")
def those_that_are(c: Context, head: Head, prefix: Phrase[Limit]) -> Limit:
    require(head.link == "among", "'ones' needs 'among' or 'except'")
    return prefix(replace(head, link=""))


@OBJECT.rule("we|them", "How many suppliers do we have?")
def pronoun(c: Context, head: Head) -> Limit:
    pointing = not typed(c).reads("speaker")
    require(not pointing or has_antecedent(c), "the pronoun points at nothing")
    apart = typed(c).opens("'each") and not typed(c).before.has("'and|,|.|that|with|'each")
    require(not apart, "nothing earlier is there to be taken one by one")
    c.charge(costs.LOOSE * pointing)
    return Limit()


@OBJECT.rule(
    "$no|any? AMOUNT",
    "Which customers have a phone?",
    "Which customers have no phone?",
    "!number of products by discontinued",
)
def some_value(c: Context, head: Head, determiner: str | None, field: Phrase[Measure]) -> Limit:
    if determiner == "no":
        return negated(alone(_has_value(c, head, field)))
    c.charge(costs.UNUSUAL)
    return _has_value(c, head, field)


def _has_value(c: Context, head: Head, field: Phrase[Measure]) -> Limit:
    measure = field()
    require(isinstance(measure, Measure) and measure.function is None, "a total is never missing")
    require(head.link != "by", "'by' a column splits")  # "orders by shipped" are split by it
    words = typed(c, field)
    require(not (is_flag(c, measure) and measure.thing.modified), "what follows is not the flag's")
    own = measure.thing.modified and measure.thing.type == head.type and head.spoken
    require(not own, "what follows is said of the head")  # "without a phone in France"
    if words.opens("extreme") and words.before.ends("the"):  # of a `max_speed`, it still ranks
        require(is_number(c, measure), "only a number has an extreme")
        return ranked(c, head, measure, words.words[0] in table("grammar")["extreme:+"])
    vague = measure.generic and not c.world.stands_alone(measure.thing.type)
    if not is_flag(c, measure):
        require(
            head.link in ("with", "object") and not (head.frame and head.frame.event),
            "only 'with' or 'have' says that a value is there",
        )
        require(
            not (measure.thing.spoken or vague) and sets.is_plain(measure.thing),
            "the column is not plainly the head's own",
        )
        require(
            not c.is_followed_by("text", "compare", "VALUE", "'between"),
            "a test of the value follows",
        )
        name = attribute_of(measure.value)
        c.charge(costs.LOOSE * bool(name and c.world.lookup.is_filled(measure.thing.type, name)))
    shares = is_number(c, measure) and words.after.opens("and|or|,") and words.after.has("compare")
    c.charge(costs.UNUSUAL * shares)  # see `all_passing`
    zeros = c.world.has_zeros(measure.thing.type, attribute_of(measure.value))
    blank = words.before.ends("'missing a|an|the?") or words.reads("'value|'data")
    if is_number(c, measure) and zeros and not blank:
        return tested(c, head, replace(measure, implied=None), Test(">", (number(0),)))
    return present(c, head, measure)


@OBJECT.rule(
    "its? AMOUNT be|of|as|that? be? TEST",
    "List the products with a price over 20",
    "List the products with their price over 20",
)
def passing(c: Context, head: Head, amount: Phrase[Quantity], test: Phrase[Test]) -> Limit:
    require(head.link != "by", "'by' a column splits or ranks")
    # The name of a segment is the segment: see `value_itself`.
    c.charge(costs.UNUSUAL * (head.facet is not None and typed(c, amount).reads("'name|'value")))
    return tested(c, head, amount(), test())


@NUMBERS.rule("FIELD $and|or FIELD", "Which products have a price and stock over 20?")
def two_numbers(c: Context, first: Phrase[Measure], joiner: str, second: Phrase[Measure]) -> Listed:
    return joiner, (first(), second())


@NUMBERS.rule(
    "FIELD , NUMBERS", "Fenland_Regatta: How many clubs have gold, silver or bronze over 3?"
)
def more_numbers(c: Context, first: Phrase[Measure], rest: Phrase[Listed]) -> Listed:
    joiner, fields = rest()
    return joiner, (first(), *fields)


@OBJECT.rule("NUMBERS be|of? TEST", "Which products have a price and stock over 20?")
def all_passing(c: Context, head: Head, numbers: Phrase[Listed], test: Phrase[Test]) -> Limit:
    (joiner, fields), found = numbers(), test()
    require(all(is_number(c, x) for x in fields) and head.link != "by", "they are not all numbers")
    limits = [tested(c, head, each, found) for each in fields]
    return reduce(lambda one, other: coordinated(c, one, joiner, other, head.grouped), limits)


@OBJECT.rule("count be|of? COUNT", "Which segments have a count over 3?", cost=costs.UNUSUAL)
def how_frequent(c: Context, head: Head, test: Phrase[Test]) -> Limit:
    require(head.grouped, "only a group has a count")
    return tested(c, head, replace(counted(Thing(head.type)), path=()), test())


@PREFIX.rule("ORDINAL ATTRIBUTE", "How many second tier parcels are there?", cost=costs.UNUSUAL)
@OBJECT.rule("ORDINAL ATTRIBUTE", "Which parcels are in the second tier?", cost=costs.UNUSUAL)
def ordinal_value(c: Context, head: Head, place: Phrase[int], field: Phrase[Measure]) -> Limit:
    measure = field()
    require(
        is_number(c, measure) and not measure.thing.plural,
        "an ordinal is not a value of that column",
    )
    extent = c.world.lookup.extent(
        measure.thing.type,
        attribute_of(measure.value) or decline("an ordinal needs a stored column"),
    )
    require(
        extent and extent[0] in (0, 1) and extent[1] in range(20),
        "the column does not hold small ranks",
    )
    return tested(c, head, measure, Test("=", (number(place()),)))


@OBJECT.rule("TEST FIELD", "Which products have more than 100 stock?")
@OBJECT.rule(
    "TEST number_of|'total FIELD",
    "Which products have more than 100 total stock?",
    cost=costs.UNUSUAL,
)
@OBJECT.rule("TEST as|for|in|of its? FIELD", "Which customers have Paris as their city?")
def test_first(c: Context, head: Head, test: Phrase[Test], field: Phrase[Measure]) -> Limit:
    measure, found = field(), test()
    own = measure.thing.type, attribute_of(measure.value)
    inside = typed(c, test).after.opens("'in 'the") and not is_number(c, measure)
    require(not (inside and head.link in ("with", "object")), "text 'in' a column is a part of it")
    held = {m[:2] for x in found.operands if isinstance(x, Value) for m, _ in x.matches}
    beside = own not in held and any(owner == own[0] for owner, _ in held)
    describes = measure.thing.plural and not typed(c, test).after.until(field).words
    require(not (beside and describes), "the value is another column's, and describes these")
    if found.operator in ORDERINGS and measure.thing.plural and adds_up(c, measure):
        measure = replace(measure, implied="sum")  # "more than 40 hours" are all of them together
    require(
        not any(isinstance(each, Other | Measure) for each in found.operands),
        "a comparison with another comes after the column",
    )
    if typed(c).opens("only") and not (measure.implied or adds_up(c, measure)):
        rows = Thing(measure.thing.type, spoken=False)
        if spreads(c, head, way(c, head, rows)):  # "gave only 4 stars" gave no others
            limit = tested(c, head_of(rows), measure, found)
            return only_those(c, head, limited(c, rows, limit))
    return tested(c, head, measure, found)


@OBJECT.rule(
    "letter? TEXT|NAME in its? part? of? its? FIELD", "List the products with honey in the name"
)
def text_within(c: Context, head: Head, words: Phrase[Value], field: Phrase[Measure]) -> Limit:
    value = words()
    require(head.link in ("with", "object"), "text is found only after 'with' or a verb")
    prose = typed(c, field).words[-1].removesuffix("s") in nouns("prose")
    marked = typed(c).opens("letter") or (value.matches and typed(c, words).after.opens("'in 'the"))
    require(value.quoted or prose or marked, "the words are not marked as text")
    c.charge(costs.UNUSUAL * (not value.quoted))
    if head.facet is not None and typed(c, field).reads("name|names"):
        own = own_value(head)
        return tested(
            c, replace(head, grouped=False), own, Test("contains", (Value(value.text, value.span),))
        )
    return tested(c, head, field(), Test("contains", (Value(value.text, value.span),)))


@OBJECT.rule("THING as its? TYPE", "Which employees have Tomas Reyl as their manager?")
def in_role(c: Context, head: Head, things: Phrase[Thing], kind: Phrase[Thing]) -> Limit:
    role, thing = kind(), things()
    require(role.type == thing.type and thing.facet is None, "the thing is not of the role's type")
    return relate(c, head, limited(c, role, thing.limit))


@OBJECT.rule("$higher AMOUNT than OPERAND", "Which products have a higher price than Sencha?")
@OBJECT.rule(
    "$more STUFF than OPERAND do|have?",
    "Which customers have more orders than Molen Markt?",
    "Which customers have more orders than Molen Markt has?",
)
def more_than(
    c: Context, head: Head, sign: str, stuff: Phrase[Quantity], other: Phrase[Operand]
) -> Limit:
    return tested(c, head, stuff(), beyond(sign, other()))


@OBJECT.rule(
    "$both|either|neither? OBJECT $but|or|nor|, OBJECT",
    "List the products with a price over 20 and a stock under 50",
    "Which customers have neither late orders nor a phone?",
)
def two(
    c: Context,
    head: Head,
    opener: str | None,
    first: Phrase[Limit],
    joiner: str,
    second: Phrase[Limit],
) -> Limit:
    c.charge(costs.UNUSUAL * (joiner == ",") + costs.MENTION)
    listed = joiner == ","
    joiner = joined_by(opener, joiner)
    rows = c.world.type_words(head.type) if head.grouped and joiner == "and" else frozenset()
    if all(rows.intersection(map(singular, typed(c, side).words)) for side in (first, second)):
        joiner = "both"  # "a red car and a fast car" need not be one car
    one, other = first(head), second(head)
    require(
        one != NO_LIMIT and other != NO_LIMIT and not one.splits and not (one.head or other.head),
        "one side says nothing, splits or names the head",
    )
    require(not (listed and one.ranking), "a ranking does not open a list")
    lone = len(typed(c, second).words) == 1 and any(x.where for x in other.conditions)
    require(not (one.ranking and lone and typed(c, second).is_plural), "both may be ranked by")
    require(
        joiner == "or" or not typed(c, first).has(", or"),
        "'A, or B and C' is not joined from the left",
    )
    return coordinated(c, one, joiner, other, head.grouped)
