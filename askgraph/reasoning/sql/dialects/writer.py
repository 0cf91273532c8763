"""What a dialect states, and the writing of a tree as standard SQL with a dialect's functions.

The compiler calls functions by DuckDB's names, and by these of its own:

    same(a, b, filler)   a = b, or both are blank; `filler` is any value of their type
    widened(n)           a whole number, in a type that holds 18 digits
    ratio_key(a, b)      what sorts as a / b does, and is the same for equal ratios; b is positive
    verbatim(...)        its arguments side by side, of which some are a dialect's own SQL
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from sqlglot import exp
from sqlglot.generator import Generator

from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.syntax import Sql


@dataclass(frozen=True)
class Dialect:
    name: str
    # Templates for functions, by name or by "name/arguments". {0} is the first argument. In an
    # aggregate, {filter} is its FILTER clause, and {filled} one that also leaves out blanks.
    functions: Mapping[str, str]
    lacks: Mapping[str, str] = field(default_factory=dict)  # what it cannot do, by function
    lowest_ids: bool = True  # whether it has min(x, n)
    recursion: bool = True  # to any depth
    floats: bool = True  # whether it can spell a float in its shortest decimal digits
    most_rows: int = 0  # that a statement may spell out
    text: str = "{0}"  # text that is ordered by code point
    decimal: str = "DECIMAL({0}, {1})"
    within: str = "{0} IN ({1})"  # whether a value is in a query's rows
    untrue: str = "NOT coalesce({0}, FALSE)"  # the opposite of `within`
    overflows: frozenset[str] = frozenset()  # the codes of errors for numbers that do not fit
    limits: Mapping[str, str] = field(default_factory=dict)  # by the code of each one's error


# A join on IS NOT DISTINCT FROM tries every pair of rows, on both servers.
SAME = "(({0} IS NULL) = ({1} IS NULL) AND coalesce({0}, {2}) = coalesce({1}, {2}))"


def spelled(writer: Generator, dialect: Dialect, call: Sql, where: Sql | None = None) -> str:
    arguments = [writer.sql(each) for each in call.expressions]
    if call.this == "verbatim":
        return "".join(arguments)
    kept = [] if where is None else [writer.sql(where)]
    clause = f" FILTER (WHERE {kept[0]})" if kept else ""
    functions = dialect.functions
    template = functions.get(f"{call.this}/{len(arguments)}") or functions.get(call.this)
    if template is None:
        return f"{call.this}({', '.join(arguments)}){clause}"
    filled = " AND ".join([*kept, *(f"{each} IS NOT NULL" for each in arguments[:1])])
    return template.format(
        *arguments, all=", ".join(arguments), filter=clause, filled=f" FILTER (WHERE {filled})"
    )


class Writer(Generator):
    """`source` gives what stands in a FROM clause for a table's name and its alias."""

    def __init__(self, dialect: Dialect, source: Callable[[str, str], str]) -> None:
        super().__init__(normalize_functions=False)
        self._dialect = dialect
        self._source = source

    def anonymous_sql(self, expression: Sql) -> str:
        if lacking := self._dialect.lacks.get(expression.this):
            raise Unanswerable("unsupported", f"{self._dialect.name} cannot {lacking}.")
        return spelled(self, self._dialect, expression)

    def filter_sql(self, expression: Sql) -> str:
        return spelled(self, self._dialect, expression.this, expression.expression.this)

    def table_sql(self, expression: Sql, sep: str = " AS ") -> str:
        return f'{self._source(expression.name, expression.alias)} AS "{expression.alias}"'

    def ordered_sql(self, expression: Sql) -> str:
        direction = " DESC" if expression.args["desc"] else ""
        return f"{self.sql(expression.this)}{direction} NULLS LAST"

    def literal_sql(self, expression: Sql) -> str:
        if expression.is_string:
            return self._dialect.text.format(super().literal_sql(expression))
        digits: str = expression.this
        return digits if len(digits) < 19 else f"DECIMAL '{digits}'"

    def cast_sql(self, expression: Sql, safe_prefix: str | None = None) -> str:
        value, to = expression.this, expression.to
        constant = isinstance(value, exp.Literal)
        text = super().literal_sql(value) if constant and value.is_string else self.sql(value)
        name = self.sql(to)
        if name == "TEXT":
            return self._dialect.text.format(f"CAST({text} AS VARCHAR)")
        if name.startswith("DECIMAL"):
            width, scale = (int(each.name) for each in to.expressions)
            # Compared with a decimal, a column of integers would lose its index.
            whole = constant and scale == 0 and width < 19
            name = "BIGINT" if whole else self._dialect.decimal.format(width, scale)
        return f"CAST({text} AS {'TIMESTAMP(6)' if name.startswith('TIMESTAMP') else name})"

    def in_sql(self, expression: Sql) -> str:
        query = expression.args.get("query")
        if query is None:
            return super().in_sql(expression)
        return self._dialect.within.format(self.sql(expression.this), self.sql(query.this))

    def not_sql(self, expression: Sql) -> str:
        if isinstance(expression.this, exp.Coalesce):
            test = expression.this.this.unnest()
            if isinstance(test, exp.In) and test.args.get("query"):
                return self._dialect.untrue.format(self.sql(test))
        return super().not_sql(expression)
