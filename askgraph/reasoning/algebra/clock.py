"""The parts of a moment that come round again, such as its hour, and the time between two."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, ClassVar

from askgraph.english.folding import fold

_CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])")
_MICROSECOND = timedelta(microseconds=1)
HOURS_IN_PART = 6


class InCycle(str):
    """Text that sorts in the order of its cycle, and not of the alphabet."""

    names: ClassVar[tuple[str, ...]]

    @classmethod
    def at(cls, place: int) -> "InCycle":
        """Counted from 1."""
        return cls(cls.names[place - 1])

    @property
    def place(self) -> int:
        return self.names.index(self) + 1


class Weekday(InCycle):
    names = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class MonthOfYear(InCycle):
    names = (
        "January", "February", "March", "April", "May", "June",
        "July", "August", "September", "October", "November", "December",
    )  # fmt: skip


class PartOfWeek(InCycle):
    names = ("weekday", "weekend")


class PartOfDay(InCycle):
    """Six hours each, from midnight."""

    names = ("night", "morning", "afternoon", "evening")


CYCLES: dict[str, type[InCycle]] = {
    "weekday": Weekday, "month_of_year": MonthOfYear,
    "part_of_week": PartOfWeek, "part_of_day": PartOfDay,
}  # fmt: skip


def as_moment(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def time_of(moment: date | str) -> time | None:
    """Text has one where it opens as "9:05" or "21:30" do, and may close with AM or PM."""
    if isinstance(moment, date):
        return as_moment(moment).time()
    text = fold(moment)
    if not (found := _CLOCK.match(text)):
        return None
    hour = int(found[1])
    if text.endswith(("am", "pm")):
        hour = hour % 12 + 12 * text.endswith("pm")
    return time(hour, int(found[2]))


def _of_time(read: Callable[[time], Any]) -> Callable[[date | str], Any]:
    return lambda moment: None if (clock := time_of(moment)) is None else read(clock)


def _months_into(day: date, first: Decimal) -> int:
    """Whole months since the year began, where it begins in the month `first`."""
    return (day.month - int(first)) % 12


def _seconds(start: date, end: date) -> Decimal:
    return Decimal(f"{(as_moment(end) - as_moment(start)) // _MICROSECOND}E-6")


def _months(start: date, end: date) -> Decimal:
    return Decimal(12 * (end.year - start.year) + end.month - start.month - (end.day < start.day))


# None stands for a blank result.
OPERATIONS: dict[str, Callable[..., Any]] = {
    "hour": _of_time(lambda clock: Decimal(clock.hour)),
    "minute": _of_time(lambda clock: Decimal(clock.minute)),
    "part_of_day": _of_time(lambda clock: PartOfDay.at(clock.hour // HOURS_IN_PART + 1)),
    "part_of_week": lambda day: PartOfWeek.at(1 + (day.isoweekday() > 5)),
    "day_of_month": lambda day: Decimal(day.day),
    "month_of_year": lambda day: MonthOfYear.at(day.month),
    "quarter_of_year": lambda day: Decimal((day.month + 2) // 3),
    "fiscal_year": lambda day, first: Decimal(day.year + (1 < first <= day.month)),
    "fiscal_quarter": lambda day, first: Decimal(_months_into(day, first) // 3 + 1),
    "seconds": _seconds,
    "months": _months,
}
