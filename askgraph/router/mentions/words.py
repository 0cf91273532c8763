"""The senses of a question's words, names aside: one finder for each kind of word."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple, TypeVar

from askgraph.english.dates import seconds_in
from askgraph.english.inflection import singular
from askgraph.english.lists import header_words, listed, nouns, table
from askgraph.english.morphology import scales
from askgraph.english.spelling import figure_of
from askgraph.reasoning.algebra.values import day_of
from askgraph.retrieval.schema_words.lexicon import Fit
from askgraph.router.meaning import costs
from askgraph.router.meaning.marks import Applied, Candidate, Mark, Remark, Taken
from askgraph.router.meaning.units import unit_named
from askgraph.router.meaning.values import Scale, Value
from askgraph.router.meaning.world import World, ages
from askgraph.router.mentions import implied
from askgraph.router.mentions.adjectives import adjectives
from askgraph.router.mentions.figures import figures
from askgraph.router.mentions.judgements import end_meant, is_of_a_place
from askgraph.router.mentions.nouns import schema_senses, shared_heads
from askgraph.router.mentions.sheet import lone_sheet
from askgraph.router.mentions.verbs import agents, events, verbs
from askgraph.router.parser.lattice import Mentions
from askgraph.router.parser.word_classes import grammar_phrases
from askgraph.router.text.numerals import numerals, ordinal
from askgraph.router.text.periods import is_month, is_year, periods
from askgraph.router.text.tokens import Token, tokenize

T = TypeVar("T")
Found = Iterator[tuple[str, int, Candidate[Any]]]  # a symbol, where it ends, and its meaning

_SUPERLATIVES = {
    phrase: heading.removeprefix("of_two:").split()
    for heading, phrases in table("grammar").items()
    if heading.startswith("of_two:")
    for phrase in phrases
}
_OF_PLACES = ("standing", "ahead_of", "or_so")  # their values already run the way that places do
_STALE = 2  # years
_SENSES = (
    *(schema_senses, shared_heads, verbs, agents, events, adjectives),
    *(implied.opposites, implied.amounts, implied.dated_rows, implied.statuses),
)


class Sentence(NamedTuple):
    """What a finder looks at."""

    world: World
    question: str
    mentions: Mentions
    words: list[str]
    today: date
    terms: list[tuple[int, int]]  # the runs that are a whole name in the schema, or a period

    def follows_article(self, at: int) -> bool:
        before = self.question[: self.mentions.tokens[at].start]
        return before.lower().endswith((" the ", " a ", " an "))


def add_words(world: World, question: str, mentions: Mentions, today: date) -> None:
    words = [token.word for token in mentions.tokens]
    terms = [
        (start, start + length)
        for start in range(len(words))
        for length, senses in world.lexicon.find(words[start:])
        if any(each.fit == Fit.WHOLE and not each.derived and not each.synonym for each in senses)
        and not nouns("glue").intersection(words[start : start + length])
    ]
    terms += [
        (at, end) for at in range(len(words)) for end, _ in periods(mentions.tokens, at, today)
    ]
    sentence = Sentence(world, question, mentions, words, today, terms)
    for start in range(len(words)):
        for finder in _FINDERS:
            for symbol, end, candidate in finder(sentence, start):
                mentions.add(symbol, start, end, candidate)


def _quoted_columns(s: Sentence, start: int) -> Found:
    token = s.mentions.tokens[start]
    if token.kind == "quoted":
        inner = [each.word for each in tokenize(token.text) if each.word != "the"]
        for sense in schema_senses(s.world, inner):
            if sense.length == len(inner) and sense.symbol == "ATTRIBUTE":
                taken = (Taken((token.start, token.end), sense.told),)
                cost = sense.cost + costs.UNUSUAL
                yield sense.symbol, start + 1, Candidate(sense.meaning, cost, taken)


def _word_classes(s: Sentence, start: int) -> Found:
    token, words = s.mentions.tokens[start], s.words
    after_article = s.follows_article(start)
    for end, name, value in grammar_phrases(words, start):
        if name == "ask" and not _asks(s.world, s.mentions.tokens, start, end):
            continue
        pronoun = name in ("we", "them") and token.word not in header_words("file word")
        if pronoun and (after_article or _is_initials(s.question, token)):
            continue  # "the US"
        if name == "sorted" and after_article and token.word in s.world.lexicon.vocabulary:
            continue  # "the rank"
        if name in ("most", "extreme") and words[start - 1 : end] in (
            ["at", "most"],
            ["at", "least"],
        ):
            continue
        bounds = words[end + 1 : end + 2] == ["of"] and "".join(words[end + 2 : end + 3]).isdigit()
        if value == "under" and bounds:
            continue  # "under the age of 18" compares
        if value == "by" and name == "per" and s.mentions.tokens[end:] and _is_one_of(s, end):
            continue  # "hit by a strike" splits nothing
        if name not in ("filler", "float", "declined"):
            yield (
                name,
                end,
                Candidate(value if name in _OF_PLACES else end_meant(s.world, words, start, value)),
            )


def _is_one_of(s: Sentence, at: int) -> bool:
    return s.question[: s.mentions.tokens[at].start].lower().endswith((" a ", " an "))


def _exactly(s: Sentence, start: int) -> Found:
    """ "Only 425 kg" is just so much."""
    ahead = s.mentions.tokens[start + 1 : start + 2]
    counts = ahead and not is_year(ahead[0].word) and any(numerals(s.mentions.tokens, start + 1))
    if counts and s.words[start] in listed("grammar", "only") and not s.follows_article(start):
        yield "compare", start + 1, Candidate("=", costs.MENTION)


def _of_two(s: Sentence, start: int) -> Found:
    """In "which came earlier, A or B", the earlier is the earliest."""
    if "or" not in s.words[start:] or "than" in s.words or s.words[start - 1] == "or":
        return
    for end in (start + 1, start + 2):
        if superlative := _SUPERLATIVES.get(" ".join(s.words[start:end])):
            yield superlative[0], end, Candidate(superlative[1], costs.MENTION)
    for sense in adjectives(s.world, s.words[start:]):
        if sense.symbol == "MORE" and s.words[start] not in listed("polarity", "height"):
            taken = Taken(s.mentions.span(start, start + 1), sense.told)
            yield "MOST", start + 1, Candidate(sense.meaning, costs.RARE, (taken,))


def _schema_words(s: Sentence, start: int) -> Found:
    after_article = s.follows_article(start)
    for senses in _SENSES:
        for length, symbol, meaning, cost, told, remark in senses(s.world, s.words[start:]):
            if symbol == "VERB" and after_article and getattr(meaning, "form", "") == "plain":
                continue
            if symbol == "ATTRIBUTE" and length == 1 and _only_counts(s.words, start):
                continue
            if symbol == "ATTRIBUTE" and _is_what_they_did(s.words, start, told):
                continue
            if isinstance(meaning, Scale) and is_of_a_place(s.world, s.words, start):
                meaning = meaning._replace(rising=not meaning.rising)
            end = start + length
            marks: list[Mark] = [Taken(s.mentions.span(start, end), told)]
            marks += [Remark("synonym", remark)] if remark else []
            inside = any(a <= start and end <= b and b - a > length for a, b in s.terms)
            yield symbol, end, Candidate(meaning, cost + costs.INSIDE_TERM * inside, tuple(marks))


def _is_what_they_did(words: list[str], at: int, told: str) -> bool:
    """ "How many called" counts those who did, and adds up no `calls`."""
    asked = " ".join(words[max(at - 2, 0) : at]) in listed("grammar", "how_many")
    return asked and words[at].endswith("ed") and words[at] not in told.split()


def _only_counts(words: list[str], at: int) -> bool:
    """ "Total amount of shops" and "how many times did" name no column `total` or `time`."""
    if words[at] == "times":
        counted = words[at - 1] in ("many", "of") and at > 0
        after = "".join(words[at + 1 : at + 2])
        return counted and after not in ("", ".", *listed("grammar", "plural_be"))
    return " ".join(words[at : at + 3]) in listed("grammar", "only_counts")


def _ages(s: Sentence, start: int) -> Found:
    if singular(s.words[start]) in nouns("age"):
        span = s.mentions.span(start, start + 1)
        for entity in s.world.schema.types:
            for age in ages(s.world, entity.name, s.today):
                marks = (
                    Taken(span, f"the age of {entity.plural}, from their birth"),
                    Applied("today"),
                )
                yield "ATTRIBUTE", start + 1, Candidate(age, costs.MENTION, marks)


def _ordinals(s: Sentence, start: int) -> Found:
    if place := ordinal(s.words[start]):
        yield "ORDINAL", start + 1, Candidate(place)


def _units(s: Sentence, start: int) -> Found:
    word = singular(s.words[start])
    counted = start and s.mentions.tokens[start - 1].kind == "number"
    measures = unit_named(word) is not None and (counted or len(word) > 2)
    if word in nouns("unit") or measures or (counted and word in s.world.lexicon.vocabulary):
        yield "UNIT", start + 1, Candidate(word)
    if word in nouns("suffix"):
        yield "SUFFIX", start + 1, Candidate(word)


def _numbers(s: Sentence, start: int) -> Found:
    tokens = s.mentions.tokens
    for end, (number, unit) in _also_quoted(numerals, tokens, start):
        metres = tokens[start].word.removesuffix("m")
        if metres != tokens[start].word and tokens[start].text[0].isdigit() and _of_metres(s):
            number, unit = Decimal(metres), "m"  # and no millions
        value = Value(tokens[start].text, s.mentions.span(start, end), number, unit)
        yield "NUMBER", end, Candidate(value)


def _of_metres(s: Sentence) -> bool:
    """Whether the question speaks of a column in metres, by its name or by an adjective."""
    said = {singular(word) for word in s.words}
    for at in range(len(s.words)):
        for scale in (x.meaning for x in adjectives(s.world, s.words[at:])):
            said.update(scales().get(scale.adjective, ()) if isinstance(scale, Scale) else ())
    return any(
        unit_named(each.unit or each.label.split()[-1]) == "m"
        and said & s.world.words(entity.name, each.name)
        for entity in s.world.schema.types
        for each in entity.attributes
        if each.kind == "number" and each.label
    )


def _lengths_of_time(s: Sentence, start: int) -> Found:
    """ "3:05" is a number of seconds, where a column was read so."""
    tokens = s.mentions.tokens
    for end in (x for x in (start + 3, start + 5) if x <= len(tokens)):
        span = s.mentions.span(start, end)
        text = s.question[slice(*span)]
        seconds = seconds_in(text) if ":" in text else None
        types = s.world.schema.types if seconds else ()
        figures = (t.by_name.get(figure_of(name)) for t in types for name in t.by_name)
        if any(each and each.unit == "seconds" for each in figures):
            yield "NUMBER", end, Candidate(Value(text, span, seconds, "second"))


def _periods(s: Sentence, start: int) -> Found:
    tokens = s.mentions.tokens
    for end, period in _also_quoted(partial(periods, today=s.today), tokens, start):
        if period.yearless and period.grain == "month" and _beside_a_month_column(s, start):
            continue
        last = s.words[start] in listed("grammar", "latest:+") and s.follows_article(start)
        if last and period.relative and period.grain == "day" and end == start + 2:
            continue  # "the last day" is the data's, and not yesterday
        yearless = period.yearless or (period.relative and is_month(s.words[end - 1]))
        if yearless and (past := _long_past(s)):
            ends = (date(year, 12, 31) for year in range(past[0].year, past[1].year + 1))
            each = (y for x in ends for y in _also_quoted(partial(periods, today=x), tokens, start))
            held = [x for to, x in each if to == end and x.first <= past[1] and x.last >= past[0]]
            if len(held) != 1:
                continue
            period = held[0]
        span = s.mentions.span(start, end)
        marks: list[Mark] = [Taken(span, f"the period {period.first} to {period.last}")]
        marks += [Applied("today")] if period.relative else []
        value = Value(tokens[start].text, span, period=period)
        yield "DATE", end, Candidate(value, costs.MENTION, tuple(marks))


def _long_past(s: Sentence) -> tuple[date, date] | None:
    """The first and last day of a lone sheet, if it ended years ago and the question has no year.

    "In May" is then not last May.
    """
    sheet = lone_sheet(s.world)
    if sheet is None or any(map(is_year, s.words)):
        return None
    dated = (x.name for x in sheet.attributes if x.kind.startswith("date"))
    ends = [x for name in dated for x in s.world.lookup.extent(sheet.name, name) or ()]
    days = [day_of(each) for each in ends if isinstance(each, date)]
    return (min(days), max(days)) if days and max(days).year < s.today.year - _STALE else None


def _beside_a_month_column(s: Sentence, start: int) -> bool:
    """Where one month of a question is a column, another that the sheet lacks is no date."""
    columns = {
        at
        for at, word in enumerate(s.words)
        if is_month(word)
        for _, senses in s.world.lexicon.find([word])
        if any(x.sense.kind == "attribute" and is_month(x.sense.name.lower()) for x in senses)
    }
    return bool(columns) and is_month(s.words[start]) and start not in columns


def _figures(s: Sentence, start: int) -> Found:
    return figures(s.world, s.question, s.mentions, start, s.today)


_FINDERS = (
    _figures,
    _quoted_columns,
    _word_classes,
    _exactly,
    _of_two,
    _schema_words,
    _ages,
    _ordinals,
    _units,
    _numbers,
    _lengths_of_time,
    _periods,
)


def _is_initials(question: str, token: Token) -> bool:
    return len(token.text) > 1 and token.text.isupper() and not question.isupper()


def _asks(world: World, tokens: list[Token], start: int, end: int) -> bool:
    """Whether "name" or "report" is the verb that opens a request here, and not a column."""
    word = tokens[start].word
    if end > start + 1 or (word not in world.lexicon.vocabulary and word not in nouns("name")):
        return True
    before = [token.word for token in tokens[max(start - 1, 0) : start]]
    after = [token.word for token in tokens[end : end + 1]]
    article = start > 0 and tokens[start].start - tokens[start - 1].end > 2
    return (
        before in ([], ["."], [","], ["you"], ["to"])
        and not article
        and after not in ([","], ["and"], ["of"])
    )


def _also_quoted(
    find: Callable[[Sequence[Token], int], Iterable[tuple[int, T]]], tokens: list[Token], start: int
) -> Iterable[tuple[int, T]]:
    inner = tokenize(tokens[start].text) if tokens[start].kind == "quoted" else []
    if not inner:
        return find(tokens, start)
    return [(start + 1, value) for end, value in find(inner, 0) if end == len(inner)]
