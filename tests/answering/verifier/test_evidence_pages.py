"""A step's evidence, expanded to source rows."""

import csv
from functools import reduce

import pytest

import askgraph
from askgraph.reasoning.algebra import serial
from askgraph.reasoning.algebra.plan import THIS, All, Get, Rank

ORDERS = {"node": "all", "type": "orders"}


def where(kind, value):
    constant = {"node": "const", "kind": kind, "values": [value]}
    test = {"node": "apply", "operator": "=", "operands": [constant, constant]}
    return {"node": "filter", "of": ORDERS, "where": test}


@pytest.mark.parametrize("engine", ["memory", "sql"])
def test_pages_hold_each_row_once_with_the_cells_of_its_line(trading_folder, engine):
    knowledge = askgraph.load(trading_folder, engine=engine)
    evidence = knowledge.ask("How many orders were placed in 2024?").steps[-1].evidence
    starts = range(0, evidence.count + 7, 7)
    pages = [knowledge.evidence(evidence.plan, start, 7) for start in starts]
    rows = [row for page in pages for row in page.rows]
    assert {page.count for page in pages} == {len({row.citation for row in rows})} == {len(rows)}
    assert tuple(row.citation for row in rows[:5]) == evidence.rows
    with (trading_folder / "orders.csv").open(encoding="utf-8") as file:
        lines = {f"line {at}": line for at, line in enumerate(csv.DictReader(file), 2)}
    for row in rows:
        assert row.cells["order_date"] == lines[row.citation.locator]["order_date"]
        assert row.cells["order_date"].startswith("2024")

    latest = serial.to_json(Rank(All("orders"), Get(THIS, "order_date"), count=12))
    keys = [row.cells["order_id"] for row in knowledge.evidence(latest).rows]
    assert keys == sorted(keys)


@pytest.mark.parametrize(
    ("plan", "page", "cause"),
    [
        (None, (), "not a plan"),
        ({"node": "this"}, (), "current element"),
        ({"node": "all", "type": 'x"; --'}, (), "no type"),
        ({"node": "get", "of": ORDERS, "attribute": "order_date"}, (), "rows of one type"),
        ({"node": "project", "of": ORDERS, "columns": []}, (), "rows of one type"),
        (where("number", "1e999999999"), (), "digits"),
        (where("datetime", "2024-01-01T00:00:00+01:00"), (), "zone"),
        (where("text", "\ud800"), (), "Unicode"),
        (reduce(lambda of, _: where("text", "") | {"of": of}, range(200), ORDERS), (), "deeper"),
        ([[0] * 60_000], (), "parts"),
        (ORDERS, (-1, 5), "offset"),
        (ORDERS, (0, 0), "limit"),
        (ORDERS, (0, 1001), "limit"),
    ],
)
def test_a_bad_plan_or_page_is_refused_with_its_cause(trading, plan, page, cause):
    with pytest.raises(askgraph.AskgraphError, match=cause):
        trading.evidence(plan, *page)
