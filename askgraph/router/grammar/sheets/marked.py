"""Names that a sheet holds in its title, or in several spellings, or as those of opponents."""

from askgraph.english.lists import listed
from askgraph.reasoning.algebra.plan import THIS, Const, Get
from askgraph.router.composing.conditions import equals
from askgraph.router.composing.linking import relate
from askgraph.router.composing.paths import attribute_in
from askgraph.router.grammar.categories import ADJUNCT, NAMED, OBJECT, PREFIX, TEST
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Taken
from askgraph.router.meaning.values import Head, Limit, Test, Thing, Value, where
from askgraph.router.mentions.sheet import is_a_sheet
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase


@OBJECT.rule(
    "TITLE",
    "Fenland_Regatta: How many clubs at the Fenland Regatta have no gold?",
    "!Otters_season: List the games with Otters",
    needs=is_a_sheet,
)
def the_title(c: Context, head: Head, title: Phrase[str]) -> Limit:
    require(head.link not in ("with", "whose", "among", "be"), "it would pick some rows out")
    title()
    return Limit()


@PREFIX.rule(
    "TITLE 's?",
    "Fenland_Regatta: Which Fenland Regatta clubs have no gold?",
    cost=costs.MENTION,
    needs=is_a_sheet,
)
def title_before(c: Context, head: Head, title: Phrase[str]) -> Limit:
    require(c.is_followed_by("TYPE", "ATTRIBUTE", "number_of", "function"), "no noun follows")
    title()
    return Limit()


@NAMED.rule("NAMES", "Otters_season: What was the total attendance against Ely?")
def however_marked(c: Context, words: Phrase[Value]) -> Thing:
    value = words()
    owner, column = value.matches[0][0][:2]
    c.mark(Taken(value.span, f"the {c.schema.attribute(owner, column).label} {value.text!r}"))
    c.charge(costs.NOT_A_NAME)
    spellings = Const(tuple(match.value for match, _ in value.matches))
    return Thing(owner, where(equals(Get(THIS, column), spellings)), spoken=False)


@TEST.rule("NAMES", "Otters_season: List the games whose opponent is Ely")
def any_spelling(c: Context, words: Phrase[Value]) -> Test:
    value = words()
    each = (Value(x.value, value.span, matches=((x, cost),)) for x, cost in value.matches)
    return Test("or", tests=tuple(Test("=", (one,)) for one in each))


@ADJUNCT.rule(
    "'against|versus NAMED",
    "Otters_season: How many games were played against Wisbech?",
    "!Otters_season: How many games were played against Ferry Park?",
)
def against(c: Context, head: Head, named: Phrase[Thing]) -> Limit:
    thing = named()
    words = c.world.words(thing.type, attribute_in(thing) or "")
    require(words & listed("cells", "opponent"), "the name is no opponent's")
    return relate(c, head, thing)
