"""Change from one period to another."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Const, Query, walk
from askgraph.router.composing.attributes import number
from askgraph.router.composing.figures import applied, counted_or_summed
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.sides import across
from askgraph.router.composing.testing import beyond, in_time, tested
from askgraph.router.composing.timelines import names_neighbours
from askgraph.router.grammar.categories import (
    ASKED,
    EARLIER,
    FORMULA,
    OBJECT,
    PREDICATE,
    QUESTION,
    SIDES,
)
from askgraph.router.grammar.comparing.outcomes import whether_greater
from askgraph.router.grammar.comparing.sides import Pair, Sides
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Calculation,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Test,
    Value,
    leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import containing


@SIDES.rule("WHEN versus|over|from WHEN|EARLIER", "German revenue growth 2025 vs the year before")
def periods(c: Context, head: Head, new: Phrase[Test], old: Phrase[Test]) -> Sides:
    later, earlier = new(), old()
    if not earlier.operands:
        value = later.operands[0] if later.operator == "=" else None
        if not isinstance(value, Value) or value.period is None or value.period.grain is None:
            decline("only a calendar period has one before it")
        require(
            earlier.joiner in ("", value.period.grain),
            "the period is of another length than the one before",
        )
        period = containing(value.period.first, value.period.grain, -1)
        earlier = Test("=", (replace(value, period=period),))
    return in_time(c, head, later), in_time(c, head, earlier)


@EARLIER.rule("$grain 'before|earlier", "German revenue growth 2025 vs the year before")
def period_before(c: Context, grain: str) -> Test:
    return Test("=", joiner=grain)


def _before_and_after(c: Context, quantity: Quantity, sides: Phrase[Sides]) -> Pair:
    if isinstance(quantity, Measure) and quantity.value is None and not typed(c).has("count"):
        quantity = counted_or_summed(c, quantity.thing)
    first, second = across(c, quantity, sides)
    own = ({x for y in leaves(z) for x in y.thing.limit.conditions} for z in (first, second))
    require(all(x.period for x in set.symmetric_difference(*own)), "only the period may differ")
    starts = _start(first, second), _start(second, first)
    in_order = (typed(c, sides).opens("from") and not typed(c, sides).has("versus")) or starts[
        0
    ] <= starts[1]
    return (first, second) if in_order else (second, first)


def _start(side: Quantity, other: Quantity) -> str:
    """The first date or year of the period that the side has and the other lacks."""
    own, shared = ({x for y in leaves(z) for x in y.thing.limit.conditions} for z in (side, other))
    tests = [x.where for x in own - shared if x.period and x.where]
    ends = [str(x.values[0]) for test in tests for x in walk(test) if isinstance(x, Const)]
    return min(ends) if ends else decline("a change is between periods")


def changed(c: Context, operator: str, quantity: Quantity, sides: Phrase[Sides]) -> Quantity:
    before, after = _before_and_after(c, quantity, sides)
    if operator in ("fall", "shrink"):
        gap = Calculation("-", (before, after))
        return gap if operator == "fall" else Calculation("percent", (gap, before))
    if operator == "growth":
        return Calculation("growth", (before, after))
    return Calculation("-", (after, before))


@FORMULA.rule(
    "on_previous? $change in|of|'for STUFF SIDES",
    "What is the growth in German revenue from 2024 to 2025?",
    "percent change in orders in 2025 compared with 2024",
    "year over year change in orders, 2025 vs 2024",
    "!growth in orders from Germany to France",
)
@FORMULA.rule(
    "STUFF operator=change slots=SLOTS? SIDES",
    "German revenue growth from 2024 to 2025",
    "revenue growth in Germany from 2024 to 2025",
)
def change(
    c: Context,
    operator: str,
    amount: Phrase[Quantity],
    sides: Phrase[Sides],
    slots: Phrase[Limit] | None,
) -> Quantity:
    stepwise = typed(c).whole.has("on_previous") and typed(c, sides).has("until|between")
    require(not stepwise or names_neighbours(c), "each period between has its own change")
    require(not slots or not typed(c, slots).has("per|grain"), "it splits the change")
    return changed(c, operator, applied(c, amount(), slots) if slots else amount(), sides)


@FORMULA.rule(
    "grain=on_previous? STUFF operator=change again=on_previous? WHEN",
    "year over year German revenue growth in 2025",
    cost=costs.UNUSUAL,
)
@FORMULA.rule(
    "$on_previous $change in|of STUFF WHEN",
    "month over month change in orders in March 2024",
    "!month over month change in orders in 2024",
)
def change_on_previous(
    c: Context,
    grain: str | None,
    operator: str,
    amount: Phrase[Quantity],
    new: Phrase[Test],
    again: str | None,
) -> Quantity:
    previous = Said(c.span, lambda _: Test("=", joiner=grain or again or ""))
    return changed(c, operator, amount(), _against(c, new, previous))


def _against(c: Context, new: Phrase[Test], old: Phrase[Test]) -> Phrase[Sides]:
    return Said(c.span, lambda head: periods(c, head, new, old))


@OBJECT.rule(
    "STUFF aux? $grow $by_most|fastest? SIDES",
    "Which customer's orders grew the most from 2024 to 2025?",
)
def grown(
    c: Context,
    head: Head,
    stuff: Phrase[Quantity],
    sign: str,
    most: str | None,
    sides: Phrase[Sides],
) -> Limit:
    require(head.link == "whose", "the change must be the head's own")
    change = changed(c, "growth" if most == "fastest" else "-", stuff(), sides)
    if most:
        return ranked(c, head, change, sign == "+")
    return tested(c, head, change, beyond(sign, number(0)))


@PREDICATE.rule(
    "$grow $by_most|fastest sides=SIDES 'in|'by STUFF",
    "Which customer grew the most from 2024 to 2025 in orders?",
)
@PREDICATE.rule(
    "$grow $by_most|fastest? in|its? STUFF SIDES",
    "Which customer grew the most in orders from 2024 to 2025?",
)
@PREDICATE.rule(
    "$grow its? STUFF most=by_most|fastest unit=in_percent? SIDES",
    "Which customer grew its orders fastest from 2024 to 2025?",
)
def grew(
    c: Context, head: Head, sign: str, most: str | None, stuff: Phrase[Quantity],
    sides: Phrase[Sides], unit: str | None,
) -> Limit:  # fmt: skip
    return grown(c, replace(head, link="whose"), stuff, sign, "fastest" if unit else most, sides)


@ASKED.rule(
    "by? how_many|what|how $percent? aux STUFF $grow $in_percent? SIDES $in_percent?",
    "By what percent did German revenue grow from 2024 to 2025?",
    "How much did German revenue grow in 2025 compared to 2024?",
)
def how_much_grown(
    c: Context, percent: str | None, stuff: Phrase[Quantity], sign: str, early: str | None,
    sides: Phrase[Sides], unit: str | None,
) -> Request:  # fmt: skip
    kinds = ("growth", "shrink") if percent or early or unit else ("-", "fall")
    return figure(c, changed(c, kinds[sign == "-"], stuff(), sides))


@ASKED.rule(
    "by? how_many|how aux WHEN 's? STUFF $grow versus|over|from WHEN|EARLIER $in_percent?",
    "How did last month's orders change from the month before?",
)
def how_much_grown_since(
    c: Context, new: Phrase[Test], stuff: Phrase[Quantity], sign: str, old: Phrase[Test],
    unit: str | None,
) -> Request:  # fmt: skip
    return how_much_grown(c, None, stuff, sign, None, _against(c, new, old), unit)


@ASKED.rule("aux? STUFF either_way SIDES", "Did German revenue go up or down from 2024 to 2025?")
def which_way(c: Context, stuff: Phrase[Quantity], sides: Phrase[Sides]) -> Request:
    return figure(c, changed(c, "-", stuff(), sides))


@QUESTION.rule("do|have STUFF $grow SIDES", "Did German revenue fall from 2024 to 2025?")
def whether_grown(c: Context, stuff: Phrase[Quantity], sign: str, sides: Phrase[Sides]) -> Query:
    require(not typed(c).has("'change|changed"), "a change may be either way")
    before, after = _before_and_after(c, stuff(), sides)
    return whether_greater(
        c, Said(c.span, lambda _: (after, before) if sign == "+" else (before, after))
    )
