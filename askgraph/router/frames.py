"""Reads a clause: finds the verb's event, says its parts of that event, and ties it to the head."""

from collections.abc import Iterator, Sequence
from datetime import date

from askgraph.frozen import replace
from askgraph.reasoning.plan import THIS, Apply, Const, Get, Plan, walk
from askgraph.reasoning.values import day_of
from askgraph.retrieval.english import nouns
from askgraph.retrieval.verbs import Frame, Route
from askgraph.router import costs
from askgraph.router.conditions import attribute_of, equals
from askgraph.router.context import Applied, Context, decline, require
from askgraph.router.joins import back
from askgraph.router.limits import alone, lifted, merge
from askgraph.router.linking import way
from askgraph.router.meanings import (
    NO_LIMIT,
    Limit,
    Logic,
    Measure,
    Quantity,
    Site,
    Tally,
    Test,
    Thing,
    Value,
    leaves,
    negated,
    where,
)
from askgraph.router.periods import containing
from askgraph.router.rules import Phrase
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    adds_up,
    attribute,
    is_flag,
    is_grade,
    is_number,
    present,
    spreads,
    taught_measure,
    tested,
)

Argument = tuple[Phrase[Limit] | None, str]  # and the role that a bare thing in it plays


def event_of(c: Context, site: Site, frame: Frame, role: str) -> Site:
    """The verb's event, as the site for the rest of the clause."""
    if frame.event is None:
        return replace(site, frame=frame, near=False)
    event = Site(frame.event, spoken=False, link=role, frame=frame)
    head = Thing(
        site.type, facet=site.facet, role=site.role, spoken=site.spoken and site.facet is None
    )
    taken = back(way(c, event, head))
    return replace(event, taken=taken, grouped=site.grouped, facet=None if taken else site.facet)


def clause(
    c: Context, site: Site, verb: Verb, role: str, arguments: Sequence[Argument], denied: bool
) -> Limit:
    """What the clause says of the head, which plays `role` in it."""
    frame = verb.frame
    event = event_of(c, site, frame, role)
    require(not verb.links or event.taken or any(phrase for phrase, _ in arguments))
    limit = Limit()
    for phrase, link in arguments:
        if phrase is not None:
            said = phrase(replace(event, link=link))
            limit = replace(merge(c, limit, said), head=said.head if not frame.event else None)
    dates = [x for x in frame.attributes if c.world.is_dated(frame.event or "", x)]
    own = [frame.date] if frame.date else dates
    if own and c.world.is_dated(site.type, attribute_of(site.facet) or ""):
        # "In which year did we hire...": the year of hiring, and of nothing else.
        require((site.type == frame.event and attribute_of(site.facet) in own) or "." in own[0])
    timed = list(_periods(limit))
    # In "cancelled an order in May", May is when it was cancelled.
    other_date = own and "." not in own[0] and set(timed) - set(own)
    c.charge(costs.UNLIKELY * bool(other_date))
    if frame.state is not None:
        # A status has no date. Where the verb names one, that is when it happened.
        elsewhere = {(frame.event, name) for name in timed}.isdisjoint(c.setting.dates)
        c.charge(costs.UNLIKELY * bool(timed and c.setting.dates and elsewhere))
        name, value = frame.state
        limit = merge(c, where(equals(Get(THIS, name), Const((value,)))), limit)
    if frame.event is None:
        alone_ = not any(phrase for phrase, _ in arguments)
        require(frame.idle or not alone_)
        c.charge(costs.LOOSE * (alone_ and c.is_followed_by("'of")))  # "made of"
    elif frame.date is not None and frame.date != c.schema.by_name[frame.event].date:
        dated = present(
            c, replace(event, taken=(), grouped=False), taught_measure(c, frame.event, frame.date)
        )
        if not (frame.date in timed and any(x.period for x in limit.conditions)):
            limit = merge(c, dated, limit)
    elif not (frame.taught or frame.entire):
        if not _uses(frame, limit, event.taken, site):
            c.charge(costs.ROLE_MISSED)
            limit = merge(c, _happened(c, event, frame), limit)
    elif limit == NO_LIMIT and not event.taken:
        limit = _bare(c, event, frame, role)
    limit = lifted(c, event.taken, limit) if frame.event else limit
    if denied:
        return replace(negated(alone(replace(limit, splits=()))), splits=limit.splits)
    return limit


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


def _bare(c: Context, event: Site, frame: Frame, role: str) -> Limit:
    """A taught verb with nothing else, said of its own event: "orders that were shipped"."""
    if any(c.world.is_dated(event.type, name) for name in frame.attributes):
        return _happened(c, event, frame)
    others = [path for name, path in frame.roles if name != role and path]
    within = [path for path in others if path[-1].end == event.type]
    return lifted(c, within[0], Limit()) if within else Limit()


def _happened(c: Context, event: Site, frame: Frame) -> Limit:
    """That the attribute which is named after the verb is true, or has a date."""
    measures = [attribute(event.type, name, ()) for name in frame.attributes]
    flags = [each for each in measures if is_flag(c, each)]
    dates = [
        attribute(event.type, n, ()) for n in frame.attributes if c.world.is_dated(event.type, n)
    ]
    if not flags and not dates and frame.relations:
        hops = [hop for hop in c.schema.hops(event.type) if not hop.inverse]
        return lifted(c, (c.choose([h for h in hops if h.relation in frame.relations]),), Limit())
    site, measure = replace(event, grouped=False, taken=()), c.choose(flags or dates)
    extent = None if flags else c.world.lookup.extent(event.type, attribute_of(measure.value) or "")
    today = c.setting.today
    if extent and isinstance(extent[1], date) and day_of(extent[1]) > today:
        day = containing(today, "day")
        c.mark(Applied("today"))  # what expires next year has not expired
        return tested(c, site, measure, Test("<=", (Value("", c.span, period=day),)))
    return present(c, site, measure)


def _uses(frame: Frame, limit: Limit, taken: Route, site: Site) -> bool:
    paths, plans = _mentioned(limit)
    paths.append(back(taken))
    plans += [site.facet] if site.facet and not taken else []
    read = {
        part.attribute for plan in plans for part in (plan, *walk(plan)) if isinstance(part, Get)
    }
    followed = {path[0].relation for path in paths if path and not path[0].inverse}
    return bool(read.intersection(frame.attributes) or followed.intersection(frame.relations))


def _mentioned(limit: Limit) -> tuple[list[Route], list[Plan]]:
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


def amounts(c: Context, site: Site) -> list[Measure]:
    """What the verb measures: "cost over 5", "spent the most"."""
    frame = site.frame
    if frame is None or frame.event is None:
        decline()
    if frame.measure is not None:
        measure = taught_measure(c, site.type, frame.measure)
        return [replace(measure, implied=measure.implied or "sum")]
    names = [name for name in frame.attributes if not c.world.is_dated(site.type, name)]
    names = [name for name in names if is_number(c, attribute(site.type, name))]
    if frame.entire and not names:
        names = c.world.worth(site.type, money_only=False)
    if frame.entire and not names:
        every = c.schema.by_name[site.type].attributes
        names = [x.name for x in every if c.world.words(site.type, x.name) & nouns("worth")]
    measures = [attribute(site.type, name, ()) for name in names]
    measures = [each for each in measures if is_number(c, each) and not is_flag(c, each)]

    def is_added(measure: Measure) -> bool:
        whole = (frame.entire and not is_grade(c, measure)) or (sheet and adds_up(c, measure))
        return whole and spreads(c, site, ())

    sheet = c.world.stands_alone(site.type)
    return [replace(each, implied="sum") if is_added(each) else each for each in measures]
