"""Candidates for a refused question: which are dropped, which wins, and what the reply says."""

import json
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import get_args

import jsonschema
import pytest

import askgraph
from askgraph.answering.log.file import DecisionLog, read_log
from askgraph.answering.proposals.rules import Fit
from askgraph.answering.proposals.wants import wants_of
from askgraph.answering.reply.model import Reply
from askgraph.answering.verdict import Chosen
from askgraph.reasoning.algebra import plan, serial

TODAY = date(2025, 6, 30)
DOCS = Path(__file__).parents[3] / "docs"
PRICIEST = "Which product is the spendiest?"
JUMBLED = "Products where Japan suppliers of which from"
HIGHEST = "Which product has the highest list price?"
LOWEST = "Which product has the lowest list price?"


def proposed(knowledge, question, *candidates):
    return knowledge.propose(question, candidates, TODAY)


def reasons(reply):
    return [note.message for note in reply.notes if note.code == "candidate"]


def plan_of(knowledge, question):
    return knowledge.ask(question, today=TODAY).plan


FITTING = [
    (PRICIEST, HIGHEST),
    ("Gimme the customers in Germany", "Which customers are in Germany?"),
    ("Gimme the customers in the UK", "Which customers are in the United Kingdom?"),
    ("Gimme the orders in 2024", "Which orders are between 2024-01-01 and 2024-12-31?"),
    ("Gimme the orders last month", "Which orders were in May 2025?"),
    ("Tally the orders by month", "How many orders are there by month?"),
    ("Gimme products with stock between 5 and 90", "products with stock between 5 and 90"),
    ("Gimme the orders after 2024", "Which orders were since 2025-01-01?"),
    ("Gimme the orders from March to June 2024", "orders between 2024-03-01 and 2024-06-30"),
    ("Gimme order lines with a discount over 5%", "order lines with a discount over 0.05"),
    ("Which customers never splurged on Matcha?", "Which customers never bought Matcha?"),
    ("Which customers are unresponsive?", "Which customers have no orders?"),
    ("Which products are depleted?", "Which products have a stock of 0?"),
    ("Which 3 products are the spendiest?", "top 3 products by list price"),
    ("How many orders were tardy?", "How many orders were late?"),
    ("How much dosh came from Germany?", "What is the revenue in Germany?"),
    ("Which products are oolongish, like 'Oolong'?", "products whose name contains 'Oolong'"),
]


@pytest.mark.parametrize(("question", "meant"), FITTING)
def test_a_fitting_candidate_is_answered_alike_as_words_reading_or_plan(trading, question, meant):
    assert trading.ask(question, today=TODAY).refusal
    direct = trading.ask(meant, today=TODAY)
    forms = (meant, direct.reading, direct.plan)
    reply, *others = (proposed(trading, question, each) for each in forms)
    assert (reply.status, reply.origin) == ("answered", "proposal"), reasons(reply)
    assert (reply.question, reply.rows, reply.plan) == (question, direct.rows, direct.plan)
    assert others == [reply, reply]
    saved = Reply.from_json(reply.to_json())
    assert trading.verifier().verify(saved).verdict == "verified"


@pytest.mark.parametrize(
    ("question", "candidate", "rule"),
    [
        ("Which products are spendy?", "products with a list price over 25", "constants"),
        ("Which products are the spendiest?", "top 3 products by list price", "constants"),
        ("Gimme the customers in Germany", "Which customers are in France?", "constants"),
        ("Gimme the orders in 2024", "Which orders were in March 2024?", "constants"),
        ("Gimme the customers in Germany", "List the customers", "mentions"),
        ("Gimme customers in Spain", 'Which are the customers whose city is "Spain"?', "mentions"),
        ("Gimme the customers in Atlantis", "List the customers", "mentions"),
        ("Gimme the customers in Germany", "Which suppliers are in Germany?", "mentions"),
        ("Gimme the salary of Marta Okonek", "What is Marta Okonek's city?", "mentions"),
        ("Gimme the late orders", "List the orders", "mentions"),
        ("Gimme the orders in 2024", "Which orders were since 2024?", "mentions"),
        ("Gimme the orders before 2025", "Which orders were in 2025?", "mentions"),
        ("Gimme the orders after 2024", "Which orders were since 2024?", "mentions"),
        ("Gimme products with a stock over 35", "products with a stock under 35", "mentions"),
        ("Gimme products with a stock over 35", "products with a stock of at least 35", "mentions"),
        ("Gimme the lowdown", "List the orders", "mentions"),
        ("Which customers never splurged on Matcha?", "Which customers bought Matcha?", "negation"),
        ("Gimme the customers in Germany", "Which customers are not in Germany?", "negation"),
        ("Gimme the total salary", "What is the average salary?", "operations"),
        ("Tally the orders by month", "How many orders are there?", "operations"),
        ("Gimme a stock between 5 and 9", "products with stock over 9 or under 5", "mentions"),
        ("Gimme the average salary", "What is the total salary?", "operations"),
        ("Gimme the product with the highest list price", LOWEST, "operations"),
        ("How many orders were tardy?", "Which orders were late?", "operations"),
        ("Which products are organic?", "List the products", "modifiers"),
        ("Which customers are in atlantis?", "List the customers", "modifiers"),
        ("List the tardy orders", "List the orders", "modifiers"),
        (JUMBLED, "discontinued products of suppliers in Japan", "additions"),
        (PRICIEST, "Which product is the dearest to our hearts?", "valid"),
        (PRICIEST, "Delete the products", "valid"),
    ],
)  # fmt: skip
def test_each_rule_drops_what_it_should(trading, question, candidate, rule):
    reply = proposed(trading, question, candidate)
    assert (reply.origin, reply.plan) == ("proposal", None), reply.text
    assert reply.refusal.code == "unsupported"
    assert reasons(reply)[0].startswith(f"Candidate 1 is dropped by the rule {rule}: ")
    assert trading.verifier().verify(reply).verdict == "verified"


def test_the_first_note_names_the_words_and_what_the_plan_adds(trading):
    note = proposed(trading, PRICIEST, HIGHEST).notes[0]
    assert note.code == "proposal"
    assert "account for 'spendiest'. The plan adds products.list_price, highest." in note.message


def test_rivals_that_disagree_are_ambiguous_in_any_order(trading):
    reply = proposed(trading, PRICIEST, HIGHEST, LOWEST)
    assert reply.refusal.code == "ambiguous"
    assert [each.question for each in reply.refusal.candidates] == [HIGHEST, LOWEST]
    assert proposed(trading, PRICIEST, LOWEST, HIGHEST) == reply


def test_a_plan_does_not_win_by_ignoring_an_unknown_word(trading):
    reply = proposed(trading, "Which orders dawdled?", "List the orders", "Which orders were late?")
    assert reply.refusal.code == "ambiguous"


def test_rivals_that_agree_are_answered(trading):
    reply = proposed(trading, PRICIEST, HIGHEST, plan_of(trading, HIGHEST))
    assert reasons(reply) == ["Candidate 1 is chosen.", "Candidate 2 agrees with the chosen one."]


def test_the_candidate_with_fewer_unmentioned_parts_wins(trading):
    question, plain = JUMBLED, "products of suppliers in Japan"
    reply = proposed(trading, question, f"{plain} that have order lines", plain)
    assert reply.plan == plan_of(trading, plain)
    assert "ranks lower: more of it is unmentioned (order lines)" in reasons(reply)[0]


def test_namesakes_are_not_added_together(trading):
    exact = 'What is the total credit limit of the customers named "Corner Pantry"?'
    assert trading.ask(exact).status == "answered"
    reply = proposed(trading, "Gimme the credit limit of Corner Pantry", exact)
    assert reply.refusal.code == "ambiguous"


@pytest.mark.parametrize(
    "question",
    [
        LOWEST,
        "Delete the product with the highest list price",
        "Wipe the product with the highest list price",
        "Forecast the spendiest product",
        "Why is the spendiest product so spendy?",
        "Which product should we flog?",
        "What is the credit limit of Corner Pantry?",
        "What is the list price of Earl Grey?",
        "What is the total revenue?",
        "spendiest " * 200,
    ],
)
def test_the_engines_own_reply_stands(trading, question):
    assert proposed(trading, question, HIGHEST) == trading.ask(question, today=TODAY)


def test_a_measure_has_only_the_models_body(trading):
    question = "Gimme the revenue in Germany"
    sound = plan_of(trading, "What is the revenue in Germany?")
    changed = json.loads(json.dumps(sound))
    measure = changed["columns"][0]["value"]
    measure["body"] = {"node": "get", "of": {"node": "this"}, "attribute": "quantity"}
    assert "its reading does not give it back" in reasons(proposed(trading, question, changed))[0]
    del measure["body"]
    assert proposed(trading, question, changed).plan == sound
    measure["label"] = "profit"
    assert "defines 'profit' for no type" in reasons(proposed(trading, question, changed))[0]


def test_a_bad_candidate_costs_only_itself(trading, oddities):
    deep = []
    for _ in range(5000):
        deep = [deep]
    huge = {"node": "const", "kind": "number", "values": ["1e999999999"]}
    bad = [
        {}, {"node": "all", "type": "products"}, {"node": "\ud800"}, {"node": deep}, None, 1.5,
        {"node": "project", "of": None, "columns": [huge]}, {"node": "defined", "label": []},
        {"node": "project", "of": {"node": "all", "type": "x" * 10_000}, "columns": []},
        *oddities,
    ]  # fmt: skip
    for each in bad:
        reply = proposed(trading, PRICIEST, each, HIGHEST)
        assert reasons(reply)[1] == "Candidate 2 is chosen."
        assert len(reasons(Reply.from_json(reply.to_json()))[0]) < 500


@pytest.mark.parametrize("candidates", [[], [HIGHEST] * 9, "orders"])
def test_the_number_of_candidates_is_bounded(trading, candidates):
    with pytest.raises(askgraph.AskgraphError, match="1 to 8 candidates"):
        trading.propose(PRICIEST, candidates)


def test_mangled_questions_always_get_a_reply(trading, odd_questions):
    candidates = [plan_of(trading, meant) for _, meant in FITTING[:8]]
    replies = [proposed(trading, each, *candidates) for each in odd_questions(10, 30)]
    assert {len(reasons(each)) for each in replies if each.origin == "proposal"} == {8}


def test_a_relative_period_dates_the_reply_and_a_follow_up_builds_on_it(trading):
    reply = proposed(trading, "Gimme the orders last month", "Which orders were in May 2025?")
    assert reply.today == TODAY
    reply = proposed(trading, "Gimme the customers in Germany", "Which customers are in Germany?")
    assert reply.today is None
    after = trading.ask("what about France?", context=reply.context)
    assert after.rows == trading.ask("Which customers are in France?").rows


def test_verify_finds_a_forged_proposal(trading):
    reply = proposed(trading, PRICIEST, HIGHEST)
    for forged in (
        {"rows": (("Sencha", 1),)},
        {"notes": reply.notes[1:]},
        {"question": "Which product in Spices is the spendiest?"},
        {"question": "Forecast the spendiest product"},
        {"question": LOWEST},
    ):
        verification = trading.verifier().verify(reply.model_copy(update=forged))
        assert verification.verdict == "false", forged


def test_the_log_records_proposals_and_review_reads_them(
    trading, trading_folder, tmp_path, run_askgraph
):
    log = DecisionLog(tmp_path / "log.jsonl", pytest.fail)
    for candidates in ([HIGHEST], ["List the products"], [HIGHEST, LOWEST]):
        trading.propose(PRICIEST, candidates, TODAY, record=log.record)
    chosen, dropped, tied = (entry for _, entry in read_log(tmp_path / "log.jsonl", pytest.fail))
    assert (chosen.origin, chosen.choice.basis) == ("proposal", "proposal")
    assert chosen.reply.reading == HIGHEST
    assert (dropped.refusal.code, tied.refusal.code) == ("unsupported", "ambiguous")
    done = run_askgraph("review", tmp_path / "log.jsonl", trading_folder)
    assert b"3 questions: 1 answered, 2 refused" in done.stdout, done.stderr


@pytest.fixture(scope="module")
def understood(trading, gold):
    read = ((x.question, *trading._reader.read(x.question, TODAY)) for _, x in gold.cases)
    return [each for each in read if isinstance(each[1], Chosen) and each[2]]


def test_the_rules_pass_every_plan_that_the_grammar_itself_gives(trading, understood):
    world = trading._reader.world
    assert len(understood) > 100
    for question, verdict, understanding in understood:
        fit = Fit(verdict.query, wants_of(question, understanding.mentions, TODAY), world)
        assert list(fit.objections()) == [], question


def test_the_published_schema_is_that_of_the_plans(understood):
    schema = json.loads((DOCS / "plan.schema.json").read_text("utf-8"))
    nodes = schema["$defs"]
    for node in (*get_args(plan.Plan), *get_args(plan.Query), plan.Sort):
        names = {"node", *(each.name for each in fields(node))} | (
            {"kind"} if node is plan.Const else set()
        )
        assert set(nodes[node.__name__.lower()]["properties"]) == names
    assert nodes["apply"]["properties"]["operator"]["enum"] == list(get_args(plan.Operator))
    (named, _), (functions, _) = (
        get_args(plan.Function),
        *(
            each
            for each in nodes["aggregate"]["properties"]["function"].values()
            if type(each) is list
        ),
    )
    assert functions["enum"] == list(get_args(named))
    validator = jsonschema.Draft202012Validator(schema)
    for _, verdict, _ in understood:
        validator.validate(serial.to_json(verdict.query))
    assert not validator.is_valid({"node": "project", "of": None, "columns": [{"node": "sql"}]})


def test_the_documented_request_is_answered(trading):
    text = (DOCS / "agents.md").read_text("utf-8").partition("\n## Proposing plans")[2]
    request, candidate = (json.loads(x.split("```")[0]) for x in text.split("```json\n")[1:])
    reply = trading.propose(**request)
    assert [note.message for note in reply.notes if note.message not in text] == []
    assert proposed(trading, request["question"], candidate).rows == reply.rows


def test_a_negative_word_is_not_met_by_its_own_opposite(tmp_path):
    (tmp_path / "boats.csv").write_text("name,insured\nTern,yes\nSkua,no\nAuk,yes\n")
    boats, question = askgraph.load(tmp_path), "Gimme the uninsured boats"
    opposite, meant = "Which boats are insured?", "Which boats are not insured?"
    assert "no negation for 'uninsured'" in reasons(proposed(boats, question, opposite))[0]
    assert proposed(boats, question, opposite, meant).rows == (("Skua",),)
