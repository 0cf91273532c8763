"""The algebra. A plan is an immutable expression over the schema.

Every node gives a *set* of entities, groups or values. A scalar is a set of one, and a blank is
the empty set. There are no variables: `This` is the current element of the nearest node that binds
one, and the fields that do are listed in `BOUND`. A plan with no free `This` is *closed*.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Literal

from askgraph.frozen import frozen, memory, replace
from askgraph.graph.schema import Hop, Scalar


@frozen
class Percentile:
    """An aggregate's function: the value so many percent of the way up, interpolated."""

    percent: Decimal

    def __str__(self) -> str:
        return "percentile"


# "deviation" and "variance" are the sample's. "pooled" takes a measure that is a formula of totals.
NamedFunction = Literal[
    "count", "sum", "average", "median", "minimum", "maximum",
    "deviation", "variance", "correlation", "pooled",
]  # fmt: skip
Function = NamedFunction | Percentile
WindowFunction = Literal[
    "previous", "count", "sum", "average", "minimum", "maximum", "streak", "total", "rank"
]
Gaps = Literal["blank", "zero", "skipped"]
GraphOperation = Literal[
    # The other nodes that it leads to: at any distance, within a bound, or at just that distance.
    "reach", "within", "exactly",
    # How far it is from the nearest of a set, and from it to the farthest node that it leads to.
    "distance", "eccentricity",
    # Whichever way the arcs run: the nodes joined to it, the first of those, and how many they are.
    "component", "representative", "component_size",
    # Itself, if it lies on a cycle. The length of the longest chain from it, where there is none.
    "cyclic", "depth",
    "pagerank", "betweenness", "closeness",
    # On the shortest route through some sets in turn: itself, if it is a stop, or is on any
    # as short; its place, from 0; the total up to it. For a link: itself; its place, from 1.
    "stops", "rival_stops", "stop_number", "so_far", "legs", "leg_number",
]  # fmt: skip
SetOperator = Literal["union", "intersection", "difference"]
Operator = Literal[
    # Tests hold where some choice of one value from each operand satisfies them, so never on a
    # blank. A datetime set against a date counts as its day. "=" and "!=" also take entities.
    "=", "!=", "<", "<=", ">", ">=", "between", "contains", "starts_with", "ends_with",
    # Logic has two values: a blank counts as false, so "not" includes blanks.
    "and", "or", "not", "exists",
    # Blank where an operand is blank or a divisor is zero. percent(a, b) is 100a/b,
    # growth(a, b) is 100(b - a)/|a|, days(a, b) counts calendar days from a to b, and years(a, b)
    # the anniversaries of a that b has reached: an age.
    "+", "-", "*", "/", "abs", "percent", "growth", "days", "years",
    # The period that a date lies in: 1997, 1997-Q1, 1997-03, a week's Monday, the day, "Monday".
    "year", "quarter", "month", "week", "day", "weekday",
    # Parts of a moment that come round again. The first three also take text such as "9:05 PM".
    "hour", "minute", "part_of_day", "part_of_week", "day_of_month", "month_of_year",
    "quarter_of_year",
    # Of a date and the number of the year's first month. A year is named for the one it ends in.
    "fiscal_year", "fiscal_quarter",
    # From a to b: the seconds that passed, and the whole months.
    "seconds", "months",
    # band(a, width) is the lower edge of a's band. convert(a, "km", "miles") changes its unit.
    "band", "convert",
    # compound(a, b, n) is the steady growth, in percent a period, that takes a to b in n periods.
    "compound",
]  # fmt: skip


@frozen
class All:
    type: str


@frozen
class This:
    pass


@frozen
class Const:
    """One value, or several of one kind as alternatives."""

    values: tuple[Scalar, ...]

    def __eq__(self, other: object) -> bool:
        # To Python, True equals Decimal(1).
        return (
            isinstance(other, Const)
            and self.values == other.values
            and type(self.values[0]) is type(other.values[0])
        )


@frozen
class Get:
    of: "Plan"
    attribute: str


@frozen
class Follow:
    """`deep` takes a hop within one type once or more. A cycle never leads an entity to itself."""

    of: "Plan"
    hop: Hop
    deep: bool = False


@frozen
class Arcs:
    """Each element of the closed set `of` leads from its `tail` to its `head`, in one hop or, with
    `weight`, at that length."""

    of: "Plan"
    tail: "Plan"
    head: "Plan"
    weight: "Plan | None" = None

    def back(self) -> "Arcs":
        return Arcs(self.of, self.head, self.tail, self.weight)


@frozen
class Explore:
    """A graph operation, read for each element of `of`. Its `terms` are closed."""

    operation: GraphOperation
    of: "Plan"
    arcs: tuple[Arcs, ...]
    terms: tuple["Plan", ...] = ()


@frozen
class Filter:
    of: "Plan"
    where: "Plan"


@frozen
class Combine:
    operator: SetOperator
    left: "Plan"
    right: "Plan"


@frozen
class Group:
    """The groups of a closed set of entities. Blank is a key like any other.

    A key may be a value or an entity. An element with several is in the group of each.
    """

    of: "Plan"
    keys: tuple["Plan", ...]


@frozen
class Members:
    of: "Plan"


@frozen
class Key:
    of: "Plan"
    index: int = 0


@frozen
class Aggregate:
    """Reads `value` once for each element of `of`; "count" counts the elements and has no `value`.

    Blanks are skipped. With no elements, "count" and "sum" give 0; with only blanks, "sum" is
    blank. With `within`, `of` is closed, and only its elements that have the same such keys as the
    current element are read. A "correlation" is of `value` with `against`, where both are filled.
    """

    function: Function
    of: "Plan"
    value: "Plan | None" = None
    within: tuple["Plan", ...] = ()
    against: "Plan | None" = None


@frozen
class Rank:
    """The first `count` elements with all their ties, or those with the `count`th distinct value.

    `by` has one value for each element; where it is blank the element is left out. With `within`,
    elements that share those keys are ranked among themselves.
    """

    of: "Plan"
    by: "Plan"
    descending: bool = True
    count: int = 1
    nth: bool = False
    within: tuple["Plan", ...] = ()


@frozen
class Window:
    """Reads `value` for the groups that differ from the current one, `of`, only in the key `along`.

    They are all the groups of its `Group`, whatever filter it has since passed. "previous" is the
    value `span` periods back. "count", "sum", "average", "minimum" and "maximum" read the `span`
    periods that end here, or for 0 all up to here. "streak" counts the periods on end, up to here,
    where the value is true. A period with no group is blank, or zero if some group is no later, or
    with "skipped" is no period at all. "total" and "rank" (1 is the highest) need no order in time.
    """

    of: "Plan"
    function: WindowFunction
    value: "Plan"
    along: "Plan"
    span: int = 0
    gaps: Gaps = "blank"


@frozen
class Apply:
    """Only "and" and "or" take any number of operands. "between" includes both its ends."""

    operator: Operator
    operands: tuple["Plan", ...]


@frozen
class Defined:
    """A measure or condition that the model names, read for each element of `of`."""

    of: "Plan"
    label: str
    body: "Plan"


Plan = (
    All | This | Const | Get | Follow | Filter | Combine | Group | Members | Key
    | Aggregate | Rank | Window | Apply | Defined | Explore
)  # fmt: skip


@frozen
class Sort:
    by: Plan
    descending: bool = False


@frozen
class Project:
    """A row for each element of `of`, or just one row of closed columns where `of` is None.

    A column with several values gives a row for each. Blanks sort last. `distinct` keeps the
    first of equal rows, and drops a row that is all blank.
    """

    of: Plan | None
    columns: tuple[Plan, ...]
    order: tuple[Sort, ...] = ()
    distinct: bool = False


@frozen
class Path:
    """A shortest chain of relations between two closed sets of entities: a row for each link."""

    start: Plan
    end: Plan


@frozen
class Passage:
    """The passages of the documents that hold all the words: a row for each, quoted as it stands.

    With `about`, a closed set of entities, only theirs. An item of several words is a phrase.
    """

    about: Plan | None
    words: tuple[str, ...]


Tabular = Project | Path  # what an engine evaluates
Query = Tabular | Passage

THIS = This()

FREE: dict[type, tuple[str, ...]] = {
    **dict.fromkeys((All, This, Const), ()),
    **dict.fromkeys((Get, Follow, Filter, Group, Members, Key, Aggregate, Rank, Defined), ("of",)),
    Window: ("of",),
    Explore: ("of", "terms", "arcs"),
    Combine: ("left", "right"),
    Apply: ("operands",),
    Project: ("of",),
    Path: ("start", "end"),
    Passage: ("about",),
}
BOUND: dict[type, tuple[str, ...]] = {
    Filter: ("where",),
    Group: ("keys",),
    Aggregate: ("value", "within", "against"),
    Rank: ("by", "within"),
    Window: ("value", "along"),
    Defined: ("body",),
    Project: ("columns", "order"),
}


def _plan_in(part: Plan | Sort | Arcs) -> Plan:
    return part.by if isinstance(part, Sort) else part.of if isinstance(part, Arcs) else part


def _parts(node: Plan | Query, fields: tuple[str, ...]) -> Iterator[Plan]:
    parts: list[Plan] = []
    for field in fields:
        part = getattr(node, field)
        if isinstance(part, tuple):
            parts += map(_plan_in, part)
        elif part is not None:
            parts.append(part)
    return iter(parts)


def free_parts(node: Plan | Query) -> Iterator[Plan]:
    """The sub-plans that see the same current element as the node does."""
    return _parts(node, FREE[type(node)])


def bound_parts(node: Plan | Query) -> Iterator[Plan]:
    """The sub-plans whose current element is each element of the node's `of`."""
    return _parts(node, BOUND.get(type(node), ()))


def walk(node: Plan | Query) -> Iterator[Plan]:
    """Every sub-plan at any depth, each before its own parts, the node itself left out."""
    known: dict[object, list[Plan]] = memory(node)
    if walk not in known:
        found: list[Plan] = []
        for part in (*free_parts(node), *bound_parts(node)):
            found += part, *walk(part)
        known[walk] = found
    return iter(known[walk])


def is_closed(plan: Plan) -> bool:
    if isinstance(plan, This) or (isinstance(plan, Aggregate) and plan.within):
        return False
    known = memory(plan)
    if is_closed not in known:
        known[is_closed] = all(map(is_closed, free_parts(plan)))
    return bool(known[is_closed])


def map_free(plan: Plan, change: Callable[[Plan], Plan]) -> Plan:
    """The node with `change` applied to each of its free parts."""
    if isinstance(plan, All | This | Const):
        return plan
    if isinstance(plan, Apply):
        return Apply(plan.operator, tuple(change(operand) for operand in plan.operands))
    if isinstance(plan, Combine):
        return Combine(plan.operator, change(plan.left), change(plan.right))
    return replace(plan, of=change(plan.of))
