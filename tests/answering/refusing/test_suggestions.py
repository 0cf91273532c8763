"""A refusal's suggestions lead to what was meant."""

import pytest

import askgraph
from askgraph.answering import reader

TABLES = {
    "stations": "station_id,name,county,platforms\n1,Alder,Wold,2\n2,Birch,Fen,6\n3,Cedar,Fen,4",
    "trains": """train_id,name,station_id,livery,speed,official_code
1,Comet,1,green,90,K1
2,Drake,2,black,120,K2
3,Egret,2,green,140,K3""",
    "drivers": "driver_id,name,train_id,age\n1,Ines Vale,1,41\n2,Omar Reed,3,29",
}


@pytest.fixture(scope="module")
def railway(tmp_path_factory):
    folder = tmp_path_factory.mktemp("railway")
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text + "\n")
    return askgraph.load(folder)


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("How many statoins are there?", "How many stations are there?"),
        ("How many depots are there?", "How many stations are there?"),
        ("How many halts have more than 3 platforms?", "How many stations have over 3 platforms?"),
        ("How many trains have the paintwork green?", "How many trains have the livery green?"),
        ("What is the average pace of trains?", "What is the average speed of trains?"),
        ("List the splendid trains", "List the trains"),
        ("Count the trains in this network", "Count the trains"),
        ("How many trains are stabled at Birch?", "How many trains are at Birch?"),
        ("What is the top pace of the trians?", "What is the top speed of the trains?"),
        ("How many locomotives does each depot have?", "How many trains does each station have?"),
    ],
)
def test_the_first_suggestion_is_what_was_meant(railway, question, meant):
    first, *_ = railway.ask(question).refusal.suggestions
    assert railway.ask(first).rows == railway.ask(meant).rows != ()


def test_a_slip_is_mended_in_the_user_s_own_words(railway):
    refusal = railway.ask("How many statoins are there?").refusal
    assert refusal.suggestions[0] == "How many stations are there?"
    assert refusal.candidates[0].text == "stations"


def test_a_known_word_too_many_is_left_out(railway):
    refusal = railway.ask("List the drivers they aged 29").refusal
    assert refusal.code == "unsupported"
    assert railway.ask(refusal.suggestions[0]).rows[0][0] == "Omar Reed"


def test_few_questions_are_parsed_for_one_refusal(railway, monkeypatch):
    parsed, understand = [], reader.understand
    monkeypatch.setattr(reader, "understand", lambda *a: parsed.append(a) or understand(*a))
    assert railway.ask("Which wombats of the of have pangolins than?").refusal.suggestions == ()
    assert 1 < len(parsed) <= 15


def test_an_offer_says_what_it_changes_and_what_it_leaves_out(railway):
    first = railway.ask("List the splendid trains").refusal.offers[0]
    assert (first.change, first.leaves_out) == ("leaves out 'splendid'", ("splendid",))


def test_the_one_thing_that_was_asked_is_never_left_out(railway):
    offers = railway.ask("Which trains were vandalised?").refusal.offers
    assert all(railway.ask(each.question).row_count < 3 for each in offers)


def test_known_parts_in_a_strange_order_are_put_together_again(railway):
    offers = railway.ask("green, that is, of speed to with average").refusal.offers
    assert ((115,),) in [railway.ask(each.question).rows for each in offers]


@pytest.fixture(scope="module")
def ferries(tmp_path_factory):
    path = tmp_path_factory.mktemp("ferries") / "crossings.csv"
    path.write_text("""date,pier,skipper,passengers,bwk
2023-03-01,North,Ann Reed,10,4
2023-04-01,South,Ann Reed,45,2
2024-03-01,North,Bo Lund,30,1
2024-05-01,North,Bo Lund,20,5
2025-05-01,South,,5,3
""")
    return askgraph.load(path)


@pytest.mark.parametrize(
    ("question", "cells"),
    [
        ("did we wrangle more passengers North or South, pray?", ["North"]),
        ("is the average of passengers, wombat, steeper than 21?", [True]),
        ("piers where we wrangled passengers wombat more than 55", ["North"]),
        ("passengers wombat change, 2023 gizmo 2024", [-5]),
        ("how many crossings wombat with skipper gizmo blank", [1]),
        ("what is the average barnacle wombat kelp?", [3]),
    ],
)
def test_an_offer_asks_what_the_question_asks(ferries, question, cells):
    offers = ferries.ask(question).refusal.offers
    assert cells in [[row[0] for row in ferries.ask(each.question).rows] for each in offers]


def test_what_is_ranked_is_first_taken_for_something_with_a_name(ferries):
    first = ferries.ask("top 2 wombats by passengers").refusal.suggestions[0]
    assert first in ("top 2 piers by passengers", "top 2 skippers by passengers")


def test_two_words_that_are_like_nothing_are_not_both_guessed(ferries):
    offers = ferries.ask("average wombat of the gizmos").refusal.offers
    assert not any(each.change.count(" for ") == 2 for each in offers)


def test_a_mended_slip_is_the_only_offer(railway):
    assert len(railway.ask("How many statoins are there?").refusal.offers) == 1


def test_a_rebuilt_offer_teaches_the_whole_question_only(ferries):
    question = "passengers wombat change, 2023 gizmo 2024"
    offer = next(x for x in ferries.ask(question).refusal.offers if x.change.startswith("reworded"))
    assert [each.say for each in offer.phrases] == [question]


def test_a_refusal_names_what_the_data_holds(railway):
    message = railway.ask("average wingspan of trains").refusal.message
    assert "The trains have name, livery and speed" in message


def test_asking_for_help_gets_examples_and_keeps_the_conversation(railway):
    context = railway.ask("How many trains are there?").context
    reply = railway.ask("What can I ask?", context=context)
    assert reply.context == context
    assert len(reply.refusal.offers) > 2
    assert all(railway.ask(each.question).rows for each in reply.refusal.offers)
