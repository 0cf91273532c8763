"""What mentions, and the rules for sheets, ask of data that is one sheet."""

from askgraph.english.lists import listed
from askgraph.graph.schema import EntityType
from askgraph.router.meaning.world import World


def lone_sheet(world: World) -> EntityType | None:
    """The one type that was not drawn out of another, if there is just one."""
    sheets = [each for each in world.schema.types if not each.drawn_from]
    return sheets[0] if len(sheets) == 1 else None


def is_a_sheet(world: World) -> bool:
    return lone_sheet(world) is not None


def places_of(entity: EntityType) -> str | None:
    """The one column that holds each row's place in an order of merit."""
    numbers = [x for x in entity.attributes if x.kind == "number"]
    plain, ordinal = listed("grammar", "a_place"), listed("cells", "ordinal place")
    names = [x.name for x in numbers if set(x.label.split()) <= plain] or [
        x.name for x in numbers if x.figure == "rank" and ordinal.intersection(x.label.split())
    ]
    return names[0] if len(names) == 1 else None


def has_places(world: World) -> bool:
    return any(map(places_of, world.schema.types))
