"""Columns of numbers that are spoken of by what was scored or undergone."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns
from askgraph.frozen import replace
from askgraph.router.composing.attributes import attribute, is_dated, is_number, number
from askgraph.router.composing.figures import applied
from askgraph.router.composing.ranking import taught_measure
from askgraph.router.composing.testing import beyond, tested
from askgraph.router.grammar.categories import ARGUMENT, ASKED, FIELD, PREDICATE
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Taken
from askgraph.router.meaning.values import Calculation, Head, Limit, Measure, Request, Test, Value
from askgraph.router.meaning.world import World
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def _has_a_margin(world: World) -> bool:
    return any(name in nouns("margin") for _, name in world.definitions)


@FIELD.rule(
    "marks 'on|'in|'for ATTRIBUTE", "trainees: highest score on the essay", cost=costs.UNUSUAL
)
def mark_in(c: Context, field: Phrase[Measure]) -> Measure:
    measure = field()
    require(is_number(c, measure) and not is_dated(c, measure), "it holds no marks")
    first = singular(typed(c).words[0])
    require(not c.world.names_an_attribute(first), "the data has marks of its own")
    return measure


@PREDICATE.rule(
    "aux? scored TEST 'on|'in ATTRIBUTE",
    "trainees: How many scored above 90 on the essay?",
    cost=costs.UNUSUAL,
)
def scored(c: Context, head: Head, test: Phrase[Test], field: Phrase[Measure]) -> Limit:
    require(not head.link, "the head has a preposition")
    return tested(c, head, mark_in(c, field), test())


@PREDICATE.rule(
    "aux? scored|do $higher 'on|'in ATTRIBUTE than 'on|'in? ATTRIBUTE",
    "trainees: How many did better on the oral than the essay?",
    cost=costs.UNUSUAL,
)
def scored_more(
    c: Context, head: Head, sign: str, first: Phrase[Measure], second: Phrase[Measure]
) -> Limit:
    marks = mark_in(c, first), mark_in(c, second)
    require(not head.link and marks[0] != marks[1], "there are not two marks")
    return tested(c, head, Calculation("-", marks), beyond(sign, number(0)))


@ASKED.rule(
    "'how many 'people be|got? TEXT SLOTS?",
    "wrecks: How many people were rescued in 2023?",
    cost=costs.UNUSUAL,
)
def people_so_treated(c: Context, word: Phrase[Value], slots: Phrase[Limit] | None) -> Request:
    """A column such as `total_injured` says how many there were for each row."""
    done = typed(c, word).words[0]
    columns = [
        (entity.name, each)
        for entity in c.schema.types
        for each in entity.attributes
        if each.kind == "number" and len(words := each.label.split()) > 1 and words[-1] == done
        if singular(words[-2]) in nouns("person") | listed("grammar", "head_count")
    ]
    owner, column = c.choose(columns, "no column counts such people")
    c.mark(Taken(word.span, f"the attribute {column.label}"))
    total = replace(attribute(owner, column.name), function="sum")
    return figure(c, applied(c, total, slots) if slots else total)


@ARGUMENT.rule(
    "'by TEST ATTRIBUTE?",
    "Otters_season: How many games did they win by more than 1 goal?",
    needs=_has_a_margin,
)
def by_a_margin(c: Context, head: Head, test: Phrase[Test], unit: Phrase[Measure] | None) -> Limit:
    require(head.frame and head.frame.state, "the verb tells of no outcome")
    require(not unit or singular(typed(c, unit).words[-1]) in nouns("scored"), "it is not scored")
    name = c.choose([x for x in sorted(nouns("margin")) if (head.type, x) in c.world.definitions])
    return tested(c, head, taught_measure(c, head.type, name), test())
