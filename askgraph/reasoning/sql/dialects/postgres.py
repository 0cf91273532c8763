"""PostgreSQL. Its NUMERIC has no fixed width, so no cast names one and nothing is rounded."""

from askgraph.reasoning.sql.dialects.writer import SAME, Dialect

# Two ratios whose parts have at most 60 decimals, and whose denominators are below 1e60, differ
# by more than 1e-240. Any other is made to overflow, and so goes to Python.
_RATIO_KEY = (
    "CASE WHEN greatest(scale(CAST({0} AS NUMERIC)), scale(CAST({1} AS NUMERIC))) <= 60 "
    "AND {1} < 1e60 THEN div({0} * 1e240, {1}) ELSE CAST({1} + 1e60 AS INT) END"
)
_FORMAT = """replace(replace(replace({1}, 'Q', '"Q"'), '%Y', 'YYYY'), '%m', 'MM')"""

POSTGRES = Dialect(
    "PostgreSQL",
    {
        "same": SAME,
        "widened": "CAST({0} AS BIGINT)",
        "ratio_key": _RATIO_KEY,
        "any_value": "min({0}){filter}",
        "arg_min": "(min(CASE WHEN {1} IS NOT NULL THEN ARRAY[{1}, {0}] END){filter})[2]",
        "arg_max": "(max(CASE WHEN {1} IS NOT NULL THEN ARRAY[{1}, {0}] END){filter})[2]",
        "quantile_disc": "percentile_disc(0.5) WITHIN GROUP (ORDER BY {0}){filter}",
        "row": "ARRAY[{all}]",
        "struct_extract": "({0})[{1}]",
        "list_value": "ARRAY[{all}]",
        "list_extract": "({0})[{1}]",
        "contains": "(strpos({0}, {1}) > 0)",
        "ends_with": "(right({0}, length({1})) = {1})",
        "date_diff": "({2} - {1})",
        "microseconds": "CAST(extract(epoch FROM ({1} - {0})) * 1000000 AS BIGINT)",
        "date_trunc": "date_trunc({0}, CAST({1} AS TIMESTAMP))",
        "strftime": f"to_char(CAST({{0}} AS TIMESTAMP), {_FORMAT})",
        **{
            part: f"CAST(date_part('{part}', {{0}}) AS INT)"
            for part in ("year", "quarter", "month", "day", "isodow", "hour", "minute")
        },
    },
    lacks={"chr": "hold a text with a NUL character"},
    lowest_ids=False,
    most_rows=500_000,
    text='({0} COLLATE "C")',
    decimal="NUMERIC",
    # NOT IN is quadratic once the rows outgrow work_mem, whereas NOT EXISTS is a join.
    within="EXISTS (SELECT FROM ({1}) AS s (v) WHERE s.v = {0})",
    untrue="NOT {0}",
    overflows=frozenset({"22003"}),
    limits={
        "53100": "disk space",
        "53200": "memory",
        "53400": "temporary files",
        "54000": "size for a value",
        "54001": "depth for a statement",
        "54011": "columns in a statement",
    },
)
