"""Names by their start, held in memory and stored in the cache."""

from askgraph.graph.snapshot import open_snapshot
from askgraph.retrieval.names import prefixes


def test_the_stored_table_finds_what_the_held_list_finds(tmp_path, monkeypatch):
    names = ["Ann O'Lee", "Zoë Annis", "Bo Ray", "Bo Lee", "Émile Roy", "茶 Ann"]
    rows = "".join(f"{at},{name},New Annan\n" for at, name in enumerate(names))
    (tmp_path / "people.csv").write_text("id,name,town\n" + rows, encoding="utf-8")
    snapshot = open_snapshot(tmp_path)
    held = prefixes.Prefixes(snapshot)
    monkeypatch.setattr(prefixes, "HELD", 0)
    stored = prefixes.Prefixes(snapshot)
    assert [each.match.value for each in held.starting("ann")] == ["茶 Ann", *names[:2]]
    for key in ("ann", "bo l", "e", "lee", "new", "茶", "x"):
        assert set(stored.starting(key)) == set(held.starting(key))
