"""Two sides, and a figure on each of them, in every order of words."""

from collections.abc import Sequence
from functools import cache

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Function
from askgraph.router.composing.attributes import is_number
from askgraph.router.composing.clauses import Argument, amounts, clause
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import alone, limited, narrowed
from askgraph.router.composing.linking import relate
from askgraph.router.composing.ranking import scaled
from askgraph.router.composing.sides import across, alike, pair
from askgraph.router.grammar.amounts.arithmetic import calculated
from askgraph.router.grammar.categories import EXCESS, PAIR, SIDE, SIDES
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Columns,
    Head,
    Limit,
    Measure,
    Quantity,
    Scale,
    Thing,
    Verb,
    head_of,
    is_named,
    leaves,
    negated,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed

Pair = tuple[Quantity, Quantity]
Sides = tuple[Limit, Limit]


@SIDE.rule("ADJUNCT", "What is the ratio of revenue in Germany to that in France?")
@SIDE.rule("PREFIX ones?", "average freight in Germany, late vs non-late", cost=costs.UNUSUAL)
def side(c: Context, head: Head, adjunct: Phrase[Limit]) -> Limit:
    return alone(adjunct(head))


@SIDE.rule("THING", "What is the difference in price between Matcha and Sencha?")
def side_thing(c: Context, head: Head, thing: Phrase[Thing]) -> Limit:
    return alone(relate(c, replace(head, near=False), thing()))


@SIDES.rule(
    "from|between? SIDE 's? until|'and|versus|compares|'than"
    " aux? we? aux? that_of|anaphor? SIDE 's?",
    "What is the ratio of orders in 2024 to those in 2025?",
    "What is the difference in price between Matcha and Sencha?",
)
def sides(c: Context, head: Head, first: Phrase[Limit], second: Phrase[Limit]) -> Sides:
    return first(head), second(head)


@SIDES.rule(
    "SIDE versus remainder",
    "average freight in Germany, late vs not",
    "!average freight in Germany, late vs not late",
)
@SIDES.rule(
    "with 'and|versus 'without having=OBJECT", "number of customers with and without a phone"
)
def and_the_rest(
    c: Context, head: Head, first: Phrase[Limit] | None, having: Phrase[Limit] | None
) -> Sides:
    goes_on = c.is_followed_by("CONDITION", "NAME", "ATTRIBUTE", "VERB", "prep")
    require(not (goes_on and typed(c).ends("'not|'without")), "the second side is spelt out")
    c.floating("other")
    said = (
        first(head) if first else alone((having or decline("no side"))(replace(head, link="with")))
    )
    return said, negated(said)


@PAIR.rule("STUFF SIDES", "What is the ratio of revenue in Germany to that in France?")
@PAIR.rule("both=SIDES stuff=STUFF", "What is the ratio of French to German customers?")
def on_sides(c: Context, stuff: Phrase[Quantity], both: Phrase[Sides]) -> Pair:
    require(not typed(c, both).has("'than"), "'than' needs a word of degree")
    return across(c, stuff(), both)


@PAIR.rule(
    "SIDE 's? stuff=STUFF 'to|'and|versus|compares SIDE 's?",
    "What is the ratio of Reyl's salary to Ferrand's?",
    cost=costs.MENTION,
)
def between_sides(
    c: Context, first: Phrase[Limit], second: Phrase[Limit], stuff: Phrase[Quantity]
) -> Pair:
    return pair(c, stuff(), first, second)


@PAIR.rule(
    "STUFF 'to|'and|versus|compares STUFF",
    "What is the ratio of customers to suppliers?",
    "!What is the ratio of customers to customers?",
)
def two_amounts(c: Context, left: Phrase[Quantity], right: Phrase[Quantity]) -> Pair:
    operands = left(), right()
    values = [all(x.value is None and not x.thing.spoken for x in leaves(y)) for y in operands]
    require(values[0] == values[1], "a value alone is a side of the other figure")
    one, other = operands
    if isinstance(one, Measure) and isinstance(other, Measure) and not typed(c).has("number_of"):
        kinds = one.thing.modified and other.thing.limit != NO_LIMIT
        require(not (kinds and one.value and not other.value), "the second is a side of the first")
        tested = [{attribute_of(x.where) for x in y.thing.limit.conditions} for y in (one, other)]
        opposed = tested[0] & tested[1] and other.value and not one.value
        require(not opposed, "the first is a side of the second")
    numbers = (x.thing for y in operands for x in leaves(y) if x.value is None and x.thing.facet)
    require(not any(is_number(c, Measure(x, x.facet)) for x in numbers), "a number is not counted")
    c.charge(costs.UNUSUAL * values[0])
    both = calculated(c, "-", *operands)
    first, second = both.operands if isinstance(both, Calculation) else operands
    return first, second


@PAIR.rule(
    "AMOUNTS",
    "What is the difference between the highest and lowest salary?",
    "!What is the difference between the lowest, average and highest salary?",
)
def two_functions(c: Context, both: Phrase[Columns]) -> Pair:
    require(typed(c).has("'and"), "nothing joins two amounts")
    first, *others = both()
    require(len(others) == 1, "a pair is just two amounts")
    return first, others[0]


@PAIR.rule(
    "AMOUNT 'and|'to|versus FUNCTIONS one?",
    "What is the difference between the highest salary and the lowest?",
)
def other_function(
    c: Context, amount: Phrase[Quantity], said: Phrase[tuple[Function, ...]]
) -> Pair:
    first, (function, *others) = amount(), said()
    if not isinstance(first, Measure) or first.function in (None, "count", function) or others:
        decline("the first amount has no other function")
    return first, replace(first, function=function)


def _greater_first(sign: str, both: Pair) -> Pair:
    return both if sign == "+" else (both[1], both[0])


@EXCESS.rule(
    "$more|higher be? STUFF SLOTS? be? SIDES aux? LIMIT?",
    "How much more revenue did we make in Germany than in France in 2024?",
    "How much higher was revenue in Germany than in France?",
)
@EXCESS.rule(
    "stuff=AMOUNT sign=higher both=SIDES after=LIMIT?",
    "Was German revenue higher in 2025 than in 2024?",
)
def more_on_one_side(
    c: Context, sign: str, stuff: Phrase[Quantity], before: Phrase[Limit] | None,
    both: Phrase[Sides], after: Phrase[Limit] | None,
) -> Pair:  # fmt: skip
    require(typed(c, both).has("'than"), "nothing says 'than'")
    quantity = stuff()
    for modifier in filter(None, (before, after)):
        quantity = applied(c, quantity, modifier)
    return _greater_first(sign, across(c, quantity, both, more=typed(c).opens("more")))


@EXCESS.rule(
    "$more|higher be SIDE 's stuff=AMOUNT than SIDE 's after=LIMIT?",
    "How much higher is Reyl's salary than Ferrand's?",
)
@EXCESS.rule(
    "stuff=AMOUNT SIDE sign=higher than that_of|'that? SIDE after=LIMIT?",
    "Was German revenue in 2025 higher than in 2024?",
)
def more_on_one_side_apart(
    c: Context, sign: str, stuff: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit],
    after: Phrase[Limit] | None,
) -> Pair:  # fmt: skip
    quantity = applied(c, stuff(), after) if after else stuff()
    return _greater_first(sign, pair(c, quantity, first, second))


@EXCESS.rule(
    "$more|higher be? STUFF be|ours? there? than STUFF be|ours? there?",
    "How many more customers are there than suppliers?",
    "How much higher is the price of Matcha than the price of Sencha?",
)
def more_of_one(c: Context, sign: str, first: Phrase[Quantity], second: Phrase[Quantity]) -> Pair:
    return _greater_first(sign, two_amounts(c, first, second))


@EXCESS.rule(
    "first=THING adjective=GREATER than second=THING",
    "Is Tea heavier than Coffee?",
    cost=costs.UNUSUAL,
)
@EXCESS.rule(
    "GREATER be average? THING than average? THING",
    "How much cheaper is Sencha than Matcha?",
    "!How much cheaper is Sencha than Reyl?",
)
def more_so(
    c: Context, adjective: Phrase[Scale], first: Phrase[Thing], second: Phrase[Thing]
) -> Pair:
    one, other = first(), second()
    require(one.type == other.type, "two things of one type are compared")
    require(
        all(x.facet is None and x.limit != NO_LIMIT for x in (one, other)),
        "a side is not picked out",
    )
    require(is_named(one) == is_named(other), "one thing is set against a kind")
    when = tuple(x for x in other.limit.conditions if x.period)
    if not any(x.period for x in one.limit.conditions) and when != other.limit.conditions:
        one = limited(c, one, Limit(when))  # "than Peru in 2019" is that year for both
    measure, rising = c.pick(scaled(c, head_of(one), adjective()))
    require(not measure.path and is_number(c, measure), "the adjective measures no number")
    if not is_named(one):  # kinds are compared by their averages
        measure = replace(measure, function="average", implied=None)
    both = replace(measure, thing=one), replace(measure, thing=other)
    return _greater_first("+" if rising else "-", both)


@EXCESS.rule(
    "$more STUFF? aux SIDE VERB us? when=ADJUNCT? than SIDE aux? after=LIMIT?",
    "How many more orders did Reyl handle than Ferrand?",
    "How much more does Reyl earn than Ferrand?",
)
@EXCESS.rule(
    "first=SIDE word=VERB sign=more|higher stuff=STUFF? when=ADJUNCT?"
    " than second=SIDE aux? after=LIMIT?",
    "Did Germany have more orders than France in 2024?",
    cost=costs.UNUSUAL,
)
def more_done_by_one(
    c: Context, sign: str, stuff: Phrase[Quantity] | None, first: Phrase[Limit], word: Phrase[Verb],
    second: Phrase[Limit], when: Phrase[Limit] | None, after: Phrase[Limit] | None,
) -> Pair:  # fmt: skip
    doers = [[(side, "subject"), (when, ""), (after, "")] for side in (first, second)]
    return _greater_first(sign, _done(c, word(), stuff, doers))


@EXCESS.rule(
    "$more STUFF? aux? we? aux? VERB ADJUNCT? SIDES",
    "Were more orders shipped in 2025 than in 2024?",
    cost=costs.MENTION,
)
@EXCESS.rule(
    "we word=VERB sign=more|higher stuff=STUFF? when=ADJUNCT? both=SIDES",
    "Did we ship more orders in 2025 than in 2024?",
    cost=costs.MENTION,
)
def more_done_on_one_side(
    c: Context, sign: str, stuff: Phrase[Quantity] | None, word: Phrase[Verb],
    when: Phrase[Limit] | None, both: Phrase[Sides],
) -> Pair:  # fmt: skip
    require(typed(c, both).has("'than"), "nothing says 'than'")
    said = cache(both)
    first = Said(both.span, lambda head: said(head)[0])
    second = Said(both.span, lambda head: said(head)[1])
    parts = [[(side, ""), (when, "")] for side in (first, second)]
    return _greater_first(sign, _done(c, word(), stuff, parts))


def _done(
    c: Context, verb: Verb, stuff: Phrase[Quantity] | None, clauses: Sequence[Sequence[Argument]]
) -> Pair:
    """What the verb measures, or else the stuff, in each of two clauses."""
    if stuff is None:
        require(not verb.frame.state, "a state has no amount")
        event = Head(
            verb.frame.event or decline("a light verb has no amount"),
            spoken=False,
            frame=verb.frame,
        )
        measure: Quantity = replace(c.choose(amounts(c, event)), path=None)
    else:
        measure = stuff()
    if not isinstance(measure, Measure):
        decline("a verb tells of one figure")
    if stuff is None and verb.frame.attributes:  # the verb is the figure's name: "earn"
        one, other = (_within(c, measure, [x for x, _ in each if x]) for each in clauses)
        return alike(c, measure, one, other, more=verb.frame.entire)
    limits = (clause(c, head_of(measure.thing), verb, "object", x, denied=False) for x in clauses)
    first, second = (narrowed(c, measure, replace(each, head=None)) for each in limits)
    return alike(c, measure, first, second, more=typed(c).has("more"))


def _within(c: Context, quantity: Quantity, modifiers: Sequence[Phrase[Limit]]) -> Quantity:
    for modifier in modifiers:
        quantity = applied(c, quantity, modifier)
    return quantity
