"""What a step states is in force, shown with its evidence, and overridden by the user's file."""

import pytest

import askgraph
from askgraph.graph.inference import steps
from askgraph.graph.model.inferred import quoted
from askgraph.graph.model.starter import starter_model

BOXES = "box_id,girth,heft\n1,4,10\n2,6,30\n"


@pytest.fixture
def boxes(folder, monkeypatch, tmp_path):
    def find(draft, model):
        [table] = draft.tables
        _, girth, heft = table.columns
        model.state(table, heft, "unit", "kg", "it is heavy", "Heft is taken to be in kg.")
        model.state(table, heft, "unit", "lb", "a later step thinks otherwise")
        model.define(table, "measures", "bulk", f"{quoted(girth)} * 2", "it is round")
        model.define(table, "measures", "Girth", "1", "its label is a column's")
        model.teach_verb({"words": ["pack"], "event": "boxes", "object": "self"}, "it is a box")
        model.ask(table, girth, "unit", "cm", "Is girth in cm?")

    monkeypatch.setenv("ASKGRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setitem(steps._STEPS, "last", [*steps._STEPS["last"], find])
    return lambda model=None: askgraph.load(folder(model, boxes=BOXES))


def notes(reply):
    return [note.message for note in reply.notes if note.code == "inferred"]


def test_a_stated_setting_is_in_force(boxes):
    knowledge = boxes()
    assert knowledge.schema.attribute("boxes", "heft").unit == "kg"
    reply = knowledge.ask("total bulk")
    assert reply.rows == ((20,),)
    assert notes(knowledge.ask("total girth")) == []


def test_describe_and_init_show_the_evidence_and_the_questions(boxes):
    knowledge = boxes()
    description = knowledge.describe()
    evidence = {each.place: each.evidence for each in description.inferred}
    assert evidence["types", "boxes", "attributes", "heft", "unit"] == "it is heavy"
    assert "Is girth in cm?" in [each.evidence for each in description.undecided]
    assert knowledge.schema.attribute("boxes", "girth").unit is None
    starter = starter_model(knowledge.schema)
    assert '# bulk: "`girth` * 2"  # it is round' in starter
    assert "# - {words: [pack], event: boxes, object: self}  # it is a box" in starter


def test_the_file_overrides_setting_by_setting(boxes):
    knowledge = boxes("types: {boxes: {attributes: {heft: {unit: g}}, measures: {bulk: false}}}")
    assert knowledge.schema.attribute("boxes", "heft").unit == "g"
    assert notes(knowledge.ask("total heft")) == []
    assert knowledge.ask("total bulk").status == "refused"
    assert ("pack",) in [verb.words for verb in knowledge.schema.verbs]


def test_nothing_is_stated_or_asked_of_a_hidden_column(boxes):
    schema = boxes("types: {boxes: {hide: [heft]}}").schema
    assert all("heft" not in each.place for each in schema.inferences)
