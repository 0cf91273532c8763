"""Operators applied to sets: a test holds, and a sum is made, for each choice of one from each."""

from functools import partial, reduce
from itertools import product
from math import prod

from askgraph.reasoning.algebra.plan import Apply
from askgraph.reasoning.memory.operators import (
    CALCULATIONS,
    TESTS,
    Element,
    Elements,
    as_set,
    identity,
    is_timed_against_day,
)
from askgraph.reasoning.memory.readers import Meter, Reader, remembered

_TRUE, _FALSE = (True,), (False,)
_FEW = 8  # up to this many elements, trying each is quicker than indexing them


class Applier:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.identities = remembered(partial(_identities, meter))
        self._extremes = remembered(partial(_extremes, meter))

    def reader(self, plan: Apply, operands: list[Reader]) -> Reader:
        first = operands[0]
        match plan.operator:
            case "and":
                return reduce(_both, operands)
            case "or":
                return reduce(_either, operands)
            case "not":
                return lambda this: _FALSE if True in first(this) else _TRUE
            case "exists":
                return lambda this: _TRUE if first(this) else _FALSE
            case test if test in TESTS:
                return self._test(test, operands)
        calculate = CALCULATIONS[plan.operator]

        def read(this: Element) -> Elements:
            sets = [operand(this) for operand in operands]
            if len(sets) == 2 and len(sets[0]) == 1 == len(sets[1]):  # by far the commonest
                self._meter.spent += 1
                return () if (result := calculate(*sets[0], *sets[1])) is None else (result,)
            self._meter.spend(prod(map(len, sets)))
            results = [calculate(*choice) for choice in product(*sets)]
            return as_set([result for result in results if result is not None])

        return read

    def _test(self, test: str, operands: list[Reader]) -> Reader:
        (left, right, *rest), holds = operands, TESTS[test]

        def between(this: Element) -> Elements:
            values, low, high = sets = [left(this), right(this), rest[0](this)]
            if len(values) == len(low) == len(high) == 1:
                self._meter.spent += 1
                return _TRUE if holds(values[0], low[0], high[0]) else _FALSE
            return _TRUE if self._holds(test, sets) else _FALSE

        def read(this: Element) -> Elements:
            first, second = left(this), right(this)
            if len(first) == 1 == len(second):
                self._meter.spent += 1
                return _TRUE if holds(first[0], second[0]) else _FALSE
            return _TRUE if self._holds(test, [first, second]) else _FALSE

        return between if rest else read

    def _holds(self, test: str, sets: list[Elements]) -> bool:
        choices = prod(map(len, sets))
        if choices > _FEW:
            if test == "=" and not is_timed_against_day(sets[0][0], sets[1][0]):
                fewer, more = sorted(sets, key=len)
                self._meter.spend(len(fewer))
                return not self.identities(more).isdisjoint(map(identity, fewer))
            if test in ("!=", "<", "<=", ">", ">="):
                sets = [self._extremes(each) for each in sets]
                choices = _FEW
        self._meter.spend(choices)
        holds = TESTS[test]
        return any(holds(*choice) for choice in product(*sets))


def _identities(meter: Meter, elements: Elements) -> frozenset[Element]:
    meter.spend(len(elements))
    return frozenset(map(identity, elements))


def _extremes(meter: Meter, elements: Elements) -> Elements:
    meter.spend(len(elements))
    return min(elements, key=identity), max(elements, key=identity)


def _both(first: Reader, second: Reader) -> Reader:
    return lambda this: _TRUE if True in first(this) and True in second(this) else _FALSE


def _either(first: Reader, second: Reader) -> Reader:
    return lambda this: _TRUE if True in first(this) or True in second(this) else _FALSE
