"""GraphML in and out, and Neo4j's lists of nodes and edges."""

import networkx as nx
import pytest

import askgraph
from askgraph.errors import SourceError
from askgraph.graph.export import graphml_lines
from askgraph.graph.snapshot import open_snapshot

GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="t" for="node" attr.name="type"><default>port</default></key>
<key id="n" for="node" attr.name="name"/><key id="k" for="edge" attr.name="km"/>
<graph edgedefault="undirected">
<edge source="a" target="b"><data key="k">40</data></edge>
<node id="a"><data key="n">Oban &amp; Lorn</data></node>
<node id="b"><data key="n">Wick</data></node>
</graph></graphml>"""
NEO4J = {
    "crew.csv": "crewId:ID(Crew),name,age:int,skills:string[],x:IGNORE,:LABEL\n"
    "1,Ann,40,knots;charts,?,Skipper;Sailor\n2,Bo,30,,?,Sailor\n",
    "boats_header.csv": ":ID(Boat),name\n",
    "boats-part1.csv": "1,Ada\n",
    "boats-part2.csv": "2,Bea\n",
    "sails.csv": ":START_ID(Crew),since:int,:END_ID(Boat),:TYPE\n1,2020,2,SAILS\n",
}


def test_graphml(read, rows):
    snapshot = read("sea.graphml", GRAPHML)
    assert rows(snapshot, "port") == [("a", "Oban & Lorn"), ("b", "Wick")]
    assert rows(snapshot, "edge") == [("a", "b", 40), ("b", "a", 40)]
    assert snapshot.cite("port", [1]) == [("sea.graphml", "line 7")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRAPHML.replace('target="b"', 'target="c"'), "line 5: there is no node with the id 'c'"),
        (GRAPHML.replace('id="b"', 'id="a"'), "line 7: another node has the id 'a'"),
        ('<!DOCTYPE g [<!ENTITY e "x">]>' + GRAPHML, "entity 'e' is not expanded"),
        ("<html/>", "is not GraphML"),
        ("<graphml>" * 200, "limit of 100 levels"),
    ],
    ids=range(5),
)
def test_a_fault_in_graphml_is_named(read, text, message):
    with pytest.raises(SourceError, match=message):
        read("x.graphml", text)


def test_a_label_that_is_only_drawn_is_read(read, rows):
    drawing = "<y:ShapeNode><y:NodeLabel>Oban<y:LabelModel/></y:NodeLabel></y:ShapeNode>"
    text = f'<graphml><graph><node id="n0"><data key="d">{drawing}</data></node></graph></graphml>'
    assert rows(read("x.graphml", text), "node") == [("n0", "Oban")]


def test_neo4j_lists(files, rows, relations):
    snapshot = open_snapshot(files(NEO4J))
    assert rows(snapshot, "Sailor") == [(1, 1, "Ann", 40), (2, 2, "Bo", 30)]
    assert rows(snapshot, "Sailor_skills", "skill") == ["knots", "charts"]
    assert rows(snapshot, "Sailor_labels", "label") == ["Skipper"]
    assert relations(snapshot)["SAILS.object"] == "Boat"
    assert snapshot.cite("Boat", [1]) == [("boats-part2.csv", "line 1")]
    assert askgraph.load(files(NEO4J)).ask("Which boats does Ann sail?").rows == (("Bea",),)


@pytest.mark.parametrize(
    ("row", "message"), [("1,2020,9,SAILS", "no node with the id '9'"), ("1,2", "has 2 fields")]
)
def test_a_fault_in_a_neo4j_list_is_named(files, row, message):
    with pytest.raises(SourceError, match=f"sails.csv, line 3: .*{message}"):
        open_snapshot(files(NEO4J | {"sails.csv": NEO4J["sails.csv"] + row}))


def test_neo4j_ids_of_several_parts_and_a_header_in_the_first_file(files, rows):
    lists = {
        "crew-part1.csv": "first:ID(C),last:ID(C),watch:duration\nAnn,Lee,PT4H\n",
        "crew-part2.csv": "Ann,Ray,PT30M\n",
        "trains.csv": ":START_ID(C),:START_ID(C),:END_ID(C)\nAnn,Lee,AnnRay\n",
    }
    snapshot = open_snapshot(files(lists))
    assert rows(snapshot, "C", "last", "watch") == [("Lee", 14400), ("Ray", 1800)]
    assert rows(snapshot, "trains") == [("Ann, Lee", "Ann, Ray")]


APOC = {
    "all.csv": '"_id","_labels","name","_start","_end","_type","type"\n"0",":Sailor","Ann",,,,\n'
    '"1",":Cook:Sailor","Bo",,,,\n,,,"0","1","TRAINS","knots"\n',
    "all.json": '{"type":"node","id":"0","labels":["Sailor"],"properties":{"name":"Ann"}}\n'
    '{"type":"node","id":"1","labels":["Cook","Sailor"],"properties":{"name":"Bo"}}\n'
    '{"type":"relationship","label":"TRAINS","properties":{"type":"knots"},'
    '"start":{"id":"0"},"end":{"id":"1"}}\n',
    "all.graphml": '<graphml><graph><node id="0" labels=":Sailor"><data key="name">Ann</data>'
    '</node><node id="1" labels=":Cook:Sailor"><data key="name">Bo</data></node>'
    '<edge source="0" target="1" label="TRAINS"><data key="type">knots</data></edge>'
    "</graph></graphml>",
}


@pytest.mark.parametrize("name", APOC)
def test_each_of_apocs_exports_gives_the_same_graph(read, rows, name):
    snapshot = read(name, APOC[name])
    assert rows(snapshot, "Sailor") == [(0, "Ann"), (1, "Bo")]
    assert rows(snapshot, "Sailor_labels") == [(1, "Cook")]
    assert rows(snapshot, "TRAINS") == [(0, 1, "knots")]


def test_graphml_values_are_of_their_declared_types(read, rows):
    text = (
        '<graphml><key id="ok" attr.type="boolean"/><key id="kg" attr.type="double"/>'
        '<key id="hue"><default>red</default></key><graph>'
        '<node id="a"><data key="ok">1</data><data key="kg">1E3</data><data key="hue"/></node>'
        '<node id="b"><data key="ok">False</data></node></graph></graphml>'
    )
    found = rows(read("x.graphml", text), "node", "ok", "kg", "hue")
    assert found == [(True, 1000, None), (False, None, "red")]


def test_an_export_is_read_by_networkx_and_by_askgraph(load, read, rows):
    snapshot = load(
        "types: {boats: {hide: pin}}",
        ports='id,name\n1,"<Oban> & \x1b Ö"\n',
        boats="id,type,tons,afloat,port_id,pin\n7,tug,1.5,true,1,x\n8,,2,false,,y\n",
    )
    text = "\n".join(graphml_lines(snapshot))
    graph = nx.parse_graphml(text)
    assert graph.nodes["ports.0"] == {"type": "ports", "id": 1, "name": "<Oban> & \ufffd Ö"}
    expected = {"type": "boats", "id": 7, "boat_type": "tug", "tons": 1.5, "afloat": True}
    assert graph.nodes["boats.0"] == expected | {"port_id": 1}
    assert list(graph.edges(data="relation")) == [("boats.0", "ports.0", "port")]
    assert rows(read("again.graphml", text), "boats", "tons") == [1.5, 2]
