"""A measure that is a formula of totals is pooled under every split, ranking and test."""

from decimal import Decimal

import pytest

import askgraph

SALES = """sale_id,region,customer,profit,takings,status
1,North,Ann,9,10,Kept
2,North,Ann,1,90,Returned
3,South,Bob,20,100,Kept
4,South,Cy,10,50,Kept
"""
MODEL = """version: 1
types:
  sales:
    measures:
      margin: percent(sum(profit), sum(takings))
      return rate: 100 * count(status = 'Returned') / count()
      basket: sum(takings where status = 'Kept') / distinct(customer)
"""


@pytest.fixture(scope="module", params=["memory", "sql"])
def sales(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rates")
    (folder / "sales.csv").write_text(SALES)
    (folder / "askgraph.yaml").write_text(MODEL)
    return askgraph.load(folder, engine=request.param)


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What is the margin?", [(16,)]),
        ("average margin", [(16,)]),
        ("margin by region", [("North", 10), ("South", 20)]),
        ("Which region has the highest margin?", [("South", 20)]),
        ("Which regions have a margin over 15?", [("South",)]),
        ("What is the margin of sale 1?", [(90,)]),
        ("return rate by region", [("North", 50), ("South", 0)]),
        ("basket in South", [(Decimal(75),)]),
    ],
)
def test_a_rate_comes_from_the_totals_of_its_parts(sales, question, rows):
    reply = sales.ask(question)
    assert list(reply.rows) == rows, reply.text
    assert sales.ask(reply.reading).plan == reply.plan


def test_the_reply_names_the_rate_and_shows_its_arithmetic(sales):
    reply = sales.ask("What is the margin?")
    assert [(each.name, each.unit) for each in reply.columns] == [("margin", "%")]
    assert [step.value for step in reply.steps] == [40, 250, 16]
    assert "percent(sum(profit), sum(takings))" in reply.notes[0].message


def test_a_rate_can_be_offered(sales):
    assert "margin by region" in sales.ask("margin by regoin").refusal.suggestions
