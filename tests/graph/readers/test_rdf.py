"""RDF graphs."""

import json
import socket
from datetime import date

import pyoxigraph
import pytest

import askgraph
from askgraph.errors import SourceError
from askgraph.graph.snapshot import open_snapshot

PREFIXES = """@prefix : <urn:sea:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
FLEET = f"""{PREFIXES}
:Ferry rdfs:subClassOf :Boat . :Boat rdfs:subClassOf :Vessel . :berths owl:inverseOf :hasHome .
:oban a :Port; rdfs:label "Oban"@en, "An t-Oban"@gd .
:wick a :Port; rdfs:label "Wick"; :berths :bea .
:ada a :Ferry; rdfs:label "Ada"; :tons 12; :hasHome :oban; :callsAt :oban, :wick .
:bea a :Boat; rdfs:label "Bea"; :tons 7; :colour "red", "blue"; :flag :Isle_of_Man .
"""


@pytest.mark.parametrize("suffix", ["ttl", "nt", "nq", "trig", "rdf", "jsonld"])
def test_every_syntax_gives_the_same_types(read, rows, relations, suffix):
    triples = pyoxigraph.parse(FLEET, pyoxigraph.RdfFormat.TURTLE)
    content = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.from_extension(suffix))
    snapshot = read(f"fleet.{suffix}", content)
    assert rows(snapshot, "boat", "name", "tons", "home", "flag") == [
        ("Ada", 12, "urn:sea:oban", None),
        ("Bea", 7, "urn:sea:wick", "Isle of Man"),
    ]
    assert rows(snapshot, "port", "name") == ["Oban", "Wick"]
    assert rows(snapshot, "ferry", "name", "tons") == [("Ada", 12)]
    assert sorted(rows(snapshot, "colour_link", "colour")) == ["blue", "red"]
    assert relations(snapshot) == {
        "boat.home": "port",
        "calls_at_link.boat": "boat",
        "calls_at_link.calls_at": "port",
        "colour_link.boat": "boat",
        "ferry.boat": "boat",
    }


def test_a_class_counts_the_members_of_its_subclasses(files):
    knowledge = askgraph.load(files({"fleet.ttl": FLEET}))
    counts = [
        knowledge.ask(f"How many {n} are there?").rows for n in ("ferries", "boats", "vessels")
    ]
    assert counts == [((1,),), ((2,),), ((2,),)]
    assert knowledge.ask("What is the home of Bea?").rows == (("Wick",),)


def test_evidence_is_the_thing_or_the_triple(read):
    snapshot = read("fleet.ttl", FLEET)
    assert snapshot.cite("boat", [1]) == [("fleet.ttl", "<urn:sea:bea>")]
    triple = "<urn:sea:ada> <urn:sea:callsAt> <urn:sea:wick>"
    assert snapshot.cite("calls_at_link", [1]) == [("fleet.ttl", triple)]


def test_the_files_of_a_folder_make_one_graph(files):
    folder = files(
        {"a.ttl": PREFIXES + ":Tug rdfs:subClassOf :Boat .", "b.ttl": PREFIXES + ":x a :Tug ."}
    )
    assert askgraph.load(folder).ask("How many boats are there?").rows == ((1,),)


def test_a_class_named_like_a_property_does_not_hide_it(files):
    text = """:Skipper rdfs:subClassOf :Sailor . :a a :Skipper; rdfs:label "Ann Roe" .
        :b a :Sailor; rdfs:label "Bo Lee"; :hasSkipper :a ."""
    knowledge = askgraph.load(files({"crew.ttl": PREFIXES + text}))
    assert knowledge.ask("Who is the skipper of Bo Lee?").rows == (("Ann Roe",),)


def test_blank_nodes_lists_symmetry_and_literals(read, rows):
    text = """:near a owl:SymmetricProperty .
        :a a :Port; :near :A; :quay [ :metres +012.50 ]; :tides (3 4) .
        :A a :Port; :open "1"^^xsd:boolean; :built "1901-02-03Z"^^xsd:date ."""
    snapshot = read("x.ttl", PREFIXES + text)
    assert rows(snapshot, "port", "near", "open", "built") == [
        ("urn:sea:A (2)", None, None),
        ("urn:sea:a", True, date(1901, 2, 3)),
    ]
    assert rows(snapshot, "quay") == [("_:b1", 12.5)]
    assert rows(snapshot, "tides_link", "tides") == [3, 4]


def test_a_property_that_leads_to_two_types_is_two_relations(read, relations):
    text = ":a a :Boat; :owner :p . :b a :Boat; :owner :f . :p a :Person . :f a :Firm ."
    found = relations(read("x.ttl", PREFIXES + text))
    assert found == {"boat.owner_person": "person", "boat.owner_firm": "firm"}


@pytest.mark.parametrize("shape", ['"{}"', '[{{"a": "urn:a"}}, "{}"]', '{{"@import": "{}"}}'])
def test_a_remote_context_is_not_fetched(read, shape):
    with socket.create_server(("127.0.0.1", 0)) as server:
        context = json.loads(shape.format(f"http://127.0.0.1:{server.getsockname()[1]}/c"))
        with pytest.raises(SourceError, match="askgraph fetches nothing"):
            read("x.json", json.dumps({"@context": context, "name": "Ada"}))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.ttl", PREFIXES + ":a :b .", "line 4: this is not valid Turtle"),
        ("x.ttl", PREFIXES + ":A a owl:Class .", "holds no tables"),
        ("x.ttl", PREFIXES + ":a :b " + "<<( :a :b " * 200, "limit of 100 levels"),
        ("x.owl", '<!DOCTYPE r [<!ENTITY e "x">]><r>&e;</r>', "entity 'e' is not expanded"),
        ("x.rdf", '<?xml version="1.0"?>\n<a><b></a>', "line 2: this is not valid XML"),
    ],
    ids=lambda each: each[-20:],
)
def test_a_fault_is_named(read, name, text, message):
    with pytest.raises(SourceError, match=message):
        read(name, text)


STATED = "@prefix : <http://e.org/> . @prefix x: <http://www.w3.org/2001/XMLSchema#> .\n"


def test_each_file_has_its_own_base(files, rows):
    cards = {f"{name}.ttl": f'{STATED}<#me> a :Cook; :name "{name}" .' for name in ("Ann", "Bo")}
    assert rows(open_snapshot(files(cards)), "cook", "name") == ["Ann", "Bo"]


@pytest.mark.parametrize("scores", ["(5 5 8)", "[a r:Seq; r:_1 5; r:_2 5; r:_3 8]"])
def test_a_list_keeps_its_repeats(read, rows, scores):
    rdf = "@prefix r: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> ."
    snapshot = read("x.ttl", f"{STATED}{rdf} :ann a :Cook; :score {scores} .")
    assert sorted(rows(snapshot, "score_link", "score")) == [5, 5, 8]


def test_datatypes_give_units_and_durations(read, rows):
    snapshot = read(
        "x.ttl",
        f'{STATED}:a a :Pot; :cost "10"^^:usDollar; :mass "2"^^:kilogram;'
        ' :fired "PT2H"^^x:duration;'
        ' :n "007"^^x:unsignedInt; :at "2024-01-31T24:00:00"^^x:dateTime .'
        ':b a :Pot; :cost "10"^^:euro; :fired "P1DT1.5S"^^x:duration .',
    )
    pot = snapshot.schema.by_name["pot"].by_name
    assert rows(snapshot, "pot", pot["cost"].unit_from) == ["us dollar", "euro"]
    assert (pot["mass"].unit, pot["fired"].unit) == ("kilogram", "seconds")
    assert rows(snapshot, "pot", "fired", "n") == [(7200, 7), (86401.5, None)]
    assert str(rows(snapshot, "pot", "at")[0]) == "2024-02-01"


@pytest.mark.parametrize(
    ("encoding", "name"), [("ISO-8859-2", "Łucja"), ("Shift_JIS", "花子"), ("UTF-16", "Zoë")]
)
def test_xml_is_read_in_the_encoding_that_it_declares(read, rows, encoding, name):
    text = (
        f'<?xml version="1.0" encoding="{encoding}"?><r:RDF xmlns="http://e.org/" '
        'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<Cook r:about="http://e.org/a"><name>{name}</name></Cook></r:RDF>'
    )
    assert rows(read("x.rdf", text.encode(encoding)), "cook", "name") == [name]
