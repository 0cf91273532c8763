"""One list of values from two types."""

from askgraph.reasoning.plan import THIS, Combine, Project, Query
from askgraph.router import costs, sets
from askgraph.router.conditions import at, attribute_of
from askgraph.router.context import Context, require
from askgraph.router.grammar.categories import QUESTION
from askgraph.router.limits import limited
from askgraph.router.meanings import NO_LIMIT, Limit, Measure, Thing, site_of
from askgraph.router.rules import Phrase
from askgraph.router.typed import typed


@QUESTION.rule(
    "ask|what? be? all? distinct? ATTRIBUTE of|for all? NOUN 'and|or of|for? all? NOUN LIMIT?",
    "List the cities of customers and suppliers",
    "What are the names of the customers and suppliers in France?",
)
def of_both(
    c: Context,
    field: Phrase[Measure],
    first: Phrase[Thing],
    second: Phrase[Thing],
    modifier: Phrase[Limit] | None,
) -> Query:
    """Each type has an attribute of its own for the word."""
    things = first(), second()
    require(things[0].type != things[1].type and things[0].plural)
    require(all(x.facet is None and x.spoken and x.limit == NO_LIMIT for x in things))
    require(modifier is None or not typed(c, modifier).has("pronoun|its"))
    ways = c.world.joins.ways(things[0].type, things[1].type)
    # "The names of the authors and their books" are pairs.
    paired = any(len(path) == 1 or path[0].end in c.world.joins.links for path, _ in ways[:1])
    c.charge(-costs.LOOSE)
    sides = []
    for thing in things:
        measure = field()
        require(measure.thing.type == thing.type and attribute_of(measure.value))
        require(not (paired and measure.generic))
        require(c.world.shape(measure.value or THIS, thing.type).kind == "text")
        thing = limited(c, thing, modifier(site_of(thing))) if modifier else thing
        require(not thing.limit.splits and not thing.limit.ranking)
        sides.append(at(measure.value or THIS, sets.elements(c, thing)))
    return Project(Combine("union", *sides), (THIS,))
