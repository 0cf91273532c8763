"""Short names for columns. They need not be exact, since the reading beside them is."""

from askgraph.reasoning.algebra.exploring import LENGTHS
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Combine,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Percentile,
    Plan,
    Rank,
    This,
    Window,
    bound_parts,
    free_parts,
    is_closed,
)
from askgraph.reasoning.scopes import conjuncts
from askgraph.reasoning.wording.literals import ordinal, printable, spell
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.templates.graphs import NUMBERS
from askgraph.reasoning.wording.templates.terms import (
    EXTREMES,
    FISCAL,
    INFIXES,
    PARTS,
    PERIODS,
    SUMMARIES,
)
from askgraph.reasoning.wording.templates.windows import SPANNED
from askgraph.reasoning.wording.vocabulary import Forms, hop_forms, inflected, key_forms

_MOST_CONSTANTS = 3
_LONGEST_FORMULA = 40
_RESULTS = {
    "+": "sum", "-": "difference", "*": "product", "/": "ratio", "percent": "percentage",
    "growth": "percentage growth", "days": "number of days", "years": "number of years",
    "compound": "compound growth", "seconds": "number of seconds",
    "months": "number of months",
}  # fmt: skip


def heading(plan: Plan, scope: Scope) -> str:
    """The constants are added because they are what tells like columns apart."""
    name = noun(plan, scope).one
    if isinstance(plan, Apply | Const) or (scope.this and not isinstance(plan, Aggregate)):
        return name
    chosen = list(dict.fromkeys(constants(plan)))
    return f"{name} ({', '.join(chosen)})" if 0 < len(chosen) <= _MOST_CONSTANTS else name


def constants(plan: Plan) -> list[str]:
    """The values, periods and named conditions that a plan asks for. Others are left out."""
    match plan:
        case Apply("=", (_, Const(values))) if not isinstance(values[0], bool):
            return [
                " or ".join(
                    printable(each) if isinstance(each, str) else spell(each) for each in values
                )
            ]
        case Apply("between", (_, Const((low,)), Const((high,)))):
            return [f"{spell(low)} to {spell(high)}"]
        case Apply(operator) if operator not in ("and", "exists"):
            return []
        case Defined(of):
            return constants(of)
        case Filter(of, where):
            named = [test.label for test in conjuncts(where) if isinstance(test, Defined)]
            return [*constants(of), *named, *constants(where)]
    return [each for part in (*free_parts(plan), *bound_parts(plan)) for each in constants(part)]


def noun(plan: Plan, scope: Scope) -> Forms:
    """What one of the plan's elements is, and what several are."""
    schema = scope.schema
    match plan:
        case Get(of, name):
            label = schema.attribute(str(scope.shape(of).type), name).label
            owner = noun(of, scope).one if isinstance(of, Follow | Key) else ""
            plain = is_closed(of) or not owner or label.startswith(owner)
            return inflected(label if plain else f"{owner} {label}")
        case Follow(_, hop):
            return hop_forms(schema, hop)
        case Filter(of) | Rank(of) | Combine(_, of):
            return noun(of, scope)
        case Defined(_, label):
            return Forms(label, label)
        case Const(values):
            return _invariant(", ".join(map(spell, values)))
        case Aggregate():
            return _invariant(_aggregate(plan, scope))
        case Explore():
            return _explored(plan, scope)
        case Window():
            return _invariant(_window(plan, scope))
        case Apply():
            return inflected(plan.operator) if plan.operator in PERIODS else _applied(plan, scope)
        case Group(of, (key,)):
            return noun(key, scope.over(of))
        case All() | This() | Key() | Members() | Group():
            found = scope.shape(plan)
            named = key_forms(schema, found)
            if not named and isinstance(plan, Key) and (groups := scope.shape(plan.of).grouping):
                return noun(groups.keys[plan.index], scope.over(groups.of))
            if named and found.attribute and isinstance(plan, Key):
                owner, label = schema.by_name[str(found.type)].label, named.one
                if found.type != scope.shape(plan.of).type and not label.startswith(owner):
                    return inflected(f"{owner} {label}")
            return named or inflected(found.sort)


def _invariant(name: str) -> Forms:
    return Forms(name, name)


def _explored(plan: Explore, scope: Scope) -> Forms:
    if plan.operation not in NUMBERS:
        return key_forms(scope.schema, scope.shape(plan)) or inflected("node")
    arcs, name = plan.arcs[0], NUMBERS[plan.operation]
    if plan.operation not in LENGTHS:
        return _invariant(name)
    unit = noun(arcs.weight, scope.over(arcs.of)).one if arcs.weight else "hops"
    short = {"distance": unit, "so_far": f"{unit} so far"}
    return _invariant(short.get(plan.operation, f"{name} in {unit}"))


def _window(plan: Window, scope: Scope) -> str:
    name, along = noun(plan.value, scope).one, noun(plan.along, scope)
    match plan.function:
        case "previous":
            return f"{name} {plan.span} {along.one if plan.span == 1 else along.many} earlier"
        case "streak":
            return f"{along.many} on end"
        case "total":
            return f"{name} over all {along.many}"
        case "rank":
            return f"rank by {name}"
    kind = f"{plan.span}-{along.one} moving" if plan.span else "running"
    return f"{kind} {SPANNED[plan.function]} of {name.removeprefix('total ')}"


def _aggregate(plan: Aggregate, scope: Scope) -> str:
    if plan.value is None:
        return f"number of {noun(plan.of, scope).many}"
    inside = scope.over(plan.of)
    name = (noun(plan.of, scope) if plan.value == THIS else noun(plan.value, inside)).one
    if plan.against is not None:
        return f"correlation of {name} with {noun(plan.against, inside).one}"
    if isinstance(plan.function, Percentile):
        percent = plan.function.percent
        place = ordinal(int(percent)) if percent == int(percent) else f"{percent:f}th"
        return f"{place} percentile of {name}"
    if plan.function == "pooled":
        return name
    kind = "dated" if inside.shape(plan.value).dated else "not dated"
    word = SUMMARIES.get(plan.function) or next(
        word for word, *use in EXTREMES if use == [plan.function == "maximum", kind]
    )
    return name if word == "total" and name.split(" ")[0] == word else f"{word} {name}"


def _applied(plan: Apply, scope: Scope) -> Forms:
    match plan:
        case Apply("-", (value, Window(_, "previous"))):
            return _invariant(f"change in {noun(value, scope).one}")
        case Apply("convert", (Apply("seconds"), _, Const((unit,)))):
            return _invariant(f"number of {unit}")
        case Apply("convert", (Defined() as measure, _, _)):
            return noun(measure, scope)  # whose name, unlike a column's, holds no other unit
        case Apply("convert", (value, _, Const((unit,)))):
            return _invariant(f"{noun(value, scope).one} in {unit}")
        case Apply("band", (Apply("year"), Const((width,)))) if width == 10:
            return inflected("decade")
        case Apply("band", (value, _)):
            return inflected(f"{noun(value, scope).one} band")
    if part := (PARTS | FISCAL).get(plan.operator):
        return inflected(part)
    if plan.operator == "abs":
        return _invariant(f"absolute {noun(plan.operands[0], scope).one}")
    if plan.operator in INFIXES and plan.operator != "percent":
        left, right = (noun(operand, scope).one for operand in plan.operands)
        formula = f"{left} {INFIXES[plan.operator]} {right}"
        flat = not any(isinstance(operand, Apply) for operand in plan.operands)
        if flat and left != right and len(formula) <= _LONGEST_FORMULA:
            return _invariant(formula)
    return _invariant(_RESULTS.get(plan.operator, "answer"))
