"""What is read from a server's catalogue, and what is inferred where it is silent."""

from dataclasses import asdict
from urllib.parse import urlsplit

import pytest

from askgraph.errors import ModelError, SourceError
from askgraph.graph.live import survey
from askgraph.graph.live.loading import open_live


@pytest.fixture
def with_model(tmp_path):
    def opened(url, text):
        (tmp_path / "model.yaml").write_text(f"version: 1\n{text}\n")
        return open_live(url, tmp_path / "model.yaml")

    return opened


def relations(snapshot):
    return {(each.source, *each.columns, each.target) for each in snapshot.schema.relations}


def test_keys_relations_names_and_units_are_inferred(scratch, plant):
    plant(scratch).run("CREATE VIEW offers AS SELECT plant_id, price_eur AS price FROM plants")
    snapshot = open_live(scratch.url)
    plants = snapshot.schema.by_name["plants"]
    assert (plants.label, plants.key, plants.naming, plants.rows) == (
        "plant",
        ("plant_id",),
        "name",
        4,
    )
    assert [each.kind for each in plants.attributes] == [
        "number",
        "text",
        "number",
        "number",
        "date",
    ]
    assert plants.by_name["price_eur"].unit == "EUR"
    assert relations(snapshot) == {
        ("plants", "grower_id", "growers"),
        ("offers", "plant_id", "plants"),
    }
    assert not snapshot.tables["plants"].key_guaranteed
    assert not snapshot.tables["plants"].links["grower"].guaranteed
    assert snapshot.cite_keys("plants", [(12,)]) == [("plants", "plant_id 12")]


def test_a_sample_alone_makes_no_key_and_breaks_no_relation(scratch, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE", 4)
    numbers = f"(VALUES {', '.join(f'({n})' for n in range(1, 21))}) AS t(n)"
    scratch.run(
        f"CREATE TABLE beds AS SELECT n AS bed_id, least(n, 19) AS width FROM {numbers}",
        f"CREATE TABLE sowings AS SELECT least(n, 19) AS sowing_id, 21 - n AS bed_id "
        f"FROM {numbers}",
        f"CREATE TABLE tools AS SELECT n AS tool_id, n * n * n / 20 + 1 AS bed_id FROM {numbers} "
        "WHERE n < 5 OR n > 7",
    )
    snapshot = open_live(scratch.url)
    beds, sowings = (snapshot.schema.by_name[name] for name in ("beds", "sowings"))
    assert (beds.key, beds.rows, beds.by_name["width"].unique) == (("bed_id",), 20, False)
    assert sowings.key == ()
    assert relations(snapshot) == {("sowings", "bed_id", "beds")}


def test_past_the_bound_only_a_constraint_or_the_model_gives_a_key(
    postgres, monkeypatch, with_model
):
    monkeypatch.setattr(survey, "SAMPLE", 4)
    monkeypatch.setattr(survey, "CHECKED", 10)
    for name, constraint in (("bed", "PRIMARY KEY"), ("pot", ""), ("tray", "")):
        postgres.run(
            f"CREATE TABLE {name}s ({name}_id int {constraint})",
            f"INSERT INTO {name}s SELECT generate_series(1, 20)",
        )
    schema = with_model(postgres.url, "types: {trays: {key: tray_id}}").schema
    assert [each.key for each in schema.types] == [("bed_id",), (), ("tray_id",)]
    assert any(note.startswith("pots is too large to count") for note in schema.notes)


def test_constraints_are_read_and_only_valid_ones_are_guaranteed(postgres):
    postgres.run(
        'CREATE TABLE "Odd ""Sites""" (a int, b text, PRIMARY KEY (b, a))',
        "CREATE TABLE visits (n int, p text, q int, r text, s int, FOREIGN KEY (p, q) "
        'REFERENCES "Odd ""Sites""" (b, a))',
        'INSERT INTO "Odd ""Sites""" VALUES (1, \'x\')',
        "INSERT INTO visits VALUES (1, 'x', 1, 'x', 1), (2, 'x', 1, 'gone', 9)",
        'ALTER TABLE visits ADD FOREIGN KEY (r, s) REFERENCES "Odd ""Sites""" (b, a) NOT VALID',
    )
    tables = open_live(postgres.url).tables
    sites = tables['Odd "Sites"']
    assert ([each.name for each in sites.key], sites.key_guaranteed) == (["b", "a"], True)
    links = tables["visits"].links.values()
    assert {link.columns[0].name: link.guaranteed for link in links} == {"p": True, "r": False}


def test_types_that_cannot_be_read_are_skipped_with_a_note(scratch):
    scratch.run("CREATE TABLE seeds AS SELECT 1 AS seed_id, ARRAY[1] AS sizes, '10' AS weight")
    schema = open_live(scratch.url).schema
    assert list(schema.by_name["seeds"].by_name) == ["seed_id", "weight"]
    assert schema.notes[0].startswith("seeds.sizes was skipped: its type, ")
    assert "stores these numbers as text" in schema.attribute("seeds", "weight").doubt


def test_a_kind_is_the_servers_whatever_the_values(postgres):
    postgres.run(
        "CREATE TYPE mood AS ENUM ('wilted', 'fine')",
        "CREATE DOMAIN cents AS numeric(8, 2)",
        "CREATE DOMAIN fee AS cents",
        "CREATE TABLE pots (a mood, b fee, c uuid, d char(4), e float8, f numeric, g date, "
        "h timestamp, i timestamptz, j boolean)",
        "INSERT INTO pots VALUES ('fine', 1, NULL, '7', 'NaN', 1e60, 'infinity', '2024-01-01', "
        "'2024-01-01 10:00+02', true), (NULL, 2, NULL, '8', 1e-300, 0.1, '0044-03-15 BC', NULL, "
        "NULL, NULL)",
    )
    snapshot = open_live(postgres.url)
    kinds = " ".join(snapshot.schema.attribute("pots", name).kind for name in "abcdefghij")
    assert kinds == "text number text text number number date datetime datetime boolean"
    fee = snapshot.tables["pots"].columns["b"]
    assert (fee.storage, fee.width, fee.scale) == ("decimal", 8, 2)


def test_partitions_children_and_broken_views(postgres):
    postgres.run(
        "CREATE TABLE logs (log_id int PRIMARY KEY) PARTITION BY RANGE (log_id)",
        "CREATE TABLE logs_1 PARTITION OF logs FOR VALUES FROM (0) TO (9)",
        "CREATE TABLE trees (tree_id int PRIMARY KEY)",
        "CREATE TABLE oaks () INHERITS (trees)",
        "INSERT INTO trees VALUES (1)",
        "INSERT INTO oaks VALUES (1)",
        "CREATE VIEW ratios AS SELECT 1 / (tree_id - 1) AS ratio FROM trees",
    )
    snapshot = open_live(postgres.url)
    assert list(snapshot.tables) == ["logs", "oaks", "trees"]
    assert snapshot.tables["trees"].key == ()
    assert any("ratios was skipped" in x and "division by zero" in x for x in snapshot.schema.notes)


def test_only_what_the_user_may_read_is_shown(postgres, plant):
    role, parts = postgres.schema, urlsplit(postgres.url)
    plant(postgres).run(
        f"CREATE ROLE {role} LOGIN PASSWORD 'guest'",
        f"GRANT USAGE ON SCHEMA {role} TO {role}",
        f"GRANT SELECT (plant_id, name) ON plants TO {role}",
    )
    try:
        url = postgres.url.replace(f"{parts.username}:{parts.password}@", f"{role}:guest@")
        schema = open_live(url).schema
    finally:
        postgres.run(f"DROP OWNED BY {role}", f"DROP ROLE {role}")
    assert [(each.name, *each.by_name) for each in schema.types] == [("plants", "plant_id", "name")]
    assert "plants.price_eur was skipped: the user may not read it." in schema.notes


def test_several_schemas_and_none(new_scratch, plant):
    first, second, empty = (new_scratch("postgres") for _ in range(3))
    plant(first)
    second.run("CREATE TABLE plants (n int)")
    names = list(open_live(f"{first.url},{second.schema}").tables)
    assert names == ["growers", "plants", f"{second.schema}_plants"]
    with pytest.raises(SourceError, match="No tables were found"):
        open_live(empty.url)
    with pytest.raises(SourceError, match="no schema 'nowhere'"):
        open_live(f"{first.url},nowhere")


def test_the_id_follows_the_catalogue_and_the_model_but_not_the_rows(postgres, plant, with_model):
    before = open_live(plant(postgres).url).id
    postgres.run("INSERT INTO growers VALUES (6, 'Fen End', 'Ely')")
    assert open_live(postgres.url).id == before != with_model(postgres.url, "").id
    postgres.run("ALTER TABLE growers ADD acres int")
    assert open_live(postgres.url).id != before


def test_the_model_applies(postgres, plant, with_model):
    ferns = "{label: fern, hide: sown_date, name: [name, plant_id]}"
    model = f"types: {{growers: {{hide: true}}, plants: {ferns}}}"
    snapshot = with_model(plant(postgres).url, model)
    [ferns] = snapshot.schema.types
    assert (ferns.plural, "sown_date" in ferns.by_name) == ("ferns", False)
    parts = snapshot.tables["plants"].columns[ferns.naming].parts
    assert [each.name for each in parts] == ["name", "plant_id"]


@pytest.mark.parametrize(
    ("model", "problem"),
    [
        ("blanks: [none]", "`blanks:` does not apply to a live source"),
        ("matching: {firm: {sources: [growers, plants]}}", "`matching:` does not apply"),
        ("types: {cities: {from: [growers.city]}}", "`from:` does not apply"),
        ("types: {plants: {attributes: {name: {dates: day-first}}}}", "`dates:` does not apply"),
        ("types: {plants: {attributes: {name: {kind: number}}}}", "`kind:` cannot change"),
        ("types: {plnts: {label: fern}}", "Did you mean 'plants'"),
        ("types: {plants: {key: grower_id}}", "share a value of grower_id"),
    ],
)
def test_what_of_the_model_cannot_apply_is_refused(postgres, plant, with_model, model, problem):
    with pytest.raises(ModelError, match=f"line 2: .*{problem}"):
        with_model(plant(postgres).url, model)


def test_a_trino_survey_is_kept_until_a_row_changes(new_scratch, plant, monkeypatch, tmp_path):
    monkeypatch.setenv("ASKGRAPH_CACHE", str(tmp_path / "cache"))
    scratch = plant(new_scratch("trino"))
    first = open_live(scratch.url)
    with monkeypatch.context() as patch:
        patch.setattr("askgraph.graph.live.loading.LiveDraft", None)
        again = open_live(scratch.url)
    assert (again.id, again.tables, again.distinct) == (first.id, first.tables, first.distinct)
    assert asdict(again.schema) == asdict(first.schema)
    scratch.run("INSERT INTO plants VALUES (14, 'Teasel', 3, 1, NULL)")
    (tmp_path / "file").touch()
    for cache in ("cache", "file"):
        monkeypatch.setenv("ASKGRAPH_CACHE", str(tmp_path / cache))
        assert open_live(scratch.url).schema.by_name["plants"].rows == 5
