"""What the common shapes of plan read like, and that each of those readings is read back."""

from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal

import pytest
from wording_worlds import (
    CUSTOMERS,
    DEFINITIONS,
    LINES,
    ORDERS,
    PRODUCTS,
    REVENUE,
    SHOP,
    count,
    equals,
    get,
    has,
    named,
    to,
)

from askgraph.graph.schema import Attribute, Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Path,
    Project,
    Rank,
    Sort,
)
from askgraph.reasoning.algebra.shapes import PlanError, Shape
from askgraph.reasoning.wording import Wording
from askgraph.reasoning.wording.reader import ExactReader

WORDING = Wording(SHOP)
READER = ExactReader(SHOP, DEFINITIONS)

GERMAN = Filter(CUSTOMERS, equals(get("country"), "Germany"))
FRENCH = Filter(CUSTOMERS, equals(get("country"), "France"))
IN_2024 = Apply(
    "between", (get("order_date"), Const((date(2024, 1, 1),)), Const((date(2024, 12, 31),)))
)
LATE = DEFINITIONS["order", "late"]
DRINKS = count(
    Filter(to("supplier", "product"), equals(Get(to("product", "category"), "name"), "Beverages"))
)
HEAVY = Apply(">", (get("freight"), Const((Decimal(50),))))
HAS_HEAVY = has(Filter(to("customer", "order"), HEAVY))
SIZE = count(Members(THIS))
LAST_ORDERED = Aggregate("maximum", to("customer", "order"), get("order_date"))
TEA = named("product", "Tea")


def listed(of, *more, **options):
    return Project(of, (THIS, *more), **options)


def alone(*columns):
    return Project(None, columns)


READINGS = {
    'How many customers are there whose country is "Germany"?': alone(count(GERMAN)),
    "Which supplier has the highest number of products whose category's name is "
    '"Beverages"?': listed(Rank(All("supplier"), DRINKS), DRINKS),
    "Which customers have an order whose freight is greater than 50?": listed(
        Filter(CUSTOMERS, HAS_HEAVY)
    ),
    "Which customers have no orders?": listed(
        Filter(CUSTOMERS, Apply("not", (has(to("customer", "order")),)))
    ),
    "Which customers have at least 1 order?": listed(
        Filter(CUSTOMERS, Apply(">=", (count(to("customer", "order")), Const((Decimal(1),)))))
    ),
    'Which are the customers whose country is "Peru" and that have an order whose freight is '
    "greater than 50?": listed(
        Filter(CUSTOMERS, Apply("and", (equals(get("country"), "Peru"), HAS_HEAVY)))
    ),
    "Which are the customers (that have an order whose freight is greater than 50) and whose "
    'country is "Peru"?': listed(
        Filter(CUSTOMERS, Apply("and", (HAS_HEAVY, equals(get("country"), "Peru"))))
    ),
    'Which are the customers whose country is "Peru", "Chile" or "Cuba"?': listed(
        Filter(CUSTOMERS, equals(get("country"), "Peru", "Chile", "Cuba"))
    ),
    "Which products are discontinued?": listed(Filter(PRODUCTS, equals(get("discontinued"), True))),
    "How many orders are there that are late and whose order date is between 2024-01-01 and "
    "2024-12-31?": alone(count(Filter(ORDERS, Apply("and", (LATE, IN_2024))))),
    "Which are the employees whose hired at is before 2024-02-29T09:30:00?": listed(
        Filter(
            All("employee"), Apply("<", (get("hired_at"), Const((datetime(2024, 2, 29, 9, 30),))))
        )
    ),
    'Which are the employees of the orders of the customer named "Acme"?': listed(
        to("order", "employee", to("customer", "order", named("customer", "Acme")))
    ),
    'Which are the direct or indirect subordinates of the employee named "Ada"?': listed(
        Follow(named("employee", "Ada"), SHOP.relations[-1].hop.back(), deep=True)
    ),
    'What is the price of the product named "Tea"?': Project(TEA, (get("price"),)),
    "What is the price of each product, sorted by price in descending order?": listed(
        PRODUCTS, get("price"), order=(Sort(get("price"), True),)
    ),
    "What are the different countries of the customers?": Project(
        CUSTOMERS, (get("country"),), distinct=True
    ),
    "For each customer, what is its number of orders?": listed(
        CUSTOMERS, count(to("customer", "order"))
    ),
    "For each country, how many customers are there?": Project(
        Group(CUSTOMERS, (get("country"),)), (Key(THIS), SIZE)
    ),
    "For each year of order's order date, what is the total revenue of the order lines?": Project(
        Group(LINES, (Apply("year", (Get(to("order_line", "order"), "order_date"),)),)),
        (Key(THIS), Aggregate("sum", Members(THIS), REVENUE)),
    ),
    "Among the customers, which country has the highest number of customers?": Project(
        Rank(Group(CUSTOMERS, (get("country"),)), SIZE), (Key(THIS), SIZE)
    ),
    "Which products are in the top 3 by price?": listed(
        Rank(PRODUCTS, get("price"), count=3), get("price")
    ),
    "Which order has the 2nd earliest order date?": listed(
        Rank(ORDERS, get("order_date"), False, 2, True), get("order_date")
    ),
    "For each category, which product has the highest price?": Project(
        Rank(PRODUCTS, get("price"), within=(to("product", "category"),)),
        (to("product", "category"), THIS, get("price")),
    ),
    "Which are the products whose price is greater than the average price of the products that "
    "share their category?": listed(
        Filter(
            PRODUCTS,
            Apply(
                ">",
                (
                    get("price"),
                    Aggregate("average", PRODUCTS, get("price"), (to("product", "category"),)),
                ),
            ),
        )
    ),
    "What is the average number of orders per customer?": alone(
        Aggregate("average", CUSTOMERS, count(to("customer", "order")))
    ),
    'How many customers are there whose country is "Germany", how many customers are there whose '
    'country is "France", and what is the first minus the second?': alone(
        count(GERMAN), count(FRENCH), Apply("-", (count(GERMAN), count(FRENCH)))
    ),
    "What is the number of orders that are late as a percentage of the number of orders?": alone(
        Apply("percent", (count(Filter(ORDERS, LATE)), count(ORDERS)))
    ),
    'Is the price of the product named "Tea" greater than 2.50?': alone(
        Apply(">", (Get(TEA, "price"), Const((Decimal("2.50"),))))
    ),
    "Which customer has the latest order date across its orders?": listed(
        Rank(CUSTOMERS, LAST_ORDERED), LAST_ORDERED
    ),
    "What is the average number of orders per month of order date among the orders?": alone(
        Aggregate("average", Group(ORDERS, (Apply("month", (get("order_date"),)),)), SIZE)
    ),
    "For each customer, what is its number of orders as a percentage of the number of orders?": (
        listed(CUSTOMERS, Apply("percent", (count(to("customer", "order")), count(ORDERS))))
    ),
    'Which is the product named "Tea", and what are its category\'s name and its price?': listed(
        TEA, Get(to("product", "category"), "name"), get("price")
    ),
    "Is there an order that is late?": alone(has(Filter(ORDERS, LATE))),
    'Which are the customers in the customers but not in the customer named "Acme"?': listed(
        Combine("difference", CUSTOMERS, named("customer", "Acme"))
    ),
    'How is the customer named "Acme" connected to the product named "Tea"?': Path(
        named("customer", "Acme"), TEA
    ),
    'Is there a product named "say \\"hi\\"\\n\\u009b"?': alone(
        has(named("product", 'say "hi"\n\x9b'))
    ),
}


@pytest.mark.parametrize("text", READINGS)
def test_a_common_shape_reads_plainly_and_is_read_back(text):
    assert WORDING.question(READINGS[text]) == text
    assert READER.read(text) == READINGS[text]


def test_a_negation_over_several_values_says_what_it_covers():
    none_heavy = Apply(
        "not", (Apply(">", (Get(to("customer", "order"), "freight"), Const((Decimal(50),)))),)
    )
    assert WORDING.phrase(Filter(CUSTOMERS, none_heavy)) == (
        "the customers for which it is false that "
        "(one of the freights of their orders is greater than 50)"
    )


def test_counted_values_are_said_to_be_different_ones():
    assert WORDING.phrase(count(Get(CUSTOMERS, "country"))) == (
        "the number of different countries of the customers"
    )


@pytest.mark.parametrize(
    ("label", "written"),
    [
        ("date of birth", "date of birth"),
        ("total", "total"),
        ("total weight", "total weight"),
        ("total price", "[total price]"),
        ("number of orders", "[number of orders]"),
        ("of", "[of]"),
        ("not", "[not]"),
        ("size (cm]", "[size (cm\\]]"),
        ("supplier", "[supplier #2]"),
    ],
)
def test_a_label_is_bracketed_only_where_it_could_be_misread(label, written):
    extra = (Attribute("extra", label, "number"),)
    types = (
        replace(t, attributes=t.attributes + extra * (t.name == "product")) for t in SHOP.types
    )
    schema = Schema(tuple(types), SHOP.relations)
    query, text = (
        Project(TEA, (get("extra"),)),
        f'What is the {written} of the product named "Tea"?',
    )
    assert Wording(schema).question(query) == text
    assert ExactReader(schema, DEFINITIONS).read(text) == query


@pytest.mark.parametrize(
    ("plan", "owner", "phrase", "heading"),
    [
        (THIS, "order_line", "it", "order line"),
        (Get(to("product", "category"), "name"), "product", "its category's name", "category name"),
        (count(to("customer", "order")), "customer", "its number of orders", "number of orders"),
        (Apply("month", (get("order_date"),)), "order", "the month of its order date", "month"),
        (
            Aggregate("sum", LINES, REVENUE),
            None,
            "the total revenue of the order lines",
            "total revenue",
        ),
        (
            count(GERMAN),
            None,
            'the number of customers whose country is "Germany"',
            "number of customers (Germany)",
        ),
        (
            Defined(Rank(ORDERS, get("freight")), "late", LATE.body),
            None,
            "whether (the order with the highest freight) is late",
            "late",
        ),
    ],
)
def test_phrases_and_headings(plan, owner, phrase, heading):
    this = owner and Shape("entity", owner)
    assert WORDING.phrase(plan, this) == phrase
    assert WORDING.heading(plan, this) == heading


def test_a_plan_that_does_not_fit_the_schema_has_no_wording():
    with pytest.raises(PlanError):
        WORDING.question(Project(PRODUCTS, (get("colour"),)))
