"""What people answered in a survey."""

from askgraph.english.lists import nouns
from askgraph.frozen import replace
from askgraph.reasoning.algebra.plan import THIS
from askgraph.router.composing.attributes import counted
from askgraph.router.composing.limits import alone
from askgraph.router.composing.testing import tested
from askgraph.router.grammar.categories import ASKED, PREDICATE
from askgraph.router.grammar.questions.how_many import figure
from askgraph.router.meaning.values import (
    Head,
    Limit,
    Measure,
    Request,
    Split,
    Test,
    Thing,
    negated,
)
from askgraph.router.parser.context import Context, require
from askgraph.router.parser.rules import Phrase


@PREDICATE.rule(
    "ANSWER",
    "diners: how many respondents say that the soup is very salty",
    "diners: how many women have booked a table online",
)
def answered(c: Context, head: Head, answer: Phrase[Thing]) -> Limit:
    rows = answer()
    require(rows.type == head.type and not head.link, "others than these answered it")
    return rows.limit


@PREDICATE.rule("aux? $skipped FIELD question?", "diners: how many skipped the gender question")
def skipped(c: Context, head: Head, did: str, field: Phrase[Measure]) -> Limit:
    require(
        nouns("surveyed") & {*c.world.type_words(head.type), *c.schema.by_name[head.type].synonyms},
        "these are not the answers to a survey",
    )
    given = tested(c, head, field(), Test("exists"))
    return given if did == "no" else negated(alone(given))


@ASKED.rule("SURVEYED", "diners: how often do people eat out")
def put_again(c: Context, question: Phrase[Measure]) -> Request:
    """The survey's own question asks how many gave each answer."""
    measure = question()
    kind = c.world.shape(measure.value or THIS, measure.thing.type).kind
    require(kind != "number", "its answers are amounts")
    key = replace(measure.thing, facet=measure.value, spoken=True)
    return figure(c, counted(Thing(key.type, Limit(splits=(Split((), key),)))))
