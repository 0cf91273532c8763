"""What a figure is split by: "for each", "by" and "per"."""

from askgraph.frozen import replace
from askgraph.reasoning.plan import (
    Apply,
)
from askgraph.retrieval.english import table
from askgraph.router import costs
from askgraph.router.conditions import (
    attribute_of,
)
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import (
    KEYS,
    OBJECT,
)
from askgraph.router.joins import back
from askgraph.router.limits import merge
from askgraph.router.linking import attribute_in, way
from askgraph.router.meanings import (
    Limit,
    Site,
    Split,
    Thing,
    is_named,
)
from askgraph.router.phrases import (
    each_of,
    first_word,
    has_antecedent,
)
from askgraph.router.rules import Phrase
from askgraph.router.traits import (
    is_tally,
)


@KEYS.rule("THING", "number of orders by employee")
def key(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = each_of(things())
    require(thing.quantifier != "any")
    listed = any(each.parts for each in thing.limit.conditions)
    require(
        thing.spoken
        and (
            listed
            or not (
                is_named(thing)
                or (
                    attribute_in(replace(thing, facet=None, spoken=False))
                    and thing.facet
                    and not thing.modified
                )
            )
        )
    )
    require(site.link != "by" or not listed)
    c.charge(
        costs.LOOSE
        * (site.link == "by" and thing.facet is None and (thing.plural or thing.modified))
    )
    path = way(
        c,
        replace(
            site,
            link=site.link if site.frame else "among",
            near=False,
            spoken=site.spoken and thing.role is not None,
        ),
        thing,
    )
    require(
        site.link != "per"
        or site.spoken
        or not c.world.joins.to_many(path)
        or c.world.joins.to_many(back(path))
    )
    require(not thing.role or path[-1:] == (thing.role,) or thing.type != site.type)
    require(
        not thing.limit.splits and not (site.link == "per" and thing.facet and is_tally(c, thing))
    )
    timed = isinstance(thing.facet, Apply) or c.world.is_dated(
        thing.type, attribute_of(thing.facet) or ""
    )
    c.charge(costs.LOOSE * (not timed and any(each.period for each in thing.limit.conditions)))
    conditions = tuple(replace(each, joiner="") for each in thing.limit.conditions)
    if thing.role and thing.role.start != thing.type:  # those with none keep their rows
        conditions = tuple(x for x in conditions if x.where or x.path != (thing.role.back(),))
    limit = replace(thing.limit, conditions=conditions)
    own = Thing(thing.type, limit, thing.facet)
    return Limit(splits=(Split(path, own, site.link == "per"),))


@KEYS.rule("KEYS and|, per|each? KEYS", "number of orders by employee and year")
def keys(c: Context, site: Site, first: Phrase[Limit], rest: Phrase[Limit]) -> Limit:
    return merge(c, first(site), rest(site))


@OBJECT.rule("each KEYS", "How many orders does each employee have?")
@OBJECT.rule(
    "anaphor KEYS", "Show each city and the number of customers in that city", cost=costs.LOOSE
)
def each(c: Context, site: Site, named: Phrase[Limit]) -> Limit:
    limit = named(replace(site, link="" if site.link in ("by", "per") else site.link))
    pointing = first_word(c, c) in table("grammar")["anaphor"]
    require(not pointing or has_antecedent(c))
    require(
        not pointing
        or (site.link != "object" and not any(isinstance(x.key.facet, Apply) for x in limit.splits))
    )
    return limit
