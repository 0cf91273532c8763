"""The model's expression language."""

import re
from decimal import Decimal
from pathlib import Path

import pytest
from engine_worlds import write_tables

from askgraph.errors import ModelError
from askgraph.reasoning.algebra.plan import All, Project
from askgraph.reasoning.definitions.compiler import compile_definitions, default_function
from askgraph.reasoning.execute import Executor

TABLES = {
    "customers": ["customer_id,name,country,Credit Limit", "1,Arlo,Peru,50", "2,O'Neil,Chad,"],
    "orders": [
        "order_id,customer_id,order_date,shipped_date,price,quantity,discount",
        "1,1,2024-01-01,2024-01-11,2.50,4,0.1",
        "2,1,2024-03-15,,10,1,0",
    ],
}


def define(folder, owner, section, expression, more=""):
    quoted = expression.replace("'", "''")
    model = f"version: 1\ntypes:\n  {owner}:\n    {section}:\n      it: '{quoted}'\n{more}"
    snapshot = write_tables(folder, model, **TABLES)
    return snapshot, compile_definitions(snapshot.schema)[owner, "it"]


@pytest.mark.parametrize(
    ("owner", "section", "expression", "values"),
    [
        ("orders", "measures", "price * quantity * (1 - discount)", [9, 10]),
        (
            "orders",
            "measures",
            "1 + 2 * -quantity - abs(-1) / 2",
            [Decimal("-7.5"), Decimal("-1.5")],
        ),
        ("orders", "measures", "years('2000-02-29', '2001-02-28')", [0, 0]),
        ("orders", "measures", "years('2000-03-01', '2024-03-01')", [24, 24]),
        ("orders", "measures", "days(order_date, shipped_date)", [10, None]),
        ("orders", "measures", "customer.`Credit Limit` - price", [Decimal("47.5"), 40]),
        ("customers", "measures", "sum(orders.price * orders.quantity)", [20, 0]),
        ("customers", "measures", "count(orders)", [2, 0]),
        ("orders", "conditions", "shipped_date is blank", [False, True]),
        ("orders", "conditions", "not shipped_date > '2024-01-02'", [False, True]),
        ("orders", "conditions", "quantity = 1 or price < 3 and discount > 1", [False, True]),
        ("customers", "conditions", "country not in ('peru', 'Mali')", [False, True]),
        ("customers", "conditions", "name contains 'o''n'", [False, True]),
        ("customers", "conditions", "orders.quantity > 3", [True, False]),
    ],
)
def test_an_expression_has_its_value(tmp_path, owner, section, expression, values):
    snapshot, defined = define(tmp_path, owner, section, expression)
    rows = Executor(snapshot).rows(Project(All(owner), (defined,)))
    assert [row[0] for row in rows] == values


def test_an_outer_aggregate_says_how_a_measure_adds_up(tmp_path):
    snapshot, _ = define(tmp_path, "orders", "measures", "avg(price)", "      twice: it * 2")
    assert default_function(snapshot.schema, "orders", "it") == "average"
    assert default_function(snapshot.schema, "orders", "twice") is None


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("prise * 2", "did you mean 'price'"),
        ("price *", "expected a value but found the end"),
        ("price > 2", "list it under conditions"),
        ("customer.name + 1", "does not apply to text and number"),
        ("it + 1", "go in a circle"),
        ("__import__('os')", "there is no function"),
        ("sum(price) / quantity", "make every part a total"),
        ("days(order_date, '2024-13-01')", "is not a date"),
        ("customer.orders.price", "one value for each row"),
        ("(" * 40 + "1" + ")" * 40, "nests more than"),
    ],
)
def test_an_error_gives_the_line_and_a_remedy(tmp_path, expression, problem):
    with pytest.raises(ModelError, match=r"line 5: in 'it', column \d+") as caught:
        define(tmp_path, "orders", "measures", expression)
    assert problem in str(caught.value)


def test_the_documented_model_compiles(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "expressions.md").read_text(encoding="utf-8")
    model, *_ = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    assert len(compile_definitions(write_tables(tmp_path, model, **TABLES).schema)) == 9
