"""The kind of each question, and its answer in one sentence."""

from decimal import Decimal

import pytest
from random_plans import RandomPlans
from wording_worlds import CUSTOMERS, ORDERS, PRODUCTS, SHOP, count, equals, get, has, named, to

from askgraph.answering.reply.sentence import sentence
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Filter,
    Get,
    Group,
    Key,
    Members,
    Path,
    Project,
    Rank,
)
from askgraph.reasoning.algebra.shapes import shape
from askgraph.reasoning.outcome import Column, Outcome
from askgraph.reasoning.wording import Wording
from askgraph.router.route import route

WORDING = Wording(SHOP)
PERU = Filter(CUSTOMERS, equals(get("country"), "Peru"))
CUBA = Filter(CUSTOMERS, equals(get("country"), "Cuba"))
TEA, PRICE = named("product", "Tea"), get("price")

PATH = Path(named("supplier", "Leaf"), named("category", "Drinks"))
ANY = Project(None, (has(PERU),))
GAP = Project(None, (count(PERU), count(CUBA), Apply("-", (count(PERU), count(CUBA)))))
SHARE = Project(None, (Apply("percent", (count(PERU), count(CUSTOMERS))),))
DEAREST = Project(Rank(PRODUCTS, PRICE), (THIS, PRICE))
BY_COUNTRY = Project(Group(CUSTOMERS, (get("country"),)), (Key(THIS), count(Members(THIS))))
FREIGHT = Project(None, (Aggregate("average", ORDERS, get("freight")),))
HOW_MANY = Project(None, (count(PERU),))
SUPPLIER = Project(to("product", "supplier", TEA), (THIS,))
TEA_PRICE = Project(TEA, (PRICE,))
WHICH = Project(PERU, (THIS,))
WIDE = Project(CUSTOMERS, (THIS, get("country"), get("credit_limit")))


@pytest.mark.parametrize(
    ("query", "kind", "reason"),
    [
        (PATH, "path", "It asks for the chain of relations between two things."),
        (ANY, "yes_no", "It asks whether something is true."),
        (GAP, "compare", "It sets one number of customers against another."),
        (
            Project(Rank(named("product", "Tea", "Rum"), PRICE), (THIS, PRICE)),
            "compare",
            "It sets named products against each other by price.",
        ),
        (SHARE, "calculate", "It works out a percentage."),
        (
            Project(None, (count(PERU), count(CUBA), Apply("/", (count(PERU), count(CUBA))))),
            "calculate",
            "It works out a ratio.",
        ),
        (DEAREST, "rank", "It ranks products by price."),
        (BY_COUNTRY, "group", "It groups customers by country."),
        (
            Project(CUSTOMERS, (THIS, count(to("customer", "order")))),
            "group",
            "It gives the number of orders for each customer.",
        ),
        (FREIGHT, "aggregate", "It reduces many rows to the average freight."),
        (HOW_MANY, "count", "It asks for the number of customers."),
        (
            Project(None, (count(PERU), count(ORDERS))),
            "count",
            "It asks for the number of customers.",
        ),
        (SUPPLIER, "traverse", "It follows a relation: from product to supplier."),
        (TEA_PRICE, "lookup", "It looks up a named product."),
        (WHICH, "list", "It lists customers that meet a condition."),
    ],
)
def test_route(query, kind, reason):
    assert route(query, SHOP) == (kind, reason)


def outcome(query, rows, total=None, unit=None):
    if isinstance(query, Path):
        names = ["from", "link", "to"]
    else:
        this = query.of and shape(query.of, SHOP)
        names = [WORDING.heading(column, this) for column in query.columns]
    columns = (*(Column(name, "text") for name in names[:-1]), Column(names[-1], "text", unit))
    return Outcome(columns, tuple(rows), len(rows) if total is None else total, (), ())


@pytest.mark.parametrize(
    ("query", "given", "text"),
    [
        (ANY, ([(False,)],), "No."),
        (HOW_MANY, ([(0,)],), 'There are no customers whose country is "Peru".'),
        (HOW_MANY, ([(1,)],), 'There is 1 customer whose country is "Peru".'),
        (HOW_MANY, ([(1200,)],), 'There are 1,200 customers whose country is "Peru".'),
        (
            FREIGHT,
            ([(Decimal(10) / 3,)], 1, "EUR"),
            "The average freight of the orders is about 3.33 EUR.",
        ),
        (SHARE, ([(Decimal("12.5"),)], 1, "%"), "The percentage is 12.5%."),
        (
            GAP,
            ([(5, 3, 2)],),
            "The number of customers (Peru) is 5, the number of customers (Cuba) is 3 and the "
            "difference is 2.",
        ),
        (TEA_PRICE, ([(Decimal("2.50"),)],), 'The price of the product named "Tea" is 2.50.'),
        (SUPPLIER, ([("Leaf Co.",)],), 'The supplier of the product named "Tea" is Leaf Co.'),
        (DEAREST, ([("Rum", 40)],), "Rum has the highest price: 40."),
        (DEAREST, ([("Gin", 40), ("Rum", 40)],), "Gin and Rum tie for the highest price: 40."),
        (WHICH, ([],), 'There are no customers whose country is "Peru".'),
        (WHICH, ([("Ana",)],), "There is 1 matching customer: Ana."),
        (WHICH, ([("Ana",), ("Bo",)],), "There are 2 matching customers: Ana and Bo."),
        (WHICH, ([("Ana",), ("Bo",)], 90), "There are 90 matching customers: Ana, Bo and 88 more."),
        (
            BY_COUNTRY,
            ([("Cuba", 3), (None, 1)],),
            "The number of customers by country is 3 for Cuba and 1 for blank.",
        ),
        (
            WIDE,
            ([("Ana", "Peru", 5), ("Bo", "Peru", 6)], 40),
            "There are 40 customers, each with its country and credit limit.",
        ),
        (
            PATH,
            ([("Leaf", "supplier of", "Tea"), ("Tea", "has category", "Drinks")],),
            "A shortest chain has 2 links: Leaf -> Tea -> Drinks.",
        ),
        (
            PATH,
            ([],),
            'No chain of relations connects the supplier named "Leaf" to the category named '
            '"Drinks".',
        ),
        (
            Project(PERU, (Get(THIS, "credit_limit"),), distinct=True),
            ([],),
            "Nothing matches.",
        ),
    ],
)
def test_sentence(query, given, text):
    assert sentence(query, outcome(query, *given), WORDING) == text


def test_every_query_has_a_route_and_a_one_line_sentence():
    plans = RandomPlans(SHOP, 5)
    for place in range(400):
        query = plans.query(1 + place % 3)
        width = 3 if isinstance(query, Path) else len(query.columns)
        rows = [(("x\ny", None, 1, Decimal("0.5"))[place % 4],) * width] * (place % 7)
        text = sentence(query, outcome(query, rows), WORDING)
        assert text.endswith(".") and "\n" not in text
        assert route(query, SHOP).reason.endswith(".")
