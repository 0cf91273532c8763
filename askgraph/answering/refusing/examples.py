"""What to say to "what can I ask?", and what the data holds in place of a word that it lacks."""

from collections.abc import Collection

from askgraph.english.folding import name_key
from askgraph.english.lists import table
from askgraph.graph.schema import EntityType, Schema
from askgraph.reasoning.algebra.values import listed

_COLUMNS = 12
_TYPES = 8


def asks_for_help(question: str) -> bool:
    said = name_key(question).removeprefix("please ").removesuffix(" please")
    return said in table("replies")["help"] or question.strip() == "?"


def holdings(schema: Schema, about: Collection[str] = ()) -> str:
    """In a sentence: the columns of the one type that is meant, or else the types."""
    types = [each for each in schema.types if each.name in about] or list(schema.types)
    if not types:
        return "There are only documents."
    widest = max(types, key=lambda each: len(each.attributes))
    if about or len(types) <= 3:
        return f"The {widest.plural} have {listed(_columns(widest), _COLUMNS)}."
    return f"The data has {listed([each.plural for each in types], _TYPES)}."


def _columns(entity: EntityType) -> list[str]:
    plain = [each.label for each in entity.attributes if not each.identifier]
    return plain or [each.label for each in entity.attributes]
