"""An adjective that tests what it measures: "cheaper than tea", "over 2 metres long"."""

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.router.composing.attributes import (
    in_years,
    is_dated,
)
from askgraph.router.composing.ranking import NO_SCALE, count_of, scaled
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import (
    QUALITY,
    TEST,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Operand,
    Other,
    Scale,
    Test,
    Value,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import containing, moved


@QUALITY.rule(
    "GREATER than OPERAND",
    "List the products cheaper than Sencha",
    "Which products are cheaper than 10?",
    "!Which orders are older than 30?",
)
def comparative(c: Context, head: Head, adjective: Phrase[Scale], other: Phrase[Operand]) -> Limit:
    measure, rising = c.pick(scaled(c, head, adjective()), NO_SCALE)
    operand = other()
    if isinstance(operand, Value) and operand.number is not None:
        measure, rising = in_years(c, measure, rising)
    dated = is_dated(c, measure)
    if dated and isinstance(operand, Value) and operand.unit in ("day", "week", "month", "year"):
        require(
            typed(c, adjective).reads("older|newer|younger"),
            "only 'older', 'newer' and 'younger' compare a date with a length of time",
        )
        c.mark(Applied("today"))
        then = moved(c.setting.today, operand.unit, -count_of(replace(operand, unit=None)))
        operand = Value(operand.text, operand.span, period=containing(then, "day"))
    require(
        not (dated and isinstance(operand, Value) and operand.period is None),
        "a date is not compared with a plain number",
    )
    return tested(c, head, measure, Test(">" if rising else "<", (operand,)))


@TEST.rule(
    "GREATER than OPERAND",
    "List the products whose price is cheaper than 10",
    "!List the employees whose salary is newer than 5",
    cost=costs.UNUSUAL,
)
def comparative_test(c: Context, adjective: Phrase[Scale], other: Phrase[Operand]) -> Test:
    scale, operand = adjective(), other()
    require(
        operand.number is not None
        if isinstance(operand, Value)
        else not isinstance(operand, Other),
        "the comparison is with neither a number nor a figure",
    )
    require(
        scale.adjective not in listed("grammar", "two_way"),
        "'newer' and 'more senior' have no fixed direction on a value",
    )
    return Test(">" if scale.rising else "<", (operand,), about=scale.adjective)


@QUALITY.rule(
    "TEST PLAIN",
    "List the products over 20 euros expensive",
    "Which products are over 20 euros expensive?",
    "!Which products are over 20 euros cheap?",
)
def this_much(c: Context, head: Head, test: Phrase[Test], adjective: Phrase[Scale]) -> Limit:
    measure, rising = in_years(c, *c.pick(scaled(c, head, adjective()), NO_SCALE))
    require(rising, "the adjective names the low end of its scale")
    return tested(c, head, measure, test())
