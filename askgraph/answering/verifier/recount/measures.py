"""The clock, units and statistics, written apart from those of the engines."""

from collections.abc import Callable
from datetime import date, datetime
from decimal import Context
from fractions import Fraction
from math import floor
from typing import Any

from askgraph.answering.verifier.recount import sums
from askgraph.answering.verifier.recount.series import compound
from askgraph.answering.verifier.recount.sums import DIGITS, FUNCTIONS, Placed, rounded
from askgraph.english.folding import fold
from askgraph.reasoning.algebra.clock import CYCLES
from askgraph.reasoning.algebra.conversion import DIMENSION_OF, DIMENSIONS
from askgraph.reasoning.algebra.plan import Function, Percentile

_ROOTS = Context(prec=4 * DIGITS)


def _named(cycle: str, place: int | None) -> Placed | None:
    if place is None:
        return None
    name = Placed(CYCLES[cycle].names[place])
    name.place = place
    return name


def _minutes(moment: date | str) -> int | None:
    """Since midnight."""
    if not isinstance(moment, str):
        return moment.hour * 60 + moment.minute if isinstance(moment, datetime) else 0
    text = fold(moment)
    hours, _, rest = text.partition(":")
    digits = hours + rest[:2]
    if not (digits.isascii() and digits.isdigit() and 0 < len(hours) <= 2 <= len(rest)):
        return None
    if int(hours) > 23 or int(rest[:2]) > 59:
        return None
    minutes = int(hours) * 60 + int(rest[:2])
    return minutes % 720 + 720 * (text[-2] == "p") if text[-2:] in ("am", "pm") else minutes


def _of_minutes(read: Callable[[int], Any]) -> Callable[[date | str], Any]:
    return lambda moment: None if (minutes := _minutes(moment)) is None else read(minutes)


def _instant(moment: date) -> Fraction:
    seconds = Fraction(moment.toordinal() * 86_400 + (_minutes(moment) or 0) * 60)
    if isinstance(moment, datetime):
        seconds += moment.second + Fraction(moment.microsecond, 10**6)
    return seconds


def _month(day: date) -> int:
    return day.year * 12 + day.month - 1


def _size(unit: str) -> Fraction:
    return Fraction(DIMENSIONS[DIMENSION_OF[unit]][unit])


# None is a blank.
OPERATORS: dict[str, Callable[..., Any]] = sums.OPERATORS | {
    "compound": compound,
    "hour": _of_minutes(lambda minutes: Fraction(minutes // 60)),
    "minute": _of_minutes(lambda minutes: Fraction(minutes % 60)),
    "part_of_day": _of_minutes(lambda minutes: _named("part_of_day", minutes // 360)),
    "part_of_week": lambda a: _named("part_of_week", a.weekday() // 5),
    "day_of_month": lambda a: Fraction(a.day),
    "month_of_year": lambda a: _named("month_of_year", a.month - 1),
    "quarter_of_year": lambda a: Fraction((a.month - 1) // 3 + 1),
    "fiscal_year": lambda a, first: Fraction((_month(a) + (13 - first) % 12) // 12),
    "fiscal_quarter": lambda a, first: Fraction((_month(a) + 13 - first) % 12 // 3 + 1),
    "seconds": lambda a, b: _instant(b) - _instant(a),
    "months": lambda a, b: Fraction((100 * (_month(b) - _month(a)) + b.day - a.day) // 100),
    "band": lambda a, width: a - a % width,
    "convert": lambda a, source, target: a * _size(source) / _size(target),
}


def _root(square: Fraction) -> Fraction:
    return rounded(Fraction(_ROOTS.sqrt(_ROOTS.divide(square.numerator, square.denominator))))


def _covariance(xs: list[Fraction], ys: list[Fraction]) -> Fraction:
    mean_x, mean_y = FUNCTIONS["average"](xs), FUNCTIONS["average"](ys)
    products = [(x - mean_x) * (y - mean_y) for x, y in zip(xs, ys, strict=True)]
    return Fraction(FUNCTIONS["sum"](products), len(xs) - 1)


def statistic(function: Function, values: list[Any]) -> Any:
    """Of at least one value. A correlation's values are pairs."""
    if isinstance(function, Percentile):
        ranked, place = sorted(values), Fraction(function.percent) * (len(values) - 1) / 100
        low, high = ranked[floor(place)], ranked[-floor(-place)]
        return low * (1 - place % 1) + high * (place % 1)
    if function in FUNCTIONS:
        return FUNCTIONS[function](values)
    if len(values) < 2:
        return None
    if function != "correlation":
        variance = _covariance(values, values)
        return variance if function == "variance" else _root(variance)
    xs, ys = map(list, zip(*values, strict=True))
    together, apart = _covariance(xs, ys), _covariance(xs, xs) * _covariance(ys, ys)
    return _root(together**2 / apart) * (-1 if together < 0 else 1) if apart else None
