"""Things: names, types, kinds of value, and what may stand before and after them."""

from decimal import Decimal
from typing import Any

from askgraph.frozen import replace
from askgraph.graph.schema import EntityType, Scalar
from askgraph.reasoning.plan import (
    THIS,
    Apply,
    Const,
    Get,
    Plan,
)
from askgraph.retrieval.english import nouns
from askgraph.retrieval.verbs import Frame
from askgraph.router import costs, sets
from askgraph.router.conditions import (
    attribute_of,
    equals,
    joint,
)
from askgraph.router.context import Context, Fault, Named, Taken, decline, require
from askgraph.router.frames import clause
from askgraph.router.grammar.categories import (
    NAMED,
    NOUN,
    PREFIX,
    THING,
)
from askgraph.router.layout import identifies
from askgraph.router.limits import alone, coordinated, limited
from askgraph.router.linking import along, attribute_in, relate, way
from askgraph.router.meanings import (
    NO_LIMIT,
    Condition,
    Limit,
    Measure,
    Site,
    Split,
    Thing,
    Value,
    bare,
    is_named,
    negated,
    site_of,
)
from askgraph.router.phrases import (
    anyone,
    first_word,
    skipping,
)
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Verb
from askgraph.router.traits import (
    is_flag,
    present,
)


@NAMED.rule("NAME", "Who supplies Sencha?")
def name(c: Context, words: Phrase[Value]) -> Thing:
    value = words()
    options = {(match.type, match.attribute, match): cost for match, cost in value.matches}
    held = {key[:2] for key in options}
    for match, cost in value.matches:
        for other in c.world.alike(match.type, match.attribute):
            if other not in held:
                options.setdefault((*other, match), cost + costs.LIKE_ATTRIBUTE)
    # A value in a reference stands for the entity that it refers to.
    targets = {key: (link.target, link.target_columns[link.columns.index(key[1])]) for key in options if (link := c.world.references.get(key[:2]))}
    owner, column, match = c.pick(x for x in options.items() if targets.get(x[0]) not in held)
    entity = c.schema.by_name[owner]
    found = entity.by_name[column]
    naming = column in (entity.naming, *entity.name_parts) or (found.unique and found.identifier)
    naming = naming or (column,) == entity.key
    c.mark(Taken(value.span, f"the {entity.label} {found.label} {match.value!r}"))
    if naming and match.rows > 1 and match[:2] == (owner, column) and c.world.tells_apart(owner, column):
        c.mark(Named(owner, column, match.value, value.span))
    c.charge(costs.NOT_A_NAME * (not naming))
    test = equals(Get(THIS, column), Const((match.value,)))
    return Thing(owner, Limit((Condition((), test, named=naming),)), spoken=naming)


@NAMED.rule("UNKNOWN", "!Who supplies Darjeeling?")
def unknown_name(c: Context, words: Phrase[Value]) -> Thing:
    return _nobody(c, c.choose([each for each in c.schema.types if each.naming]), words())


def _nobody(c: Context, entity: EntityType, value: Value) -> Thing:
    c.mark(Fault("unknown_entity", f"Nothing in the data is called {value.text!r}.", value.span, entity.name))
    test = equals(Get(THIS, entity.naming or ""), Const((value.text,)))
    return Thing(entity.name, Limit((Condition((), test, named=True),)))


@NAMED.rule("title .? NAMED", "What is the salary of Ms Okonek?", cost=costs.LOOSE)
def titled(c: Context, named: Phrase[Thing]) -> Thing:
    thing = named()
    require(c.world.is_person(thing.type) and is_named(thing) and not thing.plural)
    return thing


@NAMED.rule("NAME NAME", "!Who reports to Luc Reyl?", cost=costs.UNUSUAL)
def mixed_name(c: Context, first: Phrase[Value], last: Phrase[Value]) -> Thing:
    """One person's first name with another's last name is nobody."""
    one, other = ({match[:2] for match, _ in each().matches} for each in (first, last))
    people = [each for each in c.schema.types if len(each.name_parts) > 1]
    entity = c.choose([x for x in people if (x.name, x.name_parts[0]) in one and (x.name, x.name_parts[-1]) in other])
    return _nobody(c, entity, Value(c.said(c.span), c.span))


def _either(c: Context, first: Thing, joiner: str, second: Thing) -> Thing:
    require(bare(first) == bare(second) and first.facet is None and first.spoken == second.spoken)
    require(attribute_in(first) == attribute_in(second) and first.role == second.role)
    parts: list[Plan] = []
    for thing in (first, second):
        own = thing.limit.conditions
        require(thing.limit != NO_LIMIT and not thing.limit.splits)
        if len(own) == 1 and own[0].parts and not own[0].path:
            require(thing is second and joiner in (",", own[0].joiner))
            parts, joiner = [*parts, *own[0].parts], own[0].joiner
        else:
            parts.append(joint("and", sets.tests(c, thing, Limit(tuple(sets.conditions_of(c, thing))))))
    require(len(set(parts)) == len(parts))
    column = attribute_in(first)
    key = Get(THIS, column) if column else THIS
    named = is_named(first) and is_named(second)
    joiner = "and" if joiner == "," else joiner
    condition = Condition((), joint("or", parts), named=named, parts=tuple(parts), joiner=joiner, key=key)
    return replace(first, limit=Limit((condition,)), plural=True, modified=second.modified)


@NAMED.rule("NAMED $and|or|,|versus|nor NAMED", "Which suppliers are in Japan, India or Italy?")
@THING.rule("THING $and|or|versus THING", "How many orders have French customers or German customers?", cost=costs.UNUSUAL)
def several(c: Context, first: Phrase[Thing], joiner: str, second: Phrase[Thing]) -> Thing:
    return _either(c, first(), "or" if joiner == "nor" else joiner, second())


@NOUN.rule("NAMED", "Who supplies Sencha?")
@NOUN.rule("TYPE", "List the suppliers")
@THING.rule("NOUN", "List the suppliers")
def unchanged(c: Context, thing: Phrase[Thing]) -> Thing:
    return thing()


@THING.rule("all THING", "List all suppliers")
def determined(c: Context, things: Phrase[Thing]) -> Thing:
    word = first_word(c, c)
    return replace(things(), quantifier="all" if word == "all" else "any" if word in ("any", "some") else "one")


@NOUN.rule("TYPE SUFFIX", "How many supplier names are there?", cost=costs.LOOSE)
@NOUN.rule("TYPE members|member|records|record|entries|entry|information", "How many staff members are there?", cost=costs.UNUSUAL)
def type_and_noun(c: Context, thing: Phrase[Thing], suffix: Phrase[str] | None = None) -> Thing:
    require(suffix is None or suffix() == "name")
    return thing()


def _called(c: Context, kind: Thing, thing: Thing) -> Thing:
    require(thing.type == kind.type and kind.facet is None)
    if not is_named(thing):
        # "The Tea category" names no one row of the type.
        c.charge(costs.UNUSUAL)
    return replace(limited(c, kind, thing.limit), plural=thing.plural)


@NOUN.rule("TYPE of|.? NAMED", "What is the price of the product Sencha?")
def type_then_name(c: Context, kind: Phrase[Thing], named: Phrase[Thing]) -> Thing:
    head, thing = kind(), named()
    if c.said((kind.span[1], named.span[0])).strip().lower().startswith("of"):
        require(is_named(thing) and head.role is None and head.plural == thing.plural)
        c.charge(costs.UNUSUAL)
    return _called(c, head, thing)


@NOUN.rule("NAMED TYPE", "What is the price of the Sencha product?")
def name_then_type(c: Context, named: Phrase[Thing], kind: Phrase[Thing]) -> Thing:
    thing = named()
    require(is_named(thing))
    return _called(c, kind(), thing)


@NOUN.rule("TYPE number|no|id|#? NUMBER", "Who handled order 1001?", "!Who handled order 9999?")
def numbered(c: Context, kind: Phrase[Thing], digits: Phrase[Value]) -> Thing:
    thing, value = kind(), digits()
    entity = c.schema.by_name[thing.type]
    require(len(entity.key) == 1 and value.text.isdigit() and value.unit is None)
    require(c.said(value.span).strip("\"'") == value.text)
    column = entity.by_name[entity.key[0]]
    require(column.kind in ("number", "text"))
    key: Scalar = Decimal(value.text) if column.kind == "number" else value.text
    c.charge(costs.MENTION + costs.LOOSE * thing.plural)
    c.mark(Named(entity.name, column.name, key, (kind.span[0], value.span[1])))
    test = equals(Get(THIS, column.name), Const((key,)))
    return limited(c, thing, Limit((Condition((), test, named=True),)))


@NOUN.rule("FIELD", "Which countries have more than 2 customers?", cost=costs.FACET)
@NOUN.rule("kind_of FIELD", "What kinds of segment are there?", cost=costs.FACET + costs.LOOSE)
def kind_of_value(c: Context, field: Phrase[Measure]) -> Thing:
    measure = field()
    require(measure.function is None and measure.implied is None and measure.value != THIS)
    c.charge(costs.LOOSE * (measure.thing.plural and is_flag(c, measure)))
    c.charge(costs.LOOSE * (measure.generic or identifies(c, measure)))
    return replace(measure.thing, facet=measure.value, spoken=True, role=None, near=measure.generic and not measure.thing.spoken)


@NOUN.rule("NAMED ATTRIBUTE", "How many products are in the Tea category?")
@NOUN.rule("ATTRIBUTE of? NAMED", "How many products are in the category Tea?")
def labelled_value(c: Context, first: Phrase[Thing | Measure], second: Phrase[Thing | Measure]) -> Thing:
    one, other = first(), second()
    thing, label = (one, other) if isinstance(one, Thing) else (other, one)
    if not isinstance(thing, Thing) or not isinstance(label, Measure):
        decline()
    tested_on = attribute_of(thing.limit.conditions[0].where)
    require(label.thing.type == thing.type and attribute_of(label.value) == tested_on)
    c.forget_names()
    return replace(thing, spoken=False)


@NOUN.rule("PREFIX NOUN", "List the late orders")
def prefixed(c: Context, prefix: Phrase[Limit], noun: Phrase[Thing]) -> Thing:
    thing = noun()
    require(thing.spoken or not c.said(noun.span)[0].isupper())
    c.charge(costs.LOOSE * is_named(thing))
    limit = prefix(site_of(thing))
    require(not is_named(thing) or not any(c.world.joins.to_many(x.path) for x in limit.conditions))
    return _narrower(c, thing, limit)


@NOUN.rule("ATTRIBUTE", "List the discontinueds")
def flagged(c: Context, field: Phrase[Measure]) -> Thing:
    """ "Smokers", for the rows where `smoker` is true."""
    measure = field()
    require(measure.thing.plural and is_flag(c, measure))
    thing = Thing(measure.thing.type, plural=True)
    return limited(c, thing, present(c, site_of(thing), replace(measure, path=())))


@THING.rule("new NOUN aux? we|there? have? ADJUNCT", "How many new employees were there in 2025?")
@THING.rule("new NOUN aux? we? VERB ADJUNCT", "How many new employees hired in 2025?")
def newcomers(c: Context, noun: Phrase[Thing], *rest: Phrase[Any]) -> Thing:
    thing = noun()
    names = [x.name for x in c.schema.by_name[thing.type].attributes if c.world.is_dated(thing.type, x.name) and c.world.words(thing.type, x.name) & nouns("joining")]
    frame = Frame(thing.type, attributes=tuple(names))
    if len(rest) > 1:
        frame = rest[0]().frame if rest[0]().frame.event else frame
        require(frame.event == thing.type)
    limit = rest[-1](replace(site_of(thing), frame=frame))
    require(any(x.period and not x.path for x in limit.conditions) or any(isinstance(x.key.facet, Apply) and not x.path for x in limit.splits))
    return replace(limited(c, thing, limit), modified=True)


@NOUN.rule("distinct NOUN", "How many different countries are there among customers?")
def distinct(c: Context, noun: Phrase[Thing]) -> Thing:
    return replace(noun(), distinct=True)


@THING.rule("THING LIMIT", "List the customers in France")
def modified(c: Context, head: Phrase[Thing], modifier: Phrase[Limit]) -> Thing:
    thing = head()
    c.charge(skipping(c, modifier) * thing.modified + costs.UNUSUAL * (is_named(thing) or not thing.spoken))
    limit = modifier(site_of(thing))
    ranking = thing.limit.ranking
    owners = [x.path for x in limit.conditions if x.where is None and x.pinned == len(x.path) == 1]
    if ranking and ranking.count == 1 and thing.plural and not thing.modified and first_word(c, modifier) == "of":
        # "The tallest towers of the cities": one for each.
        if owners and not c.schema.to_many(owners[0][0]) and not any(x.named and len(x.path) == 1 for x in limit.conditions):
            limit = replace(limit, splits=(Split(owners[0], Thing(owners[0][0].end)),))
    return replace(_narrower(c, thing, limit), modified=True)


def _narrower(c: Context, thing: Thing, limit: Limit) -> Thing:
    narrower = limited(c, thing, replace(limit, head=None))
    if is_named(thing):
        ends = [x.path[-1].end if x.path else thing.type for x in limit.conditions if x.named]
        require(thing.type not in ends and (thing.plural or not (limit.clauses or limit.ranking)))
        c.single_out(thing.type, lambda: sets.elements(c, narrower))
    return narrower


@THING.rule("THING 's NOUN", "Who is Luc Ferrand's manager?")
def possessed(c: Context, owner: Phrase[Thing], noun: Phrase[Thing]) -> Thing:
    thing = noun()
    require(not is_named(thing) and thing.spoken)
    return limited(c, thing, replace(relate(c, site_of(thing, "of"), owner()), head=None))


@THING.rule("each NOUN 's NOUN", "What percentage of each employee's orders were late?")
def of_each(c: Context, owner: Phrase[Thing], noun: Phrase[Thing]) -> Thing:
    thing, key = noun(), owner()
    require(thing.facet is None and thing.spoken and not is_named(key) and not key.limit.splits)
    split = Split(way(c, site_of(thing), key), Thing(key.type, key.limit, key.facet))
    return limited(c, thing, Limit(splits=(split,)))


@THING.rule("ones LIMIT", "List everyone who reports to Tomas Reyl", cost=costs.LOOSE)
def someone(c: Context, modifier: Phrase[Limit]) -> Thing:
    thing = anyone(c, person=True)
    require(c.world.is_person(thing.type))
    return replace(limited(c, thing, modifier(site_of(thing))), modified=True, plural=True)


@PREFIX.rule("NAMED", "List the French customers")
def value_before(c: Context, site: Site, named: Phrase[Thing]) -> Limit:
    return relate(c, replace(site, near=False), named())


@PREFIX.rule("NOUN", "How many Tea category products are there?", cost=costs.UNUSUAL)
def noun_before(c: Context, site: Site, noun: Phrase[Thing]) -> Limit:
    thing = noun()
    require(site.spoken and thing.facet is None and thing.limit.ranking is None and not thing.plural)
    path = way(c, site, thing)
    require(len(path) <= 2 or thing.limit != NO_LIMIT)
    return along(c, site, path, thing)


@PREFIX.rule("CONDITION", "List the late orders")
def named_condition(c: Context, site: Site, condition: Phrase[Thing]) -> Limit:
    thing = condition()
    path = way(c, replace(site, link="", near=False), thing)
    require(not c.world.joins.to_many(path))
    return along(c, site, path, thing)


@PREFIX.rule("ATTRIBUTE", "List the discontinued products")
def flag(c: Context, site: Site, field: Phrase[Measure]) -> Limit:
    measure = field()
    require(is_flag(c, measure))
    path = way(c, replace(site, link="", near=False), measure.thing)
    require(not c.world.joins.to_many(path))
    return present(c, site, replace(measure, path=path))


@PREFIX.rule("VERB", "How many shipped orders are there?", cost=costs.UNUSUAL)
def participle(c: Context, site: Site, word: Phrase[Verb]) -> Limit:
    verb = word()
    require(verb.form == "past" and verb.frame.event is not None)
    return alone(clause(c, site, verb, "object", (), denied=False))


@PREFIX.rule("NAMED VERB", "List the Kirishima Leaf supplied products", cost=costs.MENTION)
def done_by(c: Context, site: Site, named: Phrase[Thing], word: Phrase[Verb]) -> Limit:
    verb = word()
    require(verb.form == "past")
    doer = Said(named.span, lambda event: relate(c, event, named()))
    return clause(c, site, verb, "object", [(doer, "subject")], denied=False)


@PREFIX.rule("non PREFIX", "List the non-French customers")
def non(c: Context, site: Site, prefix: Phrase[Limit]) -> Limit:
    return negated(alone(prefix(site)))


@PREFIX.rule("PREFIX or PREFIX", "How many late or unshipped orders are there?", cost=costs.UNUSUAL)
def either_prefix(c: Context, site: Site, first: Phrase[Limit], second: Phrase[Limit]) -> Limit:
    return coordinated(c, first(site), "or", second(site), site.grouped)
