"""Graphs as people save them are recognised, with their direction."""

import json
from pathlib import Path

import networkx as nx
import pytest

import askgraph
from askgraph.errors import ModelError
from askgraph.graph.snapshot import open_snapshot

KIN = Path(__file__).parents[2] / "router/sheets/kin.txt"


def rows(knowledge, question):
    reply = knowledge.ask(question)
    assert reply.status == "answered", reply.text
    return sorted(row[0] for row in reply.rows)


def test_a_friendship_listed_once_is_followed_both_ways_unless_the_model_says_not(tmp_path):
    (tmp_path / "friendships.csv").write_text("user1,user2\nAnn,Bob\nBob,Cy\n")
    assert rows(askgraph.load(tmp_path), "Who are Bob's friends?") == ["Ann", "Cy"]
    model = "version: 1\ntypes: {friendships: {directed: true}}\n"
    (tmp_path / "askgraph.yaml").write_text(model)
    assert rows(askgraph.load(tmp_path), "Who are Bob's friends?") == ["Cy"]


def test_an_end_that_is_no_relation_is_named_in_the_error(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\nAnn,Bob\nBob,Cy\n")
    (tmp_path / "askgraph.yaml").write_text("version: 1\ntypes: {edges: {ends: [up, down]}}\n")
    with pytest.raises(ModelError, match="'up'"):
        askgraph.load(tmp_path)


def test_an_undirected_edge_counts_once():
    knowledge = askgraph.load(nx.Graph([("Ann", "Bob"), ("Bob", "Cy")]))
    assert rows(knowledge, "How many edges are there?") == [2]
    assert rows(knowledge, "How many edges does Bob have?") == [2]
    assert rows(knowledge, "Are there any cycles?") == [False]


def test_node_link_json_may_refer_by_position(tmp_path):
    nodes = [{"name": name} for name in ("Zed", "Ann", "Bob")]
    links = [{"source": 1, "target": 0, "value": 3}, {"source": 2, "target": 1, "value": 1}]
    (tmp_path / "web.json").write_text(json.dumps({"nodes": nodes, "links": links}))
    assert rows(askgraph.load(tmp_path / "web.json"), "neighbours of Zed") == ["Ann"]


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("What is the nationality of Tova Lind's parent?", ["Norway"]),
        ("Who is Arne Holt's spouse?", ["Tova Lind"]),
        ("Who are the children of Nils Lind?", ["Per Lind", "Tova Lind"]),
        ("Who is Tova Lind's father?", ["Nils Lind"]),
        ("Who founded the employer of the child of Tova Lind's husband?", ["Nils Lind"]),
    ],
)
def test_sparse_triples_chain(question, names):
    assert rows(askgraph.load(KIN), question) == names


def test_a_key_and_an_amount_are_not_two_ends(tmp_path):
    (tmp_path / "payments.csv").write_text("payment_id,amount\n1,2\n2,3\n3,1\n")
    assert rows(askgraph.load(tmp_path), "total amount of payments") == [6]


def test_a_model_written_for_subjects_of_two_types_still_opens(tmp_path):
    (tmp_path / "kb.txt").write_text("Ash|grows_in|Wold\nElm|grows_in|Fen\nSloop|made_of|Teak\n")
    (tmp_path / "model.yaml").write_text("version: 1\ntypes:\n  entity_2: {words: [boat]}\n")
    assert rows(askgraph.load(tmp_path / "kb.txt", tmp_path / "model.yaml"), "List the boats") == [
        "Sloop"
    ]


def test_ends_that_are_linked_by_their_ids_are_not_linked_again_by_name(tmp_path):
    (tmp_path / "station.csv").write_text("id,name\n1,Quay\n2,Mill\n")
    (tmp_path / "trip.csv").write_text(
        "id,start_station_name,start_station_id,end_station_name,end_station_id\n"
        "1,Quay,1,Mill,2\n2,Mill,2,Quay,1\n3,Quay,1,Mill,2\n"
    )
    relations = open_snapshot(tmp_path).schema.relations
    assert sorted(x.columns for x in relations) == [("end_station_id",), ("start_station_id",)]


def test_an_edge_list_may_be_named_after_its_nodes(tmp_path):
    (tmp_path / "services.csv").write_text(
        "service,calls\nweb,auth\nweb,cart\ncart,bank\nauth,bank\nmail,bank\n"
    )
    assert rows(askgraph.load(tmp_path), "what does web call") == ["auth", "cart"]


def test_a_list_of_each_ones_friends_is_read_one_way(tmp_path):
    (tmp_path / "member_friends.csv").write_text("member,friend\nAnn,Bob\nBob,Cy\n")
    assert rows(askgraph.load(tmp_path), "Who are Bob's friends?") == ["Cy"]


def test_a_count_on_a_link_is_not_added_along_a_route(tmp_path):
    (tmp_path / "routes.csv").write_text("origin,destination,passengers\nAyr,Ely,5\nEly,Rye,7\n")
    ask = askgraph.load(tmp_path).ask
    assert ask("how many passengers from Ayr to Rye").rows != ((12,),)
    assert ask("how many passengers from Ayr to Ely").rows == ((5,),)
    assert ask("how many destinations from Rye").rows == ((0,),)
