"""Change over time: growth between periods."""

from functools import partial

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Operator
from askgraph.router.composing.attributes import number
from askgraph.router.composing.figures import counted_or_summed
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.sides import pair
from askgraph.router.composing.testing import beyond, in_time, tested
from askgraph.router.grammar.categories import EARLIER, FORMULA, OBJECT, PREDICATE
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Calculation,
    Head,
    Limit,
    Measure,
    Quantity,
    Test,
    Value,
    leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import containing


def changed(
    c: Context, operator: str, quantity: Quantity, old: Phrase[Limit], new: Phrase[Limit]
) -> Quantity:
    if isinstance(quantity, Measure) and quantity.value is None and not typed(c).has("count"):
        quantity = counted_or_summed(c, quantity.thing)
    before, after = pair(c, quantity, old, new)
    require(
        any(x.period for leaf in leaves(before) for x in leaf.thing.limit.conditions),
        "a change is between periods",
    )
    if operator in ("fall", "shrink"):
        gap = Calculation("-", (before, after))
        return gap if operator == "fall" else Calculation("percent", (gap, before))
    return (
        Calculation("growth", (before, after))
        if operator == "growth"
        else Calculation("-", (after, before))
    )


@FORMULA.rule(
    "$change in|of STUFF from|between? SIDE until|'and SIDE",
    "What is the growth in German revenue from 2024 to 2025?",
    "!growth in orders from Germany to France",
)
@FORMULA.rule(
    "STUFF operator=change from|between? SIDE until|'and SIDE",
    "German revenue growth from 2024 to 2025",
)
def change(
    c: Context, operator: Operator, amount: Phrase[Quantity], old: Phrase[Limit], new: Phrase[Limit]
) -> Quantity:
    return changed(c, operator, amount(), old, new)


@FORMULA.rule(
    "$change in|of STUFF WHEN versus|over|from WHEN|EARLIER",
    "percent change in orders in 2025 compared with 2024",
)
@FORMULA.rule(
    "STUFF operator=change WHEN versus|over|from WHEN|EARLIER",
    "German revenue growth 2025 vs the year before",
)
@FORMULA.rule(
    "on_previous $change in|of STUFF WHEN versus|over WHEN",
    "year over year change in orders, 2025 vs 2024",
)
def change_against(
    c: Context, operator: str, amount: Phrase[Quantity], new: Phrase[Test], old: Phrase[Test]
) -> Quantity:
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
    sides = (Said(c.span, partial(in_time, c, test=each)) for each in (earlier, later))
    return changed(c, operator, amount(), *sides)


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
    return change_against(c, operator, amount, new, previous)


@EARLIER.rule("$grain 'before|earlier", "German revenue growth 2025 vs the year before")
@EARLIER.rule(
    "previous|prior|preceding $grain",
    "German revenue growth 2025 vs the prior year",
    cost=-costs.UNUSUAL,
)
def period_before(c: Context, grain: str) -> Test:
    return Test("=", joiner=grain)


@OBJECT.rule(
    "STUFF aux? $grow $by_most|fastest? from|between SIDE until|'and SIDE",
    "Which customer's orders grew the most from 2024 to 2025?",
)
def grown(
    c: Context,
    head: Head,
    stuff: Phrase[Quantity],
    sign: str,
    most: str | None,
    old: Phrase[Limit],
    new: Phrase[Limit],
) -> Limit:
    require(head.link == "whose", "the change must be the head's own")
    change = changed(c, "growth" if most == "fastest" else "-", stuff(), old, new)
    if most:
        return ranked(c, head, change, sign == "+")
    return tested(c, head, change, beyond(sign, number(0)))


@PREDICATE.rule(
    "$grow $by_most|fastest? in|its? STUFF from|between SIDE until|'and SIDE",
    "Which customer grew the most in orders from 2024 to 2025?",
)
@PREDICATE.rule(
    "$grow its? STUFF most=by_most|fastest unit=in_percent? from|between SIDE until|'and SIDE",
    "Which customer grew its orders fastest from 2024 to 2025?",
)
def grew(
    c: Context, head: Head, sign: str, most: str | None, stuff: Phrase[Quantity],
    old: Phrase[Limit], new: Phrase[Limit], unit: str | None,
) -> Limit:  # fmt: skip
    return grown(c, replace(head, link="whose"), stuff, sign, "fastest" if unit else most, old, new)
