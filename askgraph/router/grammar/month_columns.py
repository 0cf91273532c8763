"""Sheets with a column for each month, where "sales in March" are one column."""

from askgraph.frozen import replace
from askgraph.router import costs, sets
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import FIELD, OBJECT, OPERAND
from askgraph.router.meanings import Calculation, Limit, Measure, Site, Thing
from askgraph.router.periods import is_month
from askgraph.router.phrases import beyond
from askgraph.router.rules import Phrase
from askgraph.router.traits import is_number, number, tested
from askgraph.router.typed import typed


@OPERAND.rule("'that? 'in|for ATTRIBUTE", "List the visits whose Feb is lower than that in January")
def month(c: Context, field: Phrase[Measure]) -> Measure:
    require(is_month(" ".join(typed(c, field).words)))
    measure = field()
    require(is_number(c, measure))
    return measure


@FIELD.rule("THING 'in|for ATTRIBUTE", "What are the total visits in March?")
def in_month(c: Context, things: Phrase[Thing], field: Phrase[Measure]) -> Measure:
    measure, thing = month(c, field), things()
    require(thing.type == measure.thing.type and thing.spoken)
    require(thing.facet is None and thing.role is None and sets.is_plain(thing))
    return replace(
        measure, thing=replace(thing, spoken=False), implied="sum" if thing.plural else None
    )


@OBJECT.rule(
    "$more|higher FIELD than 'in|for ATTRIBUTE",
    "Which shops have more visits in March than in January?",
    cost=-costs.UNUSUAL,
)
def more_than_in(
    c: Context, site: Site, sign: str, first: Phrase[Measure], second: Phrase[Measure]
) -> Limit:
    one, other = first(), month(c, second)
    require(is_month(typed(c, first).words[-1]) and one.thing.type == other.thing.type)
    gap = Calculation("-", (one, replace(one, value=other.value)))
    return tested(c, site, gap, beyond(sign, number(0)))
