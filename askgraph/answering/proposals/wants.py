"""What a question mentions, found without parsing it: the grammar has already failed to."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from askgraph.english.folding import name_key
from askgraph.english.lists import nouns
from askgraph.reasoning.algebra.plan import Defined, Get, walk
from askgraph.retrieval.names.lookup import Match
from askgraph.router.meaning.marks import Candidate, Remark
from askgraph.router.meaning.values import Measure, Thing
from askgraph.router.mentions.unknown import is_term
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.word_classes import grammar_phrases
from askgraph.router.text.periods import Period, in_year
from askgraph.router.text.tokens import Span, tokenize

_DAY = timedelta(days=1)
_ENDS = ("highest", "lowest")
_EXTREMES = ("most", "extreme", "top", "latest", "common", "often")
_NEGATIONS = ("leaving_aside", "not", "no", "nobody", "without", "except", "blank")


class Phrase(NamedTuple):
    """Words of the grammar, by the positions of their tokens."""

    start: int
    end: int
    name: str
    value: str


class Want(NamedTuple):
    """One thing that a run of tokens may stand for."""

    start: int
    end: int
    firm: bool  # false where the words may well be there for another reason
    type: str | None = None
    members: frozenset[tuple[str, str]] = frozenset()
    matches: tuple[Match, ...] = ()
    numbers: frozenset[Decimal] = frozenset()
    periods: tuple[Period, ...] = ()


@dataclass(frozen=True)
class Wants:
    question: str
    today: date
    mentions: Mentions
    phrases: tuple[Phrase, ...]  # only the longest, where they overlap
    senses: tuple[Want, ...]
    texts: frozenset[str]  # the key of every run of its words

    def quote(self, start: int, end: int) -> str:
        return repr(self.question[slice(*self.span(start, end))])

    def span(self, start: int, end: int) -> Span:
        return self.mentions.span(start, end)

    def says(self, *names: str) -> bool:
        return any(each.name in names for each in self.phrases)

    def has(self, symbol: str, at: int) -> bool:
        return any(name == symbol and a <= at < b for name, a, b in self.mentions.found)

    def is_unknown(self, at: int) -> bool:
        token = self.mentions.tokens[at]
        plain = token.kind == "sign" or token.word in nouns("function word")
        return at not in self.mentions.known and not plain

    def is_name(self, at: int) -> bool:
        """Whether it is written as one, in quotes or with a capital."""
        tokens = self.mentions.tokens
        opens = tokens[at].start == 0 or (at > 0 and tokens[at - 1].word == ".")
        capital = tokens[at].text[:1].isupper() and not opens and not is_term(tokens, at)
        return tokens[at].kind == "quoted" or (capital and tokens[at].word != "i")

    def negations(self) -> list[Phrase]:
        return [
            each
            for each in self.phrases
            if each.name in _NEGATIONS or (each.name, each.value) == ("compare", "!=")
        ]

    def extremes(self) -> list[tuple[Phrase, tuple[str, ...]]]:
        """Each superlative, with the ends of a scale that it may mean."""
        found: list[tuple[Phrase, tuple[str, ...]]] = []
        for each in self.phrases:
            if each.name in _EXTREMES:
                # "The most junior" is the lowest of something.
                after = each.end < len(self.mentions.tokens)
                word = self.mentions.tokens[each.start].word
                vague = after and (self.is_unknown(each.end) or self.has("PLAIN", each.end))
                vague = (vague and word in ("most", "least")) or word in ("best", "worst", "first")
                found.append((each, _ENDS if vague else (_ENDS[each.value == "-"],)))
        for symbol, start, end in self.mentions.found:
            if symbol == "MOST":
                found.append((Phrase(start, end, symbol, ""), _ENDS))
        return found

    def test_of(self, sense: Want) -> str | None:
        """The comparator that is said right beside a number or a period."""
        before = ("before", "compare") if sense.periods else ("compare",)
        for each in self.phrases:
            if (each.name in before and each.end == sense.start) or (
                each.name == "or_more" and each.start == sense.end
            ):
                return each.value
        words = [token.word for token in self.mentions.tokens[: sense.start]]
        if sense.numbers and words[-1:] == ["between"]:
            return ">="
        lows = (x for x in self.senses if x.numbers and x.end == sense.start - 1 and x.start)
        closes = words[-1:] == ["and"] and any(words[x.start - 1] == "between" for x in lows)
        return "<=" if sense.numbers and closes else None

    def bounds(self, sense: Want, period: Period) -> list[tuple[date | None, date | None]]:
        """The ways to use a period: the first and last days that a plan must then let in."""
        first, last, test = period.first, period.last, self.test_of(sense)
        opens = sense.start > 0 and self.mentions.tokens[sense.start - 1].word
        others = [x for x in self.senses if x.periods]
        if test == "<" and first > date.min:
            return [(None, first - _DAY)]
        if test == ">" and last < date.max:
            return [(last + _DAY, None)]
        if test == ">=" or opens in ("from", "between"):
            return [(first, None)]
        if test == "<=":
            return [(None, last)]
        ways: list[tuple[date | None, date | None]] = [(first, last)]
        ways += [(first, None)] * any(x.start == sense.end + 1 for x in others)
        ways += [(None, last)] * any(x.end == sense.start - 1 for x in others)
        return ways


def wants_of(question: str, mentions: Mentions, today: date) -> Wants:
    words = [token.word for token in mentions.tokens]
    senses = [
        sense
        for (symbol, start, end), readings in mentions.found.items()
        for reading in readings
        if words[start] != "," and (sense := _sense(symbol, start, end, reading, mentions))
    ]
    years = {x.first.year for sense in senses for x in sense.periods if not x.yearless}
    senses = [
        each._replace(periods=(*each.periods, *(in_year(each.periods[0], x) for x in years)))
        if each.periods and each.periods[0].yearless
        else each
        for each in senses
    ]
    # The "last" of "last month" and the "total" of "total price" are no words of the grammar.
    terms = [x for x in senses if x.periods or (x.firm and (x.members or x.matches))]
    every = [Phrase(at, *each) for at in range(len(words)) for each in grammar_phrases(words, at)]
    phrases = tuple(
        each
        for each in every
        if not any(_within(each, other) for other in every)
        and not any(x.start <= each.start and each.end <= x.end for x in terms)
    )
    typed = tokenize(question)
    texts = frozenset(
        name_key(question[first.start : last.end])
        for at, first in enumerate(typed)
        for last in typed[at:]
    )
    return Wants(question, today, mentions, phrases, tuple(senses), texts)


def _within(inner: Phrase, outer: Phrase) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]


def _sense(
    symbol: str, start: int, end: int, reading: Candidate[Any], mentions: Mentions
) -> Want | None:
    value, tokens = reading.value, mentions.tokens
    words = [token.word for token in tokens]
    grammatical = words[start] in nouns("function word") and end == start + 1
    grammatical |= any(
        after >= end for at in range(start + 1) for after, _, _ in grammar_phrases(words, at)
    )
    loose = grammatical or any(isinstance(mark, Remark) for mark in reading.marks)
    loose |= ("VERB", start, end) in mentions.found and words[end - 1].endswith(("ed", "ing"))
    if symbol == "TYPE":
        return Want(start, end, not loose, type=value.type)
    if isinstance(value, Measure) and symbol == "ATTRIBUTE" and value.value is not None:
        own = value.value
        parts = [own] if isinstance(own, Get | Defined) else walk(own)  # an age reads a date
        return Want(start, end, not (loose or value.generic), members=_members(value.thing, parts))
    if symbol == "CONDITION":
        tests = [each.where for each in value.limit.conditions]
        read = [x for test in tests for x in ([test] if isinstance(test, Defined) else walk(test))]
        return Want(start, end, True, members=_members(value, read))
    if symbol == "NAME":
        spelt = value.quoted or (tokens[start].start > 0 and value.text[:1].isupper())
        matches = tuple(match for match, _ in value.matches)
        return Want(start, end, spelt or not (value.short or grammatical), matches=matches)
    if symbol == "NUMBER":
        share = value.unit in ("%", "percent") or words[end : end + 1] in (["%"], ["percent"])
        numbers = {value.number, *[value.number.scaleb(-2)] * share}
        return Want(start, end, value.number not in (0, 1), numbers=frozenset(numbers))
    if symbol in ("ORDINAL", "so_often", "factor"):
        return Want(start, end, Decimal(value) != 1, numbers=frozenset({Decimal(value)}))
    if symbol == "DATE":
        return Want(start, end, not grammatical, periods=(value.period,))
    return None


def _members(thing: Thing, parts: Any) -> frozenset[tuple[str, str]]:
    return frozenset(
        (thing.type, each.attribute if isinstance(each, Get) else each.label)
        for each in parts
        if isinstance(each, Get | Defined)
    )
