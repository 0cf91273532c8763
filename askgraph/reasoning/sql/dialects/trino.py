"""Trino. Its decimals have 38 digits, as DuckDB's have, and it fails a query that overflows one."""

from askgraph.reasoning.sql.dialects.writer import SAME, Dialect

# As on DuckDB. Dividing decimals rounds, so the remainder is taken off first.
_ABOVE, _BELOW = "CAST({0} AS DECIMAL(38, 0))", "CAST({1} AS BIGINT)"
_LIMB = f"DECIMAL '{10**19}'"
_FIRST = f"(({_ABOVE} % {_BELOW}) * {_LIMB})"
_SECOND = f"(({_FIRST} % {_BELOW}) * {_LIMB})"
_DIGITS = f"transform(ARRAY[{_ABOVE}, {_FIRST}, {_SECOND}], x -> (x - x % {_BELOW}) / {_BELOW})"
# Its own differences stop at milliseconds, so the fraction of each second is read from its digits.
_FRACTION = "CAST(substr(CAST({0} AS VARCHAR), -6) AS BIGINT)"
_MICROSECONDS = (
    "(date_diff('second', date_trunc('second', {0}), date_trunc('second', {1})) * 1000000"
    f" + {_FRACTION.format('{1}')} - {_FRACTION})"
)

TRINO = Dialect(
    "Trino",
    {
        "same": SAME,
        "widened": "CAST({0} AS BIGINT)",
        "ratio_key": _DIGITS,
        "any_value": "arbitrary({0}){filter}",
        "arg_min": "min_by({0}, {1}){filter}",
        "arg_max": "max_by({0}, {1}){filter}",
        # Its own percentiles are approximate.
        "quantile_disc": (
            "element_at(array_sort(array_agg({0}){filled}), (count({0}){filter} + 1) / 2)"
        ),
        "struct_extract": "({0})[{1}]",
        "list_value": "ARRAY[{all}]",
        "list_extract": "element_at({0}, {1})",
        "concat": "concat({0}, CAST({1} AS VARCHAR))",
        "contains": "(strpos({0}, {1}) > 0)",
        "ends_with": "starts_with(reverse({0}), reverse({1}))",
        "strftime": "date_format(CAST({0} AS TIMESTAMP), {1})",
        "microseconds": _MICROSECONDS,
        "isodow": "day_of_week({0})",
    },
    recursion=False,
    floats=False,
    most_rows=10_000,
    overflows=frozenset({"NUMERIC_VALUE_OUT_OF_RANGE", "INVALID_CAST_ARGUMENT"}),
    limits={
        "QUERY_TEXT_TOO_LARGE": "length for a statement",
        "QUERY_HAS_TOO_MANY_STAGES": "stages in a statement",
        "COMPILER_ERROR": "size for an expression",
        "OPTIMIZER_TIMEOUT": "time for planning",
        "EXCEEDED_GLOBAL_MEMORY_LIMIT": "memory",
        "EXCEEDED_LOCAL_MEMORY_LIMIT": "memory",
        "EXCEEDED_CPU_LIMIT": "CPU time",
        "EXCEEDED_SCAN_LIMIT": "data read",
    },
)
