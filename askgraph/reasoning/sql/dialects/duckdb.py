"""DuckDB, whose names the compiler uses."""

from askgraph.reasoning.sql.dialects.writer import Dialect

# The whole part and 38 decimals, which tell apart any two ratios over 64-bit integers.
_ABOVE, _BELOW = "CAST({0} AS HUGEINT)", "CAST({1} AS BIGINT)"
_LIMB = 10**19  # a remainder below 2**63, times this, still fits in 128 bits
_FIRST = f"(({_ABOVE} % {_BELOW}) * {_LIMB})"
_SECOND = f"(({_FIRST} % {_BELOW}) * {_LIMB})"

DUCKDB = Dialect(
    "DuckDB",
    {
        "same": "({0} IS NOT DISTINCT FROM {1})",
        "microseconds": "date_diff('microsecond', {0}, {1})",
        "widened": "{0}",
        "ratio_key": f"[{', '.join(f'{x} // {_BELOW}' for x in (_ABOVE, _FIRST, _SECOND))}]",
    },
    whole="DECIMAL({0}, 0)",
    long_integer="{0}",
)
