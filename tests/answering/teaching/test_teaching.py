"""An offer is made permanent, on every surface, and nothing else in the model changes."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

import askgraph
from askgraph.answering.reply.model import Phrase
from askgraph.answering.teaching.phrases import lesson, places, reworded
from askgraph.answering.teaching.teacher import Teacher
from askgraph.server.app import create_app
from askgraph.server.mcp_tools import Teach, Tools

KEEPERS = "keeper_id,name,ward,salary,bonus\n1,Ana,Reef,300,7\n2,Bo,Reef,200,1\n3,Cy,Dune,250,1\n"
MODEL = "# Ours.\nversion: 1\n\ntypes:\n    keepers: {hide: [bonus]}  # private\n"
QUESTION = "total wibble by ward"
WIBBLE = [Phrase(say="wibble", means="salary")]


@pytest.fixture
def teacher(tmp_path):
    (tmp_path / "keepers.csv").write_text(KEEPERS)
    (tmp_path / "askgraph.yaml").write_text(MODEL)
    return Teacher(str(tmp_path), None)


def test_an_offer_is_taught_carries_over_and_is_undone(teacher):
    knowledge = teacher.load()
    offer = knowledge.ask(QUESTION).refusal.offers[0]
    assert (offer.question, offer.change) == ("total salary by ward", "'salary' for 'wibble'")
    teacher.teach(knowledge, QUESTION, offer.phrases)
    assert teacher.path.read_text() == f"{MODEL}\n{offer.model_lines}\n"
    reply = teacher.load().ask("average Wibbles in Reef")
    assert (reply.rows, reply.notes[0].code) == (((250,),), "taught")
    assert teacher.load().verifier().verify(reply).verdict == "verified"
    teacher.forget("Wibble")
    assert teacher.lessons() == ()
    assert teacher.path.read_text().startswith(MODEL)
    assert teacher.load().ask(QUESTION).refusal


def test_a_lesson_changes_no_answer_and_points_past_itself(teacher):
    teacher.path.write_text(f"{MODEL}phrases:\n  wibble: salary\n  ward: name\n")
    ask = teacher.load().ask
    assert sorted(ask(QUESTION).rows) == [("Dune", 250), ("Reef", 500)]
    refusal = ask("total wibble by zorp").refusal
    assert "total wibble by zorp"[slice(*refusal.span)] == "zorp"


@pytest.mark.parametrize(
    ("question", "say", "means", "complaint"),
    [
        (QUESTION, "wibble", "bonus", "still be refused"),
        (QUESTION, "wibble", "?", "means nothing"),
        (QUESTION, "zorp", "salary", "does not say"),
        ("total salary", "salary", "keeper id", "answered already"),
    ],
)
def test_a_bad_lesson_leaves_the_file_alone(teacher, question, say, means, complaint):
    with pytest.raises(askgraph.AskgraphError, match=complaint):
        teacher.teach(teacher.load(), question, [Phrase(say=say, means=means)])
    assert teacher.path.read_text() == MODEL


def test_a_phrase_stays_text_in_yaml(teacher):
    means = 'salary where the ward is not "Reef"'
    teacher.teach(teacher.load(), "total x: {y} #z", [Phrase(say="x: {y} #z", means=means)])
    assert teacher.lessons() == (Phrase(say="x: {y} #z", means=means),)
    assert teacher.load().ask("total bonus").refusal


def test_phrases_join_a_section_in_the_middle_of_a_windows_file(teacher):
    lines = ["version: 1", "phrases:", "    zorp: ward  # kept", "types: {keepers: {hide: bonus}}"]
    teacher.path.write_bytes("\r\n".join([*lines, ""]).encode())
    teacher.teach(teacher.load(), QUESTION, WIBBLE)
    lines.insert(3, "    wibble: salary")
    assert teacher.path.read_bytes() == "\r\n".join([*lines, ""]).encode()


def test_a_file_that_cannot_be_edited_by_line_is_left_alone(teacher):
    teacher.path.write_text(text := "version: 1\nphrases: {zorp: ward}\n")
    with pytest.raises(askgraph.ModelError, match="on a line of its own"):
        teacher.teach(teacher.load(), QUESTION, WIBBLE)
    assert teacher.path.read_text() == text


def test_lessons_at_once_lose_none(teacher):
    knowledge, words = teacher.load(), [f"zorp{each}" for each in "abcdef"]

    def teach(word):
        own = Teacher(str(teacher.path.parent), None)
        own.teach(knowledge, f"total {word}", [Phrase(say=word, means="salary")])

    with ThreadPoolExecutor(len(words)) as pool:
        list(pool.map(teach, words))
    assert sorted(each.say for each in teacher.lessons()) == words


def test_a_single_file_gets_a_model_beside_it(tmp_path):
    (file := tmp_path / "keepers.csv").write_text(KEEPERS)
    teacher = Teacher(str(file), None)
    teacher.teach(teacher.load(), QUESTION, WIBBLE)
    assert sorted(x.name for x in tmp_path.iterdir()) == [
        "keepers.csv",
        "keepers.csv.askgraph.yaml",
    ]
    assert askgraph.load(file).ask("total wibble").rows == ((750,),)


@pytest.mark.parametrize(
    ("question", "offer", "taught"),
    [
        ("top clients by takings?", "top customers by amount?", "clients takings"),
        ("list the splendid trains", "list the trains", "splendid trains"),
        ("orders in May", "orders in May by ship date", "May"),
        ("one two three four five six", "seven eight", "one two three four five six"),
    ],
)
def test_a_lesson_turns_the_question_into_the_offer(question, offer, taught):
    phrases = lesson(question, offer)
    assert " ".join(each.say for each in phrases) == taught
    assert reworded(question, places(question, phrases)) == offer


def test_a_server_teaches_only_when_asked_to(teacher):
    body = {"question": QUESTION, "phrases": [each.model_dump() for each in WIBBLE]}
    with TestClient(create_app(teacher.load())) as client:
        assert client.get("/lessons").json() == {"teaching": False, "phrases": []}
        assert client.post("/teach", json=body).status_code == 403
        assert client.post("/forget", json={"say": "wibble"}).status_code == 403
    assert teacher.path.read_text() == MODEL
    with TestClient(create_app(teacher.load(), teacher=teacher)) as client:
        assert client.post("/teach", json=body).json()["row_count"] == 2
        assert client.post("/ask", json={"question": "total wibble"}).json()["rows"] == [[750]]
        assert client.get("/lessons").json()["phrases"] == body["phrases"]
        assert client.post("/forget", json={"say": "wibble"}).json()["phrases"] == []
        assert client.post("/forget", json={"say": "wibble"}).status_code == 422


def test_an_agent_teaches_only_when_allowed_to(teacher):
    assert "teach" not in Tools(teacher.load(), None, None).offered
    tools = Tools(teacher.load(), None, None, teacher)
    asked = Teach(question="total wibble", phrases=[each.model_dump() for each in WIBBLE])
    assert json.loads(tools.call(asked))["rows"] == [[750]]
    assert teacher.lessons() == tuple(WIBBLE)
