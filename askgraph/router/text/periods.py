"""Stretches of time as people write them: 1997, Q3 1997, 15 March 1997, last month, ytd."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from askgraph.english.lists import table
from askgraph.router.text.numerals import ordinal, small, valued
from askgraph.router.text.tokens import Token

_MONTHS = {word: int(month) for word, month in valued("month").items()}
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_GRAINS = ("day", "week", "month", "quarter", "year")
_GRAIN_OF = {word: grain for grain in _GRAINS for word in (grain, f"{grain}s")}
_SHIFTS = {word: int(shift) for word, shift in valued("shift").items()}
_DAYS = {word: int(shift) for word, shift in valued("day").items()}
_TO_DATE = valued("to date")
_WORDS = table("numerals")
_ENDS = _WORDS["end"]
_PART = re.compile(r"([qh])([1-4])")
_DAY = timedelta(days=1)


class Period(NamedTuple):
    first: date
    last: date
    grain: str | None = None  # where it is exactly one day, week, month, quarter or year
    relative: bool = False  # depends on today's date
    yearless: bool = False  # no year was said, so it is the latest such period that has begun
    moment: datetime | None = None  # where a time of day was said


def containing(day: date, grain: str, shift: int = 0) -> Period:
    """The calendar period that holds the day, or the one `shift` periods later."""
    if grain in ("day", "week"):
        length = 7 if grain == "week" else 1
        first = day + _DAY * (shift * length - day.weekday() % length)
        return Period(first, first + _DAY * (length - 1), grain)
    length = _MONTHS_IN[grain]
    month = ((day.year * 12 + day.month - 1) // length + shift) * length
    first, after = (date(each // 12, each % 12 + 1, 1) for each in (month, month + length))
    return Period(first, after - _DAY, grain if grain in _GRAINS else None)


def is_year(word: str) -> bool:
    return _year(word) is not None


def is_month(word: str) -> bool:
    return word in _MONTHS


def in_year(period: Period, year: int) -> Period:
    """A yearless period, moved to the year that a neighbour gives: "March to June 1997"."""
    first, last = period.first, period.last
    with suppress(ValueError):  # 29 February
        first = first.replace(year=year)
        last = last.replace(year=year)
    return containing(first, period.grain) if period.grain else Period(first, max(first, last))


def periods(tokens: Sequence[Token], start: int, today: date) -> list[tuple[int, Period]]:
    """Each period that begins at `start`, with where it ends."""
    places = [at for at in range(start, min(start + 8, len(tokens))) if _counts(tokens, at, start)]
    words = [tokens[at].word for at in places] + [""] * 6
    found = []
    with suppress(ValueError, OverflowError):  # no such date
        if tokens[start].kind == "date":
            found += [(1, period) for period in _in_figures(words[0])]
        else:
            found += _calendar(words, today)
            found += [(n, p._replace(relative=True)) for n, p in _relative(words, today)]
    if words[0] in _ENDS and len(places) > 1 and words[1] not in _ENDS:
        whole = periods(tokens, places[1], today) if _is_bound(tokens, start) else []
        days = [(end, each, each.last if words[0] == "end" else each.first) for end, each in whole]
        return [(end, each._replace(first=day, last=day, grain="day")) for end, each, day in days]
    return [(places[length - 1] + 1, period) for length, period in found]


def _is_bound(tokens: Sequence[Token], start: int) -> bool:
    """Whether "the start of May" is one end of a range. Alone, it is no exact day."""
    return start > 0 and tokens[start - 1].word in _WORDS["bound"]


def _counts(tokens: Sequence[Token], at: int, start: int) -> bool:
    return at == start or tokens[at].word not in (",", "-", *_WORDS["inside a period"])


def _year(word: str) -> int | None:
    return int(word) if re.fullmatch(r"(1[5-9]|2[01])[0-9][0-9]", word) else None


def _in_figures(word: str) -> Iterator[Period]:
    parts = [int(part) for part in re.findall(r"\d+", word)]
    if len(parts) == 2:
        yield containing(date(parts[0], parts[1], 1), "month")
    elif parts[0] > 31:
        day = date(*parts[:3])
        hour, minute, second = [*parts[3:], 0, 0, 0][:3]
        moment = datetime(day.year, day.month, day.day, hour, minute, second)
        yield Period(day, day, "day", moment=moment if len(parts) > 3 else None)
    else:
        for month, number in dict.fromkeys((tuple(parts[:2]), tuple(parts[1::-1]))):
            if month <= 12:
                yield containing(date(parts[2], month, number), "day")


def _within_year(words: list[str]) -> Iterator[tuple[int, str, int, int]]:
    """Length, grain, month and day of a period that any year has."""
    first, second = (ordinal(word) or small(word) for word in words[:2])
    if words[0] in _MONTHS:
        yield 1, "month", _MONTHS[words[0]], 1
        if second and second <= 31:
            yield 2, "day", _MONTHS[words[0]], second
    elif words[1] in _MONTHS and first and first <= 31:
        yield 2, "day", _MONTHS[words[1]], first
    elif part := _PART.fullmatch(words[0]):
        grain = "quarter" if part[1] == "q" else "half"
        yield 1, grain, (int(part[2]) - 1) * _MONTHS_IN[grain] + 1, 1
    elif words[1] in ("quarter", "half") and (place := ordinal(words[0])):
        yield 2, words[1], (place - 1) * _MONTHS_IN[words[1]] + 1, 1


def _calendar(words: list[str], today: date) -> Iterator[tuple[int, Period]]:
    if year := _year(words[0]):
        yield 1, containing(date(year, 1, 1), "year")
        if _PART.fullmatch(words[1]):
            for _, grain, month, _ in _within_year(words[1:]):
                yield 2, containing(date(year, month, 1), grain)
    if words[0] == "year" and (year := _year(words[1])):
        yield 2, containing(date(year, 1, 1), "year")
    if words[0] == "month" and words[1] in _MONTHS:
        named = _calendar(words[1:], today)
        yield from ((length + 1, each) for length, each in named if each.grain == "month")
    if words[0].endswith("0s") and (year := _year(words[0][:-1])):
        spans = (10, 100) if year % 100 == 0 and year < 2000 else (10,)  # "the 1800s" is either
        yield from ((1, _years(year, span)) for span in spans)
    if words[1] in _WORDS["century"] and (place := ordinal(words[0])):
        # Some start it with the year 1900, and some with 1901.
        yield from ((2, _years(100 * (place - 1) + x, 100)) for x in (0, 1))
    if words[0] in ("first", *_WORDS["closing"]) and words[1] in _GRAINS[:-1]:
        for length, whole in _calendar([*words[2:], "", ""], today):
            if whole.grain in _GRAINS[_GRAINS.index(words[1]) + 1 :]:
                yield length + 2, _at_one_end(whole, words[1], words[0] == "first")
    if words[0] in _WORDS["closing"] and words[1] == "half" and (year := _year(words[2])):
        yield 3, containing(date(year, 12, 31), "half")
    yield from _days_of_a_month(words, today)
    for length, grain, month, day in _within_year(words):
        if year := _year(words[length]):
            yield length + 1, containing(date(year, month, day), grain)
        elif words[length] in _SHIFTS and words[length + 1] == "year":
            period = containing(date(today.year + _SHIFTS[words[length]], month, day), grain)
            yield length + 2, period._replace(relative=True)
        else:
            year = today.year - ((month, day) > (today.month, today.day))
            period = containing(date(year, month, day), grain)
            yield length, period._replace(relative=True, yearless=True)


def _days_of_a_month(words: list[str], today: date) -> Iterator[tuple[int, Period]]:
    """ "March 3 to 9" and "3 to 9 March", with or without a year."""
    opens = words[0] in _MONTHS
    month, (first, link, last) = (words[0], words[1:4]) if opens else (words[3], words[:3])
    day = ordinal(first) or small(first)
    if month in _MONTHS and day and link in _WORDS["up to"] and words[4] not in _MONTHS:
        for length, end in _calendar([month, last, *words[4:], "", ""], today):
            if end.grain == "day" and day < end.last.day:
                yield (
                    length + 2,
                    end._replace(first=end.last.replace(day=day), grain=None),
                )


def _years(first: int, count: int) -> Period:
    return Period(date(first, 1, 1), date(first + count - 1, 12, 31))


def _at_one_end(whole: Period, grain: str, first: bool) -> Period:
    """The first week of a month is its first seven days."""
    part = containing(whole.first if first else whole.last, grain)
    if grain == "week":
        start = whole.first if first else whole.last - 6 * _DAY
        part = Period(start, start + 6 * _DAY)
    return part._replace(relative=whole.relative)


def _relative(words: list[str], today: date) -> Iterator[tuple[int, Period]]:
    grains = [_GRAIN_OF.get(word, "") for word in words[:4]]
    if words[0] in _DAYS:
        yield 1, containing(today, "day", _DAYS[words[0]])
    if words[0] in _TO_DATE:
        yield 1, Period(containing(today, _TO_DATE[words[0]]).first, today)
    for at in (0, 1):
        if grains[at] and words[at + 1 : at + 3] == ["to", "date"] and words[:at] in ([], ["this"]):
            yield at + 3, Period(containing(today, grains[at]).first, today)
    if words[:3] == ["so", "far", "this"] and grains[3]:
        yield 4, Period(containing(today, grains[3]).first, today)
    if words[0] == "this" and grains[1] and words[2:4] == ["so", "far"]:
        yield 4, Period(containing(today, grains[1]).first, today)
    if words[0] in _SHIFTS and words[1] in _GRAINS:
        yield 2, containing(today, words[1], _SHIFTS[words[0]])
    if words[0] == "past" and words[1] in _GRAINS:
        yield 2, Period(moved(today, words[1], -1) + _DAY, today)
    if (count := small(words[1])) and grains[2]:
        if words[0] in _WORDS["backward"]:
            yield 3, Period(moved(today, grains[2], -count) + _DAY, today)
        elif words[0] in _WORDS["forward"]:
            yield 3, Period(today, moved(today, grains[2], count))
    if (count := small(words[0])) and grains[1] and words[2] == "ago":
        yield 3, containing(today, grains[1], -count)


def moved(day: date, grain: str, count: int) -> date:
    if grain in ("day", "week"):
        return day + _DAY * count * (7 if grain == "week" else 1)
    month = containing(day, "month", count * _MONTHS_IN[grain])
    return month.first.replace(day=min(day.day, month.last.day))
