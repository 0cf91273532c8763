"""Words that are a part of many values, and numbers that stand before a noun with their unit."""

from askgraph.english.lists import listed
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Get
from askgraph.router.composing.attributes import attribute, is_in_unit, is_number
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import limited
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import NOUN, PREFIX
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark, Taken
from askgraph.router.meaning.values import Head, Limit, Measure, Test, Thing, Value, where
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@NOUN.rule("NAME NOUN", "List the Honey products")
def sharing_a_word(c: Context, words: Phrase[Value], noun: Phrase[Thing]) -> Thing:
    """Before a plural, a word of several names is all of them, and no choice of one."""
    value = words()
    require(value.short and typed(c, noun).is_plural, "it is a whole value, or one thing is meant")
    thing = noun()
    columns = [match.attribute for match, _ in value.matches if match.type == thing.type]
    several = [name for name in dict.fromkeys(columns) if columns.count(name) > 1]
    return limited(
        c, thing, _containing(c, thing.type, c.choose(several, "just one has it"), value)
    )


@NOUN.rule("NAME ATTRIBUTE", "How many products have a Honey name?")
def in_that_column(c: Context, words: Phrase[Value], field: Phrase[Measure]) -> Thing:
    """ "Gas heating" is every heating that has the word."""
    value, measure = words(), field()
    here = measure.thing.type, attribute_of(measure.value) or ""
    require(value.short and not measure.thing.plural, "it is a whole value")
    require(sum(match[:2] == here for match, _ in value.matches) > 1, "just one has it")
    return Thing(here[0], _containing(c, *here, value), spoken=False)


def _containing(c: Context, owner: str, column: str, value: Value) -> Limit:
    label = c.schema.attribute(owner, column).label
    c.mark(Taken(value.span, f"a part of the {label}"))
    c.mark(Remark("synonym", f"{value.text!r} was taken to mean every {label} that contains it."))
    return where(Apply("contains", (Get(THIS, column), Const((value.text,)))))


@PREFIX.rule("NUMBER UNIT", "How many 3 kg products are there?", cost=costs.UNUSUAL)
def of_that_size(c: Context, head: Head, digits: Phrase[Value], unit: Phrase[str]) -> Limit:
    require(head.spoken and not typed(c, unit).is_plural, "a unit before a noun is singular")
    every = (attribute(head.type, x.name, ()) for x in c.schema.by_name[head.type].attributes)
    numbers, word = [x for x in every if is_number(c, x)], unit()
    stated = [x for x in numbers if is_in_unit(c, x, word)]
    spans = [
        x
        for x in numbers
        if c.world.words(head.type, attribute_of(x.value) or "") <= listed("grammar", "term")
    ]
    timed = word in ("day", "week", "month", "year")
    measure = c.choose(stated or spans * timed, "nothing is measured in that unit")
    require(not c.world.is_dated(head.type, attribute_of(measure.value) or ""), "it is a date")
    return tested(c, head, measure, Test("=", (replace(digits(), unit=word if stated else None),)))
