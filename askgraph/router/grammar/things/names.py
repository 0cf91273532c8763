"""Things picked out by a name, a key or a value."""

from decimal import Decimal

from askgraph.english.lists import listed, nouns
from askgraph.frozen import replace
from askgraph.graph.schema import EntityType, Scalar
from askgraph.reasoning.algebra.plan import THIS, Const, Get, Plan
from askgraph.router.composing import sets
from askgraph.router.composing.conditions import attribute_of, equality, equals, joint
from askgraph.router.composing.limits import limited
from askgraph.router.composing.paths import attribute_in
from askgraph.router.grammar.categories import NAMED, NOUN, THING
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Fault, Named, Taken
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Condition,
    Limit,
    Measure,
    Thing,
    Value,
    bare,
    is_named,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@NAMED.rule("NAME", "Who supplies Sencha?")
def name(c: Context, words: Phrase[Value]) -> Thing:
    value = words()
    options = {(match.type, match.attribute, match): cost for match, cost in value.matches}
    held = {key[:2] for key in options}
    for match, cost in value.matches:
        if typed(c).is_plural and not match.value.lower().endswith("s"):
            continue  # "no-shows" are the rows that have the value, so none of another type
        for other in c.world.alike(match.type, match.attribute):
            coded = listed("columns", "code") & c.world.words(*other) - c.world.words(*match[:2])
            if other not in held and not coded:
                options.setdefault((*other, match), cost + costs.LIKE_ATTRIBUTE)
    options = {
        key: cost + more
        for key, cost in options.items()
        if (more := c.world.obscurity(*key[:2])) is not None
    }
    # A value in a reference stands for the entity that it refers to.
    targets = {
        key: (link.target, link.target_columns[link.columns.index(key[1])])
        for key in options
        if (link := c.world.references.get(key[:2]))
    }
    owner, column, match = c.pick(x for x in options.items() if targets.get(x[0]) not in held)
    entity = c.schema.by_name[owner]
    found = entity.by_name[column]
    naming = column in (entity.naming, *entity.name_parts) or (found.unique and found.identifier)
    naming = naming or (column,) == entity.key
    c.mark(Taken(value.span, f"the {entity.label} {found.label} {match.value!r}"))
    namesakes = naming and match.rows > 1 and match[:2] == (owner, column)
    if namesakes and (column in entity.name_parts or c.world.tells_apart(owner, column)):
        c.mark(Named(owner, column, match.value, value.span))
    c.charge(costs.NOT_A_NAME * (not naming))
    sides = _sides(c, value, owner)
    columns = c.choose([[column], *[sides] * (sides[:1] == [column])])
    # Where the model has made both sides one type, a name means one of them only if that is said.
    joined = column in sides and c.world.obscurity(owner, column)
    c.charge(costs.UNUSUAL * bool(joined and columns != sides))
    test = joint("or", [equals(Get(THIS, each), Const((match.value,))) for each in columns])
    return Thing(owner, Limit((Condition((), test, named=naming),)), spoken=naming)


def _sides(c: Context, value: Value, owner: str) -> list[str]:
    """A team that is sometimes the `home_team` and sometimes the `away_team` may be either."""
    held = [x.attribute for x, _ in value.matches if x.type == owner]
    held = [each for each in held if c.world.obscurity(owner, each) is not None]
    labels = [c.schema.attribute(owner, each).label.split() for each in held]
    sides = len(held) == 2 and labels[0][1:] == labels[1][1:] != []
    directed = {word for label in labels for word in label} & (nouns("from") | nouns("to"))
    return held if sides and not directed and labels[0][-1] != "name" else []


@NAMED.rule("UNKNOWN", "!Who supplies Darjeeling?")
def unknown_name(c: Context, words: Phrase[Value]) -> Thing:
    return _nobody(
        c, c.choose([each for each in c.schema.types if each.naming], "no type has names"), words()
    )


def _nobody(c: Context, entity: EntityType, value: Value) -> Thing:
    c.mark(
        Fault(
            "unknown_entity",
            f"Nothing in the data is called {value.text!r}.",
            value.span,
            entity.name,
        )
    )
    test = equals(Get(THIS, entity.naming or ""), Const((value.text,)))
    return Thing(entity.name, Limit((Condition((), test, named=True),)))


@NAMED.rule(
    "title .? NAMED",
    "What is the salary of Ms Okonek?",
    "!What is the price of Mr Sencha?",
    cost=costs.LOOSE,
)
def titled(c: Context, named: Phrase[Thing]) -> Thing:
    thing = named()
    require(
        c.world.is_person(thing.type) and is_named(thing) and not thing.plural,
        "a title stands only before one person's name",
    )
    return thing


@NAMED.rule("NAME NAME", "!Who reports to Luc Reyl?", cost=costs.UNUSUAL)
def mixed_name(c: Context, first: Phrase[Value], last: Phrase[Value]) -> Thing:
    """One person's first name with another's last name is nobody."""
    one, other = ({match[:2] for match, _ in each().matches} for each in (first, last))
    people = [each for each in c.schema.types if c.world.is_person(each.name)]
    parts = [(each, each.name_parts or (each.naming,)) for each in people]
    entity = c.choose(
        [x for x, own in parts if (x.name, own[0]) in one and (x.name, own[-1]) in other],
        "the words are not a first and a last name",
    )
    require(
        len(typed(c).words) == 2
        and typed(c, first).is_capitalised == typed(c, last).is_capitalised,
        "the words are not one first name and one last name, written alike",
    )
    return _nobody(c, entity, Value(c.said(c.span), c.span))


def _either(c: Context, first: Thing, joiner: str, second: Thing) -> Thing:
    require(
        bare(first) == bare(second) and first.facet is None and first.spoken == second.spoken,
        "the two are not of one kind",
    )
    require(
        attribute_in(first) == attribute_in(second) and first.role == second.role,
        "the two are values of different attributes or roles",
    )
    parts: list[Plan] = []
    for thing in (first, second):
        own = thing.limit.conditions
        require(
            thing.limit != NO_LIMIT and not thing.limit.splits,
            "one of the two is not picked out, or is split",
        )
        if len(own) == 1 and own[0].parts and not own[0].path:
            require(
                thing is second and joiner in (",", own[0].joiner), "the list mixes 'and' with 'or'"
            )
            parts, joiner = [*parts, *own[0].parts], own[0].joiner
        else:
            parts.append(
                joint("and", sets.tests(c, thing, Limit(tuple(sets.conditions_of(c, thing)))))
            )
    require(len(set(parts)) == len(parts), "the list names one thing twice")
    column = attribute_in(first)
    tested_on = {attribute_of(part) if equality(part) else None for part in parts}
    if len(tested_on) == 1 and not is_named(first):
        column = column or tested_on.pop()
    key = Get(THIS, column) if column else THIS
    named = is_named(first) and is_named(second)
    joiner = "and" if joiner == "," else joiner
    condition = Condition(
        (), joint("or", parts), named=named, parts=tuple(parts), joiner=joiner, key=key
    )
    return replace(first, limit=Limit((condition,)), plural=True, modified=second.modified)


@NAMED.rule(
    "NAMED $or in|at|from|for|on|of|to|with NAMED",
    "Are there more customers in France or in Germany?",
    cost=costs.LOOSE,
)
@NAMED.rule(
    "NAMED $and|or|,|versus|nor NAMED",
    "Which suppliers are in Japan, India or Italy?",
    "!List Sencha or France",
)
@THING.rule(
    "THING $and|or|versus THING",
    "How many orders have French customers or German customers?",
    cost=costs.UNUSUAL,
)
def several(c: Context, first: Phrase[Thing], joiner: str, second: Phrase[Thing]) -> Thing:
    # "Paris, Texas" is likelier one place than a list.
    open_ = joiner == "," and not typed(c, second).has("'and|'or|'nor|,")
    require(not (open_ and typed(c).after.opens("or prep")), "each preposition opens one place")
    c.charge(costs.UNUSUAL * open_)
    return _either(c, first(), "or" if joiner == "nor" else joiner, second())


def _called(c: Context, kind: Thing, thing: Thing) -> Thing:
    require(thing.type == kind.type and kind.facet is None, "the name is of another type")
    if not is_named(thing):
        # "The Tea category" names no one row of the type.
        c.charge(costs.UNUSUAL)
    return replace(limited(c, kind, thing.limit), plural=thing.plural)


@NOUN.rule("TYPE $of|.? NAMED", "What is the price of the product Sencha?")
def type_then_name(
    c: Context, kind: Phrase[Thing], word: str | None, named: Phrase[Thing]
) -> Thing:
    head, thing = kind(), named()
    if word == "of":
        require(
            is_named(thing) and head.role is None and head.plural == thing.plural,
            "'of' joins a type only to a name that agrees with it in number",
        )
        c.charge(costs.UNUSUAL)
    return _called(c, head, thing)


@NOUN.rule("NAMED TYPE", "What is the price of the Sencha product?", "!List the Tea products")
def name_then_type(c: Context, named: Phrase[Thing], kind: Phrase[Thing]) -> Thing:
    thing = named()
    require(is_named(thing), "the value is not a name")
    return _called(c, kind(), thing)


@NOUN.rule("TYPE number|no|id|#? NUMBER", "Who handled order 1001?", "!Who handled order 1001.5?")
def numbered(c: Context, kind: Phrase[Thing], digits: Phrase[Value]) -> Thing:
    thing, value = kind(), digits()
    entity = c.schema.by_name[thing.type]
    require(not typed(c, digits).before.ends(","), "a comma parts the number from the type")
    require(
        len(entity.key) == 1 and value.text.isdigit() and value.unit is None,
        "the number cannot be the type's whole key",
    )
    require(
        c.said(value.span).strip("\"'") == value.text, "the number is not written as plain digits"
    )
    column = entity.by_name[entity.key[0]]
    require(column.kind in ("number", "text"), "the key is neither a number nor text")
    key: Scalar = Decimal(value.text) if column.kind == "number" else value.text
    c.charge(costs.LOOSE * thing.plural)
    c.mark(Named(entity.name, column.name, key, (kind.span[0], value.span[1])))
    test = equals(Get(THIS, column.name), Const((key,)))
    return limited(c, thing, Limit((Condition((), test, named=True),)))


@NOUN.rule("NAMED field=ATTRIBUTE", "How many Prepaid account type customers are there?")
@NOUN.rule(
    "field=ATTRIBUTE of? NAMED",
    "How many category Tea products are there?",
    "!How many city Tea products are there?",
)
def labelled_value(c: Context, named: Phrase[Thing], field: Phrase[Measure]) -> Thing:
    thing, label = named(), field()
    test = thing.limit.conditions[0].where
    tested_on = attribute_of(test) if equality(test) else None
    require(
        label.thing.type == thing.type and attribute_of(label.value) == tested_on,
        "the value is not one of that attribute",
    )
    c.forget_names()
    return replace(thing, spoken=False)
