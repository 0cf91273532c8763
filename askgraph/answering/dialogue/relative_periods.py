"""Spells out a follow-up's period where it depends on the earlier one: "March", "a year before"."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from askgraph.english.inflection import singular
from askgraph.router.parser.typed import Typed
from askgraph.router.text.numerals import small
from askgraph.router.text.periods import Period, containing, is_year, moved
from askgraph.router.text.tokens import Span, Token, tokenize
from askgraph.router.understand import Understanding

_GRAINS = ("day", "week", "month", "quarter", "year")
_SAME = "'the? 'same 'period|'time|'day|'week|'month|'quarter"
_DAY = timedelta(days=1)


def periods_at(
    understanding: Understanding, spans: Sequence[Span] | None = None
) -> dict[Span, Period]:
    found = understanding.mentions.found
    dates = (each[0].value for key, each in found.items() if key[0] == "DATE" and each)
    return {x.span: x.period for x in dates if spans is None or x.span in spans}


def spelt_out(question: str, asked: Understanding, earlier: Sequence[Period]) -> str:
    with suppress(ValueError, OverflowError):  # there is no such date
        if len(earlier) == 1 and (shifted := _shifted(question, earlier[0])):
            return shifted
    years = {day.year for period in earlier for day in (period.first, period.last)}
    own = periods_at(asked)
    if len(years) != 1 or not own or not all(each.yearless for each in own.values()):
        return question
    end = max(end for _, end in own)
    return f"{question[:end]} {years.pop()}{question[end:]}"


def _shifted(question: str, period: Period) -> str | None:
    """The follow-up, with the closing words that move the period replaced by where it lands."""
    tokens = [each for each in tokenize(question) if each.kind != "sign"]
    for start, token in enumerate(tokens):
        rest = Typed(question, (token.start, tokens[-1].end))
        same = rest.opens(_SAME)
        words = tokens[start + (3 if token.word == "the" else 2) :] if same else tokens[start:]
        counted = start and tokens[start - 1].kind == "number"
        if words and not counted and (new := _landing(question, words, period, same)):
            return question[: token.start] + _named(new)
    return None


def _landing(question: str, words: Sequence[Token], period: Period, same: bool) -> Period | None:
    said = Typed(question, (words[0].start, words[-1].end))
    if same and len(words) <= 2 and is_year(words[-1].word):
        return _moved(period, "year", int(words[-1].word) - period.first.year)
    if same and said.reads("'of|'in? 'last|'previous 'year"):
        return _moved(period, "year", -1)
    count = small(words[0].word)
    for grain in _GRAINS[_GRAINS.index(period.grain or "year") :]:
        unit = "'year|'season" if grain == "year" else f"'{grain}"
        if said.reads(f"'the 'whole|'full|'entire {unit}") and grain != period.grain:
            return containing(period.first, grain)
        counted = count and len(words) > 2 and singular(words[1].word) == grain
        rest = Typed(question, (words[2].start, words[-1].end)) if counted else said
        for side, step in (("back", -1), ("onward", 1)):
            if counted and rest.reads(side):
                return _moved(period, grain, step * (count or 1))
            before = said.reads(f"'the {side} {unit}")
            if (
                before
                or said.reads(f"'the|'a? {unit} {side}")
                or (same and said.reads(f"'of|'in 'the {unit} {side}"))
            ):
                return _moved(period, grain, step)
    return None


def _moved(period: Period, grain: str, count: int) -> Period:
    first = moved(period.first, grain, count)
    if period.grain:
        return containing(first, period.grain)
    return Period(first, moved(period.last + _DAY, grain, count) - _DAY)


def _named(period: Period) -> str:
    day = period.first
    if period.grain in (None, "week"):
        return f"from {day} to {period.last}"
    if period.grain == "quarter":
        return f"Q{(day.month + 2) // 3} {day.year}"
    return day.isoformat()[: {"year": 4, "month": 7}.get(period.grain or "", 10)]
