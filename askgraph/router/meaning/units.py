"""The units of time, length and mass that the data's numbers are in, where it says."""

from functools import cache

from askgraph.english.folding import split_identifier
from askgraph.english.inflection import singular
from askgraph.english.lists import listed, table
from askgraph.graph.schema import Attribute
from askgraph.reasoning.algebra.conversion import DIMENSION_OF, DIMENSIONS
from askgraph.reasoning.algebra.plan import Aggregate, Apply, Const, Defined, Get, Plan
from askgraph.reasoning.algebra.shapes import SPANS
from askgraph.reasoning.definitions.compiler import find_definition
from askgraph.router.meaning.world import World


@cache
def _units() -> dict[str, str]:
    headings = ((x.partition(":"), words) for x, words in table("measures").items())
    return {word: unit for (kind, _, unit), words in headings if kind == "unit" for word in words}


def unit_named(word: str | None) -> str | None:
    """The unit that a word names, if it is one that can be converted."""
    word = (word or "").lower()
    return _units().get(word) or _units().get(singular(word)) or _units().get(word.rstrip("s"))


def dimensions_named(attribute: Attribute) -> set[str]:
    """What its name says that it measures. A "length" may be of time."""
    words = set(map(singular, attribute.label.split()))
    return {name for name in DIMENSIONS if words & listed("measures", f"measures:{name}")}


def _of_attribute(attribute: Attribute) -> str | None:
    if attribute.unit or attribute.unit_from or attribute.identifier:
        return unit_named(attribute.unit)
    words = (*attribute.label.split(), *split_identifier(attribute.name))
    if listed("measures", "compound").intersection(words):
        return None
    doubtful, measured = listed("measures", "doubtful"), dimensions_named(attribute)
    found = {
        unit
        for word in words
        if (unit := unit_named(word))
        if word not in doubtful or (word == words[-1] and DIMENSION_OF[unit] in measured)
    }
    if not found and listed("figures", "age").intersection(words):
        return "years"
    return found.pop() if len(found) == 1 else None


def unit_of(world: World, owner: str, value: Plan | None) -> str | None:
    """The unit of a plan of one of the owner's rows."""
    match value:
        case Get():
            attribute = world.shape(value, owner).attribute
            return _of_attribute(attribute) if attribute and attribute.kind == "number" else None
        case Defined(of, label, body):
            inner = world.shape(of, owner).type or ""
            definition = find_definition(world.schema, inner, label)
            stated = definition and definition.unit
            return unit_named(stated) if stated else unit_of(world, inner, body)
        case Aggregate(function, of, each) if function not in ("variance", "correlation"):
            return unit_of(world, world.shape(of, owner).type or "", each)
        case Apply("convert", (_, _, Const((str(unit),)))):
            return unit
        case Apply(operator) if operator in SPANS:
            return operator
        case Apply("band" | "abs", (first, *_)):
            return unit_of(world, owner, first)
        case Apply("+" | "-", operands):
            units = {unit_of(world, owner, each) for each in operands}
            return units.pop() if len(units) == 1 else None
    return None
