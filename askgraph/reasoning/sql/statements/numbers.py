"""Exact arithmetic on terms: in DECIMAL where the digits fit, and otherwise in Python."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from askgraph.reasoning.algebra.arithmetic import Number
from askgraph.reasoning.memory.operators import CALCULATIONS
from askgraph.reasoning.sql.session import Session, TooWide
from askgraph.reasoning.sql.statements import sortable
from askgraph.reasoning.sql.statements import syntax as sql
from askgraph.reasoning.sql.statements.frames import Frame, Relation, plain
from askgraph.reasoning.sql.statements.syntax import Sql
from askgraph.reasoning.sql.statements.terms import (
    MAX_WIDTH,
    Size,
    Term,
    decimal_type,
    literal,
    read_all,
)

_NARROW = 18  # digits that DuckDB holds in 64 bits; it does not widen past them by itself


class Part(NamedTuple):
    sql: Sql
    size: Size


class Numbers:
    def __init__(self) -> None:
        self.in_python = False  # set once a DECIMAL has overflowed

    def calculate(self, operator: str, operands: Sequence[Term], frame: Frame) -> Term:
        if self._too_big(operands) or (operator == "band" and operands[0].form == "ratio"):
            divides = operator in ("/", "percent", "growth")
            return computed(frame, operands, CALCULATIONS[operator], divides)
        hundred = literal(Decimal(100))
        match operator, operands:
            case "abs", [value]:
                return value.held_in([sql.call("abs", value.parts[0]), *value.parts[1:]])
            case "band", [value, width]:
                return _band(value, width)
            case "*", [left, right]:
                return _multiplied(left, right)
            case "/", [left, right]:
                return _divided(left, right)
            case "percent", [left, right]:
                return _divided(_multiplied(hundred, left), right)
            case "growth", [before, after]:
                change = _multiplied(hundred, _added(after, "-", before))
                return _divided(change, self.calculate("abs", [before], frame))
        return _added(operands[0], operator, operands[1])

    def scaled(self, term: Term, factor: Fraction, frame: Frame) -> Term:
        return self.calculate("*", (term, literal(factor)), frame)

    def compare(self, left: Term, operator: str, right: Term, frame: Frame) -> Sql:
        if self._too_big((left, right)):
            return sql.binary(as_big(left, frame).key, operator, as_big(right, frame).key)
        ours, theirs = _at_one_scale(*_cross_multiplied(left, right), spare=0)
        return sql.binary(ours.sql, operator, theirs.sql)

    def alike(self, terms: Sequence[Term], frames: Sequence[Frame]) -> list[Term]:
        """The numbers in one form, in which equal numbers have equal parts."""
        if self.in_python or any(term.form != "number" for term in terms):
            return list(map(as_big, terms, frames))
        size = _common([term.sizes[0] for term in terms], spare=0)
        return [_term(_fitted(_parts(term)[0], size), None, term.nullable) for term in terms]

    def sortable(self, term: Term, frame: Frame) -> Term:
        """The term in a form whose `key` can be relied on."""
        return as_big(term, frame) if self.in_python and term.form == "ratio" else term

    def _too_big(self, terms: Sequence[Term]) -> bool:
        return self.in_python or any(term.form == "big" for term in terms)


def as_big(term: Term, frame: Frame) -> Term:
    return term if term.form == "big" else computed(frame, [term], lambda number: number, False)


def is_quotient(term: Term) -> bool:
    return term.form == "ratio" or term.quotient


def uploaded(session: Session, numbers: dict[int, Number], quotient: bool) -> Relation:
    """A relation from each id to its number."""
    texts = {key: sortable.encode(number, session.check_time) for key, number in numbers.items()}
    frame = Frame(session, lambda alias: sql.table(session.upload(texts), alias))
    value = Term("big", (sql.column(frame.alias, "value"),), quotient=quotient)
    return frame.relation([plain(sql.column(frame.alias, "id")), value])


def computed(
    frame: Frame, operands: Sequence[Term], function: Callable[..., Number | None], divides: bool
) -> Term:
    """Works out a function in Python, once for each distinct choice of operands in the frame."""
    session = frame.session
    parts = [
        Term("big" if term.form == "big" else "number", (part,))
        for term in operands
        for part in term.parts
    ]
    numbered = frame.relation([plain(sql.window("row_number", (), ()))], by=parts)
    choices = numbered.stored(session, "sameness")
    stored, columns = choices.open(session)
    results = {}
    for *cells, place in session.fetch(stored.select([each.key for each in columns])):
        session.check_time()
        values = read_all(operands, cells)
        if None not in values and (result := function(*values)) is not None:
            results[place] = result
    place = frame.join(choices, parts)[-1]
    quotient = divides or any(map(is_quotient, operands))
    return frame.join(uploaded(session, results, quotient), [place])[-1]


def _parts(term: Term) -> tuple[Part, Part | None]:
    above, *below = map(Part, term.parts, term.sizes)
    return above, below[0] if below else None


def _term(above: Part, below: Part | None, nullable: bool) -> Term:
    if below is None:
        return Term("number", (above.sql,), (above.size,), nullable=nullable)
    return Term("ratio", (above.sql, below.sql), (above.size, below.size), nullable=nullable)


def _bounded(width: int, scale: int) -> Size:
    """Past the widest type, the database itself raises an error if a value does not fit."""
    if scale >= MAX_WIDTH:
        raise TooWide(f"a number has {scale} decimal places")
    return Size(min(width, MAX_WIDTH), scale)


def _common(sizes: Sequence[Size], spare: int) -> Size:
    scale = max(size.scale for size in sizes)
    return _bounded(max(size.width - size.scale for size in sizes) + spare + scale, scale)


def _fitted(part: Part, size: Size) -> Part:
    return Part(sql.cast(part.sql, decimal_type(size)), size)


def _at_one_scale(left: Part, right: Part, spare: int) -> tuple[Part, Part]:
    size = _common([left.size, right.size], spare)
    if not spare and left.size.scale == right.size.scale:
        return left, right
    if size.width <= _NARROW:
        if spare and size.scale:
            # A server would take a whole number for one of 19 digits, and so add in 128 bits.
            left, right = (x if x.size.scale else _fitted(x, size) for x in (left, right))
        return Part(_widened(left, size) if spare else left.sql, size), Part(right.sql, size)
    return _fitted(left, size), _fitted(right, size)


def _times(left: Part, right: Part | None) -> Part:
    if right is None:
        return left
    size = _bounded(left.size.width + right.size.width, left.size.scale + right.size.scale)
    if size.width > _NARROW:
        left, right = (_fitted(each, Size(MAX_WIDTH, each.size.scale)) for each in (left, right))
        return Part(sql.binary(left.sql, "*", right.sql), size)
    return Part(sql.binary(_widened(left, size), "*", right.sql), size)


def _widened(part: Part, result: Size) -> Sql:
    """A server's small integers would overflow in their own type."""
    return part.sql if result.scale else sql.call("widened", part.sql)


def _cross_multiplied(left: Term, right: Term) -> tuple[Part, Part]:
    (above, below), (other_above, other_below) = _parts(left), _parts(right)
    return _times(above, other_below), _times(other_above, below)


def _denominator(left: Term, right: Term) -> Part | None:
    below, other = _parts(left)[1], _parts(right)[1]
    return other if below is None else _times(below, other)


def _added(left: Term, operator: str, right: Term) -> Term:
    ours, theirs = _at_one_scale(*_cross_multiplied(left, right), spare=1)
    above = Part(sql.binary(ours.sql, operator, theirs.sql), ours.size)
    return _term(above, _denominator(left, right), left.nullable or right.nullable)


def _multiplied(left: Term, right: Term) -> Term:
    above = _times(_parts(left)[0], _parts(right)[0])
    return _term(above, _denominator(left, right), left.nullable or right.nullable)


def _divided(left: Term, right: Term) -> Term:
    above, below = _cross_multiplied(left, right)
    zero = sql.integer(0)
    flipped = sql.case(sql.binary(below.sql, "<", zero), sql.negative(above.sql))
    signed = sql.case(sql.binary(below.sql, ">", zero), above.sql, flipped)
    return _term(Part(signed, above.size), Part(sql.call("abs", below.sql), below.size), True)


def _band(value: Term, width: Term) -> Term:
    size = _common([value.sizes[0], width.sizes[0]], spare=1)
    number, step = (_fitted(_parts(each)[0], size).sql for each in (value, width))
    # A remainder has the sign of what was divided, and a band's edge is always below.
    rest = sql.call("mod", sql.binary(sql.call("mod", number, step), "+", step), step)
    return _term(_fitted(Part(sql.binary(number, "-", rest), size), size), None, value.nullable)
