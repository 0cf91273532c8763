"""How one element is held in a row of SQL, and how it is read back.

    form       parts                    note
    row        row id                   an entity or a group, in `table`
    number     DECIMAL or an integer
    ratio      numerator, denominator   a quotient, never divided; the denominator is positive
    big        text                     any other number: see `sortable`
    text       folded form, spelling
    month, quarter   its first day      text to the plan, but a date is quicker to group by
    weekday    1 to 7; likewise each other cycle of names, by its place
    date, datetime, boolean

The first part of a blank is NULL.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from askgraph.english.folding import APART, Exact, fold
from askgraph.reasoning.algebra import arithmetic
from askgraph.reasoning.algebra.clock import CYCLES, InCycle
from askgraph.reasoning.algebra.values import Value, period_of
from askgraph.reasoning.sql.statements import sortable
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.syntax import Sql

Form = Literal[
    "row", "number", "ratio", "big", "text", "month", "quarter", "weekday",
    "month_of_year", "part_of_week", "part_of_day", "date", "datetime", "boolean",
]  # fmt: skip

MAX_WIDTH = 38  # digits in the widest DECIMAL
FILLERS: dict[Form, Any] = {  # a value of the type that holds each form
    "row": 0, "number": 0, "ratio": 0, "weekday": 0, "big": "", "text": "", "boolean": False,
    "month": date.min, "quarter": date.min, "date": date.min, "datetime": datetime.min,
    "month_of_year": 0, "part_of_week": 0, "part_of_day": 0,
}  # fmt: skip
_TYPES = {"date": "DATE", "datetime": "TIMESTAMP", "boolean": "BOOLEAN", "number": "DECIMAL(1, 0)"}


class Size(NamedTuple):
    """A bound on a number's digits: in all, and after the point."""

    width: int
    scale: int = 0


@dataclass(frozen=True, eq=False)
class Term:
    form: Form
    parts: tuple[Sql, ...]
    sizes: tuple[Size, ...] = ()  # of each part of a number or a ratio
    table: str = ""
    nullable: bool = True
    guard: Sql | None = None  # a row counts only where this holds; kept apart to spare a join
    quotient: bool = False  # a big number that is shown to 28 digits
    respelt: bool = False  # text from several columns, so one folded form may have two spellings
    source: tuple[str, str] | None = None  # the type and attribute, of text that is as stored

    @property
    def columns(self) -> tuple[Sql, ...]:
        return self.parts if self.guard is None else (sql.case(self.guard, self.parts[0]),)

    @property
    def key(self) -> Sql:
        """What the elements of one term are ordered by, and told apart by."""
        return _ratio_key(self) if self.form == "ratio" else self.columns[0]

    @property
    def present(self) -> Sql | None:
        """The condition that it is not blank, unless it never is."""
        if not self.nullable:
            return self.guard
        return sql.all_of((self.guard, sql.not_null(self.parts[0])))

    def extreme(self, largest: bool) -> str:
        """The SQL aggregate that gives the largest `key`, or the smallest."""
        return (("min", "max"), ("bool_and", "bool_or"))[self.form == "boolean"][largest]

    def held_in(self, parts: Sequence[Sql], nullable: bool = False) -> "Term":
        """The like term whose parts are these, which hold this one's `columns`."""
        blank = nullable or self.nullable or self.guard is not None
        return replace(self, parts=tuple(parts), guard=None, nullable=blank)

    def only_where(self, condition: Sql | None) -> "Term":
        if condition is None or condition == sql.boolean(True):
            return self
        if self.form == "row":
            return replace(self, guard=sql.all_of((self.guard, condition)))
        return self.held_in([sql.case(condition, part) for part in self.parts], nullable=True)

    def read(self, cells: Sequence[Any]) -> Any:
        """The value in the fetched `columns`; for a row, its id."""
        first = cells[0]
        if first is None:
            return None
        match self.form:
            case "row":
                return int(first)
            case "number":
                return Decimal(first)
            case "ratio":
                return Fraction(first) / Fraction(cells[1])
            case "big":
                number = sortable.decode(first)
                return number if self.quotient else arithmetic.as_decimal(number)
            case "text":
                return Exact(cells[1]) if first.count(APART) == 2 else cells[1]
            case "month" | "quarter":
                return period_of(self.form, first)
            case cycle if cycle in CYCLES:
                return CYCLES[cycle].at(first)
        return first


def read_all(terms: Sequence[Term], cells: Sequence[Any]) -> list[Any]:
    values, place = [], 0
    for term in terms:
        values.append(term.read(cells[place : place + len(term.parts)]))
        place += len(term.parts)
    return values


def blank(kind: str) -> Term:
    if kind == "text":
        return Term("text", (sql.null("TEXT"), sql.null("TEXT")))
    form: Any = kind
    return Term(form, (sql.null(_TYPES[kind]),), (Size(1),))


def literal(value: Value) -> Term:
    if isinstance(value, bool):
        return Term("boolean", (sql.boolean(value),), nullable=False)
    if isinstance(value, InCycle):
        cycle: Any = next(name for name, kind in CYCLES.items() if kind is type(value))
        return Term(cycle, (sql.integer(value.place),), nullable=False)
    if isinstance(value, str):
        return Term("text", (sql.text(fold(value)), sql.text(value)), nullable=False)
    if isinstance(value, date):
        form: Form = "datetime" if isinstance(value, datetime) else "date"
        return Term(form, (sql.cast(sql.text(str(value)), _TYPES[form]),), nullable=False)
    parts = [value] if isinstance(value, Decimal) else list(map(Decimal, value.as_integer_ratio()))
    sizes = tuple(map(_size, parts))
    if any(size.width > MAX_WIDTH for size in sizes):
        return big_literal(value)
    typed = tuple(
        sql.cast(sql.text(f"{part:f}"), decimal_type(size))
        for part, size in zip(parts, sizes, strict=True)
    )
    return Term("number" if len(parts) == 1 else "ratio", typed, sizes, nullable=False)


def big_literal(number: arithmetic.Number) -> Term:
    spelt = sql.text(sortable.encode(number))
    return Term("big", (spelt,), nullable=False, quotient=isinstance(number, Fraction))


def decimal_type(size: Size) -> str:
    return f"DECIMAL({size.width}, {size.scale})"


def as_text(term: Term) -> Term:
    """A period in the form of any other text."""
    day = term.parts[0]
    match term.form:
        case "month":
            spelt = sql.call("strftime", day, sql.text("%Y-%m"))
        case "quarter":
            year = sql.call("strftime", day, sql.text("%Y-Q"))
            spelt = sql.case(sql.not_null(day), sql.call("concat", year, sql.call("quarter", day)))
        case cycle if cycle in CYCLES:
            names = sql.call("list_value", *map(sql.text, CYCLES[cycle].names))
            spelt = sql.call("list_extract", names, day)
        case _:
            return term
    return Term("text", (sql.call("lower", spelt), spelt))


def as_day(term: Term) -> Term:
    return Term("date", (sql.cast(term.key, "DATE"),)) if term.form == "datetime" else term


def _size(number: Decimal) -> Size:
    scale = max(0, -int(number.as_tuple().exponent))
    return Size(max(1, number.adjusted() + 1) + scale, scale)


def _ratio_key(term: Term) -> Sql:
    above, below = (
        sql.binary(
            sql.cast(part, decimal_type(Size(MAX_WIDTH, scale))), "*", sql.integer(10**scale)
        )
        if scale
        else part
        for part, (_, scale) in zip(term.parts, term.sizes, strict=True)
    )
    return sql.case(sql.not_null(term.parts[0]), sql.call("ratio_key", above, below))
