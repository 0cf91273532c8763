"""Windows and compound growth, written apart from those of the engines."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, cast

from askgraph.answering.verifier.recount.sums import FUNCTIONS, Bunch, rounded, same
from askgraph.reasoning.algebra.plan import Aggregate, Apply, Defined, Key, Plan, Window


def compound(first: Fraction, last: Fraction, periods: Fraction) -> Fraction | None:
    if first <= 0 or last <= 0 or periods <= 0:
        return None
    with localcontext(prec=90):
        ratio = last / first
        rate = (Decimal(ratio.numerator) / ratio.denominator).ln()
        rate = rate * periods.denominator / periods.numerator
        if abs(rate / Decimal(10).ln()) > 1000:
            return None
        return rounded(100 * (Fraction(rate.exp()) - 1))


def _is_week(key: Plan | None) -> bool:
    if isinstance(key, Aggregate | Defined):
        return _is_week(key.value if isinstance(key, Aggregate) else key.body)
    return isinstance(key, Apply) and key.operator == "week"


def _number(key: Any, weekly: bool) -> Any:
    """Which period it is, counting from some first one."""
    if isinstance(key, date):
        return Fraction((key - date.min).days, 7 if weekly else 1)
    if isinstance(key, str):
        return int(key[:4]) * 4 + int(key[-1]) if "Q" in key else int(key[:4]) * 12 + int(key[5:])
    return key


class Series:
    """The groups that a window reads. Each result is worked out afresh from their values."""

    def __init__(
        self, window: Window, groups: list[Bunch], values: list[Any],
        spend: Callable[[int], None],
    ) -> None:  # fmt: skip
        self._window, self._spend = window, spend
        self._timeless = window.function in ("total", "rank")
        index = cast(Key, window.along).index
        self._lines: dict[Any, dict[Any, Any]] = {}
        self._where: dict[int, tuple[dict[Any, Any], Any]] = {}
        # Groups come in the order of their keys, so each line does too.
        for group, value in zip(groups, values, strict=True):
            others = tuple(same(key) for at, key in enumerate(group.keys) if at != index)
            line = self._lines.setdefault(others, {})
            weekly = _is_week(group.grouping.keys[index])
            time = group.place if self._timeless else _number(group.keys[index], weekly)
            if window.gaps == "skipped" and time is not None:
                time = None if value is None else len(line)
            if time is not None:
                line[time] = value
                self._where[group.place] = line, time
        self._start = min((time for _, time in self._where.values()), default=0)

    def at(self, group: Bunch) -> Any:
        if group.place not in self._where:
            return None
        (line, now), window = self._where[group.place], self._window
        if window.function == "previous":
            empty = window.gaps == "zero" and now - window.span >= self._start
            return line.get(now - window.span, Fraction(0) if empty else None)
        if window.function == "streak":
            length = 0
            while line.get(now - length):
                length += 1
            self._spend(length)
            return Fraction(length)
        read = self._read(line, now)
        if window.function == "rank":
            return None if line[now] is None else Fraction(1 + sum(x > line[now] for x in read))
        if window.function == "count":
            return Fraction(len(read))
        name = "sum" if window.function == "total" else window.function
        return FUNCTIONS[name](read) if read else None

    def _read(self, line: dict[Any, Any], now: Any) -> list[Any]:
        span = self._window.span
        self._spend(len(line) // 10)
        read = [
            value
            for time, value in line.items()
            if self._timeless or (time <= now and (not span or time > now - span))
        ]
        if self._window.gaps == "zero":
            periods = int(now - self._start) + 1
            empty = (min(periods, span) if span else periods) - len(read)
            self._spend(max(empty, 0))
            read += [Fraction(0)] * empty
        return [value for value in read if value is not None]
