"""What follows "is", and clauses whose only verb is "is"."""

from askgraph.frozen import replace
from askgraph.router import costs
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import COMPLEMENT, LIMIT, PREDICATE
from askgraph.router.limits import alone, merge
from askgraph.router.linking import along, relate, way
from askgraph.router.meanings import NO_LIMIT, Limit, Site, Thing, is_named, negated
from askgraph.router.rules import Phrase
from askgraph.router.typed import typed


@COMPLEMENT.rule("THING", "Which employees are managers?")
def identity(c: Context, site: Site, things: Phrase[Thing]) -> Limit:
    thing = things()
    require(thing.quantifier != "all" and (thing.facet is None or thing.facet == site.facet))
    if thing.spoken and thing.type != site.type and site.facet is None and thing.facet is None:
        # "People who are pilots": the pilots' rows extend those of people.
        path = way(c, replace(site, link=""), thing)
        require(len(path) == 1 and not is_named(thing))
        nameless = path[0].inverse and c.schema.by_name[thing.type].naming is None
        is_role = nameless and c.world.is_person(site.type)
        of_people = "person" in c.world.type_words(site.type)
        require(c.schema.relation(path[0]).one_to_one or is_role or of_people)
        return along(c, site, path, thing)
    again = thing.spoken and thing.type == site.type and not (thing.role or is_named(thing))
    c.charge(costs.LOOSE * (again and typed(c).before.ends("'and a|an")))  # likelier another one
    limit = relate(c, replace(site, link="be"), thing)
    require(
        not any(c.world.joins.to_many(x.path) for x in limit.conditions) or thing.type == site.type
    )
    return replace(limit, head=None)


@COMPLEMENT.rule("COMPLEMENT LIMIT", "Which orders were late in 2024?", cost=costs.HIGH_ATTACHMENT)
def further(c: Context, site: Site, first: Phrase[Limit], modifier: Phrase[Limit]) -> Limit:
    return merge(c, first(site), modifier(site))


@COMPLEMENT.rule("not COMPLEMENT", "Which products are not discontinued?")
def is_not(c: Context, site: Site, complement: Phrase[Limit]) -> Limit:
    limit = complement(site)
    when = tuple(
        x for x in limit.conditions if x.period and not x.path and len(limit.conditions) > 1
    )
    rest = tuple(each for each in limit.conditions if each not in when)
    return replace(negated(alone(replace(limit, conditions=rest))), conditions=when)


@PREDICATE.rule("have? once? be once? COMPLEMENT", "Which customers are in France?")
@PREDICATE.rule("be? there LIMIT", "How many customers are there in France?")
def being(c: Context, site: Site, complement: Phrase[Limit]) -> Limit:
    require(not site.link)
    return complement(site)


@PREDICATE.rule("be there", "How many customers are there?")
@PREDICATE.rule("'there be", "Tell me how many customers there are")
def existing(c: Context, site: Site) -> Limit:
    return Limit()


@PREDICATE.rule("be there OBJECT", "In which city are there the most customers?")
def there_are(c: Context, site: Site, thing: Phrase[Limit]) -> Limit:
    require(site.link)
    return thing(replace(site, link="with"))


@PREDICATE.rule("be OBJECT $not? $prep?", "Which city is Molen Markt in?")
@LIMIT.rule("OBJECT be $not? $prep", "List the cities the suppliers are in", cost=costs.UNUSUAL)
@PREDICATE.rule("OBJECT be $not? $prep?", "List the cities that suppliers are in")
def is_at(
    c: Context, site: Site, thing: Phrase[Limit], denied: str | None, stranded: str | None
) -> Limit:
    if not (stranded or site.link):
        c.charge(costs.UNUSUAL * (site.facet is None) + costs.MENTION)
    limit = thing(replace(site, link="of"))
    require(limit != NO_LIMIT)
    if len(limit.conditions) == 1:  # a bare link to the head's own type says nothing
        (link,) = limit.conditions
        require(link.where is not None or not link.path or link.path[-1].end != site.type)
    return negated(alone(limit)) if denied else limit


@PREDICATE.rule("do we 'do ADJUNCT?", "How many orders did we do last year?")
def done(c: Context, site: Site, modifier: Phrase[Limit] | None) -> Limit:
    require(not site.link and site.facet is None and typed(c).opens("do speaker"))
    return modifier(site) if modifier else Limit()
