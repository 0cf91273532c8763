"""Builds sqlglot trees. No text reaches a statement but as a quoted name or an escaped literal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlglot import exp

Sql = Any  # a sqlglot node; the library's own hierarchy of types changes between releases

BINARY = {
    "=": exp.EQ, "!=": exp.NEQ, "<": exp.LT, "<=": exp.LTE, ">": exp.GT, ">=": exp.GTE,
    "+": exp.Add, "-": exp.Sub, "*": exp.Mul, "and": exp.And, "or": exp.Or,
}  # fmt: skip


def name(text: str) -> Sql:
    return exp.Identifier(this=text, quoted=True)


def column(table: str, text: str) -> Sql:
    return exp.Column(this=name(text), table=name(table))


def integer(value: int) -> Sql:
    literal = exp.Literal(this=str(abs(value)), is_string=False)
    return negative(literal) if value < 0 else literal


def text(value: str) -> Sql:
    # A statement can hold neither a NUL nor half of a surrogate pair.
    whole = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    first, *rest = (exp.Literal(this=part, is_string=True) for part in whole.split("\0"))
    return call("concat_ws", call("chr", integer(0)), first, *rest) if rest else first


def boolean(value: bool) -> Sql:
    return exp.Boolean(this=value)


def null(type_name: str) -> Sql:
    return cast(exp.Null(), type_name)


def call(function: str, *arguments: Sql) -> Sql:
    return exp.Anonymous(this=function, expressions=list(arguments))


def filled_in(template: str, mark: str, operand: Sql) -> Sql:
    """Trusted SQL in one dialect's own words, with the operand in place of each mark."""
    pieces = [exp.Var(this=piece) for piece in template.split(mark)]
    return call("verbatim", *[each for piece in pieces for each in (operand, piece)][1:])


def star() -> Sql:
    return exp.Star()


def count_rows() -> Sql:
    return call("count", star())


def cast(value: Sql, type_name: str) -> Sql:
    return exp.Cast(this=value, to=exp.Var(this=type_name))


def binary(left: Sql, operator: str, right: Sql) -> Sql:
    return exp.Paren(this=BINARY[operator](this=left, expression=right))


def negative(value: Sql) -> Sql:
    return exp.Paren(this=exp.Neg(this=value))


def _joined(operator: str, parts: Sequence[Sql]) -> Sql:
    if len(parts) < 2:
        return parts[0] if parts else boolean(operator == "and")
    middle = len(parts) // 2
    return binary(_joined(operator, parts[:middle]), operator, _joined(operator, parts[middle:]))


def all_of(conditions: Iterable[Sql | None]) -> Sql:
    return _joined("and", [each for each in conditions if each is not None])


def any_of(conditions: Iterable[Sql]) -> Sql:
    return _joined("or", list(conditions))


def truth(condition: Sql) -> Sql:
    """The condition with SQL's "unknown" read as false."""
    return exp.Coalesce(this=condition, expressions=[boolean(False)])


def untrue(condition: Sql) -> Sql:
    return exp.Paren(this=exp.Not(this=truth(condition)))


def is_null(value: Sql) -> Sql:
    return exp.Paren(this=exp.Is(this=value, expression=exp.Null()))


def not_null(value: Sql) -> Sql:
    return exp.Paren(this=exp.Not(this=is_null(value)))


def case(condition: Sql, then: Sql, otherwise: Sql | None = None) -> Sql:
    return exp.Case(ifs=[exp.If(this=condition, true=then)], default=otherwise)


def looked_up(key: Sql, values: Mapping[int, Sql]) -> Sql:
    """The value that goes with the key, or else NULL. There is at least one."""
    return exp.Case(
        ifs=[exp.If(this=binary(key, "=", integer(x)), true=y) for x, y in values.items()]
    )


def among(value: Sql, options: Sequence[Sql]) -> Sql:
    if len(options) < 2:
        return binary(value, "=", options[0]) if options else boolean(False)
    return exp.Paren(this=exp.In(this=value, expressions=list(options)))


def between(value: Sql, low: int, high: int) -> Sql:
    return all_of((binary(value, ">=", integer(low)), binary(value, "<=", integer(high))))


def within(value: Sql, query: Sql) -> Sql:
    return exp.Paren(this=exp.In(this=value, query=subquery(query)))


def only_where(aggregate: Sql, condition: Sql | None) -> Sql:
    if condition is None:
        return aggregate
    return exp.Filter(this=aggregate, expression=exp.Where(this=condition))


def ordered(value: Sql, descending: bool = False) -> Sql:
    """Blanks come last either way."""
    return exp.Ordered(this=value, desc=descending, nulls_first=False)


def window(function: str, partition: Sequence[Sql], order: Sequence[Sql], *arguments: Sql) -> Sql:
    return exp.Window(
        this=call(function, *arguments),
        partition_by=list(partition),
        order=exp.Order(expressions=list(order)) if order else None,
    )


def table(table_name: str, alias: str) -> Sql:
    return exp.Table(this=name(table_name), alias=exp.TableAlias(this=name(alias)))


def subquery(query: Sql, alias: str | None = None) -> Sql:
    return exp.Subquery(this=query, alias=exp.TableAlias(this=name(alias)) if alias else None)


def join(source: Sql, on: Sql, side: str | None = None) -> Sql:
    return exp.Join(this=source, on=on, side=side)


def named(value: Sql, alias: str) -> Sql:
    return exp.Alias(this=value, alias=name(alias))


def select(
    columns: Sequence[Sql],
    source: Sql | None = None,
    joins: Sequence[Sql] = (),
    where: Sequence[Sql] = (),
    group: Sequence[Sql] = (),
    order: Sequence[Sql] = (),
    limit: int | None = None,
) -> Sql:
    return exp.Select(
        expressions=list(columns),
        from_=None if source is None else exp.From(this=source),
        joins=list(joins),
        where=exp.Where(this=all_of(where)) if where else None,
        group=exp.Group(expressions=list(group)) if group else None,
        order=exp.Order(expressions=list(order)) if order else None,
        limit=None if limit is None else exp.Limit(expression=integer(limit)),
    )


def union(first: Sql, *others: Sql, distinct: bool = False) -> Sql:
    for other in others:
        first = exp.Union(this=first, expression=other, distinct=distinct)
    return first


def recursive(table_name: str, seed: Sql, step: Sql, query: Sql) -> Sql:
    """`query`, reading a table that holds `seed` and all that repeating `step` adds to it."""
    body = union(seed, step, distinct=True)
    common = exp.CTE(this=body, alias=exp.TableAlias(this=name(table_name)))
    query.set("with_", exp.With(expressions=[common], recursive=True))
    return query


def sorted_afterwards(query: Sql) -> Sql:
    """The query, changed so that its order cannot come from an index, if other tables filter it.

    A planner that expects many rows to pass would walk the index and test each row in turn, in the
    hope of stopping early. Where only a few pass, that takes a hundred times as long.
    """
    where, order = query.args.get("where"), query.args.get("order")
    if where and order and (query.args.get("joins") or where.find(exp.Subquery)):
        first = order.expressions[0]
        key = first.this
        if isinstance(key, exp.Literal):
            key = query.expressions[int(key.this) - 1].unalias()
        if isinstance(key, exp.Column):
            first.set("this", case(not_null(key), key))
    return query


def is_constant(value: Sql) -> bool:
    return value.find(exp.Column) is None
