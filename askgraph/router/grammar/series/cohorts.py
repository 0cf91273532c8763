"""Things by the dates of their events: new, repeat, lapsed and retained, and the days since."""

from datetime import timedelta
from typing import NamedTuple

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Follow, Get, Plan
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import counted, is_tally, number
from askgraph.router.composing.conditions import attribute_of, equals, negation
from askgraph.router.composing.figures import applied
from askgraph.router.composing.limits import limited
from askgraph.router.composing.linking import date_of
from askgraph.router.composing.paths import way
from askgraph.router.composing.timelines import has_dates, moment, periods_named
from askgraph.router.grammar.categories import AMOUNT, ASKED, NOUN, THING
from askgraph.router.grammar.frames.frames import FIGURES
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.things.nouns import possessed
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back, end_of
from askgraph.router.meaning.marks import Applied, Remark, Taken
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Columns,
    Fixed,
    Head,
    Limit,
    Measure,
    Quantity,
    Request,
    Split,
    Tally,
    Test,
    Thing,
    Value,
    head_of,
    is_named,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase, Said
from askgraph.router.parser.typed import typed
from askgraph.router.planning.requests import asking
from askgraph.router.planning.series import firsts
from askgraph.router.text.periods import Period, containing


class History(NamedTuple):
    """The dated events of some things."""

    events: str
    path: Hops  # from a thing to its events
    whose: Plan  # the thing, as a plan of an event
    date: str


def _history(c: Context, thing: Thing) -> History:
    require(thing.spoken and not is_named(thing), "it is no kind of thing")
    path, column = date_of(c, Head(thing.type))
    if thing.facet is not None:
        name = attribute_of(thing.facet) or ""
        require(not is_tally(c, thing), "an amount has no events")
        require(not path and not c.world.is_dated(thing.type, name), "the column has no events")
        return History(thing.type, (), thing.facet, column)
    require(path and not c.world.joins.to_many(back(path)), "the things have no events")
    whose: Plan = THIS
    for hop in back(path):
        whose = Follow(whose, hop)
    return History(end_of(path, thing.type), path, whose, column)


def _remark(c: Context, history: History, thing: str, meaning: str) -> None:
    events = c.schema.by_name[history.events]
    c.mark(Taken(c.span, f"things by the dates of their {events.plural}"))
    c.mark(Remark("over_time", f"Going by {events.plural}, {thing} {meaning}."))


def _between(c: Context, history: History, period: Period) -> Plan:
    """The things that have an event in the period."""
    events = c.schema.by_name[history.events]
    ends = (moment(events, history.date, day) for day in (period.first, period.last))
    rows = Thing(history.events, where(Apply("between", (Get(THIS, history.date), *ends))))
    return sets.values(c, replace(rows, facet=history.whose))


def _is_timed(c: Context) -> bool:
    return (
        bool(periods_named(c))
        or typed(c).whole.has("grain|periodic")
        or typed(c).whole.has("'over 'time")
    )


@NOUN.rule(
    "newcomer NOUN",
    "number of new customers by quarter",
    "Who were the new customers in March 2024?",
    "!List the new customers",
    "!total quantity from new customers in 2025",
    cost=costs.LOOSE,
)
def new(c: Context, noun: Phrase[Thing]) -> Thing:
    """They are taken as their first events, so a period or a split is said of those."""
    thing = noun()
    require(_is_timed(c), "it does not say new when")
    if thing.facet is None and c.world.dates(thing.type):
        return thing  # each is new on its own date
    if thing.facet is None and len(dates := _own_dates(c, thing.type)) == 1:
        require(date_of(c, Head(thing.type)) == ((), dates[0]), "another date would be meant")
        return thing
    require(thing.limit == NO_LIMIT, "the things are narrowed already")
    before = typed(c).before
    asked = before.ends("how_many|number_of|ask|be|what|most|cumulative|periodic|'total the|our?")
    asked = asked or before.ends("running|cumulative|move 'of|'in") or not before.words
    require(asked, "what is said of their later events would be taken for their first")
    history = _history(c, thing)
    _remark(c, history, "each is new", "on the date of its first")
    limit = firsts(history.events, history.whose, Get(THIS, history.date))
    return replace(thing, type=history.events, limit=limit, facet=history.whose)


def _own_dates(c: Context, owner: str) -> list[str]:
    return [x.name for x in c.schema.by_name[owner].attributes if x.kind.startswith("date")]


@ASKED.rule(
    "how_many NOUN aux we? acquire|there SLOTS",
    "How many new customers did we win in March 2024?",
)
def won(c: Context, noun: Phrase[Thing], slots: Phrase[Limit]) -> Request:
    require(typed(c, noun).opens("newcomer"), "only new ones are won")
    return figure(c, applied(c, counted(noun()), slots))


@FIGURES.rule("NOUN", "new customers per quarter", needs=has_dates)
def newcomers(c: Context, noun: Phrase[Thing]) -> Columns:
    words = typed(c)
    require(words.opens("periodic? newcomer"), "they are not new ones")
    split = words.whole.has("per|each") or words.whole.has("periodic")
    require(split and not words.before.has("'list|who"), "they are to be listed")
    thing = noun()
    require(thing.facet is not None, "they are counted as any other rows are")
    return (counted(thing),)


def _period(c: Context, when: Phrase[Test]) -> Period:
    test = when()
    periods = [x.period for x in test.operands if isinstance(x, Value) and x.period]
    require(test.operator == "=" and periods, "it is no one period")
    if periods[0].relative:
        c.mark(Applied("today"))
    return periods[0]


def _before(period: Period) -> Period:
    if period.grain:
        return containing(period.first, period.grain, -1)
    day = timedelta(1)
    return Period(period.first - (period.last - period.first) - day, period.first - day)


def _by_count(c: Context, thing: Thing, history: History, kind: str) -> Thing:
    _remark(c, history, "these have", "more than one" if kind == "repeat" else "just one")
    events = replace(counted(Thing(history.events, spoken=False)), path=history.path)
    test = Test(">" if kind == "repeat" else "=", (number(1),))
    return limited(c, thing, Limit(clauses=(Tally(events, test),)))


def _in_cohort(c: Context, thing: Thing, kind: str, period: Period | None) -> Thing:
    history = _history(c, thing)
    if period is None:
        require(kind in ("repeat", "once") and not _is_timed(c), "it does not say in what period")
        return _by_count(c, thing, history, kind)
    require(kind != "once", "one event in a period, or in all, may be meant")
    earlier, own = _before(period), thing.facet or THIS
    if kind == "repeat":
        earlier = earlier._replace(first=earlier.first.replace(1000, 1, 1))
    then, now = (equals(own, _between(c, history, each)) for each in (earlier, period))
    meaning = {
        "repeat": "one in the period and one before it",
        "lapsed": "one in the period before, and none in it",
        "retained": "one in the period and one in the period before",
    }
    _remark(c, history, "these have", meaning[kind])
    tests = where(then).conditions + where(negation(now) if kind == "lapsed" else now).conditions
    return limited(c, thing, Limit(tests))


@NOUN.rule(
    "$cohort NOUN",
    "How many repeat customers are there?",
    "!List the lapsed customers",
    cost=costs.LOOSE,
)
@THING.rule("$cohort NOUN WHEN", "List the lapsed customers in 2025", cost=costs.LOOSE)
@THING.rule(
    "noun=NOUN that? aux? we? kind=cohort_verb when=WHEN",
    "customers we retained in 2025",
    "How many customers did we lose in 2025?",
    cost=costs.UNUSUAL,
)
def cohort(c: Context, kind: str, noun: Phrase[Thing], when: Phrase[Test] | None) -> Thing:
    return _in_cohort(c, noun(), kind, _period(c, when) if when else None)


@THING.rule(
    "'active NOUN aux? we? have|there? WHEN", "How many active customers in 2025?", cost=costs.LOOSE
)
def with_events(c: Context, noun: Phrase[Thing], when: Phrase[Test]) -> Thing:
    thing = noun()
    entity = c.schema.by_name[thing.type]
    told = entity.lasts or (entity.status and thing.facet is None)
    require(not told and "active" not in c.world.lexicon.vocabulary, "the data says what is active")
    history = _history(c, thing)
    _remark(c, history, "these have", "one in the period")
    active = equals(thing.facet or THIS, _between(c, history, _period(c, when)))
    return limited(c, thing, where(active))


@ASKED.rule(
    "asks=how_many|what noun=NOUN aux? we? kind=cohort_verb when=WHEN?",
    "How many customers came back?",
    cost=costs.UNUSUAL,
)
@ASKED.rule(
    "asks=how_many kind=cohort noun=NOUN aux we? have|there when=WHEN",
    "How many returning customers did we have in 2025?",
    cost=costs.LOOSE,
)
def which_in_cohort(
    c: Context, asks: str, noun: Phrase[Thing], kind: str, when: Phrase[Test] | None
) -> Request:
    thing = cohort(c, kind, noun, when)
    return figure(c, counted(thing)) if asks == "how_many" else asking(thing)


@AMOUNT.rule(
    "noun=NOUN kind=cohort_rate when=WHEN?", "customer retention rate in 2025", cost=costs.UNUSUAL
)
@AMOUNT.rule(
    "kind=cohort_rate 'of|'for noun=NOUN when=WHEN?", "repeat rate of customers", cost=costs.UNUSUAL
)
def cohort_rate(c: Context, noun: Phrase[Thing], kind: str, when: Phrase[Test] | None) -> Quantity:
    """Of those with an event in the period before or, with no period, of those with any."""
    thing, period = noun(), _period(c, when) if when else None
    require((kind == "repeat") == (period is None), "only a repeat rate has no period")
    history, part = _history(c, thing), _in_cohort(c, thing, kind, period)
    some = sets.values(c, Thing(history.events, facet=history.whose))
    base = _between(c, history, _before(period)) if period else some
    whole = limited(c, thing, where(equals(thing.facet or THIS, base)))
    return Fixed(Apply("percent", tuple(sets.closed(c, counted(x)) for x in (part, whole))))


@AMOUNT.rule("days 'since its? $latest THING", "days since the last order by customer")
def days_since(c: Context, end: str, things: Phrase[Thing]) -> Quantity:
    thing = things()
    require(thing.facet is None and not thing.limit.ranking, "it is no kind of event")
    path, column = date_of(c, head_of(thing))
    require(not path and c.schema.attribute(thing.type, column).kind != "number", "it has no date")
    c.mark(Applied("today"))
    days = Apply("days", (Get(THIS, column), Const((c.setting.today,))))
    return Measure(thing, days, "minimum" if end == "+" else "maximum")


@AMOUNT.rule(
    "days 'since each? owner=THING 's end=latest noun=NOUN", "days since Molen Markt's last order"
)
def days_since_own(c: Context, owner: Phrase[Thing], end: str, noun: Phrase[Thing]) -> Quantity:
    def events(_: Head) -> Thing:
        thing, whose = noun(), owner()
        if is_named(whose) or not whose.spoken:
            return possessed(c, owner, noun)
        return limited(c, thing, Limit(splits=(Split(way(c, head_of(thing), whose), whose),)))

    return days_since(c, end, Said(c.span, events))


@ASKED.rule(
    "how 'many|'long 'days? aux? dummy|'it? 'been|elapsed? 'since its? $latest THING",
    "How many days has it been since the first order?",
)
@ASKED.rule("how 'many|'long 'days? 'ago be $latest THING", "How long ago was the first order?")
def how_long_since(c: Context, end: str, things: Phrase[Thing]) -> Request:
    return figure(c, days_since(c, end, things))
