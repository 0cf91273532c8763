"""Typing, following up, links and the browser's history."""

from datetime import date

import pytest

from askgraph.server.app import create_app

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

IN_2024 = "How many orders were placed in 2024?"


def test_keys_alone_complete_a_name_ask_and_open_the_evidence(page):
    box = page.get_by_role("combobox")
    expect(box).to_be_focused()
    page.keyboard.type("What is the city of Osteria Bel")
    expect(page.get_by_role("option").first).to_contain_text("Osteria Belfiore")
    page.keyboard.press("ArrowDown")
    active = page.get_by_role("option", selected=True).get_attribute("id")
    expect(box).to_have_attribute("aria-activedescendant", active)
    page.keyboard.press("Enter")
    expect(box).to_have_value("What is the city of Osteria Belfiore ")
    expect(box).to_have_attribute("aria-expanded", "false")
    page.keyboard.press("Enter")
    expect(page.locator(".answered")).to_be_visible()
    for key in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("table", name="Source rows")).to_contain_text("customers.csv, line 14")


def test_words_are_marked_but_not_one_that_is_half_typed(page):
    page.get_by_role("combobox").fill("Which organic products are discont")
    expect(page.locator("#marks .known")).to_have_text(["Which", "products", "are"])
    expect(page.locator("#marks .unknown")).to_have_text(["organic"])
    expect(page.get_by_role("combobox")).to_have_accessible_description("Not understood: “organic”")
    page.get_by_role("option", name="discontinued").first.click()
    expect(page.locator("#marks .known").last).to_have_text("discontinued")


def test_a_follow_up_leans_on_the_conversation_until_it_starts_afresh(page, ask):
    ask(page, IN_2024)
    ask(page, "and in 2025?")
    turn = ask(page, "by currency")
    expect(turn.get_by_role("cell")).to_have_text(["EUR", "20", "GBP", "3"])
    expect(turn.locator(".reading")).to_contain_text("Follow-up")
    expect(page.get_by_role("article")).to_have_count(3)

    page.get_by_role("button", name="Start afresh").click()
    expect(page.get_by_role("group", name="Picture of the data")).to_be_visible()
    with page.expect_request("**/ask") as sent:
        ask(page, "by currency")
    assert sent.value.post_data_json["context"] == []
    expect(page.get_by_role("article")).to_have_count(1)


def test_a_follow_up_typed_early_waits_for_the_reply_before_it(page):
    held = []
    page.route("**/ask", lambda route: held.append(route), times=1)
    for question in (IN_2024, "and in 2025?"):
        page.get_by_role("combobox").fill(question)
        page.keyboard.press("Enter")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.get_by_role("cell")).to_have_text(["49", "23"])


def test_a_link_reproduces_a_follow_up(visit, trading_site, ask):
    page = visit(trading_site, permissions=["clipboard-read", "clipboard-write"])
    ask(page, "How many orders did Alder & Finch place?")
    turn = ask(page, "only in 2024")
    turn.get_by_role("link", name="Copy link").click()
    expect(turn).to_contain_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == page.url
    other = visit(link)
    expect(other.locator(".answered .reading")).to_contain_text("Alder & Finch")
    expect(other.locator(".sentence")).to_have_text(turn.locator(".sentence").text_content())


def test_a_link_keeps_the_date_that_the_answer_depended_on(page, ask, visit, serve, trading):
    expect(ask(page, "How many orders were placed last month?").get_by_role("cell")).to_have_text(
        "2"
    )
    later = serve(create_app(trading, date(2030, 1, 1)))
    expect(visit(f"{later}#{page.url.partition('#')[2]}").get_by_role("cell")).to_have_text("2")


def test_back_undoes_a_question_and_a_fresh_start(page, ask):
    ask(page, IN_2024)
    ask(page, "and in 2025?")
    page.get_by_role("button", name="Start afresh").click()
    page.go_back()
    expect(page.get_by_role("article")).to_have_count(2)
    page.go_back()
    expect(page.get_by_role("article")).to_have_count(1)
    expect(ask(page, "by currency").get_by_role("cell")).to_have_text(["EUR", "37", "GBP", "12"])
