"""The kinds of table are well formed, whichever of them a table may come to fit."""

import pytest

from askgraph.english.lists import lines
from askgraph.graph.inference.vocabulary.catalogue import SLOT, catalogue
from askgraph.graph.schema import Attribute, Definition, EntityType, Schema
from askgraph.reasoning.definitions.compiler import compile_definitions

SLOTS, KINDS = catalogue()
SETTINGS = """needs unless columns rows fallback also words label flow level reading code amount
date size
measure condition verb verbs adjective"""
HELD = {"date": "date", "text": "text", "flag": "text", "column": "text", "repeated": "text"}


def test_no_slot_or_kind_is_defined_twice():
    slots = [
        x.partition(" ")[2]
        for x, _ in lines("kinds")
        if x.partition(" ")[0] in {*HELD, "number", "fraction", "duration"}
    ]
    slots = list(filter(None, slots))
    assert sorted(slots) == sorted(SLOTS)
    assert len({kind.name for kind in KINDS}) == len(KINDS) > 80


def test_every_line_is_known_and_names_slots_that_exist():
    for kind in KINDS:
        for line in kind.lines:
            assert line.setting in SETTINGS.split(), (kind.name, line)
            named = [found[1] for found in SLOT.finditer(", ".join((line.of, *line.phrases)))]
            named += [line.of] if line.setting in ("words", "label") else []
            assert set(named) <= set(SLOTS), (kind.name, line)


@pytest.mark.parametrize("section", ["measure", "condition"])
def test_every_definition_compiles(section):
    def spelt(found):
        return f"`{found[1]}`" + (" = 'x'" if found[2] else "")

    texts = [", ".join(line.phrases) for kind in KINDS for line in kind.of(section)]
    defined = tuple(Definition(f"d{at}", SLOT.sub(spelt, text)) for at, text in enumerate(texts))
    columns = tuple(Attribute(name, name, HELD.get(x.holds, "number")) for name, x in SLOTS.items())
    entity = EntityType("t", "t", "ts", columns, 0, **{f"{section}s": defined})
    assert len(compile_definitions(Schema((entity,), ()))) == len(texts)
