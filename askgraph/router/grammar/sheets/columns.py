"""Talk of columns and their cells: "the values in the price column", "missing ages", "size mix"."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Function, Get, Query
from askgraph.reasoning.algebra.shapes import ORDERINGS
from askgraph.router.composing.attributes import (
    adds_up,
    counted,
    is_measurement,
    is_number,
    is_unique,
    number,
    totalled,
)
from askgraph.router.composing.figures import applied, summed
from askgraph.router.composing.limits import alone, limited, narrowed
from askgraph.router.composing.ranking import count_of, ranked
from askgraph.router.composing.sheets import the_rows
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import AMOUNT, ASKED, FIELD, LIMIT, NOUN, QUESTION
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.questions.yes_no import is_there
from askgraph.router.grammar.requests.tables import restricted
from askgraph.router.grammar.things.nouns import kind_of_value
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Split,
    Test,
    Thing,
    Value,
    bare,
    head_of,
    leaves,
    negated,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking

FIELD.includes("ATTRIBUTE column", "What is the average of the salary column?")
FIELD.includes(
    "cells 'in|'for FIELD", "What is the highest value in the salary column?", cost=costs.UNUSUAL
)


@FIELD.rule("column ATTRIBUTE", "What is the average of the column salary?")
def column_called(c: Context, field: Phrase[Measure]) -> Measure:
    require(not typed(c).before.ends("most"), "it says how much the values vary")
    return field()


@ASKED.rule(
    "ASKED ,|and? skipping blank|blanks cells? FIELD?",
    "lamps: number of lamps by watts, skip blanks",
)
def without_blanks(c: Context, asked: Phrase[Request], field: Phrase[Measure] | None) -> Request:
    """With no column named, it is those that the figure is split by. A figure skips its own."""
    request = asked()
    figures = [leaf for each in request.columns for leaf in leaves(each)]
    splits = [
        x for thing in (request.subject, *(y.thing for y in figures)) for x in thing.limit.splits
    ]
    keys = {x.key.facet for x in splits if not x.path}
    require(field or (keys and None not in keys and len(keys) == 1), "no one column is meant")
    own = field() if field else Measure(bare(request.subject), keys.pop())
    return restricted(c, request, Said(c.span, lambda head: tested(c, head, own, Test("exists"))))


@NOUN.rule(
    "blank|filled cells? 'in|'for|'of? FIELD",
    "lamps: How many non-null watts values?",
    "lamps: How many missing values in the watts column?",
    cost=costs.UNUSUAL,
)
@NOUN.rule("blanks 'in|'for FIELD", "lamps: How many blanks in watts?")
def blank_cells(c: Context, field: Phrase[Measure]) -> Thing:
    """Each stands for its row."""
    require(not typed(c).before.ends("have|be|with"), "the blank is said of another noun")
    measure = field()
    require(measure.function is None and not measure.generic, "it is no column")
    rows = replace(measure.thing, spoken=True, plural=True)
    if typed(c).opens("filled") and typed(c).before.ends("distinct"):
        return replace(rows, facet=measure.value)
    test = Test("exists") if typed(c).opens("filled") else Test("not", tests=(Test("exists"),))
    own = replace(measure, thing=bare(rows), implied=None, path=())
    return limited(c, rows, tested(c, head_of(rows), own, test))


@NOUN.rule("$top|extreme NUMBER FIELD", "top 3 list prices")
@NOUN.rule("digits=NUMBER end=extreme field=FIELD", "the 2 lowest salaries")
def extreme_cells(c: Context, end: str, digits: Phrase[Value], field: Phrase[Measure]) -> Thing:
    """The rows that hold the highest values of a measurement."""
    measure = field()
    require(measure.function is None and is_number(c, measure), "it is no column of numbers")
    require(
        is_measurement(c, replace(measure.thing, facet=measure.value)) or adds_up(c, measure),
        "it is a grade",
    )
    require(not measure.implied or isinstance(measure.value, Get), "it is a total")
    require(not c.is_followed_by("TYPE", "ATTRIBUTE", "'of"), "it goes on to say whose they are")
    rows = replace(measure.thing, spoken=True, plural=True)
    own = replace(measure, thing=bare(rows), implied=None, path=())
    limit = ranked(c, head_of(rows), own, end == "+")
    ranking = replace(limit.ranking or decline("it does not rank"), count=count_of(digits()))
    return limited(c, rows, replace(limit, ranking=ranking))


@AMOUNT.rule("$function $top|extreme NUMBER FIELD", "What is the average of the top 3 list prices?")
@AMOUNT.rule(
    "$function digits=NUMBER end=extreme field=FIELD", "What is the sum of the 2 lowest salaries?"
)
def of_extreme_cells(
    c: Context, function: Function, end: str, digits: Phrase[Value], field: Phrase[Measure]
) -> Quantity:
    rows = extreme_cells(c, end, digits, field)
    by = rows.limit.ranking.by if rows.limit.ranking else None
    values = by.value if isinstance(by, Measure) else decline("it ranks by no column")
    return totalled(c, function, Measure(rows, values), c.span)


@AMOUNT.rule("NOUN mix", "segment mix")
@AMOUNT.rule("mix 'of NOUN", "distribution of segments")
def mix(c: Context, noun: Phrase[Thing]) -> Quantity:
    """How many rows have each value."""
    kind = noun()
    require(kind.facet is not None and not is_unique(c, kind), "it is no value that rows share")
    own = Measure(kind, kind.facet)
    require(not is_measurement(c, kind) and not adds_up(c, own), "it is an amount")
    rows = Thing(kind.type, kind.limit, plural=True)
    return narrowed(c, counted(rows), Limit(splits=(Split((), bare(kind)),)))


@AMOUNT.rule("STUFF? mix per KEYS", "German revenue breakdown by year", cost=costs.MENTION)
@AMOUNT.rule("mix 'of STUFF per KEYS", "distribution of orders by currency")
@AMOUNT.rule(
    "break|split STUFF down? per KEYS with? count?",
    "Break the orders down by employee, with counts",
    "Break German revenue down by year",
    "!Break the segments down by country",
)
def mix_by(c: Context, stuff: Phrase[Quantity] | None, keys: Phrase[Limit]) -> Quantity:
    require(
        stuff or (not c.is_followed_by("'of") and not typed(c).before.has("'of")), "it has a figure"
    )
    quantity = stuff() if stuff else counted(the_rows(c))
    for leaf in leaves(quantity):
        require(leaf.function or leaf.implied or adds_up(c, leaf), "it has no total to divide")
        require(leaf.thing.facet is None, "values are counted by their rows")
    return applied(c, summed(c, quantity), keys)


@LIMIT.rule("TEST FIELD", "lamps: shops under 20 watts", cost=costs.LOOSE)
def so_much(c: Context, head: Head, test: Phrase[Test], field: Phrase[Measure]) -> Limit:
    found = test()
    numbers = all(isinstance(x, Value) and x.number is not None for x in found.operands)
    require(numbers and found.operator in (*ORDERINGS, "between"), "it is no bound")
    return tested(c, head, field(), found)


@NOUN.rule("non NOUN", "How many non-wholesalers are there?", cost=costs.MENTION)
def the_others(c: Context, noun: Phrase[Thing]) -> Thing:
    thing = noun()
    require(len(thing.limit.conditions) == 1 and thing.facet is None, "it is no one quality")
    require(len(typed(c, noun).words) == 1 and not thing.role, "'non' goes with the first word")
    return replace(thing, limit=negated(alone(thing.limit)))


@ASKED.rule(
    "opening? number_of distinct cells|labels be? there? 'in|'for|'of|do FIELD have|holds?",
    "lamps: How many unique values are there in the colour column?",
)
def different_cells(c: Context, field: Phrase[Measure]) -> Request:
    return figure(c, counted(replace(kind_of_value(c, field), distinct=True)))


@QUESTION.rule(
    "do FIELD have|holds any? blank|blanks cells?",
    "lamps: Does the watts column contain any missing values?",
)
def has_blanks(c: Context, field: Phrase[Measure]) -> Query:
    require(typed(c, field).has("column"), "it may be one thing's")
    return is_there(c, Said(c.span, lambda _: blank_cells(c, field)), None)


@NOUN.rule("duplicated NOUN", "lamps: List the duplicate colours")
def duplicated(c: Context, noun: Phrase[Thing]) -> Thing:
    values = noun()
    require(values.facet is not None, "rows that are alike in every column are not found")
    rows = replace(counted(Thing(values.type)), path=())
    return limited(c, values, tested(c, head_of(values), rows, Test(">", (number(1),))))


@FIELD.rule("nonzero FIELD", "What is the lowest non-zero stock?")
def nonzero(c: Context, field: Phrase[Measure]) -> Measure:
    measure = field()
    require(is_number(c, measure) and not measure.function, "it is no column of numbers")
    own = replace(measure, thing=bare(measure.thing), implied=None, path=())
    return narrowed(c, measure, tested(c, head_of(own.thing), own, Test("!=", (number(0),))))


@ASKED.rule("opening? count 'of THING", "lamps: What is the count of the most common colour?")
def how_common(c: Context, things: Phrase[Thing]) -> Request:
    """The ranking shows its counts."""
    require(typed(c, things).has("common"), "they are not ranked by how common they are")
    values = things()
    require(values.facet and values.limit.ranking, "they are no values")
    return asking(values)
