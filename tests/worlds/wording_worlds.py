"""Invented schemas for the tests of wordings: a shop, with short ways to plan over it."""

from dataclasses import replace
from random import Random

from askgraph.graph.schema import Attribute, Definition, EntityType, Relation, Scalar, Schema
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Filter,
    Follow,
    Get,
    Plan,
)
from askgraph.reasoning.definitions.compiler import compile_definitions
from askgraph.reasoning.wording.vocabulary import TEMPLATE_WORDS


def _type(name: str, plural: str, columns: str, **more) -> EntityType:
    attributes = [Attribute("id", "id", "number", identifier=True, unique=True)]
    for column in columns.split():
        column, _, kind = column.partition(":")
        attributes.append(Attribute(column, column.replace("_", " "), kind or "text"))
    naming = "name" if "name" in columns.split() else None
    return EntityType(
        name, name.replace("_", " "), plural, tuple(attributes), 9, ("id",), naming, **more
    )


def _relation(source: str, name: str, target: str, inverse: str) -> Relation:
    return Relation(name, source, target, (f"{name}_id",), ("id",), name, inverse)


SHOP = Schema(
    (
        _type("customer", "customers", "name country date_of_birth:date credit_limit:number"),
        _type("supplier", "suppliers", "name country"),
        _type("category", "categories", "name"),
        _type("employee", "employees", "name hired_at:datetime salary:number"),
        _type(
            "product", "products", "name price:number units_in_stock:number discontinued:boolean"
        ),
        _type(
            "order",
            "orders",
            "order_date:date shipped_date:date freight:number",
            conditions=(Definition("late", "days(order_date, shipped_date) > 7"),),
        ),
        _type(
            "order_line",
            "order lines",
            "quantity:number price:number",
            measures=(Definition("revenue", "sum(price * quantity)"),),
        ),
    ),
    (
        _relation("order", "customer", "customer", "orders"),
        _relation("order", "employee", "employee", "orders"),
        _relation("order_line", "order", "order", "order lines"),
        _relation("order_line", "product", "product", "order lines"),
        _relation("product", "supplier", "supplier", "products"),
        _relation("product", "category", "category", "products"),
        _relation("employee", "manager", "employee", "subordinates"),
    ),
)
DEFINITIONS = compile_definitions(SHOP)
REVENUE = DEFINITIONS["order_line", "revenue"]
CUSTOMERS, PRODUCTS, ORDERS, LINES = map(All, ("customer", "product", "order", "order_line"))


def awkward(seed: int, words: list[str] | None = None) -> Schema:
    """The shop, with labels made of the templates' own words, and some labels used twice."""
    random = Random(seed)
    words = words or [*sorted(TEMPLATE_WORDS), "count", "2", "x]", "\\", "", "key", "a\nb"]
    few = random.sample(words, min(len(words), 12))

    def label() -> str:
        return " ".join(random.choices(few, k=random.choice((1, 1, 2, 2, 3))))

    def relabelled(entity: EntityType) -> EntityType:
        return replace(
            entity,
            label=label(),
            plural=label(),
            attributes=tuple(replace(each, label=label()) for each in entity.attributes),
            measures=tuple(replace(each, label=label()) for each in entity.measures),
            conditions=tuple(replace(each, label=label()) for each in entity.conditions),
        )

    return Schema(
        tuple(map(relabelled, SHOP.types)),
        tuple(replace(each, label=label(), inverse_label=label()) for each in SHOP.relations),
    )


def get(attribute: str) -> Plan:
    return Get(THIS, attribute)


def to(start: str, end: str, of: Plan = THIS) -> Plan:
    return Follow(of, next(hop for hop in SHOP.hops(start) if hop.end == end))


def equals(plan: Plan, *values: Scalar) -> Plan:
    return Apply("=", (plan, Const(values)))


def named(owner: str, *names: str) -> Plan:
    return Filter(All(owner), equals(get("name"), *names))


def has(plan: Plan) -> Plan:
    return Apply("exists", (plan,))


def count(plan: Plan) -> Plan:
    return Aggregate("count", plan)
