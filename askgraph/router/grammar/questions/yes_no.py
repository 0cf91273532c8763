"""Questions whose answer is yes or no."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Plan, Project, Query
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    counted,
)
from askgraph.router.composing.comparisons import judge
from askgraph.router.composing.conditions import equals, exists, negation
from askgraph.router.composing.limits import alone, limited
from askgraph.router.grammar.categories import QUESTION
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning.marks import Earlier
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Limit,
    Logic,
    Quantity,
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
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def _whether(test: Plan) -> Query:
    return Project(None, (test,))


def _holds(c: Context, thing: Thing, limit: Limit, every: bool) -> Query:
    require(
        thing.facet is None and not limit.splits and limit != NO_LIMIT,
        "nothing is said that could be true or false",
    )
    own = replace(thing, limit=Limit(tuple(sets.conditions_of(c, thing))))
    if limit.ranking is not None:
        require(is_named(thing) and not thing.plural, "only one named thing can be the first")
        best = sets.elements(c, limited(c, bare(thing), limit))
        return _whether(equals(sets.elements(c, own), best))
    every = every or any(each.joiner == "and" for each in own.limit.conditions)
    said = negated(alone(limit)) if every else Limit(clauses=(Logic("and", (alone(limit),)),))
    found = exists(sets.elements(c, limited(c, own, said)))
    return _whether(negation(found) if every else found)


@QUESTION.rule("do|have|can $every|any? THING PREDICATE", "Has Molen Markt ever bought Sencha?")
@QUESTION.rule(
    "be $every|any? THING COMPLEMENT", "Is Molen Markt in Germany?", "!Are customers in Germany?"
)
def is_it(
    c: Context, quantifier: str | None, things: Phrase[Thing], predicate: Phrase[Limit]
) -> Query:
    thing = things()
    require(
        thing.spoken or not typed(c, predicate).has("'than"),
        "a comparison of two sides has rules of its own",
    )
    ranking = thing.limit.ranking
    require(
        quantifier or is_named(thing) or not thing.plural or (ranking and ranking.count == 1),
        'a bare plural needs "all" or "any"',
    )

    return _holds(c, thing, predicate(head_of(thing)), quantifier == "every")


@QUESTION.rule(
    "be there THING", "Are there any suppliers in Japan?", "!Are there suppliers by country?"
)
@QUESTION.rule("do we have THING", "Do we have a supplier in Japan?")
def is_there(c: Context, things: Phrase[Thing]) -> Query:
    thing = things()
    require(
        not thing.limit.ranking and not thing.limit.splits,
        "a ranking or a split has no yes or no",
    )
    c.mark(Earlier(figure(c, counted(thing)), frozenset(), c.setting.dating))  # for "how many?"
    return _whether(exists(sets.elements(c, thing)))


@QUESTION.rule("be there COUNT THING", "Are there more than 5 suppliers?")
@QUESTION.rule("do we have COUNT THING", "Do we have more than 5 suppliers?")
def are_there(c: Context, count: Phrase[Test], things: Phrase[Thing]) -> Query:
    return _whether(tested_as_one(c, counted(things()), count()))


@QUESTION.rule("be|do AMOUNT TEST", "Is the price of Sencha over 20?")
def is_it_so(c: Context, amount: Phrase[Quantity], test: Phrase[Test]) -> Query:
    return _whether(tested_as_one(c, amount(), test()))


def tested_as_one(c: Context, quantity: Quantity, test: Test) -> Plan:
    """Whether a figure passes a test."""
    quantity = settled(quantity)
    head = next(leaves(quantity), counted(Thing(c.schema.types[0].name))).thing
    require(is_total(quantity) or head.limit != NO_LIMIT, "the figure is of no one thing")
    return judge(c, test, Subject(sets.closed(c, quantity), Thing(head.type), quantity))
