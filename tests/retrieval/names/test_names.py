from datetime import date

import pytest

from askgraph.graph.snapshot import open_snapshot
from askgraph.retrieval.names import snapshot as names
from askgraph.retrieval.names.lookup import Match

SHOPS = """\
id,name,town,opened,note
1,Brülé & Oak,Oak Hill,2020-05-01,
2,Oakley's,oak hill,2019-01-02,
3,The Old Oak,Oak Hill,,
4,Yew,alder,,
"""
BRULE = Match("shops", "name", "Brülé & Oak", 1)
HILL = Match("shops", "town", "Oak Hill", 3)


@pytest.fixture(params=["held in memory", "queried", "scanned"])
def index(request, tmp_path, monkeypatch):
    if request.param == "scanned":
        monkeypatch.setattr(names, "_RARE", 1)
    if request.param != "held in memory":
        monkeypatch.setattr(names, "_HELD", 0)
        monkeypatch.setattr("askgraph.graph.snapshot._HELD", 0)
    (tmp_path / "shops.csv").write_text(SHOPS, "utf-8")
    (tmp_path / "tags.csv").write_text("name\n" + "".join(f"tag {n}\n" for n in range(51)))
    return names.NameIndex(open_snapshot(tmp_path))


def test_whole(index):
    found = index.whole(["oak hill", "oak", "brule oak", "", "'; --"])
    assert found == {"oak hill": (HILL,), "brule oak": (BRULE,)}
    assert index.whole([]) == {}
    assert len(index.whole([f"tag {number}" for number in range(200)])) == 51


def test_containing_passes_over_a_serial_number_and_nothing_else(tmp_path):
    (tmp_path / "lamps.csv").write_text("name\nX9-104522 Desk Lamp\nX9 2 Desk Lamp\n")
    index = names.NameIndex(open_snapshot(tmp_path))
    assert [each.value for each in index.containing("x9 desk", 9)] == ["X9-104522 Desk Lamp"]
    assert index.containing("x9 lamp", 9) == ()


def test_containing_takes_whole_words_in_a_row_and_names_first(index):
    assert [each.value for each in index.containing("oak", 9)] == [
        "Brülé & Oak",
        "The Old Oak",
        "Oak Hill",
    ]
    assert index.containing("oak", 1) == (BRULE,)
    assert index.containing("the oak", 9) == index.containing("oakl", 9) == ()


def test_nearest(index):
    assert index.nearest("brulle oak", 1) == (BRULE,)
    assert index.nearest("oak hil", 1) == (HILL,)
    assert index.nearest("oak hil", 5, "tags") == index.nearest("zebra", 5) == ()


def test_few_values(index):
    assert index.few_values("shops", "town") == ("Oak Hill", "alder")
    assert index.few_values("tags", "name") == index.few_values("shops", "note") == ()


def test_extent(index):
    assert index.extent("shops", "opened") == (date(2019, 1, 2), date(2020, 5, 1))
    assert index.extent("shops", "town") == ("alder", "Oak Hill")
    assert index.extent("shops", "note") is None
