"""Statistics of numbers, shared by every engine. They are exact, but for one square root."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor, isqrt
from typing import NamedTuple

from askgraph.reasoning.algebra import arithmetic
from askgraph.reasoning.algebra.arithmetic import Number

_GUARD = 40  # digits of a root that are worked out before it is rounded

Tally = Iterable[tuple[Sequence[Number], int]]  # each row of numbers, and how often it occurs


class Moments(NamedTuple):
    """The sums that a spread or a correlation follows from. `y` is `x` where there is no other."""

    n: Fraction
    x: Fraction
    y: Fraction
    xx: Fraction
    yy: Fraction
    xy: Fraction


def moments(tally: Tally) -> Moments:
    times = arithmetic.multiply
    terms = []
    for numbers, count in tally:
        n, x, y = Decimal(count), numbers[0], numbers[-1]
        nx, ny = times(n, x), times(n, y)
        terms.append((n, nx, ny, times(nx, x), times(ny, y), times(nx, y)))
    return Moments(*(Fraction(arithmetic.total(column)) for column in zip(*terms, strict=True)))


def variance(sums: Moments) -> Fraction | None:
    """The sample's, so one value has none."""
    return (sums.xx - sums.x**2 / sums.n) / (sums.n - 1) if sums.n > 1 else None


def deviation(sums: Moments) -> Decimal | None:
    square = variance(sums)
    return None if square is None else root(square)


def correlation(sums: Moments) -> Decimal | None:
    """Pearson's. There is none where either number never varies."""
    n, x, y, xx, yy, xy = sums
    together, apart = n * xy - x * y, (n * xx - x**2) * (n * yy - y**2)
    if not apart:
        return None
    size = root(together**2 / apart)
    return size.copy_negate() if together < 0 else size


SPREADS = {"variance": variance, "deviation": deviation, "correlation": correlation}


def root(square: Fraction) -> Decimal:
    """The square root, correctly rounded to the digits that a quotient is shown to."""
    places = _GUARD + max(0, square.denominator.bit_length() - square.numerator.bit_length())
    scaled = square * 100**places
    digits = isqrt(floor(scaled))
    # A further digit marks a root that goes on, so that it is not rounded as if it were a half.
    inexact = digits**2 != scaled
    return Decimal(arithmetic.shown(Fraction(10 * digits + inexact, 10 ** (places + 1))))


def place_of(percent: Decimal, count: int) -> Decimal:
    """Where a percentile lies among so many values in order, counted from 0."""
    return arithmetic.as_decimal(Fraction(percent) * (count - 1) / 100)


def between(low: Number, high: Number, place: Decimal) -> Number:
    """The point that lies as far from `low` towards `high` as the place is past a whole number."""
    part = arithmetic.subtract(place, Decimal(floor(place)))
    return arithmetic.add(low, arithmetic.multiply(arithmetic.subtract(high, low), part))


def percentile(percent: Decimal, tally: Iterable[tuple[Number, int]]) -> Number:
    """Interpolated between the two values on either side of its place."""
    ordered = sorted(tally)
    place = place_of(percent, sum(times for _, times in ordered))
    ends, passed = [], 0
    for number, times in ordered:
        ends += [number for at in (floor(place), floor(place) + 1) if 0 <= at - passed < times]
        passed += times
    return between(ends[0], ends[-1], place)


def band(number: Number, width: Number) -> Number:
    """The lower edge of the band that the number lies in."""
    return arithmetic.multiply(Decimal(Fraction(number) // Fraction(width)), width)
