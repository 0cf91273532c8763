"""Questions that ask for a difference, a change or a share."""

from askgraph.frozen import replace
from askgraph.router.composing.attributes import is_number
from askgraph.router.composing.clauses import amounts
from askgraph.router.composing.figures import applied, summed
from askgraph.router.composing.ranking import scaled
from askgraph.router.composing.sides import pair, share
from askgraph.router.grammar.amounts.shares import share_of_thing
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.comparing.changes import change_against, changed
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
    Test,
    Thing,
    Verb,
    head_of,
    is_named,
    leaves,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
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


def gap(c: Context, sign: str, sides: tuple[Quantity, Quantity]) -> Request:
    return figure(c, Calculation("-", sides if sign == "+" else sides[::-1]))


@ASKED.rule(
    "by? how_many $more STUFF PREDICATE? SIDE than aux? we? aux? SIDE LIMIT?",
    "How much more revenue did we make in Germany than in France in 2024?",
)
def how_much_more(
    c: Context, sign: str, stuff: Phrase[Quantity], predicate: Phrase[Limit] | None,
    first: Phrase[Limit], second: Phrase[Limit], both: Phrase[Limit] | None,
) -> Request:  # fmt: skip
    quantity = summed(c, stuff(), always=True)
    for modifier in filter(None, (predicate, both)):
        quantity = applied(c, quantity, modifier)
    return gap(c, sign, pair(c, quantity, first, second))


@ASKED.rule(
    "by? how_many $more STUFF aux SIDE VERB ADJUNCT? than SIDE aux? LIMIT?",
    "How many more orders did Reyl handle than Ferrand?",
    "!How many more orders did Reyl ship than Ferrand?",
)
def how_many_more_done(
    c: Context, sign: str, stuff: Phrase[Quantity], first: Phrase[Limit], word: Phrase[Verb],
    adjunct: Phrase[Limit] | None, second: Phrase[Limit], both: Phrase[Limit] | None,
) -> Request:  # fmt: skip
    quantity, frame = summed(c, stuff(), always=True), word().frame
    # The verb is not read further, so it must say no more than that these things happened.
    own = all(leaf.thing.type == frame.event for leaf in leaves(quantity))
    whole = (frame.taught or frame.entire) and not frame.state
    dated = frame.date not in (None, c.schema.by_name[frame.event].date) if frame.event else False
    require(
        frame.event is None or (own and whole and not dated),
        "the verb says more than that these things happened",
    )
    for modifier in filter(None, (adjunct, both)):
        quantity = applied(c, quantity, modifier)
    return gap(c, sign, pair(c, quantity, first, second))


@ASKED.rule(
    "by? how_many $higher|more be AMOUNT SIDE than that_of|'that? SIDE 's? LIMIT?",
    "How much higher was revenue in Germany than in France?",
)
@ASKED.rule(
    "by? how_many $higher|more be SIDE 's amount=AMOUNT than SIDE 's LIMIT?",
    "How much higher is Reyl's salary than Ferrand's?",
)
def how_much_higher(
    c: Context,
    sign: str,
    amount: Phrase[Quantity],
    first: Phrase[Limit],
    second: Phrase[Limit],
    both: Phrase[Limit] | None,
) -> Request:
    return gap(c, sign, pair(c, applied(c, amount(), both) if both else amount(), first, second))


@ASKED.rule(
    "by? how_many $higher|more be AMOUNT than AMOUNT",
    "How much higher is the price of Matcha than the price of Sencha?",
)
@ASKED.rule(
    "how_many $more STUFF be there? than STUFF", "How many more customers are there than suppliers?"
)
@ASKED.rule(
    "how_many $more STUFF than STUFF be there", "How many more customers than suppliers are there?"
)
def how_much_above(
    c: Context, sign: str, first: Phrase[Quantity], second: Phrase[Quantity]
) -> Request:
    return gap(c, sign, (summed(c, first()), summed(c, second())))


@ASKED.rule(
    "by? how_many $more aux SIDE VERB us? than SIDE aux? LIMIT?",
    "How much more does Reyl earn than Ferrand?",
)
def how_much_more_done(
    c: Context, sign: str, first: Phrase[Limit], word: Phrase[Verb], second: Phrase[Limit],
    both: Phrase[Limit] | None,
) -> Request:  # fmt: skip
    frame = word().frame
    measure = c.choose(
        amounts(
            c, Head(frame.event or decline("a light verb has no amount"), spoken=False, frame=frame)
        )
    )
    require(not frame.state, "a state has no amount")
    quantity = summed(c, replace(measure, path=None), always=True)
    return gap(c, sign, pair(c, applied(c, quantity, both) if both else quantity, first, second))


@ASKED.rule(
    "how_many GREATER be THING than THING",
    "How much cheaper is Sencha than Matcha?",
    "!How much cheaper is Sencha than Reyl?",
)
def how_much_adjective(
    c: Context, adjective: Phrase[Scale], first: Phrase[Thing], second: Phrase[Thing]
) -> Request:
    one, other = first(), second()
    require(
        one.type == other.type and is_named(one) and is_named(other),
        "two named things of one type are compared",
    )
    measure, rising = c.pick(scaled(c, head_of(one), adjective()))
    require(
        not measure.path and is_number(c, measure), "the adjective measures no number of theirs"
    )
    return gap(
        c, "+" if rising else "-", (replace(measure, thing=one), replace(measure, thing=other))
    )


def _change(sign: str, percent: str | None) -> str:
    """The kind of `change` that a verb of the class `grow` asks for."""
    if percent:
        return "growth" if sign == "+" else "shrink"
    return "-" if sign == "+" else "fall"


@ASKED.rule(
    "by? how_many|what|how $percent? aux STUFF $grow $in_percent?"
    " from|between SIDE until|'and SIDE $in_percent?",
    "By what percent did German revenue grow from 2024 to 2025?",
)
def how_much_grown(
    c: Context,
    percent: str | None,
    stuff: Phrase[Quantity],
    sign: str,
    early: str | None,
    old: Phrase[Limit],
    new: Phrase[Limit],
    unit: str | None,
) -> Request:
    return figure(c, changed(c, _change(sign, percent or unit or early), stuff(), old, new))


@ASKED.rule(
    "by? how_many|what|how $percent? aux STUFF $grow"
    " WHEN versus|over|from WHEN|EARLIER $in_percent?",
    "How much did German revenue grow in 2025 compared to 2024?",
)
@ASKED.rule(
    "by? how_many|how aux new=WHEN 's? stuff=STUFF sign=grow"
    " versus|over|from old=WHEN|EARLIER unit=in_percent?",
    "How did last month's orders change from the month before?",
)
def how_much_grown_against(
    c: Context,
    percent: str | None,
    stuff: Phrase[Quantity],
    sign: str,
    new: Phrase[Test],
    old: Phrase[Test],
    unit: str | None,
) -> Request:
    return figure(c, change_against(c, _change(sign, percent or unit), stuff, new, old))


@ASKED.rule(
    "ASKED in_percent",
    "What share of orders were late, in percent?",
    "!number of orders in percent",
)
def in_percent(c: Context, asked: Phrase[Request]) -> Request:
    request = asked()
    last = request.columns[-1]
    ranked_by = request.subject.limit.ranking.by if request.subject.limit.ranking else None
    if any(getattr(each, "operator", "") in ("percent", "growth") for each in (last, ranked_by)):
        return request
    if len(request.columns) > 1 or not isinstance(last, Measure) or not last.thing.limit.splits:
        decline("only one figure with a split can be put in percent")
    c.charge(costs.UNUSUAL)
    splits = last.thing.limit.splits
    return figure(
        c, share(c, with_limit(last, replace(last.thing.limit, splits=())), Limit(splits=splits))
    )
