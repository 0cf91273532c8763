"""A part as a percentage of its whole."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Get
from askgraph.router.composing.attributes import adds_up, counted, has_flags, is_flag
from askgraph.router.composing.conditions import exists
from askgraph.router.composing.figures import summed
from askgraph.router.composing.limits import alone, limited
from askgraph.router.composing.linking import date_of, relate
from askgraph.router.composing.sheets import the_rows
from askgraph.router.composing.sides import share
from askgraph.router.composing.testing import present
from askgraph.router.grammar.amounts.arithmetic import calculated
from askgraph.router.grammar.categories import FORMULA
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Limit,
    Measure,
    Quantity,
    Thing,
    Verb,
    head_of,
    settled,
    where,
)
from askgraph.router.mentions.sheet import is_a_sheet
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@FORMULA.rule(
    "percent of whole=FIELD that? made_up_of part=FIELD", "fares: What share of the total is tips?"
)
def column_share(c: Context, part: Phrase[Measure], whole: Phrase[Measure]) -> Quantity:
    """ "The share of the bill that is tips": one amount of the rows within another."""
    both = part(), whole()
    require(all(x.implied or adds_up(c, x) for x in both), "they are no two amounts")
    require(
        both[0].value != both[1].value and both[0].thing.type == both[1].thing.type,
        "they are not of the same rows",
    )
    own = replace(both[0], thing=limited(c, both[0].thing, both[1].thing.limit))
    return calculated(c, "percent", settled(summed(c, own)), both[1])


@FORMULA.rule("STUFF as percent of STUFF", "German freight as a percentage of German revenue")
def as_percentage(c: Context, part: Phrase[Quantity], whole: Phrase[Quantity]) -> Quantity:
    above, below = summed(c, part(), always=True), summed(c, whole(), always=True)
    if isinstance(above, Measure) and isinstance(below, Measure):
        if above.value == below.value:
            return Calculation("percent", (settled(above), settled(below)))
        if above.value is None:  # "tea as a percentage of revenue" is the revenue from tea
            require(
                not typed(c, part).opens("number_of"),
                "a count of things is no part of another amount",
            )
            return share(c, below, alone(relate(c, head_of(below.thing), above.thing)))
    return calculated(c, "percent", above, below)


def _only_dates(limit: Limit) -> bool:
    """A period is likelier said of both the part and the whole."""
    return all(each.period for each in limit.conditions) and not limit.clauses


@FORMULA.rule("percent of STUFF LIMIT", "What is the percentage of orders that are late?")
def share_in(c: Context, amount: Phrase[Quantity], part: Phrase[Limit]) -> Quantity:
    whole = amount()
    limit = (
        part(head_of(whole.thing))
        if isinstance(whole, Measure)
        else decline("a calculation has no rows to take a part of")
    )
    c.charge(costs.LOOSE * (_only_dates(limit) and not limit.splits))
    # "The share of women by team" is likelier of each team than of all the women.
    valued = isinstance(whole, Measure) and whole.value is None and whole.thing.limit.conditions
    words = typed(c, amount).words
    after = c.world.names_a_type(words[0]) and len(words) == 2  # "of tests positive"
    bare = valued and (after or not any(map(c.world.names_a_type, words)))
    c.charge(costs.LOOSE * bool(bare and limit.splits and not limit.conditions))
    return share(c, whole, limit)


@FORMULA.rule("STUFF percent LIMIT", "order share by employee")
def share_after(c: Context, amount: Phrase[Quantity], part: Phrase[Limit]) -> Quantity:
    require(
        typed(c, part).opens("per") or typed(c, part).has("'each"),
        "what follows a share is not a split",
    )
    return share_in(c, amount, part)


@FORMULA.rule("percent of PREFIX NOUN", "What is the percentage of late orders?")
def share_of_kind(c: Context, prefix: Phrase[Limit], noun: Phrase[Thing]) -> Quantity:
    thing = noun()
    limit = prefix(head_of(thing))
    require(not _only_dates(limit), "a period alone is likelier said of the whole too")
    return share(c, counted(thing), limit)


@FORMULA.rule("PREFIX 'rate|percent", "late percentage", "!2024 percentage")
def rate_of_kind(c: Context, prefix: Phrase[Limit]) -> Quantity:
    require(not c.is_followed_by("'of"), "the share is of what follows 'of'")
    thing = Thing(c.choose([each.name for each in c.schema.types]))
    limit = prefix(head_of(thing))
    require(
        limit.conditions
        and not any(each.path or each.period or each.named for each in limit.conditions),
        "the kind is not a condition on the row's own values",
    )
    return share(c, counted(thing), limit)


@FORMULA.rule("EVENT 'rate", "What is the shipment rate?", cost=costs.UNUSUAL)
def rate_of_event(c: Context, word: Phrase[Verb]) -> Quantity:
    """The share of the rows that have the event's date."""
    frame = word().frame
    rows = Thing(frame.event or decline("it is no event"))
    path, name = date_of(c, replace(head_of(rows), frame=frame))
    require(not path and not c.world.lookup.is_filled(rows.type, name), "it befell every row")
    return share(c, counted(rows), where(exists(Get(THIS, name))))


@FORMULA.rule("PREFIX percent of STUFF", "late share of orders")
def kind_share(c: Context, prefix: Phrase[Limit], amount: Phrase[Quantity]) -> Quantity:
    whole = amount()
    if not isinstance(whole, Measure):
        decline("a calculation has no rows to take a part of")
    limit = alone(prefix(head_of(whole.thing)))
    require(not _only_dates(limit), "a period alone is likelier said of the whole too")
    return share(c, whole, limit)


@FORMULA.rule("THING 's? percent of STUFF", "What is Luc Ferrand's share of orders?")
def share_of_thing(c: Context, owner: Phrase[Thing], amount: Phrase[Quantity]) -> Quantity:
    whole = amount()
    if not isinstance(whole, Measure):
        decline("a calculation has no rows to take a part of")
    thing = owner()
    require(thing.limit != NO_LIMIT, "the owner is all of its type, so it has no share")
    return share(c, whole, alone(relate(c, head_of(whole.thing), thing)))


@FORMULA.rule(
    "percent of|'for|'by each? KEYS",
    "lamps: share of each colour",
    cost=costs.LOOSE,
    needs=is_a_sheet,
)
def share_of_rows(c: Context, keys: Phrase[Limit]) -> Quantity:
    require(typed(c).has("'each|'by"), "nothing says that each has a share")
    rows = the_rows(c)
    return share(c, counted(rows), keys(head_of(rows)))


@FORMULA.rule(
    "percent of STUFF", "For each employee, what is the share of orders?", cost=costs.RARE
)
def share_of_each(c: Context, amount: Phrase[Quantity]) -> Quantity:
    return share(c, amount(), Limit())


@FORMULA.rule(
    "ATTRIBUTE", "lamps: Which shop has the highest dimmable?", cost=costs.MENTION, needs=has_flags
)
def rate_of_flag(c: Context, field: Phrase[Measure]) -> Quantity:
    rated = typed(c).before.ends("higher_end") or typed(c).after.opens("be? higher_end")
    require(rated, "nothing says that it is high or low")
    flag = field()
    require(is_flag(c, flag) and not flag.thing.plural, "only a yes/no column is a rate")
    rows = Thing(flag.thing.type)
    return share(c, counted(rows), present(c, head_of(rows), replace(flag, path=())))
