"""Checks for a plan that makes no sense, whatever words it came from."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import combinations, permutations

from askgraph.english.lists import listed
from askgraph.english.spelling import figure_of
from askgraph.graph.schema import EntityType
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Const,
    Defined,
    Filter,
    Follow,
    Get,
    Group,
    Members,
    Operator,
    Plan,
    Project,
    Rank,
    walk,
)
from askgraph.reasoning.algebra.shapes import ORDERINGS, Shape, shape
from askgraph.reasoning.scopes import conjuncts
from askgraph.router.composing.conditions import attribute_of, equality, negation
from askgraph.router.planning.finished import Finished


def contradiction(f: Finished) -> Iterator[str]:
    for element, tests in f.filters:
        plain = [x.body if isinstance(x, Defined) and x.of == THIS else x for x in tests]
        for one, other in combinations(plain, 2):
            if (
                one == negation(other)
                or _rules_out(f, element, one, other)
                or _no_room(f, element, one, other)
            ):
                yield "no row can meet all of its conditions"


def _no_room(f: Finished, element: Shape, one: Plan, other: Plan) -> bool:
    if not isinstance(one, Apply) or not any(
        leave_no_room(x, y) for x in _bounds(one) for y in _bounds(other)
    ):
        return False
    return shape(one.operands[0], f.world.schema, element).single


def _bounds(test: Plan) -> list[Plan]:
    """A test as its lower and upper bounds, in which a day counts as its number."""
    if not isinstance(test, Apply) or test.operator not in ("between", "=", *ORDERINGS):
        return []
    value, *ends = test.operands
    if test.operator == "=":
        if not isinstance(ends[0], Const) or len(ends[0].values) != 1:
            return []
        ends *= 2
    signs: list[Operator] = [">=", "<="] if ends[1:] else [test.operator]
    days = [x.values[0] if isinstance(x, Const) else None for x in ends]
    ends = [
        Const((Decimal(y.toordinal()),)) if type(y) is date else x
        for x, y in zip(ends, days, strict=True)
    ]
    return [Apply(sign, (value, end)) for sign, end in zip(signs, ends, strict=True)]


def leave_no_room(one: Plan | None, other: Plan | None) -> bool:
    """Whether no value is both above the one bound and below the other."""
    for low, high in ((one, other), (other, one)):
        match low, high:
            case (
                Apply(">" | ">=" as above, (left, Const((Decimal() as floor,)))),
                Apply("<" | "<=" as below, (right, Const((Decimal() as ceiling,)))),
            ) if left == right:
                return floor > ceiling or (floor == ceiling and (above, below) != (">=", "<="))
    return False


def _rules_out(f: Finished, element: Shape, one: Plan, other: Plan) -> bool:
    """Whether one value is asked to be two things, or both to be and not to be one."""
    wanted = [pair for test in (one, other) if (pair := equality(test))]
    barred = [pair for test in (one, other) if (pair := equality(negation(test)))]
    if not wanted or len(wanted + barred) < 2 or len({x for x, _ in wanted + barred}) > 1:
        return False
    found = shape(wanted[0][0], f.world.schema, element)
    first, second = (set(values.values) for _, values in wanted + barred)
    if barred:
        return first <= second
    return found.single and not found.dated and first.isdisjoint(second)


def idle_condition(f: Finished) -> Iterator[str]:
    for test in (x for _, tests in f.filters for x in tests):
        either = test.operands if isinstance(test, Apply) and test.operator == "or" else ()
        if any(negation(x) in either for x in either) and not any(
            isinstance(x, Group) for x in walk(f.query)
        ):
            yield "every row is the one or the other"
    for element, tests in f.filters if not f.says("blank") else ():
        entity = f.world.schema.by_name[element.type or ""] if element.sort == "entity" else None
        if entity and len(entity.key) == 1 and not entity.sources:
            (name,) = entity.key
            if tests == [Apply("exists", (Get(THIS, name),))]:
                yield f"every {entity.label} has a {entity.by_name[name].label}"


def whole_groups(f: Finished) -> Iterator[str]:
    """ "Orders by currency in Germany" keeps German orders, not currencies that have one."""
    query = f.query
    if not isinstance(query, Project) or f.says("describing", "have"):
        return
    chosen = query.of.of if isinstance(query.of, Rank) else query.of
    totalled = {
        x.of for each in query.columns for x in (each, *walk(each)) if isinstance(x, Aggregate)
    }
    for test in conjuncts(chosen.where) if isinstance(chosen, Filter) else ():
        match test:
            case Apply("exists", (Filter(Members() | Follow() as rows, _),)) if rows in totalled:
                yield "a condition picks whole groups, and leaves their other rows in"


def one_side(f: Finished) -> Iterator[str]:
    """A team's "home goals" are not those of every game that it played, at home or away."""
    types, nodes = f.world.schema.by_name, list(walk(f.query))
    hops = (x.hop for x in nodes if isinstance(x, Follow))
    joined = {
        a for x in hops for a, b in permutations((x.start, x.end)) if types[b].drawn_from == a
    }
    either = {y for x in nodes if isinstance(x, Apply) and x.operator == "or" for y in walk(x)}
    read = {
        (x.plan, found.type, found.kind, side)
        for x in (f.sites if joined or either else ())
        if isinstance(x.plan, Get) and (found := shape(x.plan, f.world.schema, x.this)).type
        for side in ("home", "away")
        if f.world.words(found.type, x.plan.attribute) & listed("structure", side)
    }
    both = {side for plan, _, kind, side in read if kind == "text" and plan in either}
    scores = {(owner, side) for _, owner, kind, side in read if kind == "number"}
    keys = {key for x in nodes if isinstance(x, Group) for key in x.keys}
    if not scores and any(plan in keys and owner in joined for plan, owner, _, _ in read):
        yield "it takes the results of both sides for the team on one"
    away = listed("structure", "away")  # without it, "home" is only a word: `home_runs`
    sided = {x for x, _ in scores if any(f.world.words(x, y) & away for y in types[x].by_name)}
    if len(scores) == 1 and (len(both) == 2 or joined & sided):
        yield "it takes one side's score for a team on either side"


def idle_count(f: Finished) -> Iterator[str]:
    """One row has one value of each column, and numbers written as text are no kinds of thing."""
    for site in f.sites if not f.says("distinct") else ():
        match site.plan:
            case Aggregate("count", Get(rows, name), None):
                owner = shape(rows, f.world.schema, site.this).type or ""
                entity = f.world.schema.by_name.get(owner)
                if entity is None or (column := entity.by_name.get(name)) is None:
                    continue
                if column.doubt or figure_of(name) in entity.by_name:
                    yield f"the {column.label} holds numbers, and those are not counted"
                elif (key := _one_row_by(f, entity, rows)) and key != name:
                    yield f"one {entity.label} has just one {column.label}"
                elif _is_a_mark(f, entity, name):
                    yield f"the {column.label} only marks some rows"


def _is_a_mark(f: Finished, entity: EntityType, name: str) -> bool:
    """Whether a column's one value is its own name: "Winner", under `winner`."""
    values = f.world.lookup.few_values(entity.name, name) if len(f.world.schema.types) == 1 else ()
    return [str(each).lower() for each in values] == [entity.by_name[name].label]


def _one_row_by(f: Finished, entity: EntityType, rows: Plan) -> str | None:
    """The column, with no value twice, by which just one row is picked."""
    if isinstance(rows, Members):
        keys = [x.keys for x in walk(f.query) if isinstance(x, Group)]
        names = [attribute_of(x[0]) for x in keys if len(x) == len(keys) == 1]
    else:
        tests = conjuncts(rows.where) if isinstance(rows, Filter) else []
        pairs = filter(None, map(equality, tests))
        names = [attribute_of(x) for x, values in pairs if len(values.values) == 1]
    own = (entity.by_name[x] for x in names if x in entity.by_name and entity.rows > 1)
    return next((x.name for x in own if x.unique and f.world.stands_alone(entity.name)), None)


def between_two(f: Finished) -> Iterator[str]:
    """ "The total between Ann and Bob" is theirs, and not that of all whose own lies between."""
    totals = (x for x in walk(f.query) if isinstance(x, Aggregate) and x.function == "sum")
    for test in (each for total in totals for each in walk(total)):
        match test:
            case Apply("between", (_, *ends)) if all(Filter in map(type, walk(x)) for x in ends):
                yield '"between" two things may mean their total'
