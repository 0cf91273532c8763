"""Plans that are like one more column of a table, such as a line's revenue or its order's year.

Their values are worked out once for each row, and kept from one question to the next.
"""

from askgraph.graph.schema import Schema
from askgraph.reasoning.algebra.plan import Apply, Const, Defined, Filter, Follow, Get, Plan, This
from askgraph.reasoning.algebra.shapes import LOGIC, TESTS
from askgraph.reasoning.memory.operators import Element, Elements
from askgraph.reasoning.memory.readers import Reader

KEPT = 48  # such columns, the latest used


class Derived(dict[Element, Elements]):
    def __init__(self, read: Reader) -> None:
        self._read = read

    def __missing__(self, row: Element) -> Elements:
        found = self[row] = self._read(row)
        return found


def is_derived(plan: Plan, schema: Schema) -> bool:
    """The parts of an "and" recur more often than the whole, so it is they that are kept."""
    if isinstance(plan, Get | Follow) and isinstance(plan.of, This):
        return False  # stored already
    if isinstance(plan, Apply) and plan.operator in LOGIC:
        return False
    return _reads_row(plan) and _is_single(plan, schema)


def _reads_row(plan: Plan) -> bool:
    """Whether the current element must be a row, and not a value or one question's group."""
    if isinstance(plan, Apply):
        return any(map(_reads_row, plan.operands))
    if isinstance(plan, Filter):
        return _reads_row(plan.of)
    return isinstance(plan, Get | Follow | Defined) and (
        isinstance(plan.of, This) or _reads_row(plan.of)
    )


def _is_single(plan: Plan, schema: Schema) -> bool:
    """Whether it has one value at most, at a cost that the size of the data cannot raise."""
    match plan:
        case This():
            return True
        case Const(values):
            return len(values) < 2
        case Get(of):
            return _is_single(of, schema)
        case Follow(of, hop, deep):
            return not (deep or schema.to_many(hop)) and _is_single(of, schema)
        case Filter(of, inner) | Defined(of, _, inner):
            return _is_single(of, schema) and _is_single(inner, schema)
        case Apply(operator, (tested, Const())) if operator in TESTS:
            return _is_single(tested, schema)
        case Apply(_, operands):
            return all(_is_single(each, schema) for each in operands)
    return False
