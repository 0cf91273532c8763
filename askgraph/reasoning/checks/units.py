"""The units that a plan's values are in, and the places where a query would mix them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from askgraph.english.folding import fold
from askgraph.reasoning.algebra.exploring import LENGTHS
from askgraph.reasoning.algebra.plan import (
    THIS,
    Aggregate,
    Apply,
    Combine,
    Const,
    Defined,
    Explore,
    Filter,
    Get,
    Key,
    Members,
    Plan,
    Project,
    Query,
    Rank,
    This,
    Window,
    is_closed,
)
from askgraph.reasoning.algebra.shapes import TESTS, Shape, shape
from askgraph.reasoning.checks.facts import Facts
from askgraph.reasoning.definitions.compiler import find_definition
from askgraph.reasoning.engine import Inquiry, Select, table, together
from askgraph.reasoning.scopes import (
    Site,
    conjuncts,
    distributes,
    each_of,
    exists,
    holds_anywhere,
    missing,
)

NO_UNIT = "no unit"  # what a number is in where its row leaves the unit blank
_CURRENCY_CODE = re.compile(r"[A-Z]{3}")


@dataclass(frozen=True)
class Unit:
    plan: Plan  # gives the unit's name, for the same current element as the value
    names: Mapping[str, str]  # all that it could give, by their folded forms
    money: bool
    per: str | None = None  # the unit of the divisor

    @property
    def varies(self) -> bool:
        return len(self.names) > 1

    @property
    def column(self) -> Get | None:
        """The cell that names the unit, where there is just one."""
        plan = self.plan
        if isinstance(plan, Combine) and isinstance(plan.right, Defined):
            plan = plan.left  # the right side stands in for a blank cell
        return plan if isinstance(plan, Get) else None


@dataclass(frozen=True)
class Mix:
    """A place where values in several units meet."""

    site: Site
    units: tuple[str, ...]


class _Risk(NamedTuple):
    condition: Plan  # true where the units do differ
    unit: Unit


class Units:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.schema = facts.schema

    def of(self, plan: Plan, this: Shape | None) -> Unit | None:
        """The unit of a plan's values, given that nothing inside it mixes units."""
        match plan:
            case Get():
                return self._of_attribute(plan, shape(plan.of, self.schema, this))
            case Defined(of, label, body):
                owner = shape(of, self.schema, this)
                definition = find_definition(self.schema, owner.type or "", label)
                if definition and definition.unit:
                    return _fixed(definition.unit)
                return _moved(self.of(body, owner), lambda unit: each_of(of, unit))
            case Explore(operation, _, (arcs, *_)) if operation in LENGTHS and arcs.weight:
                unit = self.of(arcs.weight, shape(arcs.of, self.schema))
                return unit if unit and is_closed(unit.plan) else None
            case Aggregate("variance" | "correlation"):
                return None
            case Apply("convert", (_, _, Const((str(target),)))):
                return _fixed(target)
            case Apply("band", (value, _)):
                return self.of(value, this)
            case Aggregate(_, of, value, within) if value is not None:
                element = shape(of, self.schema, this)
                if element.sort == "value":
                    return self.of(of, this)
                settled = self._settled(plan, value, this)
                return _moved(
                    self.of_each(value, element),
                    lambda unit: settled or Aggregate("minimum", of, unit, within),
                )
            case Window(_, function, value) if function not in ("count", "streak", "rank"):
                return self.of(value, this)
            case Filter(of) | Rank(of):
                return self.of(of, this)
            case Combine(operator, left, right):
                sides = (left, right) if operator == "union" else (left,)
                return _either(self.of(side, this) for side in sides)
            case Apply("+" | "-" | "abs", operands):
                return _either(self.of(operand, this) for operand in operands)
            case Apply("*", (left, right)):
                factors = [unit for each in (left, right) if (unit := self.of(each, this))]
                # A price times a weight is money; of two other units we cannot name the product.
                named = [unit for unit in factors if unit.money or unit.varies or len(factors) == 1]
                return replace(max(named, key=lambda unit: unit.money), per=None) if named else None
            case Apply("/", (left, right)):
                above, below = self.of(left, this), self.of(right, this)
                if above is None or below is None:
                    return above
                return None if _alike(above, below) else replace(above, per=_name(below) or "unit")
            case This() if this is not None and this.attribute:
                return _fixed(this.attribute.unit) if this.attribute.unit else None
            case Key(of):
                key = shape(plan, self.schema, this)
                if key.attribute is None or key.type is None:
                    return None
                if key.type != shape(of, self.schema, this).type:
                    return _fixed(key.attribute.unit) if key.attribute.unit else None
                return self.of(Get(Members(of), key.attribute.name), this)
        return None

    def of_each(self, value: Plan, element: Shape) -> Unit | None:
        """The unit of `value`, for the elements where it is not blank."""
        filled = Filter(THIS, exists(value))
        found = self.of(value, element)
        return _moved(found, lambda unit: each_of(filled, unit) if distributes(unit) else unit)

    def names(self, unit: Unit, domain: Plan | None) -> Inquiry[tuple[str, ...]]:
        """The units that are in fact found over the elements of `domain`."""
        if name := _name(unit):
            return (name,)
        of = None if is_closed(unit.plan) else domain
        found = yield from table(Select(Project(of, (unit.plan,), distinct=of is not None), None))
        return tuple(sorted((str(name) for (name,) in found.rows if name is not None), key=fold))

    def mix_in(self, query: Query, places: list[Site]) -> Inquiry[Mix | None]:
        """The innermost place where the query mixes units, if any. To sort is to rank."""
        sorts = []
        if isinstance(query, Project) and query.of is not None:
            keys = tuple(sort.by for sort in query.order)
            ranks = (Rank(query.of, key, within=keys[:place]) for place, key in enumerate(keys))
            sorts = [Site(rank, query) for rank in ranks]
        return next(filter(None, (yield from together(map(self._mix_at, places + sorts)))), None)

    def _mix_at(self, site: Site) -> Inquiry[Mix | None]:
        risk = None
        if isinstance(site.plan, Aggregate | Rank):
            risk = self._across_elements(site.plan, site.this)
        elif isinstance(site.plan, Window) and site.this and site.this.grouping:
            # Its groups must be in one unit, as they would have to be for a ranking among them.
            keys = (Key(THIS, at) for at in range(len(site.this.keys)))
            others = tuple(key for key in keys if key != site.plan.along)
            among = Rank(site.this.grouping, site.plan.value, within=others)
            risk = self._across_elements(among, site.this)
        elif isinstance(site.plan, Apply):
            risk = self._across_operands(site.plan, site.this)
        if risk is None or not (yield from holds_anywhere(risk.condition, site.domain)):
            return None
        return Mix(site, (yield from self.names(risk.unit, site.domain)))

    def _across_elements(self, plan: Aggregate | Rank, this: Shape | None) -> _Risk | None:
        value = plan.by if isinstance(plan, Rank) else plan.value
        element = shape(plan.of, self.schema, this)
        if value is None or self._settled(plan, value, this):
            return None
        if element.sort == "value":
            # A set of values no longer knows the row that each came from.
            unit = self.of(plan.of, this)
            return (
                _Risk(Apply("!=", (unit.plan, unit.plan)), unit) if unit and unit.varies else None
            )
        unit = self.of_each(value, element)
        if unit is None or not unit.varies:
            return None
        return _Risk(_differs(plan, unit.plan), replace(unit, plan=each_of(plan.of, unit.plan)))

    def _across_operands(self, plan: Apply, this: Shape | None) -> _Risk | None:
        if plan.operator not in (*TESTS, "+", "-", "/", "percent", "growth", "compound"):
            return None
        units = [unit for each in plan.operands if (unit := self.of(each, this))]
        if len(units) < 2 or (plan.operator == "/" and not _alike(*units)):
            return None
        first, seen = units[0].plan, _either(units)
        same = shape(first, self.schema, this).single
        tests = [
            Apply("!=", (first, each.plan)) for each in units[1:] if each.plan != first or not same
        ]
        if not (tests and seen and seen.varies):
            return None
        return _Risk(Apply("and", (*map(exists, plan.operands), Apply("or", tuple(tests)))), seen)

    def _settled(self, plan: Aggregate | Rank, value: Plan, this: Shape | None) -> Plan | None:
        """The unit of all the elements read together, where the plan itself makes it one."""
        element = shape(plan.of, self.schema, this)
        unit = self.of(value, element)
        if not (
            unit and isinstance(unit.plan, Get) and shape(unit.plan, self.schema, element).single
        ):
            return None
        of = plan.of
        while isinstance(of, Filter):
            for condition in conjuncts(of.where):
                match condition:
                    case Apply("=", (path, Const((str(name),)))) if path == unit.plan:
                        return Const((unit.names.get(fold(name), name),))
            of = of.of
        keys = this.grouping.keys if this and this.grouping and of == Members(THIS) else ()
        if unit.plan in keys:
            return Key(THIS, keys.index(unit.plan))
        return unit.plan if unit.plan in plan.within else None

    def _of_attribute(self, plan: Get, of: Shape) -> Unit | None:
        owner = of.type or ""
        attribute = self.schema.attribute(owner, plan.attribute)
        path = self._facts.unit_path(owner, plan.attribute)
        if path is None:
            return _fixed(attribute.unit) if attribute.unit else None
        found = self._facts.units(owner, plan.attribute, path)
        names = [name for name in found if name is not None]
        if len(found) < 2:
            return _fixed(names[0]) if names else None
        if None in found:
            unmarked = Defined(Filter(THIS, missing(path)), "", Const((NO_UNIT,)))
            path = Combine("union", path, unmarked)
        rows = plan.of if of.single else Filter(plan.of, exists(Get(THIS, plan.attribute)))
        folded = {fold(name or NO_UNIT): name or NO_UNIT for name in found}
        return Unit(each_of(rows, path), folded, all(map(_is_currency, names)))


def _differs(plan: Aggregate | Rank, unit: Plan) -> Plan:
    """The condition that the elements read together are not all in one unit."""

    def spread(within: tuple[Plan, ...]) -> Plan:
        lowest = Aggregate("minimum", plan.of, unit, within)
        return Apply("!=", (lowest, replace(lowest, function="maximum")))

    if isinstance(plan, Aggregate):
        return spread(plan.within)
    if plan.within and is_closed(plan.of):
        return exists(Filter(plan.of, spread(plan.within)))
    return spread(())


def _is_currency(name: str) -> bool:
    symbol = any(unicodedata.category(letter) == "Sc" for letter in name)
    return symbol or _CURRENCY_CODE.fullmatch(name) is not None


def _fixed(name: str) -> Unit:
    return Unit(Const((name,)), {fold(name): name}, _is_currency(name))


def _name(unit: Unit) -> str | None:
    return str(unit.plan.values[0]) if isinstance(unit.plan, Const) else None


def _alike(left: Unit, right: Unit) -> bool:
    """Whether two units measure one thing, so that their quotient is a bare ratio."""
    return (left.money and right.money) or not left.names.keys().isdisjoint(right.names)


def _moved(unit: Unit | None, move: Callable[[Plan], Plan]) -> Unit | None:
    return replace(unit, plan=move(unit.plan)) if unit and unit.varies else unit


def _either(units: Iterable[Unit | None]) -> Unit | None:
    def both(left: Unit, right: Unit) -> Unit:
        names = {**right.names, **left.names}
        if left.plan == right.plan or len(names) == 1:
            return left
        return Unit(Combine("union", left.plan, right.plan), names, left.money and right.money)

    known = [unit for unit in units if unit]
    return reduce(both, known) if known else None
