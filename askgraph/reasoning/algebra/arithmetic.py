"""Exact arithmetic, shared by every engine. A quotient stays a fraction until it is shown."""

from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import reduce
from typing import cast

Number = Decimal | Fraction

ZERO = Decimal(0)
_HALF = Decimal("0.5")
_HUNDRED = Decimal(100)
# Explicit contexts, because the thread's own belongs to the host program and rounds at 28 digits.
_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
_QUOTIENT = Context(prec=28, rounding=ROUND_HALF_EVEN, Emax=MAX_EMAX, Emin=MIN_EMIN)


def add(left: Number, right: Number) -> Number:
    if isinstance(left, Decimal) and isinstance(right, Decimal):
        return _EXACT.add(left, right)
    return Fraction(left) + Fraction(right)


def subtract(left: Number, right: Number) -> Number:
    if isinstance(left, Decimal) and isinstance(right, Decimal):
        return _EXACT.subtract(left, right)
    return Fraction(left) - Fraction(right)


def multiply(left: Number, right: Number) -> Number:
    if isinstance(left, Decimal) and isinstance(right, Decimal):
        return _EXACT.multiply(left, right)
    return Fraction(left) * Fraction(right)


def divide(left: Number, right: Number) -> Number | None:
    return Fraction(left) / Fraction(right) if right else None


def absolute(number: Number) -> Number:
    return number.copy_abs() if isinstance(number, Decimal) else abs(number)


def percent(part: Number, whole: Number) -> Number | None:
    return divide(multiply(_HUNDRED, part), whole)


def growth(before: Number, after: Number) -> Number | None:
    return percent(subtract(after, before), absolute(before))


def total(numbers: Sequence[Number]) -> Number:
    if Fraction not in set(map(type, numbers)):
        return reduce(_EXACT.add, cast(Sequence[Decimal], numbers), ZERO)
    # Adding fractions one by one carries the whole common denominator through every addition.
    while len(numbers) > 1:
        paired = list(map(add, numbers[::2], numbers[1::2]))
        numbers = [*paired, *numbers[2 * len(paired) :]]
    return numbers[0]


def average(numbers: Sequence[Number]) -> Number:
    return Fraction(total(numbers)) / len(numbers)


def median(numbers: Sequence[Number]) -> Number:
    ordered = sorted(numbers)
    middle = len(ordered) // 2
    if len(ordered) % 2:
        return ordered[middle]
    return multiply(add(ordered[middle - 1], ordered[middle]), _HALF)


def as_decimal(number: Fraction) -> Decimal:
    """A fraction whose denominator has no factor but 2 and 5, exactly."""
    places = number.denominator.bit_length()
    digits = Decimal(number.numerator * 10**places // number.denominator)
    return _EXACT.normalize(_EXACT.scaleb(digits, -places))


def shown(number: Number) -> int | Decimal:
    """A whole number as an int, any other without trailing zeros; a quotient to 28 digits."""
    if isinstance(number, Fraction):
        number = _QUOTIENT.divide(Decimal(number.numerator), Decimal(number.denominator))
    whole = int(number)
    return whole if whole == number else _EXACT.normalize(number)
