"""Queries that say what the words do, but cannot be what was meant."""

from collections.abc import Iterator

from askgraph.english.lists import listed, nouns
from askgraph.graph.schema import Attribute
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Defined,
    Follow,
    Get,
    Query,
    walk,
)
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.figures import NEVER_ADDED
from askgraph.router.meaning.marks import Fault
from askgraph.router.parser.context import Context


def cautions(c: Context, query: Query) -> Iterator[Fault]:
    nodes = list(walk(query))
    owners = {x.type for x in nodes if isinstance(x, All)}
    owners |= {x.hop.end for x in nodes if isinstance(x, Follow)}
    read = {x.attribute for x in nodes if isinstance(x, Get)}
    sums = [x.value for x in nodes if isinstance(x, Aggregate) and x.function == "sum"]
    summed = set(map(attribute_of, sums))
    divided = any(isinstance(x, Apply) and x.operator in ("/", "percent") for x in nodes)
    for entity in (each for each in c.schema.types if each.name in owners):
        words = {x.name: c.world.words(entity.name, x.name) for x in entity.attributes}
        dates = [x for x in entity.attributes if c.world.is_dated(entity.name, x.name)]
        own = [entity.by_name[name] for name, _ in c.world.dates(entity.name)]
        series = not entity.key and not entity.naming and own and read.isdisjoint(_names(own))
        series = series and words[own[0].name].isdisjoint(listed("timelines", "opens", "arises"))
        for each in entity.attributes if series else ():
            taken_last = entity.series and each.figure in ("level", "running")
            if each.name in summed and words[each.name] & nouns("level") and not taken_last:
                when = own[0].label
                message = f"The {each.label} is given again for each {when}, so it cannot be added"
                message += f" up. Name one {when}, or split by it."
                yield Fault("unsupported", message, c.span)
        for each in entity.attributes:
            if Get(THIS, each.name) in sums and each.figure in NEVER_ADDED and not each.pooled:
                message = f"The {each.label} is a {each.figure}, so it has no total."
                yield Fault("type_mismatch", f"{message} Ask for its values.", c.span)
            repeated = each.figure == "reading" and words[each.name] <= nouns("level") | listed(
                "columns", "total"
            )
            if repeated and each.name in summed and not divided:
                message = f"The {each.label} is given again on several rows, so it has no total."
                yield Fault("unsupported", message, c.span)
        ends = [x for x in dates if words[x.name] & nouns("ending")]
        states = {name for name, said in words.items() if said & listed("columns", "in force")}
        told = read & {*_names(ends), *states} or any(isinstance(x, Defined) for x in nodes)
        if "now" in c.setting.floats and ends and not (told or entity.lasts):
            message = f"Say which {entity.plural} are current, such as those whose"
            yield Fault("unsupported", f"{message} {ends[0].label!r} is blank.", c.span)


def _names(attributes: list[Attribute]) -> set[str]:
    return {each.name for each in attributes}
