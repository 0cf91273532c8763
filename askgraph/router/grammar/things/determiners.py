"""Words before a noun that say how many of its things are meant, or that there is just one.

`limits/quantifiers.py` has the places where a determined noun can stand.
"""

from askgraph.english.morphology import is_verb, verb_bases
from askgraph.frozen import replace
from askgraph.router.composing.attributes import number
from askgraph.router.grammar.categories import COUNT, DETERMINER, LIMIT, THING
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Determiner, Head, Limit, Test, Thing, Typical, Value
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@DETERMINER.rule(
    "$determiner",
    "Which customers have no orders?",
    "Which customers bought both Sencha and Matcha?",
    "Which suppliers supply only Tea?",
    "Which customers bought every category?",
    "List the suppliers where some of their products are Tea",
)
def in_a_word(c: Context, kind: str) -> Determiner:
    lacking = typed(c).reads("'at 'least") and not typed(c).after.opens("a|an")
    require(not lacking, "'at least' lacks its 'a'")
    return Determiner(kind)


@DETERMINER.rule(
    "$all? COUNT of|number_of?",
    "Which customers placed more than 5 orders?",
    "Which customers bought all 5 categories?",
)
def by_number(c: Context, every: str | None, count: Phrase[Test]) -> Determiner:
    test = count()
    if every:
        require(typed(c).opens("'all") and test.operator == "=", "only 'all' takes a number")
        return Determiner("every", test)
    least = {">=": 1, ">": 0}.get(test.operator, -1)
    some = any(isinstance(x, Value) and x.number == least for x in test.operands)
    return Determiner("some" if some else "count", test)


@COUNT.rule("TEST", "Which customers placed more than 5 orders?")
def count_test(c: Context, test: Phrase[Test]) -> Test:
    def numeric(each: Test) -> bool:
        plain = all(
            isinstance(x, Typical) or (isinstance(x, Value) and x.number is not None)
            for x in each.operands
        )
        return plain and each.operator != "exists" and all(map(numeric, each.tests))

    found = test()
    require(numeric(found), "a count is compared only with numbers")
    return found


@COUNT.rule("several", "Which suppliers have multiple products?")
def several(c: Context) -> Test:
    return Test(">", (number(1),))


@THING.rule("all THING", "List all suppliers")
def determined(c: Context, things: Phrase[Thing]) -> Thing:
    words = typed(c)
    owner = words.after.opens("'s") and not words.is_plural
    require(not owner, "the word is said of what is owned")  # "all of Ann's orders"
    return replace(
        things(),
        quantifier="all" if words.opens("'all") else "any" if words.opens("any") else "one",
    )


@THING.rule("'only|'sole THING", "Who is the only supplier in Japan?", cost=costs.MENTION)
def the_only(c: Context, things: Phrase[Thing]) -> Thing:
    """Should there be several after all, all are shown."""
    require(typed(c).before.ends("what|who|ask be? the|our|my"), "it is not what is asked for")
    thing = things()
    require(thing.spoken and thing.modified, "nothing says which")
    return thing


@LIMIT.rule(
    "'to PREDICATE",
    "Who is the only supplier to supply Sencha?",
    "Who was the first customer to buy Matcha?",
    cost=costs.UNUSUAL,
)
def infinitive(c: Context, head: Head, predicate: Phrase[Limit]) -> Limit:
    require(typed(c).before.has("the 'only|'sole|latest"), "the noun is not singled out")
    first = typed(c, predicate).words[0]
    require(
        typed(c, predicate).opens("'be|'have") or (first in verb_bases(first) and is_verb(first)),
        "no bare verb follows",
    )
    return predicate(head)
