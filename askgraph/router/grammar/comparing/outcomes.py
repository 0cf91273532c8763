"""What may be asked of two sides: both, which is greater, their difference and their ratio."""

from functools import partial

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Function, Project, Query
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import is_dated, number
from askgraph.router.composing.figures import one_figure, so_many, summed
from askgraph.router.composing.limits import itself
from askgraph.router.composing.linking import bound
from askgraph.router.composing.paths import attribute_in
from askgraph.router.composing.ranking import scaled
from askgraph.router.composing.sides import across
from askgraph.router.composing.testing import beyond, tested
from askgraph.router.composing.things import each_of
from askgraph.router.composing.timelines import figure_of
from askgraph.router.grammar.categories import ASKED, FORMULA, OBJECT, QUESTION, REQUEST, TABLE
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
    Scale,
    Thing,
    head_of,
    is_named,
    leaves,
    map_leaves,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import with_limit


@FORMULA.rule(
    "difference in|of|between PAIR", "What is the difference in price between Matcha and Sencha?"
)
def difference(c: Context, both: Phrase[Pair]) -> Quantity:
    return Calculation("abs", (Calculation("-", both()),))


@FORMULA.rule("STUFF difference SIDES", "price difference between Matcha and Sencha")
def difference_of(c: Context, stuff: Phrase[Quantity], sides: Phrase[Sides]) -> Quantity:
    return difference(c, Said(c.span, lambda _: across(c, stuff(), sides)))


@FORMULA.rule("ratio of|between PAIR", "What is the ratio of customers to suppliers?")
@FORMULA.rule("PAIR ratio", "customer to supplier ratio")
def ratio(c: Context, both: Phrase[Pair]) -> Quantity:
    return Calculation("/", both())


@FORMULA.rule("NAMED 'per NAMED", "lamps: Red per Green", cost=costs.UNUSUAL)
def so_many_for_each(c: Context, first: Phrase[Thing], second: Phrase[Thing]) -> Quantity:
    """ "Dogs per cat": two values of one column."""
    kinds = first(), second()
    columns = {(x.type, attribute_in(x)) for x in kinds}
    require(len(columns) == 1 and kinds[0] != kinds[1], "they are no two values of one column")
    require(not any(map(is_named, kinds)), "one named thing is not counted")
    return Calculation("/", tuple(so_many(c, each) for each in kinds))


@FORMULA.rule(
    "FIELD? difference between GREATEST 'and GREATEST NOUN",
    "price gap between the cheapest and the most expensive product",
)
def between_ends(
    c: Context, field: Phrase[Measure] | None, first: Phrase[Scale], second: Phrase[Scale],
    noun: Phrase[Thing],
) -> Quantity:  # fmt: skip
    thing, one, other = noun(), first(), second()
    require(one == other._replace(rising=not other.rising), "they are no two ends of one scale")
    require(thing.facet is None and not thing.limit.ranking, "they are no plain rows")
    measure, _ = c.pick(scaled(c, head_of(thing), one))
    require(
        not (measure.path or is_dated(c, measure)), "the adjective measures no amount of theirs"
    )
    require(not field or field().value == measure.value, "the gap is in something else")
    ends: tuple[Function, ...] = ("maximum", "minimum")
    return Calculation("-", tuple(Measure(thing, measure.value, end) for end in ends))


@ASKED.rule(
    "by? how_many|what $percent|'times? EXCESS $in_percent?",
    "How many more customers are there than suppliers?",
    "What percent higher was German revenue in 2024 than in 2025?",
    "How many times more orders were there in 2024 than in 2025?",
)
def by_how_much(c: Context, unit: str | None, excess: Phrase[Pair], percent: str | None) -> Request:
    require(unit or not typed(c).opens("by? what"), "'what' asks for no amount")
    greater, less = excess()
    gap = Calculation("-", (greater, less))
    if unit == "times":
        return figure(c, Calculation("/", (greater, less)))
    if unit or percent:  # of the side that follows "than"
        fewer = typed(c, excess).has("less|fewer|lower|smaller|shorter|worse")
        require(fewer or typed(c, excess).has("more|higher"), "it is unclear which is the base")
        return figure(c, Calculation("percent", (gap, greater if fewer else less)))
    return figure(c, gap)


@QUESTION.rule("aux there? EXCESS", "Were there more orders in 2025 than in 2024?")
@QUESTION.rule("ours EXCESS", "Do we have more customers than suppliers?")
def whether_greater(c: Context, excess: Phrase[Pair]) -> Query:
    sides = tuple(sets.closed(c, settled(each)) for each in excess())
    return Project(None, (Apply(">", sides),))


@OBJECT.rule(
    "EXCESS",
    "Which customers had more orders in 2025 than in 2024?",
    "Which customers have more late orders than unshipped orders?",
)
def having_more(c: Context, head: Head, excess: Phrase[Pair]) -> Limit:
    require(typed(c).opens("more|higher"), "it is a clause of its own")
    both = excess()
    named = [x for side in both for x in leaves(side) if is_named(x.thing)]
    require(not named, "a name is another head, and no side of this one")
    return tested(c, head, Calculation("-", both), beyond("+", number(0)))


@TABLE.rule(
    "how? aux? 'compare? PAIR",
    "German revenue versus French revenue",
    "How do orders in 2025 compare to 2024?",
    "late vs unshipped orders",
    cost=costs.LOOSE,
)
def side_by_side(c: Context, both: Phrase[Pair]) -> Request:
    words = typed(c)
    require(
        words.has("versus|'compare") or words.has("'with 'and 'without"),
        "nothing sets them against each other",
    )
    require(words.opens("how") == words.opens("how? aux"), "it is no question of how")
    columns = tuple(map_leaves(each, partial(_over_its_dates, c)) for each in both())
    every = [leaf for each in columns for leaf in leaves(each)]
    require(all(x.function or x.implied or is_named(x.thing) for x in every), "a side is no figure")
    return Request(Thing(c.schema.types[0].name, spoken=False), columns)


def _over_its_dates(c: Context, leaf: Measure) -> Quantity:
    """ "Brent vs Dubai in 2020" are two averages, where each is given for every date."""
    series = c.schema.by_name[leaf.thing.type].series and "chart" not in c.setting.floats
    return one_figure(c, leaf) if series and figure_of(c, leaf) in ("reading", "rate") else leaf


def _one_by_one(leaf: Measure) -> Measure:
    limit = leaf.thing.limit
    conditions = tuple(replace(x, joiner="versus") if x.parts else x for x in limit.conditions)
    return with_limit(leaf, replace(limit, conditions=conditions))


@REQUEST.rule("'compare STUFF", "Compare the revenue of Germany and France", "!Compare the revenue")
def compared(c: Context, stuff: Phrase[Quantity]) -> Request:
    quantity = one_figure(c, map_leaves(summed(c, stuff()), _one_by_one))
    first = next(leaves(quantity), None) or decline("a constant has no sides")
    require(
        first.thing.limit.splits or any(each.parts for each in first.thing.limit.conditions),
        "nothing is named to compare",
    )
    return Request(
        Thing(first.thing.type, spoken=False),
        (
            map_leaves(
                quantity,
                lambda x: replace(x, path=() if x.thing.type == first.thing.type else None),
            ),
        ),
    )


@REQUEST.rule("'compare|put? THING by|in|for STUFF", "Sencha versus Matcha on price")
@ASKED.rule("how aux THING 'compare by|in|for STUFF", "How do Sencha and Matcha compare in price?")
def compared_on(c: Context, things: Phrase[Thing], stuff: Phrase[Quantity]) -> Request:
    thing = each_of(things())
    joiners = {each.joiner for each in thing.limit.conditions if not each.path}
    compares = typed(c).has("'compare") or typed(c).whole.has("side 'by side")
    require(
        "versus" in joiners or ("and" in joiners and compares),
        "nothing sets the things against each other",
    )
    column = bound(c, head_of(thing), summed(c, stuff()))
    return Request(thing, (itself(thing), column))
