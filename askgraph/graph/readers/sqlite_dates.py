"""SQLite has no type for dates: they are text, Julian days, or a count of time since 1970."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

Speller = Callable[[float], str]

_EPOCH = datetime(1970, 1, 1)
_JULIAN_EPOCH = 2440587.5
_JULIAN = (2_086_302, 2_816_788)  # the years 1000 to 3000
_SECONDS = (10**7, 10**10)  # 1970 to 2286; its multiples are the ranges of finer units
_LIKELY = (6 * 10**8, 4 * 10**9)  # 1989 to 2096
_PACKED = {8: "%Y%m%d", 14: "%Y%m%d%H%M%S"}


def moments(lowest: float, highest: float, declared: bool) -> tuple[Speller, str] | None:
    """How to spell the numbers of a column of dates, and what they are taken for.

    Where only the column's name says that they are dates, all must be likely ones.
    """
    if _JULIAN[0] <= lowest <= highest < _JULIAN[1] and (declared or lowest > 2_415_020):
        return _julian, "Julian days"
    if all(_packed(each) != repr(each) for each in (lowest, highest)):
        return _packed, "dates written as digits"
    for unit, size in (("", 1), ("milli", 10**3), ("micro", 10**6), ("nano", 10**9)):
        least, most = (each * size for each in (_SECONDS if declared else _LIKELY))
        reach = max(-lowest, highest) if declared else lowest
        if least <= reach and max(-lowest, highest) < most:
            return partial(_counted, size), f"{unit}seconds since 1970, in UTC"
    return None


def _julian(days: float) -> str:
    # A double holds a Julian day to some 40 microseconds, and SQLite counts in milliseconds.
    moment = _EPOCH + timedelta(milliseconds=round((days - _JULIAN_EPOCH) * 86_400_000))
    return moment.isoformat(" ")


def _counted(size: int, count: float) -> str:
    return (_EPOCH + timedelta(microseconds=round(count * 10**6) // size)).isoformat(" ")


def _packed(number: float) -> str:
    digits = repr(number)
    try:
        moment = datetime.strptime(digits, _PACKED[len(digits)])
    except (KeyError, ValueError):
        return digits
    return moment.isoformat(" ") if 1800 < moment.year < 2200 else digits
