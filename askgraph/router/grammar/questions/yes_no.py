"""Questions whose answer is yes or no."""

from decimal import Decimal

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Const, Plan, Project, Query
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    counted,
    number,
)
from askgraph.router.composing.comparisons import judge
from askgraph.router.composing.conditions import attribute_of, equals, exists, negation
from askgraph.router.composing.limits import alone, limited
from askgraph.router.composing.sheets import the_rows
from askgraph.router.composing.sides import share
from askgraph.router.grammar.categories import QUESTION
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.grammar.questions.which import is_a_choice
from askgraph.router.grammar.requests.requests import asking_for
from askgraph.router.meaning import costs
from askgraph.router.meaning.joins import end_of
from askgraph.router.meaning.marks import Earlier
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Determiner,
    Limit,
    Logic,
    Measure,
    Quantity,
    Request,
    Subject,
    Test,
    Thing,
    bare,
    head_of,
    is_named,
    is_total,
    leaves,
    negated,
    settled,
    where,
)
from askgraph.router.parser.context import Context, decline, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed
from askgraph.router.planning.query import layout


def _whether(test: Plan) -> Query:
    return Project(None, (test,))


def _rows_with(c: Context, values: Thing) -> Thing:
    """The rows that have one of the values."""
    column, rows = values.facet or decline("it is no kind of value"), replace(values, facet=None)
    filled = c.world.lookup.is_filled(rows.type, attribute_of(column) or decline("it is no column"))
    return rows if filled else limited(c, rows, where(exists(column)))


def _holds(c: Context, thing: Thing, limit: Limit, every: bool) -> Query:
    if every and thing.facet is not None and sets.is_plain(thing) and not limit.clauses:
        thing = _rows_with(c, thing)  # of "all the prices", each row's is meant
    require(
        thing.facet is None and not limit.splits and limit != NO_LIMIT,
        "nothing is said that could be true or false",
    )
    own = replace(thing, limit=Limit(tuple(sets.conditions_of(c, thing))))
    if limit.ranking is not None:
        one = (is_named(thing) or thing.limit.ranking) and not thing.plural
        require(one, "only one thing can be the first")
        best = sets.elements(c, limited(c, bare(thing), limit))
        return _whether(equals(sets.elements(c, own), best))
    every = every or any(each.joiner == "and" for each in own.limit.conditions)
    said = negated(alone(limit)) if every else Limit(clauses=(Logic("and", (alone(limit),)),))
    found = exists(sets.elements(c, limited(c, own, said)))
    return _whether(negation(found) if every else found)


def _how_many(determiner: Determiner) -> Test | None:
    """The test of their number that "no" or "at least 2" is. "Some" and "every" are none."""
    kind, count = determiner.kind, determiner.count
    require(kind in ("some", "no", "count") or (kind == "every" and not count), "it is no number")
    return Test("=", (number(0),)) if kind == "no" else count if kind == "count" else None


@QUESTION.rule(
    "do|have|can DETERMINER? THING PREDICATE",
    "Has Molen Markt ever bought Sencha?",
    "Did no customer buy Sencha?",
)
@QUESTION.rule(
    "be DETERMINER? THING COMPLEMENT",
    "Are at least 2 suppliers in Japan?",
    "Is Molen Markt in Germany?",
    "Are all salaries over 50000?",
    "Is Molen Markt in Germany or France?",
    "Is order 1003 late or unshipped?",
    "!Are customers in Germany?",
)
def is_it(
    c: Context,
    determiner: Phrase[Determiner] | None,
    things: Phrase[Thing],
    predicate: Phrase[Limit],
) -> Query:
    thing, found = things(), determiner() if determiner else None
    if found and (count := _how_many(found)):
        said = limited(c, thing, alone(predicate(head_of(thing))))
        require(not is_named(thing) and not thing.limit.ranking, "they are not counted")
        return _whether(tested_as_one(c, counted(said), count))
    quantifier = found and found.kind
    require(
        thing.spoken or not typed(c, predicate).has("'than"),
        "a comparison of two sides has rules of its own",
    )
    require(not is_a_choice(c, thing), "it asks which of them")
    ranking = thing.limit.ranking
    quantifier = "every" if thing.quantifier == "all" else quantifier
    require(
        quantifier or is_named(thing) or not thing.plural or (ranking and ranking.count == 1),
        'a bare plural needs "all" or "any"',
    )

    limit = predicate(head_of(thing))
    if (
        not (quantifier or thing.plural)
        and typed(c, predicate).has("'or")
        and not typed(c).has("or_more|either|ever")
    ):
        return _which_it_is(c, thing, limit)
    return _holds(c, thing, limit, quantifier == "every")


def _is_so(c: Context, thing: Thing, limit: Limit) -> Plan:
    return exists(sets.elements(c, limited(c, thing, Limit(clauses=(Logic("and", (limit,)),)))))


def _which_it_is(c: Context, thing: Thing, limit: Limit) -> Query:
    """ "Is it A or B?" asks which, so the answer is its value."""
    match limit:
        case Limit((), (Logic("or", sides),)):  # each may be so, whatever the other is
            tested = {
                (x.path, attribute_of(x.where) or x.where)
                for y in sides
                for x in y.conditions
                if x.where
            }
            require(len(tested) > 1, "values of one kind are read as one list")
            return Project(None, tuple(_is_so(c, thing, each) for each in sides))
    choices = [x for x in limit.conditions if x.joiner == "or" and x.key]
    require(len(choices) == 1 and not limit.clauses, "the choices are no values of one kind")
    (choice,) = choices
    rest = tuple(x for x in limit.conditions if x != choice and x.where)
    require(not rest and not c.world.joins.to_many(choice.path), "it may be both")
    value = Measure(
        Thing(end_of(choice.path, thing.type), spoken=False), choice.key, path=choice.path
    )
    return layout(c, Request(thing, (value,)))


@QUESTION.rule(
    "be test=TEST things=THING", "Is Tea the category with the most products?", cost=costs.UNUSUAL
)
@QUESTION.rule("be THING TEST", "Is the most common segment Hotel?", cost=costs.UNUSUAL)
def is_the_value(c: Context, things: Phrase[Thing], test: Phrase[Test]) -> Query:
    thing = things()
    require(thing.facet is not None and thing.limit.ranking, "it is no value that was picked out")
    own = Measure(bare(thing), thing.facet)
    return _whether(judge(c, test(), Subject(sets.values(c, thing), Thing(thing.type), own)))


@QUESTION.rule(
    "be every? THING 'all? 'unique|'distinct|'different", "Is every supplier city unique?"
)
def are_unique(c: Context, noun: Phrase[Thing]) -> Query:
    values = noun()
    rows = _rows_with(c, values)
    return _whether(equals(*(sets.closed(c, counted(each)) for each in (values, rows))))


@QUESTION.rule("do|have majority THING? them? PREDICATE", "Do most customers have a phone?")
@QUESTION.rule("be majority THING? them? COMPLEMENT", "Are most orders late?")
def are_most(c: Context, things: Phrase[Thing] | None, predicate: Phrase[Limit]) -> Query:
    whole = things() if things else the_rows(c)
    require(whole.facet is None and whole.plural, "only rows have a majority")
    part = share(c, counted(whole), alone(predicate(head_of(whole))))
    return _whether(Apply(">", (sets.closed(c, part), Const((Decimal(50),)))))


@QUESTION.rule(
    "be there determiner=DETERMINER? THING",
    "Are there any suppliers in Japan?",
    "Are there more than 5 suppliers?",
    "!Are there suppliers by country?",
)
@QUESTION.rule("do|be THING appears|'exist|'present", "Does Sencha appear in the data?")
@QUESTION.rule(
    "do we have|holds determiner=DETERMINER? THING",
    "Do we have more than 5 suppliers?",
    "Do we have a supplier in Japan?",
    "lamps: Does the dataset contain red lamps?",
)
def is_there(c: Context, things: Phrase[Thing], determiner: Phrase[Determiner] | None) -> Query:
    thing, found = things(), determiner() if determiner else Determiner("some")
    require(found.kind != "every", "'all' asks for more than some")
    if count := _how_many(found):
        return _whether(tested_as_one(c, counted(thing), count))
    require(
        not thing.limit.ranking and not thing.limit.splits,
        "a ranking or a split has no yes or no",
    )
    require(thing.quantifier != "all", "'all' asks for more than some")
    c.mark(Earlier(figure(c, counted(thing)), frozenset(), c.setting.dating))  # for "how many?"
    return _whether(exists(sets.elements(c, thing)))


@QUESTION.rule(
    "be|do AMOUNT TEST",
    "Is the price of Sencha over 20?",
    "Is the category of Sencha Tea or Coffee?",
)
def is_it_so(c: Context, amount: Phrase[Quantity], test: Phrase[Test]) -> Query:
    quantity, found = amount(), test()
    whether = tested_as_one(c, quantity, found)
    if found.joiner == "or" and not typed(c).has("either"):  # "is its colour red or blue?"
        return layout(c, asking_for(c, (quantity,), terse=False))
    return _whether(whether)


def tested_as_one(c: Context, quantity: Quantity, test: Test) -> Plan:
    """Whether a figure passes a test."""
    quantity = settled(quantity)
    head = next(leaves(quantity), counted(Thing(c.schema.types[0].name))).thing
    require(is_total(quantity) or head.limit != NO_LIMIT, "the figure is of no one thing")
    c.charge(costs.LOOSE * (not (is_total(quantity) or is_named(head) or head.limit.ranking)))
    return judge(c, test, Subject(sets.closed(c, quantity), Thing(head.type), quantity))
