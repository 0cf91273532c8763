"""The look-up on a server finds what it finds in a snapshot, however the rows change."""

import csv
from types import SimpleNamespace

import pytest

import askgraph
from askgraph.graph.live.loading import open_live
from askgraph.graph.snapshot import open_snapshot
from askgraph.retrieval.names import live as live_names
from askgraph.retrieval.names import live_index
from askgraph.retrieval.names.live import LiveNames
from askgraph.retrieval.names.live_index import LiveIndex
from askgraph.retrieval.names.lookup import Match
from askgraph.retrieval.names.snapshot import NameIndex

KEYS = [
    "asa s ferns",
    "asasferns",
    "leeds",
    "malmo",
    "elm row growers",
    "bracken sons",
    "farm",
    "茶",
]


@pytest.fixture(params=["held", "on demand"])
def bound(request, monkeypatch):
    if request.param == "on demand":
        monkeypatch.setattr(live_index, "IN_ALL", 0)


@pytest.fixture(scope="module")
def both(new_scratch, dialect, plant, tmp_path_factory):
    scratch, folder = plant(new_scratch(dialect)), tmp_path_factory.mktemp("nursery")
    live = open_live(scratch.url)
    for entity in live.schema.types:
        with (folder / f"{entity.name}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = scratch.run(f"SELECT * FROM {entity.name}")
            csv.writer(file).writerows([list(entity.by_name), *rows])
    return live, NameIndex(open_snapshot(folder))


def test_names_are_found_as_in_a_snapshot(both, bound):
    names, copied = LiveNames(both[0]), both[1]
    with both[0].server.transaction():
        assert names.whole(KEYS) == copied.whole(KEYS)
        assert names.whole(KEYS)["leeds"] == (Match("growers", "city", "Leeds", 3),)
        for key in ("farm", "s", "elm row", "far"):
            assert names.containing(key, 5) == copied.containing(key, 5)
        assert names.nearest("foxglve", 3) == copied.nearest("foxglve", 3) != ()
        assert names.nearest("foxglve", 3, "growers") == ()


def test_facts_are_those_of_a_snapshot(both):
    names, copied = LiveNames(both[0]), both[1]
    for column in (("growers", "city"), ("plants", "price_eur"), ("plants", "sown_date")):
        for fact in ("few_values", "is_filled", "extent"):
            assert getattr(names, fact)(*column) == getattr(copied, fact)(*column), (fact, column)
    assert names.always_leads("plants", "grower")


def test_rows_added_after_loading_are_seen(scratch, plant, bound):
    names = LiveNames(open_live(plant(scratch).url))
    assert len(names.whole(["leeds", "yew tree farm"])) == 1
    assert names.always_leads("plants", "grower")
    scratch.run(
        "INSERT INTO growers VALUES (6, 'Yew-Tree Farm', 'Ely')",
        "INSERT INTO plants VALUES (14, 'Leeds', 99, 0, NULL)",
    )
    found = names.whole(["leeds", "yew tree farm"])
    assert [each.type for each in found["leeds"]] == ["plants", "growers"]
    assert found["yew tree farm"] == names.containing("yew", 5) != ()
    assert not names.always_leads("plants", "grower")
    assert names.extent("plants", "price_eur")[0] == 0


def test_a_name_that_is_changed_in_place_is_seen(postgres, plant):
    names = LiveNames(open_live(plant(postgres).url))
    assert list(names.whole(["teasel", "teazel"])) == ["teasel"]
    postgres.run("UPDATE plants SET name = 'Teazel' WHERE plant_id = 13")
    assert list(names.whole(["teasel", "teazel"])) == ["teazel"]


def test_a_column_that_outgrows_the_bound_is_no_longer_held(postgres, plant, monkeypatch):
    monkeypatch.setattr(live_index, "PER_NAME_COLUMN", 5)
    snapshot = open_live(plant(postgres).url)
    index, names = LiveIndex(snapshot), LiveNames(snapshot)
    assert len(index.current()) == 3
    postgres.run("INSERT INTO plants SELECT n, 'Sedge ' || n FROM generate_series(20, 40) AS n")
    assert [text.owner for text in index.current()] == ["growers", "growers"]
    assert len(names.whole([f"sedge {n}" for n in range(50)])) == 21


def test_a_common_word_does_not_hide_the_name_that_has_the_rest(postgres, plant, monkeypatch):
    monkeypatch.setattr(live_index, "IN_ALL", 0)
    monkeypatch.setattr(live_names, "CANDIDATES", 3)
    plant(postgres).run(
        "INSERT INTO plants SELECT n, 'Sedge ' || n FROM generate_series(20, 40) AS n",
        "INSERT INTO plants VALUES (41, 'Tall Blue Sedge of the Fens')",
    )
    [found] = LiveNames(open_live(postgres.url)).containing("blue sedge", 2)
    assert found.value == "Tall Blue Sedge of the Fens"


def test_with_recheck_the_names_are_kept_for_that_long(postgres, plant, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("askgraph.graph.live.snapshot.time", clock)
    names = LiveNames(open_live(f"{plant(postgres).url}&recheck=60"))
    assert not names.whole(["yarrow"])
    postgres.run("INSERT INTO plants VALUES (14, 'Yarrow')")
    clock.monotonic = lambda: 59
    assert not names.whole(["yarrow"])
    clock.monotonic = lambda: 60
    assert names.whole(["yarrow"])


def test_free_text_is_not_searched_but_a_repeated_description_is(postgres):
    postgres.run(
        "CREATE TABLE sales AS SELECT n AS sale_id, 'Sold ' || n AS comment, "
        "'Pot ' || n / 3 AS description FROM generate_series(1, 4000) AS n"
    )
    assert list(LiveNames(open_live(postgres.url)).whole(["sold 7", "pot 7"])) == ["pot 7"]


def test_a_new_name_is_seen_by_a_question_that_uses_its_table(scratch, plant):
    ask = askgraph.load(plant(scratch).url).ask
    assert ask("What is the city of Copse?").rows[0][-1] == "Leeds"
    scratch.run("INSERT INTO growers VALUES (6, 'Copse', 'Ely')")
    assert ask("What is the city of Copse?").rows[0][-1] == "Ely"


def test_a_column_whose_sample_seldom_repeats_is_held_if_its_values_are_few(postgres):
    postgres.run(
        "CREATE TABLE sales AS SELECT n AS sale_id, 'Clerk ' || n % 900 AS clerk "
        "FROM generate_series(1, 30000) AS n"
    )
    [clerks] = LiveIndex(open_live(postgres.url)).current().values()
    assert clerks.spellings == 900
