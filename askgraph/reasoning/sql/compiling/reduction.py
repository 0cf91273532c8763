"""Reduces the rows of a frame to a row for each key, with any number of aggregates in one pass."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from askgraph.reasoning.algebra import arithmetic, statistics
from askgraph.reasoning.algebra.arithmetic import ZERO, Number
from askgraph.reasoning.algebra.plan import Percentile
from askgraph.reasoning.sql.functions.statistics import is_statistic, of_groups
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import COUNT_SIZE, Frame, Relation, plain
from askgraph.reasoning.sql.statements.numbers import Numbers, is_quotient, uploaded
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import MAX_WIDTH, Size, Term, big_literal, literal


class Measure(NamedTuple):
    function: str | Percentile  # an aggregate's, or "given" where `value` is an SQL aggregate
    value: Term | None = None
    where: Sql | None = None  # the rows that it reads, if not all
    against: Term | None = None


def reduced(
    frame: Frame,
    by: Sequence[Term],
    measures: Sequence[Measure],
    numbers: Numbers,
    ids: bool = False,
) -> Relation:
    """The keys, then a term for each measure. With `ids`, rows are numbered in key order."""
    slow = {place: each for place, each in enumerate(measures) if _needs_python(each, numbers)}
    terms = [
        _in_sql(Measure("count", None, each.where) if place in slow else each, frame, numbers)
        for place, each in enumerate(measures)
    ]
    relation = frame.relation(terms, by)
    if not (slow or ids):
        return relation
    session = frame.session
    grouped, columns = relation.open(session)
    order = [sql.ordered(key.key) for key in columns[: len(by)]]
    number = sql.window("row_number", (), order)
    if not slow:
        return grouped.relation(columns, row_id=number)
    relation = grouped.relation([*columns, plain(number)]).stored(
        session, "size" if by else "reading"
    )
    result, (*columns, place) = relation.open(session)
    for at, measure in slow.items():
        rows = frame.fork()
        group = rows.join(relation, by, outer=False, blanks=True)[-1]
        found = _in_python(rows, group, measure, numbers)
        quotient = measure.function in ("average", "variance") or (
            measure.function not in ("deviation", "correlation")
            and is_quotient(measure.value or place)
        )
        value = result.join(uploaded(session, found, quotient), [place])[-1]
        if measure.function == "sum":
            value = or_zero(value, sql.binary(columns[len(by) + at].key, "=", sql.integer(0)))
        columns[len(by) + at] = value
    return result.relation(columns, row_id=place.key if ids else None)


def or_zero(term: Term, empty: Sql) -> Term:
    zero = big_literal(ZERO).key if term.form == "big" else sql.integer(0)
    return term.held_in([sql.case(empty, zero, term.parts[0])])


def _needs_python(measure: Measure, numbers: Numbers) -> bool:
    adds = measure.function in ("sum", "average", "median")
    return is_statistic(measure.function) or (
        adds and measure.value is not None and (numbers.in_python or measure.value.form != "number")
    )


def _in_sql(measure: Measure, frame: Frame, numbers: Numbers) -> Term:
    def over(function: str, *arguments: Sql) -> Sql:
        return sql.only_where(sql.call(function, *arguments), measure.where)

    rows, value = sql.only_where(sql.count_rows(), measure.where), measure.value
    if value is None:
        return plain(rows)
    if measure.function == "given":
        return value
    if measure.function in ("minimum", "maximum"):
        value, end = numbers.sortable(value, frame), str(measure.function)[:3]
        if len(value.parts) == 1:
            return value.held_in([over(value.extreme(end == "max"), value.key)], nullable=True)
        if value.form == "text" and not value.respelt:
            spelling = over(f"arg_{end}", value.parts[1], value.key)
            return value.held_in([over(end, value.key), spelling], nullable=True)
        whole = sql.case(sql.not_null(value.parts[0]), sql.call("row", value.key, *value.parts))
        parts = [sql.call("struct_extract", over(end, whole), sql.integer(at)) for at in (2, 3)]
        return value.held_in(parts, nullable=True)
    if measure.function == "median":
        half = sql.cast(sql.text("0.5"), "DOUBLE")
        lower = over("quantile_disc", value.key, half)
        upper = sql.negative(over("quantile_disc", sql.negative(value.key), half))
        middles = [value.held_in([each], nullable=True) for each in (lower, upper)]
        both = numbers.calculate("+", middles, frame)
        return numbers.calculate("*", [both, literal(Decimal("0.5"))], frame)
    size = Size(MAX_WIDTH, value.sizes[0].scale)
    total = over("sum", value.key)
    if measure.function == "average":
        return Term("ratio", (total, over("count", value.key)), (size, COUNT_SIZE))
    return or_zero(Term("number", (total,), (size,)), sql.binary(rows, "=", sql.integer(0)))


def _in_python(frame: Frame, group: Term, measure: Measure, numbers: Numbers) -> dict[int, Number]:
    """The aggregate of each group, from the distinct values in it and how often each occurs."""
    value = measure.value
    assert value is not None
    frame.keep(measure.where)
    if is_statistic(measure.function):
        values = [value] if measure.against is None else [value, measure.against]
        return of_groups(measure.function, frame, group, values, numbers)
    frame.keep(value.present)
    # Ratios over one denominator add up in SQL, which leaves far fewer to fetch.
    added = value.form == "ratio" and measure.function != "median" and not numbers.in_python
    first, *rest = value.parts
    columns = [group.key, sql.call("sum", first) if added else first, *rest, sql.count_rows()]
    places = [place for place in range(1, len(columns)) if place != 2 or not added]
    query = frame.select(columns, [sql.integer(place) for place in places])
    tallies: dict[int, list[tuple[Number, int]]] = defaultdict(list)
    for key, *cells, times in frame.session.fetch(query):
        frame.session.check_time()
        number = value.read(cells)
        tallies[key].append((number / times if added else number, times))
    results = {}
    for key, tally in tallies.items():
        frame.session.check_time()
        results[key] = _of_tally(str(measure.function), tally)
    return results


def _of_tally(function: str, tally: list[tuple[Number, int]]) -> Number:
    if function == "median":
        return statistics.percentile(Decimal(50), tally)
    count = sum(times for _, times in tally)
    total = arithmetic.total(
        [arithmetic.multiply(number, Decimal(times)) for number, times in tally]
    )
    return total if function == "sum" else Fraction(total) / count
