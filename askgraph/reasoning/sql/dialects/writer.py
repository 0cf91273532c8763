"""What a dialect states, and the writing of a tree as standard SQL with a dialect's functions.

The compiler calls functions by DuckDB's names, and by these of its own:

    same(a, b, filler)   a = b, or both are blank; `filler` is any value of their type
    widened(n)           a whole number, in a type that holds 18 digits
    ratio_key(a, b)      what sorts as a / b does, and is the same for equal ratios; b is positive
    microseconds(a, b)   the whole microseconds from one timestamp to another
    verbatim(...)        its arguments side by side, of which some are a dialect's own SQL
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from sqlglot import exp

from askgraph.reasoning.outcome import Unanswerable
from askgraph.reasoning.sql.statements.syntax import BINARY, Sql


@dataclass(frozen=True)
class Dialect:
    name: str
    # Templates for functions, where they differ. {0} is the first argument, and {all} all of them.
    # In an aggregate, {filter} is its FILTER clause, and {filled} one that also leaves out blanks.
    functions: Mapping[str, str]
    lacks: Mapping[str, str] = field(default_factory=dict)  # what it cannot do, by function
    lowest_ids: bool = True  # whether it has min(x, n)
    recursion: bool = True  # to any depth
    floats: bool = True  # whether it can spell a float in its shortest decimal digits
    most_rows: int = 0  # that a statement may spell out
    text: str = "{0}"  # text that is ordered by code point
    decimal: str = "DECIMAL({0}, {1})"
    whole: str = "BIGINT"  # for a constant: compared with a decimal, a column would lose its index
    long_integer: str = "DECIMAL '{0}'"
    within: str = "{0} IN ({1})"  # whether a value is in a query's rows
    untrue: str = "NOT coalesce({0}, FALSE)"  # the opposite of `within`
    overflows: frozenset[str] = frozenset()  # the codes of errors for numbers that do not fit
    limits: Mapping[str, str] = field(default_factory=dict)  # by the code of each one's error


# A join on IS NOT DISTINCT FROM tries every pair of rows, on both servers.
SAME = "(({0} IS NULL) = ({1} IS NULL) AND coalesce({0}, {2}) = coalesce({1}, {2}))"


_OPERATORS = {node: f" {operator.upper()} " for operator, node in BINARY.items()}
_AS_WRITTEN = {exp.Null: "NULL", exp.Star: "*"}


class Writer:
    """Writes the nodes that `syntax.py` builds, and nothing is rewritten on the way.

    sqlglot's own generators cannot be extended where its compiled build is installed.
    """

    def __init__(self, dialect: Dialect, source: Callable[[str, str], str] | None = None) -> None:
        """`source` gives what stands in a FROM clause for a table's name and its alias."""
        self._dialect = dialect
        self._source = source or (lambda name, _: f'"{name}"')

    def write(self, node: Sql) -> str:
        kind = type(node)
        if kind in _OPERATORS:
            return self.write(node.this) + _OPERATORS[kind] + self.write(node.expression)
        text: str = _AS_WRITTEN.get(kind) or getattr(self, f"_{node.key}")(node)
        return text

    def _all(self, nodes: Iterable[Sql]) -> str:
        return ", ".join(map(self.write, nodes))

    def _var(self, node: Sql) -> str:
        return str(node.this)

    def _column(self, node: Sql) -> str:
        return f'"{node.table}"."{node.name}"'

    def _alias(self, node: Sql) -> str:
        return f'{self.write(node.this)} AS "{node.alias}"'

    def _boolean(self, node: Sql) -> str:
        return "TRUE" if node.this else "FALSE"

    def _literal(self, node: Sql) -> str:
        if node.is_string:
            return self._dialect.text.format(quoted_text(node.this))
        return ("{0}" if len(node.this) < 19 else self._dialect.long_integer).format(node.this)

    def _paren(self, node: Sql) -> str:
        return f"({self.write(node.this)})"

    def _neg(self, node: Sql) -> str:
        return f"- {self.write(node.this)}"

    def _is(self, node: Sql) -> str:
        return f"{self.write(node.this)} IS NULL"

    def _coalesce(self, node: Sql) -> str:
        return f"coalesce({self._all([node.this, *node.expressions])})"

    def _not(self, node: Sql) -> str:
        test = node.this.this.unnest() if isinstance(node.this, exp.Coalesce) else None
        if isinstance(test, exp.In) and test.args.get("query"):
            return self._dialect.untrue.format(self.write(test))
        return f"NOT {self.write(node.this)}"

    def _in(self, node: Sql) -> str:
        if query := node.args.get("query"):
            return self._dialect.within.format(self.write(node.this), self.write(query.this))
        return f"{self.write(node.this)} IN ({self._all(node.expressions)})"

    def _case(self, node: Sql) -> str:
        parts = [
            f"WHEN {self.write(x.this)} THEN {self.write(x.args['true'])}" for x in node.args["ifs"]
        ]
        if (default := node.args.get("default")) is not None:
            parts.append(f"ELSE {self.write(default)}")
        return f"CASE {' '.join(parts)} END"

    def _cast(self, node: Sql) -> str:
        value, name, dialect = node.this, node.args["to"].this, self._dialect
        constant = isinstance(value, exp.Literal) and value.is_string
        text = quoted_text(value.this) if constant else self.write(value)
        if name == "TEXT":
            return dialect.text.format(f"CAST({text} AS VARCHAR)")
        if name.startswith("DECIMAL"):
            width, scale = map(int, name.removeprefix("DECIMAL(").removesuffix(")").split(","))
            whole = constant and scale == 0 and width < 19
            name = (dialect.whole if whole else dialect.decimal).format(width, scale)
        return f"CAST({text} AS {'TIMESTAMP(6)' if name == 'TIMESTAMP' else name})"

    def _filter(self, node: Sql) -> str:
        return self._anonymous(node.this, self.write(node.expression.this))

    def _anonymous(self, node: Sql, *kept: str) -> str:
        """A call, of an aggregate that reads only the rows `kept` if that is given."""
        dialect, name, arguments = self._dialect, node.this, list(map(self.write, node.expressions))
        if name in dialect.lacks:
            raise Unanswerable("unsupported", f"{dialect.name} cannot {dialect.lacks[name]}.")
        if name == "verbatim":
            return "".join(arguments)
        listed, clause = ", ".join(arguments), "".join(f" FILTER (WHERE {x})" for x in kept)
        if name not in dialect.functions:
            return f"{name}({listed}){clause}"
        filled = " AND ".join([*kept, f"{arguments[0]} IS NOT NULL"])
        return dialect.functions[name].format(
            *arguments, all=listed, filter=clause, filled=f" FILTER (WHERE {filled})"
        )

    def _ordered(self, node: Sql) -> str:
        return f"{self.write(node.this)}{' DESC' if node.args['desc'] else ''} NULLS LAST"

    def _window(self, node: Sql) -> str:
        among, order = node.args["partition_by"], node.args.get("order")
        parts = [f"PARTITION BY {self._all(among)}"] if among else []
        parts += [f"ORDER BY {self._all(order.expressions)}"] if order else []
        return f"{self.write(node.this)} OVER ({' '.join(parts)})"

    def _table(self, node: Sql) -> str:
        return f'{self._source(node.name, node.alias)} AS "{node.alias}"'

    def _subquery(self, node: Sql) -> str:
        return f"({self.write(node.this)})" + (f' AS "{node.alias}"' if node.alias else "")

    def _select(self, node: Sql) -> str:
        clauses, parts = node.args, []
        if recursive := clauses.get("with_"):
            [common] = recursive.expressions
            parts.append(f'WITH RECURSIVE "{common.alias}" AS ({self.write(common.this)})')
        parts.append(f"SELECT {self._all(node.expressions)}")
        if source := clauses.get("from_"):
            parts.append(f"FROM {self.write(source.this)}")
        for join in clauses.get("joins") or ():
            on = self.write(join.args["on"])
            parts.append(f"{'LEFT ' if join.side else ''}JOIN {self.write(join.this)} ON {on}")
        if where := clauses.get("where"):
            parts.append(f"WHERE {self.write(where.this)}")
        for name in ("group", "order"):
            if keys := clauses.get(name):
                parts.append(f"{name.upper()} BY {self._all(keys.expressions)}")
        if limit := clauses.get("limit"):
            parts.append(f"LIMIT {self.write(limit.expression)}")
        return " ".join(parts)

    def _union(self, node: Sql) -> str:
        parts = []
        while isinstance(node, exp.Union):  # in a loop, since there may be thousands
            parts += [
                self.write(node.expression),
                "UNION" if node.args["distinct"] else "UNION ALL",
            ]
            node = node.this
        return " ".join([self.write(node), *reversed(parts)])


def quoted_text(text: str) -> str:
    """None of the databases treats a backslash as special."""
    return "'" + text.replace("'", "''") + "'"
