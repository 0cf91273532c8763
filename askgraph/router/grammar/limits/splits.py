"""What a figure is split by: "for each", "by" and "per"."""

from askgraph.english.morphology import is_participle
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply
from askgraph.router.composing.attachment import has_antecedent
from askgraph.router.composing.attributes import is_dated, is_event, is_measurement, is_tally
from askgraph.router.composing.limits import merge
from askgraph.router.composing.paths import attribute_in, way
from askgraph.router.composing.things import each_of
from askgraph.router.grammar.categories import KEYS, OBJECT
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Head, Limit, Measure, Split, Thing, is_named
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@KEYS.rule("THING", "number of orders by employee", "!number of orders by Luc Ferrand")
def key(c: Context, head: Head, things: Phrase[Thing]) -> Limit:
    thing = each_of(things())
    require(
        thing.spoken and thing.quantifier != "any" and not thing.limit.splits,
        "the key is not a plain noun",
    )
    if any(each.parts for each in thing.limit.conditions):
        require(head.link != "by", "'by A and B' says who did it")
    else:
        require(not _is_one_value(thing), "one value leaves nothing to split by")
    doers = thing.facet is None and (thing.plural or thing.modified)
    c.charge(costs.LOOSE * (head.link == "by" and (doers or (thing.plural and thing.modified))))
    link, spoken = head.link if head.frame else "among", head.spoken and thing.role is not None
    path = way(c, replace(head, link=link, near=False, spoken=spoken), thing)
    if head.link == "per":  # "rent per employee" and "price per seat" divide, and split nothing
        owned = c.world.joins.owns(path)
        averaged = thing.facet is None and path and is_event(c, thing.type)
        c.charge(costs.UNLIKELY * bool(averaged and not typed(c).whole.has("function|'average")))
        require(head.spoken or not owned, "'per' divides by the head's own things")
        require(
            not (thing.facet and (is_tally(c, thing) or is_measurement(c, thing))),
            "'per' a quantity divides",
        )
    require(
        not thing.role or path[-1:] == (thing.role,) or thing.type != head.type,
        "the path does not end in the role",
    )
    timed = isinstance(thing.facet, Apply) or is_dated(c, Measure(thing, thing.facet))
    if not timed and any(each.period for each in thing.limit.conditions):
        words = typed(c)
        said = words.has("describing") or any(map(is_participle, words.words))
        require(said, "a period after a key is the events', unless a verb says otherwise")
        c.charge(costs.LOOSE)
    conditions = tuple(replace(each, joiner="") for each in thing.limit.conditions)
    if thing.role and thing.role.start != thing.type:  # those with none keep their rows
        conditions = tuple(x for x in conditions if x.where or x.path != (thing.role.back(),))
    own = Thing(thing.type, replace(thing.limit, conditions=conditions), thing.facet)
    return Limit(splits=(Split(path, own, head.link == "per"),))


def _is_one_value(thing: Thing) -> bool:
    """Whether a name or a value leaves nothing to split by."""
    valued = thing.facet is not None and attribute_in(replace(thing, facet=None, spoken=False))
    return is_named(thing) or bool(valued and not thing.modified)


@KEYS.rule("KEYS and|, per|each? KEYS", "number of orders by currency and year")
def keys(c: Context, head: Head, first: Phrase[Limit], rest: Phrase[Limit]) -> Limit:
    return merge(c, first(head), rest(head))


@OBJECT.rule(
    "each|anaphor KEYS",
    "How many orders does each employee have?",
    "Show each city and the number of customers in that city",
)
def each(c: Context, head: Head, named: Phrase[Limit]) -> Limit:
    limit = named(replace(head, link="" if head.link in ("by", "per") else head.link))
    require(not typed(c).before.ends("how_many|number_of"), "they are what is counted")
    c.charge(costs.UNUSUAL * typed(c).opens("every"))  # it may ask for all of them instead
    if typed(c).opens("anaphor"):
        c.charge(costs.LOOSE)
        require(has_antecedent(c) and head.link != "object", "the phrase points at no earlier noun")
        require(
            not any(isinstance(x.key.facet, Apply) for x in limit.splits),
            "a period is not pointed back at",
        )
    return limit
