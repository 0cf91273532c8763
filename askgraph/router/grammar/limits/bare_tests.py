"""A test that does not say what it is about: "starting with S", "over 50"."""

from askgraph.english.inflection import singular
from askgraph.english.lists import listed, nouns, table
from askgraph.frozen import replace
from askgraph.reasoning.algebra.shapes import ORDERINGS, TEXT_TESTS
from askgraph.router.composing.attributes import (
    attribute,
    is_in_unit,
    is_number,
)
from askgraph.router.composing.conditions import attribute_of
from askgraph.router.composing.linking import same_units
from askgraph.router.composing.ranking import taught_measure
from askgraph.router.composing.testing import tested
from askgraph.router.composing.things import by_name, own_value
from askgraph.router.grammar.categories import (
    PREDICATE,
    QUALITY,
)
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Logic,
    Measure,
    Other,
    Test,
    Value,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed

_OLDEST = 120  # years


@QUALITY.rule(
    "'of|worth? TEST",
    "List the products starting with S",
    "List the products worth 20 or more",
    "Which salaries are over 60000?",
    cost=costs.UNUSUAL,
)
@PREDICATE.rule("TEST", "Which categories end with ee?", cost=costs.UNUSUAL)
def bare_test(c: Context, head: Head, test: Phrase[Test]) -> Limit:
    found = inner = test()
    while inner.tests:
        inner = inner.tests[0]
    text = inner.operator in TEXT_TESTS
    require(
        text or inner.operator != "=" or typed(c).opens("'not|named"),
        "a bare value tests nothing in particular",
    )
    require(
        not any(isinstance(each, Other) for each in inner.operands),
        "a bare test does not say what of the other is compared",
    )
    if head.facet is not None:
        return tested(c, replace(head, grouped=False), own_value(head), found)
    require(head.spoken, "the head was not spoken of")
    if text and typed(c).has("mentioning"):
        return _mentioned(c, head, found)
    if text:
        return tested(c, head, by_name(c, head.type), found)
    require(
        inner.operator in ORDERINGS and not any(getattr(x, "period", None) for x in inner.operands),
        "a bare test compares only a number",
    )
    require(not c.is_followed_by("TYPE"), "it counts the things that follow")
    unit = next((x.unit for x in inner.operands if isinstance(x, Value) and x.unit), None)
    c.charge(costs.LOOSE)
    bound = next((x for x in inner.operands if isinstance(x, Measure) and not x.function), None)
    options = _bounded(c, head.type, bound) if bound else _compared(c, head.type, unit)
    if not (bound or unit or typed(c).opens("worth")):
        options = _age_meant(c, head.type, inner) or options
    return tested(c, head, c.choose(options), found)


def _age_meant(c: Context, owner: str, test: Test) -> list[Measure]:
    """ "People over 50" are that old, whatever else they have."""
    numbers = [getattr(each, "number", None) for each in test.operands]
    if not c.world.is_person(owner) or any(x is None or x > _OLDEST for x in numbers):
        return []
    names = (x.name for x in c.schema.by_name[owner].attributes if x.kind == "number")
    return [
        attribute(owner, x, ())
        for x in names
        if c.world.words(owner, x) == listed("columns", "age")
    ]


def _mentioned(c: Context, head: Head, test: Test) -> Limit:
    """A row mentions what any of its prose holds."""
    require(test.operator == "contains", "a mention is text that is contained")
    entity = c.schema.by_name[head.type]
    prose = [
        tested(c, head, attribute(head.type, x.name, ()), test)
        for x in entity.attributes
        if x.kind == "text"
        and (x.name == entity.naming or singular(x.label.split()[-1]) in nouns("written"))
    ]
    require(prose, "the type has no prose")
    return Limit(clauses=(Logic("or", tuple(prose)),)) if prose[1:] else prose[0]


def _compared(c: Context, owner: str, unit: str | None) -> list[Measure]:
    """What "over 50" or "over 50 minutes" may compare, where nothing says."""
    every = {x.name: attribute(owner, x.name, ()) for x in c.schema.by_name[owner].attributes}
    numbers = {name: each for name, each in every.items() if is_number(c, each)}
    in_unit = [each for each in numbers.values() if unit and is_in_unit(c, each, unit)]
    meant = (
        nouns("priced") - listed("columns", "age")
        if unit or typed(c).opens("worth")
        else nouns("priced")
    )
    if unit and not same_units(unit) & nouns("currency"):
        meant = listed("columns", "age") if unit == "year" else frozenset()
    priced = [name for name in numbers if c.world.words(owner, name) & meant]
    names = [
        x for x in priced if c.world.words(owner, x) & meant != listed("columns", "total")
    ] or priced
    main = [name for name in c.world.worth(owner, money_only=False) if name in priced]
    found = in_unit if in_unit and not main else [numbers[name] for name in main or names]
    entity = c.schema.by_name[owner]
    sized = [numbers[x.name] for x in entity.attributes if "size" in x.synonyms and not unit]
    money = not unit or same_units(unit) & nouns("currency")
    size = entity.size or ""
    valued = [taught_measure(c, owner, size)] if money and size.endswith(" value") else []
    return found or sized or valued


def _bounded(c: Context, owner: str, bound: Measure) -> list[Measure]:
    """What a column is a bound on: "below the reorder level" is stock, "over budget" is cost."""
    name = attribute_of(bound.value) or decline("the bound is not a column")
    words = c.world.words(bound.thing.type, name)
    meant = {y for x in words for y in table("nouns").get(f"under {x}", ())}
    others = (x.name for x in c.schema.by_name[owner].attributes if x.name != name)
    found = (attribute(owner, x, ()) for x in others if c.world.words(owner, x) & meant)
    return [x for x in found if is_number(c, x)]
