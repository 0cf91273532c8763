"""What a window means: from each group's value to its result. The engines share this."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import date
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from itertools import accumulate
from math import floor
from typing import Any, NamedTuple

from askgraph.reasoning.algebra import arithmetic
from askgraph.reasoning.algebra.arithmetic import ZERO, Number
from askgraph.reasoning.algebra.plan import Window

TIMELESS = ("total", "rank")
_WORKING = Context(prec=80, Emax=MAX_EMAX, Emin=MIN_EMIN)
_SHOWN = Context(prec=28, Emax=MAX_EMAX, Emin=MIN_EMIN)
_MOST_DIGITS = 1000  # of a compound rate, in either direction


class Point(NamedTuple):
    """One group."""

    id: int
    others: Hashable  # its keys, but for the one that the window runs along
    key: Any
    value: Any


def is_ordered(kind: str | None, period: str | None) -> bool:
    """Whether keys of this kind lie a countable number of periods apart."""
    return kind in ("number", "date") or period in ("quarter", "month")


def compound(first: Number, last: Number, periods: Number) -> Decimal | None:
    """Blank unless all three are positive."""
    if min(Fraction(first), Fraction(last), Fraction(periods)) <= 0:
        return None
    ratio, power = (
        _WORKING.divide(each.numerator, each.denominator)
        for each in (Fraction(last) / Fraction(first), 1 / Fraction(periods))
    )
    if _WORKING.abs(_WORKING.multiply(_WORKING.log10(ratio), power)) > _MOST_DIGITS:
        return None
    return _SHOWN.multiply(_WORKING.subtract(_WORKING.power(ratio, power), 1), 100)


def results(window: Window, period: str | None, points: Sequence[Point]) -> dict[int, Number]:
    """By the id of each group that has one. `period` is that of the keys, if they are periods."""
    timeless = window.function in TIMELESS
    lines: dict[Hashable, list[Point]] = defaultdict(list)
    for point in points:
        if timeless:
            lines[point.others].append(point)
        elif point.key is not None:
            lines[point.others].append(point._replace(key=_position(point.key, period)))
    if timeless:
        return dict(each for line in lines.values() for each in _among(window, line))
    start = min((point.key for line in lines.values() for point in line), default=0)
    found: dict[int, Number] = {}
    for line in lines.values():
        line.sort(key=lambda point: point.key)
        if window.gaps == "skipped":
            filled = (point for point in line if point.value is not None)
            line = [point._replace(key=place) for place, point in enumerate(filled)]
        found.update(_along(window, line, start))
    return found


def _position(key: Any, period: str | None) -> int | Fraction:
    if isinstance(key, date):
        return key.toordinal() // 7 if period == "week" else key.toordinal()
    if isinstance(key, str):
        year, number = map(int, key.replace("Q", "").split("-"))
        return year * (4 if period == "quarter" else 12) + number
    return Fraction(key)


def _among(window: Window, line: list[Point]) -> Iterator[tuple[int, Number]]:
    values = sorted(point.value for point in line if point.value is not None)
    if window.function == "total" and values:
        whole = arithmetic.total(values)
        yield from ((point.id, whole) for point in line)
    elif window.function == "rank":
        for point in line:
            if point.value is not None:
                yield point.id, Decimal(len(values) - bisect_right(values, point.value) + 1)


def _along(window: Window, line: list[Point], start: Any) -> Iterator[tuple[int, Number]]:
    if window.function == "streak":
        runs: dict[Any, int] = {}
        for point in line:
            runs[point.key] = runs.get(point.key - 1, 0) + 1 if point.value else 0
            yield point.id, Decimal(runs[point.key])
    elif window.function == "previous":
        values = {point.key: point.value for point in line}
        for point in line:
            then = point.key - window.span
            value = values.get(then, ZERO if window.gaps == "zero" and then >= start else None)
            if value is not None:
                yield point.id, value
    else:
        yield from _spanned(window, line, start)


def _spanned(window: Window, line: list[Point], start: Any) -> Iterator[tuple[int, Number]]:
    keys, values = [point.key for point in line], [point.value for point in line]
    added: list[Number] = [ZERO, *(x or ZERO for x in values)]
    totals = list(accumulate(added, arithmetic.add))
    counts = list(accumulate((x is not None for x in values), initial=0))
    best, extreme = None, max if window.function == "maximum" else min
    for end, point in enumerate(line, 1):
        first = bisect_right(keys, point.key - window.span) if window.span else 0
        empty = 0
        if window.gaps == "zero":
            elapsed = floor(point.key - start) + 1
            empty = max(0, min(window.span or elapsed, elapsed) - (end - first))
        count = counts[end] - counts[first] + empty
        if window.function == "count":
            yield point.id, Decimal(count)
        elif count and window.function in ("sum", "average"):
            total = arithmetic.subtract(totals[end], totals[first])
            yield point.id, total if window.function == "sum" else Fraction(total) / count
        elif count:
            read = values[first:end] if window.span else [best, point.value]
            best = extreme([x for x in read if x is not None] + [ZERO] * bool(empty))
            yield point.id, best
