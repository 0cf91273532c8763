"""Questions that ask when, or for which of several, a figure was at its highest or lowest."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Get
from askgraph.router.composing.attributes import adds_up, counted, is_dated, is_number
from askgraph.router.composing.figures import applied, one_figure, summed
from askgraph.router.composing.frame import ranked_within
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import date_of
from askgraph.router.composing.paths import way
from askgraph.router.composing.ranking import ranked
from askgraph.router.composing.sheets import figures_of_sheet
from askgraph.router.composing.testing import in_time
from askgraph.router.composing.things import each_of
from askgraph.router.grammar.categories import ASKED, COMPLEMENT, THING
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, end_of
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Test,
    Thing,
    head_of,
    leaves,
    map_leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


@ASKED.rule(
    "prep? 'when|what noun=NOUN? aux its? STUFF be? $peak|extreme SLOTS?",
    "In which month did orders peak in 2024?",
    "When did German revenue peak?",
    "When was freight highest in Germany in 2024?",
)
def at_its_peak(
    c: Context,
    stuff: Phrase[Quantity],
    end: str,
    slots: Phrase[Limit] | None,
    noun: Phrase[Thing] | None,
) -> Request:
    require(typed(c).opens("'when") != bool(noun), '"which" needs a noun, and "when" takes none')
    require(not typed(c).has("best|worst"), "the best is not always the most")
    quantity = applied(c, stuff(), slots) if slots else stuff()
    first = next(leaves(quantity), None) or decline("a constant has no peak")
    require(
        all(is_number(c, x) and not is_dated(c, x) for x in leaves(quantity)), "it is no figure"
    )
    require(
        first.value or first.thing.spoken or len(figures_of_sheet(c)) != 1,
        "it stands for the figure",
    )
    return asking(_highest(c, noun() if noun else _dates(c, first.thing), quantity, end))


@ASKED.rule("'when be AMOUNT", "metals: When was the highest Gold price?", cost=costs.UNUSUAL)
def when_the_extreme(c: Context, amount: Phrase[Quantity]) -> Request:
    figure = amount()
    if not isinstance(figure, Measure) or figure.function not in ("maximum", "minimum"):
        decline("it is no extreme")
    require(is_number(c, figure) and not is_dated(c, figure), "it is no figure")
    require(not figure.thing.limit.splits and not figure.thing.spoken, "it is not one row's")
    end = "+" if figure.function == "maximum" else "-"
    return asking(_highest(c, _dates(c, figure.thing), figure, end))


@ASKED.rule(
    "'where aux there|we? have|make|get? $most|extreme STUFF", "lamps: Where are the most lamps?"
)
@ASKED.rule("'where be stuff=STUFF end=peak|extreme", "lamps: Where is the average price highest?")
def in_which_place(c: Context, end: str, stuff: Phrase[Quantity]) -> Request:
    require(not typed(c).has("best|worst"), "the best is not always the most")
    quantity = stuff()
    first = next(leaves(quantity), None) or decline("a constant has no place")
    require(first.function or adds_up(c, first) or first.implied, "it asks where one thing is")
    own = c.schema.by_name[first.thing.type]
    places = [
        x.name for x in own.attributes if c.world.is_place(own.name, x.name) and x.kind == "text"
    ]
    among = Thing(own.name, facet=Get(THIS, c.choose(places, "the events have no place")))
    return asking(_highest(c, among, quantity, end))


def _dates(c: Context, events: Thing) -> Thing:
    """The dates of the events, as finely as the data has them, but no finer than days."""
    path, column = date_of(c, Head(events.type, spoken=False))
    owner, date = end_of(path, events.type), Get(THIS, column)
    is_year = c.schema.attribute(owner, column).kind == "number"
    return Thing(owner, facet=date if is_year else Apply("day", (date,)))


def _highest(c: Context, among: Thing, quantity: Quantity, end: str) -> Thing:
    if all(x.function is None and adds_up(c, x) for x in leaves(quantity)):
        quantity = summed(c, quantity)
    thing = limited(c, among, ranked(c, head_of(among), quantity, end == "+"))
    return ranked_within(c, thing, Said(c.span, lambda _: NO_LIMIT))


@ASKED.rule("be its? STUFF $higher prep? THING SLOTS?", "Is revenue higher in Germany or France?")
@ASKED.rule(
    "ours? sign=more|higher stuff=STUFF prep? rivals=THING slots=SLOTS?",
    "Are there more customers in France or Germany?",
    "Do we have more orders in 2024 or 2025?",
    "higher price: Sencha or Matcha?",
)
@ASKED.rule(
    "be rivals=THING sign=higher by|'in|'for stuff=STUFF slots=SLOTS?",
    "Is Sencha or Matcha higher in price?",
)
@ASKED.rule(
    "what be sign=higher rivals=THING stuff=STUFF slots=SLOTS?",
    "Which is higher, German or French revenue?",
)
def higher_for_which(
    c: Context,
    stuff: Phrase[Quantity],
    sign: str,
    rivals: Phrase[Thing],
    slots: Phrase[Limit] | None,
) -> Request:
    require(not typed(c).has("better|worse"), "the better is not always the more")
    named = rivals()
    among = each_of(named)
    require(
        any(x.joiner == "or" and not x.path for x in among.limit.conditions), "no choice is given"
    )
    quantity = applied(c, stuff(), slots) if slots else stuff()
    quantity = map_leaves(
        quantity, lambda x: replace(x, path=back(way(c, head_of(x.thing), named)))
    )
    return asking(_highest(c, among, one_figure(c, quantity) if among.facet else quantity, sign))


@THING.rule("WHEN", "2024 or 2025, which had more orders?", cost=costs.RARE)
def periods(c: Context, when: Phrase[Test]) -> Thing:
    """Periods to choose among, or to set side by side."""
    test = when()
    require(test.joiner in ("or", "versus"), "one period is no choice")
    owner = c.choose([x.name for x in c.schema.types if c.world.dates(x.name)])
    (condition,) = in_time(c, Head(owner, spoken=False), test).conditions
    require(condition.key and not condition.path, "the periods are of unlike lengths")
    return Thing(owner, Limit((condition,)), facet=condition.key, plural=True)


@COMPLEMENT.rule("$commoner", "Which is more common, Tea or Coffee?")
def commoner(c: Context, head: Head, sign: str) -> Limit:
    require(head.grouped, "only values are common or rare")
    return ranked(c, head, replace(counted(Thing(head.type)), path=()), sign == "+")
