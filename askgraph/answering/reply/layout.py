"""A query laid out slot by slot, for a person to check against what they asked.

It is made from the plan alone. A part that has no plain form is given in the exact words of the
reading, so nothing that was computed goes unsaid.
"""

import calendar
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple, get_args

from askgraph.answering.reply.model import Slot, SlotName
from askgraph.english.lists import table
from askgraph.graph.schema import Scalar
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    All,
    Apply,
    Const,
    Defined,
    Explore,
    Filter,
    Follow,
    Get,
    Group,
    Key,
    Members,
    Plan,
    Project,
    Query,
    Rank,
    This,
    Window,
    walk,
)
from askgraph.reasoning.algebra.values import listed
from askgraph.reasoning.scopes import conjuncts
from askgraph.reasoning.wording import Wording
from askgraph.reasoning.wording.headings import noun
from askgraph.reasoning.wording.literals import ordinal, printable
from askgraph.reasoning.wording.scope import Scope
from askgraph.reasoning.wording.views import identity

_NUMBERS = {"<": "is under", "<=": "is at most", ">": "is over", ">=": "is at least"}
_DATES = {"<": "before", "<=": "on or before", ">": "after", ">=": "on or after"}
_TEXTS = {"contains": "contains", "starts_with": "starts with", "ends_with": "ends with"}
_FORMULAS = {
    "+": "{} plus {}", "-": "{} minus {}", "*": "{} times {}", "/": "{} divided by {}",
    "percent": "{} as a percentage of {}", "growth": "percentage growth from {} to {}",
}  # fmt: skip
_ORDER = get_args(SlotName)


class _Test(NamedTuple):
    """A condition, and the rows that it is said of."""

    where: Plan
    scope: Scope


def layout(query: Query, wording: Wording) -> tuple[Slot, ...]:
    if not isinstance(query, Project):
        return (Slot(name="Question", text=wording.question(query)),)
    if is_route(query) and query.of is not None:
        return (Slot(name="Show", text=wording.phrase(query.of).removeprefix("the ")),)
    slots = dict.fromkeys(_Layout(wording).of(query))
    return tuple(Slot(name=n, text=t) for n, t in sorted(slots, key=lambda x: _ORDER.index(x[0])))


def is_route(query: Project) -> bool:
    """Whether its rows are the stops of a route, each with the total so far."""
    match query:
        case Project(Explore("stops"), (This(), Explore("so_far"))):
            return True
    return False


class _Layout:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._top = Scope(wording.schema)
        self._shared: list[_Test] = []  # conditions of every figure, which are said once
        self._subject: str | None = None

    def of(self, query: Project) -> Iterator[tuple[SlotName, str]]:
        match query:
            case Project(None, (Aggregate("count", rows, None),)) if _is_grouped(rows):
                yield "Figure", f"number of different {noun(rows, self._top).many}"
                yield from self._set(rows, listing=False)
                return
        scope = self._top.over(query)
        outer = takewhile(lambda each: not isinstance(each, Group), _chain(query.of))
        rankings = [each.by for each in outer if isinstance(each, Rank)]
        columns = [x for x in query.columns if query.of is None or x not in identity(query.of)]
        sources = [_source(x, scope)[1] for each in (*columns, *rankings) for x in _figures(each)]
        self._shared = [x for x in sources[0] if all(x in y for y in sources)] if sources else []
        first = next((x for each in columns for x in _figures(each)), None)
        main = scope.this or (scope.shape(first.of) if first else None)
        self._subject = main.type if main else None
        if query.of is not None:
            yield from self._set(query.of, listing=len(columns) < len(query.columns))
        for each in columns:
            name: SlotName = "Figure" if any(_figures(each)) or isinstance(each, Window) else "Show"
            verdict = query.of is None and scope.shape(each).kind == "boolean"
            yield (
                ("Question", f"whether {self._condition(each, scope)}")
                if verdict
                else (name, self._value(each, scope))
            )
        yield from map(self._restriction, self._shared)
        for sort in query.order:
            yield "Order", f"by {self._value(sort.by, scope)}, {_end(sort.descending)} first"
        if query.distinct:
            yield "Only", "each different row once"

    def _set(self, plan: Plan, listing: bool) -> Iterator[tuple[SlotName, str]]:
        """From the outside in. What is tested outside a ranking or a split is tested after it."""
        chain = list(_chain(plan))
        for at, node in enumerate(chain):
            later = chain[at + 1 :]
            scope = self._top.over(later[0]) if later else self._top
            if isinstance(node, Rank):
                yield "Ranking", self._ranking(node, scope)
            elif isinstance(node, Group):
                yield "Split", "by " + listed([self._value(x, scope) for x in node.keys], 9)
            elif isinstance(node, Filter) and later:
                after = any(isinstance(each, Rank | Group) for each in later)
                for test in (_Test(each, scope) for each in conjuncts(node.where)):
                    yield ("Having", self._condition(*test)) if after else self._restriction(test)
            elif not any(isinstance(each, Group) for each in chain) or not isinstance(node, All):
                yield "Show" if listing else "Of", self._exact(node, self._top)

    def _ranking(self, plan: Rank, scope: Scope) -> str:
        place = f"{ordinal(plan.count)} " if plan.nth else f"{plan.count} " * (plan.count > 1)
        peers = listed([self._value(each, scope) for each in plan.within], 9)
        text = f"the {place}{_end(plan.descending)} by {self._value(plan.by, scope)}"
        return f"{text}, within each {peers}" if peers else text

    def _restriction(self, test: _Test, named: str | None = None) -> tuple[SlotName, str]:
        """It says whose it is, unless that is the subject or the type that was just `named`."""
        owner = test.scope.this.type if test.scope.this else None
        whose = ""
        if owner and owner != named and self._subject not in (None, owner):
            whose = f", of the {self._wording.schema.by_name[owner].plural}"
        match test.where:
            case Apply(operator, (tested, *ends)) if when := _period(operator, ends):
                return "Period", f"{when}, by {self._value(tested, test.scope)}{whose}"
        return "Only", self._condition(*test) + whose

    def _value(self, plan: Plan, scope: Scope) -> str:
        match plan:
            case Const(values):
                return " or ".join(map(_constant, values))
            case Aggregate() if not plan.within and plan in _figures(plan):
                return self._figure(plan, scope)
            case Apply(operator, operands) if operator in _FORMULAS:
                parts = [self._value(each, scope) for each in operands]
                inner = (isinstance(x, Apply) and x.operator in _FORMULAS for x in operands)
                wrapped = (f"({x})" if y else x for x, y in zip(parts, inner, strict=True))
                return _FORMULAS[operator].format(*wrapped)
            case Get(of) | Defined(of) | Follow(of) | Key(of) if _is_path(of):
                return noun(plan, scope).one
            case This():
                return noun(plan, scope).one
        return self._exact(plan, scope).replace("of its ", "of ")

    def _figure(self, plan: Aggregate, scope: Scope) -> str:
        rows, tests = _source(plan, scope)
        if not (isinstance(rows, All) or _is_path(rows)) or not _is_path(plan.value or THIS):
            own = [each for each in tests if each not in self._shared]
            if own or plan.value is None or not isinstance(rows, All | Members):
                return self._exact(plan, scope)
            inner = self._value(plan.value, scope.over(plan.of))
            return noun(plan, scope).one.replace(
                noun(plan.value, scope.over(plan.of)).one, f"({inner})"
            )
        name = noun(plan, scope).one
        if plan.value is None and isinstance(plan.of, Get):
            name = name.replace("number of", "number of different")
        elif plan.value is not None and len(self._wording.schema.types) > 1:
            name += f" of {noun(plan.of, scope).many}"
        element = scope.over(plan.of).this
        read = element.type if element else None
        name += " overall" * (isinstance(rows, All) and scope.this is not None)
        said = [self._restriction(each, read)[1] for each in tests if each not in self._shared]
        return f"{name} ({'; '.join(said)})" if said else name

    def _condition(self, plan: Plan, scope: Scope, denied: bool = False) -> str:
        no = "not " * denied
        match plan:
            case Apply("not", (inner,)) if not denied:
                return self._condition(inner, scope, True)
            case Apply("and" | "or" as joiner, parts) if not denied:
                texts = (self._condition(each, scope) for each in parts)
                return "(" + f" {joiner} ".join(texts) + ")"
            case Defined(This(), label):
                return no + label
            case Apply("exists", (Get(of) as value,)) if _is_path(of):
                return f"{self._value(value, scope)} is {'blank' if denied else 'not blank'}"
            case Apply("exists", (Follow() as rows,)) if _is_path(rows):
                return f"{'has no' if denied else 'has some'} {noun(rows, scope).one}"
            case Apply("exists", (Filter(Follow() | Members() as rows, where),)) if _is_path(rows):
                tests = " and ".join(self._condition(x, scope.over(rows)) for x in conjuncts(where))
                return f"{'has no' if denied else 'has some'} {noun(rows, scope).one} ({tests})"
            case Apply(operator, (tested, *ends)) if when := _period(operator, ends):
                return (
                    f"{self._value(tested, scope)} is {no}{'in ' * (operator not in _DATES)}{when}"
                )
            case Apply("=", (left, right)):
                many = isinstance(right, Get | Follow) and not _is_path(right)
                verb = f"is {no}{'among the ' * (many and Rank not in map(type, walk(right)))}"
                return f"{self._value(left, scope)} {verb}{self._value(right, scope)}"
            case Apply("between", (tested, low, high)):
                a, b, c = (self._value(each, scope) for each in (tested, low, high))
                return f"{a} is {no}between {b} and {c}"
            case Apply(operator, (left, right)) if not denied and operator in _NUMBERS | _TEXTS:
                verb = (_NUMBERS | _TEXTS)[operator]
                verb = f"is {_DATES[operator]}" if scope.shape(left).dated else verb
                return f"{self._value(left, scope)} {verb} {self._value(right, scope)}"
        whole = Apply("not", (plan,)) if denied else plan
        return self._wording.phrase(whole, scope.this).removeprefix("whether ")

    def _exact(self, plan: Plan, scope: Scope) -> str:
        return self._wording.phrase(plan, scope.this).removeprefix("the ").removeprefix("its ")


def _chain(plan: Plan | None) -> Iterator[Plan]:
    while plan is not None:
        yield plan
        plan = plan.of if isinstance(plan, Filter | Rank | Group) else None


def _is_grouped(plan: Plan) -> bool:
    return any(isinstance(each, Group) and len(each.keys) == 1 for each in _chain(plan))


def _figures(plan: Plan) -> Iterator[Aggregate]:
    """The totals, counts and the like that a column is made of."""
    if isinstance(plan, Aggregate) and not plan.within:
        yield plan
    elif isinstance(plan, Apply):
        yield from (x for each in plan.operands for x in _figures(each))


def _source(plan: Aggregate, scope: Scope) -> tuple[Plan, list[_Test]]:
    """The rows that a figure reads without their conditions, and those."""
    rows, tests = _bare(plan.of, scope)
    return rows, tests if isinstance(rows, All) or _is_path(rows) else []


def _bare(rows: Plan, scope: Scope) -> tuple[Plan, list[_Test]]:
    if isinstance(rows, Filter):
        inner, tests = _bare(rows.of, scope)
        return inner, [*tests, *(_Test(x, scope.over(rows.of)) for x in conjuncts(rows.where))]
    if isinstance(rows, Get | Follow):
        inner, tests = _bare(rows.of, scope)
        plain = isinstance(inner, All) and not (isinstance(rows, Follow) and rows.deep)
        return (inner if plain else THIS if _is_path(inner) and _is_step(rows) else rows), tests
    return rows, []


def _is_step(plan: Plan) -> bool:
    return not (isinstance(plan, Follow) and plan.deep)


def _is_path(plan: Plan) -> bool:
    """Whether it only leads from the current element to a value or to other rows."""
    member = isinstance(plan, Get | Follow | Members | Key | Defined)
    return plan == THIS or (member and _is_step(plan) and _is_path(getattr(plan, "of", THIS)))


def _end(descending: bool) -> str:
    return "highest" if descending else "lowest"


def _month(number: int) -> str:
    return table("numerals")[f"month:{number}"][0].title()


def _constant(value: Scalar) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return f"{value:,f}" if abs(value) >= 10_000 else f"{value:f}"
    if isinstance(value, date) and not isinstance(value, datetime):
        return f"{value.day} {_month(value.month)} {value.year}"
    return printable(str(value))


def _period(operator: str, ends: list[Plan]) -> str | None:
    """What a test against dates is called: "2024", "March 2024", "before 3 May 2024"."""
    days = [x.values[0] for x in ends if isinstance(x, Const) and len(x.values) == 1]
    dates = [each for each in days if isinstance(each, date)]
    if not dates or len(dates) != len(ends):
        return None
    if operator != "between":
        word = _DATES.get(operator, "" if operator == "=" else None)
        return None if word is None else f"{word} {_constant(dates[0])}".lstrip()
    first, last = dates
    whole = first.day == 1 and last.day == calendar.monthrange(last.year, last.month)[1]
    if not whole or isinstance(first, datetime) or isinstance(last, datetime):
        return f"{_constant(first)} to {_constant(last)}"
    years = (first.month, last.month) == (1, 12)
    names = (f"{_month(x.month)} " * (not years) + str(x.year) for x in dates)
    return " to ".join(dict.fromkeys(names))
