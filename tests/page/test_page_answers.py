"""What the page shows of an answer: rows, charts, evidence, paths, passages and the download."""

import csv

import pytest

expect = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed").expect


def cells(table):
    return [row.locator("td").all_text_contents() for row in table.locator("tbody tr").all()]


def test_an_answer_has_its_sentence_reading_notes_table_and_bars(page, ask, trading):
    question = "How many customers are in each country?"
    reply = trading.ask(question)
    turn = ask(page, question)
    assert reply.notes
    for text in (reply.text, reply.reading, *(note.message for note in reply.notes)):
        expect(turn).to_contain_text(text)
    assert cells(turn.get_by_role("table")) == [list(map(str, row)) for row in reply.rows]
    expect(page.locator("#status")).to_have_text(reply.text)

    bars = turn.get_by_role("img", name="Bar chart").locator("rect")
    expect(bars).to_have_count(len(reply.rows))
    widths = [float(bar.get_attribute("width")) for bar in bars.all()]
    counts = [int(count) for _, count in reply.rows]
    assert [x / max(widths) for x in widths] == pytest.approx([x / max(counts) for x in counts])


@pytest.mark.parametrize(
    ("period", "days"),
    [
        ("month", ["2023-11-05", "2023-12-05", "2024-01-05", "2024-03-05", "2024-04-05"]),
        ("week", ["2023-12-20", "2023-12-27", "2024-01-03", "2024-01-17", "2024-01-24"]),
    ],
)
def test_a_line_breaks_at_a_missing_period(visit, site_of, ask, period, days):
    visits = "visit_id,visit_date\n" + "".join(f"{n},{day}\n" for n, day in enumerate(days))
    turn = ask(visit(site_of({"visits.csv": visits})), f"How many visits by {period}?")
    line = turn.get_by_role("img", name="Line chart").locator("path").get_attribute("d")
    assert [move for move in line if move.isalpha()] == list("MLLML")


def test_a_second_key_gives_a_line_each(page, ask):
    turn = ask(page, "How many orders by quarter and currency?")
    expect(turn.get_by_role("img", name="Line chart").locator("path")).to_have_count(2)
    expect(turn.locator(".legend li")).to_have_text(["EUR", "GBP"])


@pytest.mark.parametrize(
    "question",
    [
        "What is the revenue by currency?",  # no note warns of this one
        "What is the revenue by country?",
        "What is the revenue by month and currency?",
        "List customers with their customer ids",
    ],
)
def test_mixed_units_and_keys_are_not_charted(page, ask, question):
    turn = ask(page, question)
    # Once a later answer has its chart, this one has had its chance.
    expect(
        ask(page, "Which are the top 3 products by list price?").locator(".chart")
    ).to_be_visible()
    assert len(cells(turn.get_by_role("table"))) > 1
    expect(turn.locator(".chart")).to_have_count(0)


def test_numbers_keep_every_digit(visit, site_of, ask):
    masses = ["9007199254740993", "0.00000012", "-12345678901234567.891"]
    rocks = "name,mass\n" + "".join(f'"Rock ""{n}\\",{mass}\n' for n, mass in enumerate(masses))
    turn = ask(visit(site_of({"rocks.csv": rocks})), "List the names and masses of rocks")
    expected = [[f'Rock "{n}\\', mass] for n, mass in enumerate(masses)]
    assert cells(turn.get_by_role("table")) == expected
    turn.get_by_text("How this was worked out").click()
    turn.get_by_text("3 source rows").first.click()
    source = turn.get_by_role("table", name="Source rows")
    source.wait_for()
    assert [row[1:] for row in cells(source)] == expected


def test_a_step_opens_to_its_source_rows_a_page_at_a_time(page, ask, trading_folder):
    with (trading_folder / "orders.csv").open(encoding="utf-8") as file:
        rows = list(enumerate(csv.DictReader(file), 2))
    wanted = [[f"orders.csv, line {n}", x["order_id"]] for n, x in rows if x["currency"] == "GBP"]
    assert 10 < len(wanted) <= 20

    turn = ask(page, "How many orders have the currency GBP?")
    turn.get_by_text("How this was worked out").click()
    turn.get_by_text(f"{len(wanted)} source rows").first.click()
    table = turn.get_by_role("table", name="Source rows")
    expect(turn).to_contain_text(f"Rows 1\N{EN DASH}10 of {len(wanted)}")
    expect(turn.get_by_role("button", name="Previous")).to_be_disabled()
    first = cells(table)
    turn.get_by_role("button", name="Next").click()
    expect(turn).to_contain_text("Rows 11")
    expect(turn.get_by_role("button", name="Next")).to_be_disabled()
    assert [row[:2] for row in first + cells(table)] == wanted


def test_a_connection_is_drawn_with_each_links_source(page, ask):
    turn = ask(page, "How is Matcha connected to Kirishima Leaf?")
    path = turn.get_by_role("list", name="The connection")
    expect(path.locator(".stop")).to_have_text(["Matcha", "Kirishima Leaf"])
    expect(path.locator(".hop")).to_have_text(["has supplier products.csv, line 3"])


def test_a_bare_key_is_explained_and_a_title_is_not_repeated(site_of, visit, ask):
    files = {
        "members.csv": "member_id,name\n1,Ada Moss\n",
        "books.csv": "book_id,title\n1,Salt Roads\n",
        "loans.csv": "loan_id,member_id,book_id\n71,1,1\n",
        "rules.md": "# House rules\n\n## Parking\n\nParking is free for two hours.\n",
    }
    page = visit(site_of(files))
    stops = ask(page, "How is Ada Moss connected to Salt Roads?").locator(".stop")
    expect(stops).to_have_text(["Ada Moss", "71 one loan whose member is Ada Moss", "Salt Roads"])
    caption = ask(page, "Is parking free?").locator("figcaption")
    expect(caption).to_have_text("House rules > Parking · rules.md, line 5")


def test_a_passage_is_quoted_with_its_place(page, ask):
    figure = ask(page, "What are the payment terms of Osteria Belfiore?").get_by_role("figure")
    expect(figure.get_by_role("blockquote")).to_contain_text("Invoices are due 30 days")
    expect(figure).to_contain_text("contracts/osteria-belfiore.md, line 7")


def downloaded(page, turn):
    with page.expect_download() as download:
        turn.get_by_role("button", name="Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return download.value.suggested_filename, list(csv.reader(file))


def test_the_download_has_the_rows_that_are_not_shown(page, ask):
    turn = ask(page, "List the order lines")
    expect(turn).to_contain_text("The first 100 of 176 rows")
    name, rows = downloaded(page, turn)
    assert (name, len(rows)) == ("list-the-order-lines.csv", 177)


def test_the_download_of_a_follow_up_keeps_its_conditions(page, ask):
    ask(page, "How many orders were placed in 2024?")
    turn = ask(page, "by currency")
    assert downloaded(page, turn)[1][1:] == [["EUR", "37"], ["GBP", "12"]]


def test_markup_in_the_data_or_the_question_stays_text(visit, site_of, ask):
    name = "Zed <img src=x onerror=alert(1)><u>&amp;"
    files = {"ships.csv": f"name,crew,<u>flag</u>\n{name},4,a\nOther,9,b\n"}
    page = visit(site_of(files))
    expect(page.get_by_role("region", name="Chosen type")).to_contain_text("flag")
    page.get_by_role("combobox").fill("What is the crew of Ze")
    expect(page.get_by_role("option").filter(has_text=name)).to_have_count(1)
    expect(page.locator("main img, main u")).to_have_count(0)

    turn = ask(page, "What are the top 2 ships by crew?")
    expect(turn.get_by_role("cell", name=name, exact=True)).to_be_visible()
    expect(turn.locator("svg title").last).to_have_text(f"{name}: 4")
    turn.get_by_text("How this was worked out").click()
    turn.get_by_text("2 source rows").first.click()
    expect(turn.get_by_role("columnheader", name="<u>flag</u>")).to_be_visible()
    question = "Which ships are <u>sunk</u>?"
    expect(ask(page, question).get_by_role("heading", level=2)).to_have_text(question)
    expect(page.locator("main img, main u")).to_have_count(0)
