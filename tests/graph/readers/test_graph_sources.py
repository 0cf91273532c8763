"""Triple files and networkx graphs."""

from datetime import date
from decimal import Decimal

import networkx as nx
import pytest

from askgraph.errors import ModelError, SourceError
from askgraph.graph.snapshot import open_snapshot

TRIPLES = """\
Salt|sung_by|Ida
Salt|has_mood|calm

Salt|year|1999
Fog|sung_by|Salt
Fog|sung_by|Salt
Fog|played_by|Jon
Rain|sung_by|Kit
Rain|has_mood|calm
"""


@pytest.fixture
def triples(tmp_path):
    def load(content=TRIPLES, types=None):
        source, model = tmp_path / "songs.txt", tmp_path / "model.yaml"
        source.write_text(content)
        model.write_text(f"version: 1\ntypes: {types or {}}")
        return open_snapshot(source, model)

    return load


def test_types_are_inferred_from_the_relations(triples, rows, relations):
    snapshot = triples()
    # Salt is sung and also sings, so the two are of one type.
    assert rows(snapshot, "entity", "name") == ["Fog", "Ida", "Kit", "Rain", "Salt"]
    assert rows(snapshot, "year") == [("Salt", 1999)]
    assert relations(snapshot)["has_mood.object"] == "mood"
    assert [line for _, line in snapshot.cite("sung_by", range(3))] == [
        "line 5",
        "line 8",
        "line 1",
    ]


def test_the_model_names_and_merges_ends(triples, rows, relations):
    snapshot = triples(
        types="{song: {from: [year.subject]}, person: {from: [sung_by.object, played_by.object]}}"
    )
    assert rows(snapshot, "person", "name") == ["Ida", "Jon", "Kit", "Salt"]
    assert relations(snapshot)["has_mood.subject"] == "song"


def test_ends_that_share_their_names_are_one_type(triples, relations):
    assert set(relations(triples("a|knows|b\nb|knows|c\n")).values()) == {"entity"}


def test_faults_name_their_line(triples):
    with pytest.raises(SourceError, match="line 10: this is not subject"):
        triples(TRIPLES + "Fog|year\n")
    with pytest.raises(ModelError, match=r"line 2: .*Did you mean 'sung_by.object'"):
        triples(types="{person: {from: [sang_by.object]}}")


def test_a_networkx_graph(rows, relations):
    graph = nx.MultiDiGraph()
    graph.add_node("NA", type="person", born=date(1990, 1, 2), tags=["skipped"])
    graph.add_node(7, type="firm", name="Oak Ltd")
    graph.add_edge("NA", 7, "works_at", share=0.1)
    snapshot = open_snapshot(graph)
    assert rows(snapshot, "person") == [("NA", date(1990, 1, 2))]
    assert rows(snapshot, "works_at") == [("NA", 7, Decimal("0.1"))]
    assert relations(snapshot) == {"works_at.subject": "person", "works_at.object": "firm"}
    assert [each.naming for each in snapshot.schema.types] == ["id", "name", None]
    assert snapshot.cite("firm", [0]) == [("firm", "id 7")]
    assert open_snapshot(graph.copy()).id == snapshot.id
    graph.nodes[7]["name"] = "Elm Ltd"
    assert open_snapshot(graph).id != snapshot.id


def test_an_undirected_edge_leads_both_ways(rows):
    assert rows(open_snapshot(nx.Graph([("a", "b")])), "edge") == [("a", "b"), ("b", "a")]


@pytest.mark.parametrize(
    ("source", "message"),
    [(nx.Graph(), "no nodes"), (nx.Graph([("a", "A")]), "differ in more"), (3, "not int")],
)
def test_an_unusable_graph_is_refused(source, message):
    with pytest.raises(SourceError, match=message):
        open_snapshot(source)
