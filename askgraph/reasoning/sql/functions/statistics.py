"""Percentiles, spreads and correlations of each group. SQL does the counting and adding, and the
last few operations are those that every engine shares."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from askgraph.reasoning.algebra import statistics
from askgraph.reasoning.algebra.arithmetic import Number
from askgraph.reasoning.algebra.plan import Percentile
from askgraph.reasoning.algebra.statistics import SPREADS, Moments
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, plain
from askgraph.reasoning.sql.statements.numbers import Numbers
from askgraph.reasoning.sql.statements.terms import Term, literal, read_all


def is_statistic(function: object) -> bool:
    return isinstance(function, Percentile) or function in SPREADS


def of_groups(
    function: Percentile | str, frame: Frame, group: Term, values: Sequence[Term], numbers: Numbers
) -> dict[int, Number]:
    """The statistic of each group that has one, by the group's number."""
    for value in values:
        frame.keep(value.present)
    in_sql = not numbers.in_python and all(value.form == "number" for value in values)
    if isinstance(function, Percentile):
        if in_sql:
            return _percentiles(function.percent, frame, group, values[0], numbers)
        return {
            key: statistics.percentile(function.percent, [(row[0], n) for row, n in tally])
            for key, tally in _tallies(frame, group, values).items()
        }
    if in_sql:
        sums = _moments(frame, group, values, numbers)
    else:
        sums = {key: statistics.moments(x) for key, x in _tallies(frame, group, values).items()}
    found = {key: SPREADS[function](each) for key, each in sums.items()}
    return {key: number for key, number in found.items() if number is not None}


def _tallies(frame: Frame, group: Term, values: Sequence[Term]) -> dict[int, list[Any]]:
    columns = [group.key, *(part for value in values for part in value.parts)]
    places = [sql.integer(place + 1) for place in range(len(columns))]
    tallies = defaultdict(list)
    for key, *cells, times in frame.session.fetch(
        frame.select([*columns, sql.count_rows()], places)
    ):
        frame.session.check_time()
        tallies[key].append((read_all(values, cells), times))
    return tallies


def _moments(
    frame: Frame, group: Term, values: Sequence[Term], numbers: Numbers
) -> dict[int, Moments]:
    x, y = values[0], values[-1]
    products = (numbers.calculate("*", pair, frame) for pair in ((x, x), (y, y), (x, y)))
    sums = [sql.call("sum", term.key) for term in (x, y, *products)]
    query = frame.select([group.key, sql.count_rows(), *sums], [sql.integer(1)])
    return {key: Moments(*map(Fraction, cells)) for key, *cells in frame.session.fetch(query)}


def _percentiles(
    percent: Decimal, frame: Frame, group: Term, value: Term, numbers: Numbers
) -> dict[int, Number]:
    """Fetches just the one or two distinct values that lie at each group's place."""
    session = frame.session
    counted = frame.relation([plain(sql.count_rows())], by=[group, value])
    tally, (group, value, times) = counted.open(session)
    running = [
        plain(sql.cast(sql.window("sum", [group.key], order, times.key), "BIGINT"))
        for order in ([sql.ordered(value.key)], ())
    ]
    ranked, terms = tally.relation([group, value, times, *running]).open(session)
    _, _, times, passed, size = terms

    def less(term: Term, other: Term) -> Term:
        return numbers.calculate("-", (term, other), ranked)

    # A value's places run from `passed - times` to `passed - 1`. One must be within 1 of `place`.
    one, share = literal(Decimal(1)), literal(percent.scaleb(-2))
    place = numbers.calculate("*", (less(size, one), share), ranked)
    ranked.keep(numbers.compare(passed, ">", place, ranked))
    ranked.keep(numbers.compare(less(less(passed, times), one), "<", place, ranked))
    ends: dict[tuple[int, int], list[Number]] = defaultdict(list)
    for key, number, _, _, count in session.fetch(ranked.select([term.key for term in terms])):
        ends[key, count].append(Decimal(number))
    return {
        key: statistics.between(min(found), max(found), statistics.place_of(percent, count))
        for (key, count), found in ends.items()
    }
