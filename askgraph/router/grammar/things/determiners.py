"""Words before a noun that say it is the one of its kind, and the clauses that they allow."""

from askgraph.english.morphology import is_verb, verb_bases
from askgraph.router.grammar.categories import COMPLEMENT, LIMIT, THING
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Head, Limit, Thing
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


@THING.rule("'only|'sole THING", "Who is the only supplier in Japan?", cost=costs.MENTION)
def the_only(c: Context, things: Phrase[Thing]) -> Thing:
    """Should there be several after all, all are shown."""
    require(typed(c).before.ends("what|who|ask be? the|our|my"), "it is not what is asked for")
    thing = things()
    require(thing.spoken and thing.modified, "nothing says which")
    return thing


@LIMIT.rule("'to PREDICATE", "Who is the only supplier to supply Sencha?", cost=costs.UNUSUAL)
def infinitive(c: Context, head: Head, predicate: Phrase[Limit]) -> Limit:
    require(typed(c).before.has("the 'only|'sole|latest"), "the noun is not singled out")
    first = typed(c, predicate).words[0]
    require(
        first in ("be", "have") or (first in verb_bases(first) and is_verb(first)),
        "no bare verb follows",
    )
    return predicate(head)


@COMPLEMENT.rule("'one LIMIT", "Is Matcha the one with the highest price?", cost=costs.UNUSUAL)
def the_one(c: Context, head: Head, modifier: Phrase[Limit]) -> Limit:
    require(typed(c).before.ends("the"), "it is a number")
    return modifier(head)
