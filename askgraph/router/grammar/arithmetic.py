"""Arithmetic on amounts: differences, ratios, shares, growth and days between dates."""

from decimal import Decimal
from functools import partial

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    THIS,
    Apply,
    Const,
    Operator,
)
from askgraph.router import costs
from askgraph.router.conditions import (
    at,
    follow,
)
from askgraph.router.context import Context, decline, require
from askgraph.router.grammar.categories import (
    AMOUNT,
    EARLIER,
    FIELD,
    FORMULA,
    MOMENT,
    OBJECT,
    OPERAND,
    PREDICATE,
    SIDE,
)
from askgraph.router.limits import alone, narrowed
from askgraph.router.linking import date_of, relate, way
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Fixed,
    Limit,
    Measure,
    Quantity,
    Site,
    Test,
    Thing,
    Value,
    leaves,
    map_leaves,
    site_of,
)
from askgraph.router.periods import containing
from askgraph.router.phrases import (
    first_word,
    pair,
    share,
    summed,
)
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    adds_up,
    attribute,
    counted,
    in_time,
    number,
    ranked,
    tested,
)


@SIDE.rule("ADJUNCT", "What is the growth in German revenue from 2024 to 2025?")
def side(c: Context, site: Site, adjunct: Phrase[Limit]) -> Limit:
    return alone(adjunct(site))


@SIDE.rule("THING", "What is the difference in price between Matcha and Sencha?")
def side_thing(c: Context, site: Site, thing: Phrase[Thing]) -> Limit:
    return alone(relate(c, replace(site, near=False), thing()))


@OPERAND.rule("FORMULA", "List the products with a price over 2 times the average price")
@AMOUNT.rule("FORMULA", "2025 German revenue minus 2024 German revenue")
def formula(c: Context, quantity: Phrase[Quantity]) -> Quantity:
    return quantity()


@FORMULA.rule("AMOUNT $arithmetic AMOUNT", "2025 German revenue minus 2024 German revenue")
def calculation(c: Context, left: Phrase[Quantity], operator: Operator, right: Phrase[Quantity]) -> Quantity:
    return _calculated(c, operator, left(), right())


def _calculated(c: Context, operator: Operator, left: Quantity, right: Quantity) -> Quantity:
    operands = summed(c, left), summed(c, right)
    first, second = ([leaf.thing.limit for leaf in leaves(each)] for each in operands)
    require(operands[0] != operands[1])
    if first and second and not any(leaf.whole for leaf in leaves(operands[1])):
        modified = any(leaf.thing.modified for leaf in leaves(operands[1]))
        periods = [any(x.period for limit in each for x in limit.conditions) for each in (first, second)]
        c.charge(costs.UNSHARED * (modified and first[0] == NO_LIMIT and second[0] != NO_LIMIT))
        c.charge(costs.UNSHARED * (periods[0] != periods[1]))
    if any(leaf.function for each in operands for leaf in leaves(each)):
        operands = (_settled(operands[0]), _settled(operands[1]))
    return Calculation(operator, tuple(map_leaves(each, _unmodified) for each in operands))


def _settled(quantity: Quantity) -> Quantity:
    return map_leaves(quantity, lambda leaf: replace(leaf, function=leaf.function or leaf.implied))


def _unmodified(leaf: Measure) -> Measure:
    return replace(leaf, thing=replace(leaf.thing, modified=False))


@FORMULA.rule("NUMBER 'times AMOUNT", "List the products with a price over 2 times the average price")
def multiple(c: Context, factor: Phrase[Value], amount: Phrase[Quantity]) -> Quantity:
    return Calculation("*", (Fixed(Const((factor().number or decline(),))), summed(c, amount())))


@FORMULA.rule("$twice|double|half of? AMOUNT", "List the products with a price over twice the average price")
def twice(c: Context, word: str, amount: Phrase[Quantity]) -> Quantity:
    factor = Decimal("0.5" if word == "half" else 2)
    return Calculation("*", (Fixed(Const((factor,))), summed(c, amount())))


@FORMULA.rule("ratio of|between STUFF to|'and|versus STUFF", "What is the ratio of customers to suppliers?")
@FORMULA.rule("STUFF to STUFF ratio", "customer to supplier ratio")
def ratio(c: Context, left: Phrase[Quantity], right: Phrase[Quantity]) -> Quantity:
    return _calculated(c, "/", left(), right())


@FORMULA.rule("ratio of PREFIX to PREFIX STUFF", "What is the ratio of French to German customers?")
def ratio_of_kinds(c: Context, first: Phrase[Limit], second: Phrase[Limit], stuff: Phrase[Quantity]) -> Quantity:
    return Calculation("/", pair(c, stuff(), first, second))


@FORMULA.rule("ratio of AMOUNT SIDE to|versus that_of|'that? SIDE", "What is the ratio of revenue in Germany to France?", cost=costs.MENTION)
def ratio_of_sides(c: Context, amount: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit]) -> Quantity:
    return Calculation("/", pair(c, amount(), first, second))


@FORMULA.rule("AMOUNT 'per FIELD", "German revenue per quantity")
def rate(c: Context, left: Phrase[Quantity], right: Phrase[Measure]) -> Quantity:
    above, below = left(), right()
    require(below.implied or adds_up(c, below))
    require(all(leaf.function in (None, "sum", "count") for leaf in leaves(above)))
    if isinstance(above, Measure) and above.thing.type == below.thing.type and below.thing.limit == NO_LIMIT:
        below = replace(below, thing=above.thing)
    return _calculated(c, "/", _settled(summed(c, above, always=True)), below)


@FORMULA.rule("difference between|of AMOUNT 'and AMOUNT", "What is the difference between the highest and lowest salary?")
def difference(c: Context, left: Phrase[Quantity], right: Phrase[Quantity]) -> Quantity:
    return Calculation("abs", (_calculated(c, "-", left(), right()),))


@FORMULA.rule("difference between AMOUNTS", "What is the difference between the highest and lowest salary?")
def spread(c: Context, both: Phrase[tuple[Quantity, ...]]) -> Quantity:
    operands = both()
    require(len(operands) == 2)
    return Calculation("abs", (Calculation("-", operands),))


@FORMULA.rule("difference in|of STUFF between SIDE 'and SIDE", "What is the difference in price between Matcha and Sencha?")
@FORMULA.rule("STUFF difference between SIDE 'and SIDE", "price difference between Matcha and Sencha")
@FORMULA.rule("difference between AMOUNT SIDE 'and that_of|'that? SIDE", "What is the difference between the revenue in Germany and in France?")
def difference_of_sides(c: Context, amount: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit]) -> Quantity:
    return Calculation("abs", (Calculation("-", pair(c, amount(), first, second)),))


def changed(c: Context, operator: str, quantity: Quantity, old: Phrase[Limit], new: Phrase[Limit]) -> Quantity:
    before, after = pair(c, quantity, old, new)
    require(any(x.period for leaf in leaves(before) for x in leaf.thing.limit.conditions))
    if operator in ("fall", "shrink"):
        gap = Calculation("-", (before, after))
        return gap if operator == "fall" else Calculation("percent", (gap, before))
    return Calculation("growth", (before, after)) if operator == "growth" else Calculation("-", (after, before))


@FORMULA.rule("$change in|of STUFF from|between? SIDE until|'and SIDE", "What is the growth in German revenue from 2024 to 2025?")
def change(c: Context, operator: Operator, amount: Phrase[Quantity], old: Phrase[Limit], new: Phrase[Limit]) -> Quantity:
    return changed(c, operator, amount(), old, new)


@FORMULA.rule("STUFF $change from|between? SIDE until|'and SIDE", "German revenue growth from 2024 to 2025")
def change_after(c: Context, amount: Phrase[Quantity], operator: Operator, old: Phrase[Limit], new: Phrase[Limit]) -> Quantity:
    return changed(c, operator, amount(), old, new)


@FORMULA.rule("$change in|of STUFF WHEN versus|over|from WHEN|EARLIER", "percent change in orders in 2025 compared with 2024")
def change_against(c: Context, operator: str, amount: Phrase[Quantity], new: Phrase[Test], old: Phrase[Test]) -> Quantity:
    later, earlier = new(), old()
    if not earlier.operands:
        value = later.operands[0] if later.operator == "=" else None
        if not isinstance(value, Value) or value.period is None or value.period.grain is None:
            decline()
        require(earlier.joiner in ("", value.period.grain))
        period = containing(value.period.first, value.period.grain, -1)
        earlier = Test("=", (replace(value, period=period),))
    sides = (Said(c.span, partial(in_time, c, test=each)) for each in (earlier, later))
    return changed(c, operator, amount(), *sides)


@FORMULA.rule("STUFF $change WHEN versus|over|from WHEN|EARLIER", "German revenue growth 2025 vs the year before")
def change_against_after(c: Context, amount: Phrase[Quantity], operator: Operator, new: Phrase[Test], old: Phrase[Test]) -> Quantity:
    return change_against(c, operator, amount, new, old)


@FORMULA.rule("$on_previous? STUFF $change $on_previous? WHEN", "year over year German revenue growth in 2025", cost=costs.UNUSUAL)
def change_within(c: Context, before: str | None, amount: Phrase[Quantity], operator: str, after: str | None, new: Phrase[Test]) -> Quantity:
    previous = Said(c.span, lambda _: Test("=", joiner=before or after or ""))
    return change_against(c, operator, amount, new, previous)


@FORMULA.rule("$on_previous $change in|of STUFF WHEN", "month over month change in orders in March 2024")
def change_on_previous(c: Context, grain: str, operator: str, amount: Phrase[Quantity], new: Phrase[Test]) -> Quantity:
    return change_within(c, grain, amount, operator, None, new)


@EARLIER.rule("$grain 'before|earlier", "German revenue growth 2025 vs the year before")
@EARLIER.rule("previous|prior|preceding $grain", "German revenue growth 2025 vs the prior year", cost=-costs.UNUSUAL)
def period_before(c: Context, grain: str) -> Test:
    return Test("=", joiner=grain)


@FORMULA.rule("STUFF as percent of STUFF", "German freight as a percentage of German revenue")
def as_percentage(c: Context, part: Phrase[Quantity], whole: Phrase[Quantity]) -> Quantity:
    above, below = summed(c, part(), always=True), summed(c, whole(), always=True)
    if isinstance(above, Measure) and isinstance(below, Measure) and above.value == below.value:
        return Calculation("percent", (_settled(above), _settled(below)))
    return _calculated(c, "percent", above, below)


@FORMULA.rule("percent of STUFF LIMIT", "What is the percentage of orders that are late?")
def share_in(c: Context, amount: Phrase[Quantity], part: Phrase[Limit]) -> Quantity:
    whole = amount()
    limit = part(site_of(whole.thing)) if isinstance(whole, Measure) else decline()
    c.charge(costs.LOOSE * all(each.period for each in limit.conditions) * (not limit.splits and not limit.clauses))
    return share(c, whole, limit)


@FORMULA.rule("STUFF percent LIMIT", "order share by employee", cost=costs.MENTION)
def share_after(c: Context, amount: Phrase[Quantity], part: Phrase[Limit]) -> Quantity:
    require(first_word(c, part) in ("by", "per", "for"))
    return share_in(c, amount, part)


@FORMULA.rule("percent of PREFIX NOUN", "What is the percentage of late orders?", cost=costs.MENTION)
def share_of_kind(c: Context, prefix: Phrase[Limit], noun: Phrase[Thing]) -> Quantity:
    thing = noun()
    limit = prefix(site_of(thing))
    require(not all(each.period for each in limit.conditions) or limit.clauses)
    return share(c, counted(thing), limit)


@FORMULA.rule("PREFIX 'rate|percent", "late percentage", cost=costs.MENTION)
def rate_of_kind(c: Context, prefix: Phrase[Limit]) -> Quantity:
    thing = Thing(c.choose([each.name for each in c.schema.types]))
    limit = prefix(site_of(thing))
    require(limit.conditions and not any(each.path or each.period or each.named for each in limit.conditions))
    return share(c, counted(thing), limit)


@FORMULA.rule("THING 's? percent of STUFF", "What is Luc Ferrand's share of orders?")
def share_of_thing(c: Context, owner: Phrase[Thing], amount: Phrase[Quantity]) -> Quantity:
    whole = amount()
    if not isinstance(whole, Measure):
        decline()
    return share(c, whole, alone(relate(c, site_of(whole.thing), owner())))


@FORMULA.rule("each KEYS 's percent of STUFF", "each employee's share of orders")
def share_of_every(c: Context, keys: Phrase[Limit], amount: Phrase[Quantity]) -> Quantity:
    whole = amount()
    return share(c, whole, keys(site_of(whole.thing))) if isinstance(whole, Measure) else decline()


@FORMULA.rule("percent of STUFF", "For each employee, what is the share of orders?", cost=costs.LOOSE + costs.UNUSUAL)
def share_of_each(c: Context, amount: Phrase[Quantity]) -> Quantity:
    return share(c, amount(), Limit())


@OBJECT.rule("STUFF aux? $grow $by_most|fastest? from|between SIDE until|'and SIDE", "Which customer's orders grew the most from 2024 to 2025?")
def grown(c: Context, site: Site, stuff: Phrase[Quantity], sign: str, most: str | None, old: Phrase[Limit], new: Phrase[Limit]) -> Limit:
    require(site.link == "whose")
    change = changed(c, "growth" if most == "fastest" else "-", stuff(), old, new)
    if most:
        return ranked(c, site, change, sign == "+")
    return tested(c, site, change, Test(">" if sign == "+" else "<", (number(0),)))


@PREDICATE.rule("$grow $by_most|fastest? in|its? STUFF from|between SIDE until|'and SIDE", "Which customer grew the most in orders from 2024 to 2025?")
def grew_in(c: Context, site: Site, sign: str, most: str | None, stuff: Phrase[Quantity], old: Phrase[Limit], new: Phrase[Limit]) -> Limit:
    return grown(c, replace(site, link="whose"), stuff, sign, most, old, new)


def days_between(c: Context, first: Measure, last: Measure) -> Measure:
    if first.thing.type != last.thing.type:
        swap = c.choose([False, True])
        near, far = (last, first) if swap else (first, last)
        path = way(c, Site(near.thing.type, spoken=False), far.thing)
        require(not c.world.joins.to_many(path) and far.thing.limit == NO_LIMIT)
        far = replace(near, value=at(far.value or THIS, follow(c, THIS, path)))
        first, last = (far, near) if swap else (near, far)
    ends = first.value or THIS, last.value or THIS
    require(ends[0] != ends[1] and all(c.world.shape(end, first.thing.type).dated for end in ends))
    return replace(narrowed(c, first, last.thing.limit), value=Apply("days", ends), generic=False)


@FIELD.rule("days from|between MOMENT until|'and MOMENT", "What is the average number of days between order date and shipped date?")
def days(c: Context, first: Phrase[Measure], last: Phrase[Measure]) -> Measure:
    return days_between(c, first(), last())


@FIELD.rule("days to MOMENT", "What is the average days to ship?")
def days_to(c: Context, end: Phrase[Measure]) -> Measure:
    last = end()
    path, column = date_of(c, site_of(last.thing))
    require(not path)
    return days_between(c, attribute(last.thing.type, column), last)


@MOMENT.rule("FIELD", "What is the average number of days between order date and shipped date?")
def moment(c: Context, field: Phrase[Measure]) -> Measure:
    return field()


@MOMENT.rule("VERB", "What is the average days to ship?", cost=costs.UNUSUAL)
def moment_of_verb(c: Context, word: Phrase[Verb]) -> Measure:
    frame = word().frame
    path, column = date_of(c, Site(frame.event or decline(), frame=frame))
    require(not c.world.joins.to_many(path))
    return attribute(path[-1].end if path else frame.event or "", column)
