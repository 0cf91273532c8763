"""A small table is read from memory, and a large one by query, to the same effect."""

import pytest

from askgraph.graph.snapshot import open_snapshot


@pytest.mark.parametrize("held", [0, 10])
def test_citations(tmp_path, monkeypatch, held):
    monkeypatch.setattr("askgraph.graph.snapshot._HELD", held)
    (tmp_path / "trees.csv").write_text("id,name\n3,Yew\n1,Oak\n2,\n")
    snapshot = open_snapshot(tmp_path)
    assert snapshot.is_small("trees") == bool(held)
    assert snapshot.columns("trees")["name"] == ["Oak", None, "Yew"]
    assert snapshot.cite("trees", [2, 0]) == [("trees.csv", "line 2"), ("trees.csv", "line 3")]
