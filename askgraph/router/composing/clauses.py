"""Reads a clause: finds the verb's event, says its parts of that event, and ties it to the head."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal

from askgraph.english.lists import listed, nouns
from askgraph.english.morphology import verb_bases
from askgraph.frozen import replace
from askgraph.graph.schema import Scalar
from askgraph.reasoning.algebra.plan import THIS, Apply, Const, Function, Get, Plan, walk
from askgraph.reasoning.algebra.pooling import is_pooled
from askgraph.reasoning.algebra.values import day_of
from askgraph.retrieval.schema_words.verbs import Frame, Hops
from askgraph.router.composing.attributes import (
    adds_up,
    attribute,
    is_flag,
    is_grade,
    is_number,
    spreads,
)
from askgraph.router.composing.conditions import attribute_of, counted_by, equals
from askgraph.router.composing.limits import alone, lifted, merge
from askgraph.router.composing.paths import way
from askgraph.router.composing.ranking import taught_measure
from askgraph.router.composing.testing import present, tested
from askgraph.router.composing.timelines import figure_of
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import back
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Head,
    Limit,
    Logic,
    Measure,
    Quantity,
    Tally,
    Test,
    Thing,
    Value,
    Verb,
    leaves,
    negated,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import Typed, typed
from askgraph.router.text.periods import containing

Argument = tuple[Phrase[Limit] | None, str]  # and the role that a bare thing in it plays


def event_of(c: Context, head: Head, frame: Frame, role: str) -> Head:
    """The verb's event, as the head for the rest of the clause."""
    if frame.event is None:
        return replace(head, frame=frame, near=False)
    event = Head(frame.event, spoken=False, link=role, frame=frame)
    core = Thing(
        head.type, facet=head.facet, role=head.role, spoken=head.spoken and head.facet is None
    )
    taken = back(way(c, event, core))
    return replace(event, taken=taken, grouped=head.grouped, facet=None if taken else head.facet)


def clause(
    c: Context, head: Head, verb: Verb, role: str, arguments: Sequence[Argument], denied: bool
) -> Limit:
    """What the clause says of the head, which plays `role` in it."""
    frame = verb.frame
    event = event_of(c, head, frame, role)
    require(
        not verb.links or event.taken or any(phrase for phrase, _ in arguments),
        "the verb needs an object",
    )
    limit = Limit()
    for phrase, link in arguments:
        if phrase is not None:
            said = phrase(replace(event, link=link))
            limit = replace(merge(c, limit, said), head=said.head if not frame.event else None)
    dates = [x for x in frame.attributes if c.world.is_dated(frame.event or "", x)]
    own = [frame.date] if frame.date else dates
    if own and c.world.is_dated(head.type, attribute_of(head.facet) or ""):
        # "In which year did we hire...": the year of hiring, and of nothing else.
        require(
            (head.type == frame.event and attribute_of(head.facet) in own) or "." in own[0],
            "the verb is about another date",
        )
    timed = list(_periods(limit))
    # In "cancelled an order in May", May is when it was cancelled.
    other_date = own and "." not in own[0] and set(timed) - set(own)
    c.charge(costs.UNLIKELY * bool(other_date))
    if frame.state is not None:
        # A status has no date. Where the verb names one, that is when it happened.
        elsewhere = {(frame.event, name) for name in timed}.isdisjoint(c.setting.dates)
        c.charge(costs.UNLIKELY * bool(timed and c.setting.dates and elsewhere))
        limit = merge(c, _in_state(c, event, verb, *frame.state, bool(timed)), limit)
    said_of_rows = head.spoken or head.facet is not None  # and not of an amount
    if (
        frame.some
        and said_of_rows
        and not _uses(replace(frame, attributes=(frame.some,)), limit, (), head)
    ):
        some = Apply(">", (Get(THIS, frame.some), Const((Decimal(0),))))
        limit = merge(c, where(some), limit)
    if frame.event is None:
        named = c.world.verbs.named_after(verb.base.split()[0]) if " " in verb.base else []
        dating = any(c.world.is_dated(x.event or "", y) for x in named for y in x.attributes)
        c.charge(costs.LIGHT_BESIDE_FRAME * dating)  # "ended in May" is about the end date
        alone_ = not any(phrase for phrase, _ in arguments)
        require(frame.idle or not alone_, "the verb says nothing alone")
        telling = alone_ and verb.base in listed("verbs", "outcome") and _has_status(c, head.type)
        require(not telling, "the verb may tell of a status, which has no such value")
        c.charge(costs.LOOSE * (alone_ and c.is_followed_by("'of")))  # "made of"
    elif frame.date is not None and not _is_of_every_row(c, frame.event, frame.date):
        if "." in frame.date or timed:
            when = taught_measure(c, frame.event, frame.date)
            dated = present(c, replace(event, taken=(), grouped=False), when)
        else:
            dated = _happened(c, event, replace(frame, attributes=(frame.date,)))
        if not (frame.date in timed and any(x.period for x in limit.conditions)):
            limit = merge(c, dated, limit)
    elif not (frame.taught or frame.entire):
        counts = [attribute(frame.event, name) for name in frame.attributes]
        if not said_of_rows and counts and all(adds_up(c, x) for x in counts):
            c.mark(counted_by(frame))  # "how many babies were born"
        elif not _uses(frame, limit, event.taken, head):
            c.charge(costs.ROLE_MISSED)
            limit = merge(c, _happened(c, event, frame), limit)
    elif limit == NO_LIMIT and not event.taken:
        limit = _bare(c, event, frame, role)
    limit = lifted(c, event.taken, limit) if frame.event else limit
    if denied:
        return replace(negated(alone(replace(limit, splits=()))), splits=limit.splits)
    return limit


def _in_state(c: Context, event: Head, verb: Verb, name: str, value: Scalar, timed: bool) -> Limit:
    """What has shipped may since be delivered. Where it has a date too, both are readings."""
    frames = (x for base in sorted(verb_bases(verb.base)) for x in c.world.verbs.named_after(base))
    dated = [
        frame
        for frame in frames
        if frame.event == event.type
        and any(c.world.is_dated(event.type, x) for x in frame.attributes)
    ]
    if dated and not timed and c.choose([False, True]):
        return _happened(c, event, dated[0])
    return where(equals(Get(THIS, name), Const((value,))))


def _is_of_every_row(c: Context, owner: str, date: str) -> bool:
    entity = c.schema.by_name[owner]
    return date == entity.date and (
        date not in entity.by_name or c.world.lookup.is_filled(owner, date)
    )


def _has_status(c: Context, owner: str) -> bool:
    texts = (x.name for x in c.schema.by_name[owner].attributes if x.kind == "text")
    return any(c.world.words(owner, name) & nouns("status") for name in texts)


def _periods(limit: Limit) -> Iterator[str | None]:
    """The event's dates that the limit puts in a period."""
    yield from (
        attribute_of(each.where) for each in limit.conditions if each.period and not each.path
    )
    yield from (
        attribute_of(x.key.facet)
        for x in limit.splits
        if isinstance(x.key.facet, Apply) and not x.path
    )
    for quantity in _quantities(limit):
        yield from (
            x for leaf in leaves(quantity) if not leaf.path for x in _periods(leaf.thing.limit)
        )
    for clause_ in limit.clauses:
        yield from (x for one in getattr(clause_, "limits", ()) for x in _periods(one))


def _quantities(limit: Limit) -> list[Quantity]:
    tallied = [each.quantity for each in limit.clauses if isinstance(each, Tally)]
    return tallied + ([limit.ranking.by] if limit.ranking and limit.ranking.by else [])


def _bare(c: Context, event: Head, frame: Frame, role: str) -> Limit:
    """A taught verb with nothing else, said of its own event: "orders that were shipped"."""
    if any(c.world.is_dated(event.type, name) for name in frame.attributes):
        return _happened(c, event, frame)
    others = [path for name, path in frame.roles if name != role and path]
    within = [path for path in others if path[-1].end == event.type]
    return lifted(c, within[0], Limit()) if within else Limit()


def _happened(c: Context, event: Head, frame: Frame) -> Limit:
    """That the attribute which is named after the verb is true, or has a date."""
    measures = [attribute(event.type, name, ()) for name in frame.attributes]
    flags = [each for each in measures if is_flag(c, each)]
    dates = [
        attribute(event.type, n, ()) for n in frame.attributes if c.world.is_dated(event.type, n)
    ]
    if not flags and not dates and frame.relations:
        hops = [hop for hop in c.schema.hops(event.type) if not hop.inverse]
        return lifted(c, (c.choose([h for h in hops if h.relation in frame.relations]),), Limit())
    head, measure = replace(event, grouped=False, taken=()), c.choose(flags or dates)
    extent = None if flags else c.world.lookup.extent(event.type, attribute_of(measure.value) or "")
    today = c.setting.today
    if extent and isinstance(extent[1], date) and day_of(extent[1]) > today:
        day = containing(today, "day")
        c.mark(Applied("today"))  # what expires next year has not expired
        return tested(c, head, measure, Test("<=", (Value("", c.span, period=day),)))
    return present(c, head, measure)


def _uses(frame: Frame, limit: Limit, taken: Hops, head: Head) -> bool:
    paths, plans = _mentioned(limit)
    paths.append(back(taken))
    plans += [head.facet] if head.facet and not taken else []
    read = {
        part.attribute for plan in plans for part in (plan, *walk(plan)) if isinstance(part, Get)
    }
    followed = {path[0].relation for path in paths if path and not path[0].inverse}
    return bool(read.intersection(frame.attributes) or followed.intersection(frame.relations))


def _mentioned(limit: Limit) -> tuple[list[Hops], list[Plan]]:
    paths = [each.path for each in limit.conditions] + [each.path for each in limit.splits]
    plans = [each.where for each in limit.conditions if each.where and not each.path]
    plans += [each.key.facet for each in limit.splits if each.key.facet and not each.path]
    for leaf in (leaf for quantity in _quantities(limit) for leaf in leaves(quantity)):
        paths.append(leaf.path or ())
        plans += [plan for plan in (leaf.value, leaf.thing.facet) if plan and not leaf.path]
        plans += _mentioned(leaf.thing.limit)[1] if not leaf.path else []
    for inner in (one for each in limit.clauses if isinstance(each, Logic) for one in each.limits):
        more = _mentioned(inner)
        paths, plans = paths + more[0], plans + more[1]
    return paths, plans


def amounts(c: Context, head: Head) -> list[Measure]:
    """What the verb measures: "cost over 5", "spent the most"."""
    frame = head.frame
    if frame is None or frame.event is None:
        decline("the verb measures nothing")
    if frame.measure is not None:
        measure = taught_measure(c, head.type, frame.measure)
        require(not is_pooled(measure.value) or spreads(c, head, ()), "one row has no such figure")
        if c.schema.by_name[head.type].series and figure_of(c, measure) == "reading":
            return [measure]  # what it "closed" at is never added up
        # The best paid job is not the one that most people have.
        typical = head.grouped and _is_about_rates(typed(c).whole)
        usual: Function = "average" if typical or is_grade(c, measure) else "sum"
        return [replace(measure, implied=measure.implied or usual)]
    names = [name for name in frame.attributes if not c.world.is_dated(head.type, name)]
    names = [name for name in names if is_number(c, attribute(head.type, name))]
    names = [x for x in names if c.schema.attribute(head.type, x).figure != "rate"] or names
    # The `cost of goods sold` is not how much was sold.
    names = [x for x in names if not c.schema.attribute(head.type, x).label.startswith("cost of ")]
    if frame.entire and not names:
        names = c.world.worth(head.type, money_only=False)
    if frame.entire and not names:
        every = c.schema.by_name[head.type].attributes
        names = [x.name for x in every if c.world.words(head.type, x.name) & nouns("worth")]
    measures = [attribute(head.type, name, ()) for name in names]
    measures = [each for each in measures if is_number(c, each) and not is_flag(c, each)]

    def is_added(measure: Measure) -> bool:
        whole = (frame.entire and not is_grade(c, measure)) or (sheet and adds_up(c, measure))
        return whole and spreads(c, head, ())

    sheet = c.world.stands_alone(head.type)
    if sheet and spreads(c, head, ()):
        measures = [replace(x, implied="average") if is_grade(c, x) else x for x in measures]
    return [replace(each, implied="sum") if is_added(each) else each for each in measures]


def _is_about_rates(words: Typed) -> bool:
    return words.has("extreme 'paid|'paying") or words.has("paying the? extreme")
