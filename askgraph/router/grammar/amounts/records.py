"""Single rows: the most in one, one that is named by its number, and how many a verb counts."""

from decimal import Decimal

from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Operator
from askgraph.router.composing.attributes import adds_up, attribute, is_event
from askgraph.router.composing.conditions import attribute_of, spared
from askgraph.router.composing.figures import added_up, applied
from askgraph.router.composing.frame import ranked_within
from askgraph.router.composing.limits import limited, narrowed
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.sheets import the_rows
from askgraph.router.composing.weights import weight_of
from askgraph.router.grammar.amounts.functions import end_of_scale, function_of
from askgraph.router.grammar.categories import ADJUNCT, ASKED, THING
from askgraph.router.grammar.limits.times import time_bucket
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.things.names import numbered
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    Value,
    Verb,
    head_of,
)
from askgraph.router.mentions.sheet import is_a_sheet
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking
from askgraph.router.text.periods import is_year


@ASKED.rule(
    "opening? $most|extreme STUFF ours? 'in|'on 'any? 'one? 'single? grain=grain slots=SLOTS?",
    "most orders in a single day",
)
@ASKED.rule(
    "opening? $most|extreme STUFF ours|'by? doer=ATTRIBUTE? 'in|'on 'any? 'one? 'single? "
    "noun=NOUN slots=SLOTS?",
    "most quantity in one order",
    cost=costs.MENTION,
)
def record(
    c: Context, end: str, stuff: Phrase[Quantity], grain: Operator | None,
    noun: Phrase[Thing] | None, slots: Phrase[Limit] | None, doer: Phrase[Measure] | None,
) -> Request:  # fmt: skip
    require(typed(c, doer or stuff).after.opens("ours? 'in|'on just_one"), "it is not any one")
    if doer:  # "by a team" is whichever team it was
        require(typed(c, doer).before.ends("'by just_one"), "it is no doer")
        c.mark(spared(attribute_of(doer().value)))
    one = noun() if noun else time_bucket(c, grain or decline("nothing is named"))
    require(one.spoken and not one.plural and not (noun and one.facet), "it is not one of them")
    quantity = stuff()
    if isinstance(quantity, Measure) and noun and _is_a_row_of(c, one, quantity.thing.type):
        require(quantity.value and not quantity.function, "one row has no count or total")
        require(one.limit == NO_LIMIT or one.type == quantity.thing.type, "it narrows other rows")
        quantity = narrowed(c, quantity, one.limit)
        found = function_of(c, end_of_scale(c, end)[0], replace(quantity, implied=None))
        return figure(c, applied(c, found, slots) if slots else found)
    require(not doer, "each doer would have its own total")
    best = limited(c, one, ranked(c, head_of(one), added_up(c, quantity), end == "+"))
    return asking(ranked_within(c, best, slots) if slots else best)


def _is_a_row_of(c: Context, one: Thing, owner: str) -> bool:
    return one.type in (owner, c.schema.by_name[owner].drawn_from)


@ADJUNCT.rule(
    "'in|'on 'any? 'one|'single 'single? TYPE",
    "Which product sold the most quantity in a single order line?",
)
def in_one_row(c: Context, head: Head, noun: Phrase[Thing]) -> Limit:
    """It narrows nothing. That the amount before it is no total is seen where that is read."""
    one = noun()
    require(typed(c).before.has("most|extreme|compare|or_more"), "no amount comes before it")
    require(one.limit == NO_LIMIT and is_event(c, one.type) and not one.plural, "it is no event")
    require(_is_a_row_of(c, one, head.type), "the amount is not that of one such row")
    return Limit((Condition(()),))


@ASKED.rule(
    "how_many aux? aux? VERB SLOTS?", "floods: How many were evacuated?", cost=costs.MENTION
)
def so_many_were(c: Context, word: Phrase[Verb], slots: Phrase[Limit] | None) -> Request:
    """The verb names a column that counts those to whom it happened."""
    verb = word()
    owner = verb.frame.event or decline("the verb names no column")
    require(verb.form == "past" and not typed(c).has("much"), "it asks for no number of them")
    own = typed(c, word).before.ends("aux") or weight_of(c, owner) in verb.frame.attributes
    require(own, "it is the rows that did it")
    money = nouns("takings") | nouns("money") | nouns("worth") | nouns("currency")
    names = [x for x in verb.frame.attributes if money.isdisjoint(c.world.words(owner, x))]
    counts = [x for x in (attribute(owner, name) for name in names) if adds_up(c, x)]
    total = replace(c.choose(counts, "no column counts them"), function="sum")
    return figure(c, applied(c, total, slots) if slots else total)


@THING.rule("NUMBER", "till: What is the branch of 3?", cost=costs.LOOSE, needs=is_a_sheet)
def by_its_number(c: Context, digits: Phrase[Value]) -> Thing:
    """ "The status of 1005": a number that ends the question may be the key of a row."""
    words, rows, number = typed(c), the_rows(c), digits().number
    last = words.before.ends("'of|'for") and words.after.words in ([], ["."])
    asked = words.before.opens("what|ask") and not words.before.has("describing|have")
    require(last and asked, "it may be an amount")
    ends = [
        x
        for name in c.schema.by_name[rows.type].key
        for x in c.world.lookup.extent(rows.type, name) or ()
    ]
    numbers = [x for x in ends if isinstance(x, Decimal)]
    require(numbers and number and min(numbers) <= number <= max(numbers), "no row has that number")
    require(not is_year(words.words[0]), "it may be a year")
    return numbered(c, Said(c.span, lambda _: replace(rows, plural=False)), digits)
