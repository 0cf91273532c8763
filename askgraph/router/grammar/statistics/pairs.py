"""Statistics of two numbers of each row: correlations and weighted averages."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Plan
from askgraph.router.composing.attributes import is_number
from askgraph.router.composing.conditions import attribute_of, exists
from askgraph.router.composing.limits import narrowed
from askgraph.router.grammar.amounts.functions import in_one_row
from askgraph.router.grammar.categories import AMOUNT, ASKED
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import Calculation, Measure, Quantity, Request, leaves, where
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def _side_by_side(
    c: Context, first: Phrase[Measure], second: Phrase[Measure]
) -> tuple[Measure, Plan, Plan]:
    """The rows that have both numbers, as a measure of their product, and each number."""
    fields = tuple(replace(each(), implied=None) for each in (first, second))
    require(all(is_number(c, x) and not x.function for x in fields), "both must be plain numbers")
    require(not any(x.thing.limit.splits for x in fields), "a number of each row is not split")
    both = in_one_row(c, Calculation("*", fields))
    one, other = both.value.operands if isinstance(both.value, Apply) else decline("it is no pair")
    require(one != other, "the two numbers are the same")
    return both, one, other


@AMOUNT.rule(
    "correlation|correlating between|'of|'for? FIELD 'and|with|'to|versus FIELD",
    "What is the correlation between list price and stock?",
    "Is there a correlation between list price and stock?",
    "How correlated are list price and stock?",
    "Correlate list price with stock",
    "!What is the correlation between list price and category?",
)
@AMOUNT.rule("FIELD 'and|versus|'to? FIELD correlation", "list price vs stock correlation")
@AMOUNT.rule(
    "'how? strongly? be|do FIELD correlated with|'to FIELD", "Is list price correlated with stock?"
)
@AMOUNT.rule(
    "'how? strongly? be|do FIELD 'and FIELD correlated", "Are list price and stock correlated?"
)
def correlation(c: Context, first: Phrase[Measure], second: Phrase[Measure]) -> Quantity:
    both, one, other = _side_by_side(c, first, second)
    if typed(c).opens("be|do"):
        message = "Pearson's coefficient runs from -1 to 1. Near 0, there is no linear relation."
        c.mark(Remark("correlation", message))
    return replace(both, value=one, against=other, function="correlation")


@ASKED.rule(
    "ASKED .|and ask|what? be? coefficient",
    "Is list price correlated with stock? Give me the coefficient",
)
def with_coefficient(c: Context, asked: Phrase[Request]) -> Request:
    request = asked()
    functions = {leaf.function for leaf in leaves(request.columns[-1])}
    require(functions == {"correlation"}, "only a correlation has a coefficient")
    return request


@AMOUNT.rule(
    "average|weighted_average? 'of? FIELD weighted FIELD",
    "What is the average list price weighted by stock?",
    "list price weighted by stock",
)
@AMOUNT.rule("weighted_average FIELD by|with FIELD", "weighted average list price by stock")
@AMOUNT.rule("weight=FIELD weighted_average value=FIELD", "stock-weighted average list price")
def weighted(c: Context, value: Phrase[Measure], weight: Phrase[Measure]) -> Quantity:
    """A row that lacks the value has no weight either."""
    both, number, amount = _side_by_side(c, value, weight)
    name = attribute_of(number)
    if not (name and c.world.lookup.is_filled(both.thing.type, name)):
        both = narrowed(c, both, where(exists(number)))
    total = replace(both, function="sum")
    return Calculation("/", (total, replace(total, value=amount)))
