"""Questions that every layout puts to a request and its columns."""

from askgraph.reasoning.algebra.plan import THIS, Get
from askgraph.retrieval.schema_words.verbs import Hops
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.limits import itself
from askgraph.router.meaning.joins import joined
from askgraph.router.meaning.values import Measure, Quantity, Request, Split, Thing
from askgraph.router.parser.context import Context


def is_own(split: Split, path: Hops | None, subject: Thing) -> bool:
    """Whether "for each" only says again that each element of the subject has a row."""
    return not joined(path or (), split.path) and split.key.facet == subject.facet


def identifies(c: Context, column: Quantity) -> bool:
    if not isinstance(column, Measure) or column.function is not None:
        return False
    entity, name = c.schema.by_name[column.thing.type], attribute_of(column.value)
    if name is None or not isinstance(column.value, Get):
        return column.value == THIS
    keyed = entity.by_name[name].unique and entity.by_name[name].identifier
    naming = name == entity.naming and c.world.tells_apart(entity.name, name)
    return keyed or naming or name in entity.name_parts or (name,) == entity.key


def asked_for(request: Request) -> list[Quantity]:
    return [*request.columns, *(each.by for each in request.order if each.by)]


def asking(thing: Thing) -> Request:
    return Request(thing, (itself(thing),), distinct=thing.distinct)
