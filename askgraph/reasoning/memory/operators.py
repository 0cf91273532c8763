"""What the operators and aggregate functions mean, on the memory engine's elements."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from askgraph.english.folding import fold
from askgraph.reasoning.algebra import arithmetic, clock, statistics
from askgraph.reasoning.algebra.clock import InCycle
from askgraph.reasoning.algebra.conversion import convert
from askgraph.reasoning.algebra.plan import Function, Group, Percentile
from askgraph.reasoning.algebra.shapes import PERIODS
from askgraph.reasoning.algebra.values import day_of, period_of
from askgraph.reasoning.algebra.windows import compound

# A graph node, a `Bucket` or a value. Plans are well typed, so one set never mixes them.
Element = Any
Elements = tuple[Element, ...]

_fold = lru_cache(maxsize=1 << 11, typed=True)(fold)


@dataclass(frozen=True, eq=False)
class Bucket:
    """One group."""

    keys: tuple[Element | None, ...]
    members: Elements
    place: int  # among the groups, in key order
    grouping: Group | None = None  # the node that made it


def identity(element: Element) -> Element:
    """What an element is compared by."""
    return _fold(element) if isinstance(element, str) else element


def position(element: Element) -> Any:
    """What an element is ordered by."""
    if isinstance(element, str):
        return element.place if isinstance(element, InCycle) else _fold(element)
    return element.place if isinstance(element, Bucket) else element


def blanks_last(keys: Sequence[Element | None]) -> list[tuple[bool, Any]]:
    return [(key is None, position(key)) for key in keys]


def as_set(elements: Sequence[Element]) -> Elements:
    """Each element once, in key order."""
    if len(elements) < 2:
        return tuple(elements)
    if isinstance(elements[0], str):
        spellings = {_fold(text): text for text in sorted(set(elements), reverse=True)}
        return tuple(sorted(spellings.values(), key=position))
    return tuple(sorted(set(elements), key=position if isinstance(elements[0], Bucket) else None))


def is_timed_against_day(left: Element, right: Element) -> bool:
    return isinstance(left, date) and isinstance(left, datetime) != isinstance(right, datetime)


def _aligned(test: Callable[[Any, Any], bool]) -> Callable[[Element, Element], bool]:
    def holds(left: Element, right: Element) -> bool:
        if isinstance(left, str):
            return test(_fold(left), _fold(right))
        if type(left) is not type(right) and is_timed_against_day(left, right):
            return test(day_of(left), day_of(right))
        return test(left, right)

    return holds


_at_most = _aligned(operator.le)

TESTS: dict[str, Callable[..., bool]] = {
    "=": _aligned(operator.eq),
    "!=": _aligned(operator.ne),
    "<": _aligned(operator.lt),
    "<=": _at_most,
    ">": _aligned(operator.gt),
    ">=": _aligned(operator.ge),
    "between": lambda value, low, high: _at_most(low, value) and _at_most(value, high),
    "contains": _aligned(operator.contains),
    "starts_with": _aligned(str.startswith),
    "ends_with": _aligned(str.endswith),
}

# None stands for a blank result.
CALCULATIONS: dict[str, Callable[..., Element | None]] = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
    "abs": arithmetic.absolute,
    "percent": arithmetic.percent,
    "growth": arithmetic.growth,
    "days": lambda start, end: Decimal((day_of(end) - day_of(start)).days),
    "years": lambda start, end: Decimal(
        end.year - start.year - ((end.month, end.day) < (start.month, start.day))
    ),
    **{period: partial(period_of, period) for period in PERIODS},
    **clock.OPERATIONS,
    "band": statistics.band,
    "convert": convert,
    "compound": compound,
}

# Each is given at least one value.
FUNCTIONS: dict[str, Callable[[Sequence[Element]], Element]] = {
    "sum": arithmetic.total,
    "average": arithmetic.average,
    "median": arithmetic.median,
    "minimum": lambda values: min(values, key=position),
    "maximum": lambda values: max(values, key=position),
}


def aggregated(function: Function, values: Sequence[Element]) -> Element | None:
    """Of at least one value. A correlation's values are pairs."""
    if isinstance(function, Percentile):
        return statistics.percentile(function.percent, Counter(values).items())
    if function not in statistics.SPREADS:
        return FUNCTIONS[function](values)
    rows = values if function == "correlation" else [(value,) for value in values]
    return statistics.SPREADS[function](statistics.moments(Counter(rows).items()))
