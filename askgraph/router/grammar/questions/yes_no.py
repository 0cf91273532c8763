"""Questions whose answer is yes or no."""

from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import Apply, Plan, Project, Query
from askgraph.router.composing import sets
from askgraph.router.composing.attributes import (
    counted,
)
from askgraph.router.composing.clauses import amounts, clause
from askgraph.router.composing.comparisons import judge
from askgraph.router.composing.conditions import equals, exists, negation
from askgraph.router.composing.figures import (
    summed,
)
from askgraph.router.composing.limits import alone, limited, narrowed
from askgraph.router.composing.sides import pair
from askgraph.router.grammar.categories import QUESTION
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Earlier
from askgraph.router.meaning.values import (
    NO_LIMIT,
    Columns,
    Head,
    Limit,
    Logic,
    Measure,
    Quantity,
    Subject,
    Test,
    Thing,
    Verb,
    bare,
    head_of,
    is_named,
    is_total,
    leaves,
    negated,
    settled,
)
from askgraph.router.parser.context import Context, decline, require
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
        "a comparison of two sides is for `did_more`",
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


def _greater(c: Context, sign: str, sides: Columns) -> Query:
    left, right = map(settled, sides)
    return _whether(
        Apply(">" if sign == "+" else "<", (sets.closed(c, left), sets.closed(c, right)))
    )


@QUESTION.rule(
    "be there $more STUFF SIDE than SIDE", "Were there more orders in 2025 than in 2024?"
)
@QUESTION.rule(
    "aux we have|get|make $more STUFF SIDE than SIDE",
    "Did we have more orders in 2025 than in 2024?",
)
@QUESTION.rule(
    "be AMOUNT SIDE sign=higher than that_of|'that? SIDE",
    "Was German revenue in 2025 higher than in 2024?",
)
@QUESTION.rule(
    "be AMOUNT sign=higher SIDE than SIDE", "Was German revenue higher in 2025 than in 2024?"
)
def more_then(
    c: Context, sign: str, stuff: Phrase[Quantity], first: Phrase[Limit], second: Phrase[Limit]
) -> Query:
    return _greater(c, sign, pair(c, stuff(), first, second))


@QUESTION.rule("be there $more STUFF than STUFF", "Are there more customers than suppliers?")
@QUESTION.rule("do we have $more STUFF than STUFF", "Do we have more customers than suppliers?")
def more_of_them(c: Context, sign: str, first: Phrase[Quantity], second: Phrase[Quantity]) -> Query:
    return _greater(c, sign, (summed(c, first()), summed(c, second())))


@QUESTION.rule(
    "do|have we VERB $more STUFF? both=ADJUNCT? first=SIDE than second=SIDE",
    "Did we ship more orders in 2025 than in 2024?",
    cost=costs.UNUSUAL,
)
@QUESTION.rule(
    "do|have first=SIDE VERB $more STUFF? than second=SIDE aux? both=LIMIT?",
    "Did Germany have more orders than France in 2024?",
    cost=costs.UNUSUAL,
)
@QUESTION.rule(
    "be|do sign=more stuff=STUFF word=VERB first=SIDE than second=SIDE",
    "Were more orders shipped in 2025 than in 2024?",
    cost=costs.UNUSUAL,
)
def did_more(
    c: Context, word: Phrase[Verb], sign: str, stuff: Phrase[Quantity] | None,
    first: Phrase[Limit], second: Phrase[Limit], both: Phrase[Limit] | None,
) -> Query:  # fmt: skip
    verb = word()
    event = Head(verb.frame.event or "", spoken=False, frame=verb.frame)
    said = stuff() if stuff else replace(c.choose(amounts(c, event)), path=None)
    measure = summed(c, said, always=True)
    if not isinstance(measure, Measure):
        decline("the things compared are no single measure")
    require(stuff or not verb.frame.state, "the verb tells of a state, which has no amount")

    def done(side: Phrase[Limit]) -> Quantity:
        parts = [(side, "" if typed(c).opens("aux we|more") else "subject"), (both, "")]
        limit = clause(c, head_of(measure.thing), verb, "object", parts, denied=False)
        return narrowed(c, measure, replace(limit, head=None))

    sides = done(first), done(second)
    require(sides[0] != sides[1] and measure not in sides, "the two sides do not differ")
    return _greater(c, sign, sides)


def tested_as_one(c: Context, quantity: Quantity, test: Test) -> Plan:
    """Whether a figure passes a test."""
    quantity = settled(quantity)
    head = next(leaves(quantity), counted(Thing(c.schema.types[0].name))).thing
    require(is_total(quantity) or head.limit != NO_LIMIT, "the figure is of no one thing")
    return judge(c, test, Subject(sets.closed(c, quantity), Thing(head.type), quantity))
