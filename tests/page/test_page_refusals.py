"""Recovering, on the page, from each kind of refusal and from a request that fails."""

from typing import get_args

import pytest

from askgraph.answering.reply.model import RefusalCode

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

# The question, the words at fault, the button to press, and what the answer then says.
ONE_CLICK = {
    "unknown_term": ("How many custmers are there?", "custmers", "How many customers", "16"),
    "unknown_entity": ("What is the list price of Macha?", "Macha", "of Matcha", "42"),
    "ambiguous": ("What is the credit limit of Corner Pantry?", "Corner Pantry", "is 5", "is 5"),
    "mixed_units": ("What is the total revenue?", None, "GBP 9986.5065", "9986.5065 GBP"),
}
# Those that offer no question, with the title that each is shown under.
BY_EDITING = {
    "unsupported": ("Why did revenue fall in 2025?", "Cannot be answered as asked"),
    "type_mismatch": ("What is the average city of our customers?", "Does not suit the data"),
    "conflict": ("What is the phone number of Harbourlight Hotel?", "The sources disagree"),
    "no_data": ("What is the credit limit of Maison Perrault?", "Nothing recorded"),
    "over_budget": ("Which orders are " + "not " * 400 + "late?", "Past a limit"),
}


def test_every_kind_of_refusal_is_tried():
    assert {*ONE_CLICK, *BY_EDITING} == set(get_args(RefusalCode))


@pytest.mark.parametrize("code", ONE_CLICK)
def test_one_click_turns_a_refusal_into_an_answer(page, ask, trading, code):
    question, fault, choice, said = ONE_CLICK[code]
    assert trading.ask(question).refusal.code == code
    turn = ask(page, question)
    expect(turn.locator("mark")).to_have_text([fault] if fault else [])
    turn.get_by_role("button", name=choice).click()
    expect(page.locator(".answered .sentence")).to_contain_text(said)


@pytest.mark.parametrize("code", BY_EDITING)
def test_a_refused_question_goes_back_to_the_box(page, ask, trading, code):
    question, title = BY_EDITING[code]
    refusal = trading.ask(question).refusal
    assert refusal.code == code
    turn = ask(page, question)
    expect(turn.locator(".verdict")).to_have_text(title)
    expect(turn).to_contain_text(refusal.message)
    turn.get_by_role("button", name="Edit the question").click()
    expect(page.get_by_role("combobox")).to_have_value(question)
    expect(page.get_by_role("combobox")).to_be_focused()
    expect(ask(page, "How many customers are there?").get_by_role("cell")).to_have_text("16")


def test_editing_selects_the_words_at_fault(page, ask):
    turn = ask(page, "What is the average city of our customers?")
    turn.get_by_role("button", name="Edit the question").click()
    page.keyboard.type("average credit limit")
    page.keyboard.press("Enter")
    expect(page.locator(".answered .sentence")).to_contain_text("average credit limit")


def test_spans_count_code_points(visit, site_of, ask):
    page = visit(site_of({"teas.csv": "name,price\n𠮷𠮷 Leaf,4\nOther,5\n"}))
    question = "Is 𠮷𠮷 Leaf organic?"
    page.get_by_role("combobox").fill(question)
    expect(page.locator("#marks .unknown")).to_have_text(["organic"])
    turn = ask(page, question)
    expect(turn.locator("mark")).to_have_text("organic")
    turn.get_by_role("button", name="Edit the question").click()
    page.keyboard.type("cheap")
    expect(page.get_by_role("combobox")).to_have_value("Is 𠮷𠮷 Leaf cheap?")


def test_a_conflict_shows_each_side_with_its_citation(page, ask):
    sides = ask(page, BY_EDITING["conflict"][0]).get_by_role("list", name="Sides")
    expect(sides.get_by_role("listitem")).to_have_text(
        ["0117 496 0108 customers.csv, line 9", "0117 496 0880 crm_accounts.csv, line 6"]
    )


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda route: route.abort(), "The server cannot be reached."),
        (lambda route: route.fulfill(status=503, json={"detail": "Too busy."}), "Too busy."),
        (lambda route: route.fulfill(status=502, body="<h1>Gateway</h1>"), "status 502"),
    ],
)
def test_a_failed_request_can_be_tried_again_with_its_context(page, ask, fault, said):
    ask(page, "How many orders were placed in 2024?")
    page.route("**/ask", fault, times=1)
    turn = ask(page, "and in 2025?")
    expect(turn.get_by_role("alert")).to_contain_text(said)
    turn.get_by_role("button", name="Try again").click()
    expect(turn.get_by_role("cell")).to_have_text("23")


def test_a_long_question_leaves_its_reply_in_view(site_of, visit, ask):
    site = site_of({"pets.csv": "name,age\nRex,3\n"})
    page = visit(site, viewport={"width": 400, "height": 700})
    expect(ask(page, "pets and " * 120).locator(".sentence")).to_be_in_viewport()
