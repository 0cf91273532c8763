"""Follow-ups that take a restriction away, or turn it round."""

from collections.abc import Sequence

from askgraph.english.lists import nouns
from askgraph.reasoning.algebra.plan import Apply, Defined
from askgraph.router.composing.attributes import counted
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.follow_ups.antecedents import splits_of, things_of, unsplit
from askgraph.router.follow_ups.restrictions import (
    Restriction,
    choice_of,
    in_force,
    names_of,
    reversed_in,
    without,
)
from askgraph.router.grammar.categories import ASKED
from askgraph.router.grammar.limits.splits import key
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.requests.tables import is_figures, restricted
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Remark
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Calculation,
    Limit,
    Request,
    Thing,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking


@ASKED.rule(
    "LAST ask? 'it|'that|'this?",
    "late orders in 2024 > regardless of order date",
    "number of orders by year > plot it",
)
def as_it_stands(c: Context, last: Phrase[Request]) -> Request:
    """Words that ask for a chart are no part of the plan, and the dialogue itself takes out a
    condition that the reply listed."""
    require(not c.setting.question or typed(c).ends("pointing"), "the follow-up says nothing")
    return last()


def dropped(c: Context, request: Request, gone: Sequence[Restriction]) -> Request:
    require(gone, "the earlier question has no such condition")
    c.mark(Remark("follow_up", f"The earlier condition on {names_of(c.world, gone)} was dropped."))
    return without(c.world, request, gone)


def on(c: Context, request: Request, kind: Thing) -> list[Restriction]:
    """The restrictions on one kind of thing or value."""
    every = in_force(request)
    if isinstance(kind.facet, Apply):
        return [each for each in every if each.is_period]
    if name := attribute_of(kind.facet):
        alike = {(kind.type, name), *c.world.alike(kind.type, name)}
        return [x for x in every if x.topics(c.world) & alike] or [
            x for x in every if (kind.type, "") in x.topics(c.world) and _names(c, kind.type, name)
        ]
    own = [x for x in every if not x.is_period and kind.type in dict(x.topics(c.world))]
    return [x for x in own if (kind.type, "") in x.topics(c.world)] or own


def _require_a_condition(c: Context) -> None:
    said = typed(c).ends("filter|condition") or not typed(c).opens("leaving_out")
    require(said, "it leaves out rows, and no condition")


def _names(c: Context, owner: str, name: str) -> bool:
    entity = c.schema.by_name[owner]
    return name == entity.naming or (name,) == entity.key


@ASKED.rule(
    "LAST regardless|leaving_out NOUN filter|condition?",
    "orders with freight over 20 > ignore the freight",
    "German orders > without the country filter",
)
@ASKED.rule(
    "LAST ask|back_to? prep? every|any NOUN",
    "late orders in 2024 > for all years",
    "!late orders > for all years",
)
def widened(c: Context, last: Phrase[Request], noun: Phrase[Thing]) -> Request:
    _require_a_condition(c)
    kind, words = noun(), typed(c)
    each = words.has("'every|'each") and not kind.plural
    require(kind.limit == NO_LIMIT and not each, "the noun is narrowed, or asks for a split")
    request = last()
    wider = dropped(c, request, on(c, request, kind))
    events = kind.facet is None and all(x.owner == kind.type for x in in_force(request))
    if words.has("ask every") and is_figures(request) and not events:  # a row for each is shown
        keys = Said(noun.span, lambda head: key(c, head, Said(noun.span, lambda _: kind)))
        return restricted(c, wider, keys)
    return wider


def said_again(c: Context, request: Request, modifier: Phrase[Limit]) -> list[Restriction]:
    """The restrictions that test just what the modifier does, whichever way round."""
    every = in_force(request)
    said = in_force(restricted(c, without(c.world, request, every), modifier))
    require(said, "it names no condition")
    tests = {(owner, x.where) for each in said for owner, x in each.conditions}
    choices = [(x.topics(c.world), own.values) for x in said if (own := choice_of(c.world, x))]
    found = [
        each
        for each in every
        if {(owner, x.where) for owner, x in each.conditions if x.where} == tests
        or (each.topics(c.world), getattr(choice_of(c.world, each), "values", None)) in choices
    ]
    related = (x for x in every for new in said if x.topics(c.world) & new.topics(c.world))
    require(found or not any(related), "it is only a part of an earlier condition")
    return found


@ASKED.rule(
    "LAST regardless|leaving_out PREFIX|LIMIT filter|condition|'part?",
    "German orders > forget Germany",
    "German orders > without the German filter",
)
def forgotten(c: Context, last: Phrase[Request], modifier: Phrase[Limit]) -> Request:
    _require_a_condition(c)
    request = last()
    gone = said_again(c, request, modifier)
    kept_out = any(x and not x.wanted for x in (choice_of(c.world, each) for each in gone))
    require(not kept_out or typed(c).ends("filter|condition"), "it is left out already")
    return dropped(c, request, gone)


@ASKED.rule(
    "LAST taking_in ones? PREFIX|LIMIT ones|TYPE? back_in?",
    "number of orders excluding late orders > including late ones",
)
def taken_in(c: Context, last: Phrase[Request], modifier: Phrase[Limit], _: object) -> Request:
    request = last()
    gone = said_again(c, request, modifier)
    if not gone:
        c.mark(Remark("follow_up", "Those were not left out, so nothing changes."))
        return request
    choices = [choice_of(c.world, each) for each in gone]
    require(all(x and not x.wanted for x in choices), "those are all that was asked about")
    return dropped(c, request, gone)


@ASKED.rule(
    "LAST ask|back_to|what? be? prep|over? everything?",
    "number of German orders > everywhere",
    "number of orders by year > and in total?",
    "late orders in 2024 > and over all time?",
)
def wholly(c: Context, last: Phrase[Request]) -> Request:
    """What is said here is mostly fillers and floating words, which no pattern sees."""
    request, words = last(), typed(c).whole
    every = in_force(request)
    if words.has("any_time"):
        return dropped(c, request, [each for each in every if each.is_period])
    require("other" not in c.setting.floats, "it asks for the others")
    if not typed(c).ends("everything"):
        require(words.has("float") and c.floating("total"), "it does not say 'in total'")
        require(is_figures(request), "the earlier answer is no figure")
        if splits_of(request):
            c.mark(Remark("follow_up", "The earlier grouping was dropped."))
            return unsplit(request)
        require(len(every) == 1, "it does not say which condition to drop")
    picks = [each for each in every if not each.is_period] or every
    if words.has("everyone"):  # in place of someone
        picks = [x for x in picks if any(_is_someone(c, *y) for y in x.topics(c.world))] or picks
    if words.has("anywhere"):
        picks = [x for x in picks if any(_is_place(c, *y) for y in x.topics(c.world))]
    return dropped(c, request, picks)


def _is_place(c: Context, owner: str, name: str) -> bool:
    known = name in c.schema.by_name[owner].by_name
    return (
        c.world.is_place(owner, name) if known else bool(c.world.type_words(owner) & nouns("place"))
    )


def _is_someone(c: Context, owner: str, name: str) -> bool:
    if name not in c.schema.by_name[owner].by_name:
        return not name and c.world.is_person(owner)
    return bool(c.world.words(owner, name) & (nouns("person") | {"name"}))


def _turned(c: Context, request: Request, options: list[tuple[Restriction, float]]) -> Request:
    sides = any(isinstance(each, Calculation) for each in request.columns)
    one = c.pick(options, "the earlier question has no condition to turn round")
    require(not sides or typed(c).has("except|leaving_out|rest"), "it may deny the part of a share")
    c.mark(
        Remark("follow_up", f"The earlier condition on {names_of(c.world, [one])} was reversed.")
    )
    return reversed_in(c.world, request, one)


def _is_stated(c: Context, one: Restriction) -> bool:
    """Whether it is what was said of the things, and not only which of them were meant."""
    for owner, condition in one.conditions:
        name = attribute_of(condition.where)
        if name is None or isinstance(condition.where, Defined) or condition.firm:
            return True
        if c.world.yes(owner, name) or c.world.words(owner, name) & nouns("status"):
            return True
    return False


@ASKED.rule(
    "LAST $how_many|what|who? ones? that? aux? not",
    "How many German orders were late? > and how many weren't?",
    "!orders in 2024 > and those that aren't?",
)
@ASKED.rule(
    "LAST $how_many|what|who? be? prep? rest|ones|everything?",
    "French customers > and the rest?",
    "number of German orders > and everyone else?",
)
def the_others(c: Context, last: Phrase[Request], asked: str | None) -> Request:
    request, denies = last(), typed(c).ends("not")
    require(denies or typed(c).ends("rest") or c.floating("other"), "it asks for no others")
    c.charge(costs.UNUSUAL * (not typed(c).ends("not|rest")))
    options = [
        (each, costs.LOOSE * (denies and not _is_stated(c, each)))
        for each in in_force(request)
        if not each.is_period
    ]
    turned = _turned(c, request, options)
    if asked == "how_many" and not is_figures(turned):
        return figure(c, counted(things_of(c, turned)))
    return asking(things_of(c, turned)) if typed(c).opens("what|who") else turned


@ASKED.rule(
    "LAST prep? everything? except|leaving_out|'but pointing NOUN?",
    "number of German orders > everything except that country",
)
def all_but_that(c: Context, last: Phrase[Request], noun: Phrase[Thing] | None) -> Request:
    request = last()
    options = on(c, request, noun()) if noun else [x for x in in_force(request) if not x.is_period]
    if typed(c).ends("'her|'him"):
        options = [
            x for x in options if any(_is_someone(c, *y) for y in x.topics(c.world))
        ] or options
    return _turned(c, request, [(each, 0.0) for each in options])


@ASKED.rule("LAST prep? every? NOUN", "number of German orders > what about other countries?")
def other_ones(c: Context, last: Phrase[Request], noun: Phrase[Thing]) -> Request:
    kind, request = noun(), last()
    require(kind.limit == NO_LIMIT and c.floating("other"), "it asks for no others")
    return _turned(c, request, [(each, 0.0) for each in on(c, request, kind)])
