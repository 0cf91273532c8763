"""Generated cases: their expected rows, and that the gate on them catches a faulty engine."""

import json
from xml.etree import ElementTree

import pytest

import askgraph
from askgraph.eval.generate import generate
from askgraph.eval.generated_gate import generated_text, joint_json, joint_junit, run_generated


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("stables")
    (path / "riders.csv").write_text("rider_id,name\n1,Ana Reyes\n2,Bo Lind\n3,Cy Okafor\n")
    (path / "horses.csv").write_text(
        "horse_id,name,breed,weight,birth_date,rider_id\n"
        "1,Maple,Arabian,410.5,2019-04-01,1\n"
        "2,Juniper,Arabian,500,2019-06-01,1\n"
        "3,Comet,,500,2019-12-31,2\n"
        "4,Comet,Arabian,,,2\n"
    )
    return path


@pytest.fixture(scope="module")
def stables(folder):
    return askgraph.load(folder)


def cases(knowledge, seed=0):
    return {case.question: case for wordings in generate(knowledge, seed) for case in wordings}


def test_expected_rows_come_from_the_data_with_no_question_asked(stables, monkeypatch):
    monkeypatch.setattr("askgraph.answering.reader.Reader.read", None)
    monkeypatch.setattr("askgraph.reasoning.execute.Executor.run", None)
    made = cases(stables)
    assert made["How many horses do we have?"].rows == ((4,),)
    assert made['How many horses do not have the breed "Arabian"?'].rows == ((1,),)
    assert made["How many horses have a birth date in 2019?"].rows == ((3,),)
    assert made["How many riders have no horses?"].rows == ((1,),)
    assert f"{made['What is the average weight of all horses?'].rows[0][0]:.3f}" == "470.167"
    assert made["What is the average name of the horses?"].refusal == "type_mismatch"
    codes = {case.refusal for case in made.values()}
    assert codes == {None, "unknown_term", "unknown_entity", "type_mismatch", "unsupported"}
    assert not any("Comet" in question for question in made)  # namesakes have no one answer


def test_a_seed_fixes_the_cases(trading):
    assert generate(trading, 3) == generate(trading, 3) != generate(trading, 4)


def test_a_word_that_the_data_holds_is_never_taken_for_unknown(tmp_path):
    states = "Counterfeit", "Fraudulent", "Haunted", "Obsolete", "Notorious"
    rows = "".join(f"{at},{state} stock\n" for at, state in enumerate(states))
    (tmp_path / "coats.csv").write_text(f"coat_id,status\n{rows}")
    knowledge = askgraph.load(tmp_path)
    asked = {x for seed in range(4) for x in cases(knowledge, seed) if x.endswith("are there?")}
    assert asked == {"How many waterproof coats are there?"}


def test_a_noun_with_two_meanings_is_not_asked_about(tmp_path):
    (tmp_path / "pilots.csv").write_text("pilot_id,name,licence\n1,Ana Reyes,Glider\n")
    (tmp_path / "pilot_licences.csv").write_text("licence_id,pilot_id\n7,1\n8,1\n")
    (tmp_path / "flights.csv").write_text("flight_id,pilot_id\n7,1\n8,1\n")
    asked = cases(askgraph.load(tmp_path))
    assert "How many pilots have no flights?" in asked
    assert "How many pilots have no pilot licences?" not in asked


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_a_healthy_source_passes(folder, engine):
    generated = run_generated(askgraph.load(folder, engine=engine), 0)
    assert generated.report.passed, generated_text(generated)
    assert [each.name for each in generated.triggers if each.crossed] == []


def test_an_engine_that_drops_words_fails(folder, monkeypatch):
    knowledge = askgraph.load(folder)
    ask = knowledge.ask

    def careless(question, **options):
        reply = ask(question.replace("do not have", "have").replace("is not ", "is "), **options)
        return ask("How many horses are there?") if reply.refusal else reply

    monkeypatch.setattr(knowledge, "ask", careless)
    generated = run_generated(knowledge, 0)
    assert {x.metric for x in generated.report.scores if not x.passed} >= {"wrong", "invented"}
    assert {x.name for x in generated.triggers if x.crossed} == {"precision", "invented"}
    assert "The generated gate failed on: wrong, invented" in generated_text(generated)
    assert json.loads(joint_json(None, generated))["passed"] is False
    assert ElementTree.fromstring(joint_junit(None, generated)).findall(".//failure")


def test_a_source_with_nothing_to_ask_about_is_an_error_and_not_a_pass(tmp_path):
    (tmp_path / "x.csv").write_text("a\n1\n")
    with pytest.raises(askgraph.AskgraphError, match="No case can be generated"):
        run_generated(askgraph.load(tmp_path), 0)
