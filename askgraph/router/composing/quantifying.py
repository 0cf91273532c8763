"""What a determined noun says of a head: that it has none, all, only or so many of the things."""

from askgraph.frozen import replace
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    counted,
    is_event,
    is_measurement,
    is_number,
    is_tally,
    spreads,
)
from askgraph.router.composing.conditions import joint, negation
from askgraph.router.composing.figures import so_many
from askgraph.router.composing.limits import alone, limited, merge
from askgraph.router.composing.linking import along, best_of_each, relate
from askgraph.router.composing.paths import way
from askgraph.router.composing.testing import in_time, tested
from askgraph.router.meaning.joins import back, joined
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Determiner,
    Fixed,
    Head,
    Limit,
    Logic,
    Measure,
    Test,
    Thing,
    bare,
    is_named,
    negated,
    where,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.typed import Typed


def quantified(c: Context, head: Head, determiner: Determiner, thing: Thing) -> Limit:
    """That the head is linked to as many of the things as the determiner says."""
    kind, count = determiner.kind, determiner.count
    if kind == "both":
        return _both(c, head, thing)
    if kind == "only":
        return only_those(c, head, thing)
    if kind == "every":  # the number of "all 5" says again how many there are, so both must hold
        limit = _every(c, head, thing)
        return merge(c, limit, tested(c, head, counted(thing), count)) if count else limit
    if count and (kind == "count" or thing.facet is not None):
        return _so_many(c, head, thing, count)
    require(thing.facet is None, "values are blank, not absent")
    if thing.type == (head.taken[0].start if head.taken else head.type) or thing.type == head.type:
        c.floating("other")  # they are others than the head
    if kind == "some":
        return relate(c, head, thing)
    return negated(alone(relate(c, replace(head, near=False), thing)))


def claimed(c: Context, head: Head, determiner: Determiner, thing: Thing, claim: Limit) -> Limit:
    """That the claim is true of as many of the head's own things as the determiner says."""
    kind, count = determiner.kind, determiner.count
    require(not (head.grouped and thing.limit.ranking), "things are not ranked for each value")
    path = way(c, replace(head, spoken=head.spoken and thing.role is not None), thing)
    those = limited(c, best_of_each(c, path, thing), replace(claim, head=None))
    if kind in ("some", "no"):
        limit = along(c, head, path, those)
        return negated(alone(limit)) if kind == "no" else limit
    require(sets.is_plain(thing) and alone(claim), "what is ranked is not counted")
    if kind == "count" and count:
        return tested(c, head, replace(counted(those), path=path), count)
    require(kind == "every" and not count, "the determiner does not say of how many it is true")
    return _all_are(c, head, path, thing.limit, those)


def only_those(c: Context, head: Head, those: Thing | Test) -> Limit:
    """That the head has no other such things or, of a period, no events at another time."""
    if isinstance(those, Thing):
        return _all_are(c, head, way(c, head, those), NO_LIMIT, those)
    require(head.taken, "only what is done is done only then")
    return _all_are(c, head, (), NO_LIMIT, Thing(head.type, in_time(c, head, those), spoken=False))


def _both(c: Context, head: Head, thing: Thing) -> Limit:
    limit = relate(c, head, thing)
    require(
        any(each.joiner in ("and", "both") for each in limit.conditions),
        "'both' needs two things joined by 'and'",
    )
    conditions = [replace(x, joiner="both") if x.joiner == "and" else x for x in limit.conditions]
    return replace(limit, conditions=tuple(conditions))


def _all_are(c: Context, head: Head, path: Hops, among: Limit, thing: Thing) -> Limit:
    """That the head has some of the things, and no other of those `among` which they are."""
    require(spreads(c, head, path), "the head has at most one of them")
    other = along(c, head, path, limited(c, others(c, thing), among))
    return Limit(
        clauses=(Logic("and", (alone(along(c, head, path, thing)), negated(alone(other)))),)
    )


def others(c: Context, thing: Thing) -> Thing:
    """The rest of the things' type."""
    own = sets.tests(c, bare(thing), Limit(tuple(sets.conditions_of(c, thing))))
    require(own and thing.facet is None, "nothing sets them apart from the others")
    return replace(thing, limit=where(negation(joint("and", own))))


def _every(c: Context, head: Head, thing: Thing) -> Limit:
    path = way(c, head, thing)
    require(spreads(c, head, path), "the head has at most one of them")
    shared = c.world.joins.to_many(back(joined(head.taken, path))) or thing.facet is not None
    require(shared or head.link == "object", "each of the things has just one head")
    return tested(c, head, replace(counted(thing), path=path), as_many_as_exist(c, thing))


def as_many_as_exist(c: Context, thing: Thing) -> Test:
    return Test("=", (Fixed(sets.closed(c, counted(thing))),))


def _so_many(c: Context, head: Head, thing: Thing, count: Test) -> Limit:
    require(not is_named(thing) or thing.plural, "one named thing is not counted")
    one = [x for x in c.schema.hops(head.type) if x.end == thing.type and not c.schema.to_many(x)]
    single = one and head.spoken and not (head.grouped or thing.facet) and head.type != thing.type
    require(not (single and is_event(c, head.type)), "such an event has just one of them")
    if thing.facet is not None and not thing.distinct:
        lone = is_number(c, Measure(thing, thing.facet)) and not thing.plural  # "0 discount"
        several = any(getattr(each, "number", 1) != 1 for each in count.operands)
        measured = is_tally(c, thing) or is_measurement(c, thing) or (lone and several)
        require(not measured, "a measurement is compared, not counted")
    return tested(c, head, so_many(c, replace(thing, distinct=False)), count)


def may_be_every(head: Head, words: Typed) -> bool:
    """Whether "every" or "all" here may ask for each of the things. "In all shops" is in any."""
    if words.opens("'all"):
        return head.link in ("object", "with") or bool(
            head.frame and (head.frame.taught or head.taken)
        )
    return head.frame is not None or head.link in ("with", "to", "in", "at", "from", "on")
