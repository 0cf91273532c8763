"""Questions that ask what share of its whole a part is."""

from askgraph.frozen import replace
from askgraph.router.composing.sides import share
from askgraph.router.grammar.amounts.shares import share_of_thing
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Limit,
    Measure,
    Quantity,
    Request,
    Thing,
    Verb,
    head_of,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.grouping import with_limit


@ASKED.rule(
    "'of|among|from STUFF what percent PREDICATE", "Of the orders in 2024, what percent were late?"
)
@ASKED.rule(
    "how_many of STUFF PREDICATE in_percent",
    "How much of German revenue came from Tea, as a percentage?",
)
@ASKED.rule("what percent of its? STUFF PREDICATE", "What percentage of orders were late?")
def what_share(c: Context, stuff: Phrase[Quantity], predicate: Phrase[Limit]) -> Request:
    whole = stuff()
    if not isinstance(whole, Measure):
        decline("a share is of one figure")
    return figure(c, share(c, whole, predicate(head_of(whole.thing))))


@ASKED.rule(
    "THING VERB for|up? what percent of STUFF",
    "French customers account for what percentage of orders?",
    "!French customers shipped what percentage of orders?",
)
def share_last(
    c: Context, things: Phrase[Thing], word: Phrase[Verb], stuff: Phrase[Quantity]
) -> Request:
    require(word().frame.event is None, "the verb says more than 'accounts for'")
    return figure(c, share_of_thing(c, things, stuff))


@ASKED.rule(
    "ASKED $in_percent|in_absolute",
    "change in the number of orders from 2024 to 2025, in absolute terms",
    "What share of orders were late, in percent?",
    "!number of orders in percent",
)
def in_percent(c: Context, asked: Phrase[Request], manner: str) -> Request:
    request = asked()
    last = request.columns[-1]
    ranked_by = request.subject.limit.ranking.by if request.subject.limit.ranking else None
    operators = {getattr(each, "operator", "") for each in (last, ranked_by)}
    if manner == "in_absolute":
        require("-" in operators and not typed(c).ends("in_currency"), "it is no difference")
        return request
    if operators & {"percent", "growth"}:
        return request
    if len(request.columns) > 1 or not isinstance(last, Measure) or not last.thing.limit.splits:
        decline("only one figure with a split can be put in percent")
    c.charge(costs.UNUSUAL)
    splits = last.thing.limit.splits
    return figure(
        c, share(c, with_limit(last, replace(last.thing.limit, splits=())), Limit(splits=splits))
    )
