import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest

from askgraph.errors import ModelError
from askgraph.graph.model.file import parse_model
from askgraph.graph.model.shape import json_schema
from askgraph.graph.model.starter import starter_model
from askgraph.graph.schema import Adjective, Definition, Verb
from askgraph.graph.snapshot import open_snapshot

DOCS = Path(__file__).parents[3] / "docs"
TABLES = {
    "shires": "name,seat,top,top_height,low,low_height\nAsh,Ely,Tor,90,Fen,1\nBay,Ely,Tor,90,,\n",
    "towns": "town,shire,people,founded\nEly,Ash,5,1200-01-01\nEly,Bay,6,1300-01-01\n",
    "roads": "road,miles,shire\nHigh,10,Ash\nHIGH,10.0,Bay\nLow,4,Bay\n",
}
MODEL = """
types:
  roads:
    from: [{table: roads, columns: [road, miles]}]
  stretch:
    from: [{table: roads, columns: [road, shire]}]
  point:
    from:
      - {table: shires, columns: {name: top, height: top_height}}
      - {table: shires, columns: {name: low, height: low_height}}
  shires:
    label: county
    hide: [top_height, low_height]
    relations:
      capital: {to: towns, columns: [seat, name], target_columns: [town, shire], one_to_one: true}
  towns:
    words: borough
    date: founded
    size: people
    attributes: {people: {words: [inhabitants], unit: thousand}}
    relations: {shire: {inverse: [settlement]}}
    measures: {double_size: {is: people * 2, unit: thousand}}
    conditions: {major: people > 5}
    adjectives: {quiet: -people}
verbs:
  - {words: [run], event: stretch, subject: road, through: shire, on: self}
aliases:
  Ash: [the ash country]
"""


def test_types_are_made_from_distinct_rows(load, rows, relations):
    snapshot = load(MODEL, **TABLES)
    assert rows(snapshot, "roads") == [("High", 10), ("Low", 4)]
    assert rows(snapshot, "point") == [("Fen", 1), ("Tor", 90)]
    assert snapshot.cite("point", [0]) == [("shires.csv", "line 2")]
    assert relations(snapshot)["stretch.road"] == "roads"
    assert snapshot.columns("shires")[snapshot.layout.link("shires", "capital")][1] == 1


def test_what_is_taught_reaches_the_schema(load):
    schema = load(MODEL, **TABLES).schema
    towns, shires = schema.by_name["towns"], schema.by_name["shires"]
    assert (shires.plural, list(shires.by_name)) == ("counties", ["name", "seat", "top", "low"])
    assert (towns.words, towns.date, towns.by_name["people"].unit) == (
        ("borough",),
        "founded",
        "thousand",
    )
    where = "askgraph.yaml, line 22"
    assert towns.measures == (Definition("double size", "people * 2", (), "thousand", where),)
    assert towns.adjectives == (Adjective("quiet", "people", rising=False),)
    roles = (("subject", "road"), ("through", "shire"), ("on", ""))
    assert schema.verbs == (Verb(("run",), "stretch", roles),)
    assert schema.aliases == (("the ash country", "Ash"),)


def test_relations_are_removed_renamed_and_hidden(load, relations):
    model = """
    types:
      roads: {relations: {shire: false}}
      towns: {relations: {county: {to: shires, columns: shire}}}
    """
    assert relations(load(model, **TABLES)) == {"towns.county": "shires"}
    assert relations(load("types: {shires: {hide: true}}", **TABLES)) == {}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("twons: {words: [a]}", "no table 'twons'. Did you mean 'towns'"),
        ("towns: {word: [a]}", "no setting 'word' here. Did you mean 'words'"),
        ("towns: {hide: [peple]}", "no column 'peple'. Did you mean 'people'"),
        ("towns: {key: town}", "share a value of town"),
        ("towns: {words: {a: b}}", "'words' has the wrong form. Give it a list"),
        ("towns: {attributes: {people: {kind: int}}}", "'text', 'number'"),
        ("towns: {measures: {m: {words: [a]}}}", "Add `is:`"),
        ("towns: {measures: {people: a}}", "already has something called 'people'"),
        ("towns: {date: people}", "leads to a number"),
        ("towns: {place: shire.sear}", "shires has no 'sear'.*Did you mean 'seat'"),
        ("towns: {relations: {shir: false}}", "Did you mean 'shire'"),
        ("towns: {relations: {shire: {inverce: a}}}", "Did you mean 'inverse'"),
        ("towns: {relations: {r: {to: shires}}}", "with `columns:`"),
        ("towns: {relations: {r: {to: shires, columns: people}}}", "no value of people"),
        ("shires: {relations: {r: {to: towns, columns: seat, target_columns: town}}}", "several"),
        ("x: {from: [{table: towns}, {table: roads}]}", "the same columns"),
        ("towns: {key: a, key: b}", "already on line 3"),
        ("towns: {words: [a}", "not YAML"),
        ("towns: &a {words: *a}", "nested too deeply"),
    ],
)
def test_an_error_gives_the_line_and_a_remedy(load, lines, message):
    line = 1 if "nested" in message else 3
    with pytest.raises(ModelError, match=f"^askgraph.yaml, line {line}: .*{message}"):
        load(f"types:\n  {lines}", **TABLES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: a model needs a version"),
        (b"\nversion: 2", "line 2: .*cannot read version '2'"),
        (b"version: 1\n# \xe9", "line 2: this is not UTF-8"),
        (b"version: 1\nverbs:\n- {words: a, event: b,\n  subjet: c}", "line 4: .*'subject'"),
    ],
)
def test_a_file_that_is_no_model(content, message):
    with pytest.raises(ModelError, match=message):
        parse_model(content, "m.yaml")


def test_a_mangled_model_is_read_or_refused_in_one_line():
    chance = random.Random(11)
    pieces = [*":{}[],-&*!|>'\"#%?\n\t\0", "\n  ", "false", "null", "!!int ", "types", "\\U"]
    for _ in range(200):
        text = f"version: 1\n{MODEL}"
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randint(0, 12) :]
        try:
            assert parse_model(text.encode(), "m.yaml").version == 1
        except ModelError as error:
            assert re.fullmatch(r"m\.yaml, line \d+: .+", str(error))


def test_the_starter_changes_nothing_as_written_or_uncommented(folder, tmp_path):
    source = folder(**TABLES, **{"odd: #name": "true,a: b,first name,last name\n1,£2,A,B\n"})
    before = open_snapshot(source).schema
    text = starter_model(before)
    for content in (text, re.sub(r"(?m)^( {4,})# ", r"\1", text)):
        (tmp_path / "model.yaml").write_text(content, "utf-8")
        after = open_snapshot(source, tmp_path / "model.yaml").schema
        for one, other in zip(before.types, after.types, strict=True):
            assert replace(one, key_basis=other.key_basis) == other
        assert [each.hop for each in after.relations] == [each.hop for each in before.relations]


def test_the_published_json_schema_is_current():
    """To renew it: python -m askgraph.graph.model.shape > docs/model.schema.json"""
    assert json.loads((DOCS / "model.schema.json").read_text("utf-8")) == json_schema()


def test_the_manual_names_every_setting():
    schema, manual = json_schema(), (DOCS / "model.md").read_text("utf-8")
    sections = [schema, *schema["$defs"].values()]
    assert [
        key for each in sections for key in each["properties"] if f"`{key}`" not in manual
    ] == []


def test_the_example_in_the_manual_loads(trading_folder, tmp_path):
    example = (DOCS / "model.md").read_text("utf-8").split("```yaml\n")[1].split("```")[0]
    (tmp_path / "model.yaml").write_text(example)
    schema = open_snapshot(trading_folder, tmp_path / "model.yaml").schema
    assert "phone" not in schema.by_name["customers"].by_name
