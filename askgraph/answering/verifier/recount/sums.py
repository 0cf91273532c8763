"""Operators, aggregate functions and rounding, written apart from those of the engines."""

import operator
from collections.abc import Callable, Iterable
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from askgraph.english.folding import fold

DIGITS = 28  # of a quotient as it is shown
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Row(NamedTuple):
    type: str
    id: int


class Bunch(NamedTuple):
    """One group. Its place among the groups orders it and tells it from the others."""

    place: int
    keys: tuple[Any, ...]
    members: list[Any]
    grouping: Any = None  # the node that made it


class DayName(str):
    """Text that is ordered from Monday."""


class Placed(str):
    """Text that is ordered by its place among the names that it is one of."""

    place: int


def same(element: Any) -> Any:
    """Equal for two elements that count as one."""
    if isinstance(element, Bunch):
        return element.place
    return fold(element) if isinstance(element, str) else element


def order(element: Any) -> tuple[bool, Any]:
    """Sorts elements of one kind, with blanks last."""
    rank = _DAYS.index(element) if isinstance(element, DayName) else same(element)
    return element is None, element.place if isinstance(element, Placed) else rank


def distinct(elements: Iterable[Any]) -> list[Any]:
    return sorted({same(each): each for each in elements}.values(), key=order)


def _day(moment: date) -> date:
    return date(moment.year, moment.month, moment.day)


def holds(test: str, value: Any, *others: Any) -> bool:
    if test == "between":
        return holds(">=", value, others[0]) and holds("<=", value, others[1])
    (other,) = others
    if isinstance(value, datetime) != isinstance(other, datetime):
        value, other = _day(value), _day(other)
    return TESTS[test](same(value), same(other))


TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge, "contains": operator.contains,
    "starts_with": str.startswith, "ends_with": str.endswith,
}  # fmt: skip


def _stamp(moment: date) -> int:
    return moment.year * 10_000 + moment.month * 100 + moment.day


# None is a blank.
OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else None,
    "abs": abs,
    "percent": lambda a, b: 100 * a / b if b else None,
    "growth": lambda a, b: 100 * (b - a) / abs(a) if a else None,
    "days": lambda a, b: Fraction(b.toordinal() - a.toordinal()),
    "years": lambda a, b: Fraction((_stamp(b) - _stamp(a)) // 10_000),
    "year": lambda a: Fraction(a.year),
    "quarter": lambda a: f"{a.year:04}-Q{(a.month - 1) // 3 + 1}",
    "month": lambda a: a.isoformat()[:7],
    "week": lambda a: date.fromordinal(a.toordinal() - a.weekday()),
    "day": _day,
    "weekday": lambda a: DayName(_DAYS[a.weekday()]),
}


def _total(values: list[Fraction]) -> Fraction:
    # By halves, so that unlike denominators meet as late as they can.
    half = len(values) // 2
    return _total(values[:half]) + _total(values[half:]) if half else values[0]


def _median(values: list[Fraction]) -> Fraction:
    ranked = sorted(values)
    return (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2


FUNCTIONS: dict[str, Callable[[list[Any]], Any]] = {
    "sum": _total,
    "average": lambda values: _total(values) / len(values),
    "median": _median,
    "minimum": lambda values: min(values, key=order),
    "maximum": lambda values: max(values, key=order),
}


def rounded(number: Fraction) -> Fraction:
    """To `DIGITS` significant digits, half to even."""
    if not number:
        return number
    bits = number.numerator.bit_length() - number.denominator.bit_length()
    power = bits * 30_103 // 100_000 - 2
    while abs(number) >= Fraction(10) ** (power + 1):
        power += 1
    return round(number, DIGITS - 1 - power)


def written(number: Fraction) -> Decimal:
    """In full if its digits end, and otherwise rounded."""
    places = number.denominator.bit_length()
    if pow(10, places, number.denominator):
        return written(rounded(number))
    sign, digits, _ = Decimal(int(number * 10**places)).as_tuple()
    return Decimal((sign, digits, -places))
