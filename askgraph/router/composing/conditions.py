"""Moves conditions from one thing to another along a path, and turns them into plans."""

from collections.abc import Sequence
from decimal import Decimal

from askgraph.frozen import replace
from askgraph.graph.schema import Hop
from askgraph.reasoning.algebra.plan import (
    THIS,
    All,
    Apply,
    Const,
    Defined,
    Filter,
    Follow,
    Get,
    Operator,
    Plan,
    This,
    is_closed,
    map_free,
)
from askgraph.reasoning.algebra.shapes import TESTS
from askgraph.retrieval.schema_words.verbs import Frame, Hops
from askgraph.router.meaning.joins import back, shared
from askgraph.router.meaning.marks import Applied
from askgraph.router.meaning.values import Condition
from askgraph.router.parser.context import Context, require


def at(plan: Plan, rows: Plan) -> Plan:
    """The plan, read for `rows` in place of the current element."""
    return rows if isinstance(plan, This) else map_free(plan, lambda part: at(part, rows))


def equals(left: Plan, right: Plan) -> Plan:
    return Apply("=", (left, right))


def exists(plan: Plan) -> Plan:
    return Apply("exists", (plan,))


def negation(plan: Plan) -> Plan:
    if isinstance(plan, Apply) and plan.operator == "not":
        return plan.operands[0]
    return Apply("not", (plan,))


def joint(operator: Operator, plans: Sequence[Plan]) -> Plan:
    """The plans joined by "and" or "or". Equalities on one value become one of alternatives."""
    flat: list[Plan] = []
    for plan in plans:
        flat += plan.operands if isinstance(plan, Apply) and plan.operator == operator else [plan]
    flat = list(dict.fromkeys(flat))
    pairs = [pair for plan in flat if (pair := equality(plan))]
    if operator == "or" and len(pairs) == len(flat) and len({left for left, _ in pairs}) == 1:
        values = tuple(dict.fromkeys(value for _, right in pairs for value in right.values))
        return equals(pairs[0][0], Const(values))
    return flat[0] if len(flat) == 1 else Apply(operator, tuple(flat))


def equality(plan: Plan | None) -> tuple[Plan, Const] | None:
    match plan:
        case Apply("=", (left, Const() as right)):
            return left, right
    return None


def attribute_of(plan: Plan | None) -> str | None:
    """The attribute of the current element that the plan reads or tests."""
    while isinstance(plan, Apply):
        plan = plan.operands[0]
    return plan.attribute if isinstance(plan, Get) and plan.of == THIS else None


def follow(c: Context, rows: Plan, route: Hops) -> Plan:
    for hop in route:
        rows = Follow(rows, hop, hop.start == hop.end and c.floating("deep"))
    return rows


def _always_holds(c: Context, test: Plan) -> bool:
    match test:
        case Apply("exists", (Follow(of, hop, False),)) if not hop.inverse:
            onward = of == THIS or _always_holds(c, exists(of))
            return onward and c.world.lookup.always_leads(hop.start, hop.relation)
    return False


def filtered(c: Context, rows: Plan, tests: Sequence[Plan]) -> Plan:
    tests = [test for test in tests if not _always_holds(c, test)]
    for test in tests:
        match test:
            case Apply("=", (This(), chosen)) if isinstance(rows, All) and is_closed(chosen):
                rows = chosen
                tests.remove(test)
                break
    if isinstance(rows, Filter) and tests:
        return Filter(rows.of, joint("and", [rows.where, *tests]))
    return Filter(rows, joint("and", tests)) if tests else rows


def behind(
    c: Context, path: Hops, condition: Condition, spoken: bool = False, bind: bool = False
) -> Condition:
    """A condition on the end of the path, as one on its start.

    Where the condition leads back along the path, it is about the very rows that the path went
    through: "the quantity of the products on order 7" reads that order's lines alone. That fails
    for a clause of its own, and for a second mention of the start ("the films of the actors in
    Casablanca"), unless `bind` is set.
    """
    common = shared(back(path), condition.path)
    bare = condition.where is None and condition.pinned is None
    again = meets_again(condition, back(path))
    if not (bind or bare) and (condition.firm or again):
        many = (at for at in range(common) if c.schema.to_many(condition.path[at]))
        common = next(many, common)
    kept = len(path) - common
    pinned = None
    if spoken and path and not common:
        pinned = len(path)
    elif condition.pinned is not None and condition.pinned > common:
        pinned = kept + condition.pinned - common
    return replace(condition, path=path[:kept] + condition.path[common:], pinned=pinned)


def meets_again(condition: Condition, home: Hops) -> bool:
    """Whether the condition speaks of something that lies on the way home to the head."""
    pinned = condition.pinned
    on_the_way = pinned is not None and shared(condition.path, home) >= pinned
    return on_the_way and (condition.named or pinned == len(home))


def holds(c: Context, conditions: Sequence[Condition]) -> list[Plan]:
    """The tests of the current element that together say what the conditions do."""
    for place, each in enumerate(conditions):
        if each.joiner in ("and", "both") and c.world.joins.to_many(each.path):
            others = [*conditions[:place], *conditions[place + 1 :]]
            alone = (replace(each, where=part, parts=(), joiner="") for part in each.parts)
            return list(dict.fromkeys(t for one in alone for t in holds(c, [*others, one])))
    tests = list(dict.fromkeys(x.where for x in conditions if not x.path and x.where is not None))
    if any(isinstance(test, Apply) and test.operator == "and" for test in tests):
        tests = list(getattr(joint("and", tests), "operands", tests))
    fixed = [pair[0] for test in tests if (pair := equality(test))]
    fixed += [x.operands[0] for x in tests if isinstance(x, Apply) and x.operator == "between"]
    require(len(fixed) == len(set(fixed)), "one row cannot have two values")
    require(about_two_rows(tests) is None, "one row cannot pass both tests")
    for hop in dict.fromkeys(each.path[0] for each in conditions if each.path):
        branch = [replace(x, path=x.path[1:]) for x in conditions if x.path[:1] == (hop,)]
        require(
            not c.schema.to_many(hop) or not all(each.period for each in branch),
            "a period says nothing of many rows alone",
        )
        tests += _through(c, hop, holds(c, branch))
    return tests


def about_two_rows(tests: Sequence[Plan]) -> Condition | None:
    """What "over 50 and under 10" says, since no one row can pass both."""
    if not any(_excludes(one, other) for one in tests for other in tests):
        return None
    return Condition((), joint("or", tests), parts=tuple(tests), joiner="both")


def _excludes(one: Plan, other: Plan) -> bool:
    """Whether one test asks for more than the other allows."""
    match one, other:
        case Apply(">" | ">=", (left, Const((Decimal() as low,)))), Apply(
            "<" | "<=", (right, Const((Decimal() as high,)))
        ):
            return left == right and low > high
    return False


def _through(c: Context, hop: Hop, tests: list[Plan]) -> list[Plan]:
    rows = follow(c, THIS, (hop,))
    single = not c.schema.to_many(hop) and rows == Follow(THIS, hop)
    if tests and all(map(_is_positive, tests)):
        match tests:
            case _ if single:
                return [at(test, rows) for test in tests]
            case [Apply("=", (This(), chosen))] if is_closed(chosen):
                return [equals(rows, chosen)]
    return [exists(filtered(c, rows, tests))]


def _is_positive(test: Plan) -> bool:
    """Whether the test is false where there is no element, and reads it only through `This`."""
    if isinstance(test, Defined):
        return True
    if not isinstance(test, Apply) or test.operator not in (*TESTS, "exists"):
        return False
    plain = isinstance(test.operands[0], Get | This | Follow | Filter | Defined)
    return plain and all(map(is_closed, test.operands[1:]))


def reach(c: Context, rows: Plan, path: Hops, conditions: Sequence[Condition]) -> Plan:
    """The rows at the end of the path, with each condition applied where it leaves the path."""
    stations: list[list[Condition]] = [[] for _ in range(len(path) + 1)]
    for each in conditions:
        common = shared(path, each.path)
        stations[common].append(replace(each, path=each.path[common:]))
    for place, here in enumerate(stations):
        rows = filtered(
            c, follow(c, rows, path[place - 1 : place] if place else ()), holds(c, here)
        )
    return rows


def spared(name: str | None) -> Applied:
    """On a reading: a column was named for the rows that have it, and need not be read."""
    return Applied(f"spared {name}")


def counted_by(frame: Frame) -> Applied:
    """On a reading: the verb only says again which amount is meant, so one of its own is read."""
    return Applied(f"counted by {frame.attributes}")
