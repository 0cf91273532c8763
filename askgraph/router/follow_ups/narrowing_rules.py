"""Follow-ups that point at the earlier answer's things, or narrow them.

`LAST` is the earlier request, and so are the pronouns `THOSE` and `THEIR`. An example gives the
earlier question before a ">".
"""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Aggregate, Project, Query, Rank
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import counted
from askgraph.router.composing.figures import summed
from askgraph.router.composing.frame import filled
from askgraph.router.composing.limits import alone, itself, limited
from askgraph.router.composing.linking import relate
from askgraph.router.composing.sides import share
from askgraph.router.composing.testing import tested
from askgraph.router.follow_ups.antecedents import (
    figure_of,
    holder_of,
    on_the_same_date,
    rows_of,
    splits_of,
    things_of,
)
from askgraph.router.follow_ups.restrictions import (
    choice_of,
    displaces,
    in_force,
    names_of,
    without,
)
from askgraph.router.follow_ups.widening_rules import said_again
from askgraph.router.grammar.amounts import fields as amounts
from askgraph.router.grammar.categories import AMOUNT, ASKED, NOUN, OPERAND, QUESTION, THING
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.questions.which import said_of
from askgraph.router.grammar.requests.tables import is_figures
from askgraph.router.grammar.things import nouns
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Measure,
    Operand,
    Other,
    Quantity,
    Request,
    Tally,
    Test,
    Thing,
    Value,
    head_of,
    is_named,
    leaves,
    negated,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking, identifies


@QUESTION.rule(
    "AFTER QUESTION",
    "orders in 2024 > Which of those are late?",
    "!French customers > any hotels among them?",
)
def with_pronoun(c: Context, _: Phrase[None], question: Phrase[Query]) -> Query:
    require(
        not typed(c).opens("'any"), "'any' may want a yes or a list"
    )  # "any in Spain among them?" may want a yes or a list
    match query := question():
        case Project(None, (Aggregate("count", Rank(count=1)),)):
            decline("the earlier answer is one thing, so there is nothing to count")
    return query


@NOUN.rule(
    "THOSE NOUN?",
    "German orders > What is the total freight of those orders?",
    "!top 3 products by price > who supplies it?",
)
@NOUN.rule(
    "noun=TYPE of last=THOSE",
    "French customers > Which customer of those has the most orders?",
    cost=costs.LOOSE,
)
def those(c: Context, last: Phrase[Request], noun: Phrase[Thing] | None) -> Thing:
    one = typed(c).has("one_of_them") or (typed(c).opens("'this|'that") and noun is not None)
    holder = holder_of(c, last()) if one else None  # after "the highest pay", "that person"
    thing = things_of(c, asking(holder) if holder else last())
    thing = _called(c, last(), thing, noun()) if noun else thing
    require(not one or thing.limit != NO_LIMIT, "the earlier answer is of all, and not of one")
    require(
        c.world.is_person(thing.type) or not typed(c).has("he|she|him"),
        "the earlier things are not people",
    )
    someone = c.world.is_person(thing.type) and bool(c.schema.by_name[thing.type].name_parts)
    require(not (someone and typed(c).reads("'it")), "a person is no 'it'")
    ranking = last().subject.limit.ranking
    require(
        not (ranking and ranking.count > 1 and not ranking.nth and typed(c).has("one_of_them")),
        "the earlier answer has several things, not one",
    )
    return thing


def _called(c: Context, request: Request, things: Thing, noun: Thing) -> Thing:
    """The noun says what the things are, or picks others that the earlier question spoke of."""
    require(noun.limit == NO_LIMIT, "the noun is narrowed")
    if noun.type == things.type and noun.facet == things.facet:
        return things
    if noun.type == things.type and noun.facet is None:  # the rows that have those values
        own = things.limit.conditions if sets.is_plain(things) else sets.conditions_of(c, things)
        apart = (replace(x, joiner="or") if x.joiner == "both" else x for x in own)
        return limited(c, noun, Limit(tuple(apart)))
    shown = [leaf for each in request.columns for leaf in leaves(each)]
    if noun.type == things.type and identifies(c, Measure(noun, noun.facet)):
        return things  # "those ids"
    if noun.facet is not None:
        plain = noun.type == things.type and sets.is_plain(things) and things.facet is None
        require(plain and noun.facet in [x.value for x in shown], "no such values were shown")
        return replace(noun, limit=things.limit, spoken=True)
    said = [x for each in in_force(request) for x in each.conditions if x[0] == noun.type]
    if len(said) == 1 and said[0][1].named:
        return limited(c, noun, Limit((replace(said[0][1], path=(), pinned=None),)))
    spoken = noun.type in (leaf.thing.type for leaf in shown)
    require(spoken or not noun.plural, "the earlier answer is about other things")
    return limited(c, noun, replace(relate(c, head_of(noun), things), head=None))


@OPERAND.rule("THAT", "What is the average salary? > Which employees have a salary above that?")
def that_figure(c: Context, last: Phrase[Request]) -> Operand:
    request = last()
    whole = figure_of(c, request)
    if whole is None:
        thing, by = rows_of(c, request)
        ranking = thing.limit.ranking
        one = is_named(thing) or (ranking and ranking.count == 1)
        require(one and by, "the earlier answer is no one figure")
        return Other(things_of(c, request))
    require(not splits_of(request), "the earlier answer has a figure for each group")
    return whole


@THING.rule("THEIR NOUN", "French customers > How many of their orders were late?")
def their_things(c: Context, last: Phrase[Request], noun: Phrase[Thing]) -> Thing:
    thing = nouns.possessed(c, Said(c.span, lambda _: things_of(c, last())), noun)
    require(thing.facet is None, "a value is an amount, not a thing that they have")
    return thing


@AMOUNT.rule("THEIR AMOUNT", "Tea products > What is their average price?")
def their_figure(c: Context, last: Phrase[Request], amount: Phrase[Quantity]) -> Quantity:
    several = typed(c).before.ends("'are|'were") and not typed(c).has("'combined")
    require(not (several and typed(c, amount).opens("number_of")), "each has its own number")
    quantity = amounts.possessed(c, Said(c.span, lambda _: things_of(c, last())), amount)
    if typed(c).has("'combined") and c.floating("total"):
        quantity = summed(c, quantity, always=True)
    require(
        all(leaf.function or leaf.implied for leaf in leaves(quantity)),
        "each has its own value, so it is a column",
    )
    return quantity


@ASKED.rule(
    "LAST $what|who|how_many ones? PREDICATE? being_them?",
    "How many orders are late? > Which ones?",
    "How many orders are late? > Which ones are they?",
    "orders in 2024 > How many were late?",
    "French customers > How many is that?",
    "!How many orders are late? > Who?",
    "!orders in 2024 > How much?",
)
def which_ones(
    c: Context, last: Phrase[Request], word: str, predicate: Phrase[Limit] | None
) -> Request:
    thing = things_of(c, last())
    require(not typed(c).has("much"), "it asks for an amount")
    require(
        word == "how_many" or not typed(c).ends("be 'that|'this"), "it asks what a figure is of"
    )
    require(word != "who" or c.world.is_person(thing.type), "the earlier things are not people")
    if predicate:
        pronouns = "those" if word == "how_many" else "those|its"  # "who handled them?"
        require(not typed(c, predicate).has(pronouns), "a pronoun in it asks for other things")
        thing = said_of(c, thing, predicate)
    return figure(c, counted(thing)) if word == "how_many" else asking(thing)


@ASKED.rule("LAST what percent PREDICATE", "orders in 2024 > What percentage were late?")
def what_share(c: Context, last: Phrase[Request], predicate: Phrase[Limit]) -> Request:
    thing = things_of(c, last())
    return figure(c, share(c, counted(thing), predicate(head_of(thing))))


@ASKED.rule(
    "LAST ask? only? ask|'count? ones? PREFIX|LIMIT ones|'s? only|alone?",
    "List the orders > only those in 2025",
    "List the orders > just the late ones",
)
def narrowed_down(c: Context, last: Phrase[Request], modifier: Phrase[Limit]) -> Request:
    require(not typed(c).opens("taking_in") and not typed(c).opens("prep every"), "it widens")
    request = last()
    counts = typed(c).until(modifier).has("'count")
    require(is_figures(request) or not counts, "it asks for a count, and the earlier one did not")
    require(not typed(c, modifier).has("prep 'those|'these"), "it asks something of those")
    narrower = _in_step(request, filled(c, request, on_the_same_date(c, request, modifier)))
    narrower = _in_place(c, request, narrower)
    require(
        splits_of(narrower) == splits_of(request) and narrower != request,
        "it changes nothing, or splits the answer",
    )
    require(not typed(c, modifier).has("per|periodic"), "a split narrows nothing")
    return narrower


def _in_step(request: Request, narrower: Request) -> Request:
    """A column that shows what the rows are ranked or tested by is narrowed with it."""

    def figures(each: Request) -> list[Quantity]:
        limit = each.subject.limit
        tested_by = [x.quantity for x in limit.clauses if isinstance(x, Tally)]
        return ([limit.ranking.by] if limit.ranking and limit.ranking.by else []) + tested_by

    now = dict(zip(figures(request), figures(narrower), strict=False))
    return replace(narrower, columns=tuple(now.get(x, x) for x in narrower.columns))


def _in_place(c: Context, request: Request, narrower: Request) -> Request:
    """What no row could meet as well is replaced: "paid", and then "unpaid"."""
    old = in_force(request)
    new = [each for each in in_force(narrower) if each.key not in {x.key for x in old}]
    gone = [x for x in old if any(displaces(c.world, each, x) for each in new)]
    if typed(c).whole.has("everything except|leaving_out|'but"):
        topics = [each.topics(c.world) for each in new]
        wanted = (x for x in old if getattr(choice_of(c.world, x), "wanted", False))
        gone += [x for x in wanted if x.topics(c.world) in topics]
    elif typed(c).whole.has("'instead") or typed(c).before.has("'what|'how 'about"):
        topics = [each.topics(c.world) for each in new if not typed(c).opens("only")]
        gone += [x for x in old if x.topics(c.world) in topics]
    if gone:
        message = f"This replaces the earlier condition on {names_of(c.world, gone)}."
        c.mark(Remark("follow_up", message))
    return without(c.world, narrower, gone)


@ASKED.rule(
    "LAST everything? not|leaving_out|except|drop|remove ones? PREFIX|LIMIT ones?",
    "List the orders > without the late ones",
    "List the suppliers > not the ones in Japan",
)
def but_not(c: Context, last: Phrase[Request], modifier: Phrase[Limit]) -> Request:
    if typed(c).opens("drop|remove"):
        require(not said_again(c, last(), modifier), "it names a condition to take away")
    return narrowed_down(c, last, Said(modifier.span, lambda head: negated(alone(modifier(head)))))


@ASKED.rule(
    "LAST ask|'count|prep? everything? word=only|leaving_out|except|'but|not ask|'count? THING",
    "total quantity in 2024 > only French customers",
    "number of orders by year > without the late orders",
)
@ASKED.rule("LAST THING alone", "total quantity in 2024 > French customers only")
def only_these(
    c: Context, last: Phrase[Request], things: Phrase[Thing], word: str | None
) -> Request:
    thing = things()
    require(
        thing.limit != NO_LIMIT and thing.facet is None, "the things are not narrowed themselves"
    )

    def among(head: Head) -> Limit:
        limit = alone(relate(c, replace(head, link="among"), thing))
        return limit if word in (None, "only") else negated(limit)

    return narrowed_down(c, last, Said(things.span, among))


@ASKED.rule(
    "LAST ask? only? ones? that|with? be? TEST only?",
    "number of orders by customer > only those over 5",
    "!List the suppliers > only those over 30",
)
def only_passing(c: Context, last: Phrase[Request], test: Phrase[Test]) -> Request:
    """A bare test is of the figure that each row shows."""
    request, found = last(), test()
    dated = any(isinstance(x, Value) and x.period for x in found.operands)
    timed = typed(c, test).opens("before") and not typed(c, test).opens("compare")
    require(not (dated or timed), "a time is no test of the figure")
    thing, by = rows_of(c, request)
    require(
        found.operator not in ("=", "or") and thing.limit.ranking is None,
        "a bare value, or a ranked list, is no test of the figure",
    )
    thing = limited(
        c,
        thing,
        tested(c, head_of(thing), by or decline("the earlier rows show no one figure"), found),
    )
    return shown_for(request, thing, by)


def shown_for(request: Request, rows: Thing, by: Quantity | None) -> Request:
    """The request's columns, for just some of its rows."""
    if by is not None and is_figures(request):
        return Request(rows, (itself(rows), by))
    return replace(request, subject=rows)
