"""The page loses no turn, draws nothing that the data lacks, and says what it leaves out."""

import os
from datetime import date, timedelta

import pytest
from own_server import own_server

import askgraph
from askgraph.answering.teaching.teacher import Teacher
from askgraph.server.access import Access
from askgraph.server.app import create_app, swap

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect

IN_2024 = "How many orders were placed in 2024?"


def test_the_layout_is_shown_and_a_condition_is_removed(page, ask):
    turn = ask(page, IN_2024)
    expect(turn.locator(".layout")).to_contain_text("2024, by order date")
    turn.get_by_role("group", name="Conditions in force").get_by_role("button").click()
    expect(page.get_by_role("cell")).to_have_text(["49", "72"])


def test_an_offer_is_remembered(visit, serve, tmp_path, ask):
    (tmp_path / "pets.csv").write_text("name,weight\nRex,3\nTom,4\n")
    teacher = Teacher(str(tmp_path), None)
    page = visit(serve(create_app(teacher.load(), teacher=teacher)))
    turn = ask(page, "total wibble")
    turn.get_by_role("button", name="Remember").first.click()
    expect(turn.get_by_role("cell")).to_have_text("7")
    assert [each.means for each in teacher.lessons()] == ["weight"]


def test_a_link_shows_what_it_follows_and_keeps_its_date(page, ask, visit, serve, trading):
    ask(page, "How many orders were placed last month?")
    said = ask(page, "the month before?").locator(".sentence").text_content()
    other = visit(f"{serve(create_app(trading, date(2030, 1, 1)))}#{page.url.partition('#')[2]}")
    expect(other.locator(".sentence")).to_have_text(said)
    expect(other.locator(".follows")).to_contain_text("last month")
    with other.expect_request("**/csv") as sent:
        other.get_by_role("button", name="Download CSV").click()
    assert sent.value.post_data_json["today"] == "2025-06-30"


def test_a_line_has_every_day_and_is_not_joined_over_a_gap_or_spoilt_by_a_blank(
    visit, site_of, ask
):
    days = [date(2024, 1, 1) + timedelta(days=n) for n in range(130) if n != 60]
    rows = "".join(f"{n},{day}\n" for n, day in enumerate([*days, ""]))
    turn = ask(visit(site_of({"visits.csv": f"visit_id,visit_date\n{rows}"})), "visits by day")
    line = turn.get_by_role("img", name="Line chart")
    expect(line.locator("circle")).to_have_count(len(days))
    assert line.locator("path").get_attribute("d").count("M") == 2
    expect(turn.locator("figcaption")).to_contain_text("leaving out 1 row with a blank")


def test_years_are_not_charted(visit, site_of, ask):
    page = visit(site_of({"boats.csv": "name,year,crew\nAsh,1999,2\nElm,2004,5\n"}))
    turn = ask(page, "List the names and years of boats")
    expect(ask(page, "top 2 boats by crew").locator(".chart")).to_be_visible()
    expect(turn.locator(".chart")).to_have_count(0)


def test_source_rows_are_in_the_order_of_the_file_with_a_way_to_jump(visit, site_of, ask):
    rows = "".join(f"{30 - n},x{n},{n}\n" for n in range(25))
    turn = ask(visit(site_of({"bins.csv": f"bin_id,note,7\n{rows}"})), "How many bins are there?")
    turn.get_by_text("How this was worked out").click()
    turn.get_by_text("25 source rows").first.click()
    table = turn.get_by_role("table", name="Source rows")
    expect(table.get_by_role("columnheader")).to_have_text(["Source", "bin_id", "note", "7"])
    expect(table.get_by_role("cell").first).to_have_text("bins.csv, line 2")
    turn.get_by_label("Go to row").fill("23")
    turn.get_by_label("Go to row").press("Enter")
    expect(table.get_by_role("cell").first).to_have_text("bins.csv, line 24")


def test_a_list_of_citations_that_is_cut_says_so(page, ask):
    turn = ask(page, "How many customers are there?")
    expect(turn.get_by_text("Also recorded in").first).to_contain_text("of 16 rows")


def test_a_quoted_table_is_laid_out_and_appears_once(visit, site_of, ask):
    rules = "# Fees\n\n## Mooring\n\n| berth | mooring fee |\n|---|---|\n| North | <b>12</b> |\n"
    page = visit(site_of({"boats.csv": "name\nAsh\n", "fees.md": rules}))
    turn = ask(page, "What do the documents say about mooring?")
    expect(turn.get_by_role("cell")).to_have_text(["North", "<b>12</b>"])
    assert turn.inner_text().count("North") == 1


def test_a_turn_that_failed_is_asked_before_the_next(page, ask):
    ask(page, IN_2024)
    page.route("**/ask", lambda route: route.abort(), times=1)
    ask(page, "and in 2025?")
    expect(ask(page, "by currency").get_by_role("cell")).to_have_text(["EUR", "20", "GBP", "3"])


def test_a_hung_request_is_cancelled_and_what_was_typed_after_it_stays(page):
    page.route("**/ask", lambda route: None, times=1)
    for question in (IN_2024, "How many customers are there?"):
        page.get_by_role("combobox").fill(question)
        page.keyboard.press("Enter")
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_role("button", name="Cancel").first.click()
    expect(page.get_by_role("alert")).to_contain_text("Later questions leave this one out")
    expect(page.get_by_role("cell")).to_have_text("16")


def test_after_the_data_changes_it_is_asked_again(visit, serve, tmp_path, ask):
    (tmp_path / "pets.csv").write_text("name\nRex\n")
    page = visit(serve(app := create_app(askgraph.load(tmp_path))))
    turn = ask(page, "How many pets are there?")
    (tmp_path / "pets.csv").write_text("name\nRex\nTom\n")
    swap(app, askgraph.load(tmp_path))
    turn.get_by_role("button", name="Download CSV").click()
    turn.get_by_role("button", name="Ask again").click()
    expect(turn.get_by_role("cell")).to_have_text("2")
    expect(page.locator("#overview")).to_contain_text("2 rows")


def test_a_token_entered_late_restores_everything(visit, serve, trading):
    page = visit(serve(create_app(trading, access=Access("open-sesame-open-sesame"))))
    page.get_by_role("dialog").wait_for()
    page.keyboard.press("Escape")
    page.get_by_role("combobox").fill("How many customers are there?")
    page.keyboard.press("Enter")
    page.get_by_label("Bearer token").fill("open-sesame-open-sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("cell")).to_have_text("16")
    expect(page.locator("#overview")).to_contain_text("Try a question")


def test_a_double_click_asks_once_and_the_data_comes_into_view(page):
    page.get_by_role("region", name="Try a question").get_by_role("button").first.dblclick()
    expect(page.locator(".answered")).to_be_visible()
    expect(page.get_by_role("article")).to_have_count(1)
    page.get_by_role("button", name="The data").click()
    expect(page.get_by_role("region", name="Try a question")).to_be_in_viewport()
    page.get_by_role("group", name="Picture of the data").get_by_text("products").last.click()
    about = page.get_by_role("region", name="Chosen type")
    expect(about).to_contain_text("Tea")
    expect(about.get_by_role("button", name="How many products are there?")).to_be_visible()


@pytest.mark.parametrize(
    ("question", "name", "marks", "count"),
    [
        ("stacked bar chart of total crew by port and rig", "Stacked bar chart", "rect", 3),
        ("bar chart of total crew by port and rig", "Bar chart", "rect", 3),
        ("scatter plot of crew against length", "Scatter plot", "circle", 4),
        ("histogram of length in bands of 10", "Histogram", "rect", 3),
    ],
)
def test_the_chart_that_was_asked_for_is_drawn(visit, site_of, ask, question, name, marks, count):
    boats = "Ash,Hull,Sloop,2,8\nElm,Hull,Ketch,5,14\nOak,Cork,Sloop,3,17\nYew,Cork,Sloop,9,25\n"
    page = visit(site_of({"boats.csv": f"name,port,rig,crew,length\n{boats}"}))
    expect(ask(page, question).get_by_role("img", name=name).locator(marks)).to_have_count(count)


def test_a_route_and_a_neighbourhood_are_drawn_by_name(visit, serve, trading_folder, ask):
    page = visit(serve(create_app(askgraph.load(trading_folder.with_name("isles")))))
    turn = ask(page, "cheapest route from Arvik to Dunmore")
    expect(turn.locator(".sentence")).to_have_text(
        "The route is Arvik -> Calder -> Dunmore (fare: 5)."
    )
    expect(turn.locator(".stop")).to_have_text(["Arvik", "Calder", "Dunmore"])
    expect(turn.locator(".hop").first).to_contain_text("routes.csv, line 4")
    drawn = ask(page, "What are the neighbours of Calder?").get_by_role("img", name="Neighbourhood")
    expect(drawn.locator("text")).to_have_text(["Arvik", "Dunmore", "Calder"])


@pytest.mark.skipif("ASKGRAPH_TEST_POSTGRES" not in os.environ, reason="PostgreSQL is not set up")
def test_a_turn_asked_while_a_live_server_is_down_is_not_lost(visit, serve, ask):
    with own_server() as server:
        page = visit(serve(create_app(askgraph.load(server.url))))
        expect(ask(page, "How many beds are there?").get_by_role("cell")).to_have_text("3")
        server.do("stop")
        expect(ask(page, "only with a bed id over 1").get_by_role("alert")).to_be_visible()
        server.do("start")
        expect(ask(page, "list them").get_by_role("cell")).to_have_text(["2", "3"])
