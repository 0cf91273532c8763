"""The things that a word stands for where it names no type: "who", "each", a name."""

from askgraph.english.inflection import singular
from askgraph.english.lists import header_words, listed, nouns
from askgraph.frozen import replace
from askgraph.graph.schema import Attribute
from askgraph.reasoning.algebra.plan import THIS, Apply, Get
from askgraph.router.composing.attributes import (
    attribute,
)
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.paths import attribute_in
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Head,
    Measure,
    Thing,
)
from askgraph.router.parser.context import Context, decline


def anyone(c: Context, person: bool) -> Thing:
    """What "who" or a bare "what" may stand for."""
    types = [each for each in c.schema.types if each.name not in c.world.joins.links]
    people = [each.name for each in types if c.world.is_person(each.name)]
    named = [each.name for each in types if each.naming or not person]
    options = [(name, costs.NOT_A_PERSON * (person != (name in people))) for name in named]
    if person and people:  # a firm may be "who", but hardly a task
        options = [(x, cost + costs.NOT_A_PERSON * (not _may_act(c, x))) for x, cost in options]
    options += [(name, 0.0) for name in people if name not in named]
    things = [(Thing(name), cost) for name, cost in options]
    if person and not people:  # in a single sheet, people are a column
        things += [
            (Thing(each.name, facet=Get(THIS, x.name)), costs.FACET)
            for each in types
            for x in each.attributes
            if x.kind == "text" and (x.name != each.naming or "person" in x.synonyms)
            if _holds_people(x)
        ]
    return c.pick(things)


def _holds_people(column: Attribute) -> bool:
    last = singular(column.label.removesuffix(" name").split()[-1])
    return (
        last in nouns("person") | header_words("human") | listed("columns", "doer")
        or "person" in column.synonyms
    )


def _may_act(c: Context, owner: str) -> bool:
    words = c.world.type_words(owner)
    doer = any(word.endswith(("er", "or", "ist", "ant")) for word in words)
    return doer or c.world.is_person(owner) or bool(words & nouns("body"))


def by_name(c: Context, owner: str) -> Measure:
    entity = c.schema.by_name[owner]
    return attribute(owner, entity.naming or decline("the type has no name"), ())


def each_of(thing: Thing) -> Thing:
    """The things one by one. Values such as "Germany or France" are then a kind of value."""
    listed = [x.key for x in thing.limit.conditions if x.parts and not x.path]
    if thing.facet is None and listed and isinstance(listed[0], Apply):  # periods
        return replace(thing, facet=listed[0], spoken=True)
    keys = [attribute_of(each) for each in listed]
    name = attribute_in(thing) or next(iter(keys), None)
    if thing.facet is None and name is not None:
        return replace(thing, facet=Get(THIS, name), spoken=True)
    return thing


def own_value(head: Head) -> Measure:
    """The value that a head such as "cities" stands for."""
    return Measure(Thing(head.type, spoken=False), head.facet, path=())
