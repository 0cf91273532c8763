"""Graph operations on a server, which hands networkx its edge list."""

import pytest

import askgraph

ROADS = (
    "CREATE TABLE towns AS SELECT * FROM (VALUES (1, CAST('Ash' AS varchar)), (2, 'Birch'), "
    "(3, 'Cedar'), (4, 'Dale'), (5, 'Elm')) AS t(town_id, name)",
    "CREATE TABLE roads AS SELECT * FROM (VALUES (1, 2, 1.5), (2, 3, 2.0), (1, 3, 9.0), "
    "(3, 4, 1.0)) AS t(from_town_id, to_town_id, km)",
)


@pytest.fixture(scope="module")
def roads(new_scratch, dialect):
    scratch = new_scratch(dialect)
    scratch.run(*ROADS)
    return askgraph.load(scratch.url)


@pytest.mark.parametrize(
    ("question", "firsts"),
    [
        ("shortest route from Ash to Dale", ["Ash", "Birch", "Cedar", "Dale"]),
        ("fewest hops from Ash to Dale", [2]),
        ("which towns are reachable from Ash", ["Birch", "Cedar", "Dale"]),
        ("how many connected components are there", [2]),
        ("which town has the highest betweenness", ["Cedar"]),
        ("which road has the highest km", ["Ash -- Cedar"]),
    ],
)
def test_a_graph_question(roads, question, firsts):
    reply = roads.ask(question)
    assert [row[0] for row in reply.rows] == firsts, reply.text
