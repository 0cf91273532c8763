"""Tests of a value: comparisons, ranges, lists, text patterns and blanks."""

from decimal import Decimal
from typing import Literal

from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Function, Operator
from askgraph.router.composing.attachment import check_denied_once
from askgraph.router.composing.attributes import is_number, number
from askgraph.router.grammar.categories import OPERAND, TEST, VALUE
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Measure,
    Operand,
    Other,
    Test,
    Thing,
    Typical,
    Value,
    is_named,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.text.periods import is_year

VALUE.includes("NUMBER|NAME|UNKNOWN", "List the products with a price over 20")


@VALUE.rule("NUMBER UNIT", "List the products with a price over 20 euros")
def measured(c: Context, digits: Phrase[Value], unit: Phrase[str]) -> Value:
    return replace(digits(), unit=unit())


@VALUE.rule("$true|false|yes", "List the products where discontinued is true")
def truth(c: Context, word: str) -> Value:
    return Value(word, c.span)


OPERAND.includes("VALUE|DATE", "List the products with a price over 20")
OPERAND.includes(
    "its? AMOUNT",
    "List the products with a price above the price of Sencha",
    "List the orders whose shipped date is after their due date",
)


@OPERAND.rule(
    "that_of? $every|any? THING 's|do|be?",
    "Which employees have a salary higher than Luc Ferrand's?",
    cost=costs.MENTION,
)
def another(c: Context, quantifier: str | None, thing: Phrase[Thing]) -> Operand:
    # "Than any" is said for "than some" and for "than every" alike.
    vague = not quantifier or typed(c).until(thing).has("'any")
    kind: Literal["one", "all", "any"] = (
        "one" if vague else "all" if quantifier == "every" else "any"
    )
    other = thing()
    require(other.facet is None, "a value is compared with things, not with their values")
    return Other(other, kind)


@OPERAND.rule("that_of? its NOUN 's?", "Which employees have a salary lower than their manager?")
def own(c: Context, noun: Phrase[Thing]) -> Operand:
    return Other(noun(), "own")


@OPERAND.rule("$function", "Which products have a price above average?")
def typical(c: Context, function: Function) -> Operand:
    require(function != "sum", "a sum is not a typical value")
    return Typical(function)


@OPERAND.rule(
    "$function FIELD? prep its NOUN",
    "Which products have a price above the average for their category?",
)
@OPERAND.rule(
    "its noun=NOUN 's? $function FIELD?",
    "Which products have a price above their category's average?",
)
def typical_of_peers(
    c: Context, function: Function, field: Phrase[Measure] | None, noun: Phrase[Thing]
) -> Operand:
    require(function != "sum", "a sum is not a typical value")
    return Typical(function, noun(), field().value if field else None)


@OPERAND.rule(
    "NOUN average", "Which products cost more than the category average?", cost=costs.UNUSUAL
)
def typical_of_kind(c: Context, noun: Phrase[Thing]) -> Operand:
    peers = noun()
    require(peers.limit == NO_LIMIT and not peers.plural, "the peers are not one plain kind")
    require(
        peers.facet is None or not is_number(c, Measure(peers, peers.facet)),
        "a number does not group peers",
    )
    return Typical("average", peers)


@OPERAND.rule("average NOUN 's?", "Which employees earn more than the average employee?")
@OPERAND.rule(
    "average TYPE 's? prep its NOUN",
    "Which employees earn more than the average employee in their city?",
)
def typical_one(c: Context, kind: Phrase[Thing], peers: Phrase[Thing] | None) -> Operand:
    among = kind()
    require(
        among.facet is None and not is_named(among) and not among.plural,
        "the average one is not of a plain kind",
    )
    return Typical("average", peers() if peers else None, among=among)


@OPERAND.rule("$factor of? OPERAND", "Which products have a price over twice the average?")
def twice_typical(c: Context, factor: str, other: Phrase[Operand]) -> Operand:
    found = other()
    return (
        replace(found, factor=Decimal(factor))
        if isinstance(found, Typical)
        else decline("only a typical value is multiplied")
    )


@TEST.rule("$compare|before OPERAND", "List the products with a price of at least 20")
def comparison(c: Context, operator: Operator, other: Phrase[Operand]) -> Test:
    return Test(operator, (other(),))


@TEST.rule("NUMBER 'to|- NUMBER", "List the products with a price of 10 to 20")
@TEST.rule(
    "'in|'within 'range 'of|'from? OPERAND until|- OPERAND",
    "List the products with a price in the range of 10-20",
)
@TEST.rule(
    "between|from OPERAND 'and|until|- OPERAND 'inclusive?",
    "List the products with a price between 10 and 20",
)
def within(c: Context, low: Phrase[Operand], high: Phrase[Operand]) -> Test:
    return Test("between", (low(), high()))


@TEST.rule(
    "VALUE $or_more",
    "List the products with a price of 20 or more",
    "!List the products with a price of 20 or newer",
)
def or_more(c: Context, value: Phrase[Value], operator: Operator) -> Test:
    found = value()
    if is_year(found.text) and typed(c).ends("older|younger"):  # older is then earlier
        operator = "<=" if operator == ">=" else ">="
    require(is_year(found.text) or not typed(c).ends("newer"), "only a year is newer")
    return Test(operator, (found,))


@TEST.rule("VALUE", "List the customers whose city is Paris")
@TEST.rule(
    "in|'at|named|from VALUE", "List the customers whose city is in Paris", cost=costs.UNUSUAL
)
def equal(c: Context, value: Phrase[Value]) -> Test:
    found = value()
    require(
        found.number is None or not typed(c).until(value).opens("in"), "'in' does not give a number"
    )
    margin = found.number is not None and typed(c).after.opens("more|higher than")
    require(not margin, "the number says by how much")
    return Test("=", (found,))


TEST.includes("WHEN", "List the orders whose due date is in March 2024")


@TEST.rule(
    "$both|either? VALUE $and|or|,|versus TEST", "List the customers whose city is Paris or Lyon"
)
def listed(
    c: Context, both: str | None, first: Phrase[Value], joiner: str, rest: Phrase[Test]
) -> Test:
    others = rest()
    require(
        others.joiner or (others.operator == "=" and isinstance(others.operands[0], Value)),
        "the rest of the list is not of values",
    )
    joiner = "both" if both == "both" else others.joiner or ("and" if joiner == "," else joiner)
    return Test("or", tests=(Test("=", (first(),)), *(others.tests or (others,))), joiner=joiner)


@TEST.rule("either? TEST $but|or be? TEST", "List the products with a price under 7 or over 40")
def joined_tests(c: Context, first: Phrase[Test], joiner: str, second: Phrase[Test]) -> Test:
    tests = first(), second()
    require(tests[0].operator != "=" or tests[1].operator != "=", "two plain values make a list")
    return Test("or" if joiner == "or" else "and", tests=tests)


@TEST.rule("do? not be? TEST", "List the customers whose city is not Paris")
def denied(c: Context, test: Phrase[Test]) -> Test:
    check_denied_once(c, test)
    return Test("not", tests=(test(),))


@TEST.rule("neither VALUE nor VALUE", "List the customers whose city is neither Paris nor Lyon")
def neither(c: Context, first: Phrase[Value], second: Phrase[Value]) -> Test:
    return Test("not", tests=(Test("or", tests=(equal(c, first), equal(c, second))),))


@TEST.rule("$sign", "List the products with a positive stock", cost=costs.UNUSUAL)
def signed(c: Context, operator: Operator) -> Test:
    return Test(operator, (number(0),))


@TEST.rule("blank", "List the customers whose phone is missing")
def blank(c: Context) -> Test:
    return Test("not", tests=(Test("exists"),))


@TEST.rule("$text letter? letter? TEXT|NAME", "List the products whose name starts with S")
def text_pattern(c: Context, operator: Operator, words: Phrase[Value]) -> Test:
    value = words()
    require(
        value.quoted or value.text.lower() not in nouns("function word") - {"a", "i"},
        "a function word is text only in quotes",
    )
    c.charge(costs.UNUSUAL * (not value.quoted and operator == "contains"))
    return Test(operator, (Value(value.text, value.span),))


@TEST.rule("$text letter? TEXT or letter? TEXT", "List the products whose name starts with S or M")
def text_patterns(
    c: Context, operator: Operator, first: Phrase[Value], second: Phrase[Value]
) -> Test:
    return Test("or", tests=(text_pattern(c, operator, first), text_pattern(c, operator, second)))


@TEST.rule(
    "have|with letter? TEXT in_it?",
    "List the products whose name has the word honey",
    "List the products with 'cha' in them",
)
def has_text(c: Context, words: Phrase[Value]) -> Test:
    marked = typed(c).until(words).ends("letter the?") or typed(c).ends("in_it")
    require(marked, "the words are not marked as text")
    return text_pattern(c, "contains", words)
