"""What a person is shown: the plain layout, the largest rows, and a record's main fields."""

from datetime import date

import pytest
from random_plans import RandomPlans
from wording_worlds import SHOP

import askgraph
from askgraph.answering.reply.layout import layout
from askgraph.reasoning.wording import Wording

LAID_OUT = {
    "number of late orders by month in 2024": [
        "Figure: number of orders",
        "Split: by month of order date",
        "Only: late",
        "Period: 2024, by order date",
    ],
    "list orders in March 2024": ["Show: orders", "Period: March 2024, by order date"],
    "What percentage of orders were late?": [
        "Figure: number of orders (late) as a percentage of number of orders"
    ],
    "which category has the highest average list price": [
        "Figure: average list price of products",
        "Split: by category",
        "Ranking: the highest by average list price of products",
    ],
    "customers with no orders in 2024": [
        "Show: customers",
        "Only: has no order (order date is in 2024)",
    ],
    "How many categories have more than 2 products?": [
        "Figure: number of different categories",
        "Split: by category",
        "Having: number of products is over 2",
    ],
    "How many customers are not in France?": [
        "Figure: number of customers",
        "Only: country is not France",
    ],
}


@pytest.mark.parametrize("question", LAID_OUT)
def test_a_question_is_laid_out_slot_by_slot(trading, question):
    slots = trading.ask(question, today=date(2025, 6, 30)).layout
    assert sorted(f"{each.name}: {each.text}" for each in slots) == sorted(LAID_OUT[question])


def test_every_plan_has_a_layout():
    plans, wording = RandomPlans(SHOP, 3), Wording(SHOP)
    for place in range(200):
        slots = layout(plans.query(1 + place % 3), wording)
        assert slots
        assert all(each.text for each in slots)


def test_a_sentence_names_the_largest_rows(tmp_path):
    rows = "".join(f"{port},{n * 10_000}\n" for n, port in enumerate("ABCDEFG", 1))
    (tmp_path / "loads.csv").write_text(f"port,quantity\n{rows}A,1\n")
    reply = askgraph.load(tmp_path).ask("total quantity by port")
    assert "70,000 for G, 60,000 for F and 50,000 for E, the largest of 7" in reply.text
    assert reply.rows[0] == ("A", 10_001)
    assert askgraph.load(tmp_path).ask("total quantity by port", limit=2).text == reply.text


def test_listed_records_have_their_main_fields_beside_the_rows(trading):
    reply = trading.ask("list orders in March 2024")
    names = [each.name for each in reply.details.columns]
    assert {"customer", "order date", "freight", "currency"} <= set(names)
    assert [row[:1] for row in reply.details.rows] == list(reply.rows)


def test_a_mixed_column_gains_each_row_s_currency(trading):
    details = trading.ask("freight of orders in 2024").details
    assert {row[1] for row in details.rows} == {"EUR", "GBP"}
    assert trading.ask("How many orders are there?").details is None
    assert trading.ask("total freight by customer country").details.columns[-1].name == "currency"
    assert trading.ask("revenue by year in Germany").details is None
