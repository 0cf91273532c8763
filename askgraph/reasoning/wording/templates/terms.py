"""The variables, patterns and word tables that the rules share."""

from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Filter,
    Function,
    Get,
    Group,
    Operator,
    Plan,
    Rank,
)
from askgraph.reasoning.wording.patterns import alias, variables
from askgraph.reasoning.wording.rules import End
from askgraph.reasoning.wording.views import (
    items,
)

TAIL, OPEN = End.TAIL, End.OPEN
x, y, z, c, m, n, t, f, op, of, by, ys, keys = variables("x y z c m n t f op of by ys keys")
down, nth = variables("down nth")


def call(operator: Operator, *operands: Plan) -> Apply:
    return Apply(operator, operands)


def negated(condition: Plan) -> Apply:
    return call("not", condition)


EXISTS = call("exists", x)
TEST = Apply(op, items(x, ys))
RANK = Rank(of, by, down, n, nth, keys)
RANKED_TYPE = Rank(t, by, down, n, nth, keys)
GROUPS = alias(x, Group(of, ys))
RANKED_GROUPS = Rank(GROUPS, by, down, n, nth, keys)
NAMED = Filter(t, call("=", Get(THIS, m), Const(ys)))
COUNT = Aggregate("count", x)
FLAG = call("=", m, Const((True,)))

PERIODS: tuple[Operator, ...] = ("year", "quarter", "month", "week", "day", "weekday")
INFIXES: dict[Operator, str] = {
    "+": "plus", "-": "minus", "*": "times", "/": "divided by", "percent": "as a percentage of",
}  # fmt: skip
# For each ordering: its words for values in general, for dates, and for a number of things.
ORDERINGS: dict[Operator, tuple[str, str, str]] = {
    ">": ("greater than", "after", "more than"),
    "<": ("less than", "before", "fewer than"),
    ">=": ("at least", "on or after", "at least"),
    "<=": ("at most", "on or before", "at most"),
}
TALLIES: dict[Operator, str] = {"=": "exactly"}
TALLIES |= {operator: words[2] for operator, words in ORDERINGS.items()}
TEXT_TESTS: dict[Operator, tuple[str, str]] = {
    "contains": ("contain", ""), "starts_with": ("start", "with"), "ends_with": ("end", "with"),
}  # fmt: skip
EXTREMES = (("latest", True, "dated"), ("earliest", False, "dated"),
            ("highest", True, "not dated"), ("lowest", False, "not dated"))  # fmt: skip
SUMMARIES: dict[Function, str] = {
    "sum": "total", "average": "average", "median": "median", "pooled": "pooled",
    "deviation": "standard deviation of", "variance": "variance of",
}  # fmt: skip
PARTS: dict[Operator, str] = {
    "hour": "hour", "minute": "minute", "part_of_day": "part of day",
    "part_of_week": "part of week", "day_of_month": "day of month",
    "month_of_year": "month of year", "quarter_of_year": "quarter of year",
}  # fmt: skip
FISCAL: dict[Operator, str] = {"fiscal_year": "fiscal year", "fiscal_quarter": "fiscal quarter"}
# How the third of three columns may be worked out from the other two.
COMPARISONS: dict[str, Plan] = {
    **{f"the first {word} the second": call(o, x, y) for o, word in INFIXES.items()},
    **{f"the second {word} the first": call(o, y, x) for o, word in INFIXES.items()},
    "the gap between the two": call("abs", call("-", x, y)),
    "the percentage growth from the first to the second": call("growth", x, y),
}
