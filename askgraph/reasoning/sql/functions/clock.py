"""The parts of a moment, and the time between two. `algebra/clock.py` says what they mean."""

from collections.abc import Sequence
from typing import Any

from askgraph.reasoning.algebra.clock import CYCLES, HOURS_IN_PART
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import Size, Term, as_day, as_text, decimal_type

_HOURS = sorted({f"{hour:{padding}}" for hour in range(24) for padding in ("", "02")})
_MINUTES = [f"{minute:02}" for minute in range(60)]
_SECONDS = Size(19, 6)


def on_clock(operator: str, operands: Sequence[Term]) -> Term:
    if operator == "seconds":
        moments = (sql.cast(each.key, "TIMESTAMP") for each in operands)
        count = sql.cast(sql.call("microseconds", *moments), decimal_type(Size(19)))
        one = sql.cast(sql.text("0.000001"), decimal_type(Size(7, 6)))
        seconds = sql.cast(sql.binary(count, "*", one), decimal_type(_SECONDS))
        return Term("number", (seconds,), (_SECONDS,))
    found = _whole(operator, operands)
    form: Any = operator
    return Term(form, (found,)) if operator in CYCLES else Term("number", (found,), (Size(6),))


def _whole(operator: str, operands: Sequence[Term]) -> Sql:
    """The result as a whole number: for a name, its place in its cycle."""
    if operator in ("hour", "minute"):
        return _time_part(operator, operands[0])
    if operator == "part_of_day":
        return _place(_time_part("hour", operands[0]), range(HOURS_IN_PART, 24, HOURS_IN_PART))
    year, month, day, weekday = _date_parts(operands[0])
    match operator:
        case "part_of_week":
            return _place(weekday, [6])
        case "day_of_month":
            return day
        case "month_of_year":
            return month
        case "quarter_of_year":
            return _place(month, [4, 7, 10])
        case "months":
            last_year, last_month, last_day, _ = _date_parts(operands[1])
            years = sql.binary(sql.binary(last_year, "-", year), "*", sql.integer(12))
            months = sql.binary(years, "+", sql.binary(last_month, "-", month))
            return sql.binary(months, "-", _one_if(last_day, "<", day))
    first = sql.cast(operands[1].key, "INT")
    if operator == "fiscal_year":
        later = sql.binary(_one_if(first, ">", sql.integer(1)), "*", _one_if(month, ">=", first))
        return sql.binary(year, "+", later)
    since = sql.binary(sql.binary(month, "-", first), "+", sql.integer(12))
    return _place(sql.call("mod", since, sql.integer(12)), [3, 6, 9])


def _date_parts(moment: Term) -> list[Sql]:
    return [sql.call(part, as_day(moment).key) for part in ("year", "month", "day", "isodow")]


def _one_if(left: Sql, operator: str, right: Sql) -> Sql:
    return sql.cast(sql.binary(left, operator, right), "INT")


def _place(number: Sql, starts: Sequence[int]) -> Sql:
    """Which stretch the number is in, from 1, given where each but the first starts."""
    place = sql.integer(1)
    for start in starts:
        place = sql.binary(place, "+", _one_if(number, ">=", sql.integer(start)))
    return place


def _time_part(part: str, moment: Term) -> Sql:
    if moment.form in ("date", "datetime"):
        return sql.call(part, sql.cast(moment.key, "TIMESTAMP"))
    text = as_text(moment).key
    hours, rest = (sql.call("split_part", text, sql.text(":"), sql.integer(at)) for at in (1, 2))
    minutes = sql.call("substr", rest, sql.integer(1), sql.integer(2))
    pairs = (hours, _HOURS), (minutes, _MINUTES)
    timed = sql.all_of(sql.among(each, list(map(sql.text, known))) for each, known in pairs)
    number = sql.cast(sql.case(timed, hours if part == "hour" else minutes), "INT")
    if part == "minute":
        return number
    am, pm = (sql.call("ends_with", text, sql.text(half)) for half in ("am", "pm"))
    early = sql.call("mod", number, sql.integer(12))
    return sql.case(pm, sql.binary(early, "+", sql.integer(12)), sql.case(am, early, number))
