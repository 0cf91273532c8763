"""Fiscal periods as people write them: FY2025, fiscal Q1 2025, last financial year, FY 2024/25."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from askgraph.english.lists import listed
from askgraph.router.text.numerals import ordinal
from askgraph.router.text.periods import Period, moved

_YEAR = r"(?P<year>(?:19|20)?\d\d)(?: [/-] (?P<end>(?:19|20)?\d\d))?"
_PART = r"(?P<kind>[qh])(?P<part>[1-4])"
_SHIFT = r"(?P<shift>this|current|last|previous|prior|next)"
_FORMS = [
    re.compile(form + "$")
    for form in (
        rf"@ (?:year )?{_YEAR}(?: {_PART})?",
        rf"@ {_PART} (?:of )?(?:@ )?{_YEAR}",
        rf"{_PART} (?:of )?@ (?:year )?{_YEAR}",
        rf"{_YEAR} @(?: year)?",
        rf"(?:{_PART} (?:of )?)?{_SHIFT} @(?: (?P<grain>year|quarter))?",
        r"(?:this )?(?:@ (?:ytd|year to date)|fytd)(?P<so_far>)",
    )
]
_SHIFTS = {"this": 0, "current": 0, "next": 1}
_LONGEST = 8  # words


class Fiscal(NamedTuple):
    month: int  # the first
    named_for_start: bool = False

    def start(self, year: int) -> date:
        return date(year - (self.month > 1 and not self.named_for_start), self.month, 1)

    def containing(self, day: date) -> date:
        return date(day.year - (day.month < self.month), self.month, 1)


def fiscal_periods(
    words: Sequence[str], fiscal: Fiscal, today: date
) -> Iterator[tuple[int, Period]]:
    """Each that the words open with, and how many of them it takes."""
    if not any(word.startswith(tuple(listed("grammar", "fiscal"))) for word in words[:_LONGEST]):
        return
    for length in range(1, min(len(words), _LONGEST) + 1):
        text = _spelt(words[:length])
        for found in filter(None, (form.match(text) for form in _FORMS)):
            if period := _period(found.groupdict(), fiscal, today):
                yield length, period


def _spelt(words: Sequence[str]) -> str:
    """With "@" for each word that means fiscal, and "q1" for "first quarter"."""
    text = " ".join("@" if word in listed("grammar", "fiscal") else word for word in words)
    text = re.sub(r"\bfy(?=\d)", "@ ", text).replace("@ year ending ", "@ ")
    return re.sub(
        r"(\w+) (quarter|half)\b", lambda x: f"{x[2][0]}{n}" if (n := ordinal(x[1])) else x[0], text
    )


def _period(said: dict[str, str | None], fiscal: Fiscal, today: date) -> Period | None:
    months, current = 12, fiscal.containing(today)
    if "so_far" in said:
        return Period(current, today, relative=True)
    if shift := said.get("shift"):
        if said["grain"] == "quarter":
            months, current = 3, moved(current, "month", (today.month - fiscal.month) % 12 // 3 * 3)
        first = moved(current, "month", months * _SHIFTS.get(shift, -1))
    else:
        year = int(said["year"] or 0)
        year += 2000 * (year < 100)
        if said["end"] and (fiscal.month == 1 or int(said["end"]) % 100 != (year + 1) % 100):
            return None
        first = date(year, fiscal.month, 1) if said["end"] else fiscal.start(year)
    if said.get("part"):
        length, place = 3 if said["kind"] == "q" else 6, int(said["part"] or 0) - 1
        if length * place >= months or months < 12:
            return None
        months, first = length, moved(first, "month", length * place)
    return Period(first, moved(first, "month", months) - timedelta(1), relative=bool(shift))
