"""Which phrase a modifier or a pronoun belongs with."""

from askgraph.reasoning.algebra.plan import Aggregate, walk
from askgraph.router.meaning import costs
from askgraph.router.meaning.values import Limit, Thing
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase
from askgraph.router.parser.typed import typed


def skipping(c: Context, modifier: Phrase[Limit]) -> float:
    """What it costs the modifier to skip a nearer phrase. A comma invites it to."""
    words = typed(c, modifier)
    if words.opens("'of"):
        return costs.HIGH_OF
    if words.opens("'named|'called"):
        return costs.LOOSE
    set_off = words.before.ends(",") and not words.opens("which|who")
    return costs.HIGH_ATTACHMENT * (not set_off)


def compares_with_total(limit: Limit) -> bool:
    """After "more than the average wage of cooks", "in Rome" likely goes with the cooks."""
    return any(isinstance(x, Aggregate) for y in limit.conditions if y.where for x in walk(y.where))


def names_rivals(c: Context, phrase: Phrase[Thing], thing: Thing) -> bool:
    """ "..., A or B?" gives the choices for the whole question, and modifies nothing."""
    choices = any(each.joiner == "or" for each in thing.limit.conditions)
    return choices and typed(c, phrase).before.ends(",")


def has_antecedent(c: Context) -> bool:
    """Whether an earlier part of the question can have said what "they" or "that" points to."""
    before = typed(c).before
    # The "which" that opens a question has nothing before it either.
    return before.has("joining|,|.") and not (before.opens("'which") and len(before.words) < 4)


def check_denied_once(c: Context, phrase: Phrase[object]) -> None:
    """In "not A and not B", the first "not" stops short of the second."""
    require(not typed(c, phrase).has("'and|or 'not"), "each side has its own 'not'")
