"""Rows that each stand for many things, and say how many."""

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import singular
from askgraph.english.lists import listed
from askgraph.graph.schema import EntityType
from askgraph.router.parser.context import Context


def weights(entity: EntityType) -> list[str]:
    """The columns that say how many a row stands for: a `count`, or the `births` of births."""
    named = [x for x in split_identifier(entity.name)[-1:] if singular(x) != x and entity.series]
    counts = {entity.plural, *named, *listed("grammar", "row_weight")}
    weighs = listed("figures", "weighs")
    return [
        x.name
        for x in entity.attributes
        if x.kind == "number" and (x.label in counts or not weighs.isdisjoint(x.synonyms))
    ]


def weight_of(c: Context, owner: str) -> str | None:
    """The one column that counts what a row stands for."""
    entity = c.schema.by_name[owner]
    found = [x for x in weights(entity) if c.world.adds_up(owner, entity.by_name[x])]
    return found[0] if len(found) == 1 and c.world.stands_alone(owner) else None
