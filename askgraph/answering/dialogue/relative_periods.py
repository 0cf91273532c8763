"""Spells out a follow-up's period where it depends on the earlier one: "March", "a year before"."""

from collections.abc import Sequence
from contextlib import suppress

from askgraph.router.parser.typed import Typed
from askgraph.router.text.periods import Period, containing, moved
from askgraph.router.text.tokens import Span, tokenize
from askgraph.router.understand import Understanding

_GRAINS = ("day", "week", "month", "quarter", "year")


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
    tokens = [each for each in tokenize(question) if each.kind != "sign"]
    for start, token in enumerate(tokens):
        rest = Typed(question, (token.start, tokens[-1].end))
        for grain in _GRAINS[_GRAINS.index(period.grain) :] if period.grain in _GRAINS else ():
            for side, step in (("back", -1), ("onward", 1)):
                word = "'year|'season" if grain == "year" else f"'{grain}"
                if rest.reads(f"'the|'a|'one? {word} {side}") or rest.reads(f"'the {side} {word}"):
                    new = containing(moved(period.first, grain, step), period.grain or grain)
                    counted = start and tokens[start - 1].kind == "number"
                    return None if counted else _before(question, token.start) + _named(new)
        if (
            rest.opens("'the? 'same 'period|day|month|quarter 'in|'of|'for")
            and period.grain in _GRAINS
        ):
            year = tokens[-1].text
            if (
                len(rest.words) <= 5
                and len(year) == 4
                and year.isdecimal()
                and tokens[-2].word in ("in", "of", "for")
            ):
                first = period.first.replace(year=int(year))
                return question[: token.start] + _named(containing(first, period.grain or ""))
    return None


def _before(question: str, end: int) -> str:
    """What comes before, less a "same month" that the shift says anyway."""
    lead = Typed(question, (0, end))
    return "" if lead.reads("cue? 'the? 'same 'period|day|month|quarter") else question[:end]


def _named(period: Period) -> str:
    day = period.first
    if period.grain == "week":
        return f"from {day} to {period.last}"
    if period.grain == "quarter":
        return f"Q{(day.month + 2) // 3} {day.year}"
    return day.isoformat()[: {"year": 4, "month": 7}.get(period.grain or "", 10)]
