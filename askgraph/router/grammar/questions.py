"""Whole questions that ask for things, figures, times, places and connections."""

from askgraph.frozen import replace
from askgraph.graph.inflection import singular
from askgraph.reasoning.plan import (
    THIS,
    Get,
    Path,
    Query,
)
from askgraph.retrieval.english import nouns, table
from askgraph.router import costs, sets
from askgraph.router.conditions import (
    attribute_of,
)
from askgraph.router.context import Context, decline, require
from askgraph.router.frames import amounts, clause
from askgraph.router.grammar.amounts import function_of
from askgraph.router.grammar.arithmetic import (
    change_against,
    changed,
    days_between,
    days_to,
    moment_of_verb,
)
from askgraph.router.grammar.categories import (
    ASKED,
    QUESTION,
)
from askgraph.router.grammar.columns import columns_of, restricted
from askgraph.router.grammar.modifiers import together
from askgraph.router.grammar.objects import alike
from askgraph.router.grouping import with_limit
from askgraph.router.joins import back
from askgraph.router.layout import layout
from askgraph.router.limits import limited, merge, narrowed
from askgraph.router.linking import along, bound, date_of, relate, way
from askgraph.router.meanings import (
    NO_LIMIT,
    Calculation,
    Limit,
    Measure,
    Quantity,
    Request,
    Site,
    Test,
    Thing,
    Value,
    bare,
    is_named,
    is_total,
    leaves,
    map_leaves,
    site_of,
)
from askgraph.router.phrases import (
    anyone,
    applied,
    asking,
    each_of,
    first_word,
    is_in_unit,
    pair,
    per_spoken,
    share,
    summed,
)
from askgraph.router.rules import Phrase, Said
from askgraph.router.senses import Scale, Verb
from askgraph.router.traits import (
    attribute,
    counted,
    is_number,
    is_tally,
    scaled,
)


@QUESTION.rule("ASKED", "List the suppliers")
def question(c: Context, asked: Phrase[Request]) -> Query:
    return layout(c, asked())


@ASKED.rule("REQUEST", "suppliers in Japan")
@ASKED.rule("ask|lead ASKED", "Can you list the suppliers?")
@ASKED.rule("what|who be REQUEST", "What are the suppliers?")
@ASKED.rule("REQUEST be what|who?", "The supplier of Sencha is who?", cost=costs.UNUSUAL)
@ASKED.rule("what REQUEST be?", "Tell me what the price of Sencha is", cost=costs.LOOSE)
def unchanged(c: Context, request: Phrase[Request]) -> Request:
    return request()


@ASKED.rule("how_many be AMOUNT", "How much is the price of Sencha?", cost=costs.UNUSUAL)
def how_much_is(c: Context, amount: Phrase[Quantity]) -> Request:
    return figure(c, summed(c, amount()))


@ASKED.rule("how 'much be THING", "How much is Sencha?", cost=costs.UNUSUAL)
@ASKED.rule("how 'much be THING 'per TEXT", "How much is Sencha per unit?", cost=costs.UNUSUAL)
def price_of(c: Context, things: Phrase[Thing], unit: Phrase[Value] | None = None) -> Request:
    thing = things()
    measure, _ = c.pick(scaled(c, site_of(thing), Scale("expensive", True)))
    if unit:
        said = singular(c.said(unit.span).lower())
        require(said in c.world.words(measure.thing.type, attribute_of(measure.value) or "") | {"unit"})
    return Request(thing, (measure,))


def said_of(c: Context, thing: Thing, predicate: Phrase[Limit], link: str | None = None) -> Thing:
    """The thing, with a main verb. That narrows a list of the top few, and does not join it."""
    limit = predicate(site_of(thing, link or ""))
    ranking = thing.limit.ranking
    if ranking and ranking.by and thing.facet is None and (ranking.count > 1 or limit.ranking):
        thing = replace(thing, limit=Limit(tuple(sets.conditions_of(c, thing))))
    return limited(c, thing, replace(limit, head=None))


@ASKED.rule("$prep? what of? THING PREDICATE", "Which customers bought Sencha?", "In which city is Molen Markt?")
def which(c: Context, word: str | None, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    thing = things()
    require(thing.spoken or thing.modified or c.said(things.span).lower().endswith("s"))
    require("'" not in first_word(c, things).replace("\u2019", "'"))  # "which shop's sales" asks for the shop
    return asking(said_of(c, thing, predicate, word))


@ASKED.rule("what kind_of NOUN PREDICATE", "What kind of product is Sencha?", cost=costs.UNUSUAL)
def what_kind(c: Context, noun: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    thing = noun()
    require(thing.facet is None)
    thing = said_of(c, thing, predicate)
    kinds = [(attribute(thing.type, x.name, ()), 0.0) for x in c.schema.by_name[thing.type].attributes if c.world.words(thing.type, x.name) & nouns("kind")]
    for other in c.schema.types:
        if c.world.type_words(other.name) & nouns("kind") and other.name not in c.world.joins.links and other.naming:
            ways = c.world.joins.ways(thing.type, other.name)
            kinds += [(Measure(Thing(other.name, spoken=False), THIS, path=path), cost) for path, cost in ways if 0 < len(path) <= 2]
    return Request(thing, (c.pick(kinds),), distinct=True)


@ASKED.rule("$prep? $who|what PREDICATE", "Who supplies Sencha?", "What did Molen Markt buy?", cost=costs.MENTION)
def who(c: Context, word: str | None, pronoun: str, predicate: Phrase[Limit]) -> Request:
    copula = first_word(c, predicate) in table("grammar")["be"]
    c.charge(costs.LOOSE * copula)
    # "What are the..." asks for the things that it goes on to name.
    require(not copula or pronoun == "who" or word or c.said(c.span).lower().split()[-1] in nouns("function word") or "the" not in c.said(predicate.span).lower().split()[1:2])
    inverted = c.said(predicate.span).lower().split()[0] in table("grammar")["aux"]
    require(pronoun == "who" or inverted or first_word(c, predicate) in table("grammar")["we"] or c.said(predicate.span)[0].isupper())
    require(first_word(c, c) != "which" or first_word(c, predicate) in table("grammar")["be"])
    thing = said_of(c, anyone(c, pronoun == "who"), predicate, word)
    require(thing.limit != NO_LIMIT)
    return asking(thing)


@ASKED.rule("who aux? VERB THING", "Who supplied Sencha?", cost=costs.UNUSUAL)
@ASKED.rule("who be THING VERB by", "Who is Sencha supplied by?", cost=costs.UNUSUAL)
def who_is_written(c: Context, first: Phrase[Verb | Thing], second: Phrase[Verb | Thing]) -> Request:
    """The doer is only a name in a column: a book's `author`."""
    one, other = first(), second()
    verb, thing = (one, other) if isinstance(one, Verb) else (other, one)
    if not isinstance(verb, Verb) or not isinstance(thing, Thing):
        decline()
    require(verb.frame.event == thing.type and not verb.frame.taught)
    names = [n for n in verb.frame.attributes if c.schema.attribute(thing.type, n).kind == "text"]
    names = [n for n in names if any(w.endswith(("er", "or", "ed")) for w in c.world.words(thing.type, n))]
    return Request(thing, (attribute(thing.type, c.choose(names), ()),))


@ASKED.rule("what|who NOUN? PREDICATE THING", "Which is cheaper, Sencha or Matcha?")
def which_of_them(c: Context, noun: Phrase[Thing] | None, predicate: Phrase[Limit], rivals: Phrase[Thing]) -> Request:
    thing = each_of(rivals())
    joiners = ("or", "and") if first_word(c, c) in ("between", "of", "among") else ("or",)
    require(any(each.joiner in joiners and not each.path for each in thing.limit.conditions))
    if noun:
        head = noun()
        require(bare(head) == bare(thing))
        thing = limited(c, head, thing.limit)
    c.charge(-costs.LOOSE)
    thing = said_of(c, thing, predicate)
    require(thing.limit.ranking)
    return asking(thing)


@ASKED.rule("aux THING PREDICATE", "Does Reyl or Ferrand have more orders?")
@ASKED.rule("be THING COMPLEMENT", "Is Sencha or Matcha cheaper?")
@ASKED.rule("between|'of|among THING what|who ones? PREDICATE", "Between Sencha and Matcha, which is cheaper?")
def one_or_other(c: Context, rivals: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return which_of_them(c, None, predicate, rivals)


@ASKED.rule("OBJECT aux? VERB $prep? what THING", "Molen Markt bought which products?")
@ASKED.rule("OBJECT aux? VERB $prep? TYPE", "The supplier of Sencha also supplies products", cost=costs.LOOSE * 2)
@ASKED.rule("OBJECT aux? VERB $prep? who|what", "Sencha is supplied by whom?")
def which_last(c: Context, doer: Phrase[Limit], word: Phrase[Verb], link: str | None, things: Phrase[Thing] | None = None) -> Request:
    verb = word()
    require(not things or "also" in c.setting.floats or {"what", "which"} & set(c.said(c.span).lower().split()))
    thing = things() if things else anyone(c, person=not c.said(c.span).lower().endswith("what"))
    passive = verb.form == "past" and c.said((doer.span[1], word.span[0])).strip().lower() in nouns("passive")
    role = "subject" if link == "by" else link or "object"
    said = clause(c, site_of(thing), verb, role, [(doer, "object" if passive else "subject")], False)
    return asking(limited(c, thing, said))


@ASKED.rule("THING VERB in? same NOUN with who", "Molen Markt bought the same products with whom?")
def same_with_whom(c: Context, things: Phrase[Thing], word: Phrase[Verb], noun: Phrase[Thing]) -> Request:
    head = Thing(things().type)
    shared = Said(c.span, lambda event: alike(c, event, noun(), things()))
    return asking(limited(c, head, clause(c, site_of(head), word(), "subject", [(shared, "object")], False)))


@ASKED.rule("THING VERB NOUN? with who", "Molen Markt also bought products with whom?")
def with_whom(c: Context, things: Phrase[Thing], word: Phrase[Verb], noun: Phrase[Thing] | None) -> Request:
    head = Thing(things().type)
    made = Said(c.span, lambda event: relate(c, event, noun())) if noun else None
    parts = [(made, "object"), (Said(c.span, lambda event: together(c, event, things)), "")]
    return asking(limited(c, head, clause(c, site_of(head), word(), "subject", parts, False)))


@ASKED.rule("THING be TYPE of who", "Tomas Reyl is the manager of whom?")
def role_of_whom(c: Context, named: Phrase[Thing], noun: Phrase[Thing]) -> Request:
    return is_role_of(c, named, noun, None)


@ASKED.rule("THING be prep what THING", "Molen Markt is in which city?")
def is_in_which(c: Context, first: Phrase[Thing], things: Phrase[Thing]) -> Request:
    thing = things()
    return asking(limited(c, thing, replace(relate(c, site_of(thing), first()), head=None)))


@ASKED.rule("THING be NOUN of|for what THING", "Tomas Reyl is the manager of which employees?")
def is_role_of(c: Context, named: Phrase[Thing], noun: Phrase[Thing], things: Phrase[Thing] | None) -> Request:
    thing, role, filler = things() if things else anyone(c, person=True), noun(), named()
    require(role.type == filler.type)
    require(role.facet is None and filler.facet is None)
    require("other" not in c.setting.floats or thing.type == role.type)
    path = way(c, site_of(thing), role) if "other" not in c.setting.floats else ()
    if thing.type == role.type and "other" in c.setting.floats:
        path = back(way(c, site_of(role), thing))
    require(path[-1:] == (role.role,) or not role.role or thing.type != role.type)
    return asking(limited(c, thing, along(c, site_of(thing), path, filler)))


def figure(c: Context, quantity: Quantity) -> Request:
    if isinstance(quantity, Measure) and quantity.function == "count" and c.floating("average"):
        each = quantity if quantity.thing.limit.splits else per_spoken(c, quantity)
        quantity = function_of(c, "average", each)
    first = next(leaves(quantity), None)
    owner = first.thing.type if first else c.schema.types[0].name
    own = map_leaves(quantity, lambda x: replace(x, path=() if x.thing.type == owner else None))
    return Request(Thing(owner, spoken=False), (own,))


@ASKED.rule("$prep? how_many of? THING PREDICATE?", "How many customers are in France?")
def how_many(c: Context, word: str | None, things: Phrase[Thing], predicate: Phrase[Limit] | None) -> Request:
    thing = things()
    require(not is_named(thing) or thing.plural)
    require("much" not in c.said((c.span[0], things.span[0])).lower() or (thing.plural and "of" not in c.said((c.span[0], things.span[0])).lower()))
    if thing.facet is not None and not thing.distinct:
        require(not is_tally(c, thing))
    c.charge(costs.UNUSUAL * (predicate is None))
    thing = said_of(c, thing, predicate, word) if predicate else thing
    return figure(c, counted(replace(thing, distinct=False)))


@ASKED.rule("how_many AMOUNT PREDICATE?", "How much revenue did we make in Germany?")
def how_much(c: Context, amount: Phrase[Quantity], predicate: Phrase[Limit] | None) -> Request:
    quantity = amount()
    require(not any(c.world.is_dated(x.thing.type, attribute_of(x.value) or "") for x in leaves(quantity)))
    if "many" in c.said((c.span[0], amount.span[0])).lower() and isinstance(quantity, Measure) and isinstance(quantity.value, Get):
        c.charge(costs.LOOSE * 2 * (not is_tally(c, replace(quantity.thing, facet=quantity.value))))
    quantity = summed(c, quantity, always=True)
    c.charge(costs.UNUSUAL * (predicate is None))
    return figure(c, applied(c, quantity, predicate) if predicate else quantity)


@ASKED.rule("how_many UNIT? of? THING be|aux there|we? have? prep FIELD", "How much Sencha do we have in stock?", cost=costs.UNUSUAL)
def how_much_of(c: Context, unit: Phrase[str] | None, things: Phrase[Thing], field: Phrase[Measure]) -> Request:
    thing, measure = things(), field()
    require(measure.thing.type == thing.type and (unit or is_named(thing)))
    require(unit is None or unit() == "unit")
    return figure(c, summed(c, narrowed(c, measure, thing.limit), always=True))


def _event(c: Context, doer: Phrase[Limit], word: Phrase[Verb], rest: Phrase[Limit] | None) -> tuple[Site, Thing]:
    """The events that a whole clause tells of."""
    frame = word().frame
    site = Site(frame.event or decline(), spoken=False, frame=frame)
    role = c.choose(["subject", "object"] if frame.roles else ["subject"])
    c.charge(costs.MENTION * (role == "object"))
    limit = doer(replace(site, link=role))
    if rest:
        limit = merge(c, limit, rest(replace(site, link="object" if role == "subject" else "")))
    return site, limited(c, Thing(site.type, spoken=False), limit)


@ASKED.rule("how_many|what money? aux OBJECT aux? VERB ARGUMENTS?", "How much does Sencha cost?")
def how_much_done(c: Context, doer: Phrase[Limit], word: Phrase[Verb], rest: Phrase[Limit] | None) -> Request:
    site, thing = _event(c, doer, word, rest)
    c.charge(costs.LOOSE * c.said(c.span).lower().startswith("what"))
    measure = c.choose(amounts(c, site))
    require(not measure.path)
    if site.frame and not site.frame.entire and not measure.implied and not thing.limit.splits and is_named(thing):
        return Request(thing, (measure,))
    return figure(c, summed(c, replace(measure, thing=thing), always=bool(site.frame and site.frame.entire)))


@ASKED.rule("number_of times that? OBJECT aux? VERB ARGUMENTS?", "number of times Sencha was ordered")
@ASKED.rule("how_many times aux OBJECT aux? VERB ARGUMENTS?", "How many times was Sencha ordered?")
def how_often(c: Context, doer: Phrase[Limit], word: Phrase[Verb], rest: Phrase[Limit] | None) -> Request:
    site, thing = _event(c, doer, word, rest)
    require(site.frame and (site.frame.taught or site.frame.entire) and not is_named(thing))
    return figure(c, counted(thing))


@ASKED.rule("how PLAIN be THING", "How expensive is Sencha?")
def how_adjective(c: Context, adjective: Phrase[Scale], things: Phrase[Thing]) -> Request:
    thing = things()
    measure, _ = c.pick(scaled(c, site_of(thing), adjective()))
    require(is_number(c, measure) and not c.world.is_dated(measure.thing.type, attribute_of(measure.value) or ""))
    return Request(thing, (measure,))


@ASKED.rule("ASKED in square? UNIT", "What is the price of Sencha in euros?")
def in_its_unit(c: Context, asked: Phrase[Request], unit: Phrase[str]) -> Request:
    request = asked()
    require(all(is_in_unit(c, leaf, unit()) for leaf in leaves(request.columns[-1])))
    return request


@ASKED.rule("what be THING ATTRIBUTE", "What is Sencha priced?", cost=costs.LOOSE)
def what_is_worth(c: Context, things: Phrase[Thing], field: Phrase[Measure]) -> Request:
    thing = things()
    require(is_named(thing))
    return Request(thing, (bound(c, site_of(thing), field()),))


@ASKED.rule("'when aux OBJECT aux? $latest? VERB ARGUMENTS? $latest?", "When did order 1001 ship?", "When did Molen Markt last place an order?")
def when(c: Context, doer: Phrase[Limit], before: str | None, word: Phrase[Verb], rest: Phrase[Limit] | None, after: str | None) -> Request:
    site, thing = _event(c, doer, word, rest)
    path, column = date_of(c, site)
    frame = site.frame or decline()
    require(frame.taught or frame.entire or column in frame.attributes)
    moment = attribute(path[-1].end if path else site.type, column, path)
    if end := before or after:
        moment = replace(moment, function="maximum" if end == "+" else "minimum")
    return Request(thing, (moment,), distinct=not (is_named(thing) or thing.spoken))


@ASKED.rule("'when aux NOUN VERB LIMIT", "When did the orders ship whose customer is in Spain?", cost=costs.UNUSUAL)
def when_those(c: Context, noun: Phrase[Thing], word: Phrase[Verb], later: Phrase[Limit]) -> Request:
    thing = noun()
    require(c.said(later.span).lower().startswith(("who", "that", "which")))
    thing = limited(c, thing, later(site_of(thing)))
    return when(c, Said(noun.span, lambda site: relate(c, site, thing)), None, word, None, None)


@ASKED.rule("'when aux THING VERB?", "When was the latest order placed?", cost=costs.UNUSUAL)
def when_was(c: Context, things: Phrase[Thing], word: Phrase[Verb] | None) -> Request:
    thing = things()
    require(thing.facet is None and (word is None or word().frame.idle))
    path, column = date_of(c, site_of(thing))
    require(not c.world.joins.to_many(path))
    return Request(thing, (attribute(path[-1].end if path else thing.type, column, path),))


@ASKED.rule("'where aux THING VERB? prep?", "Where is Molen Markt based?")
def where_is(c: Context, things: Phrase[Thing], word: Phrase[Verb] | None) -> Request:
    thing = things()
    require(thing.facet is None and (word is None or word().frame.event is None))
    entity = c.schema.by_name[thing.type]
    hops, column = c.schema.resolve(thing.type, entity.place or "")
    owner = c.schema.by_name[hops[-1].end] if hops else entity
    names = [x.name for x in owner.attributes if c.world.is_place(owner.name, x.name) and x.kind == "text" and x.name != owner.naming]
    if hops and thing.limit.ranking and any(each.path == hops and each.named for each in thing.limit.conditions):
        return asking(thing)  # "where is the deepest lake in Peru": the country has been said
    if column is None and hops and c.world.type_words(owner.name) & nouns("place"):
        return Request(thing, (Measure(Thing(owner.name, spoken=False), THIS, path=hops),))
    require(column or names)
    return Request(thing, tuple(attribute(owner.name, name, hops) for name in ([column] if column else names)))


@ASKED.rule("how_many of STUFF PREDICATE in_percent", "How much of German revenue came from Tea, as a percentage?")
@ASKED.rule("what percent of STUFF PREDICATE", "What percentage of orders were late?")
def what_share(c: Context, stuff: Phrase[Quantity], predicate: Phrase[Limit]) -> Request:
    whole = stuff()
    if not isinstance(whole, Measure):
        decline()
    return figure(c, share(c, whole, predicate(site_of(whole.thing))))


def _gap(c: Context, sign: str, sides: tuple[Quantity, Quantity]) -> Request:
    return figure(c, Calculation("-", sides if sign == "+" else sides[::-1]))


@ASKED.rule("by? how_many $more STUFF PREDICATE? SIDE than aux? we? aux? SIDE LIMIT?", "How much more revenue did we make in Germany than in France in 2024?")
def how_much_more(
    c: Context, sign: str, stuff: Phrase[Quantity], predicate: Phrase[Limit] | None,
    first: Phrase[Limit], second: Phrase[Limit], both: Phrase[Limit] | None,
) -> Request:  # fmt: skip
    quantity = summed(c, stuff(), always=True)
    for modifier in filter(None, (predicate, both)):
        quantity = applied(c, quantity, modifier)
    return _gap(c, sign, pair(c, quantity, first, second))


@ASKED.rule("by? how_many $more STUFF aux SIDE VERB ADJUNCT? than SIDE aux? LIMIT?", "How many more orders did Reyl handle than Ferrand?")
def how_many_more_done(
    c: Context, sign: str, stuff: Phrase[Quantity], first: Phrase[Limit], word: Phrase[Verb],
    adjunct: Phrase[Limit] | None, second: Phrase[Limit], both: Phrase[Limit] | None,
) -> Request:  # fmt: skip
    quantity, frame = summed(c, stuff(), always=True), word().frame
    require(frame.event is None or frame.taught or frame.entire)
    for modifier in filter(None, (adjunct, both)):
        quantity = applied(c, quantity, modifier)
    return _gap(c, sign, pair(c, quantity, first, second))


@ASKED.rule("by? how_many $higher|more be AMOUNT SIDE than that_of|'that? SIDE 's? LIMIT?", "How much higher was revenue in Germany than in France?")
def how_much_higher(c: Context, sign: str, amount: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit], both: Phrase[Limit] | None) -> Request:
    return _gap(c, sign, pair(c, applied(c, amount(), both) if both else amount(), first, second))


@ASKED.rule("by? how_many $higher|more be AMOUNT than AMOUNT", "How much higher is the price of Matcha than the price of Sencha?")
@ASKED.rule("how_many $more STUFF be there? than STUFF", "How many more customers are there than suppliers?")
@ASKED.rule("how_many $more STUFF than STUFF be there", "How many more customers than suppliers are there?")
def how_much_above(c: Context, sign: str, first: Phrase[Quantity], second: Phrase[Quantity]) -> Request:
    return _gap(c, sign, (summed(c, first()), summed(c, second())))


@ASKED.rule("how_many GREATER be THING than THING", "How much cheaper is Sencha than Matcha?")
def how_much_adjective(c: Context, adjective: Phrase[Scale], first: Phrase[Thing], second: Phrase[Thing]) -> Request:
    one, other = first(), second()
    require(one.type == other.type and is_named(one) and is_named(other))
    measure, rising = c.pick(scaled(c, site_of(one), adjective()))
    require(not measure.path and is_number(c, measure))
    return _gap(c, "+" if rising else "-", (replace(measure, thing=one), replace(measure, thing=other)))


@ASKED.rule("by? how_many|what|how $percent? aux STUFF $grow $in_percent? from|between SIDE until|'and SIDE $in_percent?", "By what percent did German revenue grow from 2024 to 2025?")
def how_much_grown(c: Context, percent: str | None, stuff: Phrase[Quantity], sign: str, early: str | None, old: Phrase[Limit], new: Phrase[Limit], unit: str | None) -> Request:
    names = ("growth", "-") if sign == "+" else ("shrink", "fall")
    return figure(c, changed(c, names[not (percent or unit or early)], stuff(), old, new))


@ASKED.rule("by? how_many|what|how $percent? aux STUFF $grow WHEN versus|over|from WHEN|EARLIER $in_percent?", "How much did German revenue grow in 2025 compared to 2024?")
def how_much_grown_against(c: Context, percent: str | None, stuff: Phrase[Quantity], sign: str, new: Phrase[Test], old: Phrase[Test], unit: str | None) -> Request:
    names = ("growth", "-") if sign == "+" else ("shrink", "fall")
    return figure(c, change_against(c, names[not (percent or unit)], stuff, new, old))


@ASKED.rule("prep each THING ask|what be? COLUMNS", "For each supplier, show its country and the number of its products")
def for_each(c: Context, things: Phrase[Thing], columns: Phrase[tuple[Quantity, ...]]) -> Request:
    return columns_of(c, columns, "of", "each", things)


@ASKED.rule("ASKED including|include ones|anaphor with|without none|zero|0|any|no? NOUN?", "Count the orders of each employee, including those with no orders")
@ASKED.rule("ASKED including|include NOUN with|without none|zero|0|any|no? NOUN?", "Count the orders of each employee, including employees with none")
def including_empty(c: Context, asked: Phrase[Request], *_: object) -> Request:
    """Says what holds anyway."""
    request = asked()
    require(is_total(request.columns[-1]) or any(leaf.implied for leaf in leaves(request.columns[-1])))
    return request


@ASKED.rule("how_many|how 'days|long aux it? take to VERB THING", "How many days did it take to ship order 1003?")
def how_long_to(c: Context, word: Phrase[Verb], things: Phrase[Thing]) -> Request:
    measure, thing = days_to(c, Said(c.span, lambda _: moment_of_verb(c, word))), things()
    require(thing.type == measure.thing.type)
    return Request(thing, (replace(measure, path=()),))


@ASKED.rule("how_many|how 'days|long aux THING take to be|get? VERB", "How long did order 1003 take to ship?")
def how_long_taken(c: Context, things: Phrase[Thing], word: Phrase[Verb]) -> Request:
    return how_long_to(c, word, things)


@ASKED.rule("ASKED in_percent", "What share of orders were late, in percent?")
def in_percent(c: Context, asked: Phrase[Request]) -> Request:
    request = asked()
    last = request.columns[-1]
    ranked_by = request.subject.limit.ranking.by if request.subject.limit.ranking else None
    if any(getattr(each, "operator", "") in ("percent", "growth") for each in (last, ranked_by)):
        return request
    require(len(request.columns) == 1 and isinstance(last, Measure) and last.thing.limit.splits)
    c.charge(costs.UNUSUAL)
    splits = last.thing.limit.splits
    return figure(c, share(c, with_limit(last, replace(last.thing.limit, splits=())), Limit(splits=splits)))


@ASKED.rule("how_many 'days aux? there|passed|elapsed? from|between MOMENT until|'and MOMENT LIMIT?", "How many days are there between the order date and the shipped date of order 1003?")
def how_many_days(c: Context, first: Phrase[Measure], last: Phrase[Measure], rest: Phrase[Limit] | None) -> Request:
    measure = days_between(c, first(), last())
    measure = narrowed(c, measure, rest(site_of(measure.thing))) if rest else measure
    return Request(measure.thing, (Measure(Thing(measure.thing.type, spoken=False), measure.value, path=()),))


@ASKED.rule("ADJUNCT ASKED", "In 2024, which customer placed the most orders?")
def fronted(c: Context, adjunct: Phrase[Limit], asked: Phrase[Request]) -> Request:
    c.charge(costs.UNUSUAL * ("," not in c.said((adjunct.span[1], asked.span[0] + 1))))
    return restricted(c, asked(), adjunct)


@ASKED.rule("'of|among|from|prep THING what|who ones? PREDICATE", "Of the French customers, which has the most orders?")
def among(c: Context, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return asking(said_of(c, things(), predicate))


@ASKED.rule("'of|among|from|prep THING how_many PREDICATE", "Of the French customers, how many have a phone?")
def how_many_among(c: Context, things: Phrase[Thing], predicate: Phrase[Limit]) -> Request:
    return figure(c, counted(said_of(c, things(), predicate)))


@QUESTION.rule("ask? how be THING connected THING", "How is Molen Markt connected to Sencha?")
@QUESTION.rule("ask? how be THING 'and THING 'connected|related|linked", "How are Molen Markt and Sencha related?")
@QUESTION.rule("ask|what? be? connection between|from THING 'and|to THING", "What is the link between Molen Markt and Sencha?")
def connection(c: Context, first: Phrase[Thing], second: Phrase[Thing]) -> Query:
    ends = first(), second()
    require(all(map(is_named, ends)))
    return Path(*(sets.elements(c, end) for end in ends))
